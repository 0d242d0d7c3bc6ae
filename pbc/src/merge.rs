//! Copies subs, with the constants that they use, into a new module.

use crate::{
    Annotation, Code, Constant, ConstantId, ConstantPool, KeyPart, Lexical, Line, Module,
    MultiType, Name, Operand, Sub, SubId, Variable, Verified,
};
use hashbrown::HashMap;

/// Links modules into one. Only the first module that has a `:main` sub keeps that flag.
pub fn merge(modules: impl IntoIterator<Item = Verified>) -> Module {
    let mut pool = ConstantPool::default();
    let mut subs = Vec::new();
    let mut has_main = false;
    for module in modules {
        let first = subs.len() as u32;
        let mut copier = Copier::new(&module.constants, &mut pool, |id| SubId(first + id.0));
        subs.extend(module.subs.iter().map(|sub| {
            let mut sub = copier.sub(sub);
            sub.flags.main &= !has_main;
            sub
        }));
        has_main |= module.subs.iter().any(|sub| sub.flags.main);
    }
    Module { constants: pool.into_constants(), subs }
}

/// A module of the `chosen` subs, in time that depends on them alone.
///
/// # Panics
/// Unless `chosen` is sorted and holds every sub to which its subs refer.
pub fn extract(constants: &[Constant], subs: &[Sub], chosen: &[SubId]) -> Module {
    let mut pool = ConstantPool::default();
    let renumber = |id| SubId(chosen.binary_search(&id).expect("a chosen sub") as u32);
    let mut copier = Copier::new(constants, &mut pool, renumber);
    let subs = chosen.iter().map(|id| copier.sub(&subs[id.0 as usize])).collect();
    Module { constants: pool.into_constants(), subs }
}

struct Copier<'a, F> {
    from: &'a [Constant],
    to: &'a mut ConstantPool,
    copied: HashMap<ConstantId, ConstantId>,
    renumber: F,
}

impl<'a, F: Fn(SubId) -> SubId> Copier<'a, F> {
    fn new(from: &'a [Constant], to: &'a mut ConstantPool, renumber: F) -> Self {
        Copier { from, to, copied: HashMap::new(), renumber }
    }

    /// Recurses one level at most: constants refer only to strings.
    fn constant(&mut self, id: ConstantId) -> ConstantId {
        if let Some(&copy) = self.copied.get(&id) {
            return copy;
        }
        let mut constant = self.from[id.0 as usize].clone();
        match &mut constant {
            Constant::Int(_) | Constant::Num(_) | Constant::Str(_) => {}
            Constant::Sub(sub) => *sub = (self.renumber)(*sub),
            Constant::Pmc { type_name, text } => {
                (*type_name, *text) = (self.constant(*type_name), self.constant(*text));
            }
            Constant::Key(parts) => {
                for part in parts {
                    if let KeyPart::Str(text) = part {
                        *text = self.constant(*text);
                    }
                }
            }
            Constant::Signature(signature) => {
                for param in signature.args.iter_mut().chain(&mut signature.results) {
                    if let Name::Fixed(name) = &mut param.name {
                        *name = self.constant(*name);
                    }
                }
            }
        }
        let copy = self.to.add(&constant);
        self.copied.insert(id, copy);
        copy
    }

    fn code(&mut self, code: &Code) -> Code {
        let mut copy = Code::default();
        let mut operands = Vec::new();
        for instruction in code.iter() {
            operands.clear();
            operands.extend(instruction.operands().map(|operand| match operand {
                Operand::Constant(id) => Operand::Constant(self.constant(id)),
                other => other,
            }));
            copy.push(instruction.op, &operands);
        }
        copy
    }

    fn sub(&mut self, sub: &Sub) -> Sub {
        let code = self.code(&sub.code);
        let outer = sub.outer.map(&self.renumber);
        let mut copy = |id| self.constant(id);
        Sub {
            name: copy(sub.name),
            subid: copy(sub.subid),
            hll: copy(sub.hll),
            hll_name: copy(sub.hll_name),
            namespace: each(&sub.namespace, |&id| copy(id)),
            flags: sub.flags,
            tags: each(&sub.tags, |&id| copy(id)),
            method: sub.method.map(&mut copy),
            vtable: sub.vtable.map(&mut copy),
            nsentry: sub.nsentry.map(&mut copy),
            multi: sub.multi.as_ref().map(|types| {
                each(types, |ty| match ty {
                    MultiType::Class(id) => MultiType::Class(copy(*id)),
                    other => other.clone(),
                })
            }),
            outer,
            instance_of: sub.instance_of.map(&mut copy),
            result: sub.result.clone(),
            lexicals: each(&sub.lexicals, |&old| Lexical { name: copy(old.name), ..old }),
            registers: sub.registers,
            code,
            lines: each(&sub.lines, |&old| Line { file: copy(old.file), ..old }),
            annotations: each(&sub.annotations, |&Annotation { from, key, value }| Annotation {
                from,
                key: copy(key),
                value: copy(value),
            }),
            variables: each(&sub.variables, |&old| Variable { name: copy(old.name), ..old }),
        }
    }
}

fn each<T>(items: &[T], copy: impl FnMut(&T) -> T) -> Vec<T> {
    items.iter().map(copy).collect()
}
