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

use std::fs::File;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use clap::{Args, CommandFactory, Parser};
use commentary::Commentary;
use counterweight::input::Result;
use equivalent::Equivalent;
use line::Line;
use outputs::LogFile;
use standing::Form;

use super::launch::show_saved;
use super::{Cli, Command, Output, screen};
use crate::arena::{MatchRunner, Patience};
use crate::base::input::failed_to;
use crate::base::words::printable;
use crate::work::{Spectator, files};

const OURS: &str = "\
A flag that cannot be honoured is refused by name. Our own flags, which have two dashes, can be added:
--out, --note, --dry-run, --json and any other of `match`.";
/// What those programs allow an engine to get ready in.
const READY_TIME: Duration = Duration::from_secs(60);
/// Flags that ask for what we do anyway: with the number of their words, and what that is.
const ALWAYS_SO: [(&str, usize, &str); 5] = [
    ("-recover", 0, "an engine that crashes is always restarted"),
    ("-autosaveinterval", 1, "games are always saved within two seconds"),
    ("-force-concurrency", 0, "-concurrency is always obeyed"),
    ("-bookmode", 1, "a book is always read into memory"),
    ("-testEnv", 0, "warnings always go to standard error"),
];

/// Run a fastchess or cutechess-cli command line as it is, and show our own equivalent
#[derive(Args)]
#[command(after_help = format!("{OURS}\n\nExample:\n  tuner fastchess -engine cmd=./new -engine cmd=./old -each tc=8+0.08 -rounds 500 -repeat"))]
pub(super) struct Fastchess {
    /// What would follow the program's name
    #[arg(
        value_name = "ARGS",
        required = true,
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    words: Vec<String>,
}

/// The same for a cutechess-cli line that fastchess could read too, with another meaning
#[derive(Args)]
#[command(after_help = format!("{OURS}\n\nExample:\n  tuner cutechess -engine cmd=./new -engine cmd=./old -each proto=uci tc=8+0.08 -rounds 1000 -repeat"))]
pub(super) struct Cutechess {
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
        run(&self.words, None, output)
    }
}

impl Cutechess {
    pub(super) fn run(self, output: Output) -> Result<()> {
        run(&self.words, Some(MatchRunner::Cutechess), output)
    }
}

/// All that a line asks for.
struct Translation {
    equivalent: Equivalent,
    /// Words that the equivalent would need, where we have the layout that the line asks for.
    shown_only: Vec<String>,
    spectators: Vec<Rc<dyn Spectator>>,
    commentary: Rc<Commentary>,
    log: Option<LogFile>,
    patience: Patience,
}

fn run(words: &[String], runner: Option<MatchRunner>, output: Output) -> Result<()> {
    if let Some(text) = about_ourselves(words) {
        screen::print(&text);
        return Ok(());
    }
    let started = Instant::now();
    let Translation { equivalent, shown_only, mut spectators, commentary, log, patience } =
        translate(Line::read(words)?, runner, output)?;
    let words = || ["tuner"].into_iter().chain(equivalent.words.iter().map(String::as_str));
    let cli = Cli::parse_from(words());
    let output = cli.output().or(output);
    let Command::Step(mut step) = cli.command else { unreachable!("a match is a step") };

    let shown: Vec<String> =
        words().chain(shown_only.iter().map(String::as_str)).map(quoted).collect();
    let shown = format!("The same run in our own words:\n  {}", shown.join(" "));
    if output.is_json {
        screen::complain(&shown)
    } else {
        screen::print(&shown)
    }
    equivalent
        .notes
        .iter()
        .for_each(|note| screen::complain(&format!("note: {}", printable(note))));

    output.set_up(log.filter(|_| !step.is_dry_run()).map(open_log).transpose()?)?;
    if !output.is_json {
        spectators.push(commentary.clone());
    }
    (step.playing.spectators, step.playing.patience) = (spectators, patience);
    if let Some((summary, folder)) = step.carry_out(output)? {
        show_saved(&summary, &folder, output);
        let seconds = started.elapsed().as_secs();
        output.remark(&format!(
            "{}Finished match\nTotal Time: {:02}:{:02}:{:02} (hours:minutes:seconds)",
            commentary.last_report(),
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ));
    }
    Ok(())
}

