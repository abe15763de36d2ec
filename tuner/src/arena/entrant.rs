//! A player as an experiment describes it. Each thread makes its own [`Player`] of it.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use counterweight::Set;
use counterweight::chess::{Game, Position, Variant};
use counterweight::input::{Diagnostic, Result};
use counterweight::search::{Clock, Limits, Searcher};

use super::MatchRunner;
use super::clock::RunningClock;
use super::limit::Limit;
use super::outside::{Engines, Introduction, Program};
use super::player::{BuiltIn, Choice, Forfeit, Player, Request, Start};
use super::spec::PlayerSpec;
use crate::base::observer;
use crate::base::observer::Progress;
use crate::base::sync::lock;
use crate::games::formats::move_book::MoveBook;

/// The faults of one engine that are shown as they happen.
const MOST_WARNINGS: u32 = 3;
/// How long after its flag falls an engine may still answer, and so keep its process.
const WAIT_AFTER_FLAG_FALL: Duration = Duration::from_secs(1);
/// Other match runners wait for ever, so engines that are used to them may be slow.
const LEAST_WAIT_AS_OTHER_RUNNER: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) enum Backend {
    Set(Box<Set>),
    Program(Program),
}

#[derive(Clone)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) backend: Backend,
    pub(crate) limit: Limit,
    pub(crate) book: Option<Arc<MoveBook>>,
    pub(crate) time_margin: Option<Duration>,
    pub(crate) runner: Option<MatchRunner>,
    pub(crate) health: Arc<Health>,
}

/// How an engine has behaved, over all threads.
#[derive(Default)]
pub(crate) struct Health {
    /// How many of its faults had details, and the latest of those.
    faults: Mutex<(u32, Option<String>)>,
    /// Searches that it said enough about to be checked against its limit, and those far from it.
    checked: AtomicU32,
    off_limit: AtomicU32,
}

impl Entrant {
    /// `set` is the one that `player` names, unless that is an outside engine.
    pub(crate) fn new(
        player: &PlayerSpec,
        name: String,
        set: Option<&Set>,
        limit: Limit,
        engines: &Engines,
        timeout: Option<Duration>,
    ) -> Result<Self> {
        let backend = match player.command() {
            Some(command) => Backend::Program(engines.program(command, player, timeout)),
            None => {
                let set = set.expect("a player is a set or a command");
                Backend::Set(Box::new(player.configure(set).map_err(|it| it.within(&name))?))
            }
        };
        Ok(Self {
            name,
            backend,
            limit,
            book: None,
            time_margin: None,
            runner: None,
            health: Arc::default(),
        })
    }

    pub(crate) fn start_player(
        &self,
        variant: Variant,
        stop: &Arc<AtomicBool>,
    ) -> Result<Box<dyn Player>> {
        match &self.backend {
            Backend::Set(set) => Ok(Box::new(BuiltIn {
                searcher: Searcher::for_limits(set, &self.fixed_limits()),
                stop: stop.clone(),
            })),
            Backend::Program(program) => program.start(&self.name, variant, stop),
        }
    }

    /// The same player, sharing its [`Health`], but with `options` over its own.
    pub(crate) fn with_options(&self, options: &[(String, String)]) -> Result<Self> {
        let mut entrant = self.clone();
        match &mut entrant.backend {
            Backend::Set(set) => {
                options.iter().try_for_each(|(key, value)| set.set_option(key, value))?
            }
            Backend::Program(program) => program.options.extend_from_slice(options),
        }
        Ok(entrant)
    }

    /// The same player, but with these `parts` as `donor` has them: a set's
    /// [differences](Set::differences), or an outside engine's options.
    pub(crate) fn with_parts_of(&self, donor: &Self, parts: &[&str]) -> Self {
        let mut entrant = self.clone();
        match (&mut entrant.backend, &donor.backend) {
            (Backend::Set(set), Backend::Set(donor)) => **set = set.with_parts_of(donor, parts),
            (Backend::Program(program), Backend::Program(donor)) => {
                let is_taken = |name: &str| parts.iter().any(|it| it.eq_ignore_ascii_case(name));
                program.options.retain(|option| !is_taken(&option.0));
                program.options.extend(donor.options.iter().filter(|it| is_taken(&it.0)).cloned());
            }
            _ => unreachable!("a set and an outside engine have no part in common"),
        }
        entrant
    }

    /// Makes a running `player` into this one, and says whether it could. That saves an outside
    /// engine's start.
    pub(super) fn take_over(&self, player: &mut dyn Player) -> bool {
        matches!(&self.backend, Backend::Program(program) if player.adopt(program))
    }

    pub(crate) fn set(&self) -> Option<&Set> {
        match &self.backend {
            Backend::Set(set) => Some(set),
            Backend::Program(_) => None,
        }
    }

    /// The hash table of each of its players, if that is ours to make.
    pub(crate) fn table_bytes(&self) -> u64 {
        self.set().map_or(0, |set| Searcher::table_bytes(set, &self.fixed_limits()))
    }

    /// With the options that it is given. Of an engine that has not been started, just those.
    pub(crate) fn introduction(&self) -> Introduction {
        match &self.backend {
            Backend::Program(program) => program.introduction(),
            Backend::Set(_) => {
                let hash_mb = Some(self.table_bytes() as f64 / f64::from(1 << 20));
                Introduction { name: None, threads: Some(1), hash_mb }
            }
        }
    }

