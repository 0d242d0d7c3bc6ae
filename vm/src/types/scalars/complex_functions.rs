//! The mathematical methods of Complex.
//!
//! Programs can see the sign of a zero and which side of a branch cut was taken, so the inverse
//! functions are built from `asin` and `atan` in the way that gives Parrot's answers.

use super::complex::{self, Operand, value_of};
use crate::prelude::*;
use num_complex::Complex64;
use std::f64::consts::FRAC_PI_2;

/// Adding zero turns -0 into 0.
fn unsigned_zeros(z: Complex64) -> Complex64 {
    Complex64::new(z.re + 0.0, z.im + 0.0)
}

fn reciprocal(z: Complex64) -> Complex64 {
    unsigned_zeros(z.inv())
}

fn times_i(z: Complex64) -> Complex64 {
    Complex64::new(-z.im, z.re)
}

fn over_i(z: Complex64) -> Complex64 {
    unsigned_zeros(Complex64::new(z.im, -z.re))
}

fn arc_sine(z: Complex64) -> Complex64 {
    match z {
        _ if z.im == 0.0 && z.re.abs() <= 1.0 => z.re.asin().into(),
        _ => unsigned_zeros(z.asin()),
    }
}

fn arc_cosine(z: Complex64) -> Complex64 {
    FRAC_PI_2 - arc_sine(z)
}

fn arc_tangent(z: Complex64) -> Complex64 {
    if z.im == 0.0 {
        return z.re.atan().into();
    }
    let logarithm = unsigned_zeros((Complex64::I + z) / (Complex64::I - z)).ln();
    unsigned_zeros(times_i(logarithm) / 2.0)
}

fn area_sine(z: Complex64) -> Complex64 {
    times_i(arc_sine(over_i(z)))
}

fn area_tangent(z: Complex64) -> Complex64 {
    times_i(arc_tangent(over_i(z)))
}

fn pow(vm: &mut Vm, this: Pmc, exponent: Value) -> Result<Pmc> {
    let logarithm = value_of(vm, this)?.ln();
    let product = match Operand::of(vm, exponent)? {
        Operand::Complex(exponent) => logarithm * exponent,
        Operand::Real(exponent) => logarithm * exponent,
    };
    Ok(complex::new(vm, product.exp()))
}

macro_rules! functions {
    ($($name:ident($z:ident) = $result:expr;)*) => {
        $(fn $name(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
            let $z = value_of(vm, this)?;
            Ok(complex::new(vm, $result))
        })*

        pub(super) const METHODS: &[Method] = methods![pow, $($name),*];
    };
}

functions! {
    ln(z) = z.ln();
    exp(z) = z.exp();
    sqrt(z) = z.sqrt();
    sin(z) = unsigned_zeros(z.sin());
    cos(z) = unsigned_zeros(z.cos());
    tan(z) = unsigned_zeros(z.tan());
    csc(z) = reciprocal(z.sin());
    sec(z) = reciprocal(z.cos());
    cot(z) = reciprocal(z.tan());
    sinh(z) = z.sinh();
    cosh(z) = unsigned_zeros(z.cosh());
    tanh(z) = unsigned_zeros(z.tanh());
    csch(z) = reciprocal(z.sinh());
    sech(z) = reciprocal(z.cosh());
    coth(z) = reciprocal(z.tanh());
    asin(z) = arc_sine(z);
    acos(z) = arc_cosine(z);
    atan(z) = arc_tangent(z);
    acsc(z) = arc_sine(reciprocal(z));
    asec(z) = arc_cosine(reciprocal(z));
    acot(z) = arc_tangent(reciprocal(z));
    asinh(z) = area_sine(z);
    acosh(z) = times_i(arc_cosine(z));
    atanh(z) = area_tangent(z);
    acsch(z) = area_sine(reciprocal(z));
    asech(z) = times_i(arc_cosine(reciprocal(z)));
    acoth(z) = area_tangent(reciprocal(z));
}
