//! Reading each kind of training file, in batches that are sifted in parallel.

use std::path::Path;

use counterweight::input::{Line, Result};
use rayon::prelude::*;

use super::audit::Dropped;
use super::sifter::{Sieve, Sifted, Sifter};
use crate::fit::Model;
use crate::formats::labelled;
use crate::record::Record;
use crate::{input, store};

const LINES_PER_BATCH: usize = 8192;
const GAMES_PER_BATCH: usize = 128;

pub(super) type Gather<'a> = &'a mut dyn FnMut(Sifted) -> Result<()>;

pub(super) fn read(path: &Path, model: &Model, sifter: &Sifter, gather: Gather<'_>) -> Result<()> {
    let sieve = || sifter.sieve(model, 1.0);
    if store::is_parquet(path) {
        let mut games = store::read_games(path)?;
        let next = || games.by_ref().take(GAMES_PER_BATCH).collect();
        return in_batches(next, sieve, add_game, gather);
    }
    let (mut lines, file) = (input::lines(path)?, &path.display().to_string());
    let next = || {
        let mut batch = Vec::new();
        while batch.len() < LINES_PER_BATCH
            && let Some(line) = lines.next_line()?
        {
            batch.extend(
                (!input::says_nothing(line.text)).then(|| (line.number, line.text.to_owned())),
            );
        }
        Ok(batch)
    };
    let add_line = |sieve: &mut Sieve<'_>, (number, text): &(usize, String)| {
        let line = Line { file, number: *number, text };
        let (position, result) = labelled::parse(text).map_err(|fault| line.blame(fault))?;
        sieve.add_position(&position, result, None);
        Ok(())
    };
    in_batches(next, sieve, add_line, gather)
}

fn add_game(sieve: &mut Sieve<'_>, record: &Record) -> Result<()> {
    let game = record.replay()?;
    let plies = game.moves().len() as u64;
    match record.result.half_points() {
        None => sieve.sifted.audit.drop(Dropped::NoResult, plies),
        Some(_) if record.is_forfeit() => sieve.sifted.audit.drop(Dropped::Forfeit, plies),
        Some(halves) => {
            sieve.add_game(record.fingerprint(), &game, halves as f32 / 2.0, &record.scores)
        }
    }
    Ok(())
}

/// Takes batches from `next` until one is empty. Their bounds do not depend on the threads.
fn in_batches<'a, T: Sync>(
    mut next: impl FnMut() -> Result<Vec<T>>,
    sieve: impl Fn() -> Sieve<'a> + Sync,
    add: impl Fn(&mut Sieve<'a>, &T) -> Result<()> + Sync,
    gather: Gather<'_>,
) -> Result<()> {
    loop {
        let batches: Vec<Vec<T>> =
            (0..2 * rayon::current_num_threads()).map(|_| next()).collect::<Result<_>>()?;
        if batches[0].is_empty() {
            return Ok(());
        }
        let sift = |batch: &Vec<T>| {
            let mut sieve = sieve();
            batch.iter().try_for_each(|item| add(&mut sieve, item)).map(|()| sieve.sifted)
        };
        for sifted in batches.par_iter().map(sift).collect::<Vec<_>>() {
            gather(sifted?)?;
        }
    }
}
