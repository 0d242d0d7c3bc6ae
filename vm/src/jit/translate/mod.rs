//! Translates a region to Cranelift's IR.
//!
//! Translation walks a routine's nodes with an abstract [`State`]: the inlined frames, what each
//! variable holds, the boxes and arrays that need not exist yet, and the shapes already checked.
//! `control` orders the walk and `merge` joins states; the other modules translate kinds of node.

mod arrays;
mod binding;
mod budgets;
mod callees;
mod calls;
mod control;
mod coroutines;
mod frames;
mod generic;
mod keyed;
mod lexicals;
mod memory;
mod merge;
mod objects;
mod pmcs;
mod scalars;
mod state;
mod strings;
mod subject;

use super::Tables;
use crate::call::{Signature, SignatureId};
use crate::code::Routine;
use crate::prelude::*;
use control::Level;
use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::{self, AbiParam, Block, Function, StackSlot, UserFuncName, types};
use cranelift_codegen::isa::CallConv;
use foldhash::HashMap;
use state::State;
use std::rc::Rc;
use std::time::Instant;
use subject::Subject;

/// A region takes on no more functions past either limit.
const MOST_FUNCTIONS: usize = 12;
const MOST_NODES: usize = 3000;
/// What a call through the interpreter, and entering native code, cost in nodes translated inline.
const INTERPRETED_CALL_COST: isize = 14;
const ENTRY_COST: isize = 12;
const LEAF_ENTRY_COST: isize = 6;

/// How a value crosses a direct call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    Plain(Type),
    /// An Integer or Float that nothing else refers to, as its bare value.
    Unboxed(Type),
}

impl Passing {
    fn machine_type(self) -> ir::Type {
        let (Passing::Plain(ty) | Passing::Unboxed(ty)) = self;
        machine_type(ty)
    }
}

fn machine_type(ty: Type) -> ir::Type {
    if ty == Type::Num { types::F64 } else { types::I64 }
}

/// A routine, specialised for the direct calls that pass and want these values.
#[derive(Clone, PartialEq)]
struct Variant {
    routine: Gc<Routine>,
    /// Whether the Sub is passed, because it may not be the routine's own.
    takes_sub: bool,
    params: Vec<Passing>,
    results: Signature,
}

/// What callers assume of a function. Translation starts hopeful, and starts again when it must.
#[derive(Clone, Copy, PartialEq)]
struct Assumptions {
    /// Nothing that it does looks at the stack, so its callers need not write their frames out.
    is_sealed: bool,
    /// Its one result is always a new box of this type, which it returns bare.
    unboxed_result: Option<Type>,
}

/// The Rust functions that rare paths call through a stub, which saves every register for them.
#[derive(Clone, Copy, PartialEq)]
enum Stub {
    Refill,
    NoteStore,
}

#[derive(Clone, PartialEq)]
enum Member {
    Entry,
    /// Boxed, or the optimiser tests its fields before the tag, which valgrind reports.
    Variant(Box<Variant>),
    Stub(Stub),
}

/// What is known about a region across attempts to translate it.
struct Plan {
    serial: u64,
    /// Whether nothing has been observed, so that every node gets a slow path.
    is_blind: bool,
    counts_ops: bool,
    subjects: HashMap<usize, Option<Rc<Subject>>>,
    assumptions: Vec<(Variant, Assumptions)>,
    /// The rest starts afresh with each attempt.
    members: Vec<Member>,
    tables: Tables,
    nodes: usize,
    /// Roughly how much interpreting the region saves.
    gain: isize,
    must_restart: bool,
    deadline: Instant,
    is_out_of_time: bool,
}

pub(super) enum Refusal {
    /// It cannot be compiled, or would be no quicker.
    NoGain,
    OutOfTime,
}

impl Plan {
    /// The number of a function of the region, which is added if it is new.
    fn member(&mut self, member: Member) -> usize {
        self.members.iter().position(|known| *known == member).unwrap_or_else(|| {
            self.members.push(member);
            self.members.len() - 1
        })
    }

    fn has_room_for(&self, variant: &Variant) -> bool {
        let is_known = self
            .members
            .iter()
            .any(|member| matches!(member, Member::Variant(known) if **known == *variant));
        is_known || self.members.len() < MOST_FUNCTIONS && self.nodes < MOST_NODES
    }

    fn assumptions(&mut self, variant: &Variant, subject: &Subject) -> &mut Assumptions {
        let index =
            self.assumptions.iter().position(|(known, _)| known == variant).unwrap_or_else(|| {
                let returns_pmc = variant.results.id == SignatureId::single(Type::Pmc);
                let unboxed_result = (returns_pmc && subject.makes_boxes).then_some(Type::Int);
                self.assumptions
                    .push((variant.clone(), Assumptions { is_sealed: true, unboxed_result }));
                self.assumptions.len() - 1
            });
        &mut self.assumptions[index].1
    }
}

