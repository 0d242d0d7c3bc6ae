//! Turns a sub's instructions into a [`Body`].

use super::body::Storage;
use super::scope::Resolved;
use super::{Action, Body, Buffer, Call, Input, Node, Routine, Unit, Var, charges};
use crate::call::{Entry, Role, Signature, SignatureId, Source};
use crate::constants::Check;
use crate::prelude::*;
use conure_pbc::{Constant, Instruction, Module, Name, Op, Operand, Param, Register};
use foldhash::HashMap;
use smallvec::SmallVec;

/// A closed tail call holds its arguments' operands in at most two words.
pub(super) const CLOSED_TAIL_ARITY: usize = 6;

struct Builder<'a> {
    vm: &'a mut Vm,
    routine: Gc<Routine>,
    unit: Gc<Unit>,
    module: &'a Module,
    body: Body,
    sub: &'a conure_pbc::Sub,
    /// The scope word of each register that is a lexical.
    lexicals: HashMap<Register, u32>,
    /// The address of each instruction whose address is taken.
    addresses: HashMap<u32, i64>,
    /// An address for each operand that takes one.
    taken_addresses: Vec<i64>,
    /// Whether `errorson` may make an unwanted result an error.
    counts_results: bool,
    source: u32,
    temporaries: u32,
    /// Lexicals that the current instruction writes, to be stored after it.
    stores: Vec<(Var, u32)>,
}

impl Vm {
    pub(super) fn build_body(&mut self, routine: Gc<Routine>) -> Result<Body> {
        let (unit, id) = (self[routine].unit, self[routine].id);
        let module = self[unit].module.clone();
        let sub = module.sub(id);
        self.learn_interface(routine)?;
        let pad = self.pad_of(routine)?;

        let mut body = Body { is_coroutine: sub.flags.coroutine, ..Body::default() };
        for ty in Type::ALL {
            (0..sub.registers[ty as usize]).for_each(|_| _ = body.add_variable(ty, Storage::Own));
        }
        let touches =
            |wanted: &[Op]| sub.code.iter().any(|instruction| wanted.contains(&instruction.op));
        body.installs_handlers = touches(&[
            Op::push_eh,
            Op::push_eh_label,
            Op::errorson,
            Op::errorsoff,
            Op::warningson,
            Op::warningsoff,
        ]);
        let lexicals = pad.map(|pad| self[pad].words_of_registers.clone()).unwrap_or_default();
        let (addresses, stores) = (HashMap::default(), Vec::new());
        let counts_results = touches(&[Op::errorson]) || self.checks(Check::ResultCount);
        let mut builder = Builder {
            vm: self,
            routine,
            unit,
            module: &module,
            body,
            sub,
            lexicals,
            addresses,
            taken_addresses: Vec::new(),
            counts_results,
            source: 0,
            temporaries: 0,
            stores,
        };

        if pad.is_some() || sub.outer.is_some() {
            let scope = builder.body.add_variable(Type::Pmc, Storage::Own);
            builder.body.scope = Some(scope);
            builder.push(
                if pad.is_some() { Action::EnterScope } else { Action::InheritScope },
                &[],
                &[scope],
                None,
            );
        }
        let first_nodes = builder.instructions(sub)?;
        let Builder { mut body, taken_addresses, .. } = builder;
        body.retarget(&first_nodes);
        if self.options.optimize {
            body.follow_keys_directly();
        }
        if self.options.optimize && body.installs_handlers {
            self.simplify_handlers(self[routine].hll, &mut body, &taken_addresses)?;
        }
        Ok(body)
    }

