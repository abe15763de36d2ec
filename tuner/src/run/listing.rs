//! The runs in a folder, newest first, as a table and as an index page.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use counterweight::input::{Diagnostic, Result};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use serde::Serialize;

use super::history::{History, local_time};
use super::unfinished::Unfinished;
use super::{Experiment, stored};
use crate::arena::PlayerSpec;
use crate::base::words::plural;
use crate::steps::Entry;
use crate::view::page::Page;
use crate::view::{Section, Table};
use crate::work::Folder;
use crate::work::files::{EXPERIMENT, REPORT, SUMMARY};

#[derive(clap::Args)]
pub(crate) struct Filter {
    /// Only runs with this in their folder's name, note or description, or in a player's name or
    /// settings. May be repeated
    #[arg(long, value_name = "TEXT")]
    find: Vec<String>,

    /// Only runs that started since a date, as 2025-03-14, or within a time, as 7d
    #[arg(long, value_name = "WHEN")]
    since: Option<Moment>,

    /// Only runs with a step of this kind, such as match
    #[arg(long, value_name = "KIND", value_parser = |it: &str| Entry::named(it).map(|it| it.traits.name))]
    kind: Option<&'static str>,

    /// Only runs in this state
    #[arg(long, value_enum)]
    state: Option<State>,

    /// Only the newest N
    #[arg(long, value_name = "N")]
    last: Option<usize>,
}

#[derive(Clone, Copy)]
struct Moment(Timestamp);

impl FromStr for Moment {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let by_date =
            text.parse::<DateTime>().and_then(|it| it.to_zoned_datetime(TimeZone::system()));
        let moment =
            by_date.or_else(|_| ZonedDateTime::now().checked_sub(text.parse::<Span>()?.abs()));
        moment.map(|it| Self(it.timestamp())).map_err(|_| {
            Diagnostic::new(
                format!("`{text}` is no time"),
                "write it as in 2025-03-14, 12h or '2 weeks'",
            )
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum State {
    Running,
    Stopped,
    Finished,
    Unreadable,
}

#[derive(Serialize)]
pub(crate) struct Listed {
    folder: String,
    /// Of its steps.
    kinds: Vec<&'static str>,
    state: State,
    /// Or what to do about it.
    finding: String,
    players: Vec<String>,
    #[serde(flatten)]
    history: History,
    #[serde(skip)]
    path: PathBuf,
    /// When it started, or else when its experiment was stored.
    #[serde(skip)]
    date: Option<Timestamp>,
}

/// Those of the `folders` that are runs and pass the `filter`.
pub(crate) fn list(folders: &[PathBuf], filter: &Filter) -> Vec<Listed> {
    let runs = folders.iter().filter(|folder| folder.join(EXPERIMENT).is_file());
    let mut runs: Vec<Listed> = runs.map(|run| Listed::unread(run)).collect();
    runs.retain(|run| filter.since.is_none_or(|Moment(since)| run.date >= Some(since)));
    runs.sort_by_key(|run| Reverse(run.date));
    let passing = runs.into_iter().filter_map(|run| run.read_if(filter));
    passing.take(filter.last.unwrap_or(usize::MAX)).collect()
}

impl Listed {
    fn unread(path: &Path) -> Self {
        let history = History::of(path);
        let stored = || path.join(EXPERIMENT).metadata().ok()?.modified().ok()?.try_into().ok();
        Self {
            folder: path.display().to_string(),
            kinds: Vec::new(),
            state: State::Unreadable,
            finding: String::new(),
            players: Vec::new(),
            date: history.started.or_else(stored),
            history,
            path: path.to_owned(),
        }
    }

    /// Its finding comes last, since that may take a reading of its games.
    fn read_if(mut self, filter: &Filter) -> Option<Self> {
        let experiment = Experiment::stored_in(&self.path);
        let mut words = vec![self.path.file_name().unwrap_or_default().display().to_string()];
        words.extend(self.history.note.iter().chain(self.history.engines.values()).cloned());
        if let Ok(experiment) = &experiment {
            words.push(experiment.description.clone());
            for task in experiment.steps.iter().map(|step| &step.task) {
                let players = task.players();
                self.kinds.push(task.traits().name);
                self.players.extend(PlayerSpec::names_of(&players, experiment.setup.edition));
                words.extend(players.iter().map(PlayerSpec::to_string).chain(task.sets()));
            }
        }
        let mut known = std::collections::HashSet::new();
        self.players.retain(|name| known.insert(name.clone()));
        let words = [words, self.players.clone()].concat().join("\n").to_lowercase();
        let is_wanted = filter.find.iter().all(|text| words.contains(&text.to_lowercase()))
            && filter.kind.is_none_or(|kind| self.kinds.contains(&kind));
        let found = is_wanted.then(|| experiment.and_then(|it| finding(&self.path, &it)))?;
        (self.state, self.finding) = found.unwrap_or_else(|it| (State::Unreadable, it.to_string()));
        filter.state.is_none_or(|state| state == self.state).then_some(self)
    }

    fn cells(&self) -> [String; 4] {
        let mut kinds = self.kinds.clone();
        kinds.dedup();
        let state = format!("{:?}", self.state).to_lowercase();
        let state =
            self.history.duration().map_or(state.clone(), |time| format!("{state}, {time}"));
        let note = self.history.note.as_ref().map(|note| format!("“{note}” ")).unwrap_or_default();
        [
            self.date.map(local_time).unwrap_or_default(),
            kinds.join(", "),
            state,
            note + &self.finding,
        ]
    }
}

fn finding(run: &Path, experiment: &Experiment) -> Result<(State, String)> {
    let state = match run.join(SUMMARY).exists() {
        _ if Folder::is_in_use(run) => State::Running,
        true => State::Finished,
        false => State::Stopped,
    };
    if state != State::Finished {
        return Ok((state, Unfinished::read(run)?.sentence()?));
    }
    let summary = stored::corrected_summary(run, experiment)?;
    stored::check_unedited(run, &[SUMMARY]).map(|()| (state, summary.headline()))
}

const TITLES: [&str; 5] = ["Run", "Started", "Steps", "State", "Finding"];

pub(crate) fn table(runs: &[Listed]) -> Table {
    let mut table = Table::new(&TITLES);
    runs.iter().for_each(|run| table.add([run.folder.clone()].into_iter().chain(run.cells())));
    table
}

/// For the folder that holds the `runs`.
pub(crate) fn index(runs: &[Listed]) -> Page {
    let mut table = Table::new(&TITLES);
    for run in runs {
        let name = run.path.file_name().unwrap_or_default().display().to_string();
        let mut cells = run.cells();
        for (player, own_name) in &run.history.engines {
            cells[3] += &format!(" {player} is {own_name}.");
        }
        table.add([name.clone()].into_iter().chain(cells));
        if run.path.join(REPORT).exists() {
            table.link_to(vec![name, REPORT.into()]);
        }
    }
    let mut section = Section::new(plural(runs.len() as u64, "run"));
    section.table(table);
    Page { title: section.title.clone(), sections: vec![section], ..Page::default() }
}
