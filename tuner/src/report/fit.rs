//! The section on a fit: piece values, weights, calibration and tables.

use super::chart::{Figure, Forest, Line, Mark, Plot, Row, Series};
use super::section::Section;
use super::tables;
use crate::fit::{Bin, Estimate, Fit};
use crate::stats::Z_95;
use crate::summary::{FitSummary, PieceValue};
use crate::ui::{self, count};

const MOST_WEIGHTS: usize = 120;

pub(super) fn section(summary: &FitSummary) -> Section {
    let FitSummary { set, audit, fit, .. } = summary;
    let mut section = Section::new(format!("The fit of {set}"));
    let change = |(before, after): (f64, f64)| format!("{before:.5} → {after:.5}");
    section.facts.push(("Positions", count(audit.positions)));
    section.facts.extend((audit.games > 0).then(|| ("Games", count(audit.games))));
    section.facts.push(("Loss", change((fit.loss_before, fit.loss_after))));
    let held_out = fit.holdout_before.zip(fit.holdout_after);
    section.facts.extend(held_out.map(|losses| ("Held-out loss", change(losses))));
    section.notes.clone_from(&summary.notes);
    let doubts = ui::doubtful_weights(fit).into_iter();
    section.notes.extend(doubts.map(|(label, text)| format!("{label} weights, {text}.")));

    let caption = "Rings are the values before the fit, and dots those after.";
    section.draw(Figure::new("Piece values", caption, Forest::of("Pawns", piece_values(summary))));
    section.draw(single_weights(summary));
    section.draw(calibration(fit));
    section.add(tables::draw(&fit.weights));
    section
}

pub(super) fn piece_values(summary: &FitSummary) -> Vec<Row> {
    let row = |PieceValue { piece, phase, before, pawns, margin }: PieceValue<'_>| {
        let label = phase.map_or(piece.to_owned(), |phase| format!("{piece}, {phase}"));
        Row { before: Some(before), ..Row::new(label, Mark::around(pawns, margin), 2) }
    };
    summary.piece_values().into_iter().map(row).collect()
}

/// The weights that are in no table and are no piece's value, in hundredths of a pawn.
pub(super) fn weights(summary: &FitSummary) -> Vec<Row> {
    let has_values = !summary.piece_values().is_empty();
    let is_value = |weight: &Estimate| has_values && weight.name.starts_with("material.");
    let mut weights = tables::singles(&summary.fit.weights);
    weights.retain(|weight| weight.games > 0 && !is_value(weight));
    if weights.len() > MOST_WEIGHTS {
        weights.sort_by(|a, b| b.sureness().total_cmp(&a.sureness()));
        weights.truncate(MOST_WEIGHTS);
    }
    let unit = 100.0 / summary.points_per_pawn;
    let row = |weight: &Estimate| {
        let mark = Mark::around(unit * weight.value, unit * Z_95 * weight.stderr.unwrap_or(0.0));
        Row { before: Some(unit * weight.canonical_before), ..Row::signed(&weight.name, mark, 1) }
    };
    weights.into_iter().map(row).collect()
}

fn single_weights(summary: &FitSummary) -> Figure {
    let rows = weights(summary);
    let mut caption = "Rings are the weights before the fit, and dots those after.".to_owned();
    if rows.len() == MOST_WEIGHTS {
        caption += " These moved most surely; summary.json has all.";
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
    let mut plot = Plot::of("Predicted score for White, %", "Label less prediction, %", after);
    plot.series.push(series("before", &fit.calibration_before));
    plot.guides.push(0.0);
    let caption = format!(
        "On the {} positions. Predictions that come true lie on the dashed line. Method: {}.",
        if fit.holdout_after.is_some() { "held-out" } else { "fitted" },
        ui::fit_method(fit)
    );
    Figure::new("Calibration", caption, plot)
}
