//! The decoder and verifier, and then a run: modules changed in their structure or their bytes,
//! always with the right checksum.

use crate::campaign::Campaign;
use crate::{AWKWARD_INTS, CORPUS, TYPE_NAMES, mutate_bytes, pick, with_checksum};
use conure::Program;
use conure_pbc::*;
use fastrand::Rng;

#[test]
fn any_bytecode_runs_or_is_refused() {
    Campaign::new("bytecode").run(300, |campaign, rng| {
        let (name, text) = pick(rng, &CORPUS).clone();
        let Ok(module) = crate::sandbox(rng).assemble(Program::new(name, text)) else {
            return false;
        };
        let mut module = decode(&module.to_bytes()).unwrap().into_module();
        if module.subs.is_empty() {
            return false;
        }
        // Valid changes pile up, and so reach shapes that no assembler writes.
        for _ in 0..1 << rng.u8(..6) {
            let mut changed = module.clone();
            mutate(rng, &mut changed);
            module = verify(changed).map_or(module, Verified::into_module);
        }
        if rng.u8(..8) == 0 {
            mutate(rng, &mut module);
        }
        let mut file = encode(&module);
        if rng.u8(..6) == 0 {
            let mut body = file.split_off(16);
            (0..rng.usize(1..4)).for_each(|_| mutate_bytes(rng, &mut body));
            file = with_checksum(&file, &body);
        }
        campaign.record(&file);
        crate::run(rng, Program::new("fuzzed.pbc", file))
    });
}

fn mutate(rng: &mut Rng, module: &mut Module) {
    let (subs, constants) = (module.subs.len(), module.constants.len());
    let sub = &mut module.subs[rng.usize(..subs)];
    match rng.u8(..8) {
        0 => mutate_header(rng, sub, subs, constants),
        1 => mutate_constant(rng, &mut module.constants, subs),
        _ => mutate_code(rng, sub, &module.constants),
    }
}

fn any_register(rng: &mut Rng, sub: &mut Sub, ty: Type) -> Register {
    let count = &mut sub.registers[ty as usize];
    *count += u32::from(*count == 0 || rng.u8(..16) == 0);
    Register { ty, index: rng.u32(..*count) }
}

fn mutate_header(rng: &mut Rng, sub: &mut Sub, subs: usize, constants: usize) {
    let constant = ConstantId(rng.u32(..constants as u32));
    let maybe = rng.bool().then_some(constant);
    match rng.u8(..13) {
        0 => sub.outer = rng.bool().then(|| SubId(rng.u32(..subs as u32))),
        1 => sub.flags.coroutine ^= true,
        2 => sub.flags.lex ^= true,
        3 => sub.flags.main ^= true,
        4 => sub.flags.outer_is_compiler ^= true,
        5 => sub.method = maybe,
        6 => sub.vtable = maybe,
        7 => sub.nsentry = maybe,
        8 => sub.instance_of = maybe,
        9 => sub.multi = maybe.map(|class| vec![MultiType::Class(class), MultiType::Any]),
        10 => *[&mut sub.hll, &mut sub.name, &mut sub.subid][rng.usize(..3)] = constant,
        11 => drop(sub.lexicals.pop()),
        _ => {
            let ty = *pick(rng, &Type::ALL);
            let register = any_register(rng, sub, ty);
            sub.lexicals.push(Lexical { name: constant, register });
        }
    }
}

fn mutate_constant(rng: &mut Rng, constants: &mut [Constant], subs: usize) {
    use ParamKind::*;
    let other = ConstantId(rng.u32(..constants.len() as u32));
    match &mut constants[rng.usize(..constants.len())] {
        Constant::Int(int) => *int = pick(rng, &AWKWARD_INTS).wrapping_sub(rng.i64(0..2)),
        Constant::Num(bits) => *bits = pick(rng, &[f64::NAN, f64::INFINITY, -0.0, 1e300]).to_bits(),
        Constant::Str(text) if rng.bool() => text.encoding = *pick(rng, &Encoding::ALL),
        Constant::Str(text) => text.chars = (*pick(rng, &TYPE_NAMES)).into(),
        Constant::Key(parts) => parts.push(*pick(rng, &[KeyPart::Int(-1), KeyPart::Str(other)])),
        Constant::Sub(id) if rng.bool() => id.0 = rng.u32(..subs as u32),
        Constant::Signature(Signature { args, results }) => {
            if let Some(param) = rng.choice(Vec::from_iter(args.iter_mut().chain(results))) {
                param.kind = *pick(rng, &[Required, Optional, OptFlag, Rest, RestNamed, CallSig]);
                param.name = *pick(rng, &[Name::Positional, Name::Fixed(other), param.name]);
            }
        }
        constant => *constant = Constant::Pmc { type_name: other, text: other },
    }
}

