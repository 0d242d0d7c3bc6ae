//! Numbers to and from text.

use crate::prelude::*;

pub(crate) fn parse_int(_: &mut Vm, text: Str) -> Result<i64> {
    Ok(text.to_string().parse().unwrap_or(0))
}

pub(crate) fn parse_num(text: Str) -> f64 {
    text.to_string().parse().unwrap_or(0.0)
}

pub(crate) fn int_to_str(vm: &mut Vm, int: i64) -> Str {
    vm.str(&int.to_string())
}

pub(crate) fn num_to_str(vm: &mut Vm, num: f64) -> Str {
    vm.str(&num.to_string())
}
