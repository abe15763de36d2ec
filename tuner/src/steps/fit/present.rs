//! A fit, in sentences and tables.

use std::path::Path;

use counterweight::input::Result;

use super::findings::Findings;
use super::{charts, tables};
use crate::base::words::{self, count, percent, plural};
use crate::math::fit::{
    Estimate, FEWEST_GAMES, Fit, LossChange, PieceValue, Status, is_impossible,
};
use crate::math::stats::Z_95;
use crate::math::stats::significance::LEVEL;
use crate::training::Audit;
use crate::view::chart::Mark;
use crate::view::comparison::Measure;
use crate::view::{Section, Table};
use crate::work::tally::GamesSummary;
use crate::work::{self, Claim, Quantity, Summary};

/// A table has all the weights up to this many, and otherwise just a few.
const MOST_ROWS: usize = 32;
const FEW_ROWS: usize = 16;
const MOST_NAMES: usize = 6;
const FEW_WEIGHTS: usize = 20;

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let Self { set, fit, audit, .. } = &self.trusted();
        let in_pawns = |it: &PieceValue| {
            let mark = charts::mark_of(it).filter(|_| it.phase.is_none())?;
            Some(format!("a {} is {}", it.piece, mark.text(2, false)))
        };
        // Among many weights, or tapered, they are not what was asked.
        let values: Option<Vec<String>> = fit.piece_values.iter().map(in_pawns).collect();
        let values = values.filter(|it| !it.is_empty() && fit.weights.len() <= FEW_WEIGHTS);
        let values = values.map(|it| format!("In pawns, {}. ", it.join(", "))).unwrap_or_default();
        let weights = plural(fit.weights.len() as u64, "weight");
        let what = format!("{weights} of {set} to {}", plural(audit.positions, "position"));
        let Some((gain, p_value)) = gain(fit) else {
            return format!("{values}This fitted {what}.");
        };
        let effect = match gain {
            _ if p_value >= LEVEL => {
                let change = Mark::around(-gain.value, gain.high - gain.value).text(1, true);
                format!("does not change the held-out loss significantly ({change}%)")
            }
            Mark { value, high, .. } => {
                let size = Mark::around(value.abs(), high - value).text(1, false);
                format!(
                    "{} the held-out loss by {size}%",
                    if value > 0.0 { "lowers" } else { "raises" }
                )
            }
        };
        format!("{values}Fitting {what} {effect}.")
    }

    fn claims(&self) -> Vec<Claim> {
        let claim = |(gain, p_value): (Mark, f64)| {
            let verb = if gain.value > 0.0 { "lowers" } else { "raises" };
            Claim {
                p_value,
                text: format!("the fit {verb} the held-out loss by {:.1}%", gain.value.abs()),
            }
        };
        gain(&self.fit).into_iter().map(claim).collect()
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let trusted @ Self { set, fit, notes, .. } = &self.trusted();
        let mut section = Section::new(format!("Fit of {set}"));
        let change = |(before, after): (f64, f64)| format!("{before:.6} to {after:.6}");
        let held_out = fit.holdout_before.zip(fit.holdout_after);
        let held_out = held_out.map(|losses| format!("; held out, {}", change(losses)));
        section.fact("Method", method(fit));
        section.fact(
            "Loss",
            change((fit.loss_before, fit.loss_after)) + &held_out.unwrap_or_default(),
        );
        add_piece_values(&fit.piece_values, &mut section);
        // Without ids, each position counts by itself.
        let [unit, heading] =
            if self.audit.games == 0 { ["positions", ">Positions"] } else { ["games", ">Games"] };
        add_doubts(fit, unit, &mut section);
        section.notes(notes);
        add_changes(fit, heading, &mut section);
        add_omissions(fit, &mut section);
        charts::add(trusted, &mut section);
        tables::add(&fit.weights, &mut section);
        let mut data = data_section(&self.audit);
        data.was_announced = true;
        Ok(vec![section, data])
    }

    fn verification(&self) -> Option<&Summary<GamesSummary>> {
        self.verify.as_ref()
    }

    fn measures(&self) -> Vec<Measure> {
        let trusted = &self.trusted();
        vec![
            Measure::rows("Piece values", "Pawns", charts::piece_values(trusted)),
            Measure::rows("Weights", "Hundredths of a pawn", charts::weights(trusted)),
        ]
    }

    /// Among many weights, single ones are not what was asked.
    fn quantities(&self) -> Vec<Quantity> {
        let measures =
            self.measures().into_iter().filter(|_| self.fit.weights.len() <= FEW_WEIGHTS);
        let gain =
            gain(&self.fit).map(|it| Quantity::new("held-out gain", "Percent of the loss", it.0));
        measures
            .flat_map(Quantity::all_in)
            .filter(|it| !it.name.starts_with("pawn,"))
            .chain(gain)
            .collect()
    }
}

/// In percent of a `loss`.
fn in_percent(change: LossChange, loss: f64) -> Mark {
    Mark::around(100.0 * change.loss_change / loss, 100.0 * Z_95 * change.stderr / loss)
}

/// How much better the held-out results are predicted, and its p-value.
fn gain(fit: &Fit) -> Option<(Mark, f64)> {
    let gain = fit.result_gain?;
    Some((in_percent(gain, fit.result_loss?), gain.p_value()))
}

