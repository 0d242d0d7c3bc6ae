//! `conure_vm`, and the one way into it, where errors and panics become statuses.

use crate::pointers::{Out, Text};
use crate::values::{CString, Side, Strings};
use crate::{Result, misuse};
use conure::{Error, Handle, Options, Vm};
use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

/// C may put any number in an enum.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(pub u32);

impl Status {
    pub const OK: Status = Status(0);
    const EXCEPTION: Status = Status(1);
    const EXIT: Status = Status(2);
    const REFUSED: Status = Status(3);
    const MISUSE: Status = Status(4);
    const BROKEN: Status = Status(5);
    const STOPPED: Status = Status(6);
}

/// C calls back in while Rust frames below refer to this, so those references are all shared.
pub struct Machine {
    owned: NonNull<Vm>,
    /// The VM, when C may use it: between calls, or as a running host function has borrowed it.
    lent: Cell<Option<NonNull<Vm>>>,
    /// How many host functions are running.
    depth: Cell<usize>,
    is_broken: Cell<bool>,
    strings: RefCell<Strings>,
    has_copies: Cell<bool>,
    /// How many calls have failed, and the last of them.
    pub failures: Cell<u64>,
    failure: RefCell<Option<Failure>>,
}

struct Failure {
    error: Error,
    /// Both end in a NUL.
    message: String,
    backtrace: String,
}

impl Machine {
    pub fn new(options: Options) -> Machine {
        let owned = NonNull::from(Box::leak(Box::new(Vm::new(options))));
        Machine {
            owned,
            lent: Cell::new(Some(owned)),
            depth: Cell::new(0),
            is_broken: Cell::new(false),
            strings: RefCell::default(),
            has_copies: Cell::new(false),
            failures: Cell::new(0),
            failure: RefCell::default(),
        }
    }

    #[inline(always)]
    pub fn enter(&self, work: impl FnOnce(&mut Vm) -> Result<()>) -> Status {
        let Some(mut vm) = self.lent.take() else { return self.refuse() };
        // SAFETY: the VM was lent to this call alone.
        let run = || match work(unsafe { vm.as_mut() }) {
            Ok(()) => Status::OK,
            Err(error) => self.fail(error),
        };
        match catch_unwind(AssertUnwindSafe(run)) {
            Ok(status) if !self.is_broken.get() => {
                self.lent.set(Some(vm));
                status
            }
            _ => {
                self.is_broken.set(true);
                self.refuse()
            }
        }
    }

    /// Lets a host function use the VM.
    #[inline(always)]
    pub fn lend(&self, vm: &mut Vm, function: impl FnOnce() -> Status) -> Status {
        self.lent.set(Some(vm.into()));
        self.depth.update(|depth| depth + 1);
        let status = function();
        self.depth.update(|depth| depth - 1);
        if self.lent.take().is_none() {
            // A call that the function made has broken the VM, so the calls below must not go on.
            std::panic::resume_unwind(Box::new(()));
        }
        status
    }

    /// Keeps the string at `index` of the results of a call that C made.
    #[inline(never)]
    pub fn store_result(&self, index: usize, bytes: &[u8]) -> CString {
        self.strings.borrow_mut().store(self.depth.get(), Side::Results, index, bytes)
    }

    /// Keeps the string at `index` of the arguments of the host function that is about to run.
    #[inline(never)]
    pub fn store_argument(&self, index: usize, bytes: &[u8]) -> CString {
        self.strings.borrow_mut().store(self.depth.get() + 1, Side::Arguments, index, bytes)
    }

    /// Keeps a string for the running host function.
    pub fn copy(&self, bytes: &[u8]) -> Result<CString> {
        if self.depth.get() == 0 {
            return Err(misuse("conure_copy_string is only for host functions"));
        }
        self.has_copies.set(true);
        Ok(self.strings.borrow_mut().copy(self.depth.get(), bytes))
    }

    /// Frees the copies of a host function that has returned.
    #[inline(always)]
    pub fn free_copies(&self) {
        if self.has_copies.get() {
            self.has_copies.set(self.strings.borrow_mut().keep_copies(self.depth.get()));
        }
    }

