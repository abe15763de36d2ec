//! Taking in a step's games in any order, from this machine or from others.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use counterweight::input::{Diagnostic, Result};

use super::tally::Scoreboard;
use super::{Plan, Spectator};
use crate::base::interrupt;
use crate::base::observer::{Extent, Progress};
use crate::base::words::printable;
use crate::games::log::Log;
use crate::games::record::{Detail, Record};
use crate::math::stats::{Margin, Sprt, Verdict};
use crate::view::short_elo;

/// Finished games are saved when they are this old, or this many.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
const MOST_UNSAVED: usize = 1024;
/// An interval and a likelihood ratio cost more than the shortest games.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// Saves games as they come, and counts them in the order of their numbers. A sequential test then
/// ends at the same game however they were played.
pub(crate) struct Collector<'a> {
    log: &'a Log,
    sprt: Option<Sprt>,
    margin: Option<Margin>,
    games_per_round: u32,
    has_pairs: bool,
    is_logged: Vec<bool>,
    /// The numbers that have not been counted yet, and those of their games that have come.
    uncounted: Peekable<Box<dyn Iterator<Item = u32>>>,
    early: BTreeMap<u32, Record>,
    board: Scoreboard,
    /// The number after the game that decided the test.
    decided_at: Option<u32>,
    unsaved: Vec<Record>,
    spectators: &'a [Rc<dyn Spectator>],
    /// Games that have been counted, and that they will see after the next save.
    unseen: Vec<Record>,
    last_save: Instant,
    last_report: Instant,
    saved: Result<()>,
    progress: Progress,
    /// The games of this shard.
    total: u64,
}

impl<'a> Collector<'a> {
    /// Starts from what `log` holds.
    pub(crate) fn new(
        plan: &Plan,
        log: &'a Log,
        spectators: &'a [Rc<dyn Spectator>],
    ) -> Result<Self> {
        spectators.iter().try_for_each(|spectator| spectator.begin(plan))?;
        let numbers: Box<dyn Iterator<Item = u32>> = Box::new(plan.schedule.numbers());
        let mut collector = Self {
            log,
            sprt: plan.sprt,
            margin: plan.margin,
            games_per_round: plan.schedule.games_per_round(),
            has_pairs: plan.schedule.games_per_pair == 2,
            is_logged: vec![false; plan.schedule.games() as usize],
            uncounted: numbers.peekable(),
            early: BTreeMap::new(),
            board: plan.scoreboard(),
            decided_at: None,
            unsaved: Vec::new(),
            spectators,
            unseen: Vec::new(),
            last_save: Instant::now(),
            last_report: Instant::now(),
            saved: Ok(()),
            progress: Progress::default(),
            total: plan.schedule.numbers().count() as u64,
        };
        for record in log.read(Detail::Full)? {
            let record = record?;
            if !plan.schedule.has(record.game) {
                let cause = format!(
                    "the log has game {}, which this experiment does not play",
                    record.game
                );
                let cure = "undo any change to experiment.toml, or give another folder with --out";
                return Err(Diagnostic::new(cause, cure));
            }
            if collector.is_new(&record) {
                collector.count(record);
                collector.show_games(false)?;
            }
        }
        Ok(collector)
    }

    pub(crate) fn show_progress(&mut self, title: &str) {
        let (done, is_guess) = (self.board.games(), self.sprt.is_some());
        self.progress = Progress::begin(title, Extent::Games { done, total: self.total, is_guess });
        self.report_progress();
    }

    /// The games that the log has, by number.
    pub(crate) fn logged(&self) -> Vec<bool> {
        self.is_logged.clone()
    }

    /// The first game that is still needed, if any is.
    pub(crate) fn awaited(&mut self) -> Option<u32> {
        self.uncounted.peek().copied().filter(|_| self.decided_at.is_none())
    }

