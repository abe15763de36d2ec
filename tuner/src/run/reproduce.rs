//! Repeating a run from its folder alone, and saying what was and was not found the same.

use std::path::Path;

use counterweight::bench;
use counterweight::input::Result;
use serde::Serialize;

use super::Experiment;
use super::executor::Executor;
use super::resolve::changed_input;
use super::verifier::Verifier;
use super::{Steps, stored};
use crate::arena::{Command, Engines};
use crate::base::hashed_file::HashedFile;
use crate::base::interrupt;
use crate::base::words::plural;
use crate::view::Section;
use crate::work::corrections::Correction;
use crate::work::{Summary, files};

const MOST_LISTED: usize = 12;

#[derive(Default, Serialize)]
pub(crate) struct Reproduction {
    /// Whether all that was checked is as it should be.
    pub(crate) identical: bool,
    /// Whether, beyond that, all the work was done again and came out bit for bit.
    exact: bool,
    /// The first in each file that has one.
    differences: Vec<String>,
    /// The names of those that changed derived figures, such as intervals.
    corrections: Vec<&'static str>,
    games_checked: u64,
    files_checked: u64,
    not_checked: Vec<String>,
    signature_changed: bool,
    notes: Vec<String>,
    /// Worked out again, with the figures of games from the stored ones.
    pub(crate) steps: Vec<Summary>,
    #[serde(skip)]
    is_sample: bool,
}

/// With `sample`, only that many games of each step are played again, and no fit is repeated.
pub(crate) fn reproduce(
    run: &Path,
    experiment: &Experiment,
    sample: Option<u32>,
) -> Result<Reproduction> {
    if !run.join(files::SUMMARY).exists() {
        return Err(stored::unfinished(run));
    }
    let signature_changed = !experiment.has_our_signature();
    let mut found = Reproduction { signature_changed, ..Reproduction::default() };
    found.check_inputs(experiment)?;
    let (engines, mut verifier) = (Engines::default(), Verifier::new(sample));
    if found.differences.is_empty() {
        match Executor::new(&mut verifier, &engines, &mut ()).execute(experiment, run) {
            Ok(summary) => found.steps = Steps::of(summary).steps,
            Err(fault) if verifier.discrepancies.is_empty() => {
                if interrupt::has_happened() || !verifier.suspect_corrections() {
                    return Err(fault);
                }
                found.differences.push(format!("the run is now refused: {}", fault.cause()));
            }
            Err(fault) => {
                found.not_checked.push(format!("the rest of the run, since {}", fault.cause()))
            }
        }
    } else {
        found.not_checked.push("the run itself, since its inputs are not what they were".into());
    }
    found.note_other_engines(experiment, &engines);
    found.take_in(verifier, run);
    Ok(found)
}

impl Reproduction {
    fn check_inputs(&mut self, experiment: &Experiment) -> Result<()> {
        for (key, input) in &experiment.setup.inputs {
            let fault = match HashedFile::at(&input.path) {
                Ok(now) => (now.hash != input.hash).then(|| changed_input(&input.path)),
                // A large input is not in the folder, so its absence says nothing about the run.
                Err(fault) if Path::new(key).is_absolute() => return Err(fault),
                Err(fault) => Some(fault),
            };
            self.differences.extend(fault.map(|fault| fault.cause().to_owned()));
            self.files_checked += 1;
        }
        Ok(())
    }

    fn note_other_engines(&mut self, experiment: &Experiment, engines: &Engines) {
        let (setup, builds) = (&experiment.setup, engines.build_hashes());
        if self.signature_changed {
            self.notes.push(format!(
                "The run has the signature {}, and edition {} has {}, so this engine may play other \
                 moves. The figures are still worked out again from the stored games.",
                experiment.signature.unwrap_or_default(),
                setup.edition,
                bench::recorded_signature(setup.edition),
            ));
        }
        for (command, hash) in &setup.programs {
            let program = Command::parse(command).and_then(|it| HashedFile::at(&it.program).ok());
            let is_rebuilt =
                setup.builds.get(command).zip(builds.get(command)).is_some_and(|it| it.0 != it.1);
            if is_rebuilt || program.is_none_or(|program| program.hash != *hash) {
                self.notes.push(format!("{command} is not the build that it was."));
            }
        }
    }

    fn take_in(&mut self, verifier: Verifier, run: &Path) {
        self.differences.extend(verifier.discrepancies.into_iter().map(|it| it.text));
        self.games_checked = verifier.games_checked;
        self.files_checked += verifier.files_checked;
        self.identical = self.differences.is_empty();
        self.is_sample = !verifier.skipped.is_empty();
        self.corrections = verifier.corrections.keys().copied().collect();
        self.exact = self.identical
            && !self.is_sample
            && verifier.allowances.is_empty()
            && self.corrections.is_empty();
        self.notes.extend(verifier.corrections.values().map(
            |Correction { name, explanation, .. }| {
                format!("The correction \"{name}\" has changed stored figures: {explanation}.")
            },
        ));
        self.notes.extend(verifier.suspects.values().map(
            |Correction { name, explanation, .. }| {
                format!("The correction \"{name}\" may be why this run differs: {explanation}.")
            },
        ));
        self.notes.extend(verifier.allowances.into_iter().map(|it| it + "."));
        self.not_checked.extend(verifier.skipped.into_iter().chain(verifier.trusted));
        if !self.corrections.is_empty() {
            self.not_checked.push("the stored figures that a correction replaces".into());
        }
        if verifier.lacks_checksums {
            self.not_checked.push(
                "notes, comments and descriptions, for which release 1 stored no checksums".into(),
            );
        }
        let strays = verifier.strays.iter().map(|it| it.strip_prefix(run).unwrap_or(it));
        self.not_checked
            .extend(strays.map(|it| format!("{}, which cannot be worked out again", it.display())));
    }

    pub(crate) fn section(&self) -> Section {
        let checked = match (self.games_checked, plural(self.files_checked, "file")) {
            (0, files) => files,
            (games, files) => format!("{} and {files}", plural(games, "game")),
        };
        let mut section = Section::saying(match self {
            Self { identical: false, .. } => "Not identical.".to_owned(),
            Self { exact: true, .. } => {
                format!("Identical in every figure, with {checked} checked.")
            }
            Self { is_sample: true, .. } => {
                format!("No difference in a sample, with {checked} checked.")
            }
            Self { corrections, .. } if !corrections.is_empty() => {
                format!("The same apart from corrected figures, with {checked} checked.")
            }
            Self { .. } => {
                format!("The same within the tolerance for fits, with {checked} checked.")
            }
        });
        self.differences.iter().for_each(|difference| section.fact("Differs", difference));
        let (listed, more) = self.not_checked.split_at(self.not_checked.len().min(MOST_LISTED));
        listed.iter().for_each(|skipped| section.fact("Not checked", skipped));
        if !more.is_empty() {
            section.fact("Not checked", format!("{} more, which --json lists", more.len()));
        }
        section.notes(&self.notes);
        section
    }
}
