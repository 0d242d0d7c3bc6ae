//! Host functions written in C.

use crate::Result;
use crate::machine::{Machine, Status, enter};
use crate::pointers::{Items, Out, Text, UserData, required};
use crate::values::{CString, CValue};
use conure::{Call, Error, Handle};
use std::mem::MaybeUninit;
use std::sync::{Arc, OnceLock};

type Function = extern "C" fn(
    vm: Option<&Machine>,
    data: UserData,
    arguments: *const CValue,
    results: *mut CValue,
) -> Status;
type Destructor = extern "C" fn(data: UserData);

/// A call with more arguments and results than this allocates.
const FEW_VALUES: usize = 16;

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
    /// `values` has room for the arguments and then the results.
    #[inline(always)]
    fn run(&self, call: &mut Call<'_>, values: &mut [MaybeUninit<CValue>]) -> Result<()> {
        // SAFETY: the machine outlives its VM, which is making this call.
        let machine = unsafe { &*self.machine };
        let (params, returns) = call.arity();
        let (arguments, results) = values[..params + returns].split_at_mut(params);
        call.arguments(
            #[inline(always)]
            |index, value| {
                arguments[index]
                    .write(CValue::new(value, |bytes| machine.store_argument(index, bytes)));
            },
        );
        match results {
            [only] => _ = only.write(CValue::ZERO),
            _ => results.fill(MaybeUninit::new(CValue::ZERO)),
        }

        let (failures, results) = (machine.failures.get(), results.as_mut_ptr().cast::<CValue>());
        let status = machine.lend(call.vm(), || {
            (self.function)(Some(machine), self.data, arguments.as_ptr().cast(), results)
        });
        let outcome = match status {
            // SAFETY: the function has written results of the types that its signature says.
            Status::OK => call.set_results(
                #[inline(always)]
                |index, ty| unsafe { CValue::read(results.add(index), ty) },
            ),
            _ => Err(reason(machine, status, failures)),
        };
        // Copying a whole `Result` that was only partly written would stall the processor.
        let outcome = outcome.map_err(Box::new);
        machine.free_copies();
        outcome.map_err(|error| *error)
    }

    #[inline(never)]
    fn run_with_many_values(&self, call: &mut Call<'_>, count: usize) -> Result<()> {
        self.run(call, &mut Box::new_uninit_slice(count))
    }

    #[inline(always)]
    fn answer(&self, call: &mut Call<'_>) -> Result<()> {
        match call.arity() {
            (params, returns) if params + returns > FEW_VALUES => {
                self.run_with_many_values(call, params + returns)
            }
            _ => self.run(call, &mut [MaybeUninit::uninit(); FEW_VALUES]),
        }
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
                vm.function_with(signature.str("signature")?, move |call| callback.answer(call))?;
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
        // SAFETY: `length` is its length.
        let bytes = unsafe { data.slice(length, "data")? };
        copy.fill(|| machine.copy(bytes))
    })
}
