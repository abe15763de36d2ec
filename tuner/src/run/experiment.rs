//! An experiment that is complete in itself, as a run folder stores it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, bench};
use serde::Serialize;
use serde_json::{Value, json};

use super::Draft;
use crate::arena::{PlayerSpec, Shard};
use crate::work::difference::Difference;
use crate::work::{Outputs, Setup, Step, Task, files, values_of};

/// The version of the file format that this release writes.
pub(super) const FORMAT: u32 = 1;
/// Release 1 recorded the nodes of one bench, where later ones record edition 1's signature.
const SIGNATURE_IN_RELEASE_1: u64 = 2_840_347;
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
        let steps = vec![NamedTask { name, task }];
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

    /// Its step, if it has just one, which then works in the run's own folder.
    pub(crate) fn only_step(&self) -> Option<Step> {
        let [NamedTask { name, task }] = self.steps.clone().try_into().ok()?;
        Some(Step { name, task, setup: self.setup.clone() })
    }

    /// One of several steps, which works in a subfolder.
    pub(super) fn step(&self, index: usize, outputs: &Outputs) -> Step {
        let (NamedTask { name, task }, setup) = (self.steps[index].clone(), &self.setup);
        // Each step has a seed of its own, so that no two play the same openings.
        let seed = if index == 0 { setup.seed } else { setup.seed_for("step", index as u64) };
        setup.subfolder_step(&name, task, seed, outputs)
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
        matches!(&self.steps[..], [only] if only.task.traits().is_divisible)
    }

    /// Whether running it twice is sure to give the same.
    pub(super) fn is_repeatable(&self) -> bool {
        self.setup.programs.is_empty() && !self.steps.iter().any(|step| step.task.is_clocked())
    }

    /// Whether the engine that ran it behaves as this one does in its edition.
    pub(super) fn has_our_signature(&self) -> bool {
        self.signature == Some(bench::recorded_signature(self.setup.edition))
            || self.is_of_release_1 && self.signature == Some(SIGNATURE_IN_RELEASE_1)
    }

    /// How the `stored` experiment differs from this one in more than words, if it does.
    pub(super) fn difference_from(&self, stored: &Self) -> Option<String> {
        describe_difference(stored.values(), self.values())
    }

    /// What keeps this from going on in the folder of `stored`, if anything does. It may have more
    /// games or rounds in its last step, another timeout, and an earlier step's log written anew.
    pub(super) fn conflict_with(&self, stored: &Self) -> Option<String> {
        let (mut before, mut now) = (stored.values(), self.values());
        for values in [&mut before, &mut now] {
            let inputs = values["inputs"].as_object_mut().into_iter().flatten();
            inputs.filter(|(key, _)| is_earlier_log(key)).for_each(|(_, hash)| *hash = Value::Null);
            let steps = values["step"].as_array_mut().into_iter().flatten();
            steps.for_each(|step| step["timeout"] = Value::Null);
        }
        let last = self.steps.len() - 1;
        if let Some(key) = self.steps[last].task.traits().grows_by
            && let Some(step) = before["step"].get_mut(last)
            && step[key].as_u64().zip(now["step"][last][key].as_u64()).is_some_and(|it| it.0 < it.1)
        {
            step[key] = now["step"][last][key].clone();
        }
        describe_difference(before, now)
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
    fn values(&self) -> Value {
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
    let bare =
        |PlayerSpec { set, options, .. }| PlayerSpec { set, options, ..PlayerSpec::default() };
    players.filter(|player| player.command().is_some()).map(|it| bare(it).to_string()).collect()
}

/// Whether the input of this `key` is neither a copy nor a file outside the run.
fn is_earlier_log(key: &str) -> bool {
    let path = Path::new(key);
    path.starts_with("..") && path.iter().all(|part| part != files::INPUTS)
}

fn describe_difference(mut before: Value, mut now: Value) -> Option<String> {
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
