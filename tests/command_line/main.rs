//! The `conure` command, as a user meets it.

mod bytecode;
mod images;
mod running;
mod searching;
#[path = "../support/mod.rs"]
mod support;
mod tools;

use support::{Outcome, Scratch};

/// A program whose main sub has these statements.
fn main_with(statements: &str) -> String {
    format!(".sub main :main\n{statements}\n.end\n")
}

/// A library that says `word` when it is loaded.
fn library_saying(word: &str) -> String {
    format!(".sub announce :load :anon\nsay '{word}'\n.end\n")
}

impl Scratch {
    /// Runs `conure` with the words of `line`.
    fn run(&self, line: &str) -> Outcome {
        Outcome::of(self.conure().args(line.split_whitespace()))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }
}

impl Outcome {
    /// The output of a command that must have gone well.
    #[track_caller]
    fn output(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""), "{self:?}");
        self.stdout
    }

    #[track_caller]
    fn prints(self, expected: &str) {
        assert_eq!(self.output(), expected);
    }

    /// Checks the exit status, and that standard error holds each fragment.
    #[track_caller]
    fn fails(self, status: i32, fragments: &[&str]) -> Outcome {
        assert_eq!(self.status, Some(status), "{self:?}");
        for fragment in fragments {
            assert!(self.stderr.contains(fragment), "no {fragment:?} in {:?}", self.stderr);
        }
        self
    }
}
