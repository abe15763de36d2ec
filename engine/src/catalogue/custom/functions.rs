//! The language's functions, and its prefix operators.

use std::ops::Range;

use super::compile::Compiler;
use super::operation::{NO_DISTANCE, NO_MANHATTAN, Operator, Routine};
use super::syntax::{Expression, Form};
use super::value::{Bounds, Kind, Value};
use super::{Checked, Flaw};
use crate::input::Diagnostic;

/// What a function takes.
#[derive(Clone, Copy)]
enum Takes {
    Squares,
    /// Squares, and how many times to apply it.
    Steps,
    /// Squares, and those that block a ray.
    Blockers,
    TwoSets,
    Number,
    TwoNumbers,
    Choice,
}

const FUNCTIONS: [(&[&str], Takes); 7] = [
    (&["forward", "backward", "west", "east", "around"], Takes::Steps),
    (
        &[
            "beside",
            "ahead",
            "behind",
            "files",
            "ranks",
            "same_colour",
            "mirror",
            "knight_moves",
            "count",
            "any",
            "rank",
            "file",
        ],
        Takes::Squares,
    ),
    (&["bishop_moves", "rook_moves", "queen_moves"], Takes::Blockers),
    (&["between", "distance", "manhattan"], Takes::TwoSets),
    (&["abs"], Takes::Number),
    (&["min", "max"], Takes::TwoNumbers),
    (&["if"], Takes::Choice),
];

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.into_iter().flat_map(|(names, _)| names).copied()
}

impl Takes {
    fn cure(self, name: &str) -> String {
        match self {
            Self::Squares => "give it one set of squares; `|` joins several".to_owned(),
            Self::Steps => "give it squares, and perhaps 1 to 7 steps".to_owned(),
            Self::Blockers => "give it squares, and perhaps the squares that block".to_owned(),
            Self::TwoSets => format!("give it two sets of squares, as in {name}(here, own.king)"),
            Self::Number => "give it one number".to_owned(),
            Self::TwoNumbers => "give it two numbers".to_owned(),
            Self::Choice => "give it a condition and two choices: if(own.queens, 2, 1)".to_owned(),
        }
    }
}

