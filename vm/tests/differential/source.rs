//! A program's text, in parts that can each be left out without making it run for ever.

#[derive(Clone, Default)]
pub struct Source {
    lines: Vec<String>,
    parts: Vec<std::ops::Range<usize>>,
}

impl Source {
    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Makes a part of the lines from `start` on.
    pub fn end_part(&mut self, start: usize) {
        self.parts.push(start..self.len());
    }

    pub fn append(&mut self, other: Source) {
        let start = self.len();
        self.lines.extend(other.lines);
        self.parts.extend(other.parts.iter().map(|part| start + part.start..start + part.end));
    }

    /// Leaves out every part that `is_interesting` can do without, largest first.
    pub fn reduced(mut self, is_interesting: impl Fn(&str) -> bool) -> Source {
        let mut parts = std::mem::take(&mut self.parts);
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        loop {
            let before = parts.len();
            parts.retain(|part| {
                if self.lines[part.clone()].iter().all(String::is_empty) {
                    return false;
                }
                let mut smaller = self.clone();
                smaller.lines[part.clone()].fill(String::new());
                let is_needed = !is_interesting(&smaller.to_string());
                if !is_needed {
                    self = smaller;
                }
                is_needed
            });
            if parts.len() == before {
                return self;
            }
        }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.lines.iter().filter(|line| !line.is_empty()).try_for_each(|line| {
            let is_indented = !line.starts_with('.') && !line.ends_with(':');
            writeln!(formatter, "{}{line}", if is_indented { "    " } else { "" })
        })
    }
}
