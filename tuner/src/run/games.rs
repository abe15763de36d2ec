//! A step that plays games: whichever of them the log still lacks.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use counterweight::input::{Diagnostic, Result};

use super::plan::Plan;
use crate::record::Record;
use crate::store::{Folder, Log};
use crate::summary::{GamesSummary, Scoreboard};
use crate::ui::{self, Progress};
use crate::{arena, interrupt};

/// Finished games are saved when they are this old, or this many.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
const MOST_UNSAVED: usize = 1024;

pub(super) fn play(plan: &Plan, folder: &Folder, title: &str) -> Result<GamesSummary> {
    let (log, total) = (Log::in_folder(folder.path()), plan.schedule.games());
    log.set_aside_damaged_parts()?.iter().for_each(ui::warn);
    play_missing(plan, &log, title)?;
    if interrupt::has_happened() {
        let cause = format!("interrupted; the finished games are in {}", folder.path().display());
        return Err(Diagnostic::new(cause, "run the same command again to go on"));
    }
    log.finish(total)?;

    let mut board = Scoreboard::default();
    log.read()?.try_for_each(|record| record.map(|record| board.add(&record)))?;
    let mut summary = GamesSummary::new(board, None);
    if plan.is_clocked() {
        summary.notes.push(
            "These games were played under a clock, so they cannot be repeated exactly.".into(),
        );
    }
    Ok(summary)
}

fn play_missing(plan: &Plan, log: &Log, title: &str) -> Result<()> {
    let mut is_played = vec![false; plan.schedule.games() as usize];
    let mut board = Scoreboard::of(plan.rules.entrants.iter().map(|entrant| &entrant.name[..]));
    for record in log.read()? {
        let record = record?;
        if let Some(is_played) = is_played.get_mut(record.game as usize) {
            *is_played = true;
            board.add(&record);
        }
    }
    if !is_played.contains(&false) {
        return Ok(());
    }

    let _shield = interrupt::Shield::raise();
    let progress = Progress::games(title, board.games(), plan.schedule.games().into());
    let mut saver = Saver { log, unsaved: Vec::new(), last_save: Instant::now() };
    let mut outcome = Ok(());
    let missing = plan.schedule.fixtures().filter(|fixture| !is_played[fixture.game as usize]);
    arena::play_all(&plan.rules, missing, |record| {
        if let Some(record) = record {
            board.add(&record);
            progress.show_games(&board);
            saver.unsaved.push(record);
        }
        if outcome.is_ok() && saver.is_due() {
            outcome = saver.save();
        }
        if outcome.is_err() || interrupt::has_happened() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    outcome.and(saver.save())
}

struct Saver<'a> {
    log: &'a Log,
    unsaved: Vec<Record>,
    last_save: Instant,
}

impl Saver<'_> {
    fn is_due(&self) -> bool {
        self.unsaved.len() >= MOST_UNSAVED || self.last_save.elapsed() >= SAVE_INTERVAL
    }

    fn save(&mut self) -> Result<()> {
        self.last_save = Instant::now();
        self.log.append(std::mem::take(&mut self.unsaved))
    }
}
