//! Leaving native code: writes the frames of one native function out as the interpreter keeps them.

use crate::call::Frame;
use crate::code::{Instruction, Routine};
use crate::heap::Shape;
use crate::prelude::*;
use crate::types::objects::Class;

/// A guard may fail this many times before its region is compiled again.
const FAILURES_TO_RETIRE: u32 = 20;

/// Where an exit finds a value.
#[derive(Clone, Copy)]
pub(super) enum Saved {
    /// Among the words that the exit's code stored.
    Spilled(u32),
    Constant(u64),
    /// One of the exit's `objects`.
    Object(u32),
}

/// An object that native code had no need to allocate.
pub(super) enum SavedObject {
    Boxed(Type, Saved),
    Holder(Holder, Vec<Saved>),
}

/// A kind of object that holds other PMCs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    /// A ResizablePMCArray.
    List,
    Instance(Shape, Gc<Class>),
}

impl Holder {
    fn allocate(self, vm: &mut Vm, items: &[Pmc]) -> Pmc {
        let Holder::Instance(shape, class) = self else {
            // Only an array too long to allocate fails, and these are short.
            return Array::from_slice(vm, Kind::ResizablePMCArray, items).unwrap_or_default();
        };
        let object = vm.new_object(shape, class, items.len());
        items.iter().enumerate().for_each(|(slot, &item)| object.set_slot(vm, slot, item));
        object
    }
}

/// What happens after an exit.
#[derive(Clone, Copy)]
pub(super) enum Resumption {
    /// The innermost frame carries on at this instruction.
    At(*const Instruction),
    /// The same, at a check of the alarm that stands for all the code since the previous one.
    Interrupted(*const Instruction),
    /// The same, because a guess about this node has failed.
    Retry { pc: *const Instruction, routine: Gc<Routine>, node: usize },
    /// A callee or an op has already said what happens next.
    Decided,
}

pub(super) struct Exit {
    pub region: u64,
    /// Inner ones first.
    pub objects: Vec<SavedObject>,
    /// Each slot to write, counted from the function's window.
    pub writes: Vec<(i32, Saved)>,
    /// Where the count of ops is, and what to add to it, unless the meter has it.
    pub ops_left: Option<(Saved, i64)>,
    /// The innermost frame's window, and how many frames are below it in this function.
    pub window: u32,
    pub depth: u32,
    pub resumption: Resumption,
    pub failures: u32,
}

/// # Safety
/// Called by the code that was compiled with `exit`, with its window, fuel and stored words.
pub(super) unsafe extern "C" fn take_exit(
    vm: &mut Vm,
    exit: &mut Exit,
    window: *mut u64,
    fuel: isize,
    spilled: *const u64,
) {
    let mut objects: Vec<Pmc> = Vec::with_capacity(exit.objects.len());
    // SAFETY: translation recorded where each value is, and its type.
    unsafe {
        let bits = |saved: Saved, objects: &[Pmc]| match saved {
            Saved::Spilled(index) => spilled.add(index as usize).read(),
            Saved::Constant(bits) => bits,
            Saved::Object(index) => objects[index as usize].address() as u64,
        };
        if let Some((saved, difference)) = exit.ops_left {
            vm.meter.ops_left = bits(saved, &objects) as i64 + difference;
        }
        for object in &exit.objects {
            objects.push(match object {
                SavedObject::Boxed(ty, saved) => {
                    Value::from_bits(*ty, bits(*saved, &objects)).to_core_pmc(vm)
                }
                SavedObject::Holder(holder, items) => {
                    let items: Vec<Pmc> = items
                        .iter()
                        .map(|&item| std::mem::transmute::<u64, Pmc>(bits(item, &objects)))
                        .collect();
                    holder.allocate(vm, &items)
                }
            });
        }
        for &(slot, saved) in &exit.writes {
            window.offset(slot as isize).write(bits(saved, &objects));
        }
    }
    let pc = match exit.resumption {
        Resumption::At(pc) | Resumption::Retry { pc, .. } => pc,
        Resumption::Interrupted(pc) => {
            vm.put_off_sample();
            pc
        }
        Resumption::Decided => return,
    };
    vm.stack.top = Frame { window: window.wrapping_add(exit.window as usize), pc };
    let depth = vm.jit.fuel_depth - fuel + exit.depth as isize;
    vm.stack.fuel = vm.stack.fuel_depth - depth;

    if let Resumption::Retry { routine, node, .. } = exit.resumption {
        exit.failures += 1;
        if exit.failures == FAILURES_TO_RETIRE {
            vm[routine].lowered_mut().note_failure(node);
            let region = vm.jit.regions.iter().position(|region| region.serial == exit.region);
            region.into_iter().for_each(|index| vm.retire(index));
        }
    }
}
