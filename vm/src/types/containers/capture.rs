//! Capture: a list for int keys and a hash for all others, each made on first use.

use super::{Path, absent, body_of, name_and_address, unsupported};
use crate::pmc::Access;
use crate::prelude::*;

#[derive(Clone, Copy, Default)]
struct Capture {
    list: Pmc,
    hash: Pmc,
}
impl_trace!(Capture { list, hash });

pub(crate) struct CaptureType;

#[inline]
fn contents(vm: &mut Vm, this: Pmc) -> Result<Capture> {
    body_of(vm, this).map(|capture| vm[capture])
}

/// The part that holds `key`, if it has been made.
#[inline]
fn part_for(vm: &mut Vm, this: Pmc, key: Value) -> Result<Option<Pmc>> {
    let Capture { list, hash } = contents(vm, this)?;
    Ok(if key.ty() == Type::Int { list } else { hash }.non_null())
}

fn list(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let capture = body_of::<Capture>(vm, this)?;
    if vm[capture].list.is_null() {
        vm[capture].list = vm.new_pmc(Kind::ResizablePMCArray)?;
    }
    Ok(vm[capture].list)
}

fn hash(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let capture = body_of::<Capture>(vm, this)?;
    if vm[capture].hash.is_null() {
        vm[capture].hash = vm.new_hash().0;
    }
    Ok(vm[capture].hash)
}

/// Runs an entry of a part. `copy` can have turned the part into a capture that holds itself.
#[inline(always)]
fn delegate<T>(vm: &mut Vm, part: Pmc, entry: impl FnOnce(&mut Vm, Pmc) -> Result<T>) -> Result<T> {
    match part.kind() {
        Kind::Hash | Kind::ResizablePMCArray => entry(vm, part),
        _ => vm.descend(|vm| entry(vm, part)),
    }
}

#[inline(always)]
fn with_list<T>(
    vm: &mut Vm,
    this: Pmc,
    entry: impl FnOnce(&mut Vm, Pmc) -> Result<T>,
) -> Result<T> {
    let list = list(vm, this)?;
    delegate(vm, list, entry)
}

impl PmcType for CaptureType {
    fn methods(&self) -> &'static [Method] {
        methods![list, hash]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, Capture::default()))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let mut capture = contents(vm, this)?;
        for part in [&mut capture.list, &mut capture.hash] {
            if !part.is_null() {
                *part = delegate(vm, *part, Vm::clone_pmc)?;
            }
        }
        Ok(vm.new_data(this.kind(), capture))
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(name_and_address(vm, this))
    }

    /// Shares the parts of another capture.
    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let Value::Pmc(other) = value else {
            return unsupported(vm, this, Access::SetNative(value.ty()));
        };
        let capture = body_of::<Capture>(vm, this)?;
        vm[capture] = match vm.built_in_instance(other).data::<Capture>() {
            Some(source) => vm[source],
            None if other.is_null() => Capture::default(),
            None => {
                raise!(vm, ErrorKind::InvalidOperation, "Can only set a capture to another capture")
            }
        };
        Ok(())
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        contents(vm, this)?.list.non_null().map_or(Ok(0), |list| delegate(vm, list, Vm::elements))
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        match (Path::of(key), part_for(vm, this, key)?) {
            (Some(path), _) => path.get(vm, this, want),
            (_, Some(part)) => delegate(vm, part, |vm, part| vm.get_keyed(part, key, want)),
            _ => Ok(absent(vm, want)),
        }
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        if let Some(path) = Path::of(key) {
            return path.set(vm, this, value);
        }
        let part = if key.ty() == Type::Int { list(vm, this)? } else { hash(vm, this)? };
        delegate(vm, part, |vm, part| vm.set_keyed(part, key, value))
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        match (Path::of(key), part_for(vm, this, key)?) {
            (Some(path), _) => path.exists(vm, this),
            (_, Some(part)) => delegate(vm, part, |vm, part| vm.exists_keyed(part, key)),
            _ => Ok(false),
        }
    }

    fn defined_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        match (Path::of(key), part_for(vm, this, key)?) {
            (Some(path), _) => path.defined(vm, this),
            (_, Some(part)) => delegate(vm, part, |vm, part| vm.defined_keyed(part, key)),
            _ => Ok(false),
        }
    }

    fn delete_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<()> {
        match (Path::of(key), part_for(vm, this, key)?) {
            (Some(path), _) => path.delete(vm, this),
            (_, Some(part)) => delegate(vm, part, |vm, part| vm.delete_keyed(part, key)),
            _ => Ok(()),
        }
    }

    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        with_list(vm, this, |vm, list| vm.push(list, value))
    }

    fn pop(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        with_list(vm, this, |vm, list| vm.pop(list, want))
    }

    fn unshift(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        with_list(vm, this, |vm, list| vm.unshift(list, value))
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        with_list(vm, this, |vm, list| vm.shift(list, want))
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        contents(vm, this).map(|Capture { list, hash }| vec![list.into(), hash.into()])
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        let capture = Capture { list: fields.take(vm)?, hash: fields.take(vm)? };
        Ok(vm.new_data(kind, capture))
    }
}
