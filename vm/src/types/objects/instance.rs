//! Makes objects, and lays out their attributes.
//!
//! An object's first slots hold an instance of each built-in type that it inherits from, and the
//! rest its attributes.

use super::overrides::{Entry, Handler};
use super::{Class, ClassRef};
use crate::heap::Shape;
use crate::prelude::*;
use foldhash::HashMap;

#[derive(Default)]
pub(super) struct InstanceLayout {
    built_ins: Vec<Kind>,
    pub slots: usize,
    /// Where several classes declare one name, the nearest has it.
    by_name: HashMap<Str, usize>,
    pub by_class: indexmap::IndexMap<(Pmc, Str), usize, foldhash::fast::RandomState>,
}
impl_trace!(InstanceLayout { by_name, by_class } ignoring { built_ins, slots });

impl InstanceLayout {
    pub fn has_built_in(&self) -> bool {
        !self.built_ins.is_empty()
    }
}

/// The attribute that holds the instance of a built-in ancestor.
const BUILT_IN_ATTRIBUTE: &str = "proxy";

impl Vm {
    /// The instance of a built-in ancestor that does an object's work; any other PMC itself.
    #[inline]
    pub(crate) fn built_in_instance(&self, pmc: Pmc) -> Pmc {
        let layout = pmc.object_class::<Class>().and_then(|class| self[class].layout.as_ref());
        // The attribute can be set to anything, and an object there could lead back to this one.
        let inner = layout.filter(|layout| layout.has_built_in()).map(|_| pmc.slot(0));
        inner.filter(|inner| inner.kind() != Kind::Object).unwrap_or(pmc)
    }

    /// The name of an object's class, and each attribute with its value.
    pub(crate) fn class_and_attributes(&self, object: Pmc) -> Option<(Str, Vec<(Str, Pmc)>)> {
        let class = &self[object.object_class::<Class>()?];
        let slots = class.layout.as_ref()?.by_class.iter();
        Some((
            class.full_name,
            slots.map(|(&(_, name), &slot)| (name, object.slot(slot))).collect(),
        ))
    }

    /// What `new` does with a class, or a string or key that names one.
    pub(crate) fn instantiate(&mut self, class: Value, initializer: Option<Value>) -> Result<Pmc> {
        let class = match class {
            Value::Pmc(class) if class.kind() == Kind::Class => ClassRef::Class(class),
            _ => self.resolve_class(class)?,
        };
        self.instantiate_class(class, initializer)
    }

    #[inline]
    pub(crate) fn instantiate_class(
        &mut self,
        class: ClassRef,
        initializer: Option<Value>,
    ) -> Result<Pmc> {
        match class {
            ClassRef::BuiltIn(kind) => kind.vtable().instantiate(self, kind, initializer),
            ClassRef::Class(class)
                if initializer.is_none()
                    && let Some((shape, class, slots)) = self.plain_instance(class) =>
            {
                Ok(self.new_object(shape, class, slots))
            }
            ClassRef::Class(class) => match class.data().filter(|_| class.kind() == Kind::Class) {
                Some(class) => self.new_instance(class, initializer),
                None => {
                    let name = class.kind().name();
                    raise!(self, ErrorKind::InvalidOperation, "this {name} is not a class")
                }
            },
        }
    }

    /// The operands of `new_object`, if that is all that making an instance takes. This holds until
    /// `invalidate_caches`.
    #[inline]
    pub(crate) fn plain_instance(&mut self, class: Pmc) -> Option<(Shape, Gc<Class>, usize)> {
        let class = class.data().filter(|_| class.kind() == Kind::Class)?;
        let layout = self.layout(class);
        let (slots, has_built_in) = (layout.slots, layout.has_built_in());
        (!has_built_in && self.initializer(class, 0).is_none())
            .then(|| (self[class].shape, class, slots))
    }

    fn new_instance(&mut self, class: Gc<Class>, initializer: Option<Value>) -> Result<Pmc> {
        let object = self.bare_instance(class);
        self.supply_built_ins(class, object)?;
        match initializer {
            None | Some(Value::Pmc(Pmc::NULL)) => self.run_initializers(class, object)?,
            Some(Value::Pmc(attributes)) => self.initialize_from(class, object, attributes)?,
            Some(value) => match self.override_of(object, Entry::init_int) {
                Some(init) => drop(self.call(init, &[object.into(), value])?),
                None => {
                    self.run_initializers(class, object)?;
                    self.set_native(object, value)?;
                }
            },
        }
        Ok(object)
    }