fn mutate_code(rng: &mut Rng, sub: &mut Sub, constants: &[Constant]) {
    let mut code = Vec::from_iter(sub.code.iter().map(|it| (it.op, Vec::from_iter(it.operands()))));
    let (at, other) = (rng.usize(..code.len()), rng.usize(..code.len()));
    let mut maker = Maker { rng, sub, constants, length: code.len() as u32 };
    match maker.rng.u8(..8) {
        0 => code.swap(at, other),
        1 => code.insert(at, code[other].clone()),
        2 => code[at] = maker.instruction(),
        3 | 4 => code.insert(at, maker.instruction()),
        _ => {
            if let Some(operand) = maker.rng.choice(&mut code[at].1) {
                *operand = match *operand {
                    Operand::Register(register) => maker.value(register.ty),
                    Operand::Label(_) => maker.label(),
                    Operand::Constant(id) => match constants[id.0 as usize].ty() {
                        Some(ty) => maker.value(ty),
                        None => maker.constant(None),
                    },
                };
            }
        }
    }
    sub.code = Code::default();
    code.iter().for_each(|(op, operands)| _ = sub.code.push(*op, operands));
}

/// Makes operands that are likely to suit a sub.
struct Maker<'a> {
    rng: &'a mut Rng,
    sub: &'a mut Sub,
    constants: &'a [Constant],
    length: u32,
}

impl Maker<'_> {
    fn label(&mut self) -> Operand {
        Operand::Label(self.rng.u32(..self.length))
    }

    fn register(&mut self, ty: Type) -> Operand {
        Operand::Register(any_register(self.rng, self.sub, ty))
    }

    fn constant(&mut self, ty: Option<Type>) -> Operand {
        let fitting = (0..self.constants.len()).filter(|&id| self.constants[id].ty() == ty);
        Operand::Constant(ConstantId(self.rng.choice(Vec::from_iter(fitting)).unwrap_or(0) as u32))
    }

    fn value(&mut self, ty: Type) -> Operand {
        if self.rng.u8(..4) == 0 { self.constant(Some(ty)) } else { self.register(ty) }
    }

    fn ty(&mut self, accepts: impl Fn(Type) -> bool) -> Type {
        self.rng.choice(Vec::from_iter(Type::ALL.into_iter().filter(|&ty| accepts(ty)))).unwrap()
    }

    /// The first family, of calls and jumps, is where lowering does most.
    fn instruction(&mut self) -> (Op, Vec<Operand>) {
        let ops = if self.rng.u8(..3) == 0 { Op::FAMILIES[0].1 } else { Op::ALL };
        let (op, mut operands) = (*pick(self.rng, ops), Vec::new());
        if let Some(kind) = op.info().outcome.result() {
            let ty = self.ty(|ty| kind.accepts(ty));
            operands.push(self.register(ty));
        }
        for (input, &(_, kind)) in op.info().inputs.iter().enumerate() {
            match kind {
                OperandKind::Label => operands.push(self.label()),
                OperandKind::Signature => self.signed(&mut operands),
                _ => {
                    let ty = self.ty(|ty| op.accepts(input, ty));
                    operands.push(self.value(ty));
                }
            }
        }
        operands.extend((op.info().outcome == Outcome::Branch).then(|| self.label()));
        (op, operands)
    }

    fn signed(&mut self, operands: &mut Vec<Operand>) {
        let (operand, constants) = (self.constant(None), self.constants);
        operands.push(operand);
        if let Operand::Constant(id) = operand
            && let Constant::Signature(signature) = &constants[id.0 as usize]
        {
            for arg in &signature.args {
                operands.extend((arg.name == Name::Dynamic).then(|| self.register(Type::Str)));
                operands.push(self.value(arg.ty));
            }
            operands.extend(signature.results.iter().map(|result| self.register(result.ty)));
        }
    }
}
