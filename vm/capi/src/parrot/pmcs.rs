//! PMCs, and calls through a CallContext.

use super::{Int, Interpreter, Octets, Pmc, Str, enter, obtain, perform};
use crate::misuse;
use crate::pointers::{Items, Out, Text, UserData};
use crate::values::{CType, text_value};
use conure::{FromValue, Handle, Signature, Type, Value};

/// Parrot's header does not call the array itself `const`.
type Words = Items<Text>;

impl super::Context<'_> {
    /// Makes a call that gives one CallContext, and puts its values in `target`.
    fn call_into(
        &mut self,
        callee: Handle,
        signature: Signature,
        values: &[Value<'_>],
        target: Pmc,
    ) -> crate::Result<()> {
        let mut made = Handle::NULL;
        let argument = |index: usize, _| values.get(index).cloned().unwrap_or(Value::Null);
        callee.call_with(self.vm, signature, argument, |_, result| {
            made = Handle::from_value(result)
        })?;
        let copied = self.glue::<Handle>("replace", &[target.into(), made.into()]);
        made.release(self.vm).and(copied.map(drop))
    }
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_null(interp: Option<&Interpreter>, pmc: Out<Pmc>) -> Int {
    enter(interp, |_| pmc.fill(|| Ok(Handle::NULL)))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_keep_alive(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    _is_alive: Int,
) -> Int {
    enter(interp, |context| pmc.identity(context.vm).map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_box_integer(
    interp: Option<&Interpreter>,
    value: Int,
    pmc: Out<Pmc>,
) -> Int {
    enter(interp, |context| pmc.fill(|| context.boxed(value)))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_box_float(
    interp: Option<&Interpreter>,
    value: f64,
    pmc: Out<Pmc>,
) -> Int {
    enter(interp, |context| pmc.fill(|| context.boxed(value)))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_box_string(
    interp: Option<&Interpreter>,
    value: Str,
    pmc: Out<Pmc>,
) -> Int {
    obtain(interp, "get_string", &[value.into()], pmc)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_get_class(
    interp: Option<&Interpreter>,
    key: Pmc,
    class: Out<Pmc>,
) -> Int {
    obtain(interp, "get_class", &[key.into()], class)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_new_from_class(
    interp: Option<&Interpreter>,
    class: Pmc,
    initializer: Pmc,
    pmc: Out<Pmc>,
) -> Int {
    enter(interp, |context| {
        pmc.fill(|| {
            let made = context.vm.make(class, initializer)?;
            context.adopt(made)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_get_integer(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    value: Out<Int>,
) -> Int {
    obtain(interp, "get_integer", &[pmc.into()], value)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_get_float(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    value: Out<f64>,
) -> Int {
    obtain(interp, "get_number", &[pmc.into()], value)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_get_string(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    value: Out<Str>,
) -> Int {
    obtain(interp, "get_string", &[pmc.into()], value)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_set_integer(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    value: Int,
) -> Int {
    enter(interp, |context| pmc.set_value(context.vm, value))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_set_float(interp: Option<&Interpreter>, pmc: Pmc, value: f64) -> Int {
    enter(interp, |context| pmc.set_value(context.vm, value))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_set_string(interp: Option<&Interpreter>, pmc: Pmc, value: Str) -> Int {
    perform(interp, "set_string", &[pmc.into(), value.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_get_keyed(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    key: Pmc,
    value: Out<Pmc>,
) -> Int {
    obtain(interp, "get_keyed", &[pmc.into(), key.into()], value)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_get_keyed_int(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    key: Int,
    value: Out<Pmc>,
) -> Int {
    obtain(interp, "get_keyed_int", &[pmc.into(), key.into()], value)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_get_keyed_string(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    key: Str,
    value: Out<Pmc>,
) -> Int {
    obtain(interp, "get_keyed_string", &[pmc.into(), key.into()], value)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_set_keyed(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    key: Pmc,
    value: Pmc,
) -> Int {
    perform(interp, "set_keyed", &[pmc.into(), key.into(), value.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_set_keyed_int(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    key: Int,
    value: Pmc,
) -> Int {
    perform(interp, "set_keyed_int", &[pmc.into(), key.into(), value.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_set_keyed_string(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    key: Str,
    value: Pmc,
) -> Int {
    perform(interp, "set_keyed_string", &[pmc.into(), key.into(), value.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_push(interp: Option<&Interpreter>, pmc: Pmc, item: Pmc) -> Int {
    perform(interp, "push", &[pmc.into(), item.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_find_method(
    interp: Option<&Interpreter>,
    object: Pmc,
    name: Str,
    method: Out<Pmc>,
) -> Int {
    obtain(interp, "find_method", &[object.into(), name.into()], method)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_serialize(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    image: Out<Str>,
) -> Int {
    obtain(interp, "freeze", &[pmc.into()], image)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_deserialize(
    interp: Option<&Interpreter>,
    image: Str,
    pmc: Out<Pmc>,
) -> Int {
    obtain(interp, "thaw", &[image.into()], pmc)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_deserialize_bytes(
    interp: Option<&Interpreter>,
    bytes: Octets,
    length: Int,
    pmc: Out<Pmc>,
) -> Int {
    enter(interp, |context| {
        // SAFETY: `length` is its length.
        let bytes = unsafe { bytes.slice(length, "bytes")? };
        pmc.fill(|| context.glue("thaw", &[bytes.into()]))
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_wrap_string_array(
    interp: Option<&Interpreter>,
    argc: Int,
    argv: Words,
    array: Out<Pmc>,
) -> Int {
    enter(interp, |context| {
        array.fill(|| {
            let array = context.vm.make("ResizableStringArray", Handle::NULL)?;
            // SAFETY: `argc` is its length.
            for word in unsafe { argv.slice(argc, "argv")? } {
                array.push(context.vm, text_value(word.bytes("argv[i]")?))?;
            }
            context.adopt(array)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_wrap_pointer(
    interp: Option<&Interpreter>,
    pointer: UserData,
    size: Int,
    pmc: Out<Pmc>,
) -> Int {
    enter(interp, |context| {
        pmc.fill(|| {
            // The pointer stays out here, where no program can change it.
            let token = context.boxed(context.tables.pointers.len() as i64 + 1)?;
            context.tables.pointers.insert(token, (pointer, if size > 0 { size } else { -1 }));
            Ok(token)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_unwrap_pointer(
    interp: Option<&Interpreter>,
    pmc: Pmc,
    pointer: Out<UserData>,
    size: Out<Int>,
) -> Int {
    enter(interp, |context| {
        let wrapped = context.tables.pointers.get(&pmc);
        let wrapped =
            wrapped.ok_or_else(|| misuse("the PMC is not from Parrot_api_wrap_pointer"))?;
        pointer.fill(|| Ok(wrapped.0)).and(size.fill(|| Ok(wrapped.1)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_new_call_object(interp: Option<&Interpreter>, call: Out<Pmc>) -> Int {
    obtain(interp, "capture", &[], call)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_reset_call_signature(interp: Option<&Interpreter>, call: Pmc) -> Int {
    perform(interp, "reset", &[call.into()])
}

/// # Safety
/// `arguments` has a value of the right C type for each that `text` passes.
#[unsafe(no_mangle)]
unsafe extern "C" fn Parrot_api_pmc_setup_signature(
    interp: Option<&Interpreter>,
    call: Pmc,
    text: Text,
    mut arguments: ...
) -> Int {
    enter(interp, |context| {
        let text = text.str("signature")?;
        context.vm.signature(text)?;
        let passed = text.split("->").next().unwrap_or_default();
        let mut values = Vec::new();
        for letter in passed.bytes().filter(u8::is_ascii_uppercase) {
            let ty = CType(letter.into()).get()?;
            // SAFETY: the caller's promise. C passes a handle as a pointer.
            let value = unsafe {
                match ty {
                    Type::Int => Value::Int(arguments.next_arg::<Int>()),
                    Type::Num => Value::Num(arguments.next_arg()),
                    _ => Value::Pmc(Handle::from_bits(arguments.next_arg::<*const ()>() as u64)),
                }
            };
            values.push(match value {
                Value::Pmc(string) if ty == Type::Str && string.is_null() => Value::Null,
                Value::Pmc(string) if ty == Type::Str => string.value(context.vm, ty)?,
                other => other,
            });
        }
        let (capture, signature) =
            (context.glue_sub("capture")?, context.vm.signature(&format!("{passed}->P"))?);
        context.call_into(capture, signature, &values, call)
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_pmc_invoke(interp: Option<&Interpreter>, callee: Pmc, call: Pmc) -> Int {
    enter(interp, |context| {
        let signature = context.vm.signature("Pc->Pc")?;
        context.call_into(callee, signature, &[call.into()], call)
    })
}
