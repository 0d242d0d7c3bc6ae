//! Host functions: Rust closures that PIR calls like subs.
//!
//! A running one has its closure, arguments and results rooted, and the Rust code that
//! calls it holds nothing else. So it can call back in, and everything else can be collected.

use super::call::Slots;
use super::{Handle, Raw, Value, misuse};
use crate::Error;
use crate::call::{CallSite, Link, Place, Signature as Interned, Throw};
use crate::code::Instruction;
use crate::constants::Check;
use crate::error::{HostResult, Pending};
use crate::pmc::Invocation;
use crate::prelude::*;
use std::any::Any;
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
    /// Slots that `params` and `returns` describe.
    arguments: *const u64,
    results: *mut u64,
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
        for (index, entry) in self.params.entries.iter().enumerate() {
            // SAFETY: the slots last, and are rooted, until the function returns.
            unsafe { self.vm.export_slot(entry.ty, self.arguments, index, &mut receive) };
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
        for (index, entry) in self.returns.entries.iter().enumerate() {
            let raw = match entry.ty {
                Type::Int => self.vm.import_as(result(index, Type::Int), Type::Int)?,
                Type::Num => self.vm.import_as(result(index, Type::Num), Type::Num)?,
                ty => self.vm.import_rooted(result(index, ty), ty)?,
            };
            // SAFETY: there is a slot for each result until the function returns.
            unsafe { self.results.add(index).write(raw.bits()) };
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

    #[inline(never)]
    fn import_rooted(&mut self, value: Value<'_>, ty: Type) -> HostResult<Raw> {
        self.import_as(value, ty).inspect(|&raw| self.host.values.push(raw))
    }

    /// Like `call_any`, and quicker if `callee`, which is what the site calls, is a host function.
    ///
    /// # Safety
    /// As for `call_any`, and it is no tail call.
    #[inline(always)]
    pub(crate) unsafe fn call_host(
        &mut self,
        callee: Pmc,
        site: *mut CallSite,
        return_to: *const Instruction,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            let Some(function) = self.host_function_taking(callee, (*site).args) else {
                return self.call_any(site, return_to);
            };
            (*site).has_called_host = true;
            let window = self.stack.top.window.add((*site).first as usize);
            self.call_host_function(function, window, Link::Call(Place { window, return_to }))
        }
    }

    /// The body of a host function whose parameters need no binding to these arguments.
    #[inline(always)]
    pub(crate) fn host_function_taking(
        &self,
        callee: Pmc,
        arguments: Interned,
    ) -> Option<Gc<Function>> {
        callee.data::<Function>().filter(|&function| self[function].params == arguments)
    }

    /// # Safety
    /// The slots of the running frame from `first` on hold the function's parameters.
    #[inline(always)]
    pub(crate) unsafe fn call_host_function(
        &mut self,
        function: Gc<Function>,
        first: *const u64,
        link: Link,
    ) -> Result<()> {
        let returns = self[function].returns.id;
        if let Link::Call(place) = link
            && returns.single_type().is_some()
            // SAFETY: a return address points to an instruction that lives as long as the caller.
            && unsafe { &*place.return_to }.signature() == returns
        {
            let mut result = 0;
            // SAFETY: the caller's promise, and its window has a slot here for its result.
            unsafe {
                self.run_function(function, first, &raw mut result)?;
                place.window.write(result);
            }
            self.stack.top.pc = place.return_to;
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe { self.call_with_any_results(function, first, link) }
    }

    /// # Safety
    /// As for `call_host_function`.
    #[inline(never)]
    unsafe fn call_with_any_results(
        &mut self,
        function: Gc<Function>,
        first: *const u64,
        link: Link,
    ) -> Result<()> {
        self.with_arguments(|vm, results| {
            // SAFETY: the caller's promise.
            unsafe { vm.run_function_into(function, first, results)? };
            let place = vm.vacate(link);
            vm.deliver(place, results)
        })
    }

    /// # Safety
    /// `arguments` are the function's parameters, and are rooted.
    unsafe fn run_function_into(
        &mut self,
        function: Gc<Function>,
        arguments: *const u64,
        into: &mut Arguments,
    ) -> Result<()> {
        let returns = self[function].returns;
        let mut results: Slots = std::iter::repeat_n(0, returns.entries.len()).collect();
        // SAFETY: the results have the types of `returns`, and PIR that flattening runs pins them.
        unsafe {
            self.run_function(function, arguments, results.as_mut_ptr())?;
            self.gather(returns, results.as_ptr(), into)
        }
    }

    /// # Safety
    /// As for `run_function_into`, and `results` has a zero for each result.
    #[inline(always)]
    unsafe fn run_function(
        &mut self,
        function: Gc<Function>,
        arguments: *const u64,
        results: *mut u64,
    ) -> Result<()> {
        // The host may write to the same place.
        if self.has_waiting_output() {
            self.flush_all()?;
        }
        let (host, doors) = (&mut self.host, self.doors.count());
        let (tag, rooted) = (host.tag, host.values.len());
        host.running.push(function);
        host.exception = Pmc::NULL;

        // SAFETY: `running` keeps the function alive, and nothing changes it.
        let &Function { params, returns, ref body } = unsafe { &*function.as_ptr() };
        let mut call = Call { vm: self, tag, params, returns, arguments, results };
        let mut error = None;
        let run = || body(&mut call).unwrap_or_else(|failure| error = Some(Box::new(failure)));
        let panic = catch_unwind(AssertUnwindSafe(run)).err();
        call.vm();

        self.host.running.pop();
        self.host.values.truncate(rooted);
        self.host.release_scoped();
        match (error, panic) {
            (Some(error), _) => Err(self.function_failed(*error)),
            (_, Some(panic)) => Err(self.function_panicked(panic, doors)),
            (None, None) => Ok(()),
        }
    }

    #[cold]
    fn function_panicked(&mut self, panic: Box<dyn Any + Send>, doors: usize) -> Unwind {
        // If the VM itself panicked, its frames were left half unwound.
        if self.doors.count() != doors {
            resume_unwind(panic);
        }
        self.error(ErrorKind::Die, format!("a host function panicked: {}", text_of(&*panic)))
    }

    #[cold]
    fn function_failed(&mut self, error: Error) -> Unwind {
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
        let (params, rooted) = (vm[function].params, vm.host.values.len());
        let slots = vm.bind_slots(arguments, params, Check::ParamCount)?;
        arguments.clear();
        // SAFETY: binding has just filled the slots as `params` says.
        let outcome = unsafe {
            let values = params.entries.iter().zip(&slots);
            vm.host.values.extend(values.map(|(entry, &bits)| Raw::from_bits(entry.ty, bits)));
            vm.run_function_into(function, slots.as_ptr(), arguments)
        };
        vm.host.values.truncate(rooted);
        outcome.map(|()| Invocation::Returned)
    }
}
