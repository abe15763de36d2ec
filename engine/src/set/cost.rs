//! A fixed model of how long a set takes to search a node.
//!
//! The costs are estimates in nanoseconds, and only their totals were checked against timings. They
//! decide which terms `discover` takes, so they are part of the edition, and do not follow later gains
//! in speed.

use super::Set;
use crate::catalogue::{Entry, Needs, Shape};

/// A node without terms.
const BARE_NODE: f64 = 235.0;
const FACTS: [(Needs, f64); 5] = [
    (Needs::STRUCTURE, 6.0),
    (Needs::ATTACKS, 25.0),
    (Needs::KING_ATTACK, 12.0),
    (Needs::XRAYS, 15.0),
    (Needs::THREATENED, 10.0),
];
/// A term that a pawn table keeps, one that is a count, and one that looks up a table.
const CACHED_TERM: f64 = 0.5;
const SINGLE_TERM: f64 = 1.2;
const TABLE_TERM: f64 = 4.0;
const OPERATION: f64 = 0.12;

impl Set {
    /// What a node of its search costs, by a fixed model and not by a timing. Only the ratio between two
    /// sets means anything.
    pub fn nanoseconds_per_node(&self) -> f64 {
        let entries = self.entries();
        let needs = entries.needs() | self.program.needs();
        let facts = FACTS.iter().filter(|(fact, _)| needs.contains(*fact)).map(|it| it.1);
        let terms =
            Entry::all().filter(|entry| self.choices[entry.index()].is_some()).map(|entry| {
                match entry.term().shape {
                    _ if entry.is_cached() => CACHED_TERM,
                    Shape::Single => SINGLE_TERM,
                    _ => TABLE_TERM,
                }
            });
        BARE_NODE + facts.chain(terms).sum::<f64>() + OPERATION * self.program.operations() as f64
    }
}
