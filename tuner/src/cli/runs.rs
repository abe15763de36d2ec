//! Commands on stored runs: `runs`, `merge` and `reproduce`.

use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::input::Result;
use serde::Serialize;
use serde_json::json;

use super::Output;
use super::launch::{Trust, show_saved};
use super::narrator::{Narrator, describe};
use crate::base::{count, input};
use crate::run::stored;
use crate::run::{self, Experiment};
use crate::view::Table;
use crate::view::terminal;
use crate::work::files;
use crate::work::{Folder, Summary};

/// List the runs in a folder, each with what it found
#[derive(Args)]
#[command(after_help = "Examples:\n  tuner runs\n  tuner runs old-results")]
pub(super) struct Runs {
    /// A folder of runs [default: results]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

#[derive(Serialize)]
struct Listed {
    folder: String,
    /// Of its steps.
    kinds: Vec<&'static str>,
    state: &'static str,
    /// Or what to do about it.
    finding: String,
}

impl Runs {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let folder = self.folder.as_deref().unwrap_or(Path::new(files::RESULTS));
        let is_run = |path: &Path| path.join(files::EXPERIMENT).is_file();
        let candidates = match self.folder {
            _ if is_run(folder) => vec![folder.to_owned()],
            None if !folder.exists() => Vec::new(),
            _ => input::entries(folder)?,
        };
        let runs: Vec<Listed> =
            candidates.iter().filter(|path| is_run(path)).map(|path| Listed::of(path)).collect();
        output.show(&json!({ "runs": runs }), || {
            if runs.is_empty() {
                return format!(
                    "There is no run in {}. `tuner run quickstart` makes one.",
                    folder.display()
                );
            }
            let mut table = Table::new(&["Run", "Steps", "State", "Finding"]);
            for Listed { folder, kinds, state, finding } in &runs {
                let mut kinds = kinds.clone();
                kinds.dedup();
                table.add([folder.clone(), kinds.join(", "), (*state).into(), finding.clone()]);
            }
            table.text_within(terminal::width().unwrap_or(terminal::USUAL_WIDTH))
        });
        Ok(())
    }
}

impl Listed {
    fn of(path: &Path) -> Self {
        let (folder, experiment) = (path.display().to_string(), Experiment::stored_in(path));
        let kinds = experiment
            .iter()
            .flat_map(|it| &it.steps)
            .map(|step| step.task.traits().name)
            .collect();
        let (state, finding) = match experiment {
            Ok(_) if Folder::is_in_use(path) => ("running", String::new()),
            Ok(_) if !path.join(files::SUMMARY).exists() => {
                ("stopped", format!("`{}` resumes it.", stored::command_to_finish(path)))
            }
            _ => match experiment.and_then(|experiment| unedited_summary(path, &experiment)) {
                Ok(summary) => ("finished", summary.headline()),
                Err(fault) => ("unreadable", fault.to_string()),
            },
        };
        Self { folder, kinds, state, finding }
    }
}

fn unedited_summary(run: &Path, experiment: &Experiment) -> Result<Summary> {
    let summary = stored::corrected_summary(run, experiment)?;
    stored::check_unedited(run, &[files::SUMMARY]).map(|()| summary)
}

/// Join the shards of a run into the run that one machine would have made
#[derive(Args)]
#[command(after_help = "Example:\n  tuner merge shard-1 shard-2 --out results/whole")]
pub(super) struct Merge {
    /// Every shard's folder
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,

    /// Where the whole run goes
    #[arg(long, value_name = "DIR", value_parser = super::launch::on_disk())]
    out: PathBuf,
}

impl Merge {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let summary = run::merge(&self.shards, &self.out, &mut Narrator::new(output))?;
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
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    sample: Option<u32>,

    #[command(flatten)]
    trust: Trust,
}

impl Reproduce {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let experiment = Experiment::stored_in(&self.run)?;
        self.trust.approve(&experiment.commands())?;
        let found = run::reproduce(&self.run, &experiment, self.sample.map(|games| games.max(1)))?;
        output.show(&found, || {
            let named = |step: &Summary| match found.steps.len() {
                1 => describe(step) + "\n",
                _ => format!(
                    "{}\n{}\n",
                    terminal::heading(&format!("Step {}", step.name)),
                    describe(step)
                ),
            };
            let steps: String = found.steps.iter().map(named).collect();
            steps + &terminal::draw(&found.section())
        });
        if !found.identical {
            std::process::exit(1);
        }
        Ok(())
    }
}
