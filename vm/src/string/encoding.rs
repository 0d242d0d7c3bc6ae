//! Strings to and from the bytes of their encodings. Units wider than a byte are little-endian.

use super::PIECE;
use crate::prelude::*;
use std::borrow::Cow;

#[allow(clippy::wrong_self_convention, reason = "the bytes borrow from the handle")]
impl Str {
    /// The string in its own encoding. Ops use [`Vm::encode`], which the budgets see.
    #[inline]
    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        let encoding = self.encoding();
        self.as_bytes_in(encoding).map_or_else(|| encode(self.chars(), encoding).into(), Cow::from)
    }

    /// The string in this encoding, if that is how it lies in memory.
    #[inline(always)]
    fn as_bytes_in(&self, encoding: Encoding) -> Option<&[u8]> {
        match (self.chars(), encoding) {
            (Chars::Narrow(chars), _) if is_single_byte(encoding) => Some(chars),
            (Chars::Narrow(chars), Encoding::Utf8) if self.is_ascii() => Some(chars),
            _ => None,
        }
    }

    /// The encoding that this string names.
    pub fn to_encoding(self) -> Option<Encoding> {
        match self.as_bytes_in(Encoding::Utf8) {
            Some(name) => Encoding::from_name(str::from_utf8(name).ok()?),
            None => Encoding::from_name(&message!("{self}")),
        }
    }
}

#[inline(always)]
pub(crate) fn is_single_byte(encoding: Encoding) -> bool {
    encoding <= Encoding::Binary
}

fn encode(chars: Chars<'_>, encoding: Encoding) -> Vec<u8> {
    if let Chars::Narrow(bytes) = chars
        && (is_single_byte(encoding) || encoding == Encoding::Utf8 && bytes.is_ascii())
    {
        return bytes.to_vec();
    }
    match encoding {
        Encoding::Ascii | Encoding::Latin1 | Encoding::Binary => {
            chars.iter().map(|code| code as u8).collect()
        }
        Encoding::Utf8 => chars.scalars().collect::<String>().into_bytes(),
        Encoding::Utf16 | Encoding::Ucs2 => {
            chars.scalars().collect::<String>().encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Encoding::Ucs4 => chars.iter().flat_map(u32::to_le_bytes).collect(),
    }
}

/// How many bytes the first `count` characters take, judging by how each begins. `None`, or more
/// than there are, if the bytes run out.
pub(crate) fn prefix_len(bytes: &[u8], count: usize, encoding: Encoding) -> Option<usize> {
    (0..count).try_fold(0, |at, _| {
        Some(
            at + match (encoding, bytes.get(at..)?) {
                (_, []) => return None,
                (Encoding::Utf8, [first, ..]) => first.leading_ones().clamp(1, 4) as usize,
                (Encoding::Utf16, [_, 0xD8..=0xDB, ..]) | (Encoding::Ucs4, _) => 4,
                (Encoding::Utf16 | Encoding::Ucs2, _) => 2,
                _ => 1,
            },
        )
    })
}

/// Whether a Unicode string may hold this: it is neither a surrogate nor a noncharacter.
pub(crate) fn is_character(code: u32) -> bool {
    char::from_u32(code).is_some() && !matches!(code, 0xFDD0..=0xFDEF) && code & 0xFFFE != 0xFFFE
}

/// An encoding's name in messages.
fn title(encoding: Encoding) -> &'static str {
    ["ASCII", "ISO-8859-1", "binary", "UTF-8", "UTF-16", "UCS-2", "UCS-4"][encoding as usize]
}

/// Why bytes are not a string.
enum Flaw {
    CutShort,
    Malformed,
    Overlong,
    NotACharacter,
}

fn decode(bytes: &[u8], encoding: Encoding) -> std::result::Result<Vec<u32>, Flaw> {
    fn units<const N: usize>(bytes: &[u8]) -> std::result::Result<&[[u8; N]], Flaw> {
        let (units, rest) = bytes.as_chunks();
        if rest.is_empty() { Ok(units) } else { Err(Flaw::CutShort) }
    }
    let codes: Vec<u32> = match encoding {
        Encoding::Ascii | Encoding::Latin1 | Encoding::Binary => {
            bytes.iter().map(|&byte| byte.into()).collect()
        }
        Encoding::Utf8 => match str::from_utf8(bytes) {
            Ok(text) => text.chars().map(u32::from).collect(),
            Err(error) if error.error_len().is_none() => return Err(Flaw::CutShort),
            Err(error) => match bytes[error.valid_up_to()..] {
                // These begin a surrogate, or a code beyond Unicode.
                [0xED, 0xA0..=0xBF, ..] | [0xF4, 0x90..=0xBF, ..] => {
                    return Err(Flaw::NotACharacter);
                }
                [0xE0, 0x80..0xA0, ..] | [0xF0, 0x80..0x90, ..] => return Err(Flaw::Overlong),
                _ => return Err(Flaw::Malformed),
            },
        },
        Encoding::Utf16 => {
            let units = units(bytes)?.iter().map(|&unit| u16::from_le_bytes(unit));
            let mut codes = Vec::with_capacity(units.len());
            let mut decoder = char::decode_utf16(units).peekable();
            while let Some(decoded) = decoder.next() {
                match decoded {
                    Ok(c) => codes.push(c.into()),
                    Err(error)
                        if error.unpaired_surrogate() < 0xDC00 && decoder.peek().is_none() =>
                    {
                        return Err(Flaw::CutShort);
                    }
                    Err(_) => return Err(Flaw::Malformed),
                }
            }
            codes
        }
        Encoding::Ucs2 => {
            units(bytes)?.iter().map(|&unit| u16::from_le_bytes(unit).into()).collect()
        }
        Encoding::Ucs4 => units(bytes)?.iter().map(|&unit| u32::from_le_bytes(unit)).collect(),
    };
    let is_valid = codes.iter().all(|&code| code <= encoding.max_char() && is_character(code));
    if is_valid { Ok(codes) } else { Err(Flaw::NotACharacter) }
}

