//! What an ablation found, and how it is shown.

use std::path::Path;

use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use crate::base::words::plural;
use crate::math::stats::Z_95;
use crate::view::chart::{Figure, Forest, Mark, Row, Style};
use crate::view::comparison::Measure;
use crate::view::{Section, Table, short_elo};
use crate::work;
use crate::work::tally::Played;

const MOST_NAMES: usize = 3;
const LOSS_UNIT: &str = "Rise in the loss, %";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) set: String,
    /// With every term, once fitted.
    pub(super) holdout_loss: Option<f64>,
    pub(super) limits: Option<String>,
    /// The most valuable first.
    pub(super) ablations: Vec<Ablation>,
    pub(super) notes: Vec<String>,
}

/// What a term or group is worth. Both measures are positive for one that helps.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Ablation {
    pub(super) name: String,
    pub(super) terms: Vec<String>,
    /// The rise in the held-out loss without it, once the rest are fitted again.
    pub(super) loss_change: Option<f64>,
    pub(super) loss_stderr: Option<f64>,
    /// Of the set against itself without it.
    #[serde(flatten)]
    pub(super) played: Played,
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let Self { set, ablations, limits, .. } = self;
        let Some(best) = ablations.first() else { return format!("No term of {set} was tried.") };
        if limits.is_none() {
            return format!(
                "Of what was tried, {} matters most to the predictions of {set}.",
                best.name
            );
        }
        let with_sign = |sign: bool| -> Vec<&Ablation> {
            ablations.iter().filter(|it| it.played.estimate.sign() == Some(sign)).collect()
        };
        let (helping, mut hurting) = (with_sign(true), with_sign(false));
        hurting.reverse();
        let list = |terms: &[&Ablation], verb: &str| {
            let described = |it: &&Ablation| {
                format!(
                    "{} ({:+.0} Elo)",
                    it.name,
                    it.played.estimate.central().unwrap_or_default()
                )
            };
            let names = terms.iter().take(MOST_NAMES).map(described).collect::<Vec<_>>().join(", ");
            match terms.len() {
                0 => format!("none {verb}s significantly"),
                1 => format!("{names} {verb}s"),
                2..=MOST_NAMES => format!("{names} {verb}"),
                all => format!("{all} {verb}, most of all {names}"),
            }
        };
        let (helping, hurting) = (list(&helping, "help"), list(&hurting, "hurt"));
        format!(
            "Of the terms and groups of {set} that were tried ({}), {helping}; {hurting}.",
            ablations.len()
        )
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let Self { set, holdout_loss, limits, ablations, notes } = self;
        let mut section = Section::new(format!("What the terms of {set} are worth"));
        let forest = |unit, rows| Forest { style: Style::Verdicts, ..Forest::of(unit, rows) };
        let by_loss = "How much worse the held-out games are predicted without each, once the rest are fitted again.";
        let by_games = limits.as_ref().map(|limits| {
            let lengths = || ablations.iter().map(|it| it.played.games);
            let bound = if lengths().min() < lengths().max() { "up to " } else { "" };
            let games = plural(lengths().max().unwrap_or_default(), "game");
            format!("The set against itself without each, with nothing refitted, in {bound}{games} at {limits}.")
        });
        if let Some(by_games) = &by_games {
            let caption = format!("{by_games} Blue helps and orange hurts.");
            let title = format!("The terms of {set}, in games");
            section.figure(Figure::new(title, caption, forest("Elo", self.worth_in_games())));
        }
        let title = format!("The terms of {set}, in predictions");
        section.figure(Figure::new(title, by_loss, forest(LOSS_UNIT, self.worth_in_loss())));
        section.table(self.table());
        if holdout_loss.is_some() {
            section.fact("Loss", by_loss);
        }
        let unplayed = "Add --games 1000 --nodes 2000 to measure it in games.";
        section.fact("Elo", by_games.as_deref().unwrap_or(unplayed));
        section.notes(notes);
        Ok(vec![section])
    }

    fn measures(&self) -> Vec<Measure> {
        vec![
            Measure::rows("Terms, in games", "Elo", self.worth_in_games()),
            Measure::rows("Terms, in predictions", LOSS_UNIT, self.worth_in_loss()),
        ]
    }
}

impl Findings {
    /// In percent of the held-out loss.
    fn loss_of(&self, ablation: &Ablation) -> Option<Mark> {
        let percent = 100.0 / self.holdout_loss?;
        Some(Mark::around(percent * ablation.loss_change?, percent * Z_95 * ablation.loss_stderr?))
    }

    fn worth_in_games(&self) -> Vec<Row> {
        let row =
            |it: &Ablation| Some(Row::signed(&it.name, Mark::of_elo(&it.played.estimate)?, 0));
        self.ablations.iter().filter_map(row).collect()
    }

    fn worth_in_loss(&self) -> Vec<Row> {
        let row = |it: &Ablation| Some(Row::signed(&it.name, self.loss_of(it)?, 2));
        self.ablations.iter().filter_map(row).collect()
    }

    fn table(&self) -> Table {
        let (has_loss, has_games) = (self.holdout_loss.is_some(), self.limits.is_some());
        let columns =
            [(true, "Term"), (has_loss, ">Loss, %"), (has_games, ">Elo"), (has_games, "In games")];
        let mut table =
            Table::new(&columns.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>());
        for ablation @ Ablation { name, played, .. } in &self.ablations {
            let loss = self.loss_of(ablation).map(|mark| mark.text(2, true)).unwrap_or_default();
            let verdict = match played.estimate.sign() {
                Some(true) => "helps",
                Some(false) => "hurts",
                None => "",
            };
            let cells = [name.clone(), loss, short_elo(&played.estimate), verdict.into()];
            table.add(cells.into_iter().zip(columns).filter(|it| it.1.0).map(|it| it.0));
        }
        table
    }
}
