//! Calls, returns, and the lists of values that become signatures.

use super::{Assembler, values::Value};
use crate::diagnostic::{Checked, problem};
use crate::lexer::split_radix;
use crate::names::Name;
use crate::sources::Place;
use crate::token::{Kind, Operator};
use conure_pbc::{
    self as pbc, Op, Operand, Param, ParamKind, Position, Signature, Type, flag_bits,
};

/// A value that is passed or received.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub value: Value,
    pub place: Place,
    kind: ParamKind,
    /// A string, constant or not.
    name: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Passed,
    Received,
}

impl Item {
    pub(super) fn plain(value: Value, place: Place) -> Item {
        Item { value, place, kind: ParamKind::Required, name: None }
    }

    fn with_bits(value: Value, place: Place, bits: u64, name: Option<Value>) -> Item {
        let has = |bit| bits & bit != 0;
        let kind = match () {
            () if has(flag_bits::CALL_SIG) => ParamKind::CallSig,
            () if has(flag_bits::REST) && has(flag_bits::NAMED) => ParamKind::RestNamed,
            () if has(flag_bits::REST) => ParamKind::Rest,
            () if has(flag_bits::OPT_FLAG) => ParamKind::OptFlag,
            () if has(flag_bits::OPTIONAL) => ParamKind::Optional,
            () => ParamKind::Required,
        };
        Item { value, place, kind, name }
    }
}

/// The numbers in a string such as `"(0, 0x20)"`.
fn flag_words(text: &str) -> Option<Vec<u64>> {
    let text = text.trim();
    let text = text.strip_circumfix('(', ')').unwrap_or(text);
    let words = text.split(',').map(str::trim).filter(|word| !word.is_empty()).map(split_radix);
    words.map(|(radix, digits)| u64::from_str_radix(digits, radix).ok()).collect()
}

