//! The vtable: what a PMC type can do.
//!
//! Each entry is declared once. It becomes a method of [`PmcType`], and a method of [`Vm`] with the
//! same name that dispatches on the PMC and refuses writes to a read-only one. Any of these may run
//! PIR, because a class can override it.

use super::{Access, Arithmetic, Unary, entry_name};
use super::{defaults, operators};
use crate::prelude::*;
use crate::types::objects::built_in;

/// What calling a PMC that is not a sub comes to.
pub(crate) enum Invocation {
    /// Call this instead, with the arguments as they now are.
    Redirect(Pmc),
    /// It is done, and the arguments have been replaced by the results.
    Returned,
}

macro_rules! entry_label {
    ($name:ident) => {
        stringify!($name)
    };
    ($name:ident, $label:expr) => {
        &$label
    };
}

macro_rules! entry_default {
    ($vm:ident, $this:ident, $label:expr, ($($argument:ident),*)) => {{
        let _ = ($(&$argument),*);
        Err(defaults::not_implemented($vm, $this, $label))
    }};
    ($vm:ident, $this:ident, $label:expr, ($($argument:ident),*), $default:path) => {
        $default($vm, $this, $($argument),*)
    };
}

macro_rules! entry_check {
    (reads, $vm:ident, $this:ident, $label:expr) => {};
    (writes, $vm:ident, $this:ident, $label:expr) => {
        if $this.is_read_only() {
            return Err(defaults::read_only($vm, $this, $label));
        }
    };
}

/// A row reads `reads|writes name(arguments) -> result, as PARROT_NAME, else DEFAULT;`. Without a
/// default, the entry throws "not implemented".
macro_rules! vtable {
    ($(
        $(#[$doc:meta])*
        $mode:ident $name:ident($($argument:ident: $type:ty),*) -> $result:ty
            $(, as $label:expr)? $(, else $default:path)?;
    )*) => {
        /// The behaviour of a built-in type. `this` is a PMC of a kind that uses this vtable, though
        /// PIR that an entry calls can turn it into something else.
        pub(crate) trait PmcType: Sync {
            fn parent(&self) -> Option<Kind> {
                None
            }

            /// The interfaces that `does` reports, beyond the parent's.
            fn provides(&self) -> &'static [&'static str] {
                &[]
            }

            /// Its methods, beyond the parent's.
            fn methods(&self) -> &'static [Method] {
                &[]
            }

            /// What `new` makes; the initializer is an int or a PMC.
            fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
                let _ = initializer;
                Ok(vm.new_empty(kind))
            }

            /// A new PMC from what `frozen_fields` gave, or from a damaged image.
            fn thaw(&self, vm: &mut Vm, kind: Kind, _: &mut Fields) -> Result<Pmc> {
                raise!(vm, ErrorKind::IllInherit, "thaw() not implemented in class '{}'", kind.name())
            }

            $(
                $(#[$doc])*
                fn $name(&self, vm: &mut Vm, this: Pmc, $($argument: $type),*) -> Result<$result> {
                    entry_default!(vm, this, entry_label!($name $(, $label)?), ($($argument),*) $(, $default)?)
                }
            )*
        }

        impl Vm {$(
            $(#[$doc])*
            #[inline]
            pub(crate) fn $name(&mut self, this: Pmc, $($argument: $type),*) -> Result<$result> {
                let vm = self;
                entry_check!($mode, vm, this, entry_label!($name $(, $label)?));
                this.kind().vtable().$name(vm, this, $($argument),*)
            }
        )*}
    };
}

