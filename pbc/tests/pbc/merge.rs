use crate::{SAMPLE, assemble};
use conure_pbc::*;

#[test]
fn constants_are_shared_and_subs_renumbered() {
    let once = merge([assemble(SAMPLE)]);
    let twice = verify(merge([assemble(SAMPLE), assemble(SAMPLE)])).unwrap();
    let added = &twice.constants[once.constants.len()..];
    assert_eq!(added, [Constant::Sub(SubId(5)), Constant::Sub(SubId(7))]);
    assert_eq!(twice.subs[6].outer, Some(SubId(5)));
    assert_eq!(twice.subs[..5], once.subs);
}

#[test]
fn the_first_main_sub_stays_the_entry() {
    let modules = [".sub library\n.end", ".sub first :main\n.end", ".sub second :main\n.end"];
    let merged = merge(modules.map(assemble));
    assert_eq!(Vec::from_iter(merged.subs.iter().map(|sub| sub.flags.main)), [false, true, false]);
}
