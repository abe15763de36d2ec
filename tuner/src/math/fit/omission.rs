//! Drop-column importance: the rise in held-out loss when some weights are held at 0 and the rest
//! are fitted again.
//!
//! Both fits are to the results, since scores would credit whatever the player believed in. They have
//! one loose prior, so that any weight can stand in for the omitted ones.

use serde::{Deserialize, Serialize};

use super::covariance::GradientCovariance;
use super::data::{Chunk, total_weight};
use super::held_out::{LossChange, Losses};
use super::penalty::{Kind, Penalty};
use super::prior;
use super::problem::Problem;
use super::solver::Solver;

/// Steps end when the next would gain less than this share of what the omission costs, or than this
/// share of the mean loss of one position.
const PRECISION: f64 = 0.01;
const MOST_PASSES: usize = 40;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Omission {
    pub(crate) name: String,
    /// The rise in the held-out loss.
    #[serde(flatten)]
    pub(crate) rise: LossChange,
}

/// `solver` must have the results as its labels.
pub(super) fn assess(
    problem: &Problem<'_>,
    solver: &Solver<'_>,
    covariance: &GradientCovariance,
    held_out: &[Chunk],
) -> Vec<Omission> {
    if problem.settings.omitted.is_empty() {
        return Vec::new();
    }
    let (regulariser, parameters) = (problem.regulariser(), &problem.parameters);
    let prior = problem.settings.prior.unwrap_or_else(|| prior::default(covariance));
    let (penalties, training) =
        (regulariser.with_prior(prior), total_weight(solver.objective.chunks));
    let losses = |solver: &Solver<'_>| {
        let point = &solver.state.point;
        Losses::new(problem, held_out, &parameters.weights_at(point), parameters.scale_at(point))
    };
    let mut whole = solver.with_more_passes(MOST_PASSES);
    whole.minimise(&penalties, |loss| PRECISION * loss / training);
    let (least_loss, whole_losses) = (whole.state.unpenalised.loss, losses(&whole));
    let assess = |(name, weights): &(String, Vec<usize>)| {
        let at_zero = |&weight: &usize| Penalty {
            form: parameters.form(&[(weight, 1.0)]).0,
            target: 0.0,
            strength: regulariser.constraint_strength,
            kind: Kind::Equal,
        };
        // A bound would pull as hard as the hold at 0.
        let is_omitted =
            |at| weights.iter().any(|&weight| parameters.of_weight[weight] == Some(at));
        let is_in_the_way = |it: &Penalty| {
            matches!(it.kind, Kind::AtMost) && it.form.iter().any(|&(at, _)| is_omitted(at))
        };
        let penalties: Vec<Penalty> = penalties
            .iter()
            .filter(|it| !is_in_the_way(it))
            .cloned()
            .chain(weights.iter().map(at_zero))
            .collect();
        let mut without = whole.with_more_passes(MOST_PASSES);
        without.minimise(&penalties, |loss| PRECISION * (loss / training).max(loss - least_loss));
        let rise = losses(&without).above(&whole_losses, covariance, weights.len(), training)?;
        // The whole fit falls short of its best by a chi-squared in the omitted weights.
        let count = weights.len() as f64;
        let dispersion = covariance.dispersion * covariance.design_effect.overall;
        let shortfall = (count * count + 2.0 * count).sqrt() * dispersion / (2.0 * training);
        let rise = LossChange { stderr: libm::hypot(rise.stderr, shortfall), ..rise };
        Some(Omission { name: name.clone(), rise })
    };
    problem.settings.omitted.iter().filter_map(assess).collect()
}
