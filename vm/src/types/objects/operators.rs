//! Operators as multis and as methods: `add`, `i_add`, `cmp` and the rest.

use super::namespace::GLOBAL_MULTIS;
use super::object::{Outcome, Target, run, target};
use super::overrides::Slot;
use crate::pmc::Arithmetic;
use crate::prelude::*;

macro_rules! operators {
    (arithmetic { $($function:ident $in_place:ident $op:ident,)* } comparisons { $($test:ident $entry:ident $result:ty,)* }) => {
        /// The methods of the abstract type `scalar`.
        pub(crate) const OPERATORS: &[Method] = methods![$($function, $in_place,)* $($test,)*];

        $(
            fn $function(vm: &mut Vm, left: Pmc, right: Pmc, _destination: Option<Pmc>) -> Result<Pmc> {
                let (number, right) = (as_scalar(vm, left)?, as_scalar(vm, right)?);
                let result = vm.arithmetic(number, Arithmetic::$op, right.into())?;
                vm.number_like(left, result)
            }

            fn $in_place(vm: &mut Vm, left: Pmc, right: Pmc) -> Result<()> {
                let result = $function(vm, left, right, None)?;
                let result = result.int().map(Value::from).or(result.num().map(Value::from)).unwrap_or(result.into());
                vm.assign(left, result)
            }
        )*

        $(
            fn $test(vm: &mut Vm, left: Pmc, right: Pmc) -> Result<$result> {
                let (left, right) = (as_scalar(vm, left)?, as_scalar(vm, right)?);
                vm.$entry(left, right)
            }
        )*
    };
}

operators! {
    arithmetic {
        add i_add Add,
        subtract i_subtract Subtract,
        multiply i_multiply Multiply,
        divide i_divide Divide,
        floor_divide i_floor_divide FloorDivide,
        modulus i_modulus Modulus,
    }
    comparisons {
        is_equal is_equal bool,
        is_equal_num is_equal_num bool,
        is_equal_string is_equal_string bool,
        cmp compare i64,
        cmp_num compare_num i64,
        cmp_string compare_string i64,
    }
}

/// `add_multi` can give a built-in candidate to any class, whose instances then count as numbers.
fn as_scalar(vm: &mut Vm, operand: Pmc) -> Result<Pmc> {
    let operand = vm.built_in_instance(operand);
    if operand.kind() != Kind::Object {
        return Ok(operand);
    }
    Ok(Value::from(vm.get_number(operand)?).to_core_pmc(vm))
}

/// Whether a multi with this name can supply an operator to objects.
pub(super) fn is_operator(name: Str) -> bool {
    let name = super::collections::plain_text(&name).unwrap_or_default();
    let name =
        ["_int", "_float", "_str"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    ["concatenate", "repeat", "cmp_pmc"].contains(&name)
        || OPERATORS.iter().any(|op| op.name == name)
}

impl Vm {
    /// What the `MULTI` namespace starts with.
    pub(super) fn built_in_multis(&mut self) -> Vec<(Str, Pmc)> {
        let scalar = self.proxy(Kind::scalar);
        let scalar = self[scalar].pmc;
        let mut multis = self.built_in_methods([Kind::scalar].into_iter());
        for (name, sub) in &mut multis {
            *sub = self.built_in_multi(*name, *sub, scalar);
        }
        multis
    }

    pub(crate) fn global_multis(&mut self) -> Result<Pmc> {
        let (root, name) = (self.root_namespace(), self.str(GLOBAL_MULTIS));
        self.make_child(root, name)
    }

    /// A new instance of an object's class that holds a number. Anything else stays as it is.
    pub(super) fn number_like(&mut self, model: Pmc, number: Pmc) -> Result<Pmc> {
        let value = match number.kind() {
            Kind::Integer => number.int().map(Value::from),
            Kind::Float => number.num().map(Value::from),
            _ => None,
        };
        let value = value.filter(|_| model.kind() == Kind::Object);
        value.map_or(Ok(number), |value| self.new_like(model, value))
    }

    /// Carries out a binary operator on an object. Without an override, `perform` gets the built-in
    /// ancestor's instance, or `None` if a multi is to do the work. An override that `makes_result`
    /// also takes a PMC that it may put the result in.
    pub(super) fn operate<T: Outcome>(
        &mut self,
        this: Pmc,
        slot: Slot,
        operand: Value,
        makes_result: bool,
        perform: impl FnOnce(&mut Vm, Option<Pmc>) -> Result<T>,
    ) -> Result<T> {
        match target(self, this, slot) {
            Target::Override(sub) if makes_result => {
                let destination = self.new_empty(Kind::Undef);
                run(self, sub, this, &[operand, destination.into()])
            }
            Target::Override(sub) => run(self, sub, this, &[operand]),
            Target::BuiltIn(instance) => {
                let class = self.class_of(this);
                let has_multi = self[self[class].registry].has_operator_multis
                    && self.operator_multi(&slot.name(), &[this.into(), operand])?.is_some();
                perform(self, (!has_multi).then_some(instance))
            }
            Target::Nobody => perform(self, None),
        }
    }

    /// The built-in instance that carries out an operator for an object, whatever the other operand.
    pub(crate) fn sole_operand(&mut self, this: Pmc, entry: super::Entry) -> Option<Pmc> {
        let Target::BuiltIn(instance) = target(self, this, entry) else { return None };
        let class = self.class_of(this);
        (!self[self[class].registry].has_operator_multis).then_some(instance)
    }

    /// The program's candidate for an operator, from the namespace of the first operand's class or
    /// of an ancestor, or from the global multis. Only the two operands are matched.
    pub(crate) fn operator_multi(
        &mut self,
        entry: &str,
        arguments: &[Value],
    ) -> Result<Option<Pmc>> {
        let &[Value::Pmc(this), operand, ..] = arguments else { return Ok(None) };
        let (class, name) = (self.class_of(this), self.str(entry));
        let order = self.order(class).to_vec();
        let mut namespaces: Vec<Pmc> = order.iter().map(|&class| self[class].namespace).collect();
        namespaces.push(self.global_multis()?);
        for namespace in namespaces {
            let multi = self.find_global(namespace, name);
            if let Some(sub) = self.operator_candidate(multi, [this.into(), operand])? {
                return Ok(Some(sub));
            }
        }
        Ok(None)
    }
}
