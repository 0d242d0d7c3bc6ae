//! The letters that say how a handle is opened.

use crate::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Mode {
    pub reads: bool,
    pub writes: bool,
    pub appends: bool,
    pub is_pipe: bool,
    pub is_binary: bool,
}

impl Mode {
    /// `None` if it neither reads nor writes. Other letters mean nothing.
    pub fn parse(letters: Str) -> Option<Mode> {
        let has = |letter: u8| letters.chars().iter().any(|code| code == letter.into());
        let mode = Mode {
            reads: has(b'r'),
            writes: has(b'w') || has(b'a'),
            appends: has(b'a'),
            is_pipe: has(b'p'),
            is_binary: has(b'b'),
        };
        (mode.reads || mode.writes).then_some(mode)
    }

    pub fn require(vm: &mut Vm, letters: Str) -> Result<Mode> {
        let Some(mode) = Mode::parse(letters) else {
            raise!(vm, ErrorKind::InvalidOperation, "Invalid mode for file open: '{letters}'");
        };
        Ok(mode)
    }
}
