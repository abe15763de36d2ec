//! `match`: two players, for a number of games or until an SPRT decides.

mod odds;

use counterweight::Edition;
use counterweight::input::Result;
use odds::OddsOptions;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arena::{Engines, PlayerSpec};
use crate::base::fault::Fault;
use crate::math::stats::{Margin, Sprt};
use crate::work::tally::GamesSummary;
use crate::work::{
    ColourOptions, Design, GameOptions, Job, Keys, Kind, PLAYERS_HELP, Pairings, Plan, Rehearsal,
    Setup, TestOptions, Traits, TwoPlayers, Uses,
};

/// Play two players against each other, and rate the first
#[derive(Clone, Debug, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = format!("{PLAYERS_HELP}\n\nExamples:\n  tuner match gnu1987 pst --games 1000 --nodes 3000\n  tuner match uci:./new uci:./old --tc 8+0.08 --sprt 0,5\n  tuner match modern modern --give knight --get '3 pawns' --games 1000 --nodes 1000"),
    mut_arg("model", |model| model.requires("sprt")),
    mut_arg("alpha", |alpha| alpha.requires("sprt")),
    mut_arg("beta", |beta| beta.requires("sprt"))
)]
pub(super) struct Settings {
    #[command(flatten)]
    #[serde(flatten)]
    players: TwoPlayers,

    #[command(flatten)]
    #[serde(flatten)]
    games: GameOptions,

    #[command(flatten)]
    #[serde(flatten)]
    test: TestOptions,

    #[command(flatten)]
    #[serde(flatten)]
    colours: ColourOptions,

    #[arg(skip)]
    #[serde(flatten)]
    stop: Stop,

    #[command(flatten)]
    #[serde(flatten)]
    odds: OddsOptions,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Stop {
    /// Stop once the first player is clearly the stronger, or clearly gains less than this Elo
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<f64>,
}

impl Settings {
    pub(super) fn new([a, b]: [PlayerSpec; 2], games: GameOptions) -> Self {
        Self {
            players: TwoPlayers { a, b },
            games,
            test: TestOptions::default(),
            colours: ColourOptions::default(),
            stop: Stop::default(),
            odds: OddsOptions::default(),
        }
    }

    pub(super) fn with_test(self, test: TestOptions) -> Self {
        Self { test, ..self }
    }

    pub(super) fn with_margin(self, Margin(elo): Margin) -> Self {
        Self { stop: Stop { margin: Some(elo) }, ..self }
    }

    fn plan(&self, setup: &Setup, engines: &Engines) -> Result<Plan, Fault> {
        if let Some(margin) = self.stop.margin.filter(|it| !(0.1..=1000.0).contains(it)) {
            return Err(Fault::new(
                "margin",
                format!("`margin` cannot be {margin}"),
                "use 0.1 to 1000 Elo",
            ));
        }
        let (sprt, margin) = (self.test.sprt(), self.stop.margin.map(Margin));
        let players = [self.players.a.clone(), self.players.b.clone()];
        let odds = self.odds.odds();
        let colours = self.colours;
        if (odds.is_some() || colours.unpaired) && (sprt.is_some() || margin.is_some()) {
            let cause =
                "a sequential test needs pairs of games, and at odds or unpaired there are none";
            return Err(Fault::new("sprt", cause, "give a number of --games in its place"));
        }
        if odds.is_some() && (colours.unpaired || colours.reverse) {
            let cause = "at odds the players keep their colours";
            return Err(Fault::new("odds", cause, "leave out --unpaired and --reverse"));
        }
        let pairings = odds.map_or(Pairings::RoundRobin, Pairings::Odds);
        let design = Design::new(&players, &self.games, pairings);
        Plan::new(&Design { sprt, margin, colours, ..design }, setup, engines)
    }
}

impl Kind for Settings {
    const TRAITS: Traits = Traits::of_games("match");

    type Findings = GamesSummary;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        let (games, test, stop) = (keys.take()?, keys.take()?, keys.take()?);
        let (colours, odds) = (keys.take()?, keys.take()?);
        Ok(Self { games, test, colours, stop, odds, players: TwoPlayers::read(keys)? })
    }

    fn complete(&mut self, edition: Edition) {
        self.odds.complete();
        if self.odds.odds().is_some() {
            // The players' own idea of the odds would decide the games.
            self.games.resign.get_or_insert_default();
        }
        self.games.complete(edition);
        self.test.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses::playing([&mut self.players.a, &mut self.players.b], &mut self.games)
    }

    fn sprt(&self) -> Option<Sprt> {
        self.test.sprt()
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        rehearsal.play(&self.plan(rehearsal.setup, rehearsal.engines)?)
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<GamesSummary> {
        job.play(&self.plan(job.setup, job.engines)?)
    }
}
