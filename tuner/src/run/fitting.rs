//! A step that fits weights.

use std::collections::HashMap;
use std::path::Path;

use counterweight::Set;
use counterweight::input::Result;

use super::Means;
use crate::experiment::{Experiment, Fitting, PlayerSpec};
use crate::formats::weights::Weights;
use crate::input;
use crate::store::{self, Folder};
use crate::summary::FitSummary;
use crate::training::Training;
use crate::ui::{self, Progress};

pub(super) struct Fitted {
    /// There is none for another engine's features.
    pub(super) set: Option<Set>,
    pub(super) weights: Weights,
    pub(super) summary: FitSummary,
}

impl Fitted {
    pub(super) fn to_toml(&self) -> String {
        self.set.as_ref().map_or_else(|| self.weights.to_toml(), |set| set.to_toml(&[]))
    }
}

/// Fits in the folder at `path`, unless that was done before.
pub(super) fn fit_in(
    path: &Path,
    experiment: &Experiment,
    fitting: &Fitting,
    means: &Means,
) -> Result<(Folder, Option<Set>, FitSummary)> {
    // The folder is claimed last, so that bad data leaves nothing in the way of a second try.
    Folder::check_owner(path, experiment)?;
    if let Ok((set, summary)) = stored(path, fitting) {
        means.announce.inspect(|announce| announce(&ui::describe_audit(&summary.audit)));
        return Ok((Folder::claim(path, experiment)?, set, summary));
    }
    let fitted = fit(experiment, fitting, means)?;
    let folder = Folder::claim(path, experiment)?;
    folder.write(store::WEIGHTS, &fitted.to_toml())?;
    Ok((folder, fitted.set, fitted.summary))
}

/// What a finished fit has left in `folder`.
pub(super) fn stored(folder: &Path, fitting: &Fitting) -> Result<(Option<Set>, FitSummary)> {
    let (summary, weights) =
        (store::read_summary(folder)?, folder.join(store::WEIGHTS).display().to_string());
    Weights::load(&weights)?;
    Ok((
        fitting.set.as_ref().map(|_| input::set(&weights)).transpose()?,
        FitSummary { verify: None, ..summary },
    ))
}

pub(super) fn fit(experiment: &Experiment, fitting: &Fitting, means: &Means) -> Result<Fitted> {
    let training = Training::new(experiment, fitting)?;
    let progress = Progress::spinner("reading positions");
    let (data, audit) = training.load()?;
    drop(progress);
    means.announce.inspect(|announce| announce(&ui::describe_audit(&audit)));
    let _progress = Progress::spinner("fitting");
    let fit = training.fit(data)?;

    let fitted: HashMap<&str, f64> =
        fit.weights.iter().map(|it| (&it.name[..], it.value)).collect();
    let value = |weight: &crate::fit::Weight| {
        (weight.name.clone(), fitted.get(&weight.name[..]).copied().unwrap_or(weight.start))
    };
    let weights = Weights(training.model.weights.iter().map(value).collect());
    let name = fitting.set.as_deref().map(PlayerSpec::short_name_of);
    let values: Vec<f64> = weights.0.iter().map(|weight| weight.1).collect();
    let description =
        format!("{}, fitted to {} positions", name.as_deref().unwrap_or_default(), audit.positions);
    let set = fitting
        .set
        .as_ref()
        .map(|start| experiment.sets[start].with_weights(&description, &values));
    Ok(Fitted {
        set,
        weights,
        summary: FitSummary::new(name.as_deref(), training.model.pawn, audit, fit),
    })
}
