//! The op reference, made from the op table.

use crate::Op;

const INTRODUCTION: &str = "\
# Ops

This page is made from the op table in `pbc/src/op_table.rs`. After changing the table, run
`UPDATE_DOCS=1 cargo test -p conure-pbc`.

An op's result, if it has one, is its first operand, so `add $I0, $I1, 2` can also be written
`$I0 = add $I1, 2`. Any other value may be a register or a constant. `any` is an int, num, string
or pmc. **Inputs** names the operands between the result and a jump's label. **Id** is the name of
the form in `.pbc` files. [PIR](pir.md) describes the shorter spellings, and the syntax of the ops
that take a signature.
";

/// The text of `docs/ops.md`.
pub fn op_reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (family, ops) in Op::FAMILIES {
        let (initial, rest) = family.split_at(1);
        page += &format!("\n## {}{rest}\n\n", initial.to_uppercase());
        page += "| Form | Inputs | Meaning | Id |\n|---|---|---|---|\n";
        for op in *ops {
            let info = op.info();
            let inputs: Vec<String> =
                info.inputs.iter().map(|(name, _)| format!("`{name}`")).collect();
            let (inputs, meaning) = (inputs.join(", "), info.doc.trim().replace('|', "\\|"));
            page += &format!("| `{}` | {inputs} | {meaning} | `{}` |\n", op.form(), info.id);
        }
    }
    page
}
