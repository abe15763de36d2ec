//! Reading `[define]` and `[custom]`.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};

use super::read::Value;
use super::read_term::TermReader;
use super::{Choice, Custom, Set, SharedNative};
use crate::catalogue::custom::{self, By, Flaw, Key, MOST_TERMS, Origin, Rule};
use crate::catalogue::{Shape, Term};
use crate::edition::Edition;
use crate::input::{Diagnostic, Result, Source};

/// The keys that say what a custom term counts. The others give its weights, as for any term.
const RULE_KEYS: [&str; 8] =
    ["each", "squares", "when", "index", "value", "by", "group", "description"];
const MOST_DEFINITIONS: usize = 200;
/// The cells of a table by count that no list gives a length.
const USUAL_COUNTS: usize = 9;

impl Set {
    pub(super) fn overlay_definitions(
        &mut self,
        source: &Source,
        table: &DeTable<'_>,
    ) -> Result<()> {
        for (key, value) in table {
            let name =
                checked_name(key.get_ref()).map_err(|fault| source.blame(key.span(), fault))?;
            let (cause, cure) = match () {
                () if custom::is_reserved(&name) => {
                    (format!("`{name}` already has a meaning"), "choose another name")
                }
                () if self.definitions.len() >= MOST_DEFINITIONS
                    && !self.definitions.contains_key(&name) =>
                {
                    (format!("a set may have {MOST_DEFINITIONS} definitions"), "use fewer")
                }
                () => {
                    self.definitions.insert(name, source.get(value)?);
                    continue;
                }
            };
            return Err(source.blame(key.span(), Diagnostic::new(cause, cure)));
        }
        Ok(())
    }

    pub(super) fn overlay_customs(&mut self, source: &Source, table: &DeTable<'_>) -> Result<()> {
        for (key, value) in table {
            let name =
                checked_name(key.get_ref()).map_err(|fault| source.blame(key.span(), fault))?;
            let place = self.customs.iter().position(|custom| custom.key == name);
            let inherited = place.map(|place| self.customs.remove(place));
            if let Some(custom) = self.read_custom(source, name, value, inherited)? {
                self.customs.insert(place.unwrap_or(self.customs.len()), custom);
            } else if place.is_none() && self.origin.edition != Edition::FIRST {
                let known = self.customs.iter().map(|custom| &custom.key);
                let fault = Diagnostic::unknown("custom term", key.get_ref(), known);
                return Err(source.blame(key.span(), fault));
            }
            if self.customs.len() > MOST_TERMS {
                let fault = Diagnostic::new(
                    format!("a set may have {MOST_TERMS} custom terms"),
                    "use fewer",
                );
                return Err(source.blame(key.span(), fault));
            }
        }
        Ok(())
    }

    fn read_custom(
        &self,
        source: &Source,
        key: String,
        value: &Value<'_>,
        inherited: Option<Custom>,
    ) -> Result<Option<Custom>> {
        let old = inherited.as_ref();
        let rule = read_rule(source, value, old.map(|old| &old.rule))?;
        let reader = TermReader {
            source,
            term: &Term::custom(&key, String::new(), rule.shape, rule.group.effect(), 0),
            largest: self.largest_weight(),
            other_keys: &RULE_KEYS,
            edition: self.origin.edition,
        };
        let old_choice = old.map(|old| match old.rule.shape == rule.shape {
            true => old.choice.clone(),
            false => Choice { tables: Vec::new(), is_fixed: old.choice.is_fixed },
        });
        let Some(choice) = reader.read(value, old_choice)? else { return Ok(None) };
        if let Some((at, cause, cure)) = contradiction(&rule) {
            let fault = Diagnostic::new(format!("`custom.{key}` {cause}"), cure);
            return Err(source.blame(entry(value, at).unwrap_or(value).span(), fault));
        }
        let description = entry(value, "description").map(|it| source.get(it)).transpose()?;
        let description = description.or(inherited.map(|old| old.description)).unwrap_or_default();
        Ok(Some(Custom { key, description, rule, choice }))
    }

    /// Compiles the custom terms, once `table` has been laid over the set.
    pub(super) fn compile_customs(&mut self, source: &Source, table: &DeTable<'_>) -> Result<()> {
        let rules: Vec<&Rule> = self.customs.iter().map(|custom| &custom.rule).collect();
        let program = custom::compile(&self.definitions, &rules, self.phase)
            .map_err(|flaw| self.place(*flaw, source, table))?;
        if program != self.program {
            (self.program, self.native) = (program, SharedNative::default());
        }
        Ok(())
    }

