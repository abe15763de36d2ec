//! What a fit found.

use serde::{Deserialize, Serialize};

use crate::math::fit::{Estimate, Fit};
use crate::math::stats::Z_95;
use crate::training::Audit;
use crate::work::Summary;
use crate::work::tally::GamesSummary;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    /// The version whose arithmetic gave these figures. Release 1 named none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) release: Option<String>,
    pub(crate) set: String,
    pub(crate) points_per_pawn: f64,
    #[serde(flatten)]
    pub(crate) audit: Audit,
    #[serde(flatten)]
    pub(crate) fit: Fit,
    pub(crate) notes: Vec<String>,
    /// The match against the start, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) verify: Option<Summary<GamesSummary>>,
}

/// In pawns, with half the width of its interval.
pub(super) struct PieceValue<'a> {
    pub(crate) piece: &'a str,
    pub(crate) phase: Option<&'a str>,
    pub(crate) before: f64,
    pub(crate) pawns: f64,
    pub(crate) margin: f64,
}

impl Findings {
    pub(super) fn new(set: Option<&str>, points_per_pawn: f64, audit: Audit, fit: Fit) -> Self {
        let is_no_better =
            fit.holdout_after.zip(fit.holdout_before).is_some_and(|(now, was)| now >= was);
        let notes = [
            (!fit.converged, "The fit has not converged. Raise --max-passes, or the prior."),
            (
                fit.scale < fit.scale_before / 10.0,
                "The evaluation hardly predicts these results. Check that they are White's.",
            ),
            (
                set.is_some() && audit.duplicates * 3 > audit.positions,
                "Many positions are duplicates. If the same games came twice, the errors are too small.",
            ),
            (is_no_better, "The fit does no better on the held-out games. It needs more games."),
            (
                audit.games == 0,
                "The data has no game ids, so positions are taken as independent. If several come \
                 from one game, the errors are too small and the held-out loss is too low.",
            ),
        ];
        let notes = notes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
        Self {
            release: Some(env!("CARGO_PKG_VERSION").to_owned()),
            set: set.unwrap_or("features").to_owned(),
            points_per_pawn,
            audit,
            fit,
            notes,
            verify: None,
        }
    }

    /// There are none unless the pawn was held, since its own error would be left out of theirs.
    pub(super) fn piece_values(&self) -> Vec<PieceValue<'_>> {
        let pawn = self.points_per_pawn;
        let of = |piece: &'static str| {
            let is_its =
                move |weight: &&Estimate| weight.name.split('.').take(2).eq(["material", piece]);
            self.fit.weights.iter().filter(is_its).map(move |weight| (piece, weight))
        };
        if of("pawn").map(|(_, weight)| weight.value / pawn - 1.0).sum::<f64>().abs() > 1e-3 {
            return Vec::new();
        }
        let weights = ["knight", "bishop", "rook", "queen"].into_iter().flat_map(of);
        let values = weights.filter_map(|(piece, weight)| {
            Some(PieceValue {
                piece,
                phase: weight.name.splitn(3, '.').nth(2),
                before: weight.canonical_before / pawn,
                pawns: weight.value / pawn,
                margin: Z_95 * weight.stderr? / pawn,
            })
        });
        values.collect()
    }
}
