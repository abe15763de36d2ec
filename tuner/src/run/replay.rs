//! Playing games again, and comparing them with those that were stored.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use counterweight::input::Result;

use crate::base::observer::{Extent, Progress};
use crate::games::log::{Log, read_games};
use crate::games::record::{Detail, Record};
use crate::work::{Fill, Play};

/// Plays the games of these rising `numbers`, and shows each to `inspect` in that order, until it
/// finds something. `log` has the games before them.
pub(super) fn play_again<T>(
    games: &dyn Play,
    log: &Log,
    numbers: Vec<u32>,
    mut inspect: impl FnMut(&Record) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let total = numbers.len() as u64;
    let progress =
        Progress::begin("playing again", Extent::Games { done: 0, total, is_guess: false });
    let fixtures = games.plan().schedule.fixtures();
    let mut fixtures =
        fixtures.filter(|it| numbers.binary_search(&it.game).is_ok()).take(numbers.len());
    let (mut done, mut early, mut outcome) = (0, BTreeMap::new(), Ok(None));
    let mut on_turn = |record: Option<Record>| {
        early.extend(record.map(|record| (record.game, record)));
        while matches!(outcome, Ok(None))
            && let Some(record) = numbers.get(done).and_then(|number| early.remove(number))
        {
            (done, outcome) = (done + 1, inspect(&record));
            progress.meter().inspect(|meter| meter.advance(done as u64, total));
        }
        if matches!(outcome, Ok(None)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    games.play(log, &mut fixtures, &mut on_turn, None)?;
    let lost = games.plan().rules.entrants.iter().find_map(|entrant| entrant.obstacle());
    lost.cloned().map_or(outcome, Err)
}

/// The first difference between the log in `folder` and the games that `fill` gives.
pub(super) fn compare_with_log(folder: &Path, fill: Fill<'_>) -> Result<Option<String>> {
    let (mut stored, mut difference) = (read_games(folder, Detail::Full)?, None);
    fill(&mut |record| {
        let stored = stored.next().transpose()?;
        difference = difference.take().or_else(|| compare(stored.as_ref(), &record));
        Ok(())
    })?;
    Ok(difference.or(stored.next().map(|_| "the log has more games than the files".to_owned())))
}

pub(super) fn compare(stored: Option<&Record>, again: &Record) -> Option<String> {
    let game = again.game;
    let Some(stored) = stored.filter(|stored| stored.game == game) else {
        return Some(format!("game {game} is missing from the log"));
    };
    if stored.start_fen != again.start_fen {
        return Some(format!(
            "game {game} began from {} and now begins from {}",
            stored.start_fen, again.start_fen
        ));
    }
    let [before, now] =
        [stored, again].map(|record| record.moves.split_whitespace().collect::<Vec<_>>());
    let place = |ply: usize| {
        let mover =
            again.replay().ok().and_then(|it| it.plies().nth(ply).map(|it| it.0.move_number()));
        format!(
            "game {game} differs at ply {}{}",
            ply + 1,
            mover.map(|number| format!(" (move {number})")).unwrap_or_default()
        )
    };
    if let Some(ply) = (0..before.len().max(now.len())).find(|&ply| before.get(ply) != now.get(ply))
    {
        let [before, now] = [before, now].map(|moves| moves.get(ply).copied().unwrap_or("the end"));
        return Some(format!("{}: it was {before}, and is now {now}", place(ply)));
    }
    if let Some(ply) = (0..now.len()).find(|&ply| stored.scores.get(ply) != again.scores.get(ply)) {
        return Some(format!("{}: the move {} has another score", place(ply), now[ply]));
    }
    let describe = |it: &Record| {
        format!("{} against {}, {} by {}", it.white, it.black, it.result.text(), it.termination)
    };
    if !stored.tags.is_empty() && stored.tags != again.tags {
        return Some(format!("game {game} has other tags"));
    }
    // Release 1 kept no tags.
    (stored.timeless() != Record { tags: stored.tags.clone(), ..again.timeless() })
        .then(|| format!("game {game} was {}, and is now {}", describe(stored), describe(again)))
}