    /// The signature of values that are passed, or else received.
    pub(crate) fn link_signature(
        &mut self,
        unit: Gc<Unit>,
        params: &[Param],
        is_passed: bool,
    ) -> Result<Signature> {
        let mut entries = SmallVec::<Entry, 8>::new();
        for param in params {
            let role = Role::of(param.kind, is_passed);
            let name = match param.name {
                Name::Positional => None,
                Name::Fixed(name) => Some(self.constant(unit, name)?.to_str(self)?),
                Name::Dynamic => {
                    entries.push(Entry { ty: Type::Str, role: Role::NameOfNext, name: None });
                    None
                }
            };
            entries.push(Entry { ty: param.ty, role, name });
        }
        let signature = self.signatures.intern_for_unit(&entries);
        self[unit].signatures.insert(signature);
        Ok(signature)
    }
}

type Inputs = SmallVec<Input, 5>;

/// An instruction's operands: those of its row, and those that its signature describes.
struct Operands {
    fixed: Inputs,
    args: Signature,
    results: Signature,
    passed: Inputs,
    received: SmallVec<Register, 4>,
    target: Option<u32>,
}

impl Builder<'_> {
    /// Gives the first node of each instruction.
    fn instructions(&mut self, sub: &conure_pbc::Sub) -> Result<Vec<u32>> {
        let mut first_nodes = Vec::with_capacity(sub.code.len());
        self.body.nodes.reserve(sub.code.len() + 2);
        self.body.inputs.reserve(sub.code.len() * 2);
        self.body.outputs.reserve(sub.code.len());
        if self.vm[self.routine].keeps_arguments() {
            let kept = self.body.add_variable(Type::Pmc, Storage::Own);
            self.body.params.push(kept);
        }
        let counts =
            if self.vm.options.count_ops { charges::counts(sub) } else { HashMap::default() };
        let mut charges = charges::charges(sub, self.vm.meter.for_lowering());
        if self.vm.sampler.is_some() {
            charges::add_sampling_polls(sub, &mut charges);
        }
        let watched = self.hook_entry();
        for (index, instruction) in sub.code.iter().enumerate() {
            (self.source, self.temporaries) = (index as u32, 0);
            first_nodes.push(self.body.nodes.len() as u32);
            if let Some(&ops) = charges.get(&self.source) {
                self.push(Action::Charge { ops }, &[], &[], None);
            }
            if let Some(&(ops, calls)) = counts.get(&self.source) {
                self.push(Action::Count { ops, calls }, &[], &[], None);
            }
            if let Some(sub) = watched {
                self.push(Action::Hook { sub, is_entry: false }, &[], &[], None);
            }
            let operands = self.operands(instruction)?;
            self.instruction(instruction.op, operands)?;
            for (value, word) in std::mem::take(&mut self.stores) {
                let inputs = [self.scope(), Input::Var(value)];
                self.push(Action::StoreLexical { depth: 0, word }, &inputs, &[], None);
            }
        }
        Ok(first_nodes)
    }

    /// If the VM is watched, reports each call, and gives the number by which the watch knows the sub.
    fn hook_entry(&mut self) -> Option<u32> {
        self.vm.watch.as_ref()?;
        let (module, id) = (self.vm[self.unit].module.clone(), self.vm[self.routine].id);
        let sub = self.vm.watch.as_mut()?.add_module(&module) + id.0;
        let readable = if self.vm.is_observed() { self.sub.registers.iter().sum() } else { 0 };
        let registers: Vec<Input> = (0..readable).map(|index| Input::Var(Var(index))).collect();
        self.push(Action::Hook { sub, is_entry: true }, &registers, &[], None);
        Some(sub)
    }

    fn operands(&mut self, instruction: Instruction<'_>) -> Result<Operands> {
        let info = instruction.op.info();
        let empty = self.vm.signatures.get(SignatureId::EMPTY);
        let mut operands = Operands {
            fixed: SmallVec::new(),
            args: empty,
            results: empty,
            passed: SmallVec::new(),
            received: SmallVec::new(),
            target: None,
        };
        let mut rest = instruction.operands();
        let register = |operand: Operand| {
            if let Operand::Register(register) = operand { Some(register) } else { None }
        };
        if info.outcome.result().is_some() {
            operands.received.extend(rest.next().and_then(register));
        }
        for operand in rest.by_ref().take(info.inputs.len()) {
            if let Operand::Constant(id) = operand
                && let Constant::Signature(signature) = self.module.constant(id)
            {
                operands.args = self.vm.link_signature(self.unit, &signature.args, true)?;
                operands.results = self.vm.link_signature(self.unit, &signature.results, false)?;
            } else {
                operands.fixed.push(self.read(operand)?);
            }
        }
        for operand in rest.by_ref().take(operands.args.entries.len()) {
            operands.passed.push(self.read(operand)?);
        }
        for operand in rest {
            match operand {
                Operand::Label(target) => operands.target = Some(target),
                _ => operands.received.extend(register(operand)),
            }
        }
        Ok(operands)
    }

    fn instruction(&mut self, op: Op, operands: Operands) -> Result<()> {
        let Operands { fixed, args, results, passed, received, target } = operands;
        let buffered = self.vm.signatures.get(SignatureId::BUFFERED);
        if op == Op::get_params && !self.vm[self.routine].keeps_arguments() {
            self.bind_params(&received);
            return Ok(());
        }
        let outputs: SmallVec<Var, 4> =
            received.iter().map(|&register| self.write(register)).collect();
        match op {
            Op::noop => {}
            Op::end => self.push(Action::End, &[], &[], None),
            Op::jump => self.push(Action::JumpIndirect, &fixed, &[], None),
            Op::set_addr => self.push(Action::Op(Op::set_int), &fixed, &outputs, None),
            Op::local_branch => {
                let next = self.address_of(self.source + 1);
                self.push(Action::Op(Op::push), &[fixed[0], next], &[], None);
                self.push(Action::Op(Op::branch), &[], &[], target);
            }
            Op::local_return => {
                let address = self.temporary(Type::Int);
                self.push(Action::Op(Op::pop), &fixed, &[address], None);
                self.push(Action::JumpIndirect, &[Input::Var(address)], &[], None);
            }
            Op::call | Op::tail_call | Op::call_method | Op::tail_call_method => {
                let is_method = matches!(op, Op::call_method | Op::tail_call_method);
                let is_tail = matches!(op, Op::tail_call | Op::tail_call_method);
                self.call(
                    Call { args, results, is_method, is_tail, closed: None },
                    fixed[0],
                    passed,
                    &outputs,
                )?;
            }
            Op::invokecc
            | Op::invokecc_with
            | Op::invoke
            | Op::tailcall
            | Op::callmethodcc
            | Op::callmethod
            | Op::tailcallmethod => {
                self.explicit_call(op, &fixed)?;
            }
            Op::return_values => self.push(Action::Return(args), &passed, &[], None),
            Op::returncc => self.push(Action::Return(buffered), &[], &[], None),
            Op::yield_values => self.push(Action::Yield(args), &passed, &[], None),
            Op::yield_explicit => self.push(Action::Yield(buffered), &[], &[], None),
            Op::make_key => self.push(Action::Stash(Buffer::Key, args), &passed, &outputs, None),
            Op::set_args => self.push(Action::Stash(Buffer::Arguments, args), &passed, &[], None),
            Op::set_returns => self.push(Action::Stash(Buffer::Returns, args), &passed, &[], None),
            Op::get_results => self.push(Action::Receive(results), &[], &outputs, None),
            Op::get_params => self.push(
                Action::Receive(results),
                &[Input::Var(self.body.params[0])],
                &outputs,
                None,
            ),
            _ => self.plain_op(op, &fixed, &outputs, target)?,
        }
        Ok(())
    }

    /// Makes the registers of the one `get_params` the first slots of the window.
    fn bind_params(&mut self, registers: &[Register]) {
        let mut seen = foldhash::HashSet::default();
        for &register in registers {
            let own = self.register(register);
            if !self.lexicals.contains_key(&register) && seen.insert(register) {
                self.body.params.push(own);
                continue;
            }
            let param = self.body.add_variable(register.ty, Storage::Own);
            self.body.params.push(param);
            match self.lexicals.get(&register) {
                Some(&word) => self.stores.push((param, word)),
                None => {
                    self.push(Action::Op(move_op(register.ty)), &[Input::Var(param)], &[own], None)
                }
            }
        }
    }

    fn plain_op(
        &mut self,
        op: Op,
        inputs: &[Input],
        outputs: &[Var],
        target: Option<u32>,
    ) -> Result<()> {
        let names_lexical =
            matches!(op, Op::find_lex | Op::store_lex | Op::find_name | Op::find_sub_not_null);
        let resolved = match inputs.first() {
            Some(&Input::Const(Value::Str(name))) if names_lexical && self.vm.options.optimize => {
                self.vm.resolve_lexical(self.routine, name)?
            }
            _ => Resolved::Unknown,
        };
        match (op, resolved) {
            (Op::find_lex, Resolved::At(depth, lexical))
                if lexical.ty == self.body.type_of(Input::Var(outputs[0])) =>
            {
                self.push(
                    Action::LoadLexical { depth, word: lexical.word },
                    &[self.scope()],
                    outputs,
                    None,
                );
            }
            (Op::store_lex, Resolved::At(depth, lexical))
                if lexical.ty == self.body.type_of(inputs[1]) =>
            {
                self.push(
                    Action::StoreLexical { depth, word: lexical.word },
                    &[self.scope(), inputs[1]],
                    &[],
                    None,
                );
            }
            (Op::find_name | Op::find_sub_not_null, Resolved::At(depth, lexical))
                if lexical.ty == Type::Pmc =>
            {
                let value = self.temporary(Type::Pmc);
                self.push(
                    Action::LoadLexical { depth, word: lexical.word },
                    &[self.scope()],
                    &[value],
                    None,
                );
                self.push(
                    Action::FindLexicalSub(op),
                    &[inputs[0], Input::Var(value)],
                    outputs,
                    None,
                )
            }
            (Op::find_name | Op::find_sub_not_null, Resolved::Absent) => {
                self.push(Action::FindGlobalSub(op), inputs, outputs, None)
            }
            _ => self.push(Action::Op(op), inputs, outputs, target),
        }
        Ok(())
    }

    fn call(
        &mut self,
        mut call: Call,
        mut callee: Input,
        mut args: Inputs,
        outputs: &[Var],
    ) -> Result<()> {
        if !call.is_method && self.body.type_of(callee) == Type::Str {
            let found = self.temporary(Type::Pmc);
            self.plain_op(Op::find_sub_not_null, &[callee], &[found], None)?;
            callee = Input::Var(found);
        }
        if let Input::Const(Value::Pmc(constant)) = callee {
            self.try_to_close(&mut call, constant, &mut args)?;
        }
        if self.counts_results && call.results.id == SignatureId::EMPTY {
            call.results = self.vm.signatures.get(SignatureId::COUNTED_EMPTY);
        }
        args.insert(0, callee);
        self.push(Action::Call(call), &args, outputs, None);
        Ok(())
    }

    /// Binds the arguments now, if the callee is known and that takes nothing but moves.
    fn try_to_close(&mut self, call: &mut Call, callee: Pmc, args: &mut Inputs) -> Result<()> {
        let Some(routine) = self
            .vm
            .closable_routine(callee)
            .filter(|_| self.vm.options.optimize && call.args.is_static)
        else {
            return Ok(());
        };
        self.vm.learn_interface(routine)?;
        let params = self.vm[routine].params().unwrap_or(call.args);
        let plan = self.vm.plan(call.args, params);
        let must_leave_slowly = self.body.installs_handlers || self.body.is_coroutine;
        let is_slow_tail =
            call.is_tail && (must_leave_slowly || params.entries.len() > CLOSED_TAIL_ARITY);
        if plan.only_moves && plan.mismatch.is_none() && !is_slow_tail {
            let arranged =
                plan.sources.iter().zip(&params.entries).map(|(source, entry)| match *source {
                    Source::Passed(index) => args[index as usize],
                    Source::Constant(1) => Input::Const(Value::Int(1)),
                    _ => Input::Const(Value::zero(entry.ty)),
                });
            *args = arranged.collect();
            call.closed = Some(plan);
        }
        Ok(())
    }

    /// The call ops of PASM, whose arguments and results travel through buffers.
    fn explicit_call(&mut self, op: Op, inputs: &[Input]) -> Result<()> {
        let buffered = self.vm.signatures.get(SignatureId::BUFFERED);
        let is_method = matches!(op, Op::callmethodcc | Op::callmethod | Op::tailcallmethod);
        let is_tail = matches!(op, Op::tailcall | Op::tailcallmethod);
        let mut call = Call { args: buffered, results: buffered, is_method, is_tail, closed: None };
        let (callee, mut args) = if is_method {
            (inputs[1], Inputs::from([inputs[0]]))
        } else {
            (inputs[0], Inputs::new())
        };
        if op == Op::invokecc_with {
            call.args = self.vm.signatures.intern(&[Entry {
                ty: Type::Pmc,
                role: Role::FlatAll,
                name: None,
            }]);
            args.push(inputs[1]);
        }
        if !matches!(op, Op::invoke | Op::callmethod) {
            return self.call(call, callee, args, &[]);
        }
        let is_pmc = self.body.type_of(callee) == Type::Pmc;
        let called = if is_pmc { callee } else { Input::Const(Value::default()) };
        let kept = [inputs[inputs.len() - 1], called].map(|input| {
            let copy = self.body.add_variable(Type::Pmc, Storage::Own);
            self.push(Action::Op(Op::set_pmc), &[input], &[copy], None);
            Input::Var(copy)
        });
        self.call(call, callee, args, &[])?;
        self.push(Action::PassResults, &kept, &[], None);
        Ok(())
    }

    fn push(&mut self, action: Action, inputs: &[Input], outputs: &[Var], target: Option<u32>) {
        let node = self.body.new_node(action, inputs, outputs, self.source);
        self.body.nodes.push(Node { target, ..node });
    }

    fn register(&self, register: Register) -> Var {
        Var::of_register(self.sub, register)
    }

    fn scope(&self) -> Input {
        Input::Var(self.body.scope.expect("a sub that sees lexicals has a scope"))
    }

    fn temporary(&mut self, ty: Type) -> Var {
        self.temporaries += 1;
        self.body.add_variable(ty, Storage::Temporary(self.temporaries - 1))
    }

    fn address_of(&mut self, instruction: u32) -> Input {
        let address = self.addresses.entry(instruction).or_insert_with(|| {
            self.body.labels.push(instruction);
            self.body.labels.len() as i64
        });
        self.taken_addresses.push(*address);
        Input::Const(Value::Int(*address))
    }

    fn read(&mut self, operand: Operand) -> Result<Input> {
        Ok(match operand {
            Operand::Constant(id) => Input::Const(self.vm.constant(self.unit, id)?),
            Operand::Label(target) => self.address_of(target),
            Operand::Register(register) => match self.lexicals.get(&register) {
                None => Input::Var(self.register(register)),
                Some(&word) => {
                    let value = self.temporary(register.ty);
                    self.push(
                        Action::LoadLexical { depth: 0, word },
                        &[self.scope()],
                        &[value],
                        None,
                    );
                    Input::Var(value)
                }
            },
        })
    }

    fn write(&mut self, register: Register) -> Var {
        let Some(&word) = self.lexicals.get(&register) else { return self.register(register) };
        let value = self.temporary(register.ty);
        self.stores.push((value, word));
        value
    }
}

fn move_op(ty: Type) -> Op {
    [Op::set_int, Op::set_num, Op::set_str, Op::set_pmc][ty as usize]
}
