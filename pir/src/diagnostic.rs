//! Errors in a source, and how they are shown.

use crate::names::Names;
use crate::sources::{Place, Sources};
use crate::token::{Directive, Kind, Token};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;

/// Assembly stops after this many errors.
const ERROR_LIMIT: usize = 20;
/// How many macro calls and includes are shown for one error, besides the outermost.
const CHAIN_SHOWN: usize = 5;
/// How many bytes of a line are shown on each side of an error.
const CONTEXT_SHOWN: usize = 200;

/// One error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub file: String,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    report: String,
}

/// The message, the line with a caret, any advice, and the macro calls and includes that led there.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report)
    }
}

/// The errors of one run; there is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics {
    pub errors: Vec<Diagnostic>,
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let reports: Vec<&str> = self.errors.iter().map(|error| error.report.as_str()).collect();
        f.write_str(&reports.join("\n\n"))?;
        if reports.len() == ERROR_LIMIT {
            f.write_str("\n\nToo many errors. Correct some first.")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostics {}

/// An error that has not been rendered yet.
pub struct Problem {
    place: Place,
    message: String,
    help: Option<String>,
}

pub type Checked<T = ()> = Result<T, Box<Problem>>;

#[cold]
pub fn problem(place: Place, message: impl Into<String>) -> Box<Problem> {
    Box::new(Problem { place, message: message.into(), help: None })
}

/// The error for finding `token` where `wanted` should be.
#[cold]
pub fn unexpected(token: Token, wanted: &str, names: &Names) -> Box<Problem> {
    let text = token.kind.text(names);
    let found = match token.kind {
        Kind::Bad(message) => return problem(token.place, &names[message]),
        Kind::Dollar(_) => {
            return problem(token.place, format!("'{text}' is not a valid register name"))
                .help("a register is $I, $N, $S or $P with a number, such as $I0");
        }
        Kind::Unique(_) => {
            return problem(token.place, format!("Invalid LABEL outside of macro: '{text}'"));
        }
        Kind::Dotted(name) => {
            let message = format!("syntax error: unknown macro or directive '{text}'");
            let directives = Directive::TEXTS.iter().copied();
            return problem(token.place, message).suggest(&names[name], directives);
        }
        Kind::Newline => "end of line".to_owned(),
        Kind::End => "end of file".to_owned(),
        Kind::Str(_) => "string".to_owned(),
        _ => format!("'{text}'"),
    };
    problem(token.place, format!("syntax error: unexpected {found}; expected {wanted}"))
}

impl Problem {
    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    /// Offers the candidate nearest to `wrong`, if one is near enough to be a slip.
    pub fn suggest<'a>(
        self: Box<Self>,
        wrong: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Box<Self> {
        // Distance costs the product of the lengths, so very long names get no suggestion.
        if wrong.len() > 64 {
            return self;
        }
        let allowed = (wrong.len() / 3).clamp(1, 3);
        let lower = wrong.to_lowercase();
        let nearest = candidates
            .into_iter()
            .filter(|&candidate| {
                candidate != wrong && candidate.len().abs_diff(wrong.len()) <= allowed
            })
            .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
            .min_by_key(|&(distance, _)| distance);
        match nearest {
            Some((distance, name)) if distance <= allowed && distance < wrong.len() => {
                self.help(format!("did you mean '{name}'?"))
            }
            _ => self,
        }
    }

    fn render(&self, sources: &Sources, names: &Names, renderer: &Renderer) -> Diagnostic {
        let excerpt = Excerpt::new(sources, self.place);
        let mut main = Level::ERROR.primary_title(&self.message).element(excerpt.snippet());
        if let Some(help) = &self.help {
            main = main.element(Level::HELP.message(help));
        }
        let mut chain = sources.chain(self.place);
        let mut shown: Vec<_> = chain.by_ref().take(CHAIN_SHOWN).collect();
        shown.extend(chain.last());
        let notes = shown.into_iter().map(|origin| {
            let title = match origin.macro_name {
                Some(name) => format!("in macro '.{}', used here", &names[name]),
                None => "included from here".to_owned(),
            };
            Level::NOTE.secondary_title(title).element(Excerpt::new(sources, origin.at).snippet())
        });
        let groups: Vec<Group> = std::iter::once(main).chain(notes).collect();
        Diagnostic {
            message: self.message.clone(),
            file: excerpt.file.to_owned(),
            line: self.place.line,
            column: excerpt.column,
            report: renderer.render(&groups),
        }
    }
}

/// The line that holds a place, as text.
struct Excerpt<'a> {
    file: &'a str,
    line: u32,
    column: u32,
    text: String,
    span: std::ops::Range<usize>,
}

impl<'a> Excerpt<'a> {
    fn new(sources: &'a Sources, place: Place) -> Self {
        let source = sources.file(place);
        let (before, rest) = source.bytes.split_at(place.start as usize);
        let before = &before[memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1)..];
        let rest = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        let (marked, after) = rest.split_at(rest.len().min((place.end - place.start) as usize));
        let clipped =
            |bytes: &'a [u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(CONTEXT_SHOWN)]);

        let before = String::from_utf8_lossy(before);
        let mut text = before.trim_start_matches('\u{FEFF}').trim_end_matches('\r').to_owned();
        let (column, start) = (text.chars().count() as u32 + 1, text.len());
        text += &clipped(marked);
        let span = start..text.len();
        if marked.len() <= CONTEXT_SHOWN {
            text += clipped(after).trim_end_matches('\r');
        }
        Excerpt { file: &source.name, line: place.line, column, text, span }
    }

    fn snippet(&self) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        Snippet::source(self.text.clone())
            .path(self.file)
            .line_start(self.line as usize)
            .annotation(AnnotationKind::Primary.span(self.span.clone()))
    }
}

/// The errors found so far.
#[derive(Default)]
pub struct Problems {
    found: Vec<Problem>,
    stopped: bool,
}

impl Problems {
    #[expect(clippy::boxed_local, reason = "problems travel boxed, to keep results small")]
    pub fn report(&mut self, problem: Box<Problem>) {
        if !self.stopped {
            self.found.push(*problem);
            self.stopped = self.found.len() == ERROR_LIMIT;
        }
    }

    /// Reports an error after which reading on would be slow or would only mislead.
    pub fn stop(&mut self, problem: Box<Problem>) {
        self.report(problem);
        self.stopped = true;
    }

    pub fn stopped(&self) -> bool {
        self.stopped
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn render(&self, sources: &Sources, names: &Names, in_colour: bool) -> Diagnostics {
        let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
        Diagnostics {
            errors: self
                .found
                .iter()
                .map(|found| found.render(sources, names, &renderer))
                .collect(),
        }
    }
}
