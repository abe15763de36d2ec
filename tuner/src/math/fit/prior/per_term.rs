//! A prior for each term, by empirical Bayes.
//!
//! MacKay's iteration sets a term's prior variance to the sum of its weights' squared changes, over
//! the degrees of freedom that they use. It works on the quadratic model of the loss, so it takes no
//! pass over the data, and needs no held-out games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{DEFAULT_SD, is_rare, with_sd};
use crate::base::random::Stream;
use crate::math::fit::Method;
use crate::math::fit::constraints::material_share;
use crate::math::fit::covariance::GradientCovariance;
use crate::math::fit::gram::Gram;
use crate::math::fit::model::rounded;
use crate::math::fit::penalty::{Kind, Penalty};
use crate::math::fit::problem::Problem;
use crate::math::fit::solver::{NewtonPoint, Solver};
use crate::math::matrix::Form;

const ROUNDS: usize = 6;
/// In pawns. A prior this narrow holds a weight still.
const NARROWEST_SD: f64 = 1e-4;
/// Where the prior on a disagreement between labels starts from, in pawns.
const WIDE_SD: f64 = 2.0;
/// The usual width counts as this many degrees of freedom in each term's own.
const POOLING: f64 = 4.0;
/// A lone weight follows the results once their squared z-score is 2 ln(terms), which is Foster and
/// George's risk inflation criterion, but at least this.
const LEAST_DISAGREEMENT: f64 = 4.0;

/// The prior that a term was given.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct TermPrior {
    pub(crate) term: String,
    /// In the set's points.
    pub(crate) sd: f64,
}

pub(in crate::math::fit) struct Priors<'a> {
    solver: &'a Solver<'a>,
    /// What the weights are drawn toward.
    centre: &'a [f64],
    /// The penalties that are no prior.
    others: &'a [Penalty],
    /// No prior is weaker than this.
    least_strength: f64,
    terms: Vec<Term<'a>>,
    dispersion: f64,
}

struct Term<'a> {
    name: &'a str,
    /// Its parameters, each with whether it is rare.
    parameters: Vec<(usize, bool)>,
    /// Of the default prior, if it is material.
    material_share: Option<f64>,
    /// Whether all its weights start at 0.
    is_new: bool,
    /// The variance of its estimates, over what the Hessian alone would make it.
    dispersion: f64,
    /// Of its prior, in pawns.
    sd: f64,
}

/// What a term's weights did under some priors, leaving out the rare ones.
#[derive(Clone, Copy)]
struct Change {
    /// In pawns.
    sum_of_squares: f64,
    freedom: f64,
}

impl<'a> Priors<'a> {
    pub(in crate::math::fit) fn new(
        problem: &'a Problem<'a>,
        solver: &'a Solver<'a>,
        covariance: &GradientCovariance,
        centre: &'a [f64],
        others: &'a [Penalty],
    ) -> Self {
        let dispersion = covariance.dispersion * covariance.design_effect.overall;
        let mut terms = BTreeMap::new();
        for (parameter, weight) in problem.parameters.first_weights().into_iter().enumerate() {
            let (weight, start) =
                (&problem.model.weights[weight], problem.canonical.starts[weight]);
            let term = terms.entry(&weight.term[..]).or_insert_with(|| Term {
                name: &weight.term,
                parameters: Vec::new(),
                material_share: weight.is_material().then(|| material_share(weight)),
                is_new: true,
                dispersion,
                sd: DEFAULT_SD,
            });
            let is_rare = !weight.is_material() && is_rare(solver, parameter, dispersion);
            term.parameters.push((parameter, is_rare));
            term.is_new &= rounded(start, problem.parameters.pawns[parameter]) == 0.0;
        }
        let terms = terms.into_values().collect();
        let mut priors = Self { solver, centre, others, least_strength: 0.0, terms, dispersion };
        priors.measure_dispersions(covariance);
        priors
    }

    /// Priors around the start. A term of few weights says little of its own width, so it leans on
    /// the usual width of the new terms, or of the old. Material keeps a wide prior, or a few odd
    /// games could hold a wrong piece value in place. Returns the usual strength.
    pub(in crate::math::fit) fn around_the_start(&mut self) -> f64 {
        for term in &mut self.terms {
            term.sd = DEFAULT_SD / term.material_share.unwrap_or(1.0).sqrt();
        }
        let mut usual = [DEFAULT_SD; 2];
        for _ in 0..ROUNDS {
            let changes = self.changes();
            let mut learners: Vec<_> = self
                .terms
                .iter_mut()
                .zip(changes)
                .filter(|it| it.0.material_share.is_none())
                .collect();
            usual = [false, true].map(|is_new| {
                usual_sd(learners.iter().filter(|it| it.0.is_new == is_new).map(|it| it.1))
            });
            for (term, change) in &mut learners {
                let pooled = POOLING * usual[usize::from(term.is_new)].powi(2);
                term.sd = ((change.sum_of_squares + pooled) / (change.freedom + POOLING)).sqrt();
            }
        }
        let are_all_new = self.terms.iter().all(|it| it.is_new || it.material_share.is_some());
        with_sd(usual[usize::from(are_all_new)], self.dispersion)
    }

