//! Whether the games in a folder are those of the experiment that would resume from them.

use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use super::replay;
use crate::base::observer;
use crate::games::log::{Log, Stamp};
use crate::games::parquet;
use crate::games::record::Detail;
use crate::work::{Play, Summary};

/// Refuses a log that has any other experiment's games than that of this `stamp`.
pub(super) fn check(folder: &Path, games: &dyn Play, stamp: &Stamp) -> Result<()> {
    let log = Log::in_folder(folder);
    let mut unstamped = Vec::new();
    for file in log.files()? {
        match Stamp::of(&file)? {
            Some(found) if found.conflicts_with(stamp) => {
                return Err(foreign(&file, "its stamp is another's"));
            }
            Some(found) if found.builds.is_none() && stamp.builds.is_some() => {
                warn_of_unchecked(&file, "the builds of its engines");
            }
            Some(_) => {}
            None => unstamped.push(file),
        }
    }
    check_unstamped(folder, &unstamped, games)
}

/// Release 1 stamped no log. The players and limits of such files are checked, and the first and
/// last game of each are played again if they are sure to repeat.
fn check_unstamped(folder: &Path, files: &[PathBuf], games: &dyn Play) -> Result<()> {
    let Some(first_file) = files.first() else { return Ok(()) };
    let (plan, summary) = (games.plan(), Summary::json_in(folder).unwrap_or_default());
    if let Some(limits) = summary["limits"].as_str().filter(|&it| it != plan.describe_limits()) {
        return Err(foreign(first_file, &format!("it was played at {limits}")));
    }
    let entrants = &plan.rules.entrants;
    let mut samples = Vec::new();
    for file in files {
        let mut ends = Vec::new();
        for record in parquet::read_games(file, Detail::Timeless)? {
            let record = record?;
            let is_stranger = |name: &&String| entrants.iter().all(|it| it.name != **name);
            if let Some(name) = [&record.white, &record.black].into_iter().find(is_stranger) {
                return Err(foreign(file, &format!("{name} plays in it")));
            }
            ends.truncate(1);
            ends.push((record, file));
        }
        samples.extend(ends);
    }
    if plan.is_clocked() || entrants.iter().any(|entrant| entrant.set().is_none()) {
        warn_of_unchecked(first_file, "its settings and the builds of its engines");
        return Ok(());
    }
    samples.sort_by_key(|(record, _)| record.game);
    let is_sampled = |game: u32| samples.binary_search_by_key(&game, |it| it.0.game).is_ok();
    let end = samples.last().map_or(0, |(record, _)| record.game + 1);
    let numbers =
        plan.schedule.numbers().take_while(|&game| game < end).filter(|&it| is_sampled(it));
    let found = replay::play_again(games, &Log::in_folder(folder), numbers.collect(), |again| {
        let mut stored = samples.iter().filter(|(record, _)| record.game == again.game);
        Ok(stored
            .find_map(|(record, file)| Some(foreign(file, &replay::compare(Some(record), again)?))))
    })?;
    found.map_or(Ok(()), Err)
}

fn warn_of_unchecked(file: &Path, what: &str) {
    observer::warn(&Diagnostic::new(
        format!("{} has games from release 1, so {what} cannot be fully checked", file.display()),
        "if any of them has changed since, start again in another folder",
    ));
}

fn foreign(file: &Path, reason: &str) -> Diagnostic {
    Diagnostic::new(
        format!("{} holds the games of a different experiment: {reason}", file.display()),
        "undo any change to experiment.toml, or move that file away; to run something else, give \
         another folder with --out",
    )
}
