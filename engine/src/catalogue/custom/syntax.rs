//! Parsing an expression. From loosest to tightest: `or`, `and`, `not`, comparisons, `+`, `|`, `^`,
//! `&` and `-`, `*` and `/` and `%`, and then `~` and a minus sign.
//!
//! That `-` binds tighter than `+` suits squares, and changes no sum of numbers.

use std::ops::Range;

use super::{Checked, Flaw};

const LARGEST_LITERAL: u32 = 100_000;
pub(super) const LONGEST: usize = 2000;
/// Brackets, `~` and `not` inside each other, and definitions that use each other.
pub(super) const DEEPEST: usize = 32;

/// Binary operators, by how tightly they bind. `not` comes before the comparisons.
pub(super) const LEVELS: [&[&str]; 8] = [
    &["or"],
    &["and"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["+"],
    &["|"],
    &["^"],
    &["&", "-"],
    &["*", "/", "%"],
];
const COMPARISONS: usize = 2;

pub(super) struct Expression<'a> {
    pub(super) form: Form<'a>,
    pub(super) span: Range<usize>,
}

pub(super) enum Form<'a> {
    Name(&'a str),
    Number(u32),
    /// `~`, `not` and a minus sign are functions too.
    Call(&'a str, Vec<Expression<'a>>),
    /// The first operand, and each further one with its operator. A list, so that length costs no
    /// depth.
    Chain(Box<Expression<'a>>, Vec<(&'a str, Expression<'a>)>),
}

pub(super) fn parse(text: &str) -> Checked<Expression<'_>> {
    if text.len() > LONGEST {
        let cause = format!("this expression is over the limit of {LONGEST} characters");
        return Err(Flaw::new(&(0..1), cause, "give its parts names under [define]"));
    }
    let mut parser = Parser { text, token: 0..0, depth: 0 };
    parser.advance();
    let whole = parser.chain(0)?;
    match parser.peek() {
        "" => Ok(whole),
        ")" => Err(Flaw::new(&parser.token, "this `)` closes nothing", "remove it, or add a `(`")),
        _ => Err(parser.unexpected("put an operator such as `&`, `|` or `-` between two names")),
    }
}

struct Parser<'a> {
    text: &'a str,
    token: Range<usize>,
    depth: usize,
}

fn is_of_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '.'
}

impl<'a> Parser<'a> {
    /// The present token, which is empty at the end.
    fn peek(&self) -> &'a str {
        match &self.text[self.token.clone()] {
            "–" | "—" | "−" => "-",
            "×" => "*",
            token => token,
        }
    }

    /// Moves on, and returns the span of the token that it leaves.
    fn advance(&mut self) -> Range<usize> {
        let rest = self.text[self.token.end..].trim_start();
        let length = match rest.chars().next() {
            Some(first) if is_of_a_word(first) => {
                rest.find(|it| !is_of_a_word(it)).unwrap_or(rest.len())
            }
            _ if ["==", "!=", "<=", ">=", "&&", "||", "<<", ">>"]
                .iter()
                .any(|pair| rest.starts_with(pair)) =>
            {
                2
            }
            first => first.map_or(0, char::len_utf8),
        };
        let start = self.text.len() - rest.len();
        std::mem::replace(&mut self.token, start..start + length)
    }

    fn unexpected(&self, cure: &str) -> Box<Flaw> {
        let cure = match self.peek() {
            "&&" => "write `&` for squares in both, or `and` between conditions",
            "||" => "write `|` for squares in either, or `or` between conditions",
            "!" => "write `~` for the other squares, or `not` before a condition",
            "=" => "write `==`",
            "<<" | ">>" => "shift with forward(…), backward(…), west(…) or east(…)",
            _ => cure,
        };
        match self.peek() {
            "" => Flaw::new(&self.token, "the expression ends too soon", cure),
            token => Flaw::new(&self.token, format!("`{token}` is not expected here"), cure),
        }
    }

    fn chain(&mut self, level: usize) -> Checked<Expression<'a>> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        if level == COMPARISONS && self.peek().eq_ignore_ascii_case("not") {
            return self.prefixed("not", |parser| parser.chain(level));
        }
        let (first, mut rest) = (self.chain(level + 1)?, Vec::new());
        while let Some(&operator) = operators.iter().find(|it| it.eq_ignore_ascii_case(self.peek()))
        {
            self.advance();
            rest.push((operator, self.chain(level + 1)?));
        }
        Ok(match rest.last() {
            None => first,
            Some((_, last)) => Expression {
                span: first.span.start..last.span.end,
                form: Form::Chain(Box::new(first), rest),
            },
        })
    }

    fn prefixed(
        &mut self,
        name: &'a str,
        parse: impl Fn(&mut Self) -> Checked<Expression<'a>>,
    ) -> Checked<Expression<'a>> {
        let start = self.advance().start;
        let operand = self.nested(parse)?;
        Ok(Expression { span: start..operand.span.end, form: Form::Call(name, vec![operand]) })
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth == DEEPEST {
            return Err(too_deep(&self.token));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn operand(&mut self) -> Checked<Expression<'a>> {
        let word = self.peek();
        match word {
            "~" | "-" => return self.prefixed(word, Self::operand),
            "(" => {
                let open = self.advance();
                let inner = self.nested(|parser| parser.chain(0))?;
                return Ok(Expression { span: open.start..self.close(&open)?, ..inner });
            }
            _ if !word.starts_with(is_of_a_word) => {
                return Err(self.unexpected("put a name here, such as `own.pawns`"));
            }
            _ => {}
        }
        let span = self.advance();
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            let number = word.parse().ok().filter(|&number| number <= LARGEST_LITERAL);
            let not_one = || {
                Flaw::new(
                    &span,
                    format!("`{word}` is not a whole number up to {LARGEST_LITERAL}"),
                    "write one; a fraction or a large factor belongs in the weight",
                )
            };
            return Ok(Expression { form: Form::Number(number.ok_or_else(not_one)?), span });
        }
        if self.peek() != "(" {
            return Ok(Expression { form: Form::Name(word), span });
        }
        let (open, mut arguments) = (self.token.clone(), Vec::new());
        while arguments.is_empty() || self.peek() == "," {
            self.advance();
            arguments.push(self.nested(|parser| parser.chain(0))?);
        }
        Ok(Expression { form: Form::Call(word, arguments), span: span.start..self.close(&open)? })
    }

    /// Takes the `)` for the bracket at `open`, and returns where it ends.
    fn close(&mut self, open: &Range<usize>) -> Checked<usize> {
        match self.peek() {
            ")" => Ok(self.advance().end),
            "" => Err(Flaw::new(open, "this `(` is never closed", "add a `)`")),
            _ => Err(self.unexpected("put an operator or a `)` here")),
        }
    }
}

pub(super) fn too_deep(span: &Range<usize>) -> Box<Flaw> {
    Flaw::new(span, format!("this is nested more than {DEEPEST} deep"), "write it more simply")
}
