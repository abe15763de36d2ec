//! Whether one name stands for one player in the runs that are rated together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use counterweight::Set;
use counterweight::input::Diagnostic;
use serde_json::Value;

use super::Experiment;
use crate::arena::{Limit, PlayerSpec};
use crate::games::log::folders_with_games;
use crate::work::{Uses, files, values_of};

/// A player of a stored run.
pub(crate) struct Identity {
    pub(crate) name: String,
    /// With its options. An outside engine has none.
    pub(crate) set: Option<Set>,
    limit: Limit,
    /// The hashes of an outside engine's program and build, as far as its run has them.
    hashes: [Option<String>; 2],
    /// An outside engine's arguments and options.
    settings: (Vec<String>, Vec<(String, String)>),
    /// The hash of its own book.
    book: Option<String>,
}

/// The players of the run that `log`, a folder or its Parquet file, belongs to, if there is one.
pub(crate) fn identities_in(log: &Path) -> Option<Vec<Identity>> {
    let folder = match log.is_dir() {
        true => folders_with_games(log).ok()?.pop()?,
        false => log.parent().filter(|_| log.ends_with(files::GAMES))?.to_owned(),
    };
    let mut step = Experiment::stored_in(&folder).ok()?.only_step()?;
    let (players, setup) = (step.task.players(), &step.setup);
    let Uses { games, .. } = step.task.uses();
    let games = games?;
    let identity = |(name, player): (String, &PlayerSpec)| Identity {
        name,
        set: setup.sets.get(&player.set).and_then(|set| player.configure(set).ok()),
        limit: games.limit_of(player),
        hashes: [&setup.programs, &setup.builds].map(|hashes| hashes.get(&player.set).cloned()),
        settings: player
            .command()
            .map(|it| (it.arguments, player.options.clone()))
            .unwrap_or_default(),
        book: player.book.as_ref().and_then(|key| Some(setup.inputs.get(key)?.hash.clone())),
    };
    Some(
        PlayerSpec::names_of(&players, setup.edition)
            .into_iter()
            .zip(&players)
            .map(identity)
            .collect(),
    )
}

/// A warning for each name that stands for different players among the `logs`.
pub(crate) fn shared_names(logs: &[PathBuf]) -> Vec<Diagnostic> {
    let mut first: BTreeMap<String, (&Path, Identity)> = BTreeMap::new();
    let mut warnings = BTreeMap::new();
    for log in logs {
        for player in identities_in(log).into_iter().flatten() {
            let Some((other_log, other)) = first.get(&player.name) else {
                first.insert(player.name.clone(), (log, player));
                continue;
            };
            if let Some(difference) = player.difference_from(other) {
                let cause = format!(
                    "`{}` has {difference} in {} than in {}, and the two are rated as one player",
                    player.name,
                    log.display(),
                    other_log.display()
                );
                let cure =
                    "rate these runs apart, or give each player its own ,name= when it plays";
                warnings.entry(player.name).or_insert(Diagnostic::new(cause, cure));
            }
        }
    }
    warnings.into_values().collect()
}

impl Identity {
    fn difference_from(&self, other: &Self) -> Option<&'static str> {
        let values = |it: &Self| -> Option<Value> { it.set.as_ref().map(values_of) };
        let mut hashes = self.hashes.iter().zip(&other.hashes);
        let differences = [
            (values(self) != values(other), "another set"),
            (hashes.any(|(a, b)| a.is_some() && b.is_some() && a != b), "another build"),
            (self.limit != other.limit, "another limit"),
            (self.settings != other.settings, "other options"),
            (self.book != other.book, "another book"),
        ];
        differences.into_iter().find(|it| it.0).map(|it| it.1)
    }
}
