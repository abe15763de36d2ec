//! A set's custom terms as flat operations on bitboards.
//!
//! Each register holds a value for White and one for Black. Black's board is turned upside down, so
//! that one operation serves both, and both fit in one vector.

use cozy_chess::{get_bishop_moves, get_knight_moves, get_rook_moves};

use super::MOST_SLOTS;
use crate::chess::geometry::{Geometry, king_zone};
use crate::chess::{BitBoard, Color, Square};
use crate::eval::Shape;
use crate::eval::catalogue::CATALOGUE_SLOTS;
use crate::eval::facts::{Army, Needs};
use crate::eval::sink::Sink;

pub(super) type Register = u8;
pub(super) const MOST_REGISTERS: usize = 1 << Register::BITS;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unary {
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
    KnightMoves,
    Count,
    /// Every square if there is any, and else none. That is how a condition is held.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binary {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Constant(u64),
    Own(Fact),
    /// One side's value as the other sees it.
    Opposite(Register),
    Unary(Unary, Register),
    Binary(Binary, Register, Register),
}

/// One term.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Output {
    /// They are empty where the condition fails.
    pub(super) squares: Register,
    pub(super) condition: Register,
    pub(super) shape: Shape,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Program {
    /// Each writes the register of its own index.
    pub(super) operations: Vec<Operation>,
    pub(super) outputs: Vec<Output>,
}

#[derive(Clone)]
pub(in crate::eval) struct Registers(Box<[[BitBoard; 2]; MOST_REGISTERS]>);

impl Default for Registers {
    fn default() -> Self {
        Self(Box::new([[BitBoard::EMPTY; 2]; _]))
    }
}

impl Program {
    #[inline(always)]
    pub(in crate::eval) fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }

    /// The first slot of the custom term with this index.
    #[inline(always)]
    pub(crate) fn first_slot(index: usize) -> usize {
        CATALOGUE_SLOTS + index * MOST_SLOTS
    }

    pub(in crate::eval) fn needs(&self) -> Needs {
        let needs = |operation: &Operation| match operation {
            Operation::Own(Fact::Passed | Fact::Backward) => Needs::STRUCTURE,
            Operation::Own(fact) if *fact as u8 >= Fact::Attacks as u8 => Needs::ATTACKS,
            _ => Needs::MEN,
        };
        self.operations.iter().map(needs).collect()
    }

    /// Has each term report to `sink`, for both sides.
    #[inline(always)]
    pub(in crate::eval) fn report(
        &self,
        armies: &[Army<'_>; 2],
        Registers(registers): &mut Registers,
        sink: &mut impl Sink,
    ) {
        for (at, operation) in self.operations.iter().enumerate() {
            let read = |register: Register| registers[usize::from(register)];
            registers[at % MOST_REGISTERS] = match *operation {
                Operation::Constant(bits) => [BitBoard(bits); 2],
                Operation::Own(fact) => fact.of(armies),
                Operation::Opposite(of) => [read(of)[1].flip_ranks(), read(of)[0].flip_ranks()],
                Operation::Unary(operator, of) => operator.apply(read(of)),
                Operation::Binary(operator, left, right) => operator.apply(read(left), read(right)),
            };
        }
        for (index, output) in self.outputs.iter().enumerate() {
            let (squares, holds) =
                (registers[usize::from(output.squares)], registers[usize::from(output.condition)]);
            output.report(Self::first_slot(index), Color::White, squares[0], holds[0], sink);
            output.report(Self::first_slot(index), Color::Black, squares[1], holds[1], sink);
        }
    }

    /// After a [`report`](Self::report): the squares that each term counted for each side.
    pub(in crate::eval) fn squares(&self, Registers(registers): &Registers) -> Vec<[BitBoard; 2]> {
        let squares = self.outputs.iter().map(|output| registers[usize::from(output.squares)]);
        squares.map(|[white, black]| [white, black.flip_ranks()]).collect()
    }
}

impl Output {
    #[inline(always)]
    fn report(
        &self,
        first: usize,
        side: Color,
        squares: BitBoard,
        holds: BitBoard,
        sink: &mut impl Sink,
    ) {
        let (shift, cells) = match self.shape {
            Shape::Single => return sink.add(side, first, squares.len()),
            Shape::Counts(_, most) => {
                return sink.add(
                    side,
                    first + most.min(squares.len() as usize),
                    holds.0 as u32 & 1,
                );
            }
            Shape::Ranks => (3, 8),
            Shape::Files => (0, 8),
            _ => (0, 64),
        };
        for square in squares.squares() {
            sink.add(side, first + ((square as usize >> shift) & (cells - 1)), 1);
        }
    }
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
    #[inline(always)]
    fn of(self, army: &[Army<'_>; 2]) -> [BitBoard; 2] {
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

impl Unary {
    #[inline(always)]
    pub(super) fn apply(self, of: [BitBoard; 2]) -> [BitBoard; 2] {
        match self {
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
            Self::KnightMoves => both!(|of| from_each(*of, get_knight_moves)),
            Self::Count => both!(|of| BitBoard(of.len().into())),
            Self::Any => both!(|of| truth(!of.is_empty())),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub(super) fn apply(self, left: [BitBoard; 2], right: [BitBoard; 2]) -> [BitBoard; 2] {
        match self {
            Self::And => both!(|left, right| *left & *right),
            Self::Or => both!(|left, right| *left | *right),
            Self::Xor => both!(|left, right| *left ^ *right),
            Self::Without => both!(|left, right| *left - *right),
            Self::BishopMoves => {
                both!(|left, right| from_each(*left, |from| get_bishop_moves(from, *right)))
            }
            Self::RookMoves => {
                both!(|left, right| from_each(*left, |from| get_rook_moves(from, *right)))
            }
            Self::Add => both!(|left, right| BitBoard(left.0.saturating_add(right.0))),
            Self::Less => both!(|left, right| truth(left.0 < right.0)),
            Self::Equal => both!(|left, right| truth(left == right)),
        }
    }
}
