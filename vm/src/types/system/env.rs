//! Env: the environment variables, as a hash. A VM has one.

use crate::prelude::*;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

pub(crate) struct Env;

#[derive(Default)]
struct Singleton {
    env: Pmc,
}
impl_trace!(Singleton { env });

fn os_string_of(vm: &mut Vm, value: Value) -> Result<OsString> {
    value.to_str(vm).and_then(|text| vm.os_string(text))
}

impl PmcType for Env {
    from_elements!(get_integer, get_number, get_bool);

    fn provides(&self) -> &'static [&'static str] {
        &["hash"]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        let singleton = vm.state::<Singleton>();
        if vm[singleton].env.kind() != kind {
            vm[singleton].env = vm.new_empty(kind);
        }
        Ok(vm[singleton].env)
    }

    fn elements(&self, vm: &mut Vm, _: Pmc) -> Result<i64> {
        vm.environment().map(|variables| vm[variables].0.len() as i64)
    }

    /// A name gives its value, and an int the name at that place; either is empty if there is none.
    fn get_keyed(&self, vm: &mut Vm, _: Pmc, key: Value, _: Type) -> Result<Value> {
        let variables = vm.environment()?;
        let found = match key {
            Value::Int(index) => {
                usize::try_from(index).ok().and_then(|index| vm[variables].0.keys().nth(index))
            }
            _ => os_string_of(vm, key).map(|name| vm[variables].0.get(&name))?,
        };
        Ok(vm.str_from_os(found.cloned().unwrap_or_default()).into())
    }

    fn set_keyed(&self, vm: &mut Vm, _: Pmc, key: Value, value: Value) -> Result<()> {
        let variables = vm.environment()?;
        let (name, value) = (os_string_of(vm, key)?, os_string_of(vm, value)?);
        let has = |text: &OsString, byte: u8| text.as_bytes().contains(&byte);
        if name.is_empty() || has(&name, b'=') || has(&name, 0) || has(&value, 0) {
            let problem = "a name cannot be empty or hold '=', and neither part can hold a NUL";
            raise!(vm, ErrorKind::InvalidOperation, "cannot set the variable {name:?}: {problem}");
        }
        vm.heap.note_allocation(name.len() + value.len());
        vm[variables].0.insert(name, value);
        Ok(())
    }

    fn exists_keyed(&self, vm: &mut Vm, _: Pmc, key: Value) -> Result<bool> {
        let (variables, name) = (vm.environment()?, os_string_of(vm, key)?);
        Ok(vm[variables].0.contains_key(&name))
    }

    fn delete_keyed(&self, vm: &mut Vm, _: Pmc, key: Value) -> Result<()> {
        let (variables, name) = (vm.environment()?, os_string_of(vm, key)?);
        vm[variables].0.remove(&name);
        Ok(())
    }

    /// Over the names as they are now, in order.
    fn get_iter(&self, vm: &mut Vm, _: Pmc) -> Result<Pmc> {
        let variables = vm.environment()?;
        let names: Vec<OsString> = vm[variables].0.keys().cloned().collect();
        let names: Vec<Str> = names.iter().map(|name| vm.str_from_os(name)).collect();
        let names = Array::from_slice(vm, Kind::ResizableStringArray, &names)?;
        vm.get_iter(names)
    }
}
