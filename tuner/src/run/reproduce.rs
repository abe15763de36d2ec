//! Repeating a run from its folder alone, and comparing. Nothing is written.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::Path;

use counterweight::Set;
use counterweight::bench::SIGNATURE;
use counterweight::input::Result;
use serde::Serialize;
use serde_json::Value;

use super::{Means, Parts, Plan, fitting, games, importing, parts};
use crate::experiment::{Experiment, Input, Outputs, Task};
use crate::formats::weights::Weights;
use crate::input;
use crate::record::Record;
use crate::store::{self, Log};
use crate::summary::{Findings, FitSummary, Summary};
use crate::ui::Progress;

#[derive(Default, Serialize)]
pub(crate) struct Reproduction {
    pub(crate) identical: bool,
    /// The first of each step that has one.
    pub(crate) differences: Vec<String>,
    pub(crate) games_checked: u64,
    pub(crate) signature_changed: bool,
    pub(crate) notes: Vec<String>,
    /// Worked out again, with the figures of games from the stored ones.
    pub(crate) steps: Vec<Summary>,
}

/// With `sample`, only that many games of each step are played again, and no fit is repeated.
pub(crate) fn reproduce(
    run: &Path,
    experiment: &Experiment,
    sample: Option<u32>,
) -> Result<Reproduction> {
    experiment.check_inputs()?;
    let mut found = Reproduction {
        signature_changed: experiment.signature != Some(SIGNATURE),
        ..Reproduction::default()
    };
    if found.signature_changed {
        found.notes.push(format!(
            "The engine's signature has changed from {} to {SIGNATURE}, so it may play other moves. \
             The figures are still worked out again from the stored games.",
            experiment.signature.unwrap_or_default(),
        ));
    }
    found.notes.extend(
        experiment
            .changed_programs()
            .map(|command| format!("{command} is not the file that it was.")),
    );
    let mut outputs = Outputs::default();
    for (index, step) in experiment.steps.iter().enumerate() {
        let (alone, path) = match experiment.steps.len() {
            1 => (experiment.clone(), run.to_owned()),
            _ => (experiment.step_alone(index, &outputs), run.join(&step.name)),
        };
        if !path.join(store::SUMMARY).exists() {
            return Err(store::unfinished(&path));
        }
        let summary = found.repeat_step(&alone, &path, sample, &mut outputs)?;
        found.steps.push(summary);
    }
    found.identical = found.differences.is_empty();
    Ok(found)
}

