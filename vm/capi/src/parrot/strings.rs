//! Strings into and out of an interpreter. Those that leave are allocated by `malloc`.

use super::{Int, Interpreter, Octets, Str, enter, obtain};
use crate::pointers::{Out, Text, WideText};
use crate::values::text_value;
use crate::{Result, misuse};
use libc::wchar_t;
use std::ffi::c_char;

/// A copy that ends in a zero.
fn allocated<T: Copy>(items: &[T]) -> Result<*mut T> {
    // SAFETY: the new block has room for the items, and one more that stays zero.
    unsafe {
        let block = libc::calloc(items.len() + 1, size_of::<T>()).cast::<T>();
        if block.is_null() {
            return Err(misuse("out of memory"));
        }
        block.copy_from_nonoverlapping(items.as_ptr(), items.len());
        Ok(block)
    }
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_string_import(
    interp: Option<&Interpreter>,
    text: Text,
    string: Out<Str>,
) -> Int {
    enter(interp, |context| string.fill(|| context.boxed(text_value(text.bytes("text")?))))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_string_import_ascii(
    interp: Option<&Interpreter>,
    text: Text,
    string: Out<Str>,
) -> Int {
    Parrot_api_string_import(interp, text, string)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_string_import_wchar(
    interp: Option<&Interpreter>,
    text: WideText,
    string: Out<Str>,
) -> Int {
    enter(interp, |context| string.fill(|| context.boxed(text.string("text")?)))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_string_import_binary(
    interp: Option<&Interpreter>,
    bytes: Octets,
    length: Int,
    encoding: Text,
    string: Out<Str>,
) -> Int {
    enter(interp, |context| {
        // SAFETY: `length` is its length.
        let bytes = unsafe { bytes.slice(length, "bytes")? };
        string.fill(|| context.glue("decode", &[bytes.into(), encoding.str("encoding")?.into()]))
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_string_byte_length(
    interp: Option<&Interpreter>,
    string: Str,
    length: Out<Int>,
) -> Int {
    obtain(interp, "byte_length", &[string.into()], length)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_string_export_ascii(
    interp: Option<&Interpreter>,
    string: Str,
    text: Out<*mut c_char>,
) -> Int {
    enter(interp, |context| {
        text.fill(|| match string.is_null() {
            true => Ok(std::ptr::null_mut()),
            false => allocated(&context.glue::<Vec<u8>>("bytes", &[string.into()])?)
                .map(|bytes| bytes.cast()),
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_string_export_wchar(
    interp: Option<&Interpreter>,
    string: Str,
    text: Out<*mut wchar_t>,
) -> Int {
    enter(interp, |context| {
        text.fill(|| {
            if string.is_null() {
                return Ok(std::ptr::null_mut());
            }
            let text: String = context.glue("text", &[string.into()])?;
            allocated(&text.chars().map(|code| code as wchar_t).collect::<Vec<_>>())
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Parrot_api_string_free_exported_ascii(
    interp: Option<&Interpreter>,
    text: *mut c_char,
) -> Int {
    // SAFETY: C passes null, or what `allocated` gave.
    unsafe { libc::free(text.cast()) };
    interp.is_some().into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Parrot_api_string_free_exported_wchar(
    interp: Option<&Interpreter>,
    text: *mut wchar_t,
) -> Int {
    // SAFETY: the promise is the same.
    unsafe { Parrot_api_string_free_exported_ascii(interp, text.cast()) }
}
