//! Keyed access with a Key PMC, whose parts lead through nested aggregates.

use super::absent;
use super::key::Link;
use crate::heap::Shape;
use crate::prelude::*;

/// A type hands its keyed entries to this when the key is a Key, and is called back with one part.
#[derive(Clone, Copy)]
pub(crate) struct Path(Gc<Link>);

/// Where a path leads.
enum End {
    /// To the last part, or to the rest of the Key for an aggregate that follows keys its own way.
    At(Pmc, Value),
    /// To a null element of this aggregate, before the last part.
    Gap(Pmc),
}

impl Path {
    #[inline(always)]
    pub fn of(key: Value) -> Option<Path> {
        match key {
            Value::Pmc(pmc) if pmc.kind() == Kind::Key => pmc.data().map(Path),
            _ => None,
        }
    }

    #[inline]
    fn follow(self, vm: &mut Vm, mut aggregate: Pmc) -> Result<End> {
        let mut link = self.0;
        loop {
            let mut part = vm[link].value();
            if Path::of(part).is_some() {
                part = single_part(vm, part)?;
            }
            let Some((rest, next)) = vm[link].next else { return Ok(End::At(aggregate, part)) };
            let inner = match element(aggregate, part) {
                Some(inner) => inner,
                None => vm.get_keyed(aggregate, part, Type::Pmc)?.to_pmc(vm)?,
            };
            if inner.is_null() {
                return Ok(End::Gap(aggregate));
            }
            if holds_native_values(inner.kind()) {
                let index = vm[next].value();
                return Ok(End::At(inner, index));
            }
            if !takes_parts(inner.kind()) {
                return Ok(End::At(inner, rest.into()));
            }
            (aggregate, link) = (inner, next);
        }
    }

    /// Applies `access` where the path ends, or gives the aggregate that has a gap.
    #[inline]
    fn apply<T>(
        self,
        vm: &mut Vm,
        this: Pmc,
        access: impl FnOnce(&mut Vm, Pmc, Value) -> Result<T>,
    ) -> Result<std::result::Result<T, Pmc>> {
        Ok(match self.follow(vm, this)? {
            End::At(aggregate, key @ Value::Pmc(_)) => {
                Ok(vm.descend(|vm| access(vm, aggregate, key))?)
            }
            End::At(aggregate, key) => Ok(access(vm, aggregate, key)?),
            End::Gap(aggregate) => Err(aggregate),
        })
    }

    pub fn get(self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        let value =
            self.apply(vm, this, |vm, aggregate, key| vm.get_keyed(aggregate, key, want))?;
        Ok(value.unwrap_or_else(|_| absent(vm, want)))
    }

    pub fn set(self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let outcome =
            self.apply(vm, this, |vm, aggregate, key| vm.set_keyed(aggregate, key, value));
        outcome?.or_else(|holder| {
            let what = if holder.array::<Pmc>().is_some() { "arrays" } else { "hashes" };
            raise!(vm, ErrorKind::InvalidOperation, "Cannot autovivify nested {what}")
        })
    }

    pub fn exists(self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(self.apply(vm, this, Vm::exists_keyed)?.unwrap_or(false))
    }

    pub fn defined(self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(self.apply(vm, this, Vm::defined_keyed)?.unwrap_or(false))
    }

    pub fn delete(self, vm: &mut Vm, this: Pmc) -> Result<()> {
        self.apply(vm, this, Vm::delete_keyed).map(drop)
    }
}

/// An element that is within a built-in array of PMCs.
#[inline(always)]
fn element(aggregate: Pmc, part: Value) -> Option<Pmc> {
    let Value::Int(index) = part else { return None };
    aggregate.array::<Pmc>().filter(|_| takes_parts(aggregate.kind()))?.get(index as usize)
}

/// What a Key stands for when it is itself a part of another.
#[cold]
fn single_part(vm: &mut Vm, key: Value) -> Result<Value> {
    match Path::of(key).map(|path| vm[path.0].value()) {
        Some(Value::Int(int)) => Ok(int.into()),
        _ => key.convert(vm, Type::Str),
    }
}

/// Whether giving a type the parts one by one is the same as giving it the Key.
#[inline(always)]
fn takes_parts(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Hash | OrderedHash | Capture | FixedPMCArray | ResizablePMCArray)
}

/// Such an array ends a path: it takes the next part, and ignores any more.
#[inline(always)]
fn holds_native_values(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        FixedIntegerArray
            | ResizableIntegerArray
            | FixedFloatArray
            | ResizableFloatArray
            | FixedStringArray
            | ResizableStringArray
            | FixedBooleanArray
            | ResizableBooleanArray
    )
}

/// Whether a PMC of this shape is writable, and gives the same element for a part as for a Key of
/// it without running PIR.
#[inline(always)]
pub(crate) fn is_nestable(shape: Shape) -> bool {
    let is_plain = |kind| holds_native_values(kind) || takes_parts(kind) && kind != Kind::Capture;
    shape.writable_kind().is_some_and(is_plain)
}
