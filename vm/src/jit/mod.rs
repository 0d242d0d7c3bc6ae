//! Native code: when to compile, and how the interpreter enters it.
//!
//! A hot sub or loop becomes a **region**: an entry function, and the functions that it calls
//! directly. Native frames have the interpreter's layout but keep their values in machine registers.
//! Whatever native code cannot do, it leaves to the interpreter through an [`exit::Exit`]: each native
//! frame writes out its interpreter frames and returns.

mod allowance;
mod backend;
mod exit;
#[cfg(test)]
mod portability;
mod profile;
mod runtime;
mod translate;

pub(crate) use profile::Profile;

use crate::call::Frame;
use crate::code::{Code, Instruction, Routine};
use crate::heap::{Cell, Collection};
use crate::prelude::*;
use allowance::Allowance;
use backend::{Compiler, MachineCode};
use exit::Exit;
use std::time::{Duration, Instant};
use translate::Refusal;

/// With more machine code than this, all of it is thrown away, and what is still hot comes back.
const MOST_CODE_BYTES: usize = 32 << 20;
/// An entry that has been compiled this many times stays interpreted.
const MOST_COMPILATIONS: u8 = 12;
const MOST_IDLE_COLLECTIONS: u32 = 4;
/// With a lower threshold the program waits for the compiler, so that tests are repeatable.
const LOWEST_BACKGROUND_THRESHOLD: u32 = 100;
/// How many turns pass between looks at whether the compiler has finished.
const POLL_INTERVAL: i32 = 1000;
/// Translation is not tried with less time than this.
const SHORTEST_ATTEMPT: Duration = Duration::from_micros(800);
/// Native code leaves this much machine stack for the Rust functions that it calls.
const STACK_MARGIN: usize = 192 << 10;
/// No function has more frames inlined than this, so one check of the fuel covers them all.
const DEEPEST_INLINING: usize = 6;
/// Native code charges at most this many ops between two checks, and leaves the last to the interpreter.
const OPS_IN_RESERVE: i64 = 256;

/// Runs the frame at a window, given its fuel. Gives the instruction at which that frame carries on,
/// or null if `stack.top` and `pending` say what happens next.
///
/// The code knows where the VM is. Passing it tells the Rust compiler that the call may change it.
type EntryFunction = unsafe extern "C" fn(*mut u64, isize, *mut Vm) -> *const Instruction;

/// What a region's machine code points into.
#[derive(Default)]
struct Tables {
    #[allow(clippy::vec_box, reason = "machine code points into the boxes")]
    exits: Vec<Box<Exit>>,
    /// The return addresses of calls that a nested interpreter loop runs.
    #[allow(clippy::vec_box, reason = "machine code points into the boxes")]
    returns: Vec<Box<[Instruction; 3]>>,
    cells: Vec<Cell>,
    /// Whether it is one function, and calls nothing that can look at the stack or run PIR.
    is_leaf: bool,
}

struct Region {
    serial: u64,
    routine: Gc<Routine>,
    /// The instruction that counts toward this region, and then enters it.
    trigger: *mut Instruction,
    tables: Tables,
    /// `None` while it is being compiled.
    code: Option<MachineCode>,
    /// How many calls of it are on the machine stack.
    active: usize,
    is_retired: bool,
    /// Full collections since it was last entered.
    idle_collections: u32,
}

#[derive(Default)]
pub(crate) struct Jit {
    #[allow(clippy::vec_box, reason = "instructions point into the boxes")]
    regions: Vec<Box<Region>>,
    regions_made: u64,
    compiler: Option<Compiler>,
    /// Whether the compiler has a region to work on. It is given one at a time, as each may cool others.
    is_busy: bool,
    allowance: Allowance,
    /// The address of the VM that the code was compiled for.
    vm_address: usize,
    /// A native frame whose window is at or below this address must exit when control reaches it.
    exit_mark: usize,
    /// What `stack.fuel_depth` was when the running native code was entered.
    fuel_depth: isize,
}

// SAFETY: the pointers are into code and tables of the VM that owns this.
unsafe impl Send for Jit {}

