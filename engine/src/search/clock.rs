//! Time management: how much of the clock to spend on a move.

use std::time::Duration;

use super::Limits;
use crate::chess::Position;
use crate::settings::{Policy, Settings};

/// ChessMate expects a control after each this many moves.
const CHESSMATE_PERIOD: u32 = 40;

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
pub(crate) struct TimeLimits {
    /// No new iteration is begun after this.
    soft: Duration,
    /// The search breaks off at this.
    pub(crate) hard: Duration,
    /// Whether the soft limit follows the search's [`Stability`].
    adapts: bool,
}

/// How stable the best move and its score are from one iteration to the next.
#[derive(Default)]
pub(crate) struct Stability {
    /// The depths in a row that chose it.
    steady_depths: i32,
    /// How often it has changed over the last few depths, in hundredths.
    changes: i32,
    /// The centipawns that its score has lost over the last few depths.
    fall: i32,
    /// The percentage of the nodes that went to it, over the last few depths. It is high when the
    /// other moves are easily refuted.
    share_of_nodes: i32,
}

impl Stability {
    /// Takes in one finished depth.
    pub(crate) fn observe(&mut self, is_same_move: bool, fall: i32, share_of_nodes: i32) {
        self.steady_depths = if is_same_move { self.steady_depths + 1 } else { 0 };
        self.changes = self.changes * 3 / 4 + 100 * i32::from(!is_same_move);
        self.fall = self.fall / 2 + fall.clamp(-100, 100);
        self.share_of_nodes = (self.share_of_nodes + share_of_nodes) / 2;
    }

    /// The percentage of the usual time that the move deserves.
    pub(crate) fn percent(&self, settings: &Settings) -> u32 {
        const USUAL_CHANGES: i32 = 50;
        let factor = |more: i32| 100 + more * settings.time_sensitivity / 100;
        let by_move = factor(35 - 7 * self.steady_depths.min(7))
            + (self.changes - USUAL_CHANGES) * settings.time_per_change / 100;
        let by_score = factor(self.fall.clamp(-15, 50));
        let by_nodes = factor(90 - self.share_of_nodes * 13 / 10);
        (by_move * by_score * by_nodes / 10_000) as u32
    }
}

impl TimeLimits {
    /// For a move in `position`, if the limits have a clock or a time.
    pub(crate) fn of(limits: &Limits, position: &Position, settings: &Settings) -> Option<Self> {
        let played = u32::from(position.move_number()) - 1;
        let by_clock = limits.clock.map(|clock| Self::for_clock(&clock, played, settings));
        let by_move = limits.move_time.map(|time| Self::for_move_time(time, played, settings));
        by_clock.into_iter().chain(by_move).min_by_key(|time_limits| time_limits.hard)
    }

    /// For a move that deserves this `percent` of the usual time.
    pub(crate) fn soft_given(&self, percent: u32) -> Duration {
        if self.adapts { (self.soft / 100).saturating_mul(percent) } else { self.soft }
    }

    fn for_move_time(time: Duration, played: u32, settings: &Settings) -> Self {
        let mut hard = time - overhead(settings).min(time / 4);
        if settings.clock == Policy::Chessmate {
            // As if it had had this time for each move of the period, but never more on one move.
            let mut bank =
                Clock { remaining: time.saturating_mul(CHESSMATE_PERIOD), ..Clock::default() };
            for earlier in played - played % CHESSMATE_PERIOD..played {
                bank.remaining -= chessmate_share(&bank, earlier).min(time);
            }
            hard = hard.min(chessmate_share(&bank, played));
        }
        Self { soft: hard, hard, adapts: false }
    }

    fn for_clock(clock: &Clock, played: u32, settings: &Settings) -> Self {
        /// A game without a next control is planned as if one were always this far away.
        const MOVES_AHEAD: u32 = 20;
        let usable = clock.remaining.saturating_sub(overhead(settings));
        if settings.clock == Policy::Chessmate {
            let hard = chessmate_share(clock, played).min(usable / 4 * 3);
            return Self { soft: hard, hard, adapts: false };
        }
        let moves = clock.moves_to_go.map_or(MOVES_AHEAD, |moves| moves.clamp(1, MOVES_AHEAD));
        let share = (usable / moves).saturating_add(clock.increment / 4 * 3);
        let hard = share.saturating_mul(4).min(usable / 4 * 3);
        let soft = (share / 100).saturating_mul(settings.time_percent as u32).min(hard);
        Self { soft, hard, adapts: settings.adaptive_time }
    }
}

fn chessmate_share(clock: &Clock, played: u32) -> Duration {
    let to_control = clock.moves_to_go.unwrap_or(CHESSMATE_PERIOD - played % CHESSMATE_PERIOD);
    let fortieths = 2 * CHESSMATE_PERIOD - played.min(CHESSMATE_PERIOD);
    (clock.remaining / to_control.saturating_add(4) / CHESSMATE_PERIOD * fortieths)
        .saturating_add(clock.increment)
}

fn overhead(settings: &Settings) -> Duration {
    Duration::from_millis(settings.move_overhead_ms as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edition::Edition;

    #[test]
    fn no_clock_is_overspent() {
        for remaining in [0, 1, 19, 25, 1000, u64::MAX].map(Duration::from_millis) {
            for increment in [0, 10, 60_000, u64::MAX].map(Duration::from_millis) {
                for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                    let clock = Clock { remaining, increment, moves_to_go };
                    for settings in [Settings::of(Edition::NEWEST), chessmate()] {
                        let time_limits = TimeLimits::for_clock(&clock, 0, &settings);
                        assert!(time_limits.soft <= time_limits.hard, "{clock:?}");
                        assert!(time_limits.hard <= remaining / 4 * 3, "{clock:?}");
                        assert!(
                            TimeLimits::for_move_time(remaining, 39, &settings).hard <= remaining
                        );
                    }
                }
            }
        }
    }

    fn chessmate() -> Settings {
        Settings { clock: Policy::Chessmate, ..Settings::of(Edition::NEWEST) }
    }

    #[test]
    fn chessmate_spends_more_early_and_plans_for_a_control() {
        let remaining = Duration::from_secs(88);
        for (played, moves_to_go, increment, millis) in
            [(0, None, 0, 4000), (20, None, 0, 5500), (76, None, 0, 11_000), (60, Some(7), 1, 9000)]
        {
            let clock = Clock { remaining, increment: Duration::from_secs(increment), moves_to_go };
            let spent = TimeLimits::for_clock(&clock, played, &chessmate()).hard;
            assert_eq!((spent.as_secs_f64() * 1e3).round(), f64::from(millis), "after {played}");
        }
    }
}
