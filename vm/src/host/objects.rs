//! What a host can do with a PMC. Each is the op of the same meaning, so overrides apply.

use super::{Handle, Raw, Value, misuse};
use crate::error::HostResult;
use crate::prelude::*;

impl Handle {
    /// Runs `work` on the PMC and some values.
    fn with<const N: usize, T>(
        self,
        vm: &mut Vm,
        values: [Value<'_>; N],
        work: impl FnOnce(&mut Vm, Pmc, [Raw; N]) -> Result<T>,
    ) -> HostResult<T> {
        let this = vm.host.pmc(self)?;
        vm.for_host_with(values, |vm, values| work(vm, this, values))
    }

    /// Like `with`, for a result that the host wants as `ty`.
    fn fetch<const N: usize>(
        self,
        vm: &mut Vm,
        values: [Value<'_>; N],
        ty: Type,
        work: impl FnOnce(&mut Vm, Pmc, [Raw; N]) -> Result<Raw>,
    ) -> HostResult<Value<'static>> {
        let raw =
            self.with(vm, values, |vm, this, values| work(vm, this, values)?.convert(vm, ty))?;
        Ok(vm.export(&raw).into_owned())
    }

    /// The PMC as an int, num or string.
    pub fn value(self, vm: &mut Vm, ty: Type) -> HostResult<Value<'static>> {
        self.fetch(vm, [], ty, |_, this, []| Ok(this.into()))
    }

    /// `set this, value`: a scalar takes the value, and an array takes an int as its length.
    pub fn set_value<'a>(self, vm: &mut Vm, value: impl Into<Value<'a>>) -> HostResult<()> {
        self.with(vm, [value.into()], |vm, this, [value]| vm.set_native(this, value))
    }

    /// What `if` makes of it. An iterator is true while it has more.
    pub fn is_true(self, vm: &mut Vm) -> HostResult<bool> {
        self.with(vm, [], |vm, this, []| vm.get_bool(this))
    }

    /// What `typeof` gives.
    pub fn type_name(self, vm: &mut Vm) -> HostResult<String> {
        self.with(vm, [], |vm, this, []| vm.type_name(this).map(|name| name.to_string()))
    }

    /// What `clone` gives. Each clone of a coroutine runs on its own.
    pub fn duplicate(self, vm: &mut Vm) -> HostResult<Handle> {
        self.with(vm, [], |vm, this, []| vm.clone_pmc(this)).map(|copy| vm.host.hold(copy))
    }

    /// The number of elements.
    pub fn elements(self, vm: &mut Vm) -> HostResult<i64> {
        self.with(vm, [], |vm, this, []| vm.elements(this))
    }

    /// `this[key]`, as `ty`.
    pub fn get<'a>(
        self,
        vm: &mut Vm,
        key: impl Into<Value<'a>>,
        ty: Type,
    ) -> HostResult<Value<'static>> {
        self.fetch(vm, [key.into()], ty, |vm, this, [key]| vm.get_keyed(this, key, ty))
    }

    /// `this[key] = value`.
    pub fn set<'a>(
        self,
        vm: &mut Vm,
        key: impl Into<Value<'a>>,
        value: impl Into<Value<'a>>,
    ) -> HostResult<()> {
        self.with(vm, [key.into(), value.into()], |vm, this, [key, value]| {
            vm.set_keyed(this, key, value)
        })
    }

    /// `exists this[key]`.
    pub fn exists<'a>(self, vm: &mut Vm, key: impl Into<Value<'a>>) -> HostResult<bool> {
        self.with(vm, [key.into()], |vm, this, [key]| vm.exists_keyed(this, key))
    }

    /// `delete this[key]`.
    pub fn delete<'a>(self, vm: &mut Vm, key: impl Into<Value<'a>>) -> HostResult<()> {
        self.with(vm, [key.into()], |vm, this, [key]| vm.delete_keyed(this, key))
    }

    /// Adds an element at the end.
    pub fn push<'a>(self, vm: &mut Vm, value: impl Into<Value<'a>>) -> HostResult<()> {
        self.with(vm, [value.into()], |vm, this, [value]| vm.push(this, value))
    }

    /// Takes the last element, as `ty`.
    pub fn pop(self, vm: &mut Vm, ty: Type) -> HostResult<Value<'static>> {
        self.fetch(vm, [], ty, |vm, this, []| vm.pop(this, ty))
    }

    /// Takes the first element, or an iterator's next, as `ty`.
    pub fn shift(self, vm: &mut Vm, ty: Type) -> HostResult<Value<'static>> {
        self.fetch(vm, [], ty, |vm, this, []| vm.shift(this, ty))
    }

    /// An iterator over an array's elements or a hash's keys: [`shift`](Handle::shift) it while it
    /// [`is_true`](Handle::is_true).
    pub fn iterator(self, vm: &mut Vm) -> HostResult<Handle> {
        self.with(vm, [], |vm, this, []| vm.get_iter(this)).map(|iterator| vm.host.hold(iterator))
    }

    /// An attribute, as `ty`.
    pub fn get_attribute(self, vm: &mut Vm, name: &str, ty: Type) -> HostResult<Value<'static>> {
        self.fetch(vm, [], ty, |vm, this, []| {
            let name = vm.str(name);
            vm.get_attribute(this, Pmc::NULL, name).map(Raw::Pmc)
        })
    }

    /// Sets an attribute. An int, num or string is boxed.
    pub fn set_attribute<'a>(
        self,
        vm: &mut Vm,
        name: &str,
        value: impl Into<Value<'a>>,
    ) -> HostResult<()> {
        self.with(vm, [value.into()], |vm, this, [value]| {
            let (name, value) = (vm.str(name), value.to_pmc(vm)?);
            vm.set_attribute(this, Pmc::NULL, name, value)
        })
    }

    /// The method that a call would find. It takes the invocant as its first argument.
    pub fn find_method(self, vm: &mut Vm, name: &str) -> HostResult<Handle> {
        vm.method_for_host(self, name).map(|method| vm.host.hold(method))
    }

    /// Whether a coroutine's last call returned, rather than yielded.
    pub fn is_finished(self, vm: &Vm) -> HostResult<bool> {
        let this = vm.host.pmc(self)?;
        let Some(sub) = this.as_sub().filter(|_| this.kind() == Kind::Coroutine) else {
            return Err(misuse(format_args!("a {} is not a Coroutine", this.kind().name())));
        };
        Ok(sub.existing_extras().is_some_and(|extras| vm[extras].coroutine.is_finished()))
    }
}
