//! The only place that prints. Results go to standard output; progress and warnings do not.

use std::io::{self, Write};
use std::time::Duration;

use counterweight::input::Diagnostic;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::observer::{Extent, Meter, Observer};

const TICK: Duration = Duration::from_millis(200);

/// Writes `text` to standard output, with a line ending if it has none.
pub(super) fn print(text: &str) {
    match writeln!(io::stdout().lock(), "{}", text.strip_suffix('\n').unwrap_or(text)) {
        // Whoever closed the pipe has read enough, and the work may still be wanted on disk.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            complain(&Diagnostic::io("write to", "standard output", &error).as_error());
            std::process::exit(2);
        }
        _ => {}
    }
}

/// Writes to standard error, unless that is closed.
pub(super) fn complain(text: &str) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// Shows warnings on standard error, and progress too if that is a terminal.
#[derive(Default)]
pub(super) struct Screen(MultiProgress);

impl Observer for Screen {
    fn warn(&self, warning: &Diagnostic) {
        self.0.suspend(|| complain(&warning.as_warning()));
    }

    fn begin(&self, title: &str, extent: Extent) -> Option<Box<dyn Meter>> {
        if self.0.is_hidden() {
            return None;
        }
        let (bar, title) = (self.0.add(ProgressBar::no_length()), title.to_owned());
        let (bar, template) = match extent {
            Extent::Unknown => (bar.with_message(title), "{spinner} {wide_msg}"),
            Extent::Games { done, total, is_guess } => {
                bar.advance(done, total);
                let template = match is_guess {
                    false => "{prefix} [{bar:16}] {human_pos}/{human_len}, {eta} left  {wide_msg}",
                    true => {
                        "{prefix} {human_pos} of about {human_len} games, {eta} left  {wide_msg}"
                    }
                };
                (bar.with_prefix(title), template)
            }
        };
        let style = ProgressStyle::with_template(template).expect("the templates are ours");
        let bar = bar.with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
        bar.reset_eta();
        bar.enable_steady_tick(TICK);
        Some(Box::new(bar))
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
