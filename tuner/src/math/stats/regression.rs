//! Logistic regression of the score of a pair of games on how its two players differ.

use super::significance::{chi_squared_p_value, normal_cdf, t_95};
use super::{ELO_PER_LOGIT, Estimate, Z_95};
use crate::base::random::Stream;
use crate::math::matrix::{Cholesky, Symmetric, dot};

/// A prior, in Elo, that only keeps a coefficient finite when one side has scored every point.
pub(super) const VAGUE: f64 = 700.0;
/// The variance of a pair's score, as a share of one game's with no draws. It weighs the priors.
const DISPERSION: f64 = 0.35;
/// Imagined pairs of the largest variance, so that a few level ones do not pass for certainty.
const CAUTIOUS_PAIRS: f64 = 4.0;
const MOST_STEPS: usize = 50;
const TOLERANCE: f64 = 1e-7;

/// Two games from one opening, between players who were drawn at random.
pub(crate) struct Trial {
    /// The level of each factor, in the first player and in the second.
    pub(crate) levels: [Vec<f64>; 2],
    /// The first player's, from 0 to 1.
    pub(crate) score: f64,
}

pub(super) struct Regression {
    /// In Elo.
    pub(super) coefficients: Vec<f64>,
    /// The HC3 sandwich, widened so that normal intervals are as wide as Student's.
    covariance: Symmetric,
}

/// The regressors of one trial that are not 0, and its score.
struct Observation(Vec<(usize, f64)>, f64);

impl Observation {
    fn times(&self, vector: &[f64]) -> f64 {
        self.0.iter().map(|&(at, regressor)| regressor * vector[at]).sum()
    }

    /// The residual, and the variance of one game.
    fn residual_and_variance(&self, logits: &[f64]) -> (f64, f64) {
        let expected = super::likelihood::logistic(self.times(logits));
        (self.1 - expected, expected * (1.0 - expected))
    }
}

impl Regression {
    /// A player's Elo is taken to be a weighted sum of the first `features` of its levels. Each weight
    /// has one of the `priors`: its standard deviation around 0.
    pub(super) fn fit(
        trials: &[&Trial],
        priors: &[f64],
        features: impl Fn(&[f64]) -> Vec<f64>,
    ) -> Self {
        let precision = |prior: &f64| DISPERSION * (ELO_PER_LOGIT / prior).powi(2);
        let (size, precisions) = (priors.len(), priors.iter().map(precision).collect::<Vec<_>>());
        let observe = |trial: &&Trial| {
            let [first, second] = trial.levels.each_ref().map(|levels| features(levels));
            let regressors =
                first.iter().zip(second).take(size).map(|(first, second)| first - second);
            Observation(regressors.enumerate().filter(|it| it.1 != 0.0).collect(), trial.score)
        };
        let observations: Vec<Observation> = trials.iter().map(observe).collect();
        let (logits, hessian) = solve(&observations, &precisions);
        let unknowns = priors.iter().filter(|&&prior| prior >= VAGUE).count();
        let degrees_of_freedom = observations.len() as f64 - unknowns as f64;
        let scale = (ELO_PER_LOGIT * t_95(degrees_of_freedom) / Z_95).powi(2);

        let mut covariance = Symmetric::zeros(size);
        let mut add_influence = |regressors: &[(usize, f64)], variance: &dyn Fn(&[f64]) -> f64| {
            let mut dense = vec![0.0; size];
            regressors.iter().for_each(|&(at, regressor)| dense[at] = regressor);
            let influence = hessian.solve(&dense);
            let weight = scale * variance(&influence);
            covariance.add_outer(&influence.into_iter().enumerate().collect::<Vec<_>>(), weight);
        };
        for observation in &observations {
            let (residual, variance) = observation.residual_and_variance(&logits);
            add_influence(&observation.0, &|influence| {
                let leverage = variance * observation.times(influence);
                (residual / (1.0 - leverage)).powi(2)
                    + CAUTIOUS_PAIRS * variance / observations.len() as f64
            });
        }
        // The prior's pull counts as error too.
        (0..size).for_each(|at| add_influence(&[(at, 1.0)], &|_| DISPERSION * precisions[at]));
        Self { coefficients: logits.iter().map(|it| it * ELO_PER_LOGIT).collect(), covariance }
    }

