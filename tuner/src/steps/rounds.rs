//! What `improve` and `discover` share: rounds in which a challenger is tested against a champion.

use counterweight::input::Diagnostic;

use crate::base::fault::Fault;
use crate::base::words::plural;
use crate::math::stats::Verdict;
use crate::training::FitOptions;
use crate::view::short_elo;
use crate::work::files::part_name;
use crate::work::tally::Rating;
use crate::work::{GameOptions, Rehearsal};

/// The names of the sets, within the step.
pub(super) const CHAMPION: &str = "champion";
pub(super) const CHALLENGER: &str = "challenger";
pub(super) const START: &str = "start";
/// The heading of their options.
pub(super) const ROUNDS: &str = "Rounds";
const MOST_ROUNDS: u32 = 99;

pub(super) fn check(rounds: Option<u32>, window: Option<u32>) -> Result<(), Fault> {
    Fault::unless_within("rounds", rounds, 1..=MOST_ROUNDS)?;
    Fault::unless_within("window", window, 1..=MOST_ROUNDS)
}

/// Warns if the same sets would play the same games in several parts.
pub(super) fn check_openings(games: &GameOptions, rehearsal: &mut Rehearsal<'_>) {
    if games.book.is_some() && games.random_plies.unwrap_or(0) == 0 && games.tc.is_none() {
        rehearsal.warn(&Diagnostic::new(
            "the rounds and the last match share the book's openings, so they may repeat each \
             other's games and overstate the gain",
            "add --random-plies 2, unless the book is large and shuffled",
        ));
    }
}

/// `fits`, with the self-play of the `window` of rounds that ends with this `round`. The latest games
/// come first, since a large fit takes its first steps on the start of its data.
pub(super) fn with_selfplay(fits: &FitOptions, round: u32, window: Option<u32>) -> FitOptions {
    let first = round.saturating_sub(window.unwrap_or_default()) + 1;
    let logs = (first..=round).rev().map(|round| part_name(round, "selfplay").into());
    let mut fits = fits.clone();
    fits.data.splice(..0, logs);
    fits
}

/// How a challenger did in its test of this many `games`.
pub(super) fn score(rating: &Rating, games: u64) -> String {
    let (elo, games) = (short_elo(&rating.estimate), plural(games, "game"));
    format!("{elo} Elo in {games}: {}", fate(rating.verdict()))
}

pub(super) fn fate(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::H1) => "passed",
        Some(Verdict::H0) => "failed",
        Some(Verdict::Undecided) => "undecided",
        None => "not tested",
    }
}
