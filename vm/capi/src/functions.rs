//! Host functions written in C.

use crate::machine::{Machine, Status, enter};
use crate::pointers::{Items, Out, Text, UserData, required};
use crate::values::{CString, CValue};
use crate::{Result, misuse};
use conure::{Call, Error, Handle};
use std::sync::Arc;
use std::sync::OnceLock;

type Function = extern "C" fn(
    vm: Option<&Machine>,
    data: UserData,
    arguments: *const CValue,
    results: *mut CValue,
) -> Status;
type Destructor = extern "C" fn(data: UserData);

/// A call with more arguments and results than this allocates.
const FEW_VALUES: usize = 8;

struct Callback {
    machine: *const Machine,
    function: Function,
    data: UserData,
    /// Set once the function exists, since a failure must leave `data` alone.
    destructor: Arc<OnceLock<Destructor>>,
}

// SAFETY: the machine moves between threads with the VM that owns this.
unsafe impl Send for Callback {}

impl Drop for Callback {
    fn drop(&mut self) {
        self.destructor.get().into_iter().for_each(|destructor| destructor(self.data));
    }
}

impl Callback {
    #[inline(always)]
    fn run(&self, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: the machine outlives its VM, which is making this call.
        let machine = unsafe { &*self.machine };
        let (params, returns) = call.arity();
        let (mut few, mut many) = ([CValue::ZERO; FEW_VALUES], Vec::new());
        let values = few.get_mut(..params + returns).unwrap_or_else(|| {
            many.resize(params + returns, CValue::ZERO);
            &mut many
        });
        let (arguments, results) = values.split_at_mut(params);

        let mut strings = machine.strings.borrow_mut();
        let (floor, copies) = (strings.floor, strings.copies.len());
        call.arguments(
            #[inline(always)]
            |index, value| {
                arguments[index] = CValue::new(value, |bytes| strings.store(index, bytes));
            },
        );
        strings.floor += params;
        drop(strings);

        let failures = machine.failures.get();
        let status = machine.lend(call.vm(), || {
            (self.function)(Some(machine), self.data, arguments.as_ptr(), results.as_mut_ptr())
        });
        let outcome = match status {
            // SAFETY: the function has written results of the types that its signature says.
            Status::OK => call.set_results(
                #[inline(always)]
                |index, ty| unsafe { CValue::read(&results[index], ty) },
            ),
            _ => Err(reason(machine, status, failures)),
        };
        let mut strings = machine.strings.borrow_mut();
        strings.floor = floor;
        strings.copies.truncate(copies);
        outcome
    }
}

#[cold]
fn reason(machine: &Machine, status: Status, earlier_failures: u64) -> Error {
    let recorded = machine.last_error().filter(|_| machine.failures.get() > earlier_failures);
    recorded.unwrap_or_else(|| {
        Error::exception(format!("a host function returned status {}", status.0))
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_function_new(
    vm: Option<&Machine>,
    signature: Text,
    function: Option<Function>,
    data: UserData,
    destructor: Option<Destructor>,
    made: Out<Handle>,
) -> Status {
    enter(vm, |vm, machine| {
        made.fill(|| {
            let (function, armed) = (required(function, "function")?, Arc::new(OnceLock::new()));
            let callback = Callback { machine, function, data, destructor: armed.clone() };
            let made =
                vm.function_with(signature.str("signature")?, move |call| callback.run(call))?;
            destructor.into_iter().for_each(|destructor| _ = armed.set(destructor));
            Ok(made)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_copy_string(
    vm: Option<&Machine>,
    data: Items<u8>,
    length: usize,
    copy: Out<CString>,
) -> Status {
    enter(vm, |_, machine| {
        if machine.depth.get() == 0 {
            return Err(misuse("conure_copy_string is only for host functions"));
        }
        // SAFETY: `length` is its length.
        let bytes = unsafe { data.slice(length, "data")? };
        copy.fill(|| Ok(machine.strings.borrow_mut().copy(bytes)))
    })
}
