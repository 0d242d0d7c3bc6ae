//! Writes the interpreter's instructions for a body whose slots are assigned.

use super::{Action, Body, Call, Code, Input, Instruction, Lowered, Node, Var};
use crate::budget::Meter;
use crate::call::{CallSite, Location, Signature, SignatureId, Source, Target};
use crate::prelude::*;
use conure_pbc::{Op, Outcome};
use foldhash::HashMap;
use smallvec::SmallVec;

struct Emitter<'a> {
    body: &'a Body,
    meter: &'a Meter,
    optimize: bool,
    /// Whether the JIT wants to know what calls reach.
    notes_callees: bool,
    code: Vec<Instruction>,
    /// The constants, which end up before the code in reverse order.
    constants: Vec<u64>,
    constant_places: HashMap<u64, i32>,
    /// Each instruction whose `c` must become the distance to a node.
    jumps: Vec<(usize, u32)>,
    sites: Vec<(u32, Box<CallSite>)>,
    caches: Vec<(u32, usize)>,
    /// The `Count` of the current block.
    counter: Option<usize>,
}

impl Vm {
    pub(super) fn emit(&self, body: Body, own_sub: Pmc) -> Lowered {
        let mut emitter = Emitter {
            body: &body,
            meter: &self.meter,
            optimize: self.options.optimize,
            notes_callees: self.may_compile(),
            code: vec![Instruction::with_wide(Code::Binding, 0, own_sub.address() as u64)],
            constants: Vec::new(),
            constant_places: HashMap::default(),
            jumps: Vec::new(),
            sites: Vec::new(),
            caches: Vec::new(),
            counter: None,
        };
        let threshold = self.options.jit_threshold.filter(|_| self.may_compile());
        let warm = threshold
            .map(|count| Instruction::new(Code::Warm, count.min(i32::MAX as u32) as i32, 0, 0));
        let is_loop = if warm.is_some() { body.loop_starts() } else { Default::default() };
        emitter.code.extend(warm);
        let mut loop_triggers = Vec::new();
        let mut starts = Vec::with_capacity(body.nodes.len());
        for (index, node) in body.nodes.iter().enumerate() {
            // The scope comes first of all, so that a frame has it once its parameters are bound.
            if index == usize::from(body.scope.is_some()) {
                for &var in &body.cleared {
                    emitter.copy(body.slot(var), Input::Const(Value::Int(0)));
                }
            }
            if is_loop.contains(index) {
                loop_triggers.push(emitter.code.len() as u32);
                emitter.code.extend(warm);
            }
            starts.push(emitter.code.len() as u32);
            emitter.node(node);
        }
        for &(at, target) in &emitter.jumps {
            let landing = starts[target as usize] - u32::from(is_loop.contains(target as usize));
            emitter.code[at].c = landing as i32 - at as i32;
        }
        let Emitter { code, constants, sites, caches, .. } = emitter;
        let mut lowered = Lowered::new(body, &constants, &code, starts, sites, caches);
        lowered.loop_triggers = loop_triggers;
        if warm.is_some() {
            lowered.start_profile();
        }
        lowered
    }
}

