//! BigInt: an integer of any size up to [`MAX_BITS`]. It combines only with other integers.

use super::shared::{base_kind, body, given, no_variant, radix};
use crate::freeze::frozen_as;
use crate::ops::arithmetic::check_divisor;
use crate::pmc::{Access, Arithmetic, Unary, entry_name};
use crate::prelude::*;
use num_bigint::BigInt as Digits;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use std::borrow::Cow;

/// About twenty million decimal digits.
const MAX_BITS: u64 = 1 << 26;

const LONGEST_PARSED_WHOLE: usize = 4000;

/// Programs ask for GMP's version to avoid the bugs of old releases, so this names a sound one.
const GMP_LEVEL: &str = "6.2.1";

pub(crate) struct BigInt;

impl Trace for Digits {
    fn trace(&self, _: &mut Tracer) {}

    fn outside_bytes(&self) -> usize {
        self.bits() as usize / 8
    }
}

/// An operand, which need not be copied to be read.
#[derive(Clone, Copy)]
pub(super) enum Whole {
    Small(i64),
    Big(Gc<Digits>),
}

impl Whole {
    /// `None` unless the value is an int, an Integer or a BigInt.
    pub fn of(vm: &mut Vm, value: Value) -> Result<Option<Whole>> {
        Ok(match value {
            Value::Int(int) => Some(Whole::Small(int)),
            Value::Pmc(pmc) if base_kind(vm, pmc) == Kind::Integer => {
                Some(Whole::Small(value.to_int(vm)?))
            }
            Value::Pmc(pmc) => vm.built_in_instance(pmc).data().map(Whole::Big),
            _ => None,
        })
    }

    fn view(self, vm: &Vm) -> Cow<'_, Digits> {
        match self {
            Whole::Small(int) => Cow::Owned(int.into()),
            Whole::Big(digits) => Cow::Borrowed(&vm[digits]),
        }
    }

    fn bits(self, vm: &Vm) -> u64 {
        match self {
            Whole::Small(int) => int.unsigned_abs().bit_width().into(),
            Whole::Big(digits) => vm[digits].bits(),
        }
    }

    pub fn digits(self, vm: &mut Vm, base: i64) -> Result<Str> {
        let radix = radix(vm, base)?;
        let text = compute(vm, self.bits(vm), [self], move |[whole]| whole.to_str_radix(radix))?;
        Ok(vm.str(&text))
    }
}

/// Does work on numbers of about `bits` that takes more than linear time, within the budgets.
fn compute<const N: usize, T: Send + 'static>(
    vm: &mut Vm,
    bits: u64,
    operands: [Whole; N],
    work: impl FnOnce([&Digits; N]) -> T + Send + 'static,
) -> Result<T> {
    /// Any work on fewer bits is over within milliseconds.
    const QUICK_BITS: u64 = 1 << 16;
    let words = bits as usize / 64;
    vm.spend(words * words.isqrt())?;
    if bits < QUICK_BITS || !vm.meter.is_on() {
        let operands = operands.map(|operand| operand.view(vm));
        return Ok(work(operands.each_ref().map(|operand| &**operand)));
    }
    // The library's temporaries are several times as large as its result.
    vm.afford(bits as usize)?;
    let operands = operands.map(|operand| operand.view(vm).into_owned());
    vm.await_work(move || work(operands.each_ref()))
}

fn digits_of(vm: &mut Vm, this: Pmc) -> Result<&Digits> {
    let digits = body(vm, this.data::<Digits>())?;
    Ok(&vm[digits])
}

fn whole(vm: &mut Vm, value: Value, entry: impl FnOnce() -> String) -> Result<Whole> {
    Whole::of(vm, value)?.ok_or_else(|| no_variant(vm, Kind::BigInt, &entry(), value))
}

fn check_size(vm: &mut Vm, bits: u64) -> Result<()> {
    if bits > MAX_BITS {
        raise!(
            vm,
            ErrorKind::ErrOverflow,
            "BigInt: the result would have more than {MAX_BITS} bits"
        );
    }
    Ok(())
}

