//! Reads an op with its operands, and chooses its form from the op table.

use super::{Assembler, values::Value};
use crate::diagnostic::{Checked, Problem, problem};
use crate::names::Name;
use crate::sources::Place;
use crate::token::Kind;
use conure_pbc::{Op, Operand, OperandKind, Outcome, Type};

/// An operand as it was written.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    Value(Value),
    /// What stood in brackets after the operand before it.
    Index(Value),
    /// A name that is no variable.
    Label(Name, Place),
}

/// What Parrot has ops for and Conure does not.
fn unsupported_feature(mnemonic: &str) -> Option<&'static str> {
    Some(match mnemonic {
        "schedule" | "schedule_local" | "receive" | "wait" | "pass" | "terminate"
        | "enable_preemption" | "disable_preemption" => "threads",
        "addhandler" | "check_events__" => "events",
        "dlfunc" | "dlvar" | "new_callback" => "calls to C libraries",
        "trap" | "debug_init" | "debug_load" | "debug_break" | "debug_print" | "backtrace"
        | "getline" | "getfile" => "ops of Parrot's debugger",
        _ => return None,
    })
}

/// The op that takes a string of flags, if `mnemonic` names one.
fn flagged_op(mnemonic: &str) -> Option<Op> {
    let ops = [Op::set_args, Op::get_params, Op::set_returns, Op::get_results];
    ops.into_iter().find(|op| op.info().mnemonic == mnemonic)
}

/// `set` for `set_i_ic`: a mnemonic may be followed by a code for the type of each operand.
fn without_type_codes(mut word: &str) -> &str {
    while let Some((rest, code)) = word.rsplit_once('_')
        && matches!(code.trim_suffix('c'), "i" | "n" | "s" | "p" | "k" | "ki")
    {
        word = rest;
    }
    word
}

/// With this many operands, an op on a native register reads the register that it writes.
fn updating_arity(mnemonic: &str) -> Option<usize> {
    match mnemonic {
        "inc" | "dec" | "neg" | "abs" | "ceil" | "floor" | "not" | "bnot" => Some(1),
        "add" | "sub" | "mul" | "div" | "fdiv" | "mod" | "pow" | "band" | "bor" | "bxor"
        | "shl" | "shr" | "lsr" | "concat" => Some(2),
        _ => None,
    }
}

/// The op that compares native values the other way round, and where its inputs start.
fn mirrored(mnemonic: &str) -> Option<(&'static str, usize)> {
    match mnemonic {
        "gt" => Some(("lt", 0)),
        "ge" => Some(("le", 0)),
        "isgt" => Some(("islt", 1)),
        "isge" => Some(("isle", 1)),
        _ => None,
    }
}

/// Whether `op` takes these operands; with `widening`, an int may stand for a num.
fn fits(op: Op, mut arguments: &[Argument], widening: bool) -> bool {
    let info = op.info();
    if let Some(kind) = info.outcome.result() {
        match arguments.split_off_first() {
            Some(Argument::Value(Value::Register(result))) if kind.accepts(result.ty) => {}
            _ => return false,
        }
    }
    if info.outcome == Outcome::Branch
        && !matches!(arguments.split_off_last(), Some(Argument::Label(..)))
    {
        return false;
    }
    if let [Argument::Value(a), Argument::Value(b)] = arguments
        && op.compares_identity()
        && a.ty() != b.ty()
    {
        return false;
    }
    arguments.len() == info.inputs.len()
        && arguments.iter().enumerate().all(|(input, argument)| {
            match (info.inputs[input].1, argument) {
                (OperandKind::Label, Argument::Label(..))
                | (OperandKind::Key, Argument::Index(_)) => true,
                (OperandKind::Key, _) | (_, Argument::Label(..) | Argument::Index(_)) => false,
                (OperandKind::Num, Argument::Value(value)) if value.ty() == Type::Int => widening,
                (_, Argument::Value(value)) => op.accepts(input, value.ty()),
            }
        })
}

