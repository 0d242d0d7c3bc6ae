//! The tree of namespaces. One name can hold both a value and a nested namespace.

use super::collections::{Table, plain_text};
use super::{Class, ClassRef};
use crate::prelude::*;

/// One name of a namespace. Call sites keep it, so it stays the same for as long as the namespace
/// lives; an absent or deleted name holds null.
pub(crate) struct Global {
    /// What `get_global` gives: the value, or else the nested namespace.
    pub value: Pmc,
}
impl_trace!(Global { value });

#[derive(Clone, Copy)]
pub(super) struct Symbol {
    global: Gc<Global>,
    child: Pmc,
}
impl_trace!(Symbol { global, child });

/// Some namespaces have children that appear when they are first named.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Scope {
    #[default]
    Plain,
    /// Holds `parrot` and `MULTI`.
    Root,
    /// `parrot`, which holds a namespace for each built-in type.
    Core,
}

#[derive(Default)]
pub(super) struct Namespace {
    pub name: Str,
    pub parent: Pmc,
    pub scope: Scope,
    pub symbols: Table<Symbol>,
    pub class: Option<Gc<Class>>,
    /// Methods and vtable overrides that wait for the class to be made.
    pub methods: Table<Pmc>,
    pub overrides: Table<Pmc>,
    /// In an HLL's root: the types that it replaces.
    pub type_maps: Vec<(Kind, ClassRef)>,
}

impl Trace for Namespace {
    fn trace(&self, tracer: &mut Tracer) {
        let Namespace { name, parent, scope: _, symbols, class, methods, overrides, type_maps } =
            self;
        (*name, *parent).trace(tracer);
        class.trace(tracer);
        symbols.trace(tracer);
        methods.trace(tracer);
        overrides.trace(tracer);
        type_maps.iter().for_each(|(_, class)| class.trace(tracer));
    }
}

pub(super) const CORE_HLL: &str = "parrot";
pub(super) const GLOBAL_MULTIS: &str = "MULTI";

impl Vm {
    pub(crate) fn root_namespace(&mut self) -> Pmc {
        let registry = self.registry();
        if self[registry].root.is_null() {
            let root = Namespace { name: self.str(""), scope: Scope::Root, ..Default::default() };
            self[registry].root = self.new_data(Kind::NameSpace, root);
        }
        self[registry].root
    }

    /// The root namespace of the HLL with this name, which is made if need be.
    pub(crate) fn hll_namespace(&mut self, name: Str) -> Result<Pmc> {
        let root = self.root_namespace();
        self.make_child(root, name)
    }

    pub(crate) fn core_namespace(&mut self) -> Result<Pmc> {
        let name = self.str(CORE_HLL);
        self.hll_namespace(name)
    }

    pub(super) fn as_namespace(&self, pmc: Pmc) -> Option<Gc<Namespace>> {
        pmc.data().or_else(|| self.built_in_instance(pmc).data())
    }

    #[inline(always)]
    pub(crate) fn is_namespace(&self, pmc: Pmc) -> bool {
        matches!(pmc.kind(), Kind::NameSpace | Kind::Object) && self.as_namespace(pmc).is_some()
    }

    pub(super) fn namespace_body(&mut self, pmc: Pmc) -> Result<Gc<Namespace>> {
        self.as_namespace(pmc).ok_or_else(|| {
            let message = format!("expected a NameSpace, not {}", pmc.kind().name());
            self.error(ErrorKind::InvalidOperation, message)
        })
    }

    /// Made on first use. `None` if `namespace` is not a plain NameSpace.
    pub(crate) fn global(&mut self, namespace: Pmc, name: Str) -> Option<Gc<Global>> {
        let body = namespace.data().filter(|_| !name.is_null())?;
        Some(self.make_symbol(namespace, body, name).global)
    }

    /// What `get_global` gives; null if there is nothing.
    pub(crate) fn find_global(&mut self, namespace: Pmc, name: Str) -> Pmc {
        self.symbol(namespace, name).map_or(Pmc::NULL, |symbol| self[symbol.global].value)
    }

    /// Storing a namespace nests it.
    pub(crate) fn store_global(&mut self, namespace: Pmc, name: Str, value: Pmc) -> Result<()> {
        let body = self.namespace_body(namespace)?;
        let symbol = self.make_symbol(namespace, body, name);
        let Some(child) = self.as_namespace(value) else {
            self[symbol.global].value = value;
            return Ok(());
        };
        // A second name for a namespace is only an alias, so that parents never form a loop.
        let may_be_above = child == body || !self[child].symbols.is_empty();
        let is_above = || may_be_above && self.lineage_of(namespace).any(|above| above == child);
        if self[child].name.is_null() && !is_above() {
            (self[child].name, self[child].parent) = (name, namespace);
        }
        self.replace_child(body, name, value);
        Ok(())
    }

    /// The namespace nested under this name, or null.
    pub(super) fn child(&mut self, namespace: Pmc, name: Str) -> Pmc {
        self.symbol(namespace, name).map_or(Pmc::NULL, |symbol| self.child_of(symbol))
    }

    /// Like `child`, but makes no namespace for a built-in type.
    pub(super) fn existing_child(&self, namespace: Pmc, name: Str) -> Pmc {
        let symbol = self.as_namespace(namespace).and_then(|body| self[body].symbols.get(&name));
        symbol.map_or(Pmc::NULL, |&symbol| self.child_of(symbol))
    }

    fn child_of(&self, symbol: Symbol) -> Pmc {
        let stored =
            || self[symbol.global].value.non_null().filter(|v| v.kind() == Kind::NameSpace);
        symbol.child.non_null().or_else(stored).unwrap_or_default()
    }

