//! Looking at a call, whether it is on the stack or has left it. Looking captures nothing.

use super::{Frame, Home, Resume};
use crate::code::{Instruction, Routine, Scope};
use crate::prelude::*;

/// Valid until PIR next runs.
#[derive(Clone, Copy)]
pub(crate) enum View {
    Running(Frame),
    /// A captured frame that is off the stack, as of this instruction.
    Saved(Gc<Home>, *const Instruction),
    /// A call of which nothing is left but its lexicals.
    Finished(Scope),
}

impl View {
    pub fn of_home(vm: &Vm, home: Gc<Home>) -> View {
        vm.live_frame(home).map_or(View::Saved(home, vm[home].saved_pc()), View::Running)
    }

    /// The frame of a continuation, at the place where it would carry on.
    pub fn of_resume(vm: &Vm, resume: Resume) -> Option<View> {
        let (home, pc) = (resume.home?, resume.pc());
        let running = |window| View::Running(Frame { window, pc });
        Some(vm[home].window().map_or(View::Saved(home, pc), running))
    }

    /// The call that made a scope.
    pub fn of_scope(vm: &Vm, scope: Scope) -> View {
        let made_it = |frame: &Frame| {
            frame.routine() == Some(scope.routine()) && frame.scope(vm) == Some(scope)
        };
        vm.frames().find(made_it).map_or(View::Finished(scope), View::Running)
    }

    pub fn routine(self, vm: &Vm) -> Gc<Routine> {
        match self {
            View::Running(frame) => frame.routine().expect("the host's frame is never viewed"),
            View::Saved(home, _) => vm[home].routine,
            View::Finished(scope) => scope.routine(),
        }
    }

    pub fn sub(self, vm: &Vm) -> Pmc {
        match self {
            View::Running(frame) => frame.sub().map_or(Pmc::NULL, |sub| sub.pmc()),
            View::Saved(home, _) => vm[home].sub.pmc(),
            View::Finished(scope) => vm[scope.routine()].own_sub,
        }
    }

    /// The instruction of the file form that it has reached.
    pub fn source(self, vm: &Vm) -> u32 {
        match self {
            View::Running(Frame { pc, .. }) | View::Saved(_, pc) => {
                vm[self.routine(vm)].lowered().source_at(pc)
            }
            View::Finished(_) => 0,
        }
    }

    /// The innermost lexicals that it can see.
    pub fn scope(self, vm: &Vm) -> Option<Scope> {
        match self {
            View::Running(frame) => frame.scope(vm),
            View::Saved(home, _) => vm.saved_scope(home),
            View::Finished(scope) => Some(scope),
        }
    }

    /// The lexicals that it made.
    pub fn own_scope(self, vm: &Vm) -> Option<Scope> {
        self.scope(vm).filter(|_| vm[self.routine(vm)].pad.is_some())
    }

    /// The call whose lexicals it sees next.
    pub fn outer(self, vm: &Vm) -> Option<View> {
        let outer = self.own_scope(vm).map_or(self.scope(vm), Scope::outer);
        outer.map(|scope| View::of_scope(vm, scope))
    }

    pub fn caller(self, vm: &Vm) -> Option<View> {
        match self {
            View::Running(frame) => vm.frames_from(frame).nth(1).map(View::Running),
            View::Saved(home, _) => View::of_resume(vm, vm[home].saved_link()?),
            View::Finished(_) => None,
        }
    }

    /// This call and its callers, innermost first.
    pub fn with_callers(self, vm: &Vm) -> impl Iterator<Item = View> {
        std::iter::successors(Some(self), |view| view.caller(vm))
    }

    /// Where it returns to. This captures its caller.
    pub fn continuation(self, vm: &mut Vm) -> Option<Resume> {
        match self {
            View::Running(frame) => Some(vm.return_continuation(frame)),
            View::Saved(home, _) => vm[home].saved_link(),
            View::Finished(_) => None,
        }
    }
}

impl Vm {
    /// The running frame, unless only the host is running.
    #[inline]
    pub(crate) fn running(&self) -> Option<View> {
        self.stack.top.sub().map(|_| View::Running(self.stack.top))
    }
}
