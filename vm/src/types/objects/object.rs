//! The vtable of objects. Each entry goes to an override, or else to a built-in ancestor's instance.

use super::frozen;
use super::overrides::{Entry, Handler, Slot};
use crate::pmc::{Access, Arithmetic, Invocation, Unary, defaults, operators};
use crate::prelude::*;
use arrayvec::ArrayVec;

pub(crate) struct ObjectType;

/// What a vtable entry gives, made from what its override returned.
pub(super) trait Outcome: Sized {
    fn from_result(vm: &mut Vm, result: Option<Value>) -> Result<Self>;
}

macro_rules! outcomes {
    ($($type:ty => |$vm:pat, $value:pat_param| $convert:expr;)*) => {$(
        impl Outcome for $type {
            #[inline]
            fn from_result($vm: &mut Vm, result: Option<Value>) -> Result<$type> {
                let Some($value) = result else { return Ok(<$type>::default()) };
                $convert
            }
        }
    )*};
}

outcomes! {
    () => |_, _| Ok(());
    i64 => |vm, value| value.to_int(vm);
    f64 => |vm, value| value.to_num(vm);
    Str => |vm, value| value.to_str(vm);
    Pmc => |vm, value| value.to_pmc(vm);
    bool => |vm, value| Ok(value.to_int(vm)? != 0);
    Option<Value> => |_, value| Ok(Some(value));
}

#[inline(always)]
pub(super) fn run<T: Outcome>(vm: &mut Vm, sub: Pmc, this: Pmc, rest: &[Value]) -> Result<T> {
    let mut arguments = [Value::Pmc(this); 4];
    arguments[1..=rest.len()].copy_from_slice(rest);
    let result = vm.call(sub, &arguments[..=rest.len()])?;
    T::from_result(vm, result)
}

/// Who carries out an entry for one object.
pub(super) enum Target {
    Override(Pmc),
    BuiltIn(Pmc),
    Nobody,
}

#[inline(always)]
pub(super) fn target(vm: &mut Vm, this: Pmc, slot: impl Into<Slot>) -> Target {
    match vm.handler(this, slot) {
        Handler::Override(sub) => Target::Override(sub),
        Handler::BuiltIn if this.slot(0).kind() != Kind::Object => Target::BuiltIn(this.slot(0)),
        _ => Target::Nobody,
    }
}

#[inline]
fn dispatch<T: Outcome>(
    vm: &mut Vm,
    this: Pmc,
    slot: impl Into<Slot> + Copy,
    operands: &[Value],
    built_in: impl FnOnce(&mut Vm, Pmc) -> Result<T>,
) -> Result<T> {
    match target(vm, this, slot) {
        Target::Override(sub) => run(vm, sub, this, operands),
        Target::BuiltIn(instance) => built_in(vm, instance),
        Target::Nobody => Err(defaults::not_implemented(vm, this, &slot.into().name())),
    }
}

/// An override gets any key but an int as a PMC, and an int too if it has no `_int` form.
#[inline]
fn dispatch_keyed<T: Outcome>(
    vm: &mut Vm,
    this: Pmc,
    access: impl Fn(Type) -> Access,
    key: Value,
    value: Option<Value>,
    built_in: impl FnOnce(&mut Vm, Pmc) -> Result<T>,
) -> Result<T> {
    let (found, takes_ints) = match (target(vm, this, access(key.ty())), key.ty()) {
        (Target::Nobody, Type::Int) => (target(vm, this, access(Type::Pmc)), false),
        (found, ty) => (found, ty == Type::Int),
    };
    match found {
        Target::Override(sub) => {
            let key =
                if takes_ints || key.ty() == Type::Pmc { key } else { vm.new_key(&[key]).into() };
            let operands: ArrayVec<Value, 2> = [key].into_iter().chain(value).collect();
            run(vm, sub, this, &operands)
        }
        Target::BuiltIn(instance) => built_in(vm, instance),
        Target::Nobody => {
            Err(defaults::not_implemented(vm, this, &Slot::from(access(Type::Pmc)).name()))
        }
    }
}

/// Lets a built-in type see an operand of its own kind that another object wraps.
pub(super) fn unwrap_like(vm: &Vm, instance: Pmc, operand: Value) -> Value {
    match operand {
        Value::Pmc(pmc) if vm.built_in_instance(pmc).kind() == instance.kind() => {
            vm.built_in_instance(pmc).into()
        }
        _ => operand,
    }
}

