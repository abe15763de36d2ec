//! An experiment that is complete in itself, as a run folder stores it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, bench};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Draft;
use crate::arena::{PlayerSpec, Shard};
use crate::base::words::printable;
use crate::work::difference::Difference;
use crate::work::{Outputs, Setup, Step, Task, derived_seed, files, values_of};

/// The version of the file format that this release writes.
pub(super) const FORMAT: u32 = 1;
/// The key of a grid that makes replicates.
pub(super) const SEED: &str = "seed";
/// A longer value is left out of a message.
const LONGEST_VALUE: usize = 80;

#[derive(Clone, Debug)]
pub(crate) struct Experiment {
    pub(crate) description: String,
    /// That of the engine which ran it. A typed file has none.
    pub(crate) signature: Option<u64>,
    /// Whether release 1 stored it, and so with no checksums.
    pub(super) is_of_release_1: bool,
    pub(crate) setup: Setup,
    pub(crate) steps: Vec<NamedTask>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct NamedTask {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) task: Task,
    /// In place of the one that its place gives it.
    pub(super) seed: Option<u64>,
    pub(super) cell: Option<Cell>,
}

/// A step's place in a grid.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Cell {
    /// The name of the step as it was typed.
    pub(super) grid: String,
    pub(super) values: toml::Table,
}

impl NamedTask {
    pub(super) fn new(name: String, task: Task) -> Self {
        Self { name, task, seed: None, cell: None }
    }

    pub(super) fn grid(&self) -> Option<&str> {
        self.cell.as_ref().map(|cell| &cell.grid[..])
    }
}

impl Cell {
    /// Says that `fault` is in this cell.
    pub(super) fn blame(&self, fault: Diagnostic) -> Diagnostic {
        let values = self.values.iter().map(|(key, value)| format!("{key} = {value}"));
        fault.advise(format!(
            "(in the cell with {})",
            printable(&values.collect::<Vec<_>>().join(", "))
        ))
    }

    /// Without quotes or brackets, and with this `joint` between the items of a list.
    pub(super) fn text_of(value: &toml::Value, joint: &str) -> String {
        match value {
            toml::Value::String(text) => text.clone(),
            toml::Value::Array(items) => {
                items.iter().map(|it| Self::text_of(it, joint)).collect::<Vec<_>>().join(joint)
            }
            other => other.to_string(),
        }
    }
}

/// All of `experiment.toml` but its sets.
#[derive(Serialize)]
struct Written<'a> {
    format: u32,
    edition: Edition,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    seed: u64,
    signature: u64,
    shard: Option<Shard>,
    step: &'a [NamedTask],
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    inputs: BTreeMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    programs: &'a BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    builds: &'a BTreeMap<String, String>,
}

impl From<Step> for Experiment {
    fn from(Step { name, task, setup }: Step) -> Self {
        let steps = vec![NamedTask::new(name, task)];
        Self { description: String::new(), signature: None, is_of_release_1: false, setup, steps }
    }
}

impl Experiment {
    /// The experiment that a run folder holds, taken as it is written: its inputs are not opened.
    pub(crate) fn stored_in(folder: &Path) -> Result<Self> {
        let path = folder.join(files::EXPERIMENT);
        let experiment = Draft::from_file(&path)?.as_stored()?;
        experiment.check_whole().map_err(|fault| fault.within(path.display()))?;
        Ok(experiment)
    }

    pub(crate) fn to_toml(&self) -> String {
        let mut text = toml::to_string(&self.written()).expect("an experiment has a TOML form");
        for (name, set) in &self.setup.sets {
            text.extend(["\n", &set.to_toml(&["sets", name])]);
        }
        text
    }

    /// Whether it is one step and no grid, which then works in the run's own folder.
    pub(super) fn is_one_step(&self) -> bool {
        matches!(&self.steps[..], [NamedTask { cell: None, .. }])
    }

    pub(crate) fn only_step(&self) -> Option<Step> {
        let NamedTask { name, task, .. } =
            self.steps.first().filter(|_| self.is_one_step())?.clone();
        Some(Step { name, task, setup: Setup { seed: self.seed_of(0), ..self.setup.clone() } })
    }

    /// One of several steps, which works in a subfolder.
    pub(super) fn step(&self, index: usize, outputs: &Outputs) -> Step {
        let NamedTask { name, task, .. } = self.steps[index].clone();
        self.setup.subfolder_step(&name, task, self.seed_of(index), outputs)
    }

    /// Whether the step at `index` is no cell, or the first of its grid.
    pub(super) fn begins_typed_step(&self, index: usize) -> bool {
        let grid = self.steps.get(index).and_then(NamedTask::grid);
        index == 0 || grid.is_none() || grid != self.steps[index - 1].grid()
    }

    /// Each typed step has a seed of its own, by its place, so that no two play the same openings.
    /// One that names its seed takes no place, and so can be added anywhere.
    pub(super) fn seed_of(&self, index: usize) -> u64 {
        let NamedTask { seed, cell, .. } = &self.steps[index];
        let replicate = cell.as_ref().and_then(|it| it.values.get(SEED)?.as_integer());
        let base = replicate.map_or(self.setup.seed, i64::unsigned_abs);
        let takes_place = |&at: &usize| self.begins_typed_step(at) && self.steps[at].seed.is_none();
        seed.unwrap_or_else(|| match (1..=index).filter(takes_place).count() {
            0 => base,
            place => derived_seed(base, "step", place as u64),
        })
    }

