//! From a fit's settings and files to what the fitter takes: a model, and a dataset of features.

mod audit;
mod batches;
mod controls;
mod data;
mod filter;
mod label_check;
mod loader;
mod options;
mod patterns;
mod sample;
mod selection;
mod sources;
mod workload;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

pub(crate) use audit::Audit;
use audit::Dropped;
use counterweight::eval::Extractor;
use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, Set};
pub(crate) use data::DataSpec;
pub(crate) use options::{FitOptions, WEIGHTS_HEADING};
pub(crate) use sample::{Sample, Sampled};
pub(crate) use workload::Workload;

use crate::base::fault::{AtKey, Fault};
use crate::base::hashed_file::HashedFile;
use crate::base::observer;
use crate::games::formats::features::Schema;
use crate::math::fit::{self, Chunk, Dataset, Missing, Model, Settings};
use filter::Filter;
use loader::Loader;

/// The name of the weight that `--white-advantage` adds.
const WHITE_ADVANTAGE: &str = "white_advantage";

/// What a fit is asked to do.
pub(crate) struct Request<'a> {
    /// There is none if the `sources` are files of another engine's features.
    pub(crate) set: Option<&'a Set>,
    pub(crate) sources: &'a [DataSpec],
    /// The file behind each source's path.
    pub(crate) files: &'a BTreeMap<String, HashedFile>,
    pub(crate) options: &'a FitOptions,
    /// Patterns of the weights to hold at 0 in a second fit.
    pub(crate) omit: &'a [String],
    /// Whether the data's scores serve for more than the label.
    pub(crate) needs_scores: bool,
    pub(crate) seed: u64,
    pub(crate) edition: Edition,
}

/// A fit whose settings have been checked, and whose data has not been read yet.
pub(crate) struct Training<'a> {
    request: Request<'a>,
    pub(crate) model: Model,
    settings: Settings,
    features: Features,
}

/// Where features come from.
enum Features {
    FromSet(Box<Extractor>),
    FromFile(Box<Schema>),
    /// The position itself, if this set explains it.
    Fen(Box<Extractor>),
}

impl<'a> Training<'a> {
    pub(crate) fn new(request: Request<'a>) -> Result<Self, Fault> {
        let (mut weights, columns, pawn, features) = match request.set {
            Some(set) => {
                let (extractor, pawn) = (Extractor::new(set), 100.0 / set.centipawns_per_point());
                let columns = extractor.columns().to_vec();
                (weights_of(set), columns, pawn, Features::FromSet(Box::new(extractor)))
            }
            None => {
                let file = |source: &DataSpec| Some(&*request.files.get(&source.path)?.path);
                let files: Vec<&Path> = request.sources.iter().filter_map(file).collect();
                let schema = Schema::read(&files).at_key("features")?;
                let pawn = pawn_of(&schema.weights);
                let (weights, columns) = (schema.weights.clone(), schema.columns.clone());
                (weights, columns, pawn, Features::FromFile(Box::new(schema)))
            }
        };
        let is_absurd = |scale: &f64| !(0.001..=20.0).contains(&(scale * pawn));
        if let Some(scale) = request.options.scale.filter(is_absurd) {
            let cause = format!("a scale of {scale} makes a pawn mean all or nothing");
            let cure = format!("K multiplies the score, and is usually near {:.5}", 0.5 / pawn);
            return Err(Fault::new("scale", cause, cure));
        }
        if request.options.white_advantage {
            let [name, term] = [WHITE_ADVANTAGE; 2].map(String::from);
            weights.push(fit::Weight { name, term, start: 0.0, is_free: true });
        }
        let settings = controls::apply(&request, &mut weights)?;
        let mut model = match &features {
            Features::FromFile(schema) => {
                Model::with_curves(weights, &columns, &[], &schema.curves, pawn)
            }
            Features::FromSet(extractor) | Features::Fen(extractor) => {
                Model::new(weights, &columns, extractor.roles(), pawn)
            }
        };
        if request.options.white_advantage {
            model.add_intercept();
        }
        if request.set.is_some() {
            controls::check_bounds(&settings.constraints, &model)?;
        }
        Ok(Self { request, model, settings, features })
    }

    pub(crate) fn load(&self) -> Result<(Dataset, Audit)> {
        controls::unmet_bound(&self.request, &self.model.weights).inspect(observer::warn);
        load(&self.request, &self.filter())
    }

    pub(crate) fn fit(&self, data: Dataset) -> Result<fit::Fit> {
        fit::fit(&self.model, data, self.filter().probes().as_slice(), &self.settings)
            .map_err(explain)
    }

    /// What [`load`](Self::load) and [`fit`](Self::fit) will take on one thread, by a rule of thumb.
    pub(crate) fn seconds(&self, workload: Workload) -> f64 {
        let (filter, Workload { positions, features, reading_seconds }) = (self.filter(), workload);
        let in_probes = |probes: Chunk| probes.entries() as f64 / probes.len() as f64;
        let entries = filter.probes().map_or(features + positions, |it| positions * in_probes(it));
        let size = self.model.size(entries as usize, filter.recipe);
        reading_seconds + size.seconds(positions, self.request.omit.len())
    }

    fn filter(&self) -> Filter<'_> {
        Filter::new(&self.model, &self.features, &self.request)
    }
}

fn load(request: &Request<'_>, filter: &Filter<'_>) -> Result<(Dataset, Audit)> {
    let Request { sources, files, options, .. } = *request;
    let mut loader = Loader::new(filter, request.needs_scores);
    let mut hashes = HashSet::new();
    for source in sources {
        let file = &files[&source.path];
        if hashes.insert(&file.hash) {
            loader.read(file, source.weight, options.conventions_of(source))?;
        } else {
            let cause = format!("{} is given twice, and is read once", file.path.display());
            observer::warn(&Diagnostic::new(cause, "to make it count more, add ,weight=2"));
        }
    }
    let (data, audit) = loader.finish()?;
    let has_chosen =
        [Dropped::NotChosen, Dropped::NoTag].iter().any(|it| audit.dropped.contains_key(it));
    if !options.conditions.is_empty() && !has_chosen {
        observer::warn(&Diagnostic::new(
            "--where leaves out no position",
            "check that it says what you mean",
        ));
    }
    Ok((data, audit))
}

fn explain(missing: Missing) -> Diagnostic {
    let (cause, cure) = match missing {
        Missing::Scores => {
            ("this label needs search scores, and the data has none", "use --label result")
        }
        Missing::OrderedGames => {
            ("the td label needs games in their order, and the data has none", "use --label blend")
        }
        Missing::HeldOutGames => (
            "--omit compares losses on held-out games, and no game is held out",
            "give more games, or raise --holdout",
        ),
    };
    Diagnostic::new(cause, cure)
}

/// The unit of an evaluation that states none: its pawn's mean start, or else 100.
fn pawn_of(weights: &[fit::Weight]) -> f64 {
    let pawns: Vec<f64> =
        weights.iter().filter(|weight| weight.is_pawn()).map(|weight| weight.start).collect();
    Some(pawns.iter().sum::<f64>() / pawns.len() as f64).filter(|&pawn| pawn > 0.0).unwrap_or(100.0)
}

fn weights_of(set: &Set) -> Vec<fit::Weight> {
    let weight = |it: counterweight::Weight| fit::Weight {
        name: it.name,
        term: it.term,
        start: it.value,
        is_free: !it.is_fixed,
    };
    set.weights().into_iter().map(weight).collect()
}
