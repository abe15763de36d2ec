//! Magazine games, as CHESSRP3 reads them: a move number, two moves and free text on each line.

use counterweight::chess::{Color, Game, Position, looks_like_move, side_name};
use counterweight::input::{Diagnostic, Line, Lines, Result, plain_punctuation};

use crate::games::record::{MOST_PLIES, Outcome, Record};

/// A file's moves as they are written, not yet tried on a board.
#[derive(Default)]
pub(crate) struct Magazine {
    pub(crate) title: String,
    /// White and Black.
    pub(crate) players: [String; 2],
    pub(crate) moves: Vec<Printed>,
    /// Each with the number of moves before it.
    pub(crate) comments: Vec<(usize, String)>,
    pub(crate) result: Outcome,
    /// The line at which reading had to stop, if there was one.
    pub(crate) fault: Option<Diagnostic>,
    last_number: Option<usize>,
    has_ended: bool,
}

pub(crate) struct Printed {
    pub(crate) text: String,
    file: String,
    line_number: usize,
    line: String,
}

impl Printed {
    pub(crate) fn blame(&self, fault: Diagnostic) -> Diagnostic {
        let start = self.line.find(&self.text).unwrap_or(0);
        fault.at(&self.file, self.line_number, &self.line, start..start + self.text.len())
    }
}

pub(super) fn is_first_move(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().is_some_and(|number| number.parse() == Ok(1))
        && words.next().is_some_and(looks_like_move)
}

impl Magazine {
    pub(crate) fn read(mut lines: Lines<'_>) -> Result<Self> {
        let mut magazine = Self { players: ["?".into(), "?".into()], ..Self::default() };
        while magazine.fault.is_none()
            && let Some(line) = lines.next_line()?
        {
            magazine.fault = magazine.read_line(line).map_err(|fault| line.blame(fault)).err();
        }
        if magazine.moves.is_empty() {
            let empty = || {
                Diagnostic::new(
                    format!("{} holds no move", lines.name()),
                    "write lines like `1 e4 e5`",
                )
            };
            return Err(magazine.fault.unwrap_or_else(empty));
        }
        Ok(magazine)
    }

    fn read_line(&mut self, line: Line<'_>) -> Result<()> {
        let plain = plain_punctuation(line.text);
        match plain.trim() {
            "" => {}
            text if let Some(title) = text.strip_prefix('>') => {
                title.trim().clone_into(&mut self.title)
            }
            text if let Some(comment) = text.strip_prefix('*') => {
                self.name_players(comment);
                self.comment(comment);
            }
            _ if self.has_ended => {
                return Err(Diagnostic::new(
                    "an earlier word that is no move has ended the game",
                    "correct that word; a file holds one game",
                ));
            }
            text => self.read_moves(text, line)?,
        }
        Ok(())
    }

    fn name_players(&mut self, comment: &str) {
        let lower = comment.to_ascii_lowercase();
        let marks = ["white:", "black:"].map(|mark| lower.find(mark));
        for (side, start) in marks.into_iter().enumerate() {
            if let Some(start) = start.filter(|_| self.players[side] == "?") {
                let end = marks[1 - side].filter(|&other| other > start).unwrap_or(comment.len());
                comment[start + 6..end]
                    .trim_matches([' ', '\t', '|', ','])
                    .clone_into(&mut self.players[side]);
            }
        }
    }

    fn comment(&mut self, text: &str) {
        let text = text.trim().trim_end_matches('|').trim();
        if !text.is_empty() {
            self.comments.push((self.moves.len(), text.to_owned()));
        }
    }

