//! A step that fits weights.

use std::collections::HashMap;

use counterweight::Set;
use counterweight::input::Result;

use crate::experiment::{Experiment, Fitting, PlayerSpec};
use crate::summary::FitSummary;
use crate::training::Training;
use crate::ui::Progress;

pub(super) fn fit(experiment: &Experiment, fitting: &Fitting) -> Result<(Set, FitSummary)> {
    let start = &experiment.sets[&fitting.set];
    let training = Training::new(start, fitting, experiment.seed)?;
    let files: Vec<_> =
        fitting.data.iter().map(|key| experiment.inputs[key].path.as_path()).collect();
    let progress = Progress::spinner("reading positions");
    let (data, audit) = training.load(&files)?;
    progress.say(format!("fitting on {} positions", audit.positions));
    let fit = training.fit(data)?;

    let fitted: HashMap<&str, f64> =
        fit.weights.iter().map(|it| (&it.name[..], it.value)).collect();
    let value = |weight: &counterweight::Weight| {
        fitted.get(&weight.name[..]).copied().unwrap_or(weight.value)
    };
    let values: Vec<f64> = start.weights().iter().map(value).collect();
    let name = PlayerSpec::short_name_of(&fitting.set);
    let set =
        start.with_weights(&format!("{name}, fitted to {} positions", audit.positions), &values);
    Ok((set, FitSummary::new(&name, 100.0 / start.centipawns_per_point(), audit, fit)))
}
