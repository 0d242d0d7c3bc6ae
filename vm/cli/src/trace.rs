//! `-t`: a line on standard error for each instruction.

use crate::report::to_stderr;
use crate::sources::{place_text, printable};
use conure::{Observer, Pause};
use std::ops::ControlFlow;

/// Deeper calls are not indented further.
const DEEPEST_INDENT: usize = 30;

pub struct Tracer;

fn write(pause: &Pause<'_>, text: &str) -> ControlFlow<()> {
    let indent = "  ".repeat(pause.depth().saturating_sub(1).min(DEEPEST_INDENT));
    let line = format!("{indent}{}: {}: {text}", place_text(pause.place().as_ref()), pause.sub());
    to_stderr(&(printable(&line) + "\n"));
    ControlFlow::Continue(())
}

impl Observer for Tracer {
    fn step(&mut self, pause: &mut Pause<'_>) -> ControlFlow<()> {
        let instruction = pause.instruction();
        write(pause, &instruction)
    }

    fn thrown(
        &mut self,
        pause: &mut Pause<'_>,
        message: &str,
        is_uncaught: bool,
    ) -> ControlFlow<()> {
        if is_uncaught {
            ControlFlow::Continue(())
        } else {
            write(pause, &format!("throws {message:?}"))
        }
    }
}
