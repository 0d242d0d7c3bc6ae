//! A module that is linked into a VM. It is collected, with its code, once nothing refers to its subs.

use super::{Routine, Sub};
use crate::call::Signature;
use crate::prelude::*;
use conure_pbc::{Constant, ConstantId, KeyPart, SubId, Verified};
use foldhash::HashSet;
use std::sync::Arc;

pub(crate) struct Unit {
    pub module: Arc<Verified>,
    /// The PMC of each sub of the module: a Sub, a Coroutine, or an instance of a subclass.
    pub subs: Vec<Pmc>,
    /// Each is made when it is first needed.
    constants: Vec<Option<Value>>,
    /// Those that its code uses, which this keeps alive.
    pub(super) signatures: HashSet<Signature>,
}

impl Trace for Unit {
    fn trace(&self, tracer: &mut Tracer) {
        let Unit { module: _, subs, constants, signatures } = self;
        signatures.iter().for_each(|signature| signature.trace(tracer));
        subs.trace(tracer);
        constants.trace(tracer);
    }

    /// The module is counted too, so that code compiled at run time brings collections on.
    fn outside_bytes(&self) -> usize {
        let text = |constant: &Constant| match constant {
            Constant::Str(text) => text.chars.len(),
            _ => 0,
        };
        let subs = self.module.subs.iter().map(|sub| 1024 + sub.code.len() * 32);
        subs.chain(self.module.constants.iter().map(|constant| 128 + text(constant))).sum()
    }
}

impl Vm {
    /// Makes a module's Sub PMCs and installs them in their namespaces. Runs none of them.
    pub(crate) fn link(&mut self, module: Arc<Verified>) -> Result<Gc<Unit>> {
        self.watch.iter_mut().for_each(|watch| _ = watch.add_module(&module));
        let constants = vec![None; module.constants.len()];
        let unit = self.manage(Unit {
            module: module.clone(),
            subs: Vec::with_capacity(module.subs.len()),
            constants,
            signatures: HashSet::default(),
        });
        let mut routines: Vec<Gc<Routine>> = Vec::with_capacity(module.subs.len());
        for (index, definition) in module.subs.iter().enumerate() {
            let outer = definition.outer.map(|outer| routines[outer.0 as usize]);
            outer.into_iter().for_each(|outer| self[outer].is_outer = true);
            let routine = self.manage(Routine::new(unit, SubId(index as u32), outer));
            let sub = Sub::new(
                self,
                if definition.flags.coroutine { Kind::Coroutine } else { Kind::Sub },
                routine,
            )
            .pmc();
            self[routine].own_sub = sub;
            self[unit].subs.push(sub);
            routines.push(routine);
        }
        let compiler = self.stack.top.sub();
        for (routine, definition) in routines.into_iter().zip(&module.subs) {
            let Routine { id, own_sub, .. } = self[routine];
            let mut sub = own_sub;
            if definition.instance_of.is_some() || self.has_hll_maps {
                sub = self.as_declared_class(unit, definition, own_sub)?;
                self[unit].subs[id.0 as usize] = sub;
            }
            (self[routine].namespace, self[routine].hll) = self.install_sub(unit, id, sub)?;
            if let (true, Some(sub), Some(compiler)) =
                (definition.flags.outer_is_compiler, self.built_in_instance(sub).as_sub(), compiler)
            {
                self.set_outer_sub(sub, compiler.pmc());
            }
        }
        Ok(unit)
    }

    /// A sub as an instance of the class that `:instanceof` or its HLL asks for, if that exists yet.
    fn as_declared_class(
        &mut self,
        unit: Gc<Unit>,
        definition: &conure_pbc::Sub,
        sub: Pmc,
    ) -> Result<Pmc> {
        let hll = self.constant(unit, definition.hll)?.to_str(self)?;
        let hll = self.hll_namespace(hll)?;
        let class = match definition.instance_of {
            Some(name) => {
                let name = self.constant(unit, name)?;
                let class = self.find_class_in(hll, name)?;
                class.map(|class| self.resolve_class(self[class].pmc.into())).transpose()?
            }
            None => self.type_in_hll(hll, sub.kind()),
        };
        let Some(class) = class else { return Ok(sub) };
        let instance = self.without_roots(|vm| vm.instantiate_class(class, None))?;
        self.assign(self.built_in_instance(instance), sub.into())?;
        Ok(instance)
    }

