//! From an experiment as it was typed to one that names nothing outside itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, Set};

use super::draft::{is_taken, name_after};
use super::experiment::{NamedTask, commands_of};
use super::{Draft, Experiment, stored};
use crate::arena::{PlayerSpec, Shard, TableFiles};
use crate::base::fault::{AtKey, Fault};
use crate::base::hashed_file::HashedFile;
use crate::base::input::{self, failed_to};
use crate::games::formats;
use crate::games::formats::labelled::table;
use crate::games::log::{folders_with_games, table_in_parts};
use crate::training::DataSpec;
use crate::work::{Setup, Task, Uses, files};

const DEFAULT_SEED: u64 = 1;
/// Inputs up to this many bytes are copied into the run folder. Larger ones stay where they are.
const LARGEST_COPY: u64 = 64 << 20;
/// The built-in book. It never changes, and a file of this name comes before it.
const THEORY: &str = "theory";

impl Draft {
    /// Fills in the defaults, names the steps, loads the sets and hashes the inputs.
    pub(crate) fn resolve(&self) -> Result<Experiment> {
        let mut resolved = self.without_steps()?;
        for (index, mut step) in self.steps.iter().cloned().enumerate() {
            let name = self.resolve_step(step.name, &mut step.task, &mut resolved);
            let name = name.map_err(|fault| self.blame(index, fault.key, fault.diagnostic))?;
            resolved.steps.push(NamedTask { name, ..step });
        }
        Ok(resolved)
    }

    pub(super) fn resolve_in(&self, edition: Edition) -> Result<Experiment> {
        let draft = self.clone().in_edition(edition)?;
        let resolved = draft.resolve();
        self.opened.swap(&draft.opened);
        resolved
    }

    /// As a run has stored it: nothing is looked for, and no input is opened.
    pub(super) fn as_stored(&self) -> Result<Experiment> {
        let mut experiment = Experiment { steps: self.steps.clone(), ..self.without_steps()? };
        let setup = &mut experiment.setup;
        experiment.steps.iter_mut().for_each(|step| step.task.complete(setup.edition));
        for (key, hash) in &self.header.inputs {
            setup
                .inputs
                .insert(key.clone(), HashedFile::recorded(self.folder().join(key), hash.clone()));
        }
        (setup.programs, setup.builds) = (self.header.programs.clone(), self.header.builds.clone());
        Ok(experiment)
    }

    /// As [`Experiment::commands`], with each program named as it will be found.
    pub(crate) fn commands(&self) -> BTreeSet<String> {
        let players_of = |step: &NamedTask| {
            let mut task = step.task.clone();
            task.complete(self.edition().unwrap_or(Edition::NEWEST));
            task.players()
        };
        commands_of(self.steps.iter().flat_map(players_of).map(|mut player| {
            _ = self.locate(&mut player);
            player
        }))
    }

    /// Refuses an `output` that is a file which the experiment reads or starts.
    pub(crate) fn check_does_not_use(&self, output: &Path) -> Result<()> {
        let Ok(written) = output.canonicalize() else { return Ok(()) };
        let mut used = Vec::from_iter(self.source().map(|source| PathBuf::from(source.name())));
        for mut task in self.steps.iter().map(|step| step.task.clone()) {
            used.extend(task.sets().iter().map(|set| self.folder().join(set)));
            used.extend(task.players().iter_mut().filter_map(|player| self.locate(player).ok()?));
            used.extend(task.uses().inputs().into_iter().map(|(_, path)| self.folder().join(path)));
        }
        if used.iter().any(|path| path.canonicalize().is_ok_and(|path| path == written)) {
            let cause =
                format!("{} is an input of this run, and would be written to", output.display());
            return Err(Diagnostic::new(cause, "choose another name"));
        }
        Ok(())
    }

    fn without_steps(&self) -> Result<Experiment> {
        let edition = self.edition().unwrap_or(Edition::NEWEST);
        // A stored set keeps the search that it was written with, whatever edition is asked for now.
        let of_sets = if self.is_of_release_1() { Edition::FIRST } else { edition };
        let sets = self.source().map(|it| Set::parse_each_in(of_sets, it, "sets", &input::source));
        let setup = Setup {
            edition,
            seed: self.header.seed.unwrap_or(DEFAULT_SEED),
            shard: self.header.shard.unwrap_or(Shard::WHOLE),
            sets: sets.transpose()?.unwrap_or_default(),
            inputs: BTreeMap::new(),
            programs: BTreeMap::new(),
            builds: BTreeMap::new(),
        };
        Ok(Experiment {
            description: self.header.description.clone(),
            signature: self.header.signature,
            is_of_release_1: self.is_of_release_1(),
            setup,
            steps: Vec::new(),
        })
    }

