//! Strings to and from the inside of a PIR literal.

use super::pieces::{PIECE, convert_pieces};
use crate::prelude::*;
use std::fmt::Write;

/// The result is printable ASCII.
pub(crate) fn escape(vm: &mut Vm, text: Str) -> Result<Str> {
    if text.len() > PIECE {
        convert_pieces(vm, text, |_| true, |_, piece, _| Ok(escaped(piece.chars().map(u32::from))))
    } else if text.chars().iter().all(is_plain) {
        vm.transcode(text, Encoding::Ascii)
    } else {
        vm.try_str_in(&escaped(text.chars().iter()), Encoding::Ascii)
    }
}

fn is_plain(code: u32) -> bool {
    matches!(code, 0x20..0x7F) && code != 0x22 && code != 0x5C
}

fn escaped(codes: impl Iterator<Item = u32>) -> String {
    let mut escaped = String::with_capacity(codes.size_hint().0 + 8);
    for code in codes {
        // Writing to a `String` cannot fail.
        let _ = match code {
            _ if is_plain(code) => escaped.write_char(code as u8 as char),
            0x22 => escaped.write_str(r#"\""#),
            0x5C => escaped.write_str(r"\\"),
            7..=10 | 12 | 13 => {
                escaped.write_str(&r"\a\b\t\n\v\f\r"[(code as usize - 7) * 2..][..2])
            }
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
