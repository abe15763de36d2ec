use serde::Serialize;

use crate::chess::{Piece, Position};

/// How a set tells the opening from the ending: by the pieces of both sides, at fixed values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct StageFormula {
    pub(crate) knight: u16,
    pub(crate) bishop: u16,
    pub(crate) rook: u16,
    pub(crate) queen: u16,
    /// The total at and above which the stage is 0.
    pub(crate) opening: u16,
    /// The total at and below which the stage is `steps`.
    pub(crate) ending: u16,
    pub(crate) steps: u16,
}

impl Default for StageFormula {
    fn default() -> Self {
        Self { knight: 1, bishop: 1, rook: 2, queen: 4, opening: 24, ending: 0, steps: 24 }
    }
}

impl StageFormula {
    pub(crate) const GNU_1987: Self = Self {
        knight: 330,
        bishop: 330,
        rook: 520,
        queen: 980,
        opening: 5700,
        ending: 1300,
        steps: 10,
    };

    /// From 0 in the opening to `steps` in the ending.
    #[inline(always)]
    pub(crate) fn stage(&self, position: &Position) -> u32 {
        let worth = |kind, value: u16| position.board().pieces(kind).len() * u32::from(value);
        let total = worth(Piece::Knight, self.knight)
            + worth(Piece::Bishop, self.bishop)
            + worth(Piece::Rook, self.rook)
            + worth(Piece::Queen, self.queen);
        let span = u32::from(self.opening - self.ending);
        let gone = u32::from(self.opening).saturating_sub(total).min(span);
        gone * u32::from(self.steps) / span
    }

    /// The share that ending weights have in the score, from 0 to 1.
    #[inline(always)]
    pub(crate) fn ending_share(&self, position: &Position) -> f64 {
        f64::from(self.stage(position)) / f64::from(self.steps)
    }
}
