//! The `globals` family of ops.

use crate::prelude::*;

fn fetch(vm: &mut Vm, namespace: Pmc, name: Str) -> Result<Pmc> {
    if name.is_null() {
        raise!(vm, ErrorKind::GlobalNotFound, "Tried to get null global");
    }
    Ok(vm.find_global(namespace, name))
}

/// The six ops that start from one namespace.
macro_rules! starting_from {
    ($($base:ident: $namespace:ident $namespace_at:ident $get:ident $get_at:ident $set:ident $set_at:ident;)*) => {$(
        pub(crate) fn $namespace(vm: &mut Vm) -> Pmc {
            vm.$base()
        }

        pub(crate) fn $namespace_at(vm: &mut Vm, path: Pmc) -> Result<Pmc> {
            let base = vm.$base();
            vm.namespace_at(base, path)
        }

        pub(crate) fn $get(vm: &mut Vm, name: Str) -> Result<Pmc> {
            let namespace = vm.$base();
            fetch(vm, namespace, name)
        }

        pub(crate) fn $get_at(vm: &mut Vm, path: Pmc, name: Str) -> Result<Pmc> {
            let namespace = $namespace_at(vm, path)?;
            fetch(vm, namespace, name)
        }

        pub(crate) fn $set(vm: &mut Vm, name: Str, value: Pmc) -> Result<()> {
            let namespace = vm.$base();
            vm.store_global(namespace, name, value)
        }

        pub(crate) fn $set_at(vm: &mut Vm, path: Pmc, name: Str, value: Pmc) -> Result<()> {
            let base = vm.$base();
            let namespace = vm.make_namespace_at(base, path)?;
            vm.store_global(namespace, name, value)
        }
    )*};
}

starting_from! {
    current_namespace: get_namespace get_namespace_at get_global get_global_at
        set_global set_global_at;
    current_hll: get_hll_namespace get_hll_namespace_at get_hll_global get_hll_global_at
        set_hll_global set_hll_global_at;
    root_namespace: get_root_namespace get_root_namespace_at get_root_global get_root_global_at
        set_root_global set_root_global_at;
}

pub(crate) fn find_name(vm: &mut Vm, name: Str) -> Pmc {
    vm.visible_lexical(name).non_null().unwrap_or_else(|| {
        let namespaces = [vm.current_namespace(), vm.current_hll()].into_iter();
        namespaces
            .map(|namespace| vm.find_global(namespace, name))
            .find_map(Pmc::non_null)
            .unwrap_or_default()
    })
}

pub(crate) fn find_sub_not_null(vm: &mut Vm, name: Str) -> Result<Pmc> {
    match find_name(vm, name).non_null() {
        Some(sub) => Ok(sub),
        None => raise!(vm, ErrorKind::GlobalNotFound, "Could not find sub {name}"),
    }
}
