//! Calls and returns in full. The interpreter's fast paths are special cases of these.
//!
//! Each function leaves `stack.top` at the next instruction to run.

use super::{CallSite, Place, Signature, SignatureId};
use crate::code::{Code, DOOR, Instruction, Routine, Sub};
use crate::constants::Check;
use crate::pmc::Invocation;
use crate::prelude::*;

/// How a callee's frame relates to the running one.
#[derive(Clone, Copy)]
pub(crate) enum Link {
    Call(Place),
    /// It takes the running frame's place.
    Tail,
}

/// How many times one call may be passed on, from an object to its `invoke` and the like.
const REDIRECT_LIMIT: usize = 1000;

impl Vm {
    #[inline(always)]
    pub(crate) fn vacate(&mut self, link: Link) -> Place {
        match link {
            Link::Call(place) => place,
            Link::Tail => {
                self.finish_coroutine();
                self.pop_frame()
            }
        }
    }

    /// Calls anything invokable.
    pub(crate) fn call_pmc(
        &mut self,
        mut callee: Pmc,
        arguments: &mut Arguments,
        link: Link,
    ) -> Result<()> {
        for _ in 0..REDIRECT_LIMIT {
            if let Some(sub) = callee.as_sub() {
                let suspended = self.suspended_frame(sub)?;
                let routine = self.prepared(sub)?;
                let place = self.vacate(link);
                if let Some(home) = suspended {
                    return self.resume_coroutine(sub, home, place, Some(arguments));
                }
                // SAFETY: `begin` has pushed a frame with a slot for each parameter.
                return self.begin(sub, routine, place, |vm, params| unsafe {
                    vm.bind(arguments, params, place.window, Check::ParamCount)
                });
            }
            match self.invoke(callee, arguments)? {
                Invocation::Redirect(next) => callee = next,
                Invocation::Returned => {
                    let place = self.vacate(link);
                    return self.deliver(place, arguments);
                }
            }
        }
        raise!(self, ErrorKind::InternalPanic, "maximum recursion depth exceeded")
    }

    /// Calls with positional values that Rust holds.
    #[inline]
    pub(super) fn call_with_values(
        &mut self,
        callee: Pmc,
        values: &[Value],
        place: Place,
    ) -> Result<()> {
        if let Some(sub) = callee.as_plain_sub() {
            let routine = self.prepared(sub)?;
            let types = values.iter().map(|value| value.ty());
            if let Some(params) = self[routine].params()
                && params.is_plain
                && params.entries.iter().map(|entry| entry.ty).eq(types)
            {
                self.push_frame(place, sub, self[routine].entry)?;
                for (index, value) in values.iter().enumerate() {
                    // SAFETY: the frame has a slot for each parameter.
                    unsafe { place.window.add(index).write(value.bits()) };
                }
                return Ok(());
            }
        }
        self.with_arguments(|vm, arguments| {
            arguments.positional.extend(values);
            vm.call_pmc(callee, arguments, Link::Call(place))
        })
    }

    /// Calls with the arguments that a site has put in the slots from `first` on.
    ///
    /// # Safety
    /// They are there, as `site.args` describes, and `site` belongs to the running frame.
    #[inline]
    pub(crate) unsafe fn call_from_site(
        &mut self,
        mut callee: Pmc,
        site: &mut CallSite,
        first: *mut u64,
        link: Link,
    ) -> Result<()> {
        let args = site.args;
        if args.is_static {
            if callee.kind() == Kind::MultiSub {
                // SAFETY: the caller's promise.
                callee = unsafe { self.dispatch_multi(callee, site, first)? };
            }
            if let Some(sub) = callee.as_sub() {
                let suspended = self.suspended_frame(sub)?;
                let routine = self.prepared(sub)?;
                match suspended {
                    Some(home) if !self[routine].keeps_arguments() => {
                        let place = self.vacate(link);
                        return self.resume_coroutine(sub, home, place, None);
                    }
                    Some(_) => {}
                    None => {
                        // SAFETY: the caller's promise.
                        return unsafe { self.enter_from_site(sub, routine, site, first, link) };
                    }
                }
            } else if let Some(function) = self.host_function_taking(callee, args) {
                // SAFETY: the caller's promise.
                return unsafe { self.call_host_function(function, first, link) };
            }
        } else if let Some(sub) = callee.as_plain_sub() {
            let routine = self.prepared(sub)?;
            // SAFETY: the caller's promise.
            unsafe {
                if self[routine].params().is_some_and(|it| self.is_forwarded(args, it, first)) {
                    return self.enter_from_site(sub, routine, site, first, link);
                }
            }
        }
        self.with_arguments(|vm, arguments| {
            // SAFETY: the caller's promise.
            unsafe { vm.gather(args, first, arguments)? };
            vm.call_pmc(callee, arguments, link)
        })
    }

