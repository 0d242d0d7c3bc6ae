//! A value as one short line. This never calls the vtable of an object, which could run PIR.

use crate::prelude::*;
use conure_pbc::num_literal;

const ITEMS_SHOWN: usize = 10;
const CHARS_SHOWN: usize = 200;
const LEVELS_SHOWN: usize = 2;

impl Vm {
    pub(super) fn show(&mut self, value: Value) -> String {
        self.show_nested(value, 0)
    }

    fn show_nested(&mut self, value: Value, level: usize) -> String {
        match value {
            Value::Int(int) => int.to_string(),
            Value::Num(num) => num_literal(num.get()),
            Value::Str(text) if !text.is_null() => {
                let chars = text.chars();
                let start = chars.iter().take(CHARS_SHOWN).filter_map(char::from_u32);
                let rest = if text.len() > CHARS_SHOWN { "..." } else { "" };
                format!("{:?}{rest}", String::from_iter(start))
            }
            Value::Pmc(pmc) if !pmc.is_null() => self.show_pmc(pmc, level),
            _ => "null".into(),
        }
    }

    fn show_pmc(&mut self, pmc: Pmc, level: usize) -> String {
        let kind = pmc.kind().name();
        let native = pmc.int().map(Value::Int).or(pmc.num().map(Value::from));
        if let Some(value) = native.or(pmc.str().map(Value::Str)) {
            return format!("{kind}({})", self.show_nested(value, level));
        }
        if let Some(name) = pmc.as_sub().and_then(|sub| sub.name(self).ok()) {
            return format!("{kind}({})", self.show_nested(name.into(), level));
        }
        if let Some((class, attributes)) = self.class_and_attributes(pmc) {
            let entries = attributes.iter().map(|&(name, value)| (Some(name.into()), value.into()));
            return format!(
                "{class} {{{}}}",
                self.show_items(entries.collect(), attributes.len(), level)
            );
        }
        if let Some(hash) = pmc.plain_hash() {
            let mut cursor = Default::default();
            let entries = std::iter::from_fn(|| hash.next_entry(self, &mut cursor));
            let entries =
                entries.take(ITEMS_SHOWN).map(|(key, value)| (Some(key), value)).collect();
            return format!("{kind} {{{}}}", self.show_items(entries, hash.len(self), level));
        }
        macro_rules! items_if_array_of {
            ($($item:ty),*) => {
                None$(.or_else(|| pmc.array::<$item>().map(|array| {
                    let first = (0..ITEMS_SHOWN).map_while(|index| array.get(index));
                    (first.map(|item| (None, item.into())).collect(), array.len())
                })))*
            };
        }
        match items_if_array_of!(bool, i64, f64, Str, Pmc) {
            Some((items, count)) => format!("{kind} [{}]", self.show_items(items, count, level)),
            None => kind.into(),
        }
    }

    /// `first` are the first of `count` items, each with its key if it has one.
    fn show_items(
        &mut self,
        first: Vec<(Option<Value>, Value)>,
        count: usize,
        level: usize,
    ) -> String {
        let mut texts = Vec::new();
        for (key, value) in
            first.into_iter().take(if level < LEVELS_SHOWN { ITEMS_SHOWN } else { 0 })
        {
            let key = key.map(|key| self.show_nested(key, level + 1) + ": ");
            texts.push(key.unwrap_or_default() + &self.show_nested(value, level + 1));
        }
        if count > texts.len() {
            texts.push(format!("... {} more", count - texts.len()));
        }
        texts.join(", ")
    }
}
