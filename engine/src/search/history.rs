//! Which quiet moves have been good lately.

use crate::chess::{Color, Move};
use crate::score::MAX_PLY;

/// A move's merit stays within this, either way.
pub(super) const MOST_MERIT: i32 = 1 << 14;

pub(super) struct History {
    /// By side, origin and destination.
    merit: Box<[[[i16; 64]; 64]; 2]>,
    /// At each ply, the last two quiet moves that caused a cutoff.
    killers: [[Option<Move>; 2]; MAX_PLY],
}

impl Default for History {
    fn default() -> Self {
        Self { merit: Box::new([[[0; 64]; 64]; 2]), killers: [[None; 2]; MAX_PLY] }
    }
}

impl History {
    pub(super) fn clear(&mut self) {
        self.merit.as_flattened_mut().as_flattened_mut().fill(0);
        self.clear_killers();
    }

    pub(super) fn clear_killers(&mut self) {
        self.killers.fill([None; 2]);
    }

    #[inline(always)]
    pub(super) fn merit(&self, side: Color, mv: Move) -> i32 {
        self.merit[side as usize][mv.from as usize][mv.to as usize].into()
    }

    #[inline(always)]
    pub(super) fn killers(&self, ply: usize) -> [Option<Move>; 2] {
        self.killers[ply]
    }

    /// Rewards the quiet move that caused a cutoff, and punishes those that `failed` before it.
    #[inline(always)]
    pub(super) fn learn(
        &mut self,
        side: Color,
        ply: usize,
        depth: i32,
        best: Move,
        failed: &[Move],
    ) {
        let killers = &mut self.killers[ply];
        if killers[0] != Some(best) {
            *killers = [Some(best), killers[0]];
        }
        let bonus = (160 * depth - 60).min(1600);
        self.adjust(side, best, bonus);
        for &mv in failed {
            self.adjust(side, mv, -bonus);
        }
    }

    /// The nearer a merit is to its limit, the less it moves that way, so old lessons fade.
    #[inline(always)]
    fn adjust(&mut self, side: Color, mv: Move, bonus: i32) {
        let merit = &mut self.merit[side as usize][mv.from as usize][mv.to as usize];
        *merit += (bonus - i32::from(*merit) * bonus.abs() / MOST_MERIT) as i16;
    }
}
