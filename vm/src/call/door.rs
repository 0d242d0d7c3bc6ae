//! The one door through which Rust calls PIR, and the host's way in.
//!
//! Each call runs a nested interpreter loop. An exception or a jump that leaves it comes back as
//! `Err`, after the frames above the door have been unwound.

use super::{Frame, HEADER_SLOTS, Place, Point, Resume, SignatureId};
use crate::Error;
use crate::code::{Code, DOOR, Instruction, Sub};
use crate::constants::Severity;
use crate::error::Pending;
use crate::heap::Pins;
use crate::prelude::*;
use crate::types::control::Exception;

/// How deeply calls from Rust may nest. Each takes machine stack, whatever the recursion limit.
const MOST_DOORS: usize = 100_000;
/// About the machine stack that one of them takes.
const DOOR_BYTES: usize = 2048;

/// Runs `work` on a new segment of machine stack if little is left of this one.
#[inline]
pub(crate) fn with_stack_room<T>(work: impl FnOnce() -> T) -> T {
    const MARGIN: usize = 256 << 10;
    const SEGMENT: usize = 4 << 20;
    stacker::maybe_grow(MARGIN, SEGMENT, work)
}

/// A return address that says which results the host wants. A return that has exactly those takes
/// its fast path, which leaves them at the start of the window; any other ends at `DOOR`.
pub(crate) struct TypedDoor([Instruction; 2]);

impl TypedDoor {
    pub fn new(results: SignatureId) -> TypedDoor {
        let address = Instruction::new(Code::Door, 0, results.0 as i32, 0);
        TypedDoor([Instruction { types: Instruction::TWO_RESULTS, op: 1, ..address }, DOOR])
    }

    /// Does what the frame's next instruction would, if that is a return of one value as it is wanted.
    ///
    /// # Safety
    /// The frame returns here, and is at one of its instructions.
    #[inline(always)]
    unsafe fn take_result(&self, frame: Frame) -> bool {
        // SAFETY: the caller's promise, and a `Return1` has that operand.
        unsafe {
            let Instruction { code, a, b, .. } = *frame.pc;
            let is_exact = code == Code::Return1 && b == self.0[0].b;
            if is_exact {
                frame.window.write(frame.operand(a as isize));
            }
            is_exact
        }
    }

    #[inline(always)]
    pub fn address(&self) -> *const Instruction {
        self.0.as_ptr()
    }
}

pub(crate) struct Door {
    /// The window of the frame that was called.
    window: *mut u64,
    caller: Frame,
    serial: u64,
    /// Whether exceptions stop here.
    is_host: bool,
    /// Whether the Rust code below has rooted all that it holds.
    is_rooted: bool,
    pub allocated_before: usize,
    pub pins: Pins,
}

pub(crate) struct Doors {
    /// The first is the front door, which is always open, so that the host's own calls set up nothing.
    open: Vec<Door>,
    opened: u64,
    /// What the next door will be.
    next_is_host: bool,
    next_is_rooted: bool,
    roots: Vec<Value>,
    /// Whether a collection is waiting for a door to close.
    pub collection_postponed: bool,
}

// SAFETY: the pointers are into the stack and code of the VM that owns the doors.
unsafe impl Send for Doors {}

impl Trace for Doors {
    fn trace(&self, tracer: &mut Tracer) {
        self.roots.trace(tracer);
        self.open.iter().for_each(|door| door.pins.trace(tracer));
    }
}

impl Doors {
    pub fn new(base: Frame) -> Doors {
        let front = Door {
            window: base.window.wrapping_add(HEADER_SLOTS),
            caller: base,
            serial: 0,
            is_host: true,
            is_rooted: true,
            allocated_before: 0,
            pins: Pins::default(),
        };
        Doors {
            open: vec![front],
            opened: 0,
            next_is_host: false,
            next_is_rooted: false,
            roots: Vec::new(),
            collection_postponed: false,
        }
    }

