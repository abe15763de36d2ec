//! Portable Game Notation. A file is split into games on one thread, and they are parsed on all.

mod effort;
mod parse;
mod score;
mod split;
mod termination;
mod write;

use counterweight::chess::{Game, Variant};
use counterweight::input::{Diagnostic, Lines, Result};
pub(crate) use parse::parse;
pub(crate) use split::{Splitter, Text};
pub(crate) use write::{Layout, Notation, write};

use crate::base::words::{plural, printable};
use crate::games::record::{Effort, Outcome, Record};
use crate::games::scores::Conventions;

/// The tag under which we keep a termination that the standard has no word for.
const DETAILS: &str = "TerminationDetails";
/// The tag for the score of the first position. After a comment there, pgn-extract would put a blank
/// line, at which python-chess ends the game.
const START_EVAL: &str = "StartEval";
/// The tag for the number of a game's pair, if `Round` says something else.
const PAIR: &str = "Pair";
/// A log keeps no more of one game.
const MOST_TAGS: usize = 200;
/// The tags that a record's own fields stand for.
const FIELDS: [&str; 10] = [
    "White",
    "Black",
    "Result",
    "FEN",
    "SetUp",
    "Variant",
    "Termination",
    DETAILS,
    START_EVAL,
    PAIR,
];

/// A game's main line, with what its file says about it.
pub(crate) struct Annotated {
    pub(crate) tags: Vec<(String, String)>,
    pub(crate) game: Game,
    pub(crate) variant: Variant,
    /// For White, for the position before each move.
    pub(crate) scores: Vec<Option<i16>>,
    /// For each move, or for none.
    efforts: Vec<Effort>,
    /// Each with the number of plies before it.
    pub(crate) comments: Vec<(usize, String)>,
    pub(crate) result: Outcome,
    pub(crate) unscored: Unscored,
    /// What had to be mended in its FEN.
    pub(crate) warning: Option<Diagnostic>,
}

/// Comments on moves that hold no score that we know. Those of book moves, clocks and the
/// ending do not count.
#[derive(Default)]
pub(crate) struct Unscored {
    pub(crate) count: u64,
    first: Option<String>,
}

impl Unscored {
    fn note(&mut self, comment: &str) {
        self.count += 1;
        self.first.get_or_insert_with(|| format!("{:.40}", printable(comment)));
    }

    pub(crate) fn add(&mut self, later: Self) {
        self.count += later.count;
        self.first = self.first.take().or(later.first);
    }

    pub(crate) fn describe(&self) -> Option<String> {
        let (comments, first) = (plural(self.count, "comment"), self.first.as_ref()?);
        Some(format!("{comments} with no score that we know, such as {{{first}}}"))
    }
}

/// The games of a text, one by one.
pub(crate) fn games(lines: Lines<'static>) -> impl Iterator<Item = Result<Annotated>> {
    Splitter::new(lines)
        .filter_map(|text| text.and_then(|text| parse(&text, Conventions::default())).transpose())
}

/// Whether `line` begins with a tag pair.
pub(super) fn is_tag(line: &str) -> bool {
    let Some(inside) = line.strip_prefix('[') else { return false };
    let after_name = inside.trim_start().trim_start_matches(is_in_name);
    after_name.len() < inside.trim_start().len()
        && after_name.trim_start().starts_with(['"', '“', '„'])
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_-+#=:".contains(letter)
}

impl Annotated {
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    /// What the game has in common with the other of its pair, if the file shows that it has one:
    /// the same players, and the same start, book moves or round.
    pub(crate) fn opening_id(&self, record: &Record) -> Option<String> {
        let book_plies = self
            .comments
            .iter()
            .rfind(|comment| comment.1.starts_with("book"))
            .map_or(0, |it| it.0);
        let opening = match self.tag("Round").filter(|round| !["", "?", "-"].contains(round)) {
            _ if let Some(pair) = self.tag(PAIR) => pair.to_owned(),
            _ if self.tag("FEN").is_some() || book_plies > 0 => {
                record.moves.split(' ').take(book_plies).chain([&record.start_fen[..]]).collect()
            }
            round => round?.to_owned(),
        };
        let (a, b) = (&record.white, &record.black);
        Some(format!("{}\n{}\n{opening}", a.min(b), a.max(b)))
    }

    pub(crate) fn to_record(&self) -> Record {
        let [white, black] =
            ["White", "Black"].map(|side| self.tag(side).unwrap_or("?").trim().to_owned());
        let (scores, termination) = (self.scores.clone(), self.termination());
        Record {
            white,
            black,
            scores,
            efforts: self.efforts.clone(),
            result: self.result,
            termination,
            tags: self.kept_tags(),
            ..Record::of(&self.game, self.variant)
        }
    }

    /// The first of each name, unless it says only that its value is not known.
    fn kept_tags(&self) -> Vec<(String, String)> {
        let mut kept: Vec<(String, String)> = Vec::new();
        for (name, value) in self.tags.iter().take(MOST_TAGS) {
            let is_new = |known: &str| !known.eq_ignore_ascii_case(name);
            if FIELDS.into_iter().chain(kept.iter().map(|tag| &tag.0[..])).all(is_new)
                && value.contains(|c| !"?.- ".contains(c))
            {
                kept.push((name.clone(), value.clone()));
            }
        }
        kept
    }
}

#[cfg(test)]
mod tests;
