//! The vtable of all ten array types.

use super::item::Item;
use super::{array_of, copy_of, iterator, methods, out_of_bounds, splice};
use crate::pmc::Access;
use crate::prelude::*;
use crate::string::Pieces;
use crate::types::containers::{Path, is_defined, provides, unsupported, unsupported_initializer};
use std::marker::PhantomData;

pub(crate) struct ArrayType<E> {
    is_resizable: bool,
    element: PhantomData<fn() -> E>,
}

impl<E: Item> ArrayType<E> {
    pub const FIXED: Self = ArrayType { is_resizable: false, element: PhantomData };
    pub const RESIZABLE: Self = ArrayType { is_resizable: true, element: PhantomData };

    /// Only elements that are PMCs can be indexed further.
    #[inline]
    fn path(key: Value) -> Option<Path> {
        Path::of(key).filter(|_| E::FIXED == Kind::FixedPMCArray)
    }

    /// The array, and the index that `key` stands for: none if it lies before the start. Only in a
    /// resizable array can it lie outside.
    #[inline]
    fn locate(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<(Array<E>, Option<usize>)> {
        let (index, array) = (key.to_int(vm)?, array_of::<E>(vm, this)?);
        let index =
            usize::try_from(if index < 0 { index + array.len() as i64 } else { index }).ok();
        if !self.is_resizable && index.is_none_or(|index| index >= array.len()) {
            return out_of_bounds(vm, "index out of bounds");
        }
        Ok((array, index))
    }

    fn present_element(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<Option<E>> {
        let (array, index) = self.locate(vm, this, key)?;
        Ok(index.and_then(|index| array.get(index)).filter(|item| item.is_present()))
    }

    /// The body, for an entry that changes the length.
    #[inline]
    fn resizable(&self, vm: &mut Vm, this: Pmc, access: Access) -> Result<Array<E>> {
        if self.is_resizable { array_of(vm, this) } else { unsupported(vm, this, access) }
    }

    fn resize(&self, vm: &mut Vm, array: Array<E>, len: usize) -> Result<()> {
        let old = array.len();
        array.resize(vm, len).map(|()| self.blank_from(vm, array, old))
    }

    fn blank_from(&self, vm: &mut Vm, array: Array<E>, start: usize) {
        if self.is_resizable
            && start < array.len()
            && let Some(blank) = E::blank(vm)
        {
            array.items_mut(vm)[start..].fill(blank);
        }
    }
}

fn checked_length(vm: &mut Vm, len: i64) -> Result<usize> {
    usize::try_from(len).or_else(|_| out_of_bounds(vm, "illegal argument"))
}

/// The elements as `get_repr` shows them.
pub(super) fn listing<E: Item>(
    vm: &mut Vm,
    this: Pmc,
    [open, separator, close]: [&str; 3],
) -> Result<Str> {
    let items = array_of::<E>(vm, this).and_then(|array| vm.copy_items::<E, E>(array))?;
    let mut out = Pieces::default();
    out.push_str(vm, open)?;
    for (index, item) in items.into_iter().enumerate() {
        out.push_str(vm, if index == 0 { "" } else { separator })?;
        item.show(vm, &mut out)?;
    }
    out.push_str(vm, close)?;
    out.finish(vm)
}

impl<E: Item> PmcType for ArrayType<E> {
    from_elements!(get_integer, get_number, get_bool);

    fn parent(&self) -> Option<Kind> {
        self.is_resizable.then_some(E::FIXED)
    }

    fn provides(&self) -> &'static [&'static str] {
        &["array"]
    }

    fn methods(&self) -> &'static [Method] {
        if self.is_resizable { methods::resizing::<E>() } else { E::METHODS }
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let len = match initializer {
            // Most arrays stay short, and then need no buffer.
            None | Some(Value::Int(0)) => return Ok(Array::<E>::empty(vm, kind, 4).0),
            Some(Value::Int(len)) => checked_length(vm, len)?,
            Some(other) => return unsupported_initializer(vm, kind, other),
        };
        let (pmc, array) = Array::<E>::new(vm, kind, len, len)?;
        self.blank_from(vm, array, 0);
        Ok(pmc)
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let array = array_of::<E>(vm, this)?;
        Ok(copy_of(vm, this.kind(), array)?.0)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        E::array_to_string(vm, this)
    }

