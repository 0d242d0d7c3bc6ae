//! Subs, in families whose members share a signature and can stand in for one another.

use super::calls::{Passing, Signature};
use super::scope::{Scope, Sort};
use super::{Generator, Topic};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Bound when the program is assembled.
    Plain,
    /// Looked up in another namespace.
    Global,
    /// Calls itself or its twin; the first parameter is the depth.
    Recursive,
    Method,
    Multi,
    /// Made by a call to the sub with the family's name.
    Closure,
    Coroutine,
}

#[derive(Clone)]
pub struct Family {
    pub name: String,
    pub style: Style,
    pub signature: Signature,
    /// The most statements that a call runs.
    pub cost: u32,
}

/// The deepest that a caller asks a recursive family to go.
pub const MAX_DEPTH: u32 = 3;

impl Family {
    /// A template that makes calls reach the family's twin.
    pub fn rebinding(&self) -> Option<String> {
        let name = &self.name;
        let twin = format!("@P1 = get_hll_global '{name}_twin'");
        Some(match self.style {
            Style::Plain | Style::Recursive => format!(
                "{twin} ; {{@P2 = get_hll_global '{name}' ; assign @P2, @P1|\
                 set_hll_global '{name}', @P1}}"
            ),
            Style::Global => format!("{twin} ; set_hll_global ['Library'], '{name}', @P1"),
            Style::Method => format!(
                "{twin} ; @P2 = get_class '{{A|B|C|C}}' ; @P2.'remove_method'('{name}') ; \
                 @P2.'add_method'('{name}', @P1)"
            ),
            Style::Multi | Style::Closure | Style::Coroutine => return None,
        })
    }
}

impl Generator {
    pub(super) fn family(&mut self) {
        use Style::*;
        let mut styles = vec![Plain, Plain, Plain, Global, Recursive, Recursive, Multi, Coroutine];
        styles.extend(self.has(Topic::Objects).then_some([Method; 5]).into_iter().flatten());
        styles.extend(self.has(Topic::Lexicals).then_some([Closure; 4]).into_iter().flatten());
        let style = self.pick(&styles);
        let mut signature = self.signature();
        match style {
            Recursive => signature.parameters.insert(0, (Sort::Int, Passing::Depth)),
            Multi => signature.parameters = vec![(Sort::Box, Passing::Plain); 2],
            _ => {}
        }
        let mut family = Family { name: self.fresh("f"), style, signature, cost: 0 };
        let (name, twin) = (family.name.clone(), format!("{}_twin", family.name));
        let members: &[(&str, &str)] = match style {
            Plain | Recursive | Coroutine | Closure => &[("", "")],
            Global => &[("'Library'", "")],
            Method => &[("'A'", ":method"), ("'B'", ":method"), ("'C'", ":method")],
            Multi => &[
                ("", ":multi(_, _)"),
                ("", ":multi(Integer, Integer)"),
                ("", ":multi(Float, _)"),
                ("", ":multi(String, Integer)"),
            ],
        };
        let least = if style == Method { 2 } else { members.len().min(2) };
        let main = std::mem::take(&mut self.scope);
        for (namespace, flags) in &members[..self.rng.usize(least..=members.len())] {
            self.member(&mut family, &name, namespace, flags);
        }
        if style == Recursive || self.has(Topic::Rebinding) && family.rebinding().is_some() {
            let flags = if style == Method { ":method :nsentry" } else { "" };
            self.member(&mut family, &twin, "", flags);
        }
        self.scope = main;
        if style == Recursive {
            family.cost <<= MAX_DEPTH + 1;
        }
        self.families.push(family);
    }

    fn member(&mut self, family: &mut Family, name: &str, namespace: &str, flags: &str) {
        let budget = if family.style == Style::Recursive { 4 } else { self.pick(&[2, 8, 30, 60]) };
        self.scope = Scope::new(name, budget);
        if family.style == Style::Method {
            self.scope.variables.push((Sort::Object, "self".into()));
        }
        let cost = if family.style == Style::Closure {
            self.closure_maker(&family.signature)
        } else {
            self.receive(&family.signature);
            self.scope.is_coroutine = family.style == Style::Coroutine;
            match family.style {
                Style::Recursive => self.recursion(family),
                Style::Coroutine => {
                    let values = self.returned_values();
                    self.expand(&format!("@L1: ; @X ; .yield ({values}) ; {{|@X}} ; goto @L1"));
                }
                _ => self.body(),
            }
            self.scope.cost
        };
        family.cost = family.cost.max(cost + 1);
        self.end_sub(namespace, flags);
    }

