//! Capturing frames, and going back to them.
//!
//! Capturing a frame gives it a home in the heap and marks its return address. Nothing is copied
//! until it leaves the stack; then it is saved to its home, and its caller is captured in turn.
//! Re-entry copies it back. A frame has one home, so every continuation sees its latest registers.

use super::{Frame, HEADER_SLOTS, Handler, Place};
use crate::code::{Code, Instruction, Routine, Scope, Sub};
use crate::error::Pending;
use crate::prelude::*;

/// A place in a frame to carry on from.
#[derive(Clone, Copy)]
pub(crate) enum Point {
    /// At this instruction; values go to the next `get_results`.
    At(*const Instruction),
    /// As the return of a call, whose `Results` instruction this is.
    Return(*const Instruction),
    /// As the return of a call that Rust made while the frame was at `pc`.
    Door { serial: u64, pc: *const Instruction },
}

/// What a continuation is: a frame and a point in it. Only the host's door has no frame.
#[derive(Clone, Copy)]
pub(crate) struct Resume {
    pub home: Option<Gc<Home>>,
    pub point: Point,
}

impl_trace!(Resume { home } ignoring { point });

// SAFETY: the pointers are into code that the home's routine, in the same VM, keeps alive.
unsafe impl Send for Resume {}

impl Resume {
    /// The instruction that names this place in a backtrace.
    pub fn pc(self) -> *const Instruction {
        match self.point {
            Point::At(pc) | Point::Door { pc, .. } => pc,
            // SAFETY: the home keeps the code alive.
            Point::Return(results) => unsafe { (*results).origin() },
        }
    }
}

pub(crate) struct Home {
    pub sub: Sub,
    pub routine: Gc<Routine>,
    /// Null while the frame is off the stack.
    window: *mut u64,
    /// While it is on the stack, the return address that the mark replaced.
    pub(super) return_to: *const Instruction,
    /// While it is off the stack: where it returns to, where it was, its registers and its handlers.
    link: Option<Resume>,
    pc: *const Instruction,
    slots: Vec<u64>,
    handlers: Vec<Handler>,
    /// The first of `slots` if it was saved with no handlers, and else null.
    plain_slots: *mut u64,
    /// The CallContext that shows this frame, if a program has asked for it.
    pub context: Pmc,
}

// SAFETY: the pointers are into the stack and code of the VM that owns the home.
unsafe impl Send for Home {}

impl Trace for Home {
    fn trace(&self, tracer: &mut Tracer) {
        let Home {
            sub,
            routine,
            window: _,
            return_to: _,
            link,
            pc: _,
            slots,
            handlers,
            plain_slots: _,
            context,
        } = self;
        (*sub, *routine).trace(tracer);
        (*link, *context).trace(tracer);
        handlers.trace(tracer);
        tracer.scan(slots);
    }

    fn outside_bytes(&self) -> usize {
        self.slots.outside_bytes()
    }
}

#[cfg(feature = "jit")]
impl Home {
    pub const PC: usize = std::mem::offset_of!(Home, pc);
    pub const PLAIN_SLOTS: usize = std::mem::offset_of!(Home, plain_slots);
}

impl Home {
    pub(super) fn new(sub: Sub) -> Home {
        let (window, nowhere) = (std::ptr::null_mut(), std::ptr::null());
        let (slots, handlers) = (Vec::new(), Vec::new());
        let routine = sub.routine();
        Home {
            sub,
            routine,
            window,
            return_to: nowhere,
            link: None,
            pc: nowhere,
            slots,
            handlers,
            plain_slots: std::ptr::null_mut(),
            context: Pmc::NULL,
        }
    }

    /// A home with the same saved registers, for a clone of a suspended coroutine.
    pub(super) fn copy_for(&self, sub: Sub) -> Home {
        let (slots, handlers) = (self.slots.clone(), self.handlers.clone());
        let mut copy =
            Home { routine: self.routine, pc: self.pc, slots, handlers, ..Home::new(sub) };
        copy.note_saved();
        copy
    }

    #[inline]
    fn note_saved(&mut self) {
        let is_plain = self.handlers.is_empty();
        self.plain_slots = if is_plain { self.slots.as_mut_ptr() } else { std::ptr::null_mut() };
    }

    /// Copies its registers out and gives its instruction, unless it has handlers too.
    ///
    /// # Safety
    /// `window` has room for them.
    #[inline(always)]
    pub(super) unsafe fn copy_plain_frame_to(
        &self,
        window: *mut u64,
    ) -> Option<*const Instruction> {
        self.handlers.is_empty().then(|| {
            // Volatile, so that a few slots are not worth a call of `memcpy`.
            for (index, &bits) in self.slots.iter().enumerate() {
                // SAFETY: the caller's promise.
                unsafe { window.add(index).write_volatile(bits) };
            }
            self.pc
        })
    }

