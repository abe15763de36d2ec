//! Exporting the weights of a set or a fit.

use std::collections::HashSet;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::Edition;
use counterweight::input::{Diagnostic, Result};

use super::target::Target;
use crate::base::{atomic, input, observer, words};
use crate::games::formats::weights::{Language, Obstacle, Weights};
use crate::run::{Experiment, stored};
use crate::work::{Summary, files};

const MOST_NAMES: usize = 20;

#[derive(Args)]
pub(super) struct WeightOptions {
    /// Round weights to integers
    #[arg(long)]
    round: bool,

    /// Write a copy of this source file, with the weights of a fit of features in the initialisers of their names
    #[arg(long, value_name = "SOURCE", conflicts_with = "format")]
    pub(super) template: Option<PathBuf>,
}

impl WeightOptions {
    /// Gives the number of weights written.
    pub(super) fn write(
        &self,
        input: &Path,
        target: &Target,
        language: Language,
        edition: Edition,
    ) -> Result<u64> {
        let file = weights_in(input)?;
        let (weights, is_authors) = match Weights::of_features(&file)? {
            Some(weights) => (weights, has_pairs(&file, edition)),
            None => (Weights::load(&file.to_string_lossy(), edition)?, false),
        };
        let source = match is_authors && language != Language::Json {
            true => weights.to_pairs(language, self.round)?,
            false => weights.to_arrays(language, self.round, is_authors),
        };
        target.write_text(|write| write(&source).map(|()| weights.0.len() as u64))
    }

    /// The same, into a copy of the `template`.
    pub(super) fn fill_in(&self, input: &Path, target: &Target, template: &Path) -> Result<u64> {
        let file = weights_in(input)?;
        let weights = Weights::of_features(&file)?.ok_or_else(|| {
            let cause = format!("{} is no fit of features", input.display());
            Diagnostic::new(cause, "--template needs your engine's own names: see docs/features.md")
        })?;
        let (fitted, mut source) = (fitted(&file), Vec::new());
        input::bytes(template)?
            .read_to_end(&mut source)
            .map_err(input::failed_to("read", template))?;
        let is_fitted = |name: &str| fitted.as_ref().is_none_or(|names| names.contains(name));
        let filled = weights.fill_in(&source, is_fitted, self.round);
        for (&obstacle, names) in &filled.left_out {
            observer::warn(&not_placed(obstacle, names, template));
        }
        if filled.placed == 0 {
            let cause = format!("no weight could be placed in {}", template.display());
            return Err(Diagnostic::new(cause, "give the source file that defines them"));
        }
        match str::from_utf8(&filled.source) {
            Err(_) if !target.is_screen() => atomic::create(target.0, |file| {
                file.write_all(&filled.source).map_err(input::failed_to("write", target.0))
            })?,
            _ => target.write_text(|write| write(&String::from_utf8_lossy(&filled.source)))?,
        }
        Ok(filled.placed as u64)
    }
}

fn weights_in(input: &Path) -> Result<PathBuf> {
    let file = if input.is_dir() { stored::last_weights(input)? } else { input.to_owned() };
    stored::warn_if_edited(&file);
    Ok(file)
}

/// The folder of the run that wrote this `file` of weights.
fn run_of(file: &Path) -> Option<&Path> {
    file.parent().filter(|_| file.ends_with(files::WEIGHTS))
}

/// Edition 1 has an array for each phase instead, and its runs keep that.
fn has_pairs(file: &Path, asked: Edition) -> bool {
    let run = run_of(file).and_then(|folder| Experiment::stored_in(folder).ok());
    asked != Edition::FIRST && run.is_none_or(|run| run.setup.edition != Edition::FIRST)
}

/// The names of the weights that were free, if a fit wrote this `file`.
fn fitted(file: &Path) -> Option<HashSet<String>> {
    let summary = Summary::json_in(run_of(file)?).ok()?;
    let weights = summary["weights"].as_array()?;
    weights.iter().map(|weight| weight["name"].as_str().map(String::from)).collect()
}

fn not_placed(obstacle: Obstacle, names: &[String], template: &Path) -> Diagnostic {
    let (reason, cure) = match obstacle {
        Obstacle::Undefined => (
            "does not define them",
            "export again with the file that does, or give the features the source's names",
        ),
        Obstacle::DefinedTwice => {
            ("gives them a value more than once", "export without --template, and paste them")
        }
        Obstacle::OtherShape => (
            "has no plain numbers of their shape there",
            "export without --template, and paste them",
        ),
        Obstacle::Labels => (
            "may have their squares, files or ranks in any order",
            "name each cell by its index in the source, as in `Knight[27]`",
        ),
    };
    let (names, template) = (words::list(names, MOST_NAMES), template.display());
    Diagnostic::new(format!("these were not placed, since {template} {reason}: {names}"), cure)
}
