//! `spsa`: tuning by games. Each iteration's players follow from the results before it, so the log
//! alone gives the whole path.

mod findings;
mod iterations;
mod parameters;
mod path_file;

use counterweight::Edition;
use counterweight::input::{Diagnostic, Result};
use findings::{EarlierEnd, Findings, Tuned};
use iterations::{GainSchedule, Iterations};
use path_file::PathFile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::r#match;
use crate::arena::Engines;
use crate::base::count;
use crate::base::fault::Fault;
use crate::games::formats;
use crate::math::stats::spsa::{LEAST_INTEGER_STEP, Parameter, tidy};
use crate::work::{
    Design, GameOptions, Job, Keys, Kind, OnePlayer, PLAYERS_HELP, Pairings, Plan, Product,
    Rehearsal, Setup, Traits, Uses, files,
};

const MOST_PAIRS: u32 = 10_000;
/// The points of each path that the summary keeps, beside its start.
const PATH_POINTS: u64 = 50;

/// Tune weights, search settings or an outside engine's options by playing games
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(
    after_help = format!("{PLAYERS_HELP}\n\nExamples:\n  tuner spsa gnu1987 --tune 'material.{{knight,bishop}}' --games 4000 --nodes 1000\n  tuner spsa uci:./mine --parameters openbench.txt --games 30000 --tc 8+0.08"),
    mut_arg("games", |games| games.help("How many games to tune by. Raise it, with the same --out, to continue a run"))
)]
#[serde(default)]
pub(super) struct Settings {
    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    player: OnePlayer,

    /// A set's weights or settings, such as 'material.*' or search.futility_margin; or one line
    /// 'NAME, int|float, START, MIN, MAX, C_END, R_END', where a NAME with `*` multiplies the weights
    /// that it matches. May be repeated
    #[arg(long, value_name = "PATTERN|LINE", required_unless_present = "parameters")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tune: Vec<String>,

    /// A file of such lines, as for OpenBench
    #[arg(long, value_name = "FILE")]
    parameters: Option<String>,

    /// Pairs of games in each iteration. At most twice this many games run at once [default: 8]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    pairs: Option<u32>,

    /// The games of the last match, of the result against the start; 0 for none [default: as
    /// --games, up to 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    verify_games: Option<u32>,

    /// Where the run ended before each continuation. It is filled in when `games` is raised
    #[arg(skip)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    continued_from: Vec<End>,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    games: GameOptions,
}

/// What a continuation may change.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct End {
    games: u32,
    #[serde(default)]
    verify_games: u32,
}

impl Kind for Settings {
    const TRAITS: Traits = Traits {
        plays_games: true,
        makes_log: true,
        makes_set: true,
        idle_flags: &["slurm", "tasks", "sbatch"],
        ..Traits::named("spsa")
    };

