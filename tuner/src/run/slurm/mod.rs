//! Playing a step's games as a Slurm job array, with one shard for each task.
//!
//! The tasks write to the run folder, which must be on a file system that all nodes share. This
//! process only watches: it takes in their games as they land, and asks Slurm which tasks live.

mod commands;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use commands::{Jobs, Refusal};
use counterweight::input::{Diagnostic, Result};

use super::{Experiment, ownership};
use crate::base::input::failed_to;
use crate::base::{interrupt, observer};
use crate::games::log::Follower;
use crate::work::{Collector, Plan, Step, files};

/// Between two looks at the tasks' files.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// The wait between two questions to Slurm doubles up to this.
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);
/// A shared file system may show a task's last files a minute late. It gets this long for each try.
const FILE_DELAY: Duration = Duration::from_secs(10);
/// How often a task is submitted again without saving a game, before the run gives up.
const MOST_RETRIES: u32 = 3;
/// How long Slurm may fail to answer, as it does when it is busy or restarts.
const LONGEST_OUTAGE: Duration = Duration::from_secs(300);
/// How long cancelled tasks get to save their games and end.
const CANCEL_TIME: Duration = Duration::from_secs(10);
const SCRIPT: &str = "task.sh";
/// Begins each try in a task's log.
const STARTED: &str = "started as job";

#[derive(Clone)]
pub(crate) struct Slurm {
    pub(crate) tasks: u32,
    pub(crate) threads: Option<u64>,
    /// Further arguments for `sbatch`.
    pub(crate) arguments: Vec<String>,
}

struct ArrayTask {
    number: u32,
    folder: PathBuf,
    follower: Follower,
    /// The latest, and those before it that saved no game.
    fruitless_tries: u32,
    log: PathBuf,
    /// When it was first seen to have ended, since it was last submitted.
    ended: Option<Instant>,
}

/// The tasks of one step.
struct Array<'a> {
    jobs: Jobs<'a>,
    folder: PathBuf,
    tasks: Vec<ArrayTask>,
    has_submitted: bool,
    /// Until Slurm is next asked.
    interval: Duration,
}

impl Slurm {
    pub(super) fn cpus(&self) -> f64 {
        f64::from(self.tasks) * self.threads.unwrap_or(1) as f64
    }

    pub(super) fn play(
        &self,
        step: &Step,
        plan: &Plan,
        run: &Path,
        collector: &mut Collector<'_>,
    ) -> Result<()> {
        let path = std::path::absolute(run.join(files::SLURM)).map_err(failed_to("find", run))?;
        let count = self.tasks.min(plan.schedule.rounds);
        // A shard cannot know when a sequential test ends, so it is given all the games there may be.
        let mut job = step.clone().seen_from_subfolder();
        job.task.uses().games.map(|options| options.games.get_or_insert(plan.schedule.games()));
        let (job, stamp) = (Experiment::from(job), step.stamp());
        let folder = ownership::claim(&path, &job)?;
        folder.write(files::EXPERIMENT, &job.to_toml())?;
        folder.write(SCRIPT, &script(count)?)?;
        let task = |number: u32| {
            let folder = path.join(format!("shard-{number}-of-{count}"));
            ArrayTask {
                number,
                follower: Follower::new(&folder, &stamp),
                folder,
                fruitless_tries: 0,
                log: path.join(format!("task-{number}.log")),
                ended: None,
            }
        };
        let name = format!(
            "counterweight-{}",
            &blake3::hash(format!("{path:?} {count}").as_bytes()).to_hex()[..12]
        );
        let mut array = Array {
            jobs: Jobs::new(self, name),
            tasks: (1..=count).map(task).collect(),
            folder: path,
            has_submitted: false,
            interval: Duration::ZERO,
        };
        let outcome = array.watch(collector);
        array.cancel();
        if outcome.is_ok() && collector.awaited().is_none() && collector.save() {
            array.tasks.iter().for_each(|task| _ = fs::remove_dir_all(&task.folder));
        }
        outcome
    }
}

/// It runs in the array's folder, so the one path in it is the program's. It opens its own
/// log, since Slurm would expand any `%` in the folder's name.
fn script(count: u32) -> Result<String> {
    let program = std::env::current_exe().map_err(failed_to("find", Path::new("this program")))?;
    let program = program.to_string_lossy();
    let program = shlex::try_quote(&program).expect("a path holds no NUL");
    Ok(format!(
        "#!/bin/sh\nexec >>\"task-$SLURM_ARRAY_TASK_ID.log\" 2>&1\necho \"{STARTED} $SLURM_JOB_ID\"\n\
         exec {program} run {} --allow-programs --threads \"${{SLURM_CPUS_PER_TASK:-1}}\" \\\n    \
         --shard \"$SLURM_ARRAY_TASK_ID/{count}\" --out \"shard-$SLURM_ARRAY_TASK_ID-of-{count}\"\n",
        files::EXPERIMENT,
    ))
}

