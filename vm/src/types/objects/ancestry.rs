//! Parents, and the C3 order of ancestors.

use super::Class;
use crate::prelude::*;
use foldhash::HashMap;

/// The most ancestors that a class may have.
const MAX_ANCESTORS: usize = 1000;

/// Merges lists into one that keeps the order of each, preferring the earlier lists.
fn merge<T: Copy + Eq + std::hash::Hash>(mut lists: Vec<&[T]>) -> Option<Vec<T>> {
    let mut waiting: HashMap<T, usize> = HashMap::default();
    for &item in lists.iter().flat_map(|list| list.iter().skip(1)) {
        *waiting.entry(item).or_default() += 1;
    }
    let mut merged = Vec::new();
    loop {
        lists.retain(|list| !list.is_empty());
        if lists.is_empty() {
            return Some(merged);
        }
        let is_free = |head: &T| waiting.get(head).is_none_or(|&count| count == 0);
        let next = lists.iter().map(|list| list[0]).find(is_free)?;
        for list in lists.iter_mut().filter(|list| list[0] == next) {
            *list = &list[1..];
            if let Some(count) = list.first().and_then(|head| waiting.get_mut(head)) {
                *count -= 1;
            }
        }
        merged.push(next);
    }
}

impl Vm {
    /// The class and its ancestors, nearest first.
    #[inline]
    pub(super) fn order(&mut self, class: Gc<Class>) -> &[Gc<Class>] {
        if self.is_out_of_order(class) {
            self.reorder(class);
        }
        &self[class].order
    }

    #[inline]
    fn is_out_of_order(&self, class: Gc<Class>) -> bool {
        self[class].ordered_at != self[self[class].registry].hierarchy
    }

    /// Catches up with changes to the parents of ancestors. A class whose order they made impossible
    /// keeps the one it had.
    #[cold]
    fn reorder(&mut self, class: Gc<Class>) {
        let hierarchy = self[self[class].registry].hierarchy;
        let mut pending = vec![(class, false)];
        while let Some((class, has_ordered_parents)) = pending.pop() {
            if has_ordered_parents {
                if let Ok(order) = self.linearize(class, &self[class].parents) {
                    self[class].order = order;
                }
            } else if self.is_out_of_order(class) {
                self[class].ordered_at = hierarchy;
                pending.push((class, true));
                pending.extend(self[class].parents.iter().map(|&parent| (parent, false)));
            }
        }
    }

    fn linearize(
        &self,
        class: Gc<Class>,
        parents: &[Gc<Class>],
    ) -> std::result::Result<Vec<Gc<Class>>, String> {
        let orders = parents.iter().map(|&parent| &self[parent].order[..]);
        let Some(mut order) = merge(orders.chain([parents]).collect()) else {
            return Err("Could not build C3 linearization: ambiguous hierarchy".into());
        };
        if order.len() > MAX_ANCESTORS {
            return Err(format!("a class cannot have more than {MAX_ANCESTORS} ancestors"));
        }
        order.insert(0, class);
        Ok(order)
    }

    pub(super) fn inherits(&mut self, class: Gc<Class>, ancestor: Gc<Class>) -> bool {
        self.order(class).contains(&ancestor)
    }

    pub(crate) fn add_parent(&mut self, class: Gc<Class>, parent: Pmc) -> Result<()> {
        self.check_unused(class)?;
        let name = self[class].full_name;
        let Some(parent) = self.as_class(parent).filter(|_| parent.kind() != Kind::Role) else {
            let parent = self.get_string(parent)?;
            raise!(
                self,
                ErrorKind::InvalidOperation,
                "Parent '{parent}' of '{name}' isn't a Class"
            );
        };
        let parent_name = self[parent].full_name;
        let problem = if parent == class {
            "Can't be own parent".into()
        } else if self[class].parents.contains(&parent) {
            format!(
                "The class '{name}' already has a parent class '{parent_name}'. \
                 It may have been supplied by a role"
            )
        } else if self.inherits(parent, class) {
            format!("Loop in class hierarchy: '{name}' is an ancestor of '{parent_name}'")
        } else {
            self[parent].has_subclasses = true;
            let parents = [&self[class].parents[..], &[parent]].concat();
            return self.set_parents(class, parents);
        };
        Err(self.error(ErrorKind::InvalidOperation, problem))
    }

    pub(crate) fn remove_parent(&mut self, class: Gc<Class>, parent: Pmc) -> Result<()> {
        self.check_unused(class)?;
        let (parent, mut parents) = (self.class_body(parent)?, self[class].parents.clone());
        if parents.extract_if(.., |&mut present| present == parent).count() == 0 {
            raise!(self, ErrorKind::InvalidOperation, "Can't remove_parent: is not a parent");
        }
        self.set_parents(class, parents)
    }

    pub(super) fn set_parents(&mut self, class: Gc<Class>, parents: Vec<Gc<Class>>) -> Result<()> {
        self.order(class);
        let order = self.linearize(class, &parents);
        self[class].order = order.map_err(|problem| self.error(ErrorKind::IllInherit, problem))?;
        self[class].parents = parents;
        if self[class].has_subclasses {
            let registry = self[class].registry;
            self[registry].hierarchy += 1;
        }
        if self[class].is_consulted {
            self.note_new_meaning();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::merge;

    #[test]
    fn merge_keeps_the_order_of_every_list() {
        let lists: Vec<&[u8]> = vec![b"BDEO", b"CDFO", b"BC"];
        assert_eq!(merge(lists).as_deref(), Some(&b"BCDEFO"[..]));
    }

    #[test]
    fn merge_refuses_lists_that_disagree() {
        let lists: Vec<&[u8]> = vec![b"AXY", b"BYX", b"AB"];
        assert_eq!(merge(lists), None);
    }
}