impl Emitter<'_> {
    fn node(&mut self, node: &Node) {
        let (inputs, outputs) = (self.body.inputs(node), self.body.outputs(node));
        let output = outputs.first().map_or(0, |&var| self.body.slot(var) as i32);
        let outgoing = self.body.outgoing as i32;
        match node.action {
            Action::Op(op) => self.op(op, inputs, outputs, node.target),
            Action::FindGlobalSub(op) => self.cached(Code::FindSub, op, inputs, outputs),
            Action::FindLexicalSub(op) => {
                self.standard(Code::FindLexicalSub, op, inputs, outputs, None)
            }
            Action::Count { ops, calls } => {
                self.counter = Some(self.code.len());
                self.code.push(Instruction::new(Code::Count, ops as i32, calls as i32, 0));
            }
            Action::Hook { sub, is_entry } => self.code.push(Instruction::new(
                Code::Hook,
                sub as i32,
                node.source as i32,
                is_entry.into(),
            )),
            Action::Charge { ops } => {
                let flag = std::ptr::from_ref(self.meter.flag()) as u64;
                self.code.push(Instruction::with_wide(Code::Charge, ops as i32, flag));
            }
            Action::UnlessNestable => {
                self.standard(Code::UnlessNestable, Op::noop, inputs, &[], node.target)
            }
            Action::EnterScope => self.code.push(Instruction::new(
                Code::EnterScope,
                output,
                self.code.len() as i32,
                0,
            )),
            Action::InheritScope => self.code.push(Instruction::new(
                Code::InheritScope,
                output,
                self.code.len() as i32,
                0,
            )),
            Action::LoadLexical { depth, word } | Action::StoreLexical { depth, word } => {
                let (code, value) = match inputs.get(1) {
                    Some(&value) => (Code::StoreLexical, self.operand(value)),
                    None => (Code::LoadLexical, output),
                };
                let scope = self.operand(inputs[0]);
                self.code.push(Instruction {
                    op: depth,
                    ..Instruction::new(code, value, scope, word as i32)
                });
            }
            Action::Call(call) => self.call(call, inputs[0], &inputs[1..], outputs),
            Action::Return(signature) => self.return_values(signature, inputs),
            Action::Yield(signature) => self.with_values(Code::Yield, 0, signature, inputs, 0),
            Action::Stash(buffer, signature) => {
                self.with_values(Code::Stash, buffer as u8, signature, inputs, output)
            }
            Action::Receive(signature) => {
                self.with_values(Code::Receive, inputs.len() as u8, signature, &[], 0);
                self.take_results(outputs, 0);
            }
            Action::PassResults | Action::JumpIndirect => {
                let code = if matches!(node.action, Action::PassResults) {
                    Code::PassResults
                } else {
                    Code::JumpIndirect
                };
                let operand = self.operand(inputs[0]);
                let callee = inputs.get(1).map_or(0, |&callee| self.operand(callee));
                self.code.push(Instruction::new(code, operand, callee, 0));
            }
            Action::End => self.code.push(Instruction::new(Code::End, outgoing, 0, 0)),
        }
    }

    /// An operand of the next instruction.
    fn operand(&mut self, input: Input) -> i32 {
        match input {
            Input::Var(var) => self.body.slot(var) as i32,
            Input::Const(value) => {
                let place = self.constant_places.entry(value.bits()).or_insert_with(|| {
                    self.constants.push(value.bits());
                    self.constants.len() as i32
                });
                -(*place + 2 * self.code.len() as i32)
            }
        }
    }

    /// Up to three operands of the next instruction, in one word.
    fn word(&mut self, code: Code, op: u16, operands: &[Input]) -> Instruction {
        let mut fields = [0; 3];
        let mut types = 0;
        for (index, &input) in operands.iter().enumerate() {
            fields[index] = self.operand(input);
            types |= (self.body.type_of(input) as u8) << (index * 2);
        }
        Instruction { types, op, ..Instruction::new(code, fields[0], fields[1], fields[2]) }
    }

    /// An instruction with an op's own operands, so that it can fall back on the op's function.
    fn standard(
        &mut self,
        code: Code,
        op: Op,
        inputs: &[Input],
        outputs: &[Var],
        target: Option<u32>,
    ) {
        let operands: SmallVec<Input, 6> =
            outputs.iter().map(|&var| Input::Var(var)).chain(inputs.iter().copied()).collect();
        let (first, rest) = operands.split_at(operands.len().min(3));
        self.jumps.extend(target.map(|target| (self.code.len(), target)));
        if rest.is_empty() {
            let word = self.word(code, op as u16, first);
            self.code.push(word);
        } else {
            let words =
                [self.word(Code::GenericWide, op as u16, first), self.word(Code::Data, 0, rest)];
            self.code.extend(words);
        }
    }

    fn cached(&mut self, code: Code, op: Op, inputs: &[Input], outputs: &[Var]) {
        self.caches.push((self.code.len() as u32, code.cache_words()));
        self.standard(code, op, inputs, outputs, None);
        self.code
            .extend(std::iter::repeat_n(Instruction::new(Code::Data, 0, 0, 0), code.cache_words()));
    }

    fn copy(&mut self, slot: u32, input: Input) {
        match input {
            Input::Var(var) if self.body.slot(var) == slot => {}
            Input::Var(var) => self.code.push(Instruction::new(
                Code::Move,
                slot as i32,
                self.body.slot(var) as i32,
                0,
            )),
            Input::Const(value) => {
                self.code.push(Instruction::with_wide(Code::Const, slot as i32, value.bits()))
            }
        }
    }

    fn op(&mut self, op: Op, inputs: &[Input], outputs: &[Var], target: Option<u32>) {
        if op == Op::branch {
            return self.standard(Code::Jump, op, &[], &[], target);
        }
        if !self.optimize {
            return self.standard(Code::Generic, op, inputs, outputs, target);
        }
        let output = outputs.first().map(|&var| self.body.slot(var));
        match (op, output) {
            (Op::set_int | Op::set_num | Op::set_str | Op::set_pmc, Some(slot)) => {
                return self.copy(slot, inputs[0]);
            }
            (Op::null, Some(slot)) => return self.copy(slot, Input::Const(Value::Int(0))),
            _ => {}
        }
        if let Some((code, var, number)) = immediate_form(op, inputs) {
            let slot = self.body.slot(var) as i32;
            self.jumps.extend(target.map(|target| (self.code.len(), target)));
            let (a, b, c) =
                output.map_or((slot, number, 0), |output| (output as i32, slot, number));
            return self.code.push(Instruction::new(code, a, b, c));
        }
        if let Some(code) = cached_form(op, inputs) {
            return self.cached(code, op, inputs, outputs);
        }
        let swapped;
        let inputs = match *inputs {
            [first @ Input::Const(_), second] if is_commutative(op) => {
                swapped = [second, first];
                &swapped
            }
            _ => inputs,
        };
        let result = outputs.first().map(|&var| self.body.type_of(Input::Var(var)));
        let types: SmallVec<Type, 8> =
            inputs.iter().map(|&input| self.body.type_of(input)).collect();
        let code = fast_form(op, &types, result).filter(|code| {
            code.slots_first() <= inputs.iter().take_while(|input| input.var().is_some()).count()
        });
        debug_assert!(target.is_some() == (op.info().outcome == Outcome::Branch));
        self.standard(code.unwrap_or(Code::Generic), op, inputs, outputs, target);
    }

    /// Moves values to the outgoing slots, unless they were computed there.
    fn place(&mut self, values: &[Input]) -> usize {
        let (body, mut next, mut copies) = (self.body, 0, 0);
        let is_placed = |position: usize| {
            values[position]
                .var()
                .is_some_and(|var| body.slot(var) == body.outgoing + position as u32)
        };
        while next < values.len() {
            let slot = body.outgoing + next as u32;
            let longest = if self.optimize && u16::try_from(slot).is_ok() { 3 } else { 1 };
            let run = (next..values.len())
                .take(longest)
                .take_while(|&position| !is_placed(position))
                .count();
            match values[next..next + run] {
                [] => next += 1,
                [only] => self.copy(slot, only),
                [first, second] => {
                    let (first, second) = (self.operand(first), self.operand(second));
                    self.code.push(Instruction::new(Code::Move2, slot as i32, first, second));
                }
                ref three => {
                    let word = self.word(Code::Move3, slot as u16, three);
                    self.code.push(word);
                }
            }
            (next, copies) = (next + run, copies + run);
        }
        copies
    }

    fn count_copies(&mut self, copies: usize) {
        if let Some(counter) = self.counter {
            self.code[counter].c += copies as i32;
        }
    }

    fn with_values(
        &mut self,
        code: Code,
        types: u8,
        signature: Signature,
        values: &[Input],
        c: i32,
    ) {
        self.place(values);
        self.code.push(Instruction {
            types,
            ..Instruction::new(code, self.body.outgoing as i32, signature.id.0 as i32, c)
        });
    }

    /// Moves results from the outgoing slots to their variables, skipping the first few.
    fn take_results(&mut self, outputs: &[Var], skip: usize) {
        for (position, &var) in outputs.iter().enumerate().skip(skip) {
            let (to, from) =
                (self.body.slot(var) as i32, (self.body.outgoing + position as u32) as i32);
            self.code.push(Instruction::new(Code::Move, to, from, 0));
        }
    }

    fn return_values(&mut self, signature: Signature, values: &[Input]) {
        let is_slow = self.body.is_coroutine || !self.optimize || !signature.is_plain;
        if self.body.installs_handlers && !is_slow {
            self.code.push(Instruction::new(Code::DropHandlers, 0, 0, 0));
        }
        if is_slow || values.len() > 2 {
            return self.with_values(Code::ReturnAny, is_slow.into(), signature, values, 0);
        }
        let mut operands = values.iter().map(|&value| self.operand(value));
        let (a, c) = (operands.next().unwrap_or(0), operands.next().unwrap_or(0));
        let code = [Code::Return0, Code::Return1, Code::Return2][values.len()];
        self.code.push(Instruction::new(code, a, signature.id.0 as i32, c));
    }

    fn call(&mut self, call: Call, callee: Input, args: &[Input], outputs: &[Var]) {
        let body = self.body;
        let target = match callee {
            Input::Const(Value::Str(name)) => Target::Method(name),
            Input::Const(Value::Pmc(callee)) => Target::Constant(callee),
            Input::Var(var) if body.type_of(callee) == Type::Str => {
                Target::MethodNamedIn(body.slot(var))
            }
            Input::Var(var) => Target::Slot(body.slot(var)),
            Input::Const(_) => unreachable!("the verifier allows only strings and PMCs as callees"),
        };
        let mut site = Box::new(CallSite::new(call.args, target, body.outgoing, call.is_tail));
        let site_address = std::ptr::from_mut(&mut *site) as u64;
        let is_closed_tail = call.is_tail && call.closed.is_some();
        if !is_closed_tail {
            let copies = self.place(args);
            self.count_copies(copies);
        }
        let index = self.code.len() as u32;

        if let Some(plan) = call.closed {
            let mut locations = vec![Location::Constant(0); call.args.entries.len()];
            for (position, source) in plan.sources.iter().enumerate() {
                if let Source::Passed(passed) = *source {
                    locations[passed as usize] = match args[position] {
                        Input::Var(var) if is_closed_tail => Location::Slot(body.slot(var)),
                        Input::Const(value) => Location::Constant(value.bits()),
                        Input::Var(_) => Location::Slot(body.outgoing + position as u32),
                    };
                }
            }
            site.locations = locations.into();
            let is_placed = args.iter().enumerate().all(|(position, arg)| {
                arg.var().is_some_and(|var| body.slot(var) == position as u32)
            });
            let copied = if is_closed_tail && !is_placed { args } else { &[] };
            let words: Vec<Instruction> =
                copied.chunks(3).map(|three| self.word(Code::Data, 0, three)).collect();
            self.count_copies(copied.len());
            let bound = Instruction::with_wide(Code::CallBound, body.outgoing as i32, site_address);
            self.code.push(Instruction { types: words.len() as u8, ..bound });
            self.code.extend(words);
        } else {
            let signature = u16::try_from(call.args.id.0)
                .ok()
                .filter(|_| self.optimize && call.args.is_static && !call.is_tail);
            let (code, a) = match (signature, target) {
                (Some(_), Target::Method(_)) => (Code::CallMethod, 0),
                (Some(_), Target::Slot(_) | Target::Constant(_)) => {
                    (Code::Call, self.operand(callee))
                }
                _ => (Code::CallAny, 0),
            };
            let instruction = Instruction::with_wide(code, a, site_address);
            self.code.push(Instruction {
                types: self.notes_callees.into(),
                op: signature.unwrap_or(0),
                ..instruction
            });
        }
        self.sites.push((index, site));
        if !call.is_tail {
            self.results(call.results.id, outputs);
        }
    }

    fn results(&mut self, signature: SignatureId, outputs: &[Var]) {
        let outgoing = self.body.outgoing;
        let first = outputs.first().map_or(outgoing, |&var| self.body.slot(var));
        let mut results =
            Instruction::new(Code::Results, outgoing as i32, signature.0 as i32, first as i32);
        if let [_, second] = *outputs
            && let Ok(slot) = u16::try_from(self.body.slot(second))
        {
            (results.types, results.op) = (Instruction::TWO_RESULTS, slot);
        }
        self.code.push(results);
        self.take_results(outputs, usize::from(results.types).max(1));
    }
}

