//! What the games of an unfinished step add up to so far.

use std::collections::{BTreeMap, HashSet};

use counterweight::input::Result;

use super::{Course, GamesSummary, Scoreboard};
use crate::base::words::plural;
use crate::games::record::Record;
use crate::math::stats::{Sprt, Verdict};
use crate::view::short_elo;

pub(crate) struct Interim {
    board: Scoreboard,
    course: Course,
    sprt: Option<Sprt>,
    seen: HashSet<u32>,
    /// A test takes whole pairs in the order of their numbers, so these must wait.
    early: BTreeMap<u32, Record>,
}

impl Interim {
    pub(crate) fn new(players: &[String], sprt: Option<Sprt>) -> Self {
        let board = Scoreboard::of(players.iter().map(String::as_str));
        Self {
            board,
            course: Course::default(),
            sprt,
            seen: HashSet::new(),
            early: BTreeMap::new(),
        }
    }

    pub(crate) fn games(&self) -> u64 {
        self.board.games()
    }

    /// Games may come in any order, and more than once.
    pub(crate) fn add(&mut self, record: Record) {
        if !self.seen.insert(record.game) {
            return;
        }
        let Some(sprt) = self.sprt else { return self.count(&record) };
        self.early.insert(record.game, record);
        while let pair = [0, 1].map(|it| self.games() as u32 + it)
            && pair.iter().all(|game| self.early.contains_key(game))
            && sprt.verdict_on(self.board.duel().results.pairs) == Verdict::Undecided
        {
            pair.map(|game| self.early.remove(&game))
                .iter()
                .flatten()
                .for_each(|it| self.count(it));
        }
    }

    fn count(&mut self, record: &Record) {
        self.board.add(record);
        self.course.note(&self.board);
    }

    pub(crate) fn summary(&self) -> Result<GamesSummary> {
        let mut board = self.board.clone();
        board.end_log();
        let course = Some(self.course.clone().ending_with(&board));
        Ok(GamesSummary { course, ..GamesSummary::new(board, self.sprt, &[])? })
    }
}

impl GamesSummary {
    /// Figures, but no claim: whoever looks often enough will see one that is false.
    pub(crate) fn so_far(&self) -> String {
        let games = plural(self.games, "game");
        let leader =
            self.standings.as_ref().filter(|it| it.lead.is_some()).map(|it| &it.players[0]);
        match (&self.duel, leader) {
            (Some(duel), _) => {
                let (a, b, elo) =
                    (&duel.player_a, &duel.player_b, short_elo(&duel.rating.estimate));
                let llr = duel.rating.test.as_ref().map(|test| format!(", and the LLR is {test}"));
                format!(
                    "After {games}, the Elo of {a} against {b} is {elo}{}.",
                    llr.unwrap_or_default()
                )
            }
            (None, Some(leader)) => format!("After {games}, {} is in the lead.", leader.name),
            (None, None) => format!("{games} so far."),
        }
    }
}
