//! The texts being assembled, and places in them.

use crate::{Source, names::Name};

/// A stretch of one line of a source.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// An index into [`Sources::files`].
    pub file: u32,
    /// How the text came to be read: 0, or what [`Sources::enter`] returned.
    pub origin: u32,
    pub line: u32,
    pub start: u32,
    pub end: u32,
}

/// A macro call or an `.include`.
#[derive(Clone, Copy)]
pub struct Origin {
    pub at: Place,
    pub macro_name: Option<Name>,
}

#[derive(Default)]
pub struct Sources {
    pub files: Vec<Source>,
    origins: Vec<Origin>,
}

impl Sources {
    pub fn file(&self, place: Place) -> &Source {
        &self.files[place.file as usize]
    }

    pub fn enter(&mut self, origin: Origin) -> u32 {
        self.origins.push(origin);
        self.origins.len() as u32
    }

    /// The macro calls and includes that led to `place`, innermost first.
    pub fn chain(&self, place: Place) -> impl Iterator<Item = Origin> {
        let origin = |place: Place| Some(self.origins[place.origin.checked_sub(1)? as usize]);
        std::iter::successors(origin(place), move |inner| origin(inner.at))
    }
}
