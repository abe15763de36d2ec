//! The calibration curve: positions that are predicted to score 70% should score 70%.

use serde::{Deserialize, Serialize};

use super::data::in_order;
use super::loss::{Scored, sigmoid};

const BINS: usize = 10;

/// The positions whose predictions for White lie in one tenth of the range.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Bin {
    pub(crate) positions: u64,
    /// The mean prediction, and the mean label with its standard error, clustered by game.
    pub(crate) predicted: f64,
    pub(crate) observed: f64,
    pub(crate) stderr: f64,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    positions: f64,
    predicted: f64,
    residual: f64,
    /// Products of the sums of single games.
    positions_squared: f64,
    positions_by_residual: f64,
    residual_squared: f64,
}

impl Sums {
    fn add(&mut self, other: &Self) {
        self.positions += other.positions;
        self.predicted += other.predicted;
        self.residual += other.residual;
        self.positions_squared += other.positions_squared;
        self.positions_by_residual += other.positions_by_residual;
        self.residual_squared += other.residual_squared;
    }

    fn add_game(&mut self, game: Self) {
        self.add(&Self {
            positions_squared: game.positions * game.positions,
            positions_by_residual: game.positions * game.residual,
            residual_squared: game.residual * game.residual,
            ..game
        });
    }

    fn bin(&self) -> Bin {
        let (predicted, residual) =
            (self.predicted / self.positions, self.residual / self.positions);
        let sum_of_squares = self.residual_squared - 2.0 * residual * self.positions_by_residual
            + residual * residual * self.positions_squared;
        Bin {
            positions: self.positions as u64,
            predicted,
            observed: predicted + residual,
            stderr: sum_of_squares.max(0.0).sqrt() / self.positions,
        }
    }
}

/// The bins that are not empty, the lowest first.
pub(super) fn measure(chunks: &[Scored<'_>], scale: f64) -> Vec<Bin> {
    let of_chunk = |&Scored { chunk, scores }: &Scored<'_>| {
        let (mut sums, mut game) = ([Sums::default(); BINS], [Sums::default(); BINS]);
        let mut positions = chunk.rows.iter().zip(scores);
        for length in chunk.game_lengths() {
            for (row, &score) in positions.by_ref().take(length) {
                let predicted = sigmoid(scale * f64::from(score));
                let bin = &mut game[((predicted * BINS as f64) as usize).min(BINS - 1)];
                bin.positions += 1.0;
                bin.predicted += predicted;
                bin.residual += f64::from(row.label) - predicted;
            }
            for (sum, game) in sums.iter_mut().zip(&mut game).filter(|it| it.1.positions > 0.0) {
                sum.add_game(std::mem::take(game));
            }
        }
        sums
    };
    let mut all = [Sums::default(); BINS];
    in_order(chunks, of_chunk, |part| {
        all.iter_mut().zip(&part).for_each(|(it, part)| it.add(part))
    });
    all.iter().filter(|sums| sums.positions > 0.0).map(Sums::bin).collect()
}
