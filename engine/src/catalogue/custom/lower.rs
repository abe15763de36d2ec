//! From rules to a program: what each term reports for each side, and in which cell.

use std::collections::BTreeMap;

use super::compile::{Compiler, Scope};
use super::operation::{MOST_OPERATIONS, Operation, Operator, Register};
use super::program::{Output, Program, Report};
use super::rule::{By, Group, Key, Rule};
use super::syntax;
use super::value::{Bounds, Kind, Value};
use super::{Checked, Flaw, Origin};
use crate::catalogue::PhaseFormula;
use crate::catalogue::entry::CATALOGUE_SLOTS;
use crate::chess::Color;

/// The most that a term may count for one side. White's count less Black's then fits in 16 bits.
const LARGEST_COUNT: i64 = 16_000;
/// When the catalogue's `danger` terms count.
const CAN_ATTACK: &str = "own.queens or count(own.pieces) >= 3";

/// The program for `rules`. Every definition is checked, whether or not a rule uses it.
pub(crate) fn compile(
    definitions: &BTreeMap<String, String>,
    rules: &[&Rule],
    phase: PhaseFormula,
) -> Checked<Program> {
    for name in definitions.keys() {
        let mut compiler = Compiler::new(definitions, phase);
        compiler.scope.here = Some(compiler.code.constant(1));
        compiler.name(name, &(0..0))?;
    }
    let (mut compiler, mut outputs) = (Compiler::new(definitions, phase), Vec::new());
    let mut first_slot = CATALOGUE_SLOTS;
    for (index, rule) in rules.iter().enumerate() {
        let mut lowering = Lowering { compiler: &mut compiler, rule, index };
        if rule.has(Key::Each) && definitions.contains_key("here") {
            let cause = "`each` needs the name `here`, which [define] has taken";
            return Err(lowering.flaw(Key::Each, cause, "rename that definition"));
        }
        let (white, counts) = lowering.report(Color::White)?;
        let (black, _) = lowering.report(Color::Black)?;
        lowering.check(counts)?;
        let slots = first_slot..first_slot + rule.shape.slots();
        let spread = (counts.most - counts.least) as u32;
        first_slot = slots.end;
        outputs.push(Output {
            slots,
            effect: rule.group.effect(),
            spread,
            by_side: [white, black],
        });
    }
    Ok(Program::new(&compiler.code.operations, outputs))
}

struct Lowering<'a, 'c> {
    compiler: &'a mut Compiler<'c>,
    rule: &'a Rule,
    /// Among the set's rules.
    index: usize,
}

impl Lowering<'_, '_> {
    /// With the bounds of all that it counts in one position.
    fn report(&mut self, side: Color) -> Checked<(Report, Bounds)> {
        self.compiler.scope = Scope { side, here: None };
        let by = By::of(self.rule.shape);
        let each = self.expression(Key::Each, Kind::Squares)?;
        self.compiler.scope.here = each.map(|squares| self.here(squares));
        let mut squares = self.expression(Key::Squares, Kind::Squares)?;
        let index = self.expression(Key::Index, Kind::Number)?;
        let value = self.expression(Key::Value, Kind::Number)?;
        let holds = self.condition()?;

        // A table by place needs the squares one at a time.
        let is_by_place = matches!(by, By::Rank | By::File | By::Square);
        let each = each.or_else(|| squares.take_if(|_| is_by_place));
        let here = each.map(|squares| self.here(squares));
        let marked = squares.map(|it| it.register).or(here).map(|it| self.and(it, holds));
        let mut number = squares.zip(marked).map(|(squares, marked)| {
            let count = self.compiler.code.unary(Operator::Count, marked);
            Value::number(count, Bounds::new(0, squares.bounds.most))
        });
        let index = index.or_else(|| number.take_if(|_| by == By::Count));
        let cell = self.cell(by, here, index);

        let mut count = number.unwrap_or_else(|| {
            let once = self.compiler.code.immediate(Operator::And, holds, 1);
            Value::number(once, Bounds::new(0, 1))
        });
        if let Some(value) = value {
            count = self.compiler.calculate(count, "*", value);
        }
        let turns = Bounds::new(0, each.map_or(1, |squares| squares.bounds.most));
        Ok((Report { here, cell, count: count.register, marked }, count.bounds.times(turns)))
    }

    fn expression(&mut self, key: Key, kind: Kind) -> Checked<Option<Value>> {
        let (text, origin) = (self.rule.expressions.get(&key), Origin::Rule(self.index, key));
        text.map(|text| self.compiler.text(text, origin, Some(kind))).transpose()
    }

    fn here(&mut self, squares: Value) -> Register {
        self.compiler.code.emit(Operation::Here(squares.register))
    }

    fn and(&mut self, left: Register, right: Register) -> Register {
        self.compiler.code.binary(Operator::And, left, right)
    }

    fn condition(&mut self) -> Checked<Register> {
        let when = self.expression(Key::When, Kind::Condition)?;
        let when = when.map_or_else(|| self.compiler.code.constant(u64::MAX), |it| it.register);
        if self.rule.group != Group::Danger {
            return Ok(when);
        }
        let can_attack = self.compiler.value(&syntax::parse(CAN_ATTACK)?)?;
        Ok(self.and(when, can_attack.register))
    }

    /// It always lies within the table, which the native code relies on.
    fn cell(&mut self, by: By, here: Option<Register>, index: Option<Value>) -> Option<Register> {
        let (code, side) = (&mut self.compiler.code, self.compiler.scope.side);
        Some(match by {
            By::Nothing => return None,
            By::Rank => code.rank_index(here?, side),
            By::File => code.file_index(here?),
            By::Square => code.square_index(here?, side),
            By::Count => {
                let from_first = code.immediate(Operator::Max, index?.register, 0);
                code.immediate(Operator::Min, from_first, self.rule.shape.slots() as u64 - 1)
            }
        })
    }

    fn check(&self, counts: Bounds) -> Checked<()> {
        if self.compiler.code.is_full {
            let cause =
                format!("the custom terms need more than {MOST_OPERATIONS} operations in all");
            let first = Key::ALL.into_iter().find(|&key| self.rule.has(key));
            return Err(self.flaw(
                first.unwrap_or(Key::Squares),
                &cause,
                "use fewer or simpler ones",
            ));
        }
        if counts.size() > LARGEST_COUNT {
            let cause = format!(
                "this term could count up to {} for a side, and the limit is {LARGEST_COUNT}",
                counts.size()
            );
            let cure = "divide the value, or hold it with min(…) and max(…)";
            return Err(self.flaw(Key::Value, &cause, cure));
        }
        Ok(())
    }

    /// In the whole of one expression.
    fn flaw(&self, key: Key, cause: &str, cure: &str) -> Box<Flaw> {
        let length = self.rule.expressions.get(&key).map_or(0, String::len);
        let flaw = Flaw::new(&(0..length), cause, cure);
        Box::new(Flaw { origin: Some(Origin::Rule(self.index, key)), ..*flaw })
    }
}
