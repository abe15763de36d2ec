//! The few operations that every expression is compiled to. Each gives 64 bits: a bitboard, a signed
//! number, or a condition, which is all ones or all zeros.

use cozy_chess::{get_between_rays, get_bishop_moves, get_rook_moves};

use super::fact::Fact;
use crate::chess::geometry::{Geometry, distance, taxicab};
use crate::chess::{BitBoard, Color, Square};

/// The index of the operation that writes it.
pub(super) type Register = u16;
/// A power of two, so that the interpreter needs no bounds checks.
pub(super) const MOST_OPERATIONS: usize = 1 << 14;

/// The distance to no square at all, which is longer than any real one.
pub(super) const NO_DISTANCE: u64 = 8;
pub(super) const NO_MANHATTAN: u64 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Constant(u64),
    Fact(Fact, Color),
    /// Each of the squares in this register in turn.
    Here(Register),
    /// An operator with one operand has it twice.
    Apply(Operator, [Register; 2]),
}

/// Those that a processor has an instruction for, and calls for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Not,
    /// The condition that some bit is set.
    Any,
    Count,
    /// The index of the lowest square, or 64.
    First,
    FlipRanks,
    And,
    Or,
    Xor,
    Without,
    ShiftUp,
    ShiftDown,
    Add,
    Subtract,
    Multiply,
    /// Toward zero. The divisor is never 0.
    Divide,
    Min,
    Max,
    Less,
    Call(Routine),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Routine {
    /// From the first squares, with the second in the way.
    BishopMoves,
    RookMoves,
    Between,
    Distance,
    Manhattan,
    FlipFiles,
}

impl Operator {
    /// Numbers never really wrap, since the compiler refuses any that could.
    #[inline(always)]
    pub(super) fn apply(self, left: u64, right: u64) -> u64 {
        let truth = |holds: bool| u64::from(holds).wrapping_neg();
        let (signed_left, signed_right) = (left.cast_signed(), right.cast_signed());
        match self {
            Self::Not => !left,
            Self::Any => truth(left != 0),
            Self::Count => left.count_ones().into(),
            Self::First => left.trailing_zeros().into(),
            Self::FlipRanks => left.swap_bytes(),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Without => left & !right,
            Self::ShiftUp => left.wrapping_shl(right as u32),
            Self::ShiftDown => left.wrapping_shr(right as u32),
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => signed_left.checked_div(signed_right).unwrap_or(0).cast_unsigned(),
            Self::Min => signed_left.min(signed_right).cast_unsigned(),
            Self::Max => signed_left.max(signed_right).cast_unsigned(),
            Self::Less => truth(signed_left < signed_right),
            Self::Call(routine) => routine.function()(left, right),
        }
    }

    pub(super) fn is_commutative(self) -> bool {
        use Operator::{Add, And, Max, Min, Multiply, Or, Xor};
        matches!(self, And | Or | Xor | Add | Multiply | Min | Max)
    }
}

impl Routine {
    /// The interpreter and the native code call the same one.
    #[inline(always)]
    pub(super) fn function(self) -> extern "C" fn(u64, u64) -> u64 {
        match self {
            Self::BishopMoves => bishop_moves,
            Self::RookMoves => rook_moves,
            Self::Between => between,
            Self::Distance => least_distance,
            Self::Manhattan => least_manhattan,
            Self::FlipFiles => flip_files,
        }
    }
}

extern "C" fn bishop_moves(from: u64, blockers: u64) -> u64 {
    BitBoard(from).squares().fold(0, |all, it| all | get_bishop_moves(it, BitBoard(blockers)).0)
}

extern "C" fn rook_moves(from: u64, blockers: u64) -> u64 {
    BitBoard(from).squares().fold(0, |all, it| all | get_rook_moves(it, BitBoard(blockers)).0)
}

extern "C" fn between(from: u64, to: u64) -> u64 {
    pairs(from, to).fold(0, |all, (from, to)| all | get_between_rays(from, to).0)
}

extern "C" fn least_distance(from: u64, to: u64) -> u64 {
    pairs(from, to).fold(NO_DISTANCE, |least, (from, to)| least.min(distance(from, to).into()))
}

extern "C" fn least_manhattan(from: u64, to: u64) -> u64 {
    pairs(from, to).fold(NO_MANHATTAN, |least, (from, to)| least.min(taxicab(from, to).into()))
}

extern "C" fn flip_files(squares: u64, _: u64) -> u64 {
    BitBoard(squares).flip_files().0
}

fn pairs(from: u64, to: u64) -> impl Iterator<Item = (Square, Square)> {
    BitBoard(from).squares().flat_map(move |from| BitBoard(to).squares().map(move |to| (from, to)))
}
