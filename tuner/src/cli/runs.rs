//! Commands on finished runs: `merge` and `reproduce`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::input::{Diagnostic, Result};
use serde::Serialize;

use super::Output;
use crate::experiment::Experiment;
use crate::summary::Summary;
use crate::{input, run, store, ui};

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
    pub(super) fn approve(&self, experiment: &Experiment) -> Result<()> {
        let commands: String =
            experiment.commands().iter().map(|it| format!("\n  {}", ui::printable(it))).collect();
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

/// Join the shards of a run into the run that one machine would have made
#[derive(Args)]
#[command(after_help = "Example:\n  tuner merge shard-1 shard-2 --out results/whole")]
pub(super) struct Merge {
    /// Every shard's folder
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,

    /// Where the whole run goes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Merge {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let summary = run::merge(&self.shards, &self.out)?;
        output.remark(&(ui::describe(&summary) + "\n"));
        show_saved(&summary, &self.out, output);
        Ok(())
    }
}

/// Repeat a run from its folder, and compare. The exit status is 1 if it differs
#[derive(Args)]
#[command(after_help = "Example:\n  tuner reproduce results/quickstart --sample 20")]
pub(super) struct Reproduce {
    #[arg(value_name = "DIR")]
    run: PathBuf,

    /// Play only this many games of each step again, and repeat no fit
    #[arg(long, value_name = "N", value_parser = input::count::<u32>)]
    sample: Option<u32>,

    #[command(flatten)]
    trust: Trust,
}

impl Reproduce {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let experiment = Experiment::stored_in(&self.run)?;
        self.trust.approve(&experiment)?;
        let found = run::reproduce(&self.run, &experiment, self.sample.map(|games| games.max(1)))?;
        output.show(&found, || {
            let steps: String = found.steps.iter().map(|step| ui::describe(step) + "\n").collect();
            let verdict = match found.identical {
                true => format!(
                    "Identical in every figure, with {} checked.\n",
                    ui::plural(found.games_checked, "game")
                ),
                false => found
                    .differences
                    .iter()
                    .map(|it| format!("Not identical. {}\n", ui::printable(it)))
                    .collect(),
            };
            steps + &verdict + &ui::notes(&found.notes)
        });
        if !found.identical {
            std::process::exit(1);
        }
        Ok(())
    }
}