/// Entries that pass their operands on as they are.
macro_rules! forward {
    ($($function:ident($($operand:ident: $type:ty),*) -> $result:ty = $slot:expr;)*) => {$(
        fn $function(&self, vm: &mut Vm, this: Pmc, $($operand: $type),*) -> Result<$result> {
            dispatch(vm, this, $slot, &[$($operand.into()),*], |vm, instance| {
                vm.$function(instance, $($operand),*)
            })
        }
    )*};
}

/// Entries that a multi can also supply.
macro_rules! comparisons {
    ($($function:ident -> $result:ty = $entry:ident;)*) => {$(
        fn $function(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<$result> {
            vm.operate(this, Entry::$entry.into(), other.into(), false, |vm, instance| {
                let Some(instance) = instance else { return operators::$function(vm, this, other) };
                let other = unwrap_like(vm, instance, other.into()).to_core_pmc(vm);
                vm.$function(instance, other)
            })
        }
    )*};
}

macro_rules! string_operators {
    ($($function:ident($operand:ident) -> $result:ty = $access:ident, in_place: $in_place:literal;)*) => {$(
        fn $function(&self, vm: &mut Vm, this: Pmc, $operand: Value) -> Result<$result> {
            let access = Access::$access { $operand: $operand.ty(), in_place: $in_place };
            vm.operate(this, access.into(), $operand, !$in_place, |vm, instance| match instance {
                Some(instance) => vm.$function(instance, $operand),
                None => operators::$function(vm, this, $operand),
            })
        }
    )*};
}

impl PmcType for ObjectType {
    fn instantiate(&self, vm: &mut Vm, _: Kind, _: Option<Value>) -> Result<Pmc> {
        raise!(vm, ErrorKind::InvalidOperation, "Object must be created by a class")
    }

    forward! {
        get_integer() -> i64 = Entry::get_integer;
        get_number() -> f64 = Entry::get_number;
        get_string() -> Str = Entry::get_string;
        get_repr() -> Str = Entry::get_repr;
        get_bool() -> bool = Entry::get_bool;
        get_pmc() -> Pmc = Entry::get_pmc;
        set_bool(value: bool) -> () = Entry::set_bool;
        clone_with(arguments: Pmc) -> Pmc = Entry::clone_pmc;
        increment() -> () = Entry::increment;
        decrement() -> () = Entry::decrement;
        substr(start: i64, count: i64) -> Str = Entry::substr;
        elements() -> i64 = Entry::elements;
        push(value: Value) -> () = Access::Push(value.ty());
        unshift(value: Value) -> () = Access::Unshift(value.ty());
        splice(items: Pmc, start: i64, count: i64) -> () = Entry::splice;
        get_iter() -> Pmc = Entry::get_iter;
    }

    string_operators! {
        concatenate(operand) -> Pmc = Concatenate, in_place: false;
        concatenate_in_place(operand) -> () = Concatenate, in_place: true;
        repeat(count) -> Pmc = Repeat, in_place: false;
        repeat_in_place(count) -> () = Repeat, in_place: true;
    }

    comparisons! {
        is_equal -> bool = is_equal;
        is_equal_num -> bool = is_equal_num;
        is_equal_string -> bool = is_equal_string;
        compare -> i64 = cmp;
        compare_num -> i64 = cmp_num;
        compare_string -> i64 = cmp_string;
        compare_to_pmc -> Pmc = cmp_pmc;
    }

    fn type_name(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        if let Some(sub) = vm.override_of(this, Entry::name) {
            return run(vm, sub, this, &[]);
        }
        let class = vm.class_of(this);
        Ok(vm[class].full_name)
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        if let Some(sub) = vm.override_of(this, Entry::clone) {
            return run(vm, sub, this, &[]);
        }
        let class = vm.class_of(this);
        let copy = vm.bare_instance(class);
        for slot in 0..vm.layout(class).slots {
            if let Some(value) = this.slot(slot).non_null() {
                let value = vm.descend(|vm| vm.clone_pmc(value))?;
                copy.set_slot(vm, slot, value);
            }
        }
        Ok(copy)
    }

    fn morph(&self, vm: &mut Vm, this: Pmc, class: Pmc) -> Result<()> {
        match vm.override_of(this, Entry::morph) {
            Some(sub) => run(vm, sub, this, &[class.into()]),
            None => defaults::morph(vm, this, class),
        }
    }

    fn defined(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        match target(vm, this, Entry::defined) {
            Target::Override(sub) => run(vm, sub, this, &[]),
            Target::BuiltIn(instance) => vm.defined(instance),
            Target::Nobody => Ok(true),
        }
    }

    fn hashvalue(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        match vm.override_of(this, Entry::hashvalue) {
            Some(sub) => run(vm, sub, this, &[]),
            None => defaults::hashvalue(vm, this),
        }
    }

    fn is_same(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        match vm.override_of(this, Entry::is_same) {
            Some(sub) => run(vm, sub, this, &[other.into()]),
            None => Ok(this == other),
        }
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, arguments: &mut Arguments) -> Result<Invocation> {
        match target(vm, this, Entry::invoke) {
            Target::Override(sub) => {
                arguments.positional.insert(0, this.into());
                Ok(Invocation::Redirect(sub))
            }
            Target::BuiltIn(instance) => Ok(Invocation::Redirect(instance)),
            Target::Nobody => Err(defaults::not_implemented(vm, this, "invoke")),
        }
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        dispatch(vm, this, Access::SetNative(value.ty()), &[value], |vm, instance| {
            vm.set_native(instance, unwrap_like(vm, instance, value))
        })
    }

    fn assign(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        match target(vm, this, Access::Assign(value.ty())) {
            Target::Override(sub) => run(vm, sub, this, &[value]),
            Target::BuiltIn(instance) => vm.assign(instance, unwrap_like(vm, instance, value)),
            Target::Nobody => crate::pmc::defaults::assign(vm, this, value),
        }
    }

    fn arithmetic(&self, vm: &mut Vm, this: Pmc, op: Arithmetic, operand: Value) -> Result<Pmc> {
        let access = Access::Arithmetic { op, operand: operand.ty(), in_place: false };
        vm.operate(this, access.into(), operand, true, |vm, instance| {
            let Some(instance) = instance else {
                return operators::arithmetic(vm, this, op, operand);
            };
            let result = vm.arithmetic(instance, op, unwrap_like(vm, instance, operand))?;
            if result.kind() == instance.kind() { vm.number_like(this, result) } else { Ok(result) }
        })
    }

    fn arithmetic_in_place(
        &self,
        vm: &mut Vm,
        this: Pmc,
        op: Arithmetic,
        operand: Value,
    ) -> Result<()> {
        let access = Access::Arithmetic { op, operand: operand.ty(), in_place: true };
        vm.operate(this, access.into(), operand, false, |vm, instance| match instance {
            Some(instance) => {
                vm.arithmetic_in_place(instance, op, unwrap_like(vm, instance, operand))
            }
            None => operators::arithmetic_in_place(vm, this, op, operand),
        })
    }

    fn unary(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<Pmc> {
        match target(vm, this, Access::Unary { op, in_place: false }) {
            Target::Override(sub) => {
                let destination = vm.new_pmc(Kind::Undef)?;
                run(vm, sub, this, &[destination.into()])
            }
            Target::BuiltIn(instance) => {
                let result = vm.unary(instance, op)?;
                vm.number_like(this, result)
            }
            Target::Nobody => {
                let name = Slot::from(Access::Unary { op, in_place: false }).name();
                Err(defaults::not_implemented(vm, this, &name))
            }
        }
    }

    fn unary_in_place(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<()> {
        let access = Access::Unary { op, in_place: true };
        dispatch(vm, this, access, &[], |vm, instance| vm.unary_in_place(instance, op))
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        let access = |key| Access::GetKeyed { key, value: want };
        let value = dispatch_keyed(vm, this, access, key, None, |vm, instance| {
            vm.get_keyed(instance, key, want).map(Some)
        })?;
        Ok(value.unwrap_or(Value::zero(want)))
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let access = |key| Access::SetKeyed { key, value: value.ty() };
        dispatch_keyed(vm, this, access, key, Some(value), |vm, instance| {
            vm.set_keyed(instance, key, value)
        })
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        dispatch_keyed(vm, this, Access::ExistsKeyed, key, None, |vm, instance| {
            vm.exists_keyed(instance, key)
        })
    }

    fn defined_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        dispatch_keyed(vm, this, Access::DefinedKeyed, key, None, |vm, instance| {
            vm.defined_keyed(instance, key)
        })
    }

    fn delete_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<()> {
        dispatch_keyed(vm, this, Access::DeleteKeyed, key, None, |vm, instance| {
            vm.delete_keyed(instance, key)
        })
    }

    fn pop(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        let value = dispatch(vm, this, Access::Pop(want), &[], |vm, instance| {
            vm.pop(instance, want).map(Some)
        })?;
        Ok(value.unwrap_or(Value::zero(want)))
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        let value = dispatch(vm, this, Access::Shift(want), &[], |vm, instance| {
            vm.shift(instance, want).map(Some)
        })?;
        Ok(value.unwrap_or(Value::zero(want)))
    }

    fn isa(&self, vm: &mut Vm, this: Pmc, wanted: Value) -> Result<bool> {
        let entry = if wanted.ty() == Type::Pmc { Entry::isa_pmc } else { Entry::isa };
        if let Some(sub) = vm.override_of(this, entry) {
            return run(vm, sub, this, &[wanted]);
        }
        let Some(found) = vm.find_class(wanted)? else { return Ok(false) };
        let class = vm.class_of(this);
        // Parrot also counts every object as a Class.
        if vm.inherits(class, found)
            || matches!(vm[found].built_in, Some(Kind::Object | Kind::Class))
        {
            return Ok(true);
        }
        // A built-in ancestor answers to a key even where an HLL's class has taken its name.
        let instance = vm.built_in_instance(this);
        let may_be_namesake = wanted.ty() == Type::Pmc && vm[found].built_in.is_none();
        Ok(may_be_namesake
            && instance != this
            && super::built_in::isa(vm, instance, vm[found].pmc.into())?)
    }

    fn does(&self, vm: &mut Vm, this: Pmc, role: Value) -> Result<bool> {
        let entry = if role.ty() == Type::Pmc { Entry::does_pmc } else { Entry::does };
        if let Some(sub) = vm.override_of(this, entry)
            && run(vm, sub, this, &[role])?
        {
            return Ok(true);
        }
        let class = vm.class_of(this);
        vm.class_does(class, role)
    }

    fn get_attribute(&self, vm: &mut Vm, this: Pmc, owner: Pmc, name: Str) -> Result<Pmc> {
        if let Some(sub) = vm.override_of(this, Entry::get_attr_str).filter(|_| owner.is_null()) {
            return run(vm, sub, this, &[name.into()]);
        }
        match find_attribute(vm, this, owner, name)? {
            Attribute::Slot(slot) => Ok(this.slot(slot)),
            Attribute::Of(instance) => vm.get_attribute(instance, Pmc::NULL, name),
        }
    }

    fn set_attribute(
        &self,
        vm: &mut Vm,
        this: Pmc,
        owner: Pmc,
        name: Str,
        value: Pmc,
    ) -> Result<()> {
        if let Some(sub) = vm.override_of(this, Entry::set_attr_str).filter(|_| owner.is_null()) {
            return run(vm, sub, this, &[name.into(), value.into()]);
        }
        match find_attribute(vm, this, owner, name)? {
            Attribute::Slot(slot) => this.set_slot(vm, slot, value),
            Attribute::Of(instance) => vm.set_attribute(instance, Pmc::NULL, name, value)?,
        }
        Ok(())
    }

    fn inspect(&self, vm: &mut Vm, this: Pmc, what: Option<Str>) -> Result<Pmc> {
        match target(vm, this, if what.is_some() { Entry::inspect_str } else { Entry::inspect }) {
            Target::Override(sub) => run(vm, sub, this, what.map(Value::from).as_slice()),
            Target::BuiltIn(instance) => vm.inspect(instance, what),
            Target::Nobody => super::built_in::inspect(vm, this, what),
        }
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        Ok(frozen::object_fields(vm, this))
    }

    fn thaw(&self, vm: &mut Vm, _: Kind, fields: &mut Fields) -> Result<Pmc> {
        frozen::thaw_object(vm, fields)
    }
}

enum Attribute {
    Slot(usize),
    /// A built-in ancestor's instance has attributes of its own.
    Of(Pmc),
}

#[inline]
fn find_attribute(vm: &mut Vm, this: Pmc, owner: Pmc, name: Str) -> Result<Attribute> {
    let (slot, is_built_in) = if owner.is_null() {
        (vm.slot_named(this, name), true)
    } else {
        let class = vm.find_class(owner.into())?;
        let slot = class.and_then(|class| vm.slot_declared(this, class, name));
        (slot, class.is_some_and(|class| vm[class].built_in.is_some()))
    };
    if let Some(slot) = slot {
        return Ok(Attribute::Slot(slot));
    }
    let instance = vm.built_in_instance(this);
    let has_attributes = |kind| matches!(kind, Kind::Exception | Kind::Sub | Kind::CallContext);
    if is_built_in && instance.kind().ancestry().any(has_attributes) {
        return Ok(Attribute::Of(instance));
    }
    let place = match owner.non_null() {
        Some(owner) => format!(" in class '{}'", vm.joined_name(owner.into())?),
        None => String::new(),
    };
    raise!(vm, ErrorKind::AttribNotFound, "No such attribute '{name}'{place}")
}
