//! What the steps of a run say as they go.

use super::Output;
use crate::run::Audience;
use crate::view::{Section, terminal};
use crate::work::Summary;

pub(super) struct Narrator {
    output: Output,
    /// Whether the last thing said was a line of its own, which a section must be set off from.
    follows_line: bool,
}

impl Narrator {
    pub(super) fn new(output: Output) -> Self {
        Self { output, follows_line: false }
    }
}

impl Audience for Narrator {
    fn announce(&mut self, section: &Section) {
        let is_line = section.title.is_empty();
        let gap =
            if std::mem::replace(&mut self.follows_line, is_line) && !is_line { "\n" } else { "" };
        self.output.remark(&format!(
            "{gap}{}{}",
            terminal::draw(section),
            if is_line { "" } else { "\n" }
        ));
    }

    fn step_has_ended(&mut self, summary: &Summary) {
        let gap = if std::mem::take(&mut self.follows_line) { "\n" } else { "" };
        self.output.remark(&format!("{gap}{}\n", describe(summary)));
    }
}

/// All of it that was not announced while the work went on.
pub(super) fn describe(summary: &Summary) -> String {
    let sections = summary.sections(None).expect("without a folder, nothing is read");
    let unannounced = sections.iter().filter(|section| !section.was_announced);
    unannounced.map(terminal::draw).collect::<Vec<_>>().join("\n")
}
