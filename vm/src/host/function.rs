//! Host functions: Rust closures that PIR calls like subs.
//!
//! A running one has its closure, arguments and results rooted in `Host`, and the Rust code that
//! calls it holds nothing else. So it can call back in, and everything else can be collected.

use super::call::Slots;
use super::{Handle, Raw, Value, misuse};
use crate::Error;
use crate::call::{Link, Signature as Interned, Throw};
use crate::constants::Check;
use crate::error::{HostResult, Pending};
use crate::pmc::Invocation;
use crate::prelude::*;
use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

type Body = dyn Fn(&mut Call<'_>) -> HostResult<()> + Send;

pub(crate) struct Function {
    params: Interned,
    returns: Interned,
    body: Box<Body>,
}
impl_trace!(Function {} ignoring { params, returns, body });

/// One call of a function made by [`Vm::function_with`].
pub struct Call<'a> {
    vm: &'a mut Vm,
    tag: u64,
    params: Interned,
    returns: Interned,
    /// Where its arguments start in `Host::values`. Its results follow them.
    first: usize,
    stays_on_its_thread: PhantomData<*const ()>,
}

/// Frames of the interpreter still point into the VM, so nothing can safely go on, not even a panic.
#[cold]
pub(super) fn lost_vm() -> ! {
    eprintln!("conure: a host function dropped or replaced the VM that called it");
    std::process::abort()
}

impl Call<'_> {
    /// The VM that made the call, for calling back in.
    #[inline]
    pub fn vm(&mut self) -> &mut Vm {
        if self.vm.host.tag != self.tag {
            lost_vm();
        }
        self.vm
    }

    /// How many arguments and results the function's signature has.
    #[inline]
    pub fn arity(&self) -> (usize, usize) {
        (self.params.entries.len(), self.returns.entries.len())
    }

    /// Gives each argument to `receive`, with its index, converted as the signature says.
    #[inline(always)]
    pub fn arguments(&mut self, mut receive: impl FnMut(usize, Value<'_>)) {
        self.vm();
        for index in 0..self.params.entries.len() {
            let raw = self.vm.host.values[self.first + index];
            receive(index, self.vm.export(&raw));
        }
    }

    /// Sets the results: `result` gives the one at an index, which must have the type that it is
    /// told. Without this, they are zero or null.
    #[inline(always)]
    pub fn set_results<'v>(
        &mut self,
        mut result: impl FnMut(usize, Type) -> Value<'v>,
    ) -> HostResult<()> {
        self.vm();
        let first = self.first + self.params.entries.len();
        for (index, entry) in self.returns.entries.iter().enumerate() {
            let raw = self.vm.import_as(result(index, entry.ty), entry.ty)?;
            self.vm.host.values[first + index] = raw;
        }
        Ok(())
    }
}

impl Handle {
    /// What a host function returns to throw this Exception.
    pub fn throw(self, vm: &mut Vm) -> Error {
        match vm.host.pmc(self) {
            Ok(pmc) if crate::types::control::Exception::of(vm, pmc).is_some() => {
                vm.describe_uncaught(pmc)
            }
            Ok(_) => misuse(format_args!("Not a throwable object")),
            Err(error) => error,
        }
    }
}

