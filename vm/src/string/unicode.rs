//! Case, normal form and character names. A string keeps its encoding through all of them.

use super::class::is_in;
use crate::constants::CharClass;
use crate::prelude::*;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Upper,
    Lower,
    Title,
    Folded,
}

/// Binary strings have bytes, not characters.
#[inline(always)]
pub(crate) fn check_not_binary(vm: &mut Vm, text: Str) -> Result<()> {
    if text.encoding() == Encoding::Binary {
        return Err(vm.error(ErrorKind::InvalidEncoding, "Invalid operation on binary string"));
    }
    Ok(())
}

pub(crate) fn change_case(vm: &mut Vm, text: Str, case: Case) -> Result<Str> {
    if text.is_null() {
        let op = ["upcase", "downcase", "titlecase", "foldcase"][case as usize];
        raise!(vm, ErrorKind::UnexpectedNull, "Can't {op} NULL string");
    }
    check_not_binary(vm, text)?;
    if text.encoding() == Encoding::Latin1 || text.is_ascii() {
        let mut writer = vm.string_writer(text.len(), false, text.encoding())?;
        for (index, code) in text.chars().iter().enumerate() {
            let upper = case == Case::Upper || case == Case::Title && index == 0;
            writer.push(Chars::Narrow(&[latin1_case(code as u8, upper)]));
        }
        return Ok(writer.finish());
    }
    let source = text.to_string();
    let changed = match case {
        Case::Upper => source.to_uppercase(),
        Case::Lower => source.to_lowercase(),
        Case::Title => title_case(&source),
        Case::Folded => caseless::default_case_fold_str(&source),
    };
    vm.try_str_in(&changed, text.encoding())
}

/// Leaves alone the letters whose other case is not in Latin-1.
#[inline]
fn latin1_case(code: u8, upper: bool) -> u8 {
    const LOWER_BIT: u8 = 0x20;
    match code & !LOWER_BIT {
        capital @ (b'A'..=b'Z' | 0xC0..=0xD6 | 0xD8..=0xDE) if upper => capital,
        b'A'..=b'Z' | 0xC0..=0xD6 | 0xD8..=0xDE => code | LOWER_BIT,
        _ => code,
    }
}

/// Capitalises each word, and lowers the rest of it.
fn title_case(text: &str) -> String {
    let is_in_word = |c: char| {
        is_in(CharClass::Word as i64, c.into()) || is_combining_mark(c) || matches!(c, '\'' | '’')
    };
    let mut titled = String::with_capacity(text.len());
    for word in text.split_inclusive(|c| !is_in_word(c)) {
        let (quotes, word) = word.split_at(word.find(char::is_alphanumeric).unwrap_or(0));
        titled += quotes;
        // Lowering the whole word gives a final sigma its context.
        let lowered = word.to_lowercase();
        let Some(first) = word.chars().next() else { continue };
        match first {
            // Only these digraphs have a title form that is not their capital.
            'Ǆ'..='ǌ' => titled.push(['ǅ', 'ǈ', 'ǋ'][(first as usize - 'Ǆ' as usize) / 3]),
            'Ǳ'..='ǳ' => titled.push('ǲ'),
            _ => {
                let mut capitals = first.to_uppercase();
                titled.extend(capitals.next());
                titled.extend(capitals.flat_map(char::to_lowercase));
            }
        }
        titled.extend(lowered.chars().skip(first.to_lowercase().len()));
    }
    titled
}

/// Normal form C.
pub(crate) fn compose(vm: &mut Vm, text: Str) -> Result<Str> {
    check_not_binary(vm, text)?;
    if unicode_normalization::is_nfc_quick(text.chars().scalars())
        == unicode_normalization::IsNormalized::Yes
    {
        return Ok(text);
    }
    let composed: String = text.chars().scalars().nfc().collect();
    // A few compatibility ideographs compose to characters that UCS-2 lacks.
    let fits = composed.chars().all(|c| u32::from(c) <= text.encoding().max_char());
    vm.try_str_in(&composed, if fits { text.encoding() } else { Encoding::Utf16 })
}

/// Also knows aliases, and the old names of controls such as `LINE FEED (LF)`.
pub(crate) fn character_named(name: &str) -> Option<char> {
    // The library overflows on a leading hyphen, which no name has.
    let find = |name: &str| (!name.starts_with('-')).then(|| unicode_names2::character(name))?;
    match name.strip_suffix(')').and_then(|name| name.split_once(" (")) {
        Some((long, short)) => find(long).filter(|&named| find(short) == Some(named)),
        None => find(name),
    }
}