    /// # Safety
    /// `frame` has as many registers as were saved here before.
    #[inline(always)]
    pub(super) unsafe fn copy_plain_frame_from(&mut self, frame: Frame) {
        self.pc = frame.pc;
        for (index, bits) in self.slots.iter_mut().enumerate() {
            // SAFETY: the caller's promise.
            *bits = unsafe { frame.window.add(index).read_volatile() };
        }
    }

    /// Its window, while it is on the stack.
    pub fn window(&self) -> Option<*mut u64> {
        (!self.window.is_null()).then_some(self.window)
    }

    pub(super) fn saved_pc(&self) -> *const Instruction {
        self.pc
    }

    pub(super) fn saved_link(&self) -> Option<Resume> {
        self.link
    }

    /// Its handlers, while it is off the stack.
    pub fn saved_handlers(&self) -> &[Handler] {
        &self.handlers
    }
}

/// How far the stack must unwind before the saved frames of a continuation can go on it.
#[derive(Clone, Copy)]
enum Anchor {
    Frame(*mut u64),
    Door(usize),
}

impl Vm {
    /// The frame's home, made if it has none.
    pub(crate) fn capture(&mut self, frame: Frame) -> Option<Gc<Home>> {
        if frame.is_captured() {
            return Some(self.home_at(frame.window));
        }
        let home = self.manage(Home::new(frame.sub()?));
        self.counters.heap_frames += 1;
        self.attach(home, frame);
        Some(home)
    }

    pub(super) fn attach(&mut self, home: Gc<Home>, frame: Frame) {
        (self[home].window, self[home].return_to) = (frame.window, frame.return_address());
        frame.set_return_address(&crate::code::CAPTURED);
        let below = self.captured.partition_point(|&other| self[other].window < frame.window);
        self.captured.insert(below, home);
        self.leave_native_code_at(frame.window);
    }

    pub(super) fn home_at(&self, window: *mut u64) -> Gc<Home> {
        self.captured[self.captured.partition_point(|&home| self[home].window < window)]
    }

    /// The frame of a home that is on the stack.
    pub(crate) fn live_frame(&self, home: Gc<Home>) -> Option<Frame> {
        let window = self[home].window()?;
        // Only its callee knows where it is. Starting nearby keeps a walk along callers linear.
        let next = self.captured.partition_point(|&other| self[other].window <= window);
        let start = match self.captured.get(next) {
            Some(&above) => Frame { window: self[above].window, pc: std::ptr::null() },
            None => self.stack.top,
        };
        self.frames_from(start).find(|frame| frame.window == window)
    }

    /// The innermost lexicals that a frame could see when it left the stack.
    pub(super) fn saved_scope(&self, home: Gc<Home>) -> Option<Scope> {
        let Home { routine, slots, pc, .. } = &self[home];
        // SAFETY: the saved slots are this routine's registers.
        unsafe { self[*routine].scope_in(slots.as_ptr(), *pc) }
    }

    /// Where a frame returns to. Its caller is captured.
    pub(crate) fn return_continuation(&mut self, frame: Frame) -> Resume {
        let place = self.place_of(frame);
        let caller = self.frame_below(place);
        // SAFETY: a return address points to an instruction that lives as long as the caller.
        let results = unsafe { &*place.return_to };
        let point = match results.code {
            Code::Door => Point::Door { serial: self.doors.serial_of(place.window), pc: caller.pc },
            _ => Point::Return(results.lasting()),
        };
        Resume { home: self.capture(caller), point }
    }

    /// Carries on at an instruction of the running frame.
    pub(crate) fn resume_at(&mut self, pc: *const Instruction) -> Resume {
        Resume { home: self.capture(self.stack.top), point: Point::At(pc) }
    }

    /// Saves the top frame, which is captured, to its home and takes its mark away.
    #[inline(never)]
    pub(crate) fn save_captured_frame(&mut self) -> Gc<Home> {
        let frame = self.stack.top;
        let link = self.return_continuation(frame);
        let home = self.captured.pop().expect("a marked frame has a home");
        frame.set_return_address(self[home].return_to);
        (self[home].window, self[home].link) = (std::ptr::null_mut(), Some(link));
        self.save_top_frame(home);
        home
    }

    /// Copies the top frame's registers to a home, and moves its handlers there.
    #[inline]
    pub(super) fn save_top_frame(&mut self, home: Gc<Home>) {
        let frame = self.stack.top;
        let count = self[self[home].routine].register_count as usize;
        if self.has_handlers(frame.window) {
            self[home].handlers = self.take_handlers(frame.window);
        }
        let saved = &mut self[home];
        saved.pc = frame.pc;
        let is_new = saved.slots.is_empty();
        saved.slots.clear();
        // SAFETY: the frame's window has its routine's registers.
        saved.slots.extend_from_slice(unsafe { std::slice::from_raw_parts(frame.window, count) });
        saved.note_saved();
        if is_new {
            self.heap.note_allocation(count * 8);
        }
    }

