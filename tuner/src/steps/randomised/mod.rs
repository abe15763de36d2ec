//! `randomised`: games in which each pair has its own two players, drawn at random. It is the part
//! that `ablate --together`, `attribute` and `sweep --range` share.

mod draw;
mod knob;
mod range;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use counterweight::Edition;
use counterweight::input::Result;
use draw::{Draw, Factors};
pub(super) use knob::Knob;
pub(super) use range::Range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arena::{Engines, PlayerSpec};
use crate::base::fault::{AtKey, Fault};
use crate::base::hash;
use crate::base::words::{count, plural};
use crate::games::log::Log;
use crate::games::record::Detail;
use crate::math::stats::Trial;
use crate::view::Section;
use crate::work::tally::{GamesSummary, Played};
use crate::work::{
    self, Design, GameOptions, Job, Keys, Kind, Pairings, Plan, Rehearsal, Setup, Traits,
    TwoPlayers, Uses,
};

/// The regression's time grows with the square of the first, and its memory with the second.
const MOST_FACTORS: usize = 400;
const MOST_GAMES_TIMES_FACTORS: usize = 40_000_000;
const FEWEST_GAMES_PER_FACTOR: u64 = 10;

/// Play pairs of games between players that are drawn at random
#[derive(Clone, Debug, Serialize, JsonSchema, clap::Args)]
pub(super) struct Settings {
    #[command(flatten)]
    #[serde(flatten)]
    players: TwoPlayers,

    #[arg(skip)]
    #[serde(flatten)]
    varied: Varied,

