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
        if let Some(cure) = cure_for_misuse(left.kind, operator) {
            return Err(Flaw::new(&whole, format!("`{operator}` cannot join these"), cure));
        }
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
                // A remainder lies between 0 and the dividend, and is smaller than a divisor that is not 0.
                let Bounds { least, most } = left.bounds.union(Bounds::exactly(0));
                let size = if right.bounds.least > 0 { right.bounds.most - 1 } else { i64::MAX };
                let bounds = Bounds::new(least.max(-size), most.min(size));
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

/// For the slips that other languages suggest.
fn cure_for_misuse(left: Kind, operator: &str) -> Option<&'static str> {
    match (left, operator) {
        (Kind::Condition, "<" | ">" | "<=" | ">=") => {
            Some("make two comparisons, and join them with `and`")
        }
        (Kind::Condition, "&" | "|") => Some("join conditions with `and` and `or`"),
        (Kind::Number, "^") => Some("it is for squares; for a power, multiply with `*`"),
        (Kind::Squares, "+") => {
            Some("write `|` for the squares in either, or add count(…) of each")
        }
        _ => None,
    }
}
