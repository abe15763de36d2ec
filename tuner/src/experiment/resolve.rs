//! From an experiment as it was typed to one that names nothing outside itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use counterweight::Set;
use counterweight::input::{Diagnostic, Result, Source};

use super::{AtKey, DEFAULT_SEED, DataSpec, Experiment, Fault, Input, Shard, Step, Task};
use crate::input;
use crate::store;

/// An experiment whose sets and files have not been looked for yet.
pub(crate) struct Draft {
    pub(crate) experiment: Experiment,
    /// The hashes that the file says its inputs have.
    pub(super) hashes: BTreeMap<String, String>,
    /// Where its paths start from.
    pub(super) folder: PathBuf,
    pub(super) source: Option<Source>,
}

impl Draft {
    /// The experiment that a command is shorthand for.
    pub(crate) fn of_one_step(task: Task) -> Self {
        let experiment = Experiment {
            description: String::new(),
            seed: DEFAULT_SEED,
            signature: None,
            shard: Shard::WHOLE,
            programs: BTreeMap::new(),
            steps: vec![Step { name: String::new(), task }],
            sets: BTreeMap::new(),
            inputs: BTreeMap::new(),
        };
        Self { experiment, hashes: BTreeMap::new(), folder: PathBuf::new(), source: None }
    }

    /// Names the steps, loads the sets and hashes the inputs.
    pub(crate) fn resolve(&self) -> Result<Experiment> {
        let mut resolved =
            Experiment { steps: Vec::new(), programs: BTreeMap::new(), ..self.experiment.clone() };
        for (index, step) in self.experiment.steps.iter().enumerate() {
            let mut step = step.clone();
            step.name = name(&step, &resolved).map_err(|fault| self.blame(index, "name", fault))?;
            if let Task::Improve(improving) = &mut step.task {
                improving.complete();
            }
            let sets_key = if step.task.fitting().is_some() { "set" } else { "players" };
            self.find_programs(&mut step.task, &mut resolved)
                .map_err(|fault| self.blame(index, sets_key, fault))?;
            self.load_sets(&step.task, &mut resolved)
                .map_err(|fault| self.blame(index, sets_key, fault))?;
            self.find_inputs(&mut step.task, &mut resolved)
                .map_err(|fault| self.blame(index, fault.key, fault.diagnostic))?;
            resolved.steps.push(step);
        }
        Ok(resolved)
    }

    /// As [`Experiment::commands`], with each program named as it will be found.
    pub(crate) fn commands(&self) -> BTreeSet<String> {
        let mut located = self.experiment.clone();
        let games = located.steps.iter_mut().filter_map(|step| step.task.games_mut());
        for player in games.flat_map(|games| &mut games.players) {
            if let Some(Ok(command)) = player.command().map(|it| it.located(&self.folder)) {
                player.set = command.text();
            }
        }
        located.commands()
    }

    /// Places `fault` at `key` of the step with this `index`, or else at the step.
    pub(crate) fn blame(&self, index: usize, key: &str, fault: Diagnostic) -> Diagnostic {
        let Some(source) = &self.source else { return fault };
        let span = source.parse().ok().and_then(|document| {
            let step = document.get_ref().get("step")?.get_ref().get(index)?;
            Some(step.get_ref().get(key).unwrap_or(step).span())
        });
        source.blame(span.unwrap_or_default(), fault)
    }

    fn load_sets(&self, task: &Task, resolved: &mut Experiment) -> Result<()> {
        for reference in task.sets() {
            let is_fitted = |step: &Step| step.name == reference && step.task.makes_set();
            if !resolved.sets.contains_key(reference) && !resolved.steps.iter().any(is_fitted) {
                let set = Set::load(reference, &self.folder, &input::source)?;
                resolved.sets.insert(reference.to_owned(), set);
            }
        }
        Ok(())
    }

