//! The `lexicals` family of ops. Lowering replaces those whose lexical it can find.

use crate::code::{Routine, Scope};
use crate::prelude::*;

impl Vm {
    /// A lexical that the running sub can see, for `find_name`; null if there is none.
    pub(crate) fn visible_lexical(&mut self, name: Str) -> Pmc {
        match find(self, self.stack.top.scope(self), name) {
            Some(Value::Pmc(pmc)) => pmc,
            _ => Pmc::NULL,
        }
    }

    /// Sets a lexical of the first of `scopes` that has one with this name.
    pub(crate) fn store_in_first(
        &mut self,
        scopes: impl IntoIterator<Item = Scope>,
        name: Str,
        value: Value,
    ) -> Result<()> {
        for scope in scopes {
            if scope.set(self, name, value)? {
                return Ok(());
            }
        }
        raise!(self, ErrorKind::LexNotFound, "Lexical '{name}' not found")
    }
}

fn find(vm: &Vm, innermost: Option<Scope>, name: Str) -> Option<Value> {
    innermost?.chain().find_map(|scope| scope.get(vm, name))
}

/// The scope of the nearest caller that itself declares `name`.
fn dynamic_scope(vm: &Vm, name: Str) -> Option<Scope> {
    let declares =
        |routine: Gc<Routine>| vm[routine].pad.is_some_and(|pad| vm[pad].find(name).is_some());
    vm.frames()
        .skip(1)
        .filter(|frame| frame.routine().is_some_and(declares))
        .find_map(|frame| frame.scope(vm))
}

pub(crate) fn find_lex(vm: &mut Vm, name: Str, want: Type) -> Result<Value> {
    vm.lexical_as(name, find(vm, vm.stack.top.scope(vm), name), want)
}

pub(crate) fn store_lex(vm: &mut Vm, name: Str, value: Value) -> Result<()> {
    let scopes = vm.stack.top.scope(vm).into_iter().flat_map(Scope::chain);
    vm.store_in_first(scopes, name, value)
}

pub(crate) fn find_dynamic_lex(vm: &mut Vm, name: Str) -> Result<Pmc> {
    let found = dynamic_scope(vm, name).and_then(|scope| scope.get(vm, name));
    vm.lexical_as(name, found, Type::Pmc)?.to_pmc(vm)
}

pub(crate) fn store_dynamic_lex(vm: &mut Vm, name: Str, value: Pmc) -> Result<()> {
    let Some(scope) = dynamic_scope(vm, name) else {
        raise!(vm, ErrorKind::LexNotFound, "Lexical '{name}' not found in dynamic scope");
    };
    scope.set(vm, name, value.into()).map(drop)
}

pub(crate) fn find_caller_lex(vm: &mut Vm, name: Str) -> Result<Pmc> {
    let is_set = |value: &Value| !matches!(value, Value::Pmc(pmc) if pmc.is_null());
    let found =
        vm.frames().skip(1).find_map(|frame| find(vm, frame.scope(vm), name).filter(is_set));
    vm.lexical_as(name, found, Type::Pmc)?.to_pmc(vm)
}

pub(crate) fn capture_lex(vm: &mut Vm, sub: Pmc) -> Result<()> {
    let frame = vm.stack.top;
    if sub.kind() == Kind::MultiSub {
        for index in 0..vm.elements(sub)? {
            let candidate = vm.get_keyed(sub, index.into(), Type::Pmc)?.to_pmc(vm)?;
            if let Some(candidate) =
                candidate.as_sub().filter(|sub| vm[sub.routine()].outer == frame.routine())
            {
                vm.set_outer_scope(candidate, frame.scope(vm));
            }
        }
        return Ok(());
    }
    let Some(sub) = vm.built_in_instance(sub).as_sub() else {
        raise!(vm, ErrorKind::InvalidOperation, "Attempting to do sub operation on non-Sub.");
    };
    if vm[sub.routine()].outer.is_some() || !sub.outer(vm).is_null() {
        vm.set_outer_scope(sub, frame.scope(vm));
    }
    Ok(())
}

pub(crate) fn newclosure(vm: &mut Vm, sub: Pmc) -> Result<Pmc> {
    let closure = match sub.as_plain_sub() {
        Some(sub) => sub.duplicate(vm).pmc(),
        None => vm.clone_pmc(sub)?,
    };
    capture_lex(vm, closure)?;
    Ok(closure)
}
