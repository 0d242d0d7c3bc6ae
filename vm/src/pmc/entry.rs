//! Parrot's names for vtable entries.
//!
//! Where Parrot has an entry for each operand type, [`super::PmcType`] has one that takes a `Value`.
//! Overrides and error messages need the original names.

use conure_pbc::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Absolute,
}

/// A use of one of the entries that come in families.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    SetNative(Type),
    Assign(Type),
    GetKeyed { key: Type, value: Type },
    SetKeyed { key: Type, value: Type },
    ExistsKeyed(Type),
    DefinedKeyed(Type),
    DeleteKeyed(Type),
    Push(Type),
    Pop(Type),
    Unshift(Type),
    Shift(Type),
    Arithmetic { op: Arithmetic, operand: Type, in_place: bool },
    Unary { op: Unary, in_place: bool },
    Concatenate { operand: Type, in_place: bool },
    Repeat { count: Type, in_place: bool },
}

/// The name that `:vtable` uses for an entry, such as `get_pmc_keyed_int`.
pub(crate) fn entry_name(access: Access) -> String {
    let value = |ty: Type| ["integer", "number", "string", "pmc"][ty as usize];
    let element = |ty: Type| ["integer", "float", "string", "pmc"][ty as usize];
    // A string key reaches the plain entry, as a Key PMC.
    let keyed = |ty: Type| if ty == Type::Int { "keyed_int" } else { "keyed" };
    let operator = |name: &str, operand: Type, in_place: bool| {
        let suffix = ["_int", "_float", "_str", ""][operand as usize];
        format!("{}{name}{suffix}", if in_place { "i_" } else { "" })
    };
    match access {
        Access::Assign(Type::Pmc) => "assign_pmc".into(),
        Access::Assign(Type::Str) => "assign_string_native".into(),
        Access::SetNative(Type::Pmc) => "set_pmc".into(),
        Access::SetNative(ty) | Access::Assign(ty) => format!("set_{}_native", value(ty)),
        Access::GetKeyed { key, value: ty } => format!("get_{}_{}", value(ty), keyed(key)),
        Access::SetKeyed { key, value: ty } => format!("set_{}_{}", value(ty), keyed(key)),
        Access::ExistsKeyed(key) => format!("exists_{}", keyed(key)),
        Access::DefinedKeyed(key) => format!("defined_{}", keyed(key)),
        Access::DeleteKeyed(key) => format!("delete_{}", keyed(key)),
        Access::Push(ty) => format!("push_{}", element(ty)),
        Access::Pop(ty) => format!("pop_{}", element(ty)),
        Access::Unshift(ty) => format!("unshift_{}", element(ty)),
        Access::Shift(ty) => format!("shift_{}", element(ty)),
        Access::Arithmetic { op, operand, in_place } => {
            let names = ["add", "subtract", "multiply", "divide", "floor_divide", "modulus"];
            operator(names[op as usize], operand, in_place)
        }
        Access::Unary { op, in_place } => {
            operator(["neg", "absolute"][op as usize], Type::Pmc, in_place)
        }
        Access::Concatenate { operand, in_place } => operator("concatenate", operand, in_place),
        Access::Repeat { count, in_place } => operator("repeat", count, in_place),
    }
}
