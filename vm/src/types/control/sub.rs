//! Sub and Coroutine. Their body is `code::Sub`, or `Facts` while they have no code.

use super::CallContext;
use super::lex_pad::lex_info;
use super::sub_facts::Facts;
use crate::code::Sub;
use crate::pmc::{Access, Invocation};
use crate::prelude::*;
use crate::types::containers::{body_of, unsupported, unsupported_initializer};
use conure_pbc::MultiType;

/// The code of a sub or of an instance of a subclass, if it has any.
fn code(vm: &Vm, pmc: Pmc) -> Option<Sub> {
    vm.built_in_instance(pmc).as_sub()
}

fn required_code(vm: &mut Vm, pmc: Pmc) -> Result<Sub> {
    code(vm, pmc).ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "the Sub has no code"))
}

fn get_namespace(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    Ok(code(vm, this).map_or(Pmc::NULL, |sub| vm[sub.routine()].namespace))
}

fn get_subid(vm: &mut Vm, this: Pmc) -> Result<Str> {
    Ok(Facts::of(vm, this)?.subid.non_null().unwrap_or_else(|| vm.empty_str()))
}

fn get_lexinfo(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    code(vm, this).map_or(Ok(Pmc::NULL), |sub| lex_info(vm, sub.routine()))
}

fn get_packfile(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    Ok(code(vm, this).map_or(Pmc::NULL, |sub| vm.packfile_view(vm[sub.routine()].unit)))
}

fn get_outer(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    Ok(code(vm, this).map_or(Pmc::NULL, |sub| sub.outer(vm)))
}

fn set_outer(vm: &mut Vm, this: Pmc, outer: Pmc) -> Result<Pmc> {
    let (sub, outer) = (required_code(vm, this)?, vm.built_in_instance(outer));
    vm.set_outer_sub(sub, outer);
    Ok(this)
}

/// Makes later calls see the lexicals of the call that `context` shows.
fn set_outer_ctx(vm: &mut Vm, this: Pmc, context: Pmc) -> Result<Pmc> {
    let sub = required_code(vm, this)?;
    let scope = CallContext::view(vm, context).and_then(|call| call.scope(vm));
    vm.set_outer_scope(sub, scope);
    Ok(this)
}

/// An array of the names of its `:multi` types, with a negative number for each that is no class.
fn get_multisig(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let definition = vm.definition_of(vm.built_in_instance(this));
    let Some((unit, id)) = definition else { return Ok(Pmc::NULL) };
    let Some(types) = vm[unit].module.sub(id).multi.clone() else { return Ok(Pmc::NULL) };
    let describe = |ty: MultiType| {
        let value = match ty {
            MultiType::Class(name) => vm.constant(unit, name)?,
            MultiType::Native(ty) => Value::Int(-1 - ty as i64),
            MultiType::Any => Value::Int(-1 - Type::Pmc as i64),
        };
        Ok(value.to_core_pmc(vm))
    };
    let types = types.into_iter().map(describe).collect::<Result<Vec<Pmc>>>()?;
    Array::from_slice(vm, Kind::FixedPMCArray, &types)
}

fn arity(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(Facts::of(vm, this)?.arity())
}

fn comp_flags(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(Facts::of(vm, this)?.comp_flags)
}

fn pf_flags(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(Facts::of(vm, this)?.pf_flags)
}

fn start_offs(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(Facts::with_offsets(vm, this)?.start_offs)
}

fn end_offs(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(Facts::with_offsets(vm, this)?.end_offs)
}

fn registers_used(vm: &mut Vm, this: Pmc, letter: Str) -> Result<i64> {
    let Some(ty) = ["I", "N", "S", "P"].iter().position(|&known| letter == known) else {
        raise!(vm, ErrorKind::InvalidOperation, "illegal register kind '{letter}'");
    };
    Ok(Facts::of(vm, this)?.registers[ty])
}

/// Makes the next call start from the beginning.
fn reset(vm: &mut Vm, this: Pmc) -> Result<()> {
    if let Some(extras) = code(vm, this).and_then(Sub::existing_extras) {
        vm[extras].coroutine.reset();
    }
    Ok(())
}

