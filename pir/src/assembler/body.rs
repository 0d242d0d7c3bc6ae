//! The sub being assembled: its registers, labels, code and line table.

use super::{Assembler, call_blocks::Block, calls::Item, values::Value};
use crate::Syntax;
use crate::diagnostic::{Checked, problem};
use crate::names::{Name, NameMap};
use crate::sources::Place;
use conure_pbc::{ConstantId, Line, Op, Operand, Position, Register, Sub, Type};

pub(super) struct OpenSub {
    pub sub: Sub,
    pub header: Place,
    /// Whether this is a method in which no `.param` has been read yet.
    pub has_implicit_self: bool,
    /// A run of `.param`s becomes one `get_params` when the next instruction or label comes.
    pub params: Vec<Item>,
    pub block: Option<Block>,
    /// Whether control can reach the end of the code so far.
    pub reachable: bool,
}

/// Names and temporaries of the open sub. The tables are reused from sub to sub.
#[derive(Default)]
pub(super) struct Scope {
    pub variables: NameMap<Value>,
    pub lexicals: NameMap<()>,
    labels: NameMap<u32>,
    jumps: Vec<Jump>,
    temporaries: [Vec<Register>; 4],
    /// How many temporaries of each type the current statement holds.
    pub temporaries_held: [usize; 4],
}

/// An operand that names a label.
struct Jump {
    at: Position,
    operand: usize,
    label: Name,
    place: Place,
}

/// What `.file` and `.line` have made of a source.
#[derive(Clone, Copy, Default)]
pub(super) struct FileView {
    pub name: Option<ConstantId>,
    /// Added, with wrapping, to each real line number.
    pub line_shift: u32,
}

impl Assembler<'_> {
    pub(super) fn body(&mut self) -> &mut OpenSub {
        self.open.as_mut().expect("statements are read only inside a sub")
    }

    pub(super) fn new_register(&mut self, ty: Type) -> Checked<Register> {
        let count = &mut self.body().sub.registers[ty as usize];
        if *count == Register::LIMIT {
            let message = format!("a sub can have at most {count} {} registers", ty.keyword());
            return Err(problem(self.statement, message));
        }
        *count += 1;
        Ok(Register { ty, index: *count - 1 })
    }

    /// A register that is free again after the current statement.
    pub(super) fn temporary(&mut self, ty: Type) -> Checked<Register> {
        let held = self.scope.temporaries_held[ty as usize];
        if held == self.scope.temporaries[ty as usize].len() {
            let register = self.new_register(ty)?;
            self.scope.temporaries[ty as usize].push(register);
        }
        self.scope.temporaries_held[ty as usize] += 1;
        Ok(self.scope.temporaries[ty as usize][held])
    }

    pub(super) fn file_view(&mut self, place: Place) -> &mut FileView {
        self.files.resize(self.input.sources.files.len(), FileView::default());
        &mut self.files[place.file as usize]
    }

    fn line_entry(&mut self, from: u32) -> Line {
        let place = self.statement;
        let view = *self.file_view(place);
        let file = view.name.unwrap_or_else(|| {
            let name = self.input.names.intern(&self.input.sources.file(place).name);
            let name = self.name_constant(name);
            *self.file_view(place).name.insert(name)
        });
        Line { from, file, line: place.line.wrapping_add(view.line_shift) }
    }

    pub(super) fn emit(&mut self, op: Op, operands: &[Operand]) -> Position {
        self.flush_params();
        let from = self.body().sub.code.len() as u32;
        let entry = self.line_entry(from);
        let body = self.body();
        if body
            .sub
            .lines
            .last()
            .is_none_or(|last| (last.file, last.line) != (entry.file, entry.line))
        {
            body.sub.lines.push(entry);
        }
        body.reachable = op.falls_through();
        body.sub.flags.coroutine |= op.yields();
        body.sub.code.push(op, operands)
    }

    #[inline]
    pub(super) fn flush_params(&mut self) {
        if let Some(first) = self.body().params.first().copied() {
            let params = std::mem::take(&mut self.body().params);
            let statement = std::mem::replace(&mut self.statement, first.place);
            self.emit_signed(Op::get_params, None, &[], &params);
            self.statement = statement;
            self.recycle(params);
        }
    }

    pub(super) fn define_label(&mut self, label: Name, place: Place) -> Checked {
        self.flush_params();
        let body = self.body();
        body.reachable = true;
        let target = body.sub.code.len() as u32;
        match self.scope.labels.insert(label, target) {
            None => Ok(()),
            Some(_) => Err(problem(place, format!("Label '{}' already defined", self.text(label)))),
        }
    }

    pub(super) fn use_label(&mut self, at: Position, operand: usize, label: Name, place: Place) {
        self.scope.jumps.push(Jump { at, operand, label, place });
    }

    /// Closes a sub that the next header or the end of the file has interrupted.
    pub(super) fn close_unended_sub(&mut self) {
        let Some(open) = &self.open else { return };
        if self.syntax == Syntax::Pir {
            self.input
                .problems
                .report(problem(open.header, "syntax error: this sub has no '.end'"));
        }
        self.close_sub();
    }

    pub(super) fn close_sub(&mut self) {
        self.abandon_block();
        self.flush_params();
        match (self.body().reachable, self.syntax) {
            (false, _) => {}
            (true, Syntax::Pir) => drop(self.emit_signed(Op::return_values, None, &[], &[])),
            (true, Syntax::Pasm) => drop(self.emit(Op::end, &[])),
        }
        let OpenSub { mut sub, header, .. } = self.open.take().expect("an open sub");
        self.resolve_jumps(&mut sub);
        self.add_sub(sub, header);
        self.scope.variables.clear();
        self.scope.lexicals.clear();
        self.scope.labels.clear();
        self.scope.temporaries.iter_mut().for_each(Vec::clear);
    }

    fn resolve_jumps(&mut self, sub: &mut Sub) {
        let (labels, names) = (&self.scope.labels, &self.input.names);
        for Jump { at, operand, label, place } in self.scope.jumps.drain(..) {
            match labels.get(label) {
                Some(&target) => sub.code.set_operand(at, operand, Operand::Label(target)),
                None if self.input.problems.stopped() => break,
                None => self.input.problems.report(
                    problem(place, format!("undefined label '{}'", &names[label]))
                        .suggest(&names[label], labels.names().map(|name| &names[name])),
                ),
            }
        }
    }
}
