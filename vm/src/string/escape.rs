//! Strings to and from the inside of a PIR literal.

use super::pieces::{PIECE, convert_pieces};
use crate::prelude::*;
use std::fmt::Write;

/// The result is printable ASCII.
pub(crate) fn escape(vm: &mut Vm, text: Str) -> Result<Str> {
    if text.len() <= PIECE && text.chars().iter().all(is_plain) {
        return vm.transcode(text, Encoding::Ascii);
    }
    convert_pieces(vm, text, |_| true, |_, piece, _| Ok(escaped(piece)))
}

fn is_plain(code: u32) -> bool {
    matches!(code, 0x20..0x7F) && code != 0x22 && code != 0x5C
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len() + 8);
    for code in text.chars().map(u32::from) {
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
    escaped
}

pub(crate) fn unescape(vm: &mut Vm, text: Str, encoding: Encoding) -> Result<Str> {
    const LONGEST_ESCAPE: usize = r"\x{12345678}".len();
    let may_cut = |at| text.chars().slice(at - LONGEST_ESCAPE..at).scalars().all(|c| c != '\\');
    let unescaped = convert_pieces(vm, text, may_cut, |vm, piece, _| {
        conure_pir::unescape(piece, Encoding::Utf8)
            .map_err(|message| vm.error(ErrorKind::InvalidCharacter, message))
    })?;
    vm.transcode(unescaped, encoding)
}
