//! The sub being written: its variables, and how much work it may still do.

use super::{Generator, Topic};
use crate::source::Source;

/// What a variable holds. Aggregates and attributes hold only scalars.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Int,
    Num,
    Str,
    Box,
    Array,
    Hash,
    Object,
}

impl Sort {
    pub const SCALARS: [Sort; 4] = [Sort::Int, Sort::Num, Sort::Str, Sort::Box];
    pub const ALL: [Sort; 7] =
        [Sort::Int, Sort::Num, Sort::Str, Sort::Box, Sort::Array, Sort::Hash, Sort::Object];

    /// Its letter in templates, its type in PIR, its topic, and how a variable `#` starts.
    fn row(self) -> (char, &'static str, Topic, &'static str) {
        match self {
            Sort::Int => ('i', "int", Topic::Ints, "# = @ki"),
            Sort::Num => ('n', "num", Topic::Nums, "# = @kn"),
            Sort::Str => ('s', "string", Topic::Strings, "# = @ks"),
            Sort::Box => ('b', "pmc", Topic::Boxes, "# = box {@ki|@ki|@ki|@ki|@kn|@ks}"),
            Sort::Array => (
                'a',
                "pmc",
                Topic::Arrays,
                "# = new '{Resizable|Resizable|Fixed}{PMC|PMC|Integer|Integer|Float|String}Array' \
                 ; # = 4 ; #[0] = 3 ; #[1] = @ki ; #[2] = 2.5 ; #[3] = 8",
            ),
            Sort::Hash => ('h', "pmc", Topic::Hashes, "# = new 'Hash' ; #['a'] = @ki"),
            Sort::Object => (
                'o',
                "pmc",
                Topic::Objects,
                "# = new '{A|B|C}' ; @P1 = box @ki ; setattribute #, 'x', @P1 ; \
                 @P1 = box {@ki|@kn} ; setattribute #, 'y', @P1",
            ),
        }
    }

    pub fn letter(self) -> char {
        self.row().0
    }

    pub fn type_name(self) -> &'static str {
        self.row().1
    }

    pub fn fill(self, variable: &str) -> String {
        self.row().3.replace('#', variable)
    }
}

pub type Variable = (Sort, String);

#[derive(Default)]
pub struct Scope {
    pub name: String,
    /// Its `:subid`, once an inner sub needs one.
    pub id: Option<String>,
    pub parameters: Vec<String>,
    pub prologue: Source,
    pub body: Source,
    /// Subs whose `:outer` is this one, which must come after it.
    pub inner_subs: Source,
    pub variables: Vec<Variable>,
    /// The lexicals in sight, its own and those of outer subs. Each has its variable's name.
    pub lexicals: Vec<Variable>,
    /// What it returns; `main` has none and never returns early.
    pub results: Option<Vec<Sort>>,
    pub is_coroutine: bool,
    /// The counter of the innermost loop.
    pub counter: Option<String>,
    /// How often the current statement may run in one call.
    pub repeats: u32,
    pub nesting: u32,
    /// Statements that one call may run, so far and at most.
    pub cost: u32,
    pub budget: u32,
}

impl Scope {
    pub fn new(name: &str, budget: u32) -> Scope {
        Scope { name: name.into(), budget, repeats: 1, ..Scope::default() }
    }

    /// The most that the current statement may cost.
    pub fn allowance(&self) -> u32 {
        self.budget.saturating_sub(self.cost) / self.repeats
    }
}

impl Generator {
    /// One of `sorts` that belongs to the program's topics.
    pub(super) fn sort(&mut self, sorts: &[Sort]) -> Sort {
        let mut known: Vec<Sort> = sorts.iter().copied().filter(|s| self.has(s.row().2)).collect();
        known.push(Sort::Int);
        self.pick(&known)
    }

    pub(super) fn variable(&mut self, sort: Sort) -> String {
        let known: Vec<Variable> =
            self.scope.variables.iter().filter(|(found, _)| *found == sort).cloned().collect();
        if !self.one_in(1 + 3 * known.len().pow(2) as u32) {
            return self.pick(&known).1;
        }
        let name = self.fresh(&sort.letter().to_string());
        self.in_prologue(|this| {
            this.part(|this| this.expand(&format!(".local {} {name}", sort.type_name())));
            // A number that is never set must read as zero.
            if !(matches!(sort, Sort::Int | Sort::Num) && this.one_in(8)) {
                this.part(|this| this.expand(&sort.fill(&name)));
            }
        });
        self.scope.variables.push((sort, name.clone()));
        name
    }

    /// A lexical in sight, which may be a variable that becomes one now.
    pub(super) fn lexical(&mut self) -> Variable {
        if self.one_in(1 + 2 * self.scope.lexicals.len() as u32) {
            let sort = self.sort(&Sort::SCALARS);
            let name = self.variable(sort);
            if !self.scope.lexicals.iter().any(|(_, known)| *known == name) {
                self.in_prologue(|this| {
                    this.part(|this| this.expand(&format!(".lex '{name}', {name}")));
                });
                self.scope.lexicals.push((sort, name));
            }
        }
        self.pick(&self.scope.lexicals.clone())
    }

    fn in_prologue(&mut self, write: impl FnOnce(&mut Self)) {
        std::mem::swap(&mut self.scope.prologue, &mut self.scope.body);
        write(self);
        std::mem::swap(&mut self.scope.prologue, &mut self.scope.body);
    }

    pub(super) fn print_variables(&mut self) {
        for (sort, name) in self.scope.variables.clone() {
            if Sort::SCALARS.contains(&sort) {
                self.part(|this| this.expand(&format!("say {name}")));
            }
        }
    }

    /// Takes the text of the sub being written, and of those inside it.
    pub(super) fn take_sub(&mut self, namespace: &str, flags: &str) -> Source {
        let scope = std::mem::take(&mut self.scope);
        let mut text = Source::default();
        text.line(format!(".namespace [{namespace}]"));
        let id = scope.id.map(|id| format!(":subid('{id}')")).unwrap_or_default();
        text.line(format!(".sub '{}' {flags} {id}", scope.name));
        scope.parameters.iter().for_each(|parameter| text.line(format!(".param {parameter}")));
        text.append(scope.prologue);
        text.append(scope.body);
        text.line(".end");
        text.end_part(0);
        text.append(scope.inner_subs);
        text
    }

    pub(super) fn end_sub(&mut self, namespace: &str, flags: &str) {
        let text = self.take_sub(namespace, flags);
        self.finished_subs.append(text);
    }
}
