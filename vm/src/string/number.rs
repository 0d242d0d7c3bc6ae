//! Numbers to and from text.

use crate::prelude::*;
use arrayvec::ArrayString;
use core::fmt::NumBuffer;
use std::fmt::{self, Write};

/// The significant digits with which a num becomes a string.
const PRECISION: usize = 15;
/// The most digits that a format may ask for: enough to show any num exactly.
pub(super) const MAX_PRECISION: usize = 1100;

/// Reads spaces, a sign and digits, and ignores the rest. No digits make 0.
#[inline]
pub(crate) fn parse_int(vm: &mut Vm, text: Str) -> Result<i64> {
    let parsed = match text.chars() {
        Chars::Narrow(chars) => leading_int(chars.iter().map(|&code| code.into())),
        Chars::Wide(chars) => leading_int(chars.iter().copied()),
    };
    parsed.ok_or_else(|| too_big(vm, text))
}

#[cold]
fn too_big(vm: &mut Vm, text: Str) -> Unwind {
    vm.error(ErrorKind::ErrOverflow, message!("Integer value of String '{text}' too big"))
}

#[inline(always)]
fn leading_int(chars: impl Iterator<Item = u32>) -> Option<i64> {
    let mut chars = chars.skip_while(|&code| code == u32::from(b' ')).peekable();
    let sign = chars.next_if(|&code| code == u32::from(b'-') || code == u32::from(b'+'));
    // Counting downward lets the smallest int fit.
    let negated = chars
        .map(|code| code.wrapping_sub(b'0'.into()))
        .take_while(|&digit| digit < 10)
        .try_fold(0i64, |total, digit| total.checked_mul(10)?.checked_sub(digit.into()))?;
    if sign == Some(b'-'.into()) { Some(negated) } else { negated.checked_neg() }
}

/// Reads white space and a decimal number, and ignores the rest. `Inf` and `NaN` must stand alone.
pub(crate) fn parse_num(text: Str) -> f64 {
    match text.chars() {
        Chars::Narrow(chars) => leading_num(chars),
        wide => {
            // The first character that no number holds stays, since `Inf` must stand alone.
            let is_numeric =
                |c: &char| c.is_ascii_alphanumeric() || c.is_whitespace() || "+-.".contains(*c);
            let end = wide.len().min(wide.scalars().take_while(is_numeric).count() + 1);
            leading_num(&Vec::from_iter(wide.slice(0..end).iter().map(|code| code.min(0xFF) as u8)))
        }
    }
}

fn leading_num(text: &[u8]) -> f64 {
    let spells = |word: &[u8]| text.eq_ignore_ascii_case(word);
    if spells(b"inf") || spells(b"infinity") {
        return f64::INFINITY;
    } else if spells(b"-inf") || spells(b"-infinity") {
        return f64::NEG_INFINITY;
    } else if spells(b"nan") {
        return f64::NAN;
    }
    let skip = |from: usize, test: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|&byte| test(byte)).count()
    };
    let skip_one = |at: usize, choices: &[u8]| {
        at + usize::from(text.get(at).is_some_and(|byte| choices.contains(byte)))
    };
    let sign = skip(0, |byte| matches!(byte, b' ' | b'\t'..=b'\r'));
    let start = skip_one(sign, b"+-");
    let mut end = skip(skip_one(skip(start, u8::is_ascii_digit), b"."), u8::is_ascii_digit);
    if skip_one(end, b"eE") > end {
        let exponent = skip_one(end + 1, b"+-");
        end = Some(skip(exponent, u8::is_ascii_digit)).filter(|&to| to > exponent).unwrap_or(end);
    }
    let magnitude: f64 =
        str::from_utf8(&text[start..end]).ok().and_then(|text| text.parse().ok()).unwrap_or(0.0);
    if text.get(sign) == Some(&b'-') { -magnitude } else { magnitude }
}

#[inline]
pub(crate) fn int_to_str(vm: &mut Vm, int: i64) -> Str {
    vm.str_from_chars(
        Chars::Narrow(int.format_into(&mut NumBuffer::new()).as_bytes()),
        Encoding::Ascii,
    )
}

pub(crate) fn num_to_str(vm: &mut Vm, num: f64) -> Str {
    vm.str_from_chars(Chars::Narrow(format_num(num).as_bytes()), Encoding::Ascii)
}

