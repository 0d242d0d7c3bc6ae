//! Values as the host sees them, and their way into and out of the heap.

use super::{Handle, Raw, misuse};
use crate::error::HostResult;
use crate::prelude::*;
use std::borrow::Cow;

/// An argument, a result, a key or an element.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Int(i64),
    Num(f64),
    /// A string in any encoding but binary.
    Str(Cow<'a, str>),
    /// A binary string.
    Bytes(Cow<'a, [u8]>),
    Pmc(Handle),
    /// The null string or the null PMC.
    Null,
}

impl Value<'_> {
    /// Null counts as a PMC.
    #[inline]
    pub fn ty(&self) -> Type {
        match self {
            Value::Int(_) => Type::Int,
            Value::Num(_) => Type::Num,
            Value::Str(_) | Value::Bytes(_) => Type::Str,
            Value::Pmc(_) | Value::Null => Type::Pmc,
        }
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Value::Int(int) => Value::Int(int),
            Value::Num(num) => Value::Num(num),
            Value::Str(text) => Value::Str(text.into_owned().into()),
            Value::Bytes(bytes) => Value::Bytes(bytes.into_owned().into()),
            Value::Pmc(handle) => Value::Pmc(handle),
            Value::Null => Value::Null,
        }
    }
}

macro_rules! values_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl<'a> From<$type> for Value<'a> {
            #[inline]
            fn from(value: $type) -> Value<'a> {
                Value::$variant(value.into())
            }
        }
    )*};
}
values_from!(i64 => Int, f64 => Num, &'a str => Str, String => Str, &'a [u8] => Bytes, Handle => Pmc);

/// Room for longer text may be refused, which takes a slower path to report.
const LONGEST_SHORT_TEXT: usize = 1024;

impl Vm {
    #[inline(always)]
    pub(super) fn import(&mut self, value: &Value<'_>) -> HostResult<Raw> {
        Ok(match value {
            Value::Int(int) => Raw::Int(*int),
            Value::Num(num) => Raw::from(*num),
            Value::Str(text) => self.import_text(text.as_bytes(), Encoding::Utf8)?.into(),
            Value::Bytes(bytes) => self.import_text(bytes, Encoding::Binary)?.into(),
            Value::Pmc(handle) => self.host.pmc(*handle)?.into(),
            Value::Null => Pmc::NULL.into(),
        })
    }

    /// Converting could run PIR while a window is half written, so the type must be right.
    #[inline(always)]
    pub(super) fn import_as(&mut self, value: Value<'_>, ty: Type) -> HostResult<Raw> {
        match value {
            Value::Null if ty == Type::Str => Ok(Str::NULL.into()),
            _ if value.ty() == ty => self.import(&value),
            _ => Err(wrong_type(ty, value.ty())),
        }
    }

    fn import_text(&mut self, bytes: &[u8], encoding: Encoding) -> HostResult<Str> {
        if encoding == Encoding::Utf8 && bytes.len() <= LONGEST_SHORT_TEXT && bytes.is_ascii() {
            return Ok(self.str_from_chars(Chars::Narrow(bytes), Encoding::Ascii));
        }
        let is_ascii = encoding == Encoding::Utf8 && bytes.is_ascii();
        let text = self.str_from_bytes(bytes, if is_ascii { Encoding::Ascii } else { encoding });
        text.map_err(|_| self.take_host_error())
    }

    /// Gives `receive` the value at `index`. Numbers have arms of their own, which the compiler
    /// can then join with those of `receive`.
    ///
    /// # Safety
    /// That slot holds a live value of type `ty`.
    #[inline(always)]
    pub(super) unsafe fn export_slot(
        &mut self,
        ty: Type,
        slots: *const u64,
        index: usize,
        receive: &mut impl FnMut(usize, Value<'_>),
    ) {
        // SAFETY: the caller's promise. Volatile, so that a few slots are not worth a vector loop.
        let bits = unsafe { slots.add(index).read_volatile() };
        match ty {
            Type::Int => receive(index, Value::Int(bits as i64)),
            Type::Num => receive(index, Value::Num(f64::from_bits(bits))),
            // SAFETY: the caller's promise.
            _ => receive(index, self.export(&unsafe { Raw::from_bits(ty, bits) })),
        }
    }

    /// The string in `raw`, if any, must stay alive while the result borrows it.
    #[inline(always)]
    pub(super) fn export<'a>(&mut self, raw: &'a Raw) -> Value<'a> {
        match raw {
            Raw::Int(int) => Value::Int(*int),
            Raw::Num(num) => Value::Num(num.get()),
            Raw::Str(text) => export_text(text),
            Raw::Pmc(pmc) if pmc.is_null() => Value::Null,
            Raw::Pmc(pmc) => Value::Pmc(self.host.hold(*pmc)),
        }
    }
}

#[cold]
#[inline(never)]
fn wrong_type(wanted: Type, given: Type) -> crate::Error {
    misuse(format_args!("the signature wants {wanted:?}, not {given:?}"))
}

#[inline(always)]
fn export_text(text: &Str) -> Value<'_> {
    match text.chars() {
        _ if text.is_null() => Value::Null,
        Chars::Narrow(bytes) if text.encoding() != Encoding::Binary && bytes.is_ascii() => {
            // SAFETY: ASCII is UTF-8.
            Value::Str(unsafe { str::from_utf8_unchecked(bytes) }.into())
        }
        _ => export_other_text(text),
    }
}

#[inline(never)]
fn export_other_text(text: &Str) -> Value<'_> {
    match text.encoding() {
        Encoding::Binary => Value::Bytes(text.to_bytes()),
        _ => Value::Str(text.to_string().into()),
    }
}
