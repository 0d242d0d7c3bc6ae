//! Scopes, lexicals and closures.

use super::control::Step;
use super::memory::word;
use super::state::{Facts, Val};
use super::{Translator, machine_type};
use crate::code::{Action, Routine, Scope, Sub};
use crate::heap::{Header, LARGEST_SMALL_CELL, Layout, Record, Shape};
use crate::jit::runtime;
use crate::prelude::*;
use cranelift_codegen::ir::{self, InstBuilder, types};

/// The offset of a scope's word.
const fn field(index: usize) -> usize {
    word(1 + index)
}

impl Translator<'_> {
    pub(super) fn lexical_node(&mut self) -> Step {
        match self.node().action {
            Action::LoadLexical { depth, word } => {
                let scope = self.scope_at(depth);
                let value =
                    self.load(machine_type(self.output_type()), scope, field(word as usize));
                self.set_result(value);
            }
            Action::StoreLexical { depth, word } => {
                let (value, scope) = (self.operand(1), self.scope_at(depth));
                self.store(value, scope, field(word as usize));
                if self.input_type(1) >= Type::Str {
                    self.note_store(scope);
                }
            }
            Action::EnterScope => return self.enter_scope(),
            _ => {
                let scope = self.outer_scope();
                self.set_result(scope);
            }
        }
        Step::Next
    }

    pub(super) fn lexical_sub(&mut self) -> Option<Step> {
        let sub = self.operand(1);
        self.guard(sub);
        self.set_result(sub);
        Some(Step::Next)
    }

    fn scope_at(&mut self, depth: u16) -> ir::Value {
        let own = self.operand(0);
        (0..depth).fold(own, |scope, _| self.load(types::I64, scope, field(Scope::OUTER_WORD)))
    }

    /// The scope outside the innermost frame.
    fn outer_scope(&mut self) -> ir::Value {
        if self.vm[self.frame().subject.routine].outer.is_none() {
            return self.int(0);
        }
        let sub = self.value(self.frame().sub, Type::Pmc);
        let (uncaptured, done) = (self.cold_block(), self.new_block());
        let scope = self.cursor.func.dfg.append_block_param(done, types::I64);
        let captured = self.load(types::I64, sub, word(Sub::SCOPE_WORD));
        self.cursor.ins().brif(captured, done, &[captured.into()], uncaptured, &[]);
        self.switch_to(uncaptured);
        let latest = self
            .call_rust(runtime::outer_scope as *const (), &[sub], Some(types::I64))
            .expect("it gives a scope");
        self.cursor.ins().jump(done, &[latest.into()]);
        self.switch_to(done);
        scope
    }

    fn enter_scope(&mut self) -> Step {
        let routine = self.frame().subject.routine;
        let pad = &self.vm[self.vm[routine].pad.expect("a routine with scopes has a pad")];
        let (header, bytes) = (Record::header(pad.references as usize), field(pad.words as usize));
        if bytes > LARGEST_SMALL_CELL / 4 {
            let sub = self.value(self.frame().sub, Type::Pmc);
            let exit = self.exit(crate::jit::exit::Resumption::At(self.pc()));
            self.exit_if_collection_is_due(exit);
            let scope = self
                .call_rust(runtime::enter_scope as *const (), &[sub], Some(types::I64))
                .expect("it gives a scope");
            self.set_result(scope);
            return Step::Next;
        }
        let (outer, own) = (self.outer_scope(), self.int(routine.cell().address() as i64));
        const { assert!(Scope::ROUTINE_WORD == 0 && Scope::OUTER_WORD == 1) };
        let scope = self.allocate(header, bytes, &[own, outer]);
        if self.vm[routine].is_outer {
            self.store(
                scope,
                own,
                Gc::<Routine>::VALUE_OFFSET + std::mem::offset_of!(Routine, latest_scope),
            );
            self.note_store(own);
        }
        self.set_result(scope);
        Step::Next
    }

    /// `newclosure` or `capture_lex` of a constant Sub whose `:outer` is the current routine.
    pub(super) fn capture(&mut self, makes_copy: bool) -> Option<()> {
        let Val::Const(bits) = self.input(0) else { return None };
        // SAFETY: the constant is a PMC, which the routine's unit or the region keeps alive.
        let inner = self.vm.closable_routine(unsafe { std::mem::transmute::<u64, Pmc>(bits) })?;
        let (subject, scope) = (self.frame().subject.clone(), self.frame().subject.body().scope?);
        (self.vm[inner].outer == Some(subject.routine)).then_some(())?;
        self.vm[inner].is_in_native_code = true;
        let (sub, scope) =
            (self.operand(0), self.value(self.frame().registers[scope.index()].val, Type::Pmc));
        if makes_copy {
            let extras = self.load(types::I64, sub, word(Sub::EXTRAS_WORD));
            self.guard_not(extras);
            let routine = self.int(inner.cell().address() as i64);
            const { assert!(Sub::ROUTINE_WORD == 1 && Sub::SCOPE_WORD == 2) };
            let closure = self.allocate(
                Header::pmc(Kind::Sub, Layout::Sub),
                word(Sub::EXTRAS_WORD + 1),
                &[routine, scope],
            );
            self.state.learn(closure, Facts { shape: Shape::SUB, elements: None });
            self.set_result(closure);
        } else {
            self.store(scope, sub, word(Sub::SCOPE_WORD));
            self.note_store(sub);
        }
        Some(())
    }
}
