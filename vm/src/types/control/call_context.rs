//! CallContext: the values of a call, or a view of a frame. Made only when a program asks for one.

use super::{Continuation, ExceptionHandler, LexPad, annotations, invocant, no_such_attribute};
use crate::call::{Handler, Home, Installed, View};
use crate::code::Scope;
use crate::pmc::Access;
use crate::prelude::*;
use crate::types::containers::{body_of, unsupported};

#[derive(Clone, Default)]
pub(crate) struct CallContext {
    pub arguments: Arguments,
    /// The call that it shows: its frame, or else its lexicals.
    frame: Option<Gc<Home>>,
    scope: Option<Scope>,
    /// What the program has stored. Calls take no notice of these.
    short_signature: Str,
    arg_flags: Pmc,
    return_flags: Pmc,
}

impl_trace!(CallContext { arguments, frame, scope, short_signature, arg_flags, return_flags });

impl CallContext {
    pub fn with_arguments(vm: &mut Vm, arguments: Arguments) -> Pmc {
        vm.new_data(Kind::CallContext, CallContext { arguments, ..CallContext::default() })
    }

    /// The context of a call. A running frame is captured, since its context can outlive it.
    pub fn showing(vm: &mut Vm, call: View) -> Pmc {
        let (frame, scope) = match call {
            View::Running(frame) => (vm.capture(frame), None),
            View::Saved(home, _) => (Some(home), None),
            View::Finished(scope) => (None, Some(scope)),
        };
        let known = frame.map(|home| vm[home].context);
        // `copy` may have turned it into something else.
        if let Some(known) =
            known.filter(|it| it.data::<Self>().is_some_and(|it| vm[it].frame == frame))
        {
            return known;
        }
        let context =
            vm.new_data(Kind::CallContext, CallContext { frame, scope, ..CallContext::default() });
        frame.into_iter().for_each(|home| vm[home].context = context);
        context
    }

    /// The call that a CallContext shows, if any.
    pub fn view(vm: &Vm, context: Pmc) -> Option<View> {
        let CallContext { frame, scope, .. } =
            vm[vm.built_in_instance(context).data::<CallContext>()?];
        frame.map(|home| View::of_home(vm, home)).or_else(|| Some(View::of_scope(vm, scope?)))
    }
}

/// An array of a frame's handlers, newest first; null if it has none.
fn handlers(vm: &mut Vm, call: View) -> Result<Pmc> {
    let (home, handlers): (_, Vec<Handler>) = match call {
        View::Running(frame) => {
            (vm.capture(frame), vm.handlers_of(frame.window).copied().collect())
        }
        View::Saved(home, _) => (Some(home), vm[home].saved_handlers().to_vec()),
        View::Finished(_) => return Ok(Pmc::NULL),
    };
    let as_pmc = |handler: &Handler| match handler.installed {
        Installed::Label(pc) => Some(ExceptionHandler::for_label(vm, home, pc)),
        Installed::Pmc(pmc) => Some(Ok(pmc)),
        Installed::Switches(_) => None,
    };
    let pmcs = handlers.iter().rev().filter_map(as_pmc).collect::<Result<Vec<Pmc>>>()?;
    if pmcs.is_empty() {
        Ok(Pmc::NULL)
    } else {
        Array::from_slice(vm, Kind::ResizablePMCArray, &pmcs)
    }
}

fn hll_name(vm: &mut Vm, call: View) -> Result<Pmc> {
    let routine = &vm[call.routine(vm)];
    let name = vm.constant(routine.unit, vm[routine.unit].module.sub(routine.id).hll_name)?;
    Ok(name.to_core_pmc(vm))
}

/// The number of a call's HLL, which is 0 for `parrot`. Others are numbered as they are asked for.
fn hll_number(vm: &mut Vm, call: View) -> Result<Pmc> {
    #[derive(Default)]
    struct Numbered {
        hlls: Vec<Pmc>,
    }
    impl_trace!(Numbered { hlls });

    let (numbered, core_name) = (vm.state::<Numbered>(), vm.str("parrot"));
    let (core, hll) = (vm.hll_namespace(core_name)?, vm[call.routine(vm)].hll);
    if hll != core && !vm[numbered].hlls.contains(&hll) {
        vm[numbered].hlls.push(hll);
    }
    let number = vm[numbered].hlls.iter().position(|&known| known == hll).map_or(0, |at| at + 1);
    Ok(vm.new_int(Kind::Integer, number as i64))
}

type Part = fn(&mut Vm, View) -> Result<Pmc>;

/// The attributes that describe a call.
fn part_named(name: &str) -> Option<Part> {
    fn context(vm: &mut Vm, call: Option<View>) -> Result<Pmc> {
        Ok(call.map_or(Pmc::NULL, |call| CallContext::showing(vm, call)))
    }
    Some(match name {
        "current_sub" => |vm, call| Ok(call.sub(vm)),
        "current_namespace" => |vm, call| Ok(vm[call.routine(vm)].namespace),
        "current_cont" => |vm, call| Ok(Continuation::of_return(vm, call)),
        "caller_ctx" => |vm, call| context(vm, call.caller(vm)),
        "outer_ctx" => |vm, call| context(vm, call.outer(vm)),
        "lex_pad" => |vm, call| Ok(LexPad::of_call(vm, call)),
        "handlers" => handlers,
        "current_hll" => hll_name,
        "current_HLL" => hll_number,
        _ => return None,
    })
}

