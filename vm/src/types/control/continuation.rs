//! Continuation: a frame and a point in it, which can be entered any number of times.

use super::{CallContext, ExceptionHandler};
use crate::call::{Resume, View};
use crate::pmc::Invocation;
use crate::prelude::*;

pub(crate) struct Continuation {
    pub target: Option<Resume>,
    /// The sub that was running when `new` made it.
    maker: Pmc,
}

impl_trace!(Continuation { target, maker });

impl Continuation {
    pub fn create(vm: &mut Vm, target: Option<Resume>) -> Pmc {
        vm.new_data(Kind::Continuation, Continuation { target, maker: Pmc::NULL })
    }

    /// The continuation to which a call returns, or null.
    pub fn of_return(vm: &mut Vm, call: View) -> Pmc {
        call.continuation(vm).map_or(Pmc::NULL, |target| Continuation::create(vm, Some(target)))
    }

    /// Where a Continuation or ExceptionHandler goes, or an instance of a subclass.
    pub fn target_of(vm: &mut Vm, pmc: Pmc) -> Option<&mut Option<Resume>> {
        let pmc = vm.built_in_instance(pmc);
        match pmc.data::<ExceptionHandler>() {
            Some(handler) => Some(&mut vm[handler].target),
            None => pmc.data::<Continuation>().map(|continuation| &mut vm[continuation].target),
        }
    }
}

fn target(vm: &mut Vm, pmc: Pmc) -> Option<Resume> {
    Continuation::target_of(vm, pmc).and_then(|target| *target)
}

fn target_view(vm: &mut Vm, pmc: Pmc) -> Option<View> {
    let target = target(vm, pmc)?;
    View::of_resume(vm, target)
}

/// The sub in which it carries on.
fn caller(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let maker = vm.built_in_instance(this).data::<Continuation>().map(|body| vm[body].maker);
    Ok(target_view(vm, this).map(|view| view.sub(vm)).or(maker).unwrap_or_default())
}

/// Where that sub returns to.
fn continuation(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    Ok(target_view(vm, this).map_or(Pmc::NULL, |view| Continuation::of_return(vm, view)))
}

pub(super) fn attribute(vm: &mut Vm, this: Pmc, name: Str) -> Result<Pmc> {
    if name != "to_ctx" {
        return Err(super::no_such_attribute(vm, name));
    }
    Ok(target_view(vm, this).map_or(Pmc::NULL, |view| CallContext::showing(vm, view)))
}

/// The entries that ExceptionHandler shares.
macro_rules! continuation_entries {
    () => {
        fn defined(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
            Ok(Continuation::target_of(vm, this).is_some_and(|target| target.is_some()))
        }

        fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
            self.defined(vm, this)
        }

        fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
            Ok(super::continuation::describe(vm, this))
        }

        fn invoke(&self, vm: &mut Vm, this: Pmc, values: &mut Arguments) -> Result<Invocation> {
            Err(super::continuation::enter(vm, this, values))
        }
    };
}
pub(super) use continuation_entries;

pub(super) fn describe(vm: &mut Vm, this: Pmc) -> Str {
    let place =
        target_view(vm, this).map(|view| vm.describe_place(view.routine(vm), view.source(vm)));
    vm.str(&place.map(|place| format!("called from Sub {place}")).unwrap_or_default())
}

pub(super) fn enter(vm: &mut Vm, this: Pmc, values: &mut Arguments) -> Unwind {
    match target(vm, this) {
        Some(target) => vm.jump(target, values),
        None => {
            vm.error(ErrorKind::InvalidOperation, "Continuation invoked without initialization")
        }
    }
}

pub(crate) struct ContinuationType;

impl PmcType for ContinuationType {
    continuation_entries!();

    fn provides(&self) -> &'static [&'static str] {
        &["invokable"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![caller, continuation]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let target = match initializer {
            Some(Value::Pmc(other)) => target(vm, other),
            _ => None,
        };
        let maker = vm.running().map_or(Pmc::NULL, |view| view.sub(vm));
        Ok(vm.new_data(kind, Continuation { target, maker }))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        self.instantiate(vm, this.kind(), Some(this.into()))
    }

    fn get_attribute(&self, vm: &mut Vm, this: Pmc, _: Pmc, name: Str) -> Result<Pmc> {
        attribute(vm, this, name)
    }
}
