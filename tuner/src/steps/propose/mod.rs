//! `propose`: one search for the terms that an evaluation lacks. It is a part of `discover`, and has no
//! command of its own.

mod options;
mod present;

use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, Set};
pub(super) use options::{MOST_TERMS, SearchOptions};
pub(super) use present::{describe_terms, examples};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fit;
use crate::arena::{Engines, Entrant};
use crate::base::fault::Fault;
use crate::base::observer::Progress;
use crate::base::words::plural;
use crate::discovery::{self, Baseline, Outcome};
use crate::math::fit::Label;
use crate::training::{self, Audit, FitOptions, Sample, Workload};
use crate::work::{
    GameOptions, Job, Keys, Kind, Rehearsal, Setup, Summary, Traits, Uses, entrants,
};

/// The most positions of each split. More would add little, since those of one game are correlated.
const POSITIONS: usize = 300_000;
/// The same if an engine must be asked for each one's score.
const ASKED_POSITIONS: usize = 50_000;
const FEWEST_POSITIONS: usize = 100;
/// On one thread, for a sample of the full size.
const SECONDS: f64 = 50.0;

/// One search for the terms that a set lacks, as `discover` makes in each round
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
pub(super) struct Settings {
    /// The set: a built-in name, a .toml file or an earlier step
    set: Option<String>,

    /// Its terms that an earlier search found, which are dropped if they have become idle
    #[arg(skip)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<String>,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    search: SearchOptions,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    data: FitOptions,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) set: String,
    #[serde(flatten)]
    pub(super) audit: Audit,
    pub(super) label: Label,
    /// Whether the positions do not say which game they are from.
    pub(super) lacks_games: bool,
    #[serde(flatten)]
    pub(super) outcome: Outcome,
}

impl Kind for Settings {
    // With the seed of the fits, a game that one search holds out is held out of all.
    const TRAITS: Traits = Traits {
        makes_set: true,
        shares_seed: true,
        is_command: false,
        ..Traits::named("propose")
    };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Self { search: keys.take()?, data: keys.take_fit_options()?, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.search.complete(&mut self.data, edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        let players = self.search.engine.iter_mut().collect();
        Uses {
            set: self.set.as_deref(),
            data: Some(&mut self.data.data),
            players,
            ..Uses::default()
        }
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        self.search.check(self.set.is_some(), &self.data)?;
        let terms = self.start(rehearsal.setup).terms();
        if let Some(name) =
            self.earlier.iter().find(|&name| terms.iter().all(|it| it.name() != name))
        {
            return Err(Fault::new(
                "earlier",
                format!("the set has no `{name}`"),
                "name only its own terms",
            ));
        }
        self.engine(rehearsal.setup, rehearsal.engines)?;
        rehearsal.check_selection(&self.data)?;
        if rehearsal.is_timed() {
            let workload = fit::workload(&self.data, &self.data.data, Workload::of_data, rehearsal);
            let share = (workload.positions / (2 * POSITIONS) as f64).min(1.0);
            rehearsal.spend(SECONDS * share / rayon::current_num_threads() as f64);
        }
        Ok(())
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let start = self.start(job.setup);
        let stored = Summary::<Findings>::stored_in(job.folder).ok().filter(|_| {
            job.ledger()
                .may_skip("the search itself; its stored terms were only compared with the set")
        });
        let findings = stored.map_or_else(|| self.find(&start, job), |it| Ok(it.findings))?;
        // The set follows from the findings, so a file that disagrees with them is noticed.
        job.keep_set(self.with_terms(&start, &findings)?).map(|()| findings)
    }
}

impl Settings {
    pub(super) fn new(
        set: Option<&str>,
        earlier: Vec<String>,
        search: SearchOptions,
        data: FitOptions,
    ) -> Self {
        Self { set: set.map(String::from), earlier, search, data }
    }

    fn start(&self, setup: &Setup) -> Set {
        self.set.as_ref().map(|name| setup.sets[name].clone()).unwrap_or_default()
    }

