//! Every op and built-in method, with operands that are null, extreme or of the wrong type.

use crate::campaign::Campaign;
use crate::{AWKWARD_INTS, TYPE_NAMES, pick};
use conure::{Error, Program, Vm};
use conure_pbc::{Op, OperandKind, Outcome, Type};
use fastrand::Rng;
use std::sync::LazyLock;

const SAMPLES: &str = include_str!("samples.pir");

/// For each type, the right-hand sides that give its registers their values.
static VALUES: LazyLock<[Vec<String>; 4]> = LazyLock::new(|| {
    let ints = AWKWARD_INTS.iter().chain(&[i64::MIN]).map(|int| format!("'{int}'"));
    let nums = ["0.0", "-1.5", "1e300", "'NaN'", "'-Inf'"].map(String::from);
    let strings = ["$S99", "''", "'a'", "'Integer'", r#"utf8:"\x{1F99C}%s""#, r#"binary:"\xff""#];
    let made = SAMPLES.lines().filter_map(|line| line.strip_prefix(".sub make_"));
    let pmcs = ["null"].into_iter().chain(made).chain(TYPE_NAMES.iter().copied());
    let pmcs = pmcs.map(|name| format!("sample_pmc('{name}')"));
    [ints.collect(), nums.into(), strings.map(String::from).into(), pmcs.collect()]
});

/// Each built-in type that `new` can make, with each of its methods.
static METHODS: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let mut vm = crate::sandbox(&mut Rng::with_seed(0));
    let mut methods = Vec::new();
    for &name in TYPE_NAMES.iter() {
        let body = format!(
            "$P0 = get_class '{name}'\n$P2 = inspect $P0, 'all_parents'\n$S0 = ''\n\
             class: unless $P2 goto done\n$P0 = pop $P2\n$P0 = $P0.'methods'()\n$P1 = iter $P0\n\
             next: unless $P1 goto class\n$S1 = shift $P1\n$S0 .= $S1\n$S0 .= ' '\ngoto next\n\
             done: die $S0"
        );
        let module = vm.assemble(program(&body)).unwrap();
        let Err(Error::Exception { message, .. }) = vm.run(&module, &[""]) else {
            panic!("{name}")
        };
        let names = message.split_terminator(' ').filter(|_| message.ends_with(' '));
        methods.extend(names.map(|method| (name, method.to_owned())));
    }
    methods.sort();
    methods.dedup();
    assert!(methods.contains(&("FileHandle", "readline".into())));
    methods
});

fn program(body: &str) -> Program {
    Program::new("operands.pir", format!(".sub main :anon\n{body}\n.end\n"))
}

fn with_samples(rng: &mut Rng) -> Vm {
    let mut vm = crate::sandbox(rng);
    let samples = vm.assemble(Program::new("samples.pir", SAMPLES)).unwrap();
    vm.load(&samples).unwrap();
    vm
}

fn attempt(campaign: &Campaign, vm: &mut Vm, body: &str) -> Result<(), Error> {
    campaign.record(body.as_bytes());
    let module = vm.assemble(program(body)).unwrap_or_else(|error| panic!("{body}\n{error}"));
    vm.run(&module, &["operands"])
}

/// A use of an op or a method. Its input number `n` is in register `n` of that input's type.
struct Statement {
    text: String,
    inputs: Vec<Type>,
}

impl Statement {
    /// Ops with signatures have a syntax of their own, and the bytecode target covers them.
    fn of_op(rng: &mut Rng, op: Op, label: &str) -> Option<Statement> {
        let mut ty = |accepts: &dyn Fn(Type) -> bool| {
            rng.choice(Vec::from_iter(Type::ALL.into_iter().filter(|&ty| accepts(ty)))).unwrap()
        };
        let (info, mut operands, mut inputs) = (op.info(), Vec::new(), Vec::new());
        if let Some(kind) = info.outcome.result() {
            operands.push(format!("${}0", ty(&|ty| kind.accepts(ty)).letter()));
        }
        for (input, &(_, kind)) in info.inputs.iter().enumerate() {
            let ty = match kind {
                OperandKind::Signature => return None,
                OperandKind::Label => {
                    operands.push(label.into());
                    continue;
                }
                _ if op.compares_identity() && input > 0 => inputs[0],
                _ => ty(&|ty| op.accepts(input, ty)),
            };
            let register = format!("${}{}", ty.letter(), inputs.len());
            match operands.last_mut() {
                Some(before) if kind == OperandKind::Key => *before += &format!("[{register}]"),
                _ => operands.push(register),
            }
            inputs.push(ty);
        }
        operands.extend((info.outcome == Outcome::Branch).then(|| label.into()));
        Some(Statement { text: format!("{} {}", info.mnemonic, operands.join(", ")), inputs })
    }

