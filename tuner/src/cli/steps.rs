//! The commands that are shorthand for an experiment of one step: one for each kind.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use counterweight::input::Result;

use super::Output;
use super::launch::{Common, Playing, show_saved};
use crate::run::Draft;
use crate::steps::{Entry, KINDS};
use crate::work::{Summary, Task};

pub(super) struct StepCommand {
    task: Task,
    common: Common,
    pub(super) playing: Playing,
}

impl StepCommand {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let outcome = self.carry_out(output)?;
        outcome.iter().for_each(|(summary, folder)| show_saved(summary, folder, output));
        Ok(())
    }

    /// The run's summary and folder, unless it was a dry run.
    pub(super) fn carry_out(self, output: Output) -> Result<Option<(Summary, PathBuf)>> {
        let name = self.task.traits().name;
        self.common.run(Draft::of_command(self.task), name, self.playing, output)
    }

    pub(super) fn check_does_not_use(&self, output: &Path) -> Result<()> {
        Draft::of_command(self.task.clone()).check_does_not_use(output)
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.common.dry_run
    }
}

fn commands() -> impl Iterator<Item = &'static Entry> {
    KINDS.iter().filter(|kind| kind.traits.is_command)
}

fn command_of(kind: &Entry) -> Command {
    let traits = kind.traits;
    let command =
        Common::augment_args((kind.add_flags)(Command::new(traits.name)).next_help_heading(None));
    let command = if traits.plays_games { Playing::augment_args(command) } else { command };
    command.mut_args(|flag| {
        let id = flag.get_id().as_str();
        let is_idle = traits.idle_flags.contains(&id) || id == "shard" && !traits.is_divisible;
        if is_idle { flag.hide(true) } else { flag }
    })
}

impl Subcommand for StepCommand {
    fn augment_subcommands(tuner: Command) -> Command {
        tuner.subcommands(commands().map(command_of))
    }

    fn augment_subcommands_for_update(tuner: Command) -> Command {
        Self::augment_subcommands(tuner)
    }

    fn has_subcommand(name: &str) -> bool {
        commands().any(|kind| kind.traits.name == name)
    }
}

impl FromArgMatches for StepCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let named =
            matches.subcommand().and_then(|(name, flags)| Some((Entry::named(name).ok()?, flags)));
        let (kind, flags) =
            named.ok_or(clap::Error::new(clap::error::ErrorKind::InvalidSubcommand))?;
        let playing =
            kind.traits.plays_games.then(|| Playing::from_arg_matches(flags)).transpose()?;
        Ok(Self {
            task: (kind.from_flags)(flags)?,
            common: Common::from_arg_matches(flags)?,
            playing: playing.unwrap_or_default(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|command| *self = command)
    }
}
