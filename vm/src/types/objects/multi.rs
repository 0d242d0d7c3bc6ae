//! The MultiSub PMC, and the choice among its candidates.
//!
//! The candidate nearest to the positional arguments wins, and the first of those that tie.

use super::Class;
use super::hll::boxed_kind;
use crate::code::Unit;
use crate::freeze::Fields;
use crate::pmc::Invocation;
use crate::prelude::*;
use conure_pbc::MultiType;
use foldhash::HashMap;
use smallvec::SmallVec;

pub(crate) struct MultiSubType;

#[derive(Clone, Copy)]
enum Parameter {
    Any,
    Native(Type),
    /// A class or its name, which need not exist yet.
    Class(Value),
}

impl Trace for Parameter {
    fn trace(&self, tracer: &mut Tracer) {
        if let Parameter::Class(name) = self {
            name.trace(tracer);
        }
    }
}

#[derive(Clone)]
pub(super) struct Signature {
    parameters: Vec<Parameter>,
    /// Where the names of classes are looked up.
    hll: Pmc,
}
impl_trace!(Signature { parameters, hll });

#[derive(Clone)]
struct Candidate {
    sub: Pmc,
    /// A sub without `:multi` suits any arguments.
    signature: Option<Signature>,
    is_built_in: bool,
}
impl_trace!(Candidate { sub, signature } ignoring { is_built_in });

#[derive(Default)]
struct Multi {
    name: Str,
    candidates: Vec<Candidate>,
    longest_signature: usize,
    /// The index of the candidate for each list of argument shapes, as of `generation`.
    choices: HashMap<SmallVec<u32, 6>, usize>,
    generation: u64,
    is_consulted: bool,
}
impl_trace!(Multi { name, candidates } ignoring { longest_signature, choices, generation, is_consulted });

/// An argument, as dispatch sees it.
#[derive(Clone, Copy)]
enum Argument {
    Native(Type),
    Instance(Gc<Class>),
    Null,
}

/// A candidate with fewer types than there are arguments loses to any that has them all.
const SHORT_SIGNATURE_DISTANCE: usize = 1 << 20;

impl Vm {
    pub(super) fn declared_signature(
        &mut self,
        unit: Gc<Unit>,
        types: &[MultiType],
        hll: Pmc,
    ) -> Result<Signature> {
        let parameters = types.iter().map(|ty| {
            Ok(match *ty {
                MultiType::Any | MultiType::Native(Type::Pmc) => Parameter::Any,
                MultiType::Native(ty) => Parameter::Native(ty),
                MultiType::Class(name) => parameter_named(self.constant(unit, name)?),
            })
        });
        Ok(Signature { parameters: parameters.collect::<Result<_>>()?, hll })
    }

    /// A signature from the names of types, separated by commas.
    fn written_signature(&mut self, types: Str) -> Signature {
        let types = types.to_string();
        let names = types.split(',').map(str::trim).filter(|name| !name.is_empty());
        let parameters = names.map(|name| parameter_named(self.str(name).into())).collect();
        Signature { parameters, hll: self.current_hll() }
    }

    /// Adds a candidate to `present` if that is a MultiSub, or else to a new one.
    pub(super) fn join_multi(
        &mut self,
        name: Str,
        present: Pmc,
        sub: Pmc,
        signature: Signature,
    ) -> Pmc {
        if present.data::<Multi>().is_none() || self.is_built_in_multi(present) {
            let registry = self.registry();
            self[registry].has_operator_multis |= super::operators::is_operator(name);
        }
        self.join(name, present, Candidate { sub, signature: Some(signature), is_built_in: false })
    }

    fn is_built_in_multi(&self, multi: Pmc) -> bool {
        let first = multi.data::<Multi>().and_then(|multi| self[multi].candidates.first());
        first.is_some_and(|candidate| candidate.is_built_in)
    }