vtable! {
    // Identity
    /// What `typeof` gives.
    reads type_name() -> Str, as "name", else defaults::type_name;
    reads clone_pmc() -> Pmc, as "clone";
    reads clone_with(arguments: Pmc) -> Pmc, as "clone_pmc";
    writes morph(class: Pmc) -> (), else defaults::morph;
    reads defined() -> bool, else defaults::defined;
    reads hashvalue() -> i64, else defaults::hashvalue;
    reads invoke(arguments: &mut Arguments) -> Invocation;

    // Images
    /// Old images must still open: add fields only at the end, and never reorder them.
    reads frozen_fields() -> Vec<Value>, as "freeze";
    /// Runs once every PMC of the image exists.
    reads finish_thaw() -> (), else defaults::finish_thaw;

    // Scalars
    reads get_integer() -> i64;
    reads get_number() -> f64;
    reads get_string() -> Str;
    reads get_repr() -> Str;
    reads get_bool() -> bool;
    reads get_pmc() -> Pmc;
    /// With a PMC value, this is `set_pmc`.
    writes set_native(value: Value) -> (), as entry_name(Access::SetNative(value.ty()));
    writes set_bool(value: bool) -> ();
    writes assign(value: Value) -> (), as entry_name(Access::Assign(value.ty())), else defaults::assign;

    // Arithmetic
    reads arithmetic(op: Arithmetic, operand: Value) -> Pmc,
        as entry_name(Access::Arithmetic { op, operand: operand.ty(), in_place: false }),
        else operators::arithmetic;
    writes arithmetic_in_place(op: Arithmetic, operand: Value) -> (),
        as entry_name(Access::Arithmetic { op, operand: operand.ty(), in_place: true }),
        else operators::arithmetic_in_place;
    reads unary(op: Unary) -> Pmc, as entry_name(Access::Unary { op, in_place: false });
    writes unary_in_place(op: Unary) -> (), as entry_name(Access::Unary { op, in_place: true });
    writes increment() -> ();
    writes decrement() -> ();

    // Comparison; orderings are below, at or above zero.
    reads is_same(other: Pmc) -> bool, else defaults::is_same;
    reads is_equal(other: Pmc) -> bool, else operators::is_equal;
    reads is_equal_num(other: Pmc) -> bool, else operators::is_equal_num;
    reads is_equal_string(other: Pmc) -> bool, else operators::is_equal_string;
    reads compare(other: Pmc) -> i64, as "cmp", else operators::compare;
    reads compare_num(other: Pmc) -> i64, as "cmp_num", else operators::compare_num;
    reads compare_string(other: Pmc) -> i64, as "cmp_string", else operators::compare_string;
    reads compare_to_pmc(other: Pmc) -> Pmc, as "cmp_pmc", else operators::compare_to_pmc;

    // Strings
    reads concatenate(operand: Value) -> Pmc,
        as entry_name(Access::Concatenate { operand: operand.ty(), in_place: false }),
        else operators::concatenate;
    writes concatenate_in_place(operand: Value) -> (),
        as entry_name(Access::Concatenate { operand: operand.ty(), in_place: true }),
        else operators::concatenate_in_place;
    reads repeat(count: Value) -> Pmc, as entry_name(Access::Repeat { count: count.ty(), in_place: false }), else operators::repeat;
    writes repeat_in_place(count: Value) -> (),
        as entry_name(Access::Repeat { count: count.ty(), in_place: true }),
        else operators::repeat_in_place;
    reads substr(start: i64, count: i64) -> Str;

    // Aggregates. A key is an int, a string, any PMC, or a Key with several parts. Entries that take
    // `want` may give a value of another type; the op converts it.
    reads elements() -> i64;
    reads get_keyed(key: Value, want: Type) -> Value,
        as entry_name(Access::GetKeyed { key: key.ty(), value: want });
    writes set_keyed(key: Value, value: Value) -> (),
        as entry_name(Access::SetKeyed { key: key.ty(), value: value.ty() });
    reads exists_keyed(key: Value) -> bool, as entry_name(Access::ExistsKeyed(key.ty()));
    reads defined_keyed(key: Value) -> bool, as entry_name(Access::DefinedKeyed(key.ty()));
    writes delete_keyed(key: Value) -> (), as entry_name(Access::DeleteKeyed(key.ty()));
    writes push(value: Value) -> (), as entry_name(Access::Push(value.ty()));
    writes pop(want: Type) -> Value, as entry_name(Access::Pop(want));
    writes unshift(value: Value) -> (), as entry_name(Access::Unshift(value.ty()));
    writes shift(want: Type) -> Value, as entry_name(Access::Shift(want));
    writes splice(items: Pmc, start: i64, count: i64) -> ();
    reads get_iter() -> Pmc;

    // Objects
    /// Null if there is none.
    reads find_method(name: Str) -> Pmc, else built_in::find_method;
    reads isa(class: Value) -> bool, else built_in::isa;
    reads does(role: Value) -> bool, else built_in::does;
    reads get_class() -> Pmc, else built_in::get_class;
    /// `class` is null unless the op names the class that declares the attribute.
    reads get_attribute(class: Pmc, name: Str) -> Pmc, as "get_attr_str";
    writes set_attribute(class: Pmc, name: Str, value: Pmc) -> (), as "set_attr_str";
    reads inspect(what: Option<Str>) -> Pmc, else built_in::inspect;
}
