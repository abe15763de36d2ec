//! Reading an experiment's file.

use std::collections::BTreeMap;
use std::path::Path;

use counterweight::Set;
use counterweight::input::{Diagnostic, Result, Source};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
use toml::de::DeValue;

use super::keys::Keys;
use super::program::Command;
use super::resolve::check_step_name;
use super::{DEFAULT_SEED, Draft, Experiment, FORMAT, Input, Shard, Step, Task};
use crate::{input, store};

const MOST_STEPS: usize = 1000;

macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../configs/experiments/", $name, ".toml")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = built_in!["quickstart", "textbook", "gnu1987-tuned", "modern"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopKeys {
    #[serde(default, rename = "format")]
    _format: IgnoredAny,
    #[serde(default)]
    description: String,
    seed: Option<u64>,
    signature: Option<u64>,
    shard: Option<Shard>,
    #[serde(default, rename = "step")]
    _steps: IgnoredAny,
    #[serde(default, rename = "sets")]
    _sets: IgnoredAny,
    #[serde(default)]
    inputs: BTreeMap<String, String>,
    #[serde(default)]
    programs: BTreeMap<String, String>,
}

impl Draft {
    /// The experiment that `reference` names: a built-in one, a file, or a run folder's.
    pub(crate) fn load(reference: &str) -> Result<Self> {
        let path = Path::new(reference);
        match BUILT_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(reference)) {
            Some((name, text)) => Self::read(Source::new(name, text), Path::new("")),
            None if path.is_dir() => Self::from_file(&path.join(store::EXPERIMENT)),
            None if path.exists() || reference.contains(['.', '/', '\\']) => Self::from_file(path),
            None => {
                let fault =
                    Diagnostic::unknown("experiment", reference, BUILT_IN.iter().map(|it| it.0));
                Err(fault.advise("(an experiment of your own is a path that ends in .toml)"))
            }
        }
    }

    fn from_file(path: &Path) -> Result<Self> {
        Self::read(input::source(path)?, path.parent().unwrap_or(Path::new("")))
    }

    fn read(source: Source, folder: &Path) -> Result<Self> {
        let document = source.parse()?;
        if let Some(format) = document.get_ref().get("format") {
            source.check_format(format, FORMAT)?;
        }
        let whole = Spanned::new(0..0, DeValue::Table(document.get_ref().clone()));
        let top: TopKeys = source.get(&whole)?;
        let steps = match document
            .get_ref()
            .get("step")
            .and_then(|steps| steps.get_ref().as_array())
        {
            Some(steps) if let Some(extra) = steps.get(MOST_STEPS) => {
                let cause = format!("this is over the limit of {MOST_STEPS} steps");
                return Err(
                    source.blame(extra.span(), Diagnostic::new(cause, "split the experiment"))
                );
            }
            Some(steps) if !steps.is_empty() => steps,
            _ => {
                let cure =
                    "begin each step with a line `[[step]]`, then `kind = \"match\"` or the like";
                return Err(Diagnostic::new(format!("{} has no steps", source.name()), cure));
            }
        };
        let steps = steps.iter().map(|step| read_step(&source, step)).collect::<Result<_>>()?;
        let experiment = Experiment {
            description: top.description,
            seed: top.seed.unwrap_or(DEFAULT_SEED),
            signature: top.signature,
            shard: top.shard.unwrap_or(Shard::WHOLE),
            programs: top.programs,
            steps,
            sets: Set::parse_each(&source, "sets", &input::source)?,
            inputs: BTreeMap::new(),
        };
        Ok(Self { experiment, hashes: top.inputs, folder: folder.to_owned(), source: Some(source) })
    }
}

impl Experiment {
    /// The experiment that a run folder holds, taken as it is written: its inputs are not opened.
    pub(crate) fn stored_in(folder: &Path) -> Result<Self> {
        let Draft { mut experiment, hashes, .. } =
            Draft::from_file(&folder.join(store::EXPERIMENT))?;
        for (key, hash) in hashes {
            experiment
                .inputs
                .insert(key.clone(), Input { path: folder.join(key), hash, spool: None });
        }
        experiment
            .check_whole()
            .map_err(|fault| fault.within(folder.join(store::EXPERIMENT).display()))?;
        Ok(experiment)
    }

    /// Refuses an experiment that names anything outside itself, as a typed or edited one may.
    fn check_whole(&self) -> Result<()> {
        for (index, step) in self.steps.iter().enumerate() {
            let is_made = |name: &str, makes: fn(&Task) -> bool| {
                self.steps[..index].iter().any(|it| it.name == name && makes(&it.task))
            };
            let set = step
                .task
                .sets()
                .into_iter()
                .find(|set| !self.sets.contains_key(*set) && !is_made(set, Task::makes_set));
            let mut task = step.task.clone();
            let mut inputs = task.inputs_mut().into_iter().map(|(_, path)| path);
            let input = inputs
                .find(|key| !self.inputs.contains_key(*key) && !is_made(key, Task::makes_log));
            if let Some(missing) = set.or(input.map(|key| &key[..])) {
                return Err(Diagnostic::new(
                    format!("`{missing}` is not stored in it"),
                    "name a folder that a run has written",
                ));
            }
            check_step_name(&step.name)?;
        }
        Ok(())
    }

    /// Refuses a stored experiment whose input files are not what they were.
    pub(crate) fn check_inputs(&self) -> Result<()> {
        self.inputs.values().try_for_each(|input| Input::at(&input.path)?.expect_hash(&input.hash))
    }

    /// The commands of the outside engines whose programs are not what they were.
    pub(crate) fn changed_programs(&self) -> impl Iterator<Item = &String> {
        let hash_now = |text: &str| Some(Input::at(&Command::parse(text)?.program).ok()?.hash);
        self.programs
            .iter()
            .filter(move |(text, hash)| hash_now(text).as_ref() != Some(hash))
            .map(|it| it.0)
    }
}

/// By hand, because serde's tagged enums forget where in the file a value was.
fn read_step(source: &Source, step: &Spanned<DeValue<'_>>) -> Result<Step> {
    let mut keys = Keys::of(source, step);
    let kind: Spanned<String> = keys.take_one("kind")?.ok_or_else(|| {
        let cure = "add `kind = \"selfplay\"`, \"match\", \"tournament\", \"fit\" or the like";
        source.blame(step.span(), Diagnostic::new("this step has no `kind`", cure))
    })?;
    let name = keys.take_one("name")?.unwrap_or_default();
    let task = Task::read(&kind.get_ref().to_lowercase(), &mut keys).ok_or_else(|| {
        source.blame(kind.span(), Diagnostic::unknown("kind", kind.get_ref(), Task::KINDS))
    })??;
    keys.finish().map(|()| Step { name, task })
}
