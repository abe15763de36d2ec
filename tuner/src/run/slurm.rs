//! Playing a step's games as a Slurm job array, with one shard for each task.
//!
//! The tasks write to the run folder, which must be on a file system that all nodes share. This
//! process only watches: it takes in their games as they land, and asks Slurm which tasks live.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use counterweight::input::{Diagnostic, Result};

use super::{Experiment, ownership};
use crate::base::input::failed_to;
use crate::base::{interrupt, observer};
use crate::games::log::Follower;
use crate::work::{Collector, Plan, Step, files};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How often a task may end without saving a game before the run gives up.
const MOST_FRUITLESS_TRIES: u32 = 4;
/// Questions in a row that Slurm may fail to answer, as it does when it is busy or restarts.
const MOST_SILENCES: u32 = 60;
/// How long cancelled tasks get to save their games and end.
const CANCEL_TIME: Duration = Duration::from_secs(10);
const SCRIPT: &str = "task.sh";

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
    fruitless_tries: u32,
}

/// The tasks of one step, and the name that all their jobs have.
struct Array<'a> {
    slurm: &'a Slurm,
    folder: PathBuf,
    name: String,
    tasks: Vec<ArrayTask>,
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
            }
        };
        let name = format!(
            "counterweight-{}",
            &blake3::hash(format!("{path:?} {count}").as_bytes()).to_hex()[..12]
        );
        let mut array =
            Array { slurm: self, name, tasks: (1..=count).map(task).collect(), folder: path };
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
        "#!/bin/sh\nexec {program} run {} --allow-programs --threads \"${{SLURM_CPUS_PER_TASK:-1}}\" \\\n    \
         --shard \"$SLURM_ARRAY_TASK_ID/{count}\" --out \"shard-$SLURM_ARRAY_TASK_ID-of-{count}\" \\\n    \
         >>\"task-$SLURM_ARRAY_TASK_ID.log\" 2>&1\n",
        files::EXPERIMENT,
    ))
}

impl Array<'_> {
    fn watch(&mut self, collector: &mut Collector<'_>) -> Result<()> {
        let mut silences = MOST_SILENCES;
        loop {
            // Asked first, so that a task which has ended has saved all that it will.
            let alive = match self.alive() {
                Err(fault) if silences == MOST_SILENCES => return Err(fault),
                answer => answer.ok(),
            };
            silences = if alive.is_some() { 0 } else { silences + 1 };
            let mut flow = collector.take(None);
            for task in &mut self.tasks {
                task.follower.follow(|record| {
                    task.fruitless_tries = 0;
                    flow = collector.take(Some(record));
                })?;
            }
            if flow.is_break() {
                return Ok(());
            }
            if let Some(alive) = alive {
                self.submit_missing(&alive, collector)?;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    fn submit_missing(&mut self, alive: &BTreeSet<u32>, collector: &Collector<'_>) -> Result<()> {
        let owing = collector.shards_owing(self.tasks.len() as u32);
        let mut numbers = Vec::new();
        for task in self
            .tasks
            .iter_mut()
            .filter(|task| owing.contains(&task.number) && !alive.contains(&task.number))
        {
            let log = self.folder.join(format!("task-{}.log", task.number));
            let see = format!("see {}", log.display());
            if task.fruitless_tries == MOST_FRUITLESS_TRIES {
                return Err(Diagnostic::new(
                    format!("task {} fails again and again", task.number),
                    see,
                ));
            }
            if log.exists() {
                observer::warn(&Diagnostic::new(
                    format!("task {} ended early, and is submitted again", task.number),
                    see,
                ));
            }
            task.fruitless_tries += 1;
            numbers.push(task.number.to_string());
        }
        if numbers.is_empty() {
            return Ok(());
        }
        let mut sbatch = Command::new("sbatch");
        sbatch
            .current_dir(&self.folder)
            .args(self.slurm.threads.map(|threads| format!("--cpus-per-task={threads}")));
        sbatch.args(&self.slurm.arguments).args([
            "--job-name",
            &self.name,
            "--array",
            &numbers.join(","),
        ]);
        ask(sbatch.args(["--output=/dev/null", SCRIPT])).map(drop)
    }

    /// The tasks that are waiting or running. They may be from an earlier process that was killed.
    fn alive(&self) -> Result<BTreeSet<u32>> {
        let listed = ask(Command::new("squeue").args([
            "--noheader",
            "--array",
            "--format=%K",
            "--name",
            &self.name,
        ]))?;
        Ok(listed.split_whitespace().filter_map(|number| number.parse().ok()).collect())
    }

    fn cancel(&self) {
        let started = Instant::now();
        let _ = ask(Command::new("scancel").args(["--name", &self.name]));
        while self.alive().is_ok_and(|alive| !alive.is_empty())
            && started.elapsed() < CANCEL_TIME
            && !interrupt::has_happened()
        {
            std::thread::sleep(POLL_INTERVAL / 5);
        }
    }
}

fn ask(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let cure = "run this where Slurm's commands work, or leave out --slurm";
    let output = command
        .output()
        .map_err(|error| Diagnostic::new(format!("cannot start {program}: {error}"), cure))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ");
        return Err(Diagnostic::new(
            format!("{program} failed: {said}"),
            "check the cluster, --tasks and --sbatch",
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
