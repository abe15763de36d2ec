//! Reading the formulas of a curve, such as `-x * max(0, x) / 720; -max(0, x) / 20`.

use counterweight::input::{Diagnostic, Result};

use super::LARGEST;
use crate::math::fit::{Formula, Operator};

pub(super) const CURE: &str = "write `curve NAME OPENING; ENDING`, or one formula for both, from x, \
    numbers, + - * / ^ < >, max(a, b), min(a, b) and table(x, ENTRIES)";
/// These keep a formula finite, and its tree shallow.
const HIGHEST_POWER: usize = 4;
const MOST_OPERANDS: usize = 200;

/// One formula serves for both phases.
pub(super) fn opening_and_ending(text: &str) -> Result<[Formula; 2]> {
    let mut parser = Parser { rest: text, operands: 0 };
    let opening = parser.comparison()?;
    let ending =
        if parser.take(";") && !parser.is_done() { Some(parser.comparison()?) } else { None };
    parser.take(";");
    if !parser.is_done() {
        return Err(parser.unexpected());
    }
    let formulas = [opening.clone(), ending.unwrap_or(opening)];
    if formulas.iter().any(|it| it.degree() > HIGHEST_POWER) {
        return Err(too_steep());
    }
    if !formulas.iter().all(|it| [-LARGEST, LARGEST].iter().all(|&x| it.at(x).0.abs() < 1e30)) {
        return Err(Diagnostic::new("this curve gives huge scores", "check its numbers"));
    }
    Ok(formulas)
}

/// By recursive descent, with the precedence of C.
struct Parser<'a> {
    rest: &'a str,
    operands: usize,
}

impl<'a> Parser<'a> {
    fn comparison(&mut self) -> Result<Formula> {
        let left = self.sum()?;
        Ok(match () {
            () if self.take(">=") => Formula::binary(Operator::AtLeast, left, self.sum()?),
            () if self.take("<=") => Formula::binary(Operator::AtLeast, self.sum()?, left),
            () if self.take(">") => Formula::binary(Operator::Above, left, self.sum()?),
            () if self.take("<") => Formula::binary(Operator::Above, self.sum()?, left),
            () => left,
        })
    }

    fn sum(&mut self) -> Result<Formula> {
        let mut sum = self.product()?;
        loop {
            let operator = match () {
                () if self.take("+") => Operator::Add,
                () if self.take("-") => Operator::Subtract,
                () => return Ok(sum),
            };
            sum = Formula::binary(operator, sum, self.product()?);
        }
    }

    fn product(&mut self) -> Result<Formula> {
        let mut product = self.power()?;
        loop {
            let factor = match () {
                () if self.take("*") => self.power()?,
                () if self.take("/") => reciprocal(&self.power()?)?,
                () => return Ok(product),
            };
            product = Formula::binary(Operator::Multiply, product, factor);
        }
    }

    fn power(&mut self) -> Result<Formula> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            return Err(Diagnostic::new("this curve is too long", "give its shape as a table"));
        }
        if self.take("-") {
            return Ok(Formula::binary(Operator::Multiply, Formula::Number(-1.0), self.power()?));
        }
        let base = self.operand()?;
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.number()?;
        let exponent = (1..=HIGHEST_POWER).find(|&it| it as f64 == exponent);
        let exponent = exponent.filter(|it| it * base.degree() <= HIGHEST_POWER);
        let times_base = |power, _| Formula::binary(Operator::Multiply, power, base.clone());
        Ok((1..exponent.ok_or_else(too_steep)?).fold(base.clone(), times_base))
    }

    fn operand(&mut self) -> Result<Formula> {
        if self.take("(") {
            let inner = self.comparison()?;
            return self.expect(")").map(|()| inner);
        }
        let name = self.take_while(|c| c.is_alphabetic() || c == '_');
        match &name.to_lowercase()[..] {
            "" => self.number().map(Formula::Number),
            "x" => Ok(Formula::X),
            "max" => self.call(Operator::Max),
            "min" => self.call(Operator::Min),
            "table" => self.table(),
            _ => Err(Diagnostic::new(format!("a formula cannot have `{name}`"), CURE)),
        }
    }

    fn call(&mut self, operator: Operator) -> Result<Formula> {
        let first = self.expect("(").and_then(|()| self.comparison())?;
        let second = self.expect(",").and_then(|()| self.comparison())?;
        self.expect(")").map(|()| Formula::binary(operator, first, second))
    }

    fn table(&mut self) -> Result<Formula> {
        let (index, mut entries) = (self.expect("(").and_then(|()| self.comparison())?, Vec::new());
        while entries.len() < 2 || !self.take(")") {
            self.expect(",")?;
            entries.push(if self.take("-") { -self.number()? } else { self.number()? });
        }
        let table = Formula::Table(Box::new(index), entries);
        Ok(if table.degree() == 0 { Formula::Number(table.at(0.0).0) } else { table })
    }

    fn number(&mut self) -> Result<f64> {
        let fault = self.unexpected();
        let number = self.take_while(|c| c.is_ascii_digit() || c == '.').parse().ok();
        number.filter(|it: &f64| it.is_finite()).ok_or(fault)
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(belongs);
        &text[..text.len() - self.rest.len()]
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn is_done(&self) -> bool {
        self.rest.trim().is_empty()
    }

    fn unexpected(&self) -> Diagnostic {
        let cause = match self.rest.trim() {
            "" => "the formula ends too soon".to_owned(),
            rest => format!("the formula cannot be read from `{rest:.20}`"),
        };
        Diagnostic::new(cause, CURE)
    }
}

