//! ExceptionHandler: a continuation that says which exceptions it catches.

use super::{Continuation, Exception};
use crate::call::Resume;
use crate::pmc::{Invocation, Rest};
use crate::prelude::*;

#[derive(Default, Clone)]
pub(crate) struct ExceptionHandler {
    pub target: Option<Resume>,
    min_severity: i64,
    /// 0 for no limit.
    max_severity: i64,
    only: Option<Vec<i64>>,
    except: Vec<i64>,
}

impl_trace!(ExceptionHandler { target } ignoring { min_severity, max_severity, only, except });

impl ExceptionHandler {
    fn accepts(&self, exception: &Exception) -> bool {
        let is_listed = |kinds: &[i64]| {
            kinds.iter().any(|&kind| {
                kind == exception.kind || kind == exception.kind | ErrorKind::All as i64
            })
        };
        exception.severity >= self.min_severity
            && (self.max_severity <= 0 || exception.severity <= self.max_severity)
            && self.only.as_deref().map_or_else(|| !is_listed(&self.except), is_listed)
    }

    /// Where `handler` goes, if it catches `exception`. A subclass may decide that in PIR.
    pub fn target_for(vm: &mut Vm, handler: Pmc, exception: Pmc) -> Result<Option<Resume>> {
        let catches = match handler.kind() {
            Kind::ExceptionHandler => can_handle(vm, handler, exception)?,
            _ => {
                vm.call_method(handler, "can_handle", &[exception.into()])?
                    .unwrap_or(Value::Int(0))
                    .to_int(vm)?
                    != 0
            }
        };
        Ok(Continuation::target_of(vm, handler).and_then(|target| *target).filter(|_| catches))
    }
}

fn body(vm: &mut Vm, this: Pmc) -> Result<Gc<ExceptionHandler>> {
    vm.built_in_instance(this)
        .data()
        .ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "not an ExceptionHandler"))
}

fn can_handle(vm: &mut Vm, this: Pmc, exception: Pmc) -> Result<bool> {
    let handler = body(vm, this)?;
    Ok(Exception::of(vm, exception).is_some_and(|exception| vm[handler].accepts(&vm[exception])))
}

fn kinds(vm: &mut Vm, values: &[Value]) -> Result<Vec<i64>> {
    values.iter().map(|value| value.to_int(vm)).collect()
}

fn handle_types(vm: &mut Vm, this: Pmc, Rest(types): Rest) -> Result<()> {
    let (handler, only) = (body(vm, this)?, kinds(vm, &types)?);
    vm[handler].only = (!only.is_empty()).then_some(only);
    Ok(())
}

fn handle_types_except(vm: &mut Vm, this: Pmc, Rest(types): Rest) -> Result<()> {
    let handler = body(vm, this)?;
    vm[handler].except = kinds(vm, &types)?;
    Ok(())
}

fn min_severity(vm: &mut Vm, this: Pmc, severity: Option<i64>) -> Result<i64> {
    let handler = body(vm, this)?;
    vm[handler].min_severity = severity.unwrap_or(vm[handler].min_severity);
    Ok(vm[handler].min_severity)
}

fn max_severity(vm: &mut Vm, this: Pmc, severity: Option<i64>) -> Result<i64> {
    let handler = body(vm, this)?;
    vm[handler].max_severity = severity.unwrap_or(vm[handler].max_severity);
    Ok(vm[handler].max_severity)
}

pub(crate) struct ExceptionHandlerType;

impl PmcType for ExceptionHandlerType {
    fn parent(&self) -> Option<Kind> {
        Some(Kind::Continuation)
    }

    fn methods(&self) -> &'static [Method] {
        methods![can_handle, handle_types, handle_types_except, min_severity, max_severity]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let only = match initializer {
            Some(Value::Pmc(key)) => {
                vm.key_parts(key).map(|parts| kinds(vm, &parts)).transpose()?
            }
            Some(only) => Some(vec![only.to_int(vm)?]),
            None => None,
        };
        Ok(vm.new_data(kind, ExceptionHandler { only, ..ExceptionHandler::default() }))
    }

    fn get_bool(&self, _: &mut Vm, _: Pmc) -> Result<bool> {
        Ok(true)
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, values: &mut Arguments) -> Result<Invocation> {
        Continuation::enter(vm, this, values)
    }
}
