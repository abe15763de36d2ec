//! From expressions to a program: names are looked up, kinds checked, constants folded, and nothing
//! is worked out twice.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::names::{self, Meaning};
use super::operation::{Fact, MOST_REGISTERS, Operation, Operator, Register};
use super::program::{Output, Program};
use super::syntax::{self, DEEPEST, Expression, Form, too_deep};
use super::{Checked, Flaw, Origin, Rule};
use crate::chess::BitBoard;
use crate::input::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Squares,
    Number,
    Condition,
}

#[derive(Clone, Copy)]
pub(super) struct Value(pub(super) Register, pub(super) Kind);

/// The program for `rules`. Every definition is checked, whether or not a rule uses it.
pub(crate) fn compile(definitions: &BTreeMap<String, String>, rules: &[&Rule]) -> Checked<Program> {
    for name in definitions.keys() {
        Compiler::new(definitions).name(name, &(0..0))?;
    }
    let (mut compiler, mut outputs) = (Compiler::new(definitions), Vec::new());
    for (index, rule) in rules.iter().enumerate() {
        let squares = compiler.text(&rule.squares, Origin::Squares(index), |it, whole| {
            it.expect(whole, Kind::Squares)
        })?;
        let condition = match &rule.when {
            Some(when) => compiler
                .text(when, Origin::When(index), |it, whole| it.expect(whole, Kind::Condition))?,
            None => compiler.emit(Operation::Constant(u64::MAX)),
        };
        let squares = compiler.binary(Operator::And, squares, condition);
        outputs.push(Output { squares, condition, shape: rule.shape });
        if compiler.is_full {
            let cause =
                format!("the custom terms need more than {MOST_REGISTERS} operations in all");
            let flaw = Flaw::new(&(0..rule.squares.len()), cause, "use fewer or simpler ones");
            return Err(Box::new(Flaw { origin: Some(Origin::Squares(index)), ..*flaw }));
        }
    }
    Ok(Program::new(&compiler.operations, outputs))
}

pub(super) struct Compiler<'a> {
    definitions: &'a BTreeMap<String, String>,
    /// Each writes the register of its own index.
    operations: Vec<Operation>,
    registers: HashMap<Operation, Register>,
    /// The names met so far. One that is still being worked out has no value yet.
    values: HashMap<String, Option<Value>>,
    depth: usize,
    is_full: bool,
}

impl<'a> Compiler<'a> {
    fn new(definitions: &'a BTreeMap<String, String>) -> Self {
        let operations: Vec<_> = Fact::ALL.iter().copied().map(Operation::Own).collect();
        Self {
            definitions,
            registers: operations.iter().copied().zip(0..).collect(),
            operations,
            values: HashMap::new(),
            depth: 0,
            is_full: false,
        }
    }

