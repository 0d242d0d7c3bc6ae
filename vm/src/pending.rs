//! Scaffolding for what is still being written. Delete each item as its real form lands.
#![allow(unused_variables)]

pub(crate) use crate::code::Unit;
use crate::prelude::*;

pub(crate) struct Missing;
impl PmcType for Missing {}

fn missing<T>(vm: &mut Vm, what: &str) -> Result<T> {
    raise!(vm, ErrorKind::Unimplemented, "not written yet: {what}")
}

// ---- Objects

/// One name of a namespace. Call sites keep it, so it stays the same for as long as the namespace
/// lives; an absent or deleted name holds null.
pub(crate) struct Global {
    /// What `get_global` gives.
    pub value: Pmc,
}
impl_trace!(Global { value });

/// What a class operand of `new` resolves to.
#[derive(Clone, Copy)]
pub(crate) enum ClassRef {
    BuiltIn(Kind),
    Class(Pmc),
}

impl Vm {
    /// Stores a newly linked sub as its flags say (nsentry, multi, method, vtable), and gives its
    /// namespace and its HLL's root namespace. On the start-up path, once for each sub.
    pub(crate) fn install_sub(
        &mut self,
        unit: Gc<Unit>,
        id: conure_pbc::SubId,
        sub: Pmc,
    ) -> Result<(Pmc, Pmc)> {
        Ok((Pmc::NULL, Pmc::NULL))
    }

    pub(crate) fn hll_namespace(&mut self, name: Str) -> Result<Pmc> {
        Ok(Pmc::NULL)
    }

    pub(crate) fn root_namespace(&mut self) -> Pmc {
        Pmc::NULL
    }

    /// The namespace that a key or array names below `base`, or null. A site caches a non-null
    /// answer for a constant key until `invalidate_caches`.
    pub(crate) fn namespace_at(&mut self, base: Pmc, path: Pmc) -> Result<Pmc> {
        Ok(Pmc::NULL)
    }

    /// Made on first use. `None` if `namespace` is not a plain NameSpace.
    pub(crate) fn global(&mut self, namespace: Pmc, name: Str) -> Option<Gc<Global>> {
        None
    }

    /// Throws if there is no such class. A site caches the answer for a constant operand until
    /// `invalidate_caches`.
    pub(crate) fn resolve_class(&mut self, class: Value) -> Result<ClassRef> {
        let name = class.to_str(self)?.to_string();
        Kind::from_name(&name)
            .map(ClassRef::BuiltIn)
            .map_or_else(|| missing(self, "resolve_class"), Ok)
    }

    pub(crate) fn instantiate_class(
        &mut self,
        class: ClassRef,
        initializer: Option<Value>,
    ) -> Result<Pmc> {
        match class {
            ClassRef::BuiltIn(kind) => kind.vtable().instantiate(self, kind, initializer),
            ClassRef::Class(_) => missing(self, "instantiate_class"),
        }
    }

    /// The method that every PMC of this one's `shape()` has under `name` until `invalidate_caches`.
    /// `None` if there is none or it cannot be cached; the call then uses `find_method`.
    pub(crate) fn method_of_shape(&mut self, invocant: Pmc, name: Str) -> Option<Pmc> {
        None
    }

    /// The slot that holds this attribute in every object of this one's `shape()` until
    /// `invalidate_caches`. `None` if access must go through the vtable.
    pub(crate) fn attribute_slot(&mut self, object: Pmc, name: Str) -> Option<usize> {
        None
    }

    /// The best candidate of a MultiSub; throws if none applies. The answer depends only on each
    /// argument's `ty()` and `shape()`, and sites cache it so until `invalidate_caches`.
    pub(crate) fn choose_candidate(&mut self, multi: Pmc, arguments: &[Value]) -> Result<Pmc> {
        missing(self, "choose_candidate")
    }
}

pub(crate) fn find_method(vm: &mut Vm, this: Pmc, name: Str) -> Result<Pmc> {
    let mut methods = this.kind().ancestry().flat_map(|kind| kind.vtable().methods());
    Ok(methods.find(|method| name == method.name).map_or(Pmc::NULL, |method| vm.method_pmc(method)))
}

impl Vm {
    /// What `new` does with a class, or a string or key that names one.
    pub(crate) fn instantiate(&mut self, class: Value, initializer: Option<Value>) -> Result<Pmc> {
        let class = self.resolve_class(class)?;
        self.instantiate_class(class, initializer)
    }

    /// A new instance of what the current HLL maps `kind` to.
    pub(crate) fn new_for_hll(&mut self, kind: Kind) -> Result<Pmc> {
        self.new_pmc(kind)
    }

    /// Boxes an int, num or string as the current HLL says; only called if `has_hll_maps`.
    pub(crate) fn box_for_hll(&mut self, value: Value) -> Result<Pmc> {
        Ok(value.to_core_pmc(self))
    }
}

// ---- Wanted by the scalars from objects

impl Vm {
    /// The inner instance, if the PMC's class extends a built-in type; else the PMC itself.
    pub(crate) fn built_in_part(&self, pmc: Pmc) -> Pmc {
        pmc
    }

    /// The user-defined multi that stands in for a missing operator entry, such as `add`.
    pub(crate) fn operator_multi(
        &mut self,
        entry: &str,
        arguments: &[Value],
    ) -> Result<Option<Pmc>> {
        Ok(None)
    }
}

// ---- Ops: a function in `ops::FAMILY` takes the place of the one here.

pub(crate) mod ops {
    use crate::ops::{Label, rust_type};
    use crate::prelude::*;

    macro_rules! stub {
        (control $($row:tt)*) => {};
        ($family:ident $id:ident ($($input:ident: $kind:ident),*) -> Any) => {
            pub(crate) fn $id(vm: &mut Vm, $($input: rust_type!($kind),)* want: Type) -> Result<Value> {
                super::missing(vm, stringify!($id))
            }
        };
        ($family:ident $id:ident ($($input:ident: $kind:ident),*) $(-> $outcome:ident)?) => {
            #[allow(unused_parens)]
            pub(crate) fn $id(vm: &mut Vm, $($input: rust_type!($kind)),*) -> Result<($(rust_type!($outcome))?)> {
                super::missing(vm, stringify!($id))
            }
        };
    }

    macro_rules! stubs {
        ($($family:ident {$($(#[$doc:meta])+ $id:ident = $mnemonic:ident $inputs:tt $(-> $outcome:ident)? $([$effect:ident])?;)*})*) => {
            $($(stub!($family $id $inputs $(-> $outcome)?);)*)*
        };
    }

    conure_pbc::for_each_op!(stubs);
}