fn translate(mut line: Line, runner: Option<MatchRunner>, output: Output) -> Result<Translation> {
    let sign = line.sign_of_cutechess().filter(|_| runner.is_none());
    let runner =
        runner.or(sign.as_ref().map(|_| MatchRunner::Cutechess)).unwrap_or(MatchRunner::Fastchess);
    let has_test = line.place_of("-sprt").is_some();
    let mut equivalent = Equivalent::of(&mut line, runner)?;
    let mut notes = Vec::from_iter(
        sign.map(|it| format!("this is read as a cutechess-cli line, because of `{it}`")),
    );

    let has_threads =
        output.threads.is_some() || line.ours.iter().any(|it| it.starts_with("--threads"));
    let concurrency = line.take_value::<i32>("-concurrency")?.or((!has_threads).then_some(1));
    equivalent.add("--threads", concurrency.map(threads_for));
    let log = outputs::take_log(&mut line, &mut notes)?;
    let transcript =
        log.as_ref().filter(|log| log.has_engines).map(|log| log.path.display().to_string());
    equivalent.add(
        "--engine-log",
        line.take_switch("-debug")?.then(|| "/dev/stdout".into()).or(transcript),
    );

    let (mut spectators, mut shown_only) = (Vec::<Rc<dyn Spectator>>::new(), Vec::new());
    if let Some((path, feed)) = outputs::take_pgn(&mut line, runner)? {
        shown_only = vec!["--pgn".into(), path.display().to_string()];
        spectators.push(Rc::new(feed));
    }
    if let Some(feed) = outputs::take_epd(&mut line, runner)? {
        spectators.push(Rc::new(feed));
    }
    let book = equivalent.words.iter().skip_while(|word| *word != "--book").nth(1);
    let book = book.and_then(|path| Some(Path::new(path).file_name()?.display().to_string()));
    let commentary = Rc::new(Commentary::take_from(&mut line, runner, book)?);
    if has_test && (commentary.form != Form::Pentanomial || runner == MatchRunner::Cutechess) {
        notes.push(
            "the test is on pairs of games, so it may end sooner than one on single games".into(),
        );
    }

    let patience = take_patience(&mut line)?;
    for (name, words, what) in ALWAYS_SO {
        if let Some(mut flag) = line.take_each(name).pop() {
            flag.words.drain(..words.min(flag.words.len()));
            flag.finish()?;
            notes.push(format!("{name} is not needed: {what}"));
        }
    }
    equivalent.words.append(&mut line.ours);
    equivalent.notes.splice(..0, notes);
    line.finish().map(|()| Translation {
        equivalent,
        shown_only,
        spectators,
        commentary,
        log,
        patience,
    })
}

/// 0 or less leaves so many cores free.
fn threads_for(concurrency: i32) -> i32 {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as i32);
    if concurrency > 0 { concurrency } else { (cores + concurrency).max(1) }
}

fn take_patience(line: &mut Line) -> Result<Patience> {
    let mut take =
        |flag: &str| Ok(line.take_value::<u32>(flag)?.map(|it| Duration::from_millis(it.into())));
    let waits: Vec<_> = ["-startup-ms", "-ucinewgame-ms", "-ping-ms"]
        .into_iter()
        .map(&mut take)
        .collect::<Result<_>>()?;
    let ready_time = waits.into_iter().flatten().max().or(Some(READY_TIME));
    Ok(Patience { ready_time, pause: take("-wait")?.unwrap_or_default() })
}

fn open_log(LogFile { path, appends, .. }: LogFile) -> Result<File> {
    files::check_no_run_owns(&path)?;
    let file = File::options().create(true).append(true).open(&path);
    let emptied = |file: File| if appends { Ok(file) } else { file.set_len(0).map(|()| file) };
    file.and_then(emptied).map_err(failed_to("write", &path))
}

fn about_ourselves(words: &[String]) -> Option<String> {
    let mut tuner = Cli::command();
    tuner.build();
    words.iter().find_map(|word| match &word[..] {
        "-version" | "--version" | "-v" => Some(tuner.render_version()),
        "-help" | "--help" => {
            Some(tuner.find_subcommand_mut("fastchess")?.render_help().to_string())
        }
        _ => None,
    })
}

/// For a shell. Commas and equals signs are left bare, or hardly a word would be.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|c| c.is_ascii_alphanumeric() || ",=+-_./:@".contains(c));
    let word = printable(word);
    if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
