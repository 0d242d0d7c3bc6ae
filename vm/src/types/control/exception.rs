//! Exception.

use crate::call::Resume;
use crate::prelude::*;

#[derive(Default, Clone)]
pub(crate) struct Exception {
    /// A string, or any PMC.
    pub message: Value,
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
}

impl_trace!(Exception { message, payload, resume, thrower, handler } ignoring { kind, severity, exit_code, handled, caught_by });

impl Exception {
    pub fn create(vm: &mut Vm, severity: i64, kind: i64, message: Str) -> Pmc {
        vm.new_data(
            Kind::Exception,
            Exception { message: message.into(), kind, severity, ..Exception::default() },
        )
    }

    /// The body of an Exception, or of an instance of a subclass.
    #[inline]
    pub fn of(vm: &Vm, pmc: Pmc) -> Option<Gc<Exception>> {
        vm.built_in_instance(pmc).data()
    }

    /// The message, without running PIR.
    pub fn message_text(&self) -> String {
        match self.message {
            Value::Str(text) => text.to_string(),
            Value::Pmc(pmc) => pmc.str().unwrap_or_default().to_string(),
            Value::Int(int) => int.to_string(),
            Value::Num(num) => num.to_string(),
        }
    }
}

fn body(vm: &mut Vm, this: Pmc) -> Result<Gc<Exception>> {
    Exception::of(vm, this).ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "not an Exception"))
}

fn field(vm: &mut Vm, this: Pmc, name: Str) -> Result<Value> {
    let data = body(vm, this)?;
    let exception = &vm[data];
    Ok(match () {
        () if name == "payload" => exception.payload.into(),
        () if name == "type" => exception.kind.into(),
        () if name == "message" => exception.message,
        () if name == "severity" => exception.severity.into(),
        () if name == "resume" => exception.resume.into(),
        () if name == "exit_code" => exception.exit_code.into(),
        () if name == "handled" => exception.handled.into(),
        () if name == "handler" => exception.handler.into(),
        () => raise!(vm, ErrorKind::AttribNotFound, "No such attribute '{name}'"),
    })
}

fn set_field(vm: &mut Vm, this: Pmc, name: Str, value: Value) -> Result<()> {
    let data = body(vm, this)?;
    match () {
        () if name == "payload" => vm[data].payload = value.to_pmc(vm)?,
        () if name == "type" => vm[data].kind = value.to_int(vm)?,
        () if name == "message" => vm[data].message = value.to_str(vm)?.into(),
        () if name == "severity" => vm[data].severity = value.to_int(vm)?,
        () if name == "resume" => vm[data].resume = value.to_pmc(vm)?,
        () if name == "exit_code" => vm[data].exit_code = value.to_int(vm)?,
        () if name == "handled" => vm[data].handled = value.to_int(vm)?,
        () => raise!(vm, ErrorKind::AttribNotFound, "No such attribute '{name}'"),
    }
    Ok(())
}

pub(crate) struct ExceptionType;

impl PmcType for ExceptionType {
    fn provides(&self) -> &'static [&'static str] {
        &["Exception"]
    }

    fn instantiate(&self, vm: &mut Vm, _: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(Exception::create(vm, crate::constants::Severity::Error as i64, 0, Str::NULL))
    }

    fn get_bool(&self, _: &mut Vm, _: Pmc) -> Result<bool> {
        Ok(true)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let data = body(vm, this)?;
        vm[data].message.to_str(vm)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let data = body(vm, this)?;
        vm[data].message = value;
        Ok(())
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, _: Type) -> Result<Value> {
        let name = key.to_str(vm)?;
        field(vm, this, name)
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let name = key.to_str(vm)?;
        set_field(vm, this, name, value)
    }

    fn get_attribute(&self, vm: &mut Vm, this: Pmc, _: Pmc, name: Str) -> Result<Pmc> {
        field(vm, this, name)?.to_pmc(vm)
    }

    fn set_attribute(&self, vm: &mut Vm, this: Pmc, _: Pmc, name: Str, value: Pmc) -> Result<()> {
        set_field(vm, this, name, value.into())
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        let data = body(vm, this)?;
        let Exception { message, payload, kind, severity, exit_code, handled, .. } = vm[data];
        let numbers = [kind, severity, exit_code, handled].map(Value::Int);
        Ok([message, payload.into()].into_iter().chain(numbers).collect())
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        let exception = Exception {
            message: fields.value(vm)?,
            payload: fields.take(vm)?,
            kind: fields.take(vm)?,
            severity: fields.take(vm)?,
            exit_code: fields.take(vm)?,
            handled: fields.take(vm)?,
            ..Exception::default()
        };
        Ok(vm.new_data(kind, exception))
    }
}
