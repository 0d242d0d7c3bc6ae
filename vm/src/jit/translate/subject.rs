//! What translation needs to know about a routine as a whole.

use super::Plan;
use crate::code::{Action, Body, Flow, Input, Lowered, Node, Routine, Var};
use crate::jit::profile::Observation;
use crate::prelude::*;
use conure_pbc::Op;
use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use std::rc::Rc;

/// Larger routines stay interpreted.
const MOST_NODES: usize = 2500;
/// A loop with no more nodes than this is translated again once its checks are known to hold.
const LONGEST_PEELED_LOOP: usize = 48;

pub(super) struct Loop {
    /// The variables that it writes.
    pub assigned: FixedBitSet,
    /// Its last node.
    pub end: usize,
    /// Whether it has few nodes, and no call.
    pub is_small: bool,
}

pub(super) struct Subject {
    pub routine: Gc<Routine>,
    pub lowered: &'static Lowered,
    /// The variables that are live before each node.
    live: Vec<FixedBitSet>,
    everywhere: FixedBitSet,
    /// By the node at which each starts. A routine with a tail call is a loop as a whole.
    pub loops: HashMap<usize, Loop>,
    pub is_join: FixedBitSet,
    /// How many of its nodes, and of its calls, have run.
    pub size: usize,
    pub calls: usize,
    pub makes_boxes: bool,
    /// Whether it calls itself by name.
    pub is_recursive: bool,
    /// Whether it starts with a test that may lead straight to a return.
    pub has_quick_return: bool,
    /// Whether native code can run every node that returns from it.
    pub can_return: bool,
    /// The yields that have run, and whether a call can be translated from one to the next.
    pub yields: Vec<usize>,
    pub can_resume: bool,
}

/// The nodes from `start` on, but for charges: a budget must not change what is inlined.
pub(super) fn work_from(body: &Body, start: usize) -> impl Iterator<Item = &Node> + Clone {
    body.nodes[start..].iter().filter(|node| !node.is_charge())
}

impl Plan {
    /// `None` if the routine cannot be compiled.
    pub(super) fn subject(&mut self, vm: &mut Vm, routine: Gc<Routine>) -> Option<Rc<Subject>> {
        let is_blind = self.is_blind;
        let make = || {
            if vm[routine].entry.is_null() {
                // Thawing a constant could run PIR.
                let has_images =
                    || vm[vm[routine].unit].module.subs.iter().any(|sub| sub.result.is_some());
                if !is_blind || has_images() || vm.lower(routine).is_err() {
                    crate::jit::runtime::forget_error(vm);
                    return None;
                }
            }
            // SAFETY: the region keeps the routine alive, and nothing changes its code while it is translated.
            let lowered: &'static Lowered = unsafe { (*routine.as_ptr()).lowered() };
            let is_suitable = lowered.body.nodes.len() <= MOST_NODES && !vm[routine].is_irregular;
            is_suitable.then(|| Rc::new(Subject::new(routine, lowered, is_blind)))
        };
        let subject = self.subjects.entry(routine.cell().address()).or_insert_with(make).clone();
        self.tables.cells.push(routine.cell());
        subject
    }
}

