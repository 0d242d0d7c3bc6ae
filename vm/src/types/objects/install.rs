//! Puts each sub of a newly linked module where its flags say.

use super::collections::Table;
use crate::code::Unit;
use crate::prelude::*;
use conure_pbc::{ConstantId, SubId};

/// The two tables that a class takes from its namespace.
#[derive(Clone, Copy)]
enum Member {
    Method,
    Override,
}

fn text(vm: &mut Vm, unit: Gc<Unit>, id: ConstantId) -> Result<Str> {
    vm.constant(unit, id)?.to_str(vm)
}

impl Vm {
    /// Stores a newly linked sub as its flags say, and gives its namespace and its HLL's root
    /// namespace.
    pub(crate) fn install_sub(
        &mut self,
        unit: Gc<Unit>,
        id: SubId,
        sub: Pmc,
    ) -> Result<(Pmc, Pmc)> {
        let module = self[unit].module.clone();
        let definition = module.sub(id);

        let (namespace, hll) = self.declared_namespace(unit, definition)?;
        let signature = definition.multi.as_ref();
        let signature =
            signature.map(|types| self.declared_signature(unit, types, hll)).transpose()?;
        // A candidate joins the multi that is already there; any other sub replaces what is there.
        let merged = |vm: &mut Vm, name: Str, present: Pmc| match &signature {
            Some(signature) => vm.join_multi(name, present, sub, signature.clone()),
            None => sub,
        };

        if let Some(name) = definition.nsentry.or(signature.as_ref().map(|_| definition.name)) {
            let name = text(self, unit, name)?;
            let present = self.find_global(namespace, name);
            let value = merged(self, name, present);
            self.store_global(namespace, name, value)?;
        }
        let method = definition.method.filter(|_| !definition.flags.anon);
        for (member, name) in [(Member::Method, method), (Member::Override, definition.vtable)] {
            if let Some(name) = name {
                let name = text(self, unit, name)?;
                let present = self.members(namespace, member)?.get(&name).copied();
                let value = merged(self, name, present.unwrap_or_default());
                self.store_member(namespace, member, name, value)?;
            }
        }
        Ok((namespace, hll))
    }

    /// Takes a unit's subs out of their multis, so that linking them again does not double them.
    pub(crate) fn withdraw_candidates(&mut self, unit: Gc<Unit>) -> Result<()> {
        let module = self[unit].module.clone();
        for (index, definition) in module.subs.iter().enumerate() {
            if definition.multi.is_none() {
                continue;
            }
            let sub = self[unit].subs[index];
            let (namespace, _) = self.declared_namespace(unit, definition)?;
            let name = text(self, unit, definition.nsentry.unwrap_or(definition.name))?;
            let global = self.find_global(namespace, name);
            self.leave_multi(global, sub);
            for (member, name) in
                [(Member::Method, definition.method), (Member::Override, definition.vtable)]
            {
                let Some(name) = name else { continue };
                let name = text(self, unit, name)?;
                let present = self.members(namespace, member)?.get(&name).copied();
                self.leave_multi(present.unwrap_or_default(), sub);
            }
        }
        Ok(())
    }

    /// A sub's namespace, and its HLL's root namespace.
    fn declared_namespace(
        &mut self,
        unit: Gc<Unit>,
        definition: &conure_pbc::Sub,
    ) -> Result<(Pmc, Pmc)> {
        let hll_name = text(self, unit, definition.hll)?;
        let hll = self.hll_namespace(hll_name)?;
        let mut namespace = hll;
        for &part in &definition.namespace {
            let name = text(self, unit, part)?;
            namespace = self.make_child(namespace, name)?;
        }
        Ok((namespace, hll))
    }

    fn members(&mut self, namespace: Pmc, member: Member) -> Result<&mut Table<Pmc>> {
        let body = self.namespace_body(namespace)?;
        Ok(match (self[body].class, member) {
            (Some(class), Member::Method) => &mut self[class].methods,
            (Some(class), Member::Override) => &mut self[class].overrides,
            (None, Member::Method) => &mut self[body].methods,
            (None, Member::Override) => &mut self[body].overrides,
        })
    }

    fn store_member(&mut self, namespace: Pmc, member: Member, name: Str, sub: Pmc) -> Result<()> {
        let body = self.namespace_body(namespace)?;
        match (self[body].class, member) {
            (Some(class), Member::Method) => self.replace_method(class, name, sub),
            (Some(class), Member::Override) => self.replace_override(class, name, sub),
            (None, _) => drop(self.members(namespace, member)?.insert(name, sub)),
        }
        Ok(())
    }
}