    /// Calls a plain Sub, binding the static arguments that a site has put at `place`.
    ///
    /// # Safety
    /// As for `call_from_site`.
    #[inline(never)]
    pub(crate) unsafe fn call_sub(
        &mut self,
        sub: Sub,
        site: &mut CallSite,
        place: Place,
    ) -> Result<()> {
        let routine = self.prepared(sub)?;
        // SAFETY: the caller's promise.
        unsafe { self.enter_from_site(sub, routine, site, place.window, Link::Call(place)) }
    }

    /// # Safety
    /// As for `call_from_site`, and the arguments are static or forwarded.
    #[inline(always)]
    unsafe fn enter_from_site(
        &mut self,
        sub: Sub,
        routine: Gc<Routine>,
        site: &mut CallSite,
        first: *mut u64,
        link: Link,
    ) -> Result<()> {
        let args = site.args;
        let place = self.vacate(link);
        if place.window != first {
            self.counters.argument_copies += args.entries.len() as u64;
            // SAFETY: a tail call's window is below its arguments, so copying upward is in order.
            (0..args.entries.len()).for_each(|index| unsafe {
                place.window.add(index).write_volatile(first.add(index).read())
            });
        }
        self.begin(
            sub,
            routine,
            place,
            #[inline(always)]
            |vm, params| {
                if params == args {
                    return Ok(());
                }
                if !args.is_static {
                    // SAFETY: the arguments are at the start of the frame that `begin` pushed.
                    return unsafe { vm.bind_forwarded(args, place.window) };
                }
                let plan = site.plan_for(vm, params);
                // SAFETY: the arguments are at the start of the frame that `begin` pushed.
                unsafe { vm.bind_in_place(plan, place.window, Check::ParamCount) }
            },
        )
    }

    /// Pushes a frame and binds its parameters, if it has any. Errors are raised in the callee.
    #[inline(always)]
    fn begin(
        &mut self,
        sub: Sub,
        routine: Gc<Routine>,
        place: Place,
        bind: impl FnOnce(&mut Vm, Signature) -> Result<()>,
    ) -> Result<()> {
        self.push_frame(place, sub, self[routine].binding_pc())?;
        if let Some(params) = self[routine].params() {
            bind(self, params)?;
        }
        self.stack.top.pc = self[routine].entry;
        Ok(())
    }

    /// Returns from the running frame.
    pub(crate) fn return_values(&mut self, values: &mut Arguments) -> Result<()> {
        self.finish_coroutine();
        let place = self.pop_frame();
        self.deliver(place, values)
    }

    /// Gives one result to the frame below `place`, which is the top one.
    #[inline]
    pub(crate) fn deliver_one(&mut self, place: Place, value: Value) -> Result<()> {
        // SAFETY: a return address points to an instruction that lives as long as the caller.
        let results = unsafe { &*place.return_to };
        if results.code == Code::Door {
            self.delivered.clear();
            self.delivered.positional.push(value);
            self.stack.top.pc = &DOOR;
            return Ok(());
        }
        if let Some(ty) = results.signature().single_type() {
            let bits = value.convert(self, ty)?.bits();
            // SAFETY: the caller's window has a slot here for its result.
            unsafe { place.window.write(bits) };
        } else {
            return self.with_arguments(|vm, values| {
                values.positional.push(value);
                vm.deliver(place, values)
            });
        }
        self.stack.top.pc = place.return_to;
        Ok(())
    }

    /// Gives results to the frame below `place`, which is the top one.
    pub(crate) fn deliver(&mut self, place: Place, values: &mut Arguments) -> Result<()> {
        // SAFETY: a return address points to an instruction that lives as long as the caller.
        let results: &Instruction = unsafe { &*place.return_to };
        if results.code == Code::Door {
            std::mem::swap(&mut self.delivered, values);
            self.stack.top.pc = &DOOR;
            return Ok(());
        }
        match results.signature() {
            SignatureId::NONE | SignatureId::BUFFERED => {
                std::mem::swap(&mut self.delivered, values)
            }
            SignatureId::EMPTY => {}
            wanted => {
                self.stack.top.pc = results.origin();
                // SAFETY: the caller's window has a slot there for each result.
                unsafe {
                    self.bind(
                        values,
                        self.signatures.get(wanted),
                        place.window,
                        Check::ResultCount,
                    )?
                };
            }
        }
        self.stack.top.pc = place.return_to;
        Ok(())
    }

    /// The results that the running frame's caller wants, if it has said.
    pub(crate) fn wanted_results(&self) -> Option<Signature> {
        let frame = self.frames().next()?;
        // SAFETY: a return address points to an instruction that lives as long as the caller.
        let id = unsafe { &*self.place_of(frame).return_to }.signature();
        (id != SignatureId::NONE).then(|| self.signatures.get(id))
    }

    /// Finds a method, or throws what a call of a missing one throws.
    pub(crate) fn method_to_call(&mut self, invocant: Pmc, name: Str) -> Result<Pmc> {
        if invocant.is_null() {
            raise!(self, ErrorKind::MethodNotFound, "Method '{name}' not found for non-object");
        }
        self.find_method(invocant, name)?
            .non_null()
            .ok_or_else(|| self.method_not_found(invocant, name))
    }
}
