//! Turns `a[i; j]` into one access for each part, where the aggregates allow that.
//!
//! The Key is still made for any other aggregate, which may want to see the whole of it.

use super::body::Storage;
use super::{Action, Body, Buffer, Flow, Input, Node, Var};
use crate::prelude::*;
use conure_pbc::Op;

const MOST_PARTS: usize = 4;

impl Body {
    /// The key that a node makes, if the next node only indexes a variable with it.
    fn key_made_for_access(&self, index: usize) -> Option<Var> {
        let [making, access, ..] = &self.nodes[index..] else { return None };
        let (
            Action::Stash(Buffer::Key, signature),
            Action::Op(Op::get_keyed | Op::set_keyed | Op::exists),
        ) = (making.action, access.action)
        else {
            return None;
        };
        let (parts, &[key]) = (self.inputs(making), self.outputs(making)) else { return None };
        let is_key = |input: &Input| input.var() == Some(key);
        let inputs = self.inputs(access);
        (signature.is_plain
            && (2..=MOST_PARTS).contains(&parts.len())
            && parts.iter().all(|&part| matches!(self.type_of(part), Type::Int | Type::Str))
            && inputs[0].var().is_some()
            && is_key(&inputs[1])
            && inputs.iter().filter(|input| is_key(input)).count() == 1)
            .then_some(key)
    }

    pub(super) fn follow_keys_directly(&mut self) {
        let mut found: Vec<(usize, Var)> = (0..self.nodes.len())
            .filter_map(|index| Some((index, self.key_made_for_access(index)?)))
            .collect();
        if found.is_empty() {
            return;
        }
        let flow = Flow::new(self);
        found.retain(|&(index, key)| {
            let block = flow.block_of(index);
            index + 1 < flow.blocks[block].end
                && !flow.may_be_live_after(self, block, index + 1, key)
        });
        let inner = self.add_variable(Type::Pmc, Storage::Own);
        let mut shortcuts: Vec<Vec<Node>> = vec![Vec::new(); self.nodes.len()];
        found.iter().for_each(|&(index, _)| shortcuts[index] = self.shortcut(index, inner));

        // A branch to a node now goes to the shortcut before it.
        let mut next = 0;
        let place = |shortcut: &Vec<Node>| {
            next += shortcut.len() as u32 + 1;
            next - shortcut.len() as u32 - 1
        };
        self.retarget(&Vec::from_iter(shortcuts.iter().map(place)));
        for (node, mut shortcut) in std::mem::take(&mut self.nodes).into_iter().zip(shortcuts) {
            let making = (self.nodes.len() + shortcut.len()) as u32;
            shortcut.iter_mut().flat_map(|step| &mut step.target).for_each(|to| *to += making);
            self.nodes.extend(shortcut);
            self.nodes.push(node);
        }
    }

    /// The nodes that do the work of the one at `index` and the next. Targets count from that one.
    fn shortcut(&mut self, index: usize, inner: Var) -> Vec<Node> {
        let (parts, access) =
            (self.inputs(&self.nodes[index]).to_vec(), self.nodes[index + 1].clone());
        let (mut inputs, outputs) = (self.inputs(&access).to_vec(), self.outputs(&access).to_vec());
        let mut nodes = Vec::new();
        let mut add = |action, inputs: &[Input], outputs: &[Var], target| {
            nodes.push(Node { target, ..self.new_node(action, inputs, outputs, access.source) });
        };
        for (position, &part) in parts.iter().enumerate() {
            inputs[1] = part;
            add(Action::UnlessNestable, &inputs[..1], &[], Some(0));
            if position + 1 < parts.len() {
                add(Action::Op(Op::get_keyed), &inputs[..2], &[inner], None);
                inputs[0] = Input::Var(inner);
            }
        }
        add(access.action, &inputs, &outputs, None);
        add(Action::Op(Op::branch), &[], &[], Some(2));
        nodes
    }
}
