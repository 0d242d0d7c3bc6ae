//! Directives that name things or set the context of what follows.

use super::{Assembler, calls::Direction, values::Value};
use crate::Syntax;
use crate::diagnostic::{Checked, Problem, problem};
use crate::names::Name;
use crate::sources::Place;
use crate::token::{Directive, Kind, Quoted};
use conure_pbc::{Annotation, Constant, Lexical, Op, Operand, Register, SubId, Type, Variable};

/// Each sub repeats the annotations in force and its namespace, so both are bounded.
const ANNOTATION_KEY_LIMIT: usize = 64;
const PATH_LIMIT: usize = 64;

impl Assembler<'_> {
    pub(super) fn eat_type(&mut self) -> Option<Type> {
        Type::ALL.into_iter().find(|ty| self.eat_word(ty.keyword()))
    }

    fn type_name(&mut self) -> Checked<Type> {
        self.eat_type().ok_or_else(|| self.expected("int, num, string or pmc"))
    }

    fn duplicated(&self, name: Name, place: Place, earlier: Value) -> Box<Problem> {
        let role = if let Value::Register(_) = earlier { "variable" } else { "constant" };
        let (name, ty) = (self.text(name), earlier.ty().keyword());
        problem(place, format!("duplicated identifier: '{name}' is already a {role} of type {ty}"))
    }

    /// Declaring a variable again with the same type changes nothing.
    pub(super) fn declare(&mut self, name: Name, ty: Type, place: Place) -> Checked<Register> {
        match self.scope.variables.get(name) {
            Some(&Value::Register(register)) if register.ty == ty => Ok(register),
            Some(&earlier) => Err(self.duplicated(name, place, earlier)),
            None if matches!(self.text(name), "goto" | "if" | "unless" | "null") => {
                let message = format!("syntax error: '{}' is a reserved word", self.text(name));
                Err(problem(place, message))
            }
            None => {
                let register = self.new_register(ty)?;
                self.scope.variables.insert(name, Value::Register(register));
                let name = self.name_constant(name);
                self.body().sub.variables.push(Variable { name, register });
                let (sources, sub) = (&self.input.sources, SubId(self.subs.len() as u32));
                if sources.chain(place).all(|origin| origin.macro_name.is_none()) {
                    self.input.host.declared(sub, register, &sources.file(place).name, place.line);
                }
                Ok(register)
            }
        }
    }

    fn new_variable(&mut self, ty: Type) -> Checked<(Name, Register)> {
        let place = self.place();
        let name = self.word("a variable name")?;
        Ok((name, self.declare(name, ty, place)?))
    }

    pub(super) fn local_directive(&mut self) -> Checked {
        self.advance();
        let ty = self.type_name()?;
        self.new_variable(ty)?;
        while self.eat(b',') {
            self.new_variable(ty)?;
        }
        Ok(())
    }

    pub(super) fn param_directive(&mut self) -> Checked {
        self.advance();
        let ty = self.type_name()?;
        let place = self.place();
        let (name, register) = self.new_variable(ty)?;
        let param =
            self.flagged(Value::Register(register), place, Direction::Received, Some(name))?;
        let is_self = self.text(name) == "self";
        let body = self.body();
        // A method may spell out the parameter that it would otherwise be given.
        if std::mem::take(&mut body.has_implicit_self) && is_self {
            body.params.clear();
        }
        body.params.push(param);
        Ok(())
    }

    pub(super) fn lex_directive(&mut self) -> Checked {
        self.advance();
        let place = self.place();
        let name = self.string()?;
        self.expect(b',')?;
        let register = self.target()?;
        if self.scope.lexicals.insert(name.chars, ()).is_some() {
            let message = format!("Multiple declarations of lexical '{}'", self.text(name.chars));
            return Err(problem(place, message));
        }
        let name = self.string_constant(name);
        self.body().sub.lexicals.push(Lexical { name, register });
        Ok(())
    }

    /// `.const` or `.globalconst`.
    pub(super) fn const_directive(&mut self) -> Checked {
        let is_global = self.advance().kind == Kind::Directive(Directive::GlobalConst);
        if let Kind::Str(_) = self.peek() {
            if is_global || self.open.is_none() {
                return Err(problem(
                    self.place(),
                    "a PMC constant must be a '.const' inside a sub",
                ));
            }
            return self.pmc_constant();
        }
        let ty = self.type_name()?;
        let place = self.place();
        let name = self.word("the constant's name")?;
        self.expect(b'=')?;
        let value_place = self.place();
        if let Kind::Register(..) = self.peek() {
            return Err(self.expected("a number or a string"));
        }
        let value = match (ty, self.value()?) {
            (Type::Num, Value::Int(int)) => Value::Num(int as f64),
            (Type::Int, Value::Num(num)) => Value::Int(num as i64),
            (Type::Str, Value::Int(int)) => {
                let digits = self.input.names.intern(&int.to_string());
                Value::Str(self.quote(digits))
            }
            (_, value) if value.ty() == ty && !matches!(value, Value::Register(_)) => value,
            _ => {
                let message = format!("wrong .const value for the type {}", ty.keyword());
                return Err(problem(value_place, message));
            }
        };
        if let Some(&earlier @ Value::Register(_)) = self.scope.variables.get(name) {
            return Err(self.duplicated(name, place, earlier));
        }
        if is_global || self.open.is_none() {
            self.globals.insert(name, value);
        } else {
            self.scope.variables.insert(name, value);
        }
        Ok(())
    }

    /// `.const 'Type' x = 'text'`, which is an instruction that loads a register.
    fn pmc_constant(&mut self) -> Checked {
        let type_name = self.string()?;
        let register = match self.peek() {
            Kind::Register(Type::Pmc, _) => self.target()?,
            _ => self.new_variable(Type::Pmc)?.1,
        };
        self.expect(b'=')?;
        let text = self.string()?;
        // PCT leaves the type empty for a sub that it has not compiled yet.
        if matches!(self.text(type_name.chars), "Sub" | "Coroutine" | "") {
            self.load_sub(register, text);
        } else {
            let (type_name, text) = (self.string_constant(type_name), self.string_constant(text));
            let constant = self.pool.add(&Constant::Pmc { type_name, text });
            self.emit(Op::set_pmc, &[Operand::Register(register), Operand::Constant(constant)]);
        }
        Ok(())
    }

    pub(super) fn annotate_directive(&mut self) -> Checked {
        self.advance();
        let name = self.string()?;
        self.expect(b',')?;
        let place = self.place();
        let value = match self.value()? {
            Value::Int(int) => self.pool.add(&Constant::Int(int)),
            Value::Str(text) => self.string_constant(text),
            _ => {
                return Err(problem(
                    place,
                    "an annotation's value must be a constant int or string",
                ));
            }
        };
        let is_new = self.annotations.get(name.chars).is_none();
        if is_new && self.annotations.entries().len() == ANNOTATION_KEY_LIMIT {
            let message = format!("more annotation keys than the limit of {ANNOTATION_KEY_LIMIT}");
            return Err(problem(self.statement, message));
        }
        let key = self.name_constant(name.chars);
        self.annotations.insert(name.chars, (key, value));

        let sub = &mut self.body().sub;
        let from = sub.code.len() as u32;
        let mut here = sub.annotations.iter_mut().rev().take_while(|earlier| earlier.from == from);
        match here.find(|earlier| earlier.key == key) {
            Some(earlier) => earlier.value = value,
            None => sub.annotations.push(Annotation { from, key, value }),
        }
        Ok(())
    }

    /// Strings in brackets; there may be none.
    pub(super) fn path(&mut self) -> Checked<Vec<Quoted>> {
        let (place, mut path) = (self.place(), Vec::new());
        self.expect(b'[')?;
        self.list(b';', b']', |this| {
            path.push(match this.peek() {
                Kind::Word(name) if let Some(Value::Str(part)) = this.lookup(name) => {
                    this.advance();
                    part
                }
                _ => this.string()?,
            });
            Ok(())
        })?;
        if path.len() > PATH_LIMIT {
            return Err(problem(
                place,
                format!("namespaces nest deeper than the limit of {PATH_LIMIT}"),
            ));
        }
        Ok(path)
    }

    /// Passes over a directive that PIR allows only between subs.
    fn between_subs(&mut self) -> Checked {
        if self.open.is_some() && self.syntax == Syntax::Pir {
            return Err(self.expected("'.end' before it"));
        }
        self.advance();
        Ok(())
    }

    pub(super) fn namespace_directive(&mut self) -> Checked {
        self.between_subs()?;
        self.namespace = self.path()?;
        Ok(())
    }

    pub(super) fn hll_directive(&mut self) -> Checked {
        self.between_subs()?;
        self.hll_name = self.string()?.chars;
        self.hll = self.input.names.intern(&self.text(self.hll_name).to_lowercase());
        self.namespace.clear();
        Ok(())
    }

    /// `.line N` gives the next line the number N.
    pub(super) fn line_directive(&mut self) -> Checked {
        let place = self.advance().place;
        let number = self.take("a line number", |kind| match kind {
            Kind::Int(number) => u32::try_from(number).ok(),
            _ => None,
        })?;
        self.file_view(place).line_shift = number.wrapping_sub(place.line + 1);
        Ok(())
    }

    pub(super) fn file_directive(&mut self) -> Checked {
        let place = self.advance().place;
        let name = self.string()?;
        self.file_view(place).name = Some(self.string_constant(name));
        Ok(())
    }
}
