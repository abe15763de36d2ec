//! From an expression to code for one side: names are looked up, and kinds checked.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::code::Code;
use super::fact::Fact;
use super::names::{self, Meaning};
use super::operation::{Operation, Operator, Register};
use super::syntax::{self, DEEPEST, Expression, Form, too_deep};
use super::value::{Bounds, Kind, Value};
use super::{Checked, Flaw, Origin, functions};
use crate::catalogue::PhaseFormula;
use crate::chess::Color;
use crate::input::Diagnostic;

/// What `own` and `here` stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scope {
    pub(super) side: Color,
    pub(super) here: Option<Register>,
}

pub(super) struct Compiler<'a> {
    definitions: &'a BTreeMap<String, String>,
    phase: PhaseFormula,
    pub(super) code: Code,
    pub(super) scope: Scope,
    /// The names met so far. One that is still being worked out has no value yet.
    values: HashMap<(String, Scope), Option<Value>>,
    depth: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(definitions: &'a BTreeMap<String, String>, phase: PhaseFormula) -> Self {
        let scope = Scope { side: Color::White, here: None };
        Self { definitions, phase, code: Code::default(), scope, values: HashMap::new(), depth: 0 }
    }

    /// Compiles `text`, to a value of the `wanted` kind if there is one.
    pub(super) fn text(
        &mut self,
        text: &str,
        origin: Origin,
        wanted: Option<Kind>,
    ) -> Checked<Value> {
        let compile = |whole| match wanted {
            Some(kind) => self.expect(&whole, kind),
            None => self.value(&whole),
        };
        syntax::parse(text).and_then(compile).map_err(|mut flaw| {
            flaw.origin.get_or_insert(origin);
            flaw
        })
    }

    pub(super) fn expect(&mut self, expression: &Expression<'_>, wanted: Kind) -> Checked<Value> {
        let value = self.value(expression)?;
        self.convert(value, wanted, &expression.span)
    }

    /// Squares serve as the condition that there are any.
    pub(super) fn convert(
        &mut self,
        value: Value,
        wanted: Kind,
        span: &Range<usize>,
    ) -> Checked<Value> {
        let cure = match (value.kind, wanted) {
            (kind, _) if kind == wanted => return Ok(value),
            (Kind::Squares, Kind::Condition) => {
                return Ok(Value::condition(self.code.unary(Operator::Any, value.register)));
            }
            (Kind::Squares, _) => "count(…) gives their number",
            (Kind::Number, Kind::Condition) => "compare it, as in `count(own.pawns) > 4`",
            (Kind::Number, _) => "name squares, such as `rank_7`; `value` and `index` take numbers",
            (Kind::Condition, Kind::Number) => "put it in `when`, or write if(…, 1, 0)",
            (Kind::Condition, _) => {
                "put it in `when`, and join conditions with `and`, `or` and `not`"
            }
        };
        let [found, wanted] =
            [value.kind, wanted].map(|it| ["squares", "a number", "a condition"][it as usize]);
        Err(Flaw::new(span, format!("this gives {found}, and not {wanted}"), cure))
    }

    pub(super) fn value(&mut self, expression: &Expression<'_>) -> Checked<Value> {
        match &expression.form {
            &Form::Number(number) => Ok(self.number(number)),
            Form::Name(name) => self.name(&name.to_lowercase(), &expression.span),
            Form::Call(name, arguments) => self.call(name, arguments, &expression.span),
            Form::Chain(first, rest) => {
                let (mut left, mut span) = (self.value(first)?, first.span.clone());
                for (operator, right) in rest {
                    left = self.join(left, &span, operator, right)?;
                    span.end = right.span.end;
                }
                Ok(left)
            }
        }
    }

    pub(super) fn number(&mut self, number: u32) -> Value {
        Value::number(self.code.constant(number.into()), Bounds::exactly(number.into()))
    }

    pub(super) fn name(&mut self, name: &str, span: &Range<usize>) -> Checked<Value> {
        let key = (name.to_owned(), self.scope);
        if let Some(&known) = self.values.get(&key) {
            return known.ok_or_else(|| {
                Flaw::new(span, format!("`{name}` is defined by itself"), "break the circle")
            });
        }
        self.values.insert(key.clone(), None);
        let value = match (self.definitions.get(name), names::look_up(name)) {
            (Some(_), _) if self.depth == DEEPEST => return Err(too_deep(span)),
            (Some(text), _) => {
                self.depth += 1;
                let value = self.text(text, Origin::Definition(name.to_owned()), None)?;
                self.depth -= 1;
                value
            }
            (None, Some((_, true))) => {
                self.scope.side = !self.scope.side;
                let value = self.name(&name.replacen("enemy", "own", 1), span)?;
                self.scope.side = !self.scope.side;
                value
            }
            (None, Some((meaning, false))) => self.meaning(meaning, span)?,
            (None, None) if names::look_up(&format!("own.{name}")).is_some() => {
                let cure = format!("write `own.{name}` or `enemy.{name}`");
                return Err(Flaw::new(span, format!("`{name}` lacks its side"), cure));
            }
            (None, None) if functions::all().any(|function| function == name) => {
                return Err(Flaw::new(
                    span,
                    format!("`{name}` is a function"),
                    format!("write {name}(…)"),
                ));
            }
            (None, None) => {
                let known = self.definitions.keys().cloned().chain(names::all());
                return Err(Flaw::at(span, Diagnostic::unknown("name", name, known)));
            }
        };
        self.values.insert(key, Some(value));
        Ok(value)
    }

    fn meaning(&mut self, meaning: Meaning, span: &Range<usize>) -> Checked<Value> {
        let Scope { side, here } = self.scope;
        match meaning {
            Meaning::Fact(fact) => {
                let register = self.code.emit(Operation::Fact(fact, side));
                Ok(match fact {
                    Fact::Turn => Value::condition(register),
                    Fact::King => Value::exactly(register, 1),
                    _ => Value::squares(register, fact.most_squares()),
                })
            }
            Meaning::Fixed(squares) => {
                let seen = if side == Color::White { squares } else { squares.flip_ranks() };
                Ok(Value::exactly(self.code.constant(seen.0), squares.len().into()))
            }
            Meaning::Text(text) => self.value(&syntax::parse(text)?),
            Meaning::Phase => self.value(&syntax::parse(&names::phase_text(self.phase))?),
            Meaning::Here => here.map(|here| Value::exactly(here, 1)).ok_or_else(|| {
                let cure = "say which squares it goes through, as in `each = \"own.knights\"`";
                Flaw::new(span, "`here` has no square yet", cure)
            }),
        }
    }
}
