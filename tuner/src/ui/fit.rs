//! A fit, in words.

use clap::ValueEnum;

use super::{Table, count, heading, item, notes, percent};
use crate::fit::{Estimate, FEWEST_GAMES, Fit, Status, is_impossible};
use crate::stats::Z_95;
use crate::summary::{FitSummary, PieceValue};
use crate::training::Audit;

const MOST_ROWS: usize = 16;
const MOST_NAMES: usize = 6;

pub(super) fn describe(summary: &FitSummary) -> String {
    let FitSummary { set, fit, .. } = summary;
    let change = |before: f64, after: f64| format!("{before:.6} to {after:.6}");
    let held_out =
        fit.holdout_before.zip(fit.holdout_after).map(|(before, after)| change(before, after));
    let held_out = held_out.map(|change| format!("; held out, {change}")).unwrap_or_default();
    [
        heading(&format!("Fit of {set}: {} weights", count(fit.weights.len() as u64))),
        item("Method", &fit_method(fit)),
        item("Loss", &(change(fit.loss_before, fit.loss_after) + &held_out)),
        piece_values(&summary.piece_values()),
        doubtful_weights(fit).iter().map(|(label, text)| item(label, text)).collect(),
        notes(&summary.notes),
        "\n".to_owned(),
        changes(fit),
    ]
    .concat()
}

pub(crate) fn fit_method(fit: &Fit) -> String {
    let ending = if fit.converged { "converged" } else { "not converged" };
    let (label, loss) = (word(fit.label), word(fit.loss));
    format!("{label} label, {loss} loss, prior {:.3}; {ending} at pass {}", fit.prior, fit.passes)
}

fn word(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

pub(crate) fn describe_audit(audit: &Audit) -> String {
    let games = if audit.games == 0 {
        String::new()
    } else {
        format!(" from {} games", count(audit.games))
    };
    let [positions, held_out, duplicates] =
        [audit.positions, audit.held_out, audit.duplicates].map(count);
    let [won, drawn, lost] = audit.results.map(|part| percent(part, audit.positions));
    let [opening, middle, ending] = audit.stages.map(|part| percent(part, audit.positions));
    let reasons = audit
        .dropped
        .iter()
        .map(|(reason, &number)| format!("{} {}", count(number), reason.describe()));
    let reasons =
        if audit.skipped == 0 { "none".to_owned() } else { reasons.collect::<Vec<_>>().join(", ") };
    heading(&format!("{positions} positions{games}"))
        + &item("Of these", &format!("{held_out} are held out, and {duplicates} are duplicates"))
        + &item("Skipped", &reasons)
        + &item("Results", &format!("White won {won}, drew {drawn} and lost {lost}"))
        + &item("Stages", &format!("opening {opening}, middle {middle}, ending {ending}"))
        + "\n"
}

fn piece_values(values: &[PieceValue<'_>]) -> String {
    let in_pawns = |PieceValue { pawns, margin, phase, .. }: &PieceValue<'_>| {
        let phase = phase.map(|phase| format!(" in the {phase}")).unwrap_or_default();
        format!("{pawns:.2} ± {margin:.2} pawns{phase}")
    };
    let line = |phases: &[PieceValue<'_>]| {
        let values: Vec<String> = phases.iter().map(in_pawns).collect();
        item(&format!("A {} is", phases[0].piece), &values.join(", "))
    };
    values.chunk_by(|a, b| a.piece == b.piece).map(line).collect()
}

/// A label and some names for each reason to doubt a weight.
pub(crate) fn doubtful_weights(fit: &Fit) -> Vec<(&'static str, String)> {
    let reasons = [
        (Status::Thin, "Thin", &format!("seen in fewer than {FEWEST_GAMES} games")[..]),
        (Status::Unseen, "Unseen", "never seen"),
        (Status::Inseparable, "Inseparable", "known only in sum"),
        (Status::Bounded, "Bounded", "held back"),
    ]
    .map(|(status, label, meaning)| Some((label, format!("{meaning}: {}", named(fit, status)?))));
    reasons.into_iter().flatten().collect()
}

fn named(fit: &Fit, status: Status) -> Option<String> {
    let names: Vec<&str> = fit
        .weights
        .iter()
        .filter(|it| it.status == status && !is_impossible(&it.name))
        .map(|it| &it.name[..])
        .collect();
    match names.len() {
        0 => None,
        1..=MOST_NAMES => Some(names.join(", ")),
        all => Some(format!("{} and {} more", names[..MOST_NAMES].join(", "), all - MOST_NAMES)),
    }
}

/// All the weights if they are few, or else those that moved by the most standard errors.
fn changes(fit: &Fit) -> String {
    let mut weights: Vec<&Estimate> = fit.weights.iter().collect();
    let is_cut = weights.len() > MOST_ROWS;
    if is_cut {
        weights.sort_by(|a, b| b.sureness().total_cmp(&a.sureness()));
        weights.truncate(MOST_ROWS);
    }
    let mut table = Table::new(&[
        if is_cut { "The surest changes" } else { "Weight" },
        ">Before",
        ">After",
        ">± 95%",
        ">Games",
    ]);
    for weight in &weights {
        let error = weight.stderr.map(|error| format!("{:.1}", Z_95 * error)).unwrap_or_default();
        let [before, after] =
            [weight.canonical_before, weight.value].map(|value| format!("{value:.1}"));
        table.add([weight.name.clone(), before, after, error, count(weight.games)]);
    }
    let is_restated = weights.iter().any(|it| (it.before - it.canonical_before).abs() > 0.05);
    let restated =
        "  Both columns are in canonical form: tables average 0, and a pawn is one pawn.\n";
    table.text() + if is_restated { restated } else { "" }
}
