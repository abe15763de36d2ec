//! Runs as a tidy table: a row for each step, with its settings and its figures.

use std::collections::BTreeSet;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};
use serde_json::{Map, Value, json};

use super::finished::Finished;
use crate::view::sheet::Sheet;
use crate::work::{ELO, Quantity, Summary};

pub(crate) const STEPS: &str = "steps";
const AVERAGES: &str = "averages";
/// What a summary says of itself, and not of the step.
const ABOUT_THE_SUMMARY: [&str; 6] =
    ["format", "corrections", "signature", "name", "kind", "edition"];
/// A step with more has them in a list of its own.
const MOST_QUANTITIES: usize = 8;
const LONGEST_NUMBER_LIST: usize = 8;
/// A page has no room for every column. It gets these settings and any that vary,
const MAIN_SETTINGS: [&str; 8] =
    ["step", "players", "set", "nodes", "soft_nodes", "depth", "tc", "odds"];
/// and then these figures and the headline ones.
const MAIN_FIGURES: [&str; 15] = [
    "games",
    "positions",
    "wins",
    "draws",
    "losses",
    "elo",
    "elo_low",
    "elo_high",
    "verdict",
    "total.elo",
    "total.elo_low",
    "total.elo_high",
    "verify.elo",
    "verify.elo_low",
    "verify.elo_high",
];

#[derive(Default)]
struct Row {
    cells: Map<String, Value>,
    /// The columns that say what was run, and those that hold its headline figures.
    settings: Vec<String>,
    headline: Vec<String>,
}

pub(crate) struct Tidy {
    pub(crate) sheet: Sheet,
    /// The columns that a page has room for.
    pub(crate) essential: Vec<String>,
    /// What else could have a row each.
    pub(crate) lists: BTreeSet<String>,
}

/// With a row for each of the `items`: steps, the averages of grids, or a list in the steps' summaries.
pub(crate) fn of(folders: &[impl AsRef<Path>], items: &str) -> Result<Tidy> {
    let (mut rows, mut lists) = (Vec::new(), BTreeSet::new());
    for run in Finished::read_all(folders)? {
        lists.extend(run.found.grids.first().map(|_| AVERAGES.to_owned()));
        rows.extend(averages(&run).filter(|_| items == AVERAGES));
        for (index, summary) in run.found.steps.iter().enumerate().take(run.experiment.steps.len())
        {
            let Value::Object(figures) = json!(summary) else { continue };
            lists.extend(figures.iter().filter(|it| it.1[0].is_object()).map(|it| it.0.clone()));
            if items == STEPS {
                rows.push(Row::of_step(&run, index).with_figures(figures, summary));
            } else if let Some(Value::Array(list)) = figures.get(items) {
                let objects = list.iter().filter(|it| it.is_object());
                rows.extend(objects.map(|it| Row::of_step(&run, index).with_item(it)));
            }
        }
    }
    if rows.is_empty() {
        return Err(Diagnostic::unknown(
            "list",
            items,
            lists.iter().map(|it| &it[..]).chain([STEPS]),
        ));
    }
    let whole = Sheet::new(rows.iter().map(|row| &row.cells));
    let is_setting = |column: &String| rows.iter().any(|row| row.settings.contains(column));
    let (settings, figures): (Vec<String>, Vec<_>) =
        whole.columns().iter().cloned().partition(is_setting);
    let sheet = whole.select(&[&settings[..], &figures].concat())?;
    Ok(Tidy { essential: essential(&rows, &settings, &sheet), sheet, lists })
}

fn essential(rows: &[Row], settings: &[String], sheet: &Sheet) -> Vec<String> {
    // A step that lacks a setting differs from one of its kind that has it.
    let varies = |column: &String| {
        let kind = |row: &Row| row.cells.get("kind").map(ToString::to_string);
        let having = rows.iter().filter(|row| row.cells.contains_key(column));
        let kinds: BTreeSet<_> = having.map(kind).collect();
        let alike = rows.iter().filter(|row| kinds.contains(&kind(row)));
        let mut cells = alike.map(|row| row.cells.get(column));
        cells.next().is_some_and(|first| cells.any(|it| it != first))
    };
    let settings = settings.iter().filter(|it| MAIN_SETTINGS.contains(&&it[..]) || varies(it));
    let figures =
        MAIN_FIGURES.iter().filter_map(|main| sheet.columns().iter().find(|it| it == main));
    let is_headline = |column: &&String| rows.iter().any(|row| row.headline.contains(column));
    // A list's items are named before their figures.
    let (names, rest): (Vec<_>, Vec<_>) =
        sheet.columns().iter().filter(is_headline).partition(|it| *it == "name");
    settings.chain(names).chain(figures).chain(rest).cloned().collect()
}

