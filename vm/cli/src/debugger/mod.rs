//! `conure debug`: decides where to stop, and takes commands there.

mod breakpoint;
mod commands;

use crate::files::{self, refusal};
use crate::sources::{Sources, printable};
use breakpoint::Breakpoint;
use conure::{Error, Observer, Pause};
use rustyline::{Config, DefaultEditor, error::ReadlineError};
use signal_hook::{consts::SIGINT, flag};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far the program runs, unless it meets a breakpoint or an exception.
#[derive(Clone, Copy)]
enum Until {
    /// A line begins at this depth or less, or the call at this depth returns.
    Line {
        depth: usize,
    },
    /// A line begins in any call, or the call at this depth returns.
    AnyLine {
        depth: usize,
    },
    Return {
        depth: usize,
    },
    End,
}

pub struct Debugger {
    editor: DefaultEditor,
    sources: Sources,
    until: Until,
    breakpoints: BTreeMap<u32, Breakpoint>,
    breakpoints_made: u32,
    stops_at_every_throw: bool,
    /// The call that commands look at; 0 is the running one.
    selected: usize,
    /// What an empty line repeats.
    last_motion: String,
    /// Whether Ctrl-C has been pressed since the last step.
    is_interrupted: Arc<AtomicBool>,
}

/// A terminal that has gone away is noticed at the next prompt.
fn say(text: impl AsRef<str>) {
    let _ = files::print(printable(text.as_ref()) + "\n");
}

impl Debugger {
    pub fn new(sources: Sources) -> Result<Debugger, Error> {
        let config = Config::builder().auto_add_history(true).build();
        let is_interrupted = Arc::default();
        // A second Ctrl-C ends a program that has not come to its next instruction.
        flag::register_conditional_default(SIGINT, Arc::clone(&is_interrupted))
            .and_then(|_| flag::register(SIGINT, Arc::clone(&is_interrupted)))
            .map_err(refusal)?;
        Ok(Debugger {
            is_interrupted,
            editor: DefaultEditor::with_config(config).map_err(refusal)?,
            sources,
            until: Until::AnyLine { depth: 0 },
            breakpoints: BTreeMap::new(),
            breakpoints_made: 0,
            stops_at_every_throw: false,
            selected: 0,
            last_motion: String::new(),
        })
    }

    /// Takes commands until one runs the program. The end of the input is `quit`.
    fn stop(&mut self, pause: &mut Pause<'_>) -> ControlFlow<()> {
        self.selected = 0;
        self.show_selected(pause);
        loop {
            let line = match self.editor.readline("(conure) ") {
                Ok(line) if line.trim().is_empty() => self.last_motion.clone(),
                Ok(line) => line,
                Err(ReadlineError::Interrupted) => continue,
                Err(_) => return ControlFlow::Break(()),
            };
            if let Some(until) = self.obey(line.trim(), pause)? {
                (self.until, self.last_motion) = (until, line);
                return ControlFlow::Continue(());
            }
        }
    }
}

impl Observer for Debugger {
    fn step(&mut self, pause: &mut Pause<'_>) -> ControlFlow<()> {
        let hit = self.breakpoints.iter().find(|(_, breakpoint)| breakpoint.is_at(pause));
        if let Some((number, _)) = hit {
            say(format!("Breakpoint {number}"));
        }
        let has_arrived = match self.until {
            _ if self.is_interrupted.swap(false, Ordering::Relaxed) => {
                say("Interrupted");
                true
            }
            Until::Line { depth } => pause.depth() < depth + usize::from(pause.starts_line()),
            Until::AnyLine { depth } => pause.starts_line() || pause.depth() < depth,
            Until::Return { depth } => pause.depth() < depth,
            Until::End => false,
        };
        if has_arrived || hit.is_some() { self.stop(pause) } else { ControlFlow::Continue(()) }
    }

    fn thrown(
        &mut self,
        pause: &mut Pause<'_>,
        message: &str,
        is_uncaught: bool,
    ) -> ControlFlow<()> {
        if !is_uncaught && !self.stops_at_every_throw {
            return ControlFlow::Continue(());
        }
        say(format!("{}: {message}", if is_uncaught { "Uncaught exception" } else { "Exception" }));
        self.stop(pause)
    }
}
