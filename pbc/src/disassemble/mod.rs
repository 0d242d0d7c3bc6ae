//! Lists a module as PIR that assembles to a program with the same behaviour.
//!
//! Every string of the module is written as an ASCII literal, in comments too, so that none can
//! end its line or be read as code.

mod body;
mod registers;

use crate::{
    Constant, ConstantId, Instruction, Module, MultiType, Op, Operand, Sub, SubId, SubIndex,
    SubNames,
};
use hashbrown::HashSet;

/// A listing of the module's signatures, in comments, and of its subs.
///
/// # Panics
/// May panic if the module would not pass [`crate::verify`].
pub fn disassemble(module: &Module) -> String {
    let listing = Listing::new(module);
    let mut text = String::new();
    for (id, constant) in module.constants.iter().enumerate() {
        if let Constant::Signature(_) = constant {
            text += &format!("# signature #{id}: {}\n", module.literal(ConstantId(id as u32)));
        }
    }
    let (mut hll, mut namespace) = ("parrot", &[][..]);
    for (id, sub) in module.subs.iter().enumerate() {
        text.push('\n');
        if module.text(sub.hll_name) != hll {
            (hll, namespace) = (module.text(sub.hll_name), &[]);
            text += &format!(".HLL {}\n", listing.literal(sub.hll_name));
        }
        if sub.namespace != namespace {
            namespace = &sub.namespace;
            let path = namespace.iter().map(|&part| listing.literal(part));
            text += &format!(".namespace [{}]\n", join(path, "; "));
        }
        text += &listing.header(SubId(id as u32), sub);
        body::write(&listing, SubId(id as u32), &mut text);
        text += ".end\n";
    }
    text
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

struct Listing<'m> {
    module: &'m Module,
    /// How the assembler will read names in the listing.
    index: SubIndex<&'m str>,
    /// The literal by which the listing names each sub.
    subids: Vec<String>,
    mnemonics: HashSet<&'static str>,
}

impl<'m> Listing<'m> {
    fn new(module: &'m Module) -> Self {
        let mut index = SubIndex::default();
        for (id, sub) in module.subs.iter().enumerate() {
            index.push(SubNames {
                name: module.text(sub.name),
                subid: module.text(sub.subid),
                hll: module.text(sub.hll),
                namespace: &sub.namespace.iter().map(|&part| module.text(part)).collect::<Vec<_>>(),
                multi: sub.multi.is_some(),
                outer: sub.outer,
            });
            for lexical in &sub.lexicals {
                index.add_lexical(SubId(id as u32), module.text(lexical.name));
            }
        }
        let mnemonics = Op::ALL.iter().map(|op| op.info().mnemonic).collect();
        let mut listing = Listing { module, index, subids: Vec::new(), mnemonics };
        listing.subids = module.subs.iter().map(|sub| listing.literal(sub.subid)).collect();
        listing.rename_hidden_subs();
        listing
    }

    /// Gives a new subid to each sub that must be named but shares its own with an earlier sub,
    /// as happens when modules are merged.
    fn rename_hidden_subs(&mut self) {
        let module = self.module;
        let mut named: Vec<SubId> = module.subs.iter().filter_map(|sub| sub.outer).collect();
        for (id, sub) in module.subs.iter().enumerate() {
            for instruction in sub.code.iter() {
                let by_name = self.callee_name(SubId(id as u32), instruction).is_some();
                named.extend(instruction.operands().skip(usize::from(by_name)).filter_map(
                    |operand| match self.constant(operand)? {
                        Constant::Sub(sub) => Some(*sub),
                        _ => None,
                    },
                ));
            }
        }
        for id in named {
            if self.index.named(module.text(module.sub(id).subid)) != Some(id) {
                let mut candidates = (0..).map(|attempt| format!("sub {}.{attempt}", id.0));
                let unused = candidates.find(|subid| self.index.named(subid).is_none());
                self.subids[id.0 as usize] = format!("{:?}", unused.unwrap_or_default());
            }
        }
    }

    fn constant(&self, operand: Operand) -> Option<&'m Constant> {
        match operand {
            Operand::Constant(id) => Some(self.module.constant(id)),
            _ => None,
        }
    }

    /// The name to write for a call's callee, if the assembler would make the same operand of it.
    fn callee_name(&self, caller: SubId, instruction: Instruction) -> Option<ConstantId> {
        let is_call = matches!(instruction.op, Op::call | Op::tail_call);
        let Operand::Constant(id) = instruction.operands().next().filter(|_| is_call)? else {
            return None;
        };
        let (name, bound) = match *self.module.constant(id) {
            Constant::Str(_) => (id, None),
            Constant::Sub(sub) => (self.module.sub(sub).name, Some(sub)),
            _ => return None,
        };
        (self.index.callee(caller, self.module.text(name)) == bound).then_some(name)
    }

    fn literal(&self, id: ConstantId) -> String {
        self.module.literal(id)
    }

    fn header(&self, id: SubId, sub: &Sub) -> String {
        let name = self.literal(sub.name);
        let mut header = format!(".sub {name}");
        let has_self = sub.method.is_some() || sub.vtable.is_some();
        let listed_by_default = !has_self || sub.multi.is_some();
        for (flag, is_set) in [
            (" :main", sub.flags.main),
            (" :anon", sub.flags.anon || listed_by_default && sub.nsentry.is_none()),
            (" :immediate", sub.flags.immediate),
            (" :postcomp", sub.flags.postcomp),
            (" :lex", sub.flags.lex),
        ] {
            header += if is_set { flag } else { "" };
        }
        for &tag in &sub.tags {
            header += &match self.module.text(tag) {
                word @ ("load" | "init") => format!(" :{word}"),
                _ => format!(" :tag({})", self.literal(tag)),
            };
        }
        let literal = |id| self.literal(id);
        let multi = sub.multi.as_ref().map(|types| {
            let types = types.iter().map(|ty| match *ty {
                MultiType::Any => "_".to_owned(),
                MultiType::Native(ty) => ty.keyword().to_owned(),
                MultiType::Class(id) => literal(id),
            });
            join(types, ", ")
        });
        for (flag, argument) in [
            ("method", sub.method.map(literal)),
            ("vtable", sub.vtable.map(literal)),
            ("multi", multi),
            (
                "nsentry",
                sub.nsentry.filter(|&id| !listed_by_default || id != sub.name).map(literal),
            ),
            ("subid", Some(self.subids[id.0 as usize].clone()).filter(|subid| *subid != name)),
            ("outer", sub.outer.map(|outer| self.subids[outer.0 as usize].clone())),
            ("instanceof", sub.instance_of.map(literal)),
        ] {
            header.extend(argument.map(|argument| format!(" :{flag}({argument})")));
        }
        header + "\n"
    }
}
