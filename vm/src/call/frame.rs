//! The window stack, and the frames on it.
//!
//! A frame is two header slots, its sub and its return address, and then its window: the parameters,
//! the other registers, and room for the header and arguments of a callee. So the callee's window
//! begins inside the caller's. A return address points to a `Results` instruction, which says how
//! far back the caller's window is, or to one of the markers `DOOR` and `CAPTURED`.

use crate::code::{Code, Instruction, Routine, Scope, Sub};
use crate::prelude::*;
use memmap2::{MmapMut, MmapOptions};

pub(crate) const HEADER_SLOTS: usize = 2;

/// Address space, of which only the part in use takes memory.
const RESERVED_BYTES: usize = 1 << 30;
const FEWEST_RESERVED_BYTES: usize = 16 << 20;

/// Under a memory budget, a call that may take the stack past this checks the budget.
const UNCHECKED_BYTES: usize = 8 << 20;

/// The most that the recursion limit can be raised to.
pub(crate) const DEPTH_CEILING: usize = 16_000_000;

/// A frame on the stack, and where it is executing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Frame {
    pub window: *mut u64,
    /// Null in the base frame, which stands for the host and has no sub.
    pub pc: *const Instruction,
}

// SAFETY: the pointers are into the stack and code of the VM that holds the frame.
unsafe impl Send for Frame {}

/// Where a new frame goes, and where it returns to.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub window: *mut u64,
    pub return_to: *const Instruction,
}

// A `Frame` is only used while it is on the stack, so its header is there and initialised.
impl Frame {
    #[inline(always)]
    pub fn sub(self) -> Option<Sub> {
        // SAFETY: see above.
        unsafe { self.window.sub(2).cast::<Option<Sub>>().read() }
    }

    #[inline(always)]
    pub fn set_sub(self, sub: Sub) {
        // SAFETY: see above.
        unsafe { self.window.sub(2).cast::<Sub>().write(sub) }
    }

    #[inline(always)]
    pub(super) fn return_address(self) -> *const Instruction {
        // SAFETY: see above.
        unsafe { self.window.sub(1).cast::<*const Instruction>().read() }
    }

    #[inline(always)]
    pub(super) fn set_return_address(self, address: *const Instruction) {
        // SAFETY: see above.
        unsafe { self.window.sub(1).cast::<*const Instruction>().write(address) }
    }

    #[inline(always)]
    pub fn is_captured(self) -> bool {
        std::ptr::eq(self.return_address(), &crate::code::CAPTURED)
    }

    #[inline(always)]
    pub fn routine(self) -> Option<Gc<Routine>> {
        self.sub().map(Sub::routine)
    }

    /// An operand of its instruction: a slot, or if negative, a constant before the instruction.
    ///
    /// # Safety
    /// That instruction has this operand, which holds a `T`.
    #[inline(always)]
    pub unsafe fn operand<T>(self, offset: isize) -> T {
        let base =
            std::hint::select_unpredictable(offset < 0, self.pc.cast(), self.window.cast_const());
        // SAFETY: the caller's promise.
        unsafe { base.offset(offset).cast::<T>().read() }
    }

    /// The innermost lexicals that it can see.
    #[inline]
    pub fn scope(self, vm: &Vm) -> Option<Scope> {
        // SAFETY: the window holds this routine's registers.
        unsafe { vm[self.routine()?].scope_in(self.window, self.pc) }
    }
}

pub(crate) struct Stack {
    memory: MmapMut,
    /// The running frame. The interpreter and native code store it before they call out.
    pub top: Frame,
    /// How many more calls need no check of the depth or the stack. It may be negative.
    pub fuel: isize,
    /// The depth at which `fuel` is 0.
    pub fuel_depth: isize,
    max_depth: usize,
    largest_frame: usize,
    is_budgeted: bool,
}

impl Stack {
    pub fn new(max_depth: usize) -> Stack {
        // A limit on address space should cost depth, not the whole VM.
        let sizes = std::iter::successors(Some(RESERVED_BYTES), |size| Some(size / 4));
        let mut memory = sizes
            .take_while(|&size| size >= FEWEST_RESERVED_BYTES)
            .find_map(|size| MmapOptions::new().len(size).no_reserve_swap().map_anon().ok())
            .unwrap_or_else(|| std::alloc::handle_alloc_error(std::alloc::Layout::new::<u64>()));
        let top = Frame {
            window: memory.as_mut_ptr().cast::<u64>().wrapping_add(HEADER_SLOTS),
            pc: std::ptr::null(),
        };
        let max_depth = max_depth.min(DEPTH_CEILING);
        let mut stack = Stack {
            memory,
            top,
            fuel: 0,
            fuel_depth: 0,
            max_depth,
            largest_frame: 256,
            is_budgeted: false,
        };
        stack.refuel();
        stack
    }

    #[inline]
    pub fn depth(&self) -> usize {
        (self.fuel_depth - self.fuel) as usize
    }

    pub fn max_depth(&self) -> usize {
        self.max_depth
    }

    pub fn footprint(&self) -> usize {
        self.top.window as usize - self.memory.as_ptr() as usize
    }

    /// Native code must be left after this.
    pub fn set_budgeted(&mut self, is_budgeted: bool) {
        self.is_budgeted = is_budgeted;
        self.refuel();
    }

