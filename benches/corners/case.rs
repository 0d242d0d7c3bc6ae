//! The rows of `cases.txt`, and the programs that they stand for.

pub struct Case {
    pub name: &'static str,
    pub size: u64,
    /// Before the loop, in it, and after it.
    parts: Vec<&'static str>,
}

impl Case {
    pub fn all() -> Vec<Case> {
        let rows = include_str!("cases.txt").lines();
        let rows = rows.filter(|row| !row.is_empty() && !row.starts_with('#'));
        rows.map(|row| {
            let fields = Vec::from_iter(row.split('|').map(str::trim));
            Case { name: fields[0], size: fields[1].parse().expect(row), parts: fields[2..].into() }
        })
        .collect()
    }

    /// Takes the size as its argument, and prints a checksum.
    pub fn program(&self) -> String {
        let parts = ["BEFORE", "STEP", "AFTER"].into_iter().enumerate();
        parts.fold(include_str!("frame.pir").to_owned(), |text, (place, name)| {
            let statements = self.parts.get(place).unwrap_or(&"").replace(" ; ", "\n");
            text.replace(&format!("# {name}\n"), &format!("{statements}\n"))
        })
    }
}