/// Starts at a continuation's place, if one is given.
fn backtrace(vm: &mut Vm, this: Pmc, resume: Option<Pmc>) -> Result<Pmc> {
    invocant::<CallContext>(vm, this)?;
    let resume = resume.and_then(|resume| *Continuation::target_of(vm, resume)?);
    let start = resume.and_then(|resume| View::of_resume(vm, resume));
    annotations::backtrace(vm, start.or(CallContext::view(vm, this)))
}

/// Where a key leads among the values.
enum Place {
    Position(Option<usize>),
    Name(Str),
}

fn place(vm: &mut Vm, key: Value) -> Result<Place> {
    Ok(match key {
        Value::Int(index) => Place::Position(usize::try_from(index).ok()),
        _ => Place::Name(key.to_str(vm)?),
    })
}

fn find(vm: &mut Vm, this: Pmc, key: Value) -> Result<Option<Value>> {
    let (place, context) = (place(vm, key)?, body_of::<CallContext>(vm, this)?);
    let Arguments { positional, named } = &vm[context].arguments;
    Ok(match place {
        Place::Position(index) => index.and_then(|index| positional.get(index).copied()),
        Place::Name(name) => named.iter().find(|entry| entry.0 == name).map(|entry| entry.1),
    })
}

fn positional(vm: &mut Vm, this: Pmc) -> Result<&mut Vec<Value>> {
    body_of::<CallContext>(vm, this).map(|context| &mut vm[context].arguments.positional)
}

pub(crate) struct CallContextType;

impl PmcType for CallContextType {
    fn provides(&self) -> &'static [&'static str] {
        &["array", "hash"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![backtrace]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, CallContext::default()))
    }

    /// Copies the values, and not the frame.
    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let context = body_of::<CallContext>(vm, this)?;
        Ok(vm
            .new_data(this.kind(), CallContext { frame: None, scope: None, ..vm[context].clone() }))
    }

    /// Empties it.
    fn morph(&self, vm: &mut Vm, this: Pmc, _: Pmc) -> Result<()> {
        let context = body_of::<CallContext>(vm, this)?;
        vm[context].arguments.clear();
        vm[context].short_signature = Str::NULL;
        Ok(())
    }

    /// A letter for the type of each positional value.
    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let context = body_of::<CallContext>(vm, this)?;
        let CallContext { short_signature, arguments, .. } = &vm[context];
        if let Some(stored) = short_signature.non_null() {
            return Ok(stored);
        }
        let letter = |value: &Value| ['I', 'N', 'S', 'P'][value.ty() as usize];
        let letters: String = arguments.positional.iter().map(letter).collect();
        Ok(vm.str(&letters))
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let Value::Str(letters) = value else {
            return unsupported(vm, this, Access::SetNative(value.ty()));
        };
        body_of::<CallContext>(vm, this).map(|context| vm[context].short_signature = letters)
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        Ok(positional(vm, this)?.len() as i64)
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        Ok(find(vm, this, key)?.unwrap_or(Value::zero(want)))
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        Ok(find(vm, this, key)?.is_some())
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (place, context) = (place(vm, key)?, body_of::<CallContext>(vm, this)?);
        let Arguments { positional, named } = &mut vm[context].arguments;
        match place {
            Place::Position(Some(index)) if index < positional.len() => positional[index] = value,
            Place::Position(Some(index)) if index == positional.len() => positional.push(value),
            Place::Position(_) => raise!(vm, ErrorKind::OutOfBounds, "index out of bounds"),
            Place::Name(name) => match named.iter_mut().find(|entry| entry.0 == name) {
                Some(entry) => entry.1 = value,
                None => named.push((name, value)),
            },
        }
        Ok(())
    }

    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        positional(vm, this).map(|values| values.push(value))
    }

    fn unshift(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        positional(vm, this).map(|values| values.insert(0, value))
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        let values = positional(vm, this)?;
        if values.is_empty() {
            let what = if want == Type::Str { "string" } else { "PMC" };
            raise!(vm, ErrorKind::InvalidOperation, "Cannot shift {what} from empty CallContext");
        }
        Ok(values.remove(0))
    }

    fn get_attribute(&self, vm: &mut Vm, this: Pmc, _: Pmc, name: Str) -> Result<Pmc> {
        let context = body_of::<CallContext>(vm, this)?;
        match &*message!("{name}") {
            "arg_flags" => Ok(vm[context].arg_flags),
            "return_flags" => Ok(vm[context].return_flags),
            "named" if vm[context].arguments.named.is_empty() => Ok(Pmc::NULL),
            "named" => {
                let named = &vm[context].arguments.named;
                let names: Vec<Str> = named.iter().map(|&(name, _)| name).collect();
                Array::from_slice(vm, Kind::FixedStringArray, &names)
            }
            other => {
                let part = part_named(other).ok_or_else(|| no_such_attribute(vm, name))?;
                CallContext::view(vm, this).map_or(Ok(Pmc::NULL), |call| part(vm, call))
            }
        }
    }

    fn set_attribute(&self, vm: &mut Vm, this: Pmc, _: Pmc, name: Str, value: Pmc) -> Result<()> {
        let context = body_of::<CallContext>(vm, this)?;
        match () {
            () if name == "arg_flags" => vm[context].arg_flags = value,
            () if name == "return_flags" => vm[context].return_flags = value,
            () => return Err(no_such_attribute(vm, name)),
        }
        Ok(())
    }
}
