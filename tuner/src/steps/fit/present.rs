//! A fit, in sentences and tables.

use std::path::Path;

use counterweight::input::Result;

use super::findings::{Findings, PieceValue};
use super::{charts, tables};
use crate::base::words::{self, count, percent, plural};
use crate::math::fit::{Estimate, FEWEST_GAMES, Fit, Status, is_impossible};
use crate::math::stats::Z_95;
use crate::training::Audit;
use crate::view::comparison::Measure;
use crate::view::{Section, Table};
use crate::work::tally::GamesSummary;
use crate::work::{self, Summary};

const MOST_ROWS: usize = 16;
const MOST_NAMES: usize = 6;
const FEW_WEIGHTS: usize = 20;

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let fit = &self.fit;
        let (which, (before, after)) = match fit.holdout_before.zip(fit.holdout_after) {
            Some(losses) => ("held-out loss", losses),
            None => ("loss", (fit.loss_before, fit.loss_after)),
        };
        let in_pawns =
            |it: &PieceValue<'_>| format!("a {} is {:.2} ± {:.2}", it.piece, it.pawns, it.margin);
        // Among many weights, or tapered, they are not what was asked.
        let values = match &self.piece_values()[..] {
            values @ [_, ..]
                if fit.weights.len() <= FEW_WEIGHTS
                    && values.iter().all(|it| it.phase.is_none()) =>
            {
                format!(
                    "In pawns, {}. ",
                    values.iter().map(in_pawns).collect::<Vec<_>>().join(", ")
                )
            }
            _ => String::new(),
        };
        format!(
            "{values}Fitting {} of {} to {} {} the {which} by {:.1}%.",
            plural(fit.weights.len() as u64, "weight"),
            self.set,
            plural(self.audit.positions, "position"),
            if after <= before { "lowers" } else { "raises" },
            100.0 * (after / before - 1.0).abs()
        )
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let Self { set, fit, .. } = self;
        let mut section = Section::new(format!("Fit of {set}"));
        let change = |(before, after): (f64, f64)| format!("{before:.6} to {after:.6}");
        let held_out = fit.holdout_before.zip(fit.holdout_after);
        let held_out = held_out.map(|losses| format!("; held out, {}", change(losses)));
        section.fact("Method", method(fit));
        section.fact(
            "Loss",
            change((fit.loss_before, fit.loss_after)) + &held_out.unwrap_or_default(),
        );
        add_piece_values(&self.piece_values(), &mut section);
        add_doubts(fit, &mut section);
        section.notes(&self.notes);
        add_changes(fit, &mut section);
        charts::add(self, &mut section);
        tables::add(&fit.weights, &mut section);
        let mut data = data_section(&self.audit);
        data.was_announced = true;
        Ok(vec![section, data])
    }

    fn verification(&self) -> Option<&Summary<GamesSummary>> {
        self.verify.as_ref()
    }

    fn measures(&self) -> Vec<Measure> {
        vec![
            Measure::rows("Piece values", "Pawns", charts::piece_values(self)),
            Measure::rows("Weights", "Hundredths of a pawn", charts::weights(self)),
        ]
    }
}

fn method(fit: &Fit) -> String {
    let ending = if fit.converged { "converged" } else { "not converged" };
    let [label, loss] = [serde_json::json!(fit.label), serde_json::json!(fit.loss)]
        .map(|word| word.as_str().unwrap_or_default().to_owned());
    format!("{label} label, {loss} loss, prior {:.3}; {ending} at pass {}", fit.prior, fit.passes)
}

pub(super) fn data_section(audit: &Audit) -> Section {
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
    section.fact("Results", format!("White won {won}, drew {drawn} and lost {lost}"));
    section.fact("Phases", format!("opening {opening}, middlegame {middle}, ending {ending}"));
    section
}

fn add_piece_values(values: &[PieceValue<'_>], section: &mut Section) {
    let in_pawns = |PieceValue { pawns, margin, phase, .. }: &PieceValue<'_>| {
        let phase = phase.map(|phase| format!(" in the {phase}")).unwrap_or_default();
        format!("{pawns:.2} ± {margin:.2} pawns{phase}")
    };
    for phases in values.chunk_by(|a, b| a.piece == b.piece) {
        let values: Vec<String> = phases.iter().map(in_pawns).collect();
        section.fact(format!("A {} is", phases[0].piece), values.join(", "));
    }
}

/// Some names for each reason to doubt a weight.
fn add_doubts(fit: &Fit, section: &mut Section) {
    for (status, label, meaning) in [
        (Status::Thin, "Thin", &format!("seen in fewer than {FEWEST_GAMES} games")[..]),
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
fn add_changes(fit: &Fit, section: &mut Section) {
    let mut weights: Vec<&Estimate> = fit.weights.iter().collect();
    let is_cut = weights.len() > MOST_ROWS;
    if is_cut {
        weights.sort_by(|a, b| b.z_score().total_cmp(&a.z_score()));
        weights.truncate(MOST_ROWS);
    }
    let mut table = Table::new(&[
        if is_cut { "Most significant changes" } else { "Weight" },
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
    section.table(table);
    if weights.iter().any(|it| (it.before - it.canonical_before).abs() > 0.05) {
        section
            .note("Both columns are in canonical form: tables average 0, and a pawn is one pawn.");
    }
}
