//! A module: what one source file assembles to. Every name is the id of a string constant.

use crate::{Code, Constant, ConstantId, Register};
use serde::{Deserialize, Serialize};

/// An index into [`Module::subs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SubId(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub constants: Vec<Constant>,
    pub subs: Vec<Sub>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sub {
    pub name: ConstantId,
    /// What `:outer` and `.const 'Sub'` call this sub: its `:subid`, or else its name.
    pub subid: ConstantId,
    /// The `.HLL` in force, in lower case; `parrot` by default.
    pub hll: ConstantId,
    /// The same as it was written, which is what a context's `current_hll` reports.
    pub hll_name: ConstantId,
    /// The `.namespace` in force, below the HLL's root.
    pub namespace: Vec<ConstantId>,
    pub flags: SubFlags,
    /// `load`, `init` and each `:tag`.
    pub tags: Vec<ConstantId>,
    /// The name under which `:method` adds it to its namespace's class.
    pub method: Option<ConstantId>,
    /// The vtable entry that `:vtable` overrides.
    pub vtable: Option<ConstantId>,
    /// The name under which it is stored in its namespace. `:anon` subs have none, and neither have
    /// `:method` and `:vtable` subs without `:nsentry` or `:multi`.
    pub nsentry: Option<ConstantId>,
    /// The types that `:multi` dispatches on.
    pub multi: Option<Vec<MultiType>>,
    /// Always an earlier sub.
    pub outer: Option<SubId>,
    /// The class that `:instanceof` names.
    pub instance_of: Option<ConstantId>,
    /// The frozen image of what an `:immediate` sub returned; constants that name the sub mean it.
    pub result: Option<Vec<u8>>,
    /// Names differ, but one register may have several.
    pub lexicals: Vec<Lexical>,
    /// How many registers it has of each [`crate::Type`].
    pub registers: [u32; 4],
    /// Never empty, and its last instruction does not fall through. If it has parameters, its first
    /// instruction is normally the one `get_params`.
    pub code: Code,
    /// Sorted by instruction.
    pub lines: Vec<Line>,
    /// Sorted by instruction. Those in force from earlier subs are repeated at instruction 0.
    pub annotations: Vec<Annotation>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubFlags {
    pub main: bool,
    pub anon: bool,
    pub immediate: bool,
    pub postcomp: bool,
    /// `:lex`: it has a lexical pad even without lexicals.
    pub lex: bool,
    /// It contains a `yield`, so it is a Coroutine.
    pub coroutine: bool,
    /// Its `:outer` is the sub that compiled it at run time, which the VM must fill in.
    pub outer_is_compiler: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MultiType {
    /// `_`
    Any,
    /// `int`, `num`, `string` or `pmc`
    Native(crate::Type),
    /// A class, named by a string or key constant.
    Class(ConstantId),
}

/// `.lex name, register`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lexical {
    pub name: ConstantId,
    pub register: Register,
}

/// The place in the PIR source of the instructions from `from` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub from: u32,
    pub file: ConstantId,
    pub line: u32,
}

/// `.annotate key, value`, in force from instruction `from` on. The value is an int or a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotation {
    pub from: u32,
    pub key: ConstantId,
    pub value: ConstantId,
}

/// The name that `.local` or `.param` gave a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: ConstantId,
    pub register: Register,
}

impl Module {
    pub fn constant(&self, id: ConstantId) -> &Constant {
        &self.constants[id.0 as usize]
    }

    pub fn sub(&self, id: SubId) -> &Sub {
        &self.subs[id.0 as usize]
    }

    /// The characters of a string constant; empty for any other constant.
    pub fn text(&self, id: ConstantId) -> &str {
        match self.constant(id) {
            Constant::Str(text) => &text.chars,
            _ => "",
        }
    }
}

impl Sub {
    /// The annotations at or before an instruction, latest first. The first with a key is in force.
    pub fn annotations_at(&self, instruction: u32) -> impl Iterator<Item = &Annotation> {
        let after = self.annotations.partition_point(|note| note.from <= instruction);
        self.annotations[..after].iter().rev()
    }

    /// Where an instruction came from.
    pub fn line_at(&self, instruction: u32) -> Option<Line> {
        let after = self.lines.partition_point(|line| line.from <= instruction);
        self.lines[..after].last().copied()
    }
}
