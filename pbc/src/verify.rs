//! Checks every claim that a module makes, so that the VM can run it with no checks of its own.

use crate::{
    Constant, ConstantId, Instruction, KeyPart, Module, MultiType, Name, Op, Operand, OperandKind,
    Outcome, Param, Register, Signature, Sub, Type,
};
use hashbrown::HashSet;
use std::fmt;

/// A module that has passed [`verify`].
#[derive(Clone, Debug, PartialEq)]
pub struct Verified(Module);

impl Verified {
    pub fn into_module(self) -> Module {
        self.0
    }
}

impl std::ops::Deref for Verified {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.0
    }
}

/// The first rule that a module breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    /// Such as `constant 3` or `sub 0 ("main"), instruction 7 (add_int)`.
    pub place: String,
    pub reason: &'static str,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.reason)
    }
}

impl std::error::Error for VerifyError {}

type Check<T = ()> = Result<T, &'static str>;

fn require(holds: bool, reason: &'static str) -> Check {
    if holds { Ok(()) } else { Err(reason) }
}

/// Takes one pass over the module. `docs/file-format.md` lists the rules.
pub fn verify(module: Module) -> Result<Verified, VerifyError> {
    let types = module.constants.iter().map(Constant::ty).collect();
    let verifier = Verifier { module: &module, types };
    for (index, constant) in module.constants.iter().enumerate() {
        let fault = |reason| VerifyError { place: format!("constant {index}"), reason };
        verifier.constant(constant).map_err(fault)?;
    }
    for (index, sub) in module.subs.iter().enumerate() {
        let fault = |within: String, reason| {
            let name = verifier.string(sub.name).map_or("", |()| module.text(sub.name));
            VerifyError { place: format!("sub {index} ({name:?}){within}"), reason }
        };
        verifier.header(index, sub).map_err(|reason| fault(String::new(), reason))?;
        let mut last = Op::noop;
        for (at, instruction) in sub.code.iter().enumerate() {
            last = instruction.op;
            verifier.instruction(sub, instruction).map_err(|reason| {
                fault(format!(", instruction {at} ({})", last.info().id), reason)
            })?;
        }
        if last.falls_through() {
            return Err(fault(String::new(), "control can run past the last instruction"));
        }
    }
    Ok(Verified(module))
}

struct Verifier<'a> {
    module: &'a Module,
    /// The type of each constant, packed so that operand checks stay in the cache.
    types: Vec<Option<Type>>,
}

