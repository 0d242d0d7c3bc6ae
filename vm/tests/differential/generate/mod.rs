//! Makes a random PIR program from a seed.
//!
//! Nearly every program ends: loops have counters that nothing else writes, a sub calls only families
//! made before its own (or its own, with a smaller depth), rebinding stays within a family, and
//! the continuation that outlives its statement runs on fuel. The rare exception loops through a
//! handler that was left installed. No value grows faster than linearly.

mod calls;
mod families;
mod scope;
mod statements;
mod template;

use crate::source::Source;
use families::Family;
use fastrand::Rng;
use scope::Scope;
use statements::Topic;

struct Generator {
    rng: Rng,
    /// Each program keeps to a few topics, so that their statements meet often.
    topics: Vec<Topic>,
    families: Vec<Family>,
    /// The sub being written.
    scope: Scope,
    finished_subs: Source,
    names_made: usize,
}

/// What `main` does first, for the topics that need it.
const SETUP: &[(Topic, &str)] = &[
    (
        Topic::Objects,
        "$P0 = newclass 'A' ; addattribute $P0, 'x' ; addattribute $P0, 'y' ; \
         $P0 = newclass 'B' ; addattribute $P0, 'y' ; addattribute $P0, 'x' ; \
         $P0 = subclass 'A', 'C' ; addattribute $P0, 'z'",
    ),
    (Topic::Rebinding, "$P0 = subclass 'Integer', 'MyInteger' ; $P0 = subclass 'Float', 'MyFloat'"),
    (Topic::Continuations, "$P0 = box 3 ; set_hll_global 'fuel', $P0"),
    (Topic::Lexicals, ".lex 'dynamic', $P1 ; $P1 = box 1"),
    (Topic::Boxes, "$P0 = box 2 ; set_hll_global 'shared', $P0"),
];

/// Subs that statements call by name. Each may be left out.
const HELPERS: &[(Topic, &str)] = &[
    (Topic::Continuations, ".sub go_to ; .param pmc target ; .param int n ; target(n) ; .end"),
    (
        Topic::Continuations,
        ".sub capture ; .param pmc holder ; $P0 = getinterp ; $P1 = $P0['continuation'] ; \
         push holder, $P1 ; .return (1) ; .end",
    ),
    (Topic::Handlers, ".sub fail ; .param int n ; if n goto fine ; die 'failed' ; fine: ; .end"),
];

pub fn program(seed: u64) -> Source {
    let mut rng = Rng::with_seed(seed);
    let share = rng.u8(15..70);
    let mut topics = vec![Topic::Ints, Topic::Output, Topic::Control, Topic::Calls, Topic::Calls];
    topics.extend(Topic::ALL.iter().filter(|_| rng.u8(..100) < share));
    let mut generator = Generator {
        rng,
        topics,
        families: Vec::new(),
        scope: Scope::new("main", 4000),
        finished_subs: Source::default(),
        names_made: 0,
    };
    generator.whole_program();
    generator.finished_subs
}

impl Generator {
    fn whole_program(&mut self) {
        for library in ["bit_ops", "math_ops", "trans_ops"] {
            self.finished_subs.line(format!(".loadlib '{library}'"));
        }
        if self.has(Topic::Rebinding) {
            self.finished_subs.line(".HLL 'random'");
        }
        for (topic, helper) in HELPERS {
            if self.has(*topic) {
                let start = self.finished_subs.len();
                helper.split(" ; ").for_each(|line| self.finished_subs.line(line));
                self.finished_subs.end_part(start);
            }
        }
        if self.has(Topic::Objects) {
            self.vtable_overrides();
        }
        for _ in 0..self.rng.usize(1..5) {
            self.family();
        }
        for (topic, setup) in SETUP {
            if self.has(*topic) {
                setup.split(" ; ").for_each(|line| self.scope.prologue.line(line));
            }
        }
        self.main_loop();
        self.end_sub("", ":main");
    }

    /// Most steps have a handler, so that an error seldom ends the program early.
    fn main_loop(&mut self) {
        let turns = self.rng.u32(14..40);
        self.expand("$I0 = 0 ; turn:");
        self.scope.counter = Some("$I0".into());
        self.scope.repeats = turns;
        for step in 0..self.rng.usize(2..5) {
            let work = if step == 0 { "@F ; @F" } else { "@X ; @F" };
            self.part(|this| match this.one_in(12) {
                true => this.expand(work),
                false => this.expand(&format!(
                    "push_eh @L1 ; {work} ; goto @L2 ; @L1: ; .get_results (@P1) ; say @P1 ; \
                     @L2: ; pop_eh"
                )),
            });
        }
        self.print_variables();
        self.expand(&format!("inc $I0 ; if $I0 < {turns} goto turn"));
        self.scope.repeats = 1;
        self.expand("@X ; @F");
    }

    fn has(&self, topic: Topic) -> bool {
        self.topics.contains(&topic)
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names_made += 1;
        format!("{prefix}{}", self.names_made + 9)
    }

    /// Writes lines that reduction may leave out together.
    fn part(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.scope.body.len();
        write(self);
        self.scope.body.end_part(start);
    }
}
