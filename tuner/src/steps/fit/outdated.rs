//! Fits that release 1 stored. Their errors came from the label, which may repeat the player's
//! scores, and took positions without game ids as independent.

use super::Findings;
use crate::math::fit::{Fit, Label, PieceValue};
use crate::math::stats::Z_95;

const NOTE: &str = "Release 1 made this fit, and its intervals may be far too narrow, so they are left \
    out. `tuner run` on the run's folder corrects them.";

impl Findings {
    /// These weights, with the errors of the same fit when it is done `again`.
    pub(super) fn corrected_by(mut self, again: &Self) -> Self {
        if self.errors_from.is_some() {
            return self;
        }
        for (weight, again) in self.fit.weights.iter_mut().zip(&again.fit.weights) {
            (weight.stderr, weight.status) = (again.stderr, again.status);
        }
        if again.fit.design_effect.is_some() {
            let bins = self.fit.calibration.iter_mut().zip(&again.fit.calibration);
            let before = self.fit.calibration_before.iter_mut().zip(&again.fit.calibration_before);
            bins.chain(before).for_each(|(bin, again)| bin.stderr = again.stderr);
        }
        if again.audit.games == 0 {
            self.audit.games = 0;
        }
        let Fit { omissions, piece_values, result_loss, result_gain, design_effect, .. } =
            again.fit.clone();
        let fit =
            Fit { omissions, piece_values, result_loss, result_gain, design_effect, ..self.fit };
        Self { fit, errors_from: again.errors_from, notes: again.notes.clone(), ..self }
    }

    /// All of it that can be trusted.
    pub(crate) fn trusted(&self) -> Self {
        let mut trusted = self.clone();
        if self.errors_from.is_some() {
            return trusted;
        }
        if self.fit.label != Label::Result || self.audit.games == 0 {
            trusted.fit.weights.iter_mut().for_each(|weight| weight.stderr = None);
            trusted.fit.omissions.clear();
            trusted.notes.push(NOTE.into());
        }
        trusted.fit.piece_values = trusted.untapered_piece_values();
        trusted
    }

    /// The ratio to a pawn that was not held needs a covariance, which was not stored.
    fn untapered_piece_values(&self) -> Vec<PieceValue> {
        let (weights, pawn) = (&self.fit.weights, self.points_per_pawn);
        let mut pawns = weights.iter().filter(|it| it.name.starts_with("material.pawn"));
        let is_held = pawns.all(|it| it.value == pawn);
        let value_of = |piece: &str| {
            let weight =
                weights.iter().find(|it| it.name.strip_prefix("material.") == Some(piece))?;
            let end = |z: f64| weight.stderr.map(|stderr| (weight.value + z * stderr) / pawn);
            Some(PieceValue {
                piece: piece.to_owned(),
                phase: None,
                before: Some(weight.canonical_before / pawn),
                pawns: weight.value / pawn,
                low: end(-Z_95),
                high: end(Z_95),
            })
        };
        PieceValue::PIECES.into_iter().filter(|_| is_held).filter_map(value_of).collect()
    }
}
