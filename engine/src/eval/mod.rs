//! The evaluation. Terms count; sinks weigh.
//!
//! A term reports how often something occurs for one side, and never sees a weight. Three sinks
//! turn the same reports into the search's score ([`Evaluator`]), a fit's sparse features
//! ([`Extractor`]) and a readable [`Breakdown`], so these cannot drift apart.

mod breakdown;
mod cache;
mod curve;
mod customs;
mod evaluator;
mod features;
mod mating;
mod tapered;

pub(crate) use breakdown::Counts;
pub use breakdown::{Breakdown, TermScore};
pub use curve::{Role, Sums};
pub use evaluator::Evaluator;
pub use features::{Extractor, Feature, Features};

pub use crate::catalogue::Term;

#[cfg(test)]
mod tests;
