//! The inverse of the Hessian with its penalties, `A⁻¹`, and the variances that follow from it.
//!
//! The dense method works out each variance exactly. That takes a solve for each, so the sparse one
//! simulates them: it solves for random gradients, and sees how far each form moves.

use rayon::prelude::*;

use super::gram::Gram;
use super::penalty::{Kind, Penalty};
use crate::math::matrix::{
    Cholesky, ConjugateGradients, Form, LANES, Precision, Symmetric, dot, in_lanes, product,
};
use crate::math::stats::Z_95;
use crate::math::stats::significance::t_95;

/// Simulated standard errors rest on this many times [`LANES`] draws.
const BLOCKS_OF_DRAWS: u64 = 4;
/// A parameter is inseparable if the data leaves this share of it undetermined.
const LEAST_UNDETERMINED: f64 = 1e-3;

pub(super) enum Inverse {
    Dense(Cholesky),
    Sparse(Box<ConjugateGradients>),
}

/// Random gradients `b`, and `A⁻¹ b`.
struct Draws {
    gradients: Vec<[f64; LANES]>,
    moves: Vec<[f64; LANES]>,
}

impl Inverse {
    /// `damping` is added to the whole diagonal.
    pub(super) fn new(hessian: &Gram, damping: f64, penalties: &[&Penalty]) -> Self {
        match hessian {
            Gram::Dense(matrix) => {
                let mut matrix = Symmetric::clone(matrix);
                (0..matrix.size()).for_each(|at| matrix.add(at, at, damping));
                penalties.iter().for_each(|it| matrix.add_outer(&it.form, 2.0 * it.strength));
                Self::Dense(matrix.factor(|_| 0.0))
            }
            Gram::Sparse(rows) => {
                let mut ridge = vec![damping; rows.diagonal().len()];
                let (mut soft, mut stiff) = (Vec::new(), Vec::new());
                for Penalty { form, strength, kind, .. } in penalties {
                    let root = (2.0 * strength).sqrt();
                    let scaled = || form.iter().map(|&(at, factor)| (at, root * factor)).collect();
                    match (&form[..], kind) {
                        (&[(at, factor)], _) => ridge[at] += (root * factor).powi(2),
                        (_, Kind::Soft) => soft.push(scaled()),
                        (_, Kind::Equal | Kind::AtMost) => stiff.push(scaled()),
                    }
                }
                Self::Sparse(Box::new(ConjugateGradients::new(rows.clone(), ridge, soft, stiff)))
            }
        }
    }

    pub(super) fn times(&self, b: &[f64], precision: Precision) -> Vec<f64> {
        match self {
            Self::Dense(factor) => factor.solve(b),
            Self::Sparse(solver) => solver.solve(b.as_chunks::<1>().0, precision).into_flattened(),
        }
    }

    /// `f' A⁻¹ f` for each of these `forms`.
    pub(super) fn quadratics(&self, forms: &[&[(usize, f64)]]) -> Vec<f64> {
        match self {
            Self::Dense(factor) => factor.inverse_quadratics(forms),
            Self::Sparse(_) if forms.is_empty() => Vec::new(),
            Self::Sparse(solver) if forms.len() <= LANES => {
                let moves = solver.solve(&in_lanes(forms, solver.size()), Precision::Fine);
                forms.iter().enumerate().map(|(lane, form)| product(form, &moves)[lane]).collect()
            }
            Self::Sparse(solver) => {
                let draws = [Draws::of(solver, solver.draw(0), Precision::Rough)];
                forms
                    .iter()
                    .map(|form| variance(form, &draws, solver.diagonal(form[0].0)))
                    .collect()
            }
        }
    }

    /// How much of a degree of freedom each of the `penalties` in `A` takes away.
    pub(super) fn leverages(&self, penalties: &[&Penalty]) -> Vec<f64> {
        let forms: Vec<_> = penalties.iter().map(|penalty| &penalty.form[..]).collect();
        let leverage = |(penalty, spread): (&&Penalty, f64)| match self {
            Self::Sparse(_) if penalty.kind != Kind::Soft => 1.0,
            Self::Dense(_) | Self::Sparse(_) => 2.0 * penalty.strength * spread,
        };
        penalties.iter().zip(self.quadratics(&forms)).map(leverage).collect()
    }

    /// `f' A⁻¹ G A⁻¹ f` for each of these `forms`, where `G` is the gradient's `covariance`.
    pub(super) fn sandwiches(&self, forms: &[Form], covariance: &Gram) -> Vec<f64> {
        if let (Self::Sparse(solver), Gram::Sparse(rows)) = (self, covariance)
            && forms.len() > LANES
        {
            let block = |number: u64| Draws::of(solver, rows.draw(number), Precision::Fine);
            let draws: Vec<Draws> = (0..BLOCKS_OF_DRAWS).into_par_iter().map(block).collect();
            let caution = (t_95((draws.len() * LANES - 1) as f64) / Z_95).powi(2);
            let of_form =
                |form: &Form| caution * variance(form, &draws, rows.diagonal()[form[0].0]);
            return forms.iter().map(of_form).collect();
        }
        let of_block = |forms: &[Form]| {
            let moves = match self {
                Self::Dense(factor) => {
                    let mut moves = in_lanes(forms, factor.size());
                    factor.solve_each(&mut moves);
                    moves
                }
                Self::Sparse(solver) => {
                    solver.solve(&in_lanes(forms, solver.size()), Precision::Fine)
                }
            };
            covariance.quadratic(&moves).into_iter().take(forms.len())
        };
        forms.par_chunks(LANES).flat_map_iter(of_block).collect()
    }

    /// The parameters that only a prior keeps apart, given the `active` penalties. The dense method
    /// has found those already, and holds them.
    pub(super) fn inseparable(&self, active: &[&Penalty]) -> Vec<usize> {
        let Self::Sparse(solver) = self else { return Vec::new() };
        let mut is_held = vec![false; solver.size()];
        for penalty in active.iter().filter(|it| it.kind != Kind::Soft && it.form.len() == 1) {
            is_held[penalty.form[0].0] = true;
        }
        let shares = solver.undetermined(&is_held);
        (0..shares.len()).filter(|&at| shares[at] > LEAST_UNDETERMINED).collect()
    }
}

impl Draws {
    fn of(solver: &ConjugateGradients, gradients: Vec<[f64; LANES]>, precision: Precision) -> Self {
        Self { moves: solver.solve(&gradients, precision), gradients }
    }
}

/// Of `form` over the `draws`. A weight mostly moves with its own gradient, whose variance is `known`.
/// So that is a control variate, and only the rest is left to chance.
fn variance(form: &[(usize, f64)], draws: &[Draws], known: f64) -> f64 {
    let [mut of_move, mut of_both, mut of_control] = [0.0; 3];
    for Draws { gradients, moves } in draws {
        let (moved, control) = (product(form, moves), &gradients[form[0].0]);
        of_move += dot(&moved, &moved);
        of_both += dot(&moved, control);
        of_control += dot(control, control);
    }
    let count = (draws.len() * LANES) as f64;
    let slope = if of_control > 0.0 { of_both / of_control } else { 0.0 };
    let rest = (of_move - slope * of_both).max(0.0) / (count - 1.0);
    // The slope's own error would otherwise count as variance.
    slope * slope * known + rest * (1.0 - 1.0 / count)
}