    /// Its search of one ply is as near to a static score as the protocols come.
    fn engine(&self, setup: &Setup, engines: &Engines) -> Result<Option<Entrant>, Fault> {
        let one_ply = GameOptions { depth: Some(1), ..GameOptions::default() };
        let found =
            entrants(self.search.engine.as_slice(), &one_ply, setup, engines, &mut Vec::new());
        found.map(|mut entrants| entrants.pop()).map_err(|fault| Fault { key: "engine", ..fault })
    }

    fn find(&self, set: &Set, job: &mut Job<'_>) -> Result<Findings> {
        let sample = self.sample(set, job)?;
        let outcome = discovery::search(&discovery::Request {
            sample: &sample,
            set,
            baseline: self.search.baseline(),
            earlier: &self.earlier,
            room: self.search.terms(),
            catalogue: !self.search.no_catalogue,
        });
        let set = self.search.subject(self.set.as_deref());
        Ok(Findings {
            set,
            audit: sample.audit,
            label: sample.label,
            lacks_games: sample.lacks_games,
            outcome,
        })
    }

    fn sample(&self, set: &Set, job: &mut Job<'_>) -> Result<Sample> {
        let engine = self.engine(job.setup, job.engines)?;
        let needs_scores = self.search.baseline() == Baseline::Scores && engine.is_none();
        // A label that had the baseline in it would hide its errors.
        let label = self.data.label.or(needs_scores.then_some(Label::Result));
        let request = training::Request {
            set: Some(set),
            sources: &self.data.data,
            files: &job.setup.inputs,
            options: &self.data,
            omit: &[],
            needs_scores,
            seed: job.setup.seed,
            edition: job.setup.edition,
        };
        let progress = Progress::spinner("reading positions");
        let mut sample = Sample::load(
            &request,
            label,
            if engine.is_some() { ASKED_POSITIONS } else { POSITIONS },
        )?;
        drop(progress);
        for split in &mut sample.splits {
            if let Some(engine) = &engine {
                let positions: Vec<&Position> = split.iter().map(|it| &it.position).collect();
                let choices = engine.analyse_each(&positions, "scoring")?;
                for (sampled, choice) in split.iter_mut().zip(choices) {
                    let score = choice.score.filter(|score| !score.is_mate());
                    sampled.score =
                        score.map(|it| it.relative_to(sampled.position.side_to_move()).raw());
                }
            }
            split.retain(|it| it.score.is_some() || self.search.baseline() == Baseline::Set);
        }
        self.check_size(&sample).map(|()| sample)
    }

    fn check_size(&self, sample: &Sample) -> Result<()> {
        let [searched, held_out] = sample.splits.each_ref().map(Vec::len);
        if searched + held_out == 0 {
            let cure = "give data with scores, or name an engine that reports them with --engine";
            return Err(Diagnostic::new("no position has a score to serve as the baseline", cure));
        }
        if searched.min(held_out) < FEWEST_POSITIONS {
            let cause = format!(
                "there are {} to search on and {held_out} held out, and each needs {FEWEST_POSITIONS}",
                plural(searched as u64, "position")
            );
            return Err(Diagnostic::new(
                cause,
                "give more games; it takes some thousands to find much",
            ));
        }
        Ok(())
    }

    /// The new terms have weights of 0, for a fit to start from. Beside another engine's scores they have
    /// the weights that were found, and all others have 0.
    fn with_terms(
        &self,
        start: &Set,
        Findings { set: name, outcome, .. }: &Findings,
    ) -> Result<Set> {
        let mut set =
            outcome.dropped.iter().fold(start.clone(), |set, name| discovery::without(&set, name));
        outcome.terms.iter().try_for_each(|term| term.idea.add_to(&mut set))?;
        let weights = set.weights();
        let mut values: Vec<f64> = weights.iter().map(|it| it.value).collect();
        if self.search.baseline() == Baseline::Set {
            return Ok(set.with_weights(
                &format!("{name}, with new terms that have no weights yet"),
                &values,
            ));
        }
        values.fill(0.0);
        for term in &outcome.terms {
            let own = values.iter_mut().zip(&weights).filter(|it| it.1.term == term.idea.name);
            own.zip(&term.weights)
                .for_each(|((value, _), it)| *value = it / set.centipawns_per_point());
        }
        Ok(set.with_weights(&format!("What to add to {name}"), &values))
    }
}
