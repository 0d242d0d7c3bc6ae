//! How the five element types differ.

use super::{array_of, methods};
use crate::heap::Element;
use crate::ops::comparisons::str_is_true;
use crate::prelude::*;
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

    /// How an element appears in the array's `get_repr`.
    fn show(self, vm: &mut Vm) -> Result<String> {
        Ok(self.into().to_str(vm)?.to_string())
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
        let bits = array_of::<bool>(vm, this)?.items(vm);
        let digits: Vec<u8> = bits.iter().map(|&bit| b'0' + u8::from(bit)).collect();
        Ok(vm.str_from_chars(Chars::Narrow(&digits), Encoding::Ascii))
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
}

impl Item for f64 {
    const FIXED: Kind = Kind::FixedFloatArray;
    const METHODS: &'static [Method] = methods::ordering::<f64>();

    #[inline]
    fn from_value(vm: &mut Vm, value: Value) -> Result<f64> {
        value.to_num(vm)
    }

    /// NaN sorts last.
    #[inline]
    fn compare(self, _: &mut Vm, other: f64) -> Result<Ordering> {
        Ok(self.partial_cmp(&other).unwrap_or_else(|| self.is_nan().cmp(&other.is_nan())))
    }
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

    fn show(self, _: &mut Vm) -> Result<String> {
        Ok(format!("\"{self}\""))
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

    fn show(self, vm: &mut Vm) -> Result<String> {
        Ok(vm.descend(|vm| vm.get_repr(self))?.to_string())
    }

    fn array_to_string(vm: &mut Vm, this: Pmc) -> Result<Str> {
        Value::Int(array_of::<Pmc>(vm, this)?.len() as i64).to_str(vm)
    }

    fn arrays_equal(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        deeply_equal(vm, this, other)
    }
}
