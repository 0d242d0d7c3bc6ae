//! The vtable and methods of Hash.

use super::hash::{HashBody, KeyForm};
use super::{
    Hash, OrderedTable, Path, Place, body_of, deeply_equal, hash_iterator, is_defined,
    name_and_address, unsupported, unsupported_initializer,
};
use crate::constants::{DataType, HashKeyType};
use crate::freeze::damaged;
use crate::pmc::Access;
use crate::prelude::*;
use crate::string::Pieces;
use foldhash::HashMap;

pub(crate) struct HashType;

#[inline]
fn hash_of(vm: &mut Vm, this: Pmc) -> Result<Hash> {
    body_of(vm, this).map(Hash)
}

impl PmcType for HashType {
    from_elements!(get_integer, get_number, get_bool);

    fn provides(&self) -> &'static [&'static str] {
        &["hash"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![set_key_type, get_key_type, set_value_type, get_value_type, update]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let values = match initializer {
            None => Type::Pmc,
            Some(Value::Int(number)) => value_type(vm, number)?,
            Some(other) => return unsupported_initializer(vm, kind, other),
        };
        Ok(vm.new_data(kind, HashBody::new(KeyForm::Text, values)))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        clone_deeply(vm, this)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(name_and_address(vm, this))
    }

    fn get_repr(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let hash = hash_of(vm, this)?;
        vm.hold(vm[hash.0].table.len() * size_of::<(Value, Value)>())?;
        let mut out = Pieces::default();
        out.push_str(vm, "{")?;
        for (index, (key, value)) in Vec::from_iter(vm[hash.0].entries()).into_iter().enumerate() {
            let quote = if key.ty() == Type::Int { "" } else { "'" };
            let (key, value) = (key.to_str(vm)?, value.to_str(vm)?);
            out.push_str(vm, if index == 0 { "" } else { ", " })?;
            out.push_between(vm, quote, key)?;
            out.push_str(vm, ":")?;
            out.push(vm, value)?;
        }
        out.push_str(vm, "}")?;
        out.finish(vm)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        match value {
            Value::Int(number) => set_key_type(vm, this, number),
            _ => unsupported(vm, this, Access::SetNative(value.ty())),
        }
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        deeply_equal(vm, this, other)
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        Ok(hash_of(vm, this)?.len(vm) as i64)
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        match Path::of(key) {
            Some(path) => path.get(vm, this, want),
            None => hash_of(vm, this)?.get(vm, key, want),
        }
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        match Path::of(key) {
            Some(path) => path.set(vm, this, value),
            None => hash_of(vm, this)?.set(vm, key, value),
        }
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        match Path::of(key) {
            Some(path) => path.exists(vm, this),
            None => hash_of(vm, this)?.exists(vm, key),
        }
    }

    fn defined_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        if let Some(path) = Path::of(key) {
            return path.defined(vm, this);
        }
        let hash = hash_of(vm, this)?;
        let Some(place) = hash.find(vm, key)? else { return Ok(false) };
        is_defined(vm, vm[hash.0].table.value(place).get())
    }

    fn delete_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<()> {
        match Path::of(key) {
            Some(path) => path.delete(vm, this),
            None => hash_of(vm, this)?.delete(vm, key),
        }
    }

    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        hash_iterator::iterate(vm, this)
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        let types = [get_key_type(vm, this)?.into(), get_value_type(vm, this)?.into()];
        let hash = hash_of(vm, this)?;
        vm.hold(vm[hash.0].table.len() * size_of::<(Value, Value)>())?;
        let entries = vm[hash.0].entries().flat_map(|(key, value)| [key, value]);
        Ok(types.into_iter().chain(entries).collect())
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        let (keys, values) = (fields.take(vm)?, fields.take(vm)?);
        let (keys, values) = (key_form(vm, keys)?, value_type(vm, values)?);
        let body = vm.manage(HashBody::new(keys, values));
        while !fields.is_empty() {
            let (key, value) = (fields.value(vm)?, fields.value(vm)?);
            match (keys, key) {
                // Such a key may be unfinished, so `finish_thaw` hashes it.
                (KeyForm::Pmc, Value::Pmc(_)) => {
                    let code = vm[body].table.len() as u32 + 1;
                    OrderedTable::add(
                        vm,
                        |vm| &mut vm[body].table,
                        code,
                        key.into(),
                        value.into(),
                    )?;
                }
                (KeyForm::Text, Value::Str(_)) | (KeyForm::Text | KeyForm::Int, Value::Int(_)) => {
                    Hash(body).store(vm, key, value)?;
                }
                _ => return Err(damaged(vm, "a hash has a key of the wrong type")),
            }
        }
        Ok(vm.new_boxed(kind, body))
    }

    fn finish_thaw(&self, vm: &mut Vm, this: Pmc) -> Result<()> {
        let hash = hash_of(vm, this)?;
        if vm[hash.0].keys != KeyForm::Pmc {
            return Ok(());
        }
        let entries: Vec<_> = std::mem::take(&mut vm[hash.0].table).iter().collect();
        entries.into_iter().try_for_each(|(key, value)| hash.store(vm, key.get(), value.get()))
    }
}

