//! Writing a set so that it is as readable as a typed one, and reads back the same.

use super::{Choice, Custom, FORMAT, PHASES, Set};
use crate::catalogue::custom::{By, Group, Key};
use crate::catalogue::{Shape, Term};
use crate::settings::Field;

impl Set {
    /// The whole set as TOML, with nothing left to `extends` or to defaults. With `keys`, it is
    /// the table at that path in a larger file.
    ///
    /// It names its edition, so that a setting which a later edition adds stays off.
    pub fn to_toml(&self, keys: &[&str]) -> String {
        let path: Vec<String> = keys.iter().map(|key| quote_key(key)).collect();
        let header =
            |table: &str| format!("\n[{}]\n", [&path[..], &[table.into()]].concat().join("."));

        let mut text = match path[..] {
            [] => format!("format = {FORMAT}\n"),
            _ => format!("[{}]\n", path.join(".")),
        };
        text += &format!("edition = {}\n", self.origin.edition);
        if !self.description.is_empty() {
            text += &format!("description = {}\n", toml::Value::from(self.description.as_str()));
        }
        text += &format!("points_per_pawn = {}\n", self.points_per_pawn);
        let routine = format!("mating_routine = {}", self.has_mating_routine);
        text += &commented(
            &routine,
            "Against a bare king, use a mop-up evaluation in place of the terms",
        );

        let (mut current_group, built_in) = (String::new(), self.choices.iter().flatten().count());
        for (term, choice) in self.chosen().take(built_in) {
            let (group, _) = term.group_and_key();
            if std::mem::replace(&mut current_group, group.to_owned()) != group {
                text += &header(group);
            }
            text += &write_term(&term, choice);
        }
        if !self.definitions.is_empty() {
            text += &header("define");
            text += &toml::to_string(&self.definitions).expect("definitions are a table of text");
        }
        for custom in &self.customs {
            text += &header(&format!("custom.{}", quote_key(&custom.key)));
            text += &write_custom(custom);
        }

        text += &header("stage");
        text += &toml::to_string(&self.phase).expect("a phase formula is a table of integers");
        text += &header("search");
        for setting in self.search.clone().fields() {
            let value = match setting.field {
                Field::Switch(switch) => switch.to_string(),
                Field::Clock(policy) => {
                    toml::Value::try_from(*policy).expect("it is a word").to_string()
                }
                Field::Number(number, _) => number.to_string(),
            };
            text += &commented(&format!("{} = {value}", setting.name), setting.description);
        }
        text
    }
}

pub(super) fn quote_key(key: &str) -> String {
    let is_bare = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_bare && !key.is_empty() { key.to_owned() } else { toml::Value::from(key).to_string() }
}

fn commented(line: &str, comment: &str) -> String {
    format!("{line:<30} # {}\n", comment.trim())
}

fn write_custom(Custom { description, rule, choice, .. }: &Custom) -> String {
    let by = Some(By::of(rule.shape)).filter(|&by| by != By::Nothing && !rule.has(Key::Index));
    let group = Some(rule.group).filter(|&group| group != Group::None);
    let description =
        ("description", (!description.is_empty()).then(|| description.as_str().into()));
    let expressions =
        rule.expressions.iter().map(|(key, it)| (key.name(), Some(it.as_str().into())));
    let keys = [description].into_iter().chain(expressions).chain([
        ("by", by.and_then(|by| toml::Value::try_from(by).ok())),
        ("group", group.and_then(|group| toml::Value::try_from(group).ok())),
    ]);
    let keys = keys.filter_map(|(key, value)| Some((key, value?.to_string())));
    keys.chain(parts(rule.shape, choice)).map(|(key, value)| format!("{key} = {value}\n")).collect()
}

/// The keys that give a term's weights.
fn parts(shape: Shape, choice: &Choice) -> Vec<(&'static str, String)> {
    let names = if choice.tables.len() == 1 { &["weight"][..] } else { &PHASES };
    let tables = choice.tables.iter().map(|table| write_table(shape, table));
    names
        .iter()
        .copied()
        .zip(tables)
        .chain(choice.is_fixed.then(|| ("fixed", "true".into())))
        .collect()
}

fn write_term(term: &Term, choice: &Choice) -> String {
    let ((_, key), parts) = (term.group_and_key(), parts(term.shape, choice));
    let lines = parts.iter().map(|(part, value)| format!("{part} = {value}"));
    let is_short = choice.tables.iter().all(|table| table.len() == 1);
    let text = match &parts[..] {
        [(_, value)] => format!("{key} = {value}"),
        _ if is_short => format!("{key} = {{ {} }}", lines.collect::<Vec<_>>().join(", ")),
        _ => lines.map(|line| format!("{key}.{line}")).collect::<Vec<_>>().join("\n"),
    };
    if is_short {
        commented(&text, term.description())
    } else {
        format!("# {}\n{text}\n", term.description())
    }
}

fn write_table(shape: Shape, table: &[f64]) -> String {
    // Adding zero turns -0 into 0.
    let numbers: Vec<String> = table.iter().map(|number| (number + 0.0).to_string()).collect();
    match &numbers[..] {
        [single] => single.clone(),
        _ if shape == Shape::Squares => {
            let width = numbers.iter().map(String::len).max().unwrap_or(0);
            let row = |(rank, row): (usize, &[String])| {
                let cells: Vec<String> = row.iter().map(|cell| format!("{cell:>width$}")).collect();
                format!("    [{}], # {}\n", cells.join(", "), rank + 1)
            };
            let rows: String =
                numbers.chunks(numbers.len() / 8).enumerate().rev().map(row).collect();
            format!("[\n{rows}]")
        }
        _ => format!("[{}]", numbers.join(", ")),
    }
}
