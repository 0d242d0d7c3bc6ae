//! ExceptionHandler: a continuation that says which exceptions it catches.
//!
//! Generated code makes one for each loop and routine, so its body needs no destructor.

use super::continuation::{self, continuation_entries};
use super::{Continuation, Exception, invocant};
use crate::call::{Home, Point, Resume};
use crate::code::Instruction;
use crate::pmc::{Access, Invocation};
use crate::prelude::*;
use crate::types::containers::{body_of, provides, unsupported};

const FEW_TYPES: usize = 3;

/// A list of exception types.
#[derive(Clone, Copy)]
enum Types {
    Few(u8, [i64; FEW_TYPES]),
    /// A FixedIntegerArray that nothing else refers to.
    Many(Pmc),
}

impl Default for Types {
    fn default() -> Types {
        Types::Few(0, [0; FEW_TYPES])
    }
}

impl Trace for Types {
    fn trace(&self, tracer: &mut Tracer) {
        if let Types::Many(array) = self {
            array.trace(tracer);
        }
    }
}

impl Types {
    fn new(vm: &mut Vm, values: &[Value]) -> Result<Types> {
        if values.len() > FEW_TYPES {
            let types = values.iter().map(|value| value.to_int(vm)).collect::<Result<Vec<_>>>()?;
            return Array::from_slice(vm, Kind::FixedIntegerArray, &types).map(Types::Many);
        }
        let mut types = [0; FEW_TYPES];
        for (slot, value) in types.iter_mut().zip(values) {
            *slot = value.to_int(vm)?;
        }
        Ok(Types::Few(values.len() as u8, types))
    }

    fn items<'a>(&'a self, vm: &'a Vm) -> &'a [i64] {
        match self {
            Types::Few(count, types) => &types[..usize::from(*count)],
            Types::Many(array) => array.array().map_or(&[], |array| array.items(vm)),
        }
    }
}

#[derive(Default, Clone, Copy)]
pub(crate) struct ExceptionHandler {
    pub target: Option<Resume>,
    min_severity: i64,
    /// 0 for no limit.
    max_severity: i64,
    /// If this is empty, it catches all but `except`.
    only: Types,
    except: Types,
    /// What the program has stored as its int value.
    mark: i64,
}

impl_trace!(ExceptionHandler { target, only, except } ignoring { min_severity, max_severity, mark });

impl ExceptionHandler {
    /// The PMC for a handler that was installed as a label.
    pub fn for_label(vm: &mut Vm, home: Option<Gc<Home>>, pc: *const Instruction) -> Result<Pmc> {
        let types =
            home.iter().flat_map(|&home| vm[vm[home].routine].lowered().types_caught_at(pc));
        let types: Vec<Value> = types.map(|&ty| ty.into()).collect();
        let (target, only) = (Some(Resume { home, point: Point::At(pc) }), Types::new(vm, &types)?);
        let handler = ExceptionHandler { target, only, ..ExceptionHandler::default() };
        Ok(vm.new_data(Kind::ExceptionHandler, handler))
    }

    fn accepts(&self, vm: &Vm, exception: &Exception) -> bool {
        let has = |types| exception.is_among(types);
        let only = self.only.items(vm);
        exception.severity >= self.min_severity
            && (self.max_severity <= 0 || exception.severity <= self.max_severity)
            && if only.is_empty() { !has(self.except.items(vm)) } else { has(only) }
    }

    /// Where `handler` goes, if it catches `exception`. A subclass may decide that in PIR.
    pub fn target_for(vm: &mut Vm, handler: Pmc, exception: Pmc) -> Result<Option<Resume>> {
        let catches = match handler.kind() {
            Kind::ExceptionHandler => can_handle(vm, handler, exception)?,
            _ => {
                let answer = vm.call_method(handler, "can_handle", &[exception.into()])?;
                answer.unwrap_or(Value::Int(0)).to_int(vm)? != 0
            }
        };
        Ok(Continuation::target_of(vm, handler).and_then(|target| *target).filter(|_| catches))
    }
}

fn can_handle(vm: &mut Vm, this: Pmc, exception: Pmc) -> Result<bool> {
    let handler = invocant::<ExceptionHandler>(vm, this)?;
    let exception = Exception::of(vm, exception);
    Ok(exception.is_some_and(|exception| vm[handler].accepts(vm, &vm[exception])))
}

