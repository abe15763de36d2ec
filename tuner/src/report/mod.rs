//! `report.html`: what one run found, or several side by side, on a page that needs no network.
//!
//! It is made from run folders alone, so it can be made again at any time.

mod chart;
mod comparison;
mod course;
mod finding;
mod fit;
mod games;
mod learning;
mod page;
mod run;
mod section;
mod studies;
mod tables;
mod viewer;

use std::path::Path;

use counterweight::input::Result;

use crate::summary::{Findings, Summary};
pub(crate) use finding::of as finding_of;
use run::{Run, Step};
use section::Section;

pub(crate) struct Report {
    runs: Vec<Run>,
    /// The answer, in a sentence for each of the steps that give it.
    pub(crate) findings: Vec<String>,
    sections: Vec<Section>,
}

impl Report {
    pub(crate) fn of(folders: &[impl AsRef<Path>]) -> Result<Self> {
        let runs = Run::read_all(folders)?;
        let mut steps: Vec<&Step> = runs.iter().flat_map(|run| &run.steps).collect();
        let mut sections = comparison::sections(&steps);
        // The answer comes first, and the work that led to it after.
        steps.sort_by_key(|step| (!step.is_answer, run::is_preparation(&step.summary)));
        for step in &steps {
            let mut own = sections_of(&step.summary, &step.folder)?;
            if steps.len() > 1 {
                own[0].title = format!("{}: {}", step.label, own[0].title);
            }
            sections.extend(own);
        }
        sections.extend(viewer::section(&steps)?);
        Ok(Self { findings: finding::of_steps(&steps), sections, runs })
    }

    pub(crate) fn html(&self) -> String {
        page::render(self).into_string()
    }

    /// The first chart, as an SVG file.
    pub(crate) fn chart(&self) -> Option<String> {
        self.sections.iter().find_map(Section::first_figure).map(|figure| figure.svg_file())
    }
}

/// A step's own section, and then those of the parts that are worth showing.
fn sections_of(summary: &Summary, folder: &Path) -> Result<Vec<Section>> {
    let mut sections = match &summary.findings {
        Findings::Games(found) => vec![games::section(found, &summary.kind, folder)?],
        Findings::Fit(found) => vec![fit::section(found)],
        Findings::Improvement(found) => learning::improvement(found, folder),
        Findings::Tuned(found) => vec![learning::tuning(found)],
        Findings::Ablation(found) => vec![studies::ablation(found)],
        Findings::Sweep(found) => vec![studies::sweep(found)],
        Findings::Steps { .. } => vec![Section::new("Steps")],
    };
    sections[0].finding = finding::of(summary);
    if let Some(verify) = summary.verify() {
        sections.splice(1..1, sections_of(verify, &folder.join(&verify.name))?);
    }
    Ok(sections)
}
