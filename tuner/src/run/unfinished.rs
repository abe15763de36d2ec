//! A run that is at work or has been stopped, and what it has found so far.

use std::path::{Path, PathBuf};

use counterweight::input::Result;

use super::history::{History, local_time};
use super::{Experiment, stored};
use crate::arena::{PlayerSpec, Shard};
use crate::base::input::entries;
use crate::base::words::plural;
use crate::games::log::Follower;
use crate::view::page::Page;
use crate::view::{Section, Table};
use crate::work::files::{EXPERIMENT, SLURM, SUMMARY};
use crate::work::tally::{GamesSummary, Interim};
use crate::work::{Findings, Folder};

const MOST_STEPS_LISTED: usize = 30;
const PEEKING: &str = "These figures will change. The interval holds for a number of games that was \
    fixed in advance, so do not stop the run because of what it shows.";

pub(super) struct Unfinished {
    folder: PathBuf,
    experiment: Experiment,
    pub(super) is_running: bool,
    at_work: Option<AtWork>,
}

/// The step or part that the run has come to.
struct AtWork {
    folder: PathBuf,
    follower: Follower,
    interim: Interim,
    /// If not, its players change from game to game, and their ratings would mean nothing.
    is_rated: bool,
    limits: Option<String>,
}

impl Unfinished {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let (experiment, is_running) = (Experiment::stored_in(folder)?, Folder::is_in_use(folder));
        let mut run = Self { folder: folder.to_owned(), experiment, is_running, at_work: None };
        run.catch_up().map(|()| run)
    }

    /// Reads what is new in its folder.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        let folder = innermost(&self.folder)?;
        if self.at_work.as_ref().is_none_or(|it| it.folder != folder) {
            self.at_work = AtWork::in_folder(folder)?;
        }
        let Some(AtWork { follower, interim, .. }) = &mut self.at_work else { return Ok(()) };
        follower.follow(|record| interim.add(record))
    }

    /// What the step at work has found, and how the run goes on.
    pub(super) fn sentence(&self) -> Result<String> {
        self.games().map(|games| self.sentence_on(games.as_ref()))
    }

    pub(super) fn page(&self) -> Result<Page> {
        let (games, history) = (self.games()?, History::of(&self.folder));
        let mut sections = match &games {
            Some(games) => games.sections(Some(&self.folder))?,
            None => Vec::new(),
        };
        sections.iter_mut().for_each(|section| section.note(PEEKING));
        let title = match (&self.experiment.description[..], sections.first()) {
            ("", Some(section)) => section.title.clone(),
            ("", None) => self.experiment.steps[0].name.clone(),
            (description, _) => description.to_owned(),
        };
        sections.extend(self.steps().into_iter().chain([history.section()]));
        let state = if self.is_running { "Running" } else { "Stopped" };
        let since = history.ended.map(|time| format!(", as of {}", local_time(time)));
        let findings = vec![format!(
            "{state}{}. {}",
            since.unwrap_or_default(),
            self.sentence_on(games.as_ref())
        )];
        Ok(Page { title, findings, sections, recipes: Vec::new(), refreshes: self.is_running })
    }

    fn games(&self) -> Result<Option<GamesSummary>> {
        let rated = self.at_work.as_ref().filter(|it| it.is_rated && it.interim.games() > 0);
        let Some(AtWork { interim, limits, .. }) = rated else { return Ok(None) };
        let mut games = interim.summary()?;
        games.limits.clone_from(limits);
        Ok(Some(games))
    }

    fn sentence_on(&self, games: Option<&GamesSummary>) -> String {
        let place = self.at_work.as_ref().and_then(|it| it.folder.strip_prefix(&self.folder).ok());
        let place = place.filter(|it| !it.as_os_str().is_empty());
        let played = self.at_work.as_ref().map(|it| it.interim.games()).filter(|&games| games > 0);
        let parts = [
            place.map(|place| format!("It has come to {}.", place.display())),
            games.map(GamesSummary::so_far).or(played.map(|it| plural(it, "game") + " so far.")),
            (!self.is_running)
                .then(|| format!("`{}` resumes it.", stored::command_to_finish(&self.folder))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The latest that have finished, if it has several.
    fn steps(&self) -> Option<Section> {
        let steps = &self.experiment.steps;
        let finished: Vec<_> =
            steps.iter().filter(|it| self.folder.join(&it.name).join(SUMMARY).exists()).collect();
        finished.first().filter(|_| !self.experiment.is_one_step())?;
        let mut table = Table::new(&["Step", "Finding"]);
        for step in &finished[finished.len().saturating_sub(MOST_STEPS_LISTED)..] {
            let found = stored::summary(&self.folder.join(&step.name));
            table.add([
                step.name.clone(),
                found.map_or_else(|it| it.to_string(), |it| it.headline()),
            ]);
        }
        let all = plural(steps.len() as u64, "step");
        let mut section = Section::new(format!("{} of {all} finished", finished.len()));
        section.table(table);
        Some(section)
    }
}

impl AtWork {
    /// There is none between two steps.
    fn in_folder(folder: PathBuf) -> Result<Option<Self>> {
        let Some(mut step) = Experiment::stored_in(&folder)?.only_step() else { return Ok(None) };
        let (players, traits) = (step.task.players(), step.task.traits());
        let names = PlayerSpec::names_of(&players, step.setup.edition);
        let sprt = step.task.sprt().filter(|_| step.setup.shard == Shard::WHOLE);
        Ok(Some(Self {
            follower: Follower::new(&folder, &step.stamp()),
            interim: Interim::new(&names, sprt),
            is_rated: traits.is_divisible && traits.is_command,
            limits: step.task.uses().games.map(|games| games.describe_limits(&players)),
            folder,
        }))
    }
}

pub(super) fn is_unfinished(folder: &Path) -> bool {
    folder.join(EXPERIMENT).exists() && !folder.join(SUMMARY).exists()
}

/// The deepest unfinished folder under `folder`, or else that.
fn innermost(folder: &Path) -> Result<PathBuf> {
    let is_at_work = |it: &PathBuf| is_unfinished(it) && !it.is_symlink() && !it.ends_with(SLURM);
    entries(folder)?.into_iter().find(is_at_work).map_or(Ok(folder.to_owned()), |it| innermost(&it))
}