    fn read_moves(&mut self, mut rest: &str, line: Line<'_>) -> Result<()> {
        let number = take_word(&mut rest);
        let due = self.moves.len() / 2 + 1;
        match number.trim_end_matches('.').parse::<usize>() {
            Ok(number) if number == due || Some(number) == self.last_number => {
                self.last_number = Some(number)
            }
            Ok(number) => {
                return Err(Diagnostic::new(
                    format!("move {due} is due, not {number}"),
                    "correct the number; a file holds one game",
                ));
            }
            Err(_) => {
                let cure = "begin the line with a move number, or with `*` for a comment";
                return Err(Diagnostic::new(format!("`{number}` is not a move number"), cure));
            }
        }
        if self.moves.len() >= MOST_PLIES {
            return Err(Diagnostic::new(
                format!("the game is over the limit of {MOST_PLIES} plies"),
                "shorten it",
            ));
        }
        for side in Color::ALL {
            let (from_here, word) = (rest, take_word(&mut rest));
            let to_move = Color::ALL[self.moves.len() % 2];
            match word {
                "K" | "k" => {}
                "" if side == Color::Black => {}
                _ if looks_like_move(word) && side == to_move => {
                    let (file, line_number, line) =
                        (line.file.to_owned(), line.number, line.text.to_owned());
                    self.moves.push(Printed { text: word.to_owned(), file, line_number, line });
                }
                _ if looks_like_move(word) => {
                    let cause = format!(
                        "`{word}` stands in {}'s place, but {} is to move",
                        side_name(side),
                        side_name(to_move)
                    );
                    return Err(Diagnostic::new(
                        cause,
                        "add the missing move, or put `K` in its place here",
                    ));
                }
                _ => {
                    let resigns = word
                        .to_lowercase()
                        .starts_with("resign")
                        .then(|| Outcome::won_by(Some(!side)));
                    let result = Outcome::parse(word).or(resigns);
                    if side == Color::White && result.is_none() {
                        return Err(Diagnostic::new(
                            format!("`{word}` is not a move"),
                            "write White's move, or `K` for none",
                        ));
                    }
                    (self.result, self.has_ended, rest) =
                        (result.unwrap_or_default(), true, from_here);
                    break;
                }
            }
        }
        if !self.has_ended {
            self.result = Outcome::parse(rest.trim()).unwrap_or_default();
        }
        self.comment(rest);
        Ok(())
    }

    /// The game up to its first fault, and that fault. A game with one has no result.
    pub(crate) fn strictly(&self) -> (Record, Option<Diagnostic>) {
        let mut game = Game::new(Position::start());
        let illegal = self.moves.iter().find_map(|printed| {
            game.position()
                .parse_move(&printed.text)
                .map(|mv| game.play(mv))
                .map_err(|it| printed.blame(it))
                .err()
        });
        let fault = illegal.or(self.fault.clone());
        let (result, termination) = match game.ending() {
            _ if fault.is_some() => (Outcome::Unknown, "cut short by a fault in its file"),
            Some(ending)
                if ending.winner().is_some()
                    || self.result == Outcome::Unknown && !game.position().has_legal_move() =>
            {
                (Outcome::won_by(ending.winner()), ending.name())
            }
            _ => (self.result, ""),
        };
        let [white, black] = self.players.clone();
        let (scores, termination) = (vec![None; game.moves().len()], termination.to_owned());
        (
            Record {
                white,
                black,
                scores,
                result,
                termination,
                ..Record::of(&game, Default::default())
            },
            fault,
        )
    }
}

/// The next word, passing over marks that stand alone.
fn take_word<'a>(rest: &mut &'a str) -> &'a str {
    let split = |text: &'a str| {
        text.trim_start().split_once(char::is_whitespace).unwrap_or((text.trim_start(), ""))
    };
    let word;
    (word, *rest) = split(rest);
    while let (mark, after) = split(rest)
        && ["e.p.", "e.p", "ep", "e.p.+", "+", "x", "|"].contains(&&mark.to_lowercase()[..])
    {
        *rest = after;
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strictly(text: &str) -> (Record, Option<Diagnostic>) {
        Magazine::read(Lines::new("test", text.as_bytes()).unwrap()).unwrap().strictly()
    }

    #[test]
    fn a_game_is_read_with_its_placeholders_marks_and_free_text() {
        let text = ">A title\n* White: Ann  Black: Bob\n\n 01 e4 K so far\n01 K a6\n2 e5+ d5\n3 ed e.p. cxd6 taken\n4 Nf3 Resigns at once\n";
        let (record, fault) = strictly(text);
        assert_eq!((&record.white[..], &record.black[..], fault), ("Ann", "Bob", None));
        assert_eq!(
            (&record.moves[..], record.result),
            ("e2e4 a7a6 e4e5 d7d5 e5d6 c7d6 g1f3", Outcome::WhiteWins)
        );
    }

    #[test]
    fn what_comes_before_a_fault_is_kept_without_a_result() {
        for (rest, plies, cause) in [
            ("2 Ke3 d6", 2, "cannot be played"),
            ("two Nf3 d6", 2, "move number"),
            ("7 d4 d5", 2, "move 2 is due"),
            ("2 K d6", 2, "White is to move"),
            ("2 Zf3 d6", 2, "not a move"),
        ] {
            let (record, fault) = strictly(&format!("1 e4 e5\n{rest}\n3 a3 1-0\n"));
            let fault = fault.unwrap();
            assert!(fault.line() == Some(2) && fault.cause().contains(cause), "{fault}");
            assert_eq!((record.plies(), record.result), (plies, Outcome::Unknown));
        }
        assert_eq!(strictly("1 e4 e9\n2 d4 d5\n").1.unwrap().line(), Some(2));
    }
}
