//! Noticing results or scores that are read from the wrong side's point of view.
//!
//! The side with more material should score better whoever is to move. Read the wrong way, it seems
//! to do so with White to move, and the opposite with Black to move.

use counterweight::Score;
use counterweight::chess::Position;

/// For results and for scores, by the side to move: how often they agree and disagree with material.
#[derive(Clone, Copy, Default)]
pub(super) struct Viewpoint([[[u64; 2]; 2]; 2]);

impl Viewpoint {
    pub(super) fn observe(&mut self, position: &Position, result: f32, score: Option<Score>) {
        let lead = position.material_lead() as f32;
        let for_white = [result - 0.5, score.map_or(0.0, |score| score.raw().into())];
        for (counts, agreement) in self.0.iter_mut().zip(for_white.map(|it| it * lead)) {
            counts[position.side_to_move() as usize][usize::from(agreement < 0.0)] +=
                u64::from(agreement != 0.0);
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        let sums = self.0.as_flattened_mut().as_flattened_mut();
        sums.iter_mut()
            .zip(other.0.as_flattened().as_flattened())
            .for_each(|(sum, more)| *sum += more);
    }

    /// Whether the results are clearly the wrong way round with Black to move, and the scores.
    pub(super) fn is_wrong(&self) -> [bool; 2] {
        self.z_scores().map(|[white, black]| black < -3.0 && white - black > 5.0)
    }

    /// Whether the results are clearly the wrong way round with either side to move.
    pub(super) fn is_backward(&self) -> bool {
        self.z_scores()[0].iter().all(|&z| z < -8.0)
    }

    /// The sign test's z-scores.
    fn z_scores(&self) -> [[f64; 2]; 2] {
        let z_score = |[agree, disagree]: [u64; 2]| {
            (agree as f64 - disagree as f64) / ((agree + disagree).max(1) as f64).sqrt()
        };
        self.0.map(|sides| sides.map(z_score))
    }
}