    /// A multi whose one candidate takes an instance of `class` and anything.
    pub(super) fn built_in_multi(&mut self, name: Str, sub: Pmc, class: Pmc) -> Pmc {
        let parameters = vec![Parameter::Class(class.into()), Parameter::Any];
        let signature = Some(Signature { parameters, hll: Pmc::NULL });
        self.join(name, Pmc::NULL, Candidate { sub, signature, is_built_in: true })
    }

    fn join(&mut self, name: Str, present: Pmc, candidate: Candidate) -> Pmc {
        let (pmc, multi) = present.data().map(|multi| (present, multi)).unwrap_or_else(|| {
            let multi = self.manage(Multi { name, ..Multi::default() });
            (self.new_boxed(Kind::MultiSub, multi), multi)
        });
        self.place(multi, self[multi].candidates.len(), candidate);
        pmc
    }

    /// Replaces a candidate, or adds one at the end.
    fn place(&mut self, multi: Gc<Multi>, index: usize, candidate: Candidate) {
        let body = &mut self[multi];
        let length = candidate.signature.as_ref().map_or(0, |signature| signature.parameters.len());
        body.longest_signature = body.longest_signature.max(length);
        match body.candidates.get_mut(index) {
            Some(present) => *present = candidate,
            None => body.candidates.push(candidate),
        }
        self.forget_choices(multi);
    }

    /// Removes a candidate, if `present` is a MultiSub that has it.
    pub(super) fn leave_multi(&mut self, present: Pmc, sub: Pmc) {
        if let Some(multi) = present.data::<Multi>() {
            self[multi].candidates.retain(|candidate| candidate.sub != sub);
            self.forget_choices(multi);
        }
    }

    fn forget_choices(&mut self, multi: Gc<Multi>) {
        self[multi].choices.clear();
        if std::mem::take(&mut self[multi].is_consulted) {
            self.invalidate_caches();
        }
    }

    fn candidate_for(&mut self, sub: Pmc) -> Result<Candidate> {
        let instance = self.built_in_instance(sub);
        let is_invokable =
            |kind| matches!(kind, Kind::Sub | Kind::NativePCCMethod | Kind::MultiSub);
        if !instance.kind().ancestry().any(is_invokable)
            && !self.does_interface(sub, "invokable")?
        {
            raise!(self, ErrorKind::InvalidOperation, "attempt to add non-invokable PMC");
        }
        let mut signature = None;
        if let Some((unit, id)) = self.definition_of(instance) {
            let module = self[unit].module.clone();
            if let Some(types) = &module.sub(id).multi {
                let hll = self.constant(unit, module.sub(id).hll)?.to_str(self)?;
                let hll = self.hll_namespace(hll)?;
                signature = Some(self.declared_signature(unit, types, hll)?);
            }
        }
        Ok(Candidate { sub, signature, is_built_in: false })
    }

    fn argument(&mut self, value: Value) -> Argument {
        match value {
            Value::Pmc(Pmc::NULL) => Argument::Null,
            Value::Pmc(pmc) => {
                let class = self.class_of(pmc);
                self.consult(class);
                Argument::Instance(class)
            }
            _ => Argument::Native(value.ty()),
        }
    }

    /// `None` if the argument does not suit the parameter.
    fn distance(
        &mut self,
        parameter: Parameter,
        hll: Pmc,
        argument: Argument,
    ) -> Result<Option<usize>> {
        let (class, boxing) = match (argument, parameter) {
            (Argument::Native(ty), Parameter::Native(wanted)) => {
                return Ok((ty == wanted).then_some(0));
            }
            (Argument::Null, Parameter::Any) => return Ok(Some(1)),
            (Argument::Null, _) | (_, Parameter::Native(_)) => return Ok(None),
            (Argument::Native(ty), _) => (self.proxy(boxed_kind(ty).unwrap_or(Kind::Null)), 1),
            (Argument::Instance(class), _) => (class, 0),
        };
        let steps = match parameter {
            Parameter::Class(name) => {
                let wanted = self.find_class_in(hll, name)?;
                self.order(class).iter().position(|&ancestor| Some(ancestor) == wanted)
            }
            _ => Some(self.order(class).len()),
        };
        // Any step away from the exact class costs one more.
        Ok(steps.map(|steps| boxing + steps + usize::from(steps > 0)))
    }

