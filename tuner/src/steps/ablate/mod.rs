//! `ablate`: what each of a player's terms, switches or options is worth, to a fit and in games.

mod candidates;
mod findings;

use candidates::Candidate;
use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, Set};
use findings::{Ablation, Findings, Interaction};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{fit, r#match, randomised, selfplay};
use crate::arena::{Limit, PlayerSpec};
use crate::base::fault::{AtKey, Fault};
use crate::base::{count, observer};
use crate::math::stats::Factorial;
use crate::training::FitOptions;
use crate::work::files::part_name;
use crate::work::tally::Played;
use crate::work::{GameOptions, Job, Keys, Kind, Rehearsal, Setup, TestOptions, Traits, Uses};

/// That a player of `--together` lacks each thing. More would save games, but measure each thing in
/// a player that is further from the whole one.
const CHANCE: f64 = 0.25;
const NOTE_ON_OPTIONS: &str = "An option that is named without a value is set to 0, or false. If the \
    engine has it so already, it is worth nothing here: turn it on with ,option.NAME=true.";
const WHOLE: &str = "whole";
const WITHOUT: &str = "without";
const SELFPLAY: &str = "selfplay";
const SELFPLAY_NODES: u64 = 300;
const CHOICE: &str = "What to do without";

/// Find what each of a set's terms is worth: quickly by a fit's loss, and properly by games
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = "Examples:\n  tuner ablate gnu1987\n  tuner ablate gnu1987 --together --games 6000 --nodes 200\n  tuner ablate modern --together --each 'search.*' --games 4000 --depth 5\n  tuner ablate gnu1987 --each 'king.*' --group pawn --games 1000 --nodes 2000",
    mut_arg("games", |games| games.help("Play the set against itself without each, this many games; with --together, this many in all"))
)]
#[serde(default)]
pub(super) struct Settings {
    /// A built-in name, a .toml file, or an outside engine as uci:COMMAND
    set: PlayerSpec,

    /// Each term or search switch that matches, by itself, such as 'pawn.*' or 'search.*'; or an
    /// engine's option. NAME=VALUE gives the value that stands for off. May be repeated [default:
    /// every term but material]
    #[arg(long, value_name = "PATTERN", help_heading = CHOICE)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    each: Vec<String>,

    /// All the terms that match, together, such as king or '*.mobility'. May be repeated
    #[arg(long, value_name = "PATTERN", help_heading = CHOICE)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    group: Vec<String>,

    /// Remove them all at random in the same games, which takes far fewer
    #[arg(long, help_heading = CHOICE)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    together: bool,

    #[command(flatten, next_help_heading = "Games")]
    #[serde(flatten, skip_deserializing)]
    games: GameOptions,

    // Not flags, since stopping early biases the Elo that a study reports.
    #[arg(skip)]
    #[serde(flatten, skip_deserializing)]
    test: TestOptions,