impl Reproduction {
    fn repeat_step(
        &mut self,
        alone: &Experiment,
        path: &Path,
        sample: Option<u32>,
        outputs: &mut Outputs,
    ) -> Result<Summary> {
        let (step, log) = (&alone.steps[0], Log::in_folder(path));
        let weights_file = path.join(store::WEIGHTS).display().to_string();
        let stored_set = step.task.makes_set().then(|| input::set(&weights_file)).transpose()?;
        let compare_sets = |again: Option<&Set>| {
            (stored_set.as_ref() != again)
                .then(|| format!("{} has other weights or settings", store::WEIGHTS))
        };
        let (findings, difference) = match &step.task {
            Task::Fit(fitting) => {
                let verification = stored_set.as_ref().and_then(|set| alone.verification(set));
                let verify = verification
                    .map(|it| {
                        self.repeat_step(
                            &it,
                            &path.join(store::VERIFY),
                            sample,
                            &mut Outputs::default(),
                        )
                    })
                    .transpose()?;
                let (summary, difference) = if sample.is_some() {
                    (fitting::stored(path, fitting)?.1, None)
                } else {
                    let again = fitting::fit(alone, fitting, &Means::default())?;
                    let difference =
                        compare_weights(&Weights::load(&weights_file)?, &again.weights);
                    (again.summary, difference.or(compare_sets(again.set.as_ref())))
                };
                (Findings::Fit(Box::new(FitSummary { verify, ..summary })), difference)
            }
            Task::Import(importing) => {
                let (mut stored, mut difference) = (log.read()?, None);
                let summary = importing::read(alone, importing, &mut |record| {
                    let stored = stored.next().transpose()?;
                    difference =
                        difference.take().or_else(|| compare_games(stored.as_ref(), &record));
                    Ok(())
                })?;
                self.games_checked += summary.games;
                let extra =
                    stored.next().map(|_| "the log has more games than the files".to_owned());
                (Findings::Games(Box::new(summary)), difference.or(extra))
            }
            Task::Selfplay(_) | Task::Match(_) | Task::Tournament(_) | Task::Spsa(_) => {
                let plan = Plan::new(alone, &Means::default())?;
                plan.check_memory()?;
                let games = games::summarise(&plan, &log)?;
                let difference = self.play_again(&plan, &log, games.games, sample)?;
                if let (Task::Spsa(study), Some(spsa)) = (&step.task, &plan.spsa) {
                    let outcome = self.repeat_parts(alone, path, sample, |parts| {
                        spsa.conclude(study, &plan, (&log, games), parts)
                    })?;
                    (
                        Findings::Tuned(Box::new(outcome.summary)),
                        difference.or(compare_sets(outcome.set.as_ref())),
                    )
                } else {
                    (Findings::Games(Box::new(games)), difference)
                }
            }
            _ => {
                parts::rehearsal(alone)?;
                let (set, findings) = self.repeat_parts(alone, path, sample, |parts| {
                    parts::conduct(&step.task, parts, &Means::default())
                })?;
                (findings, compare_sets(set.as_ref()))
            }
        };
        outputs.sets.extend(stored_set.map(|set| (step.name.clone(), set)));
        if step.task.makes_log() {
            outputs.logs.insert(step.name.clone(), Input::at(&path.join(store::GAMES))?);
        }
        let summary = Summary::new(&step.name, step.task.kind(), findings);
        let difference = difference.or_else(|| compare_summaries(path, &summary));
        self.differences
            .extend(difference.map(|difference| format!("{}: {difference}", step.name)));
        Ok(summary)
    }

