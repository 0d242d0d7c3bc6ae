//! The sampling profiler. A timer raises the flag that running code polls, native code then leaves
//! its frames to the interpreter, and the sample is of those frames.
//!
//! A sampled sub polls before each call and return and in each loop, so the time since the last poll
//! was spent in the sub that is polling. Native code polls so after calling Rust, but otherwise only at
//! the start of loops and functions. So that those places are not favoured, the interpreter then runs
//! on for a random distance before the sample is taken.

use super::SourceLine;
use crate::call::{CallSite, Frame, Role, Source, Target, View};
use crate::code::Action;
use crate::error::HostResult;
use crate::prelude::*;
use conure_pbc::{SubId, Verified};
use foldhash::HashMap;
use std::sync::Arc;
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(1);
/// A sample holds at most this many of the innermost calls.
const DEEPEST_SAMPLE: usize = 500;
/// A sample is put off by fewer nodes than this, which is several turns of most loops.
#[cfg(feature = "jit")]
const LONGEST_DELAY: u64 = 256;

/// Where a VM's time went. A sample stands for about a millisecond on the wall clock.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Samples {
    /// The name and the first line of each sub that was seen.
    pub subs: Vec<(String, Option<SourceLine>)>,
    /// Each chain of calls, as indexes into `subs` from the outermost on, and its samples.
    pub stacks: Vec<(Vec<usize>, u64)>,
    /// The calls off the fast path that were seen, with the most samples first.
    pub slow_calls: Vec<SlowCall>,
}

/// A call site that has more to do than compare two signatures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlowCall {
    /// The sub that holds it, as an index into [`Samples::subs`].
    pub sub: usize,
    /// Its line.
    pub place: Option<SourceLine>,
    /// What it has to do.
    pub reason: &'static str,
    /// Those taken just before the call, or in a callee that has no loop.
    pub samples: u64,
}

#[derive(Default)]
pub(crate) struct Sampler {
    /// These keep their modules, so the addresses in `numbers` are not used again.
    subs: Vec<(Arc<Verified>, SubId)>,
    numbers: HashMap<(usize, SubId), usize>,
    stacks: HashMap<Vec<usize>, u64>,
    /// By sub, instruction and reason.
    slow_calls: HashMap<(usize, u32, &'static str), u64>,
    /// While a sample is put off: the nodes still to run, and the ticks that there were.
    delay: Option<(usize, u64)>,
}

impl Sampler {
    fn number_of(&mut self, vm: &Vm, frame: Frame) -> usize {
        let routine = &vm[View::Running(frame).routine(vm)];
        let module = &vm[routine.unit].module;
        *self.numbers.entry((Arc::as_ptr(module) as usize, routine.id)).or_insert_with(|| {
            self.subs.push((module.clone(), routine.id));
            self.subs.len() - 1
        })
    }
}

impl Vm {
    /// Samples every later call from the host, for [`Vm::samples`].
    ///
    /// # Errors
    /// If code has already run without polls, or the timer's thread cannot start.
    pub fn start_sampling(&mut self) -> HostResult<()> {
        if self.sampler.is_none() {
            self.start_ticking(INTERVAL)?;
            self.sampler = Some(Box::default());
        }
        Ok(())
    }

    /// What has been sampled so far.
    pub fn samples(&self) -> Samples {
        let Some(sampler) = &self.sampler else { return Samples::default() };
        let place = |sub: usize, instruction| {
            let (module, id) = &sampler.subs[sub];
            SourceLine::of(module, module.sub(*id), instruction)
        };
        let subs = sampler.subs.iter().enumerate();
        let subs =
            subs.map(|(at, (module, id))| (module.qualified_name(module.sub(*id)), place(at, 0)));
        let slow_calls =
            sampler.slow_calls.iter().map(|(&(sub, instruction, reason), &samples)| SlowCall {
                sub,
                place: place(sub, instruction),
                reason,
                samples,
            });
        let mut slow_calls = Vec::from_iter(slow_calls);
        slow_calls.sort_by(|a, b| (b.samples, &a.place).cmp(&(a.samples, &b.place)));
        let stacks = sampler.stacks.iter().map(|(stack, &samples)| (stack.clone(), samples));
        Samples { subs: subs.collect(), stacks: stacks.collect(), slow_calls }
    }

