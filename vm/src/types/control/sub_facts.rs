//! What a sub says about its own definition.

use super::unknown_introspection;
use crate::code::Sub;
use crate::prelude::*;
use crate::types::containers::wrong_body;
use conure_pbc::{Constant, Module, Name, Op, Operand, Param, ParamKind};

/// The counts of parameters that `inspect` gives, in its order.
const COUNT_NAMES: [&str; 6] = [
    "pos_required",
    "pos_optional",
    "named_required",
    "named_optional",
    "pos_slurpy",
    "named_slurpy",
];

/// The bits of `comp_flags`.
const IS_VTABLE_FLAG: i64 = 1 << 1;
const IS_METHOD_FLAG: i64 = 1 << 2;

/// Also the body of a Sub that `new` made, until it is assigned some code.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    pub name: Str,
    pub subid: Str,
    /// Its first instruction and the one after its last, counted through its module.
    pub start_offs: i64,
    pub end_offs: i64,
    pub comp_flags: i64,
    pub pf_flags: i64,
    /// By `Type`.
    pub registers: [i64; 4],
    counts: [i64; COUNT_NAMES.len()],
}

impl_trace!(Facts { name, subid } ignoring { start_offs, end_offs, comp_flags, pf_flags, registers, counts });

fn parameters<'a>(module: &'a Module, sub: &conure_pbc::Sub) -> &'a [Param] {
    let first = sub.code.iter().find(|instruction| instruction.op == Op::get_params);
    match first.and_then(|instruction| instruction.operands().next()) {
        Some(Operand::Constant(id)) if let Constant::Signature(signature) = module.constant(id) => {
            &signature.results
        }
        _ => &[],
    }
}

/// The entry of `COUNT_NAMES` that counts a parameter.
fn count_name(param: &Param) -> Option<&'static str> {
    Some(match (param.kind, param.name == Name::Positional) {
        (ParamKind::Required, true) => "pos_required",
        (ParamKind::Optional, true) => "pos_optional",
        (ParamKind::Required, false) => "named_required",
        (ParamKind::Optional, false) => "named_optional",
        (ParamKind::Rest, _) => "pos_slurpy",
        (ParamKind::RestNamed, _) => "named_slurpy",
        (ParamKind::OptFlag | ParamKind::CallSig, _) => return None,
    })
}

fn entry(vm: &mut Vm, hash: Pmc, key: &str, want: Type) -> Result<Value> {
    let key = vm.str(key).into();
    let is_there = !hash.is_null() && vm.exists_keyed(hash, key)?;
    if is_there { vm.get_keyed(hash, key, want) } else { Ok(Value::zero(want)) }
}

impl Facts {
    /// Of a Sub or Coroutine, or an instance of a subclass. The offsets are left as 0.
    pub fn of(vm: &mut Vm, pmc: Pmc) -> Result<Facts> {
        let pmc = vm.built_in_instance(pmc);
        match (pmc.as_sub(), pmc.data::<Facts>()) {
            (Some(sub), _) => Facts::of_code(vm, sub),
            (_, Some(facts)) => Ok(vm[facts]),
            _ => Err(wrong_body(vm, pmc)),
        }
    }

    fn of_code(vm: &mut Vm, sub: Sub) -> Result<Facts> {
        let (unit, id) = (vm[sub.routine()].unit, vm[sub.routine()].id);
        let module = vm[unit].module.clone();
        let definition = module.sub(id);
        let params = parameters(&module, definition);
        let count = |name| params.iter().filter(|param| count_name(param) == Some(name)).count();
        Ok(Facts {
            name: sub.name(vm)?,
            subid: vm.constant(unit, definition.subid)?.to_str(vm)?,
            comp_flags: definition.vtable.map_or(0, |_| IS_VTABLE_FLAG)
                | definition.method.map_or(0, |_| IS_METHOD_FLAG),
            registers: definition.registers.map(i64::from),
            counts: COUNT_NAMES.map(|name| count(name) as i64),
            ..Facts::default()
        })
    }

    /// Like `of`, with the offsets, which take time to count.
    pub fn with_offsets(vm: &mut Vm, pmc: Pmc) -> Result<Facts> {
        let mut facts = Facts::of(vm, pmc)?;
        if let Some((unit, id)) = vm.definition_of(vm.built_in_instance(pmc)) {
            let module = &vm[unit].module;
            let earlier = module.subs[..id.0 as usize].iter().map(|sub| sub.code.len() as i64);
            facts.start_offs = earlier.sum();
            facts.end_offs = facts.start_offs + module.sub(id).code.len() as i64;
        }
        Ok(facts)
    }

    /// From the hash that `new` takes.
    pub fn described_by(vm: &mut Vm, hash: Pmc) -> Result<Facts> {
        let int = |vm: &mut Vm, hash, key| entry(vm, hash, key, Type::Int)?.to_int(vm);
        let mut facts = Facts {
            name: entry(vm, hash, "name", Type::Str)?.to_str(vm)?,
            subid: entry(vm, hash, "subid", Type::Str)?.to_str(vm)?,
            start_offs: int(vm, hash, "start_offs")?,
            end_offs: int(vm, hash, "end_offs")?,
            comp_flags: int(vm, hash, "comp_flags")?,
            pf_flags: int(vm, hash, "pf_flags")?,
            ..Facts::default()
        };
        if let Some(registers) = entry(vm, hash, "n_regs_used", Type::Pmc)?.to_pmc(vm)?.non_null() {
            for (index, count) in (0_i64..).zip(&mut facts.registers) {
                *count = vm.get_keyed(registers, index.into(), Type::Int)?.to_int(vm)?;
            }
        }
        let counts = entry(vm, hash, "arg_info", Type::Pmc)?.to_pmc(vm)?;
        for (name, count) in COUNT_NAMES.into_iter().zip(&mut facts.counts) {
            *count = int(vm, counts, name)?;
        }
        Ok(facts)
    }

    /// How many arguments it needs.
    pub fn arity(&self) -> i64 {
        let counts = COUNT_NAMES.into_iter().zip(self.counts);
        let required = counts.filter(|(name, _)| name.ends_with("required"));
        required.fold(0, |sum, (_, count)| sum.wrapping_add(count))
    }

    /// One count of parameters, or a Hash of them all.
    pub fn inspect(&self, vm: &mut Vm, what: Option<Str>) -> Result<Pmc> {
        let mut counts = COUNT_NAMES.into_iter().zip(self.counts);
        if let Some(what) = what {
            let found = counts.find(|&(name, _)| what == name);
            let (_, count) = found.ok_or_else(|| unknown_introspection(vm, what))?;
            return Ok(vm.new_int(Kind::Integer, count));
        }
        let (all, hash) = vm.new_hash();
        for (name, count) in counts {
            let (name, count) = (vm.str(name), vm.new_int(Kind::Integer, count));
            hash.set(vm, name.into(), count.into())?;
        }
        Ok(all)
    }
}
