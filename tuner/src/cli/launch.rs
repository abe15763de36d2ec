//! What the commands that run an experiment share: their flags, the start, and the last word.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use counterweight::input::{Diagnostic, Result};
use serde::Serialize;

use super::Output;
use crate::arena::Transcript;
use crate::experiment::{Draft, Shard, Task};
use crate::run::{self, Destination, Means, Slurm};
use crate::summary::Summary;
use crate::{count, store, ui};

pub(super) const PLAYERS: &str = "\
A player is a built-in set, a .toml file, uci:COMMAND or xboard:COMMAND, then any of
  ,name=X  ,nodes=N  ,depth=N  ,tc=CLOCK  ,book=FILE  ,option.NAME=VALUE";
const MACHINES: &str = "Many machines";

/// Keeps shared flags that mean nothing to a command out of its help.
pub(super) fn hide(flags: &'static [&str]) -> impl Fn(clap::Arg) -> clap::Arg {
    move |flag| if flags.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

#[derive(Args)]
pub(super) struct Common {
    /// Where the run goes, or goes on [default: a folder under results/]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,

    /// Decides the openings, and which games are held out [default: 1, or the experiment's own]
    #[arg(long, value_name = "N", value_parser = count::parse::<i64>)]
    pub(super) seed: Option<i64>,
    /// Check everything and estimate the time, but write nothing
    #[arg(long)]
    dry_run: bool,
}

/// How games are played, which does not change them.
#[derive(Args, Default)]
pub(super) struct Playing {
    /// Add all that is said to and by outside engines to this file
    #[arg(long, value_name = "FILE", conflicts_with = "slurm")]
    engine_log: Option<PathBuf>,

    /// Play only the Ith of N shares of the games, for `merge` to join
    #[arg(long, value_name = "I/N", help_heading = MACHINES)]
    pub(super) shard: Option<Shard>,

    /// Play the games as a Slurm job array, with --threads CPUs for each task
    #[arg(long, help_heading = MACHINES)]
    slurm: bool,

    /// The tasks in that array
    #[arg(long, value_name = "N", default_value_t = 8, requires = "slurm", help_heading = MACHINES)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
    tasks: u32,

    /// An argument for sbatch, such as --sbatch=--partition=short. May be repeated
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true, requires = "slurm", help_heading = MACHINES)]
    sbatch: Vec<String>,
}

impl Common {
    /// The run's summary and folder, unless it was a dry run.
    pub(super) fn run(
        &self,
        mut draft: Draft,
        name: &str,
        playing: Playing,
        output: Output,
    ) -> Result<Option<(Summary, PathBuf)>> {
        draft.experiment.seed = self.seed.map_or(draft.experiment.seed, i64::unsigned_abs);
        draft.experiment.shard = playing.shard.unwrap_or(draft.experiment.shard);
        let means = Means {
            announce: (!output.is_json).then_some(ui::print),
            transcript: playing
                .engine_log
                .as_deref()
                .filter(|_| !self.dry_run)
                .map(Transcript::open)
                .transpose()?
                .map(Arc::new),
            slurm: playing.slurm.then_some(Slurm {
                tasks: playing.tasks,
                threads: output.threads,
                arguments: playing.sbatch,
            }),
        };
        let name =
            playing.shard.map_or(name.to_owned(), |shard| format!("{name}-shard-{}", shard.number));
        let destination =
            self.out.as_deref().map_or(Destination::Named(&name), Destination::Chosen);
        if self.dry_run {
            let forecast = run::forecast(&draft, destination, &means)?;
            output.show(&forecast, || ui::describe_forecast(&forecast));
            return Ok(None);
        }
        let mut on_step = |step: &Summary| output.remark(&(ui::describe(step) + "\n"));
        run::run(&draft, destination, &means, &mut on_step).map(Some)
    }

    pub(super) fn run_task(&self, task: Task, playing: Playing, output: Output) -> Result<()> {
        let name = task.kind();
        if let Some((summary, folder)) =
            self.run(Draft::of_one_step(task), name, playing, output)?
        {
            show_saved(&summary, &folder, output);
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct InFolder<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    folder: String,
}

pub(super) fn show_saved(summary: &Summary, folder: &Path, output: Output) {
    let folder = folder.display().to_string();
    output.show(&InFolder { summary, folder: folder.clone() }, || {
        format!("Saved in {folder}, with {} to read and share", store::REPORT)
    });
}

/// A file may be someone else's, so what it names is started only with consent.
#[derive(Args)]
pub(super) struct Trust {
    /// Start the outside engines that the experiment names, without asking
    #[arg(long)]
    allow_programs: bool,
}

impl Trust {
    pub(super) fn approve(&self, commands: &BTreeSet<String>) -> Result<()> {
        let commands: String =
            commands.iter().map(|it| format!("\n  {}", ui::printable(it))).collect();
        if commands.is_empty() || self.allow_programs {
            return Ok(());
        }
        ui::complain(&format!("This experiment starts these programs:{commands}"));
        if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
            ui::complain("Start them? [y/N]");
            if std::io::stdin().lines().next().is_some_and(|it| {
                it.is_ok_and(|it| ["y", "yes"].contains(&it.to_lowercase().trim()))
            }) {
                return Ok(());
            }
        }
        Err(Diagnostic::new("no program was started", "if you trust them, add --allow-programs"))
    }
}
