use crate::{SAMPLE, assemble};
use conure_pbc::{Type::*, *};

const fn register(ty: Type, index: u32) -> Operand {
    Operand::Register(Register { ty, index })
}

const I0: Operand = register(Int, 0);
const S0: Operand = register(Str, 0);
const P0: Operand = register(Pmc, 0);
/// Stands for the constant that is added to the module.
const ADDED: Operand = Operand::Constant(ConstantId(1000));

/// Why a sub with one register of each type, and this instruction before an `end`, is refused.
fn refusal(op: Op, operands: &[Operand], added: Constant) -> &'static str {
    let mut module = assemble(".sub f\n.end").into_module();
    module.constants.resize(1001, added);
    let sub = &mut module.subs[0];
    (sub.code, sub.registers) = (Code::default(), [1; 4]);
    sub.code.push(op, operands);
    sub.code.push(Op::end, &[]);
    verify(module).map_or_else(|error| error.reason, |_| "accepted")
}

#[test]
fn operands_must_fit_the_op() {
    for (op, operands, reason) in [
        (Op::add_int, &[I0, I0, ADDED][..], "accepted"),
        (Op::add_int, &[I0, I0], "too few operands"),
        (Op::add_int, &[I0, I0, I0, I0], "too many operands"),
        (Op::add_int, &[S0, I0, I0], "the result has the wrong type"),
        (Op::add_int, &[ADDED, I0, I0], "a result is not a register"),
        (Op::add_int, &[I0, I0, S0], "an input has the wrong type"),
        (Op::add_int, &[I0, I0, register(Int, 1)], "no such register"),
        (Op::print, &[Operand::Constant(ConstantId(1001))], "no such constant value"),
        (Op::print, &[Operand::Label(0)], "a label stands for a value"),
        (Op::branch, &[Operand::Label(1)], "accepted"),
        (Op::branch, &[Operand::Label(2)], "a jump's target is no instruction of this sub"),
        (Op::push_eh_label, &[I0], "a jump's target is no instruction of this sub"),
        (Op::isnull, &[I0, I0], "an input has the wrong type"),
        (Op::issame, &[I0, S0, P0], "an input has the wrong type"),
        (Op::callmethodcc, &[P0, I0], "an input has the wrong type"),
        (Op::return_values, &[ADDED], "an operand is not a signature constant"),
        (Op::yield_explicit, &[], "only a coroutine can yield"),
    ] {
        assert_eq!(refusal(op, operands, Constant::Int(1)), reason, "{op:?} {operands:?}");
    }
}

#[test]
fn signatures_must_fit_their_op_and_operands() {
    let (int, pmc) = (Param::positional(Int), Param::positional(Pmc));
    let with = |param, kind| Param { kind, ..param };
    let dynamic = Param { name: Name::Dynamic, ..int };
    let (flag, rest) = (with(int, ParamKind::OptFlag), with(pmc, ParamKind::Rest));
    for (op, args, results, operands, reason) in [
        (Op::call, &[dynamic][..], &[rest][..], &[S0, ADDED, S0, I0, P0][..], "accepted"),
        (Op::call, &[dynamic], &[], &[S0, ADDED, I0, I0], "a name is no string"),
        (Op::call, &[], &[], &[I0, ADDED], "an input has the wrong type"),
        (Op::call, &[int], &[], &[P0, ADDED, P0], "an argument's type differs"),
        (Op::call, &[], &[int], &[P0, ADDED, P0], "a result's type differs"),
        (Op::call_method, &[rest], &[], &[S0, ADDED, P0], "the signature does not suit"),
        (Op::tail_call, &[], &[int], &[P0, ADDED, I0], "the signature does not suit"),
        (Op::get_params, &[int], &[], &[ADDED, I0], "the signature does not suit"),
        (Op::make_key, &[rest], &[pmc], &[ADDED, P0, P0], "the signature does not suit"),
        (Op::print, &[], &[], &[ADDED], "no such constant value"),
        (Op::noop, &[flag], &[], &[], "only a value that is received"),
        (Op::noop, &[dynamic, int], &[], &[], "named arguments must follow"),
        (Op::noop, &[with(int, ParamKind::Rest)], &[], &[], "a :flat, :slurpy or :call_sig value"),
        (Op::noop, &[], &[dynamic], &[], "the name of a parameter"),
        (Op::noop, &[], &[int, flag], &[], ":opt_flag must come directly after"),
        (Op::noop, &[], &[rest, int], &[], "a :slurpy parameter must be the last"),
    ] {
        let signature = Signature { args: args.to_vec(), results: results.to_vec() };
        let found = refusal(op, operands, Constant::Signature(signature));
        assert!(found.starts_with(reason), "{op:?}: {found}");
    }
}

#[test]
fn constants_must_be_whole() {
    let text = Text { encoding: Encoding::Latin1, chars: "\u{100}".into() };
    for (constant, reason) in [
        (Constant::Str(text), "a character is outside the string's encoding"),
        (Constant::Sub(SubId(1)), "no such sub"),
        (Constant::Key(Vec::new()), "a key has no parts"),
        (Constant::Key(vec![KeyPart::Str(ConstantId(1000))]), "a name is not a string constant"),
    ] {
        assert_eq!(refusal(Op::noop, &[], constant), reason);
    }
}

#[test]
fn tables_of_a_sub_must_be_sound() {
    let refusal = |change: fn(&mut Sub)| {
        let mut module = assemble(SAMPLE).into_module();
        change(&mut module.subs[0]);
        verify(module).unwrap_err().to_string().replace("sub 0 (\"area\"): ", "")
    };
    assert_eq!(refusal(|sub| sub.outer = Some(SubId(0))), "its :outer is not an earlier sub");
    assert_eq!(refusal(|sub| sub.outer = Some(SubId(1))), "its :outer is not an earlier sub");
    assert_eq!(refusal(|sub| sub.registers[0] = Register::LIMIT + 1), "too many registers");
    assert_eq!(refusal(|sub| sub.lexicals.push(sub.lexicals[0])), "two lexicals have one name");
    assert_eq!(refusal(|sub| sub.lexicals[0].register.index = 99), "no such register");
    assert_eq!(refusal(|sub| sub.lines.reverse()), "lines are out of order or range");
    assert_eq!(refusal(|sub| sub.annotations[0].from = 1), "annotations are out of order or range");
    assert_eq!(refusal(|sub| sub.hll = ConstantId(9999)), "a name is not a string constant");
    assert_eq!(
        refusal(|sub| _ = sub.code.push(Op::noop, &[])),
        "control can run past the last instruction"
    );
}
