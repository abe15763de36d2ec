//! What an ablation found, and how it is shown.

use std::path::Path;

use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use crate::base::words::plural;
use crate::math::fit::LossChange;
use crate::math::stats::significance::holm;
use crate::math::stats::{Estimate, Z_95};
use crate::view::chart::{Figure, Forest, Mark, Row, Style};
use crate::view::comparison::Measure;
use crate::view::{Section, Table, short_elo};
use crate::work::tally::Played;
use crate::work::{self, Claim};

const MOST_NAMES: usize = 3;
const LOSS_UNIT: &str = "Rise in the loss, %";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) set: String,
    /// With every term, once fitted.
    pub(super) holdout_loss: Option<f64>,
    /// The same on the games' results, whatever the fit's label.
    pub(super) result_loss: Option<f64>,
    pub(super) limits: Option<String>,
    /// If all were measured in the same games, their number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) games: Option<u64>,
    /// The most valuable first.
    pub(super) ablations: Vec<Ablation>,
    /// Only those games can show any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) interactions: Option<Vec<Interaction>>,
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

impl Ablation {
    pub(super) fn new(name: &str, terms: Vec<String>) -> Self {
        let (name, played) = (name.to_owned(), Played::default());
        Self { name, terms, loss_change: None, loss_stderr: None, played }
    }
}

/// Two things whose worths do not add up.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Interaction {
    pub(super) names: [String; 2],
    /// How much more each is worth when the other is missing.
    #[serde(flatten)]
    pub(super) estimate: Estimate,
}

