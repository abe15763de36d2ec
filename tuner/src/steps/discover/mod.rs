//! `discover`: rounds of games, a search for new terms, a fit, and a test against the champion.

mod findings;
mod present;

use counterweight::input::Result;
use counterweight::{Edition, Set};
use findings::{Findings, Round};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::propose::{self, SearchOptions};
use super::rounds::{self, CHALLENGER, CHAMPION, ROUNDS, START};
use super::{fit, r#match, selfplay};
use crate::arena::PlayerSpec;
use crate::base::count;
use crate::base::fault::Fault;
use crate::base::words::plural;
use crate::discovery::Baseline;
use crate::math::fit::Label;
use crate::math::stats::Bounds;
use crate::training::FitOptions;
use crate::work::files::part_name;
use crate::work::{GameOptions, Job, Keys, Kind, Rehearsal, Setup, TestOptions, Traits, Uses};

/// Find new terms for a set, say them in words, and prove them by games
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = "Examples:\n  tuner discover gnu1987-tuned\n  tuner discover mine.toml --data games.pgn --terms 10\n  tuner discover --data games.pgn --engine uci:./my-engine",
    mut_arg("games", |games| games.help("Games of self-play in each round [default: 9000, or none with --data]")),
    mut_arg("soft_nodes", |nodes| nodes.help("Soft nodes for each move of self-play and of the tests [default: 300]")),
    mut_arg("holdout", |holdout| holdout.help("The share of games on which a term must earn its place [default: 0.4]")),
    mut_arg("label", |label| label.help("What a position's score should predict [default: td if the games have scores that are not the baseline, else result]")),
    mut_arg("mix", |mix| mix.help("The share of a position's own search score in its label [default: 0.5 for blend, else 0.05]")),
    mut_arg("sprt", |sprt| sprt.help("The bounds of each round's SPRT [default: 0,15]"))
)]
#[serde(default)]
pub(super) struct Settings {
    /// The set to start from: a built-in name or a .toml file
    #[arg(required_unless_present_any = ["engine", "baseline"])]
    set: Option<String>,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    search: SearchOptions,

    /// Fit only the new terms, and leave the set's own weights as they are
    #[arg(long)]
    keep_weights: bool,

    /// Rounds of games, search, fit and test [default: 4, or 1 without self-play]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    rounds: Option<u32>,

    /// Use the games of this many of the latest rounds [default: 4]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    window: Option<u32>,

    /// A challenger who has not passed after this many games is dropped [default: 3000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    test_games: Option<u32>,

    /// The games of the last match, against the start; 0 for none [default: 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    verify_games: Option<u32>,

    /// Its hard limit of nodes for each move [default: 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>, help_heading = ROUNDS)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    verify_nodes: Option<u64>,

    #[command(flatten, next_help_heading = ROUNDS)]
    #[serde(flatten, skip_deserializing)]
    test: TestOptions,

    #[command(flatten, next_help_heading = "Games")]
    #[serde(flatten, skip_deserializing)]
    games: GameOptions,

    #[command(flatten, next_help_heading = "Data and fits")]
    #[serde(flatten, skip_deserializing)]
    fits: FitOptions,
}

