//! Where the games come from that a log still lacks.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use super::{Slurm, merge};
use crate::arena::Entrant;
use crate::base::observer;
use crate::games::log::Log;
use crate::games::record::Record;
use crate::work::{Collector, Play, Step};

pub(super) enum Supply<'a> {
    Here,
    Slurm(&'a Slurm),
    /// Folders of shards that have played them already.
    Shards(&'a [PathBuf]),
}

impl Supply<'_> {
    /// Gives the `collector` the `games` that the log in `folder` lacks.
    pub(super) fn give(
        &self,
        step: &Step,
        games: &dyn Play,
        folder: &Path,
        collector: &mut Collector<'_>,
    ) -> Result<()> {
        match self {
            Self::Here => play_here(games, folder, collector),
            Self::Slurm(slurm) => slurm.play(step, games.plan(), folder, collector),
            Self::Shards(shards) => merge::collect(shards, step, games, collector),
        }
    }
}

fn play_here(games: &dyn Play, folder: &Path, collector: &mut Collector<'_>) -> Result<()> {
    let (plan, is_logged) = (games.plan(), collector.logged());
    let entrants = &plan.rules.entrants;
    let mut unwarned: Vec<&Entrant> = entrants.iter().collect();
    let (mut last_forfeit, mut failure) = (None, None);
    let mut missing = plan.schedule.fixtures().filter(|fixture| !is_logged[fixture.game as usize]);
    let mut on_turn = |record: Option<Record>| {
        for entrant in unwarned.extract_if(.., |entrant| entrant.ignores_limit()) {
            let cause = format!("{} ignores its limit of {}", entrant.name, entrant.limit);
            let cure = "its results mean little; give it a clock with --tc";
            observer::warn(&Diagnostic::new(cause, cure));
        }
        if let Some(record) = record.as_ref().filter(|record| record.is_forfeit()) {
            last_forfeit = Some(record.termination.clone());
        }
        let flow = collector.take(record);
        failure = failure.take().or_else(|| failure_among(entrants, last_forfeit.as_deref()));
        if failure.is_some() { ControlFlow::Break(()) } else { flow }
    };
    games.play(&Log::in_folder(folder), &mut missing, &mut on_turn, Some(folder))?;
    failure.or_else(|| failure_among(entrants, None)).map_or(Ok(()), Err)
}

/// Why the games cannot go on, if they cannot.
fn failure_among(entrants: &[Entrant], last_forfeit: Option<&str>) -> Option<Diagnostic> {
    entrants.iter().find_map(Entrant::lost_build).cloned().or_else(|| {
        let (reason, entrant) = (last_forfeit?, entrants.iter().find(|it| it.keeps_failing())?);
        Some(Diagnostic::new(
            format!("stopped, because {} fails game after game ({reason})", entrant.name),
            "--engine-log FILE shows what it says; if it is only slow, raise --timeout",
        ))
    })
}
