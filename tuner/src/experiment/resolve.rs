//! From an experiment as it was typed to one that names nothing outside itself.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use counterweight::Set;
use counterweight::input::{Diagnostic, Result, Source};

use super::{DEFAULT_SEED, DataSpec, Experiment, Games, Input, PlayerSpec, Shard, Step, Task};
use crate::input::{self, Spool, failed_to};
use crate::random::Stream;
use crate::store;

/// Inputs up to this many bytes are copied into the run folder. Larger ones stay where they are.
const LARGEST_COPY: u64 = 64 << 20;

/// An experiment whose sets and files have not been looked for yet.
pub(crate) struct Draft {
    pub(crate) experiment: Experiment,
    /// The hashes that the file says its inputs have.
    pub(super) hashes: BTreeMap<String, String>,
    /// Where its paths start from.
    pub(super) folder: PathBuf,
    pub(super) source: Option<Source>,
}

/// What the steps so far have made, by step name.
#[derive(Default)]
pub(crate) struct Outputs {
    pub(crate) sets: BTreeMap<String, Set>,
    pub(crate) logs: BTreeMap<String, Input>,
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
            let (sets_key, inputs_key) = match step.task {
                Task::Fit(_) => ("set", "data"),
                Task::Import(_) => ("", "files"),
                _ => ("players", "book"),
            };
            self.find_programs(&mut step.task, &mut resolved)
                .map_err(|fault| self.blame(index, sets_key, fault))?;
            self.load_sets(&step.task, &mut resolved)
                .map_err(|fault| self.blame(index, sets_key, fault))?;
            self.find_inputs(&mut step.task, &mut resolved)
                .map_err(|fault| self.blame(index, inputs_key, fault))?;
            resolved.steps.push(step);
        }
        Ok(resolved)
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
            let is_fitted = |step: &Step| {
                step.name == reference
                    && matches!(&step.task, Task::Fit(fitting) if fitting.set.is_some())
            };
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

    fn find_inputs(&self, task: &mut Task, resolved: &mut Experiment) -> Result<()> {
        let is_fit = matches!(task, Task::Fit(_));
        if let Task::Fit(fitting) = task {
            let expand = |source: &DataSpec| -> Result<Vec<DataSpec>> {
                Ok(self
                    .files_of(&source.path, resolved)?
                    .into_iter()
                    .map(|path| DataSpec { path, ..source.clone() })
                    .collect())
            };
            fitting.data = fitting.data.iter().map(expand).collect::<Result<Vec<_>>>()?.concat();
        }
        for reference in task.inputs_mut() {
            if is_fit && resolved.plays_games_in(reference) {
                continue;
            }
            let input = Input::at(&self.folder.join(&*reference))?;
            self.hashes.get(reference).map_or(Ok(()), |hash| input.expect_hash(hash))?;
            *reference = input.key()?;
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
                let cause = format!("the run in {} has not finished", folder.display());
                return Err(Diagnostic::new(
                    cause,
                    format!("finish it with `tuner run {}`", folder.display()),
                ));
            }
            let log = folder.strip_prefix(&self.folder).unwrap_or(&folder).join(store::GAMES);
            Ok(log.display().to_string())
        };
        store::folders_with_games(&path)?.into_iter().map(log_of).collect()
    }
}