impl Kind for Settings {
    const TRAITS: Traits = Traits {
        plays_games: true,
        makes_set: true,
        grows_by: Some("rounds"),
        ..Traits::named("discover")
    };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        let (search, test, games) = (keys.take()?, keys.take()?, keys.take()?);
        Ok(Self { search, test, games, fits: keys.take_fit_options()?, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.search.complete(&mut self.fits, edition);
        if self.fits.data.is_empty() && self.is_for_set() {
            self.games.games.get_or_insert(9000);
        }
        if self.plays_itself() {
            // Fits to the results make terms that mimic material swing from round to round.
            self.fits.label.get_or_insert(Label::Td);
        }
        let rounds = if self.plays_itself() { 4 } else { 1 };
        self.rounds.get_or_insert(rounds);
        self.window.get_or_insert(4);
        self.test_games.get_or_insert(3000);
        self.verify_games.get_or_insert(if self.search.baseline() == Baseline::Set {
            1000
        } else {
            0
        });
        self.verify_nodes.get_or_insert(1000);
        self.test.sprt.get_or_insert(Bounds([0.0, 15.0]));
        self.games.default_to_nodes(300, edition);
        self.test.complete(edition);
        self.games.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        let (set, data) = (self.set.as_deref(), Some(&mut self.fits.data));
        Uses { set, data, ..Uses::playing(&mut self.search.engine, &mut self.games) }
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        self.check()?;
        let (rounds, start) = (self.rounds.unwrap_or_default(), self.start(rehearsal.setup));
        rehearsal.stand_in(&[CHAMPION, CHALLENGER, START], &start);
        if self.plays_itself() {
            rounds::check_openings(&self.games, rehearsal);
            rehearsal.parts(rounds, self.selfplay())?;
        }
        rehearsal.parts(rounds, self.proposal(rounds / 2 + 1, Vec::new()))?;
        if self.is_for_set() && !self.keep_weights {
            rehearsal.parts(rounds, self.fit(rounds / 2 + 1, CHAMPION, &[]))?;
        }
        if self.plays_itself() {
            rehearsal.parts(rounds, self.test(1.0))?;
        }
        self.last_match().map_or(Ok(()), |last| rehearsal.parts(1, last))
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let (start, rounds) = (self.start(job.setup), self.rounds.unwrap_or_default());
        let mut found = Findings::new(
            self.search.subject(self.set.as_deref()),
            self.search.baseline(),
            self.keep_weights,
        );
        job.provide(START, start.clone());
        job.provide(CHAMPION, start.clone());
        for number in 1..=rounds {
            let round = self.round(number, &mut found, job)?;
            job.announce(&present::announcement(&round));
            // Without new games, another round would find the same.
            let is_last = !round.kept && !self.plays_itself();
            found.rounds.push(round);
            if is_last {
                break;
            }
        }
        let has_changed = found.rounds.iter().any(|round| round.kept);
        if let Some(last) = self.last_match().filter(|_| has_changed) {
            found.verify = Some(job.part(&part_name(rounds, "verify"), last)?);
        }
        let champion = job.set(CHAMPION).clone();
        found.take_weights(&champion, &start);
        let terms = plural(found.terms.len() as u64, "new term");
        let description = if self.is_for_set() {
            format!("{}, with {terms}", found.set)
        } else {
            format!("What to add to {}", found.set)
        };
        let values: Vec<f64> = champion.weights().iter().map(|weight| weight.value).collect();
        job.keep_set(champion.with_weights(&description, &values)).map(|()| found)
    }
}

impl Settings {
    fn check(&self) -> Result<(), Fault> {
        rounds::check(self.rounds, self.window)?;
        Fault::unless_within("terms", self.search.terms, 1..=propose::MOST_TERMS)?;
        if self.keep_weights && !self.fits.only.is_empty() {
            let cause = "`only` frees old weights, and `keep_weights` holds them all";
            return Err(Fault::new("keep_weights", cause, "give one of the two"));
        }
        let played = [
            ("games", self.games.games),
            ("verify_games", self.verify_games),
            ("rounds", self.rounds.map(|it| it - 1)),
        ];
        match played.into_iter().find(|it| it.1 > Some(0) && !self.is_for_set()) {
            Some((key, _)) => {
                let cause =
                    "we cannot put terms into another engine, so there is one search and no game";
                Err(Fault::new(key, cause, format!("leave out `{key}`")))
            }
            None => Ok(()),
        }
    }

    fn is_for_set(&self) -> bool {
        self.search.baseline() == Baseline::Set
    }

    fn plays_itself(&self) -> bool {
        self.games.games.is_some()
    }

