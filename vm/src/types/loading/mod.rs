//! The types through which a program compiles and loads code.

mod compiler;
mod library;
mod packfile_view;

pub(crate) use compiler::IMCCompiler;
pub(crate) use library::ParrotLibrary;
pub(crate) use packfile_view::PackfileView;
