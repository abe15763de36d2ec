//! `fastchess` and `cutechess`: those programs' command lines, run as our own.
//!
//! A line becomes the words of a `match` or a `tournament`, which are shown and then parsed as if they
//! had been typed. So the equivalent that people see is the one that runs.

mod commentary;
mod configured;
mod engines;
mod equivalent;
mod line;
mod outputs;
mod standing;
mod translation;

use std::rc::Rc;
use std::time::Instant;

use clap::{Args, CommandFactory, Parser};
use counterweight::input::Result;
use line::Line;
use outputs::LogFile;
use translation::Translation;

use super::launch::show_saved;
use super::{Cli, Command, Output, screen};
use crate::arena::MatchRunner;
use crate::base::words::printable;
use crate::work::Spectator;

const OURS: &str = "\
A flag that cannot be honoured is refused by name. Our own flags, which have two dashes, can be added:
--out, --note, --dry-run, --json and any other of `match`.";

/// Run a fastchess or cutechess-cli command line as it is, and show our own equivalent
#[derive(Args)]
#[command(after_help = format!("{OURS}\n\nExample:\n  tuner fastchess -engine cmd=./new -engine cmd=./old -each tc=8+0.08 -rounds 500 -repeat"))]
pub(super) struct Fastchess {
    #[command(flatten)]
    line: Typed,
}

/// The same for a cutechess-cli line that fastchess could read too, with another meaning
#[derive(Args)]
#[command(after_help = format!("{OURS}\n\nExample:\n  tuner cutechess -engine cmd=./new -engine cmd=./old -each proto=uci tc=8+0.08 -rounds 1000 -repeat"))]
pub(super) struct Cutechess {
    #[command(flatten)]
    line: Typed,
}

#[derive(Args)]
struct Typed {
    /// What would follow the program's name
    #[arg(
        value_name = "ARGS",
        required = true,
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    words: Vec<String>,
}

impl Fastchess {
    pub(super) fn run(self, output: Output) -> Result<()> {
        run(&self.line.words, None, output)
    }
}

impl Cutechess {
    pub(super) fn run(self, output: Output) -> Result<()> {
        run(&self.line.words, Some(MatchRunner::Cutechess), output)
    }
}

fn run(words: &[String], runner: Option<MatchRunner>, output: Output) -> Result<()> {
    if let Some(text) = about_ourselves(words, runner) {
        screen::print(&text);
        return Ok(());
    }
    let (started, has_threads) = (Instant::now(), output.threads.is_some());
    let translation = Translation::of(Line::read(words)?, runner, has_threads)?;
    let cli = Cli::parse_from(translation.command());
    let output = cli.output().or(output);
    let Command::Step(mut step) = cli.command else { unreachable!("a match is a step") };
    translation.outputs().try_for_each(|path| step.check_does_not_use(path))?;

    let shown = format!("The same games in our own words:\n  {}", translation.as_typed());
    if output.is_json {
        screen::complain(&shown)
    } else {
        screen::print(&shown)
    }
    translation.notes().for_each(|note| screen::complain(&format!("note: {}", printable(note))));

    let Translation { pgn, epd, commentary, log, patience, .. } = translation;
    output.set_up(log.filter(|_| !step.is_dry_run()).map(LogFile::open).transpose()?)?;
    let (commentary, playing) = (Rc::new(commentary), &mut step.playing);
    playing.patience = patience;
    playing
        .spectators
        .extend(pgn.into_iter().chain(epd).map(|it| Rc::new(it) as Rc<dyn Spectator>));
    if !output.is_json {
        playing.spectators.push(commentary.clone());
    }
    let stopped = |_: &_| commentary.last_report().lines().for_each(|line| output.remark(line));
    if let Some((summary, folder)) = step.carry_out(output).inspect_err(stopped)? {
        show_saved(&summary, &folder, output);
        let seconds = started.elapsed().as_secs();
        let [hours, minutes, seconds] = [seconds / 3600, seconds / 60 % 60, seconds % 60];
        output.remark(&(commentary.last_report() + "Finished match"));
        output.remark(&format!(
            "Total Time: {hours:02}:{minutes:02}:{seconds:02} (hours:minutes:seconds)"
        ));
    }
    Ok(())
}

fn about_ourselves(words: &[String], runner: Option<MatchRunner>) -> Option<String> {
    let command = if runner == Some(MatchRunner::Cutechess) { "cutechess" } else { "fastchess" };
    words.iter().find_map(|word| match &word[..] {
        "-version" | "--version" | "-v" => Some(Cli::command().render_version()),
        "-help" | "--help" => {
            let mut tuner = Cli::command();
            tuner.build();
            Some(tuner.find_subcommand_mut(command)?.render_help().to_string())
        }
        _ => None,
    })
}