    /// Call this when native code has stopped at a place that says little about where the time went.
    #[cfg(feature = "jit")]
    pub(crate) fn put_off_sample(&mut self) {
        use std::hash::{BuildHasher, RandomState};
        if let Some(sampler) = &mut self.sampler {
            let nodes = RandomState::new().hash_one(()) % LONGEST_DELAY;
            sampler.delay = Some((nodes as usize, self.meter.ticks()));
        }
    }

    /// Takes the sample that is due at the running frame's poll, unless it is still put off.
    #[cold]
    pub(crate) fn sample_at_poll(&mut self) {
        let delay = self.sampler.as_mut().and_then(|sampler| sampler.delay.take());
        // A new tick means that something has taken long since.
        let rest = delay.filter(|&(_, ticks)| ticks == self.meter.ticks());
        let rest =
            rest.and_then(|(nodes, ticks)| Some((nodes.checked_sub(self.stretch()?)?, ticks)));
        match &mut self.sampler {
            Some(sampler) if rest.is_some() => sampler.delay = rest,
            _ => self.take_sample(),
        }
    }

    /// About how many nodes the running frame has run since its previous poll.
    fn stretch(&self) -> Option<usize> {
        let lowered = self[self.stack.top.routine()?].lowered();
        let earlier = lowered.body.nodes[..lowered.node_at(self.stack.top.pc)].iter().rev();
        Some(1 + earlier.take_while(|node| node.falls_through() && !node.is_charge()).count())
    }

    /// Only where the frames are exact: at a poll in the interpreter, or where PIR could be called.
    #[cold]
    pub(crate) fn take_sample(&mut self) {
        let ticks = if self.sampler.is_some() { self.meter.take_ticks() } else { 0 };
        let is_due = ticks > 0 && self.running().is_some();
        let Some(mut sampler) = self.sampler.take_if(|_| is_due) else { return };
        let frames = Vec::from_iter(self.frames().take(DEEPEST_SAMPLE));
        let stack = frames.iter().rev().map(|&frame| sampler.number_of(self, frame)).collect();
        *sampler.stacks.entry(stack).or_default() += ticks;

        let running = frames.first().and_then(|frame| frame.routine());
        let is_brief = running.is_some_and(|it| self[it].lowered().body.loop_starts().is_clear());
        for &frame in frames.iter().take(1 + usize::from(is_brief)) {
            if let Some((instruction, reason)) = self.slow_call_at(frame) {
                let sub = sampler.number_of(self, frame);
                *sampler.slow_calls.entry((sub, instruction, reason)).or_default() += ticks;
            }
        }
        self.sampler = Some(sampler);
    }

    /// The call that a frame is making or is about to, if that is off the fast path.
    fn slow_call_at(&self, frame: Frame) -> Option<(u32, &'static str)> {
        let lowered = self[frame.routine().filter(|_| !self.is_binding(frame))?].lowered();
        let first = lowered.node_at(frame.pc);
        let source = lowered.body.nodes[first].source;
        let mut rest = lowered.body.nodes[first..].iter().take_while(|node| node.source == source);
        let call = rest.position(|node| matches!(node.action, Action::Call(_)))?;
        Some((source, why_slow(lowered.site_of(first + call).1)?))
    }
}

fn why_slow(site: &CallSite) -> Option<&'static str> {
    let passes = |role| site.args.entries.iter().any(|entry| entry.role == role);
    let plan = site.plan();
    let takes = |wanted: fn(&Source) -> bool| plan.is_some_and(|it| it.sources.iter().any(wanted));
    let reasons = [
        (passes(Role::Flat) || passes(Role::FlatNamed), "it flattens its arguments (:flat)"),
        (!site.args.is_static, "the number or the names of its arguments vary"),
        (matches!(site.target, Target::MethodNamedIn(_)), "it looks up a computed method name"),
        (site.methods.is_full(), "it has seen more classes than its cache holds"),
        (!site.multi.is_null(), "it chooses among the candidates of a multi"),
        (takes(|it| *it == Source::All), "the callee needs a CallContext"),
        (
            takes(|it| matches!(it, Source::Slurp(_) | Source::SlurpNamed)),
            "it fills a :slurpy parameter",
        ),
        (plan.is_some_and(|it| !it.only_moves), "it converts arguments to the parameters' types"),
        (plan.is_some(), "it arranges named or optional arguments for a callee found at run time"),
    ];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}
