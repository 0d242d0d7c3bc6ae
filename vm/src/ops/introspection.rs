//! The `introspection` family of ops.

use super::Label;
use super::system::sysinfo;
use crate::call::{Role, Switches};
use crate::constants::{InterpreterGlobal, InterpreterInfo, SystemFact};
use crate::prelude::*;
use crate::types::control::{self, CallContext, Continuation, LexPad};

/// What the ops that steer the collector have been asked.
#[derive(Default)]
struct Requests {
    /// PMCs passed to `needs_destroy` since the last `sweep`.
    impatient: i64,
    lazy_sweeps: i64,
    compactions: i64,
    compaction_blocks: u64,
}

impl Trace for Requests {
    fn trace(&self, _: &mut Tracer) {}
}

fn requests(vm: &mut Vm) -> &mut Requests {
    let requests = vm.state::<Requests>();
    &mut vm[requests]
}

/// `PARROT_FAST_CORE`, of `interpcores.pasm`.
const FAST_CORE: i64 = 1;

pub(crate) fn getinterp(vm: &mut Vm) -> Pmc {
    vm.interpreter_pmc()
}

pub(crate) fn runinterp(vm: &mut Vm, interpreter: Pmc, start: Label) -> Result<()> {
    if interpreter.kind() != Kind::ParrotInterpreter {
        raise!(vm, ErrorKind::InvalidOperation, "runinterp needs a ParrotInterpreter");
    }
    let start = vm.label_target(start.0)?;
    vm.call_label(start)
}

pub(crate) fn interpinfo(vm: &mut Vm, what: i64, want: Type) -> Result<Value> {
    let answer = match (InterpreterInfo::from_int(what), want) {
        (Some(what), Type::Int | Type::Num) => int_info(vm, what).map(Value::Int),
        (Some(what), Type::Str) => text_info(vm, what)?,
        (Some(what), Type::Pmc) => frame_info(vm, what).map(Value::Pmc),
        (None, _) => None,
    };
    answer.ok_or_else(|| {
        vm.error(ErrorKind::Unimplemented, format!("illegal argument in interpinfo: {what}"))
    })
}

/// Strings and PMCs share one heap, so every cell counts as a PMC.
fn int_info(vm: &mut Vm, what: InterpreterInfo) -> Option<i64> {
    use InterpreterInfo::*;
    Some(match what {
        TotalMemAlloc => vm.heap.bytes_allocated() as i64,
        TotalMemUsed => vm.heap.old_bytes() as i64,
        GcMarkRuns => vm.heap.collections as i64,
        GcCollectRuns => requests(vm).compactions,
        GcLazyMarkRuns => requests(vm).lazy_sweeps,
        ImpatientPmcs => requests(vm).impatient,
        ActivePmcs => vm.heap.count_cells() as i64,
        TotalPmcs => vm.heap.cells_allocated() as i64,
        ActiveBuffers
        | TotalBuffers
        | HeaderAllocsSinceCollect
        | MemAllocsSinceCollect
        | TotalCopied
        | ExtendedPmcs => 0,
        MaxGenerations => 2,
        CurrentRuncore => FAST_CORE,
        Intsize | Floatsize => 8,
        Pointersize => size_of::<usize>() as i64,
        Intmax => i64::MAX,
        Intmin => i64::MIN,
        _ => return None,
    })
}

fn text_info(vm: &mut Vm, what: InterpreterInfo) -> Result<Option<Value>> {
    use InterpreterInfo::*;
    let system_fact = |vm: &mut Vm, fact| sysinfo(vm, fact as i64, Type::Str).map(Some);
    let text = match what {
        ExecutableFullname | ExecutableBasename => {
            let path = vm.interpreter_global(InterpreterGlobal::Executable as i64)?;
            let path = vm.get_string(path)?.to_string();
            let name = path.rsplit(std::path::MAIN_SEPARATOR).next();
            name.filter(|_| what == ExecutableBasename).unwrap_or(&path).to_owned()
        }
        RuntimePrefix => {
            let prefix = vm.configuration().into_iter().find(|&(key, _)| key == "prefix");
            prefix.map(|(_, folder)| folder).unwrap_or_default()
        }
        GcSysName => "generational".into(),
        CurrentRuncore => "fast".into(),
        Os => return system_fact(vm, SystemFact::Os),
        OsVersion => return system_fact(vm, SystemFact::OsVersion),
        OsVersionNumber => return system_fact(vm, SystemFact::OsRelease),
        CpuArch => return system_fact(vm, SystemFact::CpuArchitecture),
        CpuType => return system_fact(vm, SystemFact::CpuModel),
        _ => return Ok(None),
    };
    Ok(Some(vm.str(&text).into()))
}

fn frame_info(vm: &mut Vm, what: InterpreterInfo) -> Option<Pmc> {
    let call = vm.running()?;
    Some(match what {
        InterpreterInfo::CurrentSub => call.sub(vm),
        InterpreterInfo::CurrentCtx => CallContext::showing(vm, call),
        InterpreterInfo::CurrentCont => Continuation::of_return(vm, call),
        InterpreterInfo::CurrentLexpad => LexPad::of_call(vm, call),
        _ => return None,
    })
}