/// Quotients round down, and a remainder is never negative.
pub(super) fn calculate(vm: &mut Vm, op: Arithmetic, a: Whole, b: Whole) -> Result<Pmc> {
    match op {
        Arithmetic::Add | Arithmetic::Subtract => {}
        Arithmetic::Multiply => check_size(vm, a.bits(vm) + b.bits(vm))?,
        _ => check_divisor(vm, b.bits(vm) == 0)?,
    }
    let is_linear =
        matches!(op, Arithmetic::Add | Arithmetic::Subtract) || a.bits(vm).min(b.bits(vm)) <= 64;
    let bits = if is_linear { 0 } else { a.bits(vm) + b.bits(vm) };
    let result = compute(vm, bits, [a, b], move |[a, b]| match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide | Arithmetic::FloorDivide => a.div_floor(b),
        Arithmetic::Modulus => a.mod_floor(&b.abs()),
    })?;
    Ok(vm.new_data(Kind::BigInt, result))
}

fn combine(vm: &mut Vm, this: Pmc, op: Arithmetic, operand: Value, in_place: bool) -> Result<Pmc> {
    let a = Whole::Big(body(vm, this.data())?);
    let b = match (op, operand, in_place) {
        (Arithmetic::Add, Value::Num(_), false) => {
            convert(vm, operand).map(|b| Whole::Big(vm.manage(b)))?
        }
        _ => whole(vm, operand, || {
            entry_name(Access::Arithmetic { op, operand: operand.ty(), in_place })
        })?,
    };
    calculate(vm, op, a, b)
}

/// Compares an Integer or a BigInt with another, or with an int.
pub(crate) fn compare(vm: &mut Vm, this: Pmc, other: Value, entry: &str) -> Result<i64> {
    let a = whole(vm, this.into(), || entry.into())?;
    let b = whole(vm, other, || entry.into())?;
    let against_int = |big: &Digits, int: i64| {
        big.to_i64().map_or(if big.is_negative() { -1 } else { 1 }, |big| big.cmp(&int) as i64)
    };
    Ok(match (a, b) {
        (Whole::Small(a), Whole::Small(b)) => a.cmp(&b) as i64,
        (Whole::Big(a), Whole::Small(b)) => against_int(&vm[a], b),
        (Whole::Small(a), Whole::Big(b)) => -against_int(&vm[b], a),
        (Whole::Big(a), Whole::Big(b)) => vm[a].cmp(&vm[b]) as i64,
    })
}

/// Text that is not wholly an integer reads as 0.
pub(super) fn parse(vm: &mut Vm, text: Str, base: i64) -> Result<Digits> {
    let radix = radix(vm, base)?;
    let bits = text.len() as u64 * u64::from(radix.ilog2());
    check_size(vm, bits)?;
    let text = text.to_string();
    compute(vm, bits, [], move |[]| {
        parse_in_halves(text.trim().as_bytes(), radix).unwrap_or_default()
    })
}

/// `parse_bytes` alone takes quadratic time.
fn parse_in_halves(text: &[u8], radix: u32) -> Option<Digits> {
    let (high, low) = text.split_at(text.len() / 2);
    if text.len() < LONGEST_PARSED_WHOLE || !low.iter().all(u8::is_ascii_alphanumeric) {
        return Digits::parse_bytes(text, radix);
    }
    let high = parse_in_halves(high, radix)? * num_traits::Pow::pow(Digits::from(radix), low.len());
    let low = parse_in_halves(low, radix)?;
    Some(if text[0] == b'-' { high - low } else { high + low })
}

fn convert(vm: &mut Vm, value: Value) -> Result<Digits> {
    match (value, Whole::of(vm, value)?) {
        (_, Some(whole)) => Ok(whole.view(vm).into_owned()),
        (Value::Str(text), _) => parse(vm, text, 10),
        (Value::Num(num), _) => Digits::from_f64(num.get())
            .ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "BigInt: cannot hold Inf or NaN")),
        _ => value.to_int(vm).map(Digits::from),
    }
}

