//! Key: a chain of PMCs, each of which holds one part of a key such as `['a'; 1]`.

use super::{body_of, unsupported};
use crate::pmc::Access;
use crate::prelude::*;
use crate::string::Pieces;

#[derive(Clone, Copy)]
enum Part {
    Unset,
    Value(Value),
    /// Names a register, for tools that show code. It has no value.
    Register(char, i64),
}

/// A chain never loops.
#[derive(Clone, Copy)]
pub(super) struct Link {
    part: Part,
    /// The Key that holds the next part, and the body that it had when it joined.
    pub next: Option<(Pmc, Gc<Link>)>,
}

impl Trace for Link {
    fn trace(&self, tracer: &mut Tracer) {
        if let Part::Value(value) = self.part {
            value.trace(tracer);
        }
        self.next.trace(tracer);
    }
}

impl Link {
    #[inline]
    pub fn value(&self) -> Value {
        match self.part {
            Part::Value(value) => value,
            Part::Unset | Part::Register(..) => Str::NULL.into(),
        }
    }
}

fn chain(vm: &Vm, first: Gc<Link>) -> impl Iterator<Item = Gc<Link>> {
    std::iter::successors(Some(first), |&link| vm[link].next.map(|(_, next)| next))
}

fn prepend(vm: &mut Vm, part: Part, next: Option<(Pmc, Gc<Link>)>) -> Option<(Pmc, Gc<Link>)> {
    let link = vm.manage(Link { part, next });
    Some((vm.new_boxed(Kind::Key, link), link))
}

/// A key that changes may name something else.
fn edit(vm: &mut Vm, link: Gc<Link>) -> &mut Link {
    vm.recent.forget();
    &mut vm[link]
}

impl Pmc {
    /// The identity of a Key's parts, which stays with them if the PMC becomes something else.
    #[inline(always)]
    pub(crate) fn key_address(self) -> Option<usize> {
        self.data::<Link>().map(|link| link.cell().address())
    }
}

impl Vm {
    /// A Key with these parts, of which there is at least one.
    pub(crate) fn new_key(&mut self, parts: &[Value]) -> Pmc {
        let first =
            parts.iter().rfold(None, |next, &value| prepend(self, Part::Value(value), next));
        first.map_or(Pmc::NULL, |(key, _)| key)
    }

    /// The parts of a Key; `None` for any other PMC.
    pub(crate) fn key_parts(&self, key: Pmc) -> Option<Vec<Value>> {
        self.key_values(key).map(Iterator::collect)
    }

    pub(crate) fn key_values(&self, key: Pmc) -> Option<impl Iterator<Item = Value>> {
        Some(chain(self, key.data()?).map(|link| self[link].value()))
    }
}

pub(crate) struct KeyType;

/// The first part, converted.
fn first_part<T: crate::value::Register>(vm: &mut Vm, this: Pmc) -> Result<T> {
    let link = body_of::<Link>(vm, this)?;
    match vm[link].value() {
        value @ Value::Pmc(_) => vm.descend(|vm| T::from_value(vm, value)),
        value => T::from_value(vm, value),
    }
}

fn parts(vm: &mut Vm, this: Pmc) -> Result<Vec<Part>> {
    let first = body_of::<Link>(vm, this)?;
    Ok(chain(vm, first).map(|link| vm[link].part).collect())
}

impl PmcType for KeyType {
    fn methods(&self) -> &'static [Method] {
        methods![set_register]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, Link { part: Part::Unset, next: None }))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let first = parts(vm, this)?.into_iter().rfold(None, |next, part| prepend(vm, part, next));
        Ok(first.map_or(Pmc::NULL, |(key, _)| key))
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        first_part(vm, this)
    }

    fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
        first_part(vm, this)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(first_part::<Str>(vm, this)?.non_null().unwrap_or_else(|| vm.empty_str()))
    }

    fn get_repr(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let mut out = Pieces::default();
        out.push_str(vm, "[ ")?;
        for (index, part) in parts(vm, this)?.into_iter().enumerate() {
            out.push_str(vm, if index == 0 { "" } else { " ; " })?;
            match part {
                Part::Unset => out.push_str(vm, "Key type unknown"),
                Part::Value(Value::Int(int)) => out.push_str(vm, &int.to_string()),
                Part::Value(value) => {
                    value.to_str(vm).and_then(|text| out.push_between(vm, "'", text))
                }
                Part::Register(letter, number) => out.push_str(vm, &format!("{letter}{number}")),
            }?;
        }
        out.push_str(vm, " ]")?;
        out.finish(vm)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        if matches!(value, Value::Num(_) | Value::Pmc(_)) {
            return unsupported(vm, this, Access::SetNative(value.ty()));
        }
        let link = body_of::<Link>(vm, this)?;
        edit(vm, link).part = Part::Value(value);
        Ok(())
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let first = body_of::<Link>(vm, this)?;
        Ok(chain(vm, first).count() as i64)
    }

    /// One part, as a Key of its own.
    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, _: Type) -> Result<Value> {
        let (index, first) = (key.to_int(vm)?, body_of::<Link>(vm, this)?);
        let link = usize::try_from(index).ok().and_then(|index| chain(vm, first).nth(index));
        let Some(link) = link else { raise!(vm, ErrorKind::OutOfBounds, "index out of bounds") };
        Ok(vm.new_data(Kind::Key, Link { part: vm[link].part, next: None }).into())
    }

    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let Value::Pmc(key) = value else { return unsupported(vm, this, Access::Push(value.ty())) };
        let Some(link) = key.data::<Link>() else {
            raise!(vm, ErrorKind::InvalidOperation, "Can only push another Key onto a Key PMC.");
        };
        let first = body_of::<Link>(vm, this)?;
        let last = chain(vm, first).last().unwrap_or(first);
        if chain(vm, link).last() == Some(last) {
            raise!(vm, ErrorKind::InvalidOperation, "cannot push a Key onto itself");
        }
        edit(vm, last).next = Some((key, link));
        Ok(())
    }

    /// The Key that holds the next part, or null. This one does not change.
    fn shift(&self, vm: &mut Vm, this: Pmc, _: Type) -> Result<Value> {
        let link = body_of::<Link>(vm, this)?;
        Ok(vm[link].next.map_or(Pmc::NULL, |(key, _)| key).into())
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        Ok(vm.key_parts(this).unwrap_or_default())
    }

    fn thaw(&self, vm: &mut Vm, _: Kind, fields: &mut Fields) -> Result<Pmc> {
        let parts = (0..fields.len().max(1)).map(|_| fields.value(vm));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        Ok(vm.new_key(&parts))
    }
}

/// `flag` is 1 for an int register, 4 for a string register and 8 for a PMC register.
fn set_register(vm: &mut Vm, this: Pmc, number: i64, flag: i64) -> Result<()> {
    vm.check_writable(this, "set_register")?;
    let link = body_of::<Link>(vm, this)?;
    edit(vm, link).part = match flag {
        1 => Part::Register('I', number),
        4 => Part::Register('S', number),
        8 => Part::Register('P', number),
        _ => Part::Unset,
    };
    Ok(())
}
