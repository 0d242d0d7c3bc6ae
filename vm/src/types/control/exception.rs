//! Exception. Generated code makes one for each `return`, so its body needs no destructor.

use super::{CallContext, annotations, invocant, no_such_attribute};
use crate::call::{Resume, View};
use crate::constants::Severity;
use crate::pmc::Access;
use crate::prelude::*;
use crate::types::containers::{body_of, provides, unsupported};

#[derive(Default, Clone, Copy)]
pub(crate) struct Exception {
    pub message: Str,
    pub payload: Pmc,
    pub kind: i64,
    pub severity: i64,
    pub exit_code: i64,
    pub handled: i64,
    pub resume: Pmc,
    /// Where it was thrown, if its handler may want to know.
    pub thrower: Option<Resume>,
    /// The handler that caught it last, by its serial, and as a PMC if it is one.
    pub caught_by: Option<u64>,
    pub handler: Pmc,
    /// What the program has stored. The VM takes no notice of these.
    pub id: i64,
    pub birthtime: f64,
    pub backtrace: Pmc,
}

impl_trace!(Exception { message, payload, resume, thrower, handler, backtrace } ignoring {
    kind, severity, exit_code, handled, caught_by, id, birthtime
});

impl Exception {
    pub fn create(vm: &mut Vm, severity: i64, kind: i64, message: Str) -> Pmc {
        vm.new_data(Kind::Exception, Exception { message, kind, severity, ..Exception::default() })
    }

    /// A new plain Exception, or a copy of it in the class that the current HLL uses instead.
    #[inline]
    pub fn for_hll(vm: &mut Vm, plain: Pmc) -> Result<Pmc> {
        let Some(class) = vm.hll_type(Kind::Exception) else { return Ok(plain) };
        let mapped = vm.instantiate_class(class, None)?;
        let Some((from, to)) = Exception::of(vm, plain).zip(Exception::of(vm, mapped)) else {
            return Ok(plain);
        };
        vm[to] = vm[from];
        Ok(mapped)
    }

    /// The body of an Exception, or of an instance of a subclass.
    #[inline]
    pub fn of(vm: &Vm, pmc: Pmc) -> Option<Gc<Exception>> {
        vm.built_in_instance(pmc).data()
    }

    /// Whether a list has its type, or the one that stands for all errors or all control exceptions.
    #[inline]
    pub fn is_among(&self, types: &[i64]) -> bool {
        types.iter().any(|&ty| ty == self.kind || ty == self.kind | ErrorKind::All as i64)
    }

    fn thrower(vm: &mut Vm, this: Pmc) -> Result<Option<View>> {
        let exception = invocant::<Exception>(vm, this)?;
        Ok(vm[exception].thrower.and_then(|thrower| View::of_resume(vm, thrower)))
    }
}

/// The fields that an initializer can set.
const INITIALIZED: [&str; 6] = ["type", "severity", "exit_code", "message", "payload", "resume"];

fn field(vm: &mut Vm, this: Pmc, name: Str) -> Result<Value> {
    let data = body_of::<Exception>(vm, this)?;
    let exception = &vm[data];
    Ok(match () {
        () if name == "payload" => exception.payload.into(),
        () if name == "type" => exception.kind.into(),
        () if name == "message" => ExceptionType.get_string(vm, this)?.into(),
        () if name == "severity" => exception.severity.into(),
        () if name == "resume" => exception.resume.into(),
        () if name == "exit_code" => exception.exit_code.into(),
        () if name == "handled" => exception.handled.into(),
        () if name == "handler" => exception.handler.into(),
        () if name == "backtrace" => exception.backtrace.into(),
        () if name == "birthtime" => exception.birthtime.into(),
        () if name == "thrower" => Exception::thrower(vm, this)?
            .map_or(Pmc::NULL, |thrower| CallContext::showing(vm, thrower))
            .into(),
        () => return Err(refuse_field(vm, "get", name)),
    })
}

fn set_field(vm: &mut Vm, this: Pmc, name: Str, value: Value) -> Result<()> {
    let data = body_of::<Exception>(vm, this)?;
    match () {
        () if name == "payload" => vm[data].payload = value.to_pmc(vm)?,
        () if name == "type" => vm[data].kind = value.to_int(vm)?,
        () if name == "message" => vm[data].message = value.to_str(vm)?,
        () if name == "severity" => vm[data].severity = value.to_int(vm)?,
        () if name == "resume" => vm[data].resume = value.to_pmc(vm)?,
        () if name == "exit_code" => vm[data].exit_code = value.to_int(vm)?,
        () if name == "handled" => vm[data].handled = value.to_int(vm)?,
        () if name == "handler" => vm[data].handler = value.to_pmc(vm)?,
        () if name == "backtrace" => vm[data].backtrace = value.to_pmc(vm)?,
        () if name == "birthtime" => vm[data].birthtime = value.to_num(vm)?,
        () => return Err(refuse_field(vm, "set", name)),
    }
    Ok(())
}

#[cold]
fn refuse_field(vm: &mut Vm, verb: &str, name: Str) -> Unwind {
    if name == "handler_ctx" || name == "handlers_left" || name == "thrower" {
        return vm.error(ErrorKind::InvalidOperation, message!("Can't {verb} attribute '{name}'"));
    }
    no_such_attribute(vm, name)
}

