//! Continuation: a frame and a point in it, which can be entered any number of times.

use super::ExceptionHandler;
use crate::call::Resume;
use crate::pmc::Invocation;
use crate::prelude::*;

pub(crate) struct Continuation {
    pub target: Option<Resume>,
}

impl_trace!(Continuation { target });

impl Continuation {
    pub fn create(vm: &mut Vm, target: Option<Resume>) -> Pmc {
        vm.new_data(Kind::Continuation, Continuation { target })
    }

    /// Where a Continuation or ExceptionHandler goes, or an instance of a subclass.
    pub fn target_of(vm: &mut Vm, pmc: Pmc) -> Option<&mut Option<Resume>> {
        let pmc = vm.built_in_instance(pmc);
        match pmc.data::<ExceptionHandler>() {
            Some(handler) => Some(&mut vm[handler].target),
            None => pmc.data::<Continuation>().map(|continuation| &mut vm[continuation].target),
        }
    }

    pub(super) fn enter(vm: &mut Vm, this: Pmc, values: &mut Arguments) -> Result<Invocation> {
        let Some(&mut Some(target)) = Continuation::target_of(vm, this) else {
            raise!(vm, ErrorKind::InvalidOperation, "Continuation invoked without initialization");
        };
        Err(vm.jump(target, values))
    }
}

pub(crate) struct ContinuationType;

impl PmcType for ContinuationType {
    fn provides(&self) -> &'static [&'static str] {
        &["invokable"]
    }

    fn instantiate(&self, vm: &mut Vm, _: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let target = match initializer {
            Some(Value::Pmc(other)) => {
                Continuation::target_of(vm, other).and_then(|target| *target)
            }
            _ => None,
        };
        Ok(Continuation::create(vm, target))
    }

    fn get_bool(&self, _: &mut Vm, _: Pmc) -> Result<bool> {
        Ok(true)
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, values: &mut Arguments) -> Result<Invocation> {
        Continuation::enter(vm, this, values)
    }
}
