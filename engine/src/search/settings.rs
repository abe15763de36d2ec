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
    /// Play out captures at the horizon
    quiescence: bool = true, Switch;
    /// There, skip captures that lose material
    exchange_pruning: bool = true, Switch;
    /// Search one more ply after a check
    check_extension: bool = true, Switch;
    /// Search one more ply at the horizon when two men are hung, pinned or trapped
    trouble_extension: bool = false, Switch;
    /// Centipawns around the last score to search first; 0 for no window
    aspiration_window: i32 = 25, Number(0..=1000);
    /// Cut off when even passing is good enough
    null_move: bool = true, Switch;
    /// Plies by which a pass is searched less deeply, at least
    null_move_reduction: i32 = 3, Number(1..=8);
    /// Search late quiet moves less deeply
    late_move_reductions: bool = true, Switch;
    /// The size of those reductions, in percent
    late_move_percent: i32 = 100, Number(10..=400);
    /// Near the horizon, trust a static score far outside the window
    futility_pruning: bool = true, Switch;
    /// How far below alpha, in centipawns a ply
    futility_margin: i32 = 100, Number(0..=2000);
    /// How far above beta, in centipawns a ply
    reverse_futility_margin: i32 = 80, Number(0..=2000);
    /// How to spend the clock: "even" or "chessmate"
    clock: Policy = Policy::Even, Clock;
    /// Milliseconds of the clock never to spend
    move_overhead_ms: i32 = 20, Number(0..=10_000);
}
