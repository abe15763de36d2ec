//! The `[search]` table of a set. A setting is one row here; reading, checking and writing follow.
//!
//! A row's first value is its default in edition 1, and never changes. A later edition's default
//! goes at the end of the row, so a new search idea is `idea: bool = false, Switch, edition 2: true;`

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::edition::Edition;

/// How a player shares out its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Policy {
    Even,
    /// Twice the even share at first, falling to it by move 40.
    Chessmate,
}

/// A setting as the reader and writer of sets see it.
pub(crate) struct Setting<'a> {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) field: Field<'a>,
}

#[derive(PartialEq)]
pub(crate) enum Field<'a> {
    Switch(&'a mut bool),
    Clock(&'a mut Policy),
    Number(&'a mut i32, RangeInclusive<i32>),
}

macro_rules! settings {
    ($(
        #[doc = $doc:literal]
        $name:ident: $type:ty = $first:expr, $kind:ident $(($range:expr))?
        $(, edition $since:literal: $later:expr)*;
    )*) => {
        /// Margins are in centipawns, whatever the set's unit.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) struct Settings {
            $(#[doc = $doc] pub(crate) $name: $type,)*
        }

        impl Settings {
            /// The defaults of `edition`.
            pub(crate) fn of(edition: Edition) -> Self {
                Self { $($name: default_in(edition, $first, &[$(($since, $later)),*]),)* }
            }

            pub(crate) fn fields(&mut self) -> Vec<Setting<'_>> {
                vec![$(Setting {
                    name: stringify!($name),
                    description: $doc,
                    field: Field::$kind(&mut self.$name $(, $range)?),
                },)*]
            }
        }
    };
}

/// `changes` holds each later default, after the number of the edition that brought it.
fn default_in<T: Copy>(edition: Edition, first: T, changes: &[(u32, T)]) -> T {
    let in_force = changes.iter().filter(|(since, _)| *since <= edition.number());
    in_force.max_by_key(|(since, _)| since).map_or(first, |&(_, value)| value)
}

settings! {
    /// Megabytes for the transposition table, at most
    hash_mb: i32 = 16, Number(1..=4096);
    /// Plain alpha-beta: prune, reduce, extend and correct nothing, whatever follows
    plain: bool = false, Switch;
    /// Play out captures at the horizon
    quiescence: bool = true, Switch;
    /// There, skip captures that lose material
    exchange_pruning: bool = true, Switch;
    /// There, try two moves at most, and no even trade when far below alpha
    horizon_pruning: bool = true, Switch;
    /// How far, in centipawns
    horizon_margin: i32 = 90, Number(0..=2000);
    /// Centipawns around the last score to search first; 0 for no window
    aspiration_window: i32 = 14, Number(0..=1000);

    /// Order quiet moves by how they did after the last few moves
    continuation_history: bool = true, Switch;
    /// Order captures by how they did before
    capture_history: bool = true, Switch;
    /// Reward a quiet move for what it adds to the static score
    gain_history: bool = true, Switch;
    /// By this much for each centipawn
    gain_bonus: i32 = 12, Number(0..=100);
    /// Reward a quiet move that left the opponent without an answer
    refutation_history: bool = true, Switch;
    /// What a history learns from a cutoff, for each ply
    history_bonus: i32 = 220, Number(0..=1000);
    /// Try escapes and safe checks early, and moves into an attack late
    threat_ordering: bool = true, Switch;
    /// Order quiet moves by how they did with the same pawns on the board
    pawn_history: bool = true, Switch;
    /// Mend the static score by its past errors in positions like this one
    correction_history: bool = true, Switch;
    /// By at most this many centipawns for each of five kinds of likeness
    correction_limit: i32 = 40, Number(0..=500);

    /// Search one more ply after a check
    check_extension: bool = true, Switch;
    /// Search one more ply at the horizon when two men are hung, pinned or trapped
    trouble_extension: bool = false, Switch;
    /// Search one more ply after a move that no other comes near
    singular_extension: bool = true, Switch;
    /// From this depth on
    singular_depth: i32 = 6, Number(3..=32);
    /// How near, in eighths of a centipawn for each ply
    singular_margin: i32 = 8, Number(0..=200);
    /// Two more plies, if the others are this many centipawns further off
    double_extension_margin: i32 = 16, Number(0..=2000);

    /// Cut off when even passing is good enough
    null_move: bool = true, Switch;
    /// Plies by which a pass is searched less deeply, at least
    null_move_reduction: i32 = 3, Number(1..=8);
    /// Near the horizon, trust a static score far outside the window
    futility_pruning: bool = true, Switch;
    /// How far below alpha, in centipawns
    futility_base: i32 = 90, Number(0..=2000);
    /// And in centipawns a ply
    futility_margin: i32 = 70, Number(0..=2000);
    /// How far above beta, in centipawns a ply
    reverse_futility_margin: i32 = 65, Number(0..=2000);
    /// Near the horizon and far below alpha, try only captures
    razoring: bool = true, Switch;
    /// How far, in centipawns a ply
    razoring_margin: i32 = 220, Number(0..=2000);
    /// Skip quiet moves that come late in the order
    move_count_pruning: bool = true, Switch;
    /// After this many and the depth squared, or half as many if the score is not improving
    move_count_base: i32 = 4, Number(0..=200);
    /// Skip quiet moves that have a bad history
    history_pruning: bool = true, Switch;
    /// How bad, for each ply
    history_pruning_margin: i32 = 3500, Number(0..=60_000);
    /// Skip moves that lose material in the exchange
    exchange_move_pruning: bool = true, Switch;
    /// How much for a quiet move, in centipawns times the depth squared
    quiet_exchange_margin: i32 = 20, Number(0..=1000);
    /// How much for a capture, in centipawns a ply
    noisy_exchange_margin: i32 = 90, Number(0..=1000);

    /// Search a ply less where the table has no move
    internal_reductions: bool = true, Switch;
    /// From this depth on
    internal_reduction_depth: i32 = 4, Number(2..=32);
    /// Search late moves less deeply
    late_move_reductions: bool = true, Switch;
    /// The size of those reductions, in percent
    late_move_percent: i32 = 100, Number(10..=400);
    /// Hundredths of a ply more where a cutoff is expected
    reduction_at_cut_nodes: i32 = 130, Number(0..=400);
    /// More where the score is not improving
    reduction_unless_improving: i32 = 60, Number(0..=400);
    /// More where the table's move is a capture
    reduction_after_capture: i32 = 80, Number(0..=400);
    /// More where the moves before were cut off at once
    reduction_after_cutoffs: i32 = 70, Number(0..=400);
    /// More for a bad history, and less for a good one
    reduction_by_history: i32 = 150, Number(0..=1000);
    /// Less on a line that has been the best
    relief_on_best_line: i32 = 100, Number(0..=400);
    /// Less for a check
    relief_for_checks: i32 = 80, Number(0..=400);

    /// How to spend the clock: "even" or "chessmate"
    clock: Policy = Policy::Even, Clock;
    /// The percentage of a move's even share after which no new depth is begun
    time_percent: i32 = 70, Number(10..=300);
    /// Think longer when the best move changes, its score falls or its rivals are hard to refute
    adaptive_time: bool = true, Switch;
    /// Milliseconds of the clock never to spend
    move_overhead_ms: i32 = 20, Number(0..=10_000);
}

impl Settings {
    /// These settings, with all that `plain` overrules.
    pub(crate) fn in_effect(&self) -> Self {
        let mut settings = self.clone();
        if self.plain {
            for setting in settings.fields() {
                if let Field::Switch(switch) = setting.field {
                    *switch &= KEPT_WHEN_PLAIN.contains(&setting.name);
                }
            }
        }
        settings
    }

    /// The names of the settings whose values in effect differ from those of `other`.
    pub(crate) fn differences(&self, other: &Self) -> Vec<&'static str> {
        let matters = |name| !(self.plain && other.plain) || KEPT_WHEN_PLAIN.contains(&name);
        let (mut ours, mut theirs) = (self.in_effect(), other.in_effect());
        let pairs = ours.fields().into_iter().zip(theirs.fields());
        pairs
            .filter(|(ours, theirs)| ours.field != theirs.field && matters(ours.name))
            .map(|(ours, _)| ours.name)
            .collect()
    }
}

