//! From a program to Cranelift's instructions.

use std::collections::HashMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Function, InstBuilder, MemFlagsData, SigRef, Signature, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::{TOTALS, total_of};
use crate::catalogue::Effect;
use crate::catalogue::custom::fact::Address;
use crate::catalogue::custom::operation::{Operator, Register};
use crate::catalogue::custom::program::{Block, Loop, Output, Program};
use crate::chess::Color;

const WORD: usize = size_of::<i64>();
/// Such a load may be put off until its value is needed.
const CONSTANT: MemFlagsData = MemFlagsData::trusted().with_readonly().with_can_move();

/// Makes `function` an [`Entry`](super::Entry) that runs `program`.
pub(super) fn translate(program: &Program, function: &mut Function, target: TargetFrontendConfig) {
    function.signature.params = vec![AbiParam::new(target.pointer_type()); 4];
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let start = builder.create_block();
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    let [stored, derived, weights, results] =
        std::array::from_fn(|at| builder.block_params(start)[at]);
    let routine = builder.import_signature(Signature {
        params: vec![AbiParam::new(I64); 2],
        returns: vec![AbiParam::new(I64)],
        call_conv: target.default_call_conv,
    });
    let (zero, totals) =
        (builder.ins().iconst(I64, 0), [(); TOTALS].map(|()| builder.declare_var(I64)));
    totals.iter().for_each(|&total| builder.def_var(total, zero));

    let mut values = HashMap::new();
    for &(to, bits) in &program.constants {
        values.insert(to, builder.ins().iconst(I64, bits.cast_signed()));
    }
    for &(to, fact, side) in &program.facts {
        let (start, offset) = match fact.address(side) {
            Address::Stored(offset) => (stored, offset),
            Address::Derived(offset) => (derived, offset),
        };
        values.insert(to, builder.ins().load(I64, CONSTANT, start, offset as i32));
    }
    let outputs = &program.outputs;
    let mut translator = Translator { builder, outputs, values, weights, totals, routine };
    translator.block(&program.once);
    program.loops.iter().for_each(|each| translator.each(each));

    let mut builder = translator.builder;
    for (at, total) in totals.into_iter().enumerate() {
        let total = builder.use_var(total);
        builder.ins().store(MemFlagsData::trusted(), total, results, (at * WORD) as i32);
    }
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(target);
}

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    outputs: &'a [Output],
    values: HashMap<Register, Value>,
    weights: Value,
    totals: [Variable; TOTALS],
    /// The signature of every [`Routine`](crate::catalogue::custom::operation::Routine).
    routine: SigRef,
}

impl Translator<'_> {
    fn block(&mut self, block: &Block) {
        for &(to, operator, operands) in &block.steps {
            let value = self.apply(operator, operands.map(|it| self.values[&it]));
            self.values.insert(to, value);
        }
        for reports in block.reports.chunk_by(|a, b| a.0 == b.0) {
            let output = &self.outputs[reports[0].0];
            match reports {
                [_, _] if output.effect == Effect::Worth && output.by_side[0].cell.is_none() => {
                    // Both sides have the same weight, so one product serves.
                    let [white, black] = output.by_side.map(|it| self.values[&it.count]);
                    let lead = self.builder.ins().isub(white, black);
                    self.add(output, Color::White, lead);
                }
                _ => {
                    for &(_, side) in reports {
                        self.add(output, side, self.values[&output.by_side[side as usize].count]);
                    }
                }
            }
        }
    }

    fn each(&mut self, Loop { squares, here, body }: &Loop) {
        let (squares, rest) = (self.values[squares], self.builder.declare_var(I64));
        let (turn, after) = (self.builder.create_block(), self.builder.create_block());
        self.builder.def_var(rest, squares);
        self.builder.ins().brif(squares, turn, &[], after, &[]);

        self.builder.switch_to_block(turn);
        let squares = self.builder.use_var(rest);
        let negative = self.builder.ins().ineg(squares);
        let lowest = self.builder.ins().band(squares, negative);
        self.values.insert(*here, lowest);
        self.block(body);
        let others = self.builder.ins().bxor(squares, lowest);
        self.builder.def_var(rest, others);
        self.builder.ins().brif(others, turn, &[], after, &[]);
        self.builder.switch_to_block(after);
    }

    /// Adds `count` times the weight of the cell that `output` has for `side`.
    fn add(&mut self, output: &Output, side: Color, count: Value) {
        let builder = &mut self.builder;
        let address = output.by_side[side as usize].cell.map_or(self.weights, |cell| {
            let word = builder.ins().iconst(I64, WORD as i64);
            let offset = builder.ins().imul(self.values[&cell], word);
            builder.ins().iadd(self.weights, offset)
        });
        let weight = builder.ins().load(I64, CONSTANT, address, (output.slots.start * WORD) as i32);
        let product = builder.ins().imul(count, weight);
        let total = self.totals[total_of(output.effect, side)];
        let before = builder.use_var(total);
        let after = match (output.effect, side) {
            (Effect::Worth, Color::Black) => builder.ins().isub(before, product),
            _ => builder.ins().iadd(before, product),
        };
        builder.def_var(total, after);
    }

    fn apply(&mut self, operator: Operator, [left, right]: [Value; 2]) -> Value {
        let emit = self.builder.ins();
        match operator {
            Operator::Not => emit.bnot(left),
            Operator::Any => emit.bmask(I64, left),
            Operator::Count => emit.popcnt(left),
            Operator::First => emit.ctz(left),
            Operator::FlipRanks => emit.bswap(left),
            Operator::And => emit.band(left, right),
            Operator::Or => emit.bor(left, right),
            Operator::Xor => emit.bxor(left, right),
            Operator::Without => emit.band_not(left, right),
            Operator::ShiftUp => emit.ishl(left, right),
            Operator::ShiftDown => emit.ushr(left, right),
            Operator::Add => emit.iadd(left, right),
            Operator::Subtract => emit.isub(left, right),
            Operator::Multiply => emit.imul(left, right),
            Operator::Divide => emit.sdiv(left, right),
            Operator::Min => emit.smin(left, right),
            Operator::Max => emit.smax(left, right),
            Operator::Less => {
                let is_less = emit.icmp(IntCC::SignedLessThan, left, right);
                self.builder.ins().bmask(I64, is_less)
            }
            Operator::Call(routine) => {
                let address = emit.iconst(I64, routine.function() as usize as i64);
                let call = self.builder.ins().call_indirect(self.routine, address, &[left, right]);
                self.builder.inst_results(call)[0]
            }
        }
    }
}
