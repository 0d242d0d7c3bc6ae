//! Signatures, and both sides of a call.

use super::Generator;
use super::families::{Family, MAX_DEPTH, Style};
use super::scope::Sort;

/// In the order that parameters must come in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passing {
    /// How much deeper a recursion may go. Nothing writes it.
    Depth,
    Plain,
    Optional,
    Slurpy,
    Named,
    NamedOptional,
    NamedSlurpy,
}

#[derive(Clone)]
pub struct Signature {
    pub parameters: Vec<(Sort, Passing)>,
    pub results: Vec<Sort>,
}

impl Generator {
    pub(super) fn signature(&mut self) -> Signature {
        use Passing::*;
        let ways: &[Passing] = match self.rng.u8(..6) {
            0 => &[Plain, Optional],
            1 => &[Plain, Named, NamedOptional],
            2 => &[Plain, Plain, Optional, Slurpy, Slurpy, Named, NamedOptional, NamedSlurpy],
            _ => &[Plain],
        };
        let count = self.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 9]);
        let mut ways: Vec<Passing> = (0..count).map(|_| self.pick(ways)).collect();
        ways.sort();
        ways.dedup_by(|a, b| a == b && matches!(a, Slurpy | NamedSlurpy));
        let parameters = ways.into_iter().map(|way| match way {
            Slurpy => (Sort::Array, way),
            NamedSlurpy => (Sort::Hash, way),
            Plain => (self.sort(&Sort::ALL), way),
            _ => (self.sort(&Sort::SCALARS), way),
        });
        let parameters = parameters.collect();
        let count = self.pick(&[0, 1, 1, 1, 1, 1, 2, 3]);
        Signature { parameters, results: (0..count).map(|_| self.sort(&Sort::SCALARS)).collect() }
    }

    /// Declares the parameters of the sub being written.
    pub(super) fn receive(&mut self, signature: &Signature) {
        self.scope.results = Some(signature.results.clone());
        for (place, &(sort, passing)) in signature.parameters.iter().enumerate() {
            let name = self.fresh(&sort.letter().to_string());
            let flags = match passing {
                Passing::Depth | Passing::Plain => String::new(),
                Passing::Optional => ":optional".into(),
                Passing::Slurpy => ":slurpy".into(),
                Passing::Named => format!(":named('p{place}')"),
                Passing::NamedOptional => format!(":named('p{place}') :optional"),
                Passing::NamedSlurpy => ":slurpy :named".into(),
            };
            self.scope.parameters.push(format!("{} {name} {flags}", sort.type_name()));
            if flags.ends_with(":optional") && (sort == Sort::Box || !self.one_in(4)) {
                self.scope.parameters.push(format!("int has_{name} :opt_flag"));
                let default = sort.fill(&name);
                self.expand(&format!("if has_{name} goto @L1 ; {default} ; @L1:"));
            }
            match passing {
                Passing::Depth => self.scope.counter = Some(name),
                Passing::Slurpy => self.part(|this| {
                    this.expand(&format!(
                        "@T1 = elements {name} ; @I += @T1 ; unless @T1 goto @L1 ; \
                         @V = {{{name}[0]|{name}[-1]|shift {name}}} ; @L1:"
                    ));
                }),
                Passing::NamedSlurpy => {
                    self.part(|this| this.expand(&format!("@I = {name}['extra']")))
                }
                _ => self.scope.variables.push((sort, name)),
            }
        }
    }

    /// An operand for a place of this sort, which sometimes needs converting.
    fn operand(&mut self, sort: Sort) -> String {
        match sort {
            Sort::Array | Sort::Hash | Sort::Object => self.variable(sort),
            _ if self.one_in(5) => "@v".into(),
            _ => format!("@{}", sort.letter()),
        }
    }

    pub(super) fn returned_values(&mut self) -> String {
        let results = self.scope.results.clone().unwrap_or_default();
        results.into_iter().map(|sort| self.operand(sort)).collect::<Vec<_>>().join(", ")
    }

    /// Returns, or makes a tail call.
    pub(super) fn leave(&mut self) {
        let wanted = self.scope.results.as_ref().map_or(0, Vec::len);
        let family = self.affordable_family().filter(|it| it.signature.results.len() >= wanted);
        if let Some(family) = family.filter(|_| !self.scope.is_coroutine && self.one_in(3)) {
            self.part(|this| this.call_family(&family, true));
        }
        let values = self.returned_values();
        let way = if self.scope.is_coroutine { "yield" } else { "return" };
        self.expand(&format!(".{way} ({values})"));
    }

    pub(super) fn early_exit(&mut self) {
        let stay = self.fresh("L");
        self.expand(&format!("{{if|unless}} @? goto {stay}"));
        self.leave();
        self.expand(&format!("{stay}:"));
    }

    fn affordable_family(&mut self) -> Option<Family> {
        let allowance = self.scope.allowance();
        let families: Vec<&Family> =
            self.families.iter().filter(|it| it.cost <= allowance).collect();
        // The later ones call the earlier, so favouring them reaches more.
        let choices = [(); 2].map(|()| self.rng.choice(0..families.len()));
        Some(families[choices[0].max(choices[1])?].clone())
    }

    pub(super) fn call(&mut self) {
        match self.affordable_family() {
            Some(family) => self.call_family(&family, false),
            None => self.expand("@I += @i"),
        }
    }

    fn call_family(&mut self, family: &Family, is_tail: bool) {
        self.scope.cost += family.cost * self.scope.repeats;
        let (name, register) = (&family.name, self.fresh("$P"));
        let kept = |making: &str| {
            format!(
                "{register} = get_hll_global '{name}_kept' ; unless null {register} goto @L1 ; \
                 {making} ; set_hll_global '{name}_kept', {register} ; @L1:"
            )
        };
        let look_up = format!("{register} = get_hll_global '{name}'");
        let (preparation, callee) = match family.style {
            Style::Method => (String::new(), format!("@O.'{name}'")),
            Style::Global => {
                (format!("{register} = get_hll_global ['Library'], '{name}'"), register)
            }
            Style::Closure => {
                let making = format!("{register} = {name}(@i)");
                (format!("{{{making}|{}}}", kept(&making)), register)
            }
            // Without the reset, a clone could hold a continuation that leads to an earlier call.
            Style::Coroutine if self.one_in(2) => (
                kept(&format!("{look_up} ; {register} = clone {register} ; {register}.'reset'()")),
                register,
            ),
            _ if self.one_in(4) => (look_up, register),
            _ => (String::new(), name.clone()),
        };
        self.expand(&preparation);
        let depth = (family.style == Style::Recursive).then(|| self.fresh("$I"));
        if let Some(depth) = &depth {
            self.expand(&format!("{depth} = {{{MAX_DEPTH}|@C & {MAX_DEPTH}}}"));
        }
        self.invoke(&callee, &family.signature, depth.as_deref(), is_tail);
    }

    pub(super) fn invoke(
        &mut self,
        callee: &str,
        signature: &Signature,
        depth: Option<&str>,
        is_tail: bool,
    ) {
        let arguments = self.arguments(signature, depth).join(", ");
        if is_tail {
            return self.expand(&format!(".tailcall {callee}({arguments})"));
        }
        let mut results = Vec::new();
        for &sort in &signature.results {
            let sort = if self.one_in(5) { self.sort(&Sort::SCALARS) } else { sort };
            results.push(self.variable(sort));
        }
        // Printing in `main` shows a wrong result at once, and leaves the subs free of output.
        let shown = results.iter().filter(|_| self.scope.results.is_none());
        let mut after: String = shown.map(|result| format!("{{|say {result}}} ; ")).collect();
        match self.rng.u8(..24) {
            0 => drop(results.pop()),
            1 => results.push("@I".into()),
            2 => results.push("@I :optional, @I :opt_flag".into()),
            3 => {
                results.pop();
                results.push("@P1 :slurpy".into());
                after = "@U1 = join ',', @P1 ; say @U1".into();
            }
            _ => {}
        }
        let results = results.join(", ");
        self.expand(&format!("({results}) = {callee}({arguments}) ; {after}"));
    }

    fn arguments(&mut self, signature: &Signature, depth: Option<&str>) -> Vec<String> {
        let (mut positional, mut named) = (Vec::new(), Vec::new());
        let mut has_stopped = false;
        for (place, &(sort, passing)) in signature.parameters.iter().enumerate() {
            match passing {
                Passing::Depth => {}
                Passing::Optional if has_stopped || self.one_in(2) => has_stopped = true,
                Passing::NamedOptional if self.one_in(2) => {}
                Passing::Plain | Passing::Optional => positional.push(self.operand(sort)),
                Passing::Named | Passing::NamedOptional => {
                    named.push((format!("'p{place}'"), self.operand(sort)));
                }
                Passing::Slurpy => positional.extend(vec!["@v".into(); self.rng.usize(..4)]),
                Passing::NamedSlurpy => named.push(("'{extra|other}'".into(), "@v".into())),
            }
        }
        if self.one_in(60) {
            positional.push("@i".into());
        } else if self.one_in(60) {
            positional.pop();
        }
        positional.splice(..0, depth.map(String::from));
        if self.one_in(10) {
            let array = self.fresh("$P");
            self.expand(&format!("{array} = new 'ResizablePMCArray'"));
            for value in positional.split_off(self.rng.usize(..=positional.len())) {
                self.expand(&format!("push {array}, {value}"));
            }
            positional.push(format!("{array} :flat"));
        }
        self.rng.shuffle(&mut named);
        if !named.is_empty() && self.one_in(6) {
            let hash = self.fresh("$P");
            self.expand(&format!("{hash} = new 'Hash'"));
            for (name, value) in named.drain(..) {
                self.expand(&format!("{hash}[{name}] = {value}"));
            }
            positional.push(format!("{hash} :flat :named"));
        }
        positional.extend(named.iter().map(|(name, value)| format!("{name} => {value}")));
        positional
    }
}
