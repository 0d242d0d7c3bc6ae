//! Turns lines of tokens into a module, in one pass. Each file here adds a part of [`Assembler`].

mod binding;
mod body;
mod call_blocks;
mod calls;
mod cursor;
mod declarations;
mod header;
mod ops;
mod statements;
mod values;

use crate::diagnostic::{Checked, problem};
use crate::expander::Expander;
use crate::names::{Name, NameMap};
use crate::sources::Place;
use crate::token::{Directive, Kind, Quoted, Token};
use crate::{Diagnostics, Host, Source, Syntax};
use conure_pbc::{ConstantId, ConstantPool, Module, Op, Operand, Param, Sub, Verified, verify};
use values::Value;

/// Assembles a whole source. `:immediate` subs run, through `host`, as they are reached.
pub fn assemble(
    source: Source,
    syntax: Syntax,
    host: &mut dyn Host,
) -> Result<Verified, Diagnostics> {
    let hll = host.starting_hll();
    let mut input = Expander::new(source, syntax, host);
    let hll = input.names.intern(hll.as_deref().unwrap_or("parrot"));
    let mut assembler = Assembler {
        syntax,
        hll,
        hll_name: hll,
        input,
        line: Vec::new(),
        at: 0,
        statement: Place::default(),
        pool: ConstantPool::default(),
        subs: Vec::new(),
        binder: binding::Binder::default(),
        namespace: Vec::new(),
        globals: NameMap::default(),
        annotations: NameMap::default(),
        files: Vec::new(),
        open: None,
        scope: body::Scope::default(),
        ascii_strings: NameMap::default(),
        forms: NameMap::default(),
        spare: Buffers::default(),
    };
    while assembler.input.next_line(&mut assembler.line) {
        assembler.at = 0;
        while assembler.peek() != Kind::Newline {
            assembler.statement = assembler.place();
            if let Err(problem) = assembler.item() {
                assembler.input.problems.report(problem);
                break;
            }
        }
    }
    assembler.finish()
}

struct Assembler<'h> {
    syntax: Syntax,
    input: Expander<'h>,
    /// The current line, which ends with a `Newline`, and the index of its next token.
    line: Vec<Token>,
    at: usize,
    /// The start of the statement being read.
    statement: Place,

    pool: ConstantPool,
    subs: Vec<Sub>,
    binder: binding::Binder,

    /// The `.HLL` in lower case, and as it was written.
    hll: Name,
    hll_name: Name,
    namespace: Vec<Quoted>,
    /// Constants that every later sub can use.
    globals: NameMap<Value>,
    /// The key and value of each annotation in force.
    annotations: NameMap<(ConstantId, ConstantId)>,
    /// How each source is named and numbered in line tables.
    files: Vec<body::FileView>,

    open: Option<body::OpenSub>,
    scope: body::Scope,

    ascii_strings: NameMap<ConstantId>,
    /// The ops of each mnemonic met so far.
    forms: NameMap<Vec<Op>>,
    spare: Buffers,
}

/// Lists that are kept between statements only to save allocating them.
#[derive(Default)]
struct Buffers {
    operands: Vec<Operand>,
    params: Vec<Param>,
    arguments: Vec<ops::Argument>,
    items: Vec<Vec<calls::Item>>,
}

impl Assembler<'_> {
    /// Reads a label, a directive or a statement.
    fn item(&mut self) -> Checked {
        match (self.peek(), self.syntax) {
            (Kind::Directive(Directive::Sub), Syntax::Pir) => return self.pir_header(),
            (Kind::Directive(Directive::PccSub), Syntax::Pasm) => return self.pasm_header(),
            (Kind::Directive(Directive::End), Syntax::Pir) if self.open.is_some() => {
                self.advance();
                self.close_sub();
                return Ok(());
            }
            (Kind::Directive(Directive::Namespace), _) => self.namespace_directive()?,
            (Kind::Directive(Directive::Hll), _) => self.hll_directive()?,
            (Kind::Directive(Directive::LoadLib), _) => {
                // Every op library is built in.
                self.advance();
                self.string()?;
            }
            (Kind::Dotted(name), _) if self.text(name) == "line" => self.line_directive()?,
            (Kind::Dotted(name), _) if self.text(name) == "file" => self.file_directive()?,
            _ if self.open.is_some() => return self.labelled_statement(),
            (_, Syntax::Pasm) => {
                self.open_nameless_sub();
                return self.labelled_statement();
            }
            (Kind::Directive(Directive::Const | Directive::GlobalConst), _) => {
                return self.const_directive();
            }
            _ => return Err(self.expected("'.sub', since all code belongs in a sub")),
        }
        self.end_of_line()
    }

    fn finish(mut self) -> Result<Verified, Diagnostics> {
        self.close_unended_sub();
        if self.input.problems.is_empty() {
            self.bind_all();
            match verify(Module { constants: self.pool.into_constants(), subs: self.subs }) {
                Ok(module) => return Ok(module),
                Err(error) => {
                    self.input.problems.report(problem(self.statement, error.to_string()))
                }
            }
        }
        Err(self.input.diagnostics())
    }
}
