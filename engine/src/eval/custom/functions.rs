//! The language's functions.

use std::ops::Range;

use super::compile::{Compiler, Kind, Value};
use super::program::{Binary, Operation, Register, Unary};
use super::syntax::{Expression, Form};
use super::{Checked, Flaw};
use crate::input::Diagnostic;

/// Those of these that come first may be repeated: `forward(own.pawns, 2)`.
const SIMPLE: [(&str, Unary); 12] = [
    ("forward", Unary::Forward),
    ("backward", Unary::Backward),
    ("west", Unary::West),
    ("east", Unary::East),
    ("beside", Unary::Beside),
    ("ahead", Unary::Ahead),
    ("behind", Unary::Behind),
    ("files", Unary::Files),
    ("ranks", Unary::Ranks),
    ("knight_moves", Unary::KnightMoves),
    ("count", Unary::Count),
    ("any", Unary::Any),
];
const SHIFTS: usize = 4;
const COMPOUND: [&str; 5] = ["around", "same_colour", "bishop_moves", "rook_moves", "queen_moves"];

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
            return Ok(Value(self.unary(Unary::Not, condition), Kind::Condition));
        }
        let simple = SIMPLE.iter().position(|it| it.0 == name);
        if simple.is_none() && !COMPOUND.contains(&&name[..]) && name != "~" {
            let known = SIMPLE.iter().map(|it| it.0).chain(COMPOUND);
            return Err(Flaw::at(&named_at, Diagnostic::unknown("function", &name, known)));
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
            "~" => self.unary(Unary::Not, squares),
            "around" => {
                let beside = self.unary(Unary::Beside, squares);
                let row = self.binary(Binary::Or, squares, beside);
                let [above, below] =
                    [Unary::Forward, Unary::Backward].map(|step| self.unary(step, row));
                let rows = self.binary(Binary::Or, above, below);
                self.binary(Binary::Or, rows, beside)
            }
            "same_colour" => {
                let [dark, light] =
                    [crate::chess::BitBoard::DARK_SQUARES, crate::chess::BitBoard::LIGHT_SQUARES]
                        .map(|colour| {
                            let colour = self.emit(Operation::Constant(colour.0));
                            let on_it = self.binary(Binary::And, squares, colour);
                            let is_used = self.unary(Unary::Any, on_it);
                            self.binary(Binary::And, is_used, colour)
                        });
                self.binary(Binary::Or, dark, light)
            }
            "queen_moves" => {
                let diagonals = self.compound("bishop_moves", squares, span)?;
                let lines = self.compound("rook_moves", squares, span)?;
                self.binary(Binary::Or, diagonals, lines)
            }
            _ => {
                let Value(occupied, _) = self.name("occupied", span)?;
                self.binary(
                    if name == "rook_moves" { Binary::RookMoves } else { Binary::BishopMoves },
                    squares,
                    occupied,
                )
            }
        })
    }
}