    /// Priors around weights that another label gave. A term keeps those unless this label disagrees
    /// significantly, and then follows it the more closely the more it does.
    pub(in crate::math::fit) fn around_a_rival(&mut self, least_strength: f64) {
        self.least_strength = least_strength;
        for term in &mut self.terms {
            term.sd = if term.material_share.is_some() { WIDE_SD } else { DEFAULT_SD };
        }
        let bar = (2.0 * libm::log(self.terms.len() as f64)).max(LEAST_DISAGREEMENT) - 1.0;
        // The bar only picks the terms. The last round has none, so as not to hold those back.
        for bar in [bar; ROUNDS].into_iter().chain([0.0]) {
            let changes = self.changes();
            for (term, Change { sum_of_squares, freedom }) in self.terms.iter_mut().zip(changes) {
                let threshold = 1.0 + bar / freedom.max(1.0).sqrt();
                term.sd = (sum_of_squares / (freedom * threshold)).sqrt().max(NARROWEST_SD);
            }
        }
    }

    /// The priors, and the other penalties after them.
    pub(in crate::math::fit) fn penalties(&self) -> Vec<Penalty> {
        let pawns = &self.solver.objective.parameters.pawns;
        let priors = self.terms.iter().flat_map(|term| {
            let least = self.least_strength * term.material_share.unwrap_or(1.0);
            term.parameters.iter().map(move |&(parameter, is_rare)| {
                let sd = if is_rare { term.sd.min(DEFAULT_SD) } else { term.sd };
                let dispersion =
                    if is_rare { term.dispersion.max(self.dispersion) } else { term.dispersion };
                Penalty {
                    form: vec![(parameter, 1.0)],
                    target: self.centre[parameter],
                    strength: with_sd(sd, dispersion).max(least) * pawns[parameter].powi(-2),
                    kind: Kind::Soft,
                }
            })
        });
        priors.chain(self.others.iter().cloned()).collect()
    }

    pub(in crate::math::fit) fn widths(&self) -> Vec<TermPrior> {
        let pawn = |term: &Term<'_>| self.solver.objective.parameters.pawns[term.parameters[0].0];
        let width =
            |term: &Term<'_>| TermPrior { term: term.name.to_owned(), sd: term.sd * pawn(term) };
        self.terms.iter().map(width).collect()
    }

    /// A parameter has one degree of freedom. Each penalty takes its leverage from what its own have left.
    fn changes(&self) -> Vec<Change> {
        let (penalties, pawns) = (self.penalties(), &self.solver.objective.parameters.pawns);
        let NewtonPoint { point, active, inverse } = self.solver.newton_point(&penalties);
        let mut freedoms = vec![1.0; point.len()];
        for (penalty, leverage) in active.iter().zip(inverse.leverages(&active)) {
            let left: f64 = penalty.form.iter().map(|&(at, _)| freedoms[at]).sum();
            let share = (leverage / left).min(1.0);
            penalty.form.iter().for_each(|&(at, _)| freedoms[at] *= 1.0 - share);
        }
        let change = |term: &Term<'_>| {
            let common = || term.parameters.iter().filter(|it| !it.1).map(|it| it.0);
            Change {
                sum_of_squares: common()
                    .map(|at| ((point[at] - self.centre[at]) / pawns[at]).powi(2))
                    .sum(),
                freedom: common().map(|at| freedoms[at]).sum::<f64>().max(1e-6),
            }
        };
        self.terms.iter().map(change).collect()
    }

    /// Some features last a whole game and some a move, so terms differ in dispersion.
    fn measure_dispersions(&mut self, covariance: &GradientCovariance) {
        let (overall, grams) = (self.dispersion, [&covariance.matrix, &self.solver.state.hessian]);
        let ratios = match self.solver.objective.method {
            Method::Dense => self.ratios_along_random_directions(grams),
            // That would take a solve for each term.
            Method::Sparse => self.terms.iter().map(|term| term.ratio_of_traces(grams)).collect(),
        };
        for (term, ratio) in self.terms.iter_mut().zip(ratios) {
            let ratio = covariance.design_effect.of(term.parameters[0].0) * ratio;
            // One that few games show may seem to have no noise at all.
            term.dispersion = if ratio.is_finite() { ratio.max(overall / 4.0) } else { overall };
        }
    }

    /// For each term, of its variances under two `grams`, along a direction among its weights.
    fn ratios_along_random_directions(&self, grams: [&Gram; 2]) -> Vec<f64> {
        let direction = |term: &Term<'_>| -> Form {
            let mut stream = Stream::new(0, term.name, 0);
            term.parameters.iter().map(|it| (it.0, stream.normal())).collect()
        };
        let directions: Vec<Form> = self.terms.iter().map(direction).collect();
        let inverse = self.solver.newton_point(&self.penalties()).inverse;
        let [observed, expected] = grams.map(|gram| inverse.sandwiches(&directions, gram));
        observed.into_iter().zip(expected).map(|(observed, expected)| observed / expected).collect()
    }
}

impl Term<'_> {
    fn ratio_of_traces(&self, grams: [&Gram; 2]) -> f64 {
        let [observed, expected]: [f64; 2] =
            grams.map(|gram| self.parameters.iter().map(|it| gram.diagonal(it.0)).sum());
        observed / expected
    }
}

/// The mean of the terms' own widths, each counted by how much is known of it. The default counts as
/// a tenth of a term.
fn usual_sd(changes: impl Iterator<Item = Change>) -> f64 {
    let (mut sum, mut count) = (0.1 * DEFAULT_SD, 0.1);
    for Change { sum_of_squares, freedom } in changes {
        let weight = freedom / (freedom + 1.0);
        sum += weight * (sum_of_squares / freedom).sqrt();
        count += weight;
    }
    sum / count
}
