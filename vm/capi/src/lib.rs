//! Conure as a C library. The headers in `vm/include` document every function.
//!
//! A pointer parameter is either a reference, which C promises is valid unless it is null, or one of
//! the wrappers in `pointers`, which only C can make. So the functions themselves are safe.

mod budgets;
mod calls;
mod functions;
mod loading;
mod machine;
mod parrot;
mod pmcs;
mod pointers;
mod settings;
mod values;

type Result<T> = std::result::Result<T, conure::Error>;

#[cold]
#[inline(never)]
fn misuse(message: impl ToString) -> conure::Error {
    conure::Error::Misuse(message.to_string())
}
