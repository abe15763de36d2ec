//! Time controls, and the clocks that keep them.

use std::time::Duration;
use std::{fmt, str::FromStr};

use counterweight::input::{Diagnostic, Result};
use counterweight::search::{Clock, Limits};

use super::MatchRunner;

/// How late a move may come by default, for the time that it takes to be heard.
const USUAL_MARGIN: Duration = Duration::from_millis(50);
const LONGEST: Duration = Duration::from_secs(1_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeControl {
    /// `0.5/move`
    PerMove(Duration),
    /// `40/60+0.1`: `time` for each period of `moves`, or for the game, and `increment` a move.
    Periods { moves: Option<u32>, time: Duration, increment: Duration },
}

impl FromStr for TimeControl {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let positive = |text: &str| duration(text).filter(|time| !time.is_zero());
        let read = || {
            if let Some(time) = text.strip_suffix("/move") {
                return positive(time).map(Self::PerMove);
            }
            let (period, increment) = text.split_once('+').unwrap_or((text, "0"));
            let (moves, time) = match period.split_once('/') {
                Some((moves, time)) => (Some(moves.trim().parse().ok().filter(|&n| n > 0)?), time),
                None => (None, period),
            };
            Some(Self::Periods { moves, time: positive(time)?, increment: duration(increment)? })
        };
        read().ok_or_else(|| {
            let cure = "write seconds as in 10+0.1, 40/60, 40/2:30+1 or 0.5/move";
            Diagnostic::new(format!("`{text}` is not a time control"), cure)
        })
    }
}

/// Seconds, or `minutes:seconds`, to the millisecond.
fn duration(text: &str) -> Option<Duration> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = f64::from(minutes.trim().parse::<u16>().ok()?) * 60.0
        + seconds.trim().parse::<f64>().ok()?;
    (0.0..=LONGEST.as_secs_f64())
        .contains(&seconds)
        .then(|| Duration::from_millis((seconds * 1e3).round() as u64))
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1e3;
        match *self {
            Self::PerMove(time) => write!(f, "{}/move", seconds(time)),
            Self::Periods { moves, time, increment } => {
                let moves = moves.map(|moves| format!("{moves}/")).unwrap_or_default();
                write!(f, "{moves}{}+{}", seconds(time), seconds(increment))
            }
        }
    }
}

crate::base::serde_as_text!(TimeControl);

/// One player's clock in one game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunningClock {
    control: TimeControl,
    remaining: Duration,
    moves_made: u32,
    /// How far it may be overstepped.
    margin: Duration,
}

impl RunningClock {
    pub(crate) fn new(control: TimeControl) -> Self {
        let (TimeControl::PerMove(remaining) | TimeControl::Periods { time: remaining, .. }) =
            control;
        Self { control, remaining, moves_made: 0, margin: USUAL_MARGIN }
    }

    /// As that `runner` would start it, and with this `margin` if one is given.
    pub(super) fn set_by(mut self, runner: Option<MatchRunner>, margin: Option<Duration>) -> Self {
        self.margin = margin.or(runner.map(|_| Duration::ZERO)).unwrap_or(self.margin);
        if runner == Some(MatchRunner::Fastchess) {
            self.remaining += self.shows().increment;
        }
        self
    }

    /// Until a move is late.
    pub(super) fn until_flag_fall(&self) -> Duration {
        self.remaining + self.margin
    }

    pub(crate) fn shows(&self) -> Clock {
        let mut clock = Clock::default();
        clock.remaining = self.remaining;
        if let TimeControl::Periods { moves, increment, .. } = self.control {
            (clock.increment, clock.moves_to_go) =
                (increment, moves.map(|moves| moves - self.moves_made % moves));
        }
        clock
    }

    /// Puts what the clock shows into `limits`.
    pub(super) fn limit(&self, limits: &mut Limits) {
        match self.control {
            TimeControl::PerMove(time) => limits.move_time = Some(time),
            TimeControl::Periods { .. } => limits.clock = Some(self.shows()),
        }
    }

    /// Charges a move that took `spent`, and says whether it came in time.
    pub(crate) fn charge(&mut self, spent: Duration) -> bool {
        let is_in_time = spent <= self.until_flag_fall();
        self.moves_made += 1;
        if let TimeControl::Periods { moves, time, increment } = self.control {
            self.remaining = self.remaining.saturating_sub(spent) + increment;
            if moves.is_some_and(|moves| self.moves_made.is_multiple_of(moves)) {
                self.remaining += time;
            }
        }
        is_in_time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_read_back() {
        for (typed, written) in
            [("40/60+0.1", "40/60+0.1"), ("2:30", "150+0"), ("0.05/move", "0.05/move")]
        {
            assert_eq!(typed.parse::<TimeControl>().unwrap().to_string(), written);
        }
        for typed in ["", "0", "-1", "0/60", "10+", "inf", "nan", "1e99", "fast"] {
            assert!(typed.parse::<TimeControl>().is_err(), "{typed}");
        }
    }

    #[test]
    fn a_clock_adds_increments_and_periods() {
        let mut clock = RunningClock::new("2/10+1".parse().unwrap());
        let mut shown = Vec::new();
        for spent in [4, 6, 11] {
            assert!(clock.charge(Duration::from_secs(spent)));
            let mut limits = Limits::default();
            clock.limit(&mut limits);
            shown.extend(limits.clock.map(|clock| (clock.remaining.as_secs(), clock.moves_to_go)));
        }
        assert_eq!(shown, [(7, Some(1)), (12, Some(2)), (2, Some(1))]);
        assert!(!clock.charge(Duration::from_secs(3)));
    }

    #[test]
    fn a_move_may_be_late_by_the_margin() {
        let longest = |runner, margin: Option<u64>| {
            let clock = RunningClock::new("1+0.5".parse().unwrap());
            clock.set_by(runner, margin.map(Duration::from_millis)).until_flag_fall().as_millis()
        };
        assert_eq!([longest(None, None), longest(None, Some(0))], [1050, 1000]);
        assert_eq!(longest(Some(MatchRunner::Cutechess), None), 1000);
        assert_eq!(longest(Some(MatchRunner::Fastchess), Some(20)), 1520);
    }
}
