//! Where a weight is in its table, by the last part of its name.

use counterweight::chess::{File, Square};

#[derive(Clone, Copy)]
pub(crate) enum Cell {
    Square(Square),
    File(File),
    /// A rank or a count.
    Number(usize),
}

impl Cell {
    /// From `d4`, `d`, `rank4` or `4`.
    pub(crate) fn labelled(label: &str) -> Option<Self> {
        let number = || label.trim_start_matches("rank").parse().ok().map(Self::Number);
        label.parse().map(Self::Square).or(label.parse().map(Self::File)).ok().or_else(number)
    }

    /// The table's name and the cell, if `weight` is in one.
    pub(crate) fn of(weight: &str) -> Option<(&str, Self)> {
        let (table, label) = weight.rsplit_once('.')?;
        Some((table, Self::labelled(label)?))
    }

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Square(square) => square as usize,
            Self::File(file) => file as usize,
            Self::Number(number) => number,
        }
    }
}