    #[inline(always)]
    fn front(&mut self) -> &mut Door {
        // SAFETY: `new` opened it, and only the doors that `run_door` opens are closed.
        unsafe { self.open.get_unchecked_mut(0) }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.open.len()
    }

    #[inline]
    fn below(&self, window: *mut u64) -> &Door {
        let innermost = self.open.last().filter(|door| door.window <= window);
        innermost.unwrap_or_else(|| {
            &self.open[self.open.partition_point(|door| door.window <= window) - 1]
        })
    }

    pub fn footprint(&self) -> usize {
        self.open.len() * DOOR_BYTES
    }

    #[inline]
    pub(super) fn caller_of(&self, window: *mut u64) -> Frame {
        self.below(window).caller
    }

    pub(super) fn serial_of(&self, window: *mut u64) -> u64 {
        self.below(window).serial
    }

    pub(super) fn find(&self, serial: u64) -> Option<usize> {
        self.open.binary_search_by_key(&serial, |door| door.serial).ok()
    }

    pub(super) fn innermost_host(&self) -> usize {
        self.open.iter().rposition(|door| door.is_host).unwrap_or(0)
    }

    pub(super) fn window(&self, door: usize) -> *mut u64 {
        self.open[door].window
    }

    /// Handlers of frames below this window belong to PIR that called the host.
    pub(super) fn host_floor(&self, top: Frame) -> *mut u64 {
        if self.next_is_host {
            return top.window.wrapping_add(1);
        }
        self.open[self.innermost_host()].window
    }

    /// Whether the interpreter loop with this floor is the one that `door` started.
    pub(super) fn is_loop_of(&self, door: usize, floor: *mut u64) -> bool {
        door + 1 == self.open.len() && self.open[door].window == floor
    }

    /// The innermost door whose Rust callers may hold handles that nothing roots.
    pub fn innermost_unrooted(&mut self) -> Option<&mut Door> {
        self.open.iter_mut().rev().find(|door| !door.is_rooted)
    }
}

impl Vm {
    /// Runs what `start` puts at the given place, until it returns. The results are in `delivered`.
    #[inline(always)]
    pub(crate) fn through_door(
        &mut self,
        start: impl FnOnce(&mut Vm, Place) -> Result<()>,
    ) -> Result<()> {
        let is_host = std::mem::take(&mut self.doors.next_is_host);
        let is_rooted = std::mem::take(&mut self.doors.next_is_rooted);
        let place = Place { window: self.door_window(), return_to: &DOOR };
        let result = self.run_door(place, is_host, is_rooted, start);
        (self.doors.next_is_host, self.doors.next_is_rooted) = (is_host, is_rooted);
        result.map(drop)
    }

    /// Like `through_door` inside `enter`, for a place at `door_window` that returns to a `TypedDoor`.
    /// Tells whether the results are in that window, rather than in `delivered`.
    #[inline(always)]
    pub(crate) fn through_typed_door(
        &mut self,
        place: Place,
        start: impl FnOnce(&mut Vm, Place) -> Result<()>,
    ) -> Result<bool> {
        self.meter_if_outermost();
        self.run_door(place, true, true, start).map(|end| !std::ptr::eq(end, &DOOR))
    }

    /// Where `through_front_door` puts its frame.
    #[inline(always)]
    pub(crate) fn front_window(&mut self) -> *mut u64 {
        self.doors.front().window
    }

