//! What a report needs from a run folder.

use std::path::{Path, PathBuf};

use counterweight::input::Result;

use crate::experiment::Experiment;
use crate::store;
use crate::summary::{Findings, Summary};

pub(super) struct Run {
    /// Its folder's name, if it must be told from other runs.
    pub(super) name: Option<String>,
    pub(super) experiment: Experiment,
    pub(super) steps: Vec<Step>,
}

pub(super) struct Step {
    /// Tells it from the report's other steps.
    pub(super) label: String,
    pub(super) summary: Summary,
    pub(super) folder: PathBuf,
    /// Whether it is of the kind that its run ends with.
    pub(super) is_answer: bool,
}

pub(super) fn is_preparation(step: &Summary) -> bool {
    ["selfplay", "import"].contains(&step.kind.as_str())
}

/// The last step that does more than make games, or else the last.
pub(super) fn answer_among<'a>(
    steps: impl IntoIterator<Item = &'a Summary>,
) -> Option<&'a Summary> {
    steps.into_iter().max_by_key(|step| !is_preparation(step))
}

impl Run {
    pub(super) fn read_all(folders: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        let last_part = |folder: &Path| {
            let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
            whole.file_name().unwrap_or_default().to_string_lossy().into_owned()
        };
        let names: Vec<String> = folders.iter().map(|it| last_part(it.as_ref())).collect();
        let read = |(at, name): (usize, &String)| {
            let is_shared = names.iter().filter(|&other| other == name).count() > 1;
            let name = if is_shared { format!("{name} ({})", at + 1) } else { name.clone() };
            Self::read(folders[at].as_ref(), Some(name).filter(|_| folders.len() > 1))
        };
        names.iter().enumerate().map(read).collect()
    }

    fn read(folder: &Path, name: Option<String>) -> Result<Self> {
        let experiment = Experiment::stored_in(folder)?;
        if !folder.join(store::SUMMARY).exists() {
            return Err(store::unfinished(folder));
        }
        let step = |label, summary, folder| Step { label, summary, folder, is_answer: false };
        let mut steps = match store::read_summary(folder)? {
            Summary { findings: Findings::Steps { steps }, .. } => {
                let of = |summary: Summary| {
                    let label = name.iter().map(|run| format!("{run}/")).collect::<String>();
                    let folder = folder.join(&summary.name);
                    step(label + &summary.name, summary, folder)
                };
                steps.into_iter().map(of).collect()
            }
            only => vec![step(name.clone().unwrap_or(only.name.clone()), only, folder.to_owned())],
        };
        let kind = answer_among(steps.iter().map(|step| &step.summary)).map(|it| it.kind.clone());
        for step in &mut steps {
            step.is_answer = Some(&step.summary.kind) == kind.as_ref();
        }
        Ok(Self { name, experiment, steps })
    }
}
