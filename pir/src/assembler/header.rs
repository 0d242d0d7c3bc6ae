//! The line that starts a sub, with its flags.

use super::{Assembler, body::OpenSub, calls::Item, values::Value};
use crate::Syntax;
use crate::diagnostic::{Checked, problem};
use crate::names::Name;
use crate::sources::Place;
use crate::token::{Kind, Quoted};
use conure_pbc::{Annotation, Code, ConstantId, MultiType, Sub, SubFlags, SubId, SubNames, Type};

/// The longest chain of `:outer` subs.
const NESTING_LIMIT: usize = 1000;

const FLAGS: &str = "main load init immediate postcomp anon lex method vtable multi outer subid \
    nsentry instanceof tag";

/// A flag that may be absent, bare (it then takes the sub's name), or given a name.
type NameFlag = Option<Option<Quoted>>;

#[derive(Default)]
struct Header {
    name: Option<Quoted>,
    flags: SubFlags,
    tags: Vec<ConstantId>,
    method: NameFlag,
    vtable: NameFlag,
    nsentry: NameFlag,
    subid: Option<Quoted>,
    instance_of: Option<Quoted>,
    multi: Option<Vec<MultiType>>,
    outer: Option<SubId>,
}

impl Assembler<'_> {
    /// `.sub name flags`. The sub is opened even if the line is wrong, so that its body is checked.
    pub(super) fn pir_header(&mut self) -> Checked {
        self.close_unended_sub();
        self.advance();
        let mut header = Header::default();
        let read = self.sub_name().and_then(|name| {
            header.name = Some(name);
            self.sub_flags(&mut header)
        });
        let opened = self.open_sub(header);
        read.and(opened).and_then(|()| self.end_of_line())
    }

    /// `.pcc_sub flags name:`
    pub(super) fn pasm_header(&mut self) -> Checked {
        self.close_unended_sub();
        self.advance();
        let mut header = Header::default();
        let read = self.sub_flags(&mut header).and_then(|()| match self.peek() {
            Kind::Label(name) => {
                header.name = Some(self.quote(name));
                Ok(())
            }
            _ => Err(self.expected("the sub's name and a colon")),
        });
        read.and(self.open_sub(header))
    }

    /// Holds the PASM that comes before any `.pcc_sub`.
    pub(super) fn open_nameless_sub(&mut self) {
        let flags = SubFlags { anon: true, ..SubFlags::default() };
        if let Err(problem) = self.open_sub(Header { flags, ..Header::default() }) {
            self.input.problems.report(problem);
        }
    }

    fn sub_name(&mut self) -> Checked<Quoted> {
        if let Kind::Str(_) = self.peek() {
            return self.string();
        }
        self.word("the name of a sub").map(|name| self.quote(name))
    }

    fn sub_flags(&mut self, header: &mut Header) -> Checked {
        while let Kind::Flag(flag) = self.peek() {
            let place = self.advance().place;
            match self.text(flag) {
                "main" => header.flags.main = true,
                "anon" => header.flags.anon = true,
                "immediate" => header.flags.immediate = true,
                "postcomp" => header.flags.postcomp = true,
                "lex" => header.flags.lex = true,
                "load" | "init" => header.tags.push(self.name_constant(flag)),
                "method" => header.method = Some(self.string_in_parentheses()?),
                "vtable" => header.vtable = Some(self.string_in_parentheses()?),
                "nsentry" => header.nsentry = Some(self.string_in_parentheses()?),
                "subid" => header.subid = self.string_in_parentheses()?,
                "instanceof" => header.instance_of = self.string_in_parentheses()?,
                "outer" => {
                    header.outer = self.outer()?;
                    header.flags.outer_is_compiler = header.outer.is_none();
                }
                "tag" => {
                    self.expect(b'(')?;
                    self.list(b',', b')', |this| {
                        this.string().map(|tag| header.tags.push(this.string_constant(tag)))
                    })?;
                }
                "multi" => {
                    self.expect(b'(')?;
                    let types = header.multi.insert(Vec::new());
                    self.list(b',', b')', |this| this.multi_type().map(|ty| types.push(ty)))?;
                }
                other => {
                    let message = format!("syntax error: ':{other}' is not a flag of subs");
                    return Err(problem(place, message).suggest(other, FLAGS.split(' ')));
                }
            }
        }
        Ok(())
    }

    /// `None` is the running sub that asked for this assembly.
    fn outer(&mut self) -> Checked<Option<SubId>> {
        self.expect(b'(')?;
        let place = self.place();
        let name = self.sub_name()?.chars;
        self.expect(b')')?;
        let Some(outer) = self.binder.index.named(name) else {
            if self.input.host.is_compiling_sub(&self.input.names[name]) {
                return Ok(None);
            }
            return Err(problem(place, format!("Undefined :outer sub '{}'.", self.text(name)))
                .help("an outer sub must come earlier in the same file"));
        };
        if self.binder.index.scopes(outer).count() == NESTING_LIMIT {
            return Err(problem(
                place,
                format!("subs nest deeper than the limit of {NESTING_LIMIT}"),
            ));
        }
        Ok(Some(outer))
    }

    fn multi_type(&mut self) -> Checked<MultiType> {
        let place = self.place();
        if self.peek() == Kind::Mark(b'[') {
            return self.class_key(place).map(MultiType::Class);
        }
        if let Some(ty) = self.eat_type() {
            return Ok(MultiType::Native(ty));
        }
        let name = self.sub_name().map_err(|_| self.expected("a type"))?;
        Ok(match self.text(name.chars) {
            "_" => MultiType::Any,
            _ => MultiType::Class(self.string_constant(name)),
        })
    }

    fn class_key(&mut self, place: Place) -> Checked<ConstantId> {
        let parts: Vec<Item> =
            self.path()?.into_iter().map(|part| Item::plain(Value::Str(part), place)).collect();
        let key = self.constant_key(&parts).filter(|_| !parts.is_empty());
        key.ok_or_else(|| problem(place, "syntax error: this key names no class"))
    }

    fn open_sub(&mut self, header: Header) -> Checked {
        let name = header.name.unwrap_or_else(|| {
            let empty = self.input.names.intern("");
            self.quote(empty)
        });
        let subid = header.subid.unwrap_or(name);
        let named = |flag: NameFlag| flag.map(|given| given.unwrap_or(name));
        let (method, vtable) = (named(header.method), named(header.vtable));
        let has_self = method.is_some() || vtable.is_some();
        let is_listed = !has_self || header.multi.is_some();
        let nsentry = named(header.nsentry).or(is_listed.then_some(name));

        let path: Vec<Name> = self.namespace.iter().map(|part| part.chars).collect();
        self.binder.index.push(SubNames {
            name: name.chars,
            subid: subid.chars,
            hll: self.hll,
            namespace: &path,
            multi: header.multi.is_some(),
            outer: header.outer,
        });
        let in_force = self.annotations.entries().iter();
        let annotations =
            in_force.map(|&(_, (key, value))| Annotation { from: 0, key, value }).collect();
        let sub = Sub {
            name: self.string_constant(name),
            subid: self.string_constant(subid),
            hll: self.name_constant(self.hll),
            hll_name: self.name_constant(self.hll_name),
            namespace: (0..path.len()).map(|at| self.string_constant(self.namespace[at])).collect(),
            flags: header.flags,
            tags: header.tags,
            method: method.map(|name| self.string_constant(name)),
            vtable: vtable.map(|name| self.string_constant(name)),
            nsentry: nsentry.filter(|_| !header.flags.anon).map(|name| self.string_constant(name)),
            multi: header.multi,
            outer: header.outer,
            instance_of: header.instance_of.map(|name| self.string_constant(name)),
            result: None,
            lexicals: Vec::new(),
            registers: [0; 4],
            code: Code::default(),
            lines: Vec::new(),
            annotations,
            variables: Vec::new(),
        };
        let (header, params) = (self.statement, self.new_items());
        self.open = Some(OpenSub {
            sub,
            header,
            has_implicit_self: false,
            params,
            block: None,
            reachable: true,
        });

        if has_self && self.syntax == Syntax::Pir {
            let name = self.input.names.intern("self");
            let invocant =
                Item::plain(Value::Register(self.declare(name, Type::Pmc, header)?), header);
            self.body().has_implicit_self = true;
            self.body().params.push(invocant);
        }
        match vtable.map(|entry| self.text(entry.chars)) {
            Some(entry) if !conure_pbc::VTABLE_ENTRIES.split(' ').any(|known| known == entry) => {
                let message = format!("'{entry}' is not a vtable, but was used with :vtable.");
                Err(problem(header, message).suggest(entry, conure_pbc::VTABLE_ENTRIES.split(' ')))
            }
            _ => Ok(()),
        }
    }
}
