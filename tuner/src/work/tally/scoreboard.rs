//! Counting games as they come, in little memory.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::games::record::{Outcome, Record};
use crate::math::stats::Results;
use crate::work::odds::ODDS;

/// Games that may wait for the other game of their pair. Beyond this, the oldest stands alone.
const MOST_WAITING: usize = 1 << 16;

/// What two players did against each other, for the one who appeared first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairing {
    /// Every game: losses, draws and wins.
    pub(crate) games: [u64; 3],
    /// Without repeats.
    pub(crate) results: Results,
}

impl Pairing {
    /// For the other player.
    fn reversed(mut self) -> Self {
        self.counts().into_iter().for_each(<[u64]>::reverse);
        self
    }

    fn add(&mut self, other: &Self) {
        let mut other = *other;
        let counts = self.counts().into_iter().flatten().zip(other.counts().into_iter().flatten());
        counts.for_each(|(total, more)| *total += *more);
    }

    fn counts(&mut self) -> [&mut [u64]; 3] {
        [&mut self.games, &mut self.results.pairs, &mut self.results.singles]
    }
}

/// A game whose partner may yet come.
#[derive(Clone, Copy)]
struct Half {
    /// White and Black.
    seats: [usize; 2],
    /// For the player who appeared first.
    half_points: usize,
    /// `None` for a result without moves, which cannot be told from another.
    fingerprint: Option<u64>,
}

#[derive(Clone, Default)]
pub(crate) struct Scoreboard {
    /// In order of appearance.
    pub(crate) players: Vec<String>,
    pub(crate) pairings: BTreeMap<[usize; 2], Pairing>,
    by_outcome: [u64; 4],
    pub(super) plies: u64,
    pub(super) terminations: BTreeMap<String, u64>,
    pub(super) forfeits: u64,
    /// Of those, as when a flag falls against a bare king.
    pub(super) drawn_forfeits: u64,
    /// Games that were left out, since a player is not known.
    pub(super) unnamed: u64,
    /// Games that repeat earlier ones between the same players, move for move.
    pub(super) repeats: u64,
    /// The games in which sides were fixed, by who had White and at what odds.
    pub(in crate::work) odds: BTreeMap<(String, String), u64>,
    pub(super) digest: blake3::Hasher,
    pub(super) fingerprints: Vec<u64>,
    seats: HashMap<String, usize>,
    waiting: BTreeMap<u32, Half>,
    counted: HashSet<u64>,
}

