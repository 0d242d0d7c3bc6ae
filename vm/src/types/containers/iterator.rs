//! Iterator, the abstract parent of every iterator, and the entries that its children share.

use crate::prelude::*;

pub(crate) struct IteratorType;

impl PmcType for IteratorType {
    fn provides(&self) -> &'static [&'static str] {
        &["iterator"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![next]
    }

    fn instantiate(&self, vm: &mut Vm, _: Kind, _: Option<Value>) -> Result<Pmc> {
        raise!(vm, ErrorKind::InvalidOperation, "Iterator init without aggregate")
    }
}

fn next(vm: &mut Vm, this: Pmc) -> Result<Value> {
    vm.shift(this, Type::Pmc)
}

#[cold]
pub(crate) fn stop_iteration<T>(vm: &mut Vm) -> Result<T> {
    raise!(vm, ErrorKind::OutOfBounds, "StopIteration")
}

/// The entries that an iterator builds on its `elements` and `get_pmc`. Keyed access goes to the
/// aggregate, after the function `$translate`, if any, has changed the key.
macro_rules! iterator_entries {
    ($($translate:path)?) => {
        fn parent(&self) -> Option<Kind> {
            Some(Kind::Iterator)
        }

        fn get_iter(&self, _: &mut Vm, this: Pmc) -> Result<Pmc> {
            Ok(this)
        }

        fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
            self.elements(vm, this)
        }

        fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
            let aggregate = self.get_pmc(vm, this)?;
            $(let key = $translate(vm, this, key)?;)?
            vm.descend(|vm| vm.get_keyed(aggregate, key, want))
        }

        fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
            let aggregate = self.get_pmc(vm, this)?;
            $(let key = $translate(vm, this, key)?;)?
            vm.descend(|vm| vm.exists_keyed(aggregate, key))
        }

        fn defined_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
            let aggregate = self.get_pmc(vm, this)?;
            $(let key = $translate(vm, this, key)?;)?
            vm.descend(|vm| vm.defined_keyed(aggregate, key))
        }
    };
}
pub(crate) use iterator_entries;
