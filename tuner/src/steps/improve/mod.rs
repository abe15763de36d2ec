//! `improve`: rounds of self-play, a fit, and a test against the champion.

mod findings;
mod present;

use counterweight::input::Result;
use counterweight::{Edition, Set};
use findings::{Findings, Review, Round, Test};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rounds::{self, CHALLENGER, CHAMPION, ROUNDS, START};
use super::{attribute, fit, r#match, selfplay};
use crate::arena::PlayerSpec;
use crate::base::count;
use crate::base::fault::Fault;
use crate::base::words::plural;
use crate::math::stats::Bounds;
use crate::training::FitOptions;
use crate::work::files::part_name;
use crate::work::{GameOptions, Job, Keys, Kind, Rehearsal, TestOptions, Traits, Uses};

/// Make a set stronger by rounds of self-play, a fit, and a test against the champion
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = "Example:\n  tuner improve gnu1987 --rounds 3 --games 5000 --soft-nodes 500",
    mut_arg("games", |games| games.help("Games of self-play in each round [default: 6000]")),
    mut_arg("soft_nodes", |nodes| nodes.help("Soft nodes for each move [default: 500]")),
    mut_arg("data", |data| data.help("More games or positions for every fit, as for `fit`")),
    mut_arg("sprt", |sprt| sprt.help("The bounds of each round's SPRT [default: 0,15]"))
)]
#[serde(default)]
pub(super) struct Settings {
    /// The set to start from: a built-in name or a .toml file
    set: String,

    /// Rounds of self-play, fit and test [default: 4]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    rounds: Option<u32>,

    /// Fit to the games of this many of the latest rounds [default: 4]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    window: Option<u32>,

    /// A challenger who has not passed after this many games is dropped [default: 4000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    test_games: Option<u32>,

    /// A hard limit of nodes for each move of the tests and the last match [default: as in self-play]
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>, help_heading = ROUNDS)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    test_nodes: Option<u64>,

    /// Games that look for changes to take back, after the last round; 0 for none [default: as --games]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    review_games: Option<u32>,

    /// The games of the last match, against the start; 0 for none [default: 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    verify_games: Option<u32>,

    /// Its hard limit of nodes for each move [default: as in the tests]
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>, help_heading = ROUNDS)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    verify_nodes: Option<u64>,

    // Release 1 took this flag, though the last match is played anyway.
    #[arg(long = "verify", hide = true)]
    #[serde(rename = "verify", skip_serializing)]
    _verify: bool,

    /// As for `fit`, in every round
    #[arg(long, value_name = "PATTERN", hide = true)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    omit: Vec<String>,

    #[command(flatten, next_help_heading = ROUNDS)]
    #[serde(flatten, skip_deserializing)]
    test: TestOptions,

    #[command(flatten, next_help_heading = "Games")]
    #[serde(flatten, skip_deserializing)]
    games: GameOptions,

    #[command(flatten, next_help_heading = "Fits")]
    #[serde(flatten, skip_deserializing)]
    fits: FitOptions,
}

