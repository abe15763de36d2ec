//! An experiment as it was typed, in a file or as a command.

mod grid;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use counterweight::Edition;
use counterweight::input::{Diagnostic, Result, Source};
use grid::{Expanded, Grids};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
use toml::de::DeValue;

use super::experiment::{Cell, FORMAT, NamedTask, SEED};
use crate::arena::Shard;
use crate::base::hashed_file::HashedFile;
use crate::base::input;
use crate::steps::Entry;
use crate::work::{Keys, Task, files};

/// Each cell of a grid counts as a step.
const MOST_STEPS: usize = 1000;
const LONGEST_NAME: usize = 64;

/// Each with its text in every edition, from the first.
macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(($name, [
            include_str!(concat!("../../../../configs/editions/1/experiments/", $name, ".toml")),
            include_str!(concat!("../../../../configs/experiments/", $name, ".toml")),
        ])),*]
    };
}

type Texts = [&'static str; Edition::NEWEST.number() as usize];

const BUILT_IN: &[(&str, Texts)] = built_in!["quickstart", "textbook", "gnu1987-tuned", "modern"];

pub(super) fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|it| it.0.eq_ignore_ascii_case(name))
}

/// The keys above the first step.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Header {
    /// The version of the file's format
    #[serde(rename = "format")]
    #[schemars(with = "u32")]
    _format: IgnoredAny,
    /// Fixes the defaults, the built-in sets, the openings and the search. A file without it has 1
    #[schemars(with = "Option<u32>", range(min = 1, max = Edition::NEWEST.number()))]
    edition: Option<Edition>,
    /// The question, as the report's title
    pub(super) description: String,
    /// Decides the openings, and which games are held out
    pub(crate) seed: Option<u64>,
    /// Written by a run: the signature of its edition
    pub(crate) signature: Option<u64>,
    /// Written by a run: its share of the games
    pub(crate) shard: Option<Shard>,
    #[serde(rename = "step")]
    #[schemars(with = "Vec<super::schema::AnyStep>")]
    _steps: IgnoredAny,
    /// Sets that steps can name
    #[serde(rename = "sets")]
    #[schemars(with = "BTreeMap<String, super::schema::SetFile>")]
    _sets: IgnoredAny,
    /// Written by a run: the hash of each input
    pub(super) inputs: BTreeMap<String, String>,
    /// Written by a run: the hash of the program that each outside engine's command begins with
    pub(super) programs: BTreeMap<String, String>,
    /// Written by a run: the hash of all that each such command runs
    pub(super) builds: BTreeMap<String, String>,
}

/// Its sets and files have not been looked for yet, and its defaults are not filled in.
#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) header: Header,
    /// A name may be empty.
    pub(super) steps: Vec<NamedTask>,
    origin: Origin,
    /// The edition that a flag or a folder gives it, in place of its own.
    asked: Option<Edition>,
    /// By path, since a pipe can be read only once, and a large file is slow to hash.
    pub(super) opened: RefCell<BTreeMap<PathBuf, HashedFile>>,
}

#[derive(Clone)]
enum Origin {
    Command,
    BuiltIn(Source, &'static Texts),
    /// With the folder that its paths start from.
    File(Source, PathBuf),
}

impl Draft {
    /// The experiment that a command is shorthand for.
    pub(crate) fn of_command(task: Task) -> Self {
        let steps = vec![NamedTask::new(String::new(), task)];
        Self {
            header: Header::default(),
            steps,
            origin: Origin::Command,
            asked: None,
            opened: RefCell::default(),
        }
    }

    /// The experiment that `reference` names: a built-in one, a file, or a run folder's.
    pub(crate) fn load(reference: &str) -> Result<Self> {
        let path = Path::new(reference);
        match BUILT_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(reference)) {
            Some((name, texts)) => Self::built_in(name, texts, Edition::NEWEST),
            None if path.is_dir() => Self::from_file(&path.join(files::EXPERIMENT)),
            None if path.exists() || reference.contains(['.', '/', '\\']) => Self::from_file(path),
            None => {
                let fault =
                    Diagnostic::unknown("experiment", reference, BUILT_IN.iter().map(|it| it.0));
                Err(fault.advise("(an experiment of your own is a path that ends in .toml)"))
            }
        }
    }

