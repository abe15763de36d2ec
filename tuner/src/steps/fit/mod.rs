//! `fit`: Texel fitting of a set's weights, or of another engine's.

mod charts;
mod findings;
mod outdated;
mod present;
mod tables;
mod tolerance;

use std::collections::HashMap;
use std::path::Path;

use counterweight::input::Result;
use counterweight::{Edition, Set};
pub(super) use findings::{Findings, has_one_weight_for_all_cells, note_on_cells};
pub(super) use present::data_section;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::r#match;
use crate::arena::PlayerSpec;
use crate::base::count;
use crate::base::fault::Fault;
use crate::base::observer::Progress;
use crate::games::formats::weights::Weights;
use crate::math::fit::{Status, Weight};
use crate::training::{DataSpec, FitOptions, Request, Training, WEIGHTS_HEADING, Workload};
use crate::work::{
    GameOptions, Job, Keys, Kind, Product, Rehearsal, Setup, Summary, Traits, Uses, corrections,
    files,
};

const FITTED: &str = "fitted";
const START: &str = "start";

/// Fit a set's weights to games or labelled positions
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = "Examples:\n  tuner fit gnu1987 --data results/games --only 'material.*' --label result\n  tuner fit rival --data games.pgn --only material --where 'WhiteElo >= 2600' --one-per material\n  tuner fit --features my-engine.txt",
    mut_arg("data", |data| data.required_unless_present("features"))
)]
#[serde(default)]
pub(super) struct Settings {
    /// The set to start from: a built-in name or a .toml file
    #[arg(required_unless_present = "features")]
    set: Option<String>,

    /// Fit another engine's weights, from the sparse features that it wrote to these files
    #[arg(long, value_name = "FILE", num_args = 1.., value_parser = str::parse::<DataSpec>)]
    #[arg(conflicts_with_all = ["set", "data", "verify", "results_for", "scores_for", "scores_in", "scores_at"])]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    features: Vec<DataSpec>,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    options: FitOptions,

    /// Also measure how the held-out loss rises without the weights that match, once the rest are
    /// fitted again
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    omit: Vec<String>,

    /// Then play the fitted set against its start
    #[arg(long)]
    verify: bool,

    /// The games of that match [default: 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, requires = "verify")]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    verify_games: Option<u32>,

    /// Its nodes for each move [default: 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>, requires = "verify")]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    verify_nodes: Option<u64>,
}

impl Kind for Settings {
    // Parts share a seed, so that a game which one fit holds out was never fitted to by another.
    const TRAITS: Traits = Traits { makes_set: true, shares_seed: true, ..Traits::named("fit") };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Self { options: keys.take_fit_options()?, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.options.complete(edition);
        if self.verify {
            self.verify_games.get_or_insert(1000);
            self.verify_nodes.get_or_insert(1000);
        }
    }

    fn uses(&mut self) -> Uses<'_> {
        Uses {
            set: self.set.as_deref(),
            data: Some(&mut self.options.data),
            features: Some(&mut self.features),
            ..Uses::default()
        }
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        let training = self.training(rehearsal.setup)?;
        rehearsal.check_selection(&self.options)?;
        if rehearsal.is_timed() {
            let of_file =
                if self.set.is_some() { Workload::of_data } else { Workload::of_features };
            let seconds =
                training.seconds(workload(&self.options, self.sources(), of_file, rehearsal));
            rehearsal.spend(seconds / rayon::current_num_threads() as f64);
        }
        if let Some(start) = self.start(rehearsal.setup).filter(|_| self.verify) {
            rehearsal.stand_in(&[FITTED, START], start);
            rehearsal.parts(1, self.verification())?;
        }
        Ok(())
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let training = self.training(job.setup)?;
        let mut findings = self.fit_or_recall(&training, job)?;
        // The weights follow from the findings, so a file that disagrees with them is noticed.
        let weights = weights_of(&training.model.weights, &findings);
        let Some(start) = self.start(job.setup) else {
            return job
                .ledger()
                .keep(files::WEIGHTS, Product::Weights(&weights))
                .map(|()| findings);
        };
        let description =
            format!("{}, fitted to {} positions", findings.set, findings.audit.positions);
        let values: Vec<f64> = weights.0.iter().map(|weight| weight.1).collect();
        let fitted = start.with_weights(&description, &values);
        job.keep_set(fitted.clone())?;
        if self.verify {
            job.provide(FITTED, fitted);
            job.provide(START, start.clone());
            findings.verify = Some(job.part(files::VERIFY, self.verification())?);
        }
        Ok(findings)
    }
}

