//! What each piece is worth in pawns of the same phase.

use serde::{Deserialize, Serialize};

use super::problem::Problem;
use super::uncertainty::Errors;
use crate::math::stats::Z_95;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct PieceValue {
    pub(crate) piece: String,
    /// If it is tapered.
    pub(crate) phase: Option<String>,
    pub(crate) before: Option<f64>,
    pub(crate) pawns: f64,
    /// The 95% interval. There is none unless that phase's pawn is significantly above 0.
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
}

impl PieceValue {
    pub(crate) const PIECES: [&str; 4] = ["knight", "bishop", "rook", "queen"];
}

/// Of each piece that has a standard error. A piece that is not tapered is set against the mean pawn.
pub(super) fn measure(
    problem: &Problem<'_>,
    values: &[f64],
    errors: &Errors<'_>,
) -> Vec<PieceValue> {
    let weights = &problem.model.weights;
    let weights_of = |piece: &str| -> Vec<usize> {
        let term = format!("material.{piece}");
        (0..weights.len()).filter(|&at| weights[at].term == term).collect()
    };
    let phase_of = |at: usize| weights[at].name.splitn(3, '.').nth(2);
    let value_of = |piece: &str, at: usize| {
        problem.parameters.of_weight[at].filter(|&it| errors.is_estimated(it))?;
        let mut pawns = weights_of("pawn");
        pawns.retain(|&pawn| phase_of(pawn).zip(phase_of(at)).is_none_or(|(a, b)| a == b));
        let mean = |of: &[f64]| pawns.iter().map(|&it| of[it]).sum::<f64>() / pawns.len() as f64;
        let form = |[of_piece, of_pawn]: [f64; 2]| {
            let pawns = pawns.iter().map(|&it| (it, of_pawn / pawns.len() as f64));
            problem.parameters.form(&pawns.chain([(at, of_piece)]).collect::<Vec<_>>()).0
        };
        let forms = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(form);
        let ratio = Some(values[at] / mean(values)).filter(|it| it.is_finite())?;
        let unbiased =
            [values[at] + errors.shift(&forms[0]), mean(values) + errors.shift(&forms[1])];
        let around = |end: f64| {
            let centre = unbiased[0] / unbiased[1];
            ratio + errors.widened((end - centre).abs(), centre - ratio).copysign(end - centre)
        };
        let variances = errors.variances(&forms);
        let variances = [0, 1, 2].map(|form| variances[form].sandwich * variances[0].inflation);
        let ends = fieller(unbiased, variances).filter(|_| mean(values) > 0.0);
        let (low, high) = ends.map(|ends| ends.map(around).into()).unzip();
        let starts = &problem.canonical.starts;
        Some(PieceValue {
            piece: piece.to_owned(),
            phase: phase_of(at).map(String::from),
            before: Some(starts[at] / mean(starts)).filter(|it| it.is_finite()),
            pawns: ratio,
            low,
            high,
        })
    };
    let all = PieceValue::PIECES
        .into_iter()
        .flat_map(|piece| weights_of(piece).into_iter().map(move |at| (piece, at)));
    all.filter_map(|(piece, at)| value_of(piece, at)).collect()
}

/// Fieller's interval for `piece / pawn`: the ratios `r` for which `piece - r pawn` could be 0. The
/// `variances` are those of the piece, the pawn and their sum.
fn fieller([piece, pawn]: [f64; 2], variances: [f64; 3]) -> Option<[f64; 2]> {
    let [of_piece, of_pawn, of_sum] = variances;
    let squared_z = Z_95 * Z_95;
    let a = pawn * pawn - squared_z * of_pawn;
    let b = piece * pawn - squared_z * (of_sum - of_piece - of_pawn) / 2.0;
    let reach = (b * b - a * (piece * piece - squared_z * of_piece)).max(0.0).sqrt();
    (pawn > 0.0 && a > 0.0).then(|| [(b - reach) / a, (b + reach) / a])
}
