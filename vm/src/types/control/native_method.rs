//! NativePCCMethod: a built-in method as a PMC.

use crate::pmc::Invocation;
use crate::prelude::*;
use foldhash::HashMap;

struct NativeMethod(&'static Method);

impl Trace for NativeMethod {
    fn trace(&self, _: &mut Tracer) {}
}

/// The PMC of each method that has been looked up, by the method's address.
#[derive(Default)]
struct MethodPmcs {
    made: HashMap<usize, Pmc>,
}

impl_trace!(MethodPmcs { made });

impl Vm {
    /// The NativePCCMethod PMC for a built-in method.
    pub(crate) fn method_pmc(&mut self, method: &'static Method) -> Pmc {
        let (pmcs, address) = (self.state::<MethodPmcs>(), std::ptr::from_ref(method) as usize);
        self[pmcs].made.get(&address).copied().unwrap_or_else(|| {
            let pmc = self.new_data(Kind::NativePCCMethod, NativeMethod(method));
            self[pmcs].made.insert(address, pmc);
            pmc
        })
    }
}

fn method_of(vm: &mut Vm, this: Pmc) -> Result<&'static Method> {
    let method = this.data::<NativeMethod>().map(|method| vm[method].0);
    method.ok_or_else(|| {
        vm.error(ErrorKind::InvalidOperation, "attempt to call NULL native function")
    })
}

pub(crate) struct NativeMethodType;

impl PmcType for NativeMethodType {
    fn provides(&self) -> &'static [&'static str] {
        &["invokable"]
    }

    fn get_bool(&self, _: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(this.data::<NativeMethod>().is_some())
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        method_of(vm, this).map(|method| vm.str(method.name))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        method_of(vm, this).map(|method| vm.new_data(Kind::NativePCCMethod, NativeMethod(method)))
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, arguments: &mut Arguments) -> Result<Invocation> {
        (method_of(vm, this)?.call)(vm, arguments).map(|()| Invocation::Returned)
    }
}