    fn body(&mut self) {
        // Short subs are the ones that get inlined.
        self.scope.nesting = if self.scope.budget < 10 { 2 } else { 0 };
        self.block();
        self.leave();
    }

    fn recursion(&mut self, family: &Family) {
        self.scope.nesting = 2;
        let (base, smaller) = (self.fresh("L"), self.fresh("$I"));
        self.expand(&format!("if @C <= 0 goto {base} ; {smaller} = @C - 1"));
        for is_last in [false, true] {
            let callee = format!("{}{{||_twin}}", family.name);
            let is_tail = is_last && self.one_in(2);
            self.part(|this| this.invoke(&callee, &family.signature, Some(&smaller), is_tail));
            self.expand("{|@X}");
        }
        self.leave();
        self.expand(&format!("{base}: ; {{|@X}}"));
        self.leave();
    }

    fn closure_maker(&mut self, signature: &Signature) -> u32 {
        self.receive(&Signature { parameters: vec![(Sort::Int, Passing::Plain)], results: vec![] });
        let (inner, cost) = self.inner_sub(signature);
        let closure = self.fresh("$P");
        self.expand(&format!(".const 'Sub' @P1 = '{inner}' ; {closure} = newclosure @P1"));
        self.part(Self::use_lexical);
        self.expand(&format!(".return ({closure})"));
        cost
    }

    /// Writes a sub that sees the current one's lexicals, and gives its name and cost.
    fn inner_sub(&mut self, signature: &Signature) -> (String, u32) {
        self.lexical();
        let name = self.fresh("inner");
        let outer_id = self.scope.id.get_or_insert(format!("around_{name}")).clone();
        let mut inner = Scope::new(&name, self.scope.allowance().min(12));
        inner.lexicals = self.scope.lexicals.clone();
        let outer = std::mem::replace(&mut self.scope, inner);
        self.scope.id = Some(name.clone());
        self.receive(signature);
        self.part(Self::use_lexical);
        self.body();
        let cost = self.scope.cost + 1;
        let text = self.take_sub("", &format!(":outer('{outer_id}')"));
        self.scope = outer;
        self.scope.inner_subs.append(text);
        (name, cost)
    }

    /// A nested block, called as compilers of other languages do.
    pub(super) fn inner_block(&mut self) {
        let signature = self.signature();
        let ((inner, cost), block) = (self.inner_sub(&signature), self.fresh("$P"));
        self.scope.cost += cost * self.scope.repeats;
        self.expand(&format!(
            ".const 'Sub' @P1 = '{inner}' ; \
             {{capture_lex @P1 ; {block} = @P1|{block} = newclosure @P1|{block} = @P1}}"
        ));
        self.invoke(&block, &signature, None, false);
    }

    pub(super) fn vtable_overrides(&mut self) {
        let main = std::mem::take(&mut self.scope);
        let overrides: [(&str, &[Sort], Sort); 5] = [
            ("get_integer", &[], Sort::Int),
            ("get_string", &[], Sort::Str),
            ("get_bool", &[], Sort::Int),
            ("get_integer_keyed_int", &[Sort::Int], Sort::Int),
            ("add", &[Sort::Box, Sort::Box], Sort::Box),
        ];
        // An override that used objects could reach itself.
        let topics = self.topics.clone();
        self.topics.retain(|topic| *topic != Topic::Objects);
        for (name, parameters, result) in overrides {
            for class in ["'A'", "'B'"] {
                self.scope = Scope::new(name, 0);
                let parameters = parameters.iter().map(|sort| (*sort, Passing::Plain)).collect();
                self.receive(&Signature { parameters, results: vec![result] });
                // The last operand of `add` is only a place for the result, and may be null.
                self.scope.variables.truncate(1);
                let value = self.variable(result);
                self.scope.nesting = 5;
                self.expand(&format!(
                    "@P1 = getattribute self, '{{x|y}}' ; {value} = @P1 ; {{||@X}} ; .return ({value})"
                ));
                self.end_sub(class, ":vtable");
            }
        }
        (self.scope, self.topics) = (main, topics);
    }
}
