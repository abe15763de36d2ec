//! One game, from its first move to its record.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use counterweight::Score;
use counterweight::chess::{Color, Game, Move, Variant};
use jiff::Timestamp;

use super::clock::RunningClock;
use super::player::{Choice, Forfeit, Player, Start};
use super::schedule::Fixture;
use super::{Adjudication, Entrant, MatchRunner};
use crate::base::random::Stream;
use crate::base::stopwatch::Stopwatch;
use crate::games::record::{Effort, FORFEIT, Outcome, Record};

/// What holds for every game of a run.
#[derive(Clone)]
pub(crate) struct Rules {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) variation: Option<Arc<dyn Variation>>,
    pub(crate) variant: Variant,
    pub(crate) adjudication: Adjudication,
    /// On each thread, after each game.
    pub(crate) pause: Duration,
    pub(crate) seed: u64,
    /// For the record of every game.
    pub(crate) tags: Vec<(String, String)>,
}

/// Gives each pair of games its own two players.
pub(crate) trait Variation: Send + Sync {
    /// What the run's two `entrants` become in this `pair`, each with its changes in words.
    fn players(&self, entrants: &[Entrant], pair: u32) -> [(Entrant, String); 2];
}

/// Plays games on one thread, and keeps its players from one to the next.
pub(super) struct Referee<'a> {
    rules: &'a Rules,
    stop: &'a Arc<AtomicBool>,
    players: Vec<Option<Box<dyn Player>>>,
}

struct GameState<'a> {
    seats: [usize; 2],
    /// White and Black.
    entrants: [&'a Entrant; 2],
    game: Game,
    /// For White.
    scores: Vec<Option<Score>>,
    efforts: Vec<Effort>,
    started: Timestamp,
    clocks: [Option<RunningClock>; 2],
    /// For the players' own books.
    stream: Stream,
}

impl<'a> Referee<'a> {
    pub(super) fn new(rules: &'a Rules, stop: &'a Arc<AtomicBool>) -> Self {
        Self { rules, stop, players: rules.entrants.iter().map(|_| None).collect() }
    }

    /// The finished game, unless it was stopped.
    pub(super) fn play(&mut self, fixture: Fixture) -> Option<Record> {
        let Some(variation) = &self.rules.variation else {
            return self.play_between(fixture.seats.map(|it| &self.rules.entrants[it]), &fixture);
        };
        let varied = variation.players(&self.rules.entrants, fixture.pair);
        for (player, (entrant, _)) in self.players.iter_mut().zip(&varied) {
            player.take_if(|player| !entrant.take_over(&mut **player));
        }
        let [white, black] = fixture.seats.map(|seat| &varied[seat]);
        let tags = [("WhiteChanges", &white.1), ("BlackChanges", &black.1)];
        let tags = tags.map(|(name, changes)| (name.to_owned(), changes.clone())).into();
        Some(Record { tags, ..self.play_between([&white.0, &black.0], &fixture)? })
    }