    /// Like `through_typed_door`, for a sub whose arguments are in place.
    ///
    /// # Safety
    /// No PIR is running, the stack has fuel, and `window`, which is `front_window`, holds the
    /// parameters of `sub`.
    #[inline(always)]
    pub(crate) unsafe fn through_front_door(
        &mut self,
        sub: Sub,
        window: *mut u64,
        door: &TypedDoor,
    ) -> Result<bool> {
        let mut frame = Frame { window, pc: self[sub.routine()].entry };
        frame.set_sub(sub);
        frame.set_return_address(door.address());
        self.stack.fuel -= 1;
        // SAFETY: the frame is at its entry, and a leaf leaves it at one of its instructions.
        unsafe {
            if (*frame.pc).code == Code::NativeLeaf {
                frame.pc = self.run_leaf(frame);
                if frame.pc.is_null() {
                    frame = self.stack.top;
                } else if !self.heap.collection_due && door.take_result(frame) {
                    self.stack.fuel += 1;
                    return Ok(true);
                }
            }
        }
        self.stack.top = frame;
        // SAFETY: as above.
        let result = unsafe { self.dispatch() };
        let result = result.or_else(|unwind| self.recover_at_front_door(unwind));

        // A continuation into this call must not find the next one.
        self.doors.opened += 1;
        self.doors.front().serial = self.doors.opened;
        let end = std::mem::replace(&mut self.stack.top, self.doors.front().caller).pc;
        result.map(|()| !std::ptr::eq(end, &DOOR))
    }

    #[cold]
    fn recover_at_front_door(&mut self, unwind: Unwind) -> Result<()> {
        let floor = self.front_window();
        self.interpret(floor, Err(unwind))
    }

    /// Whether the running frame returns to Rust code.
    #[cfg(feature = "jit")]
    pub(crate) fn is_called_from_rust(&self) -> bool {
        // SAFETY: a sub's return address points to an instruction that lives as long as its caller.
        let returns_to_door = || unsafe { (*self.stack.top.return_address()).code == Code::Door };
        self.stack.top.routine().is_some() && returns_to_door()
    }

    /// Where the next door will put its frame.
    #[inline(always)]
    pub(crate) fn door_window(&self) -> *mut u64 {
        self.stack.top.window.wrapping_add(self.top_frame_size() + HEADER_SLOTS)
    }

    /// Gives the instruction that ended the loop.
    #[inline(always)]
    fn run_door(
        &mut self,
        place: Place,
        is_host: bool,
        is_rooted: bool,
        start: impl FnOnce(&mut Vm, Place) -> Result<()>,
    ) -> Result<*const Instruction> {
        let (caller, doors) = (self.stack.top, &mut self.doors);
        // Finding the end of the machine stack is slow the first time, so start-up does without.
        let is_outermost = doors.open.len() == 1 && caller.sub().is_none();
        doors.opened += 1;
        doors.open.push(Door {
            window: place.window,
            caller,
            serial: doors.opened,
            is_host,
            is_rooted,
            allocated_before: self.heap.bytes_allocated(),
            pins: Pins::default(),
        });

        let result = if is_outermost {
            let started = start(self, place);
            self.interpret(place.window, started)
        } else {
            with_stack_room(|| {
                let started = self.check_reentry().and_then(|()| start(self, place));
                self.interpret(place.window, started)
            })
        };

        self.doors.open.pop();
        let end = std::mem::replace(&mut self.stack.top, caller).pc;
        if self.doors.collection_postponed {
            (self.doors.collection_postponed, self.heap.collection_due) = (false, true);
        }
        result.map(|()| end)
    }

    #[inline(always)]
    fn meter_if_outermost(&mut self) {
        // The front door is always open.
        if self.meter.is_on()
            && self.doors.open.len() == 1
            && self.stack.top.sub().is_none()
            && !self.doors.next_is_host
        {
            self.start_meter();
        }
    }

    /// Call this with a new door open.
    #[inline(always)]
    fn check_reentry(&mut self) -> Result<()> {
        if self.doors.open.len() > MOST_DOORS {
            return Err(self.error(ErrorKind::InternalPanic, "maximum recursion depth exceeded"));
        }
        self.spend(1)
    }

    /// Makes the innermost call from Rust return at once, with no results.
    pub(crate) fn end_door_call(&mut self) -> Unwind {
        let point = Point::Door {
            serial: self.doors.serial_of(self.stack.top.window),
            pc: std::ptr::null(),
        };
        self.jump(Resume { home: None, point }, &mut Arguments::default())
    }

