//! The instructions that the interpreter runs.

use crate::call::SignatureId;
use conure_pbc::Op;

/// Sixteen bytes. An operand is a slot of the window, or if negative, a constant that many words
/// before the instruction. A jump is relative, counted in instructions, and lies in `c`.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Instruction {
    pub code: Code,
    /// The `Type` of each operand, two bits each, unless the code says otherwise.
    pub types: u8,
    /// The `Op` to fall back on, unless the code says otherwise.
    pub op: u16,
    pub a: i32,
    pub b: i32,
    pub c: i32,
}

/// A code whose comment names an op keeps that op's operands, and calls it when the fast path does
/// not apply; its first input is a slot. Elsewhere, only an operand marked `*` may be a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Code {
    /// Calls the function of `op`.
    Generic,
    /// The same, with more operands in the next word.
    GenericWide,

    /// `a = b`
    Move,
    /// `a = ` the 64 bits of `b` and `c`
    Const,
    /// `a = b*; a + 1 = c*`
    Move2,
    /// `op = a*; op + 1 = b*; op + 2 = c*`
    Move3,

    // `a = b ∘ c*`
    AddInt,
    SubInt,
    MulInt,
    DivInt,
    ModInt,
    AndInt,
    OrInt,
    XorInt,
    ShlInt,
    ShrInt,
    AddNum,
    SubNum,
    MulNum,
    DivNum,
    /// `a = b + c`, where `c` is the number itself
    AddImmediate,
    NumFromInt,
    Sqrt,

    Jump,
    /// Jumps to the label whose address is in `a`.
    JumpIndirect,
    /// Jumps if the int, string or PMC in `a` is not all zero bits.
    IfBits,
    UnlessBits,
    /// Jumps unless the PMC in `a` can be given a key's parts one by one.
    UnlessNestable,
    // Jump if `a ∘ b`.
    EqInt,
    NeInt,
    LtInt,
    LeInt,
    // Jump if `a ∘ b`, where `b` is the number itself.
    EqImmediate,
    NeImmediate,
    LtImmediate,
    GeImmediate,
    // Jump if `a* ∘ b*`.
    EqNum,
    NeNum,
    LtNum,
    LeNum,
    EqStr,
    NeStr,

    // `get_keyed` and `set_keyed` with an int key, by the type of the value.
    GetIntElement,
    GetNumElement,
    GetStrElement,
    GetPmcElement,
    SetIntElement,
    SetNumElement,
    SetPmcElement,
    /// `elements`
    Elements,
    /// `push` of an int
    PushInt,
    /// `push` of a PMC
    PushPmc,
    /// `pop` of an int
    PopInt,
    /// `get_integer`
    GetInteger,
    /// `get_number`
    GetNumber,
    /// `get_string`
    GetString,
    /// `set_native` with an int
    SetInteger,
    /// `box_value` of an int
    BoxInt,
    // `add_pmc` and `sub_pmc`
    AddBoxed,
    SubBoxed,
    /// `lt_pmc` and the other PMC branches
    CompareBoxed,
    /// `ord`
    Ord,
    /// `length`
    Length,
    /// `find_name` or `find_sub_not_null`, with the lexical of that name in `c`
    FindLexicalSub,

    // Ops with a constant name, followed by an inline cache.
    GetAttribute,
    /// `defined`, or `isa` with a constant
    Test,
    SetAttribute,
    GetGlobal,
    SetGlobal,
    FindSub,
    New,

    /// Makes the frame's scope in slot `a`. `b` is the number of this instruction.
    EnterScope,
    /// Puts the scope that the sub captured in slot `a`.
    InheritScope,
    /// `a = ` word `c` of the scope `op` levels out from the one in slot `b`
    LoadLexical,
    /// The reverse, from `a*`.
    StoreLexical,

    // A call has its arguments in place. Unless it is closed, `b` and `c` point to its `CallSite`.
    // `Results` follows a call that is no tail call.
    /// Calls the PMC `a*`; `op` is the signature of the arguments. Notes the callee if `types` is 1.
    Call,
    /// Calls a method with a constant name; `op` is as for `Call`.
    CallMethod,
    /// Any call or tail call, with no fast path.
    CallAny,
    /// A closed call or tail call whose callee is not lowered yet, or has been replaced.
    CallBound,
    /// Calls the entry that `b` and `c` point to, with its window at slot `a`.
    CallClosed,
    /// A tail call to that entry, whose arguments are already in the first slots.
    TailClosed,
    /// The same, with three arguments to copy, whose operands are in the next word.
    TailClosed3,
    /// The same, with six, in two words.
    TailClosed6,
    /// Where a call returns to. `a` is the callee's window and `b` the signature of the results,
    /// which a return without a fast path leaves there. The first goes to `c`, and if `types` says
    /// there are two, the second to `op`.
    Results,

    // `b` is the signature of the values.
    Return0,
    /// Returns `a*`.
    Return1,
    /// Returns `a*` and `c*`.
    Return2,
    /// Returns the slots from `a` on; with no fast path if `types` is 1.
    ReturnAny,
    /// Yields the slots from `a` on.
    Yield,
    /// Binds a buffer to the slots from `a` on: the arguments kept in slot 0 if `types` is 1.
    Receive,
    /// Gathers the slots from `a` on into the `Buffer` that `types` numbers; a key goes to `c`.
    Stash,
    /// Calls the continuation `a*` with the values that were delivered.
    PassResults,
    /// Removes the frame's handlers before it returns.
    DropHandlers,
    /// Leaves the door's call.
    End,
    /// Adds `a` ops, `b` calls and `c` argument copies to the counters.
    Count,
    /// Reports instruction `b` of watched sub `a`, or if `c` is 1 a call of it.
    Hook,
    /// Takes `a` ops from the budget, and looks at the flag that `b` and `c` point to.
    Charge,
    /// Stands in for the code of an instruction until it next runs, to see its operands.
    Observe,
    /// Counts `a` down toward compiling the code from here. `types` is how often that has been done.
    Warm,
    /// Enters the native code that `b` and `c` point to. `types` is as for `Warm`.
    Native,
    /// The same, for code that calls nothing that could run PIR.
    NativeLeaf,
    /// What a `Warm` at a routine's entry becomes when the entry moves past it. It is like `Binding`.
    Skip,

    /// The first word of a routine, where a frame is while its parameters are bound. `b` and `c` are
    /// the routine's own Sub.
    Binding,
    /// The return address of a call from Rust. Running it ends the interpreter loop.
    Door,
    /// The return address of a captured frame. Never run.
    Captured,
    /// Carries on at the instruction that `b` and `c` point to.
    JumpFar,
    /// Throws: the Rust code that a frame would return to has finished.
    DoorClosed,
    /// Part of another instruction. Never run.
    Data,
}

