//! The language's binary operators.

use std::ops::Range;

use super::compile::Compiler;
use super::operation::Operator;
use super::syntax::Expression;
use super::value::{Bounds, Kind, Value};
use super::{Checked, Flaw};

/// The sum of two such numbers still fits in 64 bits.
const LARGEST_NUMBER: i64 = 1 << 61;

impl Compiler<'_> {
    /// `span` is that of the `left` operand.
    pub(super) fn join(
        &mut self,
        left: Value,
        span: &Range<usize>,
        operator: &str,
        right: &Expression<'_>,
    ) -> Checked<Value> {
        let takes = match operator {
            "and" | "or" => Kind::Condition,
            "-" if left.kind == Kind::Number => Kind::Number,
            "&" | "|" | "^" | "-" => Kind::Squares,
            "==" | "!=" => left.kind,
            _ => Kind::Number,
        };
        let whole = span.start..right.span.end;
        let (left, right) = (self.convert(left, takes, span)?, self.expect(right, takes)?);
        let joined = match (operator, takes) {
            ("==" | "!=" | "<" | ">" | "<=" | ">=", _) => self.compare(left, operator, right),
            (_, Kind::Number) => self.calculate(left, operator, right),
            _ => self.combine(left, operator, right),
        };
        if joined.bounds.size() > LARGEST_NUMBER {
            return Err(Flaw::new(&whole, "this number could overflow", "use smaller factors"));
        }
        Ok(joined)
    }

    fn compare(&mut self, left: Value, operator: &str, right: Value) -> Value {
        let (code, left, right) = (&mut self.code, left.register, right.register);
        let holds = match operator {
            "<" | ">=" => code.binary(Operator::Less, left, right),
            ">" | "<=" => code.binary(Operator::Less, right, left),
            _ => {
                let difference = code.binary(Operator::Xor, left, right);
                code.unary(Operator::Any, difference)
            }
        };
        let is_negated = ["<=", ">=", "=="].contains(&operator);
        Value::condition(if is_negated { code.unary(Operator::Not, holds) } else { holds })
    }

    pub(super) fn calculate(&mut self, left: Value, operator: &str, right: Value) -> Value {
        let mut apply = |operator, function| {
            let register = self.code.binary(operator, left.register, right.register);
            Value::number(register, left.bounds.combined(right.bounds, function))
        };
        match operator {
            "+" => apply(Operator::Add, i64::saturating_add),
            "-" => apply(Operator::Subtract, i64::saturating_sub),
            "*" => apply(Operator::Multiply, i64::saturating_mul),
            "min" => apply(Operator::Min, i64::min),
            "max" => apply(Operator::Max, i64::max),
            "/" => {
                let quotient = self.code.quotient(left.register, right.register);
                Value::number(quotient, left.bounds.over(right.bounds))
            }
            _ => {
                let quotient = self.calculate(left, "/", right);
                let whole = self.calculate(quotient, "*", right);
                // A remainder lies between 0 and the dividend.
                let bounds = left.bounds.union(Bounds::exactly(0));
                Value { bounds, ..self.calculate(left, "-", whole) }
            }
        }
    }

    /// Two sets of squares, or two conditions.
    pub(super) fn combine(&mut self, left: Value, operator: &str, right: Value) -> Value {
        let [in_left, in_right] = [left, right].map(|it| it.bounds.most);
        let (operator, most) = match operator {
            "&" | "and" => (Operator::And, in_left.min(in_right)),
            "|" | "or" => (Operator::Or, in_left + in_right),
            "^" => (Operator::Xor, in_left + in_right),
            _ => (Operator::Without, in_left),
        };
        let register = self.code.binary(operator, left.register, right.register);
        match left.kind {
            Kind::Condition => Value::condition(register),
            _ => Value::squares(register, most),
        }
    }
}
