//! The methods of the String PMC.

use crate::ops::strings::rindex;
use crate::prelude::*;

pub(super) const METHODS: &[Method] =
    methods![is_integer, replace, reverse, reverse_index, to_int, trans, unescape];

/// Whether `text` is digits, perhaps after a sign.
fn is_integer(_: &mut Vm, _: Pmc, text: Str) -> Result<bool> {
    let allowed = |(at, c): (usize, char)| c.is_ascii_digit() || at == 0 && matches!(c, '+' | '-');
    Ok(!text.is_empty() && text.chars().scalars().enumerate().all(allowed))
}

/// Replaces every `old` by `new`, in place.
fn replace(vm: &mut Vm, this: Pmc, old: Str, new: Str) -> Result<Pmc> {
    let text = vm.get_string(this)?;
    let (mut parts, mut start) = (Vec::new(), 0);
    vm.hold_needle(text, old)?;
    while let Some(at) = text.find(old, start) {
        vm.claim(2 * size_of::<Str>())?;
        parts.extend([vm.substring(text, start..at, text.encoding()), new]);
        start = at + old.len();
    }
    if !parts.is_empty() {
        parts.push(vm.substring(text, start..text.len(), text.encoding()));
        let replaced = vm.concat_all(parts.iter().copied())?;
        vm.set_native(this, replaced.into())?;
    }
    Ok(this)
}

/// Sets the string to `source`, or else to itself, backward.
fn reverse(vm: &mut Vm, this: Pmc, source: Option<Str>) -> Result<Pmc> {
    let text = source.map_or_else(|| vm.get_string(this), Ok)?;
    let mut writer = vm.string_writer(text.len(), text.is_wide(), text.encoding())?;
    for piece in text.chars().pieces().rev() {
        vm.spend(0)?;
        piece.iter().rev().for_each(|code| writer.push(Chars::Wide(&[code])));
    }
    vm.set_native(this, writer.finish().into())?;
    Ok(this)
}

/// Searches backward for `needle` from `start` (default: the end). Returns -1 if it is absent.
fn reverse_index(vm: &mut Vm, this: Pmc, needle: Str, start: Option<i64>) -> Result<i64> {
    let text = vm.get_string(this)?;
    rindex(vm, text, needle, start.unwrap_or(text.len() as i64))
}

/// Reads the whole string as digits of `base`. A value that is too large wraps.
fn to_int(vm: &mut Vm, this: Pmc, base: i64) -> Result<i64> {
    if !(2..=36).contains(&base) {
        raise!(vm, ErrorKind::InvalidOperation, "invalid conversion to int - bad base {base}");
    }
    let text = vm.get_string(this)?;
    text.chars().scalars().try_fold(0i64, |total, c| match c.to_digit(base as u32) {
        Some(digit) => Ok(total.wrapping_mul(base).wrapping_add(digit.into())),
        None => raise!(vm, ErrorKind::InvalidOperation, "invalid conversion to int - bad char {c}"),
    })
}

/// Maps each character of an ASCII string through an array of ints, where 0 leaves it as it is.
fn trans(vm: &mut Vm, _: Pmc, text: Str, table: Pmc) -> Result<Str> {
    if text.encoding() != Encoding::Ascii {
        raise!(vm, ErrorKind::InvalidEncoding, "Can't translate non-ascii");
    }
    let translate = |code: u32| {
        vm.claim(1)?;
        let mapped = vm.get_keyed(table, Value::Int(code.into()), Type::Int)?.to_int(vm)?;
        Ok(if mapped == 0 { code as u8 } else { mapped as u8 })
    };
    let codes = text.chars().iter().map(translate).collect::<Result<Vec<u8>>>()?;
    vm.str_from_bytes(&codes, if codes.is_ascii() { Encoding::Ascii } else { Encoding::Latin1 })
}

/// Interprets the backslashes, as in a double-quoted literal of the named encoding.
fn unescape(vm: &mut Vm, this: Pmc, encoding: Str) -> Result<Str> {
    let (text, encoding) = (vm.get_string(this)?, vm.encoding_named(encoding)?);
    crate::string::escape::unescape(vm, text, encoding)
}
