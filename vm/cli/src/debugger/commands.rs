//! What each of the debugger's commands does.

use super::{Breakpoint, Debugger, Until, say};
use crate::sources::place_text;
use conure::{ActiveCall, Pause, SourceLine};
use std::ops::ControlFlow;

const HELP: &str = "\
break, b [FILE:]LINE  Stop at a line
break, b SUB          Stop in a sub; its namespace is optional, as in Shape;area
break, b              List the breakpoints
delete, d [NUMBER]    Remove one breakpoint, or all
catch on|off          Stop at every exception, not only at those that nothing catches
continue, c           Run on
step, s               Run to the next line, entering calls
next, n               Run to the next line of this call
finish, f             Run until the selected call returns
backtrace, bt         List the calls that have not returned
frame NUMBER          Select one of those calls; up and down select its neighbours
print, p NAME...      Show variables, registers or lexicals of the selected call
locals                Show them all
list, l               Show the source around the selected call
quit, q               End the program
An empty line repeats the last command that ran the program, and Ctrl-C stops it.";

/// How many lines `list` shows on each side.
const LINES_AROUND: u32 = 5;
const LONGEST_BACKTRACE: usize = 100;

impl Debugger {
    /// Gives how far to run, if this command runs the program.
    pub(super) fn obey(
        &mut self,
        line: &str,
        pause: &mut Pause<'_>,
    ) -> ControlFlow<(), Option<Until>> {
        let (command, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (argument, depth) = (argument.trim(), pause.depth().saturating_sub(self.selected));
        let run = |until| ControlFlow::Continue(Some(until));
        match (command, argument) {
            ("continue" | "c", "") => return run(Until::End),
            ("step" | "s", "") => return run(Until::AnyLine { depth: pause.depth() }),
            ("next" | "n", "") => return run(Until::Line { depth }),
            ("finish" | "f", "") => return run(Until::Return { depth }),
            ("quit" | "q", "") => return ControlFlow::Break(()),
            ("break" | "b", "") => self.list_breakpoints(),
            ("break" | "b", _) => self.add_breakpoint(argument, pause),
            ("delete" | "d", "") => self.breakpoints.clear(),
            ("delete" | "d", _) => {
                if argument.parse().ok().and_then(|it| self.breakpoints.remove(&it)).is_none() {
                    say(format!("There is no breakpoint {argument}."));
                }
            }
            ("catch", "on" | "off") => self.stops_at_every_throw = argument == "on",
            ("backtrace" | "bt", "") => self.backtrace(pause),
            ("frame", _) => self.select(argument.parse().ok(), pause),
            ("up", "") => self.select(Some(self.selected + 1), pause),
            ("down", "") => self.select(self.selected.checked_sub(1), pause),
            ("print" | "p", names) if !names.is_empty() => self.print(names, pause),
            ("locals", "") => {
                let variables = pause.variables(self.selected);
                variables.iter().for_each(|(name, value)| say(format!("{name} = {value}")));
            }
            ("list" | "l", "") => self.list(pause),
            ("help" | "h" | "?", _) => HELP.lines().for_each(say),
            ("", _) => {}
            _ => say(format!("'{line}' is not a command; 'help' lists them.")),
        }
        ControlFlow::Continue(None)
    }

    fn selected_place(&self, pause: &Pause<'_>) -> Option<SourceLine> {
        pause.calls().nth(self.selected)?.place
    }

    pub(super) fn show_selected(&mut self, pause: &Pause<'_>) {
        let Some(ActiveCall { sub, place, .. }) = pause.calls().nth(self.selected) else { return };
        say(format!("'{sub}' at {}", place_text(place.as_ref())));
        if let Some(place) = place
            && let Some(text) = self.sources.line(&place)
        {
            say(format!("{:>5}  {text}", place.line));
        }
    }

    fn select(&mut self, call: Option<usize>, pause: &Pause<'_>) {
        match call.filter(|&call| pause.calls().nth(call).is_some()) {
            Some(call) => self.selected = call,
            None => return say("There is no such call; 'backtrace' lists them."),
        }
        self.show_selected(pause);
    }

    fn list_breakpoints(&self) {
        if self.breakpoints.is_empty() {
            say("There are no breakpoints.");
        }
        self.breakpoints
            .iter()
            .for_each(|(number, it)| say(format!("Breakpoint {number} at {it}")));
    }

    fn add_breakpoint(&mut self, text: &str, pause: &Pause<'_>) {
        let Some(breakpoint) = Breakpoint::parse(text, self.selected_place(pause)) else {
            return say("This call has no file; write FILE:LINE.");
        };
        self.breakpoints_made += 1;
        let is_loaded = breakpoint.is_in_loaded_code(pause);
        let doubt = if is_loaded { "" } else { ", where no code has been loaded yet" };
        say(format!("Breakpoint {} at {breakpoint}{doubt}", self.breakpoints_made));
        self.breakpoints.insert(self.breakpoints_made, breakpoint);
    }

    fn backtrace(&self, pause: &Pause<'_>) {
        for (number, call) in pause.calls().take(LONGEST_BACKTRACE).enumerate() {
            let mark = if number == self.selected { '*' } else { ' ' };
            say(format!("{mark}{number} '{}' at {}", call.sub, place_text(call.place.as_ref())));
        }
        if pause.depth() > LONGEST_BACKTRACE {
            say(format!("... and {} more", pause.depth() - LONGEST_BACKTRACE));
        }
    }

    fn print(&self, names: &str, pause: &mut Pause<'_>) {
        let variables = pause.variables(self.selected);
        for name in names.split_whitespace() {
            say(match variables.iter().find(|(known, _)| known == name) {
                Some((_, value)) => format!("{name} = {value}"),
                None => format!("There is no variable '{name}' here; 'locals' lists them."),
            });
        }
    }

    fn list(&mut self, pause: &Pause<'_>) {
        let Some(here) = self.selected_place(pause).filter(|it| self.sources.line(it).is_some())
        else {
            return say("The source is not available.");
        };
        for line in here.line.saturating_sub(LINES_AROUND)..=here.line + LINES_AROUND {
            if let Some(text) = self.sources.line(&SourceLine { line, ..here.clone() }) {
                say(format!("{line:>5}{} {text}", if line == here.line { '>' } else { ' ' }));
            }
        }
    }
}
