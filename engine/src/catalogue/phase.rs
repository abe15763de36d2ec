use serde::Serialize;

use crate::board::Board;
use crate::chess::Piece;

/// How a set works out the game phase, from both sides' pieces. This is its `[stage]` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct PhaseFormula {
    pub(crate) knight: u16,
    pub(crate) bishop: u16,
    pub(crate) rook: u16,
    pub(crate) queen: u16,
    /// The total at and above which the phase is 0.
    pub(crate) opening: u16,
    /// The total at and below which the phase is `steps`.
    pub(crate) ending: u16,
    pub(crate) steps: u16,
}

impl Default for PhaseFormula {
    fn default() -> Self {
        Self { knight: 1, bishop: 1, rook: 2, queen: 4, opening: 24, ending: 0, steps: 24 }
    }
}

impl PhaseFormula {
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
    pub(crate) fn phase(&self, board: &Board) -> u32 {
        self.phase_with(self.gone(board))
    }

    #[inline(always)]
    fn phase_with(&self, gone: u32) -> u32 {
        gone * u32::from(self.steps) / u32::from(self.opening - self.ending)
    }

    /// How far the pieces' total has fallen from `opening` toward `ending`.
    #[inline(always)]
    fn gone(&self, board: &Board) -> u32 {
        let worth = |kind, value: u16| board.pieces(kind).len() * u32::from(value);
        let total = worth(Piece::Knight, self.knight)
            + worth(Piece::Bishop, self.bishop)
            + worth(Piece::Rook, self.rook)
            + worth(Piece::Queen, self.queen);
        u32::from(self.opening).saturating_sub(total).min(u32::from(self.opening - self.ending))
    }

    /// The share that ending weights have in the score, from 0 to 1.
    #[inline(always)]
    pub(crate) fn ending_share(&self, board: &Board) -> f64 {
        f64::from(self.phase(board)) / f64::from(self.steps)
    }
}

/// The ending's share for every total of the pieces, which spares each evaluation two divisions.
pub(crate) struct Shares {
    formula: PhaseFormula,
    by_gone: Box<[u32]>,
}

impl Shares {
    /// A share is in these parts.
    pub(crate) const WHOLE: i64 = 1 << 24;

    pub(crate) fn new(formula: PhaseFormula) -> Self {
        let steps = i64::from(formula.steps);
        let share =
            |gone| ((i64::from(formula.phase_with(gone)) * Self::WHOLE + steps / 2) / steps) as u32;
        Self {
            formula,
            by_gone: (0..=u32::from(formula.opening - formula.ending)).map(share).collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn of(&self, board: &Board) -> i64 {
        self.by_gone[self.formula.gone(board) as usize].into()
    }
}