    /// Gives an object each instance of a built-in ancestor that it lacks.
    #[inline]
    pub(super) fn supply_built_ins(&mut self, class: Gc<Class>, object: Pmc) -> Result<()> {
        for slot in 0.. {
            let Some(&kind) = self.layout(class).built_ins.get(slot) else { break };
            if object.slot(slot).is_null() {
                let instance = self.new_pmc(kind)?;
                object.set_slot(self, slot, instance);
            }
        }
        Ok(())
    }

    /// An object whose slots are all null.
    #[inline]
    pub(super) fn bare_instance(&mut self, class: Gc<Class>) -> Pmc {
        let slots = self.layout(class).slots;
        self.new_object(self[class].shape, class, slots)
    }

    #[inline]
    fn run_initializers(&mut self, class: Gc<Class>, object: Pmc) -> Result<()> {
        for index in 0.. {
            let Some(init) = self.initializer(class, index) else { break };
            self.call(init, &[object.into()])?;
        }
        Ok(())
    }

    #[inline]
    fn initializer(&mut self, class: Gc<Class>, index: usize) -> Option<Pmc> {
        if let Some(known) = self.lookups(class).and_then(|lookups| lookups.initializers.as_ref()) {
            return known.get(index).copied();
        }
        let subs = self.overrides_from_the_top(class, Entry::init);
        self.lookups_mut(class).initializers.insert(subs).get(index).copied()
    }

    fn overrides_from_the_top(&mut self, class: Gc<Class>, entry: Entry) -> Box<[Pmc]> {
        self.order(class);
        let order = self[class].order.iter().rev();
        order.filter_map(|&class| self.own_override(class, entry.name())).collect()
    }

    fn initialize_from(&mut self, class: Gc<Class>, object: Pmc, attributes: Pmc) -> Result<()> {
        let has_init = self.override_of(object, Entry::init_pmc).is_some();
        if !has_init || self.does_interface(attributes, "hash")? {
            for (name, value) in self.entries_of(attributes)? {
                self.set_attribute(object, Pmc::NULL, name, value)?;
            }
        }
        if has_init {
            for init in self.overrides_from_the_top(class, Entry::init_pmc) {
                self.call(init, &[object.into(), attributes.into()])?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn layout(&mut self, class: Gc<Class>) -> &InstanceLayout {
        if self[class].layout.is_none() {
            self[class].layout = Some(self.lay_out(class));
        }
        self[class].layout.as_ref().expect("it was just made")
    }

    #[cold]
    fn lay_out(&mut self, class: Gc<Class>) -> InstanceLayout {
        let mut layout = InstanceLayout::default();
        let order = self.order(class).to_vec();
        for &ancestor in &order {
            let kind =
                self[ancestor].built_in.filter(|kind| !matches!(kind, Kind::Object | Kind::scalar));
            let Some(kind) = kind else { continue };
            let covers = |made: &Kind| made.ancestry().any(|above| above == kind);
            let slot = layout.built_ins.iter().position(covers).unwrap_or_else(|| {
                layout.built_ins.push(kind);
                layout.built_ins.len() - 1
            });
            layout.by_class.insert((self[ancestor].pmc, self.str(BUILT_IN_ATTRIBUTE)), slot);
        }
        layout.slots = layout.built_ins.len();
        for &ancestor in &order {
            for &name in self[ancestor].attributes.keys() {
                layout.by_class.insert((self[ancestor].pmc, name), layout.slots);
                layout.by_name.entry(name).or_insert(layout.slots);
                layout.slots += 1;
            }
        }
        if layout.has_built_in() {
            layout.by_name.entry(self.str(BUILT_IN_ATTRIBUTE)).or_insert(0);
        }
        layout
    }

    #[inline]
    pub(super) fn slot_named(&self, object: Pmc, name: Str) -> Option<usize> {
        self[object.object_class::<Class>()?].layout.as_ref()?.by_name.get(&name).copied()
    }

    pub(super) fn slot_declared(&self, object: Pmc, owner: Gc<Class>, name: Str) -> Option<usize> {
        let layout = self[object.object_class::<Class>()?].layout.as_ref()?;
        layout.by_class.get(&(self[owner].pmc, name)).copied()
    }

    /// The slot that holds this attribute in every object of this one's `shape()` until
    /// `invalidate_caches`. `None` if access must go through the vtable.
    pub(crate) fn attribute_slot(&mut self, object: Pmc, name: Str) -> Option<usize> {
        let slot = self.slot_named(object, name).filter(|_| !object.is_read_only())?;
        let accessors = [Entry::get_attr_str, Entry::set_attr_str];
        let mut handlers = accessors.into_iter().map(|entry| self.handler(object, entry));
        handlers.all(|handler| matches!(handler, Handler::Nobody)).then_some(slot)
    }
}
