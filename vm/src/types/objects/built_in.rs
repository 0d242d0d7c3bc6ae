//! How a built-in type answers the questions that an object's class would.

use super::names::kind_named;
use crate::pmc::defaults::not_implemented;
use crate::prelude::*;

pub(crate) fn find_method(vm: &mut Vm, this: Pmc, name: Str) -> Result<Pmc> {
    vm.method_of(this, name)
}

/// Goes by name, so an HLL's own `String` class does not stop a String from being one.
pub(crate) fn isa(vm: &mut Vm, this: Pmc, class: Value) -> Result<bool> {
    if this.is_null() {
        return Err(not_implemented(vm, this, "isa"));
    }
    let wanted = match class {
        Value::Str(_) => vm.kind_called(class)?,
        Value::Pmc(key) if key.kind() == Kind::Key => vm.kind_called(class)?,
        _ => vm
            .find_class(class)?
            .and_then(|class| vm[class].built_in.or_else(|| kind_named(&[vm[class].full_name]))),
    };
    Ok(wanted.is_some_and(|wanted| this.kind().ancestry().any(|kind| kind == wanted)))
}

pub(crate) fn does(vm: &mut Vm, this: Pmc, role: Value) -> Result<bool> {
    let name = match role {
        Value::Pmc(role) if !matches!(role.kind(), Kind::String | Kind::Key) => return Ok(false),
        _ => role.to_str(vm)?,
    };
    let question = (this.kind() as usize, name.address());
    Ok(vm.recent.interfaces.get(question).unwrap_or_else(|| {
        let mut interfaces = this.kind().ancestry().flat_map(|kind| kind.vtable().provides());
        let answer = interfaces.any(|&interface| name == interface);
        vm.recent.interfaces.note(question, answer);
        answer
    }))
}

pub(crate) fn get_class(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    if this.is_null() {
        return Err(not_implemented(vm, this, "get_class"));
    }
    let class = vm.class_of(this);
    Ok(vm[class].pmc)
}

/// The bits of Parrot's flags that say what a PMC is.
const IS_PMC_FLAG: i64 = 1 << 9;
const IS_CLASS_FLAG: i64 = 1 << 29;
const IS_OBJECT_FLAG: i64 = 1 << 30;

pub(crate) fn inspect(vm: &mut Vm, this: Pmc, what: Option<Str>) -> Result<Pmc> {
    let flags = match this.kind() {
        Kind::Null => return Err(not_implemented(vm, this, "inspect")),
        Kind::Class | Kind::PMCProxy => IS_PMC_FLAG | IS_CLASS_FLAG,
        Kind::Object => IS_PMC_FLAG | IS_OBJECT_FLAG,
        _ => IS_PMC_FLAG,
    };
    let (name, flags) = (vm.str("flags"), vm.new_int(Kind::Integer, flags));
    match what {
        None => vm.hash_of([(name, flags)]),
        Some(what) if what == name => Ok(flags),
        // Only their types mean anything.
        Some(what) if what == "mro" => {
            let blanks: Vec<Pmc> = this.kind().ancestry().map(|kind| vm.new_empty(kind)).collect();
            vm.list_of(&blanks)
        }
        Some(what) => {
            raise!(vm, ErrorKind::InvalidOperation, "Unknown introspection value '{what}'")
        }
    }
}
