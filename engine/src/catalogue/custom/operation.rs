//! What a custom term can read and work out.

use cozy_chess::{get_bishop_moves, get_knight_moves, get_rook_moves};

use crate::catalogue::facts::{Army, Needs};
use crate::chess::geometry::{Geometry, king_zone};
use crate::chess::{BitBoard, Color, Square};

/// A value for White and one for Black. Black's board is turned upside down, so that one operation
/// serves both, and both fit in one vector.
pub(super) type Pair = [BitBoard; 2];

pub(super) type Register = u8;
pub(super) const MOST_REGISTERS: usize = 1 << Register::BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Constant(u64),
    Own(Fact),
    /// An operator with one operand has it twice.
    Apply(Operator, [Register; 2]),
}

macro_rules! facts {
    (|$army:ident| $($(#[$doc:meta])* $name:ident, $needs:ident: $value:expr;)*) => {
        /// What is read from a side's facts. Each has the register of its own number.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Fact {
            $($(#[$doc])* $name,)*
        }

        impl Fact {
            pub(super) const ALL: &[Self] = &[$(Self::$name),*];

            pub(super) fn needs(self) -> Needs {
                [$(Needs::$needs),*][self as usize]
            }

            /// Copying them all is quicker than choosing. One that was not needed is stale.
            #[inline(always)]
            pub(super) fn load(armies: &[Army<'_>; 2], registers: &mut [Pair; MOST_REGISTERS]) {
                $(registers[Self::$name as usize] = [
                    { let $army = &armies[0]; $value },
                    { let $army = &armies[1]; $value }.flip_ranks(),
                ];)*
            }
        }
    };
}

facts! {
    |army|
    Occupied, PLACEMENT: army.occupied;
    Pawns, PLACEMENT: army.pawns;
    Knights, PLACEMENT: army.knights;
    Bishops, PLACEMENT: army.bishops;
    Rooks, PLACEMENT: army.rooks;
    Queens, PLACEMENT: army.queens;
    King, PLACEMENT: army.king.bitboard();
    KingZone, PLACEMENT: king_zone(army.king);
    /// Every square if it is to move, and else none.
    Turn, PLACEMENT: truth(army.board.side_to_move() == army.side);
    Passed, STRUCTURE: army.structure.passed;
    Backward, STRUCTURE: army.structure.backward;
    Attacks, ATTACKS: army.attacks.all;
    DoubleAttacks, ATTACKS: army.attacks.twice;
    KnightAttacks, ATTACKS: army.attacks.knights;
    BishopAttacks, ATTACKS: army.attacks.bishops;
    RookAttacks, ATTACKS: army.attacks.rooks;
    QueenAttacks, ATTACKS: army.attacks.queens;
}

/// Those of one operand and of two are one list, so that each costs a single jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    /// One side's value as the other sees it.
    Opposite,
    Not,
    Forward,
    Backward,
    West,
    East,
    Beside,
    Ahead,
    Behind,
    Files,
    Ranks,
    SameColour,
    KnightMoves,
    Count,
    /// Every square if there is any, and else none. That is how a condition is held.
    Any,
    And,
    Or,
    Xor,
    Without,
    /// From the first squares, with the second in the way.
    BishopMoves,
    RookMoves,
    Add,
    Less,
    Equal,
}

/// Works out an expression for each side.
macro_rules! both {
    (|$($name:ident),*| $value:expr) => {
        [{ $(let $name = &$name[0];)* $value }, { $(let $name = &$name[1];)* $value }]
    };
}

#[inline(always)]
fn truth(holds: bool) -> BitBoard {
    BitBoard(u64::from(holds).wrapping_neg())
}

#[inline(always)]
fn from_each(squares: BitBoard, moves: impl Fn(Square) -> BitBoard) -> BitBoard {
    let mut all = BitBoard::EMPTY;
    for square in squares.squares() {
        all |= moves(square);
    }
    all
}

impl Operator {
    #[inline(always)]
    pub(super) fn apply(self, of: Pair, other: Pair) -> Pair {
        match self {
            Self::Opposite => [of[1].flip_ranks(), of[0].flip_ranks()],
            Self::Not => both!(|of| !*of),
            Self::Forward => both!(|of| of.forward(Color::White)),
            Self::Backward => both!(|of| of.forward(Color::Black)),
            Self::West => both!(|of| of.west()),
            Self::East => both!(|of| of.east()),
            Self::Beside => both!(|of| of.beside()),
            Self::Ahead => both!(|of| of.ahead(Color::White)),
            Self::Behind => both!(|of| of.ahead(Color::Black)),
            Self::Files => both!(|of| of.files()),
            Self::Ranks => both!(|of| BitBoard(u64::from_le_bytes(
                of.0.to_le_bytes().map(|rank| u8::from(rank != 0).wrapping_neg())
            ))),
            Self::SameColour => both!(|of| {
                let if_used = |colour: BitBoard| colour & truth(!of.is_disjoint(colour));
                if_used(BitBoard::DARK_SQUARES) | if_used(BitBoard::LIGHT_SQUARES)
            }),
            Self::KnightMoves => both!(|of| from_each(*of, get_knight_moves)),
            Self::Count => both!(|of| BitBoard(of.len().into())),
            Self::Any => both!(|of| truth(!of.is_empty())),
            Self::And => both!(|of, other| *of & *other),
            Self::Or => both!(|of, other| *of | *other),
            Self::Xor => both!(|of, other| *of ^ *other),
            Self::Without => both!(|of, other| *of - *other),
            Self::BishopMoves => {
                both!(|of, other| from_each(*of, |from| get_bishop_moves(from, *other)))
            }
            Self::RookMoves => {
                both!(|of, other| from_each(*of, |from| get_rook_moves(from, *other)))
            }
            Self::Add => both!(|of, other| BitBoard(of.0.saturating_add(other.0))),
            Self::Less => both!(|of, other| truth(of.0 < other.0)),
            Self::Equal => both!(|of, other| truth(of == other)),
        }
    }
}