    fn of_method(rng: &mut Rng, method: &str, arity: usize) -> Statement {
        let types = (0..arity).map(|_| *pick(rng, &[Type::Int, Type::Str, Type::Pmc, Type::Pmc]));
        let inputs = Vec::from_iter(types);
        let arguments = inputs.iter().enumerate().map(|(at, ty)| format!("${}{at}", ty.letter()));
        Statement {
            text: format!("$P9.'{method}'({})", Vec::from_iter(arguments).join(", ")),
            inputs,
        }
    }

    /// The statement after lines that set its inputs. `choose` gives an index into `VALUES`.
    fn with_inputs(&self, mut choose: impl FnMut(usize, usize) -> Option<usize>) -> String {
        let lines = self.inputs.iter().enumerate().filter_map(|(at, &ty)| {
            let values = &VALUES[ty as usize];
            let value = &values[choose(at, values.len())? % values.len()];
            Some(format!("${}{at} = {value}\n", ty.letter()))
        });
        String::from_iter(lines) + &self.text
    }
}

#[test]
fn every_op_takes_any_operand() {
    let (campaign, rng) = (Campaign::new("ops"), &mut Rng::with_seed(1));
    let (mut returned, mut failed) = (0, 0);
    for &op in Op::ALL {
        let mut vm = with_samples(rng);
        // Each sample for the first input, and then null for all and for each of the others.
        for round in 0..VALUES[Type::Pmc as usize].len() {
            let Some(statement) = Statement::of_op(rng, op, "done") else { break };
            if op == Op::sleep || round > 11 && !statement.inputs.contains(&Type::Pmc) {
                continue;
            }
            let varied = statement.inputs.iter().position(|&ty| ty == Type::Pmc).unwrap_or(0);
            let body = statement.with_inputs(|at, count| match round {
                _ if at == varied => Some(round),
                _ if round == 0 || round == at => Some(0),
                _ => Some(rng.usize(..count)),
            });
            match attempt(&campaign, &mut vm, &format!("{body}\ndone:")) {
                Ok(()) => returned += 1,
                Err(_) => failed += 1,
            }
        }
    }
    assert!(returned > 2000 && failed > 2000, "{returned} returned and {failed} failed");
}

#[test]
fn every_method_takes_any_arguments() {
    let (campaign, rng) = (Campaign::new("methods"), &mut Rng::with_seed(1));
    let (mut returned, mut failed) = (0, 0);
    for (name, method) in METHODS.iter() {
        let mut vm = with_samples(rng);
        for (arity, is_null) in (0..5).flat_map(|arity| [(arity, true), (arity, false)]) {
            let mut statement = Statement::of_method(rng, method, arity);
            if is_null {
                statement.text = format!("$P9.'{method}'({})", vec!["$P0"; arity].join(", "));
            }
            let call = statement.with_inputs(|_, count| (!is_null).then(|| rng.usize(..count)));
            match attempt(&campaign, &mut vm, &format!("$P9 = sample_pmc('{name}')\n{call}")) {
                Ok(()) => returned += 1,
                Err(_) => failed += 1,
            }
        }
    }
    assert!(returned > 100 && failed > 1000, "{returned} returned and {failed} failed");
}

/// One statement leaves its values, in whatever state, to the next.
#[test]
fn any_sequence_of_ops_and_methods_ends() {
    Campaign::new("sequences").run(100, |campaign, rng| {
        let (name, _) = pick(rng, &METHODS);
        let methods = Vec::from_iter(METHODS.iter().filter(|(owner, _)| owner == name));
        let mut body = format!("$P9 = sample_pmc('{name}')\n$P0 = $P9\n");
        for step in 0..40 {
            let (label, op, arity) = (format!("after{step}"), *pick(rng, Op::ALL), rng.usize(..3));
            let method = &pick(rng, &methods).1;
            let statement = Statement::of_op(rng, op, &label)
                .filter(|_| op != Op::sleep && rng.u8(..4) != 0)
                .unwrap_or_else(|| Statement::of_method(rng, method, arity));
            let lines = statement.with_inputs(|_, count| rng.bool().then(|| rng.usize(..count)));
            body += &format!("push_eh {label}\n{lines}\n{label}: pop_eh\n");
        }
        attempt(campaign, &mut with_samples(rng), &body).is_ok()
    });
}
