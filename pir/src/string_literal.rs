//! Turns the inside of a string literal into its characters.

use conure_pbc::Encoding;
use std::borrow::Cow;

/// With `escapes`, backslashes are interpreted. A Unicode encoding reads the bytes as UTF-8; the
/// others take each byte as a character.
pub fn decode(bytes: &[u8], encoding: Encoding, escapes: bool) -> Result<Cow<'_, str>, String> {
    let text = match (std::str::from_utf8(bytes), encoding) {
        (Ok(text), _) if text.is_ascii() => Cow::Borrowed(text),
        (_, Encoding::Ascii) => {
            return Err("Invalid character in ASCII string; write utf8:\"...\" for Unicode".into());
        }
        (_, Encoding::Latin1 | Encoding::Binary) => bytes.iter().map(|&b| char::from(b)).collect(),
        (Ok(text), _) => {
            text.chars().try_for_each(|c| character(c as u32, encoding).map(drop))?;
            Cow::Borrowed(text)
        }
        (Err(_), _) => return Err("Malformed UTF-8 string".into()),
    };
    if !escapes || !text.contains('\\') {
        return Ok(text);
    }
    unescape(&text, encoding).map(Cow::Owned)
}

/// Interprets the backslashes of a double-quoted literal. The error is a message for the user.
pub fn unescape(text: &str, encoding: Encoding) -> Result<String, String> {
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        decoded += plain;
        rest = escaped;
        let code = escape(&mut rest).ok_or_else(|| {
            let letter: String = escaped.chars().take(1).collect();
            let shown: String = text.chars().take(60).collect();
            format!("Illegal escape sequence \\{letter} in '{shown}'")
        })?;
        decoded.push(character(code, encoding)?);
    }
    Ok(decoded + rest)
}

fn character(code: u32, encoding: Encoding) -> Result<char, String> {
    let is_noncharacter = matches!(code, 0xFDD0..=0xFDEF) || code & 0xFFFE == 0xFFFE;
    match char::from_u32(code) {
        Some(c) if code <= encoding.max_char() && !is_noncharacter => Ok(c),
        _ if encoding.max_char() <= 0xFF => Err(format!(
            "Lossy conversion: U+{code:04X} does not fit in {}; write utf8:\"...\" for Unicode",
            encoding.name()
        )),
        _ => Err(format!("Invalid character U+{code:04X} for {}", encoding.name())),
    }
}

/// Reads what follows a backslash.
fn escape(rest: &mut &str) -> Option<u32> {
    if rest.starts_with(|c: char| c.is_digit(8)) {
        return digits(rest, 8, 3);
    }
    Some(match take_char(rest)? {
        'a' => 7,
        'b' => 8,
        't' => 9,
        'n' => 10,
        'v' => 11,
        'f' => 12,
        'r' => 13,
        'e' => 27,
        'c' => take_char(rest).filter(|c| ('?'..='_').contains(c))? as u32 ^ 0x40,
        'x' if rest.starts_with('{') => {
            take_char(rest);
            digits(rest, 16, 8).filter(|_| take_char(rest) == Some('}'))?
        }
        'x' => digits(rest, 16, 2)?,
        letter @ ('u' | 'U') => {
            let (count, before) = (if letter == 'u' { 4 } else { 8 }, rest.len());
            // The end of the string may cut the digits short.
            digits(rest, 16, count).filter(|_| before - rest.len() == count || rest.is_empty())?
        }
        letter if letter.is_ascii_alphabetic() => return None,
        other => other as u32,
    })
}

fn take_char(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

fn digits(rest: &mut &str, radix: u32, most: usize) -> Option<u32> {
    let count = rest.chars().take(most).take_while(|c| c.is_digit(radix)).count();
    let (digits, after) = rest.split_at(count);
    *rest = after;
    u32::from_str_radix(digits, radix).ok()
}
