//! Registers, variables, literals and keys.

use super::{Assembler, calls::Item};
use crate::diagnostic::{Checked, Problem, problem};
use crate::lexer::register_type;
use crate::names::Name;
use crate::sources::Place;
use crate::token::{Kind, Quoted};
use conure_pbc::{Constant, ConstantId, Encoding, KeyPart, Op, Operand, Register, Type};

/// Something that an op can read. A literal enters the constant table only when it is used.
#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Register(Register),
    Int(i64),
    Num(f64),
    Str(Quoted),
    /// A key or another PMC constant.
    Pmc(ConstantId),
}

impl Value {
    pub(super) fn ty(self) -> Type {
        match self {
            Value::Register(register) => register.ty,
            Value::Int(_) => Type::Int,
            Value::Num(_) => Type::Num,
            Value::Str(_) => Type::Str,
            Value::Pmc(_) => Type::Pmc,
        }
    }
}

impl Assembler<'_> {
    pub(super) fn string_constant(&mut self, Quoted { encoding, chars }: Quoted) -> ConstantId {
        if encoding != Encoding::Ascii {
            return self.pool.add_text(encoding, &self.input.names[chars]);
        }
        self.ascii_strings.get(chars).copied().unwrap_or_else(|| {
            let id = self.pool.add_text(encoding, &self.input.names[chars]);
            self.ascii_strings.insert(chars, id);
            id
        })
    }

    /// A name as a string in the narrowest usual encoding.
    pub(super) fn quote(&self, chars: Name) -> Quoted {
        let encoding = if self.text(chars).is_ascii() { Encoding::Ascii } else { Encoding::Utf8 };
        Quoted { encoding, chars }
    }

    pub(super) fn name_constant(&mut self, name: Name) -> ConstantId {
        self.string_constant(self.quote(name))
    }

    pub(super) fn operand(&mut self, value: Value) -> Operand {
        Operand::Constant(match value {
            Value::Register(register) => return Operand::Register(register),
            Value::Int(int) => self.pool.add(&Constant::Int(int)),
            Value::Num(num) => self.pool.add(&Constant::Num(num.to_bits())),
            Value::Str(quoted) => self.string_constant(quoted),
            Value::Pmc(id) => id,
        })
    }

    /// The variable or named constant that `name` means here.
    pub(super) fn lookup(&self, name: Name) -> Option<Value> {
        self.scope.variables.get(name).or_else(|| self.globals.get(name)).copied()
    }

    pub(super) fn undefined(&self, name: Name, place: Place) -> Box<Problem> {
        let text = self.text(name);
        let error = problem(place, format!("undefined identifier '{text}'"));
        if register_type(text.as_bytes()).is_some() {
            return error.help(format!("'{text}' is a register only in PASM; write '${text}'"));
        }
        if text == "self" {
            return error.help("only a :method or :vtable sub has 'self'");
        }
        let known = self.scope.variables.names().chain(self.globals.names());
        error
            .help(format!("declare it first, as in '.local pmc {text}'"))
            .suggest(text, known.map(|name| self.text(name)))
    }

    pub(super) fn value(&mut self) -> Checked<Value> {
        let value = match self.peek() {
            Kind::Register(ty, name) => match self.scope.variables.get(name) {
                Some(&value) => value,
                None => {
                    let register = self.new_register(ty)?;
                    self.scope.variables.insert(name, Value::Register(register));
                    if self.input.host.names_registers() {
                        let name = self.name_constant(name);
                        self.body().sub.variables.push(conure_pbc::Variable { name, register });
                    }
                    Value::Register(register)
                }
            },
            Kind::Word(name) => {
                self.lookup(name).ok_or_else(|| self.undefined(name, self.place()))?
            }
            Kind::Int(int) => Value::Int(int),
            Kind::Num(num) => Value::Num(num),
            Kind::Str(quoted) => Value::Str(quoted),
            _ => return Err(self.expected("a register, a variable or a constant")),
        };
        self.advance();
        Ok(value)
    }

    /// A value that can be written.
    pub(super) fn target(&mut self) -> Checked<Register> {
        let place = self.place();
        match self.value()? {
            Value::Register(register) => Ok(register),
            _ => Err(problem(place, "a constant cannot be changed; use a register or a variable")),
        }
    }

    /// A value, or a key that stands alone, such as `['Geometry'; 'Point']`.
    pub(super) fn value_or_key(&mut self) -> Checked<Value> {
        if self.peek() != Kind::Mark(b'[') {
            return self.value();
        }
        let parts = self.key_parts()?;
        self.key(parts, None)
    }

    /// What stands in brackets after an aggregate: its one part, or else a key.
    pub(super) fn index(&mut self) -> Checked<Value> {
        let parts = self.key_parts()?;
        let [only] = parts[..] else { return self.key(parts, None) };
        self.recycle(parts);
        Ok(only.value)
    }

    pub(super) fn key_parts(&mut self) -> Checked<Vec<Item>> {
        self.expect(b'[')?;
        if self.peek() == Kind::Mark(b']') {
            return Err(self.expected("a key"));
        }
        let mut parts = self.new_items();
        self.list(b';', b']', |this| {
            let place = this.place();
            parts.push(Item::plain(this.value()?, place));
            Ok(())
        })?;
        Ok(parts)
    }

    pub(super) fn constant_key(&mut self, parts: &[Item]) -> Option<ConstantId> {
        let parts = parts.iter().map(|part| match part.value {
            Value::Int(int) => Some(KeyPart::Int(int)),
            Value::Str(quoted) => Some(KeyPart::Str(self.string_constant(quoted))),
            _ => None,
        });
        let key = Constant::Key(parts.collect::<Option<_>>()?);
        Some(self.pool.add(&key))
    }

    /// A constant key if it can be one; else one that is made at run time, in `into` if given.
    pub(super) fn key(&mut self, parts: Vec<Item>, into: Option<Register>) -> Checked<Value> {
        let key = match self.constant_key(&parts) {
            Some(id) => Value::Pmc(id),
            None => {
                let key = Value::Register(into.map_or_else(|| self.temporary(Type::Pmc), Ok)?);
                self.emit_signed(Op::make_key, None, &parts, &[Item::plain(key, self.statement)]);
                key
            }
        };
        self.recycle(parts);
        Ok(key)
    }
}