fn host_convention() -> CallConv {
    if cfg!(windows) {
        CallConv::WindowsFastcall
    } else if cfg!(all(target_vendor = "apple", target_arch = "aarch64")) {
        CallConv::AppleAarch64
    } else {
        CallConv::SystemV
    }
}

fn signature(
    convention: CallConv,
    params: impl IntoIterator<Item = ir::Type>,
    returns: impl IntoIterator<Item = ir::Type>,
) -> ir::Signature {
    let (params, returns) = (
        params.into_iter().map(AbiParam::new).collect(),
        returns.into_iter().map(AbiParam::new).collect(),
    );
    ir::Signature { params, returns, call_conv: convention }
}

impl Variant {
    fn returns(&self, assumed: Assumptions) -> Vec<Passing> {
        let plain = || self.results.entries.iter().map(|entry| Passing::Plain(entry.ty)).collect();
        assumed.unboxed_result.map_or_else(plain, |ty| vec![Passing::Unboxed(ty)])
    }

    /// It takes its window and fuel first, and gives first whether it exited. Then come the ops that
    /// are left, both ways, if they are counted.
    fn signature(&self, assumed: Assumptions, counts_ops: bool) -> ir::Signature {
        let ops = counts_ops.then_some(types::I64);
        let leading = std::iter::repeat_n(types::I64, 2 + usize::from(self.takes_sub)).chain(ops);
        let params = leading.chain(self.params.iter().map(|param| param.machine_type()));
        let returns = self.returns(assumed).into_iter().map(Passing::machine_type);
        signature(CallConv::Tail, params, [types::I8].into_iter().chain(ops).chain(returns))
    }
}

/// Translates one function.
struct Translator<'a> {
    vm: &'a mut Vm,
    plan: &'a mut Plan,
    cursor: FuncCursor<'a>,
    /// The flags of every load and store.
    memory: ir::MemFlagsData,
    /// `None` for the entry function.
    variant: Option<(Variant, Assumptions)>,
    window: ir::Value,
    fuel: ir::Value,
    state: State,
    /// One for each frame of `state`.
    levels: Vec<Level>,
    /// Where the current node's guards go.
    miss: generic::Miss,
    /// The words that exits store, and the block that they all end in.
    spill: StackSlot,
    leave: Option<Block>,
    /// What the function turned out to need, against what its callers assumed.
    found: Assumptions,
}

/// The functions of the region for a routine, or for its loop at a node, entry first.
pub(super) fn region(
    vm: &mut Vm,
    routine: Gc<Routine>,
    node: Option<usize>,
    serial: u64,
    deadline: Instant,
) -> std::result::Result<(Vec<Function>, Tables), Refusal> {
    let mut plan = Plan {
        serial,
        is_blind: vm.options.jit_threshold == Some(0),
        counts_ops: vm.meter.counts_ops(),
        subjects: HashMap::default(),
        assumptions: Vec::new(),
        members: Vec::new(),
        tables: Tables::default(),
        nodes: 0,
        gain: 0,
        must_restart: true,
        deadline,
        is_out_of_time: false,
    };
    let subject = plan.subject(vm, routine).ok_or(Refusal::NoGain)?;
    let mut functions = Vec::new();
    while std::mem::take(&mut plan.must_restart) {
        (plan.members, plan.tables, plan.nodes) = (vec![Member::Entry], Tables::default(), 0);
        plan.gain = 0;
        functions.clear();
        while let Some(member) = plan.members.get(functions.len()).cloned() {
            let mut function = Function::with_name_signature(
                UserFuncName::default(),
                signature(host_convention(), [], []),
            );
            match member {
                Member::Entry => {
                    Translator::entry(vm, &mut plan, &mut function, subject.clone(), node)
                }
                Member::Variant(variant) => {
                    Translator::variant(vm, &mut plan, &mut function, *variant)
                        .ok_or(Refusal::NoGain)?
                }
                Member::Stub(stub) => Translator::stub(vm, &mut plan, &mut function, stub),
            }
            if plan.is_out_of_time {
                return Err(Refusal::OutOfTime);
            }
            functions.push(function);
        }
    }
    let has_variants = plan.members.iter().any(|member| matches!(member, Member::Variant(_)));
    plan.tables.is_leaf &= !has_variants;
    let entry_cost = match plan.tables.is_leaf {
        _ if node.is_some() || !subject.loops.is_empty() => 0,
        true if vm.is_called_from_rust() => 0,
        true => LEAF_ENTRY_COST,
        false => ENTRY_COST,
    };
    (plan.gain > entry_cost || plan.is_blind)
        .then_some((functions, plan.tables))
        .ok_or(Refusal::NoGain)
}
