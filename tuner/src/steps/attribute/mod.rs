//! `attribute`: how much of the Elo between two players comes from each of their differences.

mod findings;

use counterweight::Edition;
use counterweight::input::Result;
use findings::{Difference, Findings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{r#match, randomised};
use crate::arena::PlayerSpec;
use crate::base::fault::{AtKey, Fault};
use crate::base::pattern::matching;
use crate::math::stats::Factorial;
use crate::work::files::part_name;
use crate::work::tally::Played;
use crate::work::{
    GameOptions, Job, Keys, Kind, PLAYERS_HELP, Rehearsal, Setup, Traits, TwoPlayers, Uses,
};

/// One player of each pair has A's version of a difference, and the other has B's.
const CHANCE: f64 = 0.5;
/// One game in this many is between the players as they are.
const DIRECT_SHARE: u32 = 5;
/// A pair as they are, and a mixed pair.
pub(super) const LEAST_GAMES: u32 = 4;

/// Find why one set beats another: what each of their differences is worth in games
#[derive(Clone, Debug, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = format!("{PLAYERS_HELP}\n\nExamples:\n  tuner attribute gnu1987-tuned gnu1987 --games 6000 --nodes 300\n  tuner attribute modern gnu1987 --group pawn --group king --games 6000 --nodes 300"),
    mut_arg("games", |games| games.help("How many games to play in all"))
)]
pub(super) struct Settings {
    #[command(flatten)]
    #[serde(flatten)]
    players: TwoPlayers,

    #[command(flatten)]
    #[serde(flatten)]
    groups: Groups,

    #[command(flatten)]
    #[serde(flatten)]
    games: GameOptions,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
struct Groups {
    /// Count the differences that match as one, such as king or search. May be repeated
    #[arg(long, value_name = "PATTERN")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    group: Vec<String>,
}

impl Kind for Settings {
    const TRAITS: Traits = Traits { plays_games: true, ..Traits::named("attribute") };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        let (games, groups) = (keys.take()?, keys.take()?);
        Ok(Self { games, groups, players: TwoPlayers::read(keys)? })
    }

    fn complete(&mut self, edition: Edition) {
        self.games.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses::playing([&mut self.players.a, &mut self.players.b], &mut self.games)
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        // What an earlier step will make is not known yet, and neither are its differences.
        let differences = match self.both().iter().any(|it| rehearsal.is_step(&it.set)) {
            true => vec![Difference::default()],
            false => self.differences(rehearsal.setup)?,
        };
        let (direct, mixed) = self.parts(&differences)?;
        rehearsal.parts(1, direct)?;
        rehearsal.parts(1, mixed)
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let mut differences = self.differences(job.setup)?;
        let (direct, mixed) = self.parts(&differences)?;
        let total = Played::of(job.part(&part_name(1, "as-they-are"), direct)?.findings);
        let mixed = job.part(&part_name(2, "mixed"), mixed)?.findings;
        let (factorial, played) =
            (Factorial::new(&mixed.trials, differences.len()), mixed.played());
        differences.iter_mut().zip(factorial.effects()).for_each(|(it, worth)| it.estimate = worth);
        let worth = |it: &Difference| it.estimate.central().unwrap_or_default();
        differences.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        let [player_a, player_b] = PlayerSpec::names_of(&self.both(), job.setup.edition)
            .try_into()
            .expect("each has a name");
        Ok(Findings {
            player_a,
            player_b,
            games: total.games + played.games,
            notes: played.notes,
            limits: played.limits,
            total,
            sum: factorial.sum_of_effects(),
            differences,
        })
    }
}

impl Settings {
    pub(super) fn new([a, b]: [PlayerSpec; 2], games: GameOptions) -> Self {
        Self { players: TwoPlayers { a, b }, groups: Groups::default(), games }
    }

    fn both(&self) -> [PlayerSpec; 2] {
        [self.players.a.clone(), self.players.b.clone()]
    }

    /// The groups, and then each other part by itself.
    fn differences(&self, setup: &Setup) -> Result<Vec<Difference>, Fault> {
        let mut parts = self.differing_parts(setup)?;
        let mut differences = Vec::new();
        for pattern in &self.groups.group {
            let found = matching(pattern, "ungrouped difference", &parts).at_key("group")?;
            let grouped: Vec<String> = found.into_iter().map(|at| parts[at].clone()).collect();
            parts.retain(|part| !grouped.contains(part));
            differences.push(Difference::new(pattern.clone(), grouped));
        }
        differences.extend(parts.into_iter().map(|it| Difference::new(it.clone(), vec![it])));
        Ok(differences)
    }

    fn differing_parts(&self, setup: &Setup) -> Result<Vec<String>, Fault> {
        let (TwoPlayers { a, b }, games) = (&self.players, &self.games);
        if (games.limit_of(a), &a.book, a.scores) != (games.limit_of(b), &b.book, b.scores) {
            let cause =
                "these players differ in their limits, books or scores, which cannot be mixed";
            return Err(Fault::new("players", cause, "give both the same"));
        }
        let set_of = |it: &PlayerSpec| setup.sets.get(&it.set).map(|set| it.configure(set));
        let parts = match set_of(a).zip(set_of(b)) {
            Some((a, b)) => a.at_key("players")?.differences(&b.at_key("players")?),
            None if a.set == b.set => differing_options(a, b),
            None => return Err(randomised::no_parts_in_common()),
        };
        let same = || Fault::new("players", "these players do not differ", "name two that do");
        Some(parts).filter(|parts| !parts.is_empty()).ok_or_else(same)
    }

    /// The match of the players as they are, and the games of their mixtures.
    fn parts(
        &self,
        differences: &[Difference],
    ) -> Result<(r#match::Settings, randomised::Settings), Fault> {
        Fault::unless_within("games", self.games.games, LEAST_GAMES..=u32::MAX)?;
        let direct = |games: u32| (games / DIRECT_SHARE).max(1).next_multiple_of(2);
        let share = |of: &dyn Fn(u32) -> u32| GameOptions {
            games: self.games.games.map(of),
            ..self.games.clone()
        };
        let factors = differences.iter().map(|it| it.parts.clone()).collect();
        let mixed = share(&|games| games - direct(games));
        Ok((
            r#match::Settings::new(self.both(), share(&direct)),
            randomised::Settings::of_parts(self.both(), factors, CHANCE, mixed),
        ))
    }
}

fn differing_options(a: &PlayerSpec, b: &PlayerSpec) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (name, _) in a.options.iter().chain(&b.options) {
        if a.option(name) != b.option(name) && !names.iter().any(|it| it.eq_ignore_ascii_case(name))
        {
            names.push(name.clone());
        }
    }
    names
}
