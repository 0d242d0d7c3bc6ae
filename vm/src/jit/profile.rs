//! What the interpreter has seen each node do, and where guesses about that have failed.
//!
//! An `Observe` instruction stands in for a node's first instruction until the node next runs, so
//! watching costs nothing afterward.

use crate::call::Role;
use crate::code::{Action, Body, Code, Input, Lowered, Node};
use crate::heap::Shape;
use crate::prelude::*;
use crate::types::arrays::ArrayIterator;

/// After this many failures a node gets a slow path, and native code stops exiting there.
const FAILURES_TO_GIVE_UP: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Observation {
    /// The code that `Observe` replaced.
    original: Code,
    pub has_run: bool,
    failures: u8,
    /// The shapes of its first two PMC inputs, or of its one iterator and the array of that.
    pub shapes: [Shape; 2],
    /// For a call, the length of its first `:flat` array.
    pub flat_length: u8,
    /// An object on which the op was a call of an override.
    pub overrider: Pmc,
}

impl Observation {
    pub fn is_unreliable(self) -> bool {
        self.failures >= FAILURES_TO_GIVE_UP
    }
}

#[derive(Default)]
pub(crate) struct Profile {
    pub(super) nodes: Vec<Observation>,
    has_observed_twice: bool,
    has_overriders: bool,
    /// How much time to have in hand before translating it again.
    pub(super) time_needed: std::time::Duration,
    /// Whether native code must call this routine through the interpreter.
    pub(super) is_opaque: bool,
}

impl Trace for Profile {
    fn trace(&self, tracer: &mut Tracer) {
        if self.has_overriders {
            self.nodes.iter().for_each(|node| node.overrider.trace(tracer));
        }
    }
}

impl Vm {
    /// The override that an op's node calls when its first input is `object`.
    pub(super) fn override_at(&mut self, body: &Body, node: &Node, object: Pmc) -> Option<Pmc> {
        let Action::Op(op) = node.action else { return None };
        (object.kind() == Kind::Object && object.guard_shape() == object.shape()).then_some(())?;
        let inputs: Vec<Type> =
            body.inputs(node).iter().skip(1).map(|&input| body.type_of(input)).collect();
        let result = body.outputs(node).first().map(|&var| body.type_of(Input::Var(var)));
        self.override_for_op(object, op, &inputs, result)
    }
}

impl Lowered {
    /// Starts watching every node.
    pub(crate) fn start_profile(&mut self) {
        let blank = Observation {
            original: Code::Data,
            has_run: false,
            failures: 0,
            shapes: [Shape::NULL; 2],
            flat_length: 0,
            overrider: Pmc::NULL,
        };
        self.profile.nodes = vec![blank; self.body.nodes.len()];
        for node in 0..self.body.nodes.len() {
            self.profile.nodes[node].has_run = !self.watch(node);
        }
    }

    /// Says whether the node has an instruction to watch.
    fn watch(&mut self, node: usize) -> bool {
        let instructions = self.instructions_of(node);
        if instructions.is_empty() {
            return false;
        }
        // SAFETY: the instruction is this routine's, and no reference to it is held.
        let first = unsafe { &mut *instructions.start };
        if first.code != Code::Observe {
            self.profile.nodes[node].original = std::mem::replace(&mut first.code, Code::Observe);
        }
        true
    }

    /// Takes a second sample of the nodes that have PMC inputs, unless that has been done.
    pub(super) fn observe_again(&mut self) -> bool {
        if std::mem::replace(&mut self.profile.has_observed_twice, true) {
            return false;
        }
        for node in 0..self.body.nodes.len() {
            if self.profile.nodes[node].shapes != [Shape::NULL; 2] {
                self.watch(node);
            }
        }
        true
    }

    /// Notes that native code keeps exiting at a node.
    pub(super) fn note_failure(&mut self, node: usize) {
        self.profile.nodes[node].failures = self.profile.nodes[node].failures.saturating_add(1);
        self.watch(node);
    }
}

impl Vm {
    /// Records the node at `stack.top`, and puts its own instruction back.
    ///
    /// # Safety
    /// The running frame is at an `Observe` instruction.
    #[cold]
    pub(crate) unsafe fn observe(&mut self) {
        let frame = self.stack.top;
        let Some(routine) = frame.routine() else { return };
        // SAFETY: nothing below looks at this routine but through this reference.
        let lowered = unsafe { (*routine.as_ptr()).lowered_mut() };
        let index = lowered.node_at(frame.pc);
        let (body, seen) = (&lowered.body, &mut lowered.profile.nodes[index]);
        let inputs = body.inputs(&body.nodes[index]);
        let pmc = |input: Input| match input {
            Input::Const(Value::Pmc(pmc)) => Some(pmc),
            Input::Var(var) if body.type_of(input) == Type::Pmc => {
                // SAFETY: a node's inputs are live in their slots just before it runs.
                Some(unsafe { frame.window.add(body.slot(var) as usize).cast::<Pmc>().read() })
            }
            _ => None,
        };
        match body.nodes[index].action {
            Action::Op(_) | Action::UnlessNestable => {
                let mut pmcs = inputs.iter().filter_map(|&input| pmc(input));
                let first = pmcs.next().unwrap_or_default();
                let iterated =
                    || first.data::<ArrayIterator>().map(|iterator| self[iterator].array);
                let shapes = [first, pmcs.next().or_else(iterated).unwrap_or_default()]
                    .map(Pmc::guard_shape);
                // Classes vary at most sites, and their inline caches know them all.
                let differs =
                    shapes[0] != seen.shapes[0] && shapes[0].0 < Shape::FIRST_FOR_CLASSES.0;
                if seen.has_run && differs {
                    seen.failures = seen.failures.max(FAILURES_TO_GIVE_UP);
                }
                seen.shapes = shapes;
                let object = inputs.first().and_then(|&first| pmc(first)).unwrap_or_default();
                if self.override_at(body, &body.nodes[index], object).is_some() {
                    self.heap.note_store(routine.cell());
                    (seen.overrider, lowered.profile.has_overriders) = (object, true);
                }
            }
            Action::Call(call) if call.closed.is_none() => {
                let flat = call.args.entries.iter().position(|entry| entry.role == Role::Flat);
                if let Some(items) = flat.and_then(|position| pmc(inputs[1 + position])) {
                    seen.shapes[0] = items.guard_shape();
                    seen.flat_length =
                        items.array::<Pmc>().map_or(0, Array::len).min(u8::MAX.into()) as u8;
                }
            }
            _ => {}
        }
        seen.has_run = true;
        // SAFETY: the caller's promise.
        unsafe { (*frame.pc.cast_mut()).code = seen.original };
    }
}
