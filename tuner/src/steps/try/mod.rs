//! `try`: whether an idea is any good, in one step.

mod changes;
mod findings;
mod present;
mod speed;

use changes::Changes;
use counterweight::input::Result;
use counterweight::{Edition, Set};
use findings::{Findings, NewWeight};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use speed::Speed;

use super::{fit, r#match, selfplay};
use crate::arena::PlayerSpec;
use crate::base::count;
use crate::base::fault::Fault;
use crate::math::stats::{Benefit, Margin};
use crate::training::FitOptions;
use crate::work::tally::Played;
use crate::work::{GameOptions, Job, Keys, Kind, Rehearsal, Setup, Summary, Traits, Uses};

const BASE: &str = "base";
const UNFITTED: &str = "unfitted";
const IDEA: &str = "idea";
const SELFPLAY: &str = "selfplay";
const FIT: &str = "fit";
const SELFPLAY_NODES: u64 = 300;

/// Find out whether an idea is any good: fit its new weights, and test it against its base
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = "Examples:\n  tuner try mine.toml\n  tuner try mine.toml --base modern --tc 0.4+0.004",
    mut_arg("games", |games| games.help("The most games that the test may take [default: 6000]")),
    mut_arg("soft_nodes", |nodes| nodes.help("Soft nodes for each move of the test [default: 500]"))
)]
#[serde(default)]
pub(super) struct Settings {
    /// The set with the idea: a .toml file or a built-in name
    set: String,

    /// The set without it [default: the one that it extends]
    #[arg(long, value_name = "SET")]
    base: Option<String>,

    /// The verdict is "no gain" once any gain is below this [default: 10]
    #[arg(long, value_name = "ELO")]
    margin: Option<f64>,

    /// Quick games of the base against itself, to fit the new weights to [default: 5000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    selfplay_games: Option<u32>,

    #[command(flatten, next_help_heading = "The test")]
    #[serde(flatten, skip_deserializing)]
    games: GameOptions,
}

impl Kind for Settings {
    const TRAITS: Traits = Traits {
        plays_games: true,
        makes_set: true,
        grows_by: Some("games"),
        ..Traits::named("try")
    };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Self { games: keys.take()?, set: keys.take_set()?, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.margin.get_or_insert(10.0);
        self.selfplay_games.get_or_insert(5000);
        self.games.games.get_or_insert(6000);
        self.games.default_to_nodes(500, edition);
        self.games.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        let (set, base) = (Some(&self.set[..]), Some(&mut self.base));
        Uses { set, base, ..Uses::playing([], &mut self.games) }
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        let [set, base] = self.sets(rehearsal.setup);
        let changes = Changes::between(base, set);
        let are_known = [&self.set[..], self.base()].iter().all(|it| !rehearsal.is_step(it));
        if changes.is_empty() && are_known {
            let cause = format!("{} does not differ from {}", self.set, self.base());
            return Err(Fault::new("base", cause, "add an idea to it, or name another base"));
        }
        rehearsal.stand_in(&[BASE], base);
        rehearsal.stand_in(&[UNFITTED, IDEA], set);
        if !changes.fitted.is_empty() {
            let fault = |fault: Fault| Fault { key: "selfplay_games", ..fault };
            rehearsal.parts(1, self.selfplay()).map_err(fault)?;
            rehearsal.parts(1, Self::fit(&changes))?;
        }
        rehearsal.spend(speed::SECONDS);
        rehearsal.parts(1, self.test())
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let stored = Summary::<Findings>::stored_in(job.folder).ok();
        let [set, base] = self.sets(job.setup);
        let [name, base_name] = [&self.set[..], self.base()].map(PlayerSpec::short_name_of);
        let changes = Changes::between(base, set);
        job.announce(&present::changes_section(&changes, &name, &base_name));
        job.provide(BASE, base.clone());

        // The base's games and a start that ignores the guess leave that guess no say in the fit.
        let (mut idea, mut weights, mut notes) = (set.clone(), Vec::new(), Vec::new());
        if !changes.fitted.is_empty() {
            job.provide(UNFITTED, changes.without_guesses(base, set));
            job.part(SELFPLAY, self.selfplay())?;
            let fitted = job.part(FIT, Self::fit(&changes))?.findings;
            let values: Vec<f64> = job.set(FIT).weights().iter().map(|it| it.value).collect();
            idea = set.with_weights(&format!("{name}, with its new weights fitted"), &values);
            weights = NewWeight::all(set, &fitted);
            let flat =
                changes.fitted.iter().filter(|term| fit::has_one_weight_for_all_cells(set, term));
            notes = flat.map(|term| fit::note_on_cells(term)).collect();
        }
        job.keep_set(idea.clone())?;
        job.provide(IDEA, idea.clone());
        let played = Played::of(job.part("test", self.test())?.findings);
        notes.extend_from_slice(&played.notes);

        job.ledger().take_on_trust("the speed, which is a timing");
        let speed = stored.map_or_else(|| Speed::measure(&idea, base), |it| it.findings.speed);
        let (margin, limits) = (self.margin(), played.limits.clone().unwrap_or_default());
        let verdict = margin.benefit(&played.estimate);
        Ok(Findings {
            set: name,
            base: base_name,
            verdict,
            more_games: Findings::more_games(margin, &played),
            is_book_used_up: verdict == Benefit::Undecided
                && Some(played.games) < self.games.games.map(u64::from),
            played,
            limits,
            is_clocked: self.games.tc.is_some(),
            speed,
            changes,
            weights,
            notes,
        })
    }
}

impl Settings {
    fn base(&self) -> &str {
        self.base.as_deref().unwrap_or(&self.set)
    }

    /// The one with the idea, and its base.
    fn sets<'a>(&self, setup: &'a Setup) -> [&'a Set; 2] {
        [&self.set[..], self.base()].map(|name| &setup.sets[name])
    }

    fn margin(&self) -> Margin {
        Margin(self.margin.unwrap_or_default())
    }

    /// From generated openings, so that even those of a book are fresh in the test.
    fn selfplay(&self) -> selfplay::Settings {
        let nodes = self.games.limit().usual_nodes().unwrap_or(SELFPLAY_NODES);
        let games = GameOptions {
            games: self.selfplay_games,
            soft_nodes: Some(nodes.clamp(1, SELFPLAY_NODES)),
            chess960: self.games.chess960,
            ..GameOptions::default()
        };
        selfplay::Settings::new(PlayerSpec::of(BASE), games)
    }

    /// No game is held out, since the test is the check.
    fn fit(changes: &Changes) -> fit::Settings {
        let options = FitOptions {
            data: vec![SELFPLAY.to_owned().into()],
            only: changes.fitted.clone(),
            holdout: Some(0.0),
            ..FitOptions::default()
        };
        fit::Settings::new(UNFITTED, options, Vec::new())
    }

    fn test(&self) -> r#match::Settings {
        r#match::Settings::new([IDEA, BASE].map(PlayerSpec::of), self.games.clone())
            .with_margin(self.margin())
    }
}
