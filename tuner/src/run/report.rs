//! `report.html`: what one run found, or several side by side.
//!
//! It is made from run folders alone, so it can be made again at any time.

use std::path::{Path, PathBuf};

use counterweight::input::Result;

use super::stored::{self, Steps};
use super::{Experiment, overview};
use crate::base::atomic;
use crate::base::input::entries;
use crate::games::log::{folders_with_games, read_games};
use crate::games::playback::Playback;
use crate::games::record::Record;
use crate::view::page::{Page, Recipe};
use crate::view::{Section, comparison};
use crate::work::Summary;
use crate::work::checksums::Checksums;
use crate::work::files::{CHECKSUMS, EXPERIMENT, GAMES, PATH, REPORT, SUMMARY};

const LONGEST_EXPERIMENT_SHOWN: usize = 100_000;
const GAMES_LOOKED_AT: usize = 200;
const GAMES_OF_EACH_RESULT: usize = 2;
const LONGEST_GAME_SHOWN: usize = 600;

struct Run {
    /// Its folder's name, if it must be told from other runs.
    name: Option<String>,
    experiment: Experiment,
    steps: Vec<ReportedStep>,
}

struct ReportedStep {
    /// Tells it from the report's other steps.
    label: String,
    summary: Summary,
    folder: PathBuf,
    /// Whether it is one of those that the other steps of its run lead up to.
    is_answer: bool,
}

pub(crate) fn of(folders: &[impl AsRef<Path>]) -> Result<Page> {
    let runs = Run::read_all(folders)?;
    let mut steps: Vec<&ReportedStep> = runs.iter().flat_map(|run| &run.steps).collect();
    let measures = steps.iter().map(|step| (step.label.clone(), step.summary.measures()));
    let mut sections = Vec::from_iter(comparison::section(measures.collect()));
    // The answer comes first, and the work that led to it after.
    steps.sort_by_key(|step| (!step.is_answer, stored::is_preparation(&step.summary)));
    for step in &steps {
        let mut own = step.summary.sections(Some(&step.folder))?;
        if steps.len() > 1 {
            own[0].title = format!("{}: {}", step.label, own[0].title);
        }
        sections.extend(own);
    }
    sections.extend(some_games(&steps)?);
    let title = match &runs[..] {
        [run] if run.experiment.description.is_empty() => sections[0].title.clone(),
        [run] => run.experiment.description.clone(),
        _ => format!("{} runs compared", runs.len()),
    };
    Ok(Page {
        title,
        findings: headlines(&steps),
        sections,
        recipes: runs.iter().map(Run::recipe).collect(),
    })
}

/// Makes `page` the report of the run in `folder`.
pub(crate) fn store(folder: &Path, page: &str) -> Result<()> {
    if let Some(mut sums) = Checksums::read(folder)? {
        sums.add_text(REPORT, page);
        sums.write(folder)?;
    }
    atomic::write(&folder.join(REPORT), page)
}

impl Run {
    fn read_all(folders: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        let last_part = |folder: &Path| {
            let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
            whole.file_name().unwrap_or_default().to_string_lossy().into_owned()
        };
        let names: Vec<String> = folders.iter().map(|it| last_part(it.as_ref())).collect();
        let read = |(at, name): (usize, &String)| {
            let is_shared = names.iter().filter(|&other| other == name).count() > 1;
            let name = if is_shared { format!("{name} ({})", at + 1) } else { name.clone() };
            Self::read(folders[at].as_ref(), Some(name).filter(|_| folders.len() > 1))
        };
        names.iter().enumerate().map(read).collect()
    }

    fn read(folder: &Path, name: Option<String>) -> Result<Self> {
        let is_finished = folder.join(SUMMARY).exists();
        is_finished.then(|| stored::summary(folder)).transpose()?;
        let experiment = Experiment::stored_in(folder)?;
        if !is_finished {
            return Err(stored::unfinished(folder));
        }
        check_folders_unedited(folder)?;
        let summaries = Steps::of(stored::corrected_summary(folder, &experiment)?);
        let answers = overview::answers(&summaries);
        let step = |(summary, is_answer): (Summary, bool)| {
            let own = summary.name.clone();
            let (label, folder) = match (&name, experiment.steps.len()) {
                (_, 1) => (name.clone().unwrap_or(own), folder.to_owned()),
                (Some(run), _) => (format!("{run}/{own}"), folder.join(own)),
                (None, _) => (own.clone(), folder.join(own)),
            };
            ReportedStep { label, summary, folder, is_answer }
        };
        let steps = summaries.into_iter().zip(answers).map(step).collect();
        Ok(Self { name, experiment, steps })
    }

    fn recipe(&self) -> Recipe {
        let (setup, text) = (&self.experiment.setup, self.experiment.to_toml());
        let promise = match self.experiment.is_repeatable() {
            true => "It gives the same games on any machine, and in every later release.",
            false => "Games under a clock or with outside engines need not repeat move for move.",
        };
        Recipe {
            folder: self.name.clone(),
            remark: format!(
                "The seed is {}, and the edition {}. {promise}",
                setup.seed, setup.edition
            ),
            experiment: Some(text).filter(|text| text.len() <= LONGEST_EXPERIMENT_SHOWN),
        }
    }
}

/// Refuses to publish figures that were edited.
fn check_folders_unedited(folder: &Path) -> Result<()> {
    stored::check_unedited(folder, &[SUMMARY, EXPERIMENT, GAMES, PATH])?;
    let is_step = |entry: &&PathBuf| !entry.is_symlink() && entry.join(CHECKSUMS).exists();
    entries(folder)?.iter().filter(is_step).try_for_each(|step| check_folders_unedited(step))
}

fn headlines(steps: &[&ReportedStep]) -> Vec<String> {
    let answers = steps.iter().filter(|step| step.is_answer);
    let answers: Vec<_> = answers.map(|step| (&step.label[..], &step.summary)).collect();
    overview::headlines(&answers, steps.len())
}

/// Of the first of `steps` that has any.
fn some_games(steps: &[&ReportedStep]) -> Result<Option<Section>> {
    let log = steps.iter().find_map(|step| folders_with_games(&step.folder).ok()?.pop());
    let Some(log) = log else { return Ok(None) };
    let mut chosen: Vec<Record> = Vec::new();
    for record in read_games(&log)?.take(GAMES_LOOKED_AT) {
        let record = record?;
        let alike = chosen.iter().filter(|other| other.result == record.result).count();
        if alike < GAMES_OF_EACH_RESULT && (1..=LONGEST_GAME_SHOWN).contains(&record.plies()) {
            chosen.push(record);
        }
    }
    let playback = |record: &Record| {
        let Record { game, white, black, result, termination, .. } = record;
        let title = format!("{game}: {white} – {black}, {} {termination}", result.text());
        Ok(Playback::of(&record.replay()?, record, title))
    };
    let mut section = Section::new("Some of the games");
    section.games(chosen.iter().map(playback).collect::<Result<_>>()?);
    Ok((!chosen.is_empty()).then_some(section))
}
