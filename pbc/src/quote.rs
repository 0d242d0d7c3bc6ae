//! Writes values as PIR literals.

use crate::Encoding;

/// A literal that is one line of printable ASCII, whatever the characters are.
pub fn string_literal(encoding: Encoding, chars: &str) -> String {
    let mut literal = match encoding {
        Encoding::Ascii => "\"".to_owned(),
        _ => format!("{}:\"", encoding.name()),
    };
    for c in chars.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => literal.extend(c.escape_default()),
            ' '..='~' => literal.push(c),
            _ => literal += &format!("\\x{{{:x}}}", c as u32),
        }
    }
    literal + "\""
}

/// A literal that reads back as exactly this num. NaN has none.
pub fn num_literal(value: f64) -> String {
    match value {
        f64::INFINITY => "1e999".to_owned(),
        f64::NEG_INFINITY => "-1e999".to_owned(),
        _ => format!("{value:?}"),
    }
}
