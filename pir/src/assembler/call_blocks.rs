//! The long forms of calls, returns and yields, from `.begin_call` to `.end_call` and so on.

use super::calls::{Direction, Item};
use super::{Assembler, values::Value};
use crate::diagnostic::{Checked, problem};
use crate::sources::Place;
use crate::token::{Directive, Kind};
use conure_pbc::{Op, Type};

pub(super) struct Block {
    place: Place,
    /// The directive that adds to `args`, and the one that closes the block.
    adder: Directive,
    closer: Directive,
    args: Vec<Item>,
    is_method: bool,
    stage: Stage,
    results: Vec<Item>,
}

#[derive(Clone, Copy)]
enum Stage {
    Arguments,
    /// `.call` has been read. If nothing comes between it and the results, one op does it all.
    Pending(Value),
    /// The call has been emitted as separate ops.
    Called,
}

impl Assembler<'_> {
    pub(super) fn begin_block(&mut self, opener: Directive) {
        let (adder, closer) = match opener {
            Directive::BeginReturn => (Directive::SetReturn, Directive::EndReturn),
            Directive::BeginYield => (Directive::SetYield, Directive::EndYield),
            _ => (Directive::SetArg, Directive::EndCall),
        };
        let place = self.advance().place;
        let (args, results, stage) = (self.new_items(), self.new_items(), Stage::Arguments);
        self.body().block =
            Some(Block { place, adder, closer, args, is_method: false, stage, results });
    }

    pub(super) fn block_statement(&mut self) -> Checked {
        let mut block = self.body().block.take().expect("an open block");
        if self.peek() == Kind::Directive(block.closer) {
            return self.end_block(block);
        }
        let outcome = self.block_entry(&mut block);
        self.body().block = Some(block);
        outcome
    }

    fn block_entry(&mut self, block: &mut Block) -> Checked {
        let is_call = block.closer == Directive::EndCall;
        match (self.peek(), block.stage) {
            (Kind::Directive(Directive::Local), _) => self.local_directive()?,
            (Kind::Directive(directive), Stage::Arguments) if directive == block.adder => {
                self.advance();
                block.args.push(self.list_item(Direction::Passed)?);
            }
            (Kind::Directive(Directive::Invocant), Stage::Arguments)
                if is_call && !block.is_method =>
            {
                self.advance();
                block.args.insert(0, self.invocant()?);
                block.is_method = true;
            }
            (Kind::Directive(Directive::Call), Stage::Arguments) if is_call => {
                self.advance();
                block.stage = Stage::Called;
                let callee = if block.is_method { self.method()? } else { self.callee()? };
                if self.eat(b',') {
                    let place = self.place();
                    let continuation = Some(self.value()?).filter(|value| value.ty() == Type::Pmc);
                    continuation.ok_or_else(|| problem(place, "a continuation must be a pmc"))?;
                    self.emit_separate_call(block, callee, continuation)?;
                } else {
                    block.stage = Stage::Pending(callee);
                }
            }
            (Kind::Directive(Directive::GetResult), Stage::Pending(_) | Stage::Called) => {
                self.advance();
                block.results.push(self.list_item(Direction::Received)?);
            }
            (_, Stage::Arguments) => {
                let next = if is_call { Directive::Call } else { block.closer };
                return Err(self.expected(&format!(
                    "'.{}' or '.{}'",
                    block.adder.text(),
                    next.text()
                )));
            }
            _ => return Err(self.expected("'.get_result' or '.end_call'")),
        }
        Ok(())
    }

    fn end_block(&mut self, block: Block) -> Checked {
        let Block { args, results, .. } = &block;
        match (block.closer, block.stage) {
            (Directive::EndReturn, _) => drop(self.emit_signed(Op::return_values, None, args, &[])),
            (Directive::EndYield, _) => drop(self.emit_signed(Op::yield_values, None, args, &[])),
            (_, Stage::Arguments) => return Err(self.expected("'.call'")),
            (_, Stage::Called) => drop(self.emit_signed(Op::get_results, None, &[], results)),
            (_, Stage::Pending(callee)) => {
                let op = if block.is_method { Op::call_method } else { Op::call };
                self.emit_call(op, callee, args, results);
            }
        }
        self.advance();
        self.recycle(block.args);
        self.recycle(block.results);
        Ok(())
    }

    /// A label after `.call` must come between the call and the taking of its results.
    pub(super) fn split_call_block(&mut self) -> Checked {
        let Some(mut block) = self.body().block.take() else { return Ok(()) };
        let mut outcome = Ok(());
        if let Stage::Pending(callee) = block.stage {
            outcome = self.emit_separate_call(&block, callee, None);
            block.stage = Stage::Called;
        }
        self.body().block = Some(block);
        outcome
    }

    fn emit_separate_call(
        &mut self,
        block: &Block,
        mut callee: Value,
        continuation: Option<Value>,
    ) -> Checked {
        if let (Value::Str(name), false) = (callee, block.is_method) {
            let register = self.temporary(Type::Pmc)?;
            self.load_callee(register, name);
            callee = Value::Register(register);
        }
        self.emit_signed(Op::set_args, None, &block.args, &[]);
        let op = match (block.is_method, continuation) {
            (false, None) => Op::invokecc,
            (false, Some(_)) => Op::invoke,
            (true, None) => Op::callmethodcc,
            (true, Some(_)) => Op::callmethod,
        };
        let invocant = block.is_method.then(|| block.args[0].value);
        let values = invocant.into_iter().chain([callee]).chain(continuation);
        let operands: Vec<_> = values.map(|value| self.operand(value)).collect();
        self.emit(op, &operands);
        Ok(())
    }

    /// Reports a block that is still open at the end of its sub.
    pub(super) fn abandon_block(&mut self) {
        if let Some(block) = self.body().block.take() {
            let message = format!("syntax error: this has no '.{}'", block.closer.text());
            self.input.problems.report(problem(block.place, message));
        }
    }
}
