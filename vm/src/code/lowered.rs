//! A routine's instructions, and the way from an instruction back to its source.

use super::{Action, Body, Code, Instruction};
use crate::call::{CallSite, SignatureId};
use crate::jit::Profile;
use crate::prelude::*;
use conure_pbc::Effect;
use foldhash::HashMap;
use std::cell::{RefCell, UnsafeCell};
use std::ops::Range;

/// Sixteen bytes: an instruction, a cache or two constants. The interpreter patches them in place.
type Word = UnsafeCell<[u64; 2]>;

pub(crate) struct Lowered {
    pub body: Body,
    /// The constants, and then the instructions.
    memory: Box<[Word]>,
    first_instruction: usize,
    /// The instruction at which each node starts.
    starts: Vec<u32>,
    /// Each call's instruction and site, in order.
    pub sites: Vec<(u32, Box<CallSite>)>,
    /// The `Warm` instruction before the start of each loop, in order.
    pub(super) loop_triggers: Vec<u32>,
    pub profile: Profile,
    /// Each instruction that has an inline cache, in order, and the words that the cache takes.
    caches: Vec<(u32, usize)>,
    /// The return addresses that `return_into_op` has made.
    returns_into_ops: RefCell<HashMap<usize, Box<[Instruction; 3]>>>,
}

// SAFETY: the plans in the body are immutable, and move between threads with their VM.
unsafe impl Send for Lowered {}

impl Trace for Lowered {
    fn trace(&self, tracer: &mut Tracer) {
        // The unit holds the constants, and namespaces hold what the inline caches point to.
        self.sites.iter().for_each(|(_, site)| site.trace(tracer));
        self.profile.trace(tracer);
    }

    fn outside_bytes(&self) -> usize {
        self.memory.len() * 16 + self.starts.len() * 96 + self.sites.len() * size_of::<CallSite>()
    }
}

impl Lowered {
    pub(super) fn new(
        body: Body,
        constants: &[u64],
        code: &[Instruction],
        starts: Vec<u32>,
        sites: Vec<(u32, Box<CallSite>)>,
        caches: Vec<(u32, usize)>,
    ) -> Lowered {
        let first_instruction = constants.len().div_ceil(2);
        let memory = (0..first_instruction + code.len()).map(|_| Word::default()).collect();
        let lowered = Lowered {
            body,
            memory,
            first_instruction,
            starts,
            sites,
            caches,
            returns_into_ops: RefCell::default(),
            loop_triggers: Vec::new(),
            profile: Profile::default(),
        };
        // SAFETY: the memory has room for the code, and for the constants before it.
        unsafe {
            let first = lowered.at(0);
            first.copy_from_nonoverlapping(code.as_ptr(), code.len());
            constants
                .iter()
                .enumerate()
                .for_each(|(index, &bits)| first.cast::<u64>().sub(index + 1).write(bits));
        }
        lowered.clear_inline_caches();
        lowered
    }

    #[inline(always)]
    pub fn at(&self, index: u32) -> *mut Instruction {
        UnsafeCell::raw_get(
            self.memory.as_ptr().wrapping_add(self.first_instruction + index as usize),
        )
        .cast()
    }

    #[inline(always)]
    pub fn start_of(&self, node: usize) -> *const Instruction {
        self.at(self.starts[node])
    }

    /// The instructions of a node, which may be none.
    pub fn instructions_of(&self, node: usize) -> Range<*mut Instruction> {
        let count = (self.memory.len() - self.first_instruction) as u32;
        let next = self.starts.get(node + 1).copied().unwrap_or(count);
        let end = next - u32::from(self.loop_triggers.binary_search(&(next - 1)).is_ok());
        self.at(self.starts[node])..self.at(end)
    }

    fn index_of(&self, pc: *const Instruction) -> u32 {
        ((pc as usize).wrapping_sub(self.at(0) as usize) / size_of::<Instruction>()) as u32
    }

    /// The node that an instruction belongs to; the first for the instructions before it.
    pub fn node_at(&self, pc: *const Instruction) -> usize {
        let index = self.index_of(pc);
        self.starts.partition_point(|&start| start <= index).saturating_sub(1)
    }