    /// The value of a constant of a linked module.
    #[inline]
    pub(crate) fn constant(&mut self, unit: Gc<Unit>, id: ConstantId) -> Result<Value> {
        if let Some(value) = self[unit].constants[id.0 as usize] {
            return Ok(value);
        }
        let value = self.make_constant(unit, id)?;
        Ok(*self[unit].constants[id.0 as usize].get_or_insert(value))
    }

    #[inline(never)]
    fn make_constant(&mut self, unit: Gc<Unit>, id: ConstantId) -> Result<Value> {
        let module = self[unit].module.clone();
        Ok(match module.constant(id) {
            Constant::Int(int) => Value::Int(*int),
            Constant::Num(bits) => f64::from_bits(*bits).into(),
            Constant::Str(text) if let &[only] = text.chars.as_bytes() => {
                self.letter(only, text.encoding).into()
            }
            Constant::Str(text) => self.try_str_in(&text.chars, text.encoding)?.into(),
            Constant::Key(parts) => {
                let part = |part: &KeyPart| match *part {
                    KeyPart::Int(int) => Ok(Value::Int(int)),
                    KeyPart::Str(text) => self.constant(unit, text),
                };
                let parts = parts.iter().map(part).collect::<Result<Vec<Value>>>()?;
                self.new_key(&parts).into()
            }
            Constant::Sub(sub) => match &module.sub(*sub).result {
                Some(image) => self.thaw_constant(unit, image)?.into(),
                None => self[unit].subs[sub.0 as usize].into(),
            },
            Constant::Pmc { type_name, text } => {
                let (class, text) = (self.constant(unit, *type_name)?, self.constant(unit, *text)?);
                let pmc = self.instantiate(class, None)?;
                let value = match pmc.kind() {
                    Kind::FixedIntegerArray => return self.integer_array_constant(text),
                    Kind::Integer => text.to_int(self)?.into(),
                    Kind::Float => text.to_num(self)?.into(),
                    _ => text,
                };
                self.set_native(pmc, value)?;
                pmc.into()
            }
            Constant::Signature(_) => Value::default(),
        })
    }

    /// The array that text such as `(1, -2, 0x10)` spells.
    fn integer_array_constant(&mut self, text: Value) -> Result<Value> {
        let text = text.to_str(self)?.to_string();
        let Some(items) = parse_integer_list(&text) else {
            raise!(
                self,
                ErrorKind::InvalidStringRepresentation,
                "invalid FixedIntegerArray initialization {text:?}; expected ints such as (1, 2)"
            );
        };
        Ok(Array::from_slice(self, Kind::FixedIntegerArray, &items)?.into())
    }

    /// Where a Sub or Coroutine was defined.
    pub(crate) fn definition_of(&self, sub: Pmc) -> Option<(Gc<Unit>, SubId)> {
        let routine = &self[sub.as_sub()?.routine()];
        Some((routine.unit, routine.id))
    }
}

fn parse_integer_list(text: &str) -> Option<Vec<i64>> {
    let items = match text.trim() {
        "" => "",
        text => text.strip_circumfix('(', ')')?.trim(),
    };
    if items.is_empty() {
        return Some(Vec::new());
    }
    items.split(',').map(|item| parse_integer(&item.trim().to_ascii_lowercase())).collect()
}

/// A leading 0 means octal, and nothing at all means 0.
fn parse_integer(item: &str) -> Option<i64> {
    let (sign, magnitude) = item.split_at(item.starts_with(['-', '+']).into());
    let (radix, digits) = match magnitude.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ if magnitude.starts_with('0') => (8, magnitude),
        _ => (10, magnitude),
    };
    i64::from_str_radix(&format!("{sign}0{digits}"), radix).ok()
}
