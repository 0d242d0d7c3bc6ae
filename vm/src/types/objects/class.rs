//! What a class is made of, and changing it. Roles and the proxies of built-in types share the form.

use super::Registry;
use super::collections::Table;
use super::instance::InstanceLayout;
use super::lookup::Lookups;
use crate::heap::Shape;
use crate::prelude::*;

pub(crate) struct Class {
    pub(crate) pmc: Pmc,
    pub(super) registry: Gc<Registry>,
    /// The last part of its name, and all the parts below the HLL.
    pub(super) name: Str,
    pub(super) full_name: Str,
    pub(super) namespace: Pmc,
    /// The type that a proxy stands for.
    pub(super) built_in: Option<Kind>,
    pub(super) shape: Shape,
    /// Each attribute that it declares, with the name of its type or null.
    pub(super) attributes: Table<Str>,
    pub(super) methods: Table<Pmc>,
    pub(super) overrides: Table<Pmc>,
    pub(super) roles: Vec<Gc<Class>>,
    /// The methods that roles may not supply.
    pub(super) resolved_methods: Pmc,
    pub(super) parents: Vec<Gc<Class>>,
    /// Itself and its ancestors in C3 order, as of `Registry::hierarchy == ordered_at`.
    pub(super) order: Vec<Gc<Class>>,
    pub(super) ordered_at: u64,
    pub(super) has_subclasses: bool,
    /// Fixed when the first instance is made.
    pub(super) layout: Option<InstanceLayout>,
    pub(super) lookups: Lookups,
    /// Whether any lookup has passed through it.
    pub(super) is_consulted: bool,
    /// The names under which a call site has found a method here or further up.
    pub(super) watched_methods: Table<()>,
}

impl_trace!(Class {
    pmc, registry, name, full_name, namespace, attributes, methods, overrides, roles,
    resolved_methods, parents, order, layout, lookups, watched_methods
} ignoring { built_in, shape, ordered_at, has_subclasses, is_consulted });

impl Class {
    /// The number of the type, which is what a class gives as an int.
    pub(super) fn id(&self) -> i64 {
        match self.built_in {
            Some(kind) => kind as i64,
            None => i64::from(self.shape.0 - Shape::FIRST_FOR_CLASSES.0) + Kind::ALL.len() as i64,
        }
    }
}

/// The top bit of a shape marks a read-only PMC.
const MAX_CLASSES: u32 = (1 << 31) - Shape::FIRST_FOR_CLASSES.0;

impl Vm {
    /// An anonymous Class, PMCProxy or Role.
    pub(super) fn new_class(&mut self, kind: Kind) -> Result<Gc<Class>> {
        let registry = self.registry();
        let number = self[registry].classes_made;
        if number == MAX_CLASSES {
            raise!(self, ErrorKind::AllocationError, "cannot make more than {MAX_CLASSES} classes");
        }
        self[registry].classes_made += 1;
        Ok(self.blank_class(kind, Shape(Shape::FIRST_FOR_CLASSES.0 + number)))
    }

    fn blank_class(&mut self, kind: Kind, shape: Shape) -> Gc<Class> {
        let (registry, name) = (self.registry(), self.str(""));
        let class = self.manage(Class {
            pmc: Pmc::NULL,
            registry,
            name,
            full_name: name,
            namespace: Pmc::NULL,
            built_in: None,
            shape,
            attributes: Table::default(),
            methods: Table::default(),
            overrides: Table::default(),
            roles: Vec::new(),
            resolved_methods: Pmc::NULL,
            parents: Vec::new(),
            order: Vec::new(),
            ordered_at: self[registry].hierarchy,
            has_subclasses: false,
            layout: None,
            lookups: Lookups::default(),
            is_consulted: false,
            watched_methods: Table::default(),
        });
        self[class].pmc = self.new_boxed(kind, class);
        self[class].order.push(class);
        class
    }

    /// The class of a built-in type.
    #[inline]
    pub(crate) fn proxy(&mut self, kind: Kind) -> Gc<Class> {
        let registry = self.registry();
        let known = self[registry].proxies.get(kind as usize).copied().flatten();
        known.unwrap_or_else(|| self.make_proxy(registry, kind))
    }

    #[cold]
    fn make_proxy(&mut self, registry: Gc<Registry>, kind: Kind) -> Gc<Class> {
        let (proxy, name) = (self.blank_class(Kind::PMCProxy, Shape::NULL), self.str(kind.name()));
        (self[proxy].built_in, self[proxy].name, self[proxy].full_name) = (Some(kind), name, name);
        if let Some(parent) = kind.ancestry().nth(1) {
            let parent = self.proxy(parent);
            let ancestors = self[parent].order.clone();
            self[proxy].parents.push(parent);
            self[proxy].order.extend(ancestors);
        }
        self[registry].proxies.resize(Kind::ALL.len(), None);
        self[registry].proxies[kind as usize] = Some(proxy);
        proxy
    }

