//! What a vtable entry does for a type that does not define it.

use crate::prelude::*;

#[cold]
pub(crate) fn not_implemented(vm: &mut Vm, this: Pmc, entry: &str) -> Unwind {
    if this.is_null() {
        return vm.error(ErrorKind::NullRegAccess, format!("Null PMC access in {entry}()"));
    }
    match vm.type_name(this) {
        Ok(name) => {
            vm.error(ErrorKind::IllInherit, message!("{entry}() not implemented in class '{name}'"))
        }
        Err(unwind) => unwind,
    }
}

#[cold]
pub(super) fn read_only(vm: &mut Vm, this: Pmc, entry: &str) -> Unwind {
    vm.type_name(this).map_or_else(
        |unwind| unwind,
        |name| {
            vm.error(
                ErrorKind::WriteToConstclass,
                format!("{entry}() in read-only instance of '{name}'"),
            )
        },
    )
}

impl Vm {
    /// For a method that changes its invocant without the vtable.
    #[inline]
    pub(crate) fn check_writable(&mut self, this: Pmc, method: &str) -> Result<()> {
        if this.is_read_only() { Err(read_only(self, this, method)) } else { Ok(()) }
    }
}

pub(super) fn type_name(vm: &mut Vm, this: Pmc) -> Result<Str> {
    Ok(vm.str_from_chars(Chars::Narrow(this.kind().name().as_bytes()), Encoding::Ascii))
}

pub(crate) fn morph(vm: &mut Vm, this: Pmc, class: Pmc) -> Result<()> {
    let fresh = vm.instantiate(class.into(), None)?;
    this.become_pmc(vm, fresh);
    Ok(())
}

pub(super) fn defined(_: &mut Vm, this: Pmc) -> Result<bool> {
    Ok(!this.is_null())
}

pub(crate) fn hashvalue(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(vm.get_string(this)?.hash_code().into())
}

pub(super) fn finish_thaw(_: &mut Vm, _: Pmc) -> Result<()> {
    Ok(())
}

pub(crate) fn assign(vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
    match value {
        _ if this.is_null() => {
            Err(not_implemented(vm, this, &super::entry_name(super::Access::Assign(value.ty()))))
        }
        Value::Pmc(source) if source.kind() == Kind::Undef => {
            let undef = vm.new_empty(Kind::Undef);
            this.become_pmc(vm, undef);
            Ok(())
        }
        _ => vm.set_native(this, value),
    }
}

pub(super) fn is_same(_: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
    Ok(this == other)
}

/// Defines these entries of a type as its number of `elements`.
macro_rules! from_elements {
    ($($entry:ident),*) => { $($crate::pmc::defaults::from_elements!(@ $entry);)* };
    (@ get_integer) => {
        fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
            self.elements(vm, this)
        }
    };
    (@ get_number) => {
        fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
            Ok(self.elements(vm, this)? as f64)
        }
    };
    (@ get_bool) => {
        fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
            Ok(self.elements(vm, this)? > 0)
        }
    };
}
pub(crate) use from_elements;
