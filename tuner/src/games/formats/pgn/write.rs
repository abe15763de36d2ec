//! Writing one game in PGN's export format.

use std::fmt::Write;

use counterweight::chess::{Color, Game, Move, Position, Variant};
use counterweight::input::Result;
use jiff::tz::TimeZone;

use super::{DETAILS, FIELDS, PAIR, START_EVAL, effort, is_in_name, score};
use crate::base::words::printable;
use crate::games::record::{ADJUDICATION, Effort, MOVE_CAP, Outcome, Record, TABLEBASE, TIME};

const LINE_LENGTH: usize = 79;

/// How games are written. The default is our own way.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub(crate) notation: Notation,
    /// Just the moves, and the tags without which they cannot be read.
    pub(crate) is_minimal: bool,
    /// Without `[%eval]` or Black's move numbers, which scripts for other match runners do not expect.
    pub(crate) is_as_runner: bool,
    /// Each move's nodes a second.
    pub(crate) has_speed: bool,
    /// For every game.
    pub(crate) tags: Vec<(String, String)>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum Notation {
    #[default]
    San,
    Uci,
}

pub(crate) fn write(record: &Record) -> Result<String> {
    Layout::default().write(record, None)
}

impl Layout {
    /// The last comment ends with any `ending`, in words.
    pub(crate) fn write(&self, record: &Record, ending: Option<&str>) -> Result<String> {
        let game = record.replay()?;
        let mut text = self.tags(record, &game);
        let mut column = LINE_LENGTH;
        let mut put = |word: &str| {
            let fits = column + 1 + word.len() <= LINE_LENGTH;
            column = if fits { column + 1 + word.len() } else { word.len() };
            text.extend([if fits { " " } else { "\n" }, word]);
        };
        let mut needs_number = true;
        for (ply, (position, mv)) in game.plies().enumerate() {
            let mv = self.notation.write(position, mv, record.variant);
            put(&match position.side_to_move() {
                Color::White => format!("{}. {mv}", position.move_number()),
                Color::Black if needs_number => format!("{}... {mv}", position.move_number()),
                Color::Black => mv,
            });
            let mut comment = self.comment(record, ply, position.side_to_move());
            comment.extend(
                ending.filter(|_| ply + 1 == game.moves().len()).map(|it| format!(", {it}")),
            );
            let has_comment = !comment.is_empty() && !self.is_minimal;
            needs_number = has_comment && !self.is_as_runner;
            if has_comment {
                put(&format!("{{{}}}", comment.trim_start_matches([',', ' '])));
            }
        }
        put(record.result.text());
        Ok(text + "\n\n")
    }

    fn comment(&self, record: &Record, ply: usize, mover: Color) -> String {
        let mut comment = String::new();
        match record.efforts.get(ply) {
            Some(&effort) if effort != Effort::default() => {
                comment = effort::write(effort, record.score(ply).map(|it| it.relative_to(mover)));
                let spent = effort.nodes.zip(effort.milliseconds).filter(|_| self.has_speed);
                let speed =
                    |(nodes, time): (i64, i32)| nodes.saturating_mul(1000) / i64::from(time.max(1));
                comment.extend(spent.map(|it| format!(", nps={}", speed(it))));
            }
            Some(_)
                if record.score(ply).is_none()
                    && record.efforts[..ply].iter().all(|it| *it == Effort::default()) =>
            {
                comment += "book";
            }
            _ => {}
        }
        // `[%eval]` scores the position in which it stands.
        let next = record.score(ply + 1).filter(|_| !self.is_as_runner);
        comment.extend(next.map(|it| format!(" [%eval {}]", score::write(it))));
        comment
    }

    fn tags(&self, record: &Record, game: &Game) -> String {
        let mut text = String::new();
        let mut tag = |name: &str, value: &str| {
            let value = printable(value).replace('\\', "\\\\").replace('"', "\\\"");
            let _ = writeln!(text, "[{name} \"{value}\"]");
        };
        let others = [&self.tags[..], &record.tags, &tags_of_time(record)].concat();
        let value_of = |name: &str| {
            let other = others.iter().find(|it| it.0.eq_ignore_ascii_case(name));
            record.tag(name).or(other.map(|it| &it.1[..]))
        };
        let pair = (u64::from(record.pair) + 1).to_string();
        let roster = [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", &pair)];
        for (name, unknown) in
            roster.into_iter().chain(["White", "Black", "Result"].map(|it| (it, "?")))
        {
            tag(name, value_of(name).unwrap_or(unknown));
        }
        if record.tag("Round").is_some_and(|round| round != pair) {
            tag(PAIR, &pair);
        }
        for (name, value) in others.iter().filter(|_| !self.is_minimal) {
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
        if record.variant == Variant::Chess960 || record.start_fen != Position::start().to_string()
        {
            tag("SetUp", "1");
            tag("FEN", &record.start_fen);
        }
        if self.is_minimal {
            return text;
        }
        let termination = match record.forfeit() {
            Some(TIME) => "time forfeit",
            Some(_) => "rules infraction",
            None if [ADJUDICATION, TABLEBASE, MOVE_CAP].contains(&&record.termination[..]) => {
                ADJUDICATION
            }
            None if record.result == Outcome::Unknown => "unterminated",
            None => "normal",
        };
        tag("Termination", termination);
        if ![termination, ""].contains(&&record.termination[..]) && game.ending().is_none() {
            tag(DETAILS, &record.termination);
        }
        if let Some(score) = record.score(0).filter(|_| !self.is_as_runner) {
            tag(START_EVAL, &score::write(score));
        }
        text
    }
}

impl Notation {
    fn write(self, position: &Position, mv: Move, variant: Variant) -> String {
        match self {
            _ if mv == Game::PASS => "--".to_owned(),
            Self::San => position.san(mv),
            Self::Uci => position.uci(mv, variant).to_string(),
        }
    }
}

/// Those of a game that we played, in this machine's time zone.
fn tags_of_time(record: &Record) -> Vec<(String, String)> {
    let Some(started) = record.started.map(|it| it.to_zoned_datetime(TimeZone::system())) else {
        return Vec::new();
    };
    let mut tags = vec![
        ("Date", started.strftime("%Y.%m.%d").to_string()),
        ("GameStartTime", started.strftime("%Y-%m-%dT%H:%M:%S %z").to_string()),
    ];
    let control = |it: &Option<String>| {
        it.as_deref().map_or("-", |it| it.strip_suffix("+0").unwrap_or(it)).to_owned()
    };
    match record.time_controls.each_ref().map(control) {
        [white, black] if white == black => tags.push(("TimeControl", white)),
        [white, black] => tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]),
    }
    tags.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
