//! Decides who carries out each vtable entry for a class's instances.

use super::Class;
use crate::heap::Layout;
use crate::pmc::{Access, entry_name};
use crate::prelude::*;
use crate::value::Register;
use conure_pbc::Op;
use std::borrow::Cow;

macro_rules! entries {
    (delegated { $($delegated:ident)* } own { $($own:ident)* }) => {
        /// The vtable entries that do not come in families, under the names that `:vtable` uses.
        #[derive(Clone, Copy)]
        #[allow(non_camel_case_types)]
        pub(crate) enum Entry {
            $($delegated,)*
            $($own,)*
        }

        impl Entry {
            const COUNT: usize = [$(Entry::$delegated,)* $(Entry::$own,)*].len();

            pub(super) fn name(self) -> &'static str {
                [$(stringify!($delegated),)* $(stringify!($own),)*][self as usize]
            }

            /// Whether a built-in ancestor carries it out, hiding the overrides of remoter ones.
            fn is_delegated(self) -> bool {
                matches!(self, $(Entry::$delegated)|*)
            }
        }
    };
}

entries! {
    delegated {
        get_string get_integer get_number get_bool get_repr get_pmc set_bool defined elements
        get_iter increment decrement is_equal is_equal_num is_equal_string cmp cmp_num cmp_string
        cmp_pmc substr splice invoke clone_pmc inspect inspect_str add_attribute remove_attribute
        add_method add_parent remove_parent add_role
    }
    own {
        name clone morph hashvalue is_same find_method isa isa_pmc does does_pmc get_namespace
        get_attr_str set_attr_str init init_int init_pmc
    }
}

/// Any vtable entry.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Single(Entry),
    Family(Access),
}

impl From<Entry> for Slot {
    fn from(entry: Entry) -> Slot {
        Slot::Single(entry)
    }
}

impl From<Access> for Slot {
    fn from(access: Access) -> Slot {
        Slot::Family(access)
    }
}

impl Slot {
    /// A small number that no other slot has.
    #[inline(always)]
    fn index(self) -> usize {
        let access = match self {
            Slot::Single(entry) => return entry as usize,
            Slot::Family(access) => access,
        };
        // Each row has a place for each of the four types.
        let (row, ty) = match access {
            Access::SetNative(ty) => (0, ty),
            Access::Assign(ty) => (1, ty),
            Access::ExistsKeyed(ty) => (2, ty),
            Access::DefinedKeyed(ty) => (3, ty),
            Access::DeleteKeyed(ty) => (4, ty),
            Access::Push(ty) => (5, ty),
            Access::Pop(ty) => (6, ty),
            Access::Unshift(ty) => (7, ty),
            Access::Shift(ty) => (8, ty),
            Access::GetKeyed { key, value } => (9 + key as usize, value),
            Access::SetKeyed { key, value } => (13 + key as usize, value),
            Access::Concatenate { operand, in_place } => (17 + usize::from(in_place), operand),
            Access::Repeat { count, in_place } => (19 + usize::from(in_place), count),
            Access::Unary { op, in_place } => (21 + usize::from(in_place), Type::ALL[op as usize]),
            Access::Arithmetic { op, operand, in_place } => {
                (23 + 2 * op as usize + usize::from(in_place), operand)
            }
        };
        Entry::COUNT + row * 4 + ty as usize
    }

