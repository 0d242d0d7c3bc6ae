//! A sub's instructions, packed into words.

use crate::{ConstantId, Op};
use serde::{Deserialize, Serialize};

/// The four kinds of value that a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[repr(u8)]
pub enum Type {
    Int,
    Num,
    Str,
    Pmc,
}

impl Type {
    pub const ALL: [Type; 4] = [Type::Int, Type::Num, Type::Str, Type::Pmc];

    /// The letter that starts a register of this type.
    pub const fn letter(self) -> char {
        ['I', 'N', 'S', 'P'][self as usize]
    }

    /// The name that `.local` and `.param` use.
    pub const fn keyword(self) -> &'static str {
        ["int", "num", "string", "pmc"][self as usize]
    }
}

/// A virtual register. Each type is numbered from 0, without gaps, in each sub.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Register {
    pub ty: Type,
    pub index: u32,
}

impl Register {
    /// The most registers of one type that a sub may have.
    pub const LIMIT: u32 = 1 << 20;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Register),
    Constant(ConstantId),
    /// The index of an instruction of the same sub.
    Label(u32),
}

const TAG_BITS: u32 = 3;
const CONSTANT_TAG: u32 = 4;
const LABEL_TAG: u32 = 5;
const OP_BITS: u32 = 12;
const OP_MASK: u32 = (1 << OP_BITS) - 1;

impl Operand {
    fn pack(self) -> u32 {
        let (index, tag) = match self {
            Operand::Register(register) => (register.index, register.ty as u32),
            Operand::Constant(id) => (id.0, CONSTANT_TAG),
            Operand::Label(target) => (target, LABEL_TAG),
        };
        index << TAG_BITS | tag
    }

    #[inline]
    fn unpack(word: u32) -> Operand {
        let index = word >> TAG_BITS;
        match word & ((1 << TAG_BITS) - 1) {
            CONSTANT_TAG => Operand::Constant(ConstantId(index)),
            tag @ 0..CONSTANT_TAG => {
                Operand::Register(Register { ty: Type::ALL[tag as usize], index })
            }
            _ => Operand::Label(index),
        }
    }
}

/// One instruction, borrowed from a [`Code`].
///
/// Operands come in PIR's order: the result, the inputs, then the branch target. An op with a
/// signature is followed by that signature's operands, as [`crate::Signature`] describes.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub op: Op,
    words: &'a [u32],
}

impl<'a> Instruction<'a> {
    /// One more than the largest number of operands.
    pub const OPERAND_LIMIT: usize = 1 << (32 - OP_BITS);

    pub fn operands(self) -> impl ExactSizeIterator<Item = Operand> + Clone + 'a {
        self.words.iter().map(|&word| Operand::unpack(word))
    }
}

/// Instructions in order. Each is a word with its op and operand count, then one word an operand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    words: Vec<u32>,
    len: u32,
}

/// Where an instruction lies in its [`Code`], for changing it later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(u32);

impl Code {
    pub fn push(&mut self, op: Op, operands: &[Operand]) -> Position {
        assert!(operands.len() < Instruction::OPERAND_LIMIT, "too many operands");
        let position = Position(self.words.len() as u32);
        self.words.push((operands.len() as u32) << OP_BITS | op as u32);
        self.words.extend(operands.iter().map(|operand| operand.pack()));
        self.len += 1;
        position
    }

    /// Changes the op of an instruction and keeps its operands.
    pub fn set_op(&mut self, at: Position, op: Op) {
        let head = &mut self.words[at.0 as usize];
        *head = *head & !OP_MASK | op as u32;
    }

    pub fn set_operand(&mut self, at: Position, index: usize, operand: Operand) {
        let head = at.0 as usize;
        assert!(index < (self.words[head] >> OP_BITS) as usize, "no such operand");
        self.words[head + 1 + index] = operand.pack();
    }

    /// Appends the words in little-endian order, with each op under the number that `number` gives.
    pub(crate) fn write(&self, bytes: &mut Vec<u8>, mut number: impl FnMut(Op) -> u32) {
        for Instruction { op, words } in self.iter() {
            bytes.extend(((words.len() as u32) << OP_BITS | number(op)).to_le_bytes());
            bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        }
    }

    /// The inverse of `write`; `None` unless the bytes are whole instructions with ops from `ops`.
    pub(crate) fn read(bytes: &[u8], ops: &[Op]) -> Option<Code> {
        let (words, []) = bytes.as_chunks() else { return None };
        let mut words: Vec<u32> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let (mut at, mut len) = (0, 0);
        while let Some(head) = words.get_mut(at) {
            *head = *head & !OP_MASK | *ops.get((*head & OP_MASK) as usize)? as u32;
            at += 1 + (*head >> OP_BITS) as usize;
            len += 1;
        }
        (at == words.len()).then_some(Code { words, len })
    }

    /// The number of instructions.
    pub fn len(&self) -> usize {
        self.len as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = Instruction<'_>> {
        let mut rest = self.words.as_slice();
        std::iter::from_fn(move || {
            let (&head, tail) = rest.split_first()?;
            let (words, after) = tail.split_at((head >> OP_BITS) as usize);
            rest = after;
            Some(Instruction { op: Op::ALL[(head & OP_MASK) as usize], words })
        })
    }
}
