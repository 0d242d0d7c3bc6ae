//! Reading the current line. The cursor never moves past its `Newline`.

use super::Assembler;
use crate::diagnostic::{Checked, Problem};
use crate::names::Name;
use crate::sources::Place;
use crate::token::{Kind, Quoted, Token};

impl Assembler<'_> {
    pub(super) fn text(&self, name: Name) -> &str {
        &self.input.names[name]
    }

    pub(super) fn peek(&self) -> Kind {
        self.line[self.at].kind
    }

    pub(super) fn peek_ahead(&self, count: usize) -> Kind {
        self.line.get(self.at + count).map_or(Kind::Newline, |token| token.kind)
    }

    pub(super) fn place(&self) -> Place {
        self.line[self.at].place
    }

    pub(super) fn advance(&mut self) -> Token {
        let token = self.line[self.at];
        self.at = (self.at + 1).min(self.line.len() - 1);
        token
    }

    pub(super) fn expected(&self, wanted: &str) -> Box<Problem> {
        self.input.unexpected(self.line[self.at], wanted)
    }

    /// Takes the next token if `pick` gives something for it.
    pub(super) fn take<T>(&mut self, wanted: &str, pick: impl Fn(Kind) -> Option<T>) -> Checked<T> {
        let picked = pick(self.peek()).ok_or_else(|| self.expected(wanted))?;
        self.advance();
        Ok(picked)
    }

    pub(super) fn eat(&mut self, mark: u8) -> bool {
        let found = matches!(self.peek(), Kind::Mark(next) if next == mark);
        self.at += usize::from(found);
        found
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = matches!(self.peek(), Kind::Word(name) if self.text(name) == word);
        self.at += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, mark: u8) -> Checked {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("'{}'", char::from(mark)))) }
    }

    pub(super) fn word(&mut self, wanted: &str) -> Checked<Name> {
        self.take(wanted, |kind| if let Kind::Word(name) = kind { Some(name) } else { None })
    }

    pub(super) fn string(&mut self) -> Checked<Quoted> {
        self.take("a string", |kind| if let Kind::Str(quoted) = kind { Some(quoted) } else { None })
    }

    /// Reads entries with `separator` between them, and then `close`.
    pub(super) fn list(
        &mut self,
        separator: u8,
        close: u8,
        mut entry: impl FnMut(&mut Self) -> Checked,
    ) -> Checked {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            entry(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(separator) {
                let (separator, close) = (char::from(separator), char::from(close));
                return Err(self.expected(&format!("'{separator}' or '{close}'")));
            }
        }
    }

    /// Reads `(string)` if it is there.
    pub(super) fn string_in_parentheses(&mut self) -> Checked<Option<Quoted>> {
        if !self.eat(b'(') {
            return Ok(None);
        }
        let quoted = self.string()?;
        self.expect(b')').map(|()| Some(quoted))
    }

    pub(super) fn end_of_line(&self) -> Checked {
        let place = self.place();
        let first_byte = || self.input.sources.file(place).bytes[place.start as usize];
        match self.peek() {
            Kind::Newline => Ok(()),
            Kind::Int(_) | Kind::Num(_) if matches!(first_byte(), b'+' | b'-') => {
                Err(self.expected("the end of the line").help(
                    "this sign belongs to the number; put a space after it to make it an operator",
                ))
            }
            _ => Err(self.expected("the end of the line")),
        }
    }
}