    pub fn name(self) -> Cow<'static, str> {
        match self {
            Slot::Single(entry) => entry.name().into(),
            Slot::Family(access) => entry_name(access).into(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Handler {
    Override(Pmc),
    /// The instance of a built-in ancestor that the object keeps in its first slot.
    BuiltIn,
    Nobody,
}

impl Trace for Handler {
    fn trace(&self, tracer: &mut Tracer) {
        if let Handler::Override(sub) = self {
            sub.trace(tracer);
        }
    }
}

impl Vm {
    #[inline(always)]
    pub(super) fn handler(&mut self, object: Pmc, slot: impl Into<Slot>) -> Handler {
        let Some(class) = object.object_class() else { return Handler::Nobody };
        self.class_handler(class, slot.into())
    }

    #[inline(always)]
    pub(super) fn class_handler(&mut self, class: Gc<Class>, slot: Slot) -> Handler {
        let known = self.lookups(class).and_then(|lookups| *lookups.handlers.get(slot.index())?);
        known.unwrap_or_else(|| self.resolve_handler(class, slot))
    }

    #[cold]
    fn resolve_handler(&mut self, class: Gc<Class>, slot: Slot) -> Handler {
        let name = slot.name();
        let is_delegated = !matches!(slot, Slot::Single(entry) if !entry.is_delegated())
            && self[class].layout.as_ref().is_some_and(|layout| layout.has_built_in());
        let handler = self.order(class).to_vec().into_iter().find_map(|ancestor| {
            match self[ancestor].built_in {
                Some(Kind::Object | Kind::scalar) => None,
                Some(_) => is_delegated.then_some(Handler::BuiltIn),
                None => self.own_override(ancestor, &name).map(Handler::Override),
            }
        });
        let handlers = &mut self.lookups_mut(class).handlers;
        handlers.resize(handlers.len().max(slot.index() + 1), None);
        *handlers[slot.index()].insert(handler.unwrap_or(Handler::Nobody))
    }

    pub(super) fn own_override(&self, class: Gc<Class>, entry: &str) -> Option<Pmc> {
        self[class].overrides.iter().find(|(name, _)| **name == entry).map(|(_, &sub)| sub)
    }

    /// The sub that overrides an entry for this PMC, if it is an object whose class has one.
    #[inline]
    pub(crate) fn override_of(&mut self, pmc: Pmc, entry: Entry) -> Option<Pmc> {
        match self.handler(pmc, entry) {
            Handler::Override(sub) => Some(sub),
            _ => None,
        }
    }

    /// The override that is all that an op does to `object`, given the types of the op's other inputs
    /// and of its result. It holds for every object of that shape until `invalidate_caches`.
    pub(crate) fn override_for_op(
        &mut self,
        object: Pmc,
        op: Op,
        inputs: &[Type],
        result: Option<Type>,
    ) -> Option<Pmc> {
        let slot: Slot = match (op, inputs, result) {
            (Op::get_integer, ..) => Entry::get_integer.into(),
            (Op::get_number, ..) => Entry::get_number.into(),
            (Op::get_string, ..) => Entry::get_string.into(),
            (Op::elements, ..) => Entry::elements.into(),
            (Op::set_native, &[ty], _) => Access::SetNative(ty).into(),
            (Op::push, &[ty], _) => Access::Push(ty).into(),
            (Op::pop, _, Some(ty)) => Access::Pop(ty).into(),
            (Op::shift, _, Some(ty)) => Access::Shift(ty).into(),
            (Op::get_keyed, &[key @ Type::Int], Some(value)) => {
                Access::GetKeyed { key, value }.into()
            }
            (Op::set_keyed, &[key @ Type::Int, value], _) => Access::SetKeyed { key, value }.into(),
            _ => return None,
        };
        if let Handler::Override(sub) = self.handler(object, slot)
            && !object.is_read_only()
        {
            Some(sub)
        } else {
            None
        }
    }

    /// What `defined` or `isa` gives for every PMC of this one's shape, until `invalidate_caches`.
    pub(crate) fn test_by_shape(&mut self, op: Op, pmc: Pmc, class: Value) -> Result<Option<bool>> {
        let entry = match (op, class) {
            (Op::defined, _) => Entry::defined,
            (_, Value::Pmc(_)) => Entry::isa_pmc,
            _ => Entry::isa,
        };
        // Other built-in types, and objects that hold one, may answer from their contents.
        let is_uniform = match pmc.kind() {
            Kind::Object => {
                self.built_in_instance(pmc) == pmc && self.override_of(pmc, entry).is_none()
            }
            kind => kind == Kind::Hash || !pmc.shape().has_layout(Layout::Boxed),
        };
        Ok(match op {
            _ if !is_uniform => None,
            Op::defined => Some(self.defined(pmc)?),
            _ if self.find_class(class)?.is_none() => None,
            _ => Some(self.isa(pmc, class)?),
        })
    }

    /// An override that returns nothing gives zero or null.
    #[inline]
    pub(super) fn call_override<T: Register>(
        &mut self,
        sub: Pmc,
        arguments: &[Value],
    ) -> Result<T> {
        self.call(sub, arguments)?.map_or(Ok(T::default()), |value| T::from_value(self, value))
    }

    pub(super) fn add_override(&mut self, class: Gc<Class>, entry: Str, sub: Pmc) -> Result<()> {
        if !conure_pbc::VTABLE_ENTRIES.split(' ').any(|name| entry == name) {
            raise!(
                self,
                ErrorKind::MethodNotFound,
                "'{entry}' is not a valid vtable function name"
            );
        }
        self.replace_override(class, entry, sub);
        Ok(())
    }
}
