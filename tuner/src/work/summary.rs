//! What a step found, as `summary.json` and `--json` give it. It holds no timing and no path, so the
//! same experiment gives the same summary.

use std::any::Any;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, bench};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::corrections::CORRECTIONS;
use super::files::SUMMARY;
use super::quantity::GAIN;
use super::tally::GamesSummary;
use super::{Claim, Quantity};
use crate::base::input::{check_format, failed_to};
use crate::view::Section;
use crate::view::comparison::Measure;

/// The version of the format that this release writes.
const FORMAT: u32 = 1;

/// The figures of one kind of step, and their one description for the terminal and the page.
pub(crate) trait Findings: erased_serde::Serialize + Any {
    /// The answer.
    fn sentence(&self) -> String;

    /// What the terminal ends with, if the answer must be the last thing said.
    fn last_word(&self) -> Option<String> {
        None
    }

    /// Every comparison that it made, whether significant or not.
    fn claims(&self) -> Vec<Claim> {
        Vec::new()
    }

    /// Its own section first. Given the step's `folder`, it may add what other files there show.
    fn sections(&self, folder: Option<&Path>) -> Result<Vec<Section>>;

    /// The match of what it made against what it started from.
    fn verification(&self) -> Option<&Summary<GamesSummary>> {
        None
    }

    /// What can be set beside the findings of other steps.
    fn measures(&self) -> Vec<Measure> {
        Vec::new()
    }

    /// The figures that answer its question, for a grid or a table.
    fn quantities(&self) -> Vec<Quantity> {
        let mut measured = self.measures().into_iter().map(Quantity::all_in);
        measured.find(|quantities| !quantities.is_empty()).unwrap_or_default()
    }
}

erased_serde::serialize_trait_object!(Findings);

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Summary<F = Box<dyn Findings>> {
    format: u32,
    #[serde(default = "first_edition")]
    edition: Edition,
    /// How many of the [`CORRECTIONS`] its figures have.
    #[serde(default)]
    corrections: usize,
    pub(crate) signature: u64,
    pub(crate) name: String,
    pub(crate) kind: String,
    #[serde(flatten)]
    pub(crate) findings: F,
}

fn first_edition() -> Edition {
    Edition::FIRST
}

impl<F> Summary<F> {
    pub(crate) fn new(edition: Edition, name: &str, kind: &str, findings: F) -> Self {
        let (signature, name) = (bench::recorded_signature(edition), name.to_owned());
        let (format, corrections) = (FORMAT, CORRECTIONS.len());
        Self { format, edition, corrections, signature, name, kind: kind.to_owned(), findings }
    }

    pub(crate) fn edition(&self) -> Edition {
        self.edition
    }

    pub(crate) fn lacks_corrections(&self) -> bool {
        self.corrections < CORRECTIONS.len()
    }

    pub(crate) fn map<G>(self, change: impl FnOnce(F) -> G) -> Summary<G> {
        let Self { format, edition, corrections, signature, name, kind, findings } = self;
        Summary { format, edition, corrections, signature, name, kind, findings: change(findings) }
    }

    pub(crate) fn to_json(&self) -> String
    where
        F: Serialize,
    {
        serde_json::to_string_pretty(self).expect("a summary has a JSON form") + "\n"
    }
}

impl<F: DeserializeOwned> Summary<F> {
    pub(crate) fn stored_in(folder: &Path) -> Result<Self> {
        Self::from_json(Summary::json_in(folder)?, folder)
    }

    /// `json` is from the summary in `folder`.
    pub(crate) fn from_json(json: serde_json::Value, folder: &Path) -> Result<Self> {
        serde_json::from_value(json).map_err(|error| Summary::damaged(folder, error))
    }
}

impl Summary {
    /// The summary in `folder`, as it is written.
    pub(crate) fn json_in(folder: &Path) -> Result<serde_json::Value> {
        let path = folder.join(SUMMARY);
        let text = std::fs::read(&path).map_err(failed_to("read", &path))?;
        let json: serde_json::Value =
            serde_json::from_slice(&text).map_err(|error| Self::damaged(folder, error))?;
        json["format"].as_u64().map_or(Ok(()), |format| check_format(&path, format, FORMAT))?;
        Ok(json)
    }

    pub(crate) fn damaged(folder: &Path, reason: impl std::fmt::Display) -> Diagnostic {
        let cause = format!("{} is damaged ({reason})", folder.join(SUMMARY).display());
        Diagnostic::new(cause, "`tuner run` on the run's folder writes it again")
    }

    /// The answer, and how it did in any closing match.
    pub(crate) fn headline(&self) -> String {
        let verified = self.findings.verification().and_then(|it| it.findings.against_the_start());
        [self.findings.sentence()].into_iter().chain(verified).collect::<Vec<_>>().join(" ")
    }

    /// Its own, and that of any closing match.
    pub(crate) fn claims(&self) -> Vec<Claim> {
        let verified = self.findings.verification().and_then(|it| it.findings.duel.as_ref());
        let verified =
            verified.map(|it| Claim::of_lead(["the result", "the start"], &it.rating.estimate));
        self.findings.claims().into_iter().chain(verified).collect()
    }

    /// Its own section, then that of any closing match, and then the rest.
    pub(crate) fn sections(&self, folder: Option<&Path>) -> Result<Vec<Section>> {
        let described = |findings: &dyn Findings, folder: Option<&Path>| -> Result<Vec<Section>> {
            let mut sections = findings.sections(folder)?;
            sections[0].finding = findings.sentence();
            Ok(sections)
        };
        let mut sections = described(&*self.findings, folder)?;
        if let Some(Summary { name, findings, .. }) = self.findings.verification() {
            sections.splice(1..1, described(findings, folder.map(|it| it.join(name)).as_deref())?);
        }
        Ok(sections)
    }

    /// The Elo of any closing match, and then its own.
    pub(crate) fn quantities(&self) -> Vec<Quantity> {
        let verified = self.findings.verification().and_then(|it| it.findings.duel.as_ref());
        let verified = verified.map(|it| Quantity::of_elo(GAIN, &it.rating.estimate));
        verified.into_iter().chain(self.findings.quantities()).collect()
    }

    pub(crate) fn measures(&self) -> Vec<Measure> {
        let verified = self.findings.verification().map(|it| it.findings.measures());
        verified.into_iter().flatten().chain(self.findings.measures()).collect()
    }
}
