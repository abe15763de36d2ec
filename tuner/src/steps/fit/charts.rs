//! A fit's charts: piece values, single weights and calibration.

use super::findings::Findings;
use super::tables;
use crate::math::fit::{Bin, Estimate, Fit, PieceValue};
use crate::math::stats::Z_95;
use crate::view::Section;
use crate::view::chart::{Figure, Forest, Line, Mark, Plot, Row, Series};

const MOST_WEIGHTS: usize = 120;

pub(super) fn add(findings: &Findings, section: &mut Section) {
    let caption =
        "In pawns of the same phase. Rings are the values before the fit, and dots those after.";
    section.figure(Figure::new(
        "Piece values",
        caption,
        Forest::of("Pawns", piece_values(findings)),
    ));
    section.figure(single_weights(findings));
    section.figure(calibration(&findings.fit));
}

/// There is none if it has no interval.
pub(super) fn mark_of(value: &PieceValue) -> Option<Mark> {
    Some(Mark { value: value.pawns, low: value.low?, high: value.high? })
}

pub(super) fn piece_values(findings: &Findings) -> Vec<Row> {
    let row = |value @ PieceValue { piece, phase, before, .. }: &PieceValue| {
        let label = phase.as_ref().map_or(piece.clone(), |phase| format!("{piece}, {phase}"));
        Some(Row { before: *before, ..Row::new(label, mark_of(value)?, 2) })
    };
    // A tapered pawn is not held, and its two values explain those of the pieces.
    let pawn = |weight: &Estimate| {
        let (phase, unit) = (weight.name.strip_prefix("material.pawn.")?, findings.points_per_pawn);
        let mark = Mark::around(weight.value / unit, Z_95 * weight.stderr? / unit);
        let row = Row::new(format!("pawn, {phase} (in mean pawns)"), mark, 2);
        Some(Row { before: Some(weight.canonical_before / unit), ..row })
    };
    let pawns = findings.fit.weights.iter().filter_map(pawn);
    pawns.chain(findings.fit.piece_values.iter().filter_map(row)).collect()
}

/// The weights that are in no table and are no piece's value, in hundredths of a pawn.
pub(super) fn weights(findings: &Findings) -> Vec<Row> {
    let has_values = !piece_values(findings).is_empty();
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
        caption += " These moved by the most standard errors; summary.json has all.";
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