    /// Has `conduct` go through the parts of a step, each of which is repeated and compared.
    fn repeat_parts<T>(
        &mut self,
        whole: &Experiment,
        path: &Path,
        sample: Option<u32>,
        conduct: impl FnOnce(&mut Parts<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut repeat = |part: &Experiment, path: &Path, outputs: &mut Outputs| {
            self.repeat_step(part, path, sample, outputs)
        };
        conduct(&mut Parts::of(whole, path, &mut repeat))
    }

    fn play_again(
        &mut self,
        plan: &Plan,
        log: &Log,
        logged: u64,
        sample: Option<u32>,
    ) -> Result<Option<String>> {
        if plan.is_clocked() {
            return Ok(Some("games under a clock cannot be repeated".into()));
        }
        let planned = plan.schedule.numbers().count() as u64;
        let games = if plan.sprt.is_some() { logged.min(planned) } else { planned };
        let wanted = sample.map_or(games, |sample| games.min(sample.into()));
        // Evenly spread, and beginning with the first.
        let is_wanted = |index: &u64| index * wanted % games < wanted;
        let fixtures =
            (0..games).zip(plan.schedule.fixtures()).filter(|it| is_wanted(&it.0)).map(|it| it.1);
        let mut numbers = (0..games)
            .zip(plan.schedule.numbers())
            .filter(|it| is_wanted(&it.0))
            .map(|it| it.1)
            .peekable();

        let progress = Progress::spinner("playing again");
        let (mut stored, mut early, mut outcome) = (log.read()?, BTreeMap::new(), Ok(None));
        let on_turn = |record: Option<Record>| {
            early.extend(record.map(|record| (record.game, record)));
            while outcome == Ok(None)
                && let Some(record) = numbers.peek().and_then(|number| early.remove(number))
            {
                numbers.next();
                self.games_checked += 1;
                progress.say(format!("playing again: {} games are the same", self.games_checked));
                let same_number = stored
                    .find(|it| it.as_ref().map_or(true, |it| it.game >= record.game))
                    .transpose();
                outcome = same_number.map(|stored| compare_games(stored.as_ref(), &record));
            }
            if outcome == Ok(None) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        plan.play(log, fixtures, on_turn, &mut |_, _| Ok(()))?;
        let miscount =
            (logged != games).then(|| format!("the log has {logged} games, not {games}"));
        Ok(outcome?.or(miscount))
    }
}

fn compare_games(stored: Option<&Record>, again: &Record) -> Option<String> {
    let game = again.game;
    let Some(stored) = stored.filter(|stored| stored.game == game) else {
        return Some(format!("game {game} is missing from the log"));
    };
    if stored.start_fen != again.start_fen {
        return Some(format!(
            "game {game} began from {} and now begins from {}",
            stored.start_fen, again.start_fen
        ));
    }
    let [before, now] =
        [stored, again].map(|record| record.moves.split_whitespace().collect::<Vec<_>>());
    let place = |ply: usize| {
        let mover =
            again.replay().ok().and_then(|it| it.plies().nth(ply).map(|it| it.0.move_number()));
        format!(
            "game {game} differs at ply {}{}",
            ply + 1,
            mover.map(|number| format!(" (move {number})")).unwrap_or_default()
        )
    };
    if let Some(ply) = (0..before.len().max(now.len())).find(|&ply| before.get(ply) != now.get(ply))
    {
        let [before, now] = [before, now].map(|moves| moves.get(ply).copied().unwrap_or("the end"));
        return Some(format!("{}: it was {before}, and is now {now}", place(ply)));
    }
    if let Some(ply) = (0..now.len()).find(|&ply| stored.scores.get(ply) != again.scores.get(ply)) {
        return Some(format!("{}: the move {} has another score", place(ply), now[ply]));
    }
    let describe = |it: &Record| {
        format!("{} against {}, {} by {}", it.white, it.black, it.result.text(), it.termination)
    };
    (stored != again)
        .then(|| format!("game {game} was {}, and is now {}", describe(stored), describe(again)))
}

fn compare_weights(stored: &Weights, again: &Weights) -> Option<String> {
    let (before, now) = stored.0.iter().zip(&again.0).find(|(before, now)| before != now)?;
    Some(format!("the weight {} was {}, and is now {}", now.0, before.1, now.1))
}

/// Names the first figure stored in `run` that is now another.
fn compare_summaries(run: &Path, again: &Summary) -> Option<String> {
    let stored: Value = match store::read_summary(run) {
        Ok(stored) => stored,
        Err(fault) => return Some(fault.cause().to_owned()),
    };
    let again = serde_json::to_value(again).expect("a summary has a JSON form");
    let (key, before, now) = first_change(&stored, &again)?;
    Some(format!(
        "`{}` in {} was {:.80}, and is now {:.80}",
        key.trim_start_matches('.'),
        store::SUMMARY,
        before.to_string(),
        now.to_string()
    ))
}

/// Its path, and its two values. Keys that later versions add are no change, and nor are words.
fn first_change<'a>(before: &'a Value, now: &'a Value) -> Option<(String, &'a Value, &'a Value)> {
    let is_figure = |key: &str| !["format", "signature", "notes", "note"].contains(&key);
    let under = |key: &dyn Display, (path, before, now)| (format!(".{key}{path}"), before, now);
    match (before, now) {
        (Value::Object(keys), Value::Object(_)) => keys
            .iter()
            .filter(|(key, _)| is_figure(key))
            .find_map(|(key, value)| Some(under(key, first_change(value, &now[key])?))),
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            (0..items.len()).find_map(|at| Some(under(&at, first_change(&items[at], &others[at])?)))
        }
        _ => (before != now).then(|| (String::new(), before, now)),
    }
}
