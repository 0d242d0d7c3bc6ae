//! The `strings` family of ops.

use super::arithmetic::functions;
use crate::constants::StringInfo;
use crate::prelude::*;
use crate::string::unicode::{self, Case, check_not_binary};
use crate::string::{class, encoding::is_character, sprintf::sprintf};

functions! {
    length(text: Str) -> i64 = text.len() as i64;
    assign_str(text: Str) -> Str = text;
    pin(_text: Str) -> () = ();
    unpin(_text: Str) -> () = ();
    encoding(text: Str) -> i64 = text.non_null().map_or(-1, |text| text.encoding() as i64);
}

/// Defines ops that are one call on the VM.
macro_rules! calls {
    ($($name:ident($vm:ident $(, $input:ident: $type:ty)*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name($vm: &mut Vm, $($input: $type),*) -> $result {
            $body
        }
    )*};
}

calls! {
    bytelength(vm, text: Str) -> i64 = vm.byte_len(text) as i64;
    new_str(vm) -> Str = vm.empty_str();
    clone_str(vm, text: Str) -> Str = text.non_null().unwrap_or_else(|| vm.empty_str());
    concat_str(vm, a: Str, b: Str) -> Result<Str> = vm.concat(a, b);
    concat_pmc(vm, a: Pmc, b: Value) -> Result<Pmc> = vm.concatenate(a, b);
    concat_in_place(vm, a: Pmc, b: Value) -> Result<()> = vm.concatenate_in_place(a, b);
    repeat_pmc(vm, text: Pmc, count: Value) -> Result<Pmc> = vm.repeat(text, count);
    repeat_in_place(vm, text: Pmc, count: Value) -> Result<()> = vm.repeat_in_place(text, count);
    ord_first(vm, text: Str) -> Result<i64> = ord(vm, text, 0);
    index_first(vm, text: Str, needle: Str) -> Result<i64> = index(vm, text, needle, 0);
    rindex_last(vm, text: Str, needle: Str) -> Result<i64> = rindex(vm, text, needle, text.len() as i64);
    substr_rest(vm, text: Str, start: i64) -> Result<Str> = substr(vm, text, start, text.len() as i64);
    substr_pmc(vm, text: Pmc, start: i64, count: i64) -> Result<Str> = vm.substr(text, start, count);
    sprintf_str(vm, format: Str, values: Pmc) -> Result<Str> = sprintf(vm, format, values);
    upcase(vm, text: Str) -> Result<Str> = unicode::change_case(vm, text, Case::Upper);
    downcase(vm, text: Str) -> Result<Str> = unicode::change_case(vm, text, Case::Lower);
    titlecase(vm, text: Str) -> Result<Str> = unicode::change_case(vm, text, Case::Title);
    foldcase(vm, text: Str) -> Result<Str> = unicode::change_case(vm, text, Case::Folded);
    compose(vm, text: Str) -> Result<Str> = unicode::compose(vm, text);
    escape(vm, text: Str) -> Result<Str> = crate::string::escape::escape(vm, text);
    find_cclass(vm, classes: i64, text: Str, start: i64, count: i64) -> Result<i64> =
        skip_classes(vm, classes, text, start, count, false);
    find_not_cclass(vm, classes: i64, text: Str, start: i64, count: i64) -> Result<i64> =
        skip_classes(vm, classes, text, start, count, true);
}

#[inline(always)]
fn position(found: Option<usize>) -> i64 {
    found.map_or(-1, |at| at as i64)
}

/// A negative index counts from the end. One that is before the start comes out far too large.
#[inline(always)]
fn offset_in(text: Str, index: i64) -> usize {
    (index + if index < 0 { text.len() as i64 } else { 0 }) as usize
}

#[inline(always)]
fn check_not_null(vm: &mut Vm, text: Str) -> Result<()> {
    if text.is_null() {
        return Err(vm.error(ErrorKind::UnexpectedNull, "Invalid operation on null string"));
    }
    Ok(())
}

pub(crate) fn repeat_str(vm: &mut Vm, text: Str, count: i64) -> Result<Str> {
    match usize::try_from(count) {
        Ok(count) => vm.repeat_chars(text.chars(), count, text.encoding()),
        Err(_) => Err(vm.error(ErrorKind::NegRepeat, "Cannot repeat with negative arg")),
    }
}

#[inline(always)]
pub(crate) fn ord(vm: &mut Vm, text: Str, index: i64) -> Result<i64> {
    match text.chars().get(offset_in(text, index)) {
        Some(code) => Ok(code.into()),
        None => no_character(vm, text, index),
    }
}

#[cold]
fn no_character(vm: &mut Vm, text: Str, index: i64) -> Result<i64> {
    check_not_null(vm, text)?;
    let place = match index {
        _ if text.is_empty() => "of empty",
        ..0 => "before beginning of",
        0.. => "past end of",
    };
    raise!(vm, ErrorKind::OrdOutOfString, "Cannot get character {place} string")
}

#[inline]
pub(crate) fn chr(vm: &mut Vm, code: i64) -> Result<Str> {
    if let Ok(byte) = u8::try_from(code) {
        let encoding = if byte.is_ascii() { Encoding::Ascii } else { Encoding::Latin1 };
        return Ok(vm.letter(byte, encoding));
    }
    match u32::try_from(code) {
        Ok(code) if is_character(code) => {
            Ok(vm.str_from_chars(Chars::Wide(&[code]), Encoding::Utf8))
        }
        _ => Err(vm.error(ErrorKind::InvalidCharacter, "Invalid character for UTF-8 encoding")),
    }
}

pub(crate) fn chopn(vm: &mut Vm, text: Str, count: i64) -> Result<Str> {
    let kept = if count < 0 { count.saturating_neg() } else { text.len() as i64 - count };
    substr(vm, text, 0, kept)
}

#[inline(always)]
pub(crate) fn substr(vm: &mut Vm, text: Str, start: i64, count: i64) -> Result<Str> {
    let start = offset_in(text, start);
    if start >= text.len() || count <= 0 {
        return empty_substr(vm, text, start, count);
    }
    let end = start + (count as usize).min(text.len() - start);
    Ok(vm.substring(text, start..end, text.encoding()))
}

#[inline(never)]
fn empty_substr(vm: &mut Vm, text: Str, start: usize, count: i64) -> Result<Str> {
    check_not_null(vm, text)?;
    if start > text.len() && count > 0 {
        return Err(vm.error(ErrorKind::SubstrOutOfString, "Cannot take substr outside string"));
    }
    Ok(vm.empty_str())
}

pub(crate) fn replace(vm: &mut Vm, text: Str, start: i64, count: i64, with: Str) -> Result<Str> {
    if text.is_null() {
        return Err(vm.error(ErrorKind::UnexpectedNull, "Can't replace in NULL string"));
    }
    let start = offset_in(text, start);
    if start > text.len() {
        let message = "Can only replace inside string or index after end of string";
        return Err(vm.error(ErrorKind::SubstrOutOfString, message));
    }
    // A negative count reaches to the end.
    let end = start + (count as usize).min(text.len() - start);
    let before = vm.substring(text, 0..start, text.encoding());
    let after = vm.substring(text, end..text.len(), text.encoding());
    vm.concat_all([before, with, after].into_iter())
}

#[inline]
pub(crate) fn index(vm: &mut Vm, text: Str, needle: Str, start: i64) -> Result<i64> {
    check_not_null(vm, text)?;
    vm.hold_needle(text, needle)?;
    Ok(position(text.find(needle, start as usize)))
}

/// A `start` of 0 finds nothing, as on Parrot.
pub(crate) fn rindex(vm: &mut Vm, text: Str, needle: Str, start: i64) -> Result<i64> {
    vm.hold_needle(text, needle)?;
    let start = Some(start as usize).filter(|start| (1..=text.len()).contains(start));
    Ok(position(start.and_then(|start| text.rfind(needle, start))))
}

pub(crate) fn sprintf_pmc(vm: &mut Vm, target: Pmc, format: Pmc, values: Pmc) -> Result<()> {
    let format = vm.get_string(format)?;
    let text = sprintf(vm, format, values)?;
    vm.set_native(target, text.into())
}

pub(crate) fn stringinfo(vm: &mut Vm, text: Str, what: i64) -> Result<i64> {
    Ok(match StringInfo::from_int(what) {
        Some(_) if text.is_null() => 0,
        Some(StringInfo::Identity) => text.address(),
        Some(StringInfo::Start) => text.chars().memory().as_ptr().addr(),
        Some(StringInfo::Capacity | StringInfo::Bytes) => vm.byte_len(text),
        Some(StringInfo::Flags) => 0,
        Some(StringInfo::Length) => text.len(),
        None => raise!(vm, ErrorKind::InvalidOperation, "stringinfo: unknown info type: {what}"),
    } as i64)
}

pub(crate) fn join(vm: &mut Vm, separator: Str, items: Pmc) -> Result<Str> {
    let items = match items.array::<Str>() {
        Some(strings) => strings,
        None => strings_of(vm, items)?,
    };
    let item = |index| items.get(index).unwrap_or_default();
    let others = (1..items.len()).flat_map(|index| [separator, item(index)]);
    vm.concat_all(std::iter::once(item(0)).chain(others))
}

fn strings_of(vm: &mut Vm, items: Pmc) -> Result<Array<Str>> {
    let count = vm.elements(items)?;
    let (_, strings) = Array::new(vm, Kind::ResizableStringArray, 0, count.max(0) as usize)?;
    for index in 0..count {
        vm.spend(0)?;
        let text = vm.get_keyed(items, index.into(), Type::Str)?.to_str(vm)?;
        strings.push(vm, text)?;
    }
    Ok(strings)
}

pub(crate) fn split(vm: &mut Vm, separator: Str, text: Str) -> Result<Pmc> {
    if separator.is_null() || text.is_null() {
        return Ok(Pmc::NULL);
    }
    vm.hold_needle(text, separator)?;
    let pieces = vm.new_for_hll(Kind::ResizableStringArray)?;
    let plain = pieces.array::<Str>().filter(|_| pieces.kind() == Kind::ResizableStringArray);
    let mut add = |range| {
        vm.spend(1)?;
        let piece = vm.substring(text, range, text.encoding());
        match plain {
            Some(strings) => strings.push(vm, piece),
            None => vm.push(pieces, piece.into()),
        }
    };
    if separator.is_empty() {
        (0..text.len()).try_for_each(|at| add(at..at + 1))?;
    } else if !text.is_empty() {
        let mut start = 0;
        while let Some(end) = text.find(separator, start) {
            add(start..end)?;
            start = end + separator.len();
        }
        add(start..text.len())?;
    }
    Ok(pieces)
}

fn numbered_encoding(number: i64) -> Option<Encoding> {
    Encoding::ALL.get(number as usize).copied()
}

pub(crate) fn encodingname(vm: &mut Vm, encoding: i64) -> Str {
    numbered_encoding(encoding).map_or(Str::NULL, |encoding| vm.str(encoding.name()))
}

pub(crate) fn find_encoding(vm: &mut Vm, name: Str) -> Result<i64> {
    match name.to_encoding() {
        Some(encoding) => Ok(encoding as i64),
        None => raise!(vm, ErrorKind::InvalidEncoding, "encoding '{name}' not found"),
    }
}

pub(crate) fn trans_encoding(vm: &mut Vm, text: Str, encoding: i64) -> Result<Str> {
    match numbered_encoding(encoding) {
        Some(encoding) => vm.transcode(text, encoding),
        None => raise!(vm, ErrorKind::InvalidEncoding, "encoding #{encoding} not found"),
    }
}

#[inline(always)]
pub(crate) fn is_cclass(vm: &mut Vm, classes: i64, text: Str, index: i64) -> Result<bool> {
    check_not_binary(vm, text)?;
    Ok(text.chars().get(index as usize).is_some_and(|code| class::is_in(classes, code)))
}

/// Where the run that begins at `start` ends.
#[inline(always)]
fn skip_classes(
    vm: &mut Vm,
    classes: i64,
    text: Str,
    start: i64,
    count: i64,
    inside: bool,
) -> Result<i64> {
    check_not_binary(vm, text)?;
    if text.is_null() {
        return Ok(-1);
    }
    // Negative numbers wrap, so a count of -1 from the start covers the whole string.
    let end = (start.wrapping_add(count) as usize).min(text.len());
    let start = (start as usize).min(end);
    Ok((start + class::run_length(text.chars().slice(start..end), classes, inside)) as i64)
}

pub(crate) fn find_codepoint(vm: &mut Vm, name: Str) -> Result<i64> {
    check_not_null(vm, name)?;
    Ok(unicode::character_named(&vm.text_of(name)?).map_or(-1, |named| named as i64))
}
