//! A fit, in words.

use clap::ValueEnum;

use super::{Table, count, heading, item, notes, percent};
use crate::fit::{Estimate, FEWEST_GAMES, Fit, Status, is_impossible};
use crate::stats::Z_95;
use crate::summary::FitSummary;
use crate::training::Audit;

const MOST_ROWS: usize = 16;
const MOST_NAMES: usize = 6;

pub(super) fn describe(summary: &FitSummary) -> String {
    let FitSummary { set, fit, .. } = summary;
    let change = |before: f64, after: f64| format!("{before:.6} to {after:.6}");
    let held_out =
        fit.holdout_before.zip(fit.holdout_after).map(|(before, after)| change(before, after));
    let held_out = held_out.map(|change| format!("; held out, {change}")).unwrap_or_default();
    let ending = if fit.converged { "converged" } else { "not converged" };
    let method = format!(
        "{} label, {} loss, prior {:.3}; {ending} at pass {}",
        word(fit.label),
        word(fit.loss),
        fit.prior,
        fit.passes
    );
    [
        heading(&format!("Fit of {set}: {} weights", count(fit.weights.len() as u64))),
        item("Method", &method),
        item("Loss", &(change(fit.loss_before, fit.loss_after) + &held_out)),
        piece_values(fit, summary.points_per_pawn),
        named(fit, Status::Thin, "Thin", &format!("seen in fewer than {FEWEST_GAMES} games")),
        named(fit, Status::Unseen, "Unseen", "never seen"),
        named(fit, Status::Inseparable, "Inseparable", "known only in sum"),
        named(fit, Status::Bounded, "Bounded", "held back"),
        notes(&summary.notes),
        "\n".to_owned(),
        changes(fit),
        summary.verify.as_ref().map(|it| format!("\n{}", super::describe(it))).unwrap_or_default(),
    ]
    .concat()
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

/// There are none unless the pawn was held, since its own error would be left out of theirs.
fn piece_values(fit: &Fit, pawn: f64) -> String {
    let pawns: Vec<f64> = fit
        .weights
        .iter()
        .filter(|it| it.name.starts_with("material.pawn"))
        .map(|it| it.value)
        .collect();
    if pawns.iter().map(|value| value / pawn - 1.0).sum::<f64>().abs() > 1e-3 {
        return String::new();
    }
    let in_pawns = |weight: &Estimate| {
        let phase = weight
            .name
            .splitn(3, '.')
            .nth(2)
            .map(|phase| format!(" in the {phase}"))
            .unwrap_or_default();
        Some(format!(
            "{:.2} ± {:.2} pawns{phase}",
            weight.value / pawn,
            Z_95 * weight.stderr? / pawn
        ))
    };
    let line = |piece: &str| {
        let is_its = |weight: &&Estimate| weight.name.starts_with(&format!("material.{piece}"));
        let values: Vec<String> = fit.weights.iter().filter(is_its).filter_map(in_pawns).collect();
        (!values.is_empty()).then(|| item(&format!("A {piece} is"), &values.join(", ")))
    };
    ["knight", "bishop", "rook", "queen"].into_iter().filter_map(line).collect()
}

fn named(fit: &Fit, status: Status, label: &str, meaning: &str) -> String {
    let names: Vec<&str> = fit
        .weights
        .iter()
        .filter(|it| it.status == status && !is_impossible(&it.name))
        .map(|it| &it.name[..])
        .collect();
    match names.len() {
        0 => String::new(),
        1..=MOST_NAMES => item(label, &format!("{meaning}: {}", names.join(", "))),
        all => item(
            label,
            &format!("{meaning}: {} and {} more", names[..MOST_NAMES].join(", "), all - MOST_NAMES),
        ),
    }
}

/// All the weights if they are few, or else those that moved by the most standard errors.
fn changes(fit: &Fit) -> String {
    let mut weights: Vec<&Estimate> = fit.weights.iter().collect();
    let is_cut = weights.len() > MOST_ROWS;
    if is_cut {
        let sureness = |it: &Estimate| {
            it.stderr
                .filter(|&error| error > 0.0)
                .map_or(0.0, |error| (it.value - it.canonical_before).abs() / error)
        };
        weights.sort_by(|a, b| sureness(b).total_cmp(&sureness(a)));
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
