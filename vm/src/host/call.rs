//! Calls from the host.
//!
//! When the signature is the sub's own, arguments are written straight into its window and results
//! are read from there, as in a call from PIR.

use super::signature::Prepared;
use super::{Handle, Raw, Signature, Value, misuse};
use crate::call::{Link, Place, Signature as Interned};
use crate::code::Sub;
use crate::constants::Check;
use crate::error::HostResult;
use crate::prelude::*;
use smallvec::SmallVec;

/// Values that are not in a window. Nothing roots them.
pub(super) type Slots = SmallVec<u64, 8>;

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
        if let Some(prepared) = vm.host.find_prepared(signature)
            && prepared.is_numeric
            && let Some(sub) = vm.host.find(self).and_then(|callee| vm.exact_sub(callee, prepared))
        {
            return vm.call_exact::<true>(sub, prepared, argument, result);
        }
        self.call_with_any_types(vm, signature, argument, result)
    }

    /// This stands apart so that a call with numbers needs few registers.
    #[inline(never)]
    fn call_with_any_types<'a>(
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

    /// Like [`Handle::call_with`], for the method `name` of the first argument, which it asks for twice.
    #[inline(always)]
    pub fn call_method<'a>(
        self,
        vm: &mut Vm,
        name: &str,
        mut argument: impl FnMut(usize, Type) -> Value<'a>,
        result: impl FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        let prepared = vm.host.prepared(self)?;
        let first =
            (prepared.argument_types.first() == Some(&Type::Pmc)).then(|| argument(0, Type::Pmc));
        let Some(Value::Pmc(invocant)) = first else {
            return Err(misuse(format_args!("the first argument of '{name}' must be an invocant")));
        };
        let method = vm.method_for_host(invocant, name)?;
        vm.call_prepared(method, prepared, argument, result)
    }
}

impl Vm {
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

    /// The sub, if the arguments can go straight into its window through the front door.
    #[inline(always)]
    fn exact_sub(&self, callee: Pmc, prepared: &Prepared) -> Option<Sub> {
        let sub = callee.as_plain_sub()?;
        let is_exact = self[sub.routine()].entry_signature == prepared.arguments_id;
        // Budgets are given out at the other doors.
        let is_free = self.host.running.is_empty() && !self.meter.is_on();
        (is_exact && self.stack.fuel > 0 && is_free).then_some(sub)
    }

    #[inline(always)]
    fn call_prepared<'a>(
        &mut self,
        callee: Pmc,
        prepared: &Prepared,
        mut argument: impl FnMut(usize, Type) -> Value<'a>,
        mut result: impl FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        match self.exact_sub(callee, prepared).filter(|_| prepared.is_short) {
            Some(sub) => self.call_exact::<false>(sub, prepared, argument, result),
            None => self.call_with_binding(callee, prepared, &mut argument, &mut result),
        }
    }

    /// `sub` is from `exact_sub`, and the signature is short.
    #[inline(always)]
    fn call_exact<'a, const IS_NUMERIC: bool>(
        &mut self,
        sub: Sub,
        prepared: &Prepared,
        mut argument: impl FnMut(usize, Type) -> Value<'a>,
        mut result: impl FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        // This lets the compiler drop the code for strings and PMCs.
        let narrowed = |ty| if IS_NUMERIC && ty != Type::Int { Type::Num } else { ty };
        let window = self.front_window();
        for (index, &ty) in prepared.argument_types.iter().enumerate() {
            let bits = self.import_as(argument(index, narrowed(ty)), narrowed(ty))?.bits();
            // SAFETY: with fuel left, the sub's frame fits here, and it has a slot for each parameter.
            unsafe { window.add(index).write_volatile(bits) };
        }
        // SAFETY: `exact_sub` saw fuel and no running host function, and the arguments are in place.
        let outcome = unsafe { self.through_front_door(sub, window, &prepared.door) };
        if !matches!(outcome, Ok(true)) || self.has_waiting_output() {
            return self.finish_call(outcome, prepared.results, window, result);
        }
        for (index, &ty) in prepared.result_types.iter().enumerate() {
            // SAFETY: the door said that the results are there, and `result` cannot reach the VM.
            unsafe { self.export_slot(narrowed(ty), window, index, &mut result) };
        }
        Ok(())
    }

    #[inline(never)]
    fn call_with_binding<'a>(
        &mut self,
        callee: Pmc,
        prepared: &Prepared,
        argument: &mut dyn FnMut(usize, Type) -> Value<'a>,
        result: &mut dyn FnMut(usize, Value<'_>),
    ) -> HostResult<()> {
        let mut slots = Slots::new();
        for (index, entry) in prepared.arguments.entries.iter().enumerate() {
            slots.push(self.import_as(argument(index, entry.ty), entry.ty)?.bits());
        }
        let place = Place { window: self.door_window(), return_to: prepared.door.address() };
        // SAFETY: the slots were filled as this signature says.
        let outcome = self.through_typed_door(place, |vm, place| unsafe {
            vm.call_with_slots(callee, prepared.arguments, &slots, place)
        });
        self.finish_call(outcome, prepared.results, place.window, result)
    }

    /// # Safety
    /// `passed` describes the slots.
    unsafe fn call_with_slots(
        &mut self,
        callee: Pmc,
        passed: Interned,
        slots: &[u64],
        place: Place,
    ) -> Result<()> {
        if let Some(sub) = callee.as_plain_sub()
            && self[sub.routine()].entry_signature == passed.id
        {
            self.push_frame(place, sub, self[sub.routine()].entry)?;
            // SAFETY: the frame has a slot for each parameter.
            unsafe { place.window.copy_from_nonoverlapping(slots.as_ptr(), slots.len()) };
            return Ok(());
        }
        self.with_arguments(|vm, arguments| {
            // SAFETY: the caller's promise.
            unsafe { vm.gather(passed, slots.as_ptr(), arguments)? };
            vm.call_pmc(callee, arguments, Link::Call(place))
        })
    }

    /// `outcome` is what the door at `window` gave.
    #[inline(never)]
    fn finish_call(
        &mut self,
        outcome: Result<bool>,
        wanted: Interned,
        window: *const u64,
        mut result: impl FnMut(usize, Value<'_>),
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
        let first = bound.as_ref().map_or(window, |slots| slots.as_ptr());
        for (index, entry) in wanted.entries.iter().enumerate() {
            // SAFETY: the door or the binding put the results there, and since then no PIR has run.
            unsafe { self.export_slot(entry.ty, first, index, &mut result) };
        }
        Ok(())
    }

    /// The caller must not have promised roots.
    pub(super) fn bind_slots(
        &mut self,
        values: &Arguments,
        wanted: Interned,
        check: Check,
    ) -> Result<Slots> {
        let mut slots: Slots = std::iter::repeat_n(0, wanted.entries.len()).collect();
        // SAFETY: there is a slot for each entry, and PIR that binding runs pins what they hold.
        unsafe { self.bind(values, wanted, slots.as_mut_ptr(), check)? };
        Ok(slots)
    }
}
