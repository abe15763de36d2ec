//! The player of a command that plays no match.

use counterweight::Edition;
use counterweight::input::Result;

use crate::arena::{Engines, Entrant, Limit, PlayerSpec};
use crate::base::observer;
use crate::run::Draft;
use crate::steps;
use crate::work::{GameOptions, entrants};

/// With its own limits, or else `limit`. Its files are found as those of a step's player are.
pub(super) fn entrant(player: &PlayerSpec, limit: Limit, edition: Edition) -> Result<Entrant> {
    let Limit { nodes, soft_nodes, depth, tc } = limit;
    let options = GameOptions { nodes, soft_nodes, depth, tc, ..GameOptions::default() };
    let draft = Draft::of_command(steps::selfplay_of(player.clone(), options.clone()));
    let experiment = draft.in_edition(edition)?.resolve()?;
    let players: Vec<PlayerSpec> =
        experiment.steps.iter().flat_map(|it| it.task.players()).collect();
    let mut warnings = Vec::new();
    let mut found =
        entrants(&players, &options, &experiment.setup, &Engines::default(), &mut warnings)?;
    warnings.iter().for_each(observer::warn);
    Ok(found.remove(0))
}
