//! Expands the templates that statements are written in.
//!
//! ` ; ` separates lines, and `{a|b}` is either choice. A digit after a placeholder makes it the
//! same wherever it occurs in the template.
//!
//! | Placeholder | Stands for |
//! |---|---|
//! | `@I @N @S @B @A @H @O` | a variable of that sort; `@V` is any scalar one |
//! | `@i @n @s @v` | the same, or a constant |
//! | `@ki @kn @ks` | a constant |
//! | `@T @U @P @L` | a new int, string or PMC register, or label |
//! | `@C` | the counter of the innermost loop, or else an int variable |
//! | `@R` | a number of turns, by which the lines after it repeat; `@T1` counts them |
//! | `@?` | a condition |
//! | `@X`, `@F` | alone on a line: some statements, or a call |

use super::Generator;
use super::scope::Sort;
use std::collections::HashMap;

const INTS: &str = "{0|1|-1|2|3|5|7|10|-4|100|{63|64|-64|255|32767|32768|-32769|2147483647|\
    2147483648|-2147483649|4294967296|3037000500|9007199254740993|4611686018427387904|\
    9223372036854775800|9223372036854775807|-9223372036854775807}}";
const NUMS: &str = "{0.5|1.0|-1.5|2.0|3.25|0.1|100.0|{0.0|-0.0|1e308|-1e308|1e-320|9.3e18|1e15}}";
const STRINGS: &str = r#"{''|'a'|'b'|'0'|'12'|'-3.5'|'parrot'|'a longer piece of text'|{'NaN'|'-Inf'|utf8:"\u00e9t\u00e9"|utf8:"\u263a1"}}"#;
const CONDITION: &str = "{@I {<|<=|==|!=|>|>=} @i|@C {<|>|==|!=} {1|2|5|13}|@I|@V}";

type Bindings = HashMap<String, String>;

impl Generator {
    pub(super) fn expand(&mut self, template: &str) {
        let outer = (self.scope.repeats, self.scope.counter.clone());
        let mut bindings = Bindings::new();
        for line in self.choose(template).split(" ; ") {
            match line {
                "@X" => self.block(),
                "@F" => self.part(Self::call),
                "" => {}
                _ => {
                    let line = self.substitute(line, &mut bindings);
                    self.scope.body.line(line);
                }
            }
        }
        (self.scope.repeats, self.scope.counter) = outer;
    }

    /// Settles each `{a|b}`, innermost first.
    fn choose(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        while let Some(start) = text.rfind('{') {
            let end = start + text[start..].find('}').expect("a choice is closed");
            let choices: Vec<&str> = text[start + 1..end].split('|').collect();
            let choice = self.pick(&choices).to_owned();
            text.replace_range(start..=end, &choice);
        }
        text
    }

    fn substitute(&mut self, line: &str, bindings: &mut Bindings) -> String {
        let mut pieces = line.split('@');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (code, rest) = piece.split_at(if piece.starts_with('k') { 2 } else { 1 });
            let is_numbered = rest.starts_with(|next: char| next.is_ascii_digit());
            let (name, rest) = piece.split_at(code.len() + usize::from(is_numbered));
            let value = match bindings.get(name) {
                Some(value) if is_numbered => value.clone(),
                _ => self.placeholder(code, bindings),
            };
            text.extend([&value, rest]);
            bindings.insert(name.to_owned(), value);
        }
        text
    }

    fn placeholder(&mut self, code: &str, bindings: &mut Bindings) -> String {
        let template = match code {
            "ki" => INTS,
            "kn" => NUMS,
            "ks" => STRINGS,
            "i" => "{@I|@I|@C|@ki}",
            "n" => "{@N|@N|@kn}",
            "s" => "{@S|@S|@ks}",
            "b" => "@B",
            "?" => CONDITION,
            "T" => return self.fresh("$I"),
            "U" => return self.fresh("$S"),
            "P" => return self.fresh("$P"),
            "L" => return self.fresh("L"),
            "C" => return self.scope.counter.clone().unwrap_or_else(|| self.variable(Sort::Int)),
            "R" => {
                let turns = self.rng.u32(2..16).min(self.scope.allowance() / 4).max(1);
                self.scope.repeats *= turns;
                self.scope.counter = bindings.get("T1").cloned();
                return turns.to_string();
            }
            "V" | "v" => {
                let letter = self.sort(&Sort::SCALARS).letter();
                let letter = if code == "V" { letter.to_ascii_uppercase() } else { letter };
                return self.placeholder(&letter.to_string(), bindings);
            }
            _ => {
                let letter = code.to_lowercase();
                let sort = Sort::ALL.into_iter().find(|sort| letter.starts_with(sort.letter()));
                return self.variable(sort.expect(code));
            }
        };
        let chosen = self.choose(template);
        self.substitute(&chosen, bindings)
    }
}
