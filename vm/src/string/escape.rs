//! Strings to and from the inside of a PIR literal.

use crate::prelude::*;
use std::fmt::Write;

/// The result is printable ASCII.
pub(crate) fn escape(vm: &mut Vm, text: Str) -> Result<Str> {
    let is_plain = |code: u32| matches!(code, 0x20..0x7F) && code != 0x22 && code != 0x5C;
    if text.chars().iter().all(is_plain) {
        return vm.transcode(text, Encoding::Ascii);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for code in text.chars().iter() {
        // Writing to a `String` cannot fail.
        let _ = match code {
            _ if is_plain(code) => escaped.write_char(code as u8 as char),
            0x22 | 0x5C => write!(escaped, "\\{}", code as u8 as char),
            7..=10 | 12 | 13 => write!(escaped, "\\{}", b"abtnvfr"[code as usize - 7] as char),
            27 => escaped.write_str("\\e"),
            0x100..=0xFFFF => write!(escaped, "\\u{code:04x}"),
            _ => write!(escaped, "\\x{{{code:x}}}"),
        };
    }
    vm.try_str_in(&escaped, Encoding::Ascii)
}

pub(crate) fn unescape(vm: &mut Vm, text: Str, encoding: Encoding) -> Result<Str> {
    let unescaped = match conure_pir::unescape(&text.to_string(), Encoding::Utf8) {
        Ok(unescaped) => vm.try_str_in(&unescaped, Encoding::Utf8)?,
        Err(message) => return Err(vm.error(ErrorKind::InvalidCharacter, message)),
    };
    vm.transcode(unescaped, encoding)
}
