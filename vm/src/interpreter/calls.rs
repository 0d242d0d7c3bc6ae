//! The call instructions, where no fast path applies.
//!
//! Each unsafe function needs `stack.top` to be at an instruction with the code that it is named for.

use crate::call::{Arguments, CallSite, Link, Location, Place, SignatureId, Target};
use crate::code::{Buffer, Instruction};
use crate::constants::Check;
use crate::prelude::*;
use crate::types::control::CallContext;

impl Vm {
    /// The running instruction, and its slot `a`.
    #[inline(always)]
    unsafe fn current(&self) -> (Instruction, *mut u64) {
        // SAFETY: see above.
        let instruction = unsafe { *self.stack.top.pc };
        (instruction, self.stack.top.window.wrapping_add(instruction.a as usize))
    }

    /// Any call, given its site, returning to `return_to` unless it is a tail call.
    #[inline(never)]
    pub(crate) unsafe fn call_any(
        &mut self,
        site: *mut CallSite,
        return_to: *const Instruction,
    ) -> Result<()> {
        // SAFETY: the running routine owns the site, and the instructions before have placed the arguments.
        unsafe {
            let site = &mut *site;
            let callee = self.callee_of(site)?;
            if self.may_compile()
                && let (Target::Slot(_) | Target::Constant(_), Some(sub)) =
                    (site.target, callee.as_sub())
                && !site.has_noted(sub.routine())
            {
                self.note_callee(site, sub.routine());
            }
            let first = self.stack.top.window.add(site.first as usize);
            let link = if site.is_tail {
                Link::Tail
            } else {
                Link::Call(Place { window: first, return_to })
            };
            self.call_from_site(callee, site, first, link)
        }
    }

    /// A `Call` that has found neither a Sub nor a coroutine to enter at once.
    #[inline(never)]
    pub(super) unsafe fn call_other(&mut self, callee: Pmc, site: *mut CallSite) -> Result<()> {
        // SAFETY: see above.
        unsafe { self.call_host(callee, site, self.stack.top.pc.add(1)) }
    }

    /// Closes the call, to be run again; or if its callee has changed, makes it an ordinary one.
    #[cold]
    pub(super) unsafe fn call_bound(&mut self) -> Result<()> {
        let frame = self.stack.top;
        // SAFETY: see above.
        unsafe {
            let site = (*frame.pc).wide() as *mut CallSite;
            if let Target::Constant(callee) = (*site).target
                && let Some(routine) = self.closable_routine(callee)
                && let Some(sub) = callee.as_sub()
            {
                self.prepared(sub)?;
                self.close_call(frame.pc, routine);
                return Ok(());
            }
            self.restore_argument_order(&*site);
            self.call_any(site, frame.pc.add(1))
        }
    }

    /// Puts the arguments of a closed call where an ordinary call has them.
    pub(crate) unsafe fn restore_argument_order(&mut self, site: &CallSite) {
        let window = self.stack.top.window;
        // SAFETY: lowering recorded these slots of the running frame.
        unsafe {
            let read = |location: &Location| match *location {
                Location::Slot(slot) => window.add(slot as usize).read(),
                Location::Constant(bits) => bits,
            };
            let values: Vec<u64> = site.locations.iter().map(read).collect();
            window.add(site.first as usize).copy_from_nonoverlapping(values.as_ptr(), values.len());
        }
    }

    /// Returns values that need no flattening.
    #[inline(never)]
    pub(super) fn return_plain(&mut self, values: &[Value]) -> Result<()> {
        let place = self.pop_frame();
        match *values {
            [only] => self.deliver_one(place, only),
            _ => self.with_arguments(|vm, results| {
                results.positional.extend(values);
                vm.deliver(place, results)
            }),
        }
    }

    /// The values of a `ReturnAny` or `Yield`.
    #[inline]
    unsafe fn gather_returns(&mut self, into: &mut Arguments) -> Result<()> {
        // SAFETY: see above.
        unsafe {
            let (instruction, first) = self.current();
            if instruction.signature() == SignatureId::BUFFERED {
                std::mem::swap(into, &mut self.stashed_returns);
                return Ok(());
            }
            self.gather(self.signatures.get(instruction.signature()), first, into)
        }
    }

