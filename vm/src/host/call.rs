//! Calls from the host.
//!
//! When the signature is the sub's own, arguments are written straight into its window and results
//! are read from there, as in a call from PIR.

use super::signature::Prepared;
use super::{Handle, Raw, Signature, Value, misuse};
use crate::call::{Link, Place, Signature as Interned};
use crate::constants::Check;
use crate::error::HostResult;
use crate::prelude::*;
use smallvec::{SmallVec, smallvec};

/// Values that are not in a window. Nothing roots them.
pub(super) type Slots = SmallVec<[u64; 8]>;

impl Handle {
    /// Calls a sub or anything else invokable, or resumes a coroutine, and gives all its
    /// positional results. A [`TypedSub`](super::TypedSub) or a [`Signature`] is quicker.
    ///
    /// ```
    /// # use conure::{Options, Program, Value, Vm};
    /// # let mut vm = Vm::new(Options::default());
    /// let source = ".sub twice\n.param string text\ntext .= text\n.return (text, 2)\n.end";
    /// let module = vm.assemble(Program::new("twice.pir", source))?;
    /// vm.load(&module)?;
    /// let results = vm.find_sub("twice")?.call(&mut vm, &["ab".into()])?;
    /// assert_eq!(results, ["abab".into(), Value::Int(2)]);
    /// # Ok::<(), conure::Error>(())
    /// ```
    pub fn call(self, vm: &mut Vm, arguments: &[Value<'_>]) -> HostResult<Vec<Value<'static>>> {
        let callee = vm.host.pmc(self)?;
        vm.call_dynamically(callee, None, arguments)
    }

    /// Like [`Handle::call`], for a method of this PMC.
    pub fn call_method(
        self,
        vm: &mut Vm,
        name: &str,
        arguments: &[Value<'_>],
    ) -> HostResult<Vec<Value<'static>>> {
        let method = vm.method_for_host(self, name)?;
        vm.call_dynamically(method, Some(self.into()), arguments)
    }

    /// Calls through a signature. `argument` gives the value at an index, which must have the type
    /// that it is told; `result` receives each result, converted as the signature says.
    ///
    /// ```
    /// # use conure::{Options, Program, Value, Vm};
    /// # let mut vm = Vm::new(Options::default());
    /// let source = ".sub area\n.param int w :named('w')\n.param int h :named('h')
    ///     w *= h\n.return (w)\n.end";
    /// let module = vm.assemble(Program::new("area.pir", source))?;
    /// vm.load(&module)?;
    /// let (area, signature) = (vm.find_sub("area")?, vm.signature("I(h)I(w)->S")?);
    /// area.call_with(&mut vm, signature, |index, _| Value::Int([2, 3][index]), |_, result| {
    ///     assert_eq!(result, "6".into());
    /// })?;
    /// # Ok::<(), conure::Error>(())
    /// ```
    #[inline(always)]
    pub fn call_with<'a>(
        self,
        vm: &mut Vm,
        signature: Signature,
        argument: impl FnMut(usize, Type) -> Value<'a>,
        result: impl FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        let (callee, prepared) = (vm.host.pmc(self)?, vm.host.prepared(signature)?);
        vm.call_prepared(callee, prepared, argument, result)
    }
}

impl Signature {
    /// How many values a call through it takes, and how many it gives.
    #[inline]
    pub fn arity(self, vm: &Vm) -> HostResult<(usize, usize)> {
        let Prepared { arguments, results, .. } = vm.host.prepared(self)?;
        Ok((arguments.entries.len(), results.entries.len()))
    }

    /// Like [`Handle::call_with`], for the method `name` of the first argument.
    #[inline]
    pub fn call_method<'a>(
        self,
        vm: &mut Vm,
        name: &str,
        mut argument: impl FnMut(usize, Type) -> Value<'a>,
        result: impl FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        let prepared = vm.host.prepared(self)?;
        let first = prepared.arguments.entries.first().map(|entry| argument(0, entry.ty));
        let Some(Value::Pmc(invocant)) = first else {
            return Err(misuse(format_args!("the first argument of '{name}' must be an invocant")));
        };
        let method = vm.method_for_host(invocant, name)?;
        let argument = |index, ty| if index == 0 { invocant.into() } else { argument(index, ty) };
        vm.call_prepared(method, prepared, argument, result)
    }
}

impl Vm {
    pub(super) fn method_for_host(&mut self, invocant: Handle, name: &str) -> HostResult<Pmc> {
        let invocant = self.host.pmc(invocant)?;
        self.for_host(|vm| {
            let name = vm.str(name);
            vm.method_to_call(invocant, name)
        })
    }