impl Assembler<'_> {
    /// The table is searched once for each mnemonic in use, so starting up costs nothing.
    fn forms(&mut self, mnemonic: Name) -> &[Op] {
        if self.forms.get(mnemonic).is_none() {
            let text = without_type_codes(self.text(mnemonic));
            let ops = Op::ALL
                .iter()
                .copied()
                .filter(|&op| op.info().mnemonic == text && !op.has_signature());
            self.forms.insert(mnemonic, ops.collect());
        }
        self.forms.get(mnemonic).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_mnemonic(&mut self, word: Name) -> bool {
        !self.forms(word).is_empty() || unsupported_feature(self.text(word)).is_some()
    }

    /// `mnemonic operands`, after `result =` if there is one.
    pub(super) fn op_statement(&mut self, result: Option<Value>) -> Checked {
        let place = self.place();
        let mnemonic = self.word("an op")?;
        if self.forms(mnemonic).is_empty() {
            return match flagged_op(self.text(mnemonic)) {
                Some(op) if result.is_none() => self.flagged_op_statement(op),
                _ => Err(self.unknown_op(mnemonic, place)),
            };
        }
        let mut arguments = std::mem::take(&mut self.spare.arguments);
        arguments.clear();
        arguments.extend(result.map(Argument::Value));
        let mut more = self.peek() != Kind::Newline;
        while more {
            match (self.peek(), &arguments[..]) {
                (Kind::Word(name), _) if self.lookup(name).is_none() => {
                    arguments.push(Argument::Label(name, self.advance().place));
                }
                (Kind::Mark(b'['), &[Argument::Value(Value::Register(into))])
                    if into.ty == Type::Pmc && self.text(mnemonic) == "set" =>
                {
                    let parts = self.key_parts()?;
                    match self.key(parts, Some(into))? {
                        Value::Register(_) => return Ok(()),
                        constant => arguments.push(Argument::Value(constant)),
                    }
                }
                _ => arguments.push(Argument::Value(self.value_or_key()?)),
            }
            if self.peek() == Kind::Mark(b'[') {
                arguments.push(Argument::Index(self.index()?));
            }
            more = self.eat(b',');
        }
        let outcome = self.instruction(mnemonic, &arguments, place);
        self.spare.arguments = arguments;
        outcome
    }

    /// Emits the op that an operator or a keyword stands for.
    pub(super) fn sugar(&mut self, mnemonic: &str, arguments: &[Argument]) -> Checked {
        let mnemonic = self.input.names.intern(mnemonic);
        let line_end = self.line[self.at.saturating_sub(1)].place;
        let mut place = self.statement;
        if (line_end.file, line_end.origin) == (place.file, place.origin) {
            place.end = place.end.max(line_end.end);
        }
        self.instruction(mnemonic, arguments, place)
    }

    fn instruction(&mut self, mnemonic: Name, arguments: &[Argument], place: Place) -> Checked {
        self.end_of_line()?;
        if self.try_forms(mnemonic, arguments)? {
            return Ok(());
        }
        let text = without_type_codes(self.text(mnemonic));
        let is_native = |at| matches!(arguments.get(at), Some(Argument::Value(value)) if value.ty() != Type::Pmc);
        let emitted = match (mirrored(text), arguments) {
            (Some((mirror, first)), &[a, b, c]) if is_native(first) && is_native(first + 1) => {
                let mut swapped = [a, b, c];
                swapped.swap(first, first + 1);
                let mirror = self.input.names.intern(mirror);
                self.try_forms(mirror, &swapped)?
            }
            (_, &[first, .., last] | &[first @ last])
                if updating_arity(text) == Some(arguments.len()) && is_native(0) =>
            {
                self.try_forms(mnemonic, &[first, first, last][..=arguments.len()])?
            }
            (_, &[high, low, handle]) if text == "tell" => {
                self.tell_in_halves(high, low, handle)?
            }
            _ => false,
        };
        if emitted { Ok(()) } else { Err(self.no_form(mnemonic, arguments, place)) }
    }

    /// `tell high, low, handle` is the one op with two results.
    fn tell_in_halves(&mut self, high: Argument, low: Argument, handle: Argument) -> Checked<bool> {
        let [tell, shr, band] = ["tell", "shr", "band"].map(|word| self.input.names.intern(word));
        let int = |value| Argument::Value(Value::Int(value));
        Ok(self.try_forms(tell, &[low, handle])?
            && self.try_forms(shr, &[high, low, int(32)])?
            && self.try_forms(band, &[low, low, int(0xFFFF_FFFF)])?)
    }

    /// Emits the first form that fits exactly, or else the first that fits with ints made nums.
    fn try_forms(&mut self, mnemonic: Name, arguments: &[Argument]) -> Checked<bool> {
        let forms = self.forms(mnemonic);
        let first_fit = |widening| forms.iter().copied().find(|&op| fits(op, arguments, widening));
        let Some(op) = first_fit(false).or_else(|| first_fit(true)) else { return Ok(false) };

        let info = op.info();
        let results = usize::from(info.outcome.result().is_some());
        let mut operands = std::mem::take(&mut self.spare.operands);
        operands.clear();
        for (index, &argument) in arguments.iter().enumerate() {
            operands.push(match argument {
                Argument::Label(..) => Operand::Label(0),
                Argument::Value(value)
                    if index >= results && info.inputs[index - results].1 == OperandKind::Num =>
                {
                    self.num_operand(value)?
                }
                Argument::Value(value) | Argument::Index(value) => self.operand(value),
            });
        }
        let at = self.emit(op, &operands);
        self.spare.operands = operands;
        if let Some(&Argument::Label(label, place)) = arguments.last() {
            self.use_label(at, arguments.len() - 1, label, place);
        }
        Ok(true)
    }

    fn num_operand(&mut self, value: Value) -> Checked<Operand> {
        Ok(match value {
            Value::Int(int) => self.operand(Value::Num(int as f64)),
            Value::Register(int) if int.ty == Type::Int => {
                let num = Operand::Register(self.temporary(Type::Num)?);
                self.emit(Op::num_from_int, &[num, Operand::Register(int)]);
                num
            }
            _ => self.operand(value),
        })
    }

    fn unknown_op(&self, mnemonic: Name, place: Place) -> Box<Problem> {
        let text = self.text(mnemonic);
        if let Some(feature) = unsupported_feature(text) {
            return problem(
                place,
                format!("the op '{text}' is not supported: Conure has no {feature}"),
            );
        }
        if self.lookup(mnemonic).is_some() {
            return self.expected("an operator, or the end of the line");
        }
        let ops = Op::ALL
            .iter()
            .filter(|&&op| !op.has_signature() || flagged_op(op.info().mnemonic).is_some());
        let known = ops.map(|op| op.info().mnemonic).chain(["goto"]);
        problem(place, format!("syntax error: unknown op '{text}'")).suggest(text, known)
    }

    fn no_form(&mut self, mnemonic: Name, arguments: &[Argument], place: Place) -> Box<Problem> {
        let forms = self.forms(mnemonic).to_vec();
        let takes_label = |op: &Op| {
            op.info().outcome == Outcome::Branch
                || op.info().inputs.iter().any(|&(_, kind)| kind == OperandKind::Label)
        };
        let may_end_with_label = forms.iter().any(takes_label);
        let mut given = String::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            given += &match argument {
                Argument::Label(..) if may_end_with_label && index + 1 == arguments.len() => {
                    format!("{separator}label")
                }
                Argument::Label(name, place) => return self.undefined(name, place),
                Argument::Index(_) => "[key]".to_owned(),
                Argument::Value(Value::Register(register)) => {
                    format!("{separator}{}", register.ty.keyword())
                }
                Argument::Value(constant) => {
                    format!("{separator}{} constant", constant.ty().keyword())
                }
            };
        }

        let text = self.text(mnemonic).to_owned();
        let mut listed: Vec<String> = forms.into_iter().map(Op::form).collect();
        if let Some((mirror, _)) = mirrored(&text) {
            let native = Op::ALL.iter().filter(|op| {
                op.info().mnemonic == mirror && op.info().inputs[0].1 != OperandKind::Pmc
            });
            listed.extend(native.map(|op| op.form().replacen(mirror, &text, 1)));
        }
        problem(place, format!("the op '{text}' has no form for the operands ({given})"))
            .help(format!("its forms are:\n{}", listed.join("\n")))
    }
}
