//! Turns a region's functions into machine code, on a thread of its own if the program need not wait.

use super::EntryFunction;
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{ExternalName, Function};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, RelocTarget};
use memmap2::{Mmap, MmapMut};
use std::sync::mpsc::{Receiver, Sender, channel};

const FUNCTION_ALIGNMENT: usize = 64;
/// The return address, the saved registers, and the arguments that a tail call may add.
const FRAME_OVERHEAD: usize = 256;

/// Executable, and never writable again.
pub(super) struct MachineCode {
    memory: Mmap,
    /// No function's frame is larger than two to this power.
    pub frame_bits: u32,
}

impl MachineCode {
    pub fn size(&self) -> usize {
        self.memory.len().next_multiple_of(4096)
    }

    /// The first function.
    #[inline]
    pub fn entry(&self) -> EntryFunction {
        // SAFETY: translation puts a function of this type first.
        unsafe { std::mem::transmute::<*const u8, EntryFunction>(self.memory.as_ptr()) }
    }
}

type Job = (u64, Vec<Function>);
type Outcome = (u64, Option<MachineCode>);

pub(super) struct Compiler {
    /// `None` if jobs are compiled by the thread that starts them.
    jobs: Option<Sender<Job>>,
    outcomes: (Sender<Outcome>, Receiver<Outcome>),
}

impl Compiler {
    pub fn new(in_background: bool) -> Compiler {
        let outcomes = channel();
        let (jobs, queue) = channel::<Job>();
        let finished: Sender<Outcome> = outcomes.0.clone();
        // The thread ends when the VM, and so the queue, is dropped.
        let work = move || queue.into_iter().try_for_each(|job| finished.send(compile(job)).ok());
        let has_thread = in_background
            && std::thread::Builder::new().name("conure-jit".into()).spawn(work).is_ok();
        Compiler { jobs: has_thread.then_some(jobs), outcomes }
    }

    pub fn start(&mut self, serial: u64, functions: Vec<Function>) {
        // A job that cannot be sent is never finished, which leaves its sub interpreted.
        match &self.jobs {
            Some(jobs) => drop(jobs.send((serial, functions))),
            None => drop(self.outcomes.0.send(compile((serial, functions)))),
        }
    }

    pub fn finished(&mut self) -> Option<Outcome> {
        self.outcomes.1.try_recv().ok()
    }
}

pub(super) fn flags() -> settings::Flags {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let chosen = [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
    ];
    for (name, value) in chosen {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    settings::Flags::new(flags)
}

fn host() -> Option<OwnedTargetIsa> {
    cranelift_native::builder().ok()?.finish(flags()).ok()
}

fn compile((serial, functions): Job) -> Outcome {
    let load = |(bytes, largest_frame): (Vec<u8>, usize)| {
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        let frame_bits = (largest_frame + FRAME_OVERHEAD).next_power_of_two().ilog2();
        Some(MachineCode { memory: memory.make_exec().ok()?, frame_bits })
    };
    (serial, host().and_then(|isa| assemble(&*isa, functions)).and_then(load))
}

/// The functions' code, one after another with their calls linked, and their largest frame.
pub(super) fn assemble(isa: &dyn TargetIsa, functions: Vec<Function>) -> Option<(Vec<u8>, usize)> {
    let (mut bytes, mut starts, mut calls, mut largest_frame) =
        (Vec::new(), Vec::new(), Vec::new(), 0);
    let mut context = Context::new();
    for function in functions {
        context.clear();
        context.func = function;
        if let Err(error) = context.compile(isa, &mut ControlPlane::default()) {
            debug_assert!(false, "{error:?}");
            return None;
        }
        let buffer = &context.compiled_code()?.buffer;
        bytes.resize(bytes.len().next_multiple_of(FUNCTION_ALIGNMENT), 0);
        starts.push(bytes.len());
        for call in buffer.relocs() {
            // Anything else is a library call, for an instruction that this processor lacks.
            let RelocTarget::ExternalName(ExternalName::User(name)) = call.target else {
                return None;
            };
            let callee = context.func.params.user_named_funcs()[name].index as usize;
            calls.push((bytes.len() + call.offset as usize, call.kind, callee, call.addend));
        }
        bytes.extend_from_slice(buffer.data());
        largest_frame = largest_frame.max(buffer.frame_layout()?.frame_to_fp_offset as usize);
    }
    for (at, kind, callee, addend) in calls {
        let distance = i32::try_from(starts[callee] as i64 + addend - at as i64).ok()?;
        let field: &mut [u8; 4] = bytes[at..].first_chunk_mut()?;
        *field = match kind {
            Reloc::X86CallPCRel4 | Reloc::X86PCRel4 => distance.to_le_bytes(),
            Reloc::Arm64Call => {
                (u32::from_le_bytes(*field) | (distance >> 2) as u32 & 0x03FF_FFFF).to_le_bytes()
            }
            _ => return None,
        };
    }
    Some((bytes, largest_frame))
}
