//! Finding globals by the names that backtraces show.

use super::{Handle, Raw, Value, misuse};
use crate::error::HostResult;
use crate::prelude::*;

impl Vm {
    /// The sub that `name` means, as for [`Vm::get_global`]; an error if there is none.
    pub fn find_sub(&mut self, name: &str) -> HostResult<Handle> {
        let sub = self.global_at(name)?;
        if !self.is_invokable(sub)? {
            return Err(misuse(format_args!("there is no sub named '{name}'")));
        }
        Ok(self.host.hold(sub))
    }

    /// A global, or null. `Geometry;area` is `area` in the namespace `Geometry` of the HLL `parrot`.
    /// A name that starts with `;` starts above the HLLs, as in `;tcl;eval`.
    pub fn get_global(&mut self, name: &str) -> HostResult<Handle> {
        self.global_at(name).map(|value| self.host.hold(value))
    }

    /// Stores a global, making its namespaces if need be. An int, num or string is boxed.
    pub fn set_global<'a>(&mut self, name: &str, value: impl Into<Value<'a>>) -> HostResult<()> {
        self.for_host_with([value.into()], |vm, [value]| {
            let (base, path, name) = vm.split_name(name)?;
            let (namespace, value) = (vm.make_path(base, &path)?, value.to_pmc(vm)?);
            vm.store_global(namespace, name, value)
        })
    }

    /// What `new` makes of a class, or of its name, such as `Hash` or `Geometry;Point`.
    pub fn make<'a>(
        &mut self,
        class: impl Into<Value<'a>>,
        initializer: Handle,
    ) -> HostResult<Handle> {
        let made =
            self.for_host_with([class.into(), initializer.into()], |vm, [mut class, start]| {
                if let Raw::Str(name) = class {
                    let parts: Vec<Str> =
                        name.to_string().split(';').map(|part| vm.str(part)).collect();
                    class = Array::from_slice(vm, Kind::ResizableStringArray, &parts)?.into();
                }
                vm.instantiate(class, (!initializer.is_null()).then_some(start))
            })?;
        Ok(self.host.hold(made))
    }

    /// An Integer, Float or String with this value, or a new handle to a PMC.
    pub fn box_value<'a>(&mut self, value: impl Into<Value<'a>>) -> HostResult<Handle> {
        let boxed = self.for_host_with([value.into()], |vm, [value]| Ok(value.to_core_pmc(vm)))?;
        Ok(self.host.hold(boxed))
    }

    fn global_at(&mut self, name: &str) -> HostResult<Pmc> {
        self.for_host_with([], |vm, []| {
            let (base, path, name) = vm.split_name(name)?;
            let namespace = vm.follow_path(base, &path);
            Ok(vm.find_global(namespace, name))
        })
    }

    /// The namespace that a name starts from, the path from there, and its last part.
    fn split_name(&mut self, name: &str) -> Result<(Pmc, Vec<Str>, Str)> {
        let (base, name) = match name.strip_prefix(';') {
            Some(rest) => (self.root_namespace(), rest),
            None => (self.core_namespace()?, name),
        };
        let mut path: Vec<Str> = name.split(';').map(|part| self.str(part)).collect();
        let last = path.pop().unwrap_or_default();
        Ok((base, path, last))
    }
}
