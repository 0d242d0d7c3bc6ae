//! Binds names to the subs of this file, and runs `:immediate` subs.
//!
//! A name is first emitted as a look-up at run time, which is right if the file has no such sub.

use super::{Assembler, values::Value};
use crate::diagnostic::{Checked, problem};
use crate::names::Name;
use crate::sources::Place;
use crate::token::Quoted;
use conure_pbc::{
    Constant, Op, Operand, Position, Register, Sub, SubId, SubIndex, extract, verify,
};
use hashbrown::HashSet;
use std::ops::Range;

/// The most instructions of earlier subs that all `:immediate` subs together may need. A sub's
/// header counts as `HEADER_COST` instructions, and each byte of its result as one.
const REPEAT_LIMIT: usize = 20_000_000;
const HEADER_COST: usize = 16;

#[derive(Default)]
pub(super) struct Binder {
    pub index: SubIndex<Name>,
    mentions: Vec<Mention>,
    /// The mentions of each finished sub.
    ranges: Vec<Range<usize>>,
    /// How many subs the host has been given.
    subs_shown: u32,
    /// How much it has been given again, as [`REPEAT_LIMIT`] counts it.
    repeated: usize,
}

/// An instruction that names a sub.
#[derive(Clone, Copy)]
struct Mention {
    at: Position,
    name: Name,
    usage: Usage,
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    /// The callee of `call` or `tail_call`.
    Call,
    /// The same, loaded into a register first.
    LoadCallee,
    /// `.const 'Sub'`
    LoadConstant,
}

impl Binder {
    pub(super) fn note_call(&mut self, at: Position, name: Name) {
        self.mentions.push(Mention { at, name, usage: Usage::Call });
    }

    fn resolve(&self, within: SubId, mention: Mention) -> Option<SubId> {
        match mention.usage {
            Usage::LoadConstant => self.index.named(mention.name),
            Usage::Call | Usage::LoadCallee => self.index.callee(within, mention.name),
        }
    }
}

impl Assembler<'_> {
    pub(super) fn load_sub(&mut self, register: Register, name: Quoted) {
        self.load(register, name, Usage::LoadConstant);
    }

    pub(super) fn load_callee(&mut self, register: Register, name: Quoted) {
        self.load(register, name, Usage::LoadCallee);
    }

    fn load(&mut self, register: Register, name: Quoted, usage: Usage) {
        let operands = [Operand::Register(register), self.operand(Value::Str(name))];
        let at = self.emit(Op::find_sub_not_null, &operands);
        self.binder.mentions.push(Mention { at, name: name.chars, usage });
    }

    /// Takes the sub that has just ended, while its scope is still there.
    pub(super) fn add_sub(&mut self, sub: Sub, header: Place) {
        let id = SubId(self.subs.len() as u32);
        let binder = &mut self.binder;
        binder.ranges.push(binder.ranges.last().map_or(0, |last| last.end)..binder.mentions.len());
        self.scope.lexicals.names().for_each(|name| binder.index.add_lexical(id, name));
        let runs_now = sub.flags.immediate && self.input.problems.is_empty();
        self.subs.push(sub);
        if runs_now && let Err(problem) = self.run_immediate(id, header) {
            self.input.problems.report(problem);
        }
    }

    /// Binds what can be bound in one sub, and passes each target to `found`.
    fn bind(&mut self, id: SubId, mut found: impl FnMut(SubId)) {
        for &mention in &self.binder.mentions[self.binder.ranges[id.0 as usize].clone()] {
            let Some(target) = self.binder.resolve(id, mention) else { continue };
            found(target);
            let constant = Operand::Constant(self.pool.add(&Constant::Sub(target)));
            let code = &mut self.subs[id.0 as usize].code;
            if mention.usage == Usage::Call {
                code.set_operand(mention.at, 0, constant);
            } else {
                code.set_op(mention.at, Op::set_pmc);
                code.set_operand(mention.at, 1, constant);
            }
        }
    }

    pub(super) fn bind_all(&mut self) {
        (0..self.subs.len() as u32).for_each(|id| self.bind(SubId(id), |_| {}));
    }

    /// Gives the host only the subs that are new to it and those that they need, so that a file
    /// with many `:immediate` subs is not copied once for each.
    fn run_immediate(&mut self, id: SubId, header: Place) -> Checked {
        let first_new = std::mem::replace(&mut self.binder.subs_shown, id.0 + 1);
        let mut chosen: Vec<SubId> = (first_new..=id.0).map(SubId).collect();
        let mut repeated = HashSet::new();
        let mut visited = 0;
        while let Some(&next) = chosen.get(visited) {
            let mut need = |sub: SubId| {
                if sub.0 < first_new && repeated.insert(sub) {
                    chosen.push(sub);
                }
            };
            self.subs[next.0 as usize].outer.map(&mut need);
            self.bind(next, need);
            visited += 1;
        }
        chosen.sort_unstable();
        for sub in chosen[..repeated.len()].iter().map(|id| &self.subs[id.0 as usize]) {
            self.binder.repeated +=
                HEADER_COST + sub.code.len() + sub.result.as_ref().map_or(0, Vec::len);
        }
        if self.binder.repeated > REPEAT_LIMIT {
            let message = format!(
                ":immediate subs use more earlier code than the limit of {REPEAT_LIMIT} instructions"
            );
            return Err(problem(header, message));
        }

        let mut module = extract(self.pool.constants(), &self.subs, &chosen);
        for sub in &mut module.subs[..repeated.len()] {
            (sub.nsentry, sub.method, sub.vtable, sub.flags.anon) = (None, None, None, true);
        }
        let result = verify(module).map_err(|error| error.to_string()).and_then(|module| {
            self.input.host.run_immediate(module, SubId(chosen.len() as u32 - 1))
        });
        self.subs[id.0 as usize].result =
            result.map_err(|why| problem(header, format!("this :immediate sub failed: {why}")))?;
        Ok(())
    }
}
