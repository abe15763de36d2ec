//! The language's functions.

use std::ops::Range;

use super::compile::{Compiler, Kind, Value};
use super::operation::{Operator, Register};
use super::syntax::{Expression, Form};
use super::{Checked, Flaw};
use crate::input::Diagnostic;

/// Those of these that come first may be repeated: `forward(own.pawns, 2)`.
const SIMPLE: [(&str, Operator); 13] = [
    ("forward", Operator::Forward),
    ("backward", Operator::Backward),
    ("west", Operator::West),
    ("east", Operator::East),
    ("beside", Operator::Beside),
    ("ahead", Operator::Ahead),
    ("behind", Operator::Behind),
    ("files", Operator::Files),
    ("ranks", Operator::Ranks),
    ("same_colour", Operator::SameColour),
    ("knight_moves", Operator::KnightMoves),
    ("count", Operator::Count),
    ("any", Operator::Any),
];
const SHIFTS: usize = 4;
const COMPOUND: [&str; 4] = ["around", "bishop_moves", "rook_moves", "queen_moves"];

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    SIMPLE.iter().map(|it| it.0).chain(COMPOUND)
}

impl Compiler<'_> {
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[Expression<'_>],
        span: &Range<usize>,
    ) -> Checked<Value> {
        let (name, named_at) =
            (name.to_lowercase().replace("color", "colour"), span.start..span.start + name.len());
        if name == "not" {
            let condition = self.expect(&arguments[0], Kind::Condition)?;
            return Ok(Value(self.unary(Operator::Not, condition), Kind::Condition));
        }
        let simple = SIMPLE.iter().position(|it| it.0 == name);
        if simple.is_none() && !COMPOUND.contains(&&name[..]) && name != "~" {
            return Err(Flaw::at(&named_at, Diagnostic::unknown("function", &name, all())));
        }
        let repeats = simple.is_some_and(|at| at < SHIFTS) || name == "around";
        let times = match arguments {
            [_] => 1,
            [_, Expression { form: Form::Number(times @ 1..=7), .. }] if repeats => *times,
            _ if repeats => {
                return Err(Flaw::new(
                    span,
                    format!("`{name}` cannot take these"),
                    "give it squares, and perhaps 1 to 7 steps",
                ));
            }
            _ => {
                return Err(Flaw::new(
                    span,
                    format!("`{name}` takes one argument"),
                    "join squares with `|`",
                ));
            }
        };
        let mut squares = self.expect(&arguments[0], Kind::Squares)?;
        for _ in 0..times {
            squares = match simple {
                Some(at) => self.unary(SIMPLE[at].1, squares),
                None => self.compound(&name, squares, span)?,
            };
        }
        let kind = match &name[..] {
            "count" => Kind::Number,
            "any" => Kind::Condition,
            _ => Kind::Squares,
        };
        Ok(Value(squares, kind))
    }

    fn compound(
        &mut self,
        name: &str,
        squares: Register,
        span: &Range<usize>,
    ) -> Checked<Register> {
        Ok(match name {
            "~" => self.unary(Operator::Not, squares),
            "around" => {
                let beside = self.unary(Operator::Beside, squares);
                let row = self.binary(Operator::Or, squares, beside);
                let [above, below] =
                    [Operator::Forward, Operator::Backward].map(|step| self.unary(step, row));
                let rows = self.binary(Operator::Or, above, below);
                self.binary(Operator::Or, rows, beside)
            }
            "queen_moves" => {
                let diagonals = self.compound("bishop_moves", squares, span)?;
                let lines = self.compound("rook_moves", squares, span)?;
                self.binary(Operator::Or, diagonals, lines)
            }
            _ => {
                let Value(occupied, _) = self.name("occupied", span)?;
                self.binary(
                    if name == "rook_moves" { Operator::RookMoves } else { Operator::BishopMoves },
                    squares,
                    occupied,
                )
            }
        })
    }
}
