//! Checking that a file's results and scores mean what we have taken them to.

use std::path::Path;

use counterweight::Score;
use counterweight::chess::{Color, Position};
use counterweight::input::{Diagnostic, Result};

use crate::base::observer;
use crate::games::formats::labelled::table;
use crate::games::parquet;
use crate::games::scores::{
    Agreement, Aspect, Conventions, Disagreement, Mismatch, Ply, ScoreAudit, Shift,
};
use crate::math::fit::Label;

#[derive(Default)]
pub(super) struct LabelCheck {
    pub(super) scores: ScoreAudit,
    /// Of labelled positions, with their material. A game's result is White's by definition.
    results: Agreement,
    /// The latest rows, while each is the next position of one game, and that game's result.
    rows: Vec<(Position, Option<Score>)>,
    result: f32,
}

impl LabelCheck {
    /// The `result` and the `score` are for White.
    pub(super) fn observe_row(&mut self, position: &Position, result: f32, score: Option<Score>) {
        self.results.observe(
            position.side_to_move(),
            result - 0.5,
            position.material_lead() as f32,
        );
        let ply = |it: &Position| 2 * u32::from(it.move_number()) + it.side_to_move() as u32;
        if self
            .rows
            .last()
            .is_some_and(|last| ply(&last.0) + 1 != ply(position) || self.result != result)
        {
            self.end_rows();
        }
        if score.is_some() {
            self.rows.push((position.clone(), score));
            self.result = result;
        }
    }

    pub(super) fn end_rows(&mut self) {
        let plies: Vec<Ply<'_>> =
            self.rows.iter().map(|(position, score)| Ply { position, score: *score }).collect();
        self.scores.observe_plies(&plies, self.result);
        self.rows.clear();
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.scores.add(&other.scores);
        self.results.add(&other.results);
    }

    /// A mismatch is only a warning if the user has `named` that convention, or the `label` has no use
    /// for scores. The default label uses those of games. Whoever `needs_scores` as they are can take any large unit.
    pub(super) fn judge(
        &self,
        path: &Path,
        named: Conventions,
        label: Option<Label>,
        has_games: bool,
        needs_scores: bool,
    ) -> Result<()> {
        let object = |fault: Diagnostic, is_excused: bool| {
            is_excused.then(|| observer::warn(&fault)).ok_or(fault)
        };
        let (file, is_log) =
            (path.display(), parquet::is_parquet(path) && !table::has_positions(path)?);
        match self.results.disagreement() {
            None => {}
            Some(Disagreement::With(Color::Black)) => {
                let cause = format!(
                    "the results in {file} are read from the wrong point of view: with Black to move, they favour the side with less material"
                );
                let cure = "if they are for the side to move, give --results-for mover; if for White, --results-for white";
                object(Diagnostic::new(cause, cure), named.results.is_some())?;
            }
            Some(disagreement) => {
                let (when, whose) = match disagreement {
                    Disagreement::Always => ("whoever is to move", "Black's"),
                    Disagreement::With(_) => {
                        ("with White to move", "for the side that has just moved")
                    }
                };
                let cause =
                    format!("the results in {file} favour the side with less material, {when}");
                return Err(Diagnostic::new(
                    cause,
                    format!("they seem to be {whose}: give White's"),
                ));
            }
        }
        self.scores.mismatches().iter().try_for_each(|mismatch: &Mismatch| {
            let is_excused = match mismatch.aspect {
                _ if label == Some(Label::Result) && !needs_scores => true,
                Aspect::TooLarge if needs_scores => true,
                Aspect::View(_) => named.scores.is_some(),
                Aspect::Meaningless => label.is_none() && !has_games && !needs_scores,
                Aspect::TooSmall | Aspect::TooLarge => {
                    named.unit.is_some() && mismatch.player.is_none()
                }
                // A log of one-ply searches rightly has the static scores of the next positions.
                Aspect::Timing(shift) => named.timing.is_some() || shift == Shift::Early && is_log,
            };
            let cure = format!(
                "{}{}",
                mismatch.cure(),
                if needs_scores { "" } else { ". To fit without scores, give --label result" }
            );
            object(Diagnostic::new(mismatch.cause(&format!("in {file}")), cure), is_excused)
        })
    }
}
