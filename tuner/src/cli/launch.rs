//! `run`, and what it shares with the commands of single steps: their flags, the start, and the last
//! word.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use counterweight::input::{Diagnostic, Result};
use serde::Serialize;

use super::narrator::Narrator;
use super::{Output, screen};
use crate::arena::{Engines, Patience, Shard, Transcript};
use crate::base::words::{plural, printable};
use crate::base::{count, observer};
use crate::games::formats::pgn;
use crate::run::Steps;
use crate::run::{self, Destination, Draft, Feed, Means, Slurm};
use crate::view::{Section, terminal};
use crate::work::{Spectator, Summary, files};

const MACHINES: &str = "Many machines";

/// Run an experiment, or resume one that was stopped
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tuner run quickstart\n  tuner run my-experiment.toml --out results/mine"
)]
pub(super) struct Run {
    /// A built-in name such as quickstart, a .toml file, or a run folder
    experiment: String,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    trust: Trust,

    #[command(flatten)]
    playing: Playing,
}

impl Run {
    pub(super) fn run(mut self, output: Output) -> Result<()> {
        let (draft, path) = (Draft::load(&self.experiment)?, Path::new(&self.experiment));
        self.trust.approve(&draft.commands())?;
        if let Some(hint) = draft.hint().filter(|_| output.edition.is_none()) {
            screen::complain(&format!("hint: {}", printable(&hint)));
        }
        let is_changed = self.common.seed.is_some()
            || self.playing.shard.is_some()
            || output.edition.is_some_and(|edition| Some(edition) != draft.edition());
        if path.is_dir() && draft.header.signature.is_some() && !is_changed {
            self.common.out.get_or_insert_with(|| path.to_owned());
        }
        let name = path.file_stem().map_or("run".into(), |name| name.to_string_lossy());
        if let Some((summary, folder)) = self.common.run(draft, &name, self.playing, output)? {
            show_saved(&Steps::around(summary, &name), &folder, output);
        }
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct Common {
    /// The folder to run in, or to resume [default: a folder under results/]
    #[arg(long, value_name = "DIR", value_parser = on_disk())]
    out: Option<PathBuf>,

    /// Decides the openings, and which games are held out [default: 1, or the experiment's own]
    #[arg(long, value_name = "N", value_parser = count::parse::<i64>)]
    seed: Option<i64>,

    /// Words to find it by, which `runs` and the report show
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,

    /// Check everything and estimate the time, but write nothing
    #[arg(long)]
    pub(super) dry_run: bool,
}

// How games are played, which does not change them.
#[derive(Args, Default)]
pub(super) struct Playing {
    /// Add each game to this PGN file as it finishes
    #[arg(long, value_name = "FILE", value_parser = on_disk())]
    pgn: Option<PathBuf>,

    #[arg(skip)]
    pub(super) spectators: Vec<Rc<dyn Spectator>>,

    #[arg(skip)]
    pub(super) patience: Patience,

    /// Add all that is said to and by outside engines to this file
    #[arg(long, value_name = "FILE", value_parser = on_disk(), conflicts_with = "slurm")]
    engine_log: Option<PathBuf>,

    /// Play only the Ith of N shares of the games, for `merge` to join
    #[arg(long, value_name = "I/N", help_heading = MACHINES)]
    shard: Option<Shard>,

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
        mut playing: Playing,
        output: Output,
    ) -> Result<Option<(Summary, PathBuf)>> {
        if let Some(edition) = output.edition {
            draft = draft.in_edition(edition)?;
        }
        draft.header.seed = self.seed.map(i64::unsigned_abs).or(draft.header.seed);
        let fixed = draft.steps_with_own_seeds();
        if self.seed.is_some() && fixed > 0 {
            let cause = format!("--seed does not reach {}", plural(fixed as u64, "step"));
            observer::warn(&Diagnostic::new(
                cause,
                "a step's own `seed`, or its grid's, comes first",
            ));
        }
        draft.header.shard = playing.shard.or(draft.header.shard);
        let mut outputs = playing.pgn.iter().chain(&playing.engine_log);
        outputs.try_for_each(|output| draft.check_does_not_use(output))?;
        let transcript = playing.engine_log.as_deref().filter(|_| !self.dry_run);
        transcript.map_or(Ok(()), files::check_no_run_owns)?;
        if let Some(path) = &playing.pgn {
            playing.spectators.push(Rc::new(Feed::new(path, true, pgn::write)?));
        }
        let means = Means {
            engines: Engines::new(transcript.map(Transcript::open).transpose()?, playing.patience),
            spectators: playing.spectators,
            note: self.note.clone(),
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
            let forecast = run::forecast(draft, destination, &means)?;
            output.show(&forecast, || terminal::draw(&forecast.section()));
            return Ok(None);
        }
        run::run(draft, destination, &means, &mut Narrator::new(output)).map(Some)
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
        let last_word = summary.findings.last_word().map(Section::saying);
        let last_word = last_word.map(|it| format!("\n\n{}", terminal::draw(&it).trim_end()));
        format!(
            "Saved in {folder}, with {} to read and share{}",
            files::REPORT,
            last_word.unwrap_or_default()
        )
    });
}

// A file may be someone else's, so what it names is started only with consent.
#[derive(Args)]
pub(super) struct Trust {
    /// Start the outside engines that the experiment names, without asking
    #[arg(long)]
    allow_programs: bool,
}

impl Trust {
    pub(super) fn approve(&self, commands: &BTreeSet<String>) -> Result<()> {
        let commands: String = commands.iter().map(|it| format!("\n  {}", printable(it))).collect();
        if commands.is_empty() || self.allow_programs {
            return Ok(());
        }
        screen::complain(&format!("This experiment starts these programs:{commands}"));
        if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
            screen::complain("Start them? [y/N]");
            if std::io::stdin().lines().next().is_some_and(|it| {
                it.is_ok_and(|it| ["y", "yes"].contains(&it.to_lowercase().trim()))
            }) {
                return Ok(());
            }
        }
        Err(Diagnostic::new("no program was started", "if you trust them, add --allow-programs"))
    }
}

/// For an output that cannot be printed, so that `-` would only make a file of that name.
pub(super) fn on_disk() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.as_os_str() == "-" {
        true => Err("this is not written to standard output; for that name, write ./-"),
        false => Ok(path),
    })
}
