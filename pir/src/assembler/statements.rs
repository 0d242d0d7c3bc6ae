//! Tells one kind of statement from another, and rewrites operators and conditions as ops.

use super::{Assembler, calls::Item, ops::Argument, values::Value};
use crate::diagnostic::{Checked, problem};
use crate::names::Name;
use crate::token::{Directive, Kind, Operator};
use conure_pbc::Op;

impl Assembler<'_> {
    /// Reads one label or one statement of the open sub.
    pub(super) fn labelled_statement(&mut self) -> Checked {
        if let Kind::Label(label) = self.peek() {
            let place = self.advance().place;
            self.split_call_block()?;
            return self.define_label(label, place);
        }
        if self.peek() == Kind::Directive(Directive::Annotate) {
            return self.annotate_directive();
        }
        if self.body().block.is_some() {
            self.block_statement()?;
        } else {
            self.scope.temporaries_held = [0; 4];
            self.plain_statement()?;
        }
        self.end_of_line()
    }

    fn plain_statement(&mut self) -> Checked {
        match self.peek() {
            Kind::Directive(directive) => self.directive(directive),
            Kind::Mark(b'(') => {
                let results = self.result_list()?;
                self.expect(b'=')?;
                self.call(&results, false)?;
                self.recycle(results);
                Ok(())
            }
            Kind::Word(word) => match self.text(word) {
                "goto" => {
                    self.advance();
                    let label = self.label()?;
                    self.sugar("branch", &[label])
                }
                "if" => self.condition(true),
                "unless" => self.condition(false),
                _ if self.at_call() => self.call(&[], false),
                _ => match self.peek_ahead(1) {
                    Kind::Mark(b'=') | Kind::Update(_) => self.assignment(),
                    Kind::Mark(b'[') if !self.is_op_before_key(word) => self.assignment(),
                    _ => self.op_statement(None),
                },
            },
            _ if self.at_call() => self.call(&[], false),
            Kind::Register(..) => self.assignment(),
            _ => Err(self.expected("a statement")),
        }
    }

    fn directive(&mut self, directive: Directive) -> Checked {
        match directive {
            Directive::Local => self.local_directive(),
            Directive::Param => self.param_directive(),
            Directive::Lex => self.lex_directive(),
            Directive::Const | Directive::GlobalConst => self.const_directive(),
            Directive::Return => self.return_directive(Op::return_values),
            Directive::Yield => self.return_directive(Op::yield_values),
            Directive::GetResults => self.get_results_directive(),
            Directive::TailCall => {
                self.advance();
                self.call(&[], true)
            }
            Directive::BeginCall | Directive::BeginReturn | Directive::BeginYield => {
                self.begin_block(directive);
                Ok(())
            }
            _ => Err(self.expected("a statement")),
        }
    }

    /// Tells `new ['Hash']` from `table['key']`.
    fn is_op_before_key(&mut self, word: Name) -> bool {
        self.lookup(word).is_none() && self.is_mnemonic(word)
    }

    fn label(&mut self) -> Checked<Argument> {
        let place = self.place();
        Ok(Argument::Label(self.word("a label")?, place))
    }

    /// What follows `if` (`wanted` is true) or `unless`.
    fn condition(&mut self, wanted: bool) -> Checked {
        self.advance();
        let choose = |(when_true, when_false)| if wanted { when_true } else { when_false };
        let tests_null = self.eat_word("null");
        let left = Argument::Value(self.value_or_key()?);
        if !tests_null
            && let Kind::Operator(operator) = self.peek()
            && let Some(branches) = operator.branches()
        {
            self.advance();
            let right = Argument::Value(self.value()?);
            let label = self.condition_target()?;
            return self.sugar(choose(branches), &[left, right, label]);
        }
        let label = self.condition_target()?;
        let branches = if tests_null { ("if_null", "unless_null") } else { ("if", "unless") };
        self.sugar(choose(branches), &[left, label])
    }

    fn condition_target(&mut self) -> Checked<Argument> {
        if self.eat_word("goto") || self.eat(b',') {
            self.label()
        } else {
            Err(self.expected("'goto'"))
        }
    }

    fn assignment(&mut self) -> Checked {
        let place = self.place();
        let target = Value::Register(self.target()?);
        let result = Argument::Value(target);
        if self.peek() == Kind::Mark(b'[') {
            let index = Argument::Index(self.index()?);
            self.expect(b'=')?;
            let value = Argument::Value(self.value_or_key()?);
            return self.sugar("set", &[result, index, value]);
        }
        if let Kind::Update(operator) = self.peek() {
            self.advance();
            let value = Argument::Value(self.value()?);
            return self.sugar(operator.mnemonic(), &[result, value]);
        }
        self.expect(b'=')?;
        let prefix = match self.peek() {
            _ if self.at_call() => return self.call(&[Item::plain(target, place)], false),
            Kind::Word(word) if self.starts_op(word) => return self.op_statement(Some(target)),
            Kind::Operator(Operator::Subtract) => "neg",
            Kind::Operator(Operator::BitXor) => "bnot",
            Kind::Mark(b'!') => "not",
            _ => return self.expression(result),
        };
        self.advance();
        let value = Argument::Value(self.value()?);
        self.sugar(prefix, &[result, value])
    }

    /// Whether `word`, just after `=`, is an op. A variable may share an op's name.
    fn starts_op(&mut self, word: Name) -> bool {
        match self.peek_ahead(1) {
            Kind::Word(_) | Kind::Register(..) | Kind::Str(_) => true,
            Kind::Int(_) | Kind::Num(_) => self.lookup(word).is_none() || self.is_mnemonic(word),
            _ => self.lookup(word).is_none() && self.is_mnemonic(word),
        }
    }

    fn expression(&mut self, result: Argument) -> Checked {
        let left = Argument::Value(self.value_or_key()?);
        match self.peek() {
            Kind::Mark(b'[') => {
                let index = Argument::Index(self.index()?);
                self.sugar("set", &[result, left, index])
            }
            Kind::Operator(operator) => {
                self.advance();
                let right = Argument::Value(self.value()?);
                if let Kind::Operator(_) = self.peek() {
                    return Err(problem(
                        self.place(),
                        "syntax error: a statement can have one operator",
                    )
                    .help("put the first result in a register, and go on in the next line"));
                }
                self.sugar(operator.mnemonic(), &[result, left, right])
            }
            _ => self.sugar("set", &[result, left]),
        }
    }
}
