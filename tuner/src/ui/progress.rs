//! Progress on standard error, which shows only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::games::short_elo;
use crate::summary::Scoreboard;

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

    pub(crate) fn games(title: &str, done: u64, total: u64) -> Self {
        let bar = ProgressBar::new(total).with_prefix(title.to_owned()).with_position(done);
        bar.reset_eta();
        Self::new(bar, "{prefix} [{bar:16}] {human_pos}/{human_len}, {eta} left  {wide_msg}")
    }

    pub(crate) fn say(&self, message: String) {
        self.0.set_message(message);
    }

    pub(crate) fn show_games(&self, board: &Scoreboard) {
        if self.0.is_hidden() {
            return;
        }
        self.0.set_position(board.games());
        if board.players.len() == 2 {
            let [losses, draws, wins] = board.duel().games;
            self.say(format!(
                "Elo {}  +{wins} ={draws} -{losses}",
                short_elo(&board.duel().results.estimate())
            ));
        }
    }
}
