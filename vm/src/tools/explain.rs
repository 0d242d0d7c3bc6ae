//! Explains an exception that nothing catches, while the frame that threw it is still there.

use super::{Remark, SourceLine};
use crate::call::{Frame, View};
use crate::code::{Action, Node};
use crate::prelude::*;
use crate::types::control::Exception;
use conure_pbc::{Instruction, Module, Operand, Sub};

#[derive(Default)]
struct Explanation {
    remarks: Vec<Remark>,
}
impl_trace!(Explanation {} ignoring { remarks });

impl Vm {
    /// Notes on the latest uncaught exception: where it was thrown and, where the VM can tell, which
    /// variable was null or which signatures did not match. A second call gives nothing.
    pub fn take_explanation(&mut self) -> Vec<Remark> {
        let explanation = self.state::<Explanation>();
        std::mem::take(&mut self[explanation].remarks)
    }

    pub(crate) fn explain_uncaught(&mut self, exception: Option<Gc<Exception>>, thrower: View) {
        // A frame that caught the exception and threw it again has moved on.
        let fresh = exception.filter(|&it| self[it].thrower.is_none()).map(|it| self[it]);
        let cause = match (fresh, thrower) {
            (Some(exception), View::Running(frame)) => self
                .explain_binding(frame, exception.message)
                .or_else(|| self.explain_null(frame, exception.kind).map(|remark| vec![remark])),
            _ => None,
        };
        let plain = || vec![Remark::note("thrown here".into(), self.line_of(thrower))];
        let (remarks, explanation) = (cause.unwrap_or_else(plain), self.state::<Explanation>());
        self[explanation].remarks = remarks;
    }

    pub(super) fn definition(&self, call: View) -> (&Module, &Sub) {
        let routine = &self[call.routine(self)];
        let module = &self[routine.unit].module;
        (module, module.sub(routine.id))
    }

    pub(super) fn line_of(&self, call: View) -> Option<SourceLine> {
        let (module, sub) = self.definition(call);
        SourceLine::of(module, sub, call.source(self))
    }

    /// Whether its registers are still to be written.
    pub(super) fn is_binding(&self, frame: Frame) -> bool {
        frame.routine().is_none_or(|routine| frame.pc <= self[routine].binding_pc())
    }

    /// What a frame is doing, in the running form and in the file form.
    fn work_of(&self, frame: Frame) -> Option<(&Node, Instruction<'_>)> {
        let lowered = self[frame.routine().filter(|_| !self.is_binding(frame))?].lowered();
        let node = &lowered.body.nodes[lowered.node_at(frame.pc)];
        let (_, sub) = self.definition(View::Running(frame));
        Some((node, sub.code.iter().nth(node.source as usize)?))
    }

    fn explain_binding(&mut self, callee: Frame, message: Str) -> Option<Vec<Remark>> {
        let params = self[callee.routine().filter(|_| self.is_binding(callee))?].params()?;
        let (module, sub) = self.definition(View::Running(callee));
        let takes = Remark::parameters(module, sub)?;
        let mut passes = || {
            let caller = self.frames_from(callee).nth(1)?;
            let Action::Call(call) = self.work_of(caller)?.0.action else { return None };
            // After a tail call, the frame below made some other call.
            let mismatch = call.args.is_static.then(|| self.plan(call.args, params).mismatch)??;
            let (module, _) = self.definition(View::Running(caller));
            let arguments = module.describe_arguments(self.work_of(caller)?.1);
            let place = self.line_of(View::Running(caller));
            (message == mismatch.to_string().as_str())
                .then(|| Remark::note(format!("this call passes {arguments}"), place))
        };
        Some(passes().into_iter().chain([takes]).collect())
    }

    fn explain_null(&self, frame: Frame, kind: i64) -> Option<Remark> {
        let (node, instruction) = self.work_of(frame)?;
        let is = |wanted: ErrorKind| kind == wanted as i64;
        let (suspects, role) = match node.action {
            Action::Call(call) if call.is_method && is(ErrorKind::MethodNotFound) => {
                (1..2, Some("the invocant"))
            }
            Action::Call(call) if call.closed.is_none() && is(ErrorKind::NullRegAccess) => {
                (0..1, Some("the callee"))
            }
            Action::Op(_) if is(ErrorKind::NullRegAccess) || is(ErrorKind::UnexpectedNull) => {
                (0..node.inputs.len(), None)
            }
            _ => return None,
        };
        let body = &self[frame.routine()?].lowered().body;
        let (module, sub) = self.definition(View::Running(frame));
        let [reads, _] = module.reads_and_writes(instruction);
        let may_be_string = is(ErrorKind::UnexpectedNull);
        let (position, register) = suspects.into_iter().find_map(|position| {
            let Operand::Register(register) = *reads.get(position)? else { return None };
            let slot = body.slot(body.inputs(node).get(position)?.var()?);
            let fits = register.ty == Type::Pmc || register.ty == Type::Str && may_be_string;
            // SAFETY: the frame is on the stack, and the slot is one of its own.
            (fits && unsafe { frame.window.add(slot as usize).read() } == 0)
                .then_some((position, register))
        })?;
        let place = self.line_of(View::Running(frame));
        if let Some(name) = module.variable_name(sub, register) {
            return Some(Remark::note(format!("'{name}' is null"), place).about(name));
        }
        let info = instruction.op.info();
        let input =
            || Some(format!("the input '{}' of {}", info.inputs.get(position)?.0, info.mnemonic));
        Some(Remark::note(format!("{} is null", role.map(String::from).or_else(input)?), place))
    }
}