    /// Puts a saved frame on the stack, unmarked, to carry on where it was.
    #[inline]
    pub(super) fn restore_frame(&mut self, home: Gc<Home>, place: Place) -> Result<()> {
        let Home { mut sub, routine, pc, .. } = self[home];
        if !sub.runs(routine) {
            sub = Sub::new(self, Kind::Sub, routine);
        }
        self.push_frame(place, sub, pc)?;
        let slots = &self[home].slots;
        // SAFETY: `push_frame` found room for the routine's frame.
        unsafe { place.window.copy_from_nonoverlapping(slots.as_ptr(), slots.len()) };
        if !self[home].handlers.is_empty() {
            let handlers = std::mem::take(&mut self[home].handlers);
            self.restore_handlers(handlers, place.window);
        }
        Ok(())
    }

    /// Leaves the current op for a continuation, which receives `values`.
    pub(crate) fn jump(&mut self, target: Resume, values: &mut Arguments) -> Unwind {
        std::mem::swap(&mut self.delivered, values);
        self.spend(1).err().unwrap_or_else(|| self.unwind(Pending::Jump(target)))
    }

    /// Unwinds toward a continuation as far as this interpreter loop reaches, and enters it if it can.
    pub(crate) fn carry_out_jump(&mut self, target: Resume, floor: *mut u64) -> Result<()> {
        let mut saved = Vec::new();
        let mut link = target;
        let anchor = loop {
            if let Point::Door { serial, .. } = link.point
                && let Some(door) = self.doors.find(serial)
            {
                break Anchor::Door(door);
            }
            let Some(home) = link.home else { break Anchor::Door(self.doors.innermost_host()) };
            if let Some(window) = self[home].window() {
                break Anchor::Frame(window);
            }
            let point = Point::At(std::ptr::null());
            link = self[home].link.unwrap_or(Resume { home: None, point });
            saved.push((home, link.point));
        };
        let (keep_below, is_in_reach) = match anchor {
            Anchor::Frame(window) => (window.wrapping_add(1), window >= floor),
            Anchor::Door(door) => (self.doors.window(door), self.doors.is_loop_of(door, floor)),
        };
        self.unwind_frames(keep_below.max(floor));
        if !is_in_reach {
            return Err(self.unwind(Pending::Jump(target)));
        }

        let mut door = matches!(anchor, Anchor::Door(_))
            .then_some(Place { window: floor, return_to: &crate::code::DOOR });
        for (home, returns_to) in saved.into_iter().rev() {
            let place = door.take().unwrap_or_else(|| self.place_for(returns_to));
            self.restore_frame(home, place)?;
            self.attach(home, self.stack.top);
        }
        if let (None, Point::At(pc)) = (door, target.point) {
            self.stack.top.pc = pc;
            return Ok(());
        }
        let place = door.unwrap_or_else(|| self.place_for(target.point));
        self.with_arguments(|vm, values| {
            std::mem::swap(&mut vm.delivered, values);
            vm.deliver(place, values)
        })
    }

    /// The place of a call that returns to `point` in the top frame.
    fn place_for(&mut self, point: Point) -> Place {
        let return_to = match point {
            Point::Return(results) => results,
            Point::At(pc) | Point::Door { pc, .. } => {
                let routine = self.stack.top.routine().expect("only the host's door has no frame");
                let window = self[routine].frame_size as usize + HEADER_SLOTS;
                self[routine].lowered().return_into_op(pc, window)
            }
        };
        // SAFETY: the top frame's routine keeps the instruction alive.
        let offset = unsafe { (*return_to).a };
        Place { window: self.stack.top.window.wrapping_add(offset as usize), return_to }
    }

    /// Pops every frame whose window is at or above `limit`.
    pub(crate) fn unwind_frames(&mut self, limit: *mut u64) {
        while self.stack.top.window >= limit {
            self.finish_coroutine();
            self.pop_frame();
        }
    }

    /// Forgets the homes that a collection did not reach, so that their frames return normally.
    pub(crate) fn release_unreached_homes(&mut self, tracer: &Tracer) {
        let mut captured = std::mem::take(&mut self.captured);
        captured.retain(|&home| {
            let is_reached = tracer.has_reached(home.cell());
            if !is_reached {
                Frame { window: self[home].window, pc: std::ptr::null() }
                    .set_return_address(self[home].return_to);
            }
            is_reached
        });
        self.captured = captured;
    }
}
