//! The macro layer: gives lines of tokens with macros and includes replaced.

use crate::diagnostic::{Checked, Diagnostics, Problem, Problems, problem, unexpected};
use crate::lexer::Lexer;
use crate::names::{Name, NameMap, Names};
use crate::sources::{Origin, Place, Sources};
use crate::token::{Directive, Kind, Token};
use crate::{Host, Source, Syntax};
use hashbrown::{HashMap, HashSet};
use std::rc::Rc;

/// The most bytes in a source and its includes, each counted as often as it is read.
const SIZE_LIMIT: usize = 256 << 20;
const INCLUDE_LIMIT: usize = 100_000;
/// The most macro calls and includes that may be open at once.
const DEPTH_LIMIT: usize = 200;
/// The most tokens that all macro calls together may produce.
const EXPANSION_LIMIT: usize = 10_000_000;
/// The most tokens in a line, in a macro's body, in its arguments, or in one expansion of it.
const RUN_LIMIT: usize = 1_000_000;

fn check_run(length: usize, what: &str, at: Place) -> Checked {
    if length > RUN_LIMIT {
        return Err(problem(at, format!("{what} is longer than the limit of {RUN_LIMIT} tokens")));
    }
    Ok(())
}

enum Macro {
    Const(Kind),
    Block(Rc<Block>),
}

struct Block {
    arity: usize,
    body: Vec<Piece>,
}

enum Piece {
    Token(Token),
    Argument(usize),
    /// A label or variable whose name differs in each expansion.
    Unique {
        name: Name,
        place: Place,
        make: fn(Name) -> Kind,
    },
}

enum Input {
    File(Lexer),
    Expansion(std::vec::IntoIter<Token>),
}

pub struct Expander<'h> {
    pub host: &'h mut dyn Host,
    pub names: Names,
    pub sources: Sources,
    pub problems: Problems,
    syntax: Syntax,
    /// The main file, then each open include and macro call.
    inputs: Vec<Input>,
    macros: NameMap<Macro>,
    /// The file that a name meant in a file.
    included: HashMap<(u32, Name), u32>,
    bytes_read: usize,
    includes_read: usize,
    tokens_expanded: usize,
    tokens_read: usize,
}

impl<'h> Expander<'h> {
    const TOKENS_BETWEEN_ASKING: usize = 2048;

    pub fn new(source: Source, syntax: Syntax, host: &'h mut dyn Host) -> Self {
        let mut expander = Expander {
            host,
            names: Names::default(),
            sources: Sources::default(),
            problems: Problems::default(),
            syntax,
            inputs: Vec::new(),
            macros: NameMap::default(),
            included: HashMap::new(),
            bytes_read: 0,
            includes_read: 0,
            tokens_expanded: 0,
            tokens_read: 0,
        };
        expander.sources.files.push(source);
        expander.open(0, 0, Place { line: 1, ..Place::default() });
        expander
    }

    /// Replaces `line` with the next one that is not empty, which ends with a `Newline`.
    /// Returns false when there is none.
    pub fn next_line(&mut self, line: &mut Vec<Token>) -> bool {
        line.clear();
        while !self.problems.stopped() {
            let token = self.raw();
            self.tokens_read += 1;
            let is_time_to_ask = self.tokens_read.is_multiple_of(Self::TOKENS_BETWEEN_ASKING);
            let outcome = match token.kind {
                _ if is_time_to_ask && !self.host.may_carry_on() => {
                    Err(problem(token.place, "the assembly was stopped"))
                }
                Kind::Newline if line.is_empty() => continue,
                Kind::End if line.is_empty() => break,
                Kind::Newline | Kind::End => {
                    line.push(Token { kind: Kind::Newline, ..token });
                    return true;
                }
                Kind::Directive(Directive::Include) => self.include(),
                Kind::Directive(Directive::Macro) => self.define_block(token.place),
                Kind::Directive(Directive::MacroConst) => self.define_const(),
                Kind::Dotted(name) if let Some(found) = self.macros.get(name) => match found {
                    &Macro::Const(kind) => {
                        line.push(Token { kind, ..token });
                        check_run(line.len(), "this line", line[0].place)
                    }
                    Macro::Block(block) => self.expand(name, token.place, &block.clone()),
                },
                _ => {
                    line.push(self.or_fallback(token));
                    check_run(line.len(), "this line", line[0].place)
                }
            };
            // Every later use of a missing macro or file would be one more error.
            if let Err(problem) = outcome {
                self.problems.stop(problem);
            }
        }
        false
    }

