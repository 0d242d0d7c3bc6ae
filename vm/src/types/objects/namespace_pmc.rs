//! The NameSpace PMC: a namespace as a hash, and its methods.

use super::collections::{Table, is_nothing};
use super::frozen;
use super::namespace::Namespace;
use crate::prelude::*;

pub(crate) struct NameSpaceType;

/// Parrot numbers its vtable entries from here.
const FIRST_ENTRY_NUMBER: i64 = 9;

/// The namespace that a key's leading parts name, and its last part.
fn locate(vm: &mut Vm, this: Pmc, key: Value, make: bool) -> Result<(Pmc, Str)> {
    if let Value::Pmc(key) = key
        && !vm.is_path(key)?
    {
        let name = vm.type_name(key)?;
        raise!(vm, ErrorKind::GlobalNotFound, "Invalid namespace key of type '{name}'");
    }
    let mut names = vm.path_names(key)?;
    let last = names.pop().unwrap_or_default();
    Ok((if make { vm.make_path(this, &names)? } else { vm.follow_path(this, &names) }, last))
}

fn entry(vm: &mut Vm, this: Pmc, key: Value) -> Result<Pmc> {
    let (namespace, name) = locate(vm, this, key, false)?;
    Ok(vm.child(namespace, name).non_null().unwrap_or_else(|| vm.find_global(namespace, name)))
}

fn numbered_override(vm: &mut Vm, this: Pmc, number: i64) -> Result<Pmc> {
    let body = vm.namespace_body(this)?;
    let index = usize::try_from(number.saturating_sub(FIRST_ENTRY_NUMBER)).ok();
    let name = index.and_then(|index| conure_pbc::VTABLE_ENTRIES.split(' ').nth(index));
    let name = name.map(|name| vm.str(name));
    Ok(name.and_then(|name| vm[body].overrides.get(&name).copied()).unwrap_or_default())
}

fn snapshot(vm: &mut Vm, this: Pmc) -> Result<Vec<(Str, Pmc)>> {
    let body = vm.namespace_body(this)?;
    Ok(vm.namespace_entries(body).collect())
}

impl PmcType for NameSpaceType {
    from_elements!(get_integer, get_number);

    fn parent(&self) -> Option<Kind> {
        Some(Kind::Hash)
    }

    fn methods(&self) -> &'static [Method] {
        methods![
            make_namespace,
            add_namespace,
            add_sub,
            add_var,
            get_name,
            find_namespace,
            find_sub,
            find_var,
            del_namespace,
            del_sub,
            del_var,
            get_sym,
            export_to,
            get_parent,
            get_class,
            set_class,
            get_associated_methods,
            get_associated_vtable_methods,
        ]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, Namespace::default()))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let copy = vm.new_pmc(Kind::NameSpace)?;
        for (name, entry) in snapshot(vm, this)? {
            let value = vm.find_global(this, name);
            vm.store_global(copy, name, entry)?;
            vm.store_global(copy, name, value)?;
        }
        Ok(copy)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let body = vm.namespace_body(this)?;
        Ok(vm[body].name)
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let body = vm.namespace_body(this)?;
        Ok(vm.namespace_entries(body).count() as i64)
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        let body = vm.namespace_body(this)?;
        Ok(vm.namespace_entries(body).next().is_some())
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        match other.str() {
            Some(name) => Ok(self.get_string(vm, this)? == name),
            None => Ok(this == vm.built_in_instance(other)),
        }
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        let found = match key {
            Value::Int(number) => numbered_override(vm, this, number)?,
            _ => entry(vm, this, key)?,
        };
        Ok(match want {
            Type::Str if found.is_null() => vm.str("").into(),
            _ if found.is_null() => Value::zero(want),
            _ => found.into(),
        })
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (namespace, name) = locate(vm, this, key, true)?;
        let value = value.to_pmc(vm)?;
        vm.store_global(namespace, name, value)
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        Ok(!entry(vm, this, key)?.is_null())
    }

    fn defined_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        let found = entry(vm, this, key)?;
        vm.defined(found)
    }

    fn delete_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<()> {
        let (namespace, name) = locate(vm, this, key, false)?;
        vm.delete_value(namespace, name);
        if let Some(body) = vm.as_namespace(namespace) {
            vm.replace_child(body, name, Pmc::NULL);
        }
        Ok(())
    }

    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let entries = snapshot(vm, this)?;
        let hash = vm.hash_of(entries)?;
        vm.get_iter(hash)
    }

    fn inspect(&self, vm: &mut Vm, this: Pmc, what: Option<Str>) -> Result<Pmc> {
        let body = vm.namespace_body(this)?;
        match what {
            Some(what) if what == "methods" => hash_or_null(vm, vm[body].methods.clone()),
            Some(what) if what == "vtable_overrides" => {
                hash_or_null(vm, vm[body].overrides.clone())
            }
            Some(what) if what == "class" => get_class(vm, this),
            _ => super::built_in::inspect(vm, this, what),
        }
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        Ok(frozen::namespace_fields(vm, this))
    }

    fn thaw(&self, vm: &mut Vm, _: Kind, fields: &mut Fields) -> Result<Pmc> {
        frozen::thaw_namespace(vm, fields)
    }
}

fn hash_or_null(vm: &mut Vm, table: Table<Pmc>) -> Result<Pmc> {
    if table.is_empty() { Ok(Pmc::NULL) } else { vm.hash_of(table) }
}