fn is_commutative(op: Op) -> bool {
    matches!(
        op,
        Op::add_int
            | Op::mul_int
            | Op::add_num
            | Op::mul_num
            | Op::eq_int
            | Op::ne_int
            | Op::band_int
            | Op::bor_int
            | Op::bxor_int
    )
}

/// An int op on a variable and a small number, as one instruction.
fn immediate_form(op: Op, inputs: &[Input]) -> Option<(Code, Var, i32)> {
    let (var, number, is_first) = match *inputs {
        [Input::Var(var)] => (var, 1, true),
        [Input::Var(var), Input::Const(Value::Int(number))] => (var, number, true),
        [Input::Const(Value::Int(number)), Input::Var(var)] => (var, number, false),
        _ => return None,
    };
    let (code, number) = match (op, is_first) {
        (Op::add_int | Op::inc_int, _) => (Code::AddImmediate, number),
        (Op::sub_int | Op::dec_int, true) => (Code::AddImmediate, number.checked_neg()?),
        (Op::eq_int, _) => (Code::EqImmediate, number),
        (Op::ne_int, _) => (Code::NeImmediate, number),
        (Op::lt_int, true) => (Code::LtImmediate, number),
        (Op::le_int, true) => (Code::LtImmediate, number.checked_add(1)?),
        (Op::lt_int, false) => (Code::GeImmediate, number.checked_add(1)?),
        (Op::le_int, false) => (Code::GeImmediate, number),
        _ => return None,
    };
    Some((code, var, number.try_into().ok()?))
}

