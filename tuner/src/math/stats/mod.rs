//! Statistics of game results: pure functions that know nothing of files or the command line.

mod anchor;
mod elo;
mod factorial;
mod likelihood;
mod margin;
pub(crate) mod peak;
mod ratings;
mod regression;
mod replicates;
mod response;
pub(crate) mod significance;
#[cfg(test)]
mod simulation;
mod sprt;
pub(crate) mod spsa;

pub(crate) use anchor::Anchor;
pub(crate) use elo::{Estimate, Results};
pub(crate) use factorial::Factorial;
pub(crate) use margin::{Benefit, Margin};
pub(crate) use ratings::{HeadToHead, Rated, Ratings};
pub(crate) use regression::Trial;
pub(crate) use replicates::Replicates;
pub(crate) use response::{Axis, Best, Response};
pub(crate) use sprt::{Bounds, ErrorRate, Model, Sprt, Verdict};

/// Half the width of a 95% interval, in standard deviations.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// Normalized Elo for each standard deviation of a game's score.
pub(crate) const NELO_SCALE: f64 = 800.0 / std::f64::consts::LN_10;

/// The Elo difference at which the expected score is `score`. There is none for 0 or 1.
fn elo_of(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

fn score_at(elo: f64) -> f64 {
    1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
}
