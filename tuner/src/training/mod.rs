//! From a fit's settings and files to what the fitter takes: a model, and a dataset of features.

mod audit;
mod controls;
mod patterns;
mod sifter;
mod sources;

use std::path::Path;

pub(crate) use audit::Audit;
use counterweight::Set;
use counterweight::eval::Extractor;
use counterweight::input::Result;

use crate::experiment::{Fault, Fitting};
use crate::fit::{self, Dataset, Model, Settings};
use sifter::Sifter;

/// A fit whose settings have been checked, and whose data has not been read yet.
pub(crate) struct Training {
    model: Model,
    settings: Settings,
    sifter: Sifter,
}

impl Training {
    pub(crate) fn new(set: &Set, fitting: &Fitting, seed: u64) -> Result<Self, Fault> {
        let weight = |weight: counterweight::Weight| fit::Weight {
            name: weight.name,
            term: weight.term,
            start: weight.value,
            is_free: !weight.is_fixed,
        };
        let mut weights: Vec<_> = set.weights().into_iter().map(weight).collect();
        let settings = controls::apply(fitting, &mut weights)?;
        let extractor = Extractor::new(set);
        let model = Model::new(weights, extractor.columns(), 100.0 / set.centipawns_per_point());
        Ok(Self { sifter: Sifter::new(extractor, fitting, seed), model, settings })
    }

    pub(crate) fn load(&self, files: &[&Path]) -> Result<(Dataset, Audit)> {
        let (mut data, mut audit) = (Dataset::default(), Audit::default());
        for file in files {
            sources::read(file, &self.model, &self.sifter, &mut |sifted| {
                data.extend(sifted.chunks);
                audit.add(sifted.audit);
                Ok(())
            })?;
        }
        audit.conclude(&data)?;
        Ok((data, audit))
    }

    pub(crate) fn fit(&self, data: Dataset) -> Result<fit::Fit> {
        fit::fit(&self.model, data, &[self.sifter.probes(&self.model)], &self.settings)
    }
}
