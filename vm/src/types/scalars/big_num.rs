//! BigNum: a decimal fraction, rounded to [`PRECISION`] significant digits.

use super::big_int::{self, Whole, in_place_entries, version};
use super::shared::{base_kind, body, given, no_variant};
use crate::ops::arithmetic::check_divisor;
use crate::pmc::{Access, Arithmetic, Unary, entry_name};
use crate::prelude::*;
use bigdecimal::{BigDecimal, RoundingMode};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

const PRECISION: u64 = 50;
/// The largest power of ten, up or down. Adding two numbers takes time in proportion to their gap.
const MAX_EXPONENT: u64 = 100_000;

pub(crate) struct BigNum;

impl Trace for BigDecimal {
    fn trace(&self, _: &mut Tracer) {}
}

#[cold]
fn out_of_range(vm: &mut Vm) -> Unwind {
    vm.error(ErrorKind::ErrOverflow, format!("BigNum: the exponent is beyond {MAX_EXPONENT}"))
}

fn new(vm: &mut Vm, value: BigDecimal) -> Result<Pmc> {
    if value.fractional_digit_count().unsigned_abs() > 4 * MAX_EXPONENT {
        return Err(out_of_range(vm));
    }
    // Both steps are slow, and most values need neither.
    let value = if value.digits() > PRECISION { value.with_prec(PRECISION) } else { value };
    let ends_in_zero = (&*value.as_bigint_and_scale().0 % 10u32).is_zero();
    let value = if ends_in_zero { value.normalized() } else { value };
    if value.order_of_magnitude().unsigned_abs() > MAX_EXPONENT {
        return Err(out_of_range(vm));
    }
    Ok(vm.new_data(Kind::BigNum, value))
}

fn value_of(vm: &mut Vm, this: Pmc) -> Result<BigDecimal> {
    let value = body(vm, vm.built_in_instance(this).data::<BigDecimal>())?;
    Ok(vm[value].clone())
}

/// `bigdecimal` has its own version of `num_bigint`, so integers pass between the two as bytes.
fn whole_part(vm: &mut Vm, this: Pmc) -> Result<BigInt> {
    let whole = value_of(vm, this)?.with_scale_round(0, RoundingMode::Down);
    Ok(BigInt::from_signed_bytes_le(&whole.into_bigint_and_scale().0.to_signed_bytes_le()))
}

/// Text that is not wholly a number reads as 0. A num gives its shortest digits, so 0.1 is exact.
fn convert(vm: &mut Vm, value: Value) -> Result<BigDecimal> {
    match value {
        Value::Int(int) => Ok(int.into()),
        Value::Num(num) => format!("{:e}", num.get())
            .parse()
            .map_err(|_| vm.error(ErrorKind::InvalidOperation, "BigNum: cannot hold Inf or NaN")),
        Value::Str(text) => Ok(text.to_string().trim().parse().unwrap_or_default()),
        Value::Pmc(pmc) => {
            let native = match base_kind(vm, pmc) {
                Kind::BigNum => return value_of(vm, pmc),
                Kind::Integer | Kind::BigInt | Kind::String => vm.get_string(pmc)?.into(),
                _ => vm.get_number(pmc)?.into(),
            };
            convert(vm, native)
        }
    }
}

fn operand_of(
    vm: &mut Vm,
    value: Value,
    accepted: &[Kind],
    entry: impl FnOnce() -> String,
) -> Result<BigDecimal> {
    match value {
        Value::Pmc(pmc) if !accepted.contains(&base_kind(vm, pmc)) => {
            Err(no_variant(vm, Kind::BigNum, &entry(), value))
        }
        _ => convert(vm, value),
    }
}