    /// The body of a Class, PMCProxy or Role, or of an instance of a subclass of one.
    #[inline]
    pub(super) fn as_class(&self, pmc: Pmc) -> Option<Gc<Class>> {
        self.built_in_instance(pmc).data()
    }

    pub(super) fn class_body(&mut self, pmc: Pmc) -> Result<Gc<Class>> {
        self.as_class(pmc).ok_or_else(|| {
            let message = format!("expected a Class, not {}", pmc.kind().name());
            self.error(ErrorKind::InvalidOperation, message)
        })
    }

    /// The class that gives a PMC its methods.
    #[inline]
    pub(super) fn class_of(&mut self, pmc: Pmc) -> Gc<Class> {
        pmc.object_class().unwrap_or_else(|| self.proxy(pmc.kind()))
    }

    pub(super) fn namespace_of_class(&mut self, class: Gc<Class>) -> Result<Pmc> {
        if self[class].built_in.is_some() && self[class].namespace.is_null() {
            let core = self.core_namespace()?;
            self.child(core, self[class].name);
        }
        Ok(self[class].namespace)
    }

    pub(super) fn check_unused(&mut self, class: Gc<Class>) -> Result<()> {
        if self[class].layout.is_some() {
            let message = "Modifications to classes are not allowed after instantiation";
            return Err(self.error(ErrorKind::InvalidOperation, message));
        }
        Ok(())
    }

    pub(crate) fn add_attribute(&mut self, class: Gc<Class>, name: Str, ty: Str) -> Result<()> {
        self.check_unused(class)?;
        if self[class].attributes.contains_key(&name) {
            let owner = self[class].full_name;
            raise!(
                self,
                ErrorKind::InvalidOperation,
                "Attribute '{name}' already exists in '{owner}'"
            );
        }
        self[class].attributes.insert(name, ty);
        Ok(())
    }

    pub(crate) fn remove_attribute(&mut self, class: Gc<Class>, name: Str) -> Result<()> {
        self.check_unused(class)?;
        if self[class].attributes.shift_remove(&name).is_none() {
            let owner = self[class].full_name;
            raise!(
                self,
                ErrorKind::InvalidOperation,
                "Attribute '{name}' cannot be removed, does not exist in '{owner}'"
            );
        }
        Ok(())
    }

    pub(crate) fn add_method(&mut self, class: Gc<Class>, name: Str, method: Pmc) -> Result<()> {
        if self[class].methods.get(&name).is_some_and(|&present| present != method) {
            let owner = self[class].full_name;
            raise!(
                self,
                ErrorKind::InvalidOperation,
                "A method named '{name}' already exists in class '{owner}'. \
                 It may have been supplied by a role"
            );
        }
        self.replace_method(class, name, method);
        Ok(())
    }

    pub(super) fn remove_method(&mut self, class: Gc<Class>, name: Str) -> Result<()> {
        if !self[class].methods.contains_key(&name) {
            let owner = self[class].full_name;
            raise!(
                self,
                ErrorKind::InvalidOperation,
                "No method named '{name}' to remove in class '{owner}'"
            );
        }
        self.replace_method(class, name, Pmc::NULL);
        Ok(())
    }

    /// A null method removes the name.
    pub(super) fn replace_method(&mut self, class: Gc<Class>, name: Str, method: Pmc) {
        if replace(&mut self[class].methods, name, method) {
            self.note_change(class);
            if self[class].watched_methods.swap_remove(&name).is_some() {
                self.invalidate_caches();
            }
        }
    }

    pub(super) fn replace_override(&mut self, class: Gc<Class>, entry: Str, sub: Pmc) {
        if replace(&mut self[class].overrides, entry, sub) && self[class].is_consulted {
            self.note_new_meaning();
        }
    }

    /// Makes every class look its methods and overrides up afresh, if this one matters to any.
    pub(super) fn note_change(&mut self, class: Gc<Class>) {
        if self[class].is_consulted {
            let registry = self[class].registry;
            self[registry].generation += 1;
        }
    }

    /// Drops every answer that classes, multis and call sites have kept.
    pub(super) fn note_new_meaning(&mut self) {
        let registry = self.registry();
        self[registry].generation += 1;
        self.invalidate_caches();
    }
}

/// Says whether the table changed.
fn replace(table: &mut Table<Pmc>, name: Str, sub: Pmc) -> bool {
    let old = if sub.is_null() { table.shift_remove(&name) } else { table.insert(name, sub) };
    old.unwrap_or_default() != sub
}