    pub fn diagnostics(&self) -> Diagnostics {
        self.problems.render(&self.sources, &self.names, self.host.wants_colour())
    }

    pub fn unexpected(&self, token: Token, wanted: &str) -> Box<Problem> {
        let problem = unexpected(token, wanted, &self.names);
        match token.kind {
            Kind::Dotted(name) => problem
                .suggest(&self.names[name], self.macros.names().map(|name| &self.names[name])),
            _ => problem,
        }
    }

    /// The next token, before any expansion.
    #[inline]
    fn raw(&mut self) -> Token {
        loop {
            let is_main = self.inputs.len() == 1;
            match self.inputs.last_mut().expect("the main file stays open") {
                Input::File(lexer) => {
                    let text = &self.sources.files[lexer.file as usize].bytes;
                    let token = lexer.next(text, &mut self.names);
                    if is_main || !matches!(token.kind, Kind::End) {
                        return token;
                    }
                }
                Input::Expansion(tokens) => {
                    if let Some(token) = tokens.next() {
                        return token;
                    }
                }
            }
            self.inputs.pop();
        }
    }

    /// The next token, with a `.macro_const` replaced.
    fn value(&mut self) -> Token {
        let token = self.raw();
        match token.kind {
            Kind::Dotted(name) if let Some(&Macro::Const(kind)) = self.macros.get(name) => {
                Token { kind, ..token }
            }
            _ => self.or_fallback(token),
        }
    }

    /// The token, or the host's value for it if it is an unknown macro.
    #[inline]
    fn or_fallback(&self, token: Token) -> Token {
        let Kind::Dotted(name) = token.kind else { return token };
        let value = self.host.fallback_constant(&self.names[name]);
        value.map_or(token, |value| Token { kind: Kind::Int(value), ..token })
    }

    fn open(&mut self, file: u32, origin: u32, at: Place) {
        let text = &self.sources.files[file as usize].bytes;
        self.bytes_read += text.len();
        self.inputs.push(Input::File(Lexer::new(file, origin, self.syntax, text)));
        if self.bytes_read > SIZE_LIMIT {
            let message = format!("the source exceeds the limit of {} MiB", SIZE_LIMIT >> 20);
            self.problems.stop(problem(at, message));
        }
    }

    fn enter(&mut self, at: Place, macro_name: Option<Name>) -> Checked<u32> {
        if self.inputs.len() > DEPTH_LIMIT {
            let (what, guess) = match macro_name {
                Some(_) => ("macros", "does a macro use itself?"),
                None => ("includes", "does a file include itself?"),
            };
            let message = format!("{what} are nested deeper than the limit of {DEPTH_LIMIT}");
            return Err(problem(at, message).help(guess));
        }
        Ok(self.sources.enter(Origin { at, macro_name }))
    }

    fn include(&mut self) -> Checked {
        let token = self.value();
        let (Kind::Str(quoted), at) = (token.kind, token.place) else {
            return Err(self.unexpected(token, "a file name in quotes"));
        };
        self.includes_read += 1;
        if self.includes_read > INCLUDE_LIMIT {
            return Err(problem(at, format!("more includes than the limit of {INCLUDE_LIMIT}")));
        }
        let origin = self.enter(at, None)?;
        let file = match self.included.get(&(at.file, quoted.chars)) {
            Some(&file) => file,
            None => {
                let name = &self.names[quoted.chars];
                let found = self.host.find_include(name, &self.sources.file(at).name);
                let source =
                    found.map_err(|why| problem(at, format!("cannot include '{name}': {why}")))?;
                let file = self.sources.files.len() as u32;
                self.sources.files.push(source);
                self.included.insert((at.file, quoted.chars), file);
                file
            }
        };
        self.open(file, origin, at);
        Ok(())
    }

