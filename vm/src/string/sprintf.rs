//! `sprintf`. A directive reads `%[flags][width][.precision][size]letter`.

use super::number::{self, MAX_PRECISION};
use crate::ops::strings::chr;
use crate::prelude::*;
use arrayvec::ArrayString;
use core::fmt::NumBuffer;
use std::fmt::Write;

/// Has room for the 309 whole digits of the largest num, with the most decimals allowed.
type Digits = ArrayString<{ MAX_PRECISION + 320 }>;

#[derive(Default)]
struct Directive {
    left_aligned: bool,
    plus: bool,
    space: bool,
    zero_padded: bool,
    alternate: bool,
    width: usize,
    precision: Option<usize>,
    /// Whether an int is cut to 16 bits.
    short: bool,
}

struct Formatter<'a> {
    vm: &'a mut Vm,
    format: Str,
    position: usize,
    values: Pmc,
    values_taken: i64,
    output: Str,
}

pub(crate) fn sprintf(vm: &mut Vm, format: Str, values: Pmc) -> Result<Str> {
    let output = vm.empty_str();
    let mut formatter = Formatter { vm, format, position: 0, values, values_taken: 0, output };
    while formatter.position < format.len() {
        formatter.vm.spend(0)?;
        formatter.copy_plain_text()?;
        if formatter.skip(b"%").is_some() {
            formatter.directive()?;
        }
    }
    Ok(formatter.output)
}

impl Formatter<'_> {
    fn append(&mut self, text: Str) -> Result<()> {
        self.output = self.vm.concat(self.output, text)?;
        Ok(())
    }

    fn append_ascii(&mut self, text: &str) -> Result<()> {
        let text = self.vm.str_from_chars(Chars::Narrow(text.as_bytes()), Encoding::Ascii);
        self.append(text)
    }

    fn copy_plain_text(&mut self) -> Result<()> {
        let (format, start) = (self.format, self.position);
        let rest = format.chars().slice(start..format.len());
        self.position += rest.iter().take_while(|&code| code != b'%'.into()).count();
        if self.position == start {
            return Ok(());
        }
        let plain = self.vm.substring(format, start..self.position, format.encoding());
        self.append(plain)
    }

    /// Takes the next character if it is one of `choices`.
    fn skip(&mut self, choices: &[u8]) -> Option<u8> {
        let next = u8::try_from(self.format.chars().get(self.position)?).ok()?;
        choices.contains(&next).then(|| {
            self.position += 1;
            next
        })
    }

    fn next_value(&mut self) -> Result<Value> {
        self.values_taken += 1;
        self.vm.get_keyed(self.values, Value::Int(self.values_taken - 1), Type::Pmc)
    }

    /// A width or precision: digits, or `*` for the next value.
    fn count(&mut self) -> Result<Option<i64>> {
        if self.skip(b"*").is_some() {
            return self.next_value()?.to_int(self.vm).map(Some);
        }
        let digits = std::iter::from_fn(|| self.skip(b"0123456789"));
        Ok(digits
            .map(|digit| i64::from(digit - b'0'))
            .reduce(|total, digit| total.saturating_mul(10).saturating_add(digit)))
    }

    fn options(&mut self) -> Result<Directive> {
        let mut directive = Directive::default();
        while let Some(flag) = self.skip(b"-+ 0#") {
            *match flag {
                b'-' => &mut directive.left_aligned,
                b'+' => &mut directive.plus,
                b' ' => &mut directive.space,
                b'0' => &mut directive.zero_padded,
                _ => &mut directive.alternate,
            } = true;
        }
        let width = self.count()?.unwrap_or(0);
        directive.left_aligned |= width < 0;
        directive.width = width.unsigned_abs() as usize;
        if self.skip(b".").is_some() {
            directive.precision = self.count()?.and_then(|count| count.try_into().ok());
        }
        while let Some(size) = self.skip(b"hlLHvOPS") {
            directive.short = size == b'h';
        }
        Ok(directive)
    }

    /// Formats what follows a `%`.
    fn directive(&mut self) -> Result<()> {
        let start = self.position - 1;
        if self.skip(b"%").is_some() {
            return self.append_ascii("%");
        }
        let mut directive = self.options()?;
        let Some(letter) = self.skip(b"sdixXobBupeEfgGc") else { return self.refuse(start) };
        let value = self.next_value()?;
        let text = match letter {
            b's' => {
                let text = value.to_str(self.vm)?;
                match directive.precision.filter(|&most| most < text.len()) {
                    Some(most) => self.vm.substring(text, 0..most, text.encoding()),
                    None => text,
                }
            }
            b'c' => value.to_int(self.vm).and_then(|code| chr(self.vm, code))?,
            _ => self.number(&mut directive, letter, value)?,
        };
        self.append_padded(&directive, text)
    }

    #[cold]
    fn refuse(&mut self, start: usize) -> Result<()> {
        let Some(letter) = self.format.chars().scalars().nth(self.position) else {
            let sequence = self.vm.substring(self.format, start..self.format.len(), Encoding::Utf8);
            raise!(
                self.vm,
                ErrorKind::InvalidCharacter,
                "sprintf format sequence '{sequence}' is incomplete"
            );
        };
        let sequence = self.vm.substring(self.format, start..self.position + 1, Encoding::Utf8);
        raise!(
            self.vm,
            ErrorKind::InvalidCharacter,
            "'{letter}' is not valid in sprintf format sequence '{sequence}'"
        );
    }

    fn number(&mut self, directive: &mut Directive, letter: u8, value: Value) -> Result<Str> {
        if directive.precision.is_some_and(|precision| precision > MAX_PRECISION) {
            raise!(
                self.vm,
                ErrorKind::OutOfBounds,
                "sprintf precision is above the limit of {MAX_PRECISION} digits"
            );
        }
        let mut digits = Digits::new();
        let written = match letter {
            b'e' | b'E' | b'f' | b'g' | b'G' => {
                write_num(&mut digits, directive, letter, value.to_num(self.vm)?)
            }
            _ => write_int(&mut digits, directive, letter, value.to_int(self.vm)?),
        };
        written.expect("the precision was checked");
        Ok(self.vm.str_from_chars(Chars::Narrow(digits.as_bytes()), Encoding::Ascii))
    }

    fn append_padded(&mut self, directive: &Directive, mut text: Str) -> Result<()> {
        let missing = directive.width.saturating_sub(text.len());
        if missing == 0 {
            return self.append(text);
        }
        let zeros = directive.zero_padded && !directive.left_aligned;
        let fill = Chars::Narrow(if zeros { b"0" } else { b" " });
        let padding = self.vm.repeat_chars(fill, missing, Encoding::Ascii)?;
        if zeros && let Some(sign @ (0x20 | 0x2B | 0x2D)) = text.chars().get(0) {
            let sign = chr(self.vm, sign.into())?;
            self.append(sign)?;
            text = self.vm.substring(text, 1..text.len(), text.encoding());
        }
        let parts = if directive.left_aligned { [text, padding] } else { [padding, text] };
        parts.into_iter().try_for_each(|part| self.append(part))
    }
}

