//! The board's geometry, as shifts and masks.

use super::code::Code;
use super::operation::Operator::{
    Add, And, Any, First, FlipRanks, Multiply, Or, ShiftDown, ShiftUp, Subtract,
};
use super::operation::Register;
use crate::chess::{BitBoard, Color, File};

const FILE_A: u64 = File::A.bitboard().0;
const FILE_H: u64 = File::H.bitboard().0;

impl Code {
    /// By this many `ranks`, as `side`'s pawns move.
    pub(super) fn forward(&mut self, squares: Register, side: Color, ranks: u64) -> Register {
        self.immediate(if side == Color::White { ShiftUp } else { ShiftDown }, squares, 8 * ranks)
    }

    pub(super) fn west(&mut self, squares: Register) -> Register {
        let movable = self.immediate(And, squares, !FILE_A);
        self.immediate(ShiftDown, movable, 1)
    }

    pub(super) fn east(&mut self, squares: Register) -> Register {
        let movable = self.immediate(And, squares, !FILE_H);
        self.immediate(ShiftUp, movable, 1)
    }

    pub(super) fn beside(&mut self, squares: Register) -> Register {
        let (west, east) = (self.west(squares), self.east(squares));
        self.binary(Or, west, east)
    }

    fn up_and_down(&mut self, squares: Register, ranks: u64) -> Register {
        let [up, down] = Color::ALL.map(|side| self.forward(squares, side, ranks));
        self.binary(Or, up, down)
    }

    pub(super) fn around(&mut self, squares: Register) -> Register {
        let beside = self.beside(squares);
        let row = self.binary(Or, squares, beside);
        let rows = self.up_and_down(row, 1);
        self.binary(Or, rows, beside)
    }

    pub(super) fn knight_moves(&mut self, squares: Register) -> Register {
        let (west, east) = (self.west(squares), self.east(squares));
        let (far_west, far_east) = (self.west(west), self.east(east));
        let (near, far) = (self.binary(Or, west, east), self.binary(Or, far_west, far_east));
        let (tall, wide) = (self.up_and_down(near, 2), self.up_and_down(far, 1));
        self.binary(Or, tall, wide)
    }

    /// The squares, and all that are ahead of them.
    fn fill(&mut self, squares: Register, side: Color) -> Register {
        [1, 2, 4].into_iter().fold(squares, |filled, ranks| {
            let further = self.forward(filled, side, ranks);
            self.binary(Or, filled, further)
        })
    }

    pub(super) fn ahead(&mut self, squares: Register, side: Color) -> Register {
        let filled = self.fill(squares, side);
        self.forward(filled, side, 1)
    }

    /// A square of White's first rank for each file that holds one of `squares`.
    fn file_set(&mut self, squares: Register) -> Register {
        let filled = self.fill(squares, Color::Black);
        self.immediate(And, filled, 0xff)
    }

    pub(super) fn files(&mut self, squares: Register) -> Register {
        let files = self.file_set(squares);
        self.immediate(Multiply, files, FILE_A)
    }

    pub(super) fn ranks(&mut self, squares: Register) -> Register {
        // The sum carries any square of a rank into its h-file.
        let low = self.immediate(And, squares, !FILE_H);
        let carried = self.immediate(Add, low, !FILE_H);
        let used = self.binary(Or, carried, squares);
        let used = self.immediate(And, used, FILE_H);
        let on_file_a = self.immediate(ShiftDown, used, 7);
        self.immediate(Multiply, on_file_a, 0xff)
    }

    pub(super) fn same_colour(&mut self, squares: Register) -> Register {
        let [dark, light] = [BitBoard::DARK_SQUARES, BitBoard::LIGHT_SQUARES].map(|colour| {
            let on_it = self.immediate(And, squares, colour.0);
            let is_used = self.unary(Any, on_it);
            self.immediate(And, is_used, colour.0)
        });
        self.binary(Or, dark, light)
    }

    /// The index of the first of `squares`, as `side` sees the board.
    pub(super) fn square_index(&mut self, squares: Register, side: Color) -> Register {
        let seen = if side == Color::White { squares } else { self.unary(FlipRanks, squares) };
        self.unary(First, seen)
    }

    /// From 0, for the one of `squares` that is nearest to `side`'s edge.
    pub(super) fn rank_index(&mut self, squares: Register, side: Color) -> Register {
        let square = self.square_index(squares, side);
        self.immediate(ShiftDown, square, 3)
    }

    /// From 0, for a single `square`.
    pub(super) fn file_index(&mut self, square: Register) -> Register {
        let index = self.unary(First, square);
        self.immediate(And, index, 7)
    }

    /// From 0, for the one of `squares` that is nearest to the a-file.
    pub(super) fn first_file_index(&mut self, squares: Register) -> Register {
        let files = self.file_set(squares);
        self.unary(First, files)
    }

    /// How many files and how many ranks apart two single `squares` are.
    pub(super) fn gaps(&mut self, squares: [Register; 2]) -> [Register; 2] {
        let files = squares.map(|it| self.file_index(it));
        let ranks = squares.map(|it| self.rank_index(it, Color::White));
        [files, ranks].map(|[from, to]| {
            let gap = self.binary(Subtract, from, to);
            self.absolute(gap)
        })
    }
}
