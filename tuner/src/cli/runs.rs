//! Commands on stored runs: `runs`, `merge` and `reproduce`.

use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::input::{Diagnostic, Result};
use serde_json::json;

use super::Output;
use super::launch::{Trust, show_saved};
use super::narrator::{Narrator, describe};
use crate::base::{atomic, count, input};
use crate::run::{self, Experiment, listing};
use crate::view::page::Page;
use crate::view::terminal;
use crate::work::{Summary, files};

const INDEX: &str = "index.html";

/// List the runs in a folder, newest first, each with what it found
#[derive(Args)]
#[command(after_help = "Examples:
  tuner runs
  tuner runs --since 7d --find lmr
  tuner runs old-results --index")]
pub(super) struct Runs {
    /// A folder of runs [default: results]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,

    #[command(flatten)]
    filter: listing::Filter,

    /// Also write them to index.html in that folder, with links to their reports
    #[arg(long)]
    index: bool,
}

impl Runs {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let folder = self.folder.as_deref().unwrap_or(Path::new(files::RESULTS));
        let is_run = |path: &PathBuf| path.join(files::EXPERIMENT).is_file();
        let candidates = match self.folder {
            _ if is_run(&folder.into()) && !self.index => vec![folder.to_owned()],
            None if !folder.exists() => Vec::new(),
            _ => input::entries(folder)?,
        };
        let runs = listing::list(&candidates, &self.filter);
        let mut json = json!({ "runs": runs });
        let index = folder.join(INDEX);
        if self.index {
            write_index(&index, &listing::index(&runs))?;
            json["index"] = index.display().to_string().into();
        }
        output.show(&json, || match &runs[..] {
            [] if candidates.iter().any(is_run) => {
                format!("No run in {} is like that.", folder.display())
            }
            [] => format!(
                "There is no run in {}. `tuner run quickstart` makes one.",
                folder.display()
            ),
            _ => listing::table(&runs)
                .text_within(terminal::width().unwrap_or(terminal::USUAL_WIDTH)),
        });
        if self.index {
            output.remark(&format!("Saved in {}", index.display()));
        }
        Ok(())
    }
}

/// The name is a common one, so the file may be someone's own.
fn write_index(path: &Path, page: &Page) -> Result<()> {
    if path.exists() && !std::fs::read_to_string(path).is_ok_and(|text| Page::is_ours(&text)) {
        let cause = format!("{} is in the way, and is no page of ours", path.display());
        return Err(Diagnostic::new(cause, "move it away"));
    }
    atomic::write(path, &page.html())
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
