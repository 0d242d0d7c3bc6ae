//! Which sub of a file a name means. The assembler binds by these rules, and listings rely on them.

use crate::SubId;
use hashbrown::{HashMap, HashSet};
use std::hash::Hash;

/// The names of one sub. `N` is any type whose values are equal when their characters are.
pub struct SubNames<'a, N> {
    pub name: N,
    pub subid: N,
    pub hll: N,
    pub namespace: &'a [N],
    pub multi: bool,
    pub outer: Option<SubId>,
}

/// Where several subs share a name, the first one counts.
pub struct SubIndex<N> {
    namespaces: HashMap<Vec<N>, usize>,
    homes: Vec<Home<N>>,
    by_subid: HashMap<N, SubId>,
    by_name: HashMap<N, SubId>,
    /// Each sub is entered with its HLL and without one. A multi is entered as `None`.
    callees: HashMap<(Option<N>, usize, N), Option<SubId>>,
    lexicals: HashSet<(SubId, N)>,
    /// The names that are lexicals anywhere, which spares most calls a walk through outer subs.
    lexical_names: HashSet<N>,
}

/// Where a sub is.
struct Home<N> {
    hll: N,
    namespace: usize,
    outer: Option<SubId>,
}

impl<N> Default for SubIndex<N> {
    fn default() -> Self {
        SubIndex {
            namespaces: HashMap::new(),
            homes: Vec::new(),
            by_subid: HashMap::new(),
            by_name: HashMap::new(),
            callees: HashMap::new(),
            lexicals: HashSet::new(),
            lexical_names: HashSet::new(),
        }
    }
}

impl<N: Copy + Eq + Hash> SubIndex<N> {
    /// Adds the file's next sub.
    pub fn push(&mut self, names: SubNames<N>) {
        let id = SubId(self.homes.len() as u32);
        let next = self.namespaces.len();
        let namespace = *self.namespaces.entry_ref(names.namespace).or_insert(next);
        self.homes.push(Home { hll: names.hll, namespace, outer: names.outer });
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

    pub fn add_lexical(&mut self, sub: SubId, name: N) {
        self.lexicals.insert((sub, name));
        self.lexical_names.insert(name);
    }

    /// A sub, its outer sub, and so on.
    pub fn scopes(&self, sub: SubId) -> impl Iterator<Item = SubId> {
        std::iter::successors(Some(sub), |inner| self.homes[inner.0 as usize].outer)
    }

    /// The sub to which `name()` in `caller` is bound; `None` if it is looked up at each call.
    pub fn callee(&self, caller: SubId, name: N) -> Option<SubId> {
        let Home { hll, namespace, .. } = self.homes[caller.0 as usize];
        let found = |hll| self.callees.get(&(hll, namespace, name));
        let callee = (*found(Some(hll)).or_else(|| found(None))?)?;
        let is_shadowed = self.lexical_names.contains(&name)
            && self.scopes(caller).any(|scope| self.lexicals.contains(&(scope, name)));
        (!is_shadowed).then_some(callee)
    }
}
