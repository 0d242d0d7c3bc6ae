//! StringBuilder. Its body is the text so far, since appending to a string is already cheap.

use crate::freeze::frozen_as;
use crate::ops::strings::{chr, join, substr};
use crate::pmc::{Named, Rest};
use crate::prelude::*;

/// The capacity that a short builder reports.
const LEAST_CAPACITY: usize = 128;

pub(crate) struct StringBuilder;

fn text_of(this: Pmc) -> Str {
    this.str().unwrap_or_default()
}

fn append(vm: &mut Vm, this: Pmc, tail: Value) -> Result<()> {
    let tail = tail.to_str(vm)?;
    let head = text_of(this);
    let mut text = vm.concat(head, tail)?;
    if !head.is_empty() && !tail.is_empty() && head.encoding() != tail.encoding() {
        text = vm.transcode(text, text.encoding().min(Encoding::Utf8))?;
    }
    if !tail.is_empty() {
        this.become_str(vm, Kind::StringBuilder, text);
    }
    Ok(())
}

impl PmcType for StringBuilder {
    fn provides(&self) -> &'static [&'static str] {
        &["string"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![append_format, get_string_length]
    }

    /// An int is only a hint of the size to come; an array gives the first pieces.
    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let text = match initializer {
            Some(Value::Pmc(pieces)) => join(vm, Str::NULL, pieces)?,
            _ => vm.empty_str(),
        };
        Ok(vm.new_str(kind, text))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(vm.new_str(Kind::StringBuilder, text_of(this)))
    }

    fn get_string(&self, _: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(text_of(this))
    }

    fn get_integer(&self, _: &mut Vm, this: Pmc) -> Result<i64> {
        Ok(text_of(this).len().max(LEAST_CAPACITY) as i64)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let text = value.to_str(vm)?.non_null().unwrap_or_else(|| vm.empty_str());
        this.become_str(vm, Kind::StringBuilder, text);
        Ok(())
    }

    /// An int is a code point.
    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let tail = if let Value::Int(code) = value { chr(vm, code)?.into() } else { value };
        append(vm, this, tail)
    }

    fn concatenate_in_place(&self, vm: &mut Vm, this: Pmc, operand: Value) -> Result<()> {
        append(vm, this, operand)
    }

    fn substr(&self, vm: &mut Vm, this: Pmc, start: i64, count: i64) -> Result<Str> {
        substr(vm, text_of(this), start, count)
    }

    frozen_as!(get_string: Str);
}

fn get_string_length(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(vm.get_string(this)?.len() as i64)
}

/// Appends `format` with `%0` to `%9` replaced by arguments, `%x` by the one named `x`, `%,` by all
/// of them with commas between, and `%%` by `%`. Anything else stays as it is.
fn append_format(vm: &mut Vm, this: Pmc, format: Str, values: Rest, named: Named) -> Result<Pmc> {
    let push_part = |vm: &mut Vm, range| {
        let part = vm.substring(format, range, format.encoding());
        vm.push(this, part.into())
    };
    let push_value = |vm: &mut Vm, value: Value| {
        vm.spend(0)?;
        let text = value.to_str(vm)?;
        vm.push(this, text.into())
    };
    let (percent, mut start) = (vm.str("%"), 0);
    while let Some(at) = format.find(percent, start).filter(|at| at + 1 < format.len()) {
        vm.spend(0)?;
        push_part(vm, start..at)?;
        start = at + 2;
        let key = format.chars().slice(at + 1..start);
        if let Some(&(_, value)) = named.0.iter().find(|(name, _)| name.chars() == key) {
            push_value(vm, value)?;
            continue;
        }
        match key.scalars().next() {
            Some(digit @ '0'..='9') => {
                let value = values.0.get(digit as usize - '0' as usize);
                value.map_or(Ok(()), |&value| push_value(vm, value))?;
            }
            Some(',') => {
                for (index, &value) in values.0.iter().enumerate() {
                    let separator = if index == 0 { Str::NULL } else { vm.str(", ") };
                    push_value(vm, separator.into())?;
                    push_value(vm, value)?;
                }
            }
            Some('%') => push_part(vm, at..at + 1)?,
            _ => push_part(vm, at..start)?,
        }
    }
    push_part(vm, start..format.len())?;
    Ok(this)
}
