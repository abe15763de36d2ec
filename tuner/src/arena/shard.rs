//! A share of a run's games, for one of several machines.

use std::{fmt, str::FromStr};

use counterweight::input::{Diagnostic, Result};

/// Every `count`th round. So each shard has whole pairs, and all advance through the run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 1 to `count`.
    pub(crate) number: u32,
    pub(crate) count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, count: 1 };
    pub(crate) const MOST: u32 = 10_000;

    pub(crate) fn has(self, round: u32) -> bool {
        round % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let read = |(number, count): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let shard = text
            .split_once('/')
            .and_then(read)
            .filter(|it| (1..=it.count).contains(&it.number) && it.count <= Self::MOST);
        let cure = format!("write I/N with I from 1 to N, as in 2/8, and N at most {}", Self::MOST);
        shard.ok_or_else(|| Diagnostic::new(format!("`{text}` is not a shard"), cure))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

crate::base::serde_as_text!(Shard);
