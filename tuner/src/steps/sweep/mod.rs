//! `sweep`: the best value of one thing among a few, or of several things within ranges.

mod ranges;
mod values;

use std::path::Path;

use counterweight::Edition;
use counterweight::input::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::randomised::{Knob, Range};
use crate::base::count;
use crate::base::fault::{AtKey, Fault};
use crate::view::Section;
use crate::view::comparison::Measure;
use crate::work::tally::GamesSummary;
use crate::work::{
    self, Claim, GameOptions, Job, Keys, Kind, OnePlayer, PLAYERS_HELP, Rehearsal, Setup, Summary,
    TestOptions, Traits, Uses,
};

/// Find the best values of weights, tables' scales or settings, by games
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = format!("{PLAYERS_HELP}\n\nExamples:\n  tuner sweep gnu1987 material.knight --values 250,290,370,410 --games 1000 --nodes 1000\n  tuner sweep rogers men.square --scale --values 0,2,4,8 --games 1000 --depth 2\n  tuner sweep gnu1987 --range material.knight=200..450 --range material.rook=350..700 --games 8000 --nodes 300"),
    mut_arg("games", |games| games.help("How many games each value plays against the player as it is; with --range, how many in all"))
)]
#[serde(default)]
pub(super) struct Settings {
    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    player: OnePlayer,

    /// A weight, a pattern of several, a search setting, or an outside engine's option
    #[arg(value_name = "NAME", required_unless_present = "range")]
    vary: Option<String>,

    /// The values to try, such as 0,25,50
    #[arg(long, value_name = "X,Y,…", required_unless_present = "range")]
    #[arg(value_delimiter = ',', allow_hyphen_values = true)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<f64>,

    /// Or vary up to 12 things in the same games, each within its range. May be repeated
    #[arg(long, value_name = "NAME=LOW..HIGH", conflicts_with_all = ["vary", "values"])]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    range: Vec<Range>,

    /// The games of the last match after --range, of the best values against the start; 0 for none
    /// [default: as --games, up to 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, requires = "range")]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    verify_games: Option<u32>,

    /// The values multiply the weights that NAME matches, as for a whole table
    #[arg(long)]
    scale: bool,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    games: GameOptions,

    // Not flags, since stopping early biases the Elo that a study reports.
    #[arg(skip)]
    #[serde(flatten, skip_deserializing)]
    test: TestOptions,
}

impl Kind for Settings {
    const TRAITS: Traits = Traits { plays_games: true, makes_set: true, ..Traits::named("sweep") };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        let (games, test) = (keys.take()?, keys.take()?);
        Ok(Self { player: OnePlayer::read(keys)?, games, test, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        if !self.range.is_empty() {
            self.verify_games = self.verify_games.or(self.games.games_to_verify());
        }
        self.games.complete(edition);
        self.test.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses::playing([&mut self.player.player], &mut self.games)
    }

    fn makes_set(&self) -> bool {
        !self.range.is_empty()
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        let has_values = self.vary.is_some() || !self.values.is_empty() || self.test.sprt.is_some();
        match (&self.range[..], has_values) {
            ([], true) if self.vary.is_some() && self.verify_games.is_none() => {
                values::rehearse(self, rehearsal)
            }
            ([_, ..], false) => ranges::rehearse(self, rehearsal),
            _ => Err(Fault::new(
                "range",
                "a sweep needs `vary` and `values`, or else a `range` that is not empty",
                "give one of the two; only values take `sprt`, and only ranges `verify_games`",
            )),
        }
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        match self.range[..] {
            [] => values::perform(self, job).map(Findings::Values),
            _ => ranges::perform(self, job).map(|it| Findings::Ranges(it.into())),
        }
    }
}

impl Settings {
    fn varied(&self) -> &str {
        self.vary.as_deref().unwrap_or_default()
    }

    fn player_name(&self) -> String {
        self.player.player.plain_name()
    }

    fn knob(&self, name: &str, setup: &Setup, key: &'static str) -> Result<Knob, Fault> {
        let player = &self.player.player;
        let set = setup.sets.get(&player.set).map(|set| player.configure(set));
        Knob::named(name, self.scale, set.transpose().at_key("players")?.as_ref(), key)
    }
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub(super) enum Findings {
    Values(values::Findings),
    Ranges(Box<ranges::Findings>),
}

impl Findings {
    fn own(&self) -> &dyn work::Findings {
        match self {
            Self::Values(findings) => findings,
            Self::Ranges(findings) => &**findings,
        }
    }
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        self.own().sentence()
    }

    fn claims(&self) -> Vec<Claim> {
        self.own().claims()
    }

    fn sections(&self, folder: Option<&Path>) -> Result<Vec<Section>> {
        self.own().sections(folder)
    }

    fn verification(&self) -> Option<&Summary<GamesSummary>> {
        self.own().verification()
    }

    fn measures(&self) -> Vec<Measure> {
        self.own().measures()
    }

    fn quantities(&self) -> Vec<work::Quantity> {
        self.own().quantities()
    }
}