    /// Quick games of self-play to measure the loss on [default: 3000, or 0 with --data or --together]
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
        let needs_data =
            self.fits.data.is_empty() && !self.together && self.set.command().is_none();
        self.selfplay_games.get_or_insert(if needs_data { 3000 } else { 0 });
        self.games.complete(edition);
        self.test.complete(edition);
        if edition != Edition::FIRST {
            // The held-out games are the measure here, and not just a check.
            self.fits.holdout.get_or_insert(0.5);
        }
        self.fits.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses { data: Some(&mut self.fits.data), ..Uses::playing([&mut self.set], &mut self.games) }
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        if self.ignored != Ignored::default() {
            let cause = "`omit` and the `verify` options do nothing in an ablation";
            observer::warn(&Diagnostic::new(cause, "leave them out"));
        }
        let (set, candidates) = self.candidates(rehearsal.setup)?;
        let fit = set.as_ref().and_then(|set| self.fit(set, &candidates));
        if fit.is_none() && !self.plays() {
            let cure =
                "give --games; a set's terms can also be measured on --data or --selfplay-games";
            return Err(Fault::new("games", "this would measure nothing", cure));
        }
        set.iter().for_each(|set| rehearsal.stand_in(&[WHOLE, WITHOUT], set));
        if let Some(fit) = fit {
            self.selfplay(rehearsal.setup.edition)
                .map_or(Ok(()), |selfplay| rehearsal.parts(1, selfplay))?;
            rehearsal.parts(1, fit)?;
        }
        if self.together {
            return rehearsal.parts(1, self.randomised(&candidates)?);
        }
        let mut played = candidates.iter().filter(|_| self.plays());
        played.try_for_each(|it| rehearsal.parts(1, self.duel(&it.options)))
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let (set, candidates) = self.candidates(job.setup)?;
        let mut findings = Findings {
            set: self.set.plain_name(),
            ablations: candidates.iter().map(|it| Ablation::new(&it.name, it.parts())).collect(),
            ..Findings::default()
        };
        if let Some(set) = &set {
            job.provide(WHOLE, set.clone());
            self.measure_losses(job, set, &candidates, &mut findings)?;
        }
        if set.is_none() && candidates.iter().any(|it| !it.name.contains('=')) {
            findings.notes.push(NOTE_ON_OPTIONS.into());
        }
        let remove = |job: &mut Job<'_>, options: &[(String, String)]| {
            let remover = PlayerSpec { options: options.to_vec(), ..PlayerSpec::default() };
            set.iter().try_for_each(|set| remover.configure(set).map(|it| job.provide(WITHOUT, it)))
        };
        if self.together {
            remove(job, &candidates::all_options(&candidates)?)?;
            let games = job.part(&part_name(1, "together"), self.randomised(&candidates)?)?;
            measure_together(&games.findings, &mut findings);
        } else if self.plays() {
            for (number, (candidate, ablation)) in
                (1..).zip(candidates.iter().zip(&mut findings.ablations))
            {
                remove(job, &candidate.options)?;
                let duel =
                    job.part(&part_name(number, &candidate.name), self.duel(&candidate.options))?;
                ablation.played = Played::of(duel.findings);
                job.announce(&ablation.played.announcement(&candidate.name));
            }
        }
        let Findings { ablations, notes, limits, .. } = &mut findings;
        let worth =
            |it: &Ablation| it.played.estimate.central().or(it.loss_change).unwrap_or(f64::MAX);
        ablations.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        notes.extend(Played::shared_notes(ablations.iter().map(|it| &it.played)));
        limits.clone_from(&ablations[0].played.limits);
        Ok(findings)
    }
}

fn measure_together(games: &randomised::Findings, findings: &mut Findings) {
    let (ablations, played) = (&mut findings.ablations, games.played());
    let factorial = Factorial::new(&games.trials, ablations.len());
    for (ablation, estimate) in ablations.iter_mut().zip(factorial.effects()) {
        ablation.played = Played { estimate, ..played.clone() };
    }
    let interaction = |(pair, estimate): ([usize; 2], _)| Interaction {
        names: pair.map(|at| ablations[at].name.clone()),
        estimate,
    };
    findings.interactions =
        Some(factorial.interactions(CHANCE).into_iter().map(interaction).collect());
    findings.games = Some(played.games);
}

impl Settings {
    /// With the player's set, unless that is an outside engine.
    fn candidates(&self, setup: &Setup) -> Result<(Option<Set>, Vec<Candidate>), Fault> {
        let set = setup.sets.get(&self.set.set).map(|set| self.set.configure(set));
        let set = set.transpose().at_key("set")?;
        candidates::choose(&self.each, &self.group, set.as_ref(), setup.edition)
            .map(|chosen| (set, chosen))
    }

