//! The `math` family of ops.

use super::arithmetic::functions;
use crate::prelude::*;
use num_integer::Integer;
use std::hash::{BuildHasher, RandomState};

functions! {
    sin(a: f64) -> f64 = a.sin();
    cos(a: f64) -> f64 = a.cos();
    tan(a: f64) -> f64 = a.tan();
    sec(a: f64) -> f64 = a.cos().recip();
    csc(a: f64) -> f64 = a.sin().recip();
    cot(a: f64) -> f64 = a.tan().recip();
    asin(a: f64) -> f64 = a.asin();
    acos(a: f64) -> f64 = a.acos();
    atan(a: f64) -> f64 = a.atan();
    asec(a: f64) -> f64 = a.recip().acos();
    acot(a: f64) -> f64 = a.recip().atan();
    sinh(a: f64) -> f64 = a.sinh();
    cosh(a: f64) -> f64 = a.cosh();
    tanh(a: f64) -> f64 = a.tanh();
    sech(a: f64) -> f64 = a.cosh().recip();
    coth(a: f64) -> f64 = a.tanh().recip();
    exp(a: f64) -> f64 = a.exp();
    ln(a: f64) -> f64 = a.ln();
    log10(a: f64) -> f64 = a.log10();
    log2(a: f64) -> f64 = a.log2();
    covers(a: f64) -> f64 = 1.0 - a.sin();
    exsec(a: f64) -> f64 = a.cos().recip() - 1.0;
    hav(a: f64) -> f64 = (1.0 - a.cos()) / 2.0;
    vers(a: f64) -> f64 = 1.0 - a.cos();
    atan2(y: f64, x: f64) -> f64 = y.atan2(x);
    gcd(a: i64, b: i64) -> i64 = a.unsigned_abs().gcd(&b.unsigned_abs()) as i64;
    lcm(a: i64, b: i64) -> i64 = i128::from(a).lcm(&b.into()) as i64;
    // From 66! on the low 64 bits are zero, and from 171! on a num is infinite.
    fact_int(a: i64) -> i64 = (2..=a.min(66)).fold(1, i64::wrapping_mul);
    fact_num(a: i64) -> f64 = (2..=a.min(171)).rev().map(|factor| factor as f64).product();
}

/// The state of POSIX's `drand48`, so that a seed gives the same numbers as on Parrot.
struct Random {
    state: u64,
}
impl_trace!(Random {} ignoring { state });

impl Random {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const INCREMENT: u64 = 0xB;
    const RANGE: u64 = 1 << 48;

    fn seeded(seed: u32) -> Random {
        Random { state: u64::from(seed) << 16 | 0x330E }
    }

    fn next(vm: &mut Vm) -> u64 {
        let random = vm.state::<Random>();
        let state = &mut vm[random].state;
        *state =
            state.wrapping_mul(Random::MULTIPLIER).wrapping_add(Random::INCREMENT) % Random::RANGE;
        *state
    }
}

impl Default for Random {
    fn default() -> Random {
        Random::seeded(RandomState::new().hash_one(()) as u32)
    }
}

pub(crate) fn srand(vm: &mut Vm, seed: Value) -> Result<()> {
    let (seed, random) = (seed.to_int(vm)?, vm.state::<Random>());
    vm[random] = Random::seeded(seed as u32);
    Ok(())
}

pub(crate) fn rand_num(vm: &mut Vm) -> f64 {
    Random::next(vm) as f64 / Random::RANGE as f64
}

/// Any signed 32-bit value.
pub(crate) fn rand_int(vm: &mut Vm) -> i64 {
    ((Random::next(vm) >> 16) as i32).into()
}

pub(crate) fn rand_num_below(vm: &mut Vm, high: f64) -> f64 {
    rand_num_between(vm, 0.0, high)
}

pub(crate) fn rand_int_below(vm: &mut Vm, high: i64) -> i64 {
    rand_int_between(vm, 0, high)
}

pub(crate) fn rand_num_between(vm: &mut Vm, low: f64, high: f64) -> f64 {
    low + (high - low) * rand_num(vm)
}

/// Both ends can be drawn.
pub(crate) fn rand_int_between(vm: &mut Vm, low: i64, high: i64) -> i64 {
    let count = i128::from(high) - i128::from(low) + 1;
    (i128::from(low) + (count as f64 * rand_num(vm)) as i128) as i64
}