    fn start(&self, setup: &Setup) -> Set {
        self.set.as_ref().map(|name| setup.sets[name].clone()).unwrap_or_default()
    }

    /// If its challenger is kept, that becomes the champion, and `found` gets its terms.
    fn round(&self, number: u32, found: &mut Findings, job: &mut Job<'_>) -> Result<Round> {
        let name = |title: &str| part_name(number, title);
        let played = self
            .plays_itself()
            .then(|| job.part(&name("selfplay"), self.selfplay()))
            .transpose()?;
        let proposed = job.part(&name("propose"), self.proposal(number, found.names()))?.findings;
        let mut round = Round::new(number, played.map_or(0, |it| it.findings.games), &proposed);
        let mut challenger = job.set(&name("propose")).clone();
        round.kept = !round.added.is_empty() || !round.dropped.is_empty();
        let mut new_terms = [found.names(), round.added.clone()].concat();
        new_terms.retain(|term| !round.dropped.contains(term));
        let has_free_weights = self.is_for_set() && !(self.keep_weights && new_terms.is_empty());
        if has_free_weights && (round.kept || self.plays_itself()) {
            job.part(&name("fit"), self.fit(number, &name("propose"), &new_terms))?;
            challenger = job.set(&name("fit")).clone();
        }
        if self.plays_itself() && (has_free_weights || round.kept) {
            let speed =
                job.set(CHAMPION).nanoseconds_per_node() / challenger.nanoseconds_per_node();
            job.provide(CHALLENGER, challenger.clone());
            round.judge_by(job.part(&name("test"), self.test(speed))?.findings);
        }
        if round.kept || !self.is_for_set() {
            job.provide(CHAMPION, challenger);
            found.take_terms(number, proposed.outcome);
        }
        Ok(round)
    }

    fn selfplay(&self) -> selfplay::Settings {
        selfplay::Settings::new(PlayerSpec::of(CHAMPION), self.games.clone())
    }

    fn data(&self, round: u32) -> FitOptions {
        match self.plays_itself() {
            true => rounds::with_selfplay(&self.fits, round, self.window),
            false => self.fits.clone(),
        }
    }

    fn proposal(&self, round: u32, earlier: Vec<String>) -> propose::Settings {
        let mut search = self.search.clone();
        search.terms = Some(search.terms().saturating_sub(earlier.len()) as u32);
        propose::Settings::new(
            self.set.as_ref().map(|_| CHAMPION),
            earlier,
            search,
            self.data(round),
        )
    }

    /// No game is held out, since the test is the check. The `new_terms` are always free.
    fn fit(&self, round: u32, set: &str, new_terms: &[String]) -> fit::Settings {
        let mut options = FitOptions { holdout: Some(0.0), ..self.data(round) };
        options.from_nothing &= round == 1;
        if self.keep_weights || !options.only.is_empty() {
            options.only.extend_from_slice(new_terms);
        }
        fit::Settings::new(set, options, Vec::new())
    }

    /// The challenger has this share of the champion's `speed`, and so of its nodes.
    fn test(&self, speed: f64) -> r#match::Settings {
        let (mut challenger, limit) = (PlayerSpec::of(CHALLENGER), self.games.limit());
        challenger.limit = limit.map_nodes(|nodes| ((nodes as f64 * speed).round() as u64).max(1));
        let games = GameOptions { games: self.test_games, ..self.games.clone() };
        r#match::Settings::new([challenger, PlayerSpec::of(CHAMPION)], games).with_test(self.test)
    }

    /// An SPRT stops when luck is on its side, so the rounds overstate the gain. This match does not.
    fn last_match(&self) -> Option<r#match::Settings> {
        let mut games = GameOptions { games: self.verify_games, ..self.games.clone() };
        games.limit_by_nodes(self.verify_nodes);
        (self.verify_games != Some(0))
            .then(|| r#match::Settings::new([CHAMPION, START].map(PlayerSpec::of), games))
    }
}
