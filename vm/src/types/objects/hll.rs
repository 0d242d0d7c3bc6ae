//! The classes that an HLL uses in place of built-in types.

use super::ClassRef;
use super::namespace::Scope;
use crate::prelude::*;

impl Vm {
    /// Makes the HLL whose root namespace is `hll` use `mapped_class` where the VM would make a
    /// `core_class`.
    pub(crate) fn map_hll_type(
        &mut self,
        hll: Pmc,
        core_class: Pmc,
        mapped_class: Pmc,
    ) -> Result<()> {
        let body = self.namespace_body(hll)?;
        if self[body].scope == Scope::Core {
            raise!(self, ErrorKind::InvalidOperation, "Cannot map without an HLL");
        }
        let ClassRef::BuiltIn(kind) = self.resolve_class(core_class.into())? else {
            raise!(self, ErrorKind::InvalidOperation, "only a built-in type can be mapped");
        };
        let class = self.resolve_class(mapped_class.into())?;
        self[body].type_maps.retain(|&(mapped, _)| mapped != kind);
        self[body].type_maps.push((kind, class));
        self.has_hll_maps = true;
        self.invalidate_caches();
        Ok(())
    }

    /// What the current HLL uses in place of `kind`, if anything.
    pub(crate) fn hll_type(&mut self, kind: Kind) -> Option<ClassRef> {
        if !self.has_hll_maps {
            return None;
        }
        let hll = self.current_hll();
        self.type_in_hll(hll, kind)
    }

    /// What the HLL whose root namespace is `hll` uses in place of `kind`, if anything.
    pub(crate) fn type_in_hll(&self, hll: Pmc, kind: Kind) -> Option<ClassRef> {
        let maps = &self[self.as_namespace(hll)?].type_maps;
        maps.iter().find(|&&(mapped, _)| mapped == kind).map(|&(_, class)| class)
    }

    /// A new instance of what the current HLL maps `kind` to.
    #[inline]
    pub(crate) fn new_for_hll(&mut self, kind: Kind) -> Result<Pmc> {
        let class = self.hll_type(kind).unwrap_or(ClassRef::BuiltIn(kind));
        self.instantiate_class(class, None)
    }

    /// Boxes an int, num or string as the current HLL says.
    pub(crate) fn box_for_hll(&mut self, value: Value) -> Result<Pmc> {
        let Some(class) = boxed_kind(value.ty()).and_then(|kind| self.hll_type(kind)) else {
            return Ok(value.to_core_pmc(self));
        };
        let boxed = self.instantiate_class(class, None)?;
        self.set_native(boxed, value)?;
        Ok(boxed)
    }
}

pub(super) fn boxed_kind(ty: Type) -> Option<Kind> {
    match ty {
        Type::Int => Some(Kind::Integer),
        Type::Num => Some(Kind::Float),
        Type::Str => Some(Kind::String),
        Type::Pmc => None,
    }
}
