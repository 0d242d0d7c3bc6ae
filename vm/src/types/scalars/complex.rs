//! Complex: a pair of nums, keyed by `real` and `imag` or by 0 and 1.

use super::complex_functions;
use super::shared::{base_kind, body, given};
use crate::ops::arithmetic::check_divisor;
use crate::pmc::{Access, Arithmetic, Unary, defaults, entry_name};
use crate::prelude::*;
use crate::string::number::format_rounded;
use crate::value::truncate;
use num_complex::Complex64;

const PRINTED_DIGITS: usize = 6;

pub(crate) struct Complex;

impl Trace for Complex64 {
    fn trace(&self, _: &mut Tracer) {}
}

pub(super) fn new(vm: &mut Vm, value: Complex64) -> Pmc {
    vm.new_data(Kind::Complex, value)
}

fn store(vm: &mut Vm, this: Pmc, value: Complex64) {
    match this.data::<Complex64>() {
        Some(parts) => vm[parts] = value,
        None => {
            let fresh = new(vm, value);
            this.become_pmc(vm, fresh);
        }
    }
}

/// The value of a Complex or of an instance of a subclass.
#[inline]
fn parts(vm: &Vm, value: Value) -> Option<Complex64> {
    match value {
        Value::Pmc(pmc) if base_kind(vm, pmc) == Kind::Complex => {
            vm.built_in_instance(pmc).data::<Complex64>().map(|parts| vm[parts])
        }
        _ => None,
    }
}

pub(super) fn value_of(vm: &mut Vm, this: Pmc) -> Result<Complex64> {
    body(vm, parts(vm, this.into()))
}

/// A complex or a real operand.
pub(super) enum Operand {
    Complex(Complex64),
    Real(f64),
}

impl Operand {
    pub fn of(vm: &mut Vm, value: Value) -> Result<Operand> {
        parts(vm, value)
            .map_or_else(|| value.to_num(vm).map(Operand::Real), |z| Ok(Operand::Complex(z)))
    }
}

/// `real op operand`, if the operand is a Complex and the op keeps its imaginary part.
#[inline]
pub(super) fn with_real_on_left(
    vm: &mut Vm,
    op: Arithmetic,
    real: f64,
    operand: Value,
) -> Result<Option<Pmc>> {
    let result = match (op, parts(vm, operand)) {
        (Arithmetic::Add, Some(z)) => real + z,
        (Arithmetic::Subtract, Some(z)) => real - z,
        (Arithmetic::Multiply, Some(z)) => real * z,
        _ => return Ok(None),
    };
    Ok(Some(new(vm, result)))
}

fn calculate(
    vm: &mut Vm,
    this: Pmc,
    op: Arithmetic,
    operand: Value,
    in_place: bool,
) -> Result<Complex64> {
    let a = value_of(vm, this)?;
    Ok(match (op, Operand::of(vm, operand)?) {
        (Arithmetic::Add, Operand::Complex(b)) => a + b,
        (Arithmetic::Add, Operand::Real(b)) => a + b,
        (Arithmetic::Subtract, Operand::Complex(b)) => a - b,
        (Arithmetic::Subtract, Operand::Real(b)) => a - b,
        (Arithmetic::Multiply, Operand::Complex(b)) => a * b,
        (Arithmetic::Multiply, Operand::Real(b)) => a * b,
        (Arithmetic::Divide, Operand::Complex(b)) => {
            check_divisor(vm, b == 0.0.into()).map(|()| a / b)?
        }
        (Arithmetic::Divide, Operand::Real(b)) => check_divisor(vm, b == 0.0).map(|()| a / b)?,
        _ => {
            let entry = entry_name(Access::Arithmetic { op, operand: operand.ty(), in_place });
            return Err(defaults::not_implemented(vm, this, &entry));
        }
    })
}

/// Reads `a`, `bi` or `a+bi`; spaces may stand between the parts, and `j` for `i`.
fn parse(vm: &mut Vm, text: Str) -> Result<Complex64> {
    let text = vm.text_of(text)?;
    let well_formed = text.chars().all(|c| c.is_ascii_digit() || "+-.eEij ".contains(c));
    let value = text.replace(' ', "").parse().ok().filter(|_| well_formed);
    value.ok_or_else(|| {
        vm.error(ErrorKind::InvalidStringRepresentation, "Complex: malformed string")
    })
}

fn convert(vm: &mut Vm, value: Value) -> Result<Complex64> {
    match (value, parts(vm, value)) {
        (_, Some(z)) => Ok(z),
        (Value::Pmc(pmc), _)
            if matches!(base_kind(vm, pmc), Kind::Integer | Kind::Float | Kind::Undef) =>
        {
            vm.get_number(pmc).map(Complex64::from)
        }
        (Value::Int(_) | Value::Num(_), _) => value.to_num(vm).map(Complex64::from),
        _ => value.to_str(vm).and_then(|text| parse(vm, text)),
    }
}