/// A method that takes any number of types. It reads them in place, where `Rest` would allocate.
fn set_types(
    vm: &mut Vm,
    arguments: &mut Arguments,
    list: fn(&mut ExceptionHandler) -> &mut Types,
) -> Result<()> {
    let Some((this, types)) = arguments.positional.split_first() else {
        return Err(vm.too_few_arguments(0, 1));
    };
    let (this, types) = (this.to_pmc(vm)?, Types::new(vm, types)?);
    let handler = invocant(vm, this)?;
    *list(&mut vm[handler]) = types;
    arguments.clear();
    Ok(())
}

fn min_severity(vm: &mut Vm, this: Pmc, severity: Option<i64>) -> Result<i64> {
    let handler = invocant::<ExceptionHandler>(vm, this)?;
    vm[handler].min_severity = severity.unwrap_or(vm[handler].min_severity);
    Ok(vm[handler].min_severity)
}

fn max_severity(vm: &mut Vm, this: Pmc, severity: Option<i64>) -> Result<i64> {
    let handler = invocant::<ExceptionHandler>(vm, this)?;
    vm[handler].max_severity = severity.unwrap_or(vm[handler].max_severity);
    Ok(vm[handler].max_severity)
}

/// The types that an initializer lists: a Key, an array, or a single one.
fn listed_types(vm: &mut Vm, initializer: Value) -> Result<Types> {
    match initializer {
        Value::Pmc(key) if let Some(parts) = vm.key_parts(key) => Types::new(vm, &parts),
        Value::Pmc(array) if provides(vm, array, "array")? => vm.with_arguments(|vm, items| {
            vm.flatten(array, items)?;
            Types::new(vm, &items.positional)
        }),
        only => Types::new(vm, &[only]),
    }
}

pub(crate) struct ExceptionHandlerType;

impl PmcType for ExceptionHandlerType {
    continuation_entries!();

    fn parent(&self) -> Option<Kind> {
        Some(Kind::Continuation)
    }

    fn methods(&self) -> &'static [Method] {
        static METHODS: [Method; 5] = {
            let typed: &[Method] = methods![can_handle, min_severity, max_severity];
            let only = Method {
                name: "handle_types",
                call: |vm, arguments| set_types(vm, arguments, |handler| &mut handler.only),
                #[cfg(test)]
                rust_types: || (vec!["Pmc", "Rest"], "()"),
            };
            let except = Method {
                name: "handle_types_except",
                call: |vm, arguments| set_types(vm, arguments, |handler| &mut handler.except),
                #[cfg(test)]
                rust_types: only.rust_types,
            };
            [only, except, typed[0], typed[1], typed[2]]
        };
        &METHODS
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let only = initializer.map_or(Ok(Types::default()), |types| listed_types(vm, types))?;
        Ok(vm.new_data(kind, ExceptionHandler { only, ..ExceptionHandler::default() }))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        body_of::<ExceptionHandler>(vm, this).map(|handler| vm.new_data(this.kind(), vm[handler]))
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        body_of::<ExceptionHandler>(vm, this).map(|handler| vm[handler].mark)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let Value::Int(mark) = value else {
            return unsupported(vm, this, Access::SetNative(value.ty()));
        };
        body_of::<ExceptionHandler>(vm, this).map(|handler| vm[handler].mark = mark)
    }

    fn get_attribute(&self, vm: &mut Vm, this: Pmc, _: Pmc, name: Str) -> Result<Pmc> {
        let handler = body_of(vm, this).map(|handler: Gc<ExceptionHandler>| vm[handler])?;
        let types = match () {
            () if name == "handled_types" => handler.only,
            () if name == "handled_types_except" => handler.except,
            () if name == "min_severity" => {
                return Ok(vm.new_int(Kind::Integer, handler.min_severity));
            }
            () if name == "max_severity" => {
                return Ok(vm.new_int(Kind::Integer, handler.max_severity));
            }
            () => return continuation::attribute(vm, this, name),
        };
        match types.items(vm).to_vec() {
            types if types.is_empty() => Ok(Pmc::NULL),
            types => Array::from_slice(vm, Kind::ResizableIntegerArray, &types),
        }
    }
}
