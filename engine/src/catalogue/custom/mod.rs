//! Terms that a set defines for itself, in a small language of squares.
//!
//! Text is parsed into a [`syntax`] tree, and compiled once into one flat [`Program`] for all of a
//! set's terms, in which whatever they share is worked out once.

mod compile;
mod functions;
mod names;
mod operation;
mod program;
mod syntax;

use std::ops::Range;

pub(crate) use compile::compile;
pub(crate) use names::is_reserved;
pub(crate) use program::Program;
pub(crate) use program::Registers;
use serde::{Deserialize, Serialize};

use super::Shape;
use crate::input::Diagnostic;

/// The most custom terms in a set, and the most slots of one.
pub(crate) const MOST_TERMS: usize = 32;
pub(crate) const MOST_SLOTS: usize = 64;

/// What a custom term's table is indexed by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Index {
    #[default]
    Nothing,
    Rank,
    File,
    Square,
    Count,
}

impl Index {
    pub(crate) fn of(shape: Shape) -> Self {
        let others = [Self::Rank, Self::File, Self::Square, Self::Count];
        others.into_iter().find(|index| index.shape(shape.slots()) == shape).unwrap_or_default()
    }

    /// A table by count has `length` cells.
    pub(crate) fn shape(self, length: usize) -> Shape {
        match self {
            Self::Nothing => Shape::Single,
            Self::Rank => Shape::Ranks,
            Self::File => Shape::Files,
            Self::Square => Shape::Squares,
            Self::Count => Shape::Counts(0, length.clamp(2, MOST_SLOTS) - 1),
        }
    }
}

/// What a custom term counts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    pub(crate) squares: String,
    pub(crate) when: Option<String>,
    pub(crate) shape: Shape,
}

/// Which of a set's expressions something is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Definition(String),
    /// Of the rule with this index.
    Squares(usize),
    When(usize),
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