fn from_initializer(vm: &mut Vm, initializer: Value) -> Result<Complex64> {
    let Value::Pmc(source) = initializer else { return convert(vm, initializer) };
    match base_kind(vm, source) {
        Kind::String | Kind::Complex => convert(vm, initializer),
        Kind::FixedFloatArray
        | Kind::FixedIntegerArray
        | Kind::ResizableFloatArray
        | Kind::ResizableIntegerArray
            if vm.elements(source)? == 2 =>
        {
            let mut part = |index| vm.get_keyed(source, Value::Int(index), Type::Num)?.to_num(vm);
            Ok(Complex64::new(part(0)?, part(1)?))
        }
        _ => raise!(vm, ErrorKind::InvalidOperation, "Invalid Complex initializer"),
    }
}

fn names_imaginary_part(vm: &mut Vm, key: Value) -> Result<bool> {
    let key = match key {
        Value::Pmc(pmc) => match vm.key_parts(pmc) {
            Some(parts) => parts.first().copied().unwrap_or(key),
            None if base_kind(vm, pmc) == Kind::Integer => vm.get_integer(pmc)?.into(),
            None => key,
        },
        native => native,
    };
    match key {
        Value::Int(index @ (0 | 1)) => Ok(index == 1),
        Value::Int(_) => raise!(vm, ErrorKind::InvalidOperation, "Complex: key must be 0 or 1"),
        _ => match key.to_str(vm)? {
            name if name == "real" || name == "imag" => Ok(name == "imag"),
            _ => {
                raise!(vm, ErrorKind::InvalidOperation, "Complex: key is neither 'real' or 'imag'")
            }
        },
    }
}

impl PmcType for Complex {
    fn provides(&self) -> &'static [&'static str] {
        &["complex", "scalar"]
    }

    fn methods(&self) -> &'static [Method] {
        complex_functions::METHODS
    }

    fn instantiate(&self, vm: &mut Vm, _: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let value = from_initializer(vm, given(initializer).unwrap_or(Value::Int(0)))?;
        Ok(new(vm, value))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        value_of(vm, this).map(|value| new(vm, value))
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        self.get_number(vm, this).map(truncate)
    }

    /// The magnitude.
    fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
        Ok(value_of(vm, this)?.norm())
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let Complex64 { re, im } = value_of(vm, this)?;
        if let Some(part) = [re, im].into_iter().find(|part| !part.is_finite()) {
            return Value::from(part).to_str(vm);
        }
        let (real, imaginary) =
            (format_rounded(re, PRINTED_DIGITS), format_rounded(im, PRINTED_DIGITS));
        let sign = if imaginary.starts_with('-') { "" } else { "+" };
        Ok(vm.str(&format!("{real}{sign}{imaginary}i")))
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(value_of(vm, this)? != 0.0.into())
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        convert(vm, value).map(|value| store(vm, this, value))
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, _: Type) -> Result<Value> {
        let (imaginary, value) = (names_imaginary_part(vm, key)?, value_of(vm, this)?);
        Ok(Value::from(if imaginary { value.im } else { value.re }))
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (imaginary, part) = (names_imaginary_part(vm, key)?, value.to_num(vm)?);
        let mut value = value_of(vm, this)?;
        *(if imaginary { &mut value.im } else { &mut value.re }) = part;
        store(vm, this, value);
        Ok(())
    }

    fn arithmetic(&self, vm: &mut Vm, this: Pmc, op: Arithmetic, operand: Value) -> Result<Pmc> {
        calculate(vm, this, op, operand, false).map(|result| new(vm, result))
    }

    fn arithmetic_in_place(
        &self,
        vm: &mut Vm,
        this: Pmc,
        op: Arithmetic,
        operand: Value,
    ) -> Result<()> {
        calculate(vm, this, op, operand, true).map(|result| store(vm, this, result))
    }

    fn unary(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<Pmc> {
        let value = value_of(vm, this)?;
        Ok(match op {
            Unary::Negate => new(vm, -value),
            Unary::Absolute => vm.new_num(Kind::Float, value.norm()),
        })
    }

    fn unary_in_place(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<()> {
        self.unary(vm, this, op).map(|result| this.become_pmc(vm, result))
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        let value = value_of(vm, this)?;
        Ok(match Operand::of(vm, other.into())? {
            Operand::Complex(other) => value == other,
            Operand::Real(other) => value == other.into(),
        })
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        value_of(vm, this).map(|value| vec![value.re.into(), value.im.into()])
    }

    fn thaw(&self, vm: &mut Vm, _: Kind, fields: &mut Fields) -> Result<Pmc> {
        let value = Complex64::new(fields.take(vm)?, fields.take(vm)?);
        Ok(new(vm, value))
    }
}
