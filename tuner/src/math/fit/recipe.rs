//! The choices of a fit that differ between editions.

use counterweight::Edition;

use super::{Label, prior};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    /// The default for games that have scores.
    pub(super) preferred_label: Label,
    /// Whether each term has its own prior, and collinear weights keep their starting split. If not, all
    /// share one prior, which is trusted with the split unless it is weak.
    pub(super) has_term_priors: bool,
    /// The positions in the warm start's Hessian, which only guides the steps.
    pub(super) warm_start_sample: usize,
    /// Whether the steps on all the data begin with that Hessian.
    pub(super) keeps_warm_hessian: bool,
    /// Under a weaker prior, long steps and few data can carry a rare weight to where the loss is
    /// flat, and no later step brings it back.
    pub(super) least_coarse_prior: f64,
    /// Fine steps that change the loss of much data by less than this share leave the matrices as
    /// good as they were.
    pub(super) small_change: f64,
    /// A column that is too rare for this stride has all its positions in a sample.
    pub(super) shortest_stride: u8,
    /// The most free weights that get the dense method whatever the data.
    pub(super) always_dense: usize,
    /// Whether rows that stand alone may be sorted. Their order decides which of them a sample has.
    pub(crate) sorts_rows: bool,
}

impl Recipe {
    pub(crate) fn of(edition: Edition) -> Self {
        match edition {
            Edition::FIRST => Self {
                preferred_label: Label::Td,
                has_term_priors: false,
                warm_start_sample: 70_000,
                keeps_warm_hessian: false,
                least_coarse_prior: 0.0,
                small_change: 2e-3,
                shortest_stride: 8,
                always_dense: 4000,
                sorts_rows: false,
            },
            _ => Self {
                preferred_label: Label::TdResult,
                has_term_priors: true,
                warm_start_sample: 25_000,
                keeps_warm_hessian: true,
                least_coarse_prior: prior::INITIAL,
                small_change: 1e-2,
                shortest_stride: 1,
                always_dense: 1500,
                sorts_rows: true,
            },
        }
    }
}