impl Interaction {
    fn describe(&self) -> String {
        let ([a, b], change) = (&self.names, short_elo(&self.estimate));
        let relation = match self.estimate.sign() {
            Some(true) => "stand in for each other",
            _ => "do better together than apart",
        };
        format!(
            "{a} and {b} {relation}: the worth of each changes by {change} Elo without the other"
        )
    }
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let with_sign = |sign: bool| -> Vec<&Ablation> {
            let judged = self.ablations.iter().zip(self.verdicts());
            judged.filter(|it| it.1 == Some(sign)).map(|it| it.0).collect()
        };
        let (helping, mut hurting) = (with_sign(true), with_sign(false));
        hurting.reverse();
        let list = |terms: &[&Ablation], verb: &str| {
            let described = |it: &&Ablation| format!("{} ({})", it.name, self.size_of(it));
            let names = terms.iter().take(MOST_NAMES).map(described).collect::<Vec<_>>().join(", ");
            match terms.len() {
                0 => format!("none {verb}s significantly"),
                1 => format!("{names} {verb}s"),
                2..=MOST_NAMES => format!("{names} {verb}"),
                all => format!("{all} {verb}, such as {names}"),
            }
        };
        let (set, count) = (&self.set, self.ablations.len());
        let tried = match count {
            1 => format!("Of what was tried in {set}"),
            _ => format!("Of {count} terms or groups of {set}, and allowing for that number"),
        };
        match self.limits {
            Some(_) => format!("{tried}, {}; {}.", list(&helping, "help"), list(&hurting, "hurt")),
            None => format!("{tried}, {} in predicting results.", list(&helping, "help")),
        }
    }

    fn claims(&self) -> Vec<Claim> {
        let claim = |ablation: &Ablation| {
            let (worth, p_value) = self.evidence_on(ablation);
            let verb = if worth > 0.0 { "helps" } else { "hurts" };
            Claim {
                p_value,
                text: format!("{} {verb} ({})", ablation.name, self.size_of(ablation)),
            }
        };
        self.ablations.iter().map(claim).collect()
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let Self { set, holdout_loss, limits, ablations, notes, .. } = self;
        let mut section = Section::new(format!("What the terms of {set} are worth"));
        let forest = |unit, rows| Forest { style: Style::Verdicts, ..Forest::of(unit, rows) };
        let by_loss = "How much worse the results of held-out games are predicted without each, once the rest are fitted again.";
        let by_games = limits.as_ref().map(|limits| {
            if let Some(games) = self.games {
                let rest = " Each player also lacked about a quarter of the others.";
                let rest = if ablations.len() > 1 { rest } else { "" };
                return format!("What is lost without each, all from the same {} at {limits}.{rest}", plural(games, "game"));
            }
            let lengths = || ablations.iter().map(|it| it.played.games);
            let bound = if lengths().min() < lengths().max() { "up to " } else { "" };
            let games = plural(lengths().max().unwrap_or_default(), "game");
            format!("The set against itself without each, with nothing refitted, in {bound}{games} at {limits}.")
        });
        if let Some(by_games) = &by_games {
            let caption =
                format!("{by_games} An interval is blue if it lies above 0, and orange if below.");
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
        match self.interactions.as_deref().filter(|_| ablations.len() > 1) {
            Some([]) => {
                section.fact("Pairs", "No two interact significantly, among so many pairs.")
            }
            found => {
                found.into_iter().flatten().for_each(|it| section.fact("A pair", it.describe()))
            }
        }
        if ablations.len() > 1 {
            section
                .note("The verdicts allow for the number of terms. Each interval holds by itself.");
        }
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
    /// What a term is worth and its p-value, from games if any were played. A term that worsens the
    /// predictions has only been overfitted, and there is no claim in that.
    fn evidence_on(&self, ablation: &Ablation) -> (f64, f64) {
        let estimate = &ablation.played.estimate;
        match (&self.limits, ablation.loss_change.zip(ablation.loss_stderr)) {
            (None, Some((loss_change, stderr))) if loss_change > 0.0 => {
                (loss_change, LossChange { loss_change, stderr }.p_value())
            }
            _ => (estimate.central().unwrap_or_default(), estimate.p_value()),
        }
    }

    /// For each term, whether it helps, if that is significant among so many.
    fn verdicts(&self) -> Vec<Option<bool>> {
        let (worths, p_values): (Vec<f64>, Vec<f64>) =
            self.ablations.iter().map(|it| self.evidence_on(it)).unzip();
        holm(&p_values).into_iter().zip(worths).map(|it| it.0.then_some(it.1 > 0.0)).collect()
    }

    fn size_of(&self, ablation: &Ablation) -> String {
        match (Row::of_elo("", &ablation.played.estimate), self.loss_of(ablation)) {
            (Some(row), _) => format!("{} Elo", row.text),
            (None, loss) => {
                loss.map(|it| format!("{}% of the loss", it.text(2, false))).unwrap_or_default()
            }
        }
    }

    /// In percent of the held-out loss.
    fn loss_of(&self, ablation: &Ablation) -> Option<Mark> {
        let percent = 100.0 / self.result_loss.or(self.holdout_loss)?;
        Some(Mark::around(percent * ablation.loss_change?, percent * Z_95 * ablation.loss_stderr?))
    }

    fn worth_in_games(&self) -> Vec<Row> {
        let row = |it: &Ablation| Row::of_elo(&it.name, &it.played.estimate);
        self.ablations.iter().filter_map(row).collect()
    }

    fn worth_in_loss(&self) -> Vec<Row> {
        let row = |it: &Ablation| Some(Row::signed(&it.name, self.loss_of(it)?, 2));
        self.ablations.iter().filter_map(row).collect()
    }

    fn table(&self) -> Table {
        let (has_loss, has_games) = (self.holdout_loss.is_some(), self.limits.is_some());
        let columns = [
            (true, "Term"),
            (has_loss, ">Loss, %"),
            (has_games, ">Elo"),
            (true, if has_games { "In games" } else { "In predictions" }),
        ];
        let mut table =
            Table::new(&columns.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>());
        for (ablation @ Ablation { name, played, .. }, verdict) in
            self.ablations.iter().zip(self.verdicts())
        {
            let loss = self.loss_of(ablation).map(|mark| mark.text(2, true)).unwrap_or_default();
            let verdict = match verdict {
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
