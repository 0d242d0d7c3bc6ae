//! Lays a body's variables out in a window, and computes arguments straight into the callee's.
//!
//! A continuation can re-enter after any call and must see each register's latest value. So every
//! register keeps a slot of its own, and one that is ever live across a call is never redirected.

use super::body::Storage;
use super::{Action, Body, Flow, Input, Var};
use crate::call::HEADER_SLOTS;
use foldhash::HashMap;

impl Body {
    pub(super) fn assign_slots(&mut self, optimize: bool) {
        let flow = Flow::new(self);
        let live_at_entry: Vec<Var> = if optimize {
            flow.live_at_entry(self)
        } else {
            self.inputs.iter().filter_map(|input| input.var()).collect()
        };
        if optimize {
            let pinned = self.live_across_barriers(&flow);
            (0..flow.blocks.len()).for_each(|block| self.redirect_arguments(&flow, block, &pinned));
        }

        let mut next = 0;
        let mut temporaries: Vec<u32> = Vec::new();
        let used = self
            .params
            .iter()
            .chain(&self.outputs)
            .copied()
            .chain(self.inputs.iter().filter_map(|input| input.var()));
        for var in used {
            let mut fresh = || {
                next += 1;
                next - 1
            };
            let storage = &mut self.variables[var.index()].storage;
            match *storage {
                Storage::Own => *storage = Storage::Slot(fresh()),
                Storage::Temporary(number) => {
                    temporaries.resize_with(temporaries.len().max(number as usize + 1), fresh);
                    *storage = Storage::Slot(temporaries[number as usize]);
                }
                Storage::Outgoing(_) | Storage::Slot(_) => {}
            }
        }
        self.outgoing = next + HEADER_SLOTS as u32;
        for variable in &mut self.variables {
            if let Storage::Outgoing(position) = variable.storage {
                variable.storage = Storage::Slot(self.outgoing + position);
            }
        }
        let widest = self.nodes.iter().filter(|node| !matches!(node.action, Action::Op(_)));
        let widest = widest.map(|node| node.inputs.len().max(node.outputs.len())).max();
        // A fast return or tail call may touch a few slots more than it has values.
        self.frame_size = self.outgoing + widest.unwrap_or(0).max(6) as u32;

        let first_free = self.params.len() as u32;
        self.cleared = live_at_entry
            .into_iter()
            .filter(|&var| self.slot(var) >= first_free && Some(var) != self.scope)
            .collect();
        self.cleared.sort_by_key(|var| var.0);
        self.cleared.dedup();
    }

    /// For each variable, whether a continuation or handler may read it.
    fn live_across_barriers(&self, flow: &Flow) -> Vec<bool> {
        let mut pinned = vec![false; self.variables.len()];
        flow.everywhere.iter().for_each(|var| pinned[var.index()] = true);
        // How many barriers of the block came after the read that keeps each variable live.
        let mut live: HashMap<Var, usize> = HashMap::default();
        for (block, nodes) in flow.blocks.iter().enumerate() {
            let nodes = &self.nodes[nodes.clone()];
            if !nodes.iter().any(|node| node.is_barrier()) {
                continue;
            }
            live.extend(flow.live_out(block).map(|var| (var, 0)));
            let mut barriers = 0;
            for node in nodes.iter().rev() {
                for var in self.outputs(node) {
                    pinned[var.index()] |= live.remove(var).is_some_and(|seen| seen != barriers);
                }
                barriers += usize::from(node.is_barrier());
                for var in self.inputs(node).iter().filter_map(|input| input.var()) {
                    live.entry(var).or_insert(barriers);
                }
            }
            live.drain().for_each(|(var, seen)| pinned[var.index()] |= seen != barriers);
        }
        pinned
    }

    /// Gives the last write of each argument in a block the argument's own slot, where nothing else
    /// needs the value. A variable that is not pinned is dead after the call.
    fn redirect_arguments(&mut self, flow: &Flow, block: usize, pinned: &[bool]) {
        // For each argument whose write is not found yet: its position, and the inputs that read it.
        let mut wanted: HashMap<Var, (u32, Vec<u32>)> = HashMap::default();
        for index in flow.blocks[block].clone().rev() {
            let node = self.nodes[index].clone();
            if let [written] = *self.outputs(&node)
                && let Some((position, reads)) = wanted.remove(&written)
            {
                let var = self
                    .add_variable(self.type_of(Input::Var(written)), Storage::Outgoing(position));
                self.outputs[node.outputs.start as usize] = var;
                reads.into_iter().for_each(|read| self.inputs[read as usize] = Input::Var(var));
            }
            if node.is_barrier() {
                wanted.clear();
            }
            let first_argument = match node.action {
                Action::Call(call) if !(call.is_tail && call.closed.is_some()) => Some(1),
                Action::Yield(_) => Some(0),
                _ => None,
            };
            for (position, input) in
                self.inputs(&node).iter().skip(first_argument.unwrap_or(usize::MAX)).enumerate()
            {
                if let Some(var) = input.var().filter(|var| !pinned[var.index()]) {
                    wanted.entry(var).or_insert((position as u32, Vec::new()));
                }
            }
            if !wanted.is_empty() {
                for read in node.inputs.clone() {
                    if let Some((_, reads)) =
                        self.inputs[read as usize].var().and_then(|var| wanted.get_mut(&var))
                    {
                        reads.push(read);
                    }
                }
            }
        }
    }
}
