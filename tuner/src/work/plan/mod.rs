//! From the settings of a step that plays games to its players, rules and schedule.

mod adjudication;
mod openings;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use adjudication::adjudication;
use counterweight::chess::Variant;
use counterweight::input::{Diagnostic, Result};

use super::tally::{GamesSummary, Scoreboard, find_anchors};
use super::{ColourOptions, GameOptions, Odds, Setup, entrants};
use crate::arena::{
    self, Conduct, Engines, Entrant, Fixture, Limit, MatchRunner, Openings, PlayerSpec, Rules,
    Schedule, Shard,
};
use crate::base::fault::{AtKey, Fault};
use crate::base::memory;
use crate::base::words::{self, plural};
use crate::games::log::Log;
use crate::games::record::{Detail, Record};
use crate::math::stats::{Anchor, Margin, Sprt};

/// Over all pairings.
const MOST_GAMES: u64 = 100_000_000;
/// Settings of the search that only matter under a clock.
const CLOCK_SETTINGS: [&str; 3] = ["clock", "time_percent", "move_overhead_ms"];
/// Those that only matter under a clock or soft nodes.
const PACING_SETTINGS: [&str; 3] = ["adaptive_time", "time_sensitivity", "time_per_change"];
const MOST_SETTINGS_NAMED: usize = 4;

/// The games that a step asks for.
pub(crate) struct Design<'a> {
    pub(crate) players: &'a [PlayerSpec],
    pub(crate) options: &'a GameOptions,
    pub(crate) pairings: Pairings,
    pub(crate) colours: ColourOptions,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) margin: Option<Margin>,
    pub(crate) anchors: &'a [Anchor],
    /// If so, an opening that comes again gives a new game.
    pub(crate) do_players_change: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pairings {
    Selfplay,
    RoundRobin,
    /// So many players, from the first, meet all the others.
    Gauntlet(usize),
    /// Two players, who keep their colours.
    Odds(Odds),
}

impl<'a> Design<'a> {
    pub(crate) fn new(
        players: &'a [PlayerSpec],
        options: &'a GameOptions,
        pairings: Pairings,
    ) -> Self {
        Self {
            players,
            options,
            pairings,
            colours: ColourOptions::default(),
            sprt: None,
            margin: None,
            anchors: &[],
            do_players_change: false,
        }
    }

    /// Who has White and Black in each game of a round.
    fn seats(&self) -> Vec<[usize; 2]> {
        let players = self.players.len();
        let firsts = match self.pairings {
            Pairings::Selfplay => return vec![[0, 0]],
            Pairings::Odds(odds) => return vec![odds.seats()],
            Pairings::RoundRobin => 0..players,
            Pairings::Gauntlet(challengers) => 0..challengers,
        };
        let pairings = firsts.flat_map(|a| (a + 1..players).map(move |b| [a, b]));
        let pair = |[a, b]: [usize; 2]| {
            if self.colours.reverse { [[b, a], [a, b]] } else { [[a, b], [b, a]] }
        };
        pairings.flat_map(|it| pair(it).into_iter().take(self.games_per_pair() as usize)).collect()
    }

    fn games_per_pair(&self) -> u32 {
        let has_pairs = matches!(self.pairings, Pairings::RoundRobin | Pairings::Gauntlet(_));
        if has_pairs && !self.colours.unpaired { 2 } else { 1 }
    }
}

/// A way to play the games of a plan.
pub(crate) trait Play {
    fn plan(&self) -> &Plan;

    /// Plays `fixtures`, which are in order, as [`arena::play_all`] does. `log` has the other games
    /// before them. Given a `folder`, it may keep a file there that shows its progress.
    fn play(
        &self,
        log: &Log,
        fixtures: &mut (dyn Iterator<Item = Fixture> + Send),
        on_turn: &mut dyn FnMut(Option<Record>) -> ControlFlow<()>,
        folder: Option<&Path>,
    ) -> Result<()>;
}

pub(crate) struct Plan {
    pub(crate) rules: Rules,
    pub(crate) schedule: Schedule,
    /// A shard has none, since it cannot know when the whole run's test ends.
    pub(crate) sprt: Option<Sprt>,
    /// Likewise.
    pub(super) margin: Option<Margin>,
    anchors: Vec<Anchor>,
    odds: Option<Odds>,
    pub(crate) do_players_change: bool,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// All its games at once, with the players as they are.
impl Play for Plan {
    fn plan(&self) -> &Plan {
        self
    }

