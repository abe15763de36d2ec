//! The `[search]` table of a set. A setting is one line here; reading, checking and writing follow.

use std::ops::RangeInclusive;

use super::clock::Policy;

/// A setting as the reader and writer of sets see it.
pub(crate) struct Setting<'a> {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) field: Field<'a>,
}

pub(crate) enum Field<'a> {
    Switch(&'a mut bool),
    Clock(&'a mut Policy),
    Number(&'a mut i32, RangeInclusive<i32>),
}

macro_rules! settings {
    ($(#[doc = $doc:literal] $name:ident: $type:ty = $default:expr, $kind:ident $(($range:expr))?;)*) => {
        /// Margins are in centipawns, whatever the set's unit.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) struct Settings {
            $(#[doc = $doc] pub(crate) $name: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Settings {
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
    pub(super) fn in_effect(&self) -> Self {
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
}

/// The switches that change only the order of moves or the use of time, and the horizon itself.
const KEPT_WHEN_PLAIN: &[&str] = &[
    "pawn_history",
    "plain",
    "quiescence",
    "continuation_history",
    "capture_history",
    "gain_history",
    "refutation_history",
    "threat_ordering",
    "adaptive_time",
];
