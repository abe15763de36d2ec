//! Matches with a known true Elo, for tests.

use super::{Results, Trial, score_at};
use crate::base::random::Stream;

/// A draw is likeliest between equals, and the opening that helps in one game hurts in the other.
pub(super) fn play(elo: f64, pairs: u64, stream: &mut Stream) -> Results {
    let score = score_at(elo);
    let half_draws = 0.6 * score * (1.0 - score);
    let halves =
        |luck: f64| usize::from(luck < score - half_draws) + usize::from(luck < score + half_draws);
    let mut results = Results::default();
    for _ in 0..pairs {
        let luck = stream.fraction();
        let other = if stream.below(3) == 0 { 1.0 - luck } else { stream.fraction() };
        results.pairs[halves(luck) + halves(other)] += 1;
    }
    results
}

/// One pair between players with these `levels`, whose strength is a known function of them.
pub(super) fn trial(
    levels: [Vec<f64>; 2],
    elo: impl Fn(&[f64]) -> f64,
    stream: &mut Stream,
) -> Trial {
    let score = play(elo(&levels[0]) - elo(&levels[1]), 1, stream).points() / 2.0;
    Trial { levels, score }
}