    fn play_between(&mut self, entrants: [&Entrant; 2], fixture: &Fixture) -> Option<Record> {
        let mut is_second_try = false;
        let (state, ending) = loop {
            let mut state = GameState {
                seats: fixture.seats,
                entrants,
                game: fixture.opening.game.clone(),
                scores: vec![None; fixture.opening.game.moves().len()],
                efforts: vec![Effort::default(); fixture.opening.game.moves().len()],
                started: Timestamp::now(),
                clocks: entrants.map(Entrant::clock),
                stream: Stream::new(self.rules.seed, "game", fixture.game.into()),
            };
            let ending = self.play_moves(&mut state, fixture.opening.lead_in.as_deref());
            if self.is_stopped() || entrants.iter().any(|entrant| entrant.obstacle().is_some()) {
                return None;
            }
            let is_fault =
                |it: &&(Color, Forfeit)| !matches!(it.1, Forfeit::Time | Forfeit::Resignation);
            let Some((side, forfeit)) = ending.as_ref().err().filter(is_fault) else {
                break (state, ending);
            };
            let entrant = entrants[*side as usize];
            self.players[fixture.seats[*side as usize]] = None;
            // A kill from outside or a failed start is not the engine's fault, unless it comes again.
            if is_second_try
                || !matches!(forfeit, Forfeit::Exit { was_killed: true, .. } | Forfeit::NoStart(_))
            {
                entrant.report(
                    forfeit,
                    fixture.game,
                    "it forfeits the game; --engine-log FILE shows all that it said",
                );
                break (state, ending);
            }
            entrant.report(
                forfeit,
                fixture.game,
                "the machine may be to blame, so the game is played again",
            );
            is_second_try = true;
        };
        let (result, termination) = ending.unwrap_or_else(|(loser, forfeit)| {
            // A bare king cannot win on time, except under fastchess.
            let has_clock = state.clocks[loser as usize].is_some();
            let is_late = has_clock && matches!(forfeit, Forfeit::Time | Forfeit::Silence);
            let can_win = !is_late
                || !state.game.position().has_bare_king(!loser)
                || self.rules.adjudication.runner == Some(MatchRunner::Fastchess);
            let kind = if forfeit == Forfeit::Resignation { "" } else { FORFEIT };
            (Outcome::won_by(can_win.then_some(!loser)), format!("{kind}{}", forfeit.reason()))
        });
        let [white, black] = entrants.map(|entrant| entrant.name.clone());
        let scores = state.scores.into_iter().map(|score| score.map(Score::raw)).collect();
        let (game, pair) = (fixture.game, fixture.pair);
        Some(Record {
            game,
            pair,
            white,
            black,
            scores,
            efforts: state.efforts,
            started: Timestamp::from_second(state.started.as_second()).ok(),
            time_controls: entrants.map(|entrant| entrant.limit.tc.map(|tc| tc.to_string())),
            result,
            termination,
            tags: self.rules.tags.clone(),
            ..Record::of(&state.game, self.rules.variant)
        })
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || crate::base::interrupt::has_happened()
    }

    /// How the game ends, or who gives it up.
    fn play_moves(
        &mut self,
        state: &mut GameState<'_>,
        lead_in: Option<&[Move]>,
    ) -> Result<(Outcome, String), (Color, Forfeit)> {
        let opening_plies = state.scores.len();
        for side in Color::ALL {
            let limit = &state.entrants[side as usize].limit;
            let start = Start { position: state.game.start(), lead_in, limit };
            self.player(state, side)
                .and_then(|player| player.new_game(&start))
                .map_err(|forfeit| (side, forfeit))?;
        }
        loop {
            if let Some(ending) = state.game.ending() {
                return Ok((Outcome::won_by(ending.winner()), ending.name().to_owned()));
            }
            let verdict =
                self.rules.adjudication.verdict(&state.game, &state.scores[opening_plies..]);
            if let Some((outcome, termination)) =
                verdict.or(self.is_stopped().then_some((Outcome::Unknown, "")))
            {
                return Ok((outcome, termination.to_owned()));
            }
            let side = state.game.position().side_to_move();
            self.take_turn(state, side).map_err(|forfeit| (side, forfeit))?;
        }
    }

    fn take_turn(&mut self, state: &mut GameState<'_>, side: Color) -> Result<(), Forfeit> {
        let (entrant, clock) = (state.entrants[side as usize], state.clocks[side as usize]);
        // All threads share the stopwatch's lock, so a game without a clock does without it.
        let (stopwatch, started) = (clock.map(|_| Stopwatch::start()), Instant::now());
        let from_book = entrant
            .book
            .as_ref()
            .and_then(|book| book.choose(state.game.position(), &mut state.stream));
        let choice = match from_book {
            Some(mv) => Choice { mv, score: None, nodes: None, depth: None, seldepth: None },
            None => {
                let opponents_clock = state.clocks[!side as usize].map(|clock| clock.shows());
                let request = entrant.request(&state.game, clock, opponents_clock);
                self.player(state, side)?.choose(&request).inspect(|it| entrant.observe(it))?
            }
        };
        let spent = stopwatch.map_or_else(|| started.elapsed(), Stopwatch::elapsed);
        if state.clocks[side as usize].as_mut().is_some_and(|clock| !clock.charge(spent)) {
            return Err(Forfeit::Time);
        }
        state.game.play(choice.mv);
        state.scores.push(choice.score.map(|score| score.relative_to(side)));
        state.efforts.push(choice.effort(spent));
        Ok(())
    }

    fn player(
        &mut self,
        state: &GameState<'_>,
        side: Color,
    ) -> Result<&mut Box<dyn Player>, Forfeit> {
        let (seat, entrant) = (state.seats[side as usize], state.entrants[side as usize]);
        let player = match self.players[seat].take() {
            Some(player) => player,
            None => entrant.start_player(self.rules.variant, self.stop)?,
        };
        Ok(self.players[seat].insert(player))
    }
}