    fn macro_name(&mut self) -> Checked<Name> {
        let token = self.raw();
        match token.kind {
            Kind::Word(name) => Ok(name),
            _ => Err(problem(token.place, "syntax error: Macro names must be identifiers")),
        }
    }

    fn define_const(&mut self) -> Checked {
        let name = self.macro_name()?;
        let token = self.value();
        let (Kind::Int(_) | Kind::Num(_) | Kind::Str(_) | Kind::Register(..)) = token.kind else {
            return Err(self.unexpected(token, "a number, a string or a register"));
        };
        self.macros.insert(name, Macro::Const(token.kind));
        Ok(())
    }

    /// Reads the names after `(`, and gives the position of each.
    fn parameters(&mut self, at: Place) -> Checked<HashMap<Name, usize>> {
        let mut parameters = HashMap::new();
        let mut wants_name = true;
        loop {
            let token = self.raw();
            match token.kind {
                Kind::Newline => continue,
                Kind::Mark(b')') => return Ok(parameters),
                Kind::End => {
                    return Err(problem(at, "End of file reached in this macro's parameters"));
                }
                Kind::Mark(b',') if !wants_name => {}
                Kind::Word(name) if wants_name => {
                    if parameters.insert(name, parameters.len()).is_some() {
                        return Err(problem(token.place, "this parameter is named twice"));
                    }
                }
                _ if wants_name => return Err(self.unexpected(token, "a parameter name")),
                _ => return Err(self.unexpected(token, "',' or ')'")),
            }
            wants_name = !wants_name;
        }
    }

    fn define_block(&mut self, at: Place) -> Checked {
        let name = self.macro_name()?;
        let mut token = self.raw();
        let mut parameters = HashMap::new();
        if token.kind == Kind::Mark(b'(') {
            parameters = self.parameters(at)?;
            token = self.raw();
        }
        let mut tokens = Vec::new();
        while token.kind != Kind::Directive(Directive::EndMacro) {
            if token.kind == Kind::End {
                let name = &self.names[name];
                return Err(problem(
                    at,
                    format!("End of file reached before the .endm of '{name}'"),
                ));
            }
            tokens.push(token);
            check_run(tokens.len(), "this macro", at)?;
            token = self.raw();
        }
        // A body may continue the caller's line; an empty one stands for a line break.
        let first = tokens.iter().position(|token| token.kind != Kind::Newline).unwrap_or(0);
        let body = self.pieces(&tokens[first..], &parameters)?;
        self.macros.insert(name, Macro::Block(Rc::new(Block { arity: parameters.len(), body })));
        Ok(())
    }

    /// Finds the places in a macro's body that differ from one expansion to the next.
    fn pieces(&self, mut rest: &[Token], parameters: &HashMap<Name, usize>) -> Checked<Vec<Piece>> {
        let mut locals = HashSet::new();
        let mut pieces = Vec::with_capacity(rest.len());
        while let Some(&token) = rest.split_off_first() {
            let place = token.place;
            let piece = match (token.kind, rest) {
                (Kind::Unique(name), _) => Piece::Unique { name, place, make: Kind::Word },
                (Kind::Dotted(name), _) if let Some(&index) = parameters.get(&name) => {
                    Piece::Argument(index)
                }
                (Kind::Dotted(name), _) if locals.contains(&name) => {
                    Piece::Unique { name, place, make: Kind::Word }
                }
                (Kind::Dotted(word), [label, colon, after @ ..])
                    if &self.names[word] == "label" =>
                {
                    let (Kind::Dollar(name), Kind::Mark(b':')) = (label.kind, colon.kind) else {
                        return Err(problem(label.place, "syntax error: expected '.label $name:'"));
                    };
                    rest = after;
                    Piece::Unique { name, place: label.place, make: Kind::Label }
                }
                (Kind::Directive(Directive::MacroLocal), [ty, variable, after @ ..]) => {
                    let (Kind::Word(name) | Kind::Dollar(name)) = variable.kind else {
                        return Err(self.unexpected(*variable, "a variable name"));
                    };
                    let local = Token { kind: Kind::Directive(Directive::Local), place };
                    pieces.extend([Piece::Token(local), Piece::Token(*ty)]);
                    locals.insert(name);
                    rest = after;
                    Piece::Unique { name, place: variable.place, make: Kind::Word }
                }
                _ => Piece::Token(token),
            };
            pieces.push(piece);
        }
        Ok(pieces)
    }