    fn find_programs(&self, task: &mut Task, resolved: &mut Experiment) -> Result<()> {
        for player in task.games_mut().into_iter().flat_map(|games| &mut games.players) {
            if let Some(command) = player.command() {
                let command = command.located(&self.folder)?;
                player.set = command.text();
                resolved.programs.insert(player.set.clone(), Input::at(&command.program)?.hash);
            }
        }
        Ok(())
    }

    fn find_inputs(&self, task: &mut Task, resolved: &mut Experiment) -> Result<(), Fault> {
        if let Some(fitting) = task.fitting_mut() {
            let expand = |source: &DataSpec| -> Result<Vec<DataSpec>> {
                Ok(self
                    .files_of(&source.path, resolved)?
                    .into_iter()
                    .map(|path| DataSpec { path, ..source.clone() })
                    .collect())
            };
            fitting.data = fitting
                .data
                .iter()
                .map(expand)
                .collect::<Result<Vec<_>>>()
                .at_key("data")?
                .concat();
        }
        for (key, reference) in task.inputs_mut() {
            let is_fit = key == "data";
            if is_fit && resolved.plays_games_in(reference) {
                continue;
            }
            let steps: Vec<&str> = resolved
                .steps
                .iter()
                .filter(|it| is_fit && it.task.makes_log())
                .map(|it| &it.name[..])
                .collect();
            let or_a_step = |fault: Diagnostic| {
                if steps.is_empty() {
                    fault
                } else {
                    fault.advise(format!("(or name a step: {})", steps.join(", ")))
                }
            };
            let input = Input::at(&self.folder.join(&*reference)).map_err(or_a_step).at_key(key)?;
            self.hashes
                .get(reference)
                .map_or(Ok(()), |hash| input.expect_hash(hash))
                .at_key(key)?;
            *reference = input.key().at_key(key)?;
            resolved.inputs.insert(reference.clone(), input);
        }
        Ok(())
    }

    /// A run folder stands for the logs in it.
    fn files_of(&self, reference: &str, resolved: &Experiment) -> Result<Vec<String>> {
        let path = self.folder.join(reference);
        if resolved.plays_games_in(reference) || !path.is_dir() {
            return Ok(vec![reference.to_owned()]);
        }
        let log_of = |folder: PathBuf| {
            if folder.join(store::PARTS).exists() {
                return Err(store::unfinished(&folder));
            }
            let log = folder.strip_prefix(&self.folder).unwrap_or(&folder).join(store::GAMES);
            Ok(log.display().to_string())
        };
        store::folders_with_games(&path)?.into_iter().map(log_of).collect()
    }
}

fn name(step: &Step, earlier: &Experiment) -> Result<String> {
    let is_taken = |name: &str| {
        [store::INPUTS, store::PARTS].iter().any(|own| own.eq_ignore_ascii_case(name))
            || earlier.steps.iter().any(|step| step.name.eq_ignore_ascii_case(name))
    };
    if step.name.is_empty() {
        let kind = step.task.kind();
        let mut names =
            std::iter::once(kind.to_owned()).chain((2..).map(|n| format!("{kind}-{n}")));
        return Ok(names.find(|name| !is_taken(name)).expect("some number is free"));
    }
    let name = &step.name;
    check_step_name(name)?;
    let is_a_set = earlier.sets.contains_key(name) || Set::built_in_names().any(|set| set == name);
    if is_taken(name) || is_a_set && step.task.makes_set() {
        return Err(Diagnostic::new(format!("the name `{name}` is taken"), "choose another"));
    }
    Ok(name.clone())
}

pub(super) fn check_step_name(name: &str) -> Result<()> {
    if name.is_empty()
        || name.len() > 64
        || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    {
        let cure = "it names a folder: use up to 64 letters, digits, `-` and `_`";
        return Err(Diagnostic::new(format!("`{name}` cannot name a step"), cure));
    }
    Ok(())
}

impl Experiment {
    fn plays_games_in(&self, step_name: &str) -> bool {
        self.steps.iter().any(|step| step.name == step_name && step.task.makes_log())
    }
}