    fn text<T>(
        &mut self,
        text: &str,
        origin: Origin,
        compile: impl FnOnce(&mut Self, &Expression<'_>) -> Checked<T>,
    ) -> Checked<T> {
        syntax::parse(text).and_then(|whole| compile(self, &whole)).map_err(|mut flaw| {
            flaw.origin.get_or_insert(origin);
            flaw
        })
    }

    /// Squares serve as the condition that there are any.
    pub(super) fn expect(
        &mut self,
        expression: &Expression<'_>,
        wanted: Kind,
    ) -> Checked<Register> {
        let value = self.value(expression)?;
        self.convert(value, wanted, &expression.span)
    }

    fn convert(
        &mut self,
        Value(register, kind): Value,
        wanted: Kind,
        span: &Range<usize>,
    ) -> Checked<Register> {
        let cure = match (kind, wanted) {
            _ if kind == wanted => return Ok(register),
            (Kind::Squares, Kind::Condition) => return Ok(self.unary(Operator::Any, register)),
            (Kind::Squares, _) => "count(…) gives their number",
            (Kind::Number, Kind::Condition) => "compare it, as in `count(own.pawns) > 4`",
            (Kind::Number, _) => {
                "name squares, such as `rank_7`; numbers can be added and compared"
            }
            (Kind::Condition, _) => {
                "put it in `when`, and join conditions with `and`, `or` and `not`"
            }
        };
        let [found, wanted] =
            [kind, wanted].map(|it| ["squares", "a number", "a condition"][it as usize]);
        Err(Flaw::new(span, format!("this gives {found}, and not {wanted}"), cure))
    }

    fn value(&mut self, expression: &Expression<'_>) -> Checked<Value> {
        match &expression.form {
            Form::Number(number) => {
                Ok(Value(self.emit(Operation::Constant((*number).into())), Kind::Number))
            }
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

    fn join(
        &mut self,
        left: Value,
        span: &Range<usize>,
        operator: &str,
        right: &Expression<'_>,
    ) -> Checked<Value> {
        let (takes, gives) = match operator {
            "and" | "or" => (Kind::Condition, Kind::Condition),
            "&" | "|" | "^" | "-" => (Kind::Squares, Kind::Squares),
            "+" => (Kind::Number, Kind::Number),
            "==" | "!=" => (left.1, Kind::Condition),
            _ => (Kind::Number, Kind::Condition),
        };
        let (left, right) = (self.convert(left, takes, span)?, self.expect(right, takes)?);
        let joined = match operator {
            "&" | "and" => self.binary(Operator::And, left, right),
            "|" | "or" => self.binary(Operator::Or, left, right),
            "^" => self.binary(Operator::Xor, left, right),
            "-" => self.binary(Operator::Without, left, right),
            "+" => self.binary(Operator::Add, left, right),
            "<" | ">=" => self.binary(Operator::Less, left, right),
            ">" | "<=" => self.binary(Operator::Less, right, left),
            _ => self.binary(Operator::Equal, left, right),
        };
        let is_negated = ["<=", ">=", "!="].contains(&operator);
        Ok(Value(if is_negated { self.unary(Operator::Not, joined) } else { joined }, gives))
    }

    pub(super) fn name(&mut self, name: &str, span: &Range<usize>) -> Checked<Value> {
        if let Some(known) = self.values.insert(name.to_owned(), None) {
            self.values.insert(name.to_owned(), known);
            return known.ok_or_else(|| {
                Flaw::new(span, format!("`{name}` is defined by itself"), "break the circle")
            });
        }
        let value = match (self.definitions.get(name), names::look_up(name)) {
            (Some(_), _) if self.depth == DEEPEST => return Err(too_deep(span)),
            (Some(text), _) => {
                self.depth += 1;
                let value = self.text(text, Origin::Definition(name.to_owned()), Self::value)?;
                self.depth -= 1;
                value
            }
            (None, Some((_, true))) => {
                let Value(own, kind) = self.name(&name.replacen("enemy", "own", 1), span)?;
                Value(self.unary(Operator::Opposite, own), kind)
            }
            (None, Some((Meaning::Fact(fact), _))) => Value(
                self.emit(Operation::Own(fact)),
                if fact == Fact::Turn { Kind::Condition } else { Kind::Squares },
            ),
            (None, Some((Meaning::Fixed(squares), _))) => {
                Value(self.emit(Operation::Constant(squares.0)), Kind::Squares)
            }
            (None, Some((Meaning::Text(text), _))) => self.value(&syntax::parse(text)?)?,
            (None, None) if names::look_up(&format!("own.{name}")).is_some() => {
                return Err(Flaw::new(
                    span,
                    format!("`{name}` lacks its side"),
                    format!("write `own.{name}` or `enemy.{name}`"),
                ));
            }
            (None, None) => {
                let known = self.definitions.keys().cloned().chain(names::all());
                return Err(Flaw::at(span, Diagnostic::unknown("name", name, known)));
            }
        };
        self.values.insert(name.to_owned(), Some(value));
        Ok(value)
    }

    pub(super) fn unary(&mut self, operator: Operator, of: Register) -> Register {
        self.binary(operator, of, of)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Register,
        right: Register,
    ) -> Register {
        use Operation::{Apply, Constant};
        match (operator, [left, right].map(|it| self.operations[usize::from(it)])) {
            (_, [Constant(left), Constant(right)]) => {
                let [left, right] = [left, right].map(|bits| [BitBoard(bits); 2]);
                self.emit(Constant(operator.apply(left, right)[0].0))
            }
            (Operator::And, [_, Constant(u64::MAX)]) => left,
            (Operator::And, [_, Apply(Operator::Not, [unwanted, _])]) => {
                self.binary(Operator::Without, left, unwanted)
            }
            _ => self.emit(Apply(operator, [left, right])),
        }
    }

    /// Once the registers are used up, it only notes that.
    fn emit(&mut self, operation: Operation) -> Register {
        if let Some(&register) = self.registers.get(&operation) {
            return register;
        }
        let Ok(register) = Register::try_from(self.operations.len()) else {
            self.is_full = true;
            return 0;
        };
        self.operations.push(operation);
        self.registers.insert(operation, register);
        register
    }
}