/// The settings that plain search still obeys: the table's size, quiescence search, the aspiration
/// window, move ordering and time management.
const KEPT_WHEN_PLAIN: &[&str] = &[
    "hash_mb",
    "plain",
    "quiescence",
    "aspiration_window",
    "continuation_history",
    "capture_history",
    "gain_history",
    "gain_bonus",
    "refutation_history",
    "history_bonus",
    "threat_ordering",
    "pawn_history",
    "clock",
    "time_percent",
    "adaptive_time",
    "move_overhead_ms",
];

#[cfg(test)]
mod tests {
    use super::*;

    settings! {
        /// The same in every edition
        steady: i32 = 7, Number(0..=9);
        /// New in edition 2
        idea: bool = false, Switch, edition 2: true;
        /// Changed twice, the second time in an edition to come
        margin: i32 = 10, Number(0..=99), edition 2: 20, edition 99: 30;
    }

    #[test]
    fn a_row_gives_each_edition_its_own_default() {
        assert_eq!(Settings::of(Edition::FIRST), Settings { steady: 7, idea: false, margin: 10 });
        let mut second = Settings::of("2".parse().unwrap());
        assert_eq!(second, Settings { steady: 7, idea: true, margin: 20 });
        assert!(second.fields()[2].field == Field::Number(&mut 20, 0..=99));
    }
}