impl Array<'_> {
    fn watch(&mut self, collector: &mut Collector<'_>) -> Result<()> {
        let (mut asked, mut answered) = (Instant::now(), Instant::now());
        loop {
            // Asked first, so that a task which has ended has saved all that it will.
            let alive = (asked.elapsed() >= self.interval).then(|| self.jobs.alive());
            let mut flow = collector.take(None);
            for task in &mut self.tasks {
                task.follower.follow(|record| {
                    task.fruitless_tries = task.fruitless_tries.min(1);
                    flow = collector.take(Some(record));
                })?;
            }
            if flow.is_break() {
                return Ok(());
            }
            if let Some(alive) = alive {
                asked = Instant::now();
                self.interval = (2 * self.interval).clamp(POLL_INTERVAL, LONGEST_INTERVAL);
                // A submission that timed out may have gone through, so the next try asks first too.
                let alive = alive.map_err(|it| it.passing_if(self.has_submitted));
                match alive.and_then(|alive| self.submit_missing(&alive, collector)) {
                    Ok(()) => answered = Instant::now(),
                    Err(Refusal { fault, may_pass })
                        if may_pass && answered.elapsed() < LONGEST_OUTAGE =>
                    {
                        observer::warn(&Diagnostic::new(fault.cause(), "trying again"));
                    }
                    Err(refusal) => return Err(refusal.fault),
                }
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    fn submit_missing(
        &mut self,
        alive: &BTreeSet<u32>,
        collector: &Collector<'_>,
    ) -> Result<(), Refusal> {
        let owing = collector.shards_owing(self.tasks.len() as u32);
        let mut missing = Vec::new();
        for task in self.tasks.iter_mut().filter(|task| owing.contains(&task.number)) {
            if alive.contains(&task.number) {
                (task.fruitless_tries, task.ended) = (task.fruitless_tries.max(1), None);
            } else if task.may_yet_show_games() {
                self.interval = self.interval.min(FILE_DELAY / 2);
            } else if task.fruitless_tries > MOST_RETRIES {
                let fault = task.fault("fails again and again");
                return Err(Refusal { fault, may_pass: false });
            } else {
                missing.push(task);
            }
        }
        if missing.is_empty() {
            return Ok(());
        }
        let numbers: Vec<u32> = missing.iter().map(|task| task.number).collect();
        let submitted = self.jobs.submit(&self.folder, &numbers);
        submitted.map_err(|it| it.passing_if(self.has_submitted))?;
        for task in missing {
            if task.fruitless_tries > 0 || task.last_error().is_some() {
                observer::warn(&task.fault("ended early, and is submitted again"));
            }
            (task.fruitless_tries, task.ended) = (task.fruitless_tries + 1, None);
        }
        (self.has_submitted, self.interval) = (true, POLL_INTERVAL);
        Ok(())
    }

    fn cancel(&self) {
        let (started, mut interval) = (Instant::now(), POLL_INTERVAL / 4);
        let mut cancelled = self.jobs.cancel();
        while self.jobs.alive().map_or(self.has_submitted, |alive| !alive.is_empty()) {
            let may_leave = interrupt::has_happened() && cancelled.is_ok();
            if may_leave || started.elapsed() + interval > CANCEL_TIME {
                return cancelled.unwrap_or_else(|fault| observer::warn(&fault));
            }
            std::thread::sleep(interval);
            interval *= 2;
            cancelled = cancelled.or_else(|_| self.jobs.cancel());
        }
    }
}

impl ArrayTask {
    /// For one that Slurm does not list. If its log ends in an error, there is nothing to wait for.
    fn may_yet_show_games(&mut self) -> bool {
        let waited = self.ended.get_or_insert_with(Instant::now).elapsed();
        waited < FILE_DELAY * self.fruitless_tries && self.last_error().is_none()
    }

    fn last_error(&self) -> Option<String> {
        let log = fs::read_to_string(&self.log).ok()?;
        let mut latest = log.lines().rev().take_while(|line| !line.starts_with(STARTED));
        latest.find_map(|line| line.strip_prefix("error: ").map(String::from))
    }

    fn fault(&self, what: &str) -> Diagnostic {
        let error = self.last_error().map(|error| format!(" ({error})")).unwrap_or_default();
        Diagnostic::new(
            format!("task {} {what}{error}", self.number),
            format!("see {}", self.log.display()),
        )
    }
}
