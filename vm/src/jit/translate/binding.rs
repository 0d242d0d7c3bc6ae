//! Binds arguments and results while translating, so that names, defaults and slurps cost nothing.

use super::Translator;
use super::memory::{LIST_SHAPE, word};
use super::state::{Object, Val};
use crate::call::{Role, Signature, SignatureId, Source, match_values};
use crate::code::Call;
use crate::heap::ArrayCell;
use crate::jit::exit::Holder;
use crate::prelude::*;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, types};

const LONGEST_UNALLOCATED_ARRAY: usize = ArrayCell::INLINE_BYTES / 8;

/// A value that is passed.
#[derive(Clone, Copy)]
pub(super) struct Passed {
    pub val: Val,
    pub ty: Type,
    pub name: Option<Str>,
}

impl Translator<'_> {
    /// The arguments in the order in which they were written, before any flattening.
    pub(super) fn original_arguments(&self, call: Call) -> Vec<Passed> {
        let position = |index: usize| match call.closed {
            Some(plan) => plan
                .sources
                .iter()
                .position(|&source| source == Source::Passed(index as u32))
                .unwrap_or(index),
            None => index,
        };
        let name = |index: usize| call.args.entries.get(index).and_then(|entry| entry.name);
        let count =
            if call.closed.is_some() { call.args.entries.len() } else { self.inputs().len() - 1 };
        (0..count)
            .map(|index| Passed {
                val: self.input(1 + position(index)),
                ty: self.input_type(1 + position(index)),
                name: name(index),
            })
            .collect()
    }

    /// The arguments, with a `:flat` array spread to its expected length. Unless `emits`, those
    /// items are only stand-ins.
    pub(super) fn spread_arguments(&mut self, call: Call, emits: bool) -> Option<Vec<Passed>> {
        if call.args.id == SignatureId::BUFFERED {
            return None;
        }
        let (mut args, mut has_spread) = (Vec::new(), false);
        for (arg, entry) in self.original_arguments(call).into_iter().zip(&call.args.entries) {
            let item = |val: Val| Passed { val, ty: Type::Pmc, name: None };
            let (seen, is_first) = (self.observation(), !has_spread);
            has_spread |= entry.role == Role::Flat;
            match (entry.role, arg.val) {
                (Role::Required, _) => args.push(arg),
                (Role::Flat, Val::Object(id))
                    if let Object::Holder(Holder::List, items) = &self.state.objects[id] =>
                {
                    args.extend(items.iter().copied().map(item))
                }
                (Role::Flat, _)
                    if is_first
                        && seen.shapes[0] == LIST_SHAPE
                        && usize::from(seen.flat_length) <= LONGEST_UNALLOCATED_ARRAY =>
                {
                    if !emits {
                        args.extend((0..seen.flat_length).map(|_| item(Val::Const(0))));
                        continue;
                    }
                    let (_, [first, length]) = self.elements(arg.val, LIST_SHAPE);
                    let is_as_seen = self.cursor.ins().icmp_imm_s(
                        IntCC::Equal,
                        length,
                        i64::from(seen.flat_length),
                    );
                    self.guard(is_as_seen);
                    args.extend(
                        (0..seen.flat_length.into())
                            .map(|index| item(self.load(types::I64, first, word(index)).into())),
                    );
                }
                _ => return None,
            }
        }
        Some(args)
    }

    /// Where each of `wanted` gets its value, if binding has an inline form.
    pub(super) fn sources(&self, passed: &[Passed], wanted: Signature) -> Option<Vec<Source>> {
        self.match_passed(passed, wanted).filter(|(_, fits)| *fits).map(|(sources, _)| sources)
    }

    /// Also says whether the counts fit.
    pub(super) fn match_passed(
        &self,
        passed: &[Passed],
        wanted: Signature,
    ) -> Option<(Vec<Source>, bool)> {
        let names: Vec<Str> = passed.iter().filter_map(|value| value.name).collect();
        let (mut sources, positionals) = (Vec::new(), passed.len() - names.len());
        let fits =
            match_values(&wanted.entries, positionals, names.into_iter(), &mut sources).is_none();
        let is_inline = sources.iter().zip(&wanted.entries).all(|(source, entry)| match *source {
            Source::Passed(index) => {
                self.can_convert(passed[index as usize].val, passed[index as usize].ty, entry.ty)
            }
            Source::Constant(_) => true,
            Source::Slurp(from) => {
                !self.vm.has_hll_maps && positionals - from as usize <= LONGEST_UNALLOCATED_ARRAY
            }
            Source::SlurpNamed | Source::All => false,
        });
        is_inline.then_some((sources, fits))
    }

    pub(super) fn bind(
        &mut self,
        passed: &[Passed],
        sources: &[Source],
        wanted: Signature,
    ) -> Vec<Val> {
        let bind_one = |(source, entry): (&Source, &crate::call::Entry)| match *source {
            Source::Passed(index) => {
                self.convert(passed[index as usize].val, passed[index as usize].ty, entry.ty)
            }
            Source::Slurp(from) => {
                let rest = passed[from as usize..].iter().filter(|value| value.name.is_none());
                let items =
                    rest.map(|value| self.convert(value.val, value.ty, Type::Pmc)).collect();
                self.state.add_object(Object::Holder(Holder::List, items))
            }
            Source::Constant(bits) => Val::Const(bits.into()),
            Source::SlurpNamed | Source::All => unreachable!("these have no inline form"),
        };
        sources.iter().zip(&wanted.entries).map(bind_one).collect()
    }
}
