//! Watching a program run. Lowering puts a hook before each instruction of a watched VM only.

use super::Pause;
use crate::Options;
use crate::constants::Severity;
use crate::error::Pending;
use crate::prelude::*;
use crate::types::control::Exception;
use conure_pbc::{ConstantId, Op, Operand, Sub, SubId, Verified};
use foldhash::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Sees a program run, one instruction at a time. `Break` ends the program, as `exit 0` would if no
/// handler saw it.
pub trait Observer: Send {
    /// An instruction is about to run.
    fn step(&mut self, pause: &mut Pause<'_>) -> ControlFlow<()>;

    /// An exception has been thrown, and no frame has been unwound yet. One that nothing catches is
    /// reported a second time, with `is_uncaught`.
    fn thrown(
        &mut self,
        pause: &mut Pause<'_>,
        message: &str,
        is_uncaught: bool,
    ) -> ControlFlow<()> {
        let _ = (pause, message, is_uncaught);
        ControlFlow::Continue(())
    }
}

#[derive(Default)]
pub(crate) struct Watch {
    observer: Option<Box<dyn Observer>>,
    /// Every sub that has been linked.
    pub(super) subs: Vec<WatchedSub>,
    /// The index in `subs` of each module's first, by the module's address.
    first_subs: HashMap<usize, u32>,
    /// Whether a sub has been entered since the observer's last step.
    has_entered: bool,
}

pub(super) struct WatchedSub {
    pub module: Arc<Verified>,
    pub id: SubId,
    pub name: String,
    pub calls: u64,
    pub instructions: Vec<WatchedInstruction>,
}

pub(super) struct WatchedInstruction {
    pub op: Op,
    pub reads: Vec<Operand>,
    pub writes: Vec<Operand>,
    pub line: Option<(ConstantId, u32)>,
    /// Whether control comes here from another line, or from later in this one.
    pub starts_line: bool,
    pub runs: u64,
}

impl WatchedSub {
    fn new(module: &Arc<Verified>, id: SubId) -> WatchedSub {
        let sub = module.sub(id);
        let lines = module.source_lines(sub);
        let watch = |(index, instruction): (usize, conure_pbc::Instruction)| {
            let [reads, writes] = module.reads_and_writes(instruction);
            let (op, line) = (instruction.op, lines[index]);
            let starts_line = lines[..index].last() != Some(&line);
            WatchedInstruction { op, reads, writes, line, starts_line, runs: 0 }
        };
        let mut instructions: Vec<_> = sub.code.iter().enumerate().map(watch).collect();
        for (from, instruction) in sub.code.iter().enumerate() {
            for operand in instruction.operands() {
                if let Operand::Label(to) = operand {
                    let to = to as usize;
                    instructions[to].starts_line |= to <= from || lines[to] != lines[from];
                }
            }
        }
        let name = module.qualified_name(sub);
        WatchedSub { module: module.clone(), id, name, calls: 0, instructions }
    }

    pub fn definition(&self) -> &Sub {
        self.module.sub(self.id)
    }
}

impl Watch {
    /// Gives the index of the module's first sub.
    pub fn add_module(&mut self, module: &Arc<Verified>) -> u32 {
        // `subs` keeps the module, so its address is not used again.
        let address = Arc::as_ptr(module) as usize;
        if module.subs.is_empty() {
            return 0;
        }
        *self.first_subs.entry(address).or_insert_with(|| {
            let (first, ids) = (self.subs.len() as u32, (0..module.subs.len() as u32).map(SubId));
            self.subs.extend(ids.map(|id| WatchedSub::new(module, id)));
            first
        })
    }
}

impl Vm {
    /// A VM that counts what runs, for [`Vm::coverage`], and shows each step to `observer`. It only
    /// interprets, and with an observer it does not optimise, so that every variable can be read.
    pub fn watched(mut options: Options, observer: Option<Box<dyn Observer>>) -> Vm {
        options.jit_threshold = None;
        options.optimize &= observer.is_none();
        let mut vm = Vm::new(options);
        vm.watch = Some(Box::new(Watch { observer, ..Watch::default() }));
        vm
    }

    /// Whether an observer may ask for variables.
    pub(crate) fn is_observed(&self) -> bool {
        self.watch.is_some() && !self.options.optimize
    }

    /// The running frame, which is a call of this watched sub, has begun or is at an instruction.
    #[cold]
    #[inline(never)]
    pub(crate) fn run_hook(&mut self, sub: usize, index: usize, is_entry: bool) -> Result<()> {
        let Some(watch) = &mut self.watch else { return Ok(()) };
        if is_entry {
            watch.subs[sub].calls += 1;
            watch.has_entered = true;
            return Ok(());
        }
        let instruction = &mut watch.subs[sub].instructions[index];
        instruction.runs += 1;
        // A person wants the first stop in a sub to be where its parameters have their values.
        if watch.observer.is_none() || index == 0 && instruction.op == Op::get_params {
            return Ok(());
        }
        let is_first = std::mem::take(&mut watch.has_entered);
        self.consult_observer(sub, index, is_first, |observer, pause| observer.step(pause))
    }

    /// The running frame of a watched VM is throwing.
    #[cold]
    pub(crate) fn report_throw(
        &mut self,
        exception: Gc<Exception>,
        is_uncaught: bool,
    ) -> Result<()> {
        let Exception { message, severity, .. } = self[exception];
        let Some(call) = self.running().filter(|_| severity != Severity::Exit as i64) else {
            return Ok(());
        };
        let (routine, index) = (&self[call.routine(self)], call.source(self) as usize);
        let (module, id) = (self[routine.unit].module.clone(), routine.id);
        let Some(watch) = &mut self.watch else { return Ok(()) };
        let sub = (watch.add_module(&module) + id.0) as usize;
        self.consult_observer(sub, index, false, |observer, pause| {
            observer.thrown(pause, &message.to_string(), is_uncaught)
        })
    }

    fn consult_observer(
        &mut self,
        sub: usize,
        index: usize,
        is_first: bool,
        ask: impl FnOnce(&mut dyn Observer, &mut Pause<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        // What the observer prints must come after what the program has.
        self.flush_all()?;
        let Some(mut watch) = self.watch.take() else { return Ok(()) };
        let Watch { observer, subs, .. } = &mut *watch;
        let mut pause = Pause { vm: self, subs, sub: &subs[sub], index, is_first };
        let answer = observer.as_deref_mut().map(|observer| ask(observer, &mut pause));
        self.watch = Some(watch);
        match answer {
            Some(ControlFlow::Break(())) => Err(self.unwind(Pending::Exit(0))),
            _ => Ok(()),
        }
    }
}
