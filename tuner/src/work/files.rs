//! The names in a run folder.

use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use super::checksums::Checksums;
pub(crate) use crate::games::log::{EXPERIMENT, GAMES, PARTS};

/// Where runs go unless they are told.
pub(crate) const RESULTS: &str = "results";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REPORT: &str = "report.html";
pub(crate) const HISTORY: &str = "run.json";
pub(crate) const CHECKSUMS: &str = "checksums.txt";
pub(crate) const WEIGHTS: &str = "weights.toml";
pub(crate) const PARAMETERS: &str = "parameters.txt";
pub(crate) const PATH: &str = "path.csv";
pub(crate) const LOCK: &str = ".lock";
pub(crate) const SLURM: &str = "slurm";
pub(crate) const VERIFY: &str = "verify";
pub(crate) const INPUTS: &str = "inputs";

/// The folder of a step's part. It sorts by `number`, and shows what it can of `title`.
pub(crate) fn part_name(number: u32, title: &str) -> String {
    let letters = title
        .chars()
        .take(48)
        .map(|it| if it.is_ascii_alphanumeric() || it == '-' { it } else { '_' });
    format!("{number:02}-{}", letters.collect::<String>())
}

/// Refuses to let any other command write to `path` if a run keeps a file there, or may yet.
pub(crate) fn check_no_run_owns(path: &Path) -> Result<()> {
    const NAMES: [&str; 12] = [
        EXPERIMENT, GAMES, PARTS, SUMMARY, REPORT, CHECKSUMS, WEIGHTS, PARAMETERS, PATH, INPUTS,
        SLURM, HISTORY,
    ];
    let whole = Path::new(".").join(path);
    let is_owned = |place: &&Path| {
        let (Some(folder), Some(name)) = (place.parent(), place.file_name()) else { return false };
        let is_listed = |sums: Checksums| sums.has(&name.to_string_lossy());
        let is_run = folder.join(EXPERIMENT).is_file()
            && [LOCK, GAMES, PARTS, SUMMARY].iter().any(|name| folder.join(name).exists());
        is_run
            && (NAMES.iter().any(|own| name.eq_ignore_ascii_case(own))
                || Checksums::read(folder).is_ok_and(|sums| sums.is_some_and(is_listed)))
    };
    // Links and `..` are resolved as far as the folders exist.
    let real = whole.ancestors().skip(1).find_map(|folder| {
        Some(folder.canonicalize().ok()?.join(whole.strip_prefix(folder).ok()?))
    });
    match real.as_deref().unwrap_or(&whole).ancestors().find(is_owned) {
        Some(_) => Err(Diagnostic::new(
            format!("{} belongs to a run, and only that run writes it", path.display()),
            "choose another name",
        )),
        None => Ok(()),
    }
}
