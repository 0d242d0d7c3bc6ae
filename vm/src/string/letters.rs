//! The strings of one character below 256. Each is made once, so scanning text allocates nothing.

use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Letters {
    /// By encoding and then character. Native code points into it, so it never moves.
    table: Option<Box<[Str]>>,
    made: Vec<Str>,
}
impl_trace!(Letters { made } ignoring { table });

impl Letters {
    pub const PER_ENCODING: usize = 256;

    #[inline(always)]
    pub fn table(&mut self) -> &mut [Str] {
        self.table.get_or_insert_with(|| {
            vec![Str::NULL; Encoding::ALL.len() * Letters::PER_ENCODING].into()
        })
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn letter(&mut self, code: u8, encoding: Encoding) -> Str {
        let index = encoding as usize * Letters::PER_ENCODING + usize::from(code);
        self.letters.table()[index].non_null().unwrap_or_else(|| {
            std::hint::cold_path();
            let letter = self.str_from_chars(Chars::Narrow(&[code]), encoding);
            self.letters.table()[index] = letter;
            self.letters.made.push(letter);
            letter
        })
    }
}
