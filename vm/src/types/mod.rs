//! The built-in PMC types. `pmc::Kind` lists them.

pub(crate) mod arrays;
pub(crate) mod containers;

pub(crate) mod control;
pub(crate) mod loading;

pub(crate) mod objects;

pub(crate) mod scalars;

pub(crate) mod system;

pub(crate) mod text;
