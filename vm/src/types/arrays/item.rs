//! How the five element types differ.

use super::{array_of, methods};
use crate::heap::Element;
use crate::ops::comparisons::str_is_true;
use crate::prelude::*;
use crate::string::Pieces;
use crate::types::containers::{deeply_equal, or_absent};
use std::cmp::Ordering;

pub(crate) trait Item: Element + PartialEq + Into<Value> {
    /// The fixed array of this element type.
    const FIXED: Kind;
    /// Those of the fixed array, which the resizable one inherits.
    const METHODS: &'static [Method];

    fn from_value(vm: &mut Vm, value: Value) -> Result<Self>;

    /// What an element reads as; the caller converts it to `want`.
    #[inline]
    fn read(self, _: &mut Vm, _want: Type) -> Value {
        self.into()
    }

    /// What a resizable array holds where nothing was stored, if not zero or null.
    #[inline]
    fn blank(_: &mut Vm) -> Option<Self> {
        None
    }

    /// Whether `exists` is true of this element.
    fn is_present(self) -> bool {
        true
    }

    /// The order of `sort` without a comparator.
    fn compare(self, vm: &mut Vm, other: Self) -> Result<Ordering>;

    /// Sorts as `compare` orders, if that needs no VM.
    fn sort_alone(_items: &mut [Self]) -> Option<()> {
        None
    }

    /// How an element appears in the array's `get_repr`.
    fn show(self, vm: &mut Vm, out: &mut Pieces) -> Result<()> {
        self.into().to_str(vm).and_then(|text| out.push(vm, text))
    }

    fn array_to_string(vm: &mut Vm, this: Pmc) -> Result<Str> {
        vm.get_repr(this)
    }

    fn arrays_equal(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        let both = this.array::<Self>().zip(other.array::<Self>());
        Ok(this.kind() == other.kind() && both.is_some_and(|(a, b)| a.items(vm) == b.items(vm)))
    }
}

impl Item for bool {
    const FIXED: Kind = Kind::FixedBooleanArray;
    const METHODS: &'static [Method] = methods::OF_BOOLEANS;

    fn from_value(vm: &mut Vm, value: Value) -> Result<bool> {
        Ok(match value {
            Value::Num(num) => num.get() != 0.0,
            Value::Str(text) => str_is_true(text),
            _ => value.to_int(vm)? != 0,
        })
    }

    #[inline]
    fn read(self, vm: &mut Vm, want: Type) -> Value {
        if want == Type::Pmc { vm.new_int(Kind::Boolean, self.into()).into() } else { self.into() }
    }

    fn compare(self, _: &mut Vm, other: bool) -> Result<Ordering> {
        Ok(self.cmp(&other))
    }

    fn array_to_string(vm: &mut Vm, this: Pmc) -> Result<Str> {
        let mut digits: Vec<u8> =
            array_of::<bool>(vm, this).and_then(|bits| vm.copy_items(bits))?;
        digits.iter_mut().for_each(|bit| *bit += b'0');
        vm.try_str_from_chars(Chars::Narrow(&digits), Encoding::Ascii)
    }
}

impl Item for i64 {
    const FIXED: Kind = Kind::FixedIntegerArray;
    const METHODS: &'static [Method] = methods::ordering::<i64>();

    #[inline]
    fn from_value(vm: &mut Vm, value: Value) -> Result<i64> {
        value.to_int(vm)
    }

    #[inline]
    fn compare(self, _: &mut Vm, other: i64) -> Result<Ordering> {
        Ok(self.cmp(&other))
    }

    fn sort_alone(items: &mut [i64]) -> Option<()> {
        items.sort_unstable();
        Some(())
    }
}

impl Item for f64 {
    const FIXED: Kind = Kind::FixedFloatArray;
    const METHODS: &'static [Method] = methods::ordering::<f64>();

    #[inline]
    fn from_value(vm: &mut Vm, value: Value) -> Result<f64> {
        value.to_num(vm)
    }

    #[inline]
    fn compare(self, _: &mut Vm, other: f64) -> Result<Ordering> {
        Ok(with_nan_last(&self, &other))
    }

    fn sort_alone(items: &mut [f64]) -> Option<()> {
        items.sort_by(with_nan_last);
        Some(())
    }
}

#[inline(always)]
fn with_nan_last(a: &f64, b: &f64) -> Ordering {
    a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

impl Item for Str {
    const FIXED: Kind = Kind::FixedStringArray;
    const METHODS: &'static [Method] = methods::ordering::<Str>();

    #[inline]
    fn from_value(vm: &mut Vm, value: Value) -> Result<Str> {
        value.to_str(vm)
    }

    fn blank(vm: &mut Vm) -> Option<Str> {
        Some(vm.empty_str())
    }

    fn is_present(self) -> bool {
        !self.is_null()
    }

    #[inline]
    fn compare(self, _: &mut Vm, other: Str) -> Result<Ordering> {
        Ok(self.cmp(&other))
    }

    fn show(self, vm: &mut Vm, out: &mut Pieces) -> Result<()> {
        out.push_between(vm, "\"", self)
    }
}

impl Item for Pmc {
    const FIXED: Kind = Kind::FixedPMCArray;
    const METHODS: &'static [Method] = methods::ordering::<Pmc>();

    #[inline]
    fn from_value(vm: &mut Vm, value: Value) -> Result<Pmc> {
        value.to_pmc(vm)
    }

    #[inline]
    fn read(self, vm: &mut Vm, want: Type) -> Value {
        or_absent(vm, self, want)
    }

    fn is_present(self) -> bool {
        self.kind() != Kind::Null
    }

    #[inline]
    fn compare(self, vm: &mut Vm, other: Pmc) -> Result<Ordering> {
        match self.plain_int().zip(other.plain_int()) {
            Some((a, b)) => Ok(a.cmp(&b)),
            None => Ok(vm.compare(self, other)?.cmp(&0)),
        }
    }

    fn show(self, vm: &mut Vm, out: &mut Pieces) -> Result<()> {
        vm.descend(|vm| vm.get_repr(self)).and_then(|text| out.push(vm, text))
    }

    fn array_to_string(vm: &mut Vm, this: Pmc) -> Result<Str> {
        Value::Int(array_of::<Pmc>(vm, this)?.len() as i64).to_str(vm)
    }

    fn arrays_equal(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        deeply_equal(vm, this, other)
    }
}
