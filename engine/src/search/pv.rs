//! The principal variation at each ply.

use arrayvec::ArrayVec;

use crate::chess::Move;
use crate::score::MAX_PLY;

pub(super) struct PvTable(Box<[ArrayVec<Move, MAX_PLY>]>);

impl Default for PvTable {
    fn default() -> Self {
        Self(vec![ArrayVec::new(); MAX_PLY + 1].into())
    }
}

impl PvTable {
    #[inline(always)]
    pub(super) fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes the line at `ply` be `mv`, followed by the line below it.
    pub(super) fn lead_with(&mut self, ply: usize, mv: Move) {
        let [line, below] = self.0.get_disjoint_mut([ply, ply + 1]).expect("the ply is in range");
        line.clear();
        line.push(mv);
        line.extend(below.iter().copied());
    }

    pub(super) fn root(&self) -> &[Move] {
        &self.0[0]
    }
}
