//! StringIterator: walks the characters that a string had when the iterator was made.

use crate::constants::Iteration;
use crate::prelude::*;
use crate::types::containers::{body_of, stop_iteration};

pub(crate) struct StringIterator;

#[derive(Clone, Copy, Default)]
struct Cursor {
    text: Str,
    position: usize,
    is_backward: bool,
}
impl_trace!(Cursor { text } ignoring { position, is_backward });

impl StringIterator {
    pub(super) fn over(vm: &mut Vm, text: Str) -> Pmc {
        vm.new_data(Kind::StringIterator, Cursor { text, ..Cursor::default() })
    }
}

/// The index of the character that is `offset` places from the cursor, if there is one.
fn index_at(cursor: &Cursor, offset: i64) -> Option<usize> {
    cursor.position.checked_add_signed(offset as isize).filter(|&at| at < cursor.text.len())
}

/// A code point for an int, else a string of one character.
fn character_at(vm: &mut Vm, cursor: Gc<Cursor>, offset: i64, want: Type) -> Result<Value> {
    let Some(at) = index_at(&vm[cursor], offset) else {
        return stop_iteration(vm);
    };
    let text = vm[cursor].text;
    Ok(match want {
        Type::Int => Value::Int(text.chars().get(at).unwrap_or_default().into()),
        _ => vm.substring(text, at..at + 1, text.encoding()).into(),
    })
}

impl PmcType for StringIterator {
    from_elements!(get_integer, get_bool);

    fn parent(&self) -> Option<Kind> {
        Some(Kind::Iterator)
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let Some(source) = initializer else {
            return Kind::Iterator.vtable().instantiate(vm, kind, None);
        };
        let text = source.to_str(vm)?;
        Ok(StringIterator::over(vm, text))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let cursor = body_of::<Cursor>(vm, this)?;
        Ok(vm.new_data(Kind::StringIterator, vm[cursor]))
    }

    fn get_iter(&self, _: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(this)
    }

    fn get_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let cursor = body_of::<Cursor>(vm, this)?;
        Value::Str(vm[cursor].text).to_pmc(vm)
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let cursor = body_of::<Cursor>(vm, this)?;
        let Cursor { text, position, is_backward } = vm[cursor];
        Ok(if is_backward { position } else { text.len() - position } as i64)
    }

    /// Starts again, from the end that `iterator.pasm` names.
    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let (direction, cursor) = (value.to_int(vm)?, body_of::<Cursor>(vm, this)?);
        let is_backward = match Iteration::from_int(direction) {
            Some(Iteration::FromStart) => false,
            Some(Iteration::FromEnd) => true,
            _ => raise!(vm, ErrorKind::InvalidOperation, "Wrong direction for StringIterator"),
        };
        let cursor = &mut vm[cursor];
        cursor.is_backward = is_backward;
        cursor.position = if cursor.is_backward { cursor.text.len() } else { 0 };
        Ok(())
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        let cursor = body_of::<Cursor>(vm, this)?;
        let character = character_at(vm, cursor, 0, want)?;
        vm[cursor].position += 1;
        Ok(character)
    }

    fn pop(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        // One that has run forward to the end is finished too.
        if !self.get_bool(vm, this)? {
            return stop_iteration(vm);
        }
        let cursor = body_of::<Cursor>(vm, this)?;
        let character = character_at(vm, cursor, -1, want)?;
        vm[cursor].position -= 1;
        Ok(character)
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        let (offset, cursor) = (key.to_int(vm)?, body_of::<Cursor>(vm, this)?);
        character_at(vm, cursor, offset, want)
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        let (offset, cursor) = (key.to_int(vm)?, body_of::<Cursor>(vm, this)?);
        Ok(index_at(&vm[cursor], offset).is_some())
    }
}
