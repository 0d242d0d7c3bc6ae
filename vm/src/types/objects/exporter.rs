//! The Exporter PMC, which copies globals from one namespace to another.

use super::collections::is_nothing;
use crate::pmc::Named;
use crate::prelude::*;

pub(crate) struct ExporterType;

struct Exporter {
    source: Pmc,
    destination: Pmc,
    /// A hash from each name to its name in the destination, or null.
    globals: Pmc,
}
impl_trace!(Exporter { source, destination, globals });

impl PmcType for ExporterType {
    fn methods(&self) -> &'static [Method] {
        methods![source, destination, globals, import]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        let destination = vm.current_namespace();
        Ok(vm.new_data(kind, Exporter { source: Pmc::NULL, destination, globals: Pmc::NULL }))
    }
}

fn body(vm: &mut Vm, this: Pmc) -> Result<Gc<Exporter>> {
    this.data().ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "expected an Exporter"))
}

fn source(vm: &mut Vm, this: Pmc, namespace: Option<Pmc>) -> Result<Pmc> {
    let exporter = body(vm, this)?;
    if let Some(namespace) = namespace {
        vm.namespace_body(namespace)?;
        vm[exporter].source = namespace;
    }
    Ok(vm[exporter].source)
}

fn destination(vm: &mut Vm, this: Pmc, namespace: Option<Pmc>) -> Result<Pmc> {
    let exporter = body(vm, this)?;
    if let Some(namespace) = namespace {
        vm.namespace_body(namespace)?;
        vm[exporter].destination = namespace;
    }
    Ok(vm[exporter].destination)
}

/// Takes a hash, an array of names, or names separated by spaces.
fn globals(vm: &mut Vm, this: Pmc, names: Option<Pmc>) -> Result<Pmc> {
    let exporter = body(vm, this)?;
    let Some(names) = names else { return Ok(vm[exporter].globals) };
    let entries = if is_nothing(names) {
        Vec::new()
    } else if vm.does_interface(names, "hash")? {
        vm.entries_of(names)?
    } else if vm.does_interface(names, "array")? {
        vm.strings_of(names)?.into_iter().map(|name| (name, Pmc::NULL)).collect()
    } else if let Some(text) = vm.built_in_instance(names).str() {
        text.to_string().split_whitespace().map(|name| (vm.str(name), Pmc::NULL)).collect()
    } else {
        let name = vm.type_name(names)?;
        raise!(vm, ErrorKind::InvalidOperation, "Invalid type {name} in globals()");
    };
    vm[exporter].globals = if entries.is_empty() { Pmc::NULL } else { vm.hash_of(entries)? };
    Ok(vm[exporter].globals)
}

fn import(vm: &mut Vm, this: Pmc, options: Named) -> Result<()> {
    let mut option = |name| options.get(name).map(|value| value.to_pmc(vm)).transpose();
    let (from, to, names) = (option("source")?, option("destination")?, option("globals")?);
    let (from, to) = (source(vm, this, from)?, destination(vm, this, to)?);
    let names = globals(vm, this, names)?;
    if from.is_null() {
        raise!(vm, ErrorKind::InvalidOperation, "source namespace not set");
    }
    super::namespace_pmc::export_to(vm, from, to, names)
}