    /// Returns its name.
    fn resolve_step(
        &self,
        name: String,
        task: &mut Task,
        resolved: &mut Experiment,
    ) -> Result<String, Fault> {
        let name = free_name(name, task, resolved).at_key("name")?;
        task.complete(resolved.setup.edition);
        let sets_key = if task.uses().set.is_some() { "set" } else { "players" };
        self.find_programs(task, &mut resolved.setup).at_key(sets_key)?;
        self.find_tablebases(task).at_key("syzygy")?;
        self.load_sets(task, resolved).at_key(sets_key)?;
        self.find_base(task, resolved).at_key("base")?;
        let Uses { data, features, .. } = task.uses();
        for (key, sources) in
            data.map(|it| ("data", it)).into_iter().chain(features.map(|it| ("features", it)))
        {
            let files = sources.iter().map(|source| self.logs_of(source, resolved));
            *sources = files.collect::<Result<Vec<_>>>().at_key(key)?.concat();
        }
        for (key, reference) in task.uses().inputs() {
            let known = resolved.setup.inputs.len();
            self.find_input(reference, key, resolved).at_key(key)?;
            if ["data", "files"].contains(&key) && resolved.setup.inputs.len() > known {
                formats::check_whole(&resolved.setup.inputs[&*reference].path).at_key(key)?;
            }
        }
        Ok(name)
    }

    fn load_sets(&self, task: &Task, resolved: &mut Experiment) -> Result<()> {
        for reference in task.sets() {
            if !resolved.setup.sets.contains_key(&reference) && !resolved.makes_set(&reference) {
                let set = Set::load_in(
                    resolved.setup.edition,
                    &reference,
                    self.folder(),
                    &input::source,
                )?;
                resolved.setup.sets.insert(reference, set);
            }
        }
        Ok(())
    }

    /// If the `task` needs a base and names none, gives it the set that its own extends.
    fn find_base(&self, task: &mut Task, resolved: &mut Experiment) -> Result<()> {
        let Uses { set: Some(name), base: Some(base @ None), .. } = task.uses() else {
            return Ok(());
        };
        let Setup { sets, edition, .. } = &resolved.setup;
        let (extends, set) = sets.get(name).and_then(Set::base).ok_or_else(|| {
            let cause = format!("{name} extends no set, so there is nothing to compare it with");
            Diagnostic::new(cause, "name one with --base, or with `base` in a file")
        })?;
        // A name may mean another set here than it does in the file that has it.
        let is_free = |name: &String| {
            let loaded = || Set::load_in(*edition, name, self.folder(), &input::source).ok();
            !resolved.makes_set(name)
                && sets.get(name).cloned().or_else(loaded).is_none_or(|it| it == *set)
        };
        let mut names =
            std::iter::once(extends.to_owned()).chain((2..).map(|n| format!("base-{n}")));
        let (name, set) = (names.find(is_free).expect("some number is free"), set.clone());
        resolved.setup.sets.insert(base.insert(name).clone(), set);
        Ok(())
    }

    fn find_programs(&self, task: &mut Task, setup: &mut Setup) -> Result<()> {
        for player in task.uses().players {
            if let Some(program) = self.locate(player)? {
                setup.programs.insert(player.set.clone(), self.open(&program)?.hash);
            }
        }
        Ok(())
    }

    /// Makes an outside engine's paths absolute, and returns that of its program.
    fn locate(&self, player: &mut PlayerSpec) -> Result<Option<PathBuf>> {
        let Some(command) = player.command() else { return Ok(None) };
        let mut folder = self.folder().to_owned();
        if let Some(dir) = &mut player.dir {
            folder = std::path::absolute(folder.join(&*dir))
                .map_err(failed_to("find", Path::new(dir)))?;
            folder.read_dir().map_err(failed_to("work in", &folder))?;
            *dir = folder.display().to_string();
        }
        let command = command.located(&folder)?;
        player.set = command.text();
        Ok(Some(command.program))
    }