    type Findings = Findings;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Self { games: keys.take()?, player: OnePlayer::read(keys)?, ..keys.take()? })
    }

    fn complete(&mut self, edition: Edition) {
        self.pairs.get_or_insert(8);
        self.verify_games = self.verify_games.or(self.games.games_to_verify());
        self.games.complete(edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        let files = self.parameters.iter_mut().map(|file| ("parameters", file)).collect();
        Uses { files, ..Uses::playing([&mut self.player.player], &mut self.games) }
    }

    fn continue_from(&mut self, stored: &Self) {
        if stored.continued_from.starts_with(&self.continued_from) {
            let games = self.end().games;
            self.continued_from = stored.ends().filter(|end| end.games < games).collect();
        }
    }

    fn predecessor(&self) -> Option<Self> {
        let mut earlier = self.clone();
        let End { games, verify_games } = earlier.continued_from.pop()?;
        (earlier.games.games, earlier.verify_games) = (Some(games), Some(verify_games));
        Some(earlier)
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        if rehearsal.is_on_cluster() {
            return Err(Fault::new(
                "kind",
                "each iteration of SPSA waits for the one before, so it cannot be spread by Slurm",
                "run it on one machine, and raise --pairs to use many cores",
            ));
        }
        let iterations = self.iterations(rehearsal.setup, rehearsal.engines)?;
        rehearsal.play(&iterations.plan)?;
        iterations.check_ranges()?;
        let mut matches = self.ends().filter_map(|end| self.verification(end, Default::default()));
        matches.try_for_each(|it| rehearsal.parts(1, it))
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Findings> {
        let iterations = self.iterations(job.setup, job.engines)?;
        let (games, parameters) = (job.play(&iterations)?, iterations.parameters());

        let (total, mut points) = (games.games, Vec::<(u32, Vec<f64>)>::new());
        let (mut path, mut results) = (PathFile::new(Vec::new(), parameters)?, Vec::new());
        let walk = iterations.retrace(&job.log(), &mut |games, values| {
            let done = u64::from(games);
            if done * PATH_POINTS >= points.len() as u64 * total || done == total {
                points.push((games, values.to_vec()));
            }
            let ending = iterations.schedules.iter().filter(|it| it.games.end == games);
            results.extend(ending.map(|_| iterations.settled(values)));
            path.add(games, values)
        })?;
        job.ledger().keep(files::PATH, Product::Text(&path.into_text()))?;

        let next_start = |(parameter, &value): (&Parameter, &f64)| {
            formats::parameters::write(&Parameter { start: tidy(value), ..parameter.clone() })
        };
        let lines: String = parameters.iter().zip(&walk.values).map(next_start).collect();
        job.ledger().keep(files::PARAMETERS, Product::Text(&lines))?;

        let [start, result] = [&points[0].1, &walk.values].map(|it| iterations.settled(it));
        let entrant =
            iterations.plan.rules.entrants[0].with_options(&iterations.options(&result))?;
        if let Some(set) = entrant.set() {
            job.keep_set(set.clone())?;
        }
        let mut ends = Vec::new();
        for (end, values) in self.ends().zip(&results) {
            let name = match ends.is_empty() {
                true => files::VERIFY.to_owned(),
                false => format!("{}-{}", files::VERIFY, end.games),
            };
            let options = [values, &start].map(|values| iterations.options(values));
            let verify = self.verification(end, options).map(|it| job.part(&name, it));
            ends.push(EarlierEnd { games: end.games, verify: verify.transpose()? });
        }
        let verify = ends.pop().and_then(|last| last.verify);

        let tuned = |(at, parameter): (usize, &Parameter)| Tuned {
            name: parameter.name.clone(),
            before: parameter.start,
            value: result[at],
            min: parameter.min,
            max: parameter.max,
            c_end: parameter.c_end,
            r_end: parameter.r_end,
            higher_against_lower: walk.higher_against_lower(at),
            path: points.iter().map(|(_, values)| tidy(values[at])).collect(),
        };
        Ok(Findings {
            player: self.player.player.short_name(),
            games: games.games,
            iterations: walk.done,
            forfeits: games.forfeits,
            digest: games.digest,
            parameters: parameters.iter().enumerate().map(tuned).collect(),
            path_games: points.iter().map(|point| point.0).collect(),
            notes: games.notes,
            continued_from: ends,
            verify,
        })
    }
}

impl Settings {
    fn end(&self) -> End {
        let [games, verify_games] = [self.games.games, self.verify_games].map(|it| it.unwrap_or(0));
        End { games, verify_games }
    }

    /// Of the first run and of each continuation.
    fn ends(&self) -> impl Iterator<Item = End> {
        self.continued_from.iter().copied().chain([self.end()])
    }

    fn iterations(&self, setup: &Setup, engines: &Engines) -> Result<Iterations, Fault> {
        let players = ["plus", "minus"].map(|name| self.player.player.named(name));
        let design = Design::new(&players, &self.games, Pairings::RoundRobin);
        let mut plan = Plan::new(&Design { do_players_change: true, ..design }, setup, engines)?;
        let pairs = self.pairs.unwrap_or_default();
        if !(1..=MOST_PAIRS).contains(&pairs) {
            let cause = format!("an iteration cannot have {pairs} pairs");
            return Err(Fault::new("pairs", cause, format!("use 1 to {MOST_PAIRS}")));
        }
        let file = self.parameters.as_ref().map(|key| &*setup.inputs[key].path);
        if !std::iter::once(0).chain(self.ends().map(|it| it.games)).is_sorted_by(|a, b| a < b) {
            let cure = "list rising numbers of games, all below `games`";
            return Err(Fault::new("continued_from", "a continuation must add games", cure));
        }
        let (set, mut schedules) = (plan.rules.entrants[0].set(), Vec::<GainSchedule>::new());
        for end in self.ends() {
            let games =
                schedules.last().map_or(0, |it| it.games.end)..end.games.next_multiple_of(2);
            let parameters = parameters::choose(
                file,
                &self.tune,
                set,
                games.end,
                setup.edition,
                &mut plan.warnings,
            )?;
            schedules.push(GainSchedule { games, parameters });
        }
        let floor = if setup.edition == Edition::FIRST { 0.0 } else { LEAST_INTEGER_STEP };
        let is_short =
            |it: &&Parameter| it.is_integer && it.c_end > floor && it.c_end < LEAST_INTEGER_STEP;
        plan.warnings.extend(schedules[0].parameters.iter().find(is_short).map(|it| {
            let cause = format!(
                "with a step of {}, both players mostly get the same `{}`",
                it.c_end, it.name
            );
            Diagnostic::new(cause, "make it at least 0.5, as edition 2 does")
        }));
        let knobs = parameters::knobs(&schedules[0].parameters, plan.rules.entrants[0].set())?;
        Ok(Iterations { plan, schedules, knobs, games_each: 2 * pairs, floor })
    }

    /// The player with the `tuned` options against itself with those of the `start`.
    fn verification(
        &self,
        end: End,
        [tuned, start]: [Vec<(String, String)>; 2],
    ) -> Option<r#match::Settings> {
        let players = [("tuned", tuned), ("start", start)].map(|(name, options)| {
            let mut player = self.player.player.named(name);
            player.options.extend(options);
            player
        });
        let games = GameOptions { games: Some(end.verify_games), ..self.games.clone() };
        (end.verify_games > 0).then(|| r#match::Settings::new(players, games))
    }
}
