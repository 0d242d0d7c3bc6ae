//! CallContext: the values of a call, or a view of a frame. Made only when a program asks for one.

use crate::call::Home;
use crate::prelude::*;

#[derive(Default)]
pub(crate) struct CallContext {
    pub arguments: Arguments,
    pub frame: Option<Gc<Home>>,
}

impl_trace!(CallContext { arguments, frame });

impl CallContext {
    pub fn with_arguments(vm: &mut Vm, arguments: Arguments) -> Pmc {
        vm.new_data(Kind::CallContext, CallContext { arguments, frame: None })
    }
}