    fn call_dynamically(
        &mut self,
        callee: Pmc,
        invocant: Option<Value<'_>>,
        arguments: &[Value<'_>],
    ) -> HostResult<Vec<Value<'static>>> {
        let imported = invocant.iter().chain(arguments).map(|value| self.import(value));
        let arguments = imported.collect::<HostResult<Vec<Raw>>>()?;
        self.enter(|vm| vm.call(callee, &arguments))?;
        let results = self.delivered.positional.clone();
        Ok(results.iter().map(|raw| self.export(raw).into_owned()).collect())
    }

    #[inline(always)]
    fn call_prepared<'a>(
        &mut self,
        callee: Pmc,
        prepared: &Prepared,
        mut argument: impl FnMut(usize, Type) -> Value<'a>,
        mut result: impl FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        let place = Place { window: self.door_window(), return_to: prepared.door.address() };
        let exact = callee.as_plain_sub().filter(|sub| {
            self[sub.routine()].entry_signature == prepared.arguments.id && self.stack.fuel > 0
        });
        let Some(sub) = exact else {
            return self.call_with_binding(callee, prepared, place, &mut argument, &mut result);
        };
        for (index, entry) in prepared.arguments.entries.iter().enumerate() {
            let bits = self.import_as(argument(index, entry.ty), entry.ty)?.bits();
            // SAFETY: with fuel left, the sub's frame fits here, and it has a slot for each parameter.
            unsafe { place.window.add(index).write(bits) };
        }
        let outcome = self.through_typed_door(place, |vm, place| {
            vm.push_frame(place, sub, vm[sub.routine()].entry)
        });
        if !matches!(outcome, Ok(true)) || self.has_waiting_output() {
            return self.finish_call(outcome, prepared.results, place, &mut result);
        }
        // SAFETY: the door said that the results are there.
        unsafe { self.export_slots(prepared.results, place.window, result) };
        Ok(())
    }

    #[inline(never)]
    fn call_with_binding<'a>(
        &mut self,
        callee: Pmc,
        prepared: &Prepared,
        place: Place,
        argument: &mut dyn FnMut(usize, Type) -> Value<'a>,
        result: &mut dyn FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        let mut slots = Slots::new();
        for (index, entry) in prepared.arguments.entries.iter().enumerate() {
            slots.push(self.import_as(argument(index, entry.ty), entry.ty)?.bits());
        }
        let outcome = self.through_typed_door(place, |vm, place| {
            vm.with_arguments(|vm, arguments| {
                // SAFETY: the slots were filled as this signature says.
                unsafe { vm.gather(prepared.arguments, slots.as_ptr(), arguments)? };
                vm.call_pmc(callee, arguments, Link::Call(place))
            })
        });
        self.finish_call(outcome, prepared.results, place, result)
    }

    /// `outcome` is what `through_typed_door` gave.
    #[inline(never)]
    fn finish_call(
        &mut self,
        outcome: Result<bool>,
        wanted: Interned,
        place: Place,
        result: &mut dyn FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        let bound = self.for_host(|vm| {
            if outcome? {
                return Ok(None);
            }
            vm.with_arguments(|vm, values| {
                std::mem::swap(values, &mut vm.delivered);
                vm.bind_slots(values, wanted, Check::ResultCount).map(Some)
            })
        })?;
        let first = bound.as_ref().map_or(place.window.cast_const(), |slots| slots.as_ptr());
        // SAFETY: either the door or the binding put the results there, and flushing runs no PIR.
        unsafe { self.export_slots(wanted, first, result) };
        Ok(())
    }

    /// The caller must not have promised roots.
    pub(super) fn bind_slots(
        &mut self,
        values: &Arguments,
        wanted: Interned,
        check: Check,
    ) -> Result<Slots> {
        let mut slots: Slots = smallvec![0; wanted.entries.len()];
        // SAFETY: there is a slot for each entry, and PIR that binding runs pins what they hold.
        unsafe { self.bind(values, wanted, slots.as_mut_ptr(), check)? };
        Ok(slots)
    }

    /// # Safety
    /// The slots from `first` on hold live values that `signature` describes.
    #[inline(always)]
    unsafe fn export_slots(
        &mut self,
        signature: Interned,
        first: *const u64,
        mut result: impl FnMut(usize, Value<'_>),
    ) {
        for (index, entry) in signature.entries.iter().enumerate() {
            // SAFETY: the caller's promise; `result` cannot reach the VM, so nothing is collected.
            let raw = unsafe { Raw::from_bits(entry.ty, first.add(index).read()) };
            result(index, self.export(&raw));
        }
    }
}
