//! Whether a change helps, or gains less than some margin.
//!
//! The match stops early only on overwhelming evidence, by Haybittle and Peto's rule. Unlike an SPRT,
//! that leaves the usual interval its coverage.

use serde::{Deserialize, Serialize};

use super::{Estimate, Results};

/// The games before the first look at the results, and between looks.
const FIRST_LOOK: u32 = 2000;
const LOOK_INTERVAL: u32 = 200;
/// One in a thousand, two-sided.
const STOPPING_Z: f64 = 3.29;
/// Twice the games that the estimate itself calls for settle it four times in five.
const SAFETY: f64 = 2.0;

/// The gain in Elo below which a change is not worth having.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Margin(pub(crate) f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Benefit {
    #[serde(rename = "helps")]
    Helps,
    #[serde(rename = "no gain")]
    NoGain,
    #[serde(rename = "undecided")]
    Undecided,
}

impl Margin {
    /// Whether a match should stop, with these `results` after this many `games`.
    pub(crate) fn is_clear(self, results: &Results, games: u32) -> bool {
        games >= FIRST_LOOK
            && games.is_multiple_of(LOOK_INTERVAL)
            && (results.z_score(0.0) > STOPPING_Z || results.z_score(self.0) < -STOPPING_Z)
    }

    pub(crate) fn benefit(self, estimate: &Estimate) -> Benefit {
        match estimate.sign() {
            Some(true) => Benefit::Helps,
            _ if estimate.elo_high.is_some_and(|high| high < self.0) => Benefit::NoGain,
            _ => Benefit::Undecided,
        }
    }

    /// How many games in all would probably settle an undecided match of this many `games`. Once the
    /// interval is narrower than the margin, it is settled for certain.
    pub(crate) fn games_to_settle(self, estimate: &Estimate, games: u64) -> u64 {
        let (Some(elo), Some(low), Some(high)) =
            (estimate.elo, estimate.elo_low, estimate.elo_high)
        else {
            return FIRST_LOOK.into();
        };
        let to_narrow_to = |reach: f64| games as f64 * ((high - low) / 2.0 / reach).powi(2);
        // A few games can show any gain, and hardly any idea has one of four margins.
        let distance = elo.max(self.0 - elo).min(4.0 * self.0);
        let needed = (SAFETY * to_narrow_to(distance)).min(to_narrow_to(self.0 / 2.0));
        (needed as u64).max(games + 1).next_multiple_of(LOOK_INTERVAL.into())
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::base::random::Stream;
    use crate::math::stats::simulation;

    const MARGIN: Margin = Margin(10.0);

    /// Goes on from `results` until it is clear, or has this many games.
    fn test(elo: f64, results: &mut Results, cap: u64, stream: &mut Stream) -> Estimate {
        while (results.games() as u64) < cap && !MARGIN.is_clear(results, results.games() as u32) {
            let more = simulation::play(elo, 100, stream).pairs;
            results.pairs = std::array::from_fn(|at| results.pairs[at] + more[at]);
        }
        results.estimate()
    }

    #[test]
    fn stopping_early_keeps_the_coverage_and_the_error_rates() {
        for (elo, passes) in
            [(0.0, 0..=40), (10.0, 800..=950), (18.0, 950..=1000), (30.0, 1000..=1000)]
        {
            let run =
                |seed| test(elo, &mut Results::default(), 6000, &mut Stream::new(seed, "", 0));
            let found: Vec<Estimate> = (0..1000).into_par_iter().map(run).collect();
            let covered =
                found.iter().filter(|it| it.elo_low < Some(elo) && it.elo_high > Some(elo));
            let passed = found.iter().filter(|it| MARGIN.benefit(it) == Benefit::Helps).count();
            let covered = covered.count();
            assert!(covered >= 930 && passes.contains(&passed), "{elo}: {covered} {passed}");
        }
    }

    #[test]
    fn the_games_that_are_asked_for_usually_settle_it() {
        let is_settled = |seed| {
            let (mut results, mut stream) = (Results::default(), Stream::new(seed, "", 0));
            let first = test(5.0, &mut results, 4000, &mut stream);
            let cap = MARGIN.games_to_settle(&first, 4000);
            (MARGIN.benefit(&first) == Benefit::Undecided)
                .then(|| MARGIN.benefit(&test(5.0, &mut results, cap, &mut stream)))
        };
        let found: Vec<Benefit> = (0..300).into_par_iter().filter_map(is_settled).collect();
        let settled = found.iter().filter(|&&it| it != Benefit::Undecided).count();
        assert!(3 * settled > 2 * found.len(), "{settled} of {}", found.len());
    }
}
