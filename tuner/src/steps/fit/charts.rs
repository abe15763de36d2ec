//! A fit's charts: piece values, single weights and calibration.

use super::findings::{Findings, PieceValue};
use super::tables;
use crate::math::fit::{Bin, Estimate, Fit};
use crate::math::stats::Z_95;
use crate::view::Section;
use crate::view::chart::{Figure, Forest, Line, Mark, Plot, Row, Series};

const MOST_WEIGHTS: usize = 120;

pub(super) fn add(findings: &Findings, section: &mut Section) {
    let caption = "Rings are the values before the fit, and dots those after.";
    section.figure(Figure::new(
        "Piece values",
        caption,
        Forest::of("Pawns", piece_values(findings)),
    ));
    section.figure(single_weights(findings));
    section.figure(calibration(&findings.fit));
}

pub(super) fn piece_values(findings: &Findings) -> Vec<Row> {
    let row = |PieceValue { piece, phase, before, pawns, margin }: PieceValue<'_>| {
        let label = phase.map_or(piece.to_owned(), |phase| format!("{piece}, {phase}"));
        Row { before: Some(before), ..Row::new(label, Mark::around(pawns, margin), 2) }
    };
    findings.piece_values().into_iter().map(row).collect()
}

/// The weights that are in no table and are no piece's value, in hundredths of a pawn.
pub(super) fn weights(findings: &Findings) -> Vec<Row> {
    let has_values = !findings.piece_values().is_empty();
    let is_value = |weight: &Estimate| has_values && weight.name.starts_with("material.");
    let mut weights = tables::singles(&findings.fit.weights);
    weights.retain(|weight| weight.games > 0 && !is_value(weight));
    if weights.len() > MOST_WEIGHTS {
        weights.sort_by(|a, b| b.z_score().total_cmp(&a.z_score()));
        weights.truncate(MOST_WEIGHTS);
    }
    let unit = 100.0 / findings.points_per_pawn;
    let row = |weight: &Estimate| {
        let mark = Mark::around(unit * weight.value, unit * Z_95 * weight.stderr.unwrap_or(0.0));
        Row { before: Some(unit * weight.canonical_before), ..Row::signed(&weight.name, mark, 1) }
    };
    weights.into_iter().map(row).collect()
}

fn single_weights(findings: &Findings) -> Figure {
    let rows = weights(findings);
    let mut caption = "Rings are the weights before the fit, and dots those after.".to_owned();
    if rows.len() == MOST_WEIGHTS {
        caption += " These changed most significantly; summary.json has all.";
    }
    Figure::new("Weights", caption, Forest::of("Hundredths of a pawn", rows))
}

fn calibration(fit: &Fit) -> Figure {
    let series = |name: &str, bins: &[Bin]| {
        let miss = |bin: &Bin| {
            Mark::around(100.0 * (bin.observed - bin.predicted), 100.0 * Z_95 * bin.stderr)
        };
        let points = bins.iter().map(|bin| (100.0 * bin.predicted, miss(bin)));
        Series { name: name.into(), ..Series::of(Line::Whiskers, points) }
    };
    let after = series("after", &fit.calibration);
    let mut plot = Plot::of("Predicted score for White, %", "Mean residual, %", after);
    plot.series.push(series("before", &fit.calibration_before));
    plot.guides.push(0.0);
    let caption = format!(
        "On the {} positions. A residual is the label minus the prediction, so a calibrated fit lies on the dashed line.",
        if fit.holdout_after.is_some() { "held-out" } else { "fitted" }
    );
    Figure::new("Calibration", caption, plot)
}
