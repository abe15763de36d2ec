//! Writing a set so that it is as readable as a typed one, and reads back the same.

use super::{Choice, FORMAT, PHASES, Set};
use crate::eval::{Shape, Term};
use crate::search::Field;

impl Set {
    /// The whole set as TOML, with nothing left to `extends` or to defaults. With `keys`, it is
    /// the table at that path in a larger file.
    pub fn to_toml(&self, keys: &[&str]) -> String {
        let path: Vec<String> = keys.iter().map(|key| quote_key(key)).collect();
        let header =
            |table: &str| format!("\n[{}]\n", [&path[..], &[table.into()]].concat().join("."));

        let mut text = match path[..] {
            [] => format!("format = {FORMAT}\n"),
            _ => format!("[{}]\n", path.join(".")),
        };
        if !self.description.is_empty() {
            text += &format!("description = {}\n", toml::Value::from(self.description.as_str()));
        }
        text += &format!("points_per_pawn = {}\n", self.points_per_pawn);
        let routine = format!("mating_routine = {}", self.has_mating_routine);
        text +=
            &commented(&routine, "Against a bare king, replace the terms by a drive to the edge");

        let mut current_group = "";
        for (term, choice) in self.chosen() {
            let (group, _) = term.group_and_key();
            if std::mem::replace(&mut current_group, group) != group {
                text += &header(group);
            }
            text += &write_term(term, choice);
        }

        text += &header("stage");
        text += &toml::to_string(&self.stage).expect("a stage formula is a table of integers");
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

fn quote_key(key: &str) -> String {
    let is_bare = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_bare && !key.is_empty() { key.to_owned() } else { toml::Value::from(key).to_string() }
}

fn commented(line: &str, comment: &str) -> String {
    format!("{line:<30} # {}\n", comment.trim())
}

fn write_term(term: Term, choice: &Choice) -> String {
    let (_, key) = term.group_and_key();
    let tables: Vec<String> = choice.tables.iter().map(|table| write_table(term, table)).collect();
    let mut parts: Vec<(&str, &str)> = match &tables[..] {
        [whole_game] => vec![("weight", whole_game)],
        phases => PHASES.into_iter().zip(phases.iter().map(String::as_str)).collect(),
    };
    if choice.is_fixed {
        parts.push(("fixed", "true"));
    }
    let lines = parts.iter().map(|(part, value)| format!("{part} = {value}"));
    let is_short = choice.tables.iter().all(|table| table.len() == 1);
    let text = match parts[..] {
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

fn write_table(term: Term, table: &[f64]) -> String {
    // Adding zero turns -0 into 0.
    let numbers: Vec<String> = table.iter().map(|number| (number + 0.0).to_string()).collect();
    match &numbers[..] {
        [single] => single.clone(),
        _ if term.shape() == Shape::Squares => {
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
