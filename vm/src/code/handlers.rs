//! Turns an ExceptionHandler that is only ever installed into a label with a list of types.
//!
//! Generated code installs one in most routines and loops. As a PMC it would capture the frame.

use super::{Action, Body, Flow, Input, Node, Var};
use crate::prelude::*;
use conure_pbc::Op;
use std::ops::Range;

/// `new`, `set_label`, perhaps a call of `handle_types`, and `push_eh`.
struct Installation {
    /// Only nodes that count or charge ops lie between them.
    nodes: Range<usize>,
    class: Value,
    handler: Var,
    address: i64,
    types: Vec<i64>,
}

/// The ints that some constants are, or that one Key lists.
fn constant_ints(vm: &Vm, inputs: &[Input]) -> Option<Vec<i64>> {
    let int = |value: Value| if let Value::Int(int) = value { Some(int) } else { None };
    if let [Input::Const(Value::Pmc(key))] = *inputs {
        return vm.key_values(key)?.map(int).collect();
    }
    inputs.iter().map(|input| input.constant().and_then(int)).collect()
}

impl Node {
    fn is_bookkeeping(&self) -> bool {
        matches!(self.action, Action::Count { .. } | Action::Charge { .. })
    }
}

impl Body {
    fn installation_at(&self, vm: &Vm, first: usize) -> Option<Installation> {
        let new = &self.nodes[first];
        let (
            Action::Op(Op::new | Op::new_with),
            [Input::Const(class), initializer @ ..],
            &[handler],
        ) = (new.action, self.inputs(new), self.outputs(new))
        else {
            return None;
        };
        let mut rest = (first + 1..).zip(&self.nodes[first + 1..]);
        let mut next = || rest.find(|(_, node)| !node.is_bookkeeping());
        let is_handler = |input: Input| input.var() == Some(handler);
        let (_, set_label) = next()?;
        let address = match (set_label.action, self.inputs(set_label)) {
            (
                Action::Op(Op::set_label | Op::set_addr_pmc),
                &[this, Input::Const(Value::Int(address))],
            ) if is_handler(this) => address,
            _ => return None,
        };
        let (mut types, (mut last, mut node)) = (constant_ints(vm, initializer)?, next()?);
        if let Action::Call(call) = node.action
            && let [Input::Const(Value::Str(method)), this, listed @ ..] = self.inputs(node)
            && call.is_method
            && call.args.is_plain
            && !call.is_tail
            && node.outputs.is_empty()
            && *method == "handle_types"
            && is_handler(*this)
            && listed.iter().all(|&input| self.type_of(input) == Type::Int)
        {
            (types, (last, node)) = (constant_ints(vm, listed)?, next()?);
        }
        let is_pushed =
            matches!(node.action, Action::Op(Op::push_eh)) && is_handler(self.inputs(node)[0]);
        let (nodes, class) = (first..last + 1, *class);
        is_pushed.then_some(Installation { nodes, class, handler, address, types })
    }

    /// Makes the last node of each installation do all of its work, and removes the others.
    fn replace(&mut self, installations: Vec<Installation>) {
        let mut is_kept = vec![true; self.nodes.len()];
        for &Installation { nodes: Range { start, end }, address, .. } in &installations {
            (start..end - 1).for_each(|node| is_kept[node] = self.nodes[node].is_bookkeeping());
            let (push, input) = (&mut self.nodes[end - 1], self.inputs.len() as u32);
            (push.action, push.inputs) = (Action::Op(Op::push_eh_label), input..input + 1);
            self.inputs.push(Input::Const(Value::Int(address)));
        }
        let mut kept = 0;
        let count = |&is_kept: &bool| {
            kept += u32::from(is_kept);
            kept - u32::from(is_kept)
        };
        let new_indexes: Vec<u32> = is_kept.iter().map(count).collect();
        let mut is_kept = is_kept.into_iter();
        self.nodes.retain(|_| is_kept.next() == Some(true));
        self.retarget(&new_indexes);
        for Installation { address, types, .. } in installations {
            self.caught_types.insert(self.labels[address as usize - 1], types.into());
        }
    }

    /// Whether this node's instruction is surely no other node's.
    fn stands_apart(&self, node: usize) -> bool {
        (matches!(self.nodes[node].action, Action::Receive(_)) || self.nodes[node].is_bookkeeping())
            && self.nodes[..node].last().is_some_and(|before| !before.falls_through())
    }
}

impl Vm {
    /// `taken` has an address for each instruction that takes one.
    pub(super) fn simplify_handlers(
        &mut self,
        hll: Pmc,
        body: &mut Body,
        taken: &[i64],
    ) -> Result<()> {
        let found: Vec<_> =
            (0..body.nodes.len()).filter_map(|at| body.installation_at(self, at)).collect();
        if found.is_empty() {
            return Ok(());
        }
        let node_at = |address: i64| body.labels[address as usize - 1] as usize;
        let mut uses = vec![0_u32; body.nodes.len()];
        taken.iter().for_each(|&address| uses[node_at(address)] += 1);
        let (flow, mut simple) = (Flow::new(body), Vec::new());
        for installation in found {
            let Installation { class, handler, address, nodes: Range { start, end }, .. } =
                installation;
            let (block, label) = (flow.block_of(start), node_at(address));
            if uses[label] == 1
                && body.stands_apart(label)
                && end <= flow.blocks[block].end
                && !flow.may_be_live_after(body, block, end - 1, handler)
                && self.find_class_in(hll, class)? == Some(self.proxy(Kind::ExceptionHandler))
            {
                simple.push(installation);
            }
        }
        body.replace(simple);
        Ok(())
    }
}
