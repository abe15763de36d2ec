//! A growing list of operations, in which constants are folded and nothing is worked out twice.

use std::collections::HashMap;

use super::operation::{MOST_OPERATIONS, Operation, Operator, Register};

#[derive(Default)]
pub(super) struct Code {
    /// Each writes the register of its own index.
    pub(super) operations: Vec<Operation>,
    registers: HashMap<Operation, Register>,
    /// Whether an operation has been dropped for want of room.
    pub(super) is_full: bool,
}

impl Code {
    pub(super) fn emit(&mut self, operation: Operation) -> Register {
        if let Some(&register) = self.registers.get(&operation) {
            return register;
        }
        if self.operations.len() == MOST_OPERATIONS {
            self.is_full = true;
            return 0;
        }
        let register = self.operations.len() as Register;
        self.operations.push(operation);
        self.registers.insert(operation, register);
        register
    }

    pub(super) fn constant(&mut self, bits: u64) -> Register {
        self.emit(Operation::Constant(bits))
    }

    pub(super) fn unary(&mut self, operator: Operator, of: Register) -> Register {
        self.binary(operator, of, of)
    }

    /// With a constant on the right.
    pub(super) fn immediate(&mut self, operator: Operator, left: Register, bits: u64) -> Register {
        let right = self.constant(bits);
        self.binary(operator, left, right)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Register,
        right: Register,
    ) -> Register {
        use Operation::{Apply, Constant};
        use Operator::{And, Multiply, Not, Without};
        match (operator, [left, right].map(|it| self.operations[usize::from(it)])) {
            (_, [Constant(left), Constant(right)]) => self.constant(operator.apply(left, right)),
            (And, [_, Constant(u64::MAX)]) | (Multiply, [_, Constant(1)]) => left,
            (And, [Constant(u64::MAX), _]) | (Multiply, [Constant(1), _]) => right,
            (And, [_, Apply(Not, [unwanted, _])]) => self.binary(Without, left, unwanted),
            (And, [Apply(Not, [unwanted, _]), _]) => self.binary(Without, right, unwanted),
            _ if operator.is_commutative() && left > right => {
                self.emit(Apply(operator, [right, left]))
            }
            _ => self.emit(Apply(operator, [left, right])),
        }
    }

    /// `then` where `condition` holds, and else `otherwise`.
    pub(super) fn select(
        &mut self,
        condition: Register,
        then: Register,
        otherwise: Register,
    ) -> Register {
        let then = self.binary(Operator::And, then, condition);
        let otherwise = self.binary(Operator::Without, otherwise, condition);
        self.binary(Operator::Or, then, otherwise)
    }

    pub(super) fn negative(&mut self, number: Register) -> Register {
        let zero = self.constant(0);
        self.binary(Operator::Subtract, zero, number)
    }

    pub(super) fn absolute(&mut self, number: Register) -> Register {
        let negative = self.negative(number);
        self.binary(Operator::Max, number, negative)
    }

    /// It is 0 where the divisor is.
    pub(super) fn quotient(&mut self, dividend: Register, divisor: Register) -> Register {
        let (is_defined, one) = (self.unary(Operator::Any, divisor), self.constant(1));
        let divisor = self.select(is_defined, divisor, one);
        let quotient = self.binary(Operator::Divide, dividend, divisor);
        self.binary(Operator::And, quotient, is_defined)
    }
}
