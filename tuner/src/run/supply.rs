//! Where the games come from that a log still lacks.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use counterweight::input::Result;

use super::probation::Probation;
use super::{Slurm, merge};
use crate::arena::{Conduct, Entrant};
use crate::base::interrupt;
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
    let (mut conduct, mut probation) = (Conduct::of(entrants), Probation::default());
    let failure = |probation: &Probation| {
        entrants.iter().find_map(Entrant::obstacle).cloned().or_else(|| probation.failure(entrants))
    };
    let mut missing = plan.schedule.fixtures().filter(|fixture| !is_logged[fixture.game as usize]);
    let mut on_turn = |record: Option<Record>| {
        if let Some(record) = record {
            conduct.observe(&record);
            conduct.warn();
            probation.pass(record).into_iter().for_each(|record| _ = collector.take(Some(record)));
        }
        let flow = collector.take(None);
        if failure(&probation).is_some() { ControlFlow::Break(()) } else { flow }
    };
    games.play(&Log::in_folder(folder), &mut missing, &mut on_turn, Some(folder))?;
    failure(&probation).map_or(Ok(()), Err)?;
    if !interrupt::has_happened() {
        probation.release().for_each(|record| _ = collector.take(Some(record)));
    }
    Ok(())
}
