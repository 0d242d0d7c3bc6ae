//! The words of PIR and PASM.

use crate::names::{Name, Names};
use crate::sources::Place;
use conure_pbc::{Encoding, Type, num_literal, string_literal};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub place: Place,
}

/// The value of a string literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quoted {
    pub encoding: Encoding,
    pub chars: Name,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word(Name),
    /// `name:`
    Label(Name),
    /// `$I0`, or `I0` in PASM; the name is the whole text.
    Register(Type, Name),
    Directive(Directive),
    /// `.name`: a macro, a macro's parameter, or a method held in a variable.
    Dotted(Name),
    /// `:name`
    Flag(Name),
    /// `$name`, which has a meaning only in a macro.
    Dollar(Name),
    /// `.$name`
    Unique(Name),
    Int(i64),
    Num(f64),
    Str(Quoted),
    Operator(Operator),
    /// An operator followed by `=`.
    Update(Operator),
    /// `=>`
    Arrow,
    /// One of `, ; : = ! ( ) [ ] { }`.
    Mark(u8),
    Newline,
    End,
    /// Text that is no token; the name is the message.
    Bad(Name),
}

macro_rules! spelled {
    ($name:ident { $($variant:ident = $text:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub const TEXTS: &[&str] = &[$($text,)*];

            pub fn text(self) -> &'static str {
                Self::TEXTS[self as usize]
            }

            pub fn from_text(text: &[u8]) -> Option<$name> {
                $(if text == $text.as_bytes() { return Some($name::$variant); })*
                None
            }
        }
    };
}

spelled!(Directive {
    Annotate = "annotate",
    BeginCall = "begin_call",
    BeginReturn = "begin_return",
    BeginYield = "begin_yield",
    Call = "call",
    Const = "const",
    End = "end",
    EndCall = "end_call",
    EndMacro = "endm",
    EndReturn = "end_return",
    EndYield = "end_yield",
    GetResult = "get_result",
    GetResults = "get_results",
    GlobalConst = "globalconst",
    Hll = "HLL",
    Include = "include",
    Invocant = "invocant",
    Lex = "lex",
    LoadLib = "loadlib",
    Local = "local",
    Macro = "macro",
    MacroConst = "macro_const",
    MacroLocal = "macro_local",
    Namespace = "namespace",
    Param = "param",
    PccSub = "pcc_sub",
    Return = "return",
    SetArg = "set_arg",
    SetReturn = "set_return",
    SetYield = "set_yield",
    Sub = "sub",
    TailCall = "tailcall",
    Yield = "yield",
});

spelled!(Operator {
    Dot = ".",
    Add = "+",
    Subtract = "-",
    Multiply = "*",
    Divide = "/",
    FloorDivide = "//",
    Modulus = "%",
    Power = "**",
    ShiftLeft = "<<",
    ShiftRight = ">>",
    LogicalShiftRight = ">>>",
    BitAnd = "&",
    BitOr = "|",
    BitXor = "~",
    And = "&&",
    Or = "||",
    Xor = "~~",
    Equal = "==",
    NotEqual = "!=",
    Less = "<",
    LessOrEqual = "<=",
    Greater = ">",
    GreaterOrEqual = ">=",
});

impl Operator {
    /// The op that `x = a OPERATOR b` means.
    pub fn mnemonic(self) -> &'static str {
        match self {
            Operator::Dot => "concat",
            Operator::Add => "add",
            Operator::Subtract => "sub",
            Operator::Multiply => "mul",
            Operator::Divide => "div",
            Operator::FloorDivide => "fdiv",
            Operator::Modulus => "mod",
            Operator::Power => "pow",
            Operator::ShiftLeft => "shl",
            Operator::ShiftRight => "shr",
            Operator::LogicalShiftRight => "lsr",
            Operator::BitAnd => "band",
            Operator::BitOr => "bor",
            Operator::BitXor => "bxor",
            Operator::And => "and",
            Operator::Or => "or",
            Operator::Xor => "xor",
            Operator::Equal => "iseq",
            Operator::NotEqual => "isne",
            Operator::Less => "islt",
            Operator::LessOrEqual => "isle",
            Operator::Greater => "isgt",
            Operator::GreaterOrEqual => "isge",
        }
    }

    /// The ops that `if a OPERATOR b` and `unless a OPERATOR b` mean, if this is a comparison.
    pub fn branches(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            Operator::Equal => ("eq", "ne"),
            Operator::NotEqual => ("ne", "eq"),
            Operator::Less => ("lt", "ge"),
            Operator::LessOrEqual => ("le", "gt"),
            Operator::Greater => ("gt", "le"),
            Operator::GreaterOrEqual => ("ge", "lt"),
            _ => return None,
        })
    }
}

impl Kind {
    /// Source text that reads back as this token.
    pub fn text(self, names: &Names) -> String {
        match self {
            Kind::Word(name) | Kind::Register(_, name) => names[name].to_owned(),
            Kind::Label(name) => format!("{}:", &names[name]),
            Kind::Directive(directive) => format!(".{}", directive.text()),
            Kind::Dotted(name) => format!(".{}", &names[name]),
            Kind::Flag(name) => format!(":{}", &names[name]),
            Kind::Dollar(name) => format!("${}", &names[name]),
            Kind::Unique(name) => format!(".${}", &names[name]),
            Kind::Int(value) => value.to_string(),
            Kind::Num(value) => num_literal(value),
            Kind::Str(quoted) => string_literal(quoted.encoding, &names[quoted.chars]),
            Kind::Operator(operator) => operator.text().to_owned(),
            Kind::Update(operator) => format!("{}=", operator.text()),
            Kind::Arrow => "=>".to_owned(),
            Kind::Mark(mark) => char::from(mark).to_string(),
            Kind::Newline => "\n".to_owned(),
            Kind::End | Kind::Bad(_) => String::new(),
        }
    }
}
