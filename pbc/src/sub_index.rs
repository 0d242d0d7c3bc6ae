//! Which sub of a file a name means. The assembler binds by these rules, and listings rely on them.

use crate::SubId;
use hashbrown::HashMap;
use std::hash::Hash;

/// The names of one sub. `N` is any type whose values are equal when their characters are.
pub struct SubNames<'a, N> {
    pub name: N,
    pub subid: N,
    pub hll: N,
    pub namespace: &'a [N],
    pub multi: bool,
}

/// Where several subs share a name, the first one counts.
pub struct SubIndex<N> {
    namespaces: HashMap<Vec<N>, usize>,
    /// The HLL and namespace number of each sub.
    homes: Vec<(N, usize)>,
    by_subid: HashMap<N, SubId>,
    by_name: HashMap<N, SubId>,
    /// Each sub is entered with its HLL and without one. A multi is entered as `None`.
    callees: HashMap<(Option<N>, usize, N), Option<SubId>>,
}

impl<N> Default for SubIndex<N> {
    fn default() -> Self {
        SubIndex {
            namespaces: HashMap::new(),
            homes: Vec::new(),
            by_subid: HashMap::new(),
            by_name: HashMap::new(),
            callees: HashMap::new(),
        }
    }
}

impl<N: Copy + Eq + Hash> SubIndex<N> {
    /// Adds the file's next sub.
    pub fn push(&mut self, names: SubNames<N>) {
        let id = SubId(self.homes.len() as u32);
        let next = self.namespaces.len();
        let namespace = *self.namespaces.entry_ref(names.namespace).or_insert(next);
        self.homes.push((names.hll, namespace));
        self.by_subid.entry(names.subid).or_insert(id);
        self.by_name.entry(names.name).or_insert(id);
        for hll in [Some(names.hll), None] {
            self.callees
                .entry((hll, namespace, names.name))
                .or_insert((!names.multi).then_some(id));
        }
    }

    /// The sub that `:outer(name)` and `.const 'Sub' x = name` mean.
    pub fn named(&self, name: N) -> Option<SubId> {
        self.by_subid.get(&name).or_else(|| self.by_name.get(&name)).copied()
    }

    /// The sub to which `name()` in `caller` is bound, unless a lexical has that name.
    pub fn callee(&self, caller: SubId, name: N) -> Option<SubId> {
        let (hll, namespace) = self.homes[caller.0 as usize];
        *[Some(hll), None].into_iter().find_map(|hll| self.callees.get(&(hll, namespace, name)))?
    }
}