fn key_form(vm: &mut Vm, number: i64) -> Result<KeyForm> {
    match HashKeyType::from_int(number) {
        Some(HashKeyType::Int) => Ok(KeyForm::Int),
        Some(HashKeyType::String) => Ok(KeyForm::Text),
        Some(HashKeyType::Pmc) => Ok(KeyForm::Pmc),
        _ => raise!(vm, ErrorKind::Unimplemented, "Hash: Unknown key type"),
    }
}

fn value_type(vm: &mut Vm, number: i64) -> Result<Type> {
    match DataType::from_int(number) {
        Some(DataType::Intval) => Ok(Type::Int),
        Some(DataType::String) => Ok(Type::Str),
        Some(DataType::Pmc) => Ok(Type::Pmc),
        _ => raise!(vm, ErrorKind::Unimplemented, "Hash: unsupported entry_type {number}"),
    }
}

/// Also empties the hash.
fn set_key_type(vm: &mut Vm, this: Pmc, number: i64) -> Result<()> {
    vm.check_writable(this, "set_key_type")?;
    let (hash, keys) = (hash_of(vm, this)?, key_form(vm, number)?);
    vm[hash.0] = HashBody::new(keys, vm[hash.0].values);
    Ok(())
}

fn get_key_type(vm: &mut Vm, this: Pmc) -> Result<i64> {
    let hash = hash_of(vm, this)?;
    Ok(vm[hash.0].keys.number() as i64)
}

/// Empties the hash if the type changes.
fn set_value_type(vm: &mut Vm, this: Pmc, number: i64) -> Result<()> {
    vm.check_writable(this, "set_value_type")?;
    let (hash, values) = (hash_of(vm, this)?, value_type(vm, number)?);
    if values != vm[hash.0].values {
        vm[hash.0] = HashBody::new(vm[hash.0].keys, values);
    }
    Ok(())
}

fn get_value_type(vm: &mut Vm, this: Pmc) -> Result<i64> {
    let hash = hash_of(vm, this)?;
    Ok(match vm[hash.0].values {
        Type::Int => DataType::Intval,
        Type::Num => DataType::Floatval,
        Type::Str => DataType::String,
        Type::Pmc => DataType::Pmc,
    } as i64)
}

/// Stores every entry of another Hash in this one.
fn update(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<()> {
    vm.check_writable(this, "update")?;
    let (hash, mut cursor) = (hash_of(vm, this)?, 0);
    let Some(source) = vm.built_in_instance(other).hash() else {
        raise!(vm, ErrorKind::Unimplemented, "Hash: don't know how to update from a non-Hash type");
    };
    while let Some((key, value)) = source.next_entry(vm, &mut cursor) {
        let key = source.visible_key(vm, key)?;
        hash.set(vm, key, value)?;
    }
    Ok(())
}

/// A Hash that shares its PMC values with `source`.
fn copy(vm: &mut Vm, source: Pmc) -> Result<(Pmc, Hash)> {
    hash_of(vm, source)?.copy(vm, source.kind())
}

/// Clones the values too. Hashes within hashes take no recursion, and a cycle of them is kept.
fn clone_deeply(vm: &mut Vm, root: Pmc) -> Result<Pmc> {
    let (root_clone, mut hash) = copy(vm, root)?;
    let (mut source, mut cursor) = (root, 0);
    let mut suspended: Vec<(Pmc, Hash, Place)> = Vec::new();
    let mut unfinished: HashMap<Pmc, Pmc> = HashMap::default();
    loop {
        let Some(place) = vm[hash.0].table.next_used(cursor) else {
            let Some(outer) = suspended.pop() else { return Ok(root_clone) };
            unfinished.remove(&source);
            (source, hash, cursor) = outer;
            continue;
        };
        cursor = place + 1;
        vm.spend(1)?;
        let (Value::Pmc(value), holder) = (vm[hash.0].table.value(place).get(), hash) else {
            continue;
        };
        let clone = match value.kind() {
            Kind::Null => value,
            Kind::Hash if value == root => root_clone,
            Kind::Hash if unfinished.contains_key(&value) => unfinished[&value],
            Kind::Hash => {
                let (clone, inner) = copy(vm, value)?;
                unfinished.insert(value, clone);
                suspended.push((source, hash, cursor));
                (source, hash, cursor) = (value, inner, 0);
                clone
            }
            _ => vm.descend(|vm| vm.clone_pmc(value))?,
        };
        *vm[holder.0].table.value_mut(place) = Value::Pmc(clone).into();
    }
}