    pub(super) fn from_file(path: &Path) -> Result<Self> {
        let source = input::source(path)?;
        let (header, steps) = read(&source)?;
        let origin = Origin::File(source, path.parent().unwrap_or(Path::new("")).to_owned());
        Ok(Self { header, steps, origin, asked: None, opened: RefCell::default() })
    }

    fn built_in(name: &str, texts: &'static Texts, edition: Edition) -> Result<Self> {
        let source = Source::new(name, texts[edition.number() as usize - 1]);
        let (header, steps) = read(&source)?;
        let origin = Origin::BuiltIn(source, texts);
        Ok(Self { header, steps, origin, asked: None, opened: RefCell::default() })
    }

    /// There is none while it may still take that of the folder that it resumes.
    pub(crate) fn edition(&self) -> Option<Edition> {
        match self.origin {
            Origin::File(..) => self.asked.or(self.header.edition).or(Some(Edition::FIRST)),
            Origin::Command | Origin::BuiltIn(..) => self.asked,
        }
    }

    /// Whether release 1 stored it. That wrote a signature, but no edition.
    pub(super) fn is_of_release_1(&self) -> bool {
        self.header.signature.is_some() && self.header.edition.is_none()
    }

    /// The steps that take no heed of the experiment's seed.
    pub(crate) fn steps_with_own_seeds(&self) -> usize {
        let has_seeds = |cell: &Cell| cell.values.contains_key(SEED);
        self.steps
            .iter()
            .filter(|it| it.seed.is_some() || it.cell.as_ref().is_some_and(has_seeds))
            .count()
    }

    /// For a typed file that names no edition.
    pub(crate) fn hint(&self) -> Option<String> {
        let Origin::File(source, _) = &self.origin else { return None };
        (self.header.edition.is_none() && self.header.signature.is_none()).then(|| {
            format!(
                "{} names no edition, so it runs in edition 1; for the newest, add `edition = {}`",
                source.name(),
                Edition::NEWEST
            )
        })
    }

    pub(crate) fn in_edition(mut self, edition: Edition) -> Result<Self> {
        if let Origin::BuiltIn(source, texts) = &self.origin {
            let Header { seed, shard, .. } = self.header;
            self = Self::built_in(source.name(), texts, edition)?;
            (self.header.seed, self.header.shard) = (seed, shard);
        }
        self.asked = Some(edition);
        Ok(self)
    }

    pub(super) fn source(&self) -> Option<&Source> {
        match &self.origin {
            Origin::Command => None,
            Origin::BuiltIn(source, _) | Origin::File(source, _) => Some(source),
        }
    }

    /// Where its paths start from.
    pub(super) fn folder(&self) -> &Path {
        if let Origin::File(_, folder) = &self.origin { folder } else { Path::new("") }
    }

    /// Places `fault` at `key` of the step with this `index`, or else at the step.
    pub(super) fn blame(&self, index: usize, key: &str, fault: Diagnostic) -> Diagnostic {
        let Some(source) = self.source() else { return fault };
        let fault = self.steps[index].cell.iter().fold(fault, |fault, cell| cell.blame(fault));
        let span = source.parse().ok().and_then(|document| {
            let typed = document.get_ref().get("step")?.get_ref().as_array()?;
            // A stored experiment lists the cells, where a typed one has their grid.
            let is_first_cell = |&at: &usize| {
                self.steps[at].grid().is_none_or(|grid| self.steps[at - 1].grid() != Some(grid))
            };
            let is_expanded = typed.len() != self.steps.len();
            let step = typed.get(if is_expanded {
                (1..=index).filter(is_first_cell).count()
            } else {
                index
            })?;
            let keys = step.get_ref();
            // A step's one player may stand under `set`.
            let set = || keys.get("set").filter(|_| key == "players");
            let varied = || keys.get("grid")?.get_ref().get(key);
            Some(keys.get(key).or_else(varied).or_else(set).unwrap_or(step).span())
        });
        source.blame(span.unwrap_or_default(), fault)
    }
}

