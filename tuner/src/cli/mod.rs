//! The command line: a module for each family of commands.

mod catalogue;
mod diff;
mod elo;
mod eval;
mod export;
mod fastchess;
mod keyboard;
mod launch;
mod lone_player;
mod narrator;
mod play;
mod replay;
mod report;
mod runs;
mod screen;
mod speed;
mod start;
mod status;
mod steps;
mod suite;
mod table;

use std::fs::File;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use counterweight::Edition;
use counterweight::input::{Diagnostic, Result};
use serde::Serialize;

use crate::base::{interrupt, observer};

const MOST_THREADS: u64 = 1024;
/// The exit status for work that could not be done, as for a mistyped command.
const FAILURE: u8 = 2;

/// Plays heuristic sets against each other, rates them and fits their weights
#[derive(Parser)]
#[command(
    name = "tuner",
    version,
    max_term_width = 100,
    after_help = "Example:\n  tuner run quickstart"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Everywhere")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_THREADS))]
    threads: Option<u64>,

    /// Print one JSON object in place of text
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,

    /// The edition of the defaults, built-in sets, openings and search [default: that of the file or
    /// run folder, or else the newest]
    #[arg(long, global = true, value_name = "N", help_heading = "Everywhere")]
    edition: Option<Edition>,
}

/// Declares the commands. Each is a type with a method `run(self, Output) -> Result<()>`.
macro_rules! commands {
    ($($(#[$attribute:meta])? $name:ident($type:ty)),* $(,)?) => {
        #[derive(Subcommand)]
        enum Command {
            $($(#[$attribute])? $name(Box<$type>),)*
        }

        impl Command {
            fn run(self, output: Output) -> Result<()> {
                match self {
                    $(Self::$name(command) => command.run(output),)*
                }
            }
        }
    };
}

commands! {
    New(start::New),
    Run(launch::Run),
    #[command(flatten)]
    Step(steps::StepCommand),
    Fastchess(fastchess::Fastchess),
    Cutechess(fastchess::Cutechess),
    Elo(elo::Elo),
    Runs(runs::Runs),
    Report(report::Report),
    Table(table::Table),
    Export(export::Export),
    Merge(runs::Merge),
    Reproduce(runs::Reproduce),
    Eval(eval::Eval),
    Diff(diff::Diff),
    Suite(suite::Suite),
    Play(play::Play),
    Replay(replay::Replay),
    Sets(catalogue::Sets),
    Terms(catalogue::Terms),
    Schema(start::Schema),
    Completions(start::Completions),
    Perft(speed::Perft),
    Bench(speed::Bench),
}

/// What every command is told: how to print, and which threads and edition were asked for.
#[derive(Clone, Copy)]
struct Output {
    is_json: bool,
    threads: Option<u64>,
    edition: Option<Edition>,
}

impl Cli {
    fn output(&self) -> Output {
        Output { is_json: self.json, threads: self.threads, edition: self.edition }
    }
}

impl Output {
    /// With what `other` asks for, where this is silent.
    fn or(self, other: Self) -> Self {
        Self {
            is_json: self.is_json || other.is_json,
            threads: self.threads.or(other.threads),
            edition: self.edition.or(other.edition),
        }
    }

    /// Starts the screen and the threads. Warnings also go to any `log`.
    fn set_up(self, log: Option<File>) -> Result<()> {
        observer::install(screen::Screen::new(self.is_json, log));
        start_threads(self.threads)
    }

    /// For a command that has no file or folder to take one from.
    fn edition(self) -> Edition {
        self.edition.unwrap_or(Edition::NEWEST)
    }

    /// Prints the command's result in the form that was asked for.
    fn show(self, json: &impl Serialize, text: impl FnOnce() -> String) {
        screen::print(&match self.is_json {
            true => serde_json::to_string_pretty(json).expect("results have a JSON form"),
            false => text(),
        });
    }

    /// Prints something that JSON has no need of.
    fn remark(self, text: &str) {
        if !self.is_json {
            screen::print(text);
        }
    }
}

/// Runs the command that this process was started with.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = cli.output();
    let is_set_up = match cli.command {
        // Their own lines say how many threads they want.
        Command::Fastchess(_) | Command::Cutechess(_) => Ok(()),
        _ => output.set_up(None),
    };
    match is_set_up.and_then(|()| cli.command.run(output)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            screen::complain(&fault.as_error());
            ExitCode::from(if interrupt::has_happened() { interrupt::EXIT_STATUS } else { FAILURE })
        }
    }
}

fn start_threads(threads: Option<u64>) -> Result<()> {
    crate::base::memory::keep_freed_memory();
    // Room for the deepest search, whose frames are some kilobytes each.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0) as usize)
        .stack_size(4 << 20);
    pool.build_global().map_err(|error| {
        Diagnostic::new(format!("cannot start threads: {error}"), "use fewer --threads")
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    /// clap sees to this only in a debug build.
    #[test]
    fn no_command_has_two_flags_of_one_name() {
        for command in Cli::command().get_subcommands() {
            let mut names = std::collections::HashSet::new();
            for flag in command.get_arguments() {
                let name = flag.get_long().unwrap_or(flag.get_id().as_str());
                assert!(names.insert(name), "{} has two --{name}", command.get_name());
            }
        }
    }

    #[test]
    fn every_help_has_examples_that_parse() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let start = format!("tuner {}", command.get_name());
            let examples: Vec<&str> =
                help.lines().map(str::trim).filter(|line| line.starts_with(&start)).collect();
            assert!(!examples.is_empty(), "{start} has no example");
            for example in examples {
                let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
