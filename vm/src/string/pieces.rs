//! Long text is worked on a piece at a time, so that the budgets see each step and every copy.

use crate::prelude::*;

/// The characters in a piece.
pub(crate) const PIECE: usize = crate::budget::STEP;

impl<'a> Chars<'a> {
    #[inline]
    pub fn pieces(self) -> impl DoubleEndedIterator<Item = Chars<'a>> {
        let piece =
            move |index: usize| self.slice(index * PIECE..self.len().min((index + 1) * PIECE));
        (0..self.len().div_ceil(PIECE)).map(piece)
    }
}

impl Vm {
    /// Gives `work` all of `chars`, and checks the budgets between pieces.
    #[inline(always)]
    pub(crate) fn in_pieces(
        &mut self,
        chars: Chars<'_>,
        mut work: impl FnMut(Chars<'_>),
    ) -> Result<()> {
        self.in_steps(
            chars.len(),
            #[inline(always)]
            |_, range| work(chars.slice(range)),
        )
    }
}

/// Builds a string whose length is not known, in place of a Rust `String`.
#[derive(Default)]
pub(crate) struct Pieces {
    finished: Vec<Str>,
    latest: String,
}

impl Pieces {
    pub fn push_str(&mut self, vm: &mut Vm, text: &str) -> Result<()> {
        self.latest += text;
        self.end_full_piece(vm)
    }

    pub fn push(&mut self, vm: &mut Vm, text: Str) -> Result<()> {
        text.chars().pieces().try_for_each(|piece| {
            self.latest.extend(piece.scalars());
            self.end_full_piece(vm)
        })
    }

    pub fn push_between(&mut self, vm: &mut Vm, quote: &str, text: Str) -> Result<()> {
        self.push_str(vm, quote)?;
        self.push(vm, text)?;
        self.push_str(vm, quote)
    }

    fn end_full_piece(&mut self, vm: &mut Vm) -> Result<()> {
        if self.latest.len() >= PIECE {
            self.finished.push(vm.try_str(&self.latest)?);
            self.latest.clear();
        }
        Ok(())
    }

    /// ASCII if it can be, else UTF-8.
    pub fn finish(self, vm: &mut Vm) -> Result<Str> {
        let last = vm.try_str(&self.latest)?;
        if self.finished.is_empty() {
            return Ok(last);
        }
        vm.concat_all(self.finished.iter().copied().chain([last]))
    }
}

/// Joins what `convert` makes of each piece, given the character before it. A piece ends only at an
/// index that `may_cut` allows.
pub(super) fn convert_pieces(
    vm: &mut Vm,
    text: Str,
    may_cut: impl Fn(usize) -> bool,
    convert: impl Fn(&mut Vm, &str, Option<char>) -> Result<String>,
) -> Result<Str> {
    /// The most that a character and its conversions take.
    const CHARACTER_BYTES: usize = 24;
    let (mut result, mut start, mut before) = (Pieces::default(), 0, None);
    while start < text.len() {
        let mut end = text.len().min(start + PIECE);
        while end < text.len() && !may_cut(end) {
            end += 1;
            vm.claim(CHARACTER_BYTES)?;
        }
        let piece: String = text.chars().slice(start..end).scalars().collect();
        let converted = convert(vm, &piece, before)?;
        result.push_str(vm, &converted)?;
        (start, before) = (end, piece.chars().next_back());
    }
    result.finish(vm)
}
