//! `freeze` and `thaw`: a PMC and all that it reaches, as bytes.
//!
//! A type's `frozen_fields` entry lists its fields, and its `thaw` makes a PMC from them. Those lists are
//! part of the image format: a type may add fields at the end, but must go on reading old ones.

mod image;
mod reader;
mod subs;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use reader::kind_named;
pub(crate) use subs::{sub_fields, thaw_sub};

use crate::prelude::*;
use crate::value::Register;

const FIELDS_BETWEEN_CHECKS: usize = 4096;

/// The fields of one PMC. In a cycle, one of them may be an Undef that becomes the real PMC later.
pub(crate) struct Fields<'a>(&'a [Value]);

impl Fields<'_> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn value(&mut self, vm: &mut Vm) -> Result<Value> {
        if self.0.len().is_multiple_of(FIELDS_BETWEEN_CHECKS) {
            vm.spend(0)?;
        }
        self.0.split_off_first().copied().ok_or_else(|| damaged(vm, "a field is missing"))
    }

    pub fn value_of(&mut self, vm: &mut Vm, ty: Type) -> Result<Value> {
        let value = Some(self.value(vm)?).filter(|value| value.ty() == ty);
        value.ok_or_else(|| damaged(vm, "a field has the wrong type"))
    }

    pub fn take<T: Register>(&mut self, vm: &mut Vm) -> Result<T> {
        self.value_of(vm, T::TYPE).and_then(|value| T::from_value(vm, value))
    }

    /// Reads what [`push_list`] wrote.
    pub fn list<T: Register>(&mut self, vm: &mut Vm) -> Result<Vec<T>> {
        (0..self.take::<i64>(vm)?).map(|_| self.take(vm)).collect()
    }
}

/// Adds a count and then the items.
pub(crate) fn push_list<T: Register>(fields: &mut Vec<Value>, items: &[T]) {
    fields.push(Value::Int(items.len() as i64));
    fields.extend(items.iter().map(|&item| item.into()));
}

#[cold]
pub(crate) fn damaged(vm: &mut Vm, how: &str) -> Unwind {
    vm.error(ErrorKind::MalformedPackfile, format!("cannot thaw: the image is damaged ({how})"))
}

/// Whether thawing finds a PMC that already exists, so that its properties must be left alone.
fn is_found_by_name(kind: Kind) -> bool {
    matches!(kind, Kind::Class | Kind::PMCProxy | Kind::Role | Kind::NameSpace)
}

/// The entries of a type whose whole state is what `$getter`, if any, gives and `set_native` takes.
macro_rules! frozen_as {
    ($($getter:ident: $type:ty)?) => {
        fn frozen_fields(&self, _vm: &mut Vm, _this: Pmc) -> Result<Vec<Value>> {
            Ok(vec![$(self.$getter(_vm, _this)?.into())?])
        }

        fn thaw(&self, vm: &mut Vm, kind: Kind, _fields: &mut Fields) -> Result<Pmc> {
            let this = self.instantiate(vm, kind, None)?;
            $(let value = _fields.take::<$type>(vm)?;
            self.set_native(vm, this, value.into())?;)?
            Ok(this)
        }
    };
}
pub(crate) use frozen_as;
