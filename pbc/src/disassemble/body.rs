//! Lists the declarations and instructions of one sub.

use super::{Listing, join, registers::RegisterNames};
use crate::{
    Constant, ConstantId, Instruction, Name, Op, Operand, OperandKind, Param, ParamKind, Register,
    Sub, SubId, Type, flag_bits,
};

/// The column at which comments start, where the code leaves room.
const COMMENT_COLUMN: usize = 52;

/// An instruction's operands, sorted by the entries of its signature.
struct Signed {
    /// The callee or method.
    lead: Option<Operand>,
    id: ConstantId,
    args: Vec<Entry>,
    results: Vec<Entry>,
}

struct Entry {
    param: Param,
    dynamic_name: Option<Operand>,
    value: Operand,
}

impl Signed {
    fn of(listing: &Listing, instruction: Instruction) -> Option<Signed> {
        let mut operands = instruction.op.has_signature().then(|| instruction.operands())?;
        let lead = if instruction.op.info().inputs.len() > 1 { operands.next() } else { None };
        let Operand::Constant(id) = operands.next()? else { return None };
        let Constant::Signature(signature) = listing.module.constant(id) else { return None };
        let mut entries = |params: &[Param]| -> Option<Vec<Entry>> {
            let entry = |&param: &Param| {
                let dynamic_name = if param.name == Name::Dynamic { operands.next() } else { None };
                Some(Entry { param, dynamic_name, value: operands.next()? })
            };
            params.iter().map(entry).collect()
        };
        Some(Signed {
            lead,
            id,
            args: entries(&signature.args)?,
            results: entries(&signature.results)?,
        })
    }
}

fn register(operand: Operand) -> Option<Register> {
    if let Operand::Register(register) = operand { Some(register) } else { None }
}

struct Writer<'a> {
    listing: &'a Listing<'a>,
    id: SubId,
    sub: &'a Sub,
    names: RegisterNames,
    text: &'a mut String,
    /// How many spare registers the current instruction has used.
    temporaries: u32,
}

pub(super) fn write(listing: &Listing, id: SubId, text: &mut String) {
    let sub = listing.module.sub(id);
    let first = sub.code.iter().next().filter(|first| first.op == Op::get_params);
    let params = first
        .and_then(|first| Signed::of(listing, first))
        .map_or(Vec::new(), |first| first.results);
    let has_self = sub.method.is_some() || sub.vtable.is_some();
    let invocant = params
        .first()
        .filter(|first| has_self && first.param == Param::positional(Type::Pmc))
        .and_then(|first| register(first.value));
    let registers: Vec<Register> =
        params.iter().filter_map(|entry| register(entry.value)).collect();
    let names = RegisterNames::new(listing, sub, invocant, &registers);
    let mut writer = Writer { listing, id, sub, names, text, temporaries: 0 };

    let mut is_target = vec![false; sub.code.len()];
    for operand in sub.code.iter().flat_map(Instruction::operands) {
        if let Operand::Label(target) = operand {
            is_target[target as usize] = true;
        }
    }
    let (mut annotations, mut lines) =
        (sub.annotations.iter().peekable(), sub.lines.iter().peekable());
    let mut file = None;
    for (at, instruction) in (0..).zip(sub.code.iter()) {
        if is_target[at as usize] {
            *writer.text += &format!("  L{at}:\n");
        }
        while let Some(annotation) = annotations.next_if(|annotation| annotation.from <= at) {
            let (key, value) = (listing.literal(annotation.key), listing.literal(annotation.value));
            writer.line(&format!(".annotate {key}, {value}"), &[]);
        }
        let mut notes = Vec::new();
        while let Some(line) = lines.next_if(|line| line.from <= at) {
            let is_new_file = file.replace(line.file) != Some(line.file);
            let of = if is_new_file {
                format!(" of {}", listing.literal(line.file))
            } else {
                String::new()
            };
            notes.push(format!("line {}{of}", line.line));
        }
        let signed = Signed::of(listing, instruction);
        notes.extend(signed.as_ref().map(|signed| format!("uses #{}", signed.id.0)));

        let is_params = at == 0 && !params.is_empty();
        if is_params {
            writer.params(&params[usize::from(invocant.is_some())..], &notes);
        }
        if at == 0 {
            writer.declarations();
        }
        if !is_params {
            writer.temporaries = 0;
            let statement = match signed {
                Some(signed) => writer.signed(instruction, &signed),
                None => writer.plain(instruction),
            };
            writer.line(&statement, &notes);
        }
    }
}

