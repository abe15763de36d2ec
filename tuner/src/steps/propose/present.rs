//! Terms that were found, in a table, a chart and boards.

use std::path::Path;

use counterweight::chess::{BitBoard, Position, Square};
use counterweight::input::Result;

use super::Findings;
use crate::base::words::{count, plural};
use crate::discovery::Finding;
use crate::math::stats::Z_95;
use crate::steps::fit;
use crate::view::chart::{Figure, Forest, Mark, Row};
use crate::view::{Diagram, Gallery, Panel, Section, Table};
use crate::work;

/// Gains in the loss are shown in millionths.
const MILLION: f64 = 1e6;

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let terms = plural(self.outcome.terms.len() as u64, "term");
        format!(
            "Of {} candidates, {terms} earned a place in {}.",
            count(self.outcome.candidates),
            self.set
        )
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let terms: Vec<&Finding> = self.outcome.terms.iter().collect();
        let mut section = Section::new(format!("Terms for {}", self.set));
        describe_terms(&terms, &mut section);
        section.gallery(examples(&terms));
        Ok(vec![section, fit::data_section(&self.audit)])
    }
}

fn short_name(term: &Finding) -> &str {
    term.idea.name.trim_start_matches("custom.")
}

fn gain(term: &Finding) -> Mark {
    Mark::around(MILLION * term.loss_gain, MILLION * Z_95 * term.stderr)
}

/// In the opening and in the ending. A table shows its range.
fn weights(term: &Finding) -> [String; 2] {
    let (opening, ending) = term.weights.split_at(term.weights.len() / 2);
    [opening, ending].map(|weights| match weights {
        [weight] => format!("{weight:+.1}"),
        _ => {
            let [least, most] = [f64::min, f64::max]
                .map(|it| weights.iter().copied().reduce(it).unwrap_or_default());
            format!("{:+} to {:+}", least.round() + 0.0, most.round() + 0.0)
        }
    })
}

pub(in crate::steps) fn describe_terms(terms: &[&Finding], section: &mut Section) {
    if terms.is_empty() {
        return;
    }
    let rows = terms.iter().map(|term| Row::new(short_name(term), gain(term), 0)).collect();
    let caption = "How far each lowered the loss on held-out games when it was added.";
    section.figure(Figure::new(
        "The terms, in the order found",
        caption,
        Forest::of("Gain, in millionths", rows),
    ));
    let mut table = Table::new(&["What it counts", ">Opening", ">Ending", ">Gain"]);
    for term in terms {
        let ([opening, ending], idea) = (weights(term), &term.idea);
        let origin = if idea.is_custom() { String::new() } else { format!(" ({})", idea.name) };
        table.add([
            format!("{}{origin}", idea.description),
            opening,
            ending,
            gain(term).text(0, false),
        ]);
    }
    section.table(table);
    section.note(
        "Weights are in centipawns, except that a scale's are near percents and a danger's go through a curve. A name \
         in brackets is the catalogue's. A gain is the fall in the mean \
         squared error of held-out games, in millionths. Every term passed a test of its direction on those games, \
         which is sharper than the interval of its gain. Since only such terms are listed, small gains are flattered.",
    );
}

pub(in crate::steps) fn examples(terms: &[&Finding]) -> Gallery {
    let panel = |term: &&Finding| {
        let (example, [opening, ending]) = (term.example.as_ref()?, weights(term));
        let position: Position = example.fen.parse().ok()?;
        let squares = example.squares.iter().filter_map(|name| name.parse::<Square>().ok());
        Some(Panel::Position(Box::new(Diagram {
            title: term.idea.description.clone(),
            caption: format!(
                "Weight {opening} in the opening, and {ending} in the ending. Gain {}. Here {:+} for White.",
                gain(term).text(0, false),
                example.centipawns
            ),
            lines: term.idea.to_toml(),
            marked: squares.collect::<BitBoard>(),
            position,
        })))
    };
    Gallery {
        title: "Where each term matters".into(),
        caption: "In each position, the term explains most of what the evaluation missed. \"We\" are White, and \
                  the squares that a custom term counts for White are marked."
            .into(),
        panels: terms.iter().filter_map(panel).collect(),
    }
}
