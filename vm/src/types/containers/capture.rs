//! Capture: a list for int keys and a hash for all others, each made on first use.

use super::{Path, absent, name_and_address, unsupported, wrong_body};
use crate::heap::Pair;
use crate::pmc::Access;
use crate::prelude::*;

/// The places of the parts in a capture's pair.
const LIST: usize = 0;
const HASH: usize = 1;

pub(crate) struct CaptureType;

#[inline]
fn pair_of(vm: &mut Vm, this: Pmc) -> Result<Pair> {
    this.pair().ok_or_else(|| wrong_body(vm, this))
}

#[inline]
fn place_for(key: Value) -> usize {
    if key.ty() == Type::Int { LIST } else { HASH }
}

/// The part that holds `key`, if it has been made.
#[inline]
fn part_for(vm: &mut Vm, this: Pmc, key: Value) -> Result<Option<Pmc>> {
    Ok(pair_of(vm, this)?.get()[place_for(key)].non_null())
}

#[inline]
fn make_part(vm: &mut Vm, this: Pmc, place: usize) -> Result<Pmc> {
    let pair = pair_of(vm, this)?;
    let mut parts = pair.get();
    if parts[place].is_null() {
        parts[place] = vm.new_pmc([Kind::ResizablePMCArray, Kind::Hash][place])?;
        pair.set(vm, parts);
    }
    Ok(parts[place])
}

fn list(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    make_part(vm, this, LIST)
}

fn hash(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    make_part(vm, this, HASH)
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
        Ok(vm.new_pair(kind, [Pmc::NULL; 2]))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let (kind, mut parts) = (this.kind(), pair_of(vm, this)?.get());
        for part in &mut parts {
            if !part.is_null() {
                *part = delegate(vm, *part, Vm::clone_pmc)?;
            }
        }
        Ok(vm.new_pair(kind, parts))
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(name_and_address(vm, this))
    }

    /// Shares the parts of another capture.
    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let Value::Pmc(other) = value else {
            return unsupported(vm, this, Access::SetNative(value.ty()));
        };
        let parts = match vm.built_in_instance(other).pair() {
            Some(source) => source.get(),
            None if other.is_null() => [Pmc::NULL; 2],
            None => {
                raise!(vm, ErrorKind::InvalidOperation, "Can only set a capture to another capture")
            }
        };
        pair_of(vm, this).map(|pair| pair.set(vm, parts))
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let list = pair_of(vm, this)?.get()[LIST];
        list.non_null().map_or(Ok(0), |list| delegate(vm, list, Vm::elements))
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
        let part = make_part(vm, this, place_for(key))?;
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
        Ok(pair_of(vm, this)?.get().map(Value::Pmc).into())
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        let parts = [fields.take(vm)?, fields.take(vm)?];
        Ok(vm.new_pair(kind, parts))
    }
}