    fn total_distance(
        &mut self,
        parameters: &[Parameter],
        hll: Pmc,
        arguments: &[Argument],
    ) -> Result<Option<usize>> {
        if parameters.len() > arguments.len() {
            return Ok(None);
        }
        let mut total =
            if parameters.len() < arguments.len() { SHORT_SIGNATURE_DISTANCE } else { 0 };
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            let Some(distance) = self.distance(parameter, hll, argument)? else { return Ok(None) };
            total += distance;
        }
        Ok(Some(total))
    }

    /// The index of the best candidate. An operator's candidates may name a last type for the result.
    fn nearest(
        &mut self,
        multi: Gc<Multi>,
        arguments: &[Argument],
        for_operator: bool,
    ) -> Result<Option<usize>> {
        let mut best = None;
        for (index, candidate) in self[multi].candidates.clone().into_iter().enumerate() {
            let distance = match candidate.signature {
                _ if for_operator && candidate.is_built_in => None,
                Some(Signature { mut parameters, hll }) => {
                    if for_operator {
                        parameters.truncate(arguments.len());
                    }
                    self.total_distance(&parameters, hll, arguments)?
                }
                None => Some(0),
            };
            best = best.into_iter().chain(distance.map(|distance| (distance, index))).min();
        }
        Ok(best.map(|(_, index)| index))
    }

    /// The best candidate of a MultiSub; throws if none applies. The answer depends only on each
    /// argument's `ty()` and `shape()`, and sites cache it so until `invalidate_caches`.
    pub(crate) fn choose_candidate(&mut self, multi: Pmc, arguments: &[Value]) -> Result<Pmc> {
        let (body, registry) = (body(self, multi)?, self.registry());
        let arguments = &arguments[..arguments.len().min(self[body].longest_signature + 1)];
        let shapes: SmallVec<u32, 6> =
            arguments.iter().map(|&argument| shape_of(argument)).collect();
        let generation = self[registry].generation;
        if self[body].generation != generation {
            self[body].generation = generation;
            self[body].choices.clear();
        }
        if let Some(&index) = self[body].choices.get(&shapes) {
            return Ok(self[body].candidates[index].sub);
        }
        let arguments: Vec<Argument> =
            arguments.iter().map(|&value| self.argument(value)).collect();
        let Some(index) = self.nearest(body, &arguments, false)? else {
            let name = self.get_string(multi)?;
            raise!(
                self,
                ErrorKind::MethodNotFound,
                "No applicable candidates found to dispatch to for '{name}'"
            );
        };
        self[body].is_consulted = true;
        self[body].choices.insert(shapes, index);
        Ok(self[body].candidates[index].sub)
    }

    pub(super) fn operator_candidate(
        &mut self,
        multi: Pmc,
        operands: [Value; 2],
    ) -> Result<Option<Pmc>> {
        let Some(multi) = multi.data::<Multi>() else { return Ok(None) };
        let operands = operands.map(|operand| self.argument(operand));
        Ok(self.nearest(multi, &operands, true)?.map(|index| self[multi].candidates[index].sub))
    }

    /// Adds a candidate to a global multi.
    pub(crate) fn add_global_candidate(&mut self, name: Str, types: Str, sub: Pmc) -> Result<()> {
        self.candidate_for(sub)?;
        let (namespace, signature) = (self.global_multis()?, self.written_signature(types));
        let present = self.find_global(namespace, name);
        let multi = self.join_multi(name, present, sub, signature);
        self.store_global(namespace, name, multi)
    }

    /// A global multi's best candidate for arguments of these types, or null.
    pub(crate) fn find_global_candidate(&mut self, name: Str, types: Str) -> Result<Pmc> {
        let (namespace, signature) = (self.global_multis()?, self.written_signature(types));
        let Some(multi) = self.find_global(namespace, name).data::<Multi>() else {
            return Ok(Pmc::NULL);
        };
        let arguments = signature.parameters.into_iter().map(|parameter| {
            Ok(match parameter {
                Parameter::Native(ty) => Argument::Native(ty),
                Parameter::Class(name) => {
                    self.find_class(name)?.map_or(Argument::Null, Argument::Instance)
                }
                Parameter::Any => Argument::Null,
            })
        });
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let index = self.nearest(multi, &arguments, false)?;
        Ok(index.map_or(Pmc::NULL, |index| self[multi].candidates[index].sub))
    }
}

