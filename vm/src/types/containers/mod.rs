//! Hashes, keys, captures and iterators.

mod addr_registry;
mod capture;
mod equality;
mod hash;
mod hash_iterator;
mod hash_type;
mod iterator;
mod key;
mod nesting;
mod ordered_hash;
mod path;
mod table;

pub(crate) use addr_registry::{AddrRegistryType, Registry};
pub(crate) use capture::CaptureType;
pub(crate) use equality::deeply_equal;
pub(crate) use hash::Hash;
pub(crate) use hash_iterator::{HashIteratorKeyType, HashIteratorType};
pub(crate) use hash_type::HashType;
pub(crate) use iterator::{IteratorType, iterator_entries, stop_iteration};
pub(crate) use key::KeyType;
pub(crate) use ordered_hash::{OrderedHashIteratorType, OrderedHashType};
pub(crate) use path::{Path, is_nestable};
pub(crate) use table::{OrderedTable, Place};

use crate::pmc::{Access, entry_name, not_implemented};
use crate::prelude::*;

/// The body of a container or iterator, which PIR may have turned into something else.
#[inline]
pub(crate) fn body_of<T: Trace + 'static>(vm: &mut Vm, this: Pmc) -> Result<Gc<T>> {
    this.data().ok_or_else(|| wrong_body(vm, this))
}

#[cold]
pub(crate) fn wrong_body(vm: &mut Vm, this: Pmc) -> Unwind {
    let message = format!("this operation does not apply to this {}", this.kind().name());
    vm.error(ErrorKind::InvalidOperation, message)
}

/// The error for a form of an entry that a type lacks.
#[cold]
pub(crate) fn unsupported<T>(vm: &mut Vm, this: Pmc, access: Access) -> Result<T> {
    Err(not_implemented(vm, this, &entry_name(access)))
}

/// Refuses the initializer of a type that takes none of that sort.
#[cold]
pub(crate) fn unsupported_initializer<T>(vm: &mut Vm, kind: Kind, value: Value) -> Result<T> {
    let entry = if value.ty() == Type::Int { "init_int" } else { "init_pmc" };
    raise!(vm, ErrorKind::IllInherit, "{entry}() not implemented in class '{}'", kind.name())
}

/// What an absent element reads as.
#[inline]
pub(crate) fn absent(vm: &mut Vm, want: Type) -> Value {
    if want == Type::Str { vm.empty_str().into() } else { Value::zero(want) }
}

/// What an element reads as, where null stands for an absent one.
#[inline]
pub(crate) fn or_absent(vm: &mut Vm, element: Pmc, want: Type) -> Value {
    if element.is_null() { absent(vm, want) } else { element.into() }
}

pub(crate) fn is_defined(vm: &mut Vm, element: Value) -> Result<bool> {
    match element {
        Value::Pmc(pmc) => Ok(!pmc.is_null() && vm.defined(pmc)?),
        _ => Ok(true),
    }
}

/// Whether a PMC, which may be null, `does` an interface.
pub(crate) fn provides(vm: &mut Vm, pmc: Pmc, interface: &str) -> Result<bool> {
    Ok(!pmc.is_null() && vm.does_interface(pmc, interface)?)
}

/// The string value of a container that does not show its contents.
fn name_and_address(vm: &mut Vm, this: Pmc) -> Str {
    vm.str(&format!("{}[{:#x}]", this.kind().name(), this.address()))
}
