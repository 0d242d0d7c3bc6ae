//! Wraps each op's function so that it reads and writes a window. Both tiers call the wrappers.

use crate::call::Frame;
use crate::code::Instruction;
use crate::prelude::*;
use conure_pbc::Op;

/// A label of the current sub, as the number that `set_addr` gives. Never 0.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Label(pub i64);

/// How an op ended.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Flow {
    Next,
    Branch,
    Unwind,
}

/// Runs the op of a lowered instruction on the window that starts at the given slot.
pub(crate) type OpFunction =
    unsafe extern "C-unwind" fn(&mut Vm, *mut u64, *const Instruction) -> Flow;

/// Reads an instruction's operands in order. The fourth and later ones are in the next word.
struct Operands {
    window: *mut u64,
    instruction: *const Instruction,
    next: usize,
}

// Each method needs the next operand to be what it says, in a live window. The verifier checked the
// operands against the row that the wrapper was made from, and lowering keeps their types.
impl Operands {
    #[inline(always)]
    unsafe fn take(&mut self) -> (isize, Type) {
        let index = self.next;
        self.next += 1;
        // SAFETY: lowering gives an instruction as many words as its operands need.
        let word = unsafe { &*self.instruction.add(index / 3) };
        let ty = Type::ALL[usize::from(word.types >> (index % 3 * 2) & 3)];
        ([word.a, word.b, word.c][index % 3] as isize, ty)
    }

    #[inline(always)]
    unsafe fn read(&mut self) -> (u64, Type) {
        // SAFETY: the instruction has this operand.
        unsafe {
            let (offset, ty) = self.take();
            (Frame { window: self.window, pc: self.instruction }.operand(offset), ty)
        }
    }

    #[inline(always)]
    unsafe fn typed<T>(&mut self) -> T {
        // SAFETY: the operand is a `T`, which is one word.
        unsafe { std::mem::transmute_copy(&self.read().0) }
    }

    #[inline(always)]
    unsafe fn value(&mut self) -> Value {
        // SAFETY: the instruction records the operand's type.
        unsafe {
            let (bits, ty) = self.read();
            Value::from_bits(ty, bits)
        }
    }
}

/// What a function may return for an outcome of type `T`.
trait Returns<T> {
    fn outcome(self) -> Result<T>;
}

macro_rules! returns {
    ($($returned:ty => $outcome:ty),*) => {$(
        impl Returns<$outcome> for $returned {
            #[inline(always)]
            fn outcome(self) -> Result<$outcome> {
                Ok(self.into())
            }
        }

        impl Returns<$outcome> for Result<$returned> {
            #[inline(always)]
            fn outcome(self) -> Result<$outcome> {
                self.map(Into::into)
            }
        }
    )*};
}
returns!(() => (), bool => bool, bool => i64, i64 => i64, f64 => f64, Str => Str, Pmc => Pmc, Value => Value);

macro_rules! rust_type {
    (Int) => {
        i64
    };
    (Num) => {
        f64
    };
    (Any) => {
        Value
    };
    (Key) => {
        Value
    };
    ($same:ident) => {
        $same
    };
}

macro_rules! read {
    ($operands:ident, Any) => {
        $operands.value()
    };
    ($operands:ident, Key) => {
        $operands.value()
    };
    ($operands:ident, $kind:ident) => {
        $operands.typed::<rust_type!($kind)>()
    };
}

/// Reads the inputs, calls the function and stores its outcome.
macro_rules! perform {
    ($vm:ident, $operands:ident, $id:ident($($input:ident: $kind:ident),*)) => {{
        $(let $input = read!($operands, $kind);)*
        Returns::<()>::outcome($id($vm, $($input),*)).map(|()| Flow::Next)
    }};
    ($vm:ident, $operands:ident, $id:ident($($input:ident: $kind:ident),*) -> Branch) => {{
        $(let $input = read!($operands, $kind);)*
        let taken = Returns::<bool>::outcome($id($vm, $($input),*));
        taken.map(|taken| if taken { Flow::Branch } else { Flow::Next })
    }};
    ($vm:ident, $operands:ident, $id:ident($($input:ident: $kind:ident),*) -> Any) => {{
        let (slot, want) = $operands.take();
        $(let $input = read!($operands, $kind);)*
        let value = Returns::<Value>::outcome($id($vm, $($input,)* want));
        value.and_then(|value| value.convert($vm, want)).map(|value| {
            $operands.window.offset(slot).write(value.bits());
            Flow::Next
        })
    }};
    ($vm:ident, $operands:ident, $id:ident($($input:ident: $kind:ident),*) -> $outcome:ident) => {{
        let (slot, _) = $operands.take();
        $(let $input = read!($operands, $kind);)*
        Returns::<rust_type!($outcome)>::outcome($id($vm, $($input),*)).map(|value| {
            $operands.window.offset(slot).cast::<rust_type!($outcome)>().write(value);
            Flow::Next
        })
    }};
}

macro_rules! wrapper {
    (control $($row:tt)*) => { carried_out_by_the_interpreter };
    ($family:ident $id:ident $($row:tt)*) => {{
        #[allow(unused_mut, unused_variables, unused_unsafe, reason = "some ops have no operands")]
        unsafe extern "C-unwind" fn $id(vm: &mut Vm, window: *mut u64, instruction: *const Instruction) -> Flow {
            use super::$family::$id;
            let mut operands = Operands { window, instruction, next: 0 };
            // SAFETY: the caller passes an instruction of this op, with its frame's window.
            unsafe { perform!(vm, operands, $id $($row)*) }.unwrap_or(Flow::Unwind)
        }
        $id
    }};
}

extern "C-unwind" fn carried_out_by_the_interpreter(
    _: &mut Vm,
    _: *mut u64,
    _: *const Instruction,
) -> Flow {
    Flow::Next
}

macro_rules! wrappers {
    ($($family:ident {$(
        $(#[$doc:meta])+
        $id:ident = $mnemonic:ident $inputs:tt $(-> $outcome:ident)? $([$effect:ident])?;
    )*})*) => {
        static FUNCTIONS: [OpFunction; Op::ALL.len()] = [$($(wrapper!($family $id $inputs $(-> $outcome)?),)*)*];
    };
}

conure_pbc::for_each_op!(wrappers);

#[inline(always)]
pub(crate) fn function_of(op: Op) -> OpFunction {
    FUNCTIONS[op as usize]
}
