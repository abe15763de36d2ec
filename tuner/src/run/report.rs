//! `report.html`: what one run found, or several side by side.
//!
//! It is made from run folders alone, so it can be made again at any time.

use std::path::{Path, PathBuf};

use counterweight::input::Result;

use super::finished::Finished;
use super::history::History;
use super::unfinished::Unfinished;
use super::{overview, stored};
use crate::base::atomic;
use crate::games::log::{folders_with_games, read_games};
use crate::games::playback::Playback;
use crate::games::record::{Detail, Record};
use crate::view::page::{Page, Recipe};
use crate::view::{Section, comparison};
use crate::work::Summary;
use crate::work::checksums::Checksums;
use crate::work::files::{REPORT, SUMMARY};

const LONGEST_EXPERIMENT_SHOWN: usize = 100_000;
const GAMES_LOOKED_AT: usize = 200;
const GAMES_OF_EACH_RESULT: usize = 2;
const LONGEST_GAME_SHOWN: usize = 600;

struct ReportedStep<'a> {
    /// Tells it from the report's other steps.
    label: String,
    summary: &'a Summary,
    folder: PathBuf,
    /// Whether it is one of those that the other steps of its run lead up to.
    is_answer: bool,
    /// If so, its grid speaks for it.
    is_cell: bool,
}

pub(crate) fn of(folders: &[impl AsRef<Path>]) -> Result<Page> {
    let (finished, unfinished): (Vec<&Path>, Vec<&Path>) =
        folders.iter().map(AsRef::as_ref).partition(|folder| folder.join(SUMMARY).exists());
    let mut page = match (&finished[..], &unfinished[..]) {
        ([], [only]) => return Unfinished::read(only)?.page(),
        ([], _) => Page::default(),
        _ => of_finished(&Finished::read_all(&finished)?, folders.len() > 1)?,
    };
    for folder in unfinished {
        let Page { findings, mut sections, .. } = Unfinished::read(folder)?.page()?;
        let name = format!("{}: ", folder.display());
        page.findings.extend(findings.into_iter().map(|finding| name.clone() + &finding));
        sections.iter_mut().for_each(|section| section.title.insert_str(0, &name));
        page.sections.extend(sections);
    }
    if folders.len() > 1 {
        page.title = format!("{} runs compared", folders.len());
    }
    Ok(page)
}

fn of_finished(runs: &[Finished], are_named: bool) -> Result<Page> {
    let name_of = |run: &Finished| Some(run.name.clone()).filter(|_| are_named);
    let mut all: Vec<ReportedStep<'_>> =
        runs.iter().flat_map(|run| steps_of(run, name_of(run))).collect();
    let measures =
        all.iter().filter(|it| !it.is_cell).map(|it| (it.label.clone(), it.summary.measures()));
    let side_by_side = comparison::section(measures.collect());
    // The answer comes first, and the work that led to it after.
    all.sort_by_key(|step| (!step.is_answer, stored::is_preparation(step.summary)));
    let steps: Vec<&ReportedStep<'_>> = all.iter().filter(|step| !step.is_cell).collect();
    let grids = |are_answers: bool| {
        runs.iter().flat_map(move |run| {
            run.found.grids().filter(move |it| it.1 == are_answers).map(move |(grid, _)| {
                let mut section = grid.section(&run.found.steps, are_answers);
                section.title.insert_str(0, &name_of(run).map(|it| it + ": ").unwrap_or_default());
                section
            })
        })
    };
    let mut sections: Vec<Section> = grids(true).collect();
    let findings = sections.iter().map(|it| it.finding.clone()).chain(headlines(&steps)).collect();
    sections.extend(side_by_side);
    for step in &steps {
        let mut own = step.summary.sections(Some(&step.folder))?;
        if all.len() > 1 || are_named {
            own[0].title = format!("{}: {}", step.label, own[0].title);
        }
        sections.extend(own);
    }
    sections.extend(grids(false).chain(some_games(&all)?));
    sections.extend(runs.iter().filter_map(|run| circumstances(run, name_of(run))));
    let title = match &runs[0].experiment.description[..] {
        "" => sections[0].title.clone(),
        description => description.to_owned(),
    };
    let recipes = runs.iter().map(|run| recipe(run, name_of(run))).collect();
    Ok(Page { title, findings, sections, recipes, refreshes: false })
}

/// A run that repeats exactly has the same page each time, unless it has a note.
fn circumstances(run: &Finished, name: Option<String>) -> Option<Section> {
    let history = History::of(&run.folder);
    let matters =
        history.note.is_some() || history.started.is_some() && !run.experiment.is_repeatable();
    let mut section = matters.then(|| history.section())?;
    section.title.insert_str(0, &name.map(|it| it + ": ").unwrap_or_default());
    Some(section)
}

/// Makes `page` the report of the run in `folder`.
pub(crate) fn store(folder: &Path, page: &str) -> Result<()> {
    if let Some(mut sums) = Checksums::read(folder)? {
        sums.add_text(REPORT, page);
        sums.write(folder)?;
    }
    atomic::write(&folder.join(REPORT), page)
}

/// The run has a `name` if it must be told from others.
fn steps_of(run: &Finished, name: Option<String>) -> impl Iterator<Item = ReportedStep<'_>> {
    let steps = run.found.steps.iter().zip(overview::answers(&run.found.steps));
    steps.map(move |(summary, is_answer)| {
        let own = summary.name.clone();
        let (label, folder) = match (&name, run.experiment.is_one_step()) {
            (_, true) => (name.clone().unwrap_or(own), run.folder.clone()),
            (Some(name), _) => (format!("{name}/{own}"), run.folder.join(own)),
            (None, _) => (own.clone(), run.folder.join(own)),
        };
        ReportedStep { label, summary, folder, is_answer, is_cell: run.found.is_cell(summary) }
    })
}

fn recipe(Finished { experiment, .. }: &Finished, name: Option<String>) -> Recipe {
    let (setup, text) = (&experiment.setup, experiment.to_toml());
    let promise = match experiment.is_repeatable() {
        true => "It gives the same games on any machine, and in every later release.",
        false => "Games under a clock or with outside engines need not repeat move for move.",
    };
    Recipe {
        folder: name,
        remark: format!("The seed is {}, and the edition {}. {promise}", setup.seed, setup.edition),
        experiment: Some(text).filter(|text| text.len() <= LONGEST_EXPERIMENT_SHOWN),
    }
}

fn headlines(steps: &[&ReportedStep<'_>]) -> Vec<String> {
    let answers = steps.iter().filter(|step| step.is_answer);
    let answers: Vec<_> = answers.map(|step| (&step.label[..], step.summary)).collect();
    overview::headlines(&answers, steps.len())
}

/// Of the first of `steps` that has any.
fn some_games(steps: &[ReportedStep<'_>]) -> Result<Option<Section>> {
    let log = steps.iter().find_map(|step| folders_with_games(&step.folder).ok()?.pop());
    let Some(log) = log else { return Ok(None) };
    let mut chosen: Vec<Record> = Vec::new();
    for record in read_games(&log, Detail::Timeless)?.take(GAMES_LOOKED_AT) {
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
