//! From the settings of a step that plays games to its players, rules and schedule.

use std::ops::ControlFlow;
use std::sync::Arc;

use counterweight::chess::Variant;
use counterweight::input::{Diagnostic, Result};

use super::Means;
use super::entrants::entrants;
use super::spsa::{self, Spsa};
use crate::arena::{self, Book, Entrant, Fixture, Openings, Rules, Schedule, Source};
use crate::experiment::{AtKey, BookOrder, Experiment, Fault, Games, Shard, Task};
use crate::memory;
use crate::random::Stream;
use crate::record::Record;
use crate::stats::{Anchor, Bounds, Sprt};
use crate::store::Log;
use crate::summary::find_anchors;
use crate::ui::plural;

const MOST_PLAYERS: usize = 200;
/// Over all pairings.
const MOST_GAMES: u64 = 100_000_000;

pub(super) struct Plan {
    pub(super) rules: Rules,
    pub(super) schedule: Schedule,
    /// A shard has none, since it cannot know when the whole run's test ends.
    pub(super) sprt: Option<Sprt>,
    pub(super) anchors: Vec<Anchor>,
    /// What changes the players from one iteration to the next.
    pub(super) spsa: Option<Spsa>,
    is_tuning: bool,
    warnings: Vec<Diagnostic>,
}

impl Plan {
    /// The plan of an experiment whose one step plays games.
    pub(super) fn new(experiment: &Experiment, means: &Means) -> Result<Self, Fault> {
        let (task, seed, shard) = (&experiment.steps[0].task, experiment.seed, experiment.shard);
        let games = task.games().expect("only steps that play games are planned");
        let (seats, mut warnings) = (seats(task, games)?, Vec::new());
        let games =
            &if let Task::Spsa(study) = task { spsa::as_match(study) } else { games.clone() };
        let variant = if games.chess960 { Variant::Chess960 } else { Variant::Standard };
        let entrants = entrants(experiment, games, means, &mut warnings)?;
        find_anchors(&games.anchor, &games.names()).at_key("anchor")?;
        let purpose = if matches!(task, Task::Selfplay(_)) { "selfplay" } else { "match" };
        let mut plan = Self {
            rules: Rules { entrants, variant, resign: games.resign, draw: games.draw, seed },
            schedule: Schedule {
                seats,
                rounds: 0,
                openings: Openings { source: Source::Random(variant), seed, purpose },
                shard,
            },
            sprt: games
                .sprt
                .filter(|_| shard == Shard::WHOLE)
                .map(|Bounds(bounds)| Sprt { bounds, model: games.model.unwrap_or_default() }),
            anchors: games.anchor.clone(),
            spsa: None,
            is_tuning: matches!(task, Task::Spsa(_)),
            warnings,
        };
        plan.count_rounds(games)?;
        if games.book_plies == Some(0) {
            plan.open_book(Book::of_start(), 0, games)?;
        } else if let Some(key) = &games.book {
            let plies = games.book_plies.map_or(usize::MAX, usize::from);
            let (book, warnings) =
                Book::read(&experiment.inputs[key].path, plies).at_key("book")?;
            plan.warnings.extend(warnings);
            plan.open_book(book, plies, games)?;
        } else if let Some(reader) =
            plan.rules.entrants.iter().find(|entrant| entrant.book.is_some())
        {
            let cause = format!(
                "games start after random moves, where the book of {} will know few",
                reader.name
            );
            plan.warn(cause, "use --book-plies 0 to play from the usual start".into());
        }
        let (cores, threads) = (
            std::thread::available_parallelism().map_or(1, usize::from),
            rayon::current_num_threads(),
        );
        if plan.is_clocked() && threads > cores {
            plan.warn(
                format!("{threads} timed games at once will share {cores} cores"),
                format!("use --threads {cores}, or players may lose on time"),
            );
        }
        if let Task::Spsa(study) = task {
            plan.spsa = Some(Spsa::new(experiment, &study.own, &plan)?);
        }
        Ok(plan)
    }

    /// Plays `fixtures` as [`arena::play_all`] does. `log` has the other games before them, and
    /// `on_values` gets each point of an SPSA's path.
    pub(super) fn play(
        &self,
        log: &Log,
        fixtures: impl Iterator<Item = Fixture> + Send,
        mut on_turn: impl FnMut(Option<Record>) -> ControlFlow<()>,
        on_values: &mut dyn FnMut(u32, &[f64]) -> Result<()>,
    ) -> Result<()> {
        match &self.spsa {
            Some(spsa) => _ = spsa.play(self, log, fixtures, &mut on_turn, on_values)?,
            None => arena::play_all(&self.rules, fixtures, on_turn),
        }
        Ok(())
    }

    /// Sees that the players fit in memory, and starts each outside engine once to see that it takes
    /// its options. Returns the warnings.
    pub(super) fn rehearse(&self) -> Result<&[Diagnostic], Fault> {
        self.check_memory()?;
        for entrant in self.rules.entrants.iter().filter(|entrant| entrant.set().is_none()) {
            entrant.take_seat(self.rules.variant, &Arc::default()).at_key("players")?;
        }
        self.spsa.iter().try_for_each(|spsa| spsa.rehearse(&self.rules))?;
        Ok(&self.warnings)
    }