fn read(source: &Source) -> Result<(Header, Vec<NamedTask>)> {
    let document = source.parse()?.into_inner();
    if let Some(format) = document.get("format") {
        source.check_format(format, FORMAT)?;
    }
    let header = source.get(&Spanned::new(0..0, DeValue::Table(document.clone())))?;
    let steps = document.get("step").and_then(|steps| steps.get_ref().as_array());
    let Some(steps) = steps.filter(|steps| !steps.is_empty()) else {
        let cure = "begin each step with a line `[[step]]`, then `kind = \"match\"` or the like";
        return Err(Diagnostic::new(format!("{} has no steps", source.name()), cure));
    };
    let too_many = |step: &Spanned<DeValue<'_>>| {
        let cause = format!("this is over the limit of {MOST_STEPS} steps");
        Err(source.blame(step.span(), Diagnostic::new(cause, "split the experiment")))
    };
    steps.get(MOST_STEPS).map_or(Ok(()), too_many)?;
    let (mut grids, mut names, mut read) = (Grids::new(source), Vec::<String>::new(), Vec::new());
    for step in steps {
        let mut keys = Keys::of(source, step);
        let (kind, taken) =
            (read_kind(source, step, &mut keys)?, Vec::from_iter(names.iter().map(String::as_str)));
        let name = keys.take_one::<String>("name")?.filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| name_after(kind.traits.name, &taken));
        let cells = grids.expand(&name, step)?;
        if cells.is_empty() {
            read.push(read_step(source, step)?);
        } else if is_taken(&name, &taken) {
            let fault = Diagnostic::new(format!("the name `{name}` is taken"), "choose another");
            return Err(source.blame(step.span(), fault));
        }
        for Expanded { name, cell, keys } in cells {
            let step = read_step(source, &keys).map_err(|fault| cell.blame(fault))?;
            read.push(NamedTask { name, cell: Some(cell), ..step });
        }
        if read.len() > MOST_STEPS {
            too_many(step)?;
        }
        names.push(name);
    }
    Ok((header, read))
}

fn read_kind(
    source: &Source,
    step: &Spanned<DeValue<'_>>,
    keys: &mut Keys<'_, '_>,
) -> Result<&'static Entry> {
    let kind: Spanned<String> = keys.take_one("kind")?.ok_or_else(|| {
        let cure = "add `kind = \"selfplay\"`, \"match\", \"tournament\", \"fit\" or the like";
        source.blame(step.span(), Diagnostic::new("this step has no `kind`", cure))
    })?;
    Entry::named(kind.get_ref()).map_err(|fault| source.blame(kind.span(), fault))
}

/// By hand, because serde's tagged enums forget where in the file a value was.
fn read_step(source: &Source, step: &Spanned<DeValue<'_>>) -> Result<NamedTask> {
    let mut keys = Keys::of(source, step);
    let kind = read_kind(source, step, &mut keys)?;
    let name = keys.take_checked("name", String::new(), checked_name)?;
    let (seed, cell) = (keys.take_one("seed")?, keys.take_one("cell")?);
    // It is gone by now, but a misspelt key may be meant for it.
    keys.take_one::<IgnoredAny>("grid")?;
    let task = (kind.from_keys)(&mut keys)?;
    keys.finish().map(|()| NamedTask { name, task, seed, cell })
}

/// Whether a step cannot have this `name`, after steps that have those that are `taken`.
pub(super) fn is_taken(name: &str, taken: &[&str]) -> bool {
    [files::INPUTS, files::PARTS].iter().chain(taken).any(|it| it.eq_ignore_ascii_case(name))
}

/// The name of a step of this `kind` that was given none.
pub(super) fn name_after(kind: &str, taken: &[&str]) -> String {
    let mut names = std::iter::once(kind.to_owned()).chain((2..).map(|n| format!("{kind}-{n}")));
    names.find(|name| !is_taken(name, taken)).expect("some number is free")
}

fn checked_name(name: Option<String>) -> Result<String> {
    let name = name.unwrap_or_default();
    if name.len() > LONGEST_NAME || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        let cure = "it names a folder: use up to 64 letters, digits, `-` and `_`";
        return Err(Diagnostic::new(format!("`{name}` cannot name a step"), cure));
    }
    Ok(name)
}

#[cfg(test)]
mod tests;
