//! Progress on standard error, which shows only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::games::short_elo;
use crate::stats::Sprt;
use crate::summary::Scoreboard;
use counterweight::input::Diagnostic;

const TICK: Duration = Duration::from_millis(200);

/// It leaves the screen when it is dropped.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    fn new(bar: ProgressBar, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are ours");
        let bar = bar.with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        Self(bar)
    }

    pub(crate) fn spinner(message: &str) -> Self {
        Self::new(
            ProgressBar::new_spinner().with_message(message.to_owned()),
            "{spinner} {wide_msg}",
        )
    }

    pub(crate) fn games(title: &str, done: u64, total: u64, sprt: Option<Sprt>) -> Self {
        let bar = ProgressBar::new(total).with_prefix(title.to_owned()).with_position(done);
        bar.reset_eta();
        Self::new(
            bar,
            match sprt {
                None => "{prefix} [{bar:16}] {human_pos}/{human_len}, {eta} left  {wide_msg}",
                Some(_) => {
                    "{prefix} {human_pos} of about {human_len} games, {eta} left  {wide_msg}"
                }
            },
        )
    }

    pub(crate) fn say(&self, message: String) {
        self.0.set_message(message);
    }

    pub(crate) fn warn(&self, warning: &Diagnostic) {
        self.0.suspend(|| super::warn(warning));
    }

    pub(crate) fn show_games(&self, board: &Scoreboard, sprt: Option<Sprt>, most_games: u64) {
        if self.0.is_hidden() {
            return;
        }
        self.0.set_position(board.games());
        if board.players.len() == 2 {
            let ([losses, draws, wins], results) = (board.duel().games, board.duel().results);
            let llr = sprt
                .map(|sprt| format!("LLR {:.2}  ", sprt.llr(results.pairs)))
                .unwrap_or_default();
            self.say(format!(
                "{llr}Elo {}  +{wins} ={draws} -{losses}",
                short_elo(&results.estimate())
            ));
            if let Some(left) = sprt.and_then(|sprt| sprt.games_left(results.pairs)) {
                self.0.set_length(most_games.min(board.games().saturating_add(left as u64)));
            }
        }
    }
}