pub(super) fn calculate(
    vm: &mut Vm,
    op: Arithmetic,
    a: BigDecimal,
    operand: Value,
    in_place: bool,
) -> Result<Pmc> {
    let entry = || entry_name(Access::Arithmetic { op, operand: operand.ty(), in_place });
    let b = operand_of(vm, operand, &[Kind::BigNum, Kind::Integer, Kind::Float], entry)?;
    let floor = |quotient: BigDecimal| quotient.with_scale_round(0, RoundingMode::Floor);
    let divides = matches!(op, Arithmetic::Divide | Arithmetic::FloorDivide | Arithmetic::Modulus);
    check_divisor(vm, divides && b.is_zero())?;
    let result = match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => a / b,
        Arithmetic::FloorDivide => floor(a / b),
        Arithmetic::Modulus => (a % &b + &b) % b,
    };
    new(vm, result)
}

fn combine(vm: &mut Vm, this: Pmc, op: Arithmetic, operand: Value, in_place: bool) -> Result<Pmc> {
    let a = value_of(vm, this)?;
    calculate(vm, op, a, operand, in_place)
}

fn compare(vm: &mut Vm, this: Pmc, other: Pmc, entry: &str) -> Result<i64> {
    let a = value_of(vm, this)?;
    let b = operand_of(vm, other.into(), &[Kind::BigNum, Kind::Integer], || entry.into())?;
    Ok(a.cmp(&b) as i64)
}

impl PmcType for BigNum {
    in_place_entries!();

    fn provides(&self) -> &'static [&'static str] {
        &["scalar"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![version, pow]
    }

    fn instantiate(&self, vm: &mut Vm, _: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let value = convert(vm, given(initializer).unwrap_or(Value::Int(0)))?;
        new(vm, value)
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let value = body(vm, this.data::<BigDecimal>())?;
        Ok(vm.new_boxed(Kind::BigNum, value))
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let int = whole_part(vm, this)?.to_i64();
        int.ok_or_else(|| vm.error(ErrorKind::ErrOverflow, "bignum_get_long: number too big"))
    }

    fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
        Ok(value_of(vm, this)?.to_f64().unwrap_or(f64::NAN))
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let text = value_of(vm, this)?.to_plain_string();
        Ok(vm.str(&text))
    }

    fn get_repr(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let text = value_of(vm, this)?.to_plain_string() + "N";
        Ok(vm.str(&text))
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(!value_of(vm, this)?.is_zero())
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let value = convert(vm, value)?;
        new(vm, value).map(|fresh| this.become_pmc(vm, fresh))
    }

    /// The key is the base in which to write the whole part.
    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, _: Type) -> Result<Value> {
        let (base, whole) = (key.to_int(vm)?, whole_part(vm, this)?);
        Whole::Big(vm.manage(whole)).digits(vm, base).map(Value::Str)
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (base, text) = (key.to_int(vm)?, value.to_str(vm)?);
        let whole = big_int::parse(vm, text, base)?.to_signed_bytes_le();
        let whole = bigdecimal::num_bigint::BigInt::from_signed_bytes_le(&whole);
        new(vm, whole.into()).map(|fresh| this.become_pmc(vm, fresh))
    }

    fn unary(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<Pmc> {
        let value = value_of(vm, this)?;
        new(vm, if op == Unary::Negate { -value } else { value.abs() })
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        Ok(compare(vm, this, other, "is_equal")? == 0)
    }

    fn compare(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
        compare(vm, this, other, "cmp")
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        let digits = value_of(vm, this)?.to_scientific_notation();
        Ok(vec![vm.str(&digits).into()])
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        let digits = fields.value_of(vm, Type::Str)?;
        self.instantiate(vm, kind, Some(digits))
    }
}

fn pow(vm: &mut Vm, this: Pmc, exponent: i64) -> Result<Pmc> {
    let base = value_of(vm, this)?;
    check_divisor(vm, base.is_zero() && exponent < 0)?;
    if exponent.unsigned_abs() > i32::MAX as u64 {
        return Err(out_of_range(vm));
    }
    new(vm, base.powi(exponent))
}