    /// Reads the arguments after `(`. Braces around one are dropped, and let it span lines.
    fn arguments(&mut self, at: Place) -> Checked<Vec<Vec<Token>>> {
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let (mut braces, mut parentheses, mut length) = (0usize, 0usize, 0);
        loop {
            length += 1;
            check_run(length, "this macro call", at)?;
            let token = self.raw();
            match token.kind {
                Kind::End => {
                    return Err(problem(at, "End of file reached in the arguments of this macro"));
                }
                Kind::Mark(b'{') => {
                    argument.extend((braces > 0).then_some(token));
                    braces += 1;
                }
                Kind::Mark(b'}') if braces > 0 => {
                    braces -= 1;
                    argument.extend((braces > 0).then_some(token));
                }
                _ if braces > 0 => argument.push(token),
                Kind::Newline => {}
                Kind::Mark(mark @ (b',' | b')')) if parentheses == 0 => {
                    arguments.push(std::mem::take(&mut argument));
                    if mark == b')' {
                        return Ok(arguments);
                    }
                }
                kind => {
                    parentheses += usize::from(kind == Kind::Mark(b'('));
                    parentheses -= usize::from(kind == Kind::Mark(b')'));
                    argument.push(token);
                }
            }
        }
    }

    fn expand(&mut self, name: Name, at: Place, block: &Block) -> Checked {
        let origin = self.enter(at, Some(name))?;
        let following = Some(self.raw()).filter(|token| token.kind != Kind::Mark(b'('));
        let mut arguments = if following.is_none() { self.arguments(at)? } else { Vec::new() };
        if block.arity == 0 && matches!(&arguments[..], [only] if only.is_empty()) {
            arguments.clear();
        }
        if arguments.len() != block.arity {
            let (name, wanted, given) = (&self.names[name], block.arity, arguments.len());
            let message = format!("Macro '{name}' requires {wanted} arguments, but {given} given");
            return Err(problem(at, message));
        }

        let mut tokens = Vec::with_capacity(block.body.len() + 1);
        for piece in &block.body {
            self.tokens_expanded += match *piece {
                Piece::Token(token) => {
                    tokens.push(Token { place: Place { origin, ..token.place }, ..token });
                    1
                }
                Piece::Argument(index) => {
                    tokens.extend(&arguments[index]);
                    arguments[index].len().max(1)
                }
                Piece::Unique { name, place, make } => {
                    let unique = format!("{}@{origin}", &self.names[name]);
                    let kind = make(self.names.intern(&unique));
                    tokens.push(Token { kind, place: Place { origin, ..place } });
                    // A new name takes room, so a long one counts as several tokens.
                    1 + unique.len() / size_of::<Token>()
                }
            };
            check_run(tokens.len(), "the expansion of this macro", at)?;
            if self.tokens_expanded > EXPANSION_LIMIT {
                let message = format!("macros expand past the limit of {EXPANSION_LIMIT} tokens");
                return Err(problem(at, message));
            }
        }
        tokens.extend(following);
        self.inputs.push(Input::Expansion(tokens.into_iter()));
        Ok(())
    }
}