    fn refuel(&mut self) {
        let room = if self.is_budgeted { UNCHECKED_BYTES } else { self.memory.len() };
        let sure_to_fit = room / 8 / (self.largest_frame + 2 * HEADER_SLOTS);
        self.set_fuel_depth(self.max_depth.min(sure_to_fit.saturating_sub(2)) as isize);
    }

    #[inline]
    pub fn set_fuel_depth(&mut self, fuel_depth: isize) {
        self.fuel += fuel_depth - self.fuel_depth;
        self.fuel_depth = fuel_depth;
    }

    /// The slots in use, given the size of the top frame.
    pub fn used(&self, top_size: usize) -> &[u64] {
        let first = self.memory.as_ptr().cast::<u64>();
        // SAFETY: the top frame lies inside the mapping, all of which is initialised.
        unsafe {
            std::slice::from_raw_parts(
                first,
                self.top.window.offset_from_unsigned(first) + top_size,
            )
        }
    }
}

impl Vm {
    /// Sets the recursion limit, up to a ceiling of 16 million.
    pub fn set_max_depth(&mut self, max_depth: usize) {
        self.stack.max_depth = max_depth.min(DEPTH_CEILING);
        self.refuel();
    }

    /// Lowering tells the stack how large a frame can be, so that one comparison guards both limits.
    pub(crate) fn note_frame_size(&mut self, slots: usize) {
        if slots > self.stack.largest_frame {
            self.stack.largest_frame = slots.next_power_of_two();
            self.refuel();
        }
    }

    fn refuel(&mut self) {
        self.stack.refuel();
        // Native frames keep the fuel in registers.
        self.leave_native_code();
    }

    /// The exact check, for a call that has no fuel.
    #[cold]
    pub(crate) fn check_depth(&mut self, window: *mut u64) -> Result<()> {
        let stack = &self.stack;
        let end =
            window.wrapping_add(stack.largest_frame * 2 + HEADER_SLOTS).cast::<u8>().cast_const();
        if stack.depth() >= stack.max_depth || end > stack.memory.as_ptr_range().end {
            raise!(self, ErrorKind::InternalPanic, "maximum recursion depth exceeded");
        }
        self.spend(0)
    }

    /// Makes a frame the top one. Its registers are still to be written.
    #[inline(always)]
    pub(crate) fn push_frame(
        &mut self,
        place: Place,
        sub: Sub,
        pc: *const Instruction,
    ) -> Result<()> {
        if self.stack.fuel <= 0 {
            self.check_depth(place.window)?;
        }
        self.stack.fuel -= 1;
        let frame = Frame { window: place.window, pc };
        frame.set_sub(sub);
        frame.set_return_address(place.return_to);
        self.stack.top = frame;
        Ok(())
    }

    /// Takes the top frame off the stack, saving it if it is captured. Its slots stay as they are.
    #[inline]
    pub(crate) fn pop_frame(&mut self) -> Place {
        let frame = self.stack.top;
        if frame.is_captured() {
            self.save_captured_frame();
        }
        self.drop_handlers(frame.window);
        let place = Place { window: frame.window, return_to: frame.return_address() };
        self.stack.top = self.frame_below(place);
        self.stack.fuel += 1;
        place
    }

    /// The frame that a call at `place` returns to.
    #[inline]
    pub(super) fn frame_below(&self, place: Place) -> Frame {
        // SAFETY: a return address points to an instruction that lives as long as the caller.
        let results = unsafe { &*place.return_to };
        if results.code == Code::Door {
            return self.doors.caller_of(place.window);
        }
        Frame { window: place.window.wrapping_sub(results.a as usize), pc: results.origin() }
    }

    #[inline(always)]
    pub(super) fn place_of(&self, frame: Frame) -> Place {
        let return_to = if frame.is_captured() {
            self[self.home_at(frame.window)].return_to
        } else {
            frame.return_address()
        };
        Place { window: frame.window, return_to }
    }

    /// `frame` and its callers, innermost first.
    pub(crate) fn frames_from(&self, frame: Frame) -> impl Iterator<Item = Frame> {
        let live = |frame: Frame| frame.sub().map(|_| frame);
        std::iter::successors(live(frame), move |&frame| {
            live(self.frame_below(self.place_of(frame)))
        })
    }

    /// The running frame and its callers.
    pub(crate) fn frames(&self) -> impl Iterator<Item = Frame> {
        self.frames_from(self.stack.top)
    }

    /// How many slots the top frame takes.
    #[inline]
    pub(crate) fn top_frame_size(&self) -> usize {
        self.stack.top.routine().map_or(0, |routine| self[routine].frame_size as usize)
    }

    /// The namespace of the running sub.
    pub(crate) fn current_namespace(&mut self) -> Pmc {
        match self.stack.top.routine() {
            Some(routine) => self[routine].namespace,
            None => self.current_hll(),
        }
    }

    /// The root namespace of the running sub's HLL.
    #[inline]
    pub(crate) fn current_hll(&mut self) -> Pmc {
        match self.stack.top.routine() {
            Some(routine) => self[routine].hll,
            None => {
                let name = self.str("parrot");
                self.hll_namespace(name).unwrap_or_default()
            }
        }
    }
}