fn parameter_named(name: Value) -> Parameter {
    match name {
        Value::Str(name) if name == "PMC" || name == "DEFAULT" || name == "_" => Parameter::Any,
        Value::Str(name) if name == "INTVAL" => Parameter::Native(Type::Int),
        Value::Str(name) if name == "FLOATVAL" => Parameter::Native(Type::Num),
        Value::Str(name) if name == "STRING" => Parameter::Native(Type::Str),
        _ => Parameter::Class(name),
    }
}

fn shape_of(argument: Value) -> u32 {
    match argument {
        Value::Pmc(Pmc::NULL) => u32::MAX - Type::Pmc as u32,
        Value::Pmc(pmc) => pmc.shape().0,
        _ => u32::MAX - argument.ty() as u32,
    }
}

fn body(vm: &mut Vm, this: Pmc) -> Result<Gc<Multi>> {
    this.data().ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "expected a MultiSub"))
}

fn subs(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let multi = body(vm, this)?;
    let subs: Vec<Pmc> = vm[multi].candidates.iter().map(|candidate| candidate.sub).collect();
    vm.list_of(&subs)
}

impl PmcType for MultiSubType {
    from_elements!(get_integer, get_number, get_bool);

    fn parent(&self) -> Option<Kind> {
        Some(Kind::ResizablePMCArray)
    }

    fn provides(&self) -> &'static [&'static str] {
        &["invokable"]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, Multi::default()))
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        let multi = body(vm, this)?;
        Ok(vm[multi].candidates.iter().map(|candidate| candidate.sub.into()).collect())
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        let this = self.instantiate(vm, kind, None)?;
        while !fields.is_empty() {
            let sub = fields.value(vm)?;
            self.push(vm, this, sub)?;
        }
        Ok(this)
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let multi = body(vm, this)?;
        let Multi { name, longest_signature, .. } = vm[multi];
        let candidates = vm[multi].candidates.clone();
        Ok(vm.new_data(
            Kind::MultiSub,
            Multi { name, longest_signature, candidates, ..Multi::default() },
        ))
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, arguments: &mut Arguments) -> Result<Invocation> {
        vm.choose_candidate(this, &arguments.positional).map(Invocation::Redirect)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let multi = body(vm, this)?;
        match vm[multi].candidates.first().map(|candidate| candidate.sub) {
            Some(sub)
                if vm[multi].name.is_null()
                    && vm.built_in_instance(sub).kind() != Kind::MultiSub =>
            {
                vm.get_string(sub)
            }
            _ => Ok(vm[multi].name),
        }
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let multi = body(vm, this)?;
        Ok(vm[multi].candidates.len() as i64)
    }

    fn is_equal(&self, _: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        Ok(this == other)
    }

    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let subs = subs(vm, this)?;
        vm.get_iter(subs)
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        let subs = subs(vm, this)?;
        vm.get_keyed(subs, key, want)
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        let subs = subs(vm, this)?;
        vm.exists_keyed(subs, key)
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (multi, index, sub) = (body(vm, this)?, key.to_int(vm)?, value.to_pmc(vm)?);
        let candidate = vm.candidate_for(sub)?;
        match usize::try_from(index).ok().filter(|&index| index <= vm[multi].candidates.len()) {
            Some(index) => vm.place(multi, index, candidate),
            None => raise!(vm, ErrorKind::OutOfBounds, "index out of bounds"),
        }
        Ok(())
    }

    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let end = self.elements(vm, this)?;
        self.set_keyed(vm, this, end.into(), value)
    }
}
