//! Built-in methods, written as typed Rust functions.
//!
//! A method is `fn(&mut Vm, this: Pmc, ...) -> Result<R>`. Its other parameters are `i64`, `f64`,
//! `Str`, `Pmc`, `bool` or `Value`; an `Option` of one for `:optional`; [`Rest`]; or [`Named`]. `R` is
//! `()`, one of the plain types, a tuple of them, or [`Rest`].
//!
//! If the invocant is an object, `this` is the instance of its built-in ancestor, unless it is
//! declared as a `Value`.

use crate::prelude::*;
use crate::value::Register;

#[derive(Clone, Copy)]
pub(crate) struct Method {
    pub name: &'static str,
    /// Takes the invocant and the arguments, and leaves the results in their place.
    pub call: fn(&mut Vm, &mut Arguments) -> Result<()>,
    #[cfg(test)]
    pub rust_types: fn() -> (Vec<&'static str>, &'static str),
}

/// A table of methods, each named after its function unless written `function as "name"`.
macro_rules! methods {
    (@name $function:ident) => { stringify!($function) };
    (@name $function:ident $name:literal) => { $name };
    ($($function:ident $(::<$($generic:ty),*>)? $(as $name:literal)?),* $(,)?) => {
        const { &[$($crate::pmc::Method {
            name: $crate::pmc::methods!(@name $function $($name)?),
            call: |vm, arguments| {
                $crate::pmc::MethodFunction::apply($function $(::<$($generic),*>)?, vm, arguments)
            },
            #[cfg(test)]
            rust_types: || $crate::pmc::MethodFunction::rust_types($function $(::<$($generic),*>)?),
        }),*] }
    };
}
pub(crate) use methods;

/// `:slurpy` as a parameter, `:flat` as a result.
pub(crate) struct Rest(pub Vec<Value>);

/// All the named arguments.
pub(crate) struct Named(pub Vec<(Str, Value)>);

impl Named {
    pub fn get(&self, name: &str) -> Option<Value> {
        self.0.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }
}

pub(crate) trait MethodFunction<Parameters> {
    fn apply(self, vm: &mut Vm, arguments: &mut Arguments) -> Result<()>;

    /// Those of its parameters and its result, for the type reference.
    #[cfg(test)]
    fn rust_types(self) -> (Vec<&'static str>, &'static str);
}

trait Plain: Sized {
    const SEES_BUILT_IN_INSTANCE: bool = true;

    fn convert(vm: &mut Vm, value: Value) -> Result<Self>;
}

impl<T: Register> Plain for T {
    fn convert(vm: &mut Vm, value: Value) -> Result<T> {
        T::from_value(vm, value)
    }
}

impl Plain for Value {
    const SEES_BUILT_IN_INSTANCE: bool = false;

    fn convert(_: &mut Vm, value: Value) -> Result<Value> {
        Ok(value)
    }
}

impl Plain for bool {
    fn convert(vm: &mut Vm, value: Value) -> Result<bool> {
        Ok(value.to_int(vm)? != 0)
    }
}

trait Parameter: Sized {
    /// `next` is the index of the first positional argument not yet taken.
    fn take(vm: &mut Vm, arguments: &mut Arguments, next: &mut usize) -> Result<Self>;
}

impl<T: Plain> Parameter for Option<T> {
    fn take(vm: &mut Vm, arguments: &mut Arguments, next: &mut usize) -> Result<Option<T>> {
        let value = arguments.positional.get(*next).map(|&value| match value {
            Value::Pmc(this) if *next == 0 && T::SEES_BUILT_IN_INSTANCE => {
                vm.built_in_instance(this).into()
            }
            _ => value,
        });
        *next += 1;
        value.map(|value| T::convert(vm, value)).transpose()
    }
}

impl<T: Plain> Parameter for T {
    fn take(vm: &mut Vm, arguments: &mut Arguments, next: &mut usize) -> Result<T> {
        let value = <Option<T> as Parameter>::take(vm, arguments, next)?;
        value.ok_or_else(|| vm.too_few_arguments(arguments.positional.len(), *next))
    }
}

impl Parameter for Rest {
    fn take(_: &mut Vm, arguments: &mut Arguments, next: &mut usize) -> Result<Rest> {
        let first = std::mem::replace(next, arguments.positional.len());
        Ok(Rest(arguments.positional.get(first..).unwrap_or_default().to_vec()))
    }
}

impl Parameter for Named {
    fn take(_: &mut Vm, arguments: &mut Arguments, _: &mut usize) -> Result<Named> {
        Ok(Named(std::mem::take(&mut arguments.named)))
    }
}

trait Results {
    fn store(self, results: &mut Vec<Value>);
}

impl Results for () {
    fn store(self, _: &mut Vec<Value>) {}
}

impl Results for Rest {
    fn store(self, results: &mut Vec<Value>) {
        results.extend(self.0);
    }
}

macro_rules! single_results {
    ($($type:ty),*) => {$(
        impl Results for $type {
            fn store(self, results: &mut Vec<Value>) {
                results.push(self.into());
            }
        }
    )*};
}
single_results!(i64, f64, bool, Str, Pmc, Value);

impl<A: Results, B: Results> Results for (A, B) {
    fn store(self, results: &mut Vec<Value>) {
        self.0.store(results);
        self.1.store(results);
    }
}

macro_rules! method_functions {
    ($(($($parameter:ident),*))*) => {$(
        impl<F, R: Results, $($parameter: Parameter),*> MethodFunction<($($parameter,)*)> for F
        where
            F: Fn(&mut Vm, $($parameter),*) -> Result<R>,
        {
            #[allow(non_snake_case)]
            fn apply(self, vm: &mut Vm, arguments: &mut Arguments) -> Result<()> {
                let mut next = 0;
                $(let $parameter = $parameter::take(vm, arguments, &mut next)?;)*
                if next < arguments.positional.len() {
                    return Err(vm.too_many_arguments(arguments.positional.len(), next));
                }
                let results = self(vm, $($parameter),*)?;
                arguments.clear();
                results.store(&mut arguments.positional);
                Ok(())
            }

            #[cfg(test)]
            fn rust_types(self) -> (Vec<&'static str>, &'static str) {
                (vec![$(std::any::type_name::<$parameter>()),*], std::any::type_name::<R>())
            }
        }
    )*};
}
method_functions!((A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, G));
