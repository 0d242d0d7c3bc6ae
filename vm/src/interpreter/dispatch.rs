//! The interpreter's loop: one arm for each [`Code`], holding its fast path.
//!
//! The frame lives in two locals. An arm stores it to `stack.top` before anything that may throw,
//! call PIR or collect, and polls for a collection after anything that may allocate.

use super::{ClassCache, ShapeCache, SubCache, fast};
use crate::budget::Flag;
use crate::call::{CallSite, Frame, Place, SignatureId};
use crate::code::{Code, Instruction, Routine, Scope, Sub};
use crate::ops::{Flow, arithmetic, bits, function_of};
use crate::prelude::*;
use crate::types::containers::is_nestable;
use conure_pbc::Op;

impl Vm {
    /// Runs until a frame returns to Rust, or something is pending.
    ///
    /// # Safety
    /// `stack.top` is at an instruction of its frame's routine, or at a return address.
    #[inline(never)]
    pub(crate) unsafe fn dispatch(&mut self) -> Result<()> {
        let vm = self;
        let Frame { mut window, mut pc } = vm.stack.top;

        // SAFETY: the verifier checked each instruction's operands against its op, lowering gave
        // each a slot of that type inside the frame or a constant before the code, and every way
        // into a frame has checked that the stack has room for it. Frames keep their code alive.
        unsafe {
            macro_rules! slot {
                ($type:ty, $field:ident) => {
                    *window.offset((*pc).$field as isize).cast::<$type>()
                };
            }
            macro_rules! input {
                ($type:ty, $field:ident) => {
                    input!($type, $field of pc)
                };
                ($type:ty, $field:ident of $word:expr) => {
                    Frame { window, pc }.operand::<$type>((*$word).$field as isize)
                };
            }
            macro_rules! next {
                ($($words:expr)?) => {{
                    pc = pc.add(1 $(+ $words)?);
                    continue;
                }};
            }
            macro_rules! branch {
                ($taken:expr) => {{
                    if $taken {
                        pc = pc.offset((*pc).c as isize);
                        // Keeps this a branch, which the processor predicts, and not a select.
                        std::hint::black_box(());
                        continue;
                    }
                    next!()
                }};
            }
            macro_rules! save {
                () => {
                    vm.stack.top = Frame { window, pc }
                };
            }
            macro_rules! poll {
                () => {
                    if vm.heap.collection_due {
                        save!();
                        vm.safepoint();
                    }
                };
            }
            // Runs something that leaves `stack.top` at the next instruction.
            macro_rules! transfer {
                ($work:expr) => {{
                    save!();
                    $work?;
                    Frame { window, pc } = vm.stack.top;
                    poll!();
                    continue;
                }};
            }
            // Calls the op's own function, then skips the instruction and `$words` more.
            macro_rules! generic {
                ($($words:expr)?) => {{
                    std::hint::cold_path();
                    save!();
                    pc = match function_of((*pc).fallback())(vm, window, pc) {
                        Flow::Next => pc.add(1 $(+ $words)?),
                        Flow::Branch => pc.offset((*pc).c as isize),
                        Flow::Unwind => return Err(Unwind::PENDING),
                    };
                    poll!();
                    continue;
                }};
            }
            macro_rules! binary {
                ($type:ty, $function:path) => {{
                    slot!($type, a) = $function(vm, slot!($type, b), input!($type, c));
                    next!()
                }};
            }
            macro_rules! divide {
                ($type:ty, $function:path) => {{
                    let divisor = input!($type, c);
                    if divisor == <$type>::default() {
                        generic!();
                    }
                    slot!($type, a) = $function(vm, slot!($type, b), divisor)?;
                    next!()
                }};
            }
            // The result of a fast path goes to `a`.
            macro_rules! result {
                ($type:ty, $fast:expr) => {{
                    let Some(value) = $fast else { generic!() };
                    slot!($type, a) = value;
                    next!()
                }};
            }
            macro_rules! effect {
                ($fast:expr) => {{
                    let Some(()) = $fast else { generic!() };
                    next!()
                }};
            }
            macro_rules! missed_cache {
                ($words:expr) => {{
                    save!();
                    vm.fill_cache()?;
                    generic!($words)
                }};
            }
            macro_rules! by_shape {
                ($field:ident) => {{
                    let cache = &*pc.add(1).cast::<ShapeCache>();
                    match cache.find(slot!(Pmc, $field)) {
                        Some(answer) => answer,
                        None if cache.is_worth_filling(vm) => missed_cache!(2),
                        None => generic!(2),
                    }
                }};
            }
            // The second input of a PMC op, if it is an int or a plain Integer.
            macro_rules! boxed_operand {
                ($field:ident, $position:expr) => {
                    if (*pc).types >> ($position * 2) & 3 == Type::Int as u8 {
                        Some(input!(i64, $field))
                    } else {
                        input!(Pmc, $field).plain_int()
                    }
                };
            }
            macro_rules! boxed_arithmetic {
                ($checked:path) => {{
                    let Some(a) = slot!(Pmc, b).plain_int() else { generic!() };
                    let Some(b) = boxed_operand!(c, 2) else { generic!() };
                    result!(Pmc, $checked(a, b).and_then(|result| fast::box_int(vm, result)))
                }};
            }
            macro_rules! scope {
                () => {{
                    let mut scope = slot!(Scope, b);
                    for _ in 0..(*pc).op {
                        scope = scope.outer().unwrap_unchecked();
                    }
                    scope.record()
                }};
            }
            // Pushes a frame whose window is at slot `$offset`; the arguments need no binding.
            macro_rules! enter {
                ($sub:expr, $entry:expr, $offset:expr) => {{
                    let (callee, entry) = (window.offset($offset as isize), $entry);
                    if vm.stack.fuel <= 0 {
                        save!();
                        vm.check_depth(callee)?;
                    }
                    vm.stack.fuel -= 1;
                    callee.sub(2).cast::<Sub>().write($sub);
                    callee.sub(1).cast::<*const Instruction>().write(pc.add(1));
                    (window, pc) = (callee, entry);
                    continue;
                }};
            }
            macro_rules! enter_sub {
                ($sub:expr) => {{
                    let routine: &Routine = &*$sub.routine().as_ptr();
                    if routine.entry_signature.0 == u32::from((*pc).op) {
                        enter!($sub, routine.entry, (*pc.add(1)).a);
                    }
                    let window_of_callee = window.offset((*pc.add(1)).a as isize);
                    let place = Place { window: window_of_callee, return_to: pc.add(1) };
                    transfer!(vm.call_sub($sub, &mut *site!(), place));
                }};
            }
            macro_rules! site {
                () => {
                    (*pc).wide() as *mut CallSite
                };
            }
            // A routine's own Sub lies just before its entry.
            macro_rules! own_sub {
                ($entry:expr) => {
                    $entry.cast::<Sub>().sub(1).read()
                };
            }
            macro_rules! tail_call {
                ($($index:literal: $field:ident of $word:literal),*) => {{
                    if (Frame { window, pc }).is_captured() {
                        save!();
                        vm.save_captured_frame();
                    }
                    let _values: &[u64] = &[$(input!(u64, $field of pc.add($word))),*];
                    $(window.add($index).write_volatile(_values[$index]);)*
                    pc = (*pc).wide() as *const Instruction;
                    window.sub(2).cast::<Sub>().write(own_sub!(pc));
                    continue;
                }};
            }
            macro_rules! return_address {
                () => {
                    &*window.sub(1).cast::<*const Instruction>().read()
                };
            }
            macro_rules! leave {
                ($results:ident, $skipped:literal) => {
                    vm.stack.fuel += 1;
                    window = window.offset(-($results.a as isize));
                    pc = std::ptr::from_ref($results).add($skipped);
                };
            }
            macro_rules! returned {
                ($field:ident, $position:literal) => {{
                    let ty = vm.signatures.get((*pc).signature()).entries[$position].ty;
                    Value::from_bits(ty, input!(u64, $field))
                }};
            }

            poll!();
            loop {
                match (*pc).code {
                    Code::Generic => generic!(),
                    Code::GenericWide => generic!(1),

                    Code::Move => result!(u64, Some(slot!(u64, b))),
                    Code::Const => result!(u64, Some((*pc).wide())),
                    Code::Move2 => {
                        let first = window.offset((*pc).a as isize);
                        first.write_volatile(input!(u64, b));
                        first.add(1).write_volatile(input!(u64, c));
                        next!()
                    }
                    Code::Move3 => {
                        let first = window.add((*pc).op.into());
                        first.write_volatile(input!(u64, a));
                        first.add(1).write_volatile(input!(u64, b));
                        first.add(2).write_volatile(input!(u64, c));
                        next!()
                    }

                    Code::AddInt => binary!(i64, arithmetic::add_int),
                    Code::SubInt => binary!(i64, arithmetic::sub_int),
                    Code::MulInt => binary!(i64, arithmetic::mul_int),
                    Code::DivInt => divide!(i64, arithmetic::div_int),
                    Code::ModInt => binary!(i64, arithmetic::mod_int),
                    Code::AndInt => binary!(i64, bits::band_int),
                    Code::OrInt => binary!(i64, bits::bor_int),
                    Code::XorInt => binary!(i64, bits::bxor_int),
                    Code::ShlInt => binary!(i64, bits::shl_int),
                    Code::ShrInt => binary!(i64, bits::shr_int),
                    Code::AddNum => binary!(f64, arithmetic::add_num),
                    Code::SubNum => binary!(f64, arithmetic::sub_num),
                    Code::MulNum => binary!(f64, arithmetic::mul_num),
                    Code::DivNum => divide!(f64, arithmetic::div_num),
                    Code::AddImmediate => {
                        result!(i64, Some(arithmetic::add_int(vm, slot!(i64, b), (*pc).c.into())))
                    }
                    Code::NumFromInt => result!(f64, Some(slot!(i64, b) as f64)),
                    Code::Sqrt => result!(f64, Some(arithmetic::sqrt(vm, slot!(f64, b)))),

                    Code::Jump => pc = pc.offset((*pc).c as isize),
                    Code::JumpIndirect => {
                        save!();
                        pc = vm.jump_target(input!(i64, a))?;
                    }
                    Code::IfBits => branch!(slot!(u64, a) != 0),
                    Code::UnlessBits => branch!(slot!(u64, a) == 0),
                    Code::UnlessNestable => branch!(!is_nestable(slot!(Pmc, a).guard_shape())),
                    Code::EqInt => branch!(slot!(i64, a) == slot!(i64, b)),
                    Code::NeInt => branch!(slot!(i64, a) != slot!(i64, b)),
                    Code::LtInt => branch!(slot!(i64, a) < slot!(i64, b)),
                    Code::LeInt => branch!(slot!(i64, a) <= slot!(i64, b)),
                    Code::EqImmediate => branch!(slot!(i64, a) == i64::from((*pc).b)),
                    Code::NeImmediate => branch!(slot!(i64, a) != i64::from((*pc).b)),
                    Code::LtImmediate => branch!(slot!(i64, a) < i64::from((*pc).b)),
                    Code::GeImmediate => branch!(slot!(i64, a) >= i64::from((*pc).b)),
                    Code::EqNum => branch!(input!(f64, a) == input!(f64, b)),
                    Code::NeNum => branch!(input!(f64, a) != input!(f64, b)),
                    Code::LtNum => branch!(input!(f64, a) < input!(f64, b)),
                    Code::LeNum => branch!(input!(f64, a) <= input!(f64, b)),
                    Code::EqStr => branch!(input!(Str, a) == input!(Str, b)),
                    Code::NeStr => branch!(input!(Str, a) != input!(Str, b)),

                    Code::GetIntElement => {
                        result!(i64, fast::int_element(slot!(Pmc, b), input!(i64, c)))
                    }
                    Code::GetNumElement => {
                        result!(f64, fast::element(slot!(Pmc, b), input!(i64, c)))
                    }
                    Code::GetStrElement => result!(
                        Str,
                        fast::element(slot!(Pmc, b), input!(i64, c)).and_then(Str::non_null)
                    ),
                    Code::GetPmcElement => {
                        result!(Pmc, fast::element(slot!(Pmc, b), input!(i64, c)))
                    }
                    Code::SetIntElement => effect!(fast::set_int_element(
                        vm,
                        slot!(Pmc, a),
                        input!(i64, b),
                        input!(i64, c)
                    )),
                    Code::SetNumElement => effect!(fast::set_element(
                        vm,
                        slot!(Pmc, a),
                        input!(i64, b),
                        input!(f64, c)
                    )),
                    Code::SetPmcElement => effect!(fast::set_element(
                        vm,
                        slot!(Pmc, a),
                        input!(i64, b),
                        input!(Pmc, c)
                    )),
                    Code::Elements => result!(i64, fast::elements(slot!(Pmc, b))),
                    Code::PushInt => effect!(fast::push_int(vm, slot!(Pmc, a), input!(i64, b))),
                    Code::PopInt => result!(i64, fast::pop_int(vm, slot!(Pmc, b))),
                    Code::PushPmc => effect!(fast::push(
                        vm,
                        Kind::ResizablePMCArray,
                        slot!(Pmc, a),
                        input!(Pmc, b)
                    )),
                    Code::GetInteger => result!(i64, slot!(Pmc, b).plain_int()),
                    Code::GetNumber => result!(f64, fast::number(slot!(Pmc, b))),
                    Code::GetString => {
                        result!(Str, slot!(Pmc, b).plain_str().and_then(Str::non_null))
                    }
                    Code::SetInteger => effect!(slot!(Pmc, a).set_plain_int(input!(i64, b))),
                    Code::BoxInt => result!(Pmc, fast::box_int(vm, input!(i64, b))),
                    Code::AddBoxed => boxed_arithmetic!(i64::checked_add),
                    Code::SubBoxed => boxed_arithmetic!(i64::checked_sub),
                    Code::CompareBoxed => {
                        let Some(a) = slot!(Pmc, a).plain_int() else { generic!() };
                        let Some(b) = boxed_operand!(b, 1) else { generic!() };
                        branch!(fast::compare((*pc).fallback(), a, b))
                    }
                    Code::Ord => {
                        let text = slot!(Str, b);
                        result!(i64, text.chars().get(input!(i64, c) as usize).map(i64::from))
                    }
                    Code::FindLexicalSub => result!(Pmc, slot!(Pmc, c).non_null()),
                    Code::Length => result!(i64, Some(slot!(Str, b).len() as i64)),

                    Code::GetAttribute => {
                        slot!(Pmc, a) = *fast::attribute(slot!(Pmc, b), by_shape!(b));
                        next!(2)
                    }
                    Code::SetAttribute => {
                        let (object, attribute) = (slot!(Pmc, a), by_shape!(a));
                        vm.heap.note_store(object.cell().unwrap_unchecked());
                        *fast::attribute(object, attribute) = input!(Pmc, c);
                        next!(2)
                    }
                    Code::Test => {
                        slot!(i64, a) = by_shape!(b).into();
                        next!(2)
                    }
                    Code::GetGlobal => {
                        let Some(global) = (*pc.add(1).cast::<SubCache>()).0[0] else {
                            missed_cache!(1)
                        };
                        slot!(Pmc, a) = vm[global].value;
                        next!(1)
                    }
                    Code::SetGlobal => {
                        let Some(global) = (*pc.add(1).cast::<SubCache>()).0[0] else {
                            missed_cache!(1)
                        };
                        let has_path = (*pc).types & 3 == Type::Pmc as u8;
                        let value = if has_path { slot!(Pmc, c) } else { slot!(Pmc, b) };
                        if vm.is_namespace(value) {
                            generic!(1);
                        }
                        vm[global].value = value;
                        next!(1)
                    }
                    Code::FindSub => {
                        let Some(sub) = (*pc.add(1).cast::<SubCache>()).find(vm) else {
                            missed_cache!(1)
                        };
                        slot!(Pmc, a) = sub;
                        next!(1)
                    }
                    Code::New => {
                        let Some(class) = (*pc.add(1).cast::<ClassCache>()).get() else {
                            missed_cache!(1)
                        };
                        let has_initializer =
                            matches!((*pc).fallback(), Op::new_with | Op::root_new_with);
                        let initializer = has_initializer.then(|| {
                            Value::from_bits(
                                Type::ALL[usize::from((*pc).types >> 4 & 3)],
                                input!(u64, c),
                            )
                        });
                        save!();
                        slot!(Pmc, a) = vm.instantiate_class(class, initializer)?;
                        pc = pc.add(2);
                        poll!();
                    }

                    Code::EnterScope => {
                        vm.stack.top = Frame { window, pc: pc.sub((*pc).b as usize) };
                        slot!(Scope, a) = vm.enter_scope(window.sub(2).cast::<Sub>().read());
                        pc = pc.add(1);
                        poll!();
                    }
                    Code::InheritScope => {
                        vm.stack.top = Frame { window, pc: pc.sub((*pc).b as usize) };
                        slot!(Option<Scope>, a) =
                            vm.outer_scope(window.sub(2).cast::<Sub>().read());
                        next!()
                    }
                    Code::LoadLexical => result!(u64, Some(scope!().get((*pc).c as usize))),
                    Code::StoreLexical => {
                        scope!().set(&mut vm.heap, (*pc).c as usize, input!(u64, a));
                        next!()
                    }

                    Code::Call => {
                        let is_known =
                            |sub: &Sub| (*pc).types == 0 || (*site!()).has_noted(sub.routine());
                        if let Some(sub) = input!(Pmc, a).as_plain_sub().filter(is_known) {
                            enter_sub!(sub);
                        }
                        let place = Place {
                            window: window.offset((*pc.add(1)).a as isize),
                            return_to: pc.add(1),
                        };
                        let coroutine = input!(Pmc, a).as_sub().filter(is_known);
                        let Some(next) = coroutine.and_then(|sub| vm.resume_plainly(sub, place))
                        else {
                            transfer!(vm.call_other(input!(Pmc, a), site!()))
                        };
                        (window, pc) = (place.window, next);
                    }
                    Code::CallMethod => {
                        let invocant = window.offset((*pc.add(1)).a as isize).cast::<Pmc>().read();
                        if let Some(sub) = (*site!())
                            .cached_method(invocant.guard_shape())
                            .and_then(Pmc::as_plain_sub)
                        {
                            enter_sub!(sub);
                        }
                        transfer!(vm.call_any(site!(), pc.add(1)))
                    }
                    Code::CallAny => transfer!(vm.call_any(site!(), pc.add(1))),
                    Code::CallBound => transfer!(vm.call_bound()),
                    Code::CallClosed => {
                        let entry = (*pc).wide() as *const Instruction;
                        enter!(own_sub!(entry), entry, (*pc).a)
                    }
                    Code::TailClosed => tail_call!(),
                    Code::TailClosed3 => tail_call!(0: a of 1, 1: b of 1, 2: c of 1),
                    Code::TailClosed6 => {
                        tail_call!(0: a of 1, 1: b of 1, 2: c of 1, 3: a of 2, 4: b of 2, 5: c of 2)
                    }
                    Code::Results => {
                        let first = window.offset((*pc).a as isize);
                        slot!(u64, c) = *first;
                        if (*pc).types & Instruction::TWO_RESULTS != 0 {
                            *window.add((*pc).op.into()) = *first.add(1);
                        }
                        next!()
                    }

                    Code::Return0 => {
                        let results = return_address!();
                        if results.signature() != SignatureId::EMPTY {
                            transfer!(vm.return_plain(&[]));
                        }
                        leave!(results, 1);
                    }
                    Code::Return1 => {
                        let (results, mut value) = (return_address!(), input!(u64, a));
                        if results.b != (*pc).b && results.signature() != SignatureId::EMPTY {
                            std::hint::cold_path();
                            let (from, to) = ((*pc).signature(), results.signature());
                            let Some(converted) = fast::convert_result(vm, value, from, to) else {
                                transfer!(vm.return_plain(&[returned!(a, 0)]))
                            };
                            value = converted;
                        }
                        leave!(results, 1);
                        *window.offset(results.c as isize) = value;
                    }
                    Code::Return2 => {
                        let (results, first, second) =
                            (return_address!(), input!(u64, a), input!(u64, c));
                        if results.b != (*pc).b || results.types & Instruction::TWO_RESULTS == 0 {
                            transfer!(vm.return_plain(&[returned!(a, 0), returned!(c, 1)]));
                        }
                        leave!(results, 1);
                        *window.offset(results.c as isize) = first;
                        *window.add(results.op.into()) = second;
                    }
                    Code::ReturnAny => {
                        let results = return_address!();
                        if results.b != (*pc).b || (*pc).types != 0 {
                            transfer!(vm.return_any());
                        }
                        let first = window.offset((*pc).a as isize);
                        for index in 0..vm.signatures.get(results.signature()).entries.len() {
                            window.add(index).write_volatile(*first.add(index));
                        }
                        leave!(results, 0);
                    }
                    Code::Yield => {
                        let results = return_address!();
                        let is_exact =
                            results.b == (*pc).b && (*pc).signature().single_type().is_some();
                        if !is_exact
                            || vm.suspend_plainly(Frame { window, pc: pc.add(1) }).is_none()
                        {
                            transfer!(vm.yield_values());
                        }
                        let value = slot!(u64, a);
                        leave!(results, 1);
                        *window.offset(results.c as isize) = value;
                    }
                    Code::Receive | Code::Stash => {
                        save!();
                        if (*pc).code == Code::Receive {
                            vm.receive()?
                        } else {
                            vm.stash()?
                        }
                        pc = pc.add(1);
                        poll!();
                    }
                    Code::PassResults => transfer!(vm.pass_results(input!(Pmc, a), input!(Pmc, b))),
                    Code::DropHandlers => {
                        // A captured frame takes its handlers to its home.
                        if !(Frame { window, pc }).is_captured() {
                            vm.drop_handlers(window);
                        }
                        next!()
                    }
                    Code::End => {
                        save!();
                        return Err(vm.end_door_call());
                    }
                    Code::Charge => {
                        vm.meter.ops_left -= i64::from((*pc).a);
                        let flag = &*((*pc).wide() as *const Flag);
                        if vm.meter.ops_left < 0 || flag.is_raised() {
                            save!();
                            vm.sample_at_poll();
                            vm.check_budgets()?;
                        }
                        next!()
                    }
                    Code::Count => {
                        vm.counters.ops += (*pc).a as u64;
                        vm.counters.calls += (*pc).b as u64;
                        vm.counters.argument_copies += (*pc).c as u64;
                        next!()
                    }
                    Code::Hook => {
                        save!();
                        vm.run_hook((*pc).a as usize, (*pc).b as usize, (*pc).c != 0)?;
                        next!()
                    }

                    Code::Observe => {
                        save!();
                        vm.observe();
                    }
                    Code::Warm => {
                        (*pc.cast_mut()).a -= 1;
                        if (*pc).a < 0 {
                            save!();
                            if vm.warm_up(pc.cast_mut()) {
                                continue;
                            }
                        }
                        next!()
                    }
                    Code::Skip => next!(),
                    Code::Native => transfer!(vm.enter_native_code()),

                    Code::NativeLeaf => {
                        pc = vm.run_leaf(Frame { window, pc });
                        if pc.is_null() {
                            Frame { window, pc } = vm.stack.top;
                        }
                        poll!();
                    }
                    Code::Door => {
                        save!();
                        return Ok(());
                    }
                    Code::JumpFar => pc = (*pc).wide() as *const Instruction,
                    Code::DoorClosed => {
                        vm.stack.top = Frame { window, pc: (*pc).wide() as *const Instruction };
                        raise!(
                            vm,
                            ErrorKind::InvalidOperation,
                            "cannot return into a built-in operation that has finished"
                        );
                    }
                    Code::Binding | Code::Captured | Code::Data => {
                        std::hint::unreachable_unchecked()
                    }
                }
            }
        }
    }
}
