//! IMCCompiler: the assembler, as `compreg 'PIR'` and `compreg 'PASM'` give it. Its body is 1 for PASM.

use crate::pmc::{Invocation, MethodFunction, Named};
use crate::prelude::*;
use crate::{Format, Program};

pub(crate) struct IMCCompiler;

impl IMCCompiler {
    pub fn both(vm: &mut Vm) -> [Pmc; 2] {
        [0, 1].map(|is_pasm| vm.new_int(Kind::IMCCompiler, is_pasm))
    }
}

fn format_of(compiler: Pmc) -> Format {
    if compiler.int() == Some(1) { Format::Pasm } else { Format::Pir }
}

impl PmcType for IMCCompiler {
    fn provides(&self) -> &'static [&'static str] {
        &["HLLCompiler", "invokable"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![compile, compile_file, preprocess]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        match initializer.map(|value| value.to_int(vm)).transpose()? {
            Some(is_pasm @ (0 | 1)) => Ok(vm.new_int(kind, is_pasm)),
            _ => raise!(
                vm,
                ErrorKind::InvalidOperation,
                "IMCCompiler: Must initialize with an integer argument 0 (PIR) or 1 (PASM)"
            ),
        }
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, arguments: &mut Arguments) -> Result<Invocation> {
        arguments.positional.insert(0, this.into());
        compile_in_callers_hll.apply(vm, arguments)?;
        Ok(Invocation::Returned)
    }

    fn get_integer(&self, _: &mut Vm, this: Pmc) -> Result<i64> {
        Ok((format_of(this) == Format::Pasm).into())
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        Ok(vm.str(if format_of(this) == Format::Pasm { "PASM" } else { "PIR" }))
    }
}

/// Assembles source text to a PackfileView. Its `:init` and `:load` subs are left for the caller.
fn compile(vm: &mut Vm, this: Pmc, source: Str, options: Named) -> Result<Pmc> {
    let program = program_of(vm, source)?;
    view_of(vm, this, program, &options)
}

/// What calling the compiler itself does.
fn compile_in_callers_hll(vm: &mut Vm, this: Pmc, source: Str, options: Named) -> Result<Pmc> {
    let (mut program, hll) = (program_of(vm, source)?, vm.current_hll());
    program.hll = vm.namespace_path(hll).first().map(Str::to_string);
    view_of(vm, this, program, &options)
}

fn program_of(vm: &mut Vm, source: Str) -> Result<Program> {
    // Only the lexer cares how characters are spelt, and it reads bytes or UTF-8.
    let bytes = vm.encode_owned(source, source.encoding().min(Encoding::Utf8))?;
    Ok(Program::new("(file unknown)", bytes))
}

/// Like `compile`, for the text of a file.
fn compile_file(vm: &mut Vm, this: Pmc, path: Str, options: Named) -> Result<Pmc> {
    let program = vm.read_program(path)?;
    let view = view_of(vm, this, program, &options)?;
    vm.set_native(view, path.into())?;
    Ok(view)
}

/// Prints a file with its includes and macros expanded.
fn preprocess(vm: &mut Vm, this: Pmc, path: Str) -> Result<()> {
    let program = vm.read_program(path)?.with_format(format_of(this));
    let text = vm.preprocess_for_pir(program)?;
    let text = vm.try_str(&text)?;
    crate::ops::io::print(vm, text.into())
}

fn view_of(vm: &mut Vm, compiler: Pmc, program: Program, options: &Named) -> Result<Pmc> {
    if options.get("target").is_some() {
        raise!(vm, ErrorKind::InvalidOperation, "IMCCompiler does not support the target option");
    }
    let unit = vm.compile_and_link(program.with_format(format_of(compiler)))?;
    Ok(vm.packfile_view(unit))
}