fn cached_form(op: Op, inputs: &[Input]) -> Option<Code> {
    let is_constant = |input: &Input| input.var().is_none();
    let is_name = |input: &Input| match input.constant() {
        Some(Value::Pmc(key)) => key.kind() == Kind::Key,
        other => matches!(other, Some(Value::Str(_))),
    };
    match (op, inputs) {
        (Op::getattribute, [Input::Var(_), Input::Const(_)]) => Some(Code::GetAttribute),
        (Op::setattribute, [Input::Var(_), Input::Const(_), _]) => Some(Code::SetAttribute),
        (Op::defined, [Input::Var(_)]) => Some(Code::Test),
        (Op::isa, [Input::Var(_), class]) if is_name(class) => Some(Code::Test),
        (Op::new | Op::new_with | Op::root_new | Op::root_new_with, [class, ..])
            if is_name(class) =>
        {
            Some(Code::New)
        }
        (
            Op::get_global
            | Op::get_hll_global
            | Op::get_root_global
            | Op::get_global_at
            | Op::get_hll_global_at
            | Op::get_root_global_at,
            _,
        ) => inputs.iter().all(is_constant).then_some(Code::GetGlobal),
        (
            Op::set_global
            | Op::set_hll_global
            | Op::set_root_global
            | Op::set_global_at
            | Op::set_hll_global_at
            | Op::set_root_global_at,
            [name @ .., Input::Var(_)],
        ) => name.iter().all(is_constant).then_some(Code::SetGlobal),
        _ => None,
    }
}