impl Settings {
    /// A fit of `set` that is part of a larger step, which has its own matches.
    pub(super) fn new(set: &str, options: FitOptions, omit: Vec<String>) -> Self {
        Self { set: Some(set.to_owned()), options, omit, ..Self::default() }
    }

    fn start<'a>(&self, setup: &'a Setup) -> Option<&'a Set> {
        self.set.as_ref().map(|name| &setup.sets[name])
    }

    fn sources(&self) -> &[DataSpec] {
        if self.set.is_some() { &self.options.data } else { &self.features }
    }

    fn training<'a>(&'a self, setup: &'a Setup) -> Result<Training<'a>, Fault> {
        match (&self.set, &self.options.data[..], &self.features[..], self.verify) {
            (Some(_), [_, ..], [], _) | (None, [], [_, ..], false) => Training::new(Request {
                set: self.start(setup),
                sources: self.sources(),
                files: &setup.inputs,
                options: &self.options,
                omit: &self.omit,
                needs_scores: false,
                seed: setup.seed,
                edition: setup.edition,
            }),
            _ => Err(Fault::new(
                "data",
                "a fit needs a set and data, or else features",
                "give one of the two; only a set can be verified",
            )),
        }
    }

    fn verification(&self) -> r#match::Settings {
        let games = GameOptions {
            games: self.verify_games,
            nodes: self.verify_nodes,
            ..GameOptions::default()
        };
        r#match::Settings::new([FITTED, START].map(PlayerSpec::of), games)
    }

    /// Stored findings stand if the fit need not be done again, or if another release made them and
    /// this one comes close. Later steps then go on from the weights that they had.
    fn fit_or_recall(&self, training: &Training<'_>, job: &mut Job<'_>) -> Result<Findings> {
        let stored = Summary::<Findings>::stored_in(job.folder).ok();
        let mut stored = stored.map(|summary| Findings { verify: None, ..summary.findings });
        if let Some(stored) = stored.take_if(|_| {
            job.ledger().may_skip(
                "the fit itself; its stored figures were only compared with the other files",
            )
        }) {
            job.announce(&present::data_section(&stored.audit));
            return Ok(stored);
        }
        let fitted = self.fit(training, job)?;
        let Some(stored) = stored.filter(|it| it.release != fitted.release) else {
            return Ok(fitted);
        };
        Ok(match tolerance::compare(&stored, &fitted) {
            tolerance::Agreement::Exact => stored.corrected_by(&fitted),
            tolerance::Agreement::Close => {
                job.ledger().allow(tolerance::EXPLANATION);
                stored.corrected_by(&fitted)
            }
            tolerance::Agreement::None => {
                if fitted.fit.weights.iter().any(|it| it.status == Status::Inseparable) {
                    job.ledger().allow(corrections::INSEPARABLE_WEIGHTS);
                }
                fitted
            }
        })
    }

    fn fit(&self, training: &Training<'_>, job: &mut Job<'_>) -> Result<Findings> {
        let progress = Progress::spinner("reading positions");
        let (data, audit) = training.load()?;
        drop(progress);
        job.announce(&present::data_section(&audit));
        let _progress = Progress::spinner("fitting");
        let name = self.set.as_deref().map(PlayerSpec::short_name_of);
        Ok(Findings::new(name.as_deref(), training.model.pawn, audit, training.fit(data)?))
    }
}

/// What a fit would get from `sources`.
pub(super) fn workload(
    options: &FitOptions,
    sources: &[DataSpec],
    of_file: fn(&Path) -> Workload,
    rehearsal: &Rehearsal<'_>,
) -> Workload {
    let of_source = |source: &DataSpec| match rehearsal.setup.inputs.get(&source.path) {
        Some(input) => of_file(&input.path),
        None => Workload::of_games(rehearsal.games_in(&source.path)),
    };
    sources.iter().map(of_source).sum::<Workload>().share(options.share.unwrap_or(1.0))
}

/// All the weights of `model`: the free ones as they were fitted, and the rest as they started.
fn weights_of(model: &[Weight], findings: &Findings) -> Weights {
    let fitted: HashMap<&str, f64> =
        findings.fit.weights.iter().map(|it| (&it.name[..], it.value)).collect();
    let value = |weight: &Weight| fitted.get(&weight.name[..]).copied().unwrap_or(weight.start);
    Weights(model.iter().map(|weight| (weight.name.clone(), value(weight))).collect())
}