    #[inline(never)]
    pub(super) unsafe fn return_any(&mut self) -> Result<()> {
        self.with_arguments(|vm, values| {
            // SAFETY: see above.
            unsafe { vm.gather_returns(values)? };
            vm.return_values(values)
        })
    }

    #[inline(never)]
    pub(super) unsafe fn yield_values(&mut self) -> Result<()> {
        let next = self.stack.top.pc.wrapping_add(1);
        // SAFETY: see above.
        let (instruction, first) = unsafe { self.current() };
        if let Some(ty) = instruction.signature().single_type() {
            // SAFETY: the signature describes the slot.
            let value = unsafe { Value::from_bits(ty, first.read()) };
            let place = self.suspend(next);
            return self.deliver_one(place, value);
        }
        self.with_arguments(|vm, values| {
            // SAFETY: see above.
            unsafe { vm.gather_returns(values)? };
            let place = vm.suspend(next);
            vm.deliver(place, values)
        })
    }

    #[inline(never)]
    pub(crate) unsafe fn receive(&mut self) -> Result<()> {
        // SAFETY: see above; a routine that receives its arguments this way keeps them in slot 0.
        unsafe {
            let (instruction, first) = self.current();
            let kept = (instruction.types == 1)
                .then(|| self.stack.top.window.cast::<Pmc>().read().data::<CallContext>());
            let wanted = self.signatures.get(instruction.signature());
            self.with_arguments(|vm, values| match kept.flatten() {
                Some(context) => {
                    values.copy_from(&vm[context].arguments);
                    vm.bind(values, wanted, first, Check::ParamCount)
                }
                None => {
                    values.copy_from(&vm.delivered);
                    vm.bind(values, wanted, first, Check::ResultCount)
                }
            })
        }
    }

    #[inline(never)]
    pub(crate) unsafe fn stash(&mut self) -> Result<()> {
        // SAFETY: see above; a key's instruction has a slot for it in `c`.
        self.with_arguments(|vm, values| unsafe {
            let (instruction, first) = vm.current();
            vm.gather(vm.signatures.get(instruction.signature()), first, values)?;
            match instruction.types {
                buffer if buffer == Buffer::Arguments as u8 => {
                    std::mem::swap(&mut vm.stashed_arguments, values)
                }
                buffer if buffer == Buffer::Returns as u8 => {
                    std::mem::swap(&mut vm.stashed_returns, values)
                }
                _ => vm
                    .stack
                    .top
                    .window
                    .add(instruction.c as usize)
                    .cast::<Pmc>()
                    .write(vm.new_key(&values.positional)),
            }
            Ok(())
        })
    }

    /// Hands what a call delivered to the continuation that `invoke` named, unless it only yielded.
    #[cold]
    pub(super) fn pass_results(&mut self, continuation: Pmc, callee: Pmc) -> Result<()> {
        if self.is_suspended(callee) {
            self.stack.top.pc = self.stack.top.pc.wrapping_add(1);
            return Ok(());
        }
        self.with_arguments(|vm, values| {
            std::mem::swap(values, &mut vm.delivered);
            vm.call_pmc(continuation, values, Link::Tail)
        })
    }

    /// Where `jump` goes. The address of a sub of the same module makes a tail call.
    #[inline]
    pub(crate) fn jump_target(&mut self, address: i64) -> Result<*const Instruction> {
        let routine = self.stack.top.routine();
        let label = routine.and_then(|routine| self[routine].lowered().label(address));
        label.map_or_else(|| self.jump_to_sub(address), Ok)
    }

    #[cold]
    fn jump_to_sub(&mut self, address: i64) -> Result<*const Instruction> {
        let mut subs =
            self.stack.top.routine().into_iter().flat_map(|it| &self[self[it].unit].subs);
        let Some(&sub) = subs.find(|sub| sub.as_sub().is_some_and(|it| it.address() == address))
        else {
            return self.label_target(address);
        };
        self.with_arguments(|vm, none| vm.call_pmc(sub, none, Link::Tail))?;
        Ok(self.stack.top.pc)
    }

    /// The instruction at an address of the running sub.
    #[inline]
    pub(crate) fn label_target(&mut self, address: i64) -> Result<*const Instruction> {
        match self.stack.top.routine().and_then(|routine| self[routine].lowered().label(address)) {
            Some(target) => Ok(target),
            None => raise!(
                self,
                ErrorKind::InvalidOperation,
                "{address} is not the address of a label in this sub"
            ),
        }
    }
}
