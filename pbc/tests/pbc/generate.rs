//! Makes random valid modules, with each op of the table in each.

use crate::assemble;
use conure_pbc::*;
use fastrand::Rng;

const REGISTERS: u32 = 5;

struct Generator {
    rng: Rng,
    pool: ConstantPool,
}

pub fn module(seed: u64) -> Verified {
    let mut module = assemble(".sub generated\n.end").into_module();
    let mut generator = Generator { rng: Rng::with_seed(seed), pool: ConstantPool::default() };
    for constant in &module.constants {
        generator.pool.add(constant);
    }
    let mut ops = Op::ALL.to_vec();
    generator.rng.shuffle(&mut ops);
    ops.insert(0, Op::noop);
    ops.push(Op::end);

    let sub = &mut module.subs[0];
    (sub.code, sub.registers, sub.flags.coroutine) = (Code::default(), [REGISTERS; 4], true);
    for &op in &ops {
        sub.code.push(op, &generator.operands(op, ops.len() as u32));
    }
    module.constants = generator.pool.into_constants();
    verify(module).unwrap()
}

impl Generator {
    fn ty(&mut self, accepts: impl Fn(Type) -> bool) -> Type {
        let allowed: Vec<Type> = Type::ALL.into_iter().filter(|&ty| accepts(ty)).collect();
        self.rng.choice(allowed).unwrap()
    }

    fn register(&mut self, ty: Type) -> Operand {
        Operand::Register(Register { ty, index: self.rng.u32(..REGISTERS) })
    }

    fn string(&mut self) -> ConstantId {
        let encoding = self.rng.choice(Encoding::ALL).unwrap();
        let awkward = "a1 \"'\\\n\r\t\0#=.${}\x7f\u{e9}\u{2028}\u{1F99C}".chars();
        let allowed: Vec<char> = awkward.filter(|&c| c as u32 <= encoding.max_char()).collect();
        let chars: String =
            (0..self.rng.usize(..6)).map(|_| *self.rng.choice(&allowed).unwrap()).collect();
        self.pool.add_text(encoding, &chars)
    }

    fn value(&mut self, ty: Type) -> Operand {
        let constant = match ty {
            _ if self.rng.bool() => return self.register(ty),
            Type::Int => Constant::Int(self.rng.i64(..) >> self.rng.u32(..64)),
            Type::Num => {
                let num = f64::from_bits(self.rng.u64(..));
                let nums = [0.0, -0.0, f64::INFINITY, 1e21, if num.is_nan() { 0.1 } else { num }];
                Constant::Num(self.rng.choice(nums).unwrap().to_bits())
            }
            Type::Str => return Operand::Constant(self.string()),
            Type::Pmc => {
                Constant::Key(vec![KeyPart::Str(self.string()), KeyPart::Int(self.rng.i64(..))])
            }
        };
        Operand::Constant(self.pool.add(&constant))
    }

    /// Draws entries at random, and keeps those that leave the list valid.
    fn params(
        &mut self,
        mut params: Vec<Param>,
        check: fn(&[Param]) -> Result<(), SignatureFault>,
    ) -> Vec<Param> {
        use ParamKind::*;
        for _ in 0..self.rng.usize(..20) {
            let kind =
                self.rng.choice([Required, Optional, OptFlag, Rest, RestNamed, CallSig]).unwrap();
            let name = match self.rng.u8(..8) {
                0 => Name::Dynamic,
                1 => Name::Fixed(self.string()),
                _ => Name::Positional,
            };
            params.push(Param { ty: self.ty(|_| true), kind, name });
            if check(&params).is_err() {
                params.pop();
            }
        }
        params
    }

    fn signed(&mut self, op: Op, operands: &mut Vec<Operand>) {
        let pmc = Param::positional(Type::Pmc);
        let has_invocant = matches!(op, Op::call_method | Op::tail_call_method);
        let args = match op {
            Op::make_key => vec![Param::positional(self.ty(|_| true)); self.rng.usize(1..4)],
            _ if op.only_receives() => Vec::new(),
            _ => self.params(Vec::from_iter(has_invocant.then_some(pmc)), Signature::check_args),
        };
        let results = match op {
            Op::make_key => vec![pmc],
            Op::call | Op::call_method | Op::get_params | Op::get_results => {
                self.params(Vec::new(), Signature::check_results)
            }
            _ => Vec::new(),
        };
        operands.push(Operand::Constant(self.pool.add_signature(&args, &results)));
        for (index, arg) in args.iter().enumerate() {
            if arg.name == Name::Dynamic {
                operands.push(self.register(Type::Str));
            }
            let needs_register = op == Op::make_key || has_invocant && index == 0;
            operands.push(if needs_register { self.register(arg.ty) } else { self.value(arg.ty) });
        }
        operands.extend(results.iter().map(|result| self.register(result.ty)));
    }

    fn operands(&mut self, op: Op, length: u32) -> Vec<Operand> {
        let info = op.info();
        let mut operands = Vec::new();
        if let Some(kind) = info.outcome.result() {
            let ty = self.ty(|ty| kind.accepts(ty));
            operands.push(self.register(ty));
        }
        let shared = self.ty(|ty| matches!(ty, Type::Str | Type::Pmc));
        for (input, &(_, kind)) in info.inputs.iter().enumerate() {
            match kind {
                OperandKind::Signature => self.signed(op, &mut operands),
                OperandKind::Label => operands.push(Operand::Label(self.rng.u32(..length))),
                _ if op.has_signature() && shared == Type::Pmc => {
                    operands.push(self.register(shared))
                }
                _ if op.has_signature() => operands.push(Operand::Constant(self.string())),
                _ if op.compares_identity() => operands.push(self.value(shared)),
                _ => {
                    let ty = self.ty(|ty| op.accepts(input, ty));
                    operands.push(self.value(ty));
                }
            }
        }
        if info.outcome == Outcome::Branch {
            operands.push(Operand::Label(self.rng.u32(..length)));
        }
        operands
    }
}