/// A num as PIR prints it: `%.15g`, or `Inf`, `-Inf` or `NaN`.
pub(crate) fn format_num(num: f64) -> ArrayString<24> {
    format_rounded(num, PRECISION)
}

/// Like `format_num`, with at most `precision` significant digits, up to 15.
pub(crate) fn format_rounded(num: f64, precision: usize) -> ArrayString<24> {
    let mut text = ArrayString::new();
    if let Some(name) = non_finite_name(num) {
        text.push_str(name);
        return text;
    }
    if num.is_sign_negative() {
        text.push('-');
    }
    let whole = num.abs() as u64;
    if whole as f64 == num.abs() && whole < 10u64.pow(precision as u32) {
        text.push_str(whole.format_into(&mut NumBuffer::new()));
    } else {
        write_general(&mut text, num.abs(), precision, false).expect("15 digits and a power fit");
    }
    text
}

pub(super) fn non_finite_name(num: f64) -> Option<&'static str> {
    match num {
        f64::INFINITY => Some("Inf"),
        f64::NEG_INFINITY => Some("-Inf"),
        _ => num.is_nan().then_some("NaN"),
    }
}

/// A magnitude rounded to some number of significant digits.
struct Rounded {
    /// Such as `1.250e3`.
    text: ArrayString<{ MAX_PRECISION + 8 }>,
    mantissa_len: usize,
    exponent: i32,
}

impl Rounded {
    fn new(magnitude: f64, decimals: usize) -> std::result::Result<Rounded, fmt::Error> {
        let mut text = ArrayString::new();
        write!(text, "{magnitude:.decimals$e}")?;
        let mantissa_len = text.rfind('e').ok_or(fmt::Error)?;
        let exponent = text[mantissa_len + 1..].parse().map_err(|_| fmt::Error)?;
        Ok(Rounded { text, mantissa_len, exponent })
    }

    /// The first digit, and the others.
    fn digits(&self) -> (&str, &str) {
        (&self.text[..1], self.text.get(2..self.mantissa_len).unwrap_or_default())
    }

    fn write_exponent(&self, out: &mut impl Write) -> fmt::Result {
        write!(out, "e{:+03}", self.exponent)
    }
}

/// C's `%g` for a finite magnitude. `keep_zeros` is its `#` flag.
pub(super) fn write_general(
    out: &mut impl Write,
    magnitude: f64,
    precision: usize,
    keep_zeros: bool,
) -> fmt::Result {
    let rounded = Rounded::new(magnitude, precision.max(1) - 1)?;
    let (first, rest) = rounded.digits();
    let is_plain = (-4..precision.max(1) as i64).contains(&rounded.exponent.into());
    let (whole, fraction) =
        rest.split_at(if is_plain { rounded.exponent.max(0) as usize } else { 0 });
    let fraction = if keep_zeros { fraction } else { fraction.trim_end_matches('0') };
    if is_plain && rounded.exponent < 0 {
        out.write_str(&"0.000"[..(1 - rounded.exponent) as usize])?;
        out.write_str(first)?;
    } else {
        let point = if keep_zeros || !fraction.is_empty() { "." } else { "" };
        [first, whole, point].into_iter().try_for_each(|part| out.write_str(part))?;
    }
    out.write_str(fraction)?;
    if is_plain { Ok(()) } else { rounded.write_exponent(out) }
}

/// C's `%e` for a finite magnitude. `keep_point` is its `#` flag.
pub(super) fn write_scientific(
    out: &mut impl Write,
    magnitude: f64,
    decimals: usize,
    keep_point: bool,
) -> fmt::Result {
    let rounded = Rounded::new(magnitude, decimals)?;
    let (first, rest) = rounded.digits();
    write!(out, "{first}{}{rest}", if keep_point || decimals > 0 { "." } else { "" })?;
    rounded.write_exponent(out)
}

/// C's `%f` for a finite magnitude. `keep_point` is its `#` flag.
pub(super) fn write_fixed(
    out: &mut impl Write,
    magnitude: f64,
    decimals: usize,
    keep_point: bool,
) -> fmt::Result {
    write!(out, "{magnitude:.decimals$}{}", if keep_point && decimals == 0 { "." } else { "" })
}
