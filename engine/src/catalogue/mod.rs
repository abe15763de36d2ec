//! What an evaluation can count: the built-in terms, the facts that they share, and the language of
//! custom terms. Nothing here sees a weight.

pub(crate) mod custom;
mod effect;
mod entry;
mod facts;
pub(crate) mod parts;
mod phase;
mod rows;
mod shape;
mod sink;
mod term;
mod terms;

pub(crate) use effect::Effect;
pub(crate) use entry::{CATALOGUE_SLOTS, Entry, SLOT_COUNT, TERM_COUNT, TermSet};
pub(crate) use facts::{Facts, Needs, Structures};
pub(crate) use phase::{PhaseFormula, Shares};
pub(crate) use rows::report;
pub(crate) use shape::{Layout, Shape};
pub(crate) use sink::Sink;
pub use term::Term;
