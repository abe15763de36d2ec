//! `ablate`: what each of a set's terms is worth, to a fit and in games.

mod findings;

use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, Set};
use findings::{Ablation, Findings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{fit, r#match, selfplay};
use crate::arena::{Limit, PlayerSpec};
use crate::base::fault::{AtKey, Fault};
use crate::base::pattern::matching;
use crate::base::{count, observer};
use crate::training::FitOptions;
use crate::work::files::part_name;
use crate::work::tally::Played;
use crate::work::{GameOptions, Job, Keys, Kind, Rehearsal, TestOptions, Traits, Uses};

const WHOLE: &str = "whole";
const WITHOUT: &str = "without";
const SELFPLAY: &str = "selfplay";
const SELFPLAY_NODES: u64 = 300;
const CHOICE: &str = "What to do without";

/// Find what each of a set's terms is worth: quickly by a fit's loss, and properly by games
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = "Examples:\n  tuner ablate gnu1987\n  tuner ablate gnu1987 --each 'king.*' --group pawn --games 1000 --nodes 2000",
    mut_arg("games", |games| games.help("Play the set against itself without each, this many games"))
)]
#[serde(default)]
pub(super) struct Settings {
    /// A built-in name or a .toml file
    set: String,

    /// Each term that matches, one at a time, such as 'pawn.*'. May be repeated [default: all but
    /// material]
    #[arg(long, value_name = "PATTERN", help_heading = CHOICE)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    each: Vec<String>,

    /// All the terms that match, together, such as king or '*.mobility'. May be repeated
    #[arg(long, value_name = "PATTERN", help_heading = CHOICE)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    group: Vec<String>,

    #[command(flatten, next_help_heading = "Games")]
    #[serde(flatten, skip_deserializing)]
    games: GameOptions,

    // Not flags, since stopping early biases the Elo that a study reports.
    #[arg(skip)]
    #[serde(flatten, skip_deserializing)]
    test: TestOptions,

    /// Quick games of self-play to measure the loss on [default: 3000, or 0 with --data]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = "Fits")]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    selfplay_games: Option<u32>,

    #[command(flatten, next_help_heading = "Fits")]
    #[serde(flatten, skip_deserializing)]
    fits: FitOptions,

    #[command(flatten)]
    #[serde(skip)]
    ignored: Ignored,
}

// Release 1 took these options of `fit`, and did nothing with them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, clap::Args)]
#[serde(default)]
struct Ignored {
    #[arg(long, hide = true)]
    omit: Vec<String>,
    #[arg(long, hide = true)]
    verify: bool,
    #[arg(long, hide = true, value_parser = count::parse::<u32>)]
    #[serde(deserialize_with = "count::in_toml")]
    verify_games: Option<u32>,
    #[arg(long, hide = true, value_parser = count::parse::<u64>)]
    #[serde(deserialize_with = "count::in_toml")]
    verify_nodes: Option<u64>,
}

