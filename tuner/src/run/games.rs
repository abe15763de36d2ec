//! A step that plays games: whichever of them the log still lacks.

use std::ops::ControlFlow;

use counterweight::input::{Diagnostic, Result};

use super::collector::Collector;
use super::plan::Plan;
use crate::record::Record;
use crate::store::{self, Folder, Log, PathFile};
use crate::summary::{GamesSummary, Scoreboard};
use crate::{interrupt, ui};

/// Has `supply` give the collector the games that `folder` lacks, and sums up the finished log.
pub(super) fn gather(
    plan: &Plan,
    folder: &Folder,
    title: &str,
    supply: impl FnOnce(&mut Collector<'_>) -> Result<()>,
) -> Result<GamesSummary> {
    let log = Log::in_folder(folder.path());
    log.set_aside_damaged_parts()?.iter().for_each(ui::warn);
    let mut collector = Collector::new(plan, &log)?;
    let shield = interrupt::Shield::raise();
    let mut supplied = Ok(());
    if collector.awaited().is_some() {
        folder.remove(store::SUMMARY)?;
        collector.show_progress(title, plan.schedule.numbers().count() as u64);
        supplied = supply(&mut collector);
    }
    let (missing, end) = (collector.awaited(), collector.close()?);
    drop(shield);
    if interrupt::has_happened() {
        let cause = format!("interrupted; the finished games are in {}", folder.path().display());
        return Err(Diagnostic::new(cause, "run the same command again to go on"));
    }
    supplied?;
    if let Some(game) = missing {
        return Err(Diagnostic::new(
            format!("game {game} is missing"),
            "finish the run that it belongs to",
        ));
    }
    log.finish(end)?;
    summarise(plan, &log)
}

pub(super) fn summarise(plan: &Plan, log: &Log) -> Result<GamesSummary> {
    let mut board = Scoreboard::of(plan.rules.entrants.iter().map(|entrant| &entrant.name[..]));
    log.read()?.try_for_each(|record| record.map(|record| board.add(&record)))?;
    let mut summary = GamesSummary::new(board, plan.sprt, &plan.anchors)?;
    summary.limits = Some(plan.describe_limits());
    let careless = plan.rules.entrants.iter().filter(|entrant| entrant.ignores_limit());
    summary.notes.extend(careless.map(|entrant| format!("{} ignored its limit.", entrant.name)));
    if plan.is_clocked() {
        summary.notes.push(
            "These games were played under a clock, so they cannot be repeated exactly.".into(),
        );
    }
    Ok(summary)
}

pub(super) fn play_here(plan: &Plan, folder: &Folder, collector: &mut Collector<'_>) -> Result<()> {
    let (entrants, is_logged) = (&plan.rules.entrants, collector.logged());
    let mut unwarned: Vec<_> = entrants.iter().collect();
    let (mut last_forfeit, mut failure) = (String::new(), None);
    let missing = plan.schedule.fixtures().filter(|fixture| !is_logged[fixture.game as usize]);
    let on_turn = |record: Option<Record>| {
        for entrant in unwarned.extract_if(.., |entrant| entrant.ignores_limit()) {
            let cause = format!("{} ignores its limit of {}", entrant.name, entrant.limit);
            collector.warn(&Diagnostic::new(
                cause,
                "its results mean little; give it a clock with --tc",
            ));
        }
        if let Some(record) = record.as_ref().filter(|record| record.is_forfeit()) {
            last_forfeit.clone_from(&record.termination);
        }
        let flow = collector.take(record);
        failure = failure.or(entrants
            .iter()
            .find(|entrant| entrant.keeps_failing())
            .filter(|_| !last_forfeit.is_empty()));
        if failure.is_some() { ControlFlow::Break(()) } else { flow }
    };
    let path_file =
        plan.spsa.as_ref().map(|spsa| PathFile::create(folder.path(), &spsa.path_titles()));
    let mut path_file = path_file.transpose()?;
    plan.play(&Log::in_folder(folder.path()), missing, on_turn, &mut |games, values| {
        path_file.as_mut().map_or(Ok(()), |file| file.add(games, values))
    })?;
    failure.map_or(Ok(()), |entrant| {
        let cause =
            format!("stopped, because {} fails game after game ({last_forfeit})", entrant.name);
        Err(Diagnostic::new(
            cause,
            "--engine-log FILE shows what it says; if it is only slow, raise --timeout",
        ))
    })
}
