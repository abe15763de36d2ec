//! A set's custom terms as flat operations on bitboards.

use std::collections::HashSet;

use super::MOST_SLOTS;
use super::operation::{Fact, MOST_REGISTERS, Operation, Operator, Pair, Register};
use crate::catalogue::Shape;
use crate::catalogue::entry::CATALOGUE_SLOTS;
use crate::catalogue::facts::{Army, Needs};
use crate::catalogue::sink::Sink;
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color};

/// One term.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Output {
    /// They are empty where the condition fails.
    pub(super) squares: Register,
    pub(super) condition: Register,
    pub(super) shape: Shape,
}

/// A constant or a step begins with the register that it writes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Program {
    constants: Vec<(Register, u64)>,
    facts: Vec<Fact>,
    steps: Vec<(Register, Operator, [Register; 2])>,
    outputs: Vec<Output>,
}

#[derive(Clone)]
pub(crate) struct Registers(Box<[Pair; MOST_REGISTERS]>);

impl Program {
    /// Each of `operations` writes the register of its own index. Those that lead to no output are
    /// left out.
    pub(super) fn new(operations: &[Operation], outputs: Vec<Output>) -> Self {
        let mut used: HashSet<Register> =
            outputs.iter().flat_map(|output| [output.squares, output.condition]).collect();
        let mut program = Self { outputs, ..Self::default() };
        for (to, &operation) in (0..=Register::MAX).zip(operations).rev() {
            match operation {
                _ if !used.contains(&to) => {}
                Operation::Constant(bits) => program.constants.push((to, bits)),
                Operation::Own(fact) => program.facts.push(fact),
                Operation::Apply(operator, operands) => {
                    used.extend(operands);
                    program.steps.push((to, operator, operands));
                }
            }
        }
        program.steps.reverse();
        program
    }

    /// What it runs on, with its constants in place.
    pub(crate) fn registers(&self) -> Registers {
        let mut registers = Box::new([[BitBoard::EMPTY; 2]; _]);
        for &(to, bits) in &self.constants {
            registers[usize::from(to)] = [BitBoard(bits); 2];
        }
        Registers(registers)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }

    /// The first slot of the custom term with this index.
    #[inline(always)]
    pub(crate) fn first_slot(index: usize) -> usize {
        CATALOGUE_SLOTS + index * MOST_SLOTS
    }

    pub(crate) fn needs(&self) -> Needs {
        self.facts.iter().map(|fact| fact.needs()).collect()
    }

    /// Has each term report to `sink`, for both sides.
    #[inline(always)]
    pub(crate) fn report(
        &self,
        armies: &[Army<'_>; 2],
        Registers(registers): &mut Registers,
        sink: &mut impl Sink,
    ) {
        Fact::load(armies, registers);
        for &(to, operator, [of, other]) in &self.steps {
            registers[usize::from(to)] =
                operator.apply(registers[usize::from(of)], registers[usize::from(other)]);
        }
        for (index, output) in self.outputs.iter().enumerate() {
            let (squares, holds) =
                (registers[usize::from(output.squares)], registers[usize::from(output.condition)]);
            output.report(Self::first_slot(index), Color::White, squares[0], holds[0], sink);
            output.report(Self::first_slot(index), Color::Black, squares[1], holds[1], sink);
        }
    }

    /// After a [`report`](Self::report): the squares that each term counted for each side.
    pub(crate) fn squares(&self, Registers(registers): &Registers) -> Vec<[BitBoard; 2]> {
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