fn sign(directive: &Directive, is_negative: bool) -> &'static str {
    match directive {
        _ if is_negative => "-",
        Directive { plus: true, .. } => "+",
        Directive { space: true, .. } => " ",
        _ => "",
    }
}

fn write_int(
    out: &mut Digits,
    directive: &mut Directive,
    letter: u8,
    int: i64,
) -> std::fmt::Result {
    let (signed, bits) =
        if directive.short { (int as i16 as i64, int as u16 as u64) } else { (int, int as u64) };
    if let b'd' | b'i' | b'u' = letter {
        let (sign, magnitude) = match letter {
            b'u' => ("", bits),
            _ => (sign(directive, signed < 0), signed.unsigned_abs()),
        };
        directive.zero_padded &= directive.precision.is_none();
        out.write_str(sign)?;
        return match directive.precision {
            None => out.write_str(magnitude.format_into(&mut NumBuffer::new())),
            Some(0) if magnitude == 0 => Ok(()),
            Some(least) => write!(out, "{magnitude:0least$}"),
        };
    }
    out.write_str(if directive.space { " " } else { "" })?;
    let prefix = |prefix| if directive.alternate { prefix } else { "" };
    match letter {
        b'o' => write!(out, "{}{bits:o}", prefix("0")),
        b'b' => write!(out, "{}{bits:b}", prefix("0b")),
        b'B' => write!(out, "{}{bits:b}", prefix("0B")),
        b'X' => write!(out, "{}{bits:X}", prefix("0X")),
        _ => write!(out, "{}{bits:x}", prefix("0x")),
    }
}

fn write_num(
    out: &mut Digits,
    directive: &mut Directive,
    letter: u8,
    num: f64,
) -> std::fmt::Result {
    if let Some(name) = number::non_finite_name(num) {
        directive.zero_padded = false;
        return out.write_str(name);
    }
    out.write_str(sign(directive, num.is_sign_negative()))?;
    let write = match letter.to_ascii_lowercase() {
        b'e' => number::write_scientific,
        b'f' => number::write_fixed,
        _ => number::write_general,
    };
    write(out, num.abs(), directive.precision.unwrap_or(6), directive.alternate)?;
    if letter.is_ascii_uppercase() {
        out.make_ascii_uppercase();
    }
    Ok(())
}