    fn place(
        &self,
        Flaw { diagnostic, span, origin }: Flaw,
        source: &Source,
        table: &DeTable<'_>,
    ) -> Diagnostic {
        let path = match &origin {
            Some(Origin::Definition(name)) => vec!["define", name],
            Some(Origin::Rule(index, key)) => vec!["custom", &self.customs[*index].key, key.name()],
            None => Vec::new(),
        };
        let (mut keys, mut value, mut nearest) = (Some(table), None, None);
        for name in &path {
            value = keys
                .and_then(|keys| keys.iter().find(|it| it.0.get_ref().eq_ignore_ascii_case(name)))
                .map(|it| it.1);
            keys = value.and_then(|value| value.get_ref().as_table());
            nearest = value.or(nearest);
        }
        let Some((value, text)) = value.and_then(|value| Some((value, value.get_ref().as_str()?)))
        else {
            // It is inherited, and something here has changed its meaning.
            let changed = ["define", "custom", "stage"].iter().find_map(|&key| table.get(key));
            let here =
                nearest.filter(|_| !table.contains_key("define")).or(changed).map(|it| it.span());
            return source.blame(here.unwrap_or_default(), diagnostic.within(path.join(".")));
        };
        // With escapes, the text is not in the file as it is, and all of it is marked.
        let start = source.text()[value.span()][1..]
            .find(text)
            .map(|offset| value.span().start + 1 + offset);
        source.blame(
            start.map_or(value.span(), |start| start + span.start..start + span.end),
            diagnostic,
        )
    }
}

fn entry<'a, 'i>(term: &'a Value<'i>, key: &str) -> Option<&'a Value<'i>> {
    term.get_ref().as_table()?.get(key)
}

/// What a rule becomes when the keys of `term` are laid over the `old` one.
fn read_rule(source: &Source, term: &Value<'_>, old: Option<&Rule>) -> Result<Rule> {
    let mut expressions = old.map_or_else(BTreeMap::new, |old| old.expressions.clone());
    for key in Key::ALL {
        let Some(value) = entry(term, key.name()) else { continue };
        // `value = 2` means the same as `value = "2"`.
        let text: String = match value.get_ref() {
            DeValue::Integer(_) => source.get::<i64>(value)?.to_string(),
            _ => source.get(value)?,
        };
        // An empty one takes back what was inherited.
        let was_inherited = expressions.remove(&key).is_some();
        if !(text.trim().is_empty() && (was_inherited || key == Key::When)) {
            expressions.insert(key, text);
        }
    }
    let lost_index =
        old.is_some_and(|old| old.has(Key::Index)) && !expressions.contains_key(&Key::Index);
    let old_shape = old.map(|old| old.shape).filter(|_| !lost_index);
    let by = entry(term, "by").map(|it| source.get::<By>(it)).transpose()?;
    let by = by.or(expressions.contains_key(&Key::Index).then_some(By::Count));
    let by = by.or(old_shape.map(By::of)).unwrap_or_default();
    let kept_length =
        old_shape.filter(|shape| matches!(shape, Shape::Counts(..))).map(Shape::slots);
    let shape = by.shape(list_length(term).or(kept_length).unwrap_or(USUAL_COUNTS));
    let group = entry(term, "group").map(|it| source.get(it)).transpose()?;
    Ok(Rule { expressions, shape, group: group.or(old.map(|old| old.group)).unwrap_or_default() })
}

/// If the keys of `rule` do not go together: the key to blame, the cause and the cure.
fn contradiction(rule: &Rule) -> Option<(&'static str, &'static str, &'static str)> {
    let (by, has_squares) = (By::of(rule.shape), rule.has(Key::Squares));
    Some(match by {
        _ if rule.expressions.is_empty() => (
            "squares",
            "does not say what it counts",
            "add a line such as `squares = \"own.knights & centre\"`",
        ),
        By::Count if rule.has(Key::Index) || has_squares => return None,
        By::Count => {
            ("by", "has no squares to count", "add `squares`, or pick the weight with `index`")
        }
        _ if rule.has(Key::Index) => ("by", "has both `by` and `index`", "keep one of them"),
        By::Rank | By::File | By::Square if !has_squares && !rule.has(Key::Each) => {
            ("by", "has no squares to go by", "add `squares` or `each`")
        }
        _ => return None,
    })
}

/// In lower case.
fn checked_name(name: &str) -> Result<String> {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if is_word && name.len() <= 48 {
        return Ok(name.to_lowercase());
    }
    Err(Diagnostic::new(
        format!("`{name}` cannot be a name"),
        "use up to 48 letters, digits and `_`, a letter first",
    ))
}

/// The length of the first list among a term's weights.
fn list_length(value: &Value<'_>) -> Option<usize> {
    match value.get_ref() {
        DeValue::Array(items) => Some(items.len()),
        DeValue::Table(keys) => keys.values().find_map(list_length),
        _ => None,
    }
}