    pub(super) fn make_child(&mut self, namespace: Pmc, name: Str) -> Result<Pmc> {
        let body = self.namespace_body(namespace)?;
        let symbol = self.make_symbol(namespace, body, name);
        Ok(self.child_of(symbol).non_null().unwrap_or_else(|| self.nest(namespace, body, name).0))
    }

    fn nest(&mut self, namespace: Pmc, body: Gc<Namespace>, name: Str) -> (Pmc, Gc<Namespace>) {
        let child_body = self.manage(Namespace { name, parent: namespace, ..Default::default() });
        let child = self.new_boxed(Kind::NameSpace, child_body);
        self.replace_child(body, name, child);
        (child, child_body)
    }

    /// Leaves alone a value that shares the name.
    pub(super) fn replace_child(&mut self, body: Gc<Namespace>, name: Str, child: Pmc) {
        let Some(&symbol) = self[body].symbols.get(&name) else { return };
        let old = self.child_of(symbol);
        self[body].symbols[&name].child = child;
        if [Pmc::NULL, old].contains(&self[symbol.global].value) {
            self[symbol.global].value = child;
        }
        if !old.is_null() && old != child {
            self.invalidate_caches();
        }
    }

    /// Leaves alone a nested namespace that shares the name.
    pub(super) fn delete_value(&mut self, namespace: Pmc, name: Str) {
        if let Some(symbol) = self.symbol(namespace, name) {
            self[symbol.global].value = symbol.child;
        }
    }

    /// Each name in use, with its nested namespace or else its value.
    pub(super) fn namespace_entries(
        &self,
        body: Gc<Namespace>,
    ) -> impl Iterator<Item = (Str, Pmc)> {
        self[body].symbols.iter().filter_map(|(&name, symbol)| {
            Some((name, symbol.child.non_null().or(self[symbol.global].value.non_null())?))
        })
    }

    fn symbol(&mut self, namespace: Pmc, name: Str) -> Option<Symbol> {
        let body = self.as_namespace(namespace).filter(|_| !name.is_null())?;
        self[body].symbols.get(&name).copied().or_else(|| {
            self.predefined(body, name).map(|_| self.make_symbol(namespace, body, name))
        })
    }

    fn make_symbol(&mut self, namespace: Pmc, body: Gc<Namespace>, name: Str) -> Symbol {
        if let Some(&symbol) = self[body].symbols.get(&name) {
            return symbol;
        }
        let mut symbol =
            Symbol { global: self.manage(Global { value: Pmc::NULL }), child: Pmc::NULL };
        let before = self[body].symbols.outside_bytes();
        self[body].symbols.insert(name, symbol);
        self.heap.note_allocation(self[body].symbols.outside_bytes().saturating_sub(before));
        if let Some(predefined) = self.predefined(body, name) {
            let (child, child_body) = self.nest(namespace, body, name);
            let contents = match predefined {
                Predefined::Core => {
                    self[child_body].scope = Scope::Core;
                    Vec::new()
                }
                Predefined::Multis => self.built_in_multis(),
                Predefined::Type(kind) => {
                    let proxy = self.proxy(kind);
                    (self[proxy].namespace, self[child_body].class) = (child, Some(proxy));
                    self.built_in_methods(kind.ancestry())
                }
            };
            for (name, value) in contents {
                let global = self.make_symbol(child, child_body, name).global;
                // A type's own method comes before its parent's.
                self[global].value = self[global].value.non_null().unwrap_or(value);
            }
            symbol.child = child;
        }
        symbol
    }

    fn predefined(&self, body: Gc<Namespace>, name: Str) -> Option<Predefined> {
        match self[body].scope {
            Scope::Root if name == CORE_HLL => Some(Predefined::Core),
            Scope::Root if name == GLOBAL_MULTIS => Some(Predefined::Multis),
            Scope::Core => Kind::from_name(plain_text(&name)?).map(Predefined::Type),
            _ => None,
        }
    }

    /// This namespace, its parent, and so on.
    fn lineage_of(&self, namespace: Pmc) -> impl Iterator<Item = Gc<Namespace>> {
        std::iter::successors(self.as_namespace(namespace), |&body| {
            self.as_namespace(self[body].parent)
        })
    }

    /// The names that lead to a namespace, starting with its HLL's.
    pub(crate) fn namespace_path(&self, namespace: Pmc) -> Vec<Str> {
        let nested = self.lineage_of(namespace).filter(|&body| !self[body].parent.is_null());
        let mut names: Vec<Str> = nested.map(|body| self[body].name).collect();
        names.reverse();
        names
    }

    /// The namespace that a key, array or string names below `base`, or null. A site caches a
    /// non-null answer for a constant key until `invalidate_caches`.
    pub(crate) fn namespace_at(&mut self, base: Pmc, path: Pmc) -> Result<Pmc> {
        let names = self.path_names(path.into())?;
        Ok(self.follow_path(base, &names))
    }

    pub(crate) fn follow_path(&mut self, base: Pmc, names: &[Str]) -> Pmc {
        names.iter().fold(base, |namespace, &name| self.child(namespace, name))
    }

    /// Like `namespace_at`, but makes what is missing.
    pub(crate) fn make_namespace_at(&mut self, base: Pmc, path: Pmc) -> Result<Pmc> {
        let names = self.path_names(path.into())?;
        self.make_path(base, &names)
    }

    pub(crate) fn make_path(&mut self, base: Pmc, names: &[Str]) -> Result<Pmc> {
        names.iter().try_fold(base, |namespace, &name| self.make_child(namespace, name))
    }
}

enum Predefined {
    Core,
    Multis,
    Type(Kind),
}
