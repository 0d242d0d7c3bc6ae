//! A sub as nodes over typed variables, with its lexicals and its calls made explicit.

use crate::call::{Plan, Signature};
use crate::prelude::*;
use conure_pbc::{Effect, Op, Outcome};
use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Var(pub u32);

impl Var {
    /// A body's first variables are its sub's registers, type by type.
    pub fn of_register(sub: &conure_pbc::Sub, register: conure_pbc::Register) -> Var {
        Var(sub.registers[..register.ty as usize].iter().sum::<u32>() + register.index)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a variable lives, before and after `slots` has laid the window out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Needs a slot of its own.
    Own,
    /// Lives only within one source instruction, so all those with one number share a slot.
    Temporary(u32),
    /// Is computed straight into this argument of the next call.
    Outgoing(u32),
    Slot(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub ty: Type,
    pub storage: Storage,
}

#[derive(Clone, Copy)]
pub(crate) enum Input {
    Var(Var),
    Const(Value),
}

impl Input {
    #[inline]
    pub fn var(self) -> Option<Var> {
        match self {
            Input::Var(var) => Some(var),
            Input::Const(_) => None,
        }
    }

    pub fn constant(self) -> Option<Value> {
        match self {
            Input::Var(_) => None,
            Input::Const(value) => Some(value),
        }
    }
}

/// The first input is the callee or the method, and the rest are the arguments.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub args: Signature,
    pub results: Signature,
    pub is_method: bool,
    pub is_tail: bool,
    /// For a closed call. The inputs then follow the callee's parameters, as this plan arranged them.
    pub closed: Option<&'static Plan>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Buffer {
    Arguments,
    Returns,
    Key,
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// An op outside the `control` family, or `branch`.
    Op(Op),
    /// `find_sub_not_null` or `find_name`, with a constant name that no lexical has.
    FindGlobalSub(Op),
    /// The same ops, where a lexical has the name. Its value is a second input, and null sends them on.
    FindLexicalSub(Op),
    Count {
        ops: u32,
        calls: u32,
    },
    /// Reports a call or an instruction of this watched sub. Its inputs only keep variables readable.
    Hook {
        sub: u32,
        is_entry: bool,
    },
    /// Checks the budgets. `ops` is 0 unless there is one for ops.
    Charge {
        ops: u32,
    },
    /// Branches unless its input is an aggregate that can be given a key's parts one by one.
    UnlessNestable,
    EnterScope,
    InheritScope,
    /// The input is the frame's scope.
    LoadLexical {
        depth: u16,
        word: u32,
    },
    /// The inputs are the frame's scope and the value.
    StoreLexical {
        depth: u16,
        word: u32,
    },
    Call(Call),
    Return(Signature),
    Yield(Signature),
    /// From the kept arguments if it has an input, else from what was delivered.
    Receive(Signature),
    Stash(Buffer, Signature),
    /// The inputs are the continuation that `invoke` named, and what it called.
    PassResults,
    JumpIndirect,
    End,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub action: Action,
    pub inputs: Range<u32>,
    pub outputs: Range<u32>,
    /// The node that it may branch to.
    pub target: Option<u32>,
    /// The instruction of the file form that it came from.
    pub source: u32,
}

impl Node {
    pub fn is_charge(&self) -> bool {
        matches!(self.action, Action::Charge { .. })
    }

    pub fn falls_through(&self) -> bool {
        match self.action {
            Action::Op(op) => op != Op::branch && op.info().outcome != Outcome::Leave,
            Action::Call(call) => !call.is_tail,
            Action::Return(_) | Action::JumpIndirect | Action::End => false,
            _ => true,
        }
    }

