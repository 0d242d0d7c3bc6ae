//! LexPad shows the lexicals of one call, and LexInfo those that a sub declares.

use super::{invocant, unknown_introspection};
use crate::call::View;
use crate::code::{Routine, Scope};
use crate::prelude::*;
use crate::types::containers::{Hash, unsupported_initializer};

#[derive(Clone, Copy)]
pub(crate) struct LexPad {
    /// A pad made by `new` belongs to no call, and has only its LexInfo.
    scope: Option<Scope>,
    info: Pmc,
}
impl_trace!(LexPad { scope, info });

/// A Hash from each name to its register's number, times four, plus its type's.
struct LexInfo {
    registers: Pmc,
}
impl_trace!(LexInfo { registers });

const TYPE_COUNT: i64 = 4;

/// Whether a program sees a pad for this routine; the VM also has empty ones of its own.
fn declares_lexicals(vm: &Vm, routine: Gc<Routine>) -> bool {
    let sub = vm[vm[routine].unit].module.sub(vm[routine].id);
    !sub.lexicals.is_empty() || sub.flags.lex
}

impl LexPad {
    /// Null if the call's sub has no lexicals.
    pub fn of_call(vm: &mut Vm, call: View) -> Pmc {
        match call.own_scope(vm).filter(|scope| declares_lexicals(vm, scope.routine())) {
            None => Pmc::NULL,
            scope => vm.new_data(Kind::LexPad, LexPad { scope, info: Pmc::NULL }),
        }
    }
}

fn new_lex_info(vm: &mut Vm) -> (Pmc, Hash) {
    let (registers, hash) = vm.new_hash();
    (vm.new_data(Kind::LexInfo, LexInfo { registers }), hash)
}

/// Null if the routine has no lexicals.
pub(super) fn lex_info(vm: &mut Vm, routine: Gc<Routine>) -> Result<Pmc> {
    if !declares_lexicals(vm, routine) {
        return Ok(Pmc::NULL);
    }
    let (unit, (info, hash)) = (vm[routine].unit, new_lex_info(vm));
    for lexical in vm[unit].module.sub(vm[routine].id).lexicals.clone() {
        let number = i64::from(lexical.register.index) * TYPE_COUNT + lexical.register.ty as i64;
        let (name, number) = (vm.constant(unit, lexical.name)?, vm.new_int(Kind::Integer, number));
        hash.set(vm, name, number.into())?;
    }
    Ok(info)
}

fn scope(vm: &mut Vm, this: Pmc) -> Result<Option<Scope>> {
    invocant::<LexPad>(vm, this).map(|pad| vm[pad].scope)
}

fn find(vm: &mut Vm, this: Pmc, name: Str) -> Result<Option<Value>> {
    Ok(scope(vm, this)?.and_then(|scope| scope.get(vm, name)))
}

fn get_lexinfo(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let LexPad { scope, info } = invocant(vm, this).map(|pad: Gc<LexPad>| vm[pad])?;
    scope.map_or(Ok(info), |scope| lex_info(vm, scope.routine()))
}

/// 0 to 3 for int, num, string and pmc; -1 if there is no such lexical.
fn register_type(vm: &mut Vm, this: Pmc, name: Str) -> Result<i64> {
    Ok(find(vm, this, name)?.map_or(-1, |value| value.ty() as i64))
}

pub(crate) struct LexPadType;

impl PmcType for LexPadType {
    fn provides(&self) -> &'static [&'static str] {
        &["hash"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![get_lexinfo, register_type]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        match initializer {
            Some(Value::Pmc(info)) => Ok(vm.new_data(kind, LexPad { scope: None, info })),
            Some(other) => unsupported_initializer(vm, kind, other),
            None => raise!(
                vm,
                ErrorKind::InvalidOperation,
                "Cannot create a LexPad PMC without an initializer"
            ),
        }
    }

    /// Each look at a frame makes a new LexPad, but those of one call are the same pad.
    fn is_same(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        let (own, others) = (scope(vm, this)?, other.data::<LexPad>());
        Ok(this == other || own.is_some() && own == others.and_then(|pad| vm[pad].scope))
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        Ok(scope(vm, this)?.map_or(0, |scope| vm[scope.pad(vm)].names.len() as i64))
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        let name = key.to_str(vm)?;
        Ok(find(vm, this, name)?.is_some())
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        let name = key.to_str(vm)?;
        find(vm, this, name).and_then(|value| vm.lexical_as(name, value, want))
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (name, scope) = (key.to_str(vm)?, scope(vm, this)?);
        vm.store_in_first(scope, name, value)
    }

    /// Iterates over a copy, as over a Hash.
    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let (copy, hash) = vm.new_hash();
        if let Some(scope) = scope(vm, this)? {
            for name in vm[scope.pad(vm)].names.clone() {
                let value = scope.get(vm, name).unwrap_or_default();
                hash.set(vm, name.into(), value)?;
            }
        }
        vm.get_iter(copy)
    }
}

fn registers(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    invocant::<LexInfo>(vm, this).map(|info| vm[info].registers)
}

fn declare_lex_preg(vm: &mut Vm, this: Pmc, name: Str, register: i64) -> Result<()> {
    let number = register.wrapping_mul(TYPE_COUNT) | Type::Pmc as i64;
    vm.set_keyed(this, name.into(), number.into())
}

pub(crate) struct LexInfoType;

impl PmcType for LexInfoType {
    from_elements!(get_bool, get_integer);

    fn provides(&self) -> &'static [&'static str] {
        &["hash"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![declare_lex_preg]
    }

    fn instantiate(&self, vm: &mut Vm, _: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(new_lex_info(vm).0)
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        registers(vm, this).and_then(|hash| vm.elements(hash))
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        registers(vm, this).and_then(|hash| vm.exists_keyed(hash, key))
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        registers(vm, this).and_then(|hash| vm.get_keyed(hash, key, want))
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        registers(vm, this).and_then(|hash| vm.set_keyed(hash, key, value))
    }

    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        registers(vm, this).and_then(|hash| vm.get_iter(hash))
    }

    fn inspect(&self, vm: &mut Vm, this: Pmc, what: Option<Str>) -> Result<Pmc> {
        let what = what.unwrap_or_default();
        if what != "symbols" {
            return Err(unknown_introspection(vm, what));
        }
        let (names, symbols) = (self.get_iter(vm, this)?, vm.new_pmc(Kind::ResizableStringArray)?);
        while vm.get_bool(names)? {
            let name = vm.shift(names, Type::Str)?;
            vm.push(symbols, name)?;
        }
        Ok(symbols)
    }
}