impl Vm {
    /// Like [`Vm::function`], with a signature as [`Vm::signature`] spells it. The function receives
    /// what is before the arrow, and passes back the rest.
    pub fn function_with(
        &mut self,
        signature: &str,
        body: impl Fn(&mut Call<'_>) -> HostResult<()> + Send + 'static,
    ) -> HostResult<Handle> {
        let (params, returns) = self.parse_signature(signature, false)?;
        Ok(self.new_function(params, returns, Box::new(body)))
    }

    pub(super) fn new_function(
        &mut self,
        params: Interned,
        returns: Interned,
        body: Box<Body>,
    ) -> Handle {
        let pmc = self.new_data(Kind::HostFunction, Function { params, returns, body });
        self.host.hold(pmc)
    }

    /// The body of a host function whose parameters need no binding to these arguments.
    #[inline]
    pub(crate) fn host_function_taking(
        &self,
        callee: Pmc,
        arguments: Interned,
    ) -> Option<Gc<Function>> {
        let function =
            (callee.kind() == Kind::HostFunction).then(|| callee.data::<Function>())??;
        (self[function].params == arguments).then_some(function)
    }

    /// # Safety
    /// The slots from `first` on hold the function's parameters.
    #[inline(never)]
    pub(crate) unsafe fn call_host_function(
        &mut self,
        function: Gc<Function>,
        first: *const u64,
        link: Link,
    ) -> Result<()> {
        let Function { params, returns, .. } = self[function];
        // SAFETY: the caller's promise.
        let start = unsafe { self.run_function(function, first)? };
        if returns.id.single_type().is_some() {
            let result = self.host.values[start + params.entries.len()];
            self.host.values.truncate(start);
            let place = self.vacate(link);
            return self.deliver_one(place, result);
        }
        self.with_arguments(|vm, results| {
            vm.take_results(function, start, results)?;
            let place = vm.vacate(link);
            vm.deliver(place, results)
        })
    }

    /// On success, leaves the arguments and results in `Host::values`, from the index that it gives.
    ///
    /// # Safety
    /// As for `call_host_function`.
    #[inline(always)]
    unsafe fn run_function(&mut self, function: Gc<Function>, slots: *const u64) -> Result<usize> {
        // The host may write to the same place.
        if self.has_waiting_output() {
            self.flush_all()?;
        }
        let Function { params, returns, .. } = self[function];
        let (host, doors) = (&mut self.host, self.doors.count());
        let (tag, first) = (host.tag, host.values.len());
        for (index, entry) in params.entries.iter().enumerate() {
            // SAFETY: the caller's promise.
            host.values.push(unsafe { Raw::from_bits(entry.ty, slots.add(index).read()) });
        }
        returns.entries.iter().for_each(|entry| host.values.push(Raw::zero(entry.ty)));
        host.running.push(function);
        host.exception = Pmc::NULL;

        // SAFETY: `running` keeps the function alive, and nothing changes it.
        let body = unsafe { &(*function.as_ptr()).body };
        let mut call =
            Call { vm: self, tag, params, returns, first, stays_on_its_thread: PhantomData };
        let outcome = catch_unwind(AssertUnwindSafe(|| body(&mut call)));
        call.vm();

        self.host.running.pop();
        self.host.release_scoped();
        if let Ok(Ok(())) = outcome {
            std::mem::forget(outcome);
            return Ok(first);
        }
        self.host.values.truncate(first);
        Err(self.function_failed(outcome, doors))
    }

    #[cold]
    fn function_failed(
        &mut self,
        outcome: std::thread::Result<HostResult<()>>,
        doors: usize,
    ) -> Unwind {
        let error = match outcome {
            // The VM itself panicked, and its frames were left half unwound.
            Err(panic) if self.doors.count() != doors => resume_unwind(panic),
            Err(panic) => {
                Error::exception(format!("a host function panicked: {}", text_of(&*panic)))
            }
            Ok(outcome) => outcome.expect_err("only a failure comes here"),
        };
        let exception = self.host.exception;
        match error {
            Error::Exit(status) => self.unwind(Pending::Exit(status)),
            Error::Stopped { reason, .. } => self.unwind(Pending::Stopped(reason)),
            Error::Exception { message, .. } if self.describes(exception, &message) => {
                let throw = Throw { exception, is_resumable: false, is_rethrow: false };
                self.unwind(Pending::Throw(throw))
            }
            Error::Exception { message, .. } => self.error(ErrorKind::Die, message),
            Error::Refused(report) => self.error(ErrorKind::LibraryError, report),
            Error::Misuse(report) => self.error(ErrorKind::InvalidOperation, report),
        }
    }

    /// Whether a host function is passing on an exception that reached it.
    fn describes(&mut self, exception: Pmc, text: &str) -> bool {
        !exception.is_null()
            && matches!(self.describe_uncaught(exception), Error::Exception { message, .. } if message == text)
    }

    /// Takes what `run_function` left from `start` on.
    fn take_results(
        &mut self,
        function: Gc<Function>,
        start: usize,
        into: &mut Arguments,
    ) -> Result<()> {
        let Function { params, returns, .. } = self[function];
        let results = self.host.values.drain(start..).skip(params.entries.len());
        let slots: Slots = results.map(Raw::bits).collect();
        // SAFETY: the results have the types of `returns`, and PIR that flattening runs pins them.
        unsafe { self.gather(returns, slots.as_ptr(), into) }
    }
}

fn text_of(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

fn function_of(vm: &mut Vm, this: Pmc) -> Result<Gc<Function>> {
    let message = "only the host can make a HostFunction";
    this.data().ok_or_else(|| vm.error(ErrorKind::InvalidOperation, message))
}

pub(crate) struct FunctionType;

impl PmcType for FunctionType {
    fn provides(&self) -> &'static [&'static str] {
        &["invokable"]
    }

    fn get_bool(&self, _: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(this.data::<Function>().is_some())
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        function_of(vm, this).map(|function| vm.new_boxed(Kind::HostFunction, function))
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, arguments: &mut Arguments) -> Result<Invocation> {
        let function = function_of(vm, this)?;
        let slots = vm.bind_slots(arguments, vm[function].params, Check::ParamCount)?;
        arguments.clear();
        // SAFETY: binding has just filled the slots.
        let start = unsafe { vm.run_function(function, slots.as_ptr())? };
        vm.take_results(function, start, arguments).map(|()| Invocation::Returned)
    }
}