impl Kind for Settings {
    const TRAITS: Traits = Traits {
        plays_games: true,
        makes_set: true,
        grows_by: Some("rounds"),
        ..Traits::named("improve")
    };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        let (test, games, fits) = (keys.take()?, keys.take()?, keys.take_fit_options()?);
        Ok(Self { set: keys.take_set()?, test, games, fits, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.rounds.get_or_insert(4);
        self.window.get_or_insert(4);
        self.test_games.get_or_insert(4000);
        self.verify_games.get_or_insert(1000);
        self.test.sprt.get_or_insert(Bounds([0.0, 15.0]));
        let games = *self.games.games.get_or_insert(6000);
        if edition > Edition::FIRST {
            self.review_games.get_or_insert(games.max(attribute::LEAST_GAMES));
        }
        self.games.default_to_nodes(500, edition);
        self.test.complete(edition);
        self.games.complete(edition);
        self.fits.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        let (set, data) = (Some(&self.set[..]), Some(&mut self.fits.data));
        Uses { set, data, ..Uses::playing([], &mut self.games) }
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        rounds::check(self.rounds, self.window)?;
        rounds::check_openings(&self.games, rehearsal);
        let rounds = self.rounds.unwrap_or_default();
        rehearsal.stand_in(&[CHAMPION, CHALLENGER, START], &rehearsal.setup.sets[&self.set]);
        rehearsal.parts(rounds, self.selfplay())?;
        rehearsal.parts(rounds, self.fit(rounds / 2 + 1))?;
        rehearsal.parts(rounds, self.test())?;
        if let Some(games) = self.review_games() {
            Fault::unless_within("review_games", Some(games), attribute::LEAST_GAMES..=u32::MAX)?;
            // The differences are not known yet, and their games cost as much as a match's.
            rehearsal.parts(1, self.duel([CHAMPION, START], Some(games), self.test_nodes))?;
            rehearsal.parts(1, self.test())?;
        }
        self.last_match().map_or(Ok(()), |last| rehearsal.parts(1, last))
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let (start, rounds) = (&job.setup.sets[&self.set], self.rounds.unwrap_or_default());
        let set = PlayerSpec::short_name_of(&self.set);
        let mut found = Findings { set, rounds: Vec::new(), review: None, verify: None };
        job.provide(START, start.clone());
        job.provide(CHAMPION, start.clone());
        for number in 1..=rounds {
            let played = job.part(&part_name(number, "selfplay"), self.selfplay())?.findings;
            let fitted = job.part(&part_name(number, "fit"), self.fit(number))?.findings;
            let challenger = job.set(&part_name(number, "fit")).clone();
            let test = self.challenge(job, &part_name(number, "test"), challenger)?;
            let round = Round::new(number, &played, &fitted, test, found.rounds.last());
            job.announce(&present::announcement(&round));
            found.rounds.push(round);
        }
        if let Some(games) = self.review_games()
            && !job.set(CHAMPION).differences(start).is_empty()
        {
            found.review = Some(self.review(job, rounds, games)?);
        }
        // An SPRT stops when luck is on its side, so the rounds overstate the gain. This match does not.
        if let Some(last) = self.last_match().filter(|_| found.kept() > 0) {
            found.verify = Some(job.part(&part_name(rounds, "verify"), last)?);
        }
        let champion = job.set(CHAMPION);
        let values: Vec<f64> = champion.weights().iter().map(|weight| weight.value).collect();
        let description =
            format!("{}, after {} of improvement", found.set, plural(rounds.into(), "round"));
        job.keep_set(champion.with_weights(&description, &values)).map(|()| found)
    }
}

impl Settings {
    fn selfplay(&self) -> selfplay::Settings {
        selfplay::Settings::new(PlayerSpec::of(CHAMPION), self.games.clone())
    }

    /// It starts from the champion, but measures in pawns afresh, so the scale cannot drift.
    fn fit(&self, round: u32) -> fit::Settings {
        let mut options = rounds::with_selfplay(&self.fits, round, self.window);
        options.from_nothing &= round == 1;
        fit::Settings::new(CHAMPION, options, self.omit.clone())
    }

    /// Tests the `challenger` in the part of this `name`, and makes it the champion if it passes.
    fn challenge(&self, job: &mut Job<'_>, name: &str, challenger: Set) -> Result<Test> {
        job.provide(CHALLENGER, challenger.clone());
        let test = Test::of(&job.part(name, self.test())?.findings);
        if test.kept {
            job.provide(CHAMPION, challenger);
        }
        Ok(test)
    }

    fn review_games(&self) -> Option<u32> {
        self.review_games.filter(|&games| games > 0)
    }

    /// A change that predicts better may play worse, and pass among the good ones of its round. So
    /// games judge each change, and a last challenger takes back those that lost.
    fn review(&self, job: &mut Job<'_>, round: u32, games: u32) -> Result<Review> {
        let (players, options) =
            ([CHAMPION, START].map(PlayerSpec::of), self.options(Some(games), self.test_nodes));
        let judged =
            job.part(&part_name(round, "review"), attribute::Settings::new(players, options))?;
        let suspects = judged.findings.better_in_b();
        let parts: Vec<&str> = suspects.iter().map(String::as_str).collect();
        let challenger = job.set(CHAMPION).with_parts_of(job.set(START), &parts);
        let test = (!suspects.is_empty())
            .then(|| self.challenge(job, &part_name(round, "retest"), challenger))
            .transpose()?;
        Ok(Review { games: judged.findings.games, suspects, test })
    }

    fn test(&self) -> r#match::Settings {
        self.duel([CHALLENGER, CHAMPION], self.test_games, self.test_nodes).with_test(self.test)
    }

    fn last_match(&self) -> Option<r#match::Settings> {
        let nodes = self.verify_nodes.or(self.test_nodes);
        (self.verify_games != Some(0))
            .then(|| self.duel([CHAMPION, START], self.verify_games, nodes))
    }

    fn duel(&self, sets: [&str; 2], games: Option<u32>, nodes: Option<u64>) -> r#match::Settings {
        r#match::Settings::new(sets.map(PlayerSpec::of), self.options(games, nodes))
    }

    fn options(&self, games: Option<u32>, nodes: Option<u64>) -> GameOptions {
        let mut options = GameOptions { games, ..self.games.clone() };
        options.limit_by_nodes(nodes);
        options
    }
}
