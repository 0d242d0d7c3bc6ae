//! Warnings about a module that assembles: unused variables, unreachable code, calls that cannot bind.

use super::{Remark, SourceLine};
use crate::code::Unit;
use crate::prelude::*;
use conure_pbc::{Constant, Instruction, Module, Op, Operand, Register, Sub, SubId, Verified};
use foldhash::HashSet;
use std::sync::Arc;

/// Where a variable was declared, which a module does not keep.
pub(crate) struct Declaration {
    pub sub: SubId,
    pub register: Register,
    pub place: SourceLine,
}

/// `declarations` are in the order of their subs.
pub(crate) fn warnings(module: &Arc<Verified>, declarations: &[Declaration]) -> Vec<Remark> {
    // Linking installs the subs, so the binder is asked in a VM that is then thrown away.
    let mut binder = Vm::new(Default::default());
    let mut ops = module.subs.iter().flat_map(|sub| sub.code.iter()).map(|it| it.op);
    let checks_counts = !ops.any(|op| op == Op::errorsoff);
    let unit = binder.link(module.clone()).ok().filter(|_| checks_counts);

    let mut remarks = Vec::new();
    for (sub, id) in module.subs.iter().zip((0..).map(SubId)) {
        let own = &declarations[declarations.partition_point(|it| it.sub < id)..];
        remarks.extend(unused_variables(
            module,
            sub,
            &own[..own.partition_point(|it| it.sub == id)],
        ));

        let code: Vec<Instruction> = sub.code.iter().collect();
        let (lines, is_reached) = (module.source_lines(sub), reached(&code));
        for (index, &instruction) in code.iter().enumerate() {
            let place = || lines[index].map(|line| SourceLine::new(module, line));
            if !is_reached[index] && is_reached[index - 1] && !is_implied_end(&code, index) {
                remarks.push(Remark::warning("unreachable code".into(), place()));
            }
            if let Some((callee, why)) = unit.and_then(|it| binder.cannot_bind(it, instruction)) {
                let arguments = module.describe_arguments(instruction);
                let message = format!("this call with {arguments} cannot bind: {why}");
                remarks.push(Remark::warning(message, place()));
                remarks.extend(Remark::parameters(module, module.sub(callee)));
            }
        }
    }
    remarks
}

fn unused_variables(module: &Module, sub: &Sub, declarations: &[Declaration]) -> Vec<Remark> {
    let mut used: HashSet<Operand> =
        sub.lexicals.iter().map(|lexical| Operand::Register(lexical.register)).collect();
    let mut written = HashSet::default();
    for instruction in sub.code.iter() {
        let [reads, writes] = module.reads_and_writes(instruction);
        used.extend(reads);
        // A parameter or a result may be there only to hold its position.
        if instruction.op.only_receives() || writes.len() > 1 { &mut used } else { &mut written }
            .extend(writes);
    }
    let unused = declarations.iter().filter(|it| !used.contains(&Operand::Register(it.register)));
    let warn = |Declaration { register, place, .. }: &Declaration| {
        let name = module.variable_name(sub, *register).filter(|name| !name.starts_with('_'))?;
        let message = match written.contains(&Operand::Register(*register)) {
            true => format!("variable '{name}' is set but never read"),
            false => format!("unused variable '{name}'"),
        };
        Some(Remark::warning(message, Some(place.clone())).about(name))
    };
    unused.filter_map(warn).collect()
}

/// Whether control can reach each instruction. Taking a label's address counts as going there.
fn reached(code: &[Instruction]) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; code.len()], vec![0]);
    while let Some(index) = waiting.pop() {
        if index == code.len() || std::mem::replace(&mut is_reached[index], true) {
            continue;
        }
        let op = code[index].op;
        waiting.extend((op.falls_through() || op == Op::local_branch).then_some(index + 1));
        waiting.extend(code[index].operands().filter_map(|operand| match operand {
            Operand::Label(target) => Some(target as usize),
            _ => None,
        }));
    }
    is_reached
}

/// Whether this may be the return that the assembler adds at `.end`.
fn is_implied_end(code: &[Instruction], index: usize) -> bool {
    let Some(last) = code.last().filter(|_| index + 1 == code.len()) else { return false };
    last.op == Op::end || last.op == Op::return_values && last.operands().len() == 1
}

impl Vm {
    /// The callee and the reason, if this calls a sub of its own module with the wrong arguments.
    fn cannot_bind(&mut self, unit: Gc<Unit>, call: Instruction) -> Option<(SubId, String)> {
        let (Op::call | Op::tail_call, Operand::Constant(id)) = (call.op, call.operands().next()?)
        else {
            return None;
        };
        let module = self[unit].module.clone();
        let &Constant::Sub(callee) = module.constant(id) else { return None };
        let sub = self[unit].subs[callee.0 as usize].as_plain_sub();
        let routine = sub.filter(|_| module.sub(callee).result.is_none())?.routine();
        self.learn_interface(routine).ok()?;
        let args = self.link_signature(unit, &module.signature_of(call)?.args, true).ok()?;
        let params = self[routine].params().filter(|_| args.is_static)?;
        Some((callee, self.plan(args, params).mismatch?.to_string()))
    }
}
