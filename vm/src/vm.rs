//! The state of one virtual machine.

use crate::call::{Doors, Handler, Home, Signatures, Source, Stack, Switches};
use crate::code::Routine;
use crate::error::Pending;
use crate::heap::{Cell, Heap};
use crate::jit::Jit;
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
    /// Colours the assembler's errors for a terminal, unless a program could catch them.
    pub colour: bool,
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
    /// What programs may reach outside the VM; nothing by default.
    pub access: crate::Access,
    /// What each call from the host may use; see [`Vm::set_budgets`].
    pub budgets: crate::Budgets,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            jit_threshold: Some(1000),
            optimize: true,
            gc_stress: false,
            collect_garbage: true,
            warnings: false,
            colour: false,
            count_ops: false,
            max_depth: 1000,
            include_paths: Vec::new(),
            library_paths: Vec::new(),
            budgets: crate::Budgets::default(),
            prefix: None,
            access: crate::Access::NONE,
        }
    }
}

/// A virtual machine, with its own heap, globals and classes.
pub struct Vm {
    /// First, so that it is dropped before anything that a running host function needs.
    pub(crate) host: crate::host::Host,
    pub(crate) options: Options,
    pub(crate) heap: Heap,
    /// Why the current `Err(Unwind)` is travelling.
    pub(crate) pending: Pending,
    /// Whether any HLL maps a built-in type to a class of its own.
    pub(crate) has_hll_maps: bool,
    pub(crate) stack: Stack,
    pub(crate) signatures: Signatures,
    pub(crate) doors: Doors,
    /// The homes of the captured frames on the stack, lowest first. They are not roots.
    pub(crate) captured: Vec<Gc<Home>>,
    pub(crate) handlers: Vec<Handler>,
    pub(crate) handlers_installed: u64,
    pub(crate) initial_switches: Switches,
    pub(crate) has_set_switches: bool,
    /// What `set_args` and `set_returns` took, and what `get_results` receives.
    pub(crate) stashed_arguments: Arguments,
    pub(crate) stashed_returns: Arguments,
    pub(crate) delivered: Arguments,
    #[allow(clippy::vec_box, reason = "a box is quicker to lend")]
    pub(crate) spare_arguments: Vec<Box<Arguments>>,
    pub(crate) spare_sources: Vec<Source>,
    /// The routines whose caches `invalidate_caches` must empty. They are not roots.
    pub(crate) with_filled_caches: Vec<Gc<Routine>>,
    pub(crate) cache_misses: u32,
    pub(crate) letters: crate::string::Letters,
    pub(crate) recent: crate::recent::Recent,
    /// One of `states`, which is needed too often to be searched for.
    pub(crate) registry: Option<Gc<crate::types::objects::Registry>>,
    /// While this is above zero, nothing is collected.
    pub(crate) collection_blocks: u64,
    pub(crate) counters: Counters,
    pub(crate) watch: Option<Box<crate::tools::Watch>>,
    pub(crate) meter: crate::budget::Meter,
    pub(crate) sampler: Option<Box<crate::tools::Sampler>>,
    pub(crate) jit: Jit,
    pub(crate) streams: crate::io::Streams,
    states: Vec<(TypeId, Cell)>,
}

#[derive(Default)]
pub(crate) struct Counters {
    pub ops: u64,
    pub calls: u64,
    pub argument_copies: u64,
    pub heap_frames: u64,
    pub jit_subs: u64,
}

const _: () = {
    const fn is_send<T: Send>() {}
    is_send::<Vm>();
};

impl Vm {
    pub fn new(options: Options) -> Vm {
        let warnings = if options.warnings { !0 } else { 0 };
        let stack = Stack::new(options.max_depth);
        Vm {
            host: Default::default(),
            heap: Heap::new(options.gc_stress),
            pending: Pending::Nothing,
            has_hll_maps: false,
            doors: Doors::new(stack.top),
            stack,
            signatures: Signatures::new(),
            captured: Vec::new(),
            handlers: Vec::new(),
            handlers_installed: 0,
            initial_switches: Switches { warnings, ..Switches::DEFAULT },
            has_set_switches: false,
            stashed_arguments: Arguments::default(),
            stashed_returns: Arguments::default(),
            delivered: Arguments::default(),
            spare_arguments: Vec::new(),
            spare_sources: Vec::new(),
            with_filled_caches: Vec::new(),
            cache_misses: 0,
            letters: Default::default(),
            recent: Default::default(),
            registry: None,
            collection_blocks: (!options.collect_garbage).into(),
            counters: Counters::default(),
            watch: None,
            sampler: None,
            meter: crate::budget::Meter::new(options.budgets),
            jit: Jit::default(),
            streams: Default::default(),
            states: Vec::new(),
            options,
        }
    }

    /// The counters that `--stats` prints. The first two and `argument_copies` need `Options::count_ops`.
    pub fn stats(&self) -> Vec<(&'static str, u64)> {
        let Counters { ops, calls, argument_copies, heap_frames, jit_subs } = self.counters;
        vec![
            ("ops", ops),
            ("calls", calls),
            ("allocations", self.heap.cells_allocated()),
            ("collections", self.heap.collections),
            ("signatures_built", self.signatures.built),
            ("argument_copies", argument_copies),
            ("heap_frames", heap_frames),
            ("jit_subs", jit_subs),
        ]
    }

    /// Every root but the windows.
    pub(crate) fn trace_roots(&self, tracer: &mut Tracer) {
        self.host.trace(tracer);
        self.signatures.trace(tracer);
        self.doors.trace(tracer);
        self.jit.trace(tracer);
        self.handlers.trace(tracer);
        self.streams.trace(tracer);
        self.letters.trace(tracer);
        for buffer in [&self.stashed_arguments, &self.stashed_returns, &self.delivered] {
            buffer.trace(tracer);
        }
        self.states.iter().for_each(|(_, state)| state.trace(tracer));
    }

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
