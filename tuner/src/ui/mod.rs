//! What people see in the terminal. Results go to standard output; progress and warnings do not.

mod board;
mod fit;
mod forecast;
mod games;
mod learning;
mod progress;
mod standings;
mod studies;
mod table;

use std::io::{self, Write};

pub(crate) use board::{breakdown_table, diagram, side_by_side};
use counterweight::input::Diagnostic;
pub(crate) use fit::{describe_audit, doubtful_weights, fit_method};
pub(crate) use forecast::describe_forecast;
pub(crate) use games::{describe_rating, short_elo};
pub(crate) use learning::{describe_round, parameters_table, rounds_table};
pub(crate) use progress::Progress;
pub(crate) use standings::standings_table;
pub(crate) use studies::{best_value, describe_played, sweep_table};
pub(crate) use table::Table;

use crate::summary::{Findings, Summary};

/// What prose is folded to where there is room.
pub(crate) const USUAL_WIDTH: usize = 100;

/// The terminal's columns, if there is one or `COLUMNS` names them.
pub(crate) fn width() -> Option<usize> {
    let named = std::env::var("COLUMNS").ok().and_then(|it| it.parse().ok());
    let measured = || console::Term::stdout().size_checked().map(|(_, columns)| columns.into());
    named.or_else(measured).map(|columns: usize| columns.max(30))
}

/// Writes `text` to standard output, with a line ending if it has none.
pub(crate) fn print(text: &str) {
    match writeln!(io::stdout().lock(), "{}", text.strip_suffix('\n').unwrap_or(text)) {
        // Whoever closed the pipe has read enough, and the work may still be wanted on disk.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            complain(&Diagnostic::io("write to", "standard output", &error).as_error());
            std::process::exit(2);
        }
        _ => {}
    }
}

pub(crate) fn warn(warning: &Diagnostic) {
    complain(&warning.as_warning());
}

/// Writes to standard error, unless that is closed.
pub(crate) fn complain(text: &str) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

pub(crate) fn describe(summary: &Summary) -> String {
    let own = match &summary.findings {
        Findings::Games(games) => games::describe(games),
        Findings::Fit(fit) => fit::describe(fit),
        Findings::Improvement(found) => learning::describe_improvement(found),
        Findings::Tuned(tuned) => learning::describe_tuning(tuned),
        Findings::Ablation(ablation) => studies::describe_ablation(ablation),
        Findings::Sweep(sweep) => studies::describe_sweep(sweep),
        Findings::Steps { steps } => steps.iter().map(describe).collect::<Vec<_>>().join("\n"),
    };
    own + &summary.verify().map(|verify| format!("\n{}", describe(verify))).unwrap_or_default()
}

/// A count with its thousands marked.
pub(crate) fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A count of things whose plural ends in s.
pub(crate) fn plural(number: u64, thing: &str) -> String {
    format!("{} {thing}{}", count(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

pub(crate) fn heading(text: &str) -> String {
    format!("{}\n", console::style(printable(text)).bold())
}

/// Text from a file, made unable to steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// A line under a heading, with a label at its left and folded to the terminal's width.
pub(crate) fn item(label: &str, text: &str) -> String {
    let width = width().map_or(USUAL_WIDTH, |width| width.min(USUAL_WIDTH));
    let (first, rest) = (format!("  {label:<12} "), " ".repeat(15));
    let options = textwrap::Options::new(width).initial_indent(&first).subsequent_indent(&rest);
    textwrap::fill(&printable(text), options.break_words(false)) + "\n"
}

pub(crate) fn notes(notes: &[String]) -> String {
    notes.iter().map(|note| item("Note", note)).collect()
}
