//! Reading `[define]` and `[custom]`.

use toml::de::{DeTable, DeValue};

use super::read::Value;
use super::read_term::TermReader;
use super::{Custom, Set};
use crate::catalogue::custom::{self, Flaw, Index, MOST_TERMS, Origin, Rule};
use crate::catalogue::{Shape, Term};
use crate::input::{Diagnostic, Result, Source};

/// The keys that say what a custom term counts. The others give its weights, as for any term.
pub(super) const RULE_KEYS: [&str; 4] = ["squares", "when", "by", "description"];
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
        let keys = value.get_ref().as_table();
        let text = |name: &str| {
            keys.and_then(|keys| keys.get(name)).map(|it| source.get::<String>(it)).transpose()
        };
        let old = inherited.as_ref();
        let old_shape = old.map(|old| old.rule.shape);
        let by =
            keys.and_then(|keys| keys.get("by")).map(|it| source.get::<Index>(it)).transpose()?;
        let by = by.or(old_shape.map(Index::of)).unwrap_or_default();
        let kept_length =
            old_shape.filter(|shape| matches!(shape, Shape::Counts(..))).map(Shape::slots);
        let shape = by.shape(list_length(value).or(kept_length).unwrap_or(USUAL_COUNTS));

        let reader = TermReader {
            source,
            term: &Term::custom(0, &key, "", shape),
            largest: self.largest_weight(),
            other_keys: &RULE_KEYS,
        };
        let Some(choice) = reader
            .read(value, old.filter(|_| old_shape == Some(shape)).map(|old| old.choice.clone()))?
        else {
            return Ok(None);
        };
        let squares =
            text("squares")?.or(old.map(|old| old.rule.squares.clone())).ok_or_else(|| {
                let cure = "add a line such as `squares = \"own.knights & centre\"`";
                source.blame(
                    value.span(),
                    Diagnostic::new(format!("`custom.{key}` does not say what it counts"), cure),
                )
            })?;
        let when = text("when")?
            .or(old.and_then(|old| old.rule.when.clone()))
            .filter(|when| !when.trim().is_empty());
        let description =
            text("description")?.or(old.map(|old| old.description.clone())).unwrap_or_default();
        Ok(Some(Custom { key, description, rule: Rule { squares, when, shape }, choice }))
    }

    /// Compiles the custom terms, once `table` has been laid over the set.
    pub(super) fn compile_customs(&mut self, source: &Source, table: &DeTable<'_>) -> Result<()> {
        let rules: Vec<&Rule> = self.customs.iter().map(|custom| &custom.rule).collect();
        self.program = custom::compile(&self.definitions, &rules)
            .map_err(|flaw| self.place(*flaw, source, table))?;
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
            Some(Origin::Squares(index)) => vec!["custom", &self.customs[*index].key, "squares"],
            Some(Origin::When(index)) => vec!["custom", &self.customs[*index].key, "when"],
            None => Vec::new(),
        };
        let (mut keys, mut value) = (Some(table), None);
        for name in &path {
            value = keys
                .and_then(|keys| keys.iter().find(|it| it.0.get_ref().eq_ignore_ascii_case(name)))
                .map(|it| it.1);
            keys = value.and_then(|value| value.get_ref().as_table());
        }
        let Some((value, text)) = value.and_then(|value| Some((value, value.get_ref().as_str()?)))
        else {
            // It is inherited, and something here has changed its meaning.
            let here = table.get("define").or(table.get("custom")).map(|it| it.span());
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