/// An Exception with the fields of another, or of a hash; anything else is its message.
#[cold]
fn initialized_from(vm: &mut Vm, source: Pmc) -> Result<Pmc> {
    let this = Exception::create(vm, Severity::Error as i64, 0, Str::NULL);
    let is_exception = Exception::of(vm, source).is_some();
    if !is_exception && !provides(vm, source, "hash")? {
        let name = vm.str("message");
        return set_field(vm, this, name, source.into()).map(|()| this);
    }
    for name in INITIALIZED {
        let name = vm.str(name);
        if is_exception || vm.exists_keyed(source, name.into())? {
            let value = vm.get_keyed(source, name.into(), Type::Pmc)?;
            set_field(vm, this, name, value)?;
        }
    }
    Ok(this)
}

/// Those in force where it was thrown: a Hash of them all, or the one with this key.
fn thrower_annotations(vm: &mut Vm, this: Pmc, key: Option<Str>) -> Result<Pmc> {
    let thrower = Exception::thrower(vm, this)?;
    match key {
        Some(key) => annotations::annotation(vm, thrower, key),
        None => annotations::annotations(vm, thrower),
    }
}

fn backtrace(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let start = Exception::thrower(vm, this)?.or(vm.running());
    annotations::backtrace(vm, start)
}

/// An array with one string, which has a line for each frame.
fn backtrace_strings(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let start = Exception::thrower(vm, this)?.or(vm.running());
    let lines = start.map(|start| vm.describe_calls(start)).unwrap_or_default();
    let text = vm.str(&(lines.join("\n") + "\n"));
    let text = vm.new_str(Kind::String, text);
    Array::from_slice(vm, Kind::ResizablePMCArray, &[text])
}

pub(crate) struct ExceptionType;

impl PmcType for ExceptionType {
    fn provides(&self) -> &'static [&'static str] {
        &["Exception"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![thrower_annotations as "annotations", backtrace, backtrace_strings]
    }

    fn instantiate(&self, vm: &mut Vm, _: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let kind = match initializer {
            Some(Value::Pmc(source)) => return initialized_from(vm, source),
            Some(kind) => kind.to_int(vm)?,
            None => 0,
        };
        Ok(Exception::create(vm, Severity::Error as i64, kind, Str::NULL))
    }

    /// The clone has a payload of its own, and has never been thrown.
    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let Exception { id, kind, severity, exit_code, message, mut payload, .. } =
            body_of(vm, this).map(|data: Gc<Exception>| vm[data])?;
        if !payload.is_null() {
            payload = vm.descend(|vm| vm.clone_pmc(payload))?;
        }
        let rest = Exception::default();
        let clone = Exception { id, kind, severity, exit_code, message, payload, ..rest };
        Ok(vm.new_data(Kind::Exception, clone))
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        let (own, Some(other)) = (body_of::<Exception>(vm, this)?, Exception::of(vm, other)) else {
            return Ok(false);
        };
        let plain = |it: Exception| (it.id, it.kind, it.severity, it.exit_code, it.message);
        let payloads = (vm[own].payload, vm[other].payload);
        if plain(vm[own]) != plain(vm[other]) || payloads.0.is_null() != payloads.1.is_null() {
            return Ok(false);
        }
        Ok(payloads.0 == payloads.1 || vm.descend(|vm| vm.is_equal(payloads.0, payloads.1))?)
    }

    fn get_bool(&self, _: &mut Vm, _: Pmc) -> Result<bool> {
        Ok(true)
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        body_of::<Exception>(vm, this).map(|data| vm[data].id)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let data = body_of::<Exception>(vm, this)?;
        Ok(vm[data].message.non_null().unwrap_or_else(|| vm.empty_str()))
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let data = body_of::<Exception>(vm, this)?;
        match value {
            Value::Int(id) => vm[data].id = id,
            Value::Num(birthtime) => vm[data].birthtime = birthtime.get(),
            Value::Str(message) => vm[data].message = message,
            Value::Pmc(_) => return unsupported(vm, this, Access::SetNative(Type::Pmc)),
        }
        Ok(())
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        let name = key.to_str(vm)?;
        match field(vm, this, name)? {
            Value::Pmc(unset) if unset.is_null() && want == Type::Str => {
                raise!(vm, ErrorKind::AttribNotFound, "No such string attribute '{name}'")
            }
            value => Ok(value),
        }
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let name = key.to_str(vm)?;
        set_field(vm, this, name, value)
    }

    fn get_attribute(&self, vm: &mut Vm, this: Pmc, _: Pmc, name: Str) -> Result<Pmc> {
        Ok(field(vm, this, name)?.to_core_pmc(vm))
    }

    fn set_attribute(&self, vm: &mut Vm, this: Pmc, _: Pmc, name: Str, value: Pmc) -> Result<()> {
        set_field(vm, this, name, value.into())
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        let Exception { message, payload, kind, severity, exit_code, handled, id, .. } =
            body_of(vm, this).map(|data: Gc<Exception>| vm[data])?;
        let numbers = [kind, severity, exit_code, handled, id].map(Value::Int);
        Ok([message.into(), payload.into()].into_iter().chain(numbers).collect())
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        let exception = Exception {
            message: fields.take(vm)?,
            payload: fields.take(vm)?,
            kind: fields.take(vm)?,
            severity: fields.take(vm)?,
            exit_code: fields.take(vm)?,
            handled: fields.take(vm)?,
            id: if fields.is_empty() { 0 } else { fields.take(vm)? },
            ..Exception::default()
        };
        Ok(vm.new_data(kind, exception))
    }
}