    /// Calls anything invokable and gives its first result, if any.
    pub(crate) fn call(&mut self, callee: Pmc, arguments: &[Value]) -> Result<Option<Value>> {
        self.through_door(|vm, place| vm.call_with_values(callee, arguments, place))?;
        Ok(self.delivered.positional.first().copied())
    }

    /// Runs the running sub from a label, in a frame whose registers are fresh but for its lexicals.
    pub(crate) fn call_label(&mut self, start: *const Instruction) -> Result<()> {
        let (Some(sub), scope) = (self.stack.top.sub(), self.stack.top.scope(self)) else {
            return Ok(());
        };
        self.through_door(|vm, place| {
            vm.push_frame(place, sub, start)?;
            // SAFETY: `push_frame` found room for the routine's frame.
            unsafe { vm[sub.routine()].reset_registers(place.window, scope) };
            Ok(())
        })
    }

    /// Calls a method by name; `arguments` excludes the invocant.
    pub(crate) fn call_method(
        &mut self,
        invocant: Pmc,
        name: &str,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let name = self.str(name);
        let method = self.method_to_call(invocant, name)?;
        self.with_arguments(|vm, all| {
            all.positional.push(invocant.into());
            all.positional.extend(arguments);
            vm.call(method, &all.positional)
        })
    }

    /// A promise that, whenever `work` calls PIR, `roots` reach every handle that it and its Rust
    /// callers in this op still need. Use it around calls that run for long or many times (loading,
    /// sorting): it lets the collector free everything else meanwhile.
    #[inline(always)]
    pub(crate) fn with_roots<T>(
        &mut self,
        roots: &[Value],
        work: impl FnOnce(&mut Vm) -> Result<T>,
    ) -> Result<T> {
        let count = self.doors.roots.len();
        self.doors.roots.extend(roots);
        let was_rooted = std::mem::replace(&mut self.doors.next_is_rooted, true);
        let result = work(self);
        self.doors.next_is_rooted = was_rooted;
        self.doors.roots.truncate(count);
        result
    }

    /// Withdraws the promise of an enclosing `with_roots` or `enter` while `work` runs.
    pub(crate) fn without_roots<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> T {
        let was_rooted = std::mem::replace(&mut self.doors.next_is_rooted, false);
        let result = work(self);
        self.doors.next_is_rooted = was_rooted;
        result
    }

    /// Runs `work` for the host: an exception that PIR does not catch, or `exit`, ends here as an
    /// `Error`. `work` is rooted as in `with_roots`, with no roots: below it there is only the host,
    /// and the calls of host functions, which root what they hold.
    #[inline(always)]
    pub(crate) fn enter<T>(
        &mut self,
        work: impl FnOnce(&mut Vm) -> Result<T>,
    ) -> std::result::Result<T, Error> {
        self.meter_if_outermost();
        let doors = &mut self.doors;
        let before = (doors.next_is_host, doors.next_is_rooted);
        (doors.next_is_host, doors.next_is_rooted) = (true, true);
        let result = work(self).map_err(|_| self.take_host_error());
        (self.doors.next_is_host, self.doors.next_is_rooted) = before;
        self.flush_for_host(result)
    }

    #[cold]
    pub(crate) fn take_host_error(&mut self) -> Error {
        match std::mem::take(&mut self.pending) {
            Pending::Uncaught(error) => error,
            Pending::Exit(status) => Error::Exit(status),
            Pending::Stopped(reason) => Error::Stopped { reason, backtrace: Vec::new() },
            Pending::Error { kind, message } => {
                let text = self.str(&message);
                self.host.exception =
                    Exception::create(self, Severity::Error as i64, kind as i64, text);
                Error::exception(message)
            }
            Pending::Throw(throw) => self.describe_uncaught(throw.exception),
            Pending::Nothing | Pending::Jump(_) | Pending::Catch(_) => {
                self.host.exception = Pmc::NULL;
                Error::exception("a continuation tried to leave a call that the host made")
            }
        }
    }
}
