//! What the compiler knows of an expression's value.

use super::operation::Register;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Squares,
    Number,
    Condition,
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) register: Register,
    pub(super) kind: Kind,
    /// Of the number, or of how many squares there are.
    pub(super) bounds: Bounds,
}

impl Value {
    pub(super) fn squares(register: Register, most: i64) -> Self {
        Self { register, kind: Kind::Squares, bounds: Bounds::new(0, most.min(64)) }
    }

    /// Exactly this many squares.
    pub(super) fn exactly(register: Register, squares: i64) -> Self {
        Self { register, kind: Kind::Squares, bounds: Bounds::exactly(squares) }
    }

    pub(super) fn number(register: Register, bounds: Bounds) -> Self {
        Self { register, kind: Kind::Number, bounds }
    }

    pub(super) fn condition(register: Register) -> Self {
        Self { register, kind: Kind::Condition, bounds: Bounds::new(0, 1) }
    }

    pub(super) fn is_one_square(self) -> bool {
        self.bounds == Bounds::exactly(1)
    }
}

/// What a number stays within, in every position. With these, an overflow is an error when the set is
/// read, and costs nothing when it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Bounds {
    pub(super) fn new(least: i64, most: i64) -> Self {
        Self { least, most }
    }

    pub(super) fn exactly(number: i64) -> Self {
        Self::new(number, number)
    }

    /// As far from 0 as the number can be.
    pub(super) fn size(self) -> i64 {
        self.least.saturating_abs().max(self.most.saturating_abs())
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// Of a `function` of two numbers that is monotone in each.
    pub(super) fn combined(self, other: Self, function: fn(i64, i64) -> i64) -> Self {
        let corners = [self.least, self.most].map(|left| {
            Self::exactly(function(left, other.least))
                .union(Self::exactly(function(left, other.most)))
        });
        corners[0].union(corners[1])
    }

    pub(super) fn times(self, other: Self) -> Self {
        self.combined(other, i64::saturating_mul)
    }

    pub(super) fn over(self, divisor: Self) -> Self {
        match divisor.least > 0 || divisor.most < 0 {
            true => self.combined(divisor, i64::saturating_div),
            false => Self::new(-self.size(), self.size()),
        }
    }
}
