//! `tournament`: a round robin or a gauntlet.

use counterweight::Edition;
use counterweight::input::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arena::{Engines, PlayerSpec};
use crate::base::fault::Fault;
use crate::math::stats::Anchor;
use crate::work::tally::GamesSummary;
use crate::work::{
    ColourOptions, Design, GameOptions, Job, Keys, Kind, PLAYERS_HELP, Pairings, Plan, Rehearsal,
    Setup, Traits, Uses,
};

const MOST_PLAYERS: usize = 200;

/// Play several players against each other, and rate them all
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(after_help = format!("{PLAYERS_HELP}\n\nExample:\n  tuner tournament gnu1987 chessmate rogers --games 200 --nodes 2000"))]
#[serde(default)]
pub(super) struct Settings {
    /// Two or more players
    #[arg(value_name = "PLAYER", required = true, num_args = 2..)]
    players: Vec<PlayerSpec>,

    /// Only the first player meets each of the others
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    gauntlet: bool,

    /// Or this many players, from the first, meet all the others
    #[arg(long, value_name = "N", conflicts_with = "gauntlet")]
    challengers: Option<usize>,

    /// Give a player this rating, in place of a mean of 0. May be repeated
    #[arg(long, value_name = "NAME=ELO")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    anchor: Vec<Anchor>,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    games: GameOptions,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    colours: ColourOptions,
}

impl Settings {
    fn plan(&self, setup: &Setup, engines: &Engines) -> Result<Plan, Fault> {
        let players = self.players.len();
        if !(2..=MOST_PLAYERS).contains(&players) {
            let cause =
                format!("a tournament takes 2 to {MOST_PLAYERS} players, and this has {players}");
            let cure = "list them as in `players = [\"gnu1987\", \"pst\"]`";
            return Err(Fault::new("players", cause, cure));
        }
        let challengers = self.challengers.or(self.gauntlet.then_some(1));
        if let Some(number) = challengers.filter(|it| !(1..=players).contains(it)) {
            let cause = format!("{players} players cannot have {number} challengers");
            return Err(Fault::new("challengers", cause, format!("use 1 to {players}")));
        }
        let pairings = challengers.map_or(Pairings::RoundRobin, Pairings::Gauntlet);
        let design = Design::new(&self.players, &self.games, pairings);
        Plan::new(
            &Design { anchors: &self.anchor, colours: self.colours, ..design },
            setup,
            engines,
        )
    }
}

impl Kind for Settings {
    const TRAITS: Traits = Traits::of_games("tournament");

    type Findings = GamesSummary;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Self { games: keys.take()?, colours: keys.take()?, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.games.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses::playing(&mut self.players, &mut self.games)
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        rehearsal.play(&self.plan(rehearsal.setup, rehearsal.engines)?)
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<GamesSummary> {
        job.play(&self.plan(job.setup, job.engines)?)
    }
}