/// Says whether a call after the last return starts again.
fn autoreset(vm: &mut Vm, this: Pmc, restarts: Option<bool>) -> Result<()> {
    let extras = required_code(vm, this)?.extras(vm);
    vm[extras].coroutine.restarts = restarts.unwrap_or(true);
    Ok(())
}

fn copy_from(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<()> {
    let other = vm.built_in_instance(other);
    if !matches!(other.kind(), Kind::Sub | Kind::Coroutine) {
        raise!(vm, ErrorKind::InvalidOperation, "Can't assign a non-Sub type to a Sub");
    }
    match (this.as_sub(), other.as_sub()) {
        (Some(sub), Some(source)) if this.kind() == other.kind() => sub.assign(vm, source),
        _ => vm.clone_pmc(other).map(|copy| this.become_pmc(vm, copy))?,
    }
    Ok(())
}

pub(crate) struct SubType {
    is_coroutine: bool,
}

impl SubType {
    pub const PLAIN: SubType = SubType { is_coroutine: false };
    pub const COROUTINE: SubType = SubType { is_coroutine: true };
}

impl PmcType for SubType {
    fn parent(&self) -> Option<Kind> {
        self.is_coroutine.then_some(Kind::Sub)
    }

    fn provides(&self) -> &'static [&'static str] {
        &["invokable"]
    }

    fn methods(&self) -> &'static [Method] {
        if self.is_coroutine {
            return methods![reset, autoreset];
        }
        methods![
            get_namespace,
            get_subid,
            get_lexinfo,
            get_packfile,
            get_outer,
            set_outer,
            set_outer_ctx,
            get_multisig,
            arity,
            comp_flags,
            pf_flags,
            start_offs,
            end_offs,
            registers_used as "__get_regs_used",
        ]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let facts = match initializer {
            None => Facts::default(),
            Some(Value::Pmc(hash)) => Facts::described_by(vm, hash)?,
            Some(other) => return unsupported_initializer(vm, kind, other),
        };
        Ok(vm.new_data(kind, facts))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        match this.as_sub() {
            Some(sub) => Ok(sub.duplicate(vm).pmc()),
            None => Facts::of(vm, this).map(|facts| vm.new_data(this.kind(), facts)),
        }
    }

    /// Subs are equal if they have the same definition, whatever they have captured.
    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        let other = vm.built_in_instance(other);
        Ok(this.kind() == other.kind() && vm.definition_of(this) == vm.definition_of(other))
    }

    fn get_bool(&self, _: &mut Vm, _: Pmc) -> Result<bool> {
        Ok(true)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        match this.as_sub() {
            Some(sub) => sub.name(vm),
            None => Ok(Facts::of(vm, this)?.name),
        }
    }

    /// A string renames it.
    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        match (value, this.as_sub()) {
            (Value::Str(name), Some(sub)) => {
                let extras = sub.extras(vm);
                vm[extras].name = name;
                Ok(())
            }
            (Value::Str(name), None) => body_of::<Facts>(vm, this).map(|it| vm[it].name = name),
            (Value::Pmc(other), _) => copy_from(vm, this, other),
            _ => unsupported(vm, this, Access::SetNative(value.ty())),
        }
    }

    fn assign(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        self.set_native(vm, this, value)
    }

    /// With any key, an int that identifies its code.
    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        if want != Type::Int {
            return unsupported(vm, this, Access::GetKeyed { key: key.ty(), value: want });
        }
        crate::ops::exceptions::get_addr(vm, this).map(Value::Int)
    }

    fn inspect(&self, vm: &mut Vm, this: Pmc, what: Option<Str>) -> Result<Pmc> {
        Facts::of(vm, this)?.inspect(vm, what)
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, _: &mut Arguments) -> Result<Invocation> {
        required_code(vm, this).map(|sub| Invocation::Redirect(sub.pmc()))
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        crate::freeze::sub_fields(vm, this)
    }

    fn thaw(&self, vm: &mut Vm, _: Kind, fields: &mut Fields) -> Result<Pmc> {
        crate::freeze::thaw_sub(vm, fields)
    }
}