    /// Drops the VM, whose destructors may still pass this to the API, unless it is in use.
    pub fn shut_down(&self) -> Status {
        // A broken VM may be in any state, so it is left alone.
        if self.is_broken.get() && self.depth.get() == 0 {
            return Status::OK;
        }
        if self.lent.get().is_none() || self.depth.get() > 0 {
            return self.fail(misuse("a VM cannot be freed by one of its own callbacks"));
        }
        self.lent.set(None);
        // SAFETY: `new` leaked the box, no call is running, and with nothing lent none can start.
        let vm = unsafe { Box::from_raw(self.owned.as_ptr()) };
        let _ = catch_unwind(AssertUnwindSafe(|| drop(vm)));
        Status::OK
    }

    #[cold]
    fn refuse(&self) -> Status {
        if self.is_broken.get() {
            self.fail(misuse("an internal error has made this VM unusable"));
            return Status::BROKEN;
        }
        self.fail(misuse("a writer, an extender or a destructor cannot use the VM"))
    }

    #[cold]
    #[inline(never)]
    fn fail(&self, error: Error) -> Status {
        let lines =
            |backtrace: &[String]| backtrace.iter().map(|line| format!("{line}\n")).collect();
        let (message, backtrace) = match &error {
            Error::Exception { message, backtrace } => (message.clone(), lines(backtrace)),
            Error::Stopped { reason, backtrace } => (reason.to_string(), lines(backtrace)),
            other => (other.to_string(), String::new()),
        };
        let status = match error {
            Error::Exception { .. } => Status::EXCEPTION,
            Error::Exit(_) => Status::EXIT,
            Error::Stopped { .. } => Status::STOPPED,
            Error::Refused(_) => Status::REFUSED,
            _ => Status::MISUSE,
        };
        let failure = Failure { error, message: message + "\0", backtrace: backtrace + "\0" };
        self.failure.replace(Some(failure));
        self.failures.update(|count| count + 1);
        status
    }

    pub fn last_error(&self) -> Option<Error> {
        self.failure.borrow().as_ref().map(|failure| failure.error.clone())
    }

    fn text(&self, part: fn(&Failure) -> &str) -> *const c_char {
        self.failure.borrow().as_ref().map_or("\0", part).as_ptr().cast()
    }
}

/// Runs `work` unless the pointer is null.
#[inline(always)]
pub fn enter(
    machine: Option<&Machine>,
    work: impl FnOnce(&mut Vm, &Machine) -> Result<()>,
) -> Status {
    match machine {
        Some(machine) => machine.enter(|vm| work(vm, machine)),
        None => Status::MISUSE,
    }
}

#[unsafe(no_mangle)]
extern "C" fn conure_vm_new() -> *mut Machine {
    Box::into_raw(Box::new(Machine::new(Options::default())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn conure_vm_free(vm: *mut Machine) -> Status {
    // SAFETY: C passes null or what `conure_vm_new` gave, and does not use it once it is freed.
    unsafe {
        let Some(status) = vm.as_ref().map(Machine::shut_down) else { return Status::OK };
        if status == Status::OK {
            drop(Box::from_raw(vm));
        }
        status
    }
}

#[unsafe(no_mangle)]
extern "C" fn conure_error_message(vm: Option<&Machine>) -> *const c_char {
    vm.map_or(c"`vm` is a null pointer".as_ptr(), |vm| vm.text(|failure| &failure.message))
}

#[unsafe(no_mangle)]
extern "C" fn conure_error_backtrace(vm: Option<&Machine>) -> *const c_char {
    vm.map_or(c"".as_ptr(), |vm| vm.text(|failure| &failure.backtrace))
}

#[unsafe(no_mangle)]
extern "C" fn conure_exit_status(vm: Option<&Machine>) -> i64 {
    match vm.and_then(Machine::last_error) {
        Some(Error::Exit(status)) => status,
        _ => 0,
    }
}

#[unsafe(no_mangle)]
extern "C" fn conure_error_exception(vm: Option<&Machine>, exception: Out<Handle>) -> Status {
    enter(vm, |vm, _| exception.fill(|| Ok(vm.last_exception())))
}

#[unsafe(no_mangle)]
extern "C" fn conure_throw(vm: Option<&Machine>, message: Text) -> Status {
    enter(vm, |_, _| Err(Error::exception(String::from_utf8_lossy(message.bytes("message")?))))
}

#[unsafe(no_mangle)]
extern "C" fn conure_throw_exception(vm: Option<&Machine>, exception: Handle) -> Status {
    enter(vm, |vm, _| Err(exception.throw(vm)))
}
