//! Loaded modules and compilers.