impl Assembler<'_> {
    pub(super) fn new_items(&mut self) -> Vec<Item> {
        self.spare.items.pop().unwrap_or_default()
    }

    pub(super) fn recycle(&mut self, mut items: Vec<Item>) {
        items.clear();
        self.spare.items.push(items);
    }

    /// Reads the flags after a value. A bare `:named` takes the name of the `variable`.
    pub(super) fn flagged(
        &mut self,
        value: Value,
        place: Place,
        direction: Direction,
        variable: Option<Name>,
    ) -> Checked<Item> {
        let (mut bits, mut name) = (0, None);
        while let Kind::Flag(flag) = self.peek() {
            let at = self.advance().place;
            bits |= match (self.text(flag), direction) {
                ("flat", Direction::Passed) | ("slurpy", Direction::Received) => flag_bits::REST,
                ("optional", Direction::Received) => flag_bits::OPTIONAL,
                ("opt_flag", Direction::Received) => flag_bits::OPT_FLAG,
                ("call_sig", _) => flag_bits::CALL_SIG,
                ("named", _) => {
                    if let Some(given) = self.string_in_parentheses()?
                        && name.replace(given).is_some()
                    {
                        return Err(problem(at, "Named parameter with more than one name"));
                    }
                    flag_bits::NAMED
                }
                (other, _) => {
                    let known = match direction {
                        Direction::Passed => ":flat, :named and :call_sig",
                        Direction::Received => {
                            ":optional, :opt_flag, :slurpy, :named and :call_sig"
                        }
                    };
                    return Err(problem(at, format!("syntax error: unexpected flag ':{other}'"))
                        .help(format!("the flags allowed here are {known}")));
                }
            };
        }
        // As on Parrot, a name of its own makes a parameter one value, whatever else it says.
        if name.is_some() && matches!(direction, Direction::Received) {
            bits &= !flag_bits::REST;
        }
        let mut item = Item::with_bits(value, place, bits, None);
        if bits & flag_bits::NAMED != 0
            && matches!(item.kind, ParamKind::Required | ParamKind::Optional)
        {
            let name = name.or(variable.map(|variable| self.quote(variable)));
            let name =
                name.ok_or_else(|| problem(place, "this value needs a name, as in :named('x')"))?;
            item.name = Some(Value::Str(name));
        }
        Ok(item)
    }

    /// `value flags` or `name => value flags`.
    pub(super) fn list_item(&mut self, direction: Direction) -> Checked<Item> {
        let mut name = None;
        if self.peek_ahead(1) == Kind::Arrow {
            let place = self.place();
            let given = Some(self.value()?).filter(|name| name.ty() == Type::Str);
            name =
                Some(given.ok_or_else(|| problem(place, "the name before '=>' must be a string"))?);
            self.advance();
        }
        let place = self.place();
        let variable = if let Kind::Word(word) = self.peek() { Some(word) } else { None };
        let value = self.directed_value(direction)?;
        let item = self.flagged(value, place, direction, variable)?;
        Ok(Item { name: name.or(item.name), ..item })
    }

    fn directed_value(&mut self, direction: Direction) -> Checked<Value> {
        match direction {
            Direction::Passed => self.value_or_key(),
            Direction::Received => self.target().map(Value::Register),
        }
    }

    fn items_in_parentheses(&mut self, direction: Direction, items: &mut Vec<Item>) -> Checked {
        self.expect(b'(')?;
        self.list(b',', b')', |this| this.list_item(direction).map(|item| items.push(item)))
    }

    pub(super) fn result_list(&mut self) -> Checked<Vec<Item>> {
        let mut results = self.new_items();
        self.items_in_parentheses(Direction::Received, &mut results)?;
        Ok(results)
    }

    /// Whether a call of a sub or a method starts here.
    pub(super) fn at_call(&self) -> bool {
        const OPEN: Kind = Kind::Mark(b'(');
        matches!(self.peek(), Kind::Word(_) | Kind::Register(..) | Kind::Str(_))
            && match self.peek_ahead(1) {
                OPEN => true,
                Kind::Dotted(_) | Kind::Directive(_) => matches!(self.peek_ahead(2), OPEN),
                Kind::Operator(Operator::Dot) => matches!(self.peek_ahead(3), OPEN),
                _ => false,
            }
    }

    /// A PMC to call, or the name of a sub.
    pub(super) fn callee(&mut self) -> Checked<Value> {
        let place = self.place();
        match self.peek() {
            Kind::Str(_) => self.value(),
            Kind::Word(name) if self.lookup(name).is_none() => {
                self.advance();
                Ok(Value::Str(self.quote(name)))
            }
            _ => Some(self.value()?).filter(|callee| callee.ty() == Type::Pmc).ok_or_else(|| {
                problem(place, "Sub isn't a PMC: only a pmc, or the name of a sub, can be called")
            }),
        }
    }

    pub(super) fn invocant(&mut self) -> Checked<Item> {
        let place = self.place();
        match self.value()? {
            value if value.ty() == Type::Pmc => Ok(Item::plain(value, place)),
            _ => Err(problem(place, "object isn't a PMC: only a pmc has methods")),
        }
    }

    /// A method's name or PMC, with or without the dot before it.
    pub(super) fn method(&mut self) -> Checked<Value> {
        if let Kind::Operator(Operator::Dot) = self.peek() {
            self.advance();
        }
        let place = self.place();
        let variable = match self.peek() {
            Kind::Word(name) | Kind::Dotted(name) => Some(name),
            Kind::Directive(directive) => Some(self.input.names.intern(directive.text())),
            _ => None,
        };
        let method = match variable {
            None => self.value()?,
            Some(name) => {
                self.advance();
                self.lookup(name).ok_or_else(|| {
                    let name = self.text(name);
                    problem(place, format!("Bareword method name '{name}' not allowed"))
                        .help(format!("put the name in quotes: .'{name}'()"))
                })?
            }
        };
        match method.ty() {
            Type::Str | Type::Pmc => Ok(method),
            _ => Err(problem(place, "a method is given by a string or a pmc")),
        }
    }

    /// `callee(arguments)` or `invocant.method(arguments)`.
    pub(super) fn call(&mut self, results: &[Item], is_tail: bool) -> Checked {
        if !self.at_call() {
            return Err(self.expected("a call"));
        }
        let mut args = self.new_items();
        let is_method = self.peek_ahead(1) != Kind::Mark(b'(');
        let callee = if is_method {
            args.push(self.invocant()?);
            self.method()?
        } else {
            self.callee()?
        };
        self.items_in_parentheses(Direction::Passed, &mut args)?;
        let op = match (is_method, is_tail) {
            (false, false) => Op::call,
            (false, true) => Op::tail_call,
            (true, false) => Op::call_method,
            (true, true) => Op::tail_call_method,
        };
        self.emit_call(op, callee, &args, results);
        self.recycle(args);
        Ok(())
    }

    pub(super) fn emit_call(&mut self, op: Op, callee: Value, args: &[Item], results: &[Item]) {
        let at = self.emit_signed(op, Some(callee), args, results);
        if let (Op::call | Op::tail_call, Value::Str(name)) = (op, callee) {
            self.binder.note_call(at, name.chars);
        }
    }

    /// `.return (values)` or `.yield (values)`.
    pub(super) fn return_directive(&mut self, op: Op) -> Checked {
        self.advance();
        if self.at_call() {
            return Err(self
                .expected("'('")
                .help("to return what a call returns, use '.tailcall'"));
        }
        let mut values = self.new_items();
        self.items_in_parentheses(Direction::Passed, &mut values)?;
        self.emit_signed(op, None, &values, &[]);
        self.recycle(values);
        Ok(())
    }

    pub(super) fn get_results_directive(&mut self) -> Checked {
        self.advance();
        let results = self.result_list()?;
        self.emit_signed(Op::get_results, None, &[], &results);
        self.recycle(results);
        Ok(())
    }

    /// The operands of `set_args` and its kin: a string of flag words, and a value for each.
    pub(super) fn flagged_op_statement(&mut self, op: Op) -> Checked {
        let place = self.place();
        let flags = self.string()?.chars;
        let words = flag_words(self.text(flags)).ok_or_else(|| {
            problem(place, "syntax error: flags are numbers with commas between them")
        })?;
        let mut values = Vec::new();
        while self.eat(b',') {
            values.push((self.place(), self.value_or_key()?));
        }
        if values.len() != words.len() {
            let (flags, values) = (words.len(), values.len());
            return Err(problem(place, format!("syntax error: {flags} flags for {values} values")));
        }

        let (mut items, mut name) = (self.new_items(), None);
        for (bits, (place, value)) in words.into_iter().zip(values) {
            let is_name = bits & (flag_bits::NAMED | flag_bits::REST) == flag_bits::NAMED;
            if is_name && name.is_none() && value.ty() == Type::Str {
                name = Some(value);
            } else if is_name && name.is_none() {
                return Err(problem(place, "the flag 0x200 marks a name, which must be a string"));
            } else if op.only_receives() && !matches!(value, Value::Register(_)) {
                return Err(problem(place, "a constant cannot receive a value"));
            } else {
                items.push(Item::with_bits(value, place, bits, name.take()));
            }
        }
        if name.is_some() {
            return Err(problem(place, "syntax error: the last name has no value after it"));
        }
        let (args, results) = items.split_at(if op.only_receives() { 0 } else { items.len() });
        self.emit_signed(op, None, args, results);
        self.recycle(items);
        Ok(())
    }

    /// Emits an op with a signature, and reports it if the lists break a rule.
    pub(super) fn emit_signed(
        &mut self,
        op: Op,
        callee: Option<Value>,
        args: &[Item],
        results: &[Item],
    ) -> Position {
        self.flush_params();
        let mut operands = std::mem::take(&mut self.spare.operands);
        let mut params = std::mem::take(&mut self.spare.params);
        operands.clear();
        params.clear();
        operands.extend(callee.map(|callee| self.operand(callee)));
        let signature_at = operands.len();
        operands.push(Operand::Label(0));
        for item in args.iter().chain(results) {
            let name = match item.name {
                None => pbc::Name::Positional,
                Some(Value::Str(name)) => pbc::Name::Fixed(self.string_constant(name)),
                Some(register) => {
                    operands.push(self.operand(register));
                    pbc::Name::Dynamic
                }
            };
            params.push(Param { ty: item.value.ty(), kind: item.kind, name });
            operands.push(self.operand(item.value));
        }

        let (passed, received) = params.split_at(args.len());
        let checked = Signature::check_args(passed)
            .map_err(|fault| problem(args[fault.entry].place, fault.reason))
            .and_then(|()| {
                Signature::check_results(received)
                    .map_err(|fault| problem(results[fault.entry].place, fault.reason))
            });
        match checked {
            Ok(()) => {
                operands[signature_at] =
                    Operand::Constant(self.pool.add_signature(passed, received))
            }
            Err(problem) => {
                self.input.problems.report(problem);
                operands.truncate(signature_at);
            }
        }
        let at = self.emit(op, &operands);
        (self.spare.operands, self.spare.params) = (operands, params);
        at
    }
}