fn name(step: &Step, earlier: &Experiment) -> Result<String> {
    let is_taken = |name: &str| {
        name == store::INPUTS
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
    if is_taken(name) || is_a_set && matches!(step.task, Task::Fit(_)) {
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

impl Input {
    pub(super) fn expect_hash(&self, hash: &str) -> Result<()> {
        if self.hash == hash {
            return Ok(());
        }
        let cause = format!("{} has changed since this experiment ran", self.path.display());
        Err(Diagnostic::new(cause, "restore it, or remove its line under [inputs] and run it anew"))
    }

    pub(crate) fn at(path: &Path) -> Result<Self> {
        let spool = Spool::of(path)?.map(std::sync::Arc::new);
        let path = spool.as_ref().map_or(path, |spool| &spool.path);
        let mut hasher = blake3::Hasher::new();
        File::open(path)
            .and_then(|file| hasher.update_reader(file).map(drop))
            .map_err(failed_to("read", path))?;
        Ok(Self { path: path.to_owned(), hash: hasher.finalize().to_string(), spool })
    }

    /// Its path in the stored experiment.
    fn key(&self) -> Result<String> {
        let failed = failed_to("read", &self.path);
        let metadata = self.path.metadata().map_err(&failed)?;
        if metadata.len() > LARGEST_COPY && self.spool.is_none() {
            return Ok(self.path.canonicalize().map_err(failed)?.display().to_string());
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        Ok(format!("{}/{}/{name}", store::INPUTS, &self.hash[..12]))
    }
}

impl Experiment {
    fn plays_games_in(&self, step_name: &str) -> bool {
        self.steps.iter().any(|step| step.name == step_name && step.task.makes_log())
    }

    /// The step with this `index` as an experiment of its own, for a subfolder of this one's run.
    pub(crate) fn step_alone(&self, index: usize, outputs: &Outputs) -> Self {
        let mut step = self.steps[index].clone();
        let set = |name: &str| {
            Some((name.to_owned(), outputs.sets.get(name).or(self.sets.get(name))?.clone()))
        };
        let sets = step.task.sets().into_iter().filter_map(set).collect();
        let mut inputs = BTreeMap::new();
        for reference in step.task.inputs_mut() {
            let input = self.inputs.get(reference).or(outputs.logs.get(reference)).cloned();
            if !self.inputs.contains_key(reference) {
                *reference = format!("{reference}/{}", store::GAMES);
            }
            inputs.extend(input.map(|input| (reference.clone(), input)));
        }
        // Each step has a seed of its own, so that no two play the same openings.
        let own_seed = Stream::new(self.seed, "step", index as u64).below(u32::MAX as usize) as u64;
        let seed = if index == 0 { self.seed } else { own_seed };
        Self { description: String::new(), seed, steps: vec![step], sets, inputs, ..self.clone() }
            .for_subfolder()
    }

    /// The match that checks the `fitted` set against its start, for a fit that asks for one.
    pub(crate) fn verification(&self, fitted: &Set) -> Option<Self> {
        let Task::Fit(fitting) = &self.steps[0].task else { return None };
        let start = &self.sets[fitting.set.as_ref().filter(|_| fitting.verify)?];
        let sets = [("fitted", fitted), ("start", start)]
            .map(|(name, set)| (name.to_owned(), set.clone()));
        let games = Games {
            players: sets
                .iter()
                .map(|(name, _)| PlayerSpec { set: name.clone(), ..PlayerSpec::default() })
                .collect(),
            games: fitting.verify_games.or(Some(1000)),
            nodes: fitting.verify_nodes.or(Some(1000)),
            ..Games::default()
        };
        let steps = vec![Step { name: store::VERIFY.into(), task: Task::Match(games) }];
        // The data may be a match's games, whose openings must not come again.
        let seed = Stream::new(self.seed, "verify", 0).below(u32::MAX as usize) as u64;
        Some(Self { seed, steps, sets: sets.into(), inputs: BTreeMap::new(), ..self.clone() })
    }

    /// This experiment with its paths as they are seen from one folder further down.
    pub(crate) fn for_subfolder(&self) -> Self {
        let moved = |key: &String| {
            if Path::new(key).is_absolute() { key.clone() } else { format!("../{key}") }
        };
        let inputs = self.inputs.iter().map(|(key, input)| (moved(key), input.clone())).collect();
        let mut experiment = Self { inputs, ..self.clone() };
        experiment
            .steps
            .iter_mut()
            .flat_map(|step| step.task.inputs_mut())
            .for_each(|key| *key = moved(key));
        experiment
    }
}
