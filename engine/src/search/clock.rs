//! How much of the clock to spend on a move.

use std::time::Duration;

use super::Settings;

/// One player's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until more time is added, this one included.
    pub moves_to_go: Option<u32>,
}

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Allowance {
    /// No new depth is begun after this.
    pub(super) soft: Duration,
    /// The search breaks off at this.
    pub(super) hard: Duration,
}

impl Allowance {
    pub(super) fn for_move_time(time: Duration, settings: &Settings) -> Self {
        let hard = time - overhead(settings).min(time / 4);
        Self { soft: hard, hard }
    }

    pub(super) fn for_clock(clock: &Clock, settings: &Settings) -> Self {
        /// A game without a next control is planned as if one were always this far away.
        const HORIZON: u32 = 24;
        let usable = clock.remaining.saturating_sub(overhead(settings));
        let moves = clock.moves_to_go.map_or(HORIZON, |moves| moves.clamp(1, HORIZON));
        let share = (usable / moves).saturating_add(clock.increment / 4 * 3);
        let hard = share.saturating_mul(3).min(usable / 4 * 3);
        // The depth that is under way at the soft limit takes about as long again.
        Self { soft: (share / 3 * 2).min(hard), hard }
    }
}

fn overhead(settings: &Settings) -> Duration {
    Duration::from_millis(settings.move_overhead_ms as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_overspent() {
        for remaining in [0, 1, 19, 25, 1000, u64::MAX].map(Duration::from_millis) {
            for increment in [0, 10, 60_000, u64::MAX].map(Duration::from_millis) {
                for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                    let clock = Clock { remaining, increment, moves_to_go };
                    let allowance = Allowance::for_clock(&clock, &Settings::default());
                    assert!(allowance.soft <= allowance.hard, "{clock:?}");
                    assert!(allowance.hard <= remaining / 4 * 3, "{clock:?}");
                }
            }
        }
    }
}
