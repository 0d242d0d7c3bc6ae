//! The `conure` command, as a user meets it.

mod bytecode;
mod calling;
mod debugger;
mod images;
mod limits;
mod profiler;
mod reports;
mod running;
mod searching;
#[path = "../support/mod.rs"]
mod support;
mod tools;
mod watching;

use support::{Outcome, Scratch};

/// A program whose main sub has these statements.
fn main_with(statements: &str) -> String {
    format!(".sub main :main\n{statements}\n.end\n")
}

/// A library that says `word` when it is loaded.
fn library_saying(word: &str) -> String {
    format!(".sub announce :load :anon\nsay '{word}'\n.end\n")
}

/// Adds the squares of 1 to 3, and never calls `unused`.
const SQUARES: &str = "\
.sub main :main
    .local int i, sum
  loop:
    inc i
    $I0 = square(i)
    sum += $I0
    if i < 3 goto loop
    say sum
.end
.sub square
    .param int n
    $I7 = n * n
    .return ($I7)
.end
.sub unused
    .return ()
.end
";

/// What a compiler might make of the two lines of `TOY_SOURCE`. It fails in the first.
const TOY_COMPILED: &str = "\
.sub main :main
.annotate 'file', 'a.toy'
.annotate 'line', 2
    $I0 = 0
    invert($I0)
.end
.sub invert
    .param int x
.annotate 'line', 1
    $I0 = 1
    $I0 /= x
    .return ($I0)
.end
";
const TOY_SOURCE: &str = "fun invert(x) = 1 / x\ninvert(0)\n";

impl Scratch {
    fn with_samples() -> Scratch {
        let scratch = Scratch::new();
        scratch.write("a.pir", SQUARES).write("toy.pir", TOY_COMPILED).write("a.toy", TOY_SOURCE);
        scratch
    }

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