fn fast_form(op: Op, inputs: &[Type], result: Option<Type>) -> Option<Code> {
    use Type::{Int, Num, Pmc, Str};
    Some(match (op, inputs, result) {
        (Op::add_int, ..) => Code::AddInt,
        (Op::sub_int, ..) => Code::SubInt,
        (Op::mul_int, ..) => Code::MulInt,
        (Op::div_int, ..) => Code::DivInt,
        (Op::mod_int, ..) => Code::ModInt,
        (Op::band_int, ..) => Code::AndInt,
        (Op::bor_int, ..) => Code::OrInt,
        (Op::bxor_int, ..) => Code::XorInt,
        (Op::shl_int, ..) => Code::ShlInt,
        (Op::shr_int, ..) => Code::ShrInt,
        (Op::add_num, ..) => Code::AddNum,
        (Op::sub_num, ..) => Code::SubNum,
        (Op::mul_num, ..) => Code::MulNum,
        (Op::div_num, ..) => Code::DivNum,
        (Op::num_from_int, ..) => Code::NumFromInt,
        (Op::sqrt, ..) => Code::Sqrt,
        (Op::if_int | Op::unless_null, ..) => Code::IfBits,
        (Op::unless_int | Op::if_null, ..) => Code::UnlessBits,
        (Op::eq_int, ..) => Code::EqInt,
        (Op::ne_int, ..) => Code::NeInt,
        (Op::lt_int, ..) => Code::LtInt,
        (Op::le_int, ..) => Code::LeInt,
        (Op::eq_num, ..) => Code::EqNum,
        (Op::ne_num, ..) => Code::NeNum,
        (Op::lt_num, ..) => Code::LtNum,
        (Op::le_num, ..) => Code::LeNum,
        (Op::eq_str, ..) => Code::EqStr,
        (Op::ne_str, ..) => Code::NeStr,
        (Op::get_keyed, [_, Int], Some(Int)) => Code::GetIntElement,
        (Op::get_keyed, [_, Int], Some(Num)) => Code::GetNumElement,
        (Op::get_keyed, [_, Int], Some(Str)) => Code::GetStrElement,
        (Op::get_keyed, [_, Int], Some(Pmc)) => Code::GetPmcElement,
        (Op::set_keyed, [_, Int, Int], _) => Code::SetIntElement,
        (Op::set_keyed, [_, Int, Num], _) => Code::SetNumElement,
        (Op::set_keyed, [_, Int, Pmc], _) => Code::SetPmcElement,
        (Op::elements, ..) => Code::Elements,
        (Op::push, [_, Int], _) => Code::PushInt,
        (Op::push, [_, Pmc], _) => Code::PushPmc,
        (Op::pop, _, Some(Int)) => Code::PopInt,
        (Op::get_integer, ..) => Code::GetInteger,
        (Op::get_number, ..) => Code::GetNumber,
        (Op::get_string, ..) => Code::GetString,
        (Op::set_native, [_, Int], _) => Code::SetInteger,
        (Op::box_value, [Int], _) => Code::BoxInt,
        (Op::add_pmc, [_, Int | Pmc], _) => Code::AddBoxed,
        (Op::sub_pmc, [_, Int | Pmc], _) => Code::SubBoxed,
        (
            Op::eq_pmc | Op::ne_pmc | Op::lt_pmc | Op::le_pmc | Op::gt_pmc | Op::ge_pmc,
            [_, Int | Pmc],
            _,
        ) => Code::CompareBoxed,
        (Op::ord, ..) => Code::Ord,
        (Op::length, ..) => Code::Length,
        _ => return None,
    })
}

impl Code {
    /// How many leading inputs its fast path reads as slots, never as constants.
    fn slots_first(self) -> usize {
        match self {
            Code::EqNum
            | Code::NeNum
            | Code::LtNum
            | Code::LeNum
            | Code::EqStr
            | Code::NeStr
            | Code::BoxInt => 0,
            Code::EqInt | Code::NeInt | Code::LtInt | Code::LeInt => 2,
            _ => 1,
        }
    }

    /// How many words of inline cache follow it.
    pub(crate) const fn cache_words(self) -> usize {
        match self {
            Code::GetAttribute | Code::SetAttribute | Code::Test => 2,
            Code::GetGlobal | Code::SetGlobal | Code::FindSub | Code::New => 1,
            _ => 0,
        }
    }
}
