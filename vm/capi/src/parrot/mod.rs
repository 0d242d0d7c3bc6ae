//! Parrot's embedding API. Most of its functions are one op, so they call a sub in `glue.pir`.
//!
//! Its hosts never release a PMC, and compare them by address. So each PMC that one sees gets one
//! handle, which lasts as long as the interpreter.

mod bytecode;
mod interpreters;
mod pmcs;
mod strings;

use crate::Result;
use crate::machine::{Machine, Status};
use crate::pointers::{Items, Out, UserData};
use conure::{Error, FromValue, Handle, Module, Program, Value, Vm};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::OnceLock;

type Pmc = Handle;
/// A String PMC that the host sees only as a string, and so cannot change.
type Str = Handle;
type Octets = Items<u8>;
type Int = std::ffi::c_long;

/// What the `Parrot_PMC` of an interpreter points to.
struct Interpreter {
    machine: Machine,
    tables: RefCell<Tables>,
}

#[derive(Default)]
struct Tables {
    glue: HashMap<&'static str, Handle>,
    by_identity: HashMap<usize, Handle>,
    /// What `Parrot_api_get_result` will report, and the exception behind it.
    outcome: Option<(Error, Handle)>,
    backtraces: HashMap<Handle, String>,
    pointers: HashMap<Handle, (UserData, Int)>,
}

/// One call of the API.
struct Context<'a> {
    vm: &'a mut Vm,
    tables: &'a mut Tables,
    /// The interpreter's own `Parrot_PMC`, which is no handle.
    this: Handle,
}

/// Gives 1 unless `work` fails; `exit 0` is a success.
fn enter(interp: Option<&Interpreter>, work: impl FnOnce(&mut Context<'_>) -> Result<()>) -> Int {
    let Some(interp) = interp else { return 0 };
    let status = interp.machine.enter(|vm| {
        let this = Handle::from_bits(std::ptr::from_ref(interp) as u64);
        let mut context = Context { vm, tables: &mut interp.tables.borrow_mut(), this };
        work(&mut context).or_else(|error| context.record(error))
    });
    (status == Status::OK).into()
}

/// Calls a sub of the glue for its effect.
fn perform(interp: Option<&Interpreter>, name: &'static str, arguments: &[Value<'_>]) -> Int {
    enter(interp, |context| context.glue::<Handle>(name, arguments).map(drop))
}

/// Calls a sub of the glue for its result.
fn obtain<T: FromValue>(
    interp: Option<&Interpreter>,
    name: &'static str,
    arguments: &[Value<'_>],
    out: Out<T>,
) -> Int {
    enter(interp, |context| out.fill(|| context.glue(name, arguments)))
}

impl Context<'_> {
    fn glue<T: FromValue>(&mut self, name: &'static str, arguments: &[Value<'_>]) -> Result<T> {
        let mut arguments = arguments.to_vec();
        for argument in &mut arguments {
            if *argument == Value::Pmc(self.this) {
                *argument = self.glue::<Handle>("interpreter", &[])?.into();
            }
        }
        let results = self.glue_sub(name)?.call(self.vm, &arguments)?;
        Ok(T::from_value(match results.into_iter().next() {
            Some(Value::Pmc(handle)) => self.adopt(handle)?.into(),
            other => other.unwrap_or(Value::Null),
        }))
    }

    fn glue_sub(&mut self, name: &'static str) -> Result<Handle> {
        static GLUE: OnceLock<Module> = OnceLock::new();
        if let Some(&sub) = self.tables.glue.get(name) {
            return Ok(sub);
        }
        if self.tables.glue.is_empty() {
            let source = || Program::new("(Parrot API)", include_str!("glue.pir"));
            let module = GLUE.get().cloned().map_or_else(|| self.vm.assemble(source()), Ok)?;
            self.vm.load(GLUE.get_or_init(|| module))?;
        }
        let sub = self.vm.find_sub(&format!("Conure;ParrotApi;{name}"))?;
        self.tables.glue.insert(name, sub);
        Ok(sub)
    }

    /// Trades a new handle for the one that the host knows its PMC by.
    fn adopt(&mut self, handle: Handle) -> Result<Handle> {
        let known = *self.tables.by_identity.entry(handle.identity(self.vm)?).or_insert(handle);
        if known != handle {
            handle.release(self.vm)?;
        }
        Ok(known)
    }

    fn boxed<'v>(&mut self, value: impl Into<Value<'v>>) -> Result<Handle> {
        let boxed = self.vm.box_value(value)?;
        self.adopt(boxed)
    }

    fn record(&mut self, error: Error) -> Result<()> {
        let exception = match &error {
            Error::Exit(_) => Handle::NULL,
            Error::Exception { backtrace, .. } => {
                let exception = self.vm.last_exception();
                let exception = self.adopt(exception)?;
                let lines = backtrace.iter().map(|line| format!("{line}\n"));
                self.tables.backtraces.insert(exception, lines.collect());
                exception
            }
            other => self.glue("exception", &[other.to_string().into()])?,
        };
        self.tables.outcome = Some((error.clone(), exception));
        if error == Error::Exit(0) { Ok(()) } else { Err(error) }
    }
}
