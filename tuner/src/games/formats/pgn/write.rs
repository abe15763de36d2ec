//! Writing one game in PGN's export format.

use std::fmt::Write;

use counterweight::chess::{Color, Game, Position, Variant};
use counterweight::input::Result;

use super::{DETAILS, FIELDS, PAIR, START_EVAL, is_in_name, score};
use crate::base::words::printable;
use crate::games::record::{ADJUDICATION, Outcome, Record, TIME};

const LINE_LENGTH: usize = 79;

pub(crate) fn write(record: &Record) -> Result<String> {
    let game = record.replay()?;
    let mut text = tags(record, &game);
    let mut column = LINE_LENGTH;
    let mut put = |word: &str| {
        let fits = column + 1 + word.len() <= LINE_LENGTH;
        column = if fits { column + 1 + word.len() } else { word.len() };
        text.extend([if fits { " " } else { "\n" }, word]);
    };
    let mut needs_number = true;
    for (ply, (position, mv)) in game.plies().enumerate() {
        let san = if mv == Game::PASS { "--".to_owned() } else { position.san(mv) };
        put(&match position.side_to_move() {
            Color::White => format!("{}. {san}", position.move_number()),
            Color::Black if needs_number => format!("{}... {san}", position.move_number()),
            Color::Black => san,
        });
        // `[%eval]` scores the position in which it stands.
        let comment = record.score(ply + 1).map(|it| format!("{{[%eval {}]}}", score::write(it)));
        needs_number = comment.inspect(|it| put(it)).is_some();
    }
    put(record.result.text());
    Ok(text + "\n\n")
}

fn tags(record: &Record, game: &Game) -> String {
    let mut text = String::new();
    let mut tag = |name: &str, value: &str| {
        let value = printable(value).replace('\\', "\\\\").replace('"', "\\\"");
        let _ = writeln!(text, "[{name} \"{value}\"]");
    };
    let pair = (u64::from(record.pair) + 1).to_string();
    let roster = [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", &pair)];
    for (name, unknown) in
        roster.into_iter().chain(["White", "Black", "Result"].map(|it| (it, "?")))
    {
        tag(name, record.tag(name).unwrap_or(unknown));
    }
    if record.tag("Round").is_some_and(|round| round != pair) {
        tag(PAIR, &pair);
    }
    for (name, value) in &record.tags {
        let is_written = |it: &str| it.eq_ignore_ascii_case(name);
        // A log may be anyone's, and a name cannot be escaped.
        let is_name = !name.is_empty() && name.chars().all(is_in_name);
        if is_name && !roster.map(|it| it.0).into_iter().chain(FIELDS).any(is_written) {
            tag(name, value);
        }
    }
    if record.variant == Variant::Chess960 {
        tag("Variant", "Chess960");
    }
    if record.variant == Variant::Chess960 || record.start_fen != Position::start().to_string() {
        tag("SetUp", "1");
        tag("FEN", &record.start_fen);
    }
    let termination = match record.forfeit() {
        Some(TIME) => "time forfeit",
        Some(_) => "rules infraction",
        None if record.termination == ADJUDICATION => ADJUDICATION,
        None if record.result == Outcome::Unknown => "unterminated",
        None => "normal",
    };
    tag("Termination", termination);
    if ![termination, ""].contains(&&record.termination[..]) && game.ending().is_none() {
        tag(DETAILS, &record.termination);
    }
    if let Some(score) = record.score(0) {
        tag(START_EVAL, &score::write(score));
    }
    text
}