fn averages(run: &Finished) -> impl Iterator<Item = Row> {
    let rows = run.found.grids.iter().flat_map(|grid| grid.rows.iter().map(move |row| (grid, row)));
    rows.flat_map(move |(grid, row)| {
        row.figures.iter().map(move |figure| {
            let mut cells = Row::default();
            cells.add_settings(&json!({ "run": run.name, "step": grid.name }));
            cells.add_settings(&json!(row.values));
            cells.add_settings(&json!({ "seeds": row.steps.len() }));
            cells.with_item(&json!(figure))
        })
    })
}

impl Row {
    fn of_step(run: &Finished, index: usize) -> Self {
        let (step, experiment) = (&run.experiment.steps[index], &run.experiment);
        let mut row = Self::default();
        row.add_settings(&json!({ "run": run.name, "step": step.name }));
        if let Some(cell) = &step.cell {
            row.add_settings(&json!({ "grid": cell.grid }));
            row.add_settings(&json!(cell.values));
        }
        row.add_settings(&json!(step.task));
        // A cell that follows a grid has the seed of its replicate already.
        row.cells.entry("seed").or_insert(experiment.seed_of(index).into());
        row.add_settings(&json!({ "edition": experiment.setup.edition }));
        row.settings.extend(experiment.is_one_step().then(|| "seed".into()));
        row
    }

    fn add_settings(&mut self, settings: &Value) {
        for (column, value) in flattened("", settings) {
            self.settings.push(column.clone());
            // A `{word}` of a grid may also be the name of a setting.
            if let Some(of_grid) =
                self.cells.insert(column.clone(), value.clone()).filter(|it| *it != value)
            {
                self.add_settings(&json!({ "grid": { column: of_grid } }));
            }
        }
    }

    /// A setting of the same name stays, as `asked.NAME`, if the figure turned out otherwise.
    fn add_figure(&mut self, column: String, value: Value) {
        let asked = self.cells.insert(column.clone(), value.clone()).filter(|it| *it != value);
        self.cells.extend(asked.map(|asked| (format!("asked.{column}"), asked)));
    }

    fn with_figures(mut self, figures: Map<String, Value>, summary: &Summary) -> Self {
        for (column, value) in flattened("", &figures.into()) {
            if !ABOUT_THE_SUMMARY.contains(&column.trim_start_matches("verify.")) {
                self.add_figure(column, value);
            }
        }
        let own = Some(summary.findings.quantities()).filter(|it| it.len() <= MOST_QUANTITIES);
        for Quantity { name, value, low, high, .. } in
            own.into_iter().flatten().filter(|it| it.name != ELO)
        {
            for (end, figure) in [("", value), ("_low", low), ("_high", high)] {
                self.headline.push(format!("{name}{end}"));
                self.add_figure(format!("{name}{end}"), figure.into());
            }
        }
        self
    }

    fn with_item(mut self, item: &Value) -> Self {
        for (column, value) in flattened("", item) {
            self.headline.push(column.clone());
            self.add_figure(column, value);
        }
        self
    }
}

/// The cells in `value`. A key within a key follows it after a dot, and a plain list is one text.
fn flattened(path: &str, value: &Value) -> Vec<(String, Value)> {
    let cell = match value {
        Value::Object(keys) => {
            let under =
                |key: &String| if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
            return keys.iter().flat_map(|(key, value)| flattened(&under(key), value)).collect();
        }
        Value::Null => None,
        Value::Array(items) => {
            let text = |item: &Value| match item {
                Value::String(text) => Some(text.clone()),
                Value::Number(number) if items.len() <= LONGEST_NUMBER_LIST => {
                    Some(number.to_string())
                }
                _ => None,
            };
            let texts: Option<Vec<String>> = items.iter().map(text).collect();
            texts.filter(|it| !it.is_empty()).map(|it| it.join("; ").into())
        }
        scalar => Some(scalar.clone()),
    };
    cell.map(|cell| (path.to_owned(), cell)).into_iter().collect()
}
