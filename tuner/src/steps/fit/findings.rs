//! What a fit found.

use counterweight::Set;
use serde::{Deserialize, Serialize};

use crate::math::fit::{Fit, Label, Status};
use crate::math::stats::significance::LEVEL;
use crate::training::Audit;
use crate::work::Summary;
use crate::work::tally::GamesSummary;

const OBSERVATIONAL: &str = "These figures are observational: they say what predicts results, which \
    need not be what wins games. `tuner sweep` measures a weight in play, and `tuner ablate --games` a \
    term.";
/// It expects a score of 95%.
const DECISIVE_LOGIT: f64 = 3.0;
/// From this design effect on, positions are plainly not independent.
const NOTABLE_DESIGN_EFFECT: f64 = 1.5;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    /// The version whose arithmetic gave these figures. Release 1 named none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) release: Option<String>,
    pub(crate) set: String,
    pub(crate) points_per_pawn: f64,
    #[serde(flatten)]
    pub(crate) audit: Audit,
    #[serde(flatten)]
    pub(crate) fit: Fit,
    /// The label that its errors were measured against. Release 1 named none, and used the fit's own.
    pub(super) errors_from: Option<Label>,
    pub(crate) notes: Vec<String>,
    /// The match against the start, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) verify: Option<Summary<GamesSummary>>,
}

impl Findings {
    pub(super) fn new(set: Option<&str>, points_per_pawn: f64, audit: Audit, fit: Fit) -> Self {
        let is_worse =
            fit.result_gain.is_some_and(|it| it.loss_change < 0.0 && it.p_value() < LEVEL);
        let has_unit = fit.weights.iter().any(|it| it.status == Status::Unit);
        let notes = [
            (!fit.converged, "The fit has not converged. Raise --max-passes, or the prior."),
            (
                fit.scale < fit.scale_before / 10.0,
                "The evaluation hardly predicts these results. Check that they are White's.",
            ),
            (
                has_unit && fit.scale * points_per_pawn > DECISIVE_LOGIT,
                "At the fitted scale, a pawn's lead all but wins. If another term counts the pawns too, it \
                 has taken their place as the unit: leave it out, or give --scale.",
            ),
            (
                set.is_some() && audit.duplicates * 3 > audit.positions,
                "Many positions are duplicates. If the same games came twice, the errors are too small.",
            ),
            (is_worse, "The fit predicts the held-out results worse than the start does."),
        ];
        let notes = notes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let notes = notes.chain(note_on_ids(&audit, &fit)).chain([OBSERVATIONAL.into()]).collect();
        Self {
            release: Some(env!("CARGO_PKG_VERSION").to_owned()),
            set: set.unwrap_or("features").to_owned(),
            points_per_pawn,
            audit,
            fit,
            errors_from: Some(Label::Result),
            notes,
            verify: None,
        }
    }

    /// Says of each of these `terms` of `set` that could not be fitted why not.
    pub(crate) fn notes_on_terms(&self, set: &Set, terms: &[String]) -> Vec<String> {
        terms.iter().filter_map(|term| self.note_on_term(set, term)).collect()
    }

    fn note_on_term(&self, set: &Set, term: &str) -> Option<String> {
        let statuses = self.statuses_of(term);
        match statuses.iter().max_by_key(|status| **status != Status::Unseen)? {
            _ if self.is_flat_table(set, term) => Some(note_on_cells(term)),
            Status::Unseen => Some(format!(
                "{term} changed no evaluation in these games. `tuner eval` shows what it counts."
            )),
            _ => None,
        }
    }

    /// Whether `term` is a table with one weight for all its cells, which then says nothing of its own.
    pub(crate) fn is_flat_table(&self, set: &Set, term: &str) -> bool {
        let statuses = self.statuses_of(term);
        has_one_weight_for_all_cells(set, term)
            && !statuses.is_empty()
            && statuses.iter().all(|it| matches!(it, Status::Inseparable | Status::Unseen))
    }

    fn statuses_of(&self, term: &str) -> Vec<Status> {
        let is_its = |name: &str| {
            name.strip_prefix(term).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        self.fit.weights.iter().filter(|it| is_its(&it.name)).map(|it| it.status).collect()
    }
}

pub(crate) fn has_one_weight_for_all_cells(set: &Set, term: &str) -> bool {
    let is_whole = |name: &str| ["", ".opening", ".ending"].contains(&&name[term.len()..]);
    set.centipawns(term).len() > 1
        && set.weights().iter().filter(|it| it.term == term).all(|it| is_whole(&it.name))
}

pub(crate) fn note_on_cells(term: &str) -> String {
    format!(
        "{term} is a table, but it is written as one number, which all its cells share. To give each \
         its own weight, write it as {{ weight = 0, cells = \"each\" }}."
    )
}

fn note_on_ids(audit: &Audit, fit: &Fit) -> Option<String> {
    let lack = if audit.games == 0 {
        "The data has no game ids"
    } else {
        "Many positions have no game ids"
    };
    match fit.design_effect.unwrap_or(1.0) {
        effect @ NOTABLE_DESIGN_EFFECT.. => Some(format!(
            "{lack}, yet its positions are correlated: {effect:.1} of them tell as much as one by \
             itself. The intervals allow for that, roughly. The held-out loss is too low, since its \
             games were fitted to as well."
        )),
        _ => (audit.games == 0).then(|| {
            format!("{lack}. Its positions show little correlation, so they count as nearly independent.")
        }),
    }
}