    /// Takes in a game, or just the passing of time, and says whether to go on.
    pub(crate) fn take(&mut self, record: Option<Record>) -> ControlFlow<()> {
        if let Some(record) = record.filter(|record| self.is_new(record)) {
            self.unsaved.push(record.clone());
            self.count(record);
        }
        if self.last_report.elapsed() >= REPORT_INTERVAL {
            self.report_progress();
        }
        if self.unsaved.len() >= MOST_UNSAVED || self.last_save.elapsed() >= SAVE_INTERVAL {
            self.save();
        }
        let goes_on = self.awaited().is_some() && self.saved.is_ok() && !interrupt::has_happened();
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// The numbers of the shards, of `count` in all, that have games still to give.
    pub(crate) fn shards_owing(&self, count: u32) -> BTreeSet<u32> {
        let missing = (0..).zip(&self.is_logged).filter(|it| !it.1);
        let mut owing = BTreeSet::new();
        for (game, _) in missing {
            if owing.insert(game / self.games_per_round % count + 1)
                && owing.len() == count as usize
            {
                break;
            }
        }
        owing
    }

    /// Says whether every game so far is safely on disk.
    pub(crate) fn save(&mut self) -> bool {
        self.last_save = Instant::now();
        if self.saved.is_ok() {
            let saved = self.log.append(std::mem::take(&mut self.unsaved));
            self.saved = saved.and_then(|()| self.show_games(true));
        }
        self.saved.is_ok()
    }

    /// Saves what is left, and returns the number at which the run's games end.
    pub(crate) fn close(mut self) -> Result<u32> {
        self.save();
        self.saved.map(|()| self.decided_at.unwrap_or(self.is_logged.len() as u32))
    }

    fn show_games(&mut self, are_new: bool) -> Result<()> {
        let show =
            |record: Record| self.spectators.iter().try_for_each(|it| it.see(&record, are_new));
        self.unseen.drain(..).try_for_each(show)
    }

    fn report_progress(&mut self) {
        self.last_report = Instant::now();
        let Some(meter) = self.progress.meter() else { return };
        let (done, duel) = (self.board.games(), self.board.duel());
        let left = self.sprt.and_then(|sprt| sprt.games_left(duel.results.pairs));
        meter.advance(
            done,
            left.map_or(self.total, |it| self.total.min(done.saturating_add(it as u64))),
        );
        if self.board.players.len() == 2 {
            let ([losses, draws, wins], elo) = (duel.games, short_elo(&duel.results.estimate()));
            let llr = self.sprt.map(|sprt| {
                let [lower, upper] = sprt.llr_bounds();
                format!("LLR {:.2} ({lower:.2}, {upper:.2})  ", sprt.llr(duel.results.pairs))
            });
            meter.say(format!("{}Elo {elo}  +{wins} ={draws} -{losses}", llr.unwrap_or_default()));
        } else if let Some((leader, results)) = self.board.leader() {
            let elo = short_elo(&results.estimate());
            meter.say(format!("{} leads, with Elo {elo} against its opponents", printable(leader)));
        }
    }

    fn is_new(&mut self, record: &Record) -> bool {
        self.is_logged
            .get_mut(record.game as usize)
            .is_some_and(|is_logged| !std::mem::replace(is_logged, true))
    }

    fn count(&mut self, record: Record) {
        self.early.insert(record.game, record);
        while let Some(record) = self.awaited().and_then(|number| self.early.remove(&number)) {
            self.uncounted.next();
            self.board.count_result(&record);
            if !self.has_pairs {
                // No partner will come.
                self.board.end_log();
            }
            let is_decided =
                |sprt: Sprt| sprt.verdict_on(self.board.duel().results.pairs) != Verdict::Undecided;
            let is_clear =
                |margin: Margin| margin.is_clear(&self.board.duel().results, record.game + 1);
            if record.game % 2 == 1
                && (self.sprt.is_some_and(is_decided) || self.margin.is_some_and(is_clear))
            {
                self.decided_at = Some(record.game + 1);
            }
            self.unseen.extend(Some(record).filter(|_| !self.spectators.is_empty()));
        }
    }
}