impl Instruction {
    /// In the `types` of a `Results` that stands apart from its routine's code, and is followed by
    /// one instruction and then a pointer to the place that it stands for.
    pub const DETACHED: u8 = 0x10;
    /// Also set if that place is another `Results`, and this one returns to native code.
    pub const NATIVE: u8 = 0x20;
    pub const TWO_RESULTS: u8 = 2;

    pub const fn new(code: Code, a: i32, b: i32, c: i32) -> Instruction {
        Instruction { code, types: 0, op: 0, a, b, c }
    }

    pub const fn with_wide(code: Code, a: i32, wide: u64) -> Instruction {
        Instruction::new(code, a, wide as i32, (wide >> 32) as i32)
    }

    /// `b` and `c` as one word.
    #[inline(always)]
    pub fn wide(&self) -> u64 {
        u64::from(self.b as u32) | u64::from(self.c as u32) << 32
    }

    /// # Safety
    /// The code is one that falls back on an op.
    #[inline(always)]
    pub unsafe fn fallback(&self) -> Op {
        // SAFETY: such a code's `op` was made from an `Op`.
        unsafe { std::mem::transmute::<u16, Op>(self.op) }
    }

    #[inline(always)]
    pub fn signature(&self) -> SignatureId {
        SignatureId(self.b as u32)
    }

    /// For a return address, the instruction in the caller's code that it stands for.
    #[inline(always)]
    pub fn origin(&self) -> *const Instruction {
        let this = std::ptr::from_ref(self);
        if self.types & Instruction::DETACHED == 0 {
            this
        } else {
            // SAFETY: a detached `Results` is the first of three words.
            unsafe { (*this.add(2)).wide() as *const Instruction }
        }
    }

    /// For a return address, one that stays valid after a native caller has gone.
    pub fn lasting(&self) -> *const Instruction {
        if self.types & Instruction::NATIVE == 0 { self } else { self.origin() }
    }
}

const fn marker(code: Code) -> Instruction {
    Instruction::new(code, 0, SignatureId::NONE.0 as i32, 0)
}

pub(crate) static DOOR: Instruction = marker(Code::Door);
pub(crate) static CAPTURED: Instruction = marker(Code::Captured);
