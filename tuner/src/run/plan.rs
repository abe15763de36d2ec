//! From the settings of a step that plays games to its players, rules and schedule.

use counterweight::chess::Variant;
use counterweight::input::{Diagnostic, Result};

use crate::arena::{Book, Entrant, Openings, Rules, Schedule};
use crate::experiment::{AtKey, BookOrder, Experiment, Fault, Games, Limit, PlayerSpec, Task};
use crate::random::Stream;

const DEEPEST: u32 = 120;

pub(super) struct Plan {
    pub(super) rules: Rules,
    pub(super) schedule: Schedule,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Plan {
    /// The plan of an experiment whose one step plays games.
    pub(super) fn new(experiment: &Experiment) -> Result<Self, Fault> {
        let task = &experiment.steps[0].task;
        let games = task.games().expect("only steps that play games are planned");
        let seats = seats(task, games)?;
        let rules = Rules {
            entrants: entrants(experiment, games)?,
            variant: Variant::Standard,
            resign: games.resign,
            draw: games.draw,
        };
        let purpose = if matches!(task, Task::Selfplay(_)) { "selfplay" } else { "match" };
        let openings = Openings::Generated { seed: experiment.seed, purpose };
        let mut plan =
            Self { rules, schedule: Schedule { seats, rounds: 0, openings }, warnings: Vec::new() };
        plan.count_rounds(games)?;
        if let Some(key) = &games.book {
            plan.open_book(
                Book::read(&experiment.inputs[key].path).at_key("book")?,
                games,
                experiment.seed,
            );
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if plan.is_clocked() && rayon::current_num_threads() > cores {
            let cause = format!(
                "{} timed games at once will share {cores} cores",
                rayon::current_num_threads()
            );
            plan.warn(cause, format!("use --threads {cores}, or players may lose on time"));
        }
        Ok(plan)
    }

    pub(super) fn is_clocked(&self) -> bool {
        self.rules.entrants.iter().any(|entrant| entrant.limit.tc.is_some())
    }

    fn warn(&mut self, cause: String, cure: String) {
        self.warnings.push(Diagnostic::new(cause, cure));
    }

    fn count_rounds(&mut self, games: &Games) -> Result<(), Fault> {
        let most = Openings::MOST_GENERATED;
        let asked = games.games.filter(|games| (1..=most).contains(games)).ok_or_else(|| {
            match games.games {
                None => Fault::new(
                    "games",
                    "the number of games is missing",
                    "give --games 1000, or `games = 1000` in a file",
                ),
                Some(games) => Fault::new(
                    "games",
                    format!("cannot play {games} games"),
                    format!("use 1 to {most}"),
                ),
            }
        })?;
        let per_opening = self.schedule.games_per_round().min(2);
        self.schedule.rounds = asked.div_ceil(per_opening);
        if asked % per_opening != 0 {
            self.warn(
                format!("games come in pairs, and {asked} is odd"),
                format!("playing {}", asked + 1),
            );
        }
        Ok(())
    }

    fn open_book(&mut self, Book { mut positions, warnings }: Book, games: &Games, seed: u64) {
        self.warnings.extend(warnings);
        if games.book_order == BookOrder::Shuffled {
            Stream::new(seed, "book", 0).shuffle(&mut positions);
        }
        if positions.iter().any(|position| position.variant() == Variant::Chess960) {
            self.rules.variant = Variant::Chess960;
        }
        let (lines, rounds) = (positions.len() as u32, self.schedule.rounds);
        if lines < rounds {
            let cause = format!("the book has {lines} openings, and {rounds} are needed");
            if self.is_clocked() {
                self.warn(
                    cause,
                    "using them again; games that repeat exactly will not count".into(),
                );
            } else {
                self.schedule.rounds = lines;
                let games = self.schedule.games();
                self.warn(
                    cause,
                    format!("playing {games} games, since any more would repeat them exactly"),
                );
            }
        }
        self.schedule.openings = Openings::Book(positions);
    }
}

/// Who has White and Black in each game of a round.
fn seats(task: &Task, games: &Games) -> Result<Vec<[usize; 2]>, Fault> {
    let refuse = |wanted: &str, example: &str| {
        let cause =
            format!("a {} step takes {wanted}, and this has {}", task.kind(), games.players.len());
        Err(Fault::new("players", cause, format!("write `players = [{example}]`")))
    };
    match (task, games.players.len()) {
        (Task::Selfplay(_), 1) => Ok(vec![[0, 0]]),
        (Task::Selfplay(_), _) => refuse("one player", "\"gnu1987\""),
        (_, 2) => Ok(vec![[0, 1], [1, 0]]),
        _ => refuse("two players", "\"gnu1987\", \"pst\""),
    }
}

fn entrants(experiment: &Experiment, games: &Games) -> Result<Vec<Entrant>, Fault> {
    let entrant = |(player, name): (&PlayerSpec, String)| {
        let mut set = experiment.sets[&player.set].clone();
        for (key, value) in &player.options {
            set.set_option(key, value).map_err(|fault| fault.within(&name)).at_key("players")?;
        }
        Ok(Entrant { limit: checked(games.limit_of(player), &name)?, name, set })
    };
    games.players.iter().zip(names(&games.players)).map(entrant).collect()
}

fn checked(limit: Limit, name: &str) -> Result<Limit, Fault> {
    match limit {
        Limit { nodes: None, depth: None, tc: None } => {
            let cure = "give --nodes 1000, --depth 4 or --tc 10+0.1; in a file, `nodes = 1000`";
            Err(Fault::new("nodes", format!("nothing limits the search of {name}"), cure))
        }
        Limit { nodes: Some(0), .. } => {
            Err(Fault::new("nodes", "cannot search 0 nodes", "use 1 or more"))
        }
        Limit { depth: Some(depth), .. } if !(1..=DEEPEST).contains(&depth) => Err(Fault::new(
            "depth",
            format!("cannot search to depth {depth}"),
            format!("use 1 to {DEEPEST}"),
        )),
        _ => Ok(limit),
    }
}

/// A different name for each player, as short as can be.
fn names(players: &[PlayerSpec]) -> Vec<String> {
    let plain = |player: &PlayerSpec| player.name.clone().unwrap_or_else(|| player.short_name());
    let mut names: Vec<String> = Vec::new();
    for player in players {
        let is_shared = players.iter().filter(|other| plain(other) == plain(player)).count() > 1;
        let settings =
            if is_shared && player.name.is_none() { player.settings() } else { String::new() };
        let wanted = plain(player) + &settings;
        let mut choices = std::iter::once(wanted.clone())
            .chain((2..).map(|number| format!("{wanted} #{number}")));
        names.extend(choices.find(|name| !names.contains(name)));
    }
    names
}
