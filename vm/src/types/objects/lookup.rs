//! Finds methods through a class's ancestors, and remembers them.

use super::Class;
use super::collections::Table;
use super::overrides::{Entry, Handler};
use crate::prelude::*;

/// What a class has worked out, as of `Registry::generation == generation`.
#[derive(Default)]
pub(super) struct Lookups {
    generation: u64,
    pub methods: Table<Found>,
    /// By `Slot::index`.
    pub handlers: Vec<Option<Handler>>,
    /// The `init` overrides, from the remotest ancestor's on.
    pub initializers: Option<Box<[Pmc]>>,
}
impl_trace!(Lookups { methods, handlers, initializers } ignoring { generation });

#[derive(Clone, Copy)]
pub(super) struct Found {
    /// Null if there is none.
    pub method: Pmc,
    source: Source,
}
impl_trace!(Found { method } ignoring { source });

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Tables,
    /// From the tables, and the classes know that call sites have it.
    Watched,
    /// A `find_method` override gave it, or is still to be asked.
    Override,
}

impl Vm {
    #[inline]
    pub(super) fn lookups(&self, class: Gc<Class>) -> Option<&Lookups> {
        let class = &self[class];
        (class.lookups.generation == self[class.registry].generation).then_some(&class.lookups)
    }

    /// For storing an answer that depends on the class and its ancestors.
    pub(super) fn lookups_mut(&mut self, class: Gc<Class>) -> &mut Lookups {
        if self.lookups(class).is_none() || !self[class].is_consulted {
            let generation = self[self[class].registry].generation;
            self[class].lookups = Lookups { generation, ..Lookups::default() };
        }
        self.consult(class);
        &mut self[class].lookups
    }

    /// Notes that an answer now depends on the class and its ancestors.
    pub(super) fn consult(&mut self, class: Gc<Class>) {
        for index in 0..self.order(class).len() {
            let ancestor = self[class].order[index];
            if !self[ancestor].is_consulted {
                self[ancestor].is_consulted = true;
            }
        }
    }

    #[inline]
    fn cached_method(&self, class: Gc<Class>, name: Str) -> Option<Found> {
        self.lookups(class)?.methods.get(&name).copied()
    }

    /// The method that a class itself has under this name.
    fn own_method(&mut self, class: Gc<Class>, name: Str) -> Option<Pmc> {
        self[class].methods.get(&name).copied().or_else(|| {
            let mut methods = self[class].built_in?.vtable().methods().iter();
            methods.find(|method| name == method.name).map(|method| self.method_pmc(method))
        })
    }

    pub(super) fn inherited_method(&mut self, class: Gc<Class>, name: Str) -> Pmc {
        let order = self.order(class).to_vec();
        order.into_iter().find_map(|class| self.own_method(class, name)).unwrap_or_default()
    }

    /// The nearest method, or the nearest `find_method` override if that comes first.
    fn search(&mut self, class: Gc<Class>, name: Str) -> Found {
        let is_object = self[class].built_in.is_none();
        for ancestor in self.order(class).to_vec() {
            if let Some(method) = self.own_override(ancestor, Entry::find_method.name())
                && is_object
            {
                return Found { method, source: Source::Override };
            }
            if let Some(method) = self.own_method(ancestor, name) {
                return Found { method, source: Source::Tables };
            }
        }
        Found { method: Pmc::NULL, source: Source::Tables }
    }

    /// Null if there is none. As on Parrot, a class remembers what its `find_method` override gave.
    #[inline]
    pub(super) fn method_of(&mut self, invocant: Pmc, name: Str) -> Result<Pmc> {
        let class = self.class_of(invocant);
        let question = (class.cell().address(), name.address());
        let generation = self[self[class].registry].generation;
        if let Some((method, as_of)) = self.recent.found_methods.get(question)
            && as_of == generation
        {
            return Ok(method);
        }
        let Some(Found { method, .. }) = self.cached_method(class, name) else {
            return self.look_up_method(class, invocant, name);
        };
        self.recent.found_methods.note(question, (method, generation));
        Ok(method)
    }

    #[cold]
    fn look_up_method(&mut self, class: Gc<Class>, invocant: Pmc, name: Str) -> Result<Pmc> {
        let mut found = self.search(class, name);
        if found.source == Source::Override {
            found.method = self.call_override(found.method, &[invocant.into(), name.into()])?;
        }
        // A program can ask for any number of names that do not exist.
        let has_room = self[class].lookups.methods.len() < MAX_REMEMBERED_MISSES;
        if !found.method.is_null() || found.source != Source::Override && has_room {
            self.lookups_mut(class).methods.insert(name, found);
        }
        Ok(found.method)
    }

    /// The method that every PMC of this one's `shape()` has under `name` until `invalidate_caches`.
    /// `None` if there is none or it cannot be cached; the call then uses `find_method`.
    pub(crate) fn method_of_shape(&mut self, invocant: Pmc, name: Str) -> Option<Pmc> {
        let class = self.class_of(invocant.non_null()?);
        let found = self.cached_method(class, name).unwrap_or_else(|| self.search(class, name));
        let method = found.method.non_null().filter(|_| found.source != Source::Override)?;
        if found.source == Source::Tables {
            self.lookups_mut(class).methods.insert(name, Found { method, source: Source::Watched });
            for ancestor in self.order(class).to_vec() {
                self[ancestor].watched_methods.insert(name, ());
                if self[ancestor].methods.contains_key(&name) {
                    break;
                }
            }
        }
        Some(method)
    }

    /// The error for a call of a method that `find_method` did not find.
    pub(crate) fn method_not_found(&mut self, invocant: Pmc, name: Str) -> Unwind {
        let class = match self.as_namespace(invocant) {
            Some(namespace) => self[namespace].class,
            None => Some(invocant.data().unwrap_or_else(|| self.class_of(invocant))),
        };
        let place = class.map_or("non-object".into(), |class| {
            format!("invocant of class '{}'", self[class].full_name)
        });
        self.error(ErrorKind::MethodNotFound, message!("Method '{name}' not found for {place}"))
    }

    /// The methods that these types define in Rust.
    pub(super) fn built_in_methods(
        &mut self,
        kinds: impl Iterator<Item = Kind>,
    ) -> Vec<(Str, Pmc)> {
        let methods = kinds.flat_map(|kind| kind.vtable().methods());
        methods.map(|method| (self.str(method.name), self.method_pmc(method))).collect()
    }
}

const MAX_REMEMBERED_MISSES: usize = 4096;