    pub(super) fn makes_log(&self, step_name: &str) -> bool {
        self.steps.iter().any(|step| step.name == step_name && step.task.traits().makes_log)
    }

    pub(super) fn makes_set(&self, step_name: &str) -> bool {
        self.steps.iter().any(|step| step.name == step_name && step.task.makes_set())
    }

    /// The commands of the outside engines that it would start, with the options that it would set.
    pub(crate) fn commands(&self) -> BTreeSet<String> {
        commands_of(self.steps.iter().flat_map(|step| step.task.players()))
    }

    /// Whether it is one step of games that can be shared out among machines.
    pub(super) fn is_divisible(&self) -> bool {
        self.is_one_step() && self.steps[0].task.traits().is_divisible
    }

    /// Whether running it twice is sure to give the same.
    pub(super) fn is_repeatable(&self) -> bool {
        self.setup.programs.is_empty() && !self.steps.iter().any(|step| step.task.is_clocked())
    }

    /// Whether the engine that ran it behaves as this one does in its edition.
    pub(super) fn has_our_signature(&self) -> bool {
        self.signature == Some(bench::recorded_signature(self.setup.edition))
            || self.is_of_release_1 && self.signature == Some(bench::SIGNATURE)
    }

    /// How the `stored` experiment differs from this one in more than words, if it does.
    pub(super) fn difference_from(&self, stored: &Self) -> Option<String> {
        describe_difference(stored.values(), self.values())
    }

    fn written(&self) -> Written<'_> {
        let Setup { edition, seed, shard, inputs, programs, builds, .. } = &self.setup;
        Written {
            format: FORMAT,
            edition: *edition,
            description: &self.description,
            seed: *seed,
            signature: bench::recorded_signature(*edition),
            shard: Some(*shard).filter(|&shard| shard != Shard::WHOLE),
            step: &self.steps,
            inputs: inputs.iter().map(|(key, input)| (&key[..], &input.hash[..])).collect(),
            programs,
            builds,
        }
    }

    /// All that bears on its results.
    pub(super) fn values(&self) -> Value {
        let mut values = json!(Written { description: "", signature: 0, ..self.written() });
        values["sets"] = self.setup.sets.iter().map(|(name, set)| (name, values_of(set))).collect();
        values
    }

    /// Refuses an experiment that names anything outside itself, as a typed or edited one may.
    fn check_whole(&self) -> Result<()> {
        let mut earlier = Self { steps: Vec::new(), ..self.clone() };
        for mut step in self.steps.iter().cloned() {
            let mut sets = step.task.sets().into_iter();
            let set =
                sets.find(|set| !self.setup.sets.contains_key(set) && !earlier.makes_set(set));
            let mut inputs = step.task.uses().inputs().into_iter().map(|(_, path)| path.clone());
            let input =
                inputs.find(|key| !self.setup.inputs.contains_key(key) && !earlier.makes_log(key));
            if let Some(missing) = set.or(input).or(step.name.is_empty().then(|| "name".into())) {
                let cure = "name a folder that a run has written";
                return Err(Diagnostic::new(format!("`{missing}` is not stored in it"), cure));
            }
            earlier.steps.push(step);
        }
        Ok(())
    }
}

pub(super) fn commands_of(players: impl Iterator<Item = PlayerSpec>) -> BTreeSet<String> {
    let bare = |PlayerSpec { set, dir, options, .. }| PlayerSpec {
        set,
        dir,
        options,
        ..PlayerSpec::default()
    };
    players.filter(|player| player.command().is_some()).map(|it| bare(it).to_string()).collect()
}

pub(super) fn describe_difference(mut before: Value, mut now: Value) -> Option<String> {
    // Builds are not known in release 1's runs, nor before the engines have been started.
    if before["builds"].is_null() || now["builds"].is_null() {
        (before["builds"], now["builds"]) = (Value::Null, Value::Null);
    }
    let gained = Difference::first(&now, &before, &|_, _, _| false);
    let gained = gained.map(|it| Difference { before: it.now, now: it.before, ..it });
    let Difference { path, before, now } =
        Difference::first(&before, &now, &|_, _, _| false).or(gained)?;
    let key = match &path[..] {
        [table, ..] if table == "programs" || table == "builds" => {
            return Some("another build of an engine".into());
        }
        [table, _, key @ ..] if table == "step" => key.join("."),
        path => path.join("."),
    };
    let line = |value: &Value| match value {
        Value::Null => Some(format!("no `{key}`")),
        value => Some(format!("`{key} = {value}`")).filter(|line| line.len() <= LONGEST_VALUE),
    };
    let lines =
        line(before).zip(line(now)).map(|(before, now)| format!("{before} in place of {now}"));
    Some(lines.unwrap_or(format!("another `{key}`")))
}