    #[command(flatten)]
    #[serde(flatten)]
    games: GameOptions,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Varied {
    /// Groups of terms, settings or options that the first player may take from the second
    #[serde(skip_serializing_if = "Vec::is_empty")]
    factors: Vec<Vec<String>>,

    /// The chance that it takes each group
    chance: Option<f64>,

    /// Or else the ranges that its values are drawn from, as NAME=LOW..HIGH
    #[serde(skip_serializing_if = "Vec::is_empty")]
    range: Vec<Range>,

    /// Whether those values multiply the weights
    scale: bool,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Findings {
    #[serde(flatten)]
    summary: GamesSummary,
    #[serde(skip)]
    pub(super) trials: Vec<Trial>,
}

impl Settings {
    /// Each player is the first of `players`, with each of the `factors` as the second has it, by
    /// this `chance`.
    pub(super) fn of_parts(
        players: [PlayerSpec; 2],
        factors: Vec<Vec<String>>,
        chance: f64,
        games: GameOptions,
    ) -> Self {
        Self::new(players, Varied { factors, chance: Some(chance), ..Varied::default() }, games)
    }

    pub(super) fn of_values(
        player: &PlayerSpec,
        range: Vec<Range>,
        scale: bool,
        games: GameOptions,
    ) -> Self {
        Self::new(
            [player.clone(), player.clone()],
            Varied { range, scale, ..Varied::default() },
            games,
        )
    }

    fn new([a, b]: [PlayerSpec; 2], varied: Varied, games: GameOptions) -> Self {
        Self { players: TwoPlayers { a: a.named("first"), b: b.named("second") }, varied, games }
    }

    fn plan(&self, setup: &Setup, engines: &Engines) -> Result<(Plan, Arc<Draw>), Fault> {
        let players = [self.players.a.clone(), self.players.b.clone()];
        let design = Design::new(&players, &self.games, Pairings::RoundRobin);
        let mut plan = Plan::new(&Design { do_players_change: true, ..design }, setup, engines)?;
        let draw = Arc::new(Draw { seed: setup.seed, factors: self.factors(&plan)? });
        plan.rules.variation = Some(draw.clone());
        Ok((plan, draw))
    }

    fn factors(&self, plan: &Plan) -> Result<Factors, Fault> {
        let (Varied { factors, chance, range, scale }, entrants) =
            (&self.varied, &plan.rules.entrants);
        let size = factors.len() + range.len();
        if !(1..=MOST_FACTORS).contains(&size) || !factors.is_empty() && !range.is_empty() {
            let cure = format!("vary 1 to {MOST_FACTORS} things, all of one sort");
            return Err(Fault::new(
                "factors",
                format!("cannot vary these {size} things at once"),
                cure,
            ));
        }
        let most = MOST_GAMES_TIMES_FACTORS / size;
        if plan.schedule.games() as usize > most {
            let cause = format!("these are too many games for {}", plural(size as u64, "factor"));
            return Err(Fault::new("games", cause, format!("play {} at most", count(most as u64))));
        }
        if range.is_empty() {
            if self.players.a.command().map(|it| it.text())
                != self.players.b.command().map(|it| it.text())
            {
                return Err(no_parts_in_common());
            }
            Fault::unless_within("chance", *chance, 0.01..=0.5)?;
            return Ok(Factors::Parts(factors.clone(), chance.unwrap_or_default()));
        }
        let checked = |Range { name, axis }: &Range| {
            let knob = Knob::named(name, *scale, entrants[0].set(), "range")?;
            for end in [axis.low, axis.high] {
                entrants[0].with_options(&knob.options(end)).at_key("range")?;
            }
            let axis = knob.axis(*axis).at_key("range")?;
            Ok((name.clone(), knob, axis))
        };
        range.iter().map(checked).collect::<Result<_, _>>().map(Factors::Values)
    }
}

pub(super) fn no_parts_in_common() -> Fault {
    let cure = "give two sets, or one outside engine with two sets of options";
    Fault::new("players", "these players have no parts in common", cure)
}

impl Kind for Settings {
    const TRAITS: Traits =
        Traits { is_command: false, is_preparation: true, ..Traits::of_games("randomised") };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        let (games, varied) = (keys.take()?, keys.take()?);
        Ok(Self { games, varied, players: TwoPlayers::read(keys)? })
    }

    fn complete(&mut self, edition: Edition) {
        if !self.varied.factors.is_empty() {
            self.varied.chance.get_or_insert(0.5);
        }
        self.games.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses::playing([&mut self.players.a, &mut self.players.b], &mut self.games)
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        let (plan, draw) = self.plan(rehearsal.setup, rehearsal.engines)?;
        if let Factors::Values(knobs) = &draw.factors {
            // Only a running engine can say whether it takes them.
            for end in [0, 1] {
                let ends =
                    knobs.iter().flat_map(|(_, it, axis)| it.options([axis.low, axis.high][end]));
                let entrant = plan.rules.entrants[0].with_options(&ends.collect::<Vec<_>>());
                let started =
                    entrant.and_then(|it| it.start_player(plan.rules.variant, &Arc::default()));
                started.at_key("range")?;
            }
        }
        rehearsal.play(&plan)
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let (plan, draw) = self.plan(job.setup, job.engines)?;
        let (mut summary, trials) = (job.play(&plan)?, trials(&job.log(), &draw)?);
        let needed = FEWEST_GAMES_PER_FACTOR * self.varied.factors.len() as u64;
        if summary.games < needed {
            summary.notes.push(format!(
                "These are too few games to tell much. Play {} at least.",
                count(needed)
            ));
        }
        Ok(Findings { summary, trials })
    }
}

/// The log has the two games of a pair one after the other, and the first player has White first.
fn trials(log: &Log, draw: &Draw) -> Result<Vec<Trial>> {
    let (mut trials, mut as_white, mut seen) = (Vec::new(), None, HashSet::new());
    for record in log.read(Detail::Timeless)? {
        let record = record?;
        let Some(for_white) = record.result.half_points() else { continue };
        let game = record.fingerprint();
        match as_white.replace((record.pair, for_white, game)) {
            Some((pair, first, first_game)) if pair == record.pair => {
                let levels = draw.levels(pair);
                // The same games between the same two players are no new evidence.
                let games = [identity(first_game, &levels[0]), identity(game, &levels[1])];
                if seen.insert([games[0].min(games[1]), games[0].max(games[1])]) {
                    trials.push(Trial { levels, score: (first + 2 - for_white) as f64 / 4.0 });
                }
            }
            _ => {}
        }
    }
    Ok(trials)
}

/// Of the game with this `fingerprint`, in which White had these `levels`.
fn identity(fingerprint: u64, levels: &[f64]) -> u64 {
    let levels: Vec<u8> = levels.iter().flat_map(|it| it.to_le_bytes()).collect();
    hash::short(&[&fingerprint.to_le_bytes(), &levels])
}

impl Findings {
    /// Its games, limits and notes. The Elo of one random player against another means nothing.
    pub(super) fn played(&self) -> Played {
        Played { estimate: Default::default(), ..Played::of(self.summary.clone()) }
    }
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        format!("Players who were drawn at random played {}.", plural(self.summary.games, "game"))
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let mut section = Section::new("Randomised games");
        section.notes(&self.summary.notes);
        Ok(vec![section])
    }
}