pub(crate) fn annotations(vm: &mut Vm) -> Result<Pmc> {
    control::annotations(vm, vm.running())
}

pub(crate) fn annotation(vm: &mut Vm, key: Str) -> Result<Pmc> {
    control::annotation(vm, vm.running(), key)
}

pub(crate) fn get_context(vm: &mut Vm) -> Pmc {
    vm.running().map_or(Pmc::NULL, |call| CallContext::showing(vm, call))
}

pub(crate) fn new_call_context(vm: &mut Vm) -> Pmc {
    CallContext::with_arguments(vm, Arguments::default())
}

pub(crate) fn flatten_array_into(vm: &mut Vm, into: Pmc, items: Pmc, overwrite: i64) -> Result<()> {
    let start = if overwrite == 0 { vm.elements(into)? } else { 0 };
    vm.with_arguments(|vm, values| {
        vm.flatten(items, values)?;
        let mut indexed = (start..).zip(&values.positional);
        indexed.try_for_each(|(index, &value)| vm.set_keyed(into, index.into(), value))
    })
}

pub(crate) fn flatten_hash_into(vm: &mut Vm, into: Pmc, items: Pmc, overwrite: i64) -> Result<()> {
    vm.with_arguments(|vm, values| {
        vm.flatten_named(items, values)?;
        for &(name, value) in &values.named {
            if overwrite != 0 || !vm.exists_keyed(into, name.into())? {
                vm.set_keyed(into, name.into(), value)?;
            }
        }
        Ok(())
    })
}

pub(crate) fn slurp_array_from(vm: &mut Vm, items: Pmc, start: i64) -> Result<Pmc> {
    vm.with_arguments(|vm, values| {
        vm.flatten(items, values)?;
        vm.slurp(values.positional.iter().copied().skip(start.max(0) as usize))
    })
}

/// The bits are those of `call_bits.pasm`.
pub(crate) fn result_info(vm: &mut Vm) -> Result<Pmc> {
    const TYPE_BITS: [i64; 4] = [0, 3, 1, 2];
    const SLURPY: i64 = 0x20;
    const OPTIONAL: i64 = 0x80;
    const OPT_FLAG: i64 = 0x100;
    const NAMED: i64 = 0x200;
    let wanted = vm.wanted_results();
    let flags = wanted.iter().flat_map(|wanted| &wanted.entries).map(|entry| {
        let role = match entry.role {
            Role::Slurpy => SLURPY,
            Role::SlurpyNamed => SLURPY | NAMED,
            Role::Optional => OPTIONAL,
            Role::OptFlag => OPT_FLAG,
            _ => 0,
        };
        TYPE_BITS[entry.ty as usize] | role | entry.name.map_or(0, |_| NAMED)
    });
    Array::from_slice(vm, Kind::FixedIntegerArray, &flags.collect::<Vec<i64>>())
}

fn switch(vm: &mut Vm, change: impl FnOnce(&mut Switches)) {
    let mut switches = vm.switches();
    change(&mut switches);
    vm.set_switches(switches);
}

pub(crate) fn errorson(vm: &mut Vm, flags: i64) {
    switch(vm, |switches| switches.errors |= flags);
}

pub(crate) fn errorsoff(vm: &mut Vm, flags: i64) {
    switch(vm, |switches| switches.errors &= !flags);
}

pub(crate) fn warningson(vm: &mut Vm, flags: i64) {
    switch(vm, |switches| switches.warnings |= flags);
}

pub(crate) fn warningsoff(vm: &mut Vm, flags: i64) {
    switch(vm, |switches| switches.warnings &= !flags);
}

pub(crate) fn sweep(vm: &mut Vm, always: i64) {
    let requests = requests(vm);
    if std::mem::take(&mut requests.impatient) > 0 || always != 0 {
        requests.lazy_sweeps += i64::from(always == 0);
        vm.collect_garbage(true);
    }
}

pub(crate) fn sweepoff(vm: &mut Vm) {
    vm.collection_blocks += 1;
}

/// Cannot undo `Options::collect_garbage`.
pub(crate) fn sweepon(vm: &mut Vm) {
    if vm.collection_blocks > u64::from(!vm.options.collect_garbage) {
        vm.collection_blocks -= 1;
    }
}

pub(crate) fn needs_destroy(vm: &mut Vm, _: Pmc) {
    requests(vm).impatient += 1;
}

/// Nothing moves, but `interpinfo` counts the requests.
pub(crate) fn collect(vm: &mut Vm) {
    let requests = requests(vm);
    requests.compactions += i64::from(requests.compaction_blocks == 0);
}

pub(crate) fn collectoff(vm: &mut Vm) {
    requests(vm).compaction_blocks += 1;
}

pub(crate) fn collecton(vm: &mut Vm) {
    let blocks = &mut requests(vm).compaction_blocks;
    *blocks = blocks.saturating_sub(1);
}

pub(crate) fn check_events(_: &mut Vm) {}

pub(crate) fn ignore<T>(_: &mut Vm, _: T) {}

pub(crate) use {
    ignore as bounds, ignore as debug, ignore as gc_debug, ignore as profile,
    ignore as set_result_info, ignore as set_runcore, ignore as trace,
};
