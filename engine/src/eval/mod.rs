//! The evaluation. Terms count; sinks weigh.
//!
//! A term reports how often something occurs for one side, and never sees a weight. Three sinks
//! turn the same reports into the search's score ([`Evaluator`]), a fit's sparse features
//! ([`Extractor`]) and a readable [`Breakdown`], so these cannot drift apart.

mod breakdown;
mod catalogue;
mod curve;
pub(crate) mod custom;
mod evaluator;
mod facts;
mod features;
mod mating;
mod parts;
mod pawn_table;
mod rows;
mod shape;
mod sink;
mod stage;
mod tapered;
mod term;
mod terms;

pub use breakdown::{Breakdown, TermScore};
pub(crate) use catalogue::{Entry, TERM_COUNT, TermSet};
pub(crate) use curve::Effect;
pub use curve::{Role, Sums};
pub use evaluator::Evaluator;
pub use features::{Extractor, Feature, Features};
pub(crate) use shape::{Layout, Shape};
pub(crate) use stage::StageFormula;
pub(crate) use tapered::LARGEST_WEIGHT;
pub use term::Term;

#[cfg(test)]
mod tests;
