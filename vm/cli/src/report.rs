//! Shows warnings and explanations with the lines that they are about.

use crate::sources::{Sources, printable};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use conure::{Remark, RemarkKind};
use std::io::{IsTerminal, Write};
use std::ops::Range;

pub fn uses_colour() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
}

/// With standard error gone, the exit status is all that can be reported.
pub fn to_stderr(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// Each remark ends with a newline, and an empty line parts a warning from the one before.
pub fn render(remarks: &[Remark], sources: &mut Sources) -> String {
    let renderer = if uses_colour() { Renderer::styled() } else { Renderer::plain() };
    let reports = remarks.chunk_by(|_, next| next.kind == RemarkKind::Note).map(|remarks| {
        let groups: Vec<Group> = remarks.iter().map(|remark| group(remark, sources)).collect();
        renderer.render(&groups) + "\n"
    });
    reports.collect::<Vec<_>>().join("\n")
}

fn group(remark: &Remark, sources: &mut Sources) -> Group<'static> {
    let level = if remark.kind == RemarkKind::Warning { Level::WARNING } else { Level::NOTE };
    let title = level.primary_title(printable(&remark.message));
    let Some(place) = &remark.place else { return Group::with_title(title) };
    let (file, line) = (printable(&place.file), place.line as usize);
    let Some(text) = sources.line(place) else {
        return title.element(Origin::path(file).line(line));
    };
    let span = remark.variable.as_ref().and_then(|name| word_in(text, name));
    let span = span.unwrap_or(text.trim_end().len() - text.trim().len()..text.trim_end().len());
    let snippet = Snippet::source(text.to_owned()).path(file).line_start(line);
    title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
}

/// Where a variable stands in a line, if it does just once.
fn word_in(text: &str, word: &str) -> Option<Range<usize>> {
    let joins = |c: char| c.is_alphanumeric() || matches!(c, '_' | '@' | '\'' | '"');
    let spans = text.match_indices(word).map(|(start, _)| start..start + word.len());
    let mut whole =
        spans.filter(|it| !text[..it.start].ends_with(joins) && !text[it.end..].starts_with(joins));
    whole.next().filter(|_| whole.next().is_none())
}