/// Where a piece of `bytes` can end without cutting a character.
fn piece_end(bytes: &[u8], encoding: Encoding) -> usize {
    if bytes.len() <= PIECE {
        return bytes.len();
    }
    let continues = |byte: &&u8| byte.leading_ones() == 1;
    match encoding {
        Encoding::Utf8 => {
            PIECE - bytes[..=PIECE].iter().rev().take(3).take_while(continues).count()
        }
        Encoding::Utf16 if matches!(bytes[PIECE - 1], 0xD8..=0xDB) => PIECE - 2,
        _ => PIECE,
    }
}

impl Vm {
    /// `text` in an encoding that can hold it; `check_fits` says whether one can.
    #[inline(always)]
    pub(crate) fn encode<'a>(
        &mut self,
        text: &'a Str,
        encoding: Encoding,
    ) -> Result<Cow<'a, [u8]>> {
        match text.as_bytes_in(encoding) {
            Some(bytes) => Ok(bytes.into()),
            None => self.encode_owned(*text, encoding).map(Cow::from),
        }
    }

    /// Like `encode`, always as a copy.
    pub(crate) fn encode_owned(&mut self, text: Str, encoding: Encoding) -> Result<Vec<u8>> {
        if text.len() <= PIECE {
            return Ok(encode(text.chars(), encoding));
        }
        let mut bytes = Vec::new();
        for piece in text.chars().pieces() {
            let piece = encode(piece, encoding);
            self.claim(piece.len())?;
            bytes.extend(piece);
        }
        Ok(bytes)
    }

    /// Decodes `bytes`, and throws if they are not valid in `encoding`.
    pub(crate) fn str_from_bytes(&mut self, bytes: &[u8], encoding: Encoding) -> Result<Str> {
        let bytes_are_characters = match encoding {
            Encoding::Latin1 | Encoding::Binary => true,
            Encoding::Ascii | Encoding::Utf8 => bytes.is_ascii(),
            _ => false,
        };
        if bytes_are_characters {
            return self.try_str_from_chars(Chars::Narrow(bytes), encoding);
        }
        let (mut rest, mut pieces) = (bytes, Vec::new());
        loop {
            let piece = rest.split_off(..piece_end(rest, encoding)).unwrap_or_default();
            let piece = match decode(piece, encoding) {
                Ok(codes) => self.try_str_from_chars(Chars::Wide(&codes), encoding)?,
                Err(Flaw::CutShort) if !rest.is_empty() => {
                    return Err(self.decoding_error(Flaw::Malformed, encoding));
                }
                Err(flaw) => return Err(self.decoding_error(flaw, encoding)),
            };
            if rest.is_empty() && pieces.is_empty() {
                return Ok(piece);
            }
            pieces.push(piece);
            if rest.is_empty() {
                return self.concat_all(pieces.iter().copied());
            }
        }
    }

    /// The encoding that a method's argument names; ASCII if it is null.
    pub(crate) fn encoding_named(&mut self, name: Str) -> Result<Encoding> {
        match name.non_null().map_or(Some(Encoding::Ascii), Str::to_encoding) {
            Some(encoding) => Ok(encoding),
            None => raise!(self, ErrorKind::InvalidEncoding, "invalid encoding '{name}'"),
        }
    }

    fn decoding_error(&mut self, flaw: Flaw, encoding: Encoding) -> Unwind {
        let kind = match (encoding, &flaw) {
            (Encoding::Ascii, _) => ErrorKind::InvalidStringRepresentation,
            (Encoding::Utf8, Flaw::CutShort | Flaw::Malformed | Flaw::Overlong) => {
                ErrorKind::MalformedUtf8
            }
            (Encoding::Utf16, Flaw::CutShort | Flaw::Malformed) => ErrorKind::MalformedUtf16,
            _ => ErrorKind::InvalidCharacter,
        };
        let problem = match flaw {
            Flaw::CutShort => "Unaligned end in",
            Flaw::Malformed => "Malformed",
            Flaw::Overlong => "Overlong form in",
            Flaw::NotACharacter if encoding == Encoding::Utf16 => "Non-character in",
            Flaw::NotACharacter => "Invalid character in",
        };
        self.error(kind, format!("{problem} {} string", title(encoding)))
    }

    /// Throws unless `encoding` can hold every character of `text`.
    #[inline]
    pub(crate) fn check_fits(&mut self, text: Str, encoding: Encoding) -> Result<()> {
        let most = encoding.max_char();
        let widest = || match text.chars() {
            Chars::Narrow(_) if text.is_ascii() => 0x7F,
            Chars::Narrow(_) => 0xFF,
            Chars::Wide(codes) => codes.iter().copied().fold(0, u32::max),
        };
        if text.encoding().max_char() <= most || widest() <= most {
            return Ok(());
        }
        match encoding {
            Encoding::Ucs2 => raise!(self, ErrorKind::InvalidEncoding, "Lossy conversion to UCS-2"),
            _ => {
                raise!(self, ErrorKind::LossyConversion, "Lossy conversion to single byte encoding")
            }
        }
    }

    /// The same characters in another encoding.
    pub(crate) fn transcode(&mut self, text: Str, encoding: Encoding) -> Result<Str> {
        if text.is_null() || text.encoding() == encoding {
            return Ok(text);
        }
        self.check_fits(text, encoding)?;
        Ok(self.substring(text, 0..text.len(), encoding))
    }
}