    fn measure_losses(
        &self,
        job: &mut Job<'_>,
        set: &Set,
        candidates: &[Candidate],
        findings: &mut Findings,
    ) -> Result<()> {
        let terms: Vec<String> =
            candidates.iter().filter(|it| it.is_terms).flat_map(Candidate::parts).collect();
        let Some(fit) = self.fit(set, candidates) else {
            let is_flat = |term: &&String| {
                fit::has_one_weight_for_all_cells(set, term)
                    && set.centipawns(term).iter().all(|cell| cell.1 == [0.0; 2])
            };
            findings.notes.extend(terms.iter().filter(is_flat).map(|it| fit::note_on_cells(it)));
            return Ok(());
        };
        self.selfplay(job.setup.edition)
            .map(|selfplay| job.part(SELFPLAY, selfplay))
            .transpose()?;
        let fitted = job.part("fit", fit)?.findings.trusted();
        for ablation in &mut findings.ablations {
            let is_flat = ablation.terms.iter().all(|term| fitted.is_flat_table(set, term));
            let pattern = as_pattern(&ablation.terms);
            let found = fitted.fit.omissions.iter().find(|it| it.name == pattern && !is_flat);
            (ablation.loss_change, ablation.loss_stderr) =
                found.map(|it| (it.rise.loss_change, it.rise.stderr)).unzip();
        }
        (findings.holdout_loss, findings.result_loss) =
            (fitted.fit.holdout_after, fitted.fit.result_loss_after());
        findings.notes = [fitted.notes_on_terms(set, &terms), fitted.notes].concat();
        if terms.iter().any(|term| is_held(set, term)) {
            let note = "A fit cannot do without the pawn or a fixed weight, so those have no loss.";
            findings.notes.push(note.into());
        }
        Ok(())
    }

    fn selfplay(&self, edition: Edition) -> Option<selfplay::Settings> {
        let mut games = GameOptions {
            games: Some(self.selfplay_games.filter(|&games| games > 0)?),
            chess960: self.games.chess960,
            ..GameOptions::default()
        };
        games.default_to_nodes(SELFPLAY_NODES, edition);
        Some(selfplay::Settings::new(PlayerSpec::of(WHOLE), games))
    }

    /// There is none without terms to omit, or without data.
    fn fit(&self, set: &Set, candidates: &[Candidate]) -> Option<fit::Settings> {
        let terms = || candidates.iter().filter(|it| it.is_terms).map(Candidate::parts);
        terms().next()?;
        let free = terms().filter(|terms| !terms.iter().any(|term| is_held(set, term)));
        let omit = free.map(|terms| as_pattern(&terms)).collect();
        let mut options = self.fits.clone();
        options.data.extend((self.selfplay_games > Some(0)).then(|| SELFPLAY.to_owned().into()));
        (!options.data.is_empty()).then(|| fit::Settings::new(WHOLE, options, omit))
    }

    fn plays(&self) -> bool {
        let has_limit = self.games.limit_of(&self.set) != Limit::default();
        self.together || self.games.games.is_some() || has_limit
    }

    /// The whole player, and the one that has the `options`. Sets have taken theirs already.
    fn players(&self, options: &[(String, String)]) -> [PlayerSpec; 2] {
        let PlayerSpec { limit, book, time_margin, .. } = self.set.clone();
        let [whole, mut without] = [WHOLE, WITHOUT].map(|name| match self.set.command() {
            Some(_) => self.set.named(name),
            None => PlayerSpec { limit, time_margin, book: book.clone(), ..PlayerSpec::of(name) },
        });
        without.options.extend(options.iter().filter(|_| whole.command().is_some()).cloned());
        [whole, without]
    }

    fn duel(&self, options: &[(String, String)]) -> r#match::Settings {
        r#match::Settings::new(self.players(options), self.games.clone()).with_test(self.test)
    }

    fn randomised(&self, candidates: &[Candidate]) -> Result<randomised::Settings, Fault> {
        if self.test.sprt.is_some() {
            let cause = "games that serve many questions cannot stop for one";
            return Err(Fault::new("sprt", cause, "leave out `sprt` or `together`"));
        }
        let players = self.players(&candidates::all_options(candidates)?);
        let factors = candidates.iter().map(Candidate::parts).collect();
        Ok(randomised::Settings::of_parts(players, factors, CHANCE, self.games.clone()))
    }
}

fn is_held(set: &Set, term: &str) -> bool {
    term == "material.pawn" || set.weights().iter().any(|it| it.is_fixed && it.term == term)
}

fn as_pattern(terms: &[String]) -> String {
    if let [term] = terms { term.clone() } else { format!("{{{}}}", terms.join(",")) }
}
