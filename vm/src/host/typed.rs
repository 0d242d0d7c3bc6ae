//! Calls whose signature is a Rust type.

use super::{Handle, Signature, Value, misuse};
use crate::Error;
use crate::error::HostResult;
use crate::prelude::*;
use std::marker::PhantomData;

/// A Rust type that can be passed to PIR.
pub trait ToValue {
    const TYPE: Type;

    /// A value of type `TYPE`.
    fn to_value(&self) -> Value<'_>;
}

/// A Rust type that can be received from PIR.
pub trait FromValue: Default {
    const TYPE: Type;

    /// Takes a value of type `TYPE`. Null, or any other value, gives the default.
    fn from_value(value: Value<'_>) -> Self;
}

macro_rules! to_values {
    ($($type:ty: $ty:ident, |$this:ident| $value:expr;)*) => {$(
        impl ToValue for $type {
            const TYPE: Type = Type::$ty;

            #[inline(always)]
            fn to_value(&self) -> Value<'_> {
                let $this = self;
                $value.into()
            }
        }
    )*};
}
to_values! {
    i64: Int, |int| *int;
    f64: Num, |num| *num;
    &str: Str, |text| *text;
    String: Str, |text| text.as_str();
    &[u8]: Str, |bytes| *bytes;
    Vec<u8>: Str, |bytes| bytes.as_slice();
    Handle: Pmc, |handle| *handle;
}

macro_rules! from_values {
    ($($type:ty: $ty:ident, $($pattern:pat => $value:expr),*;)*) => {$(
        impl FromValue for $type {
            const TYPE: Type = Type::$ty;

            #[inline(always)]
            fn from_value(value: Value<'_>) -> $type {
                match value {
                    $($pattern => $value,)*
                    _ => Default::default(),
                }
            }
        }
    )*};
}
from_values! {
    i64: Int, Value::Int(int) => int;
    f64: Num, Value::Num(num) => num;
    // PIR too takes each byte of a binary string for a character.
    String: Str, Value::Str(text) => text.into_owned(),
        Value::Bytes(bytes) => bytes.iter().copied().map(char::from).collect();
    Vec<u8>: Str, Value::Str(text) => text.into_owned().into_bytes(),
        Value::Bytes(bytes) => bytes.into_owned();
    Handle: Pmc, Value::Pmc(handle) => handle;
}

/// One [`ToValue`], or a tuple of up to eight.
pub trait ToValues {
    const TYPES: &[Type];

    fn value_at(&self, index: usize) -> Value<'_>;
}

/// One [`FromValue`], or a tuple of up to eight.
pub trait FromValues: Default {
    const TYPES: &[Type];

    fn set_at(&mut self, index: usize, value: Value<'_>);
}

impl<T: ToValue> ToValues for T {
    const TYPES: &[Type] = &[T::TYPE];

    #[inline(always)]
    fn value_at(&self, _: usize) -> Value<'_> {
        self.to_value()
    }
}

impl<T: FromValue> FromValues for T {
    const TYPES: &[Type] = &[T::TYPE];

