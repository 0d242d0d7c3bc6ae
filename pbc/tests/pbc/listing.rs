use crate::{SAMPLE, assemble, generate};
use conure_pbc::*;

/// The module without what a listing need not keep: lines, and the numbers and names of registers.
fn essence(module: &Module) -> Module {
    let mut module = module.clone();
    for sub in &mut module.subs {
        let mut seen: [Vec<Register>; 4] = Default::default();
        let mut renumber = |register: Register| {
            let seen = &mut seen[register.ty as usize];
            let index = seen.iter().position(|&other| other == register).unwrap_or_else(|| {
                seen.push(register);
                seen.len() - 1
            });
            Register { index: index as u32, ..register }
        };
        for instruction in std::mem::take(&mut sub.code).iter() {
            let operands = instruction.operands().map(|operand| match operand {
                Operand::Register(register) => Operand::Register(renumber(register)),
                other => other,
            });
            sub.code.push(instruction.op, &Vec::from_iter(operands));
        }
        sub.lexicals.iter_mut().for_each(|lexical| lexical.register = renumber(lexical.register));
        sub.registers = seen.map(|seen| seen.len() as u32);
        (sub.lines, sub.variables) = (Vec::new(), Vec::new());
    }
    // Merging numbers the constants in order of use.
    merge([verify(module).unwrap()])
}

#[test]
fn a_listing_assembles_to_the_same_program() {
    for module in (0..10).map(generate::module).chain([assemble(SAMPLE)]) {
        assert!(essence(&assemble(&disassemble(&module))) == essence(&module));
    }
}

#[test]
fn awkward_variable_names_are_replaced() {
    let module = assemble(
        ".sub f\n.param pmc new\n.param int param_P0\n.local int L1\n\
         again: L1 = 1\n$P0 = root_new ['a']\nnew = clone $P0\ngoto again\n.end",
    );
    let listing = disassemble(&module);
    assert!(listing.contains(".param pmc param_P0_ ") && !listing.contains(".local"), "{listing}");
    assert_eq!(essence(&assemble(&listing)), essence(&module));
}

#[test]
fn merged_subs_with_one_name_stay_apart() {
    let text = ".sub f\n.end\n.sub g :outer('f')\nf()\nh()\n.end\n";
    let merged = merge([assemble(text), assemble(text), assemble(".sub h\n.end")]);
    let listing = disassemble(&merged);
    assert_eq!(assemble(&listing).subs[3].outer, Some(SubId(2)));
    insta::assert_snapshot!(listing);
}
