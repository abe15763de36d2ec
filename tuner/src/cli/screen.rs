//! Printing. Results go to standard output; progress and warnings do not.

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use counterweight::input::Diagnostic;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::status::{Status, time_left};
use crate::base::observer::{Extent, Meter, Observer};

const TICK: Duration = Duration::from_millis(200);

/// Writes `text` to standard output, with a line ending if it has none.
pub(super) fn print(text: &str) {
    match writeln!(io::stdout().lock(), "{}", text.strip_suffix('\n').unwrap_or(text)) {
        // Whoever closed the pipe has read enough, and the work may still be wanted on disk.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            complain(&Diagnostic::io("write to", "standard output", &error).as_error());
            std::process::exit(super::FAILURE.into());
        }
        _ => {}
    }
}

/// Writes to standard error, unless that is closed.
pub(super) fn complain(text: &str) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// Shows warnings and progress on standard error: a bar on a terminal, and status lines in a file.
pub(super) struct Screen {
    bars: MultiProgress,
    status: Status,
    /// Gets the warnings too.
    log: Option<File>,
}

impl Screen {
    /// If just standard output is redirected, and it is for people to read, the lines go there.
    pub(super) fn new(is_json: bool, log: Option<File>) -> Self {
        let (bars, status) = (MultiProgress::new(), Status::default());
        if bars.is_hidden() {
            status.repeat(complain);
        } else if !is_json && !io::stdout().is_terminal() {
            let bars = bars.clone();
            status.repeat(move |line| bars.suspend(|| print(line)));
        }
        Self { bars, status, log }
    }
}

impl Observer for Screen {
    fn warn(&self, warning: &Diagnostic) {
        self.bars.suspend(|| complain(&warning.as_warning()));
        if let Some(mut log) = self.log.as_ref() {
            let _ = writeln!(log, "warning: {warning}");
        }
    }

    fn begin(&self, title: &str, extent: Extent) -> Box<dyn Meter> {
        let (bar, title) = (self.bars.add(ProgressBar::no_length()), title.to_owned());
        let style =
            |template| ProgressStyle::with_template(template).expect("the template is ours");
        let (bar, style) = match extent {
            Extent::Unknown => (bar.with_message(title), style("{spinner} {wide_msg}")),
            Extent::Games { done, total, is_guess } => {
                bar.advance(done, total);
                let template = match is_guess {
                    false => "{prefix} [{bar:16}] {human_pos}/{human_len}{left}  {wide_msg}",
                    true => "{prefix} {human_pos} of about {human_len} games{left}  {wide_msg}",
                };
                let left = move |now: &ProgressState, out: &mut dyn fmt::Write| {
                    let total = now.len().unwrap_or(total);
                    let _ = out.write_str(&time_left(done, now.pos(), total, now.elapsed()));
                };
                (bar.with_prefix(title), style(template).with_key("left", left))
            }
        };
        let bar = bar.with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
        if !self.bars.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        self.status.follow(&bar, extent);
        Box::new(bar)
    }
}

impl Meter for ProgressBar {
    fn say(&self, message: String) {
        self.set_message(message);
    }

    fn advance(&self, done: u64, total: u64) {
        self.set_length(total);
        self.set_position(done);
    }
}
