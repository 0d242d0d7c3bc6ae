//! Finding methods for the host, which has no call sites to cache them in.

use super::Handle;
use crate::error::HostResult;
use crate::heap::Shape;
use crate::prelude::*;

const CACHE_SIZE: usize = 64;

/// Each shape and name has one place here, which it shares with others.
#[derive(Default)]
pub(crate) struct Cache(Vec<Option<(Shape, Box<str>, Pmc)>>);

impl Trace for Cache {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.iter().flatten().for_each(|(_, _, method)| method.trace(tracer));
    }
}

impl Cache {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    fn place(shape: Shape, name: &str) -> usize {
        let last = name.bytes().last().map_or(0, usize::from);
        (shape.0 as usize * 5 + name.len() * 11 + last) % CACHE_SIZE
    }
}

impl Vm {
    #[inline(always)]
    pub(super) fn method_for_host(&mut self, invocant: Handle, name: &str) -> HostResult<Pmc> {
        let invocant = self.host.pmc(invocant)?;
        let shape = invocant.shape();
        match self.host.methods.0.get(Cache::place(shape, name)) {
            Some(Some(cached)) if cached.0 == shape && *cached.1 == *name => Ok(cached.2),
            _ => self.look_up_for_host(invocant, name),
        }
    }

    #[inline(never)]
    fn look_up_for_host(&mut self, invocant: Pmc, name: &str) -> HostResult<Pmc> {
        self.for_host(|vm| {
            let (shape, text) = (invocant.shape(), vm.str(name));
            let Some(method) = vm.method_of_shape(invocant, text) else {
                return vm.method_to_call(invocant, text);
            };
            vm.host.methods.0.resize(CACHE_SIZE, None);
            vm.host.methods.0[Cache::place(shape, name)] = Some((shape, name.into(), method));
            Ok(method)
        })
    }
}