    /// Searches `game` from scratch with `player`, which this entrant started.
    pub(crate) fn analyse(&self, player: &mut dyn Player, game: &Game) -> Result<Choice> {
        let start = Start { position: game.start(), lead_in: None, limit: &self.limit };
        let request = self.request(game, self.clock(), None);
        let choice = player.new_game(&start).and_then(|()| player.choose(&request));
        choice.map_err(|forfeit| self.gave_no_move(&forfeit))
    }

    /// The fault of a search outside a match, where no game can be forfeited.
    pub(crate) fn gave_no_move(&self, forfeit: &Forfeit) -> Diagnostic {
        let cause = format!("{} gave no move ({})", self.name, forfeit.describe());
        Diagnostic::new(cause, "check the engine")
    }

    /// Each thread has one player, who meets each of the `positions` afresh. The progress shows `work`.
    pub(crate) fn analyse_each(&self, positions: &[&Position], work: &str) -> Result<Vec<Choice>> {
        let is_chess960 = positions.iter().any(|position| position.variant() == Variant::Chess960);
        let variant = if is_chess960 { Variant::Chess960 } else { Variant::Standard };
        let (next, progress) = (AtomicUsize::new(0), Progress::spinner(work));
        let by_thread = rayon::broadcast(|_| -> Result<Vec<(usize, Choice)>> {
            let (mut player, mut choices) =
                (self.start_player(variant, &Arc::default())?, Vec::new());
            while let index = next.fetch_add(1, Relaxed)
                && let Some(&position) = positions.get(index)
            {
                progress.say(format!("{work} {} of {}", index + 1, positions.len()));
                choices.push((index, self.analyse(&mut *player, &Game::new(position.clone()))?));
            }
            Ok(choices)
        });
        let mut choices: Vec<_> =
            by_thread.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        choices.sort_by_key(|choice| choice.0);
        Ok(choices.into_iter().map(|choice| choice.1).collect())
    }

    /// At the start of a game.
    pub(super) fn clock(&self) -> Option<RunningClock> {
        Some(RunningClock::new(self.limit.tc?).set_by(self.runner, self.time_margin))
    }

    fn fixed_limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.nodes, limits.depth) = (self.limit.nodes, self.limit.depth);
        limits.soft_nodes = self.limit.soft_nodes;
        limits
    }

    pub(crate) fn request<'a>(
        &self,
        game: &'a Game,
        clock: Option<RunningClock>,
        opponents_clock: Option<Clock>,
    ) -> Request<'a> {
        let mut limits = self.fixed_limits();
        clock.inspect(|clock| clock.limit(&mut limits));
        let max_wait = match (clock, &self.backend) {
            (Some(clock), _) => clock.until_flag_fall() + WAIT_AFTER_FLAG_FALL,
            (None, Backend::Program(Program { timeout: Some(timeout), .. })) => *timeout,
            (None, _) => self.default_max_wait(),
        };
        Request { game, limits, opponents_clock, max_wait }
    }

    /// Five seconds, and the time that a slow engine would need for its nodes or depth.
    fn default_max_wait(&self) -> Duration {
        let by_depth = self.limit.depth.map(|depth| 100 << depth.min(20));
        self.runner.map_or(Duration::from_secs(5), |_| LEAST_WAIT_AS_OTHER_RUNNER)
            + Duration::from_micros(self.limit.nodes.or(by_depth).unwrap_or(0).min(1 << 40) * 100)
    }

    /// Notes whether an outside engine's search was about as long as it was told.
    pub(super) fn observe(&self, choice: &Choice) {
        if self.set().is_some()
            || self.limit.tc.is_some()
            || choice.score.is_some_and(|score| score.is_mate())
        {
            return;
        }
        let by_nodes = self
            .limit
            .nodes
            .zip(choice.nodes)
            .map(|(told, did)| (did < told / 50, did / 10 > told.max(1000)));
        let by_depth =
            self.limit.depth.zip(choice.depth).map(|(told, did)| (did < told / 2, did > told + 2));
        let readings = || by_nodes.iter().chain(&by_depth);
        if readings().next().is_some() {
            self.health.checked.fetch_add(1, Relaxed);
            self.health.off_limit.fetch_add(
                u32::from(readings().all(|it| it.0) || readings().any(|it| it.1)),
                Relaxed,
            );
        }
    }

    /// Tells what the record of its `game` will not.
    pub(super) fn report(&self, forfeit: &Forfeit, game: u32, consequence: &str) {
        let (count, last) = &mut *lock(&self.health.faults);
        *last = forfeit.details().map(String::from);
        *count += u32::from(last.is_some());
        if last.is_some() && *count <= MOST_WARNINGS {
            let cause = format!("in game {game}, {} {}", self.name, forfeit.describe());
            observer::warn(&Diagnostic::new(cause, consequence));
        }
    }

    /// The details of its latest fault, if that had any.
    pub(crate) fn last_fault(&self) -> Option<String> {
        lock(&self.health.faults).1.clone()
    }

    /// Why it can no longer be started, if that is so and is no fault of its own.
    pub(crate) fn obstacle(&self) -> Option<&Diagnostic> {
        match &self.backend {
            Backend::Set(_) => None,
            Backend::Program(program) => program.obstacle(),
        }
    }

    pub(super) fn ignores_limit(&self) -> bool {
        let off_limit = self.health.off_limit.load(Relaxed);
        off_limit >= 5 && off_limit > self.health.checked.load(Relaxed) / 2
            || matches!(&self.backend, Backend::Program(it) if it.cannot_keep(&self.limit))
    }
}
