//! What tools tell a person about a module: names, lines and lists of values.

use crate::{
    Constant, ConstantId, Instruction, KeyPart, Module, Name, Op, Operand, Param, ParamKind,
    Register, Signature, Sub, num_literal, string_literal,
};

impl Module {
    /// A sub's name after its namespace: `Shape;area`.
    pub fn qualified_name(&self, sub: &Sub) -> String {
        let parts = sub.namespace.iter().chain([&sub.name]).map(|&part| self.text(part));
        parts.collect::<Vec<_>>().join(";")
    }

    /// The name that the source gave a register.
    pub fn variable_name(&self, sub: &Sub, register: Register) -> Option<&str> {
        let variable = sub.variables.iter().find(|variable| variable.register == register)?;
        Some(self.text(variable.name))
    }

    /// The file and line of each instruction: the annotations `file` and `line` where both are in
    /// force, and elsewhere the PIR source.
    pub fn source_lines(&self, sub: &Sub) -> Vec<Option<(ConstantId, u32)>> {
        // Parameters come before a sub's first annotation, where those of the sub above still hold.
        let first_own = sub.code.iter().take(1).filter(|first| first.op == Op::get_params).count();
        let mut annotations = sub.annotations.iter().peekable();
        let (mut file, mut line) = (None, None);
        let place = |at: u32| {
            while let Some(note) = annotations.next_if(|it| it.from <= at.max(first_own as u32)) {
                match (self.text(note.key), self.constant(note.value)) {
                    ("file", Constant::Str(_)) => file = Some(note.value),
                    ("line", Constant::Int(number)) => line = u32::try_from(*number).ok(),
                    ("line", Constant::Str(number)) => line = number.chars.parse().ok(),
                    _ => {}
                }
            }
            file.zip(line).or_else(|| sub.line_at(at).map(|line| (line.file, line.line)))
        };
        (0..sub.code.len() as u32).map(place).collect()
    }

    pub fn signature_of(&self, instruction: Instruction<'_>) -> Option<&Signature> {
        instruction.operands().find_map(|operand| match operand {
            Operand::Constant(id) => match self.constant(id) {
                Constant::Signature(signature) => Some(signature),
                _ => None,
            },
            _ => None,
        })
    }

    /// The operands that an instruction reads, without its signature, and those that it writes.
    pub fn reads_and_writes(&self, instruction: Instruction<'_>) -> [Vec<Operand>; 2] {
        let is_value = |operand: &Operand| match *operand {
            Operand::Constant(id) => self.constant(id).ty().is_some(),
            _ => true,
        };
        let mut reads: Vec<Operand> = instruction.operands().filter(is_value).collect();
        let results = self.signature_of(instruction).map_or(0, |it| it.results.len());
        let mut writes = reads.split_off(reads.len() - results);
        if instruction.op.info().outcome.result().is_some() {
            writes.insert(0, reads.remove(0));
        }
        [reads, writes]
    }

    /// A constant as PIR writes it. A sub is its name, and any other PMC its type.
    pub fn literal(&self, id: ConstantId) -> String {
        match self.constant(id) {
            Constant::Int(int) => int.to_string(),
            Constant::Num(bits) => num_literal(f64::from_bits(*bits)),
            Constant::Str(text) => string_literal(text.encoding, &text.chars),
            Constant::Key(parts) => {
                let parts = parts.iter().map(|part| match *part {
                    KeyPart::Int(int) => int.to_string(),
                    KeyPart::Str(id) => self.literal(id),
                });
                format!("[{}]", parts.collect::<Vec<_>>().join("; "))
            }
            Constant::Sub(sub) => self.literal(self.sub(*sub).name),
            Constant::Pmc { type_name, .. } => self.text(*type_name).to_owned(),
            Constant::Signature(Signature { args, results }) => {
                let list = |params, rest| self.value_list(params, rest, []);
                format!("{} -> {}", list(args, ":flat"), list(results, ":slurpy"))
            }
        }
    }

    /// What follows a value in a list; `rest` is `:flat` or `:slurpy`.
    pub(crate) fn flags(&self, param: Param, rest: &str) -> String {
        let kind = match param.kind {
            ParamKind::Required => String::new(),
            ParamKind::Optional => " :optional".to_owned(),
            ParamKind::OptFlag => " :opt_flag".to_owned(),
            ParamKind::Rest => format!(" {rest}"),
            ParamKind::RestNamed => format!(" {rest} :named"),
            ParamKind::CallSig => " :call_sig".to_owned(),
        };
        match param.name {
            Name::Fixed(name) => format!("{kind} :named({})", self.literal(name)),
            Name::Positional | Name::Dynamic => kind,
        }
    }

    fn value_list<'a>(
        &self,
        params: &[Param],
        rest: &str,
        variables: impl IntoIterator<Item = Option<&'a str>>,
    ) -> String {
        let mut variables = variables.into_iter();
        let entries = params.iter().map(|&param| {
            let name = if param.name == Name::Dynamic { "string => " } else { "" };
            let variable = variables.next().flatten().map(|it| format!(" {it}"));
            let (ty, flags) = (param.ty.keyword(), self.flags(param, rest));
            format!("{name}{ty}{}{flags}", variable.unwrap_or_default())
        });
        format!("({})", entries.collect::<Vec<_>>().join(", "))
    }

    /// What an instruction passes: `(int, pmc :flat)`.
    pub fn describe_arguments(&self, call: Instruction<'_>) -> String {
        self.value_list(self.signature_of(call).map_or(&[], |it| &it.args), ":flat", [])
    }

    /// What a sub's first `get_params` receives: `(int n, pmc rest :slurpy)`.
    pub fn describe_parameters(&self, sub: &Sub) -> Option<String> {
        let fetch = sub.code.iter().find(|instruction| instruction.op == Op::get_params)?;
        let variables = fetch.operands().skip(1).map(|operand| match operand {
            Operand::Register(register) => self.variable_name(sub, register),
            _ => None,
        });
        Some(self.value_list(&self.signature_of(fetch)?.results, ":slurpy", variables))
    }
}
