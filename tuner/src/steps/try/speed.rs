//! What an idea costs in speed.

use counterweight::chess::{Game, Position};
use counterweight::search::{Limits, Searcher};
use counterweight::{Set, bench};
use serde::{Deserialize, Serialize};

use crate::math::stats::significance::t_95;

/// Each set searches each position this many times, in turn with the other, and its best time counts.
const TURNS: usize = 7;
const NODES: u64 = 6000;
/// About what that takes.
pub(super) const SECONDS: f64 = 1.5;

/// Its nodes a second over the base's, with a 95% interval from the spread between positions.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(super) struct Speed {
    pub(super) speed_ratio: f64,
    pub(super) speed_low: f64,
    pub(super) speed_high: f64,
}

impl Speed {
    pub(super) fn measure(idea: &Set, base: &Set) -> Self {
        let mut searchers = [idea, base].map(Searcher::new);
        let log_ratio = |position: Position| {
            let (game, mut best) = (Game::new(position), [0.0_f64; 2]);
            for turn in 0..2 * TURNS {
                let searcher = &mut searchers[turn % 2];
                searcher.new_game();
                let found = searcher.search(&game, &Limits::default().with_nodes(NODES));
                best[turn % 2] =
                    best[turn % 2].max(found.nodes as f64 / found.elapsed.as_secs_f64());
            }
            (best[0] / best[1]).ln()
        };
        let logs: Vec<f64> =
            bench::positions().map(log_ratio).filter(|it| it.is_finite()).collect();
        let count = logs.len() as f64;
        let mean = logs.iter().sum::<f64>() / count;
        let variance = logs.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = t_95(count - 1.0) * (variance / count).sqrt();
        let [speed_ratio, speed_low, speed_high] =
            [mean, mean - margin, mean + margin].map(|it| (it.exp() * 1e3).round() / 1e3);
        Self { speed_ratio, speed_low, speed_high }
    }
}