impl Trace for Jit {
    fn trace(&self, tracer: &mut Tracer) {
        let active = self.regions.iter().filter(|region| region.active > 0);
        active.for_each(|region| region.routine.trace(tracer));
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn may_compile(&self) -> bool {
        self.options.jit_threshold.is_some() && self.options.optimize
    }

    /// Makes every native frame exit when control reaches it.
    pub(crate) fn leave_native_code(&mut self) {
        self.jit.exit_mark = usize::MAX;
    }

    /// Makes the frame at `window`, if it is native, exit when control reaches it.
    #[inline]
    pub(crate) fn leave_native_code_at(&mut self, window: *mut u64) {
        self.jit.exit_mark = self.jit.exit_mark.max(window as usize);
    }

    #[inline(never)]
    pub(crate) fn discard_native_code(&mut self) {
        if !self.jit.regions.is_empty() {
            (0..self.jit.regions.len()).for_each(|index| self.retire_blamelessly(index));
            self.free_retired_regions();
            self.leave_native_code();
        }
    }

    /// Call this once all else is marked. A region keeps what its code refers to, but only for as
    /// long as something else keeps its routine.
    pub(crate) fn release_unreached_regions(&mut self, collection: &mut Collection) {
        let mut unreached = std::mem::take(&mut self.jit.regions);
        loop {
            let (kept, tracer) = (self.jit.regions.len(), &mut collection.tracer);
            let reached =
                unreached.extract_if(.., |region| tracer.has_reached(region.routine.cell()));
            self.jit.regions.extend(reached);
            if self.jit.regions.len() == kept {
                return;
            }
            self.jit.regions[kept..].iter().for_each(|region| region.tables.cells.trace(tracer));
            self.heap.finish_marking(collection);
        }
    }

    /// Call this at each full collection. Dropping idle regions lets what they inlined be collected.
    pub(crate) fn age_native_code(&mut self) {
        for index in 0..self.jit.regions.len() {
            let region = &mut self.jit.regions[index];
            region.idle_collections += 1;
            if region.idle_collections > MOST_IDLE_COLLECTIONS && region.active == 0 {
                self.retire_blamelessly(index);
            }
        }
        self.free_retired_regions();
    }

    /// Retires a region without counting it against its entry, if the allowance bounds recompiling.
    fn retire_blamelessly(&mut self, index: usize) {
        let region = &self.jit.regions[index];
        if !region.is_retired && self.options.jit_threshold >= Some(LOWEST_BACKGROUND_THRESHOLD) {
            // SAFETY: a region never outlives its routine, and no reference to the trigger is held.
            unsafe { (*region.trigger).types -= 1 };
        }
        self.retire(index);
    }

    /// Sends a region's entry back to counting.
    fn retire(&mut self, index: usize) {
        let region = &mut self.jit.regions[index];
        if !std::mem::replace(&mut region.is_retired, true) {
            // SAFETY: a region never outlives its routine, and no reference to the trigger is held.
            let trigger = unsafe { &mut *region.trigger };
            let threshold = self.options.jit_threshold.unwrap_or(0) / 4;
            let wait =
                (u64::from(threshold) << trigger.types.min(MOST_COMPILATIONS)).min(i32::MAX as u64);
            *trigger = Instruction {
                types: trigger.types,
                ..Instruction::new(Code::Warm, wait as i32, 0, 0)
            };
        }
    }

    fn free_retired_regions(&mut self) {
        self.jit.regions.retain(|region| !region.is_retired || region.active > 0);
    }

    /// The count of the `Warm` instruction at `trigger`, in the running frame, has run out.
    /// Says whether that instruction has become the entry to native code.
    ///
    /// # Safety
    /// `trigger` is such an instruction, and no reference to it is held.
    #[cold]
    pub(crate) unsafe fn warm_up(&mut self, trigger: *mut Instruction) -> bool {
        let Some(routine) = self.stack.top.routine() else { return false };
        let node = self[routine].lowered().loop_of_trigger(trigger);
        if node.is_none() {
            self.stack.top.pc = self[routine].binding_pc();
        }
        // SAFETY: the caller's promise.
        unsafe {
            let wait = self.try_to_compile(routine, node, trigger);
            (*trigger).a = wait.unwrap_or(i32::MAX);
            if wait.is_none() {
                self.bypass_trigger(routine, trigger);
            }
            self.install_finished_region();
            matches!((*trigger).code, Code::Native | Code::NativeLeaf)
        }
    }

    /// Starts a region if the time has come. Gives the turns until it should be asked again, if ever.
    ///
    /// # Safety
    /// As for `warm_up`.
    unsafe fn try_to_compile(
        &mut self,
        routine: Gc<Routine>,
        node: Option<usize>,
        trigger: *mut Instruction,
    ) -> Option<i32> {
        let threshold = self.options.jit_threshold?.min(1 << 24);
        let in_background = threshold >= LOWEST_BACKGROUND_THRESHOLD;
        let available =
            if in_background { self.jit.allowance.available() } else { Duration::from_secs(3600) };
        if threshold > 0 && self[routine].lowered_mut().observe_again() {
            // A loop goes before the subs that it calls, since it may inline them.
            return Some(if node.is_some() { threshold / 4 } else { threshold * 2 } as i32);
        }
        if self.jit.is_busy
            || available < self[routine].lowered().profile.time_needed.max(SHORTEST_ATTEMPT)
        {
            return Some(POLL_INTERVAL);
        }
        // SAFETY: the caller's promise.
        let compilations = unsafe { &mut (*trigger).types };
        if *compilations >= MOST_COMPILATIONS {
            return None;
        }
        let code = self.jit.regions.iter().flat_map(|region| &region.code);
        let address = std::ptr::from_ref(self) as usize;
        if code.map(MachineCode::size).sum::<usize>() > MOST_CODE_BYTES
            || self.jit.vm_address != address
        {
            self.discard_native_code();
            self.jit.vm_address = address;
        }

        let (serial, started) = (self.jit.regions_made + 1, Instant::now());
        let translated = with_room_to_compile(|| {
            translate::region(self, routine, node, serial, started + available)
        });
        self.jit.allowance.spend(started.elapsed());
        match translated {
            Ok((functions, tables)) => {
                (self.jit.regions_made, self.jit.is_busy) = (serial, true);
                *compilations += 1;
                let region = Region {
                    serial,
                    routine,
                    trigger,
                    tables,
                    code: None,
                    active: 0,
                    is_retired: false,
                    idle_collections: 0,
                };
                self.jit.regions.push(Box::new(region));
                let compiler =
                    self.jit.compiler.get_or_insert_with(|| Compiler::new(in_background));
                with_room_to_compile(|| compiler.start(serial, functions));
            }
            Err(Refusal::OutOfTime) => {
                self[routine].lowered_mut().profile.time_needed = available * 3
            }
            Err(Refusal::NoGain) => return None,
        }
        Some(POLL_INTERVAL)
    }

    fn install_finished_region(&mut self) {
        let Some((serial, code)) = self.jit.compiler.as_mut().and_then(Compiler::finished) else {
            return;
        };
        self.jit.is_busy = false;
        let Some(region) = self.jit.regions.iter_mut().find(|region| region.serial == serial)
        else {
            return;
        };
        // SAFETY: a region never outlives its routine, and no reference to the trigger is held.
        let trigger = unsafe { &mut *region.trigger };
        region.code = code;
        if region.code.is_none() {
            trigger.types = MOST_COMPILATIONS;
        } else if !region.is_retired {
            let code = if region.tables.is_leaf { Code::NativeLeaf } else { Code::Native };
            let entry = Instruction::with_wide(code, 0, std::ptr::from_mut(&mut **region) as u64);
            *trigger = Instruction { types: trigger.types, ..entry };
            self.counters.jit_subs += 1;
        }
    }

    /// Tells the JIT how much code has been lowered.
    pub(crate) fn note_lowered(&mut self, nodes: usize) {
        self.jit.allowance.nodes = self.jit.allowance.nodes.saturating_add(nodes as u32);
    }

    /// Whether the running frame can go on in native code, given its fuel.
    #[inline(always)]
    fn can_enter(&self, frame: Frame, fuel: isize) -> bool {
        let needs_interpreter = self.meter.is_on()
            && (self.meter.flag().is_raised() || self.meter.ops_left < 2 * OPS_IN_RESERVE);
        // A captured frame's registers must all stay in its window.
        fuel > 2 * DEEPEST_INLINING as isize && !frame.is_captured() && !needs_interpreter
    }

    /// Whether the VM is where its code expects it. If not, that code is discarded.
    #[inline(always)]
    fn has_stayed(&mut self) -> bool {
        let has_stayed = self.jit.vm_address == std::ptr::from_ref(self) as usize;
        if !has_stayed {
            self.discard_native_code();
        }
        has_stayed
    }

    /// Runs the region of a `NativeLeaf` instruction, which needs no bookkeeping. Gives the
    /// instruction at which the frame carries on, or null if an exit has put that in `stack.top`.
    ///
    /// # Safety
    /// `frame` is the running one, and is at such an instruction.
    #[inline(always)]
    pub(crate) unsafe fn run_leaf(&mut self, frame: Frame) -> *const Instruction {
        if !self.has_stayed() || !self.can_enter(frame, self.stack.fuel) {
            return frame.pc.wrapping_add(1);
        }
        // SAFETY: the instruction points to its region, which has code, and which nothing that a
        // leaf calls can free. That code was compiled for this VM, and for this frame.
        unsafe {
            let region = (*frame.pc).wide() as *mut Region;
            (*region).idle_collections = 0;
            let entry = (*region).code.as_ref().unwrap_unchecked().entry();
            // Only an exit uses the fuel, to find the depth.
            entry(frame.window, self.jit.fuel_depth - self.stack.depth() as isize, self)
        }
    }

    /// Runs the region of the `Native` instruction at `stack.top`, if it can be entered now.
    /// Leaves `stack.top` at the next instruction to run.
    ///
    /// # Safety
    /// The running frame is at such an instruction.
    #[inline(never)]
    pub(crate) unsafe fn enter_native_code(&mut self) -> Result<()> {
        let frame = self.stack.top;
        self.stack.top.pc = frame.pc.wrapping_add(1);
        if !self.has_stayed() {
            return Ok(());
        }
        // SAFETY: the instruction points to its region, which is kept while it is active. Its code was
        // compiled for this VM, and for a frame of this routine at this instruction.
        unsafe {
            let region = (*frame.pc).wide() as *mut Region;
            let Some(code) = &(*region).code else { return Ok(()) };
            let room = stacker::remaining_stack().unwrap_or(0).saturating_sub(STACK_MARGIN)
                >> code.frame_bits;
            let fuel = self.stack.fuel.min(room as isize);
            if !self.can_enter(frame, fuel) {
                return Ok(());
            }
            let entry = code.entry();
            let outer = (self.stack.fuel_depth, self.jit.fuel_depth);
            let fuel_depth = self.stack.depth() as isize + fuel;
            self.stack.set_fuel_depth(fuel_depth);
            self.jit.fuel_depth = fuel_depth;
            self.jit.exit_mark = self.jit.exit_mark.min(frame.window as usize - 1);
            ((*region).active, (*region).idle_collections) = ((*region).active + 1, 0);

            let next = entry(frame.window, fuel, self);

            (*region).active -= 1;
            if !next.is_null() {
                self.stack.top = Frame { window: frame.window, pc: next };
                self.stack.fuel = self.stack.fuel_depth - (fuel_depth - fuel);
            }
            if self.stack.fuel_depth == fuel_depth {
                self.stack.set_fuel_depth(outer.0);
            }
            self.jit.fuel_depth = outer.1;
            if (*region).is_retired {
                self.free_retired_regions();
            }
            if matches!(self.pending, crate::error::Pending::Nothing) {
                Ok(())
            } else {
                Err(Unwind::PENDING)
            }
        }
    }
}

/// Compiling needs far more machine stack than native code leaves.
fn with_room_to_compile<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 4 << 20, work)
}
