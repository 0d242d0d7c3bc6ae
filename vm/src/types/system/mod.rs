//! Files, processes and the environment.

mod env;
mod file;
mod file_handle;
mod gzip_handle;
mod handle;
mod mapped;
mod os;
mod string_handle;

pub(crate) use env::Env;
pub(crate) use file::{File, file_fact};
pub(crate) use file_handle::FileHandle;
pub(crate) use gzip_handle::GzipHandle;
pub(crate) use handle::AbstractHandle;
pub(crate) use mapped::MappedByteArray;
pub(crate) use os::Os;
pub(crate) use string_handle::StringHandle;
