//! Portable Game Notation. A file is split into games on one thread, and they are parsed on all.

mod parse;
mod score;
mod split;
mod write;

use counterweight::chess::{Game, Variant};
use counterweight::input::{Lines, Result};
pub(crate) use parse::parse;
pub(crate) use split::{Splitter, Text};
pub(crate) use write::write;

use crate::games::record::{ADJUDICATION, FORFEIT, Outcome, Record};

/// The tag under which we keep a termination that the standard has no word for.
const DETAILS: &str = "TerminationDetails";

/// A game's main line, with what its file says about it.
pub(crate) struct Annotated {
    pub(crate) tags: Vec<(String, String)>,
    pub(crate) game: Game,
    pub(crate) variant: Variant,
    /// For White, for each move.
    pub(crate) scores: Vec<Option<i16>>,
    /// Each with the number of plies before it.
    pub(crate) comments: Vec<(usize, String)>,
    pub(crate) result: Outcome,
}

/// The games of a text, one by one.
pub(crate) fn games(lines: Lines<'static>) -> impl Iterator<Item = Result<Annotated>> {
    Splitter::new(lines).filter_map(|text| text.and_then(|text| parse(&text)).transpose())
}

/// Whether `line` begins with a tag pair.
pub(super) fn is_tag(line: &str) -> bool {
    let Some(inside) = line.strip_prefix('[') else { return false };
    let after_name = inside
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-+#=:".contains(c));
    after_name.len() < inside.trim_start().len()
        && after_name.trim_start().starts_with(['"', '“', '„'])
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
            result: self.result,
            termination,
            ..Record::of(&self.game, self.variant)
        }
    }

    fn termination(&self) -> String {
        let said = self.tag("Termination").unwrap_or_default().to_lowercase();
        let faults =
            ["time forfeit", "illegal move", "abandoned", "stalled connection", "rules infraction"];
        match self.tag(DETAILS) {
            Some(details) if details.starts_with(FORFEIT) => details.to_owned(),
            _ if said.contains(ADJUDICATION) => ADJUDICATION.to_owned(),
            _ if faults.contains(&&said[..]) => {
                format!("{FORFEIT}{}", said.trim_end_matches(" forfeit"))
            }
            details => match self.game.ending() {
                Some(ending) if Outcome::won_by(ending.winner()) == self.result => {
                    ending.name().to_owned()
                }
                _ if said == "normal" || said == "unterminated" => {
                    details.unwrap_or_default().to_owned()
                }
                _ => said,
            },
        }
    }
}

#[cfg(test)]
mod tests;
