//! Values on their way to or from a call, when they are not in a window.

use super::{Role, Signature, SignatureId};
use crate::prelude::*;
use crate::types::control::CallContext;

/// The arguments of a call, or its results.
#[derive(Default, Clone)]
pub(crate) struct Arguments {
    pub positional: Vec<Value>,
    pub named: Vec<(Str, Value)>,
}

impl_trace!(Arguments { positional, named });

impl Arguments {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.positional.clear();
        self.named.clear();
    }

    pub fn copy_from(&mut self, other: &Arguments) {
        self.positional.clone_from(&other.positional);
        self.named.clone_from(&other.named);
    }
}

/// Above this many, names are checked for duplicates with a set.
const FEW_NAMES: usize = 16;

impl Vm {
    /// Lends an empty buffer, so that calls do not allocate.
    #[inline(always)]
    pub(crate) fn with_arguments<T>(
        &mut self,
        work: impl FnOnce(&mut Vm, &mut Arguments) -> T,
    ) -> T {
        let mut arguments = self.spare_arguments.pop().unwrap_or_default();
        let result = work(self, &mut arguments);
        arguments.clear();
        self.spare_arguments.push(arguments);
        result
    }

    /// Reads values from a window, flattening as `signature` says.
    ///
    /// # Safety
    /// The slots from `first` on hold values that `signature` describes.
    #[inline]
    pub(crate) unsafe fn gather(
        &mut self,
        signature: Signature,
        first: *const u64,
        into: &mut Arguments,
    ) -> Result<()> {
        if signature.id == SignatureId::BUFFERED {
            std::mem::swap(into, &mut self.stashed_arguments);
            return Ok(());
        }
        let values = signature.entries.iter().enumerate().map(|(index, entry)| {
            // SAFETY: the caller's promise. PIR that flattening runs has its frames above these slots.
            (entry, unsafe { Value::from_bits(entry.ty, first.add(index).read()) })
        });
        if signature.is_plain {
            into.positional.extend(values.map(|(_, value)| value));
            return Ok(());
        }
        let mut dynamic_name = None;
        for (entry, value) in values {
            match (entry.role, value) {
                (Role::NameOfNext, Value::Str(name)) => dynamic_name = Some(name),
                (Role::Flat, Value::Pmc(items)) => self.flatten(items, into)?,
                (Role::FlatNamed, Value::Pmc(items)) => self.flatten_named(items, into)?,
                (Role::FlatAll, Value::Pmc(context)) => self.flatten_all(context, into)?,
                _ => match dynamic_name.take().or(entry.name) {
                    Some(name) => into.named.push((name, value)),
                    None => into.positional.push(value),
                },
            }
        }
        if into.named.len() > 1 { self.refuse_duplicate_names(&into.named) } else { Ok(()) }
    }

    fn refuse_duplicate_names(&mut self, named: &[(Str, Value)]) -> Result<()> {
        let mut seen = (named.len() > FEW_NAMES).then(foldhash::HashSet::default);
        let duplicate = named.iter().enumerate().find(|&(index, &(name, _))| {
            if let Some(seen) = &mut seen {
                !seen.insert(name)
            } else {
                named[..index].iter().any(|earlier| earlier.0 == name)
            }
        });
        if let Some((_, (name, _))) = duplicate {
            raise!(self, ErrorKind::InvalidOperation, "duplicate named argument in call: '{name}'");
        }
        Ok(())
    }

    /// Adds the elements of an array as positional values, or a hash's as named ones.
    pub(crate) fn flatten(&mut self, items: Pmc, into: &mut Arguments) -> Result<()> {
        if let Some(array) = items.array::<Pmc>() {
            self.claim(array.len() * size_of::<Value>())?;
            into.positional.extend(array.items(self).iter().map(|&item| Value::Pmc(item)));
        } else if items.kind() == Kind::CallContext {
            self.flatten_all(items, into)?;
        } else if self.does_interface(items, "array")? {
            for index in 0..self.elements(items)? {
                let item = self.get_keyed(items, index.into(), Type::Pmc)?.to_pmc(self)?;
                self.claim(size_of::<Value>())?;
                into.positional.push(item.into());
            }
        } else if self.does_interface(items, "hash")? {
            self.flatten_named(items, into)?;
        } else {
            raise!(
                self,
                ErrorKind::InvalidOperation,
                "flattened parameters must be a hash or array"
            );
        }
        Ok(())
    }

    /// Adds the entries of a hash as named values.
    pub(crate) fn flatten_named(&mut self, items: Pmc, into: &mut Arguments) -> Result<()> {
        if let Some(hash) = items.plain_hash().filter(|hash| hash.has_text_keys(self)) {
            let mut cursor = 0;
            while let Some((key, value)) = hash.next_entry(self, &mut cursor) {
                into.named.push((key.to_str(self)?, value.to_pmc(self)?.into()));
            }
            return Ok(());
        }
        if items.kind() != Kind::Hash && !self.does_interface(items, "hash")? {
            raise!(self, ErrorKind::InvalidOperation, "argument doesn't hash");
        }
        if self.elements(items)? == 0 {
            return Ok(());
        }
        let keys = self.get_iter(items)?;
        while self.get_bool(keys)? {
            let name = self.shift(keys, Type::Str)?.to_str(self)?;
            let value = self.get_keyed(items, name.into(), Type::Pmc)?.to_pmc(self)?;
            self.claim(size_of::<(Str, Value)>())?;
            into.named.push((name, value.into()));
        }
        Ok(())
    }

    fn flatten_all(&mut self, context: Pmc, into: &mut Arguments) -> Result<()> {
        let Some(context) = context.data::<CallContext>() else {
            raise!(self, ErrorKind::InvalidOperation, "a :call_sig argument must be a CallContext");
        };
        into.positional.extend(&self[context].arguments.positional);
        into.named.extend(&self[context].arguments.named);
        Ok(())
    }
}
