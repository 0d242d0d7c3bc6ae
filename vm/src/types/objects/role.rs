//! Composing roles into classes and other roles, and `does`.

use super::Class;
use super::collections::Table;
use crate::prelude::*;

impl Vm {
    /// Copies a role's methods, but for those in the array `excluded`. The hash `aliases` gives
    /// some a second name. Either may be null. A conflict changes nothing.
    pub(crate) fn add_role(
        &mut self,
        class: Gc<Class>,
        role: Pmc,
        excluded: Pmc,
        aliases: Pmc,
    ) -> Result<()> {
        let role = self.class_body(role)?;
        if role == class || self[class].roles.contains(&role) {
            return Ok(());
        }
        let mut left_out = Vec::new();
        for list in [excluded, self[class].resolved_methods] {
            left_out.extend(
                list.non_null()
                    .map(|list| self.strings_of(list))
                    .transpose()?
                    .into_iter()
                    .flatten(),
            );
        }
        let mut incoming = Table::default();
        for (name, method) in self[role].methods.clone() {
            let alias =
                aliases.non_null().map(|aliases| self.item_of(aliases, name.into())).transpose()?;
            let alias =
                alias.and_then(Pmc::non_null).map(|alias| self.get_string(alias)).transpose()?;
            for name in (!left_out.contains(&name)).then_some(name).into_iter().chain(alias) {
                let present = self[class].methods.get(&name).copied();
                let rivals = [
                    present.filter(|sub| sub.kind() != Kind::MultiSub),
                    incoming.insert(name, method),
                ];
                if rivals.into_iter().flatten().any(|rival| rival != method) {
                    raise!(
                        self,
                        ErrorKind::RoleCompositionMethodConflict,
                        "A conflict occurred during role composition due to method '{name}'"
                    );
                }
            }
        }
        for (name, method) in incoming {
            match self[class].methods.get(&name).copied() {
                Some(multi) if multi != method => {
                    let is_multi = method.kind() == Kind::MultiSub;
                    for sub in if is_multi { self.items_of(method)? } else { vec![method] } {
                        self.push(multi, sub.into())?;
                    }
                }
                _ => self.replace_method(class, name, method),
            }
        }
        for role in [vec![role], self[role].roles.clone()].concat() {
            if role != class && !self[class].roles.contains(&role) {
                self[class].roles.push(role);
            }
        }
        Ok(())
    }

    /// Whether the class or an ancestor has this role, provides this interface, or is this class.
    pub(super) fn class_does(&mut self, class: Gc<Class>, wanted: Value) -> Result<bool> {
        let name = match wanted {
            Value::Pmc(pmc) => pmc.str(),
            _ => Some(wanted.to_str(self)?),
        };
        self.order(class);
        let answers_to_name = |&ancestor: &Gc<Class>| {
            let Some(name) = name.filter(|name| !name.is_empty()) else { return false };
            let interfaces =
                self[ancestor].built_in.map_or(&[][..], |kind| kind.vtable().provides());
            interfaces.iter().any(|&interface| name == interface)
                || self[ancestor].roles.iter().any(|&role| self[role].name == name)
        };
        if self[class].order.iter().any(answers_to_name) {
            return Ok(true);
        }
        let Some(wanted) = self.find_class(wanted)? else { return Ok(false) };
        let mut order = self[class].order.iter();
        Ok(order.any(|&ancestor| ancestor == wanted || self[ancestor].roles.contains(&wanted)))
    }
}
