//! Case, normal form and character names. A string keeps its encoding through all of them.

use super::class::is_in;
use super::pieces::{PIECE, convert_pieces};
use crate::constants::CharClass;
use crate::prelude::*;
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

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
        let mut upper = matches!(case, Case::Upper | Case::Title);
        vm.in_pieces(text.chars(), |piece| {
            for code in piece.iter() {
                writer.push(Chars::Narrow(&[latin1_case(code as u8, upper)]));
                upper = case == Case::Upper;
            }
        })?;
        return Ok(writer.finish());
    }
    let may_cut = |at: usize| {
        matches!(case, Case::Upper | Case::Folded)
            || text.chars().slice(at - 1..at + 1).scalars().all(ends_context)
    };
    let changed = convert_pieces(vm, text, may_cut, |_, piece, before| {
        Ok(match case {
            Case::Upper => piece.to_uppercase(),
            Case::Lower => piece.to_lowercase(),
            Case::Title => title_case(piece, before.is_some_and(is_in_word)),
            Case::Folded => caseless::default_case_fold_str(piece),
        })
    })?;
    Ok(vm.substring(changed, 0..changed.len(), text.encoding()))
}

/// Whether the case of a character needs no context, and no other's depends on what lies beyond it.
fn ends_context(c: char) -> bool {
    use GeneralCategory::*;
    match get_general_category(c) {
        UppercaseLetter => c != 'Σ',
        LowercaseLetter | OtherLetter | DecimalNumber | SpaceSeparator | Control => true,
        OtherSymbol | MathSymbol => true,
        _ => false,
    }
}

fn is_in_word(c: char) -> bool {
    is_in(CharClass::Word as i64, c.into()) || is_combining_mark(c) || matches!(c, '\'' | '’')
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

/// Capitalises each word, and lowers the rest of it. `is_mid_word` if the first began earlier.
fn title_case(text: &str, is_mid_word: bool) -> String {
    let mut words = text.split_inclusive(|c| !is_in_word(c));
    let mut titled = is_mid_word.then(|| words.next()).flatten().unwrap_or("").to_lowercase();
    for word in words {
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
    if text.len() <= PIECE && is_nfc_quick(text.chars().scalars()) == IsNormalized::Yes {
        return Ok(text);
    }
    let stands_alone = |c: char| {
        canonical_combining_class(c) == 0 && is_nfc_quick([c].into_iter()) == IsNormalized::Yes
    };
    let may_cut = |at| text.chars().slice(at..at + 1).scalars().all(stands_alone);
    let composed = convert_pieces(vm, text, may_cut, |_, piece, _| Ok(piece.nfc().collect()))?;
    // A few compatibility ideographs compose to characters that UCS-2 lacks.
    let outgrows = text.encoding() == Encoding::Ucs2 && composed.chars().iter().any(|c| c > 0xFFFF);
    let encoding = if outgrows { Encoding::Utf16 } else { text.encoding() };
    Ok(vm.substring(composed, 0..composed.len(), encoding))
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
