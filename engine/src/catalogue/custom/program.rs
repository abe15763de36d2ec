//! A set's custom terms as operations on bitboards, and their interpreter.

use std::ops::Range;

use super::fact::Fact;
use super::operation::{MOST_OPERATIONS, Operation, Operator, Register};
use crate::catalogue::Effect;
use crate::catalogue::entry::CATALOGUE_SLOTS;
use crate::catalogue::facts::{Army, Needs};
use crate::catalogue::sink::Sink;
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color};
use crate::tables::filled;

/// One term.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Output {
    pub(super) slots: Range<usize>,
    pub(super) effect: Effect,
    /// The most by which the two sides' counts can differ.
    pub(super) spread: u32,
    pub(super) by_side: [Report; 2],
}

/// The registers that a term's report for one side is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Report {
    /// Of its loop, if it reports once for each of some squares.
    pub(super) here: Option<Register>,
    /// Of its table, if it has one.
    pub(super) cell: Option<Register>,
    pub(super) count: Register,
    /// The squares to show on a board.
    pub(super) marked: Option<Register>,
}

/// It begins with the register that it writes.
pub(super) type Step = (Register, Operator, [Register; 2]);

/// Steps, and then reports, each of the term with some index for one side.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Block {
    pub(super) steps: Vec<Step>,
    pub(super) reports: Vec<(usize, Color)>,
}

/// All the terms that go through the same squares share one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Loop {
    pub(super) squares: Register,
    pub(super) here: Register,
    pub(super) body: Block,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Program {
    pub(super) constants: Vec<(Register, u64)>,
    pub(super) facts: Vec<(Register, Fact, Color)>,
    /// All that does not depend on a `here`.
    pub(super) once: Block,
    pub(super) loops: Vec<Loop>,
    pub(super) outputs: Vec<Output>,
}

/// What the interpreter works on.
#[derive(Clone)]
pub(crate) struct Registers {
    values: Box<[u64; MOST_OPERATIONS]>,
    marked: Vec<[BitBoard; 2]>,
}

impl Registers {
    #[inline(always)]
    fn at(&mut self, register: Register) -> &mut u64 {
        &mut self.values[usize::from(register) % MOST_OPERATIONS]
    }
}

impl Program {
    /// Each of `operations` writes the register of its own index. Those that lead to no output are
    /// left out.
    pub(super) fn new(operations: &[Operation], outputs: Vec<Output>) -> Self {
        let (mut program, is_used) = (Self::default(), used(operations, &outputs));
        // The index of the loop that each register changes in.
        let mut loop_of: Vec<Option<usize>> = vec![None; operations.len()];
        for (to, &operation) in (0..).zip(operations).filter(|it| is_used[usize::from(it.0)]) {
            match operation {
                Operation::Constant(bits) => program.constants.push((to, bits)),
                Operation::Fact(fact, side) => program.facts.push((to, fact, side)),
                Operation::Here(squares) => {
                    loop_of[usize::from(to)] = Some(program.loops.len());
                    program.loops.push(Loop { squares, here: to, body: Block::default() });
                }
                Operation::Apply(operator, operands) => {
                    let within = operands.into_iter().find_map(|it| loop_of[usize::from(it)]);
                    loop_of[usize::from(to)] = within;
                    program.block(within).steps.push((to, operator, operands));
                }
            }
        }
        for (term, output) in outputs.iter().enumerate() {
            for (side, report) in Color::ALL.into_iter().zip(output.by_side) {
                let within = report.here.and_then(|here| loop_of[usize::from(here)]);
                program.block(within).reports.push((term, side));
            }
        }
        Self { outputs, ..program }
    }

    fn block(&mut self, within: Option<usize>) -> &mut Block {
        within.map_or(&mut self.once, |index| &mut self.loops[index].body)
    }

    /// What it runs on, with its constants in place.
    pub(crate) fn registers(&self) -> Registers {
        let marked = vec![[BitBoard::EMPTY; 2]; self.outputs.len()];
        let mut registers = Registers { values: filled(0), marked };
        self.constants.iter().for_each(|&(to, bits)| *registers.at(to) = bits);
        registers
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }

