//! The `bits` family of ops.

use super::arithmetic::{functions, vm_functions};
use crate::prelude::*;

functions! {
    band_int(a: i64, b: i64) -> i64 = a & b;
    bor_int(a: i64, b: i64) -> i64 = a | b;
    bxor_int(a: i64, b: i64) -> i64 = a ^ b;
    bnot_int(a: i64) -> i64 = !a;
    shl_int(a: i64, b: i64) -> i64 = shift_left(a, b);
    shr_int(a: i64, b: i64) -> i64 = shift_left(a, b.wrapping_neg());
    lsr_int(a: i64, b: i64) -> i64 = (a as u64).wrapping_shr(b as u32) as i64;
}

#[inline(always)]
fn shift_left(a: i64, count: i64) -> i64 {
    match count {
        0..64 => a << count,
        -63..0 => a >> -count,
        _ => 0,
    }
}

pub(crate) fn rot(vm: &mut Vm, a: i64, count: i64, width: i64) -> Result<i64> {
    if !(1..=64).contains(&width) {
        raise!(vm, ErrorKind::OutOfBounds, "rot: the width {width} is not from 1 to 64");
    }
    let mask = u64::MAX >> (64 - width);
    let (bits, count) = (a as u64 & mask, count.rem_euclid(width));
    Ok(((bits << count | bits.unbounded_shr((width - count) as u32)) & mask) as i64)
}

/// Combines the encoded bytes at each of the first `len` places, where a string has 0 past its
/// number of characters. The result is padded to `size` bytes.
fn combine_bytes(
    vm: &mut Vm,
    a: Str,
    b: Str,
    size: usize,
    combine: fn(u8, u8) -> u8,
) -> Result<Str> {
    let mut result = vm.string_writer(size, false, Encoding::Binary)?;
    let (a_bytes, b_bytes) = (vm.encode(&a, a.encoding())?, vm.encode(&b, b.encoding())?);
    let (a, b) = (&a_bytes[..a.len()], &b_bytes[..b.len()]);
    let at = |bytes: &[u8], index: usize| bytes.get(index).copied().unwrap_or(0);
    let combined =
        |index| if index < a.len().max(b.len()) { combine(at(a, index), at(b, index)) } else { 0 };
    vm.in_steps(size, |_, range| result.push(Chars::Narrow(&Vec::from_iter(range.map(combined)))))?;
    Ok(result.finish())
}

/// Unlike the other ops, this skips the zero bytes that UTF-16, UCS-2 and UCS-4 add to a character.
pub(crate) fn bands_str(vm: &mut Vm, a: Str, b: Str) -> Result<Str> {
    let mut compact = |text: Str| match text.encoding() {
        Encoding::Utf16 | Encoding::Ucs2 | Encoding::Ucs4 => vm.transcode(text, Encoding::Utf8),
        _ => Ok(text),
    };
    let (a, b) = (compact(a)?, compact(b)?);
    combine_bytes(vm, a, b, a.len().min(b.len()), |a, b| a & b)
}

fn combine_longer(vm: &mut Vm, a: Str, b: Str, combine: fn(u8, u8) -> u8) -> Result<Str> {
    let size = vm.byte_len(a).max(vm.byte_len(b));
    combine_bytes(vm, a, b, size, combine)
}

vm_functions! { vm:
    bors_str(a: Str, b: Str) -> Str = combine_longer(vm, a, b, |a, b| a | b);
    bxors_str(a: Str, b: Str) -> Str = combine_longer(vm, a, b, |a, b| a ^ b);
    bnots_str(a: Str) -> Str = combine_longer(vm, a, Str::NULL, |a, _| !a);
}

/// Defines the two forms for a PMC of an op on native values.
macro_rules! pmc_forms {
    ($vm:ident: $($to_new:ident, $in_place:ident($($other:ident)?) via $read:ident = |$a:ident| $result:expr;)*) => {$(
        pub(crate) fn $to_new($vm: &mut Vm, pmc: Pmc $(, $other: Value)?) -> Result<Pmc> {
            let $a = Value::Pmc(pmc).$read($vm)?;
            $(let $other = $other.$read($vm)?;)?
            let result = $result;
            $vm.new_like(pmc, result.into())
        }

        pub(crate) fn $in_place($vm: &mut Vm, pmc: Pmc $(, $other: Value)?) -> Result<()> {
            let $a = Value::Pmc(pmc).$read($vm)?;
            $(let $other = $other.$read($vm)?;)?
            let result = $result;
            $vm.set_native(pmc, result.into())
        }
    )*};
}

pmc_forms! { vm:
    band_pmc, band_in_place(b) via to_int = |a| band_int(vm, a, b);
    bor_pmc, bor_in_place(b) via to_int = |a| bor_int(vm, a, b);
    bxor_pmc, bxor_in_place(b) via to_int = |a| bxor_int(vm, a, b);
    shl_pmc, shl_in_place(b) via to_int = |a| shl_int(vm, a, b);
    shr_pmc, shr_in_place(b) via to_int = |a| shr_int(vm, a, b);
    lsr_pmc, lsr_in_place(b) via to_int = |a| lsr_int(vm, a, b);
    bnot_pmc, bnot_in_place() via to_int = |a| bnot_int(vm, a);
    bands_pmc, bands_in_place(b) via to_str = |a| bands_str(vm, a, b)?;
    bors_pmc, bors_in_place(b) via to_str = |a| bors_str(vm, a, b)?;
    bxors_pmc, bxors_in_place(b) via to_str = |a| bxors_str(vm, a, b)?;
    bnots_pmc, bnots_in_place() via to_str = |a| bnots_str(vm, a)?;
}