impl Writer<'_> {
    fn line(&mut self, statement: &str, notes: &[String]) {
        *self.text += &match notes {
            [] => format!("    {statement}\n"),
            _ => format!("    {statement:COMMENT_COLUMN$} # {}\n", notes.join(", ")),
        };
    }

    fn params(&mut self, params: &[Entry], mut notes: &[String]) {
        for &Entry { param, value, .. } in params {
            let (name, flags) = (self.value(value), self.listing.module.flags(param, ":slurpy"));
            self.line(
                &format!(".param {} {name}{flags}", param.ty.keyword()),
                std::mem::take(&mut notes),
            );
        }
    }

    fn declarations(&mut self) {
        for local in std::mem::take(&mut self.names.locals) {
            self.line(&format!(".local {} {}", local.ty.keyword(), self.names.get(local)), &[]);
        }
        for lexical in &self.sub.lexicals {
            let (name, register) =
                (self.listing.literal(lexical.name), self.names.get(lexical.register));
            self.line(&format!(".lex {name}, {register}"), &[]);
        }
    }

    /// Writes a statement that fills a spare register, and gives that register.
    fn load(&mut self, ty: Type, statement: impl FnOnce(&str) -> String) -> String {
        let index = self.sub.registers[ty as usize] + self.temporaries;
        self.temporaries += 1;
        let spare = self.names.get(Register { ty, index });
        self.line(&statement(&spare), &[]);
        spare
    }

    /// The type and text of a constant that only `.const 'Type'` can write.
    fn declared_constant(&self, operand: Operand) -> Option<(String, String)> {
        let listing = self.listing;
        match *listing.constant(operand)? {
            Constant::Sub(sub) => {
                Some(("'Sub'".to_owned(), listing.subids[sub.0 as usize].clone()))
            }
            Constant::Pmc { type_name, text } => {
                Some((listing.literal(type_name), listing.literal(text)))
            }
            _ => None,
        }
    }

    fn value(&mut self, operand: Operand) -> String {
        if let Some((ty, text)) = self.declared_constant(operand) {
            return self.load(Type::Pmc, |spare| format!(".const {ty} {spare} = {text}"));
        }
        match (operand, self.listing.constant(operand)) {
            (_, Some(&Constant::Num(bits))) if f64::from_bits(bits).is_nan() => {
                self.load(Type::Num, |spare| format!("set {spare}, \"NaN\""))
            }
            (Operand::Register(register), _) => self.names.get(register),
            (Operand::Constant(id), _) => self.listing.literal(id),
            (Operand::Label(target), _) => format!("L{target}"),
        }
    }

    /// A value, for a place where the literal of a key cannot stand.
    fn simple_value(&mut self, operand: Operand) -> String {
        let value = self.value(operand);
        match self.listing.constant(operand) {
            Some(Constant::Key(_)) => self.load(Type::Pmc, |spare| format!("set {spare}, {value}")),
            _ => value,
        }
    }

    fn plain(&mut self, instruction: Instruction) -> String {
        let info = instruction.op.info();
        let mut operands: Vec<Operand> = instruction.operands().collect();
        if matches!(instruction.op, Op::inc_int | Op::inc_num | Op::dec_int | Op::dec_num) {
            operands.dedup();
        }
        if let (Op::set_pmc, &[result, constant]) = (instruction.op, &operands[..])
            && let Some((ty, text)) = self.declared_constant(constant)
        {
            return format!(".const {ty} {} = {text}", self.value(result));
        }
        let key_input = info.inputs.iter().position(|&(_, kind)| kind == OperandKind::Key);
        let key_at = key_input.map(|input| input + usize::from(info.outcome.result().is_some()));
        let mut statement = info.mnemonic.to_owned();
        for (at, operand) in operands.into_iter().enumerate() {
            statement += &match self.listing.constant(operand) {
                _ if key_at != Some(at) => {
                    format!("{} {}", if at == 0 { "" } else { "," }, self.value(operand))
                }
                Some(Constant::Key(parts)) if parts.len() > 1 => self.value(operand),
                _ => format!("[{}]", self.simple_value(operand)),
            };
        }
        statement
    }

    fn list(&mut self, entries: &[Entry], rest: &str) -> String {
        let entries = entries.iter().map(|entry| {
            let name = entry.dynamic_name.map(|name| self.value(name) + " => ").unwrap_or_default();
            name + &self.value(entry.value) + &self.listing.module.flags(entry.param, rest)
        });
        join(entries, ", ")
    }

    fn signed(&mut self, instruction: Instruction, signed: &Signed) -> String {
        let op = instruction.op;
        let Signed { args, results, .. } = signed;
        let call = match (op, signed.lead) {
            (Op::call | Op::tail_call, Some(callee)) => {
                format!("{}({})", self.callee(instruction, callee), self.list(args, ":flat"))
            }
            (_, Some(method)) => {
                let (invocant, method) =
                    (self.simple_value(args[0].value), self.simple_value(method));
                format!("{invocant}.{method}({})", self.list(&args[1..], ":flat"))
            }
            (Op::return_values, _) => return format!(".return ({})", self.list(args, ":flat")),
            (Op::yield_values, _) => return format!(".yield ({})", self.list(args, ":flat")),
            (Op::make_key, _) => {
                let parts = join(args.iter().map(|part| self.simple_value(part.value)), "; ");
                return format!("set {}, [{parts}]", self.value(results[0].value));
            }
            _ => return self.flagged(op, if op.only_receives() { results } else { args }),
        };
        match &results[..] {
            _ if !op.falls_through() => format!(".tailcall {call}"),
            [] => call,
            [only] if only.param == Param::positional(only.param.ty) => {
                format!("{} = {call}", self.value(only.value))
            }
            _ => format!("({}) = {call}", self.list(results, ":slurpy")),
        }
    }

    fn callee(&mut self, instruction: Instruction, callee: Operand) -> String {
        if let Some(name) = self.listing.callee_name(self.id, instruction) {
            return self.listing.literal(name);
        }
        let constant_type = self.listing.constant(callee).and_then(Constant::ty);
        let is_name =
            constant_type.or(register(callee).map(|register| register.ty)) == Some(Type::Str);
        let value = self.simple_value(callee);
        if is_name {
            self.load(Type::Pmc, |spare| format!("find_sub_not_null {spare}, {value}"))
        } else {
            value
        }
    }

    /// An op such as `set_args`, which spells its signature as flag words.
    fn flagged(&mut self, op: Op, entries: &[Entry]) -> String {
        let (mut words, mut values) = (Vec::new(), String::new());
        for entry in entries {
            let name = match entry.param.name {
                Name::Fixed(name) => Some(Operand::Constant(name)),
                Name::Positional | Name::Dynamic => entry.dynamic_name,
            };
            let bits = match entry.param.kind {
                ParamKind::Required => 0,
                ParamKind::Optional => flag_bits::OPTIONAL,
                ParamKind::OptFlag => flag_bits::OPT_FLAG,
                ParamKind::Rest => flag_bits::REST,
                ParamKind::RestNamed => flag_bits::REST | flag_bits::NAMED,
                ParamKind::CallSig => flag_bits::CALL_SIG,
            };
            for (word, operand) in
                name.map(|name| (flag_bits::NAMED, name)).into_iter().chain([(bits, entry.value)])
            {
                words.push(format!("{word:#x}"));
                values += &format!(", {}", self.value(operand));
            }
        }
        format!("{} \"({})\"{values}", op.info().mnemonic, words.join(", "))
    }
}
