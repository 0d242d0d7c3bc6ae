//! Inline forms of the ops on strings.

use super::Translator;
use super::control::Step;
use super::state::Val;
use crate::heap::{Header, StringCell};
use crate::jit::runtime;
use crate::prelude::*;
use crate::string::Letters;
use crate::string::class::LATIN1;
use conure_pbc::Op;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, types};
use std::mem::offset_of;

impl Translator<'_> {
    pub(super) fn string_op(&mut self, op: Op) -> Option<Step> {
        let result = match op {
            Op::eq_str | Op::iseq_str | Op::ne_str | Op::isne_str => {
                let condition = self.compare_strings(matches!(op, Op::eq_str | Op::iseq_str));
                return Some(self.decide(condition.into()));
            }
            Op::length => {
                let text = self.operand(0);
                self.string_length(text)
            }
            Op::ord | Op::ord_first => self.narrow_character(0),
            Op::is_cclass => {
                let (code, text) = (self.narrow_character(1), self.operand(1));
                let encoding = self.load_byte(text, offset_of!(Header, kind));
                let is_binary =
                    self.cursor.ins().icmp_imm_u(IntCC::Equal, encoding, Encoding::Binary as i64);
                self.guard_not(is_binary);
                let (offset, wanted) = (self.cursor.ins().ishl_imm_u(code, 1), self.operand(0));
                let place = self.cursor.ins().iadd_imm_s(offset, LATIN1.as_ptr() as i64);
                let classes = self.cursor.ins().uload16(types::I64, self.memory, place, 0);
                let shared = self.cursor.ins().band(classes, wanted);
                let is_in = self.cursor.ins().icmp_imm_u(IntCC::NotEqual, shared, 0);
                return Some(self.decide(is_in.into()));
            }
            Op::substr if self.input(2) == Val::Const(1) => {
                let (code, text) = (self.narrow_character(0), self.operand(0));
                let encoding = self.load_byte(text, offset_of!(Header, kind));
                self.letter(code, encoding)
            }
            Op::chr => {
                let (code, encoding) = (self.operand(0), self.int(Encoding::Ascii as i64));
                let is_ascii = self.cursor.ins().icmp_imm_s(IntCC::UnsignedLessThan, code, 0x80);
                self.guard(is_ascii);
                self.letter(code, encoding)
            }
            _ => return None,
        };
        self.set_result(result);
        Some(Step::Next)
    }

    fn load_byte(&mut self, base: ir::Value, offset: usize) -> ir::Value {
        self.cursor.ins().uload8(types::I64, self.memory, base, offset as i32)
    }

    fn string_length(&mut self, text: ir::Value) -> ir::Value {
        self.guard(text);
        self.load_length(text, offset_of!(StringCell, len))
    }

    fn is_wide(&mut self, text: ir::Value) -> ir::Value {
        let flags = self.load(types::I8, text, offset_of!(Header, flags));
        self.cursor.ins().band_imm_u(flags, i64::from(Header::WIDE))
    }

    /// The character of an input that the next input indexes, or else its first.
    fn narrow_character(&mut self, position: usize) -> ir::Value {
        let text = self.operand(position);
        let index = if self.inputs().len() > position + 1 {
            self.operand(position + 1)
        } else {
            self.int(0)
        };
        let length = self.string_length(text);
        let is_inside = self.cursor.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.guard(is_inside);
        let is_wide = self.is_wide(text);
        self.guard_not(is_wide);
        let chars = self.load(types::I64, text, offset_of!(StringCell, chars));
        let place = self.cursor.ins().iadd(chars, index);
        self.load_byte(place, 0)
    }

    /// The shared string of one character.
    fn letter(&mut self, code: ir::Value, encoding: ir::Value) -> ir::Value {
        let row = self.cursor.ins().imul_imm_s(encoding, Letters::PER_ENCODING as i64);
        let index = self.cursor.ins().iadd(row, code);
        let (table, offset) =
            (self.vm.letters.table().as_ptr(), self.cursor.ins().ishl_imm_u(index, 3));
        let place = self.cursor.ins().iadd_imm_s(offset, table as i64);
        let (letter, done) = (self.load(types::I64, place, 0), self.new_block());
        let unmade = self.cold_block();
        self.cursor.ins().brif(letter, done, &[letter.into()], unmade, &[]);
        self.switch_to(unmade);
        let made =
            self.call_rust(runtime::letter as *const (), &[code, encoding], Some(types::I64));
        self.cursor.ins().jump(done, &[made.expect("it gives a string").into()]);
        self.switch_to(done);
        self.cursor.func.dfg.append_block_param(done, types::I64)
    }

    /// Lengths, identity and first characters decide most comparisons without a call.
    fn compare_strings(&mut self, wants_equal: bool) -> ir::Value {
        let (a, b) = (self.operand(0), self.operand(1));
        let (lengths, done) = ([self.string_length(a), self.string_length(b)], self.new_block());
        let decide_if = |this: &mut Self, is_decided: ir::Value, are_equal: bool| {
            let known = this.cursor.ins().iconst(types::I8, i64::from(are_equal));
            let next = this.new_block();
            this.cursor.ins().brif(is_decided, done, &[known.into()], next, &[]);
            this.switch_to(next);
        };
        let differ = self.cursor.ins().icmp(IntCC::NotEqual, lengths[0], lengths[1]);
        decide_if(self, differ, false);
        let are_same = self.cursor.ins().icmp(IntCC::Equal, a, b);
        decide_if(self, are_same, true);
        let are_empty = self.cursor.ins().icmp_imm_s(IntCC::Equal, lengths[0], 0);
        decide_if(self, are_empty, true);
        // Whatever their widths, equal characters have equal low bytes, and those come first.
        let firsts = [a, b].map(|text| {
            let chars = self.load(types::I64, text, offset_of!(StringCell, chars));
            self.load_byte(chars, 0)
        });
        let differ = self.cursor.ins().icmp(IntCC::NotEqual, firsts[0], firsts[1]);
        decide_if(self, differ, false);
        self.note_rust_call();
        let are_equal = self.call_rust(runtime::are_equal as *const (), &[a, b], Some(types::I8));
        self.cursor.ins().jump(done, &[are_equal.expect("it gives a flag").into()]);
        self.switch_to(done);
        let are_equal = self.cursor.func.dfg.append_block_param(done, types::I8);
        self.cursor.ins().icmp_imm_u(IntCC::Equal, are_equal, i64::from(wants_equal))
    }
}
