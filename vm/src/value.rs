//! A value of any register type, and the conversions between the types.

use crate::prelude::*;
use crate::string::number;

#[derive(Clone, Copy)]
#[repr(u64)]
pub(crate) enum Value {
    Int(i64),
    Num(Num),
    Str(Str),
    Pmc(Pmc),
}

/// A num as its bits. With no float in it, a `Value` travels in two registers and not in memory.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Num(u64);

impl Num {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl From<f64> for Num {
    #[inline(always)]
    fn from(num: f64) -> Num {
        Num(num.to_bits())
    }
}

impl Value {
    /// What a fresh register holds: zero or null.
    #[inline(always)]
    pub fn zero(ty: Type) -> Value {
        // SAFETY: zero bits are valid for every type.
        unsafe { Value::from_bits(ty, 0) }
    }

    /// # Safety
    /// `bits` came from a live value of type `ty`.
    #[inline(always)]
    pub unsafe fn from_bits(ty: Type, bits: u64) -> Value {
        // SAFETY: `repr(u64)` lays a value out as its variant's number, which is its `Type`'s, and
        // then the payload.
        unsafe { std::mem::transmute::<[u64; 2], Value>([ty as u64, bits]) }
    }

    /// What a slot holds for this value.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        match self {
            Value::Int(int) => int as u64,
            Value::Num(num) => num.0,
            Value::Str(text) => text.address() as u64,
            Value::Pmc(pmc) => pmc.address() as u64,
        }
    }

    #[inline(always)]
    pub fn ty(self) -> Type {
        match self {
            Value::Int(_) => Type::Int,
            Value::Num(_) => Type::Num,
            Value::Str(_) => Type::Str,
            Value::Pmc(_) => Type::Pmc,
        }
    }

    #[inline]
    pub fn to_int(self, vm: &mut Vm) -> Result<i64> {
        match self {
            Value::Int(int) => Ok(int),
            Value::Num(num) => Ok(truncate(num.get())),
            Value::Str(text) => number::parse_int(vm, text),
            Value::Pmc(pmc) => pmc.plain_int().map_or_else(|| vm.get_integer(pmc), Ok),
        }
    }

    #[inline]
    pub fn to_num(self, vm: &mut Vm) -> Result<f64> {
        match self {
            Value::Int(int) => Ok(int as f64),
            Value::Num(num) => Ok(num.get()),
            Value::Str(text) => Ok(number::parse_num(text)),
            Value::Pmc(pmc) => pmc.plain_num().map_or_else(|| vm.get_number(pmc), Ok),
        }
    }

    #[inline]
    pub fn to_str(self, vm: &mut Vm) -> Result<Str> {
        match self {
            Value::Int(int) => Ok(number::int_to_str(vm, int)),
            Value::Num(num) => Ok(number::num_to_str(vm, num.get())),
            Value::Str(text) => Ok(text),
            Value::Pmc(pmc) => {
                pmc.plain_str().and_then(Str::non_null).map_or_else(|| vm.get_string(pmc), Ok)
            }
        }
    }

    /// Boxes an int, num or string as the current HLL says.
    #[inline]
    pub fn to_pmc(self, vm: &mut Vm) -> Result<Pmc> {
        match self {
            Value::Pmc(pmc) => Ok(pmc),
            _ if vm.has_hll_maps => vm.box_for_hll(self),
            _ => Ok(self.to_core_pmc(vm)),
        }
    }

    /// Boxes as a plain Integer, Float or String, whatever the HLL.
    #[inline]
    pub fn to_core_pmc(self, vm: &mut Vm) -> Pmc {
        match self {
            Value::Int(int) => vm.new_int(Kind::Integer, int),
            Value::Num(num) => vm.new_num(Kind::Float, num.get()),
            Value::Str(text) => vm.new_str(Kind::String, text),
            Value::Pmc(pmc) => pmc,
        }
    }

    #[inline(always)]
    pub fn convert(self, vm: &mut Vm, ty: Type) -> Result<Value> {
        if self.ty() == ty { Ok(self) } else { self.change_type(vm, ty) }
    }

    fn change_type(self, vm: &mut Vm, ty: Type) -> Result<Value> {
        Ok(match ty {
            Type::Int => self.to_int(vm)?.into(),
            Type::Num => self.to_num(vm)?.into(),
            Type::Str => self.to_str(vm)?.into(),
            Type::Pmc => self.to_pmc(vm)?.into(),
        })
    }
}

impl Value {
    /// What `convert` gives, if that is only the value itself or what a plain box holds.
    #[cfg(feature = "jit")]
    #[inline(always)]
    pub fn plainly_as(self, ty: Type) -> Option<Value> {
        let bare = match self {
            Value::Pmc(pmc) if ty == Type::Str => pmc.plain_str()?.non_null()?.into(),
            Value::Pmc(pmc) if ty != Type::Pmc => {
                pmc.plain_int().map(Value::Int).or_else(|| pmc.plain_num().map(Value::from))?
            }
            Value::Str(text) => text.non_null()?.into(),
            _ => self,
        };
        match (bare, ty) {
            (Value::Int(int), Type::Num) => Some((int as f64).into()),
            _ => Some(bare).filter(|bare| bare.ty() == ty),
        }
    }
}

/// A value in nine bytes, for tables that hold many.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(crate) struct Packed {
    bits: u64,
    ty: Type,
}

impl Packed {
    #[inline(always)]
    pub fn get(self) -> Value {
        // SAFETY: both fields came from one value, which whatever holds this one traces.
        unsafe { Value::from_bits(self.ty, self.bits) }
    }
}

impl From<Value> for Packed {
    #[inline(always)]
    fn from(value: Value) -> Packed {
        Packed { bits: value.bits(), ty: value.ty() }
    }
}

impl Trace for Packed {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

/// Rounds toward zero. NaN and what does not fit become the smallest int, as on Parrot.
#[inline(always)]
pub(crate) fn truncate(num: f64) -> i64 {
    if num.abs() < -(i64::MIN as f64) { num as i64 } else { i64::MIN }
}

/// A Rust type that stands for a register type, so that code can be written once for all four.
pub(crate) trait Register: Copy + Default + Into<Value> {
    const TYPE: Type;

    fn from_value(vm: &mut Vm, value: Value) -> Result<Self>;
}

macro_rules! registers {
    ($($rust:ty => $variant:ident, $convert:ident;)*) => {$(
        impl From<$rust> for Value {
            #[inline(always)]
            #[allow(clippy::useless_conversion, reason = "only a num is converted")]
            fn from(value: $rust) -> Value {
                Value::$variant(value.into())
            }
        }

        impl Register for $rust {
            const TYPE: Type = Type::$variant;

            #[inline(always)]
            fn from_value(vm: &mut Vm, value: Value) -> Result<$rust> {
                value.$convert(vm)
            }
        }
    )*};
}

registers! {
    i64 => Int, to_int;
    f64 => Num, to_num;
    Str => Str, to_str;
    Pmc => Pmc, to_pmc;
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Value {
        Value::Int(value.into())
    }
}

impl Default for Value {
    fn default() -> Value {
        Value::Pmc(Pmc::NULL)
    }
}

impl Trace for Value {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Value::Int(_) | Value::Num(_) => {}
            Value::Str(text) => text.trace(tracer),
            Value::Pmc(pmc) => pmc.trace(tracer),
        }
    }
}