fn method(fit: &Fit) -> String {
    let ending = if fit.converged { "converged" } else { "not converged" };
    let [label, loss] = [serde_json::json!(fit.label), serde_json::json!(fit.loss)]
        .map(|word| word.as_str().unwrap_or_default().to_owned());
    let prior = match fit.priors.len() {
        0 => format!("prior {:.3}", fit.prior),
        _ => "a prior for each term".to_owned(),
    };
    format!("{label} label, {loss} loss, {prior}; {ending} at pass {}", fit.passes)
}

pub(in crate::steps) fn data_section(audit: &Audit) -> Section {
    let games = if audit.games == 0 {
        String::new()
    } else {
        format!(" from {} games", count(audit.games))
    };
    let [positions, held_out, duplicates] =
        [audit.positions, audit.held_out, audit.duplicates].map(count);
    let [won, drawn, lost] = audit.results.map(|part| percent(part, audit.positions));
    let [opening, middle, ending] = audit.phases.map(|part| percent(part, audit.positions));
    let reasons = audit
        .dropped
        .iter()
        .map(|(reason, &number)| format!("{} {}", count(number), reason.describe()));
    let reasons =
        if audit.skipped == 0 { "none".to_owned() } else { reasons.collect::<Vec<_>>().join(", ") };

    let mut section = Section::new(format!("{positions} positions{games}"));
    section.fact("Of these", format!("{held_out} are held out, and {duplicates} are duplicates"));
    section.fact("Skipped", reasons);
    if audit.unscored_comments > 0 {
        section.fact(
            "Comments",
            format!("{} hold no score that we know", count(audit.unscored_comments)),
        );
    }
    if audit.evals_checked > 0 {
        let checked = plural(audit.evals_checked, "position");
        section.fact("Checked", format!("the features add up to eval= in all {checked} with one"));
    }
    section.fact("Results", format!("White won {won}, drew {drawn} and lost {lost}"));
    section.fact("Phases", format!("opening {opening}, middlegame {middle}, ending {ending}"));
    section
}

fn add_piece_values(values: &[PieceValue], section: &mut Section) {
    let in_pawns = |value: &PieceValue| {
        let phase =
            value.phase.as_ref().map(|phase| format!(" in the {phase}")).unwrap_or_default();
        match charts::mark_of(value) {
            Some(mark) => format!("{} pawns{phase}", mark.text(2, false)),
            None => format!("not determined in pawns{phase}"),
        }
    };
    for phases in values.chunk_by(|a, b| a.piece == b.piece) {
        let values: Vec<String> = phases.iter().map(in_pawns).collect();
        section.fact(format!("A {} is", phases[0].piece), values.join(", "));
    }
    if values.iter().any(|it| it.phase.is_some()) {
        section.note("Each piece is measured in pawns of the same phase.");
    }
}

fn add_omissions(fit: &Fit, section: &mut Section) {
    let loss = fit.result_loss_after().or(fit.holdout_after);
    let Some(loss) = loss.filter(|_| !fit.omissions.is_empty()) else { return };
    let mut table = Table::new(&["Without", ">Rise in the held-out loss, %"]);
    for omission in &fit.omissions {
        table.add([omission.name.clone(), in_percent(omission.rise, loss).text(2, true)]);
    }
    section.table(table);
}

/// Some names for each reason to doubt a weight.
fn add_doubts(fit: &Fit, unit: &str, section: &mut Section) {
    for (status, label, meaning) in [
        (Status::Thin, "Thin", &format!("seen in fewer than {FEWEST_GAMES} {unit}")[..]),
        (Status::Unseen, "Unseen", "never seen"),
        (Status::Inseparable, "Inseparable", "collinear, so only a combination is known"),
        (Status::Bounded, "Bounded", "held by a constraint"),
    ] {
        let doubted =
            fit.weights.iter().filter(|it| it.status == status && !is_impossible(&it.name));
        let names: Vec<&str> = doubted.map(|it| &it.name[..]).collect();
        if !names.is_empty() {
            section.fact(label, format!("{meaning}: {}", words::list(&names, MOST_NAMES)));
        }
    }
}

/// All the weights if they are few, or else those that moved by the most standard errors.
fn add_changes(fit: &Fit, counted: &str, section: &mut Section) {
    let mut weights: Vec<&Estimate> = fit.weights.iter().collect();
    let is_cut = weights.len() > MOST_ROWS;
    if is_cut {
        weights.sort_by(|a, b| b.z_score().total_cmp(&a.z_score()));
        weights.truncate(FEW_ROWS);
    }
    let mut table = Table::new(&["Weight", ">Before", ">After", ">± 95%", counted]);
    for weight in &weights {
        let error = weight.stderr.map(|error| format!("{:.1}", Z_95 * error)).unwrap_or_default();
        let [before, after] =
            [weight.canonical_before, weight.value].map(|value| format!("{value:.1}"));
        table.add([weight.name.clone(), before, after, error, count(weight.games)]);
    }
    section.table(table);
    if is_cut {
        let rest = plural((fit.weights.len() - FEW_ROWS) as u64, "more weight");
        section.note(format!(
            "These moved by the most standard errors. --json and summary.json have {rest}."
        ));
    }
    if weights.iter().any(|it| (it.before - it.canonical_before).abs() > 0.05) {
        section
            .note("Both columns are in canonical form: tables average 0, and a pawn is one pawn.");
    }
}
