//! What a format of training data cannot hold, counted so that it is not left out in silence.

use std::collections::BTreeMap;

use crate::base::words::plural;
use crate::games::record::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Omission {
    NoResult,
    Forfeit,
    UnscoredGame,
    NullMove,
    BookMove,
    UnfinishedPosition,
    NoScore,
    NoMove,
    FractionalResult,
}

#[derive(Debug, Default)]
pub(crate) struct Omissions(BTreeMap<Omission, u64>);

impl Omissions {
    pub(crate) fn add(&mut self, omission: Omission, count: u64) {
        if count > 0 {
            *self.0.entry(omission).or_default() += count;
        }
    }

    pub(crate) fn has(&self, omission: Omission) -> bool {
        self.0.contains_key(&omission)
    }

    /// White's, if play decided the game. If not, it is counted.
    pub(super) fn half_points_of(&mut self, record: &Record) -> Option<usize> {
        match record.result.half_points() {
            None => self.add(Omission::NoResult, 1),
            Some(_) if record.is_forfeit() => self.add(Omission::Forfeit, 1),
            halves => return halves,
        }
        None
    }

    /// As a list, unless there are none.
    pub(crate) fn describe(&self) -> Option<String> {
        let describe = |(omission, &count): (&Omission, &u64)| {
            let (thing, which) = match omission {
                Omission::NoResult => ("game", "with no result"),
                Omission::Forfeit => ("game", "that ended in a forfeit"),
                Omission::UnscoredGame => ("game", "with no scores"),
                Omission::NullMove => ("game", "with a null move"),
                Omission::BookMove => ("opening move", "with no score"),
                Omission::UnfinishedPosition => ("position", "with no result"),
                Omission::NoScore => ("position", "with no score"),
                Omission::NoMove => ("position", "with no move"),
                Omission::FractionalResult => ("position", "whose result is not 0, 0.5 or 1"),
            };
            format!("{} {which}", plural(count, thing))
        };
        (!self.0.is_empty()).then(|| self.0.iter().map(describe).collect::<Vec<_>>().join(", "))
    }
}
