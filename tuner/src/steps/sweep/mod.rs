//! `sweep`: several values of one thing, each against the player as it is.

mod findings;
mod knob;

use counterweight::Edition;
use counterweight::input::Result;
use findings::{Findings, Point};
use knob::Knob;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::r#match;
use crate::arena::PlayerSpec;
use crate::base::fault::{AtKey, Fault};
use crate::math::stats::peak;
use crate::work::files::part_name;
use crate::work::tally::Played;
use crate::work::{
    GameOptions, Job, Keys, Kind, OnePlayer, PLAYERS_HELP, Rehearsal, Setup, TestOptions, Traits,
    Uses,
};

const MOST_VALUES: usize = 99;

/// Find the best value of a weight, a table's scale or a setting, by games
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = format!("{PLAYERS_HELP}\n\nExamples:\n  tuner sweep gnu1987 material.knight --values 250,290,370,410 --games 1000 --nodes 1000\n  tuner sweep rogers men.square --scale --values 0,2,4,8 --games 1000 --depth 2"),
    mut_arg("games", |games| games.help("How many games each value plays against the player as it is"))
)]
#[serde(default)]
pub(super) struct Settings {
    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    player: OnePlayer,

    /// A weight, a pattern of several, a search setting, or an outside engine's option
    #[arg(value_name = "NAME")]
    vary: String,

    /// The values to try, such as 0,25,50
    #[arg(long, value_name = "X,Y,…", required = true)]
    #[arg(value_delimiter = ',', allow_hyphen_values = true)]
    values: Vec<f64>,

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
    const TRAITS: Traits = Traits { plays_games: true, ..Traits::named("sweep") };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        let (games, test) = (keys.take()?, keys.take()?);
        Ok(Self { player: OnePlayer::read(keys)?, games, test, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.games.complete(edition);
        self.test.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses::playing([&mut self.player.player], &mut self.games)
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        let knob = self.knob(rehearsal.setup)?;
        self.matches(&knob)?.into_iter().try_for_each(|(_, duel)| rehearsal.parts(1, duel))
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let (knob, mut points) = (self.knob(job.setup)?, Vec::new());
        for (number, (value, duel)) in (1..).zip(self.matches(&knob)?) {
            let played =
                Played::of(job.part(&part_name(number, &value.to_string()), duel)?.findings);
            job.announce(&played.announcement(&format!("{} {value}", self.vary)));
            points.push(Point { value, played });
        }
        let limits = points.first().and_then(|point| point.played.limits.clone());
        let mut notes = Played::shared_notes(points.iter().map(|point| &point.played));
        if let Some(value) = knob.own_value() {
            points.insert(points.partition_point(|point| point.value < value), Point::level(value));
        }
        let best = peak::find(&Point::curve(&points));
        if peak::ends(&Point::curve(&points), best.value).contains(&None) {
            notes.push(
                "The interval reaches an end of the range, so the best value may lie beyond it."
                    .into(),
            );
        }
        Ok(Findings {
            player: PlayerSpec::names_of(std::slice::from_ref(&self.player.player)).remove(0),
            vary: self.vary.clone(),
            scale: self.scale,
            own_value: knob.own_value(),
            limits,
            points,
            best,
            notes,
        })
    }
}

impl Settings {
    fn knob(&self, setup: &Setup) -> Result<Knob, Fault> {
        let player = &self.player.player;
        let set = setup.sets.get(&player.set).map(|set| player.configure(set));
        Knob::named(&self.vary, self.scale, set.transpose().at_key("players")?.as_ref())
    }

    /// Each value that changes anything, in order, with its match.
    fn matches(&self, knob: &Knob) -> Result<Vec<(f64, r#match::Settings)>, Fault> {
        let mut values = self.values.clone();
        values.sort_by(f64::total_cmp);
        values.dedup();
        if !(1..=MOST_VALUES).contains(&values.len()) || values.iter().any(|it| !it.is_finite()) {
            let cure = format!("give 1 to {MOST_VALUES} numbers");
            return Err(Fault::new("values", "these values cannot be swept", cure));
        }
        values.retain(|&value| Some(value) != knob.own_value());
        let base = &self.player.player;
        let duel = |value: f64| {
            let mut player = base.named(format!("{} {value}", self.vary));
            player.options.extend(knob.options(value));
            r#match::Settings::new([player, base.clone()], self.games.clone()).with_test(self.test)
        };
        Ok(values.into_iter().map(|value| (value, duel(value))).collect())
    }
}
