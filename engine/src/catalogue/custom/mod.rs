//! Terms that a set defines for itself, in a small language of squares and whole numbers.
//!
//! Text is parsed into a [`syntax`] tree, and compiled into one [`Program`] for all of a set's terms
//! and both sides, in which whatever they share is worked out once. A fit and a breakdown interpret
//! the program. The search runs it as [`native`] code.

mod code;
mod compile;
mod fact;
mod functions;
mod geometry;
mod lower;
mod names;
mod native;
mod operation;
mod operators;
mod program;
mod rule;
mod syntax;
mod value;

use std::ops::Range;

pub(crate) use lower::compile;
pub(crate) use names::is_reserved;
pub(crate) use native::{Native, Totals};
pub(crate) use program::{Program, Registers};
pub(crate) use rule::{By, Group, Key, MOST_SLOTS, Rule};

use crate::input::Diagnostic;

/// The most custom terms in a set.
pub(crate) const MOST_TERMS: usize = 128;

/// Which of a set's expressions something is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Definition(String),
    /// Of the rule with this index.
    Rule(usize, Key),
}

/// What is wrong with these bytes of an expression.
pub(crate) struct Flaw {
    pub(crate) diagnostic: Diagnostic,
    pub(crate) span: Range<usize>,
    /// Set by the innermost expression that it passes out of.
    pub(crate) origin: Option<Origin>,
}

impl Flaw {
    fn at(span: &Range<usize>, diagnostic: Diagnostic) -> Box<Self> {
        Box::new(Self { diagnostic, span: span.clone(), origin: None })
    }

    fn new(span: &Range<usize>, cause: impl Into<String>, cure: impl Into<String>) -> Box<Self> {
        Self::at(span, Diagnostic::new(cause, cure))
    }
}

type Checked<T> = Result<T, Box<Flaw>>;

/// Every name, function and operator of the language, except the names of single squares.
#[cfg(test)]
pub(crate) fn vocabulary() -> impl Iterator<Item = String> {
    let operators = syntax::LEVELS.into_iter().flatten().copied().chain(["~", "not"]);
    names::all().chain(functions::all().chain(operators).map(str::to_owned))
}

#[cfg(test)]
mod tests;
