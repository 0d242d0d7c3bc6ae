//! The String PMC: a mutable box that holds a string.

use super::{StringIterator, string_methods};
use crate::freeze::frozen_as;
use crate::ops::comparisons::str_is_true;
use crate::ops::strings::{chr, ord, replace, substr};
use crate::prelude::*;
use crate::types::scalars::scalar_entries;

pub(crate) struct StringPmc;

fn text_of(this: Pmc) -> Str {
    this.str().unwrap_or_default()
}

impl PmcType for StringPmc {
    scalar_entries!(parent, arithmetic, whole_unary, text, coerced_comparison, assign);

    fn provides(&self) -> &'static [&'static str] {
        &["string"]
    }

    fn methods(&self) -> &'static [Method] {
        string_methods::METHODS
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let text = initializer.map_or(Ok(Str::NULL), |value| value.to_str(vm))?;
        Ok(vm.new_str(kind, text))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(vm.new_str(Kind::String, text_of(this)))
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        Value::Str(text_of(this)).to_int(vm)
    }

    fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
        Value::Str(text_of(this)).to_num(vm)
    }

    fn get_string(&self, _: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(text_of(this))
    }

    fn get_repr(&self, _: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(text_of(this))
    }

    fn get_bool(&self, _: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(str_is_true(text_of(this)))
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let text = value.to_str(vm)?;
        this.become_str(vm, Kind::String, text);
        Ok(())
    }

    fn set_bool(&self, vm: &mut Vm, this: Pmc, value: bool) -> Result<()> {
        self.set_native(vm, this, value.into())
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        Ok(text_of(this) == vm.get_string(other)?)
    }

    fn compare(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
        Ok(text_of(this).cmp(&vm.get_string(other)?) as i64)
    }

    fn elements(&self, _: &mut Vm, this: Pmc) -> Result<i64> {
        Ok(text_of(this).len() as i64)
    }

    /// A code point for an int, else a string of one character.
    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        let index = key.to_int(vm)?;
        match want {
            Type::Int => ord(vm, text_of(this), index).map(Value::Int),
            _ => substr(vm, text_of(this), index, 1).map(Value::Str),
        }
    }

    /// Overwrites as many characters as the value has; an int is a code point.
    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let index = key.to_int(vm)?;
        let with = if let Value::Int(code) = value { chr(vm, code) } else { value.to_str(vm) }?;
        let text = replace(vm, text_of(this), index, with.len() as i64, with)?;
        self.set_native(vm, this, text.into())
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        let (index, len) = (key.to_int(vm)?, text_of(this).len() as i64);
        Ok((-len..len).contains(&index))
    }

    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(StringIterator::over(vm, text_of(this)))
    }

    frozen_as!(get_string: Str);
}
