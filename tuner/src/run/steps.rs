//! The findings of a whole experiment.

use std::any::Any;
use std::path::Path;

use counterweight::Edition;
use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::overview;
use crate::view::Section;
use crate::work::{Findings, Summary};

/// The findings of an experiment, which are those of its steps.
#[derive(Deserialize, Serialize)]
pub(crate) struct Steps<S = Summary> {
    pub(super) steps: Vec<S>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) grids: Vec<Grid>,
}

impl Steps {
    pub(super) const KIND: &str = "experiment";

    pub(super) fn summary(self, edition: Edition, name: &str) -> Summary {
        Summary::new(edition, name, Self::KIND, Box::new(self))
    }

    /// `summary` as that of an experiment of this `name`, unless it is an experiment's already.
    pub(crate) fn around(summary: Summary, name: &str) -> Summary {
        let edition = summary.edition();
        if summary.kind == Self::KIND { summary } else { Self::of(summary).summary(edition, name) }
    }

    /// The steps that `summary` sums up: just itself, if it is a step's.
    pub(super) fn of(summary: Summary) -> Self {
        if summary.kind != Self::KIND {
            return Self { steps: vec![summary], grids: Vec::new() };
        }
        *(summary.findings as Box<dyn Any>).downcast().expect("an experiment finds its steps")
    }

    pub(super) fn is_cell(&self, step: &Summary) -> bool {
        self.grids.iter().any(|grid| grid.has(&step.name))
    }

    /// Each grid, and whether it is one of those that the other steps lead up to.
    pub(super) fn grids(&self) -> impl Iterator<Item = (&Grid, bool)> {
        let answers = overview::answers(&self.steps);
        self.grids.iter().map(move |grid| {
            (
                grid,
                self.steps
                    .iter()
                    .zip(&answers)
                    .any(|(step, &is_answer)| is_answer && grid.has(&step.name)),
            )
        })
    }
}

impl Findings for Steps {
    fn sentence(&self) -> String {
        let plain =
            self.steps.iter().zip(overview::answers(&self.steps)).filter(|it| !self.is_cell(it.0));
        let answers: Vec<_> =
            plain.clone().filter(|it| it.1).map(|(it, _)| (&it.name[..], it)).collect();
        let of_grids = self.grids().filter(|it| it.1).map(|it| it.0.sentence(&self.steps));
        let of_steps = overview::headlines(&answers, plain.count()).into_iter().take(1);
        of_grids.chain(of_steps).collect::<Vec<_>>().join(" ")
    }

    fn last_word(&self) -> Option<String> {
        match &self.steps[..] {
            [only] if self.grids.is_empty() => only.findings.last_word(),
            _ => Some(self.sentence()),
        }
    }

    fn sections(&self, folder: Option<&Path>) -> Result<Vec<Section>> {
        let of = |step: &Summary| step.sections(folder.map(|it| it.join(&step.name)).as_deref());
        Ok(self.steps.iter().map(of).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
