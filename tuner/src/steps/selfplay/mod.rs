//! `selfplay`: one player against itself.

use counterweight::Edition;
use counterweight::input::Result;
use schemars::JsonSchema;
use serde::Serialize;

use crate::arena::{Engines, PlayerSpec};
use crate::base::fault::Fault;
use crate::work::tally::GamesSummary;
use crate::work::{
    Design, GameOptions, Job, Keys, Kind, OnePlayer, PLAYERS_HELP, Pairings, Plan, Rehearsal,
    Setup, Traits, Uses,
};

/// Have a player play itself, to make games for a fit
#[derive(Clone, Debug, Serialize, JsonSchema, clap::Args)]
#[command(after_help = format!("{PLAYERS_HELP}\n\nExample:\n  tuner selfplay gnu1987 --games 2000 --nodes 1000 --out results/games"))]
pub(super) struct Settings {
    #[command(flatten)]
    #[serde(flatten)]
    player: OnePlayer,

    #[command(flatten)]
    #[serde(flatten)]
    games: GameOptions,
}

impl Settings {
    pub(super) fn new(player: PlayerSpec, games: GameOptions) -> Self {
        Self { player: OnePlayer { player }, games }
    }

    fn plan(&self, setup: &Setup, engines: &Engines) -> Result<Plan, Fault> {
        let players = std::slice::from_ref(&self.player.player);
        Plan::new(&Design::new(players, &self.games, Pairings::Selfplay), setup, engines)
    }
}

impl Kind for Settings {
    const TRAITS: Traits = Traits { is_preparation: true, ..Traits::of_games("selfplay") };

    type Findings = GamesSummary;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Self { games: keys.take()?, player: OnePlayer::read(keys)? })
    }

    fn complete(&mut self, edition: Edition) {
        self.games.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses::playing([&mut self.player.player], &mut self.games)
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        rehearsal.play(&self.plan(rehearsal.setup, rehearsal.engines)?)
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<GamesSummary> {
        job.play(&self.plan(job.setup, job.engines)?)
    }
}