    #[inline(always)]
    fn set_at(&mut self, _: usize, value: Value<'_>) {
        *self = T::from_value(value);
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt)*))*) => {$(
        impl<$($item: ToValue),*> ToValues for ($($item,)*) {
            const TYPES: &[Type] = &[$($item::TYPE),*];

            #[inline(always)]
            fn value_at(&self, index: usize) -> Value<'_> {
                match index {
                    $($index => self.$index.to_value(),)*
                    _ => Value::Null,
                }
            }
        }

        impl<$($item: FromValue),*> FromValues for ($($item,)*) {
            const TYPES: &[Type] = &[$($item::TYPE),*];

            #[inline(always)]
            fn set_at(&mut self, index: usize, _value: Value<'_>) {
                match index {
                    $($index => self.$index = $item::from_value(_value),)*
                    _ => {}
                }
            }
        }
    )*};
}
tuples! {
    () (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5) (A 0 B 1 C 2 D 3 E 4 F 5 G 6) (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}

/// A sub that takes `A` and gives `R`, made by [`Handle::typed`]. It lasts as long as that handle.
#[derive(Debug)]
pub struct TypedSub<A, R> {
    callee: Handle,
    signature: Signature,
    types: PhantomData<fn() -> (A, R)>,
}

impl<A, R> Clone for TypedSub<A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, R> Copy for TypedSub<A, R> {}

impl<A: ToValues, R: FromValues> TypedSub<A, R> {
    /// Calls the sub; values of other types than it declares are converted as in a call from PIR.
    #[inline]
    pub fn call(self, vm: &mut Vm, arguments: A) -> HostResult<R> {
        let mut results = R::default();
        let argument = |index, _| arguments.value_at(index);
        self.callee
            .call_with(vm, self.signature, argument, |at, value| results.set_at(at, value))?;
        Ok(results)
    }
}

impl Handle {
    /// Checks that this can be called, and, if it is a sub, that it accepts the arguments `A`.
    pub fn typed<A: ToValues, R: FromValues>(self, vm: &mut Vm) -> HostResult<TypedSub<A, R>> {
        let signature = vm.checked_signature(self, A::TYPES, R::TYPES)?;
        Ok(TypedSub { callee: self, signature, types: PhantomData })
    }
}

impl Vm {
    /// Makes a PMC that PIR can call like a sub. `body` may call back in. If it fails or panics,
    /// the call throws; an error from a call that it made goes on as the same Exception.
    /// Dropping or replacing the VM inside `body` aborts the process.
    ///
    /// ```
    /// # use conure::{Error, Options, Program, Vm};
    /// # let mut vm = Vm::new(Options::default());
    /// let divide = vm.function(|_, (a, b): (i64, i64)| {
    ///     a.checked_div(b).ok_or_else(|| Error::exception("cannot divide"))
    /// });
    /// vm.set_global("divide", divide)?;
    /// let source = ".sub half\n.param int n\n.tailcall divide(n, 2)\n.end";
    /// let module = vm.assemble(Program::new("half.pir", source))?;
    /// vm.load(&module)?;
    /// let half = vm.find_sub("half")?.typed::<i64, i64>(&mut vm)?;
    /// assert_eq!(half.call(&mut vm, 42)?, 21);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn function<A: FromValues, R: ToValues>(
        &mut self,
        body: impl Fn(&mut Vm, A) -> HostResult<R> + Send + 'static,
    ) -> Handle {
        let (params, returns) = (self.plain_signature(A::TYPES), self.plain_signature(R::TYPES));
        let body = move |call: &mut super::Call<'_>| {
            let mut arguments = A::default();
            call.arguments(|index, value| arguments.set_at(index, value));
            let results = body(call.vm(), arguments)?;
            call.set_results(|index, _| results.value_at(index))
        };
        self.new_function(params, returns, Box::new(body))
    }

    fn checked_signature(
        &mut self,
        callee: Handle,
        arguments: &[Type],
        results: &[Type],
    ) -> HostResult<Signature> {
        let (arguments, results) = (self.plain_signature(arguments), self.plain_signature(results));
        let callee = self.host.pmc(callee)?;
        if !self.is_invokable(callee)? {
            return Err(misuse(format_args!("a {} cannot be called", callee.kind().name())));
        }
        if let Some(sub) = callee.as_plain_sub() {
            let routine = self.for_host(|vm| vm.prepared(sub))?;
            let plan = self[routine].params().map(|params| self.plan(arguments, params));
            if let Some(mismatch) = plan.and_then(|plan| plan.mismatch) {
                let _ = self.mismatch_error(mismatch);
                return Err(Error::Misuse(self.take_host_error().to_string()));
            }
        }
        Ok(self.prepare(arguments, results))
    }

    /// An object may have an `invoke` override, which only a call would find.
    pub(super) fn is_invokable(&mut self, callee: Pmc) -> HostResult<bool> {
        match callee.kind() {
            Kind::Null => Ok(false),
            Kind::Object | Kind::MultiSub => Ok(true),
            _ => self.for_host(|vm| {
                let interface = vm.str("invokable");
                vm.does(callee, interface.into())
            }),
        }
    }
}
