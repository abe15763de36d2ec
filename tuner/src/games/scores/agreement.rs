//! Noticing results or scores that are read from the wrong side's point of view.
//!
//! The side with more material should score better whoever is to move. Read the wrong way, it seems
//! to do so with White to move, and the opposite with Black to move.

use counterweight::chess::Color;

/// By the side to move: how often two figures for White have the same sign, and opposite ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Agreement([[u64; 2]; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disagreement {
    /// With this side to move, and not with the other.
    With(Color),
    Always,
}

impl Agreement {
    pub(crate) fn observe(&mut self, to_move: Color, a: f32, b: f32) {
        self.0[to_move as usize][usize::from(a * b < 0.0)] += u64::from(a * b != 0.0);
    }

    pub(crate) fn add(&mut self, other: &Self) {
        super::add_counts(self.0.as_flattened_mut(), other.0.as_flattened());
    }

    /// There is none unless it is far beyond chance.
    pub(crate) fn disagreement(&self) -> Option<Disagreement> {
        let is_turned = |&side: &Color| {
            self.z_score(side) < -3.0 && self.z_score(!side) - self.z_score(side) > 5.0
        };
        if Color::ALL.into_iter().all(|side| self.z_score(side) < -8.0) {
            return Some(Disagreement::Always);
        }
        Color::ALL.into_iter().find(is_turned).map(Disagreement::With)
    }

    /// Of the sign test.
    pub(super) fn z_score(&self, to_move: Color) -> f64 {
        let [agree, disagree] = self.0[to_move as usize].map(|count| count as f64);
        (agree - disagree) / (agree + disagree).max(1.0).sqrt()
    }
}
