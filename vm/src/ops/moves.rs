//! The `moves` family of ops.

use super::arithmetic::{functions, vm_functions};
use crate::prelude::*;
use crate::string::number;
use crate::value::truncate;

functions! {
    set_int(value: i64) -> i64 = value;
    set_num(value: f64) -> f64 = value;
    set_str(value: Str) -> Str = value;
    set_pmc(value: Pmc) -> Pmc = value;
    int_from_num(value: f64) -> i64 = truncate(value);
    num_from_int(value: i64) -> f64 = value as f64;
    num_from_str(value: Str) -> f64 = number::parse_num(value);
    null(want: Type) -> Value = Value::zero(want);
}

pub(crate) use number::{
    int_to_str as str_from_int, num_to_str as str_from_num, parse_int as int_from_str,
};

vm_functions! { vm:
    get_integer(pmc: Pmc) -> i64 = Value::Pmc(pmc).to_int(vm);
    get_number(pmc: Pmc) -> f64 = Value::Pmc(pmc).to_num(vm);
    get_string(pmc: Pmc) -> Str = vm.get_string(pmc);
    set_native(pmc: Pmc, value: Value) -> () = vm.set_native(pmc, value);
    box_value(value: Value) -> Pmc = value.to_pmc(vm);
    assign(pmc: Pmc, value: Value) -> () = vm.assign(pmc, value);
    setref(pmc: Pmc, target: Pmc) -> () = vm.set_native(pmc, target.into());
    deref(pmc: Pmc) -> Pmc = vm.get_pmc(pmc);
    clone_pmc(pmc: Pmc) -> Pmc = vm.clone_pmc(pmc);
    clone_with(pmc: Pmc, arguments: Pmc) -> Pmc = vm.clone_with(pmc, arguments);
    morph(pmc: Pmc, class: Pmc) -> () = vm.morph(pmc, class);
}

pub(crate) fn copy(vm: &mut Vm, pmc: Pmc, source: Pmc) -> Result<()> {
    if pmc.is_null() {
        raise!(vm, ErrorKind::NullRegAccess, "Null PMC in copy");
    }
    vm.clone_pmc(source).map(|clone| pmc.become_pmc(vm, clone))
}
