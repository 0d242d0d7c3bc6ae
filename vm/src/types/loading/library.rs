//! ParrotLibrary: what `loadlib` gives for a library that is built in. Its body is the name.

use crate::constants::InterpreterGlobal;
use crate::prelude::*;

const OP_LIBRARIES: &[&str] =
    &["bit_ops", "io_ops", "math_ops", "obscure_ops", "sys_ops", "trans_ops"];
const TYPE_LIBRARIES: &[&str] = &["file", "gziphandle", "os"];

pub(crate) struct ParrotLibrary;

impl ParrotLibrary {
    /// An Undef for any library that is not built in: Conure loads no native code.
    pub fn open(vm: &mut Vm, name: Str) -> Result<Pmc> {
        let is_among = |names: &[&str]| names.iter().any(|known| name == *known);
        let contents = match (is_among(OP_LIBRARIES), is_among(TYPE_LIBRARIES)) {
            (true, _) => "Ops",
            (_, true) => "PMC",
            _ => return vm.new_pmc(Kind::Undef),
        };
        let opened = vm.interpreter_global(InterpreterGlobal::DynLibs as i64)?;
        if !vm.exists_keyed(opened, name.into())? {
            let library = vm.new_str(Kind::ParrotLibrary, name);
            let properties = vm.new_pmc(Kind::Hash)?;
            let contents = vm.str(contents);
            for (key, value) in [("_filename", name), ("_lib_name", name), ("_type", contents)] {
                let key = vm.str(key);
                vm.set_keyed(properties, key.into(), value.into())?;
            }
            library.set_properties(vm, properties);
            vm.set_keyed(opened, name.into(), library.into())?;
        }
        vm.get_keyed(opened, name.into(), Type::Pmc)?.to_pmc(vm)
    }
}

impl PmcType for ParrotLibrary {
    fn provides(&self) -> &'static [&'static str] {
        &["library"]
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(vm.new_str(Kind::ParrotLibrary, this.str().unwrap_or_default()))
    }

    fn get_bool(&self, _: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(!this.str().unwrap_or_default().is_null())
    }

    fn get_string(&self, _: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(this.str().unwrap_or_default())
    }
}