    /// The tables are not copied. Their size is stored, which is all that the games depend on.
    fn find_tablebases(&self, task: &mut Task) -> Result<()> {
        if let Some(games) = task.uses().games
            && let Some(folders) = &mut games.syzygy
        {
            let files = TableFiles::find(folders, self.folder())?;
            games.syzygy_pieces.get_or_insert(files.most_pieces());
            *folders = files.folders;
        }
        Ok(())
    }

    /// Changes `reference` to the file's path in the stored experiment.
    fn find_input(
        &self,
        reference: &mut String,
        key: &str,
        resolved: &mut Experiment,
    ) -> Result<()> {
        let may_be_step = key == "data";
        if may_be_step && resolved.makes_log(reference) {
            return Ok(());
        }
        let steps = resolved.steps.iter().filter(|it| may_be_step && it.task.traits().makes_log);
        let steps: Vec<&str> = steps.map(|it| &it.name[..]).collect();
        let path = self.folder().join(&*reference);
        let file = match key == "book" && reference == THEORY && !path.is_file() {
            true => {
                HashedFile::holding("theory.pgn", include_str!("../../../configs/books/theory.pgn"))
            }
            false => self.open(&path),
        };
        let file = file.map_err(|fault| match steps[..] {
            [] => fault,
            _ => fault.advise(format!("(or name a step: {})", steps.join(", "))),
        })?;
        if self.header.inputs.get(reference).is_some_and(|hash| *hash != file.hash) {
            return Err(changed_input(&file.path));
        }
        *reference = stored_path(&file)?;
        resolved.setup.inputs.insert(reference.clone(), file);
        Ok(())
    }

    fn open(&self, path: &Path) -> Result<HashedFile> {
        let mut opened = self.opened.borrow_mut();
        let file = opened.get(path).cloned().map_or_else(|| HashedFile::at(path), Ok)?;
        opened.insert(path.to_owned(), file.clone());
        Ok(file)
    }

    /// A run folder stands for the logs in it, and any other for the parts of its table.
    fn logs_of(&self, source: &DataSpec, resolved: &Experiment) -> Result<Vec<DataSpec>> {
        let path = self.folder().join(&source.path);
        if resolved.makes_log(&source.path) {
            return Ok(vec![source.clone()]);
        }
        stored::warn_if_edited(&path);
        if !path.is_dir() {
            return Ok(vec![source.clone()]);
        }
        let log_of = |folder: PathBuf| match folder.join(files::PARTS).exists() {
            true => Err(stored::unfinished(&folder)),
            false => Ok(folder.join(files::GAMES)),
        };
        let logs = match table_in_parts(&path)? {
            Some(parts) => table::check_partitions(&parts).map(|()| parts)?,
            None => folders_with_games(&path)?.into_iter().map(log_of).collect::<Result<_>>()?,
        };
        let source_of = |log: PathBuf| {
            let path = log.strip_prefix(self.folder()).unwrap_or(&log).display().to_string();
            DataSpec { path, ..source.clone() }
        };
        Ok(logs.into_iter().map(source_of).collect())
    }
}

pub(super) fn changed_input(path: &Path) -> Diagnostic {
    let cause = format!("{} has changed since this experiment ran", path.display());
    Diagnostic::new(cause, "restore it, or remove its line under [inputs] and run it anew")
}

fn stored_path(file: &HashedFile) -> Result<String> {
    let failed = failed_to("read", &file.path);
    if file.path.metadata().map_err(&failed)?.len() > LARGEST_COPY && !file.is_temporary() {
        return Ok(file.path.canonicalize().map_err(failed)?.display().to_string());
    }
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    Ok(format!("{}/{}/{name}", files::INPUTS, &file.hash[..12]))
}

/// The `name` that a step was given, or else one after its kind.
fn free_name(name: String, task: &Task, earlier: &Experiment) -> Result<String> {
    let steps =
        earlier.steps.iter().flat_map(|step| [&step.name[..]].into_iter().chain(step.grid()));
    let taken: Vec<&str> = steps.collect();
    if name.is_empty() {
        return Ok(name_after(task.traits().name, &taken));
    }
    // A set that a later edition adds must not take a name from an older experiment.
    let is_built_in = Set::built_in(&format!("{name}@{}", earlier.setup.edition)).is_ok()
        && Set::built_in_names().any(|set| set == name);
    if is_taken(&name, &taken)
        || task.makes_set() && (is_built_in || earlier.setup.sets.contains_key(&name))
    {
        return Err(Diagnostic::new(format!("the name `{name}` is taken"), "choose another"));
    }
    Ok(name)
}