    pub(super) fn check_memory(&self) -> Result<(), Fault> {
        let tables: u64 = self.rules.entrants.iter().map(Entrant::table_bytes).sum();
        let threads = (rayon::current_num_threads() as u64).min(self.schedule.games().into());
        if tables * threads > memory::room() {
            let cause = format!(
                "the players' hash tables need {} MB on {}, which is more than is free",
                (tables * threads) >> 20,
                plural(threads, "thread")
            );
            return Err(Fault::new("players", cause, "lower `hash_mb`, or use fewer --threads"));
        }
        Ok(())
    }

    pub(super) fn is_clocked(&self) -> bool {
        self.rules.entrants.iter().any(|entrant| entrant.limit.tc.is_some())
    }

    pub(super) fn describe_limits(&self) -> String {
        let mut limits: Vec<String> =
            self.rules.entrants.iter().map(|entrant| entrant.limit.to_string()).collect();
        limits.dedup();
        limits.join(" against ")
    }

    fn warn(&mut self, cause: String, cure: String) {
        self.warnings.push(Diagnostic::new(cause, cure));
    }

    fn count_rounds(&mut self, games: &Games) -> Result<(), Fault> {
        let per_opening = self.schedule.games_per_round().min(2);
        let pairings = u64::from(self.schedule.games_per_round() / per_opening);
        let most = Openings::MOST_GENERATED.min((MOST_GAMES / pairings) as u32);
        let asked = match games.games {
            Some(asked) if (1..=most).contains(&asked) => asked,
            Some(asked) => {
                return Err(Fault::new(
                    "games",
                    format!("cannot play {asked} games"),
                    format!("use 1 to {most}"),
                ));
            }
            None if self.sprt.is_some() => most,
            None => {
                return Err(Fault::new(
                    "games",
                    "the number of games is missing",
                    "give --games 1000, or `games = 1000` in a file",
                ));
            }
        };
        self.schedule.rounds = asked.div_ceil(per_opening);
        if asked % per_opening != 0 {
            self.warn(
                format!("games come in pairs, and {asked} is odd"),
                format!("playing {}", asked + 1),
            );
        }
        Ok(())
    }

    fn open_book(&mut self, book: Book, plies: usize, games: &Games) -> Result<(), Fault> {
        if games.chess960 && !matches!(&book, Book::List(list) if list.variant == Variant::Chess960)
        {
            self.warn(
                "the book has no position that only Chess960 has".into(),
                "leave it out to get such openings".into(),
            );
        }
        let mut list = match book {
            Book::List(list) => list,
            Book::Moves(book) => {
                self.schedule.openings.source = Source::Walks(book, plies);
                let no_start = || {
                    Fault::new(
                        "book",
                        "the book has no move to begin a game with",
                        "give another book",
                    )
                };
                if self
                    .schedule
                    .openings
                    .needs_random_moves(self.schedule.rounds)
                    .ok_or_else(no_start)?
                {
                    let cure = "an opening that comes again gets random moves after it, so that no game repeats";
                    self.warn("the book has few different lines".into(), cure.into());
                }
                return Ok(());
            }
        };
        if games.book_order == BookOrder::Shuffled {
            Stream::new(self.rules.seed, "book", 0).shuffle(&mut list.lines);
        }
        if list.variant == Variant::Chess960 {
            self.rules.variant = Variant::Chess960;
        }
        let (lines, rounds) = (list.lines.len() as u32, self.schedule.rounds);
        if lines < rounds {
            let needed = if games.games.is_some() {
                format!("{rounds} are needed")
            } else {
                "the test may need more".into()
            };
            let cause = format!("the book has {}, and {needed}", plural(lines.into(), "opening"));
            if self.is_clocked()
                || self.is_tuning
                || self.rules.entrants.iter().any(|entrant| entrant.book.is_some())
            {
                self.warn(
                    cause,
                    "using them again; games that repeat exactly will not count".into(),
                );
            } else {
                self.schedule.rounds = lines;
                let games = self.schedule.games();
                self.warn(
                    cause,
                    format!(
                        "playing at most {games} games, since any more would repeat them exactly"
                    ),
                );
            }
        }
        self.schedule.openings.source = Source::List(list.lines);
        Ok(())
    }
}

/// Who has White and Black in each game of a round.
fn seats(task: &Task, games: &Games) -> Result<Vec<[usize; 2]>, Fault> {
    let (players, kind) = (games.players.len(), task.kind());
    for (key, is_given, home) in [
        ("sprt", games.sprt.is_some(), "match"),
        ("model", games.model.is_some(), "match"),
        ("gauntlet", games.gauntlet, "tournament"),
        ("anchor", !games.anchor.is_empty(), "tournament"),
    ] {
        if is_given && kind != home {
            return Err(Fault::new(key, format!("only a {home} takes `{key}`"), "remove it"));
        }
    }
    let (allowed, wanted) = match task {
        Task::Selfplay(_) | Task::Spsa(_) => (1..=1, "one player".to_owned()),
        Task::Match(_) => (2..=2, "two players".to_owned()),
        _ => (2..=MOST_PLAYERS, format!("2 to {MOST_PLAYERS} players")),
    };
    if !allowed.contains(&players) {
        let cause = format!("a {kind} step takes {wanted}, and this has {players}");
        return Err(Fault::new(
            "players",
            cause,
            "list them as in `players = [\"gnu1987\", \"pst\"]`",
        ));
    }
    let players = if matches!(task, Task::Spsa(_)) { 2 } else { players };
    let firsts = 0..if games.gauntlet { 1 } else { players };
    let pairs = firsts.flat_map(|a| (a + 1..players).flat_map(move |b| [[a, b], [b, a]]));
    Ok(if players == 1 { vec![[0, 0]] } else { pairs.collect() })
}
