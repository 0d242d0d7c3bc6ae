//! The source lines that reports and the debugger show.

use conure::SourceLine;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// A longer file is not shown.
const LARGEST_FILE: u64 = 256 << 20;

#[derive(Default)]
pub struct Sources {
    /// A program chooses the file names in its line tables, so a sandboxed one may show only itself.
    only: Option<PathBuf>,
    lines: HashMap<String, Vec<String>>,
}

impl Sources {
    pub fn limited_to(only: Option<&Path>) -> Sources {
        Sources { only: only.map(Path::to_owned), ..Sources::default() }
    }

    /// Whether a program's name for a file is that of a regular file that may be read.
    pub fn has(&self, file: &str) -> bool {
        let is_plain = |it: std::fs::Metadata| it.is_file() && it.len() <= LARGEST_FILE;
        self.only.as_ref().is_none_or(|only| only == Path::new(file))
            && std::fs::metadata(file).is_ok_and(is_plain)
    }

    pub fn line(&mut self, SourceLine { file, line }: &SourceLine) -> Option<&str> {
        if !self.lines.contains_key(file) {
            let bytes = self.has(file).then(|| std::fs::read(file).ok()).flatten();
            let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
            self.lines.insert(file.clone(), text.lines().map(String::from).collect());
        }
        self.lines[file].get((*line as usize).checked_sub(1)?).map(String::as_str)
    }
}

/// Text of the program's, with escapes for what a terminal or a line-based format would act on.
pub fn printable(text: &str) -> String {
    let escape = |c: char| match c.is_control() && c != '\t' || matches!(c, '\u{FFFE}' | '\u{FFFF}')
    {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(escape).collect()
}

pub fn place_text(place: Option<&SourceLine>) -> String {
    place.map_or("an unknown line".into(), SourceLine::to_string)
}
