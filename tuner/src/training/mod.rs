//! From a fit's settings and files to what the fitter takes: a model, and a dataset of features.

mod audit;
mod controls;
mod loader;
mod patterns;
mod sifter;
mod sources;
mod viewpoint;

use std::collections::HashSet;
use std::path::Path;

pub(crate) use audit::Audit;
use counterweight::Set;
use counterweight::eval::Extractor;
use counterweight::input::{Diagnostic, Result};

use crate::experiment::{AtKey, Experiment, Fault, Fitting};
use crate::fit::{self, Dataset, Model, Settings};
use crate::formats::features::Schema;
use crate::ui;
use loader::Loader;
use sifter::Sifter;

/// A fit whose settings have been checked, and whose data has not been read yet.
pub(crate) struct Training<'a> {
    experiment: &'a Experiment,
    fitting: &'a Fitting,
    pub(crate) model: Model,
    settings: Settings,
    features: Features,
}

/// Where features come from.
enum Features {
    Ours(Box<Extractor>),
    Theirs(Schema),
}

impl<'a> Training<'a> {
    /// For the one step of `experiment`.
    pub(crate) fn new(experiment: &'a Experiment, fitting: &'a Fitting) -> Result<Self, Fault> {
        let (mut weights, columns, pawn, features) =
            match (&fitting.set, &fitting.data[..], &fitting.features[..]) {
                (Some(name), [_, ..], []) => {
                    let (set, extractor) =
                        (&experiment.sets[name], Extractor::new(&experiment.sets[name]));
                    (
                        weights_of(set),
                        extractor.columns().to_vec(),
                        100.0 / set.centipawns_per_point(),
                        Features::Ours(Box::new(extractor)),
                    )
                }
                (None, [], [_, ..]) if !fitting.verify => {
                    let files: Vec<&Path> = fitting
                        .features
                        .iter()
                        .filter_map(|it| Some(&*experiment.inputs.get(&it.path)?.path))
                        .collect();
                    let schema = Schema::read(&files).at_key("features")?;
                    (
                        schema.weights.clone(),
                        schema.columns.clone(),
                        fit::pawn_of(&schema.weights),
                        Features::Theirs(schema),
                    )
                }
                _ => {
                    return Err(Fault::new(
                        "data",
                        "a fit needs a set and data, or else features",
                        "give one of the two; only a set can be verified",
                    ));
                }
            };
        if let Some(scale) = fitting.scale.filter(|scale| !(0.001..=20.0).contains(&(scale * pawn)))
        {
            let cure = format!("K multiplies the score, and is usually near {:.5}", 0.5 / pawn);
            return Err(Fault::new(
                "scale",
                format!("a scale of {scale} makes a pawn mean all or nothing"),
                cure,
            ));
        }
        let settings = controls::apply(fitting, &mut weights)?;
        let roles = if let Features::Ours(extractor) = &features { extractor.roles() } else { &[] };
        Ok(Self {
            experiment,
            fitting,
            model: Model::new(weights, &columns, roles, pawn),
            settings,
            features,
        })
    }

    pub(crate) fn load(&self) -> Result<(Dataset, Audit)> {
        let sifter = self.sifter();
        let mut loader = Loader::new(&sifter);
        let mut hashes = HashSet::new();
        for source in self.fitting.data.iter().chain(&self.fitting.features) {
            let input = &self.experiment.inputs[&source.path];
            if hashes.insert(&input.hash) {
                loader.read(&input.path, source.weight, self.fitting.views_of(source))?;
            } else {
                let cause = format!("{} is given twice, and is read once", input.path.display());
                ui::warn(&Diagnostic::new(cause, "to make it count more, add ,weight=2"));
            }
        }
        loader.finish()
    }

    pub(crate) fn fit(&self, data: Dataset) -> Result<fit::Fit> {
        fit::fit(&self.model, data, self.sifter().probes().as_slice(), &self.settings)
    }

    fn sifter(&self) -> Sifter<'_> {
        Sifter::new(&self.model, &self.features, self.fitting, self.experiment.seed)
    }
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