impl Kind for Settings {
    const TRAITS: Traits = Traits { plays_games: true, ..Traits::named("ablate") };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        let (games, test, fits, ignored) =
            (keys.take()?, keys.take()?, keys.take_fit_options()?, keys.take()?);
        Ok(Self { set: keys.take_set()?, games, test, fits, ignored, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.selfplay_games.get_or_insert(if self.fits.data.is_empty() { 3000 } else { 0 });
        self.games.complete(edition);
        self.test.complete(edition);
        if edition != Edition::FIRST {
            // The held-out games are the measure here, and not just a check.
            self.fits.holdout.get_or_insert(0.5);
        }
        self.fits.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        let (set, data) = (Some(&self.set[..]), Some(&mut self.fits.data));
        Uses { set, data, ..Uses::playing([], &mut self.games) }
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        if self.ignored != Ignored::default() {
            let cause = "`omit` and the `verify` options do nothing in an ablation";
            observer::warn(&Diagnostic::new(cause, "leave them out"));
        }
        let set = &rehearsal.setup.sets[&self.set];
        let candidates = self.candidates(set)?;
        let (fit, duel) = (self.fit(set, &candidates), self.duel());
        if fit.is_none() && duel.is_none() {
            let cure = "give --data, --selfplay-games or --games";
            return Err(Fault::new("games", "this would measure nothing", cure));
        }
        rehearsal.stand_in(&[WHOLE, WITHOUT], set);
        self.selfplay().map_or(Ok(()), |selfplay| rehearsal.parts(1, selfplay))?;
        fit.map_or(Ok(()), |fit| rehearsal.parts(1, fit))?;
        duel.map_or(Ok(()), |duel| rehearsal.parts(candidates.len() as u32, duel))
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let set = &job.setup.sets[&self.set];
        let mut ablations = self.candidates(set)?;
        let (mut holdout_loss, mut result_loss, mut notes) = (None, None, Vec::new());
        job.provide(WHOLE, set.clone());
        self.selfplay().map(|selfplay| job.part(SELFPLAY, selfplay)).transpose()?;
        if let Some(fit) = self.fit(set, &ablations) {
            let fitted = job.part("fit", fit)?.findings.trusted();
            for ablation in &mut ablations {
                let is_flat = ablation.terms.iter().all(|term| fitted.is_flat_table(set, term));
                let pattern = as_pattern(&ablation.terms);
                let found = fitted.fit.omissions.iter().find(|it| it.name == pattern && !is_flat);
                (ablation.loss_change, ablation.loss_stderr) =
                    found.map(|it| (it.rise.loss_change, it.rise.stderr)).unzip();
            }
            let terms: Vec<String> = ablations.iter().flat_map(|it| it.terms.clone()).collect();
            (holdout_loss, result_loss) =
                (fitted.fit.holdout_after, fitted.fit.result_loss_after());
            notes = [fitted.notes_on_terms(set, &terms), fitted.notes].concat();
            if terms.iter().any(|term| is_held(set, term)) {
                notes.push(
                    "A fit cannot do without the pawn or a fixed weight, so those have no loss."
                        .into(),
                );
            }
        } else {
            let is_flat = |term: &&String| {
                fit::has_one_weight_for_all_cells(set, term)
                    && set.centipawns(term).iter().all(|cell| cell.1 == [0.0; 2])
            };
            let terms = ablations.iter().flat_map(|it| &it.terms);
            notes.extend(terms.filter(is_flat).map(|term| fit::note_on_cells(term)));
        }
        for (number, ablation) in (1..).zip(&mut ablations) {
            let Some(duel) = self.duel() else { break };
            let mut without = set.clone();
            ablation.terms.iter().try_for_each(|term| without.set_option(term, "off"))?;
            job.provide(WITHOUT, without);
            ablation.played =
                Played::of(job.part(&part_name(number, &ablation.name), duel)?.findings);
            job.announce(&ablation.played.announcement(&ablation.name));
        }
        let worth =
            |it: &Ablation| it.played.estimate.central().or(it.loss_change).unwrap_or(f64::MAX);
        ablations.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        notes.extend(Played::shared_notes(ablations.iter().map(|it| &it.played)));
        let (set, limits) =
            (PlayerSpec::short_name_of(&self.set), ablations[0].played.limits.clone());
        Ok(Findings { set, holdout_loss, result_loss, limits, ablations, notes })
    }
}

impl Settings {
    fn candidates(&self, set: &Set) -> Result<Vec<Ablation>, Fault> {
        let names: Vec<String> = set.terms().iter().map(|term| term.name().to_owned()).collect();
        let matches = |pattern: &str| {
            Ok(matching(pattern, "term", &names)?
                .into_iter()
                .map(|at| names[at].clone())
                .collect::<Vec<_>>())
        };
        let mut alone = self
            .each
            .iter()
            .map(|it| matches(it))
            .collect::<Result<Vec<_>>>()
            .at_key("each")?
            .concat();
        if self.each.is_empty() && self.group.is_empty() {
            alone.extend(names.iter().filter(|name| !name.starts_with("material.")).cloned());
        }
        let groups = self.group.iter().map(|pattern| Ok((pattern.clone(), matches(pattern)?)));
        let groups = groups.collect::<Result<Vec<_>>>().at_key("group")?;
        let mut chosen: Vec<Ablation> = Vec::new();
        for (name, terms) in
            groups.into_iter().chain(alone.into_iter().map(|term| (term.clone(), vec![term])))
        {
            if chosen.iter().all(|known| known.terms != terms) {
                chosen.push(Ablation {
                    name,
                    terms,
                    loss_change: None,
                    loss_stderr: None,
                    played: Played::default(),
                });
            }
        }
        let nothing = Diagnostic::new(
            "the set has no term but material",
            "name what to do without, as in --each 'material.*'",
        );
        Some(chosen).filter(|chosen| !chosen.is_empty()).ok_or(nothing).at_key("each")
    }

    fn selfplay(&self) -> Option<selfplay::Settings> {
        let games = GameOptions {
            games: Some(self.selfplay_games.filter(|&games| games > 0)?),
            nodes: Some(SELFPLAY_NODES),
            chess960: self.games.chess960,
            ..GameOptions::default()
        };
        Some(selfplay::Settings::new(PlayerSpec::of(WHOLE), games))
    }

    fn fit(&self, set: &Set, candidates: &[Ablation]) -> Option<fit::Settings> {
        let free = candidates.iter().filter(|it| !it.terms.iter().any(|term| is_held(set, term)));
        let omit = free.map(|it| as_pattern(&it.terms)).collect();
        let mut options = self.fits.clone();
        options.data.extend(self.selfplay().map(|_| SELFPLAY.to_owned().into()));
        (!options.data.is_empty()).then(|| fit::Settings::new(WHOLE, options, omit))
    }

    /// There is none unless games or a limit were asked for.
    fn duel(&self) -> Option<r#match::Settings> {
        let duel = r#match::Settings::new([WHOLE, WITHOUT].map(PlayerSpec::of), self.games.clone());
        let is_asked_for = self.games.games.is_some() || self.games.limit() != Limit::default();
        is_asked_for.then(|| duel.with_test(self.test))
    }
}

fn is_held(set: &Set, term: &str) -> bool {
    term == "material.pawn" || set.weights().iter().any(|it| it.is_fixed && it.term == term)
}

fn as_pattern(terms: &[String]) -> String {
    if let [term] = terms { term.clone() } else { format!("{{{}}}", terms.join(",")) }
}