    /// The node at which the loop after a `Warm` instruction starts; `None` for the routine's entry.
    pub fn loop_of_trigger(&self, trigger: *const Instruction) -> Option<usize> {
        let index = self.index_of(trigger);
        self.loop_triggers.binary_search(&index).ok()?;
        Some(self.starts.partition_point(|&start| start <= index))
    }

    /// Makes the branches to a loop skip the `Warm` instruction before it.
    pub(super) fn bypass_loop_trigger(&self, trigger: *mut Instruction) {
        let branches = self.body.nodes.iter().enumerate().filter(|(_, node)| node.target.is_some());
        for branch in branches.map(|(node, _)| self.start_of(node).cast_mut()) {
            // SAFETY: a node with a target is one instruction, whose `c` is the distance.
            unsafe { (*branch).c += i32::from(branch.offset((*branch).c as isize) == trigger) };
        }
    }

    pub fn has_cache(&self, pc: *const Instruction) -> bool {
        self.caches.binary_search_by_key(&self.index_of(pc), |&(index, _)| index).is_ok()
    }

    /// The instruction of the file form that `pc` came from.
    pub fn source_at(&self, pc: *const Instruction) -> u32 {
        let is_binding = self.index_of(pc) < self.starts[0];
        if is_binding { 0 } else { self.body.nodes[self.node_at(pc)].source }
    }

    /// Where to carry on after the op at `pc`, which falls through.
    pub fn after(&self, pc: *const Instruction) -> *const Instruction {
        self.start_of(self.node_at(pc) + 1)
    }

    /// The instruction at an address that `set_addr` gave.
    #[inline]
    pub fn label(&self, address: i64) -> Option<*const Instruction> {
        let node = self.body.labels.get(usize::try_from(address.wrapping_sub(1)).ok()?)?;
        Some(self.start_of(*node as usize))
    }

    /// The address of the label at `pc`.
    pub fn address_of(&self, pc: *const Instruction) -> Option<i64> {
        let index = self.body.labels.iter().position(|&node| self.start_of(node as usize) == pc)?;
        Some(index as i64 + 1)
    }

    /// What the handler at a label catches; empty if that is everything.
    #[inline]
    pub fn types_caught_at(&self, pc: *const Instruction) -> &[i64] {
        let caught = &self.body.caught_types;
        let types = (!caught.is_empty()).then(|| caught.get(&(self.node_at(pc) as u32)));
        types.flatten().map_or(&[], |types| types)
    }

    /// The site of a call node.
    pub fn site_of(&self, node: usize) -> (*mut Instruction, &CallSite) {
        let (index, site) =
            &self.sites[self.sites.partition_point(|&(index, _)| index < self.starts[node])];
        (self.at(*index), site)
    }

    fn clear_inline_caches(&self) {
        for &(index, words) in &self.caches {
            // SAFETY: the index is that of an instruction that is followed by its cache.
            unsafe { self.at(index + 1).write_bytes(0, words) };
        }
    }

    pub fn clear_caches(&mut self) {
        self.clear_inline_caches();
        self.sites.iter_mut().for_each(|(_, site)| site.clear_caches());
    }

    /// A return address for a frame that the op at `pc` called, when no door waits for it.
    /// If the call was all that the op did, its result completes the op; else returning throws.
    pub fn return_into_op(&self, pc: *const Instruction, window: usize) -> *const Instruction {
        let node = &self.body.nodes[self.node_at(pc)];
        let mut results = Instruction::new(
            Code::Results,
            window as i32,
            SignatureId::EMPTY.0 as i32,
            window as i32,
        );
        results.types = Instruction::DETACHED;
        let mut next = Instruction::with_wide(Code::DoorClosed, 0, pc as u64);
        if matches!(node.action, Action::Op(op) if op.info().effect == Effect::vtable)
            && pc == self.start_of(self.node_at(pc))
        {
            next = Instruction::with_wide(Code::JumpFar, 0, self.after(pc) as u64);
            if let [output] = *self.body.outputs(node) {
                results.b = SignatureId::single(self.body.variables[output.index()].ty).0 as i32;
                results.c = self.body.slot(output) as i32;
            }
        }
        let words = [results, next, Instruction::with_wide(Code::Data, 0, pc as u64)];
        self.returns_into_ops
            .borrow_mut()
            .entry(pc as usize)
            .or_insert_with(|| Box::new(words))
            .as_ptr()
    }
}
