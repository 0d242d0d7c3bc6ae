//! What a listing calls each register.

use super::Listing;
use crate::{Register, Sub, Type};
use hashbrown::{HashMap, HashSet};

pub(super) struct RegisterNames {
    names: HashMap<Register, String>,
    /// The named registers that are not parameters, in order.
    pub locals: Vec<Register>,
}

impl RegisterNames {
    /// Keeps the source's names where they are safe. `.param` needs a name, so each of `params`
    /// gets one, and `invocant` is `self`.
    pub(super) fn new(
        listing: &Listing,
        sub: &Sub,
        invocant: Option<Register>,
        params: &[Register],
    ) -> Self {
        let mut names: HashMap<_, _> =
            invocant.map(|own| (own, "self".to_owned())).into_iter().collect();
        let mut taken: HashSet<&str> =
            HashSet::from(["self", "goto", "int", "num", "string", "pmc"]);
        let is_param: HashSet<Register> = params.iter().copied().collect();
        let mut locals = Vec::new();
        for variable in &sub.variables {
            let name = listing.module.text(variable.name);
            let is_safe = is_identifier(name) && !listing.mnemonics.contains(name);
            if is_safe && !names.contains_key(&variable.register) && taken.insert(name) {
                names.insert(variable.register, name.to_owned());
                locals.extend(Some(variable.register).filter(|local| !is_param.contains(local)));
            }
        }
        for &param in params {
            let mut name = format!("param_{}{}", param.ty.letter(), param.index);
            while taken.contains(name.as_str()) {
                name.push('_');
            }
            names.entry(param).or_insert(name);
        }
        RegisterNames { names, locals }
    }

    pub(super) fn get(&self, register: Register) -> String {
        let numbered = || format!("${}{}", register.ty.letter(), register.index);
        self.names.get(&register).cloned().unwrap_or_else(numbered)
    }
}

/// Whether a word is an identifier that cannot be taken for a label such as `L7` or a register.
fn is_identifier(word: &str) -> bool {
    let mut chars = word.chars();
    let Some(first) = chars.next() else { return false };
    let is_numbered = (first == 'L' || Type::ALL.iter().any(|ty| ty.letter() == first))
        && word.len() > 1
        && chars.all(|c| c.is_ascii_digit());
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '@';
    word.chars().all(is_allowed) && !first.is_ascii_digit() && !is_numbered
}