    /// Of the sum of the coefficients, each times its entry in `form`.
    pub(super) fn estimate(&self, form: &[f64]) -> Estimate {
        let (elo, stderr) = (dot(form, &self.coefficients), self.variance(form).sqrt());
        Estimate {
            elo: Some(elo),
            elo_low: Some(elo - Z_95 * stderr),
            elo_high: Some(elo + Z_95 * stderr),
            los: Some(if stderr > 0.0 { normal_cdf(elo / stderr) } else { 0.5 }),
            ..Estimate::default()
        }
    }

    /// The form that is one coefficient.
    pub(super) fn unit(&self, index: usize) -> Vec<f64> {
        (0..self.coefficients.len()).map(|at| f64::from(at == index)).collect()
    }

    /// Wald's test that all of one to three `forms` are 0.
    pub(super) fn p_value(&self, forms: &[Vec<f64>]) -> f64 {
        let mut covariance = Symmetric::zeros(forms.len());
        for (row, a) in forms.iter().enumerate() {
            for (column, b) in forms[..=row].iter().enumerate() {
                let sum: Vec<f64> = a.iter().zip(b).map(|(a, b)| a + b).collect();
                let twice = self.variance(&sum) - self.variance(a) - self.variance(b);
                covariance.add(row, column, twice / 2.0);
            }
        }
        let values: Vec<f64> = forms.iter().map(|form| dot(form, &self.coefficients)).collect();
        chi_squared_p_value(dot(&values, &covariance.factor(|_| 0.0).solve(&values)), forms.len())
    }

    /// Coefficients that the games could as well have given, without end.
    pub(super) fn draws(&self, mut stream: Stream) -> impl Iterator<Item = Vec<f64>> {
        let factor = self.covariance.clone().factor(|_| 0.0);
        std::iter::repeat_with(move || {
            let noise: Vec<f64> = self.coefficients.iter().map(|_| stream.normal()).collect();
            factor.times(&noise).iter().zip(&self.coefficients).map(|(a, b)| a + b).collect()
        })
    }

    fn variance(&self, form: &[f64]) -> f64 {
        self.covariance.quadratic(form.as_chunks::<1>().0)[0].max(0.0)
    }
}

/// Newton's method. Returns the logits, and the Hessian there.
fn solve(observations: &[Observation], precisions: &[f64]) -> (Vec<f64>, Cholesky) {
    let size = precisions.len();
    let (mut logits, mut factor) = (vec![0.0; size], Cholesky::default());
    for _ in 0..MOST_STEPS {
        let mut hessian = Symmetric::zeros(size);
        (0..size).for_each(|at| hessian.add(at, at, precisions[at]));
        let mut gradient: Vec<f64> = logits.iter().zip(precisions).map(|(a, b)| -a * b).collect();
        for observation in observations {
            let (residual, variance) = observation.residual_and_variance(&logits);
            hessian.add_outer(&observation.0, variance);
            observation.0.iter().for_each(|&(at, regressor)| gradient[at] += regressor * residual);
        }
        factor = hessian.factor(|_| 0.0);
        let step = factor.solve(&gradient);
        // No coefficient moves by over one logit, since a full step can overshoot.
        let longest = step.iter().fold(0.0, |longest: f64, it| longest.max(it.abs()));
        logits.iter_mut().zip(step).for_each(|(logit, step)| *logit += step / longest.max(1.0));
        if longest < TOLERANCE {
            break;
        }
    }
    (logits, factor)
}
