//! Commands on stored runs: `runs`, `merge` and `reproduce`.

use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::input::Result;
use serde::Serialize;
use serde_json::json;

use super::Output;
use super::launch::{Trust, show_saved};
use crate::experiment::Experiment;
use crate::store::{self, Folder};
use crate::ui::{self, Table};
use crate::{count, report, run};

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
        let folder = self.folder.as_deref().unwrap_or(Path::new(store::RESULTS));
        let is_run = |path: &Path| path.join(store::EXPERIMENT).is_file();
        let candidates = match self.folder {
            _ if is_run(folder) => vec![folder.to_owned()],
            None if !folder.exists() => Vec::new(),
            _ => store::entries(folder)?,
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
            table.text_within(ui::width().unwrap_or(ui::USUAL_WIDTH))
        });
        Ok(())
    }
}

impl Listed {
    fn of(path: &Path) -> Self {
        let (folder, experiment) = (path.display().to_string(), Experiment::stored_in(path));
        let kinds =
            experiment.iter().flat_map(|it| &it.steps).map(|step| step.task.kind()).collect();
        let (state, finding) = match experiment {
            Ok(_) if Folder::is_in_use(path) => ("running", String::new()),
            Ok(_) if !path.join(store::SUMMARY).exists() => {
                ("stopped", format!("`{}` goes on with it.", store::command_to_finish(path)))
            }
            _ => match experiment.and_then(|_| store::read_summary(path)) {
                Ok(summary) => ("finished", report::finding_of(&summary)),
                Err(fault) => ("unreadable", fault.to_string()),
            },
        };
        Self { folder, kinds, state, finding }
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