impl Scoreboard {
    /// A board with `players` seated in this order, whoever finishes a game first.
    pub(crate) fn of<'a>(players: impl Iterator<Item = &'a str>) -> Self {
        let mut board = Self::default();
        players.for_each(|name| _ = board.seat(name));
        board
    }

    pub(crate) fn games(&self) -> u64 {
        self.by_outcome.iter().sum()
    }

    pub(crate) fn add(&mut self, record: &Record) {
        let fingerprint = self.count_result(record);
        self.fingerprints.push(fingerprint);
        self.plies += record.plies() as u64;
        self.forfeits += u64::from(record.is_forfeit());
        self.drawn_forfeits += u64::from(record.is_forfeit() && record.result == Outcome::Draw);
        match self.terminations.get_mut(&record.termination) {
            Some(count) => *count += 1,
            None => drop(self.terminations.insert(record.termination.clone(), 1)),
        }
        if let Some(odds) = record.tag(ODDS) {
            *self.odds.entry((record.white.clone(), odds.to_owned())).or_default() += 1;
        }
        record.add_to_digest(&mut self.digest);
    }

    /// For the ratings of games from anywhere, in which a player may be unknown.
    pub(crate) fn add_if_named(&mut self, record: &Record) {
        match is_placeholder(&record.white) || is_placeholder(&record.black) {
            true => self.unnamed += 1,
            false => self.add(record),
        }
    }

    /// Counts just what ratings need, and returns the game's fingerprint.
    pub(crate) fn count_result(&mut self, record: &Record) -> u64 {
        let fingerprint = record.fingerprint();
        self.by_outcome[record.result as usize] += 1;
        let seats = [&record.white, &record.black].map(|name| self.seat(name));
        if let Some(for_white) = record.result.half_points().filter(|_| seats[0] != seats[1]) {
            let half_points = if seats[0] < seats[1] { for_white } else { 2 - for_white };
            self.pairing(seats).games[half_points] += 1;
            let fingerprint = Some(fingerprint).filter(|_| !record.moves.is_empty());
            self.pair_up(record.pair, Half { seats, half_points, fingerprint });
        }
        fingerprint
    }

    /// Counts the games that still wait for a partner as single ones.
    pub(crate) fn end_log(&mut self) {
        std::mem::take(&mut self.waiting).into_values().for_each(|single| self.count(&[single]));
    }

    /// The results of the first player against the second.
    pub(crate) fn duel(&self) -> Pairing {
        self.pairings.get(&[0, 1]).copied().unwrap_or_default()
    }

    /// What each player has done against all the others.
    pub(crate) fn totals(&self) -> Vec<Pairing> {
        let mut totals = vec![Pairing::default(); self.players.len()];
        for (&[first, second], pairing) in &self.pairings {
            totals[first].add(pairing);
            totals[second].add(&pairing.reversed());
        }
        totals
    }

    /// The player with the best score, and its results.
    pub(crate) fn leader(&self) -> Option<(&str, Results)> {
        let players =
            self.players.iter().zip(self.totals()).map(|(name, it)| (&name[..], it.results));
        let score = |results: &Results| results.points() / results.games();
        players.filter(|it| it.1.games() > 0.0).max_by(|a, b| score(&a.1).total_cmp(&score(&b.1)))
    }

    pub(super) fn outcomes(&self, outcome: Outcome) -> u64 {
        self.by_outcome[outcome as usize]
    }

    fn seat(&mut self, name: &str) -> usize {
        self.seats.get(name).copied().unwrap_or_else(|| {
            self.seats.insert(name.to_owned(), self.players.len());
            self.players.push(name.to_owned());
            self.players.len() - 1
        })
    }

    fn pairing(&mut self, [a, b]: [usize; 2]) -> &mut Pairing {
        self.pairings.entry([a.min(b), a.max(b)]).or_default()
    }

    fn pair_up(&mut self, pair: u32, half: Half) {
        match self.waiting.insert(pair, half) {
            Some(first) if first.seats == [half.seats[1], half.seats[0]] => {
                self.waiting.remove(&pair);
                self.count(&[first, half]);
            }
            Some(stranger) => self.count(&[stranger]),
            None if self.waiting.len() > MOST_WAITING => {
                self.waiting.pop_first().inspect(|&(_, oldest)| self.count(&[oldest]));
            }
            None => {}
        }
    }

    /// Counts a single game or a pair, unless it was played before: a repeat is no new evidence.
    fn count(&mut self, games: &[Half]) {
        let identity = games.iter().try_fold(0_u64, |sum, game| {
            let seats = (game.seats[0] as u64) << 32 | game.seats[1] as u64;
            Some(sum.wrapping_add(game.fingerprint?.wrapping_mul(2 * seats + 1)))
        });
        if identity.is_some_and(|identity| !self.counted.insert(identity)) {
            self.repeats += games.len() as u64;
            return;
        }
        let half_points: usize = games.iter().map(|game| game.half_points).sum();
        let results = &mut self.pairing(games[0].seats).results;
        *(if games.len() == 2 {
            &mut results.pairs[half_points]
        } else {
            &mut results.singles[half_points]
        }) += 1;
    }
}

/// PGN has `?` for a name that is not known, and databases have `NN`.
fn is_placeholder(name: &str) -> bool {
    name.chars().all(|c| "?-, ".contains(c)) || ["NN", "N.N.", "N. N."].contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_found_in_any_order_and_repeats_are_no_evidence() {
        let mut board = Scoreboard::default();
        for (pair, white, black, result, moves) in [
            (0, "a", "b", "1-0", "e2e4"),
            (1, "a", "b", "0-1", "d2d4"),
            (1, "b", "a", "1/2-1/2", "d2d3"),
            (0, "b", "a", "0-1", "e2e3"),
            (2, "b", "a", "0-1", "e2e3"),
            (2, "a", "b", "1-0", "e2e4"),
            (3, "b", "a", "1-0", "c2c4"),
            (4, "b", "a", "*", "c2c3"),
        ] {
            let [white, black, moves] = [white, black, moves].map(String::from);
            board.add(&Record {
                pair,
                white,
                black,
                moves,
                result: Outcome::parse(result).unwrap(),
                ..Record::default()
            });
        }
        board.end_log();
        assert_eq!(board.duel().results, Results { pairs: [0, 1, 0, 0, 1], singles: [1, 0, 0] });
        assert_eq!((board.duel().games, board.repeats, board.games()), ([2, 1, 4], 2, 8));
    }
}
