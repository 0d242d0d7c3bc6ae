//! Pointers that C passes. Each is null, or valid as the header says until the call returns.

use crate::{Result, misuse};
use std::ffi::{CStr, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

#[cold]
#[inline(never)]
pub fn null(name: &str) -> conure::Error {
    misuse(format_args!("`{name}` is a null pointer"))
}

#[inline(always)]
pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// Text that ends in a NUL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    #[inline]
    pub fn bytes(&self, name: &str) -> Result<&[u8]> {
        // SAFETY: see the top of the file.
        required((!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes()), name)
    }

    #[inline]
    pub fn str(&self, name: &str) -> Result<&str> {
        as_str(self.bytes(name)?).ok_or_else(|| misuse(format_args!("`{name}` is not UTF-8")))
    }

    pub fn path(&self, name: &str) -> Result<&Path> {
        self.bytes(name).map(|bytes| OsStr::from_bytes(bytes).as_ref())
    }
}

/// Wide characters that end in a zero.
#[repr(transparent)]
pub struct WideText(*const libc::wchar_t);

impl WideText {
    pub fn string(&self, name: &str) -> Result<String> {
        if self.0.is_null() {
            return Err(null(name));
        }
        // SAFETY: see the top of the file.
        let codes = unsafe { std::slice::from_raw_parts(self.0.cast(), libc::wcslen(self.0)) };
        let text: Option<String> = codes.iter().copied().map(char::from_u32).collect();
        text.ok_or_else(|| misuse(format_args!("`{name}` is not Unicode")))
    }
}

/// Short text is nearly always ASCII, which is quicker to recognise.
#[inline]
pub fn as_str(bytes: &[u8]) -> Option<&str> {
    // SAFETY: ASCII is UTF-8.
    let ascii = bytes.is_ascii().then(|| unsafe { str::from_utf8_unchecked(bytes) });
    ascii.or_else(|| str::from_utf8(bytes).ok())
}

/// An array whose length is another parameter.
#[repr(transparent)]
pub struct Items<T>(*const T);

impl<T> Items<T> {
    /// # Safety
    /// `length` is the one that C gave for this array.
    pub unsafe fn slice(&self, length: impl TryInto<usize>, name: &str) -> Result<&[T]> {
        let negative = |_| misuse(format_args!("`{name}` has a negative length"));
        match length.try_into().map_err(negative)? {
            0 => Ok(&[]),
            _ if self.0.is_null() => Err(null(name)),
            // SAFETY: the caller's promise.
            length => Ok(unsafe { std::slice::from_raw_parts(self.0, length) }),
        }
    }
}

/// Where a result goes.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    /// Checks the pointer first, so that no work is done and then lost.
    pub fn fill(&self, work: impl FnOnce() -> Result<T>) -> Result<()> {
        if self.0.is_null() {
            return Err(misuse("the place for the result is a null pointer"));
        }
        // SAFETY: see the top of the file.
        work().map(|value| unsafe { self.0.write(value) })
    }
}

/// The host's own pointer, which only its callbacks follow.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct UserData(*mut c_void);

// SAFETY: a host that moves a VM to another thread knows that its callbacks go too.
unsafe impl Send for UserData {}