    fn get_repr(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let is_tuple = this.kind() == Kind::FixedPMCArray;
        listing::<E>(vm, this, if is_tuple { ["(", ", ", ")"] } else { ["[ ", ", ", " ]"] })
    }

    /// An int sets the length, once only for a fixed array. Another array gives its elements.
    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let array = array_of::<E>(vm, this)?;
        match value {
            Value::Int(_) if !self.is_resizable && array.len() != 0 => {
                out_of_bounds(vm, "Can't resize")
            }
            Value::Int(len) => checked_length(vm, len).and_then(|len| self.resize(vm, array, len)),
            Value::Pmc(source) if self.is_resizable => {
                if !provides(vm, source, "array")? {
                    raise!(vm, ErrorKind::InvalidOperation, "Can't set self from this type");
                }
                splice::replace::<E>(vm, this, source, 0..usize::MAX)
            }
            _ => unsupported(vm, this, Access::SetNative(value.ty())),
        }
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        E::arrays_equal(vm, this, other)
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        Ok(array_of::<E>(vm, this)?.len() as i64)
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        if let Some(path) = Self::path(key) {
            return path.get(vm, this, want);
        }
        let (array, Some(index)) = self.locate(vm, this, key)? else {
            return out_of_bounds(vm, "index out of bounds");
        };
        Ok(array.get(index).or_else(|| E::blank(vm)).unwrap_or_default().read(vm, want))
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        if let Some(path) = Self::path(key) {
            return path.set(vm, this, value);
        }
        let item = E::from_value(vm, value)?;
        let (array, Some(index)) = self.locate(vm, this, key)? else {
            return out_of_bounds(vm, "index out of bounds");
        };
        if index == array.len() {
            return array.push(vm, item);
        }
        if index > array.len() {
            self.resize(vm, array, index + 1)?;
        }
        array.items_mut(vm)[index] = item;
        Ok(())
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        match Self::path(key) {
            Some(path) => path.exists(vm, this),
            None => Ok(self.present_element(vm, this, key)?.is_some()),
        }
    }

    fn defined_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        if let Some(path) = Self::path(key) {
            return path.defined(vm, this);
        }
        self.present_element(vm, this, key)?.map_or(Ok(false), |item| is_defined(vm, item.into()))
    }

    fn delete_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<()> {
        if let Some(path) = Self::path(key) {
            return path.delete(vm, this);
        }
        self.resizable(vm, this, Access::DeleteKeyed(key.ty()))?;
        match self.locate(vm, this, key)? {
            (array, Some(index)) if index < array.len() => {
                splice::reshape(vm, array, index..index + 1, 0)
            }
            _ => out_of_bounds(vm, "index out of bounds"),
        }
    }

    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let item = E::from_value(vm, value)?;
        self.resizable(vm, this, Access::Push(value.ty()))?.push(vm, item)
    }

    fn pop(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        match self.resizable(vm, this, Access::Pop(want))?.pop(vm) {
            Some(item) => Ok(item.read(vm, want)),
            None => out_of_bounds(vm, "Can't pop from an empty array"),
        }
    }

    fn unshift(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let item = E::from_value(vm, value)?;
        self.resizable(vm, this, Access::Unshift(value.ty()))?.unshift(vm, item)
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        match self.resizable(vm, this, Access::Shift(want))?.shift(vm) {
            Some(item) => Ok(item.read(vm, want)),
            None => out_of_bounds(vm, "Can't shift from an empty array"),
        }
    }

    fn splice(&self, vm: &mut Vm, this: Pmc, items: Pmc, start: i64, count: i64) -> Result<()> {
        if self.is_resizable {
            splice::splice::<E>(vm, this, items, start, count)
        } else {
            splice::fill_range::<E>(vm, this, items, start, count)
        }
    }

    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let len = self.elements(vm, this)?;
        Ok(iterator::iterate(vm, this, len))
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        array_of::<E>(vm, this).and_then(|array| vm.copy_items(array))
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        let (pmc, array) = Array::<E>::new(vm, kind, 0, fields.len())?;
        while !fields.is_empty() {
            let value = fields.value_of(vm, E::default().into().ty())?;
            E::from_value(vm, value).and_then(|item| array.push(vm, item))?;
        }
        Ok(pmc)
    }
}
