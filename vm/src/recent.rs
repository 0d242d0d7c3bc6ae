//! Answers to recent look-ups by name, for the places that have no inline cache or overflow theirs.
//!
//! A question is two addresses. Each collection forgets every answer, so an address is never reused
//! meanwhile and nothing here is traced. So does `Vm::invalidate_caches`.

use crate::prelude::*;
use crate::types::objects::Class;

const PLACE_BITS: u32 = 8;

/// What is asked about, and the identity of the name.
pub(crate) type Question = (usize, usize);

pub(crate) struct Answers<T> {
    /// Empty until an answer is noted.
    places: Vec<Option<(Question, T)>>,
}

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Answers { places: Vec::new() }
    }
}

#[inline(always)]
fn place_of((subject, name): Question) -> usize {
    let mixed = (subject as u64).rotate_left(24) ^ name as u64;
    (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - PLACE_BITS)) as usize
}

impl<T: Copy> Answers<T> {
    #[inline(always)]
    pub fn get(&self, question: Question) -> Option<T> {
        let (asked, answer) = (*self.places.get(place_of(question))?)?;
        (asked == question).then_some(answer)
    }

    pub fn note(&mut self, question: Question, answer: T) {
        self.places.resize(1 << PLACE_BITS, None);
        self.places[place_of(question)] = Some((question, answer));
    }
}

#[derive(Default)]
pub(crate) struct Recent {
    /// By the namespace that the name starts from.
    pub classes: Answers<Gc<Class>>,
    /// The built-in type with a name, if there is one.
    pub kinds: Answers<Option<Kind>>,
    /// By the invocant's shape.
    pub methods: Answers<Pmc>,
    /// What `find_method` gave, by class, and the generation of classes in which it did.
    pub found_methods: Answers<(Pmc, u64)>,
    /// Whether a built-in type `does` an interface.
    pub interfaces: Answers<bool>,
}

impl Recent {
    pub fn forget(&mut self) {
        self.classes.places.clear();
        self.kinds.places.clear();
        self.methods.places.clear();
        self.found_methods.places.clear();
        self.interfaces.places.clear();
    }
}