impl Verifier<'_> {
    fn constant_type(&self, id: ConstantId) -> Option<Type> {
        *self.types.get(id.0 as usize)?
    }

    fn string(&self, id: ConstantId) -> Check {
        require(self.constant_type(id) == Some(Type::Str), "a name is not a string constant")
    }

    fn constant(&self, constant: &Constant) -> Check {
        match constant {
            Constant::Int(_) | Constant::Num(_) => Ok(()),
            Constant::Str(text) => require(
                text.chars.is_ascii()
                    || text.chars.chars().all(|c| c as u32 <= text.encoding.max_char()),
                "a character is outside the string's encoding",
            ),
            Constant::Key(parts) => {
                require(!parts.is_empty(), "a key has no parts")?;
                parts.iter().try_for_each(|part| match *part {
                    KeyPart::Int(_) => Ok(()),
                    KeyPart::Str(id) => self.string(id),
                })
            }
            Constant::Sub(id) => require((id.0 as usize) < self.module.subs.len(), "no such sub"),
            Constant::Pmc { type_name, text } => self.string(*type_name).and(self.string(*text)),
            Constant::Signature(Signature { args, results }) => {
                Signature::check_args(args)
                    .and(Signature::check_results(results))
                    .map_err(|fault| fault.reason)?;
                args.iter().chain(results).try_for_each(|param| match param.name {
                    Name::Fixed(id) => self.string(id),
                    Name::Positional | Name::Dynamic => Ok(()),
                })
            }
        }
    }

    fn header(&self, index: usize, sub: &Sub) -> Check {
        let optional_names = [sub.method, sub.vtable, sub.nsentry, sub.instance_of];
        [sub.name, sub.subid, sub.hll, sub.hll_name]
            .iter()
            .chain(&sub.namespace)
            .chain(&sub.tags)
            .chain(optional_names.iter().flatten())
            .try_for_each(|&id| self.string(id))?;
        for ty in sub.multi.iter().flatten() {
            if let MultiType::Class(id) = ty {
                let class = self.module.constants.get(id.0 as usize);
                let named = matches!(class, Some(Constant::Str(_) | Constant::Key(_)));
                require(named, "a :multi type is neither a string nor a key")?;
            }
        }
        let outer_is_earlier = sub.outer.is_none_or(|outer| (outer.0 as usize) < index);
        require(outer_is_earlier, "its :outer is not an earlier sub")?;
        require(sub.registers.iter().all(|&count| count <= Register::LIMIT), "too many registers")?;
        require(sub.result.is_none() || sub.flags.immediate, "it has a result but no :immediate")?;

        let mut lexical_names = HashSet::with_capacity(sub.lexicals.len());
        for lexical in &sub.lexicals {
            self.string(lexical.name)?;
            register(sub, lexical.register)?;
            let is_new = lexical_names.insert(self.module.text(lexical.name));
            require(is_new, "two lexicals have one name")?;
        }
        for variable in &sub.variables {
            self.string(variable.name)?;
            register(sub, variable.register)?;
        }

        let mut earliest = 0;
        let end = sub.code.len() as u32;
        for line in &sub.lines {
            self.string(line.file)?;
            require((earliest..end).contains(&line.from), "lines are out of order or range")?;
            earliest = line.from;
        }
        earliest = 0;
        for annotation in &sub.annotations {
            self.string(annotation.key)?;
            let is_plain =
                matches!(self.constant_type(annotation.value), Some(Type::Int | Type::Str));
            require(is_plain, "an annotation is neither an int nor a string")?;
            let in_order = (earliest..=end).contains(&annotation.from);
            require(in_order, "annotations are out of order or range")?;
            earliest = annotation.from;
        }
        Ok(())
    }

    fn instruction(&self, sub: &Sub, instruction: Instruction) -> Check {
        let op = instruction.op;
        let info = op.info();
        let mut operands = instruction.operands();
        let mut next = || operands.next().ok_or("too few operands");
        if let Some(kind) = info.outcome.result() {
            require(kind.accepts(written(sub, next()?)?), "the result has the wrong type")?;
        }
        let mut previous = None;
        for (input, &(_, kind)) in info.inputs.iter().enumerate() {
            match kind {
                OperandKind::Label => label(sub, next()?)?,
                OperandKind::Signature => {
                    let signature = self.signature(op, next()?)?;
                    for arg in &signature.args {
                        if arg.name == Name::Dynamic {
                            require(self.read(sub, next()?)? == Type::Str, "a name is no string")?;
                        }
                        let matches = self.read(sub, next()?)? == arg.ty;
                        require(matches, "an argument's type differs from the signature's")?;
                    }
                    for result in &signature.results {
                        let matches = written(sub, next()?)? == result.ty;
                        require(matches, "a result's type differs from the signature's")?;
                    }
                }
                _ => {
                    let ty = self.read(sub, next()?)?;
                    let clashes =
                        previous.is_some_and(|other| other != ty) && op.compares_identity();
                    require(op.accepts(input, ty) && !clashes, "an input has the wrong type")?;
                    previous = Some(ty);
                }
            }
        }
        if info.outcome == Outcome::Branch {
            label(sub, next()?)?;
        }
        require(!op.yields() || sub.flags.coroutine, "only a coroutine can yield")?;
        require(operands.len() == 0, "too many operands")
    }

    /// The signature that `operand` names, if its shape suits `op`.
    fn signature(&self, op: Op, operand: Operand) -> Check<&Signature> {
        let constant = match operand {
            Operand::Constant(id) => self.module.constants.get(id.0 as usize),
            _ => None,
        };
        let Some(Constant::Signature(signature)) = constant else {
            return Err("an operand is not a signature constant");
        };
        let Signature { args, results } = signature;
        let pmc = Param::positional(Type::Pmc);
        let suits = match op {
            Op::call => true,
            Op::call_method => args.first() == Some(&pmc),
            Op::tail_call_method => args.first() == Some(&pmc) && results.is_empty(),
            Op::make_key => {
                let plain = args.iter().all(|&arg| arg == Param::positional(arg.ty));
                plain && !args.is_empty() && *results == [pmc]
            }
            _ if op.only_receives() => args.is_empty(),
            _ => results.is_empty(),
        };
        require(suits, "the signature does not suit the op").map(|()| signature)
    }

    #[inline]
    fn read(&self, sub: &Sub, operand: Operand) -> Check<Type> {
        match operand {
            Operand::Register(operand) => register(sub, operand),
            Operand::Constant(id) => self.constant_type(id).ok_or("no such constant value"),
            Operand::Label(_) => Err("a label stands for a value"),
        }
    }
}

fn register(sub: &Sub, register: Register) -> Check<Type> {
    require(register.index < sub.registers[register.ty as usize], "no such register")?;
    Ok(register.ty)
}

fn written(sub: &Sub, operand: Operand) -> Check<Type> {
    match operand {
        Operand::Register(operand) => register(sub, operand),
        _ => Err("a result is not a register"),
    }
}

fn label(sub: &Sub, operand: Operand) -> Check {
    let in_range = matches!(operand, Operand::Label(target) if (target as usize) < sub.code.len());
    require(in_range, "a jump's target is no instruction of this sub")
}
