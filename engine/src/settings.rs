//! The `[search]` table of a set. A setting is one row here; reading, checking and writing follow.
//!
//! A row's first value is its default in edition 1, and never changes. A later edition's default
//! goes at the end of the row. A new search idea is thus:
//!
//! ```text
//! idea: bool = false, Switch, new in 2, edition 2: true;
//! ```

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
    /// The number of the edition that added it.
    pub(crate) first_edition: u32,
    pub(crate) field: Field<'a>,
}

#[derive(PartialEq)]
pub(crate) enum Field<'a> {
    Switch(&'a mut bool),
    Clock(&'a mut Policy),
    Number(&'a mut i32, RangeInclusive<i32>),
}

impl Field<'_> {
    /// `other` is the same setting, of another set.
    pub(crate) fn copy_from(&mut self, other: &Field<'_>) {
        match (self, other) {
            (Self::Switch(own), Field::Switch(other)) => **own = **other,
            (Self::Clock(own), Field::Clock(other)) => **own = **other,
            (Self::Number(own, _), Field::Number(other, _)) => **own = **other,
            _ => unreachable!("a setting has one type"),
        }
    }
}

macro_rules! settings {
    ($(
        #[doc = $doc:literal]
        $name:ident: $type:ty = $first:expr, $kind:ident $(($range:expr))?
        $(, new in $first_edition:literal)? $(, edition $since:literal: $later:expr)*;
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
                    first_edition: 1_u32 $(.max($first_edition))?,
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
    /// The largest size of the transposition table, in megabytes
    hash_mb: i32 = 16, Number(1..=4096);
    /// Plain alpha-beta: no pruning, reductions, extensions or correction history
    plain: bool = false, Switch;
    /// Search like that once the mating routine applies, whose slow gains and zugzwangs pruning would miss
    plain_mating: bool = false, Switch, new in 2, edition 2: true;
    /// Quiescence search: play out captures at the leaves
    quiescence: bool = true, Switch;
    /// SEE pruning in quiescence search: skip captures that lose material
    exchange_pruning: bool = true, Switch;
    /// In quiescence search, try two moves at most, and no even trade when far below alpha
    horizon_pruning: bool = true, Switch;
    /// How far below alpha that is, in centipawns: a delta pruning margin
    horizon_margin: i32 = 90, Number(0..=2000), edition 2: 107;
    /// Stand pat on a table entry's score, where its bound contradicts the static evaluation
    stand_pat_by_table: bool = false, Switch, new in 2, edition 2: true;
    /// Half the width of the first aspiration window, in centipawns; 0 for none
    aspiration_window: i32 = 14, Number(0..=1000), edition 2: 15;
    /// Score at least a draw where one move would repeat a position
    upcoming_repetition: bool = false, Switch, new in 2, edition 2: true;
    /// Shrink the static evaluation by up to half as the fifty-move counter runs out
    fifty_move_damping: bool = false, Switch, new in 2, edition 2: true;

    /// Continuation history: order quiet moves by how they did after the last two moves
    continuation_history: bool = true, Switch;
    /// Update it by how a reduced move does when it is searched again
    research_history: bool = false, Switch, new in 2, edition 2: true;
    /// Try first the quiet move that last caused a cutoff at this ply
    killer_moves: bool = true, Switch, new in 2, edition 2: false;
    /// Capture history: order captures by how they did before
    capture_history: bool = true, Switch;
    /// Update a quiet move's history by what it adds to the static evaluation
    gain_history: bool = true, Switch;
    /// The size of that update, per centipawn gained
    gain_bonus: i32 = 12, Number(0..=100), edition 2: 9;
    /// Give a history bonus to a quiet move after which the opponent fails low
    refutation_history: bool = true, Switch;
    /// The size of that bonus, in percent of a cutoff's
    refutation_percent: i32 = 100, Number(0..=180), new in 2, edition 2: 150;
    /// The history bonus for a beta cutoff, per ply of depth
    history_bonus: i32 = 220, Number(0..=1000), edition 2: 302;
    /// The history malus of the moves that were tried before a cutoff, in percent of the bonus
    history_malus_percent: i32 = 100, Number(0..=300), new in 2, edition 2: 129;
    /// Give the bonus of one more ply for a cutoff that the static evaluation did not foresee
    surprise_history: bool = false, Switch, new in 2, edition 2: true;
    /// The percentage of the butterfly history that is forgotten before each search
    history_decay: i32 = 0, Number(0..=100), new in 2, edition 2: 20;
    /// Order escapes and safe checks early, and moves into an attack late
    threat_ordering: bool = true, Switch;
    /// Pawn history: order quiet moves by how they did in the same pawn structure
    pawn_history: bool = true, Switch;
    /// Correction history: adjust the static evaluation by its errors in similar positions
    correction_history: bool = true, Switch;
    /// Keep a sixth correction table, by the last move and what it took
    last_move_correction: bool = false, Switch, new in 2, edition 2: true;
    /// The most that each correction table adds, in centipawns
    correction_limit: i32 = 40, Number(0..=500), edition 2: 44;
    /// How fast they learn, in eighths per centipawn of error and ply of depth
    correction_rate: i32 = 16, Number(0..=200), new in 2, edition 2: 27;

    /// Check extension: search one more ply after a check
    check_extension: bool = true, Switch;
    /// Threat extension: one more ply at a leaf if the mover has two hanging, pinned or trapped pieces
    trouble_extension: bool = false, Switch;
    /// Singular extension: one more ply for a hash move that no other move comes near
    singular_extension: bool = true, Switch;
    /// The least depth for a singular extension
    singular_depth: i32 = 6, Number(3..=32);
    /// The singular margin, in eighths of a centipawn per ply of depth
    singular_margin: i32 = 8, Number(0..=200), edition 2: 11;
    /// What is added to the singular margin at a former PV node
    singular_margin_on_best_line: i32 = 0, Number(0..=200), new in 2, edition 2: 5;
    /// Extend by two plies if the other moves fall this many centipawns further short
    double_extension_margin: i32 = 16, Number(0..=2000), edition 2: 18;
    /// And by three, for a quiet move, if they fall this many short; 0 for never
    triple_extension_margin: i32 = 0, Number(0..=2000), new in 2, edition 2: 81;
    /// After a double extension, search the other moves a ply deeper too
    singular_deepening: bool = false, Switch, new in 2, edition 2: true;
    /// Give back a ply to a much reduced move that turns out to gain
    hindsight_extension: bool = false, Switch, new in 2, edition 2: true;

    /// Null move pruning
    null_move: bool = true, Switch;
    /// The null move's least reduction, in plies
    null_move_reduction: i32 = 3, Number(1..=8), edition 2: 4;
    /// It is reduced by one more ply for each this many plies of depth
    null_move_depth_step: i32 = 3, Number(1..=32), new in 2, edition 2: 4;
    /// Try a null move at expected all nodes too, and not just at cut nodes
    null_move_at_all_nodes: bool = true, Switch, new in 2, edition 2: false;
    /// How far above beta the static evaluation must be for a null move, in centipawns
    null_move_margin: i32 = -30, Number(-1000..=1000), new in 2, edition 2: 45;
    /// It is reduced by one more ply, up to three, for each lead of this many centipawns over beta
    null_move_lead: i32 = 140, Number(20..=2000), new in 2, edition 2: 88;
    /// Futility pruning and reverse futility pruning
    futility_pruning: bool = true, Switch;
    /// The constant part of the futility margin, in centipawns
    futility_base: i32 = 90, Number(0..=2000), edition 2: 77;
    /// The rest of the futility margin, in centipawns per ply of depth
    futility_margin: i32 = 70, Number(0..=2000), edition 2: 51;
    /// What 16,384 of history score adds to the margin of a single quiet move; 0 for no such test
    futility_by_history: i32 = 0, Number(0..=2000), new in 2, edition 2: 161;
    /// The reverse futility margin, in centipawns per ply of depth
    reverse_futility_margin: i32 = 65, Number(0..=2000), edition 2: 85;
    /// It is this much less if the opponent's move lowered its evaluation, and else this much more
    worsening_margin: i32 = 0, Number(0..=2000), new in 2, edition 2: 16;
    /// How much of the lead over beta a reverse futility cutoff returns, in percent
    reverse_futility_percent: i32 = 50, Number(0..=100), new in 2, edition 2: 38;
    /// Use reverse futility pruning at former PV nodes too
    reverse_futility_on_best_line: bool = true, Switch, new in 2, edition 2: false;
    /// Count a node as improving whenever its static evaluation reaches beta
    improving_at_beta: bool = false, Switch, new in 2, edition 2: true;
    /// Razoring: at low depth and far below alpha, try quiescence search alone
    razoring: bool = true, Switch;
    /// The razoring margin, in centipawns per ply of depth
    razoring_margin: i32 = 220, Number(0..=2000), edition 2: 254;
    /// Late move pruning: skip quiet moves that come late in the order
    move_count_pruning: bool = true, Switch;
    /// It starts after this many moves plus depth squared, or half as many if not improving
    move_count_base: i32 = 4, Number(0..=200), edition 2: 5;
    /// What depth squared counts for in that, in percent
    move_count_percent: i32 = 100, Number(10..=1000), new in 2, edition 2: 82;
    /// History pruning: skip quiet moves that have a bad history score
    history_pruning: bool = true, Switch;
    /// How far below 0 that score must be, per ply of depth
    history_pruning_margin: i32 = 3500, Number(0..=60_000), edition 2: 5186;
    /// Spare a quiet check that loses no material from futility, late move and history pruning
    spare_checks: bool = false, Switch, new in 2, edition 2: true;
    /// SEE pruning in the main search: skip moves that lose material
    exchange_move_pruning: bool = true, Switch;
    /// The SEE margin for a quiet move, in centipawns times depth squared
    quiet_exchange_margin: i32 = 20, Number(0..=1000), edition 2: 15;
    /// The SEE margin for a capture or promotion, in centipawns per ply of depth
    noisy_exchange_margin: i32 = 90, Number(0..=1000);

    /// Internal iterative reductions: search a ply less where there is no hash move
    internal_reductions: bool = true, Switch;
    /// The least depth for an internal iterative reduction
    internal_reduction_depth: i32 = 4, Number(2..=32);
    /// Reduce so at expected all nodes too
    internal_reductions_at_all_nodes: bool = true, Switch, new in 2, edition 2: false;
    /// Late move reductions (LMR)
    late_move_reductions: bool = true, Switch;
    /// The size of the base reduction, in percent
    late_move_percent: i32 = 100, Number(10..=400), edition 2: 82;
    /// The part of it that grows with neither depth nor move number, in hundredths of a ply
    late_move_base: i32 = 75, Number(0..=400), new in 2, edition 2: 88;
    /// Reduce the second move at PV nodes and expected all nodes too, and not just at cut nodes
    second_move_reduction: bool = true, Switch, new in 2, edition 2: false;
    /// Search again a ply deeper if a reduced move beats the best by this much; 0 for never
    deeper_search_margin: i32 = 0, Number(0..=2000), new in 2, edition 2: 42;
    /// Search the other moves a ply less once one has raised alpha
    alpha_reduction: bool = false, Switch, new in 2, edition 2: true;
    /// More reduction at an expected cut node, in hundredths of a ply
    reduction_at_cut_nodes: i32 = 130, Number(0..=400), edition 2: 144;
    /// More reduction when not improving, in hundredths of a ply
    reduction_unless_improving: i32 = 60, Number(0..=400), edition 2: 80;
    /// More reduction of a quiet move when the hash move is a capture, in hundredths of a ply
    reduction_after_capture: i32 = 80, Number(0..=400), edition 2: 84;
    /// More reduction after three cutoffs at the next ply, in hundredths of a ply
    reduction_after_cutoffs: i32 = 70, Number(0..=400), edition 2: 121;
    /// More reduction at a former PV node that failed low, in hundredths of a ply
    reduction_after_fail_low: i32 = 0, Number(0..=400), new in 2, edition 2: 94;
    /// More reduction of an evasion from check, in hundredths of a ply
    reduction_in_check: i32 = 0, Number(0..=400), new in 2, edition 2: 61;
    /// Less reduction per 16,384 of history score, in hundredths of a ply
    reduction_by_history: i32 = 150, Number(0..=1000), edition 2: 152;
    /// What is added to `reduction_by_history` for a capture or promotion
    reduction_by_capture_history: i32 = 0, Number(0..=1000), new in 2, edition 2: 115;
    /// Less reduction at a node that is or was a PV node, in hundredths of a ply
    relief_on_best_line: i32 = 100, Number(0..=400), edition 2: 92;
    /// Less reduction again at a node that is a PV node now, in hundredths of a ply
    relief_at_pv_nodes: i32 = 0, Number(0..=400), new in 2, edition 2: 87;
    /// Less reduction of a move that gives check, in hundredths of a ply
    relief_for_checks: i32 = 80, Number(0..=400), edition 2: 78;
    /// Less reduction of a move to within two squares of the enemy king, by a side with a queen
    relief_near_king: i32 = 0, Number(0..=400), new in 2, edition 2: 57;

    /// The time management policy: "even" or "chessmate"
    clock: Policy = Policy::Even, Clock;
    /// The soft time limit, after which no iteration starts, in percent of a move's share
    time_percent: i32 = 70, Number(10..=300);
    /// Think longer when the best move changes, its score falls or other moves take many nodes
    adaptive_time: bool = true, Switch;
    /// How strongly it follows those signs, in percent
    time_sensitivity: i32 = 100, Number(0..=200), new in 2, edition 2: 174;
    /// The percentage of time that is added for each recent change of the best move
    time_per_change: i32 = 0, Number(0..=100), new in 2, edition 2: 19;
    /// Move overhead: milliseconds of the clock never to spend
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
    "killer_moves",
    "capture_history",
    "gain_history",
    "gain_bonus",
    "refutation_history",
    "refutation_percent",
    "history_bonus",
    "history_malus_percent",
    "surprise_history",
    "history_decay",
    "threat_ordering",
    "pawn_history",
    "clock",
    "time_percent",
    "adaptive_time",
    "time_sensitivity",
    "time_per_change",
    "move_overhead_ms",
];

#[cfg(test)]
mod tests {
    use super::*;

    settings! {
        /// The same in every edition
        steady: i32 = 7, Number(0..=9);
        /// New in edition 2
        idea: bool = false, Switch, new in 2, edition 2: true;
        /// Changed twice, the second time in an edition to come
        margin: i32 = 10, Number(0..=99), edition 2: 20, edition 99: 30;
    }

    #[test]
    fn a_row_gives_each_edition_its_own_default() {
        assert_eq!(Settings::of(Edition::FIRST), Settings { steady: 7, idea: false, margin: 10 });
        let mut second = Settings::of("2".parse().unwrap());
        assert_eq!(second, Settings { steady: 7, idea: true, margin: 20 });
        assert_eq!([0, 1].map(|at| second.fields()[at].first_edition), [1, 2]);
        assert!(second.fields()[2].field == Field::Number(&mut 20, 0..=99));
    }
}
