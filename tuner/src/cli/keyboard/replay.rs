//! Stepping forward and back through a game.

use std::io::IsTerminal;

use console::{Key, Term};
use counterweight::Set;
use counterweight::chess::Color;
use counterweight::eval::Breakdown;

use crate::base::words;
use crate::cli::screen;
use crate::games::playback::{Frame, Playback};
use crate::view::board;
use crate::view::terminal;

const KEYS: &str = "→ or n: next   ← or p: back   Home or s: start   End or e: end   q: quit";

pub(crate) struct Viewer {
    pub(crate) playback: Playback,
    /// Those whose evaluation is shown, with their names.
    pub(crate) sets: Vec<(String, Set)>,
}

impl Viewer {
    /// Shows the game from `ply` on, by keys in a terminal, and else by a command on each line.
    /// Without any commands it shows the whole game at once.
    pub(crate) fn browse(&self, ply: Option<usize>) {
        let (term, last) = (Term::stdout(), self.playback.frames.len() - 1);
        let mut at = ply.unwrap_or(0).min(last);
        if term.is_term() && std::io::stdin().is_terminal() {
            loop {
                let _ = term.clear_screen();
                let (frame, (rows, columns)) = (self.frame(at), term.size());
                let lines = frame.lines().take(usize::from(rows).saturating_sub(2)).chain([KEYS]);
                screen::print(
                    &lines
                        .map(|line| console::truncate_str(line, columns.into(), "") + "\n")
                        .collect::<String>(),
                );
                let command = match term.read_key() {
                    Ok(Key::ArrowRight | Key::ArrowDown | Key::Enter | Key::Char(' ')) => 'n',
                    Ok(Key::ArrowLeft | Key::ArrowUp | Key::Backspace) => 'p',
                    Ok(Key::Home) => 's',
                    Ok(Key::End) => 'e',
                    Ok(Key::Char('q') | Key::Escape | Key::CtrlC) | Err(_) => return,
                    Ok(Key::Char(letter)) => letter,
                    Ok(_) => continue,
                };
                at = step(at, last, &command.to_string()).unwrap_or(at);
            }
        }
        let typed = (ply.is_none() && !std::io::stdin().is_terminal())
            .then(|| std::io::stdin().lines().map_while(Result::ok));
        let mut commands =
            typed.into_iter().flatten().map(|line| line.trim().to_lowercase()).peekable();
        if ply.is_none() && commands.peek().is_none() {
            return screen::print(&format!("{}\n{}", self.score_sheet(), self.frame(last)));
        }
        screen::print(&self.frame(at));
        for command in commands.take_while(|command| !["q", "quit"].contains(&&command[..])) {
            match step(at, last, &command) {
                Some(next) => {
                    at = next;
                    screen::print(&format!("\n{}", self.frame(at)));
                }
                None => screen::print("Type n, p, s, e, q or the number of a ply."),
            }
        }
    }

    fn frame(&self, ply: usize) -> String {
        let (playback, frame) = (&self.playback, &self.playback.frames[ply]);
        let ([white, black], last) = (&playback.players, playback.frames.len() - 1);
        let mut text = terminal::heading(
            format!("{white} - {black}  {}  {}", playback.result.text(), playback.title).trim(),
        );
        let squares = frame.mv.map(|mv| format!(" ({}-{})", mv.from, mv.to)).unwrap_or_default();
        let score = frame.score.map(|score| format!(", scored {score}")).unwrap_or_default();
        text +=
            &format!("Ply {ply} of {last}: {}{squares}{score}\n", words::printable(&frame.label));
        text += &self.remarks(ply);
        // The tables share what is left of the screen, so that the board never scrolls off it.
        let height = Term::stdout().size_checked().map_or(usize::MAX, |(rows, _)| rows.into());
        let most_rows = (height.saturating_sub(text.lines().count() + 4) / self.sets.len())
            .saturating_sub(2)
            .max(3);
        let table = |(name, set): &(String, Set)| match frame.board.position() {
            Some(position) => {
                board::breakdown_table(name, &Breakdown::new(set, &position), most_rows)
            }
            None => format!("{name} cannot score this board.\n"),
        };
        let board = board::diagram(&frame.board, frame.marked(), Color::White);
        text + "\n" + &board::side_by_side(&board, &self.sets.iter().map(table).collect::<String>())
    }

    fn remarks(&self, ply: usize) -> String {
        let frame = &self.playback.frames[ply];
        let flag = |label: &str, fault: &counterweight::input::Diagnostic| {
            terminal::item(label, &format!("line {}: {}", fault.line().unwrap_or(0), fault.cause()))
        };
        let stopped = self.playback.fault.iter().filter(|_| ply + 1 == self.playback.frames.len());
        let flags = frame
            .fault
            .iter()
            .map(|it| flag("Illegal", it))
            .chain(stopped.map(|it| flag("Stopped at", it)));
        let comments = (!frame.comments.is_empty())
            .then(|| terminal::item("Comment", &frame.comments.join(" ")));
        flags.chain(comments).collect()
    }

    /// Every move, with what was said about it.
    fn score_sheet(&self) -> String {
        let line = |(ply, frame): (usize, &Frame)| {
            let score = frame.score.map(|score| format!("  {score}")).unwrap_or_default();
            format!("{}{score}\n{}", words::printable(&frame.label), self.remarks(ply))
        };
        self.playback.frames.iter().enumerate().map(line).collect()
    }
}

fn step(at: usize, last: usize, command: &str) -> Option<usize> {
    Some(last.min(match command {
        "" | "n" | "next" | "f" | "forward" => at + 1,
        "p" | "prev" | "b" | "back" => at.saturating_sub(1),
        "s" | "start" => 0,
        "e" | "end" => last,
        ply => ply.parse().ok()?,
    }))
}
