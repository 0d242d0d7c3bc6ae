//! Values as C lays them out.

use crate::pointers::as_str;
use crate::{Result, misuse};
use conure::{Handle, Type, Value};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct CString {
    pub data: *const u8,
    pub length: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub union CValue {
    i: i64,
    n: f64,
    s: CString,
    p: Handle,
}

/// C may put any number in an enum.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CType(pub u32);

#[repr(C)]
pub struct Any {
    ty: CType,
    value: CValue,
}

impl CType {
    const LETTERS: [u8; 4] = *b"INSP";

    pub fn get(self) -> Result<Type> {
        let index = CType::LETTERS.iter().position(|&letter| u32::from(letter) == self.0);
        let unknown = || misuse(format_args!("{} is not a conure_type", self.0));
        index.map(|index| Type::ALL[index]).ok_or_else(unknown)
    }
}

impl Any {
    pub fn get(&self) -> Result<Value<'_>> {
        // SAFETY: only C makes an `Any`, whose type says what it holds.
        self.ty.get().map(|ty| unsafe { CValue::read(&self.value, ty) })
    }
}

/// Bytes that are not UTF-8 make a binary string.
#[inline]
pub fn text_value(bytes: &[u8]) -> Value<'_> {
    as_str(bytes).map_or(bytes.into(), Value::from)
}

impl CValue {
    pub const ZERO: CValue = CValue { s: CString { data: std::ptr::null(), length: 0 } };

    /// # Safety
    /// `this` points to a value of type `ty`, whose string, if any, lasts for `'a`.
    #[inline(always)]
    pub unsafe fn read<'a>(this: *const CValue, ty: Type) -> Value<'a> {
        // SAFETY: the caller's promise.
        unsafe {
            match ty {
                Type::Int => Value::Int((*this).i),
                Type::Num => Value::Num((*this).n),
                Type::Pmc => Value::Pmc((*this).p),
                Type::Str if (*this).s.data.is_null() => Value::Null,
                Type::Str => {
                    text_value(std::slice::from_raw_parts((*this).s.data, (*this).s.length))
                }
            }
        }
    }

    /// `store` finds a string's bytes a place that C can read.
    #[inline(always)]
    pub fn new(value: Value<'_>, store: impl FnOnce(&[u8]) -> CString) -> CValue {
        match value {
            Value::Int(i) => CValue { i },
            Value::Num(n) => CValue { n },
            Value::Pmc(p) => CValue { p },
            Value::Str(text) => CValue { s: store(text.as_bytes()) },
            Value::Bytes(bytes) => CValue { s: store(&bytes) },
            Value::Null => CValue::ZERO,
        }
    }
}

/// The strings that C has received. Their buffers are used again, so calls do not allocate.
#[derive(Default)]
pub struct Strings {
    /// For each depth of host functions, the arguments of the one there and the results of its calls.
    levels: Vec<[Vec<Vec<u8>>; 2]>,
    /// What `conure_copy_string` made, and at what depth.
    copies: Vec<(usize, Vec<u8>)>,
}

#[derive(Clone, Copy)]
pub enum Side {
    Arguments,
    Results,
}

/// A buffer that grew past this is freed when it is next needed for less.
const LARGEST_SPARE: usize = 64 << 10;

impl Strings {
    /// Copies the value at `index` of a call, in place of an earlier call's.
    #[inline]
    pub fn store(&mut self, depth: usize, side: Side, index: usize, bytes: &[u8]) -> CString {
        let buffer = grown_to(&mut grown_to(&mut self.levels, depth)[side as usize], index);
        buffer.clear();
        buffer.shrink_to(LARGEST_SPARE.max(2 * bytes.len()));
        terminated(buffer, bytes)
    }

    pub fn copy(&mut self, depth: usize, bytes: &[u8]) -> CString {
        terminated(&mut self.copies.push_mut((depth, Vec::new())).1, bytes)
    }

    /// Frees the copies made deeper than `depth`, and tells whether others remain.
    pub fn keep_copies(&mut self, depth: usize) -> bool {
        while self.copies.pop_if(|copy| copy.0 > depth).is_some() {}
        !self.copies.is_empty()
    }
}

#[inline(always)]
fn grown_to<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if index >= items.len() {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}

#[inline]
fn terminated(buffer: &mut Vec<u8>, bytes: &[u8]) -> CString {
    buffer.extend_from_slice(bytes);
    buffer.push(0);
    CString { data: buffer.as_ptr(), length: bytes.len() }
}