    /// Whether it uses the slots for outgoing arguments, or other code of the sub can run before a
    /// continuation carries on after it.
    pub fn is_barrier(&self) -> bool {
        match self.action {
            Action::Op(Op::throw | Op::die | Op::die_with | Op::exit) => true,
            Action::Op(op) => op.info().effect == Effect::vtable,
            Action::Call(_)
            | Action::Yield(_)
            | Action::Receive(_)
            | Action::Stash(..)
            | Action::PassResults => true,
            _ => false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Body {
    pub nodes: Vec<Node>,
    pub variables: Vec<Variable>,
    pub(super) inputs: Vec<Input>,
    pub(super) outputs: Vec<Var>,
    /// The variables in the first slots, which binding fills.
    pub params: Vec<Var>,
    /// The variable that holds the frame's scope, if it has one.
    pub scope: Option<Var>,
    /// The node of each label whose address is taken; the address is its index plus one.
    pub labels: Vec<u32>,
    /// The types of exception that the handler at a node catches, unless that is all of them.
    pub caught_types: HashMap<u32, Box<[i64]>>,
    /// Whether it may install a handler or set a switch, which must go when it returns.
    pub installs_handlers: bool,
    pub is_coroutine: bool,
    /// The variables that may be read before they are written, and so start as zero.
    pub cleared: Vec<Var>,
    /// The slot at which a callee's window starts.
    pub outgoing: u32,
    pub frame_size: u32,
}

impl Body {
    #[inline]
    pub fn inputs(&self, node: &Node) -> &[Input] {
        &self.inputs[node.inputs.start as usize..node.inputs.end as usize]
    }

    #[inline]
    pub fn outputs(&self, node: &Node) -> &[Var] {
        &self.outputs[node.outputs.start as usize..node.outputs.end as usize]
    }

    pub fn type_of(&self, input: Input) -> Type {
        match input {
            Input::Var(var) => self.variables[var.index()].ty,
            Input::Const(value) => value.ty(),
        }
    }

    pub fn slot(&self, var: Var) -> u32 {
        match self.variables[var.index()].storage {
            Storage::Slot(slot) => slot,
            _ => unreachable!("every variable in use has a slot"),
        }
    }

    /// Replaces each branch target and label by its entry in `nodes`.
    pub(super) fn retarget(&mut self, nodes: &[u32]) {
        let targets = self.nodes.iter_mut().filter_map(|node| node.target.as_mut());
        targets.chain(&mut self.labels).for_each(|target| *target = nodes[*target as usize]);
    }

    pub(super) fn add_variable(&mut self, ty: Type, storage: Storage) -> Var {
        self.variables.push(Variable { ty, storage });
        Var(self.variables.len() as u32 - 1)
    }

    /// A node for these operands, which the caller puts among `nodes`.
    pub(super) fn new_node(
        &mut self,
        action: Action,
        inputs: &[Input],
        outputs: &[Var],
        source: u32,
    ) -> Node {
        let (first_input, first_output) = (self.inputs.len() as u32, self.outputs.len() as u32);
        self.inputs.extend(inputs);
        self.outputs.extend(outputs);
        let (inputs, outputs) =
            (first_input..self.inputs.len() as u32, first_output..self.outputs.len() as u32);
        Node { action, inputs, outputs, target: None, source }
    }

    /// The nodes that a branch goes back to.
    pub fn loop_starts(&self) -> FixedBitSet {
        let backward = |(index, node): (usize, &Node)| {
            node.target.map(|target| target as usize).filter(|&target| target <= index)
        };
        self.nodes.iter().enumerate().filter_map(backward).collect()
    }

    /// Whether a handler of this sub may do more with an exception than read its plain fields.
    /// If not, a throw to it need not capture any frame.
    pub fn shows_exceptions(&self) -> bool {
        let mut may_be_exception = vec![false; self.variables.len()];
        for node in &self.nodes {
            match node.action {
                Action::Receive(signature) if node.inputs.is_empty() => {
                    if !signature.is_plain {
                        return true;
                    }
                    let pmcs = self
                        .outputs(node)
                        .iter()
                        .filter(|&&var| self.type_of(Input::Var(var)) == Type::Pmc);
                    pmcs.for_each(|var| may_be_exception[var.index()] = true);
                }
                Action::Op(Op::peek_exception) => return true,
                _ => {}
            }
        }
        let is_exception =
            |input: &Input| input.var().is_some_and(|var| may_be_exception[var.index()]);
        let is_plain_field = |name: Str| {
            ["message", "payload", "type", "severity", "exit_code"]
                .iter()
                .any(|field| name == *field)
        };
        // The exception may also be at hand from before it was thrown.
        let names_origin = |input: &Input| {
            let origin = ["resume", "thrower", "backtrace", "backtrace_strings", "annotations"];
            matches!(*input, Input::Const(Value::Str(name)) if origin.iter().any(|it| name == *it))
        };
        self.nodes.iter().any(|node| match (node.action, self.inputs(node)) {
            (Action::Op(Op::getattribute | Op::get_keyed), [_, Input::Const(Value::Str(name))])
                if is_plain_field(*name) =>
            {
                false
            }
            (
                Action::Op(Op::get_string | Op::say | Op::print | Op::finalize | Op::pop_upto_eh),
                _,
            ) => false,
            (Action::Op(Op::if_null | Op::unless_null | Op::isnull), _) => false,
            (_, inputs) => inputs.iter().any(|input| is_exception(input) || names_origin(input)),
        })
    }
}
