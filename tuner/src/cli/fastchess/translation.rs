//! All that a line asks for: its games, and what is written and printed of them.

use std::path::Path;
use std::time::Duration;

use counterweight::input::Result;

use super::commentary::Commentary;
use super::equivalent::Equivalent;
use super::line::Line;
use super::outputs::{self, LogFile};
use super::standing::Form;
use crate::arena::{MatchRunner, Patience};
use crate::base::words::printable;
use crate::run::Feed;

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
/// Flags that are honoured, though we have none of our own for them.
const NOT_IN_EQUIVALENT: [&str; 8] =
    ["-event", "-site", "-epdout", "-log", "-wait", "-startup-ms", "-ucinewgame-ms", "-ping-ms"];

pub(super) struct Translation {
    equivalent: Equivalent,
    pub(super) pgn: Option<Feed>,
    pub(super) epd: Option<Feed>,
    pub(super) log: Option<LogFile>,
    pub(super) commentary: Commentary,
    pub(super) patience: Patience,
}

impl Translation {
    /// Without a `runner`, the line must show whose it is. `has_threads` if --threads came before it.
    pub(super) fn of(
        mut line: Line,
        runner: Option<MatchRunner>,
        has_threads: bool,
    ) -> Result<Self> {
        let sign = line.sign_of_cutechess().filter(|_| runner.is_none());
        let runner = runner
            .or(sign.as_ref().map(|_| MatchRunner::Cutechess))
            .unwrap_or(MatchRunner::Fastchess);
        let has_test = line.place_of("-sprt").is_some();
        let mut equivalent = Equivalent::of(&mut line, runner)?;
        let notes = &mut equivalent.notes;
        notes.splice(
            ..0,
            sign.map(|it| format!("this is read as a cutechess-cli line, because of `{it}`")),
        );
        let mut left_out = NOT_IN_EQUIVALENT.to_vec();
        left_out.retain(|flag| line.place_of(flag).is_some());
        left_out.extend(line.place_of("-pgnout").map(|_| "the layout of -pgnout"));
        if !left_out.is_empty() {
            notes.push(format!("honoured here, but not in our own words: {}", left_out.join(", ")));
        }
        take_needless(&mut line, notes)?;

        let (pgn, epd) =
            (outputs::take_pgn(&mut line, runner)?, outputs::take_epd(&mut line, runner)?);
        let log = outputs::take_log(&mut line, notes)?;
        let book = equivalent.book.as_deref().and_then(|path| Path::new(path).file_name());
        let commentary =
            Commentary::take_from(&mut line, runner, book.map(|it| it.display().to_string()))?;
        if has_test && (commentary.form != Form::Pentanomial || runner == MatchRunner::Cutechess) {
            notes.push(
                "the test is on pairs of games, so it may end sooner than one on single games"
                    .into(),
            );
        }

        let has_threads = has_threads || line.ours.iter().any(|it| it.starts_with("--threads"));
        let concurrency = line.take_value::<i32>("-concurrency")?.or((!has_threads).then_some(1));
        equivalent.add("--threads", concurrency.map(threads_for));
        let transcript = log.as_ref().filter(|log| log.has_engines).map(|log| &*log.path);
        let on_screen = line.take_switch("-debug")?.then_some(Path::new("/dev/stdout"));
        if on_screen.is_some() && transcript.is_some() {
            equivalent
                .notes
                .push("with -debug, the engines' lines go to the screen and not to the log".into());
        }
        equivalent.add("--engine-log", on_screen.or(transcript).map(Path::display));
        equivalent.words.append(&mut line.ours);
        let patience = take_patience(&mut line)?;
        line.finish().map(|()| Self { equivalent, pgn, epd, log, commentary, patience })
    }

    /// What is run. It has no `--pgn`, since that file gets the line's own layout.
    pub(super) fn command(&self) -> impl Iterator<Item = &str> {
        ["tuner"].into_iter().chain(self.equivalent.words.iter().map(String::as_str))
    }

    pub(super) fn as_typed(&self) -> String {
        let pgn =
            self.pgn.iter().map(|it| format!("--pgn {}", quoted(&it.path().to_string_lossy())));
        self.command().map(quoted).chain(pgn).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = &String> {
        self.equivalent.notes.iter()
    }

    pub(super) fn outputs(&self) -> impl Iterator<Item = &Path> {
        let feeds = self.pgn.iter().chain(&self.epd).map(Feed::path);
        feeds.chain(self.log.iter().map(|log| &*log.path))
    }
}

fn take_needless(line: &mut Line, notes: &mut Vec<String>) -> Result<()> {
    for (name, words, what) in ALWAYS_SO {
        if let Some(mut flag) = line.take_each(name).pop() {
            flag.words.drain(..words.min(flag.words.len()));
            flag.finish()?;
            notes.push(format!("{name} is not needed: {what}"));
        }
    }
    Ok(())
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

/// For a shell. Commas and equals signs are left bare, or hardly a word would be.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|c| c.is_ascii_alphanumeric() || ",=+-_./:@".contains(c));
    let word = printable(word);
    if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
