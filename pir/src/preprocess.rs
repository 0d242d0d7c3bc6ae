//! Shows a source as the assembler sees it.

use crate::expander::Expander;
use crate::token::{Directive, Kind, Operator};
use crate::{Diagnostics, Host, Source, Syntax};

/// The source with macros, includes and heredocs replaced, and without comments. It assembles to
/// the same program.
pub fn preprocess(
    source: Source,
    syntax: Syntax,
    host: &mut dyn Host,
) -> Result<String, Diagnostics> {
    let mut expander = Expander::new(source, syntax, host);
    let (mut text, mut line) = (String::new(), Vec::new());
    while expander.next_line(&mut line) {
        if is_indented(line[0].kind) {
            text += "    ";
        }
        for (index, token) in line.iter().enumerate() {
            if let Kind::Bad(_) | Kind::Dollar(_) | Kind::Unique(_) = token.kind {
                expander.problems.report(expander.unexpected(*token, "a token"));
            }
            text += &token.kind.text(&expander.names);
            let kind_at =
                |ahead: usize| line.get(index + ahead).map_or(Kind::End, |token| token.kind);
            if is_spaced([0, 1, 2, 3].map(kind_at)) {
                text.push(' ');
            }
        }
    }
    if expander.problems.is_empty() { Ok(text) } else { Err(expander.diagnostics()) }
}

fn is_indented(first: Kind) -> bool {
    use Directive::{End, Hll, LoadLib, Namespace, PccSub, Sub};
    !matches!(
        first,
        Kind::Label(_) | Kind::Directive(Sub | End | PccSub | Namespace | Hll | LoadLib)
    )
}

/// Whether a space goes between the first two of these tokens.
fn is_spaced(tokens: [Kind; 4]) -> bool {
    const DOT: Kind = Kind::Operator(Operator::Dot);
    const OPEN: Kind = Kind::Mark(b'(');
    !matches!(
        tokens,
        [Kind::Newline | Kind::Mark(b'(' | b'['), ..]
            | [_, Kind::Newline | Kind::Mark(b',' | b';' | b')' | b']'), ..]
            | [
                Kind::Word(_) | Kind::Register(..) | Kind::Str(_) | Kind::Flag(_) | Kind::Dotted(_),
                OPEN,
                ..
            ]
            | [Kind::Register(..), Kind::Mark(b'['), ..]
            | [_, Kind::Dotted(_), OPEN, _]
            | [_, DOT, _, OPEN]
            | [DOT, _, OPEN, _]
    )
}
