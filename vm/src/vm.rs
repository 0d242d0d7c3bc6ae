//! The state of one virtual machine.

use crate::error::Pending;
use crate::heap::{Cell, Heap};
use crate::prelude::*;
use std::any::TypeId;
use std::path::PathBuf;

/// How a [`Vm`] runs programs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Calls or loop turns before a sub is compiled to machine code; `None` only interprets.
    /// With 0, each sub is compiled at its first call, which waits for it.
    pub jit_threshold: Option<u32>,
    /// Without this, subs are interpreted with no proofs, fusion or inline caches.
    pub optimize: bool,
    /// Collects garbage at every chance, to find missing roots.
    pub gc_stress: bool,
    /// Without this, garbage is never collected.
    pub collect_garbage: bool,
    /// Starts programs with every warning on, as by `warningson`.
    pub warnings: bool,
    /// Counts ops, calls and argument copies, which costs time.
    pub count_ops: bool,
    /// The recursion limit.
    pub max_depth: usize,
    /// Folders searched by `.include`, first to last.
    pub include_paths: Vec<PathBuf>,
    /// Folders searched by `load_bytecode` and `load_language`, first to last.
    pub library_paths: Vec<PathBuf>,
    /// A folder laid out by `conure setup`. Its libraries are searched after the paths above, and
    /// the configuration hash points build scripts at its tools.
    pub prefix: Option<PathBuf>,
    /// What programs may reach outside the VM; everything by default.
    pub access: crate::Access,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            jit_threshold: Some(1000),
            optimize: true,
            gc_stress: false,
            collect_garbage: true,
            warnings: false,
            count_ops: false,
            max_depth: 1000,
            include_paths: Vec::new(),
            library_paths: Vec::new(),
            prefix: None,
            access: crate::Access::ALL,
        }
    }
}

/// A virtual machine, with its own heap, globals and classes.
pub struct Vm {
    pub(crate) options: Options,
    pub(crate) heap: Heap,
    /// Why the current `Err(Unwind)` is travelling.
    pub(crate) pending: Pending,
    /// Whether any HLL maps a built-in type to a class of its own.
    pub(crate) has_hll_maps: bool,
    states: Vec<(TypeId, Cell)>,
}

impl Vm {
    /// The one `T` of this VM, made on first use and never collected. Each part of the runtime
    /// keeps its tables this way, so that a new VM pays for none of them.
    #[inline]
    pub(crate) fn state<T: Default + Trace + Send + 'static>(&mut self) -> Gc<T> {
        let known = self.states.iter().find(|(id, _)| *id == TypeId::of::<T>());
        known.and_then(|&(_, cell)| Gc::downcast(cell)).unwrap_or_else(|| {
            let state = self.manage(T::default());
            self.states.push((TypeId::of::<T>(), state.cell()));
            state
        })
    }
}
