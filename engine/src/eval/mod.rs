//! The evaluation. Terms count; sinks weigh.
//!
//! A term reports how often something occurs for one side, and never sees a weight. Three sinks
//! turn the same reports into the search's score ([`Evaluator`]), a fit's sparse features
//! ([`Extractor`]) and a readable [`Breakdown`], so these cannot drift apart.

mod breakdown;
mod catalogue;
mod evaluator;
mod facts;
mod features;
mod mating;
mod shape;
mod sink;
mod stage;
mod terms;

pub use breakdown::{Breakdown, TermScore};
pub use catalogue::Term;
pub(crate) use catalogue::{TERM_COUNT, TermSet};
pub use evaluator::Evaluator;
pub(crate) use evaluator::LARGEST_WEIGHT;
pub use features::{Extractor, Feature, Features};
pub(crate) use shape::{Layout, Shape};
pub(crate) use stage::StageFormula;

#[cfg(test)]
mod tests;
