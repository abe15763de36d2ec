//! Noticing scores in the wrong unit, by what they make of a lead in material.

use counterweight::Score;
use counterweight::chess::{Position, Square};

/// Any evaluation gives a pawn from the first to the second of these many centipawns.
const PLAUSIBLE: [i32; 2] = [8, 600];
/// Larger leads, and emptier boards, are often simply won.
const LARGEST_LEAD: i32 = 5;
const FEWEST_PIECES: usize = 12;
const FEWEST_LEADS: u64 = 30;

/// The leads that got a score below, within and above the plausible range.
#[derive(Clone, Copy, Default)]
pub(super) struct Sizes([u64; 3]);

impl Sizes {
    /// `lead` is in pawns, and is not 0.
    pub(super) fn observe(&mut self, position: &Position, lead: i32, score: Score) {
        let mut pieces = Square::ALL.into_iter().filter_map(|square| position.man_on(square));
        let says_nothing = score.is_mate() || score == Score::ZERO || lead.abs() > LARGEST_LEAD;
        if !says_nothing && pieces.nth(FEWEST_PIECES - 1).is_some() {
            let per_pawn = (i32::from(score.raw()) / lead).abs();
            self.0[PLAUSIBLE.iter().filter(|&&end| per_pawn >= end).count()] += 1;
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        super::add_counts(&mut self.0, &other.0);
    }

    /// Even drawn games, in which material means little, stay well short of this.
    pub(super) fn are_too_small(&self) -> bool {
        self.share(0) > 0.9
    }

    pub(super) fn are_too_large(&self) -> bool {
        self.share(2) > 0.6
    }

    fn share(&self, range: usize) -> f64 {
        let all: u64 = self.0.iter().sum();
        if all < FEWEST_LEADS { 0.0 } else { self.0[range] as f64 / all as f64 }
    }
}