impl Subject {
    fn new(routine: Gc<Routine>, lowered: &'static Lowered, is_blind: bool) -> Subject {
        let body = &lowered.body;
        let flow = Flow::new(body);
        let mut everywhere = FixedBitSet::with_capacity(body.variables.len());
        everywhere.extend(flow.everywhere.iter().chain(&body.scope).map(|var| var.index()));
        let mut live = flow.live_before_each(body);
        live.iter_mut().for_each(|live| live.union_with(&everywhere));
        body.scope.iter().for_each(|scope| live[0].remove(scope.index()));

        let mut is_join = FixedBitSet::with_capacity(body.nodes.len() + 1);
        let mut ends: HashMap<usize, usize> = HashMap::default();
        let last = body.nodes.len() - 1;
        for (index, node) in body.nodes.iter().enumerate() {
            match (node.action, node.target) {
                (Action::Call(call), _) if call.is_tail => _ = ends.insert(0, last),
                (Action::JumpIndirect, _) => {
                    ends.extend(body.labels.iter().map(|&label| (label as usize, last)))
                }
                (_, Some(target)) => {
                    is_join.insert(target as usize);
                    if target as usize <= index {
                        let end = ends.entry(target as usize).or_insert(index);
                        *end = index.max(*end);
                    }
                }
                _ => {}
            }
        }
        is_join.extend(ends.keys().copied());
        let is_call = |node: &Node| matches!(node.action, Action::Call(_));
        let describe = |(&start, &end): (&usize, &usize)| {
            let nodes = &body.nodes[start..=end];
            let mut assigned = FixedBitSet::with_capacity(body.variables.len());
            assigned
                .extend(nodes.iter().flat_map(|node| body.outputs(node)).map(|var| var.index()));
            if start == 0 {
                assigned.insert_range(..);
            }
            let is_small = nodes.iter().filter(|node| !node.is_charge()).count()
                <= LONGEST_PEELED_LOOP
                && !nodes.iter().any(is_call);
            (start, Loop { assigned, end, is_small })
        };
        let has_run = || {
            body.nodes
                .iter()
                .zip(&lowered.profile.nodes)
                .filter(|(node, seen)| (seen.has_run || is_blind) && !node.is_charge())
                .map(|(node, _)| node)
        };
        let makes_box = |node: &Node| {
            matches!(
                node.action,
                Action::Op(Op::add_pmc | Op::sub_pmc | Op::mul_pmc | Op::box_value | Op::new)
            )
        };
        let leaves_oddly = |node: &Node| match node.action {
            Action::Return(signature) => !signature.is_static,
            action => matches!(action, Action::Yield(_) | Action::PassResults | Action::End),
        };
        let calls_itself = |node: &Node| match body.inputs(node) {
            [Input::Const(Value::Pmc(callee)), ..] if is_call(node) => {
                callee.as_sub().is_some_and(|sub| sub.routine() == routine)
            }
            _ => false,
        };
        let first = body.nodes.iter().take_while(|node| node.is_charge()).count();
        let test = &body.nodes[first];
        let returns_soon = |start: usize| {
            work_from(body, start).take(4).any(|node| matches!(node.action, Action::Return(_)))
        };
        let is_yield = |&node: &usize| {
            matches!(body.nodes[node].action, Action::Yield(_))
                && lowered.profile.nodes[node].has_run
        };
        let yields: Vec<usize> = (0..last).filter(is_yield).collect();
        Subject {
            can_resume: !yields.is_empty() && !body.installs_handlers,
            yields,
            routine,
            lowered,
            live,
            everywhere,
            loops: ends.iter().map(describe).collect(),
            is_join,
            size: has_run().count(),
            calls: has_run().filter(|node| is_call(node)).count()
                + lowered.profile.nodes.iter().filter(|seen| !seen.overrider.is_null()).count(),
            is_recursive: has_run().any(calls_itself),
            has_quick_return: test
                .target
                .is_some_and(|target| [first + 1, target as usize].into_iter().any(returns_soon)),
            makes_boxes: has_run().any(makes_box),
            can_return: !body.is_coroutine && !has_run().any(leaves_oddly),
        }
    }

    pub fn body(&self) -> &'static Body {
        &self.lowered.body
    }

    pub fn node(&self, index: usize) -> &'static Node {
        &self.body().nodes[index]
    }

    pub fn observation(&self, node: usize) -> Observation {
        self.lowered.profile.nodes[node]
    }

    pub fn type_of(&self, var: Var) -> Type {
        self.body().variables[var.index()].ty
    }

    /// The variables that are live before a node, or else while its call is in progress.
    pub fn live(&self, node: usize, in_call: bool) -> Vec<Var> {
        let Some(live) = self
            .live
            .get(node + usize::from(in_call))
            .filter(|_| !in_call || self.node(node).falls_through())
        else {
            return self.everywhere.ones().map(|var| Var(var as u32)).collect();
        };
        let outputs = if in_call { self.body().outputs(self.node(node)) } else { &[] };
        let survives = |var: &Var| !outputs.contains(var) || self.everywhere.contains(var.index());
        live.ones().map(|var| Var(var as u32)).filter(survives).collect()
    }
}