fn is_sub(vm: &Vm, pmc: Pmc) -> bool {
    let mut kinds = vm.built_in_instance(pmc).kind().ancestry();
    kinds.any(|kind| matches!(kind, Kind::Sub | Kind::MultiSub))
}

fn invalid_type<T>(vm: &mut Vm, pmc: Pmc, place: std::fmt::Arguments) -> Result<T> {
    raise!(vm, ErrorKind::InvalidOperation, "Invalid type {} {place}", pmc.kind() as u8)
}

fn make_namespace(vm: &mut Vm, this: Pmc, path: Pmc) -> Result<Pmc> {
    vm.make_namespace_at(this, path)
}

fn add_namespace(vm: &mut Vm, this: Pmc, name: Str, namespace: Pmc) -> Result<()> {
    if vm.as_namespace(namespace).is_none() {
        return invalid_type(vm, namespace, format_args!("in add_namespace()"));
    }
    vm.store_global(this, name, namespace)
}

fn add_sub(vm: &mut Vm, this: Pmc, name: Str, sub: Pmc) -> Result<()> {
    if !is_sub(vm, sub) {
        return invalid_type(vm, sub, format_args!("in add_sub()"));
    }
    vm.store_global(this, name, sub)
}

fn add_var(vm: &mut Vm, this: Pmc, name: Str, value: Pmc) -> Result<()> {
    vm.store_global(this, name, value)
}

fn get_name(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let names = vm.namespace_path(this);
    Array::from_slice(vm, Kind::ResizableStringArray, &names)
}

fn find_namespace(vm: &mut Vm, this: Pmc, name: Str) -> Result<Pmc> {
    Ok(vm.child(this, name))
}

fn find_sub(vm: &mut Vm, this: Pmc, name: Str) -> Result<Pmc> {
    let value = vm.find_global(this, name);
    Ok(if is_sub(vm, value) { value } else { Pmc::NULL })
}

fn find_var(vm: &mut Vm, this: Pmc, name: Str) -> Result<Pmc> {
    Ok(vm.find_global(this, name))
}

fn get_sym(vm: &mut Vm, this: Pmc, name: Str) -> Result<Pmc> {
    find_var(vm, this, name)
}

fn del_namespace(vm: &mut Vm, this: Pmc, name: Str) -> Result<()> {
    let (body, value) = (vm.namespace_body(this)?, vm.find_global(this, name));
    if vm.child(this, name).is_null() && !value.is_null() {
        return invalid_type(vm, value, format_args!("for '{name}' in del_namespace()"));
    }
    vm.replace_child(body, name, Pmc::NULL);
    Ok(())
}

fn del_sub(vm: &mut Vm, this: Pmc, name: Str) -> Result<()> {
    let value = vm.find_global(this, name);
    if !value.is_null() && !is_sub(vm, value) {
        return invalid_type(vm, value, format_args!("for '{name}' in del_sub()"));
    }
    del_var(vm, this, name)
}

fn del_var(vm: &mut Vm, this: Pmc, name: Str) -> Result<()> {
    vm.delete_value(this, name);
    Ok(())
}

/// Copies globals to `destination`. `names` is an array of them, or a hash that gives their new
/// names.
pub(super) fn export_to(vm: &mut Vm, this: Pmc, destination: Pmc, names: Pmc) -> Result<()> {
    if is_nothing(destination) {
        raise!(vm, ErrorKind::InvalidOperation, "destination namespace not specified");
    }
    if is_nothing(names) || vm.elements(names)? == 0 {
        raise!(vm, ErrorKind::Unimplemented, "exporting default object set not yet implemented");
    }
    let exports = if vm.does_interface(names, "hash")? {
        vm.entries_of(names)?
    } else if vm.does_interface(names, "array")? {
        vm.strings_of(names)?.into_iter().map(|name| (name, Pmc::NULL)).collect()
    } else {
        let name = vm.type_name(names)?;
        raise!(vm, ErrorKind::InvalidOperation, "can't handle argument of type {name}");
    };
    for (name, alias) in exports {
        if name.is_empty() {
            raise!(vm, ErrorKind::InvalidOperation, "source object name not specified");
        }
        let alias = if is_nothing(alias) { name } else { vm.get_string(alias)? };
        let Some(value) = vm.find_global(this, name).non_null() else {
            raise!(vm, ErrorKind::GlobalNotFound, "object '{name}' not found in current namespace");
        };
        let alias = if alias.is_empty() { name } else { alias };
        vm.set_keyed(destination, alias.into(), value.into())?;
    }
    Ok(())
}

fn get_parent(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let body = vm.namespace_body(this)?;
    Ok(vm[body].parent)
}

fn get_class(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let body = vm.namespace_body(this)?;
    Ok(vm[body].class.map_or(Pmc::NULL, |class| vm[class].pmc))
}

fn set_class(vm: &mut Vm, this: Pmc, class: Pmc) -> Result<()> {
    let body = vm.namespace_body(this)?;
    vm[body].class = class.non_null().map(|class| vm.class_body(class)).transpose()?;
    vm.invalidate_caches();
    Ok(())
}

/// Hands over the methods that wait for a class.
fn get_associated_methods(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let body = vm.namespace_body(this)?;
    let methods = std::mem::take(&mut vm[body].methods);
    hash_or_null(vm, methods)
}

fn get_associated_vtable_methods(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let body = vm.namespace_body(this)?;
    let overrides = std::mem::take(&mut vm[body].overrides);
    hash_or_null(vm, overrides)
}