impl Compiler<'_> {
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[Expression<'_>],
        span: &Range<usize>,
    ) -> Checked<Value> {
        let named_at = span.start..span.start + name.len();
        let name = &name.to_lowercase().replace("color", "colour")[..];
        if ["~", "-", "not"].contains(&name) {
            return self.prefix(name, &arguments[0]);
        }
        let Some(&(_, takes)) = FUNCTIONS.iter().find(|it| it.0.contains(&name)) else {
            return Err(Flaw::at(&named_at, Diagnostic::unknown("function", name, all())));
        };
        Ok(match (takes, arguments) {
            (Takes::Squares | Takes::Steps, [of]) => {
                let squares = self.expect(of, Kind::Squares)?;
                self.of_squares(name, squares)
            }
            (Takes::Steps, [of, Expression { form: Form::Number(steps @ 1..=7), .. }]) => {
                let squares = self.expect(of, Kind::Squares)?;
                (0..*steps).fold(squares, |squares, _| self.of_squares(name, squares))
            }
            (Takes::Blockers, [from]) => {
                let from = self.expect(from, Kind::Squares)?;
                let occupied = self.name("occupied", span)?;
                self.of_two_sets(name, [from, occupied])
            }
            (Takes::Blockers | Takes::TwoSets, [first, second]) => {
                let sets = self.expect_both([first, second], Kind::Squares)?;
                self.of_two_sets(name, sets)
            }
            (Takes::Number, [of]) => {
                let Value { register, bounds, .. } = self.expect(of, Kind::Number)?;
                Value::number(self.code.absolute(register), Bounds::new(0, bounds.size()))
            }
            (Takes::TwoNumbers, [first, second]) => {
                let [first, second] = self.expect_both([first, second], Kind::Number)?;
                self.calculate(first, name, second)
            }
            (Takes::Choice, [condition, then, otherwise]) => {
                let (condition, then) =
                    (self.expect(condition, Kind::Condition)?, self.value(then)?);
                let otherwise = self.expect(otherwise, then.kind)?;
                let register =
                    self.code.select(condition.register, then.register, otherwise.register);
                Value { register, kind: then.kind, bounds: then.bounds.union(otherwise.bounds) }
            }
            _ => {
                return Err(Flaw::new(
                    span,
                    format!("`{name}` cannot take these"),
                    takes.cure(name),
                ));
            }
        })
    }

    fn expect_both(&mut self, pair: [&Expression<'_>; 2], kind: Kind) -> Checked<[Value; 2]> {
        Ok([self.expect(pair[0], kind)?, self.expect(pair[1], kind)?])
    }

    fn prefix(&mut self, operator: &str, of: &Expression<'_>) -> Checked<Value> {
        if operator == "-" {
            let (zero, number) = (self.number(0), self.expect(of, Kind::Number)?);
            return Ok(self.calculate(zero, "-", number));
        }
        let of = self.expect(of, if operator == "~" { Kind::Squares } else { Kind::Condition })?;
        let opposite = self.code.unary(Operator::Not, of.register);
        Ok(if operator == "~" { Value::squares(opposite, 64) } else { Value::condition(opposite) })
    }

    pub(super) fn of_squares(&mut self, name: &str, squares: Value) -> Value {
        let (code, side, of) = (&mut self.code, self.scope.side, squares.register);
        // With the most squares that one square can give.
        let (register, spread) = match name {
            "forward" => (code.forward(of, side, 1), 1),
            "backward" => (code.forward(of, !side, 1), 1),
            "west" => (code.west(of), 1),
            "east" => (code.east(of), 1),
            "mirror" => (code.unary(Operator::Call(Routine::FlipFiles), of), 1),
            "beside" => (code.beside(of), 2),
            "ahead" => (code.ahead(of, side), 7),
            "behind" => (code.ahead(of, !side), 7),
            "around" => (code.around(of), 8),
            "files" => (code.files(of), 8),
            "ranks" => (code.ranks(of), 8),
            "knight_moves" => (code.knight_moves(of), 8),
            "same_colour" => (code.same_colour(of), 32),
            "any" => return Value::condition(code.unary(Operator::Any, of)),
            "count" => return Value::number(code.unary(Operator::Count, of), squares.bounds),
            _ => return self.coordinate(name, squares),
        };
        Value::squares(register, spread * squares.bounds.most)
    }

    /// The lowest rank or file of `squares`, from 1. It is 0 if there are none.
    fn coordinate(&mut self, name: &str, squares: Value) -> Value {
        let (code, of) = (&mut self.code, squares.register);
        let index = match name {
            "rank" => code.rank_index(of, self.scope.side),
            _ if squares.is_one_square() => code.file_index(of),
            _ => code.first_file_index(of),
        };
        let number = code.immediate(Operator::Add, index, 1);
        if squares.is_one_square() {
            return Value::number(number, Bounds::new(1, 8));
        }
        let any = code.unary(Operator::Any, of);
        Value::number(code.binary(Operator::And, number, any), Bounds::new(0, 8))
    }

    fn of_two_sets(&mut self, name: &str, sets: [Value; 2]) -> Value {
        let [first, second] = sets;
        let (routine, spread) = match name {
            "bishop_moves" => (Routine::BishopMoves, 13),
            "rook_moves" => (Routine::RookMoves, 14),
            "between" => (Routine::Between, 6 * second.bounds.most),
            "queen_moves" => {
                let [diagonals, lines] =
                    ["bishop_moves", "rook_moves"].map(|name| self.of_two_sets(name, sets));
                return self.combine(diagonals, "|", lines);
            }
            _ => return self.distance(name, sets),
        };
        let register = self.code.binary(Operator::Call(routine), first.register, second.register);
        Value::squares(register, spread * first.bounds.most)
    }

    fn distance(&mut self, name: &str, sets: [Value; 2]) -> Value {
        let (of_gaps, routine, most) = match name {
            "distance" => (Operator::Max, Routine::Distance, NO_DISTANCE),
            _ => (Operator::Add, Routine::Manhattan, NO_MANHATTAN),
        };
        let registers = sets.map(|it| it.register);
        let (operator, [first, second]) = match sets.into_iter().all(Value::is_one_square) {
            true => (of_gaps, self.code.gaps(registers)),
            false => (Operator::Call(routine), registers),
        };
        Value::number(self.code.binary(operator, first, second), Bounds::new(0, most.cast_signed()))
    }
}
