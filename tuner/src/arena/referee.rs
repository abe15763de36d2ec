//! One game, from its first move to its record.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use counterweight::Score;
use counterweight::chess::{Game, Variant};

use super::adjudication::adjudicate;
use super::clock::RunningClock;
use super::player::Player;
use super::schedule::Fixture;
use super::{DrawRule, Entrant, ResignRule};
use crate::record::{ADJUDICATION, FORFEIT, Outcome, Record};

/// What holds for every game of a run.
pub(crate) struct Rules {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) variant: Variant,
    pub(crate) resign: ResignRule,
    pub(crate) draw: DrawRule,
}

/// Plays games on one thread, and keeps its players from one to the next.
pub(super) struct Referee<'a> {
    rules: &'a Rules,
    stop: &'a AtomicBool,
    players: Vec<Option<Player>>,
}

impl<'a> Referee<'a> {
    pub(super) fn new(rules: &'a Rules, stop: &'a AtomicBool) -> Self {
        Self { rules, stop, players: rules.entrants.iter().map(|_| None).collect() }
    }

    /// The finished game, unless it was stopped.
    pub(super) fn play(&mut self, fixture: Fixture) -> Option<Record> {
        let mut game = Game::new(fixture.start);
        let mut scores = Vec::new();
        let (result, termination) = self.conduct(fixture.seats, &mut game, &mut scores)?;
        let [white, black] = fixture.seats.map(|seat| self.rules.entrants[seat].name.clone());
        Some(Record {
            game: fixture.game,
            pair: fixture.pair,
            white,
            black,
            scores: scores.into_iter().map(|score| score.map(Score::raw)).collect(),
            result,
            termination,
            ..Record::of(&game, self.rules.variant)
        })
    }

    fn conduct(
        &mut self,
        seats: [usize; 2],
        game: &mut Game,
        scores: &mut Vec<Option<Score>>,
    ) -> Option<(Outcome, String)> {
        let Rules { entrants, resign, draw, .. } = self.rules;
        let mut clocks = seats.map(|seat| entrants[seat].limit.tc.map(RunningClock::new));
        for seat in seats {
            self.player(seat).new_game();
        }
        loop {
            if let Some(ending) = game.ending() {
                return Some((Outcome::won_by(ending.winner()), ending.name().to_owned()));
            }
            if let Some(outcome) = adjudicate(*resign, *draw, game.position().move_number(), scores)
            {
                return Some((outcome, ADJUDICATION.to_owned()));
            }

            let side = game.position().side_to_move();
            let (seat, clock, stop) = (seats[side as usize], &mut clocks[side as usize], self.stop);
            let mut limits = entrants[seat].fixed_limits();
            clock.inspect(|clock| clock.limit(&mut limits));
            let started = Instant::now();
            let choice = self.player(seat).choose(game, &limits, stop);
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            if clock.as_mut().is_some_and(|clock| !clock.punch(started.elapsed())) {
                // A bare king cannot win, even on time.
                let winner = Some(!side).filter(|&other| !game.position().has_bare_king(other));
                return Some((Outcome::won_by(winner), format!("{FORFEIT}time")));
            }
            game.play(choice.mv);
            scores.push(choice.score.map(|score| score.relative_to(side)));
        }
    }

    fn player(&mut self, seat: usize) -> &mut Player {
        self.players[seat].get_or_insert_with(|| self.rules.entrants[seat].take_seat())
    }
}
