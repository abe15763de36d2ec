//! How much a fit will have to read, from a glance at its files.

use std::iter::Sum;
use std::path::Path;

use crate::base::input;
use crate::games::formats::labelled::table;
use crate::games::formats::{Format, features};
use crate::games::parquet;

/// In a typical game, and the share of those that is quiet.
const PLIES: f64 = 130.0;
const QUIET: f64 = 0.7;
const BYTES_IN_BULLETFORMAT: f64 = 32.0;
const BYTES_IN_VIRIFORMAT: f64 = 4.3;

/// The seconds that it takes to read one: a position from its FEN, a move of a log or of PGN, and a
/// feature from its name.
const FEN: f64 = 1e-6;
const LOGGED_MOVE: f64 = 0.4e-6;
const WRITTEN_MOVE: f64 = 1e-6;
const NAMED_FEATURE: f64 = 0.25e-6;
/// A Parquet file of features has about this many of them for each byte.
const FEATURES_PER_BYTE: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub(crate) struct Workload {
    pub(crate) positions: f64,
    /// Those of all positions, if the files give them.
    pub(super) features: f64,
    /// On one thread.
    pub(super) reading_seconds: f64,
}

impl Workload {
    pub(crate) fn of_games(games: f64) -> Self {
        Self::of_moves(PLIES * games, LOGGED_MOVE)
    }

    /// Of games or labelled positions. A file that cannot be read has none: the fit will say why.
    pub(crate) fn of_data(path: &Path) -> Self {
        let rows = || parquet::row_count(path).unwrap_or_default() as f64;
        let ((sample, times), format) = (input::sample(path).unwrap_or_default(), Format::of(path));
        let bytes = times * sample.len() as f64;
        match format {
            Ok(Format::Log) if table::has_positions(path) == Ok(true) => Self::of_positions(rows()),
            Ok(Format::Log) => Self::of_games(rows()),
            Ok(Format::Bulletformat) => Self::of_positions(bytes / BYTES_IN_BULLETFORMAT),
            Ok(Format::Viriformat) => Self::of_moves(bytes / BYTES_IN_VIRIFORMAT, LOGGED_MOVE),
            Ok(Format::Positions) => {
                let ranks = sample.iter().filter(|&&byte| byte == b'/').count();
                Self::of_positions(times * ranks as f64 / 7.0)
            }
            Ok(Format::Pgn | Format::Chx | Format::Rogers) => {
                Self::of_moves(times * moves_in(&sample), WRITTEN_MOVE)
            }
            Ok(Format::Polyglot) | Err(_) => Self::default(),
        }
    }

    pub(crate) fn of_features(path: &Path) -> Self {
        let (sample, times) = input::sample(path).unwrap_or_default();
        let (positions, features) = match parquet::is_parquet(path) {
            true => {
                let rows = parquet::row_count(path).unwrap_or_default() as f64;
                (rows, FEATURES_PER_BYTE * times * sample.len() as f64)
            }
            false => {
                let text = String::from_utf8_lossy(&sample);
                let rows = text.lines().filter(|line| !features::is_declaration(line)).count();
                (times * rows as f64, times * text.matches(':').count() as f64)
            }
        };
        Self { positions, features, reading_seconds: FEN * positions + NAMED_FEATURE * features }
    }

    /// The part that `--share` keeps. The rest is still read.
    pub(crate) fn share(self, share: f64) -> Self {
        Self { positions: share * self.positions, features: share * self.features, ..self }
    }

    fn of_positions(positions: f64) -> Self {
        Self { positions, features: 0.0, reading_seconds: FEN * positions }
    }

    fn of_moves(moves: f64, seconds_each: f64) -> Self {
        Self { positions: QUIET * moves, features: 0.0, reading_seconds: seconds_each * moves }
    }
}

impl Sum for Workload {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            positions: sum.positions + part.positions,
            features: sum.features + part.features,
            reading_seconds: sum.reading_seconds + part.reading_seconds,
        })
    }
}

/// The squares that are named outside tags and comments. A move names about one.
fn moves_in(text: &[u8]) -> f64 {
    let (mut depth, mut squares) = (0_u32, 0);
    for &[letter, digit] in text.array_windows() {
        depth += u32::from(matches!(letter, b'{' | b'[' | b'('));
        depth = depth.saturating_sub(matches!(letter, b'}' | b']' | b')').into());
        squares += u32::from(depth == 0 && matches!((letter, digit), (b'a'..=b'h', b'1'..=b'8')));
    }
    squares.into()
}