fn reciprocal(divisor: &Formula) -> Result<Formula> {
    match *divisor {
        Formula::Number(number) if number.recip().is_finite() => {
            Ok(Formula::Number(number.recip()))
        }
        _ => Err(Diagnostic::new(
            "a formula can only divide by a number other than 0",
            "give any other shape as table(x, ENTRIES)",
        )),
    }
}

fn too_steep() -> Diagnostic {
    Diagnostic::new(
        format!("a formula can only have whole powers of x up to {HIGHEST_POWER}"),
        "give any other shape as table(x, ENTRIES)",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_curves_have_their_values_and_slopes() {
        type Truth = fn(f64) -> f64;
        let cases: [(&str, [Truth; 2]); 5] = [
            (
                "-x * MAX(0, x) / 720; -max(0, x) / 20",
                [|x| -x * x.max(0.0) / 720.0, |x| -x.max(0.0) / 20.0],
            ),
            (
                "(x > 100) * -x^2 / 4096; 0",
                [|x| if x > 100.0 { -x * x / 4096.0 } else { 0.0 }, |_| 0.0],
            ),
            ("min(x, 50) - 2 * 3 - 1;", [|x| x.min(50.0) - 7.0; 2]),
            (
                "(x <= 4) + (x < 0) / (1 + 1)",
                [|x| f64::from(x <= 4.0) + f64::from(x < 0.0) / 2.0; 2],
            ),
            (
                "table(x / 100, 0, 10, -20)",
                [|x| {
                    (x / 10.0).min(40.0 - 0.3 * x.min(200.0)).max(if x < 0.0 { 0.0 } else { -20.0 })
                }; 2],
            ),
        ];
        for (text, truths) in cases {
            for (formula, truth) in opening_and_ending(text).unwrap().iter().zip(truths) {
                for x in [-30.0, 3.0, 70.0, 150.0, 900.0] {
                    let (value, slope) = formula.at(x);
                    let difference = (truth(x + 1e-4) - truth(x - 1e-4)) / 2e-4;
                    assert!((value - truth(x)).abs() < 1e-9, "{text} at {x}: {value}");
                    assert!((slope - difference).abs() < 1e-6, "{text} at {x}: {slope}");
                }
            }
        }
    }

    #[test]
    fn a_fault_is_named() {
        for (text, words) in [
            ("", "ends too soon"),
            ("x * 0,5", "from `,5`"),
            ("max(0, x", "ends too soon"),
            ("x; x; x", "from `x`"),
            ("sqrt(x)", "`sqrt`"),
            ("1 / x", "only divide"),
            ("x / 0", "only divide"),
            ("x^1.5", "whole powers"),
            ("x^3 * x * x", "whole powers"),
            ("table(x, 1)", "from `)`"),
            (&"(".repeat(100_000), "too long"),
        ] {
            let fault = opening_and_ending(text).unwrap_err();
            assert!(fault.cause().contains(words), "{fault}");
        }
    }
}
