//! What a custom term can read and work out.

use cozy_chess::{get_bishop_moves, get_knight_moves, get_rook_moves};

use crate::chess::geometry::{Geometry, king_zone};
use crate::chess::{BitBoard, Color, Square};
use crate::eval::facts::{Army, Needs};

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

/// What is read from a side's facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Men,
    Pawns,
    Knights,
    Bishops,
    Rooks,
    Queens,
    King,
    KingZone,
    /// Every square if it is to move, and else none.
    Turn,
    Passed,
    Backward,
    Attacks,
    DoubleAttacks,
    KnightAttacks,
    BishopAttacks,
    RookAttacks,
    QueenAttacks,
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

impl Fact {
    pub(super) fn needs(self) -> Needs {
        match self {
            Self::Passed | Self::Backward => Needs::STRUCTURE,
            _ if self as u8 >= Self::Attacks as u8 => Needs::ATTACKS,
            _ => Needs::MEN,
        }
    }

    #[inline(always)]
    pub(super) fn of(self, army: &[Army<'_>; 2]) -> Pair {
        let [white, black] = match self {
            Self::Men => both!(|army| army.men),
            Self::Pawns => both!(|army| army.pawns),
            Self::Knights => both!(|army| army.knights),
            Self::Bishops => both!(|army| army.bishops),
            Self::Rooks => both!(|army| army.rooks),
            Self::Queens => both!(|army| army.queens),
            Self::King => both!(|army| army.king.bitboard()),
            Self::KingZone => both!(|army| king_zone(army.king)),
            Self::Turn => both!(|army| truth(army.board.side_to_move() == army.side)),
            Self::Passed => both!(|army| army.structure.passed),
            Self::Backward => both!(|army| army.structure.backward),
            Self::Attacks => both!(|army| army.attacks.all),
            Self::DoubleAttacks => both!(|army| army.attacks.twice),
            Self::KnightAttacks => both!(|army| army.attacks.knights),
            Self::BishopAttacks => both!(|army| army.attacks.bishops),
            Self::RookAttacks => both!(|army| army.attacks.rooks),
            Self::QueenAttacks => both!(|army| army.attacks.queens),
        };
        [white, black.flip_ranks()]
    }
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
