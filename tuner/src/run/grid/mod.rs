//! What the cells of a grid show together: their figures, averaged over the seeds.

mod present;

use std::path::Path;

use counterweight::input::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Experiment;
use super::experiment::{NamedTask, SEED};
use crate::arena::PlayerSpec;
use crate::games::log::Log;
use crate::games::record::Detail;
use crate::math::stats::Replicates;
use crate::view::chart::Mark;
use crate::work::tally::Scoreboard;
use crate::work::{ELO, Quantity, Summary};

const MOST_NOTES: usize = 6;
const SCATTER: &str = "Each seed has its own players, so the intervals allow for how those differ. With \
    fewer than five seeds, that makes them wide.";
const REPEATS: &str = "Some games came again under another seed, and count once.";
const SHARED: &str = "The seeds may share their data or a bias, so an average is taken to be no surer \
    than one seed.";

#[derive(Deserialize, Serialize)]
pub(crate) struct Grid {
    pub(super) name: String,
    pub(super) rows: Vec<Row>,
    notes: Vec<String>,
}

/// The cells that differ only in their seeds.
#[derive(Deserialize, Serialize)]
pub(super) struct Row {
    pub(super) values: toml::Table,
    pub(super) steps: Vec<String>,
    pub(super) figures: Vec<Quantity>,
}

/// A cell that has been carried out.
struct Finished<'a> {
    index: usize,
    step: &'a NamedTask,
    summary: &'a Summary,
}

impl Grid {
    /// Of the grid of this `name`. `summaries` are those of the experiment's steps so far.
    pub(super) fn new(
        name: &str,
        experiment: &Experiment,
        summaries: &[Summary],
        run: &Path,
    ) -> Result<Self> {
        let mut groups: Vec<(toml::Table, Vec<Finished<'_>>)> = Vec::new();
        let mut notes: Vec<String> = Vec::new();
        for (index, (step, summary)) in experiment.steps.iter().zip(summaries).enumerate() {
            let Some(cell) = step.cell.as_ref().filter(|cell| cell.grid == name) else { continue };
            let (mut values, finished) = (cell.values.clone(), Finished { index, step, summary });
            values.retain(|key, _| key != SEED);
            match groups.iter_mut().find(|group| group.0 == values) {
                Some(group) => group.1.push(finished),
                None => groups.push((values, vec![finished])),
            }
            let own = serde_json::from_value::<Vec<String>>(json!(summary)["notes"].take());
            notes.extend(own.unwrap_or_default());
        }
        let mut methods = Vec::new();
        let row = |(values, cells): (toml::Table, Vec<Finished<'_>>)| {
            let steps = cells.iter().map(|it| it.step.name.clone()).collect();
            Ok(Row { values, steps, figures: average(&cells, experiment, run, &mut methods)? })
        };
        let rows = groups.into_iter().map(row).collect::<Result<_>>()?;
        let mut notes: Vec<String> =
            distinct(methods.iter().chain(&notes), |it| it).into_iter().cloned().collect();
        if notes.len() > MOST_NOTES {
            notes.truncate(MOST_NOTES);
            notes.push("The cells have more notes, in summary.json.".into());
        }
        Ok(Self { name: name.to_owned(), rows, notes })
    }

    pub(super) fn has(&self, step: &str) -> bool {
        self.rows.iter().any(|row| row.steps.iter().any(|it| it == step))
    }
}

/// Adds to `notes` why an interval is wider than one might expect.
fn average(
    cells: &[Finished<'_>],
    experiment: &Experiment,
    run: &Path,
    notes: &mut Vec<String>,
) -> Result<Vec<Quantity>> {
    let each: Vec<Vec<Quantity>> = cells.iter().map(|it| it.summary.quantities()).collect();
    let (task, mut uses) = (&cells[0].step.task, cells[0].step.task.clone());
    let inputs: Vec<String> = uses.uses().inputs().into_iter().map(|it| it.1.clone()).collect();
    let has_own_sets = cells
        .iter()
        .map(|it| &it.step.task)
        .any(|it| it.sets() != task.sets() || it.players() != task.players());
    let firsts = distinct(each.iter().flatten(), |it| &it.name);
    if cells.len() == 1 || firsts.is_empty() {
        return Ok(each[0].clone());
    }
    if task.traits().is_divisible && task.players().len() == 2 && !has_own_sets {
        return pooled(cells, experiment, run, notes).map(|elo| vec![elo]);
    }
    // A book or a file of data may give every seed the same evidence.
    let has_own_games = task.traits().plays_games
        && inputs.is_empty()
        && experiment.seed_of(cells[0].index) != experiment.seed_of(cells[1].index);
    let mean = |first: &Quantity| {
        let figure = |own: &Vec<Quantity>| {
            let Mark { value, low, high } = own.iter().find(|it| it.name == first.name)?.mark()?;
            Some([value, low, high])
        };
        let replicates = Replicates {
            are_independent: has_own_games && first.is_elo(),
            may_differ: has_own_sets || task.traits().makes_set && first.is_elo(),
        };
        notes.extend(replicates.may_differ.then(|| SCATTER.into()));
        notes.extend((!replicates.are_independent).then(|| SHARED.into()));
        let figures: Option<Vec<_>> = each.iter().map(figure).collect();
        let [value, low, high] = figures.map_or([None; 3], |it| replicates.mean(&it).map(Some));
        Quantity { value, low, high, ..first.clone() }
    };
    Ok(firsts.into_iter().map(mean).collect())
}

/// The same two players met in all the `cells`, so those are one match. A game that came twice counts
/// once.
fn pooled(
    cells: &[Finished<'_>],
    experiment: &Experiment,
    run: &Path,
    notes: &mut Vec<String>,
) -> Result<Quantity> {
    let names = PlayerSpec::names_of(&cells[0].step.task.players(), experiment.setup.edition);
    let mut board = Scoreboard::of(names.iter().map(String::as_str));
    for cell in cells {
        for record in Log::in_folder(&run.join(&cell.step.name)).read(Detail::Timeless)? {
            board.count_result(&record?);
        }
        board.end_log();
    }
    let results = board.duel().results;
    notes.extend((results.games() < board.games() as f64).then(|| REPEATS.into()));
    Ok(Quantity::of_elo(ELO, &results.estimate()))
}

/// The first of the `items` that have each `key`.
fn distinct<'a, T, K: PartialEq>(
    items: impl Iterator<Item = &'a T>,
    key: fn(&T) -> &K,
) -> Vec<&'a T> {
    let mut firsts: Vec<&T> = Vec::new();
    for item in items {
        firsts.extend(firsts.iter().all(|it| key(it) != key(item)).then_some(item));
    }
    firsts
}
