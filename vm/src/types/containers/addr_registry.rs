//! AddrRegistry: a count for each PMC, by identity. It keeps those PMCs alive.

use super::body_of;
use crate::prelude::*;
use foldhash::HashMap;

#[derive(Default)]
pub(crate) struct Registry {
    counts: HashMap<Pmc, i64>,
}

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        self.counts.trace(tracer);
    }

    fn outside_bytes(&self) -> usize {
        self.counts.capacity() * size_of::<(Pmc, i64)>()
    }
}

impl Registry {
    pub fn add(vm: &mut Vm, registry: Gc<Registry>, pmc: Pmc) {
        let count = vm[registry].count(pmc);
        Registry::set(vm, registry, pmc, count.saturating_add(1));
    }

    pub fn remove(vm: &mut Vm, registry: Gc<Registry>, pmc: Pmc) {
        let count = vm[registry].count(pmc);
        Registry::set(vm, registry, pmc, count.saturating_sub(1));
    }

    fn count(&self, pmc: Pmc) -> i64 {
        self.counts.get(&pmc).copied().unwrap_or(0)
    }

    fn set(vm: &mut Vm, registry: Gc<Registry>, pmc: Pmc, count: i64) {
        if count <= 0 {
            vm[registry].counts.remove(&pmc);
        } else if vm[registry].counts.insert(pmc, count).is_none() {
            vm.heap.note_allocation(size_of::<(Pmc, i64)>());
        }
    }
}

pub(crate) struct AddrRegistryType;

fn registry_and_key(vm: &mut Vm, this: Pmc, key: Value) -> Result<(Gc<Registry>, Pmc)> {
    Ok((body_of(vm, this)?, key.to_core_pmc(vm)))
}

impl PmcType for AddrRegistryType {
    from_elements!(get_bool);

    fn provides(&self) -> &'static [&'static str] {
        &["hash"]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, Registry::default()))
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let registry = body_of::<Registry>(vm, this)?;
        Ok(vm[registry].counts.len() as i64)
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, _: Type) -> Result<Value> {
        let (registry, pmc) = registry_and_key(vm, this, key)?;
        Ok(vm[registry].count(pmc).into())
    }

    /// An int sets the count; anything else adds one to it.
    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (registry, pmc) = registry_and_key(vm, this, key)?;
        match value {
            Value::Int(count) => Registry::set(vm, registry, pmc, count),
            _ => Registry::add(vm, registry, pmc),
        }
        Ok(())
    }

    fn delete_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<()> {
        let (registry, pmc) = registry_and_key(vm, this, key)?;
        Registry::remove(vm, registry, pmc);
        Ok(())
    }
}
