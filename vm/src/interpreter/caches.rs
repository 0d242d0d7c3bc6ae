//! The inline caches of ops with a constant name. All zero is an empty cache.

use crate::code::{Action, Code, Instruction};
use crate::heap::Shape;
use crate::prelude::*;
use crate::types::objects::{ClassRef, Global};
use conure_pbc::Op;

/// A site whose cache is full learns from one miss in this many.
const MISSES_PER_REFILL: u32 = 13;

/// The slot of an attribute, or the outcome of a test, for the last few shapes that a site has seen.
#[repr(C)]
pub(crate) struct ShapeCache {
    shapes: [Shape; 4],
    answers: [u32; 4],
}

impl ShapeCache {
    /// Takes the place of a shape that has no lasting answer. No PMC has it.
    const UNANSWERED: Shape = Shape(u32::MAX);

    #[inline(always)]
    pub(super) fn find(&self, pmc: Pmc) -> Option<u32> {
        let cell = pmc.cell()?;
        self.shapes.iter().position(|&shape| shape.0 == cell.shape()).map(|way| self.answers[way])
    }

    fn has_room(&self) -> bool {
        self.shapes[3].0 == 0
    }

    /// Filling at every miss would only slow a site that sees many shapes.
    #[inline(always)]
    pub(super) fn is_worth_filling(&self, vm: &mut Vm) -> bool {
        vm.cache_misses = vm.cache_misses.wrapping_add(1);
        self.has_room() || vm.cache_misses.is_multiple_of(MISSES_PER_REFILL)
    }

    fn add(&mut self, shape: Shape, answer: Option<u32>) {
        if answer.is_some() || self.has_room() {
            self.shapes.rotate_right(1);
            self.answers.rotate_right(1);
            (self.shapes[0], self.answers[0]) =
                answer.map_or((ShapeCache::UNANSWERED, 0), |answer| (shape, answer));
        }
    }

    #[cfg(feature = "jit")]
    pub fn ways(&self) -> impl Iterator<Item = (Shape, u32)> {
        let all = self.shapes.into_iter().zip(self.answers);
        all.filter(|&(shape, _)| shape.0 != 0 && shape != ShapeCache::UNANSWERED)
    }
}

/// The name in the sub's own namespace, and in its HLL's root. A global has only the first.
#[repr(C)]
pub(crate) struct SubCache(pub [Option<Gc<Global>>; 2]);

impl SubCache {
    #[inline(always)]
    pub(super) fn find(&self, vm: &Vm) -> Option<Pmc> {
        vm[self.0[0]?].value.non_null().or_else(|| vm[self.0[1]?].value.non_null())
    }
}

#[repr(C)]
pub(crate) struct ClassCache {
    /// One more than the number of a built-in type.
    built_in: usize,
    class: Pmc,
}

impl ClassCache {
    #[inline(always)]
    pub fn get(&self) -> Option<ClassRef> {
        let built_in =
            Kind::ALL.get(self.built_in.wrapping_sub(1)).map(|&kind| ClassRef::BuiltIn(kind));
        built_in.or(self.class.non_null().map(ClassRef::Class))
    }
}

impl Vm {
    /// Tries to fill the cache of the running instruction, which missed.
    ///
    /// # Safety
    /// `stack.top` is at an instruction that has a cache.
    #[cold]
    pub(super) unsafe fn fill_cache(&mut self) -> Result<()> {
        let frame = self.stack.top;
        let Some(routine) = frame.routine() else { return Ok(()) };
        let lowered = self[routine].lowered();
        let node = &lowered.body.nodes[lowered.node_at(frame.pc)];
        let (Action::Op(op) | Action::FindGlobalSub(op)) = node.action else { return Ok(()) };
        let mut constants = lowered.body.inputs(node).iter().filter_map(|input| input.constant());
        let (first, second) = (constants.next().unwrap_or_default(), constants.next());
        // SAFETY: the caller's promise; each code is followed by the type of cache that it is cast to.
        unsafe {
            let (instruction, cache): (Instruction, *mut Instruction) =
                (*frame.pc, frame.pc.add(1).cast_mut());
            match (instruction.code, first) {
                (code @ (Code::GetAttribute | Code::SetAttribute | Code::Test), name) => {
                    let slot =
                        if code == Code::SetAttribute { instruction.a } else { instruction.b };
                    let pmc = frame.window.add(slot as usize).cast::<Pmc>().read();
                    let is_plain = pmc.guard_shape() == pmc.shape() && !pmc.is_read_only();
                    let answer = match (code, name) {
                        _ if !is_plain || pmc.is_null() => None,
                        (Code::Test, _) => self.test_by_shape(op, pmc, name)?.map(u32::from),
                        (_, Value::Str(name)) => self.attribute_slot(pmc, name).map(|it| it as u32),
                        _ => None,
                    };
                    (*cache.cast::<ShapeCache>()).add(pmc.shape(), answer);
                }
                (Code::FindSub, Value::Str(name)) => {
                    let namespaces = [self[routine].namespace, self[routine].hll];
                    cache
                        .cast::<SubCache>()
                        .write(SubCache(namespaces.map(|namespace| self.global(namespace, name))));
                }
                (Code::GetGlobal | Code::SetGlobal, _) => {
                    let mut namespace = match op.info().mnemonic {
                        "get_global" | "set_global" => self[routine].namespace,
                        "get_hll_global" | "set_hll_global" => self[routine].hll,
                        _ => self.root_namespace(),
                    };
                    if let Value::Pmc(path) = first {
                        namespace = if path.kind() == Kind::Key {
                            self.namespace_at(namespace, path)?
                        } else {
                            Pmc::NULL
                        };
                    }
                    let name = second.unwrap_or(first).to_str(self)?;
                    cache.cast::<SubCache>().write(SubCache([self.global(namespace, name), None]));
                }
                (Code::New, class) => {
                    let class = match (op, class) {
                        (Op::root_new | Op::root_new_with, Value::Pmc(path)) => {
                            self.resolve_root_class(path)?
                        }
                        _ => self.resolve_class(class)?,
                    };
                    cache.cast::<ClassCache>().write(match class {
                        ClassRef::BuiltIn(kind) => {
                            ClassCache { built_in: kind as usize + 1, class: Pmc::NULL }
                        }
                        ClassRef::Class(class) => ClassCache { built_in: 0, class },
                    });
                }
                _ => return Ok(()),
            }
        }
        self.note_filled_cache();
        Ok(())
    }
}
