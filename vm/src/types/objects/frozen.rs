//! How namespaces, classes and objects appear in an image: by name, so that the program that thaws
//! them can have changed.

use super::Class;
use super::collections::Table;
use crate::freeze::{damaged, kind_named, push_list};
use crate::prelude::*;
use crate::value::Register;

pub(super) fn namespace_fields(vm: &mut Vm, namespace: Pmc) -> Vec<Value> {
    let mut fields = Vec::new();
    push_list(&mut fields, &vm.namespace_path(namespace));
    fields
}

pub(super) fn thaw_namespace(vm: &mut Vm, fields: &mut Fields) -> Result<Pmc> {
    let (root, path) = (vm.root_namespace(), fields.list(vm)?);
    vm.make_path(root, &path)
}

fn push_table<T: Register>(fields: &mut Vec<Value>, table: &Table<T>) {
    push_list(fields, &table.keys().copied().collect::<Vec<_>>());
    push_list(fields, &table.values().copied().collect::<Vec<_>>());
}

fn take_table<T: Register>(vm: &mut Vm, fields: &mut Fields) -> Result<Table<T>> {
    Ok(fields.list::<Str>(vm)?.into_iter().zip(fields.list(vm)?).collect())
}

/// A named class gets its methods from its namespace, so only an anonymous one lists them.
pub(super) fn class_fields(vm: &mut Vm, class: Pmc) -> Result<Vec<Value>> {
    let class = vm.class_body(class)?;
    if vm[class].built_in.is_some() {
        return Ok(vec![vm[class].name.into()]);
    }
    let class = &vm[class];
    let mut fields = vec![class.namespace.into()];
    let parents: Vec<Pmc> = class.parents.iter().map(|&parent| vm[parent].pmc).collect();
    push_list(&mut fields, &parents);
    push_table(&mut fields, &class.attributes);
    if class.namespace.is_null() {
        push_table(&mut fields, &class.methods);
        push_table(&mut fields, &class.overrides);
    }
    Ok(fields)
}

pub(super) fn thaw_class(vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
    let namespace = match fields.value(vm)? {
        Value::Pmc(namespace) => namespace,
        name => {
            let name = name.to_str(vm)?.to_string();
            let proxy = kind_named(vm, &name).map(|kind| vm.proxy(kind))?;
            return Ok(vm[proxy].pmc);
        }
    };
    if !namespace.is_null() {
        let body = vm.namespace_body(namespace)?;
        if let Some(class) = vm[body].class.filter(|&class| vm[class].built_in.is_none()) {
            return Ok(vm[class].pmc);
        }
    }
    let class = vm.new_class(kind)?;
    fields.list(vm)?.into_iter().try_for_each(|parent| vm.add_parent(class, parent))?;
    vm[class].attributes = take_table(vm, fields)?;
    if namespace.is_null() {
        vm[class].methods = take_table(vm, fields)?;
        vm[class].overrides = take_table(vm, fields)?;
    } else {
        vm.name_class(class, namespace.into())?;
    }
    Ok(vm[class].pmc)
}

/// The class; then the declaring class, name and value of each attribute that is not null.
pub(super) fn object_fields(vm: &mut Vm, object: Pmc) -> Vec<Value> {
    let class = vm.class_of(object);
    let mut fields = vec![vm[class].pmc.into()];
    for (&(owner, name), &slot) in &vm.layout(class).by_class {
        if let Some(value) = object.slot(slot).non_null() {
            fields.extend([owner.into(), name.into(), Value::Pmc(value)]);
        }
    }
    fields
}

/// Runs no `init`. An attribute that the image lacks is null.
pub(super) fn thaw_object(vm: &mut Vm, fields: &mut Fields) -> Result<Pmc> {
    let class = fields.take::<Pmc>(vm)?;
    let class = class.data::<Class>().filter(|_| class.kind() == Kind::Class);
    let class = class.ok_or_else(|| damaged(vm, "an object has no class"))?;
    let object = vm.bare_instance(class);
    while !fields.is_empty() {
        let (owner, name, value) = (fields.take(vm)?, fields.take(vm)?, fields.take(vm)?);
        let declared = vm.layout(class).by_class.get(&(owner, name)).copied();
        let Some(slot) = declared.or_else(|| vm.slot_named(object, name)) else {
            let class = vm[class].full_name;
            raise!(
                vm,
                ErrorKind::AttribNotFound,
                "cannot thaw: '{class}' has no attribute '{name}'"
            );
        };
        object.set_slot(vm, slot, value);
    }
    vm.supply_built_ins(class, object)?;
    Ok(object)
}
