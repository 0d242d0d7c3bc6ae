//! The inline caches of ops with a constant name. All zero is an empty cache.

use crate::code::{Action, Code, Input, Instruction};
use crate::heap::Shape;
use crate::prelude::*;
use crate::types::objects::{ClassRef, Global};
use conure_pbc::Op;

/// The slot of an attribute in each of the last few classes that a site has seen.
#[repr(C)]
pub(crate) struct AttributeCache {
    pub shapes: [Shape; 4],
    pub slots: [u32; 4],
}

impl AttributeCache {
    /// The address of the attribute in `object`.
    #[inline(always)]
    pub(super) fn find(&self, object: Pmc) -> Option<*mut Pmc> {
        let cell = object.cell()?;
        let way = self.shapes.iter().position(|&shape| shape.0 == cell.shape())?;
        Some(cell.word(Pmc::FIRST_SLOT_WORD + self.slots[way] as usize))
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
        let mut constants = lowered.body.inputs(node).iter().filter_map(|input| match input {
            Input::Const(value) => Some(*value),
            Input::Var(_) => None,
        });
        let (first, second) = (constants.next().unwrap_or_default(), constants.next());
        // SAFETY: the caller's promise; each code is followed by the type of cache that it is cast to.
        unsafe {
            let (instruction, cache): (Instruction, *mut Instruction) =
                (*frame.pc, frame.pc.add(1).cast_mut());
            match (instruction.code, first) {
                (Code::GetAttribute | Code::SetAttribute, Value::Str(name)) => {
                    let slot = if instruction.code == Code::GetAttribute {
                        instruction.b
                    } else {
                        instruction.a
                    };
                    let object = frame.window.add(slot as usize).cast::<Pmc>().read();
                    let is_plain = object.guard_shape() == object.shape() && !object.is_read_only();
                    let Some(slot) = self.attribute_slot(object, name).filter(|_| is_plain) else {
                        return Ok(());
                    };
                    let cache = &mut *cache.cast::<AttributeCache>();
                    cache.shapes.rotate_right(1);
                    cache.slots.rotate_right(1);
                    (cache.shapes[0], cache.slots[0]) = (object.shape(), slot as u32);
                }
                (Code::FindSub, Value::Str(name)) => {
                    let namespaces = [self[routine].namespace, self[routine].hll];
                    cache
                        .cast::<SubCache>()
                        .write(SubCache(namespaces.map(|namespace| self.global(namespace, name))));
                }
                (Code::GetGlobal, _) => {
                    let mut namespace = match op {
                        Op::get_global | Op::get_global_at => self[routine].namespace,
                        Op::get_hll_global | Op::get_hll_global_at => self[routine].hll,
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
