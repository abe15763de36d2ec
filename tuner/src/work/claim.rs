//! What a step could claim, so that many claims can be judged together.

use crate::math::stats::Estimate;
use crate::math::stats::significance::holm;

pub(crate) struct Claim {
    pub(crate) p_value: f64,
    /// What is so if it is significant, as a clause.
    pub(crate) text: String,
}

impl Claim {
    /// That one of two players is the stronger, from the first one's `estimate`.
    pub(crate) fn of_lead([a, b]: [&str; 2], estimate: &Estimate) -> Self {
        let (lead, bound) =
            (estimate.central().unwrap_or_default(), estimate.elo.map_or("at least ", |_| ""));
        let word = if lead > 0.0 { "stronger" } else { "weaker" };
        let text = format!("{a} is {bound}{:.0} Elo {word} than {b}", lead.abs());
        Self { p_value: estimate.p_value(), text }
    }

    /// Which of `claims` are significant, allowing for their number.
    pub(crate) fn judge<'a>(claims: impl IntoIterator<Item = &'a Self>) -> Vec<bool> {
        holm(&claims.into_iter().map(|claim| claim.p_value).collect::<Vec<_>>())
    }
}
