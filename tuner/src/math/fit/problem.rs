//! All that stays the same through the stages of a fit: its parameters and their constraints.

use super::canonical::Canonical;
use super::constraints::Regulariser;
use super::counts::{self, Counts};
use super::curve::reach::Reach;
use super::curve::start::Start;
use super::data::{Chunk, total_entries, total_weight};
use super::model::{MOST_PAWNS, rounded};
use super::objective::Objective;
use super::parameters::Parameters;
use super::{Method, Model, Settings, Weight};

/// A weight whose mean count is above this needs more decimals.
const LARGE_COUNT: f64 = 100.0;

pub(super) struct Problem<'a> {
    pub(super) model: &'a Model,
    pub(super) settings: &'a Settings,
    pub(super) canonical: Canonical,
    pub(super) parameters: Parameters,
    /// By weight.
    pub(super) seen: Vec<Counts>,
    longest_strides: Vec<u8>,
    /// Of the training data.
    pub(super) total_weight: f64,
    method: Method,
    constraint_strength: f64,
}

impl<'a> Problem<'a> {
    /// `scale` is the sigmoid's for the start. `probes` are as for [`super::fit`].
    pub(super) fn new(
        model: &'a Model,
        settings: &'a Settings,
        training: &[Chunk],
        probes: &[Chunk],
        scale: f64,
    ) -> Self {
        let (seen, constraints) = (counts::count(model, training), &settings.constraints);
        let probes = if probes.is_empty() { training } else { probes };
        let pinned = constraints.pinned(model);
        let canonical = Canonical::new(model, &seen, probes, &pinned, settings.scale.is_none());
        let fixes_unit =
            |weight: &Weight| weight.is_material() && !weight.is_free && weight.start != 0.0;
        let fits_scale = settings.scale.is_none()
            && (canonical.holds_pawn || model.weights.iter().any(fixes_unit));
        let scale = scale / canonical.rescaling;
        let parameters =
            Parameters::new(model, &canonical.starts, &constraints.ties, scale, fits_scale)
                .setting_out_from(&Start::new(model, &canonical.starts, training));
        let longest_strides = counts::longest_strides(model, &seen, settings);
        let size = model.size(total_entries(training), settings.recipe);
        let mut problem = Self {
            model,
            settings,
            canonical,
            parameters,
            seen,
            longest_strides,
            total_weight: total_weight(training),
            method: settings.method.unwrap_or(size.method()),
            constraint_strength: 0.0,
        };
        problem.constraint_strength =
            1e4 * problem.objective(training).curvature_of_one_position() * problem.total_weight;
        problem
    }

    pub(super) fn objective<'b>(&'b self, chunks: &'b [Chunk]) -> Objective<'b> {
        let Self { model, parameters, longest_strides, .. } = self;
        Objective {
            model,
            parameters,
            loss: self.settings.loss,
            chunks,
            longest_strides,
            method: self.method,
        }
    }

    pub(super) fn regulariser(&self) -> Regulariser<'_> {
        Regulariser {
            model: self.model,
            parameters: &self.parameters,
            constraints: &self.settings.constraints,
            equations: &self.canonical.equations,
            constraint_strength: self.constraint_strength,
        }
    }

    /// The games that show each weight.
    pub(super) fn games_by_weight(&self, reach: &Reach) -> Vec<u64> {
        self.seen.iter().zip(&reach.games).map(|(seen, it)| it.unwrap_or(seen.games)).collect()
    }

    /// A tied group has those of its commonest member.
    pub(super) fn games_by_parameter(&self, reach: &Reach) -> Vec<u64> {
        let mut games = vec![0; self.parameters.weights()];
        for (parameter, seen) in self.parameters.of_weight.iter().zip(self.games_by_weight(reach)) {
            parameter.inspect(|&at| games[at] = games[at].max(seen));
        }
        games
    }

    /// The weights at `point` as they are written: rounded, and exactly within their constraints.
    pub(super) fn values_at(&self, point: &[f64]) -> Vec<f64> {
        let (model, mut values) = (self.model, self.parameters.weights_at(point));
        for (at, value) in values.iter_mut().enumerate() {
            let Some(parameter) = self.parameters.of_weight[at] else { continue };
            let pawn = self.parameters.pawns[parameter];
            *value = if self.settings.is_any_size {
                let mean_count = self.seen[at].total_count / self.total_weight;
                rounded(*value, pawn / (mean_count / LARGE_COUNT).max(1.0))
            } else {
                rounded(value.clamp(-MOST_PAWNS * pawn, MOST_PAWNS * pawn), pawn)
            };
        }
        self.settings.constraints.enforce(model, &mut values);
        values
    }
}
