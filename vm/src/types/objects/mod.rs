//! Namespaces, classes, roles, objects and multiple dispatch.
//!
//! Two kinds of cache depend on all this. Each class keeps its own tables, which lapse when
//! `Registry::generation` moves on. Call sites and native code keep answers until
//! `Vm::invalidate_caches`, which is costly, so it is called only if an answer that was handed out
//! may have changed.

mod ancestry;
pub(crate) mod built_in;
mod class;
mod class_pmc;
mod collections;
mod exporter;
mod frozen;
mod hll;
mod install;
mod instance;
mod lookup;
mod multi;
mod names;
mod namespace;
mod namespace_pmc;
mod object;
mod operators;
mod overrides;
mod role;

pub(crate) use class::Class;
pub(crate) use class_pmc::ClassType;
pub(crate) use exporter::ExporterType;
pub(crate) use multi::MultiSubType;
pub(crate) use names::ClassRef;
pub(crate) use namespace::Global;
pub(crate) use namespace_pmc::NameSpaceType;
pub(crate) use object::ObjectType;
pub(crate) use operators::OPERATORS;
pub(crate) use overrides::Entry;

use crate::prelude::*;

/// What a VM's object system shares. Each part is made on first use.
#[derive(Default)]
pub(crate) struct Registry {
    root: Pmc,
    /// A tree of namespaces that holds each class under its name, whatever its HLL.
    class_names: Pmc,
    /// The class of each built-in type, by `Kind`.
    proxies: Vec<Option<Gc<Class>>>,
    classes_made: u32,
    /// Moves on when a class that a lookup has passed through changes.
    generation: u64,
    /// Moves on when a class that has subclasses changes its parents.
    hierarchy: u64,
    /// Whether the program has a multi named after an operator, such as `add`.
    has_operator_multis: bool,
}

impl_trace!(Registry { root, class_names, proxies } ignoring {
    classes_made, generation, hierarchy, has_operator_multis
});

impl Vm {
    #[inline]
    fn registry(&mut self) -> Gc<Registry> {
        self.registry.unwrap_or_else(|| {
            let registry = self.state();
            *self.registry.insert(registry)
        })
    }
}
