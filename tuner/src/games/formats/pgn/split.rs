//! Finding where one game ends and the next begins, without reading the moves.

use std::sync::Arc;

use counterweight::input::{Diagnostic, Lines, Result};

use super::is_tag;

/// The most bytes in one game, comments included.
pub(super) const LONGEST_GAME: usize = 4 << 20;

/// The text of one game.
pub(crate) struct Text {
    pub(super) file: Arc<str>,
    pub(super) first_line: usize,
    pub(super) text: String,
}

impl Text {
    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Places `fault` at `length` bytes from `start`.
    pub(super) fn blame(&self, start: usize, length: usize, fault: Diagnostic) -> Diagnostic {
        let before = &self.text[..start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        let column = start - line_start;
        fault.at(
            &self.file,
            self.first_line + before.matches('\n').count(),
            line,
            column..column + length,
        )
    }
}

/// What has been seen of the game so far.
#[derive(Default)]
struct Seen {
    tags: bool,
    /// Tags that a game has only once.
    event: bool,
    white: bool,
    moves: bool,
    result: bool,
    is_in_comment: bool,
    was_blank: bool,
}

pub(crate) struct Splitter {
    lines: Lines<'static>,
    game: Text,
    seen: Seen,
    has_failed: bool,
}

impl Splitter {
    pub(crate) fn new(lines: Lines<'static>) -> Self {
        let game = Text { file: lines.name().into(), first_line: 1, text: String::new() };
        Self { lines, game, seen: Seen::default(), has_failed: false }
    }

    fn advance(&mut self) -> Result<Option<Text>> {
        let blank = |file: &Arc<str>, first_line| Text {
            file: file.clone(),
            first_line,
            text: String::new(),
        };
        while let Some(line) = self.lines.next_line()? {
            let (before, after) = line
                .text
                .split_at(self.seen.start_of_next_game(line.text).unwrap_or(line.text.len()));
            if self.game.text.len() <= LONGEST_GAME {
                self.game.text.extend([before, "\n"]);
            }
            if !after.is_empty() {
                self.seen = Seen::default();
                self.seen.start_of_next_game(after);
                let next =
                    Text { text: format!("{after}\n"), ..blank(&self.game.file, line.number) };
                return Ok(Some(std::mem::replace(&mut self.game, next)));
            }
        }
        let rest = blank(&self.game.file, 0);
        Ok(Some(std::mem::replace(&mut self.game, rest)).filter(|last| !last.text.is_empty()))
    }
}

impl Iterator for Splitter {
    type Item = Result<Text>;

    fn next(&mut self) -> Option<Result<Text>> {
        if self.has_failed {
            return None;
        }
        self.advance().inspect_err(|_| self.has_failed = true).transpose()
    }
}

impl Seen {
    /// Takes in `line`, up to where another game begins in it, if one does.
    fn start_of_next_game(&mut self, line: &str) -> Option<usize> {
        let text = line.trim_start();
        // A comment that was never closed must not swallow the rest of the file.
        let is_event = text.starts_with("[Event \"");
        let was_blank = std::mem::replace(&mut self.was_blank, text.is_empty());
        if is_tag(text)
            && (!self.is_in_comment || is_event || was_blank || text.starts_with("[White \""))
        {
            let is_again = is_event && std::mem::replace(&mut self.event, true)
                || text.starts_with("[White \"") && std::mem::replace(&mut self.white, true);
            let is_new = self.moves || self.is_in_comment || is_again;
            self.tags = true;
            let after_tags = text.rfind("\"]").map_or("", |end| &text[end + 2..]);
            if !is_new {
                self.scan_moves(after_tags);
            }
            return is_new.then_some(0);
        }
        if !self.is_in_comment {
            let restarts =
                !self.tags && self.moves && text.starts_with("1.") && !text.starts_with("1..");
            if restarts || self.result && text.starts_with(char::is_alphanumeric) {
                return Some(0);
            }
            if line.starts_with('%') {
                return None;
            }
        }
        self.scan_moves(line)
    }

    fn scan_moves(&mut self, line: &str) -> Option<usize> {
        let mut at = 0;
        while at < line.len() {
            if self.is_in_comment {
                at += memchr::memchr(b'}', &line.as_bytes()[at..])? + 1;
                self.is_in_comment = false;
            }
            let length = memchr::memchr3(b'{', b';', b'[', &line.as_bytes()[at..]);
            let end = length.map_or(line.len(), |length| at + length);
            if let Some(last) = line[at..end].split_ascii_whitespace().next_back() {
                self.moves = true;
                self.result = crate::games::record::Outcome::parse(last).is_some();
            }
            match line.as_bytes().get(end)? {
                b'{' => self.is_in_comment = true,
                b'[' if is_tag(&line[end..]) => return Some(end),
                b'[' => {}
                _ => return None,
            }
            at = end + 1;
        }
        None
    }
}