    fn play(
        &self,
        _: &Log,
        fixtures: &mut (dyn Iterator<Item = Fixture> + Send),
        on_turn: &mut dyn FnMut(Option<Record>) -> ControlFlow<()>,
        _: Option<&Path>,
    ) -> Result<()> {
        arena::play_all(&self.rules, fixtures, on_turn);
        Ok(())
    }
}

impl Plan {
    pub(crate) fn new(
        design: &Design<'_>,
        setup: &Setup,
        engines: &Engines,
    ) -> Result<Self, Fault> {
        let (games, &Setup { seed, shard, .. }) = (design.options, setup);
        let variant = if games.chess960 { Variant::Chess960 } else { Variant::Standard };
        let mut warnings = Vec::new();
        let entrants = entrants(design.players, games, setup, engines, &mut warnings)?;
        let names = PlayerSpec::names_of(design.players, setup.edition);
        find_anchors(design.anchors, &names).at_key("anchor")?;
        let purpose = if design.pairings == Pairings::Selfplay { "selfplay" } else { "match" };
        let (adjudication, pause) = (adjudication(games)?, engines.pause());
        let odds = if let Pairings::Odds(odds) = design.pairings { Some(odds) } else { None };
        let tags = odds.map(Odds::tag).into_iter().collect();
        let mut plan = Self {
            rules: Rules { entrants, variation: None, variant, adjudication, pause, seed, tags },
            schedule: Schedule {
                seats: design.seats(),
                games_per_pair: design.games_per_pair(),
                alternate: design.colours.unpaired,
                deals_as_fastchess: games.referee == Some(MatchRunner::Fastchess),
                rounds: 0,
                openings: Openings::random(variant, seed, purpose),
                shard,
            },
            sprt: design.sprt.filter(|_| shard == Shard::WHOLE),
            margin: design.margin.filter(|_| shard == Shard::WHOLE),
            anchors: design.anchors.to_vec(),
            odds,
            do_players_change: design.do_players_change,
            warnings,
        };
        plan.count_rounds(games)?;
        plan.choose_openings(games, setup)?;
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
        Ok(plan)
    }

    /// Sees that the players fit in memory, and starts each outside engine once to see that it takes
    /// its options.
    pub(super) fn check_players(&self) -> Result<(), Fault> {
        self.check_memory()?;
        for entrant in self.rules.entrants.iter().filter(|entrant| entrant.set().is_none()) {
            entrant.start_player(self.rules.variant, &Arc::default()).at_key("players")?;
        }
        Ok(())
    }

    /// With the players in their order, and no games.
    pub(crate) fn scoreboard(&self) -> Scoreboard {
        Scoreboard::of(self.rules.entrants.iter().map(|entrant| &entrant.name[..]))
    }

    pub(super) fn summarise(&self, log: &Log) -> Result<GamesSummary> {
        let entrants = &self.rules.entrants;
        let (mut board, mut conduct) = (self.scoreboard(), Conduct::of(entrants));
        for record in log.read(Detail::Timeless)? {
            let record = record?;
            board.add(&record);
            conduct.observe(&record);
        }
        // The plan knows its odds from the first player's side.
        board.odds.clear();
        let mut summary = GamesSummary::new(board, self.sprt, &self.anchors)?;
        summary.limits = Some(self.describe_limits());
        summary.resources = self.sprt.and_then(|_| self.describe_resources());
        summary.odds = self.odds.map(|odds| odds.to_string());
        summary.notes.extend(conduct.notes());
        if self.is_clocked() {
            summary.notes.push(
                "These games were played under a clock, so they cannot be repeated exactly.".into(),
            );
        }
        summary.notes.extend(self.note_on_searches());
        Ok(summary)
    }

    fn note_on_searches(&self) -> Option<String> {
        let mut sets = self.rules.entrants.iter().filter_map(Entrant::set);
        let first = sets.next().filter(|_| self.rules.variation.is_none())?;
        let mut names: Vec<String> = sets.flat_map(|set| first.search_differences(set)).collect();
        names.retain(|name| self.is_clocked() || !CLOCK_SETTINGS.contains(&&name[..]));
        let is_paced =
            self.is_clocked() || self.rules.entrants.iter().any(|it| it.limit.soft_nodes.is_some());
        names.retain(|name| is_paced || !PACING_SETTINGS.contains(&&name[..]));
        names.sort();
        names.dedup();
        (!names.is_empty()).then(|| {
            let names = words::list(&names, MOST_SETTINGS_NAMED);
            format!("The sets' searches differ ({names}), so this compares more than evaluations.")
        })
    }

    pub(crate) fn check_memory(&self) -> Result<(), Fault> {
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

    pub(crate) fn may_stop_early(&self) -> bool {
        self.sprt.is_some() || self.margin.is_some()
    }

    pub(crate) fn is_clocked(&self) -> bool {
        self.rules.entrants.iter().any(|entrant| entrant.limit.tc.is_some())
    }

    pub(crate) fn describe_limits(&self) -> String {
        Limit::describe_all(self.rules.entrants.iter().map(|entrant| entrant.limit))
    }

    /// As `Threads=1 Hash=16MB`, as far as the players have said.
    fn describe_resources(&self) -> Option<String> {
        let describe = |entrant: &Entrant| {
            let it = entrant.introduction();
            let parts = [
                it.threads.map(|it| format!("Threads={it}")),
                it.hash().map(|it| format!("Hash={it}")),
            ];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        let mut each: Vec<String> = self.rules.entrants.iter().map(describe).collect();
        each.dedup();
        let unknown = each.iter_mut().filter(|it| it.is_empty());
        unknown.for_each(|it| *it = "unknown".into());
        (each != ["unknown"]).then(|| each.join(" against "))
    }

    fn warn(&mut self, cause: String, cure: String) {
        self.warnings.push(Diagnostic::new(cause, cure));
    }

    fn count_rounds(&mut self, games: &GameOptions) -> Result<(), Fault> {
        let (per_opening, pairings) =
            (self.schedule.games_per_pair, u64::from(self.schedule.pairings()));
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
}
