//! What an observer can ask of a program that is standing still. No answer runs PIR.

use super::coverage::coverage_of;
use super::watch::WatchedSub;
use super::{FileCoverage, SourceLine};
use crate::call::{Frame, View};
use crate::code::{Scope, Var};
use crate::prelude::*;
use conure_pbc::{Operand, Register};
use std::collections::BTreeMap;

/// A program at one instruction, as an [`Observer`](super::Observer) sees it.
pub struct Pause<'a> {
    pub(super) vm: &'a mut Vm,
    pub(super) subs: &'a [WatchedSub],
    pub(super) sub: &'a WatchedSub,
    pub(super) index: usize,
    pub(super) is_first: bool,
}

/// A call that has not returned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveCall {
    /// The sub's name, after its namespace: `Shape;area`.
    pub sub: String,
    /// The line that it has reached.
    pub place: Option<SourceLine>,
}

impl Pause<'_> {
    /// The running sub's name, after its namespace: `Shape;area`.
    pub fn sub(&self) -> &str {
        &self.sub.name
    }

    /// The line of the instruction.
    pub fn place(&self) -> Option<SourceLine> {
        self.sub.instructions[self.index].line.map(|line| SourceLine::new(&self.sub.module, line))
    }

    /// Whether this is the first step of a call.
    pub fn starts_call(&self) -> bool {
        self.is_first
    }

    /// Whether a line begins here.
    pub fn starts_line(&self) -> bool {
        self.is_first || self.sub.instructions[self.index].starts_line
    }

    /// How many calls have not returned.
    pub fn depth(&self) -> usize {
        self.vm.stack.depth()
    }

    /// The running call and its callers, innermost first.
    pub fn calls(&self) -> impl Iterator<Item = ActiveCall> {
        self.vm.frames().map(View::Running).map(|call| {
            let (module, sub) = self.vm.definition(call);
            ActiveCall { sub: module.qualified_name(sub), place: self.vm.line_of(call) }
        })
    }

    /// The lines and subs of all the code that is loaded, by the name of their file.
    pub fn code(&self) -> BTreeMap<String, FileCoverage> {
        coverage_of(self.subs)
    }

    /// The name and value of each variable of one of [`Pause::calls`], and then of each lexical that
    /// it can see.
    pub fn variables(&mut self, call: usize) -> Vec<(String, String)> {
        let vm = &*self.vm;
        let Some(frame) = vm.frames().nth(call) else { return Vec::new() };
        let (module, sub) = vm.definition(View::Running(frame));
        let own = sub.variables.iter().filter_map(|variable| {
            Some((module.text(variable.name).to_owned(), vm.register_in(frame, variable.register)?))
        });
        let lexicals = frame.scope(vm).into_iter().flat_map(Scope::chain).flat_map(|scope| {
            let names = vm[scope.pad(vm)].names.iter();
            names.filter_map(move |&name| Some((name.to_string(), scope.get(vm, name)?)))
        });
        let mut seen = foldhash::HashSet::default();
        let visible: Vec<_> =
            own.chain(lexicals).filter(|(name, _)| seen.insert(name.clone())).collect();
        visible.into_iter().map(|(name, value)| (name, self.vm.show(value))).collect()
    }

    /// The instruction, with the value of each variable that it reads: `sum = add sum=3, 1`.
    pub fn instruction(&mut self) -> String {
        let instruction = &self.sub.instructions[self.index];
        let [writes, reads] = [(&instruction.writes, false), (&instruction.reads, true)].map(
            |(operands, is_read)| {
                Vec::from_iter(operands.iter().map(|&operand| self.operand(operand, is_read)))
                    .join(", ")
            },
        );
        let arrow = if writes.is_empty() { "" } else { " = " };
        format!("{writes}{arrow}{} {reads}", instruction.op.info().mnemonic).trim_end().to_owned()
    }

    fn operand(&mut self, operand: Operand, is_read: bool) -> String {
        let module = &self.sub.module;
        match operand {
            Operand::Constant(id) => module.literal(id),
            Operand::Label(target) => {
                let line = self.sub.instructions[target as usize].line;
                line.map_or("label".into(), |(_, line)| format!("line {line}"))
            }
            Operand::Register(register) => {
                let unnamed = || format!("{}{}", register.ty.letter(), register.index);
                let name = module
                    .variable_name(self.sub.definition(), register)
                    .map_or_else(unnamed, String::from);
                match self.vm.register_in(self.vm.stack.top, register).filter(|_| is_read) {
                    Some(value) => format!("{name}={}", self.vm.show(value)),
                    None => name,
                }
            }
        }
    }
}

impl Vm {
    /// Only for a VM with an observer.
    fn register_in(&self, frame: Frame, register: Register) -> Option<Value> {
        let routine = frame.routine().filter(|_| !self.is_binding(frame))?;
        let (_, sub) = self.definition(View::Running(frame));
        if let Some(lexical) = sub.lexicals.iter().position(|it| it.register == register) {
            let scope = frame.scope(self)?;
            return scope.get(self, self[scope.pad(self)].names[lexical]);
        }
        let slot = self[routine].lowered().body.slot(Var::of_register(sub, register));
        // SAFETY: the entry hook of such a VM reads every register, so lowering gives each a slot of
        // its own and clears it, and the frame is on the stack and past that point.
        Some(unsafe { Value::from_bits(register.ty, frame.window.add(slot as usize).read()) })
    }
}