fn store(vm: &mut Vm, this: Pmc, value: Digits) {
    let fresh = vm.new_data(Kind::BigInt, value);
    this.become_pmc(vm, fresh);
}

/// The entries that a type derives from its own `combine` and `unary`, given that its body is
/// replaced and never changed.
macro_rules! in_place_entries {
    () => {
        fn arithmetic(
            &self,
            vm: &mut Vm,
            this: Pmc,
            op: Arithmetic,
            operand: Value,
        ) -> Result<Pmc> {
            combine(vm, this, op, operand, false)
        }

        fn arithmetic_in_place(
            &self,
            vm: &mut Vm,
            this: Pmc,
            op: Arithmetic,
            operand: Value,
        ) -> Result<()> {
            combine(vm, this, op, operand, true).map(|result| this.become_pmc(vm, result))
        }

        fn unary_in_place(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<()> {
            self.unary(vm, this, op).map(|result| this.become_pmc(vm, result))
        }

        fn increment(&self, vm: &mut Vm, this: Pmc) -> Result<()> {
            self.arithmetic_in_place(vm, this, Arithmetic::Add, Value::Int(1))
        }

        fn decrement(&self, vm: &mut Vm, this: Pmc) -> Result<()> {
            self.arithmetic_in_place(vm, this, Arithmetic::Subtract, Value::Int(1))
        }
    };
}
pub(super) use in_place_entries;

impl PmcType for BigInt {
    in_place_entries!();

    fn provides(&self) -> &'static [&'static str] {
        &["scalar"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![version, pow]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let value = convert(vm, given(initializer).unwrap_or(Value::Int(0)))?;
        Ok(vm.new_data(kind, value))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let digits = body(vm, this.data::<Digits>())?;
        Ok(vm.new_boxed(Kind::BigInt, digits))
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let int = digits_of(vm, this)?.to_i64();
        int.ok_or_else(|| vm.error(ErrorKind::ErrOverflow, "bigint_get_long: number too big"))
    }

    fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
        Ok(digits_of(vm, this)?.to_f64().unwrap_or(f64::NAN))
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        Whole::Big(body(vm, this.data())?).digits(vm, 10)
    }

    fn get_repr(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let text = format!("{}L", self.get_string(vm, this)?);
        Ok(vm.str(&text))
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(!digits_of(vm, this)?.is_zero())
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        convert(vm, value).map(|value| store(vm, this, value))
    }

    /// The key is the base in which to write the digits.
    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, _: Type) -> Result<Value> {
        let base = key.to_int(vm)?;
        Whole::Big(body(vm, this.data())?).digits(vm, base).map(Value::Str)
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (base, text) = (key.to_int(vm)?, value.to_str(vm)?);
        parse(vm, text, base).map(|value| store(vm, this, value))
    }

    fn unary(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<Pmc> {
        let value = digits_of(vm, this)?;
        let result = if op == Unary::Negate { -value } else { value.abs() };
        Ok(vm.new_data(Kind::BigInt, result))
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        Ok(compare(vm, this, other.into(), "is_equal")? == 0)
    }

    fn compare(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
        compare(vm, this, other.into(), "cmp")
    }

    frozen_as!(get_string: Str);
}

pub(super) fn version(vm: &mut Vm, _: Pmc) -> Result<Str> {
    Ok(vm.str(GMP_LEVEL))
}

fn pow(vm: &mut Vm, this: Pmc, exponent: i64) -> Result<Pmc> {
    let Ok(exponent) = u64::try_from(exponent) else {
        raise!(vm, ErrorKind::InvalidOperation, "BigInt: the exponent {exponent} is negative");
    };
    let base = whole(vm, this.into(), || "pow".into())?;
    let bits = base.bits(vm).saturating_sub(1).saturating_mul(exponent);
    check_size(vm, bits)?;
    let result = compute(vm, bits, [base], move |[base]| num_traits::Pow::pow(base, exponent))?;
    Ok(vm.new_data(Kind::BigInt, result))
}
