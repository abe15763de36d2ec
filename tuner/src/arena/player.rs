//! What the referee asks of a player.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use counterweight::Score;
use counterweight::chess::{Game, Move, Position};
use counterweight::search::{Clock, Limits, Searcher};

use super::limit::Limit;
use super::outside::{Introduction, Program};
use crate::games::record::{Effort, NO_ANSWER, TIME};

pub(crate) trait Player {
    fn new_game(&mut self, start: &Start<'_>) -> Result<(), Forfeit>;

    /// A legal move. The game must not be over.
    fn choose(&mut self, request: &Request<'_>) -> Result<Choice, Forfeit>;

    /// Whether something of its last game could reach another.
    fn is_spent(&self) -> bool {
        false
    }

    /// What it said of itself when it started.
    fn introduction(&self) -> Introduction {
        Introduction::default()
    }

    /// Changes its options to those of `program`, between games. Says whether it could.
    fn adopt(&mut self, _: &Program) -> bool {
        false
    }
}

pub(crate) struct Start<'a> {
    pub(crate) position: &'a Position,
    /// The moves that lead to it from the usual start, if they are known.
    pub(crate) lead_in: Option<&'a [Move]>,
    pub(crate) limit: &'a Limit,
}

pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) limits: Limits,
    pub(crate) opponents_clock: Option<Clock>,
    /// How long to wait for an outside engine.
    pub(crate) max_wait: Duration,
}

/// A move, and what the mover says about it.
pub(crate) struct Choice {
    pub(crate) mv: Move,
    /// For the mover.
    pub(crate) score: Option<Score>,
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
    pub(crate) seldepth: Option<u32>,
}

impl Choice {
    /// Of a move that took this `time`.
    pub(super) fn effort(&self, time: Duration) -> Effort {
        let [depth, seldepth] = [self.depth, self.seldepth].map(|it| it?.try_into().ok());
        let nodes = self.nodes.and_then(|nodes| nodes.try_into().ok());
        Effort { depth, seldepth, nodes, milliseconds: time.as_millis().try_into().ok() }
    }
}

/// Why a player gave no move that counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Forfeit {
    Resignation,
    Time,
    Silence,
    /// `was_killed` if someone other than us did it.
    Exit {
        details: String,
        was_killed: bool,
    },
    Flood,
    IllegalMove(String),
    RefusedMove,
    FalseClaim,
    NoStart(String),
}

impl Forfeit {
    pub(crate) fn reason(&self) -> String {
        match self {
            Self::Resignation => "resignation".into(),
            Self::Time => TIME.into(),
            Self::Silence => NO_ANSWER.into(),
            Self::Exit { .. } => "exited".into(),
            Self::Flood => "flooded its output".into(),
            Self::IllegalMove(text) => format!("illegal move {text:.8}"),
            Self::RefusedMove => "refused a legal move".into(),
            Self::FalseClaim => "false claim".into(),
            Self::NoStart(_) => "did not start".into(),
        }
    }

    /// What differs from one time to the next, and so is no part of a game's record.
    pub(crate) fn details(&self) -> Option<&str> {
        match self {
            Self::Exit { details, .. } | Self::NoStart(details) => Some(details),
            _ => None,
        }
    }

    pub(crate) fn describe(&self) -> String {
        self.reason() + &self.details().map(|details| format!(": {details}")).unwrap_or_default()
    }
}

/// One of our own sets.
pub(super) struct BuiltIn {
    pub(super) searcher: Searcher,
    pub(super) stop: Arc<AtomicBool>,
}

impl Player for BuiltIn {
    fn new_game(&mut self, _: &Start<'_>) -> Result<(), Forfeit> {
        self.searcher.new_game();
        Ok(())
    }

    fn choose(&mut self, request: &Request<'_>) -> Result<Choice, Forfeit> {
        let found =
            self.searcher.search_until(request.game, &request.limits, &self.stop, &mut |_| {});
        let mv = found.best_move().expect("the game is not over");
        Ok(Choice {
            mv,
            score: Some(found.score),
            nodes: Some(found.nodes),
            depth: Some(found.depth),
            seldepth: None,
        })
    }
}