    /// How many slots the catalogue and these terms have together.
    pub(crate) fn slot_count(&self) -> usize {
        self.outputs.last().map_or(CATALOGUE_SLOTS, |last| last.slots.end)
    }

    /// Each term's slots, and the most by which the two sides' counts in them can differ.
    pub(crate) fn spreads(&self) -> impl Iterator<Item = (Range<usize>, u32)> {
        self.outputs.iter().map(|output| (output.slots.clone(), output.spread))
    }

    /// About how many simple operations one evaluation takes.
    pub(crate) fn operations(&self) -> usize {
        const ENTRY: usize = 60;
        const CALL: usize = 12;
        const REPORT: usize = 2;
        /// A loop's branch is hard to predict.
        const LOOP: usize = 12;
        const TURNS: usize = 2;
        let of_step = |step: &Step| if matches!(step.1, Operator::Call(_)) { CALL } else { 1 };
        let of_block = |block: &Block| {
            block.steps.iter().map(of_step).sum::<usize>() + REPORT * block.reports.len()
        };
        let loops = self.loops.iter().map(|each| LOOP + TURNS * of_block(&each.body));
        if self.is_empty() { 0 } else { ENTRY + of_block(&self.once) + loops.sum::<usize>() }
    }

    pub(crate) fn has(&self, effect: Effect) -> bool {
        self.outputs.iter().any(|output| output.effect == effect)
    }

    pub(crate) fn needs(&self) -> Needs {
        self.facts.iter().map(|(_, fact, _)| fact.needs()).collect()
    }

    /// Has each term report to `sink`, for both sides.
    #[inline(always)]
    pub(crate) fn report(
        &self,
        armies: &[Army<'_>; 2],
        registers: &mut Registers,
        sink: &mut impl Sink,
    ) {
        if self.is_empty() {
            return;
        }
        for &(to, fact, side) in &self.facts {
            *registers.at(to) = fact.of(&armies[side as usize]).0;
        }
        registers.marked.fill([BitBoard::EMPTY; 2]);
        self.run(&self.once, registers, sink);
        for Loop { squares, here, body } in &self.loops {
            for square in BitBoard(*registers.at(*squares)).squares() {
                *registers.at(*here) = square.bitboard().0;
                self.run(body, registers, sink);
            }
        }
    }

    #[inline(always)]
    fn run(&self, block: &Block, registers: &mut Registers, sink: &mut impl Sink) {
        for &(to, operator, [left, right]) in &block.steps {
            *registers.at(to) = operator.apply(*registers.at(left), *registers.at(right));
        }
        for &(term, side) in &block.reports {
            let output = &self.outputs[term];
            let Report { cell, count, marked, .. } = output.by_side[side as usize];
            let [cell, marked] = [cell, marked].map(|it| it.map_or(0, |it| *registers.at(it)));
            sink.add(side, output.slots.start + cell as usize, *registers.at(count) as i32);
            registers.marked[term][side as usize] |= BitBoard(marked);
        }
    }

    /// After a [`report`](Self::report): the squares that each term counted for each side, if it is
    /// about squares at all.
    pub(crate) fn squares<'a>(
        &'a self,
        registers: &'a Registers,
    ) -> impl Iterator<Item = Option<[BitBoard; 2]>> {
        let marked = self.outputs.iter().zip(&registers.marked);
        marked.map(|(output, &squares)| output.by_side[0].marked.map(|_| squares))
    }
}

/// For each of `operations`, whether one of the `outputs` depends on it.
fn used(operations: &[Operation], outputs: &[Output]) -> Vec<bool> {
    let mut is_used = vec![false; operations.len()];
    for &Report { here, cell, count, marked } in outputs.iter().flat_map(|it| &it.by_side) {
        for register in [here, cell, Some(count), marked].into_iter().flatten() {
            is_used[usize::from(register)] = true;
        }
    }
    for (to, operation) in operations.iter().enumerate().rev() {
        let operands = match operation {
            Operation::Here(squares) if is_used[to] => std::slice::from_ref(squares),
            Operation::Apply(_, operands) if is_used[to] => operands,
            _ => &[],
        };
        operands.iter().for_each(|&operand| is_used[usize::from(operand)] = true);
    }
    is_used
}
