//! Reading one game.

use counterweight::chess::{Game, Position, Variant, looks_like_move};
use counterweight::input::{Diagnostic, Result, plain_punctuation};

use super::score::{self, Comment, Remark};
use super::split::{LONGEST_GAME, Text};
use super::termination::tells_ending;
use super::{Annotated, START_EVAL, Unscored, effort, is_tag};
use crate::games::record::{Effort, MOST_PLIES, Outcome};
use crate::games::scores::{Conventions, Timing};

/// The game in `text`. There is none in text that has neither tags nor moves, such as a title.
/// `named` overrules the styles of its scores.
pub(crate) fn parse(text: &Text, mut named: Conventions) -> Result<Option<Annotated>> {
    if text.text.len() > LONGEST_GAME {
        return Err(text.blame(
            0,
            0,
            Diagnostic::new("this game is over the limit of 4 MiB", "look for a missing `}`"),
        ));
    }
    let mut reader = Reader { text, rest: &text.text, comments: Vec::new() };
    let mut annotated = Annotated {
        tags: Vec::new(),
        game: Game::new(Position::start()),
        variant: Variant::Standard,
        scores: Vec::new(),
        efforts: Vec::new(),
        comments: Vec::new(),
        result: Outcome::Unknown,
        unscored: Unscored::default(),
        warning: None,
    };
    reader.read_tags(&mut annotated)?;
    let is_prose = |word: &str| !word.starts_with("1.") && !looks_like_move(word);
    if annotated.tags.is_empty() && reader.rest.split_whitespace().next().is_none_or(is_prose) {
        let hides_game = reader
            .rest
            .split_whitespace()
            .filter(|word| looks_like_move(word.rsplit('.').next().unwrap_or(word)))
            .count()
            >= 4;
        if !hides_game {
            return Ok(None);
        }
    }
    reader.read_moves(&mut annotated)?;
    let remarks = annotated.take_comments(&reader.comments);
    if named.timing.is_none() && annotated.is_from_release_1(&remarks, &text.text) {
        named.timing = Some(Timing::Before);
    }
    annotated.scores = score::place(&remarks, &annotated.game, named);
    Ok(Some(annotated))
}

struct Reader<'a> {
    text: &'a Text,
    rest: &'a str,
    /// Those of the main line, each with the number of plies before it.
    comments: Vec<(usize, &'a str)>,
}

impl<'a> Reader<'a> {
    /// Places `fault` on `part`, which is a slice of the text.
    fn blame(&self, part: &str, fault: Diagnostic) -> Diagnostic {
        self.text.blame(part.as_ptr().addr() - self.text.text.as_ptr().addr(), part.len(), fault)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn rest_of_line(&self) -> &'a str {
        &self.rest[..self.rest.find('\n').unwrap_or(self.rest.len())]
    }

    /// Takes any space and comments. Those of the main line come with its `plies` so far.
    fn read_comments(&mut self, plies: Option<usize>) -> Result<()> {
        loop {
            self.rest = self.rest.trim_ascii_start().trim_start();
            let comment = match self.rest.as_bytes().first() {
                Some(b'{') => {
                    let unclosed = || {
                        self.blame(
                            &self.rest[..1],
                            Diagnostic::new("this comment never ends", "close it with `}`"),
                        )
                    };
                    let comment = self
                        .take(memchr::memchr(b'}', self.rest.as_bytes()).ok_or_else(unclosed)? + 1);
                    &comment[1..comment.len() - 1]
                }
                Some(b';') => &self.take(self.rest_of_line().len())[1..],
                Some(b'%') => {
                    self.take(self.rest_of_line().len());
                    continue;
                }
                _ => return Ok(()),
            };
            self.comments.extend(plies.map(|plies| (plies, comment.trim())));
        }
    }

    fn read_tags(&mut self, annotated: &mut Annotated) -> Result<()> {
        loop {
            self.read_comments(Some(0))?;
            if !self.rest.starts_with('[') {
                return Ok(());
            }
            let line = self.rest_of_line();
            let malformed =
                || Diagnostic::new("this tag is malformed", "write it as [Name \"value\"]");
            let (length, name, value) =
                split_tag(line).ok_or_else(|| self.blame(line, malformed()))?;
            let tag = self.take(length);
            annotated.apply_tag(name, &value).map_err(|fault| self.blame(tag, fault))?;
            annotated.warning = annotated.warning.take().map(|it| self.blame(tag, it));
            annotated.tags.push((name.to_owned(), value));
        }
    }

    fn read_moves(&mut self, annotated: &mut Annotated) -> Result<()> {
        let (mut variations, mut has_ended) = (Vec::new(), false);
        loop {
            self.read_comments(variations.is_empty().then(|| annotated.game.moves().len()))?;
            let word = match self.rest.as_bytes().first() {
                None => break,
                Some(b'(' | b')') => self.take(1),
                Some(_) => self.take(word_length(self.rest)),
            };
            let refuse =
                |cause: &str, cure: &str| Err(self.blame(word, Diagnostic::new(cause, cure)));
            match word {
                "(" => variations.push(word),
                ")" if variations.pop().is_none() => {
                    return refuse("this closes no variation", "remove it");
                }
                _ if word == ")" || word.starts_with('$') || !variations.is_empty() => {}
                _ if has_ended => {
                    return refuse(
                        "the game goes on after its result",
                        "begin each game on a new line",
                    );
                }
                _ => {
                    has_ended = annotated
                        .apply_word(&plain_punctuation(word))
                        .map_err(|fault| self.blame(word, fault))?
                }
            }
        }
        let mated = annotated
            .game
            .ending()
            .and_then(|ending| ending.winner())
            .map(|winner| Outcome::won_by(Some(winner)));
        if mated.is_some_and(|outcome| ![outcome, Outcome::Unknown].contains(&annotated.result)) {
            let cause = format!(
                "the game ends in mate, which its result {} contradicts",
                annotated.result.text()
            );
            let last_line = self.text.text.trim_end().lines().next_back().unwrap_or(self.rest);
            return Err(self.blame(last_line, Diagnostic::new(cause, "correct the result")));
        }
        let unclosed = |open: &&str| {
            self.blame(open, Diagnostic::new("this variation never ends", "close it with `)`"))
        };
        variations.first().map(unclosed).map_or(Ok(()), Err)
    }
}

fn word_length(text: &str) -> usize {
    // Most words are nothing but these, which need no decoding.
    let plain = text
        .bytes()
        .position(|byte| !byte.is_ascii_alphanumeric() && byte != b'.')
        .unwrap_or(text.len());
    let is_end = |&(at, c): &(usize, char)| {
        plain + at > 0 && (c.is_whitespace() || matches!(c, '{' | '(' | ')' | ';' | '$'))
    };
    text[plain..].char_indices().find(is_end).map_or(text.len(), |(at, _)| plain + at)
}

/// The length, name and value of the tag that `line` begins with.
fn split_tag(line: &str) -> Option<(usize, &str, String)> {
    let is_quote = |c: char| matches!(c, '"' | '“' | '”' | '„');
    let (name, rest) = line[1..].split_once(is_quote).filter(|_| is_tag(line))?;
    // Writers forget to escape, so the value ends at a quote that the bracket and no more text follow.
    let closing = |(at, quote): (usize, &str)| {
        let after = rest[at + quote.len()..].trim_start().strip_prefix(']')?;
        let is_escaped =
            rest[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        (!is_escaped || !after.contains(is_quote)).then_some((at, line.len() - after.len()))
    };
    let (end, length) = rest.match_indices(is_quote).find_map(closing)?;
    let (mut value, mut letters) = (String::with_capacity(end), rest[..end].chars().peekable());
    while let Some(letter) = letters.next() {
        value.push(
            letters.next_if(|next| letter == '\\' && matches!(next, '\\' | '"')).unwrap_or(letter),
        );
    }
    Some((length, name.trim(), value))
}

impl Annotated {
    fn apply_tag(&mut self, name: &str, value: &str) -> Result<()> {
        if name.eq_ignore_ascii_case("FEN") && !value.trim().is_empty() {
            self.game = Game::new(Position::parse_leniently(value, &mut self.warning)?);
            if self.game.start().variant() == Variant::Chess960 {
                self.variant = Variant::Chess960;
            }
        } else if name.eq_ignore_ascii_case("Result") {
            self.result = Outcome::parse(plain_punctuation(value).trim()).unwrap_or_default();
        } else if name.eq_ignore_ascii_case("Variant") {
            let variant = value.to_lowercase();
            if variant.contains("960") || variant.starts_with("fische") || variant == "frc" {
                self.variant = Variant::Chess960;
            } else if !["", "standard", "normal", "chess", "classical", "from position"]
                .contains(&variant.trim())
            {
                return Err(Diagnostic::new(
                    format!("{value} is not chess"),
                    "only chess and Chess960 are read",
                ));
            }
        }
        Ok(())
    }

    /// Returns the scores in `comments`, each with the plies before it, and keeps those that say more.
    fn take_comments(&mut self, comments: &[(usize, &str)]) -> Vec<(usize, Remark)> {
        let (mut remarks, length) = (Vec::with_capacity(comments.len()), self.game.moves().len());
        let of_start = self.tag(START_EVAL).map(|it| score::in_command(&plain_punctuation(it)));
        if let Some(Comment::Score(remark)) = of_start {
            remarks.push((0, remark));
        }
        let read = score::read_all(comments.iter().map(|it| it.1), length);
        for (&(plies, text), comment) in comments.iter().zip(read) {
            match comment {
                Comment::Score(remark) => remarks.push((plies, remark)),
                _ if plies == length && tells_ending(text) => {}
                Comment::Unknown if plies > 0 || score::is_profile(text) => {
                    self.unscored.note(text)
                }
                _ => {}
            }
            let is_only_eval = text.starts_with("[%eval")
                && text.bytes().position(|it| it == b']') == Some(text.len() - 1);
            let effort = if is_only_eval || plies == 0 { None } else { effort::read(text) };
            if let Some(effort) = effort {
                self.efforts.resize(length, Effort::default());
                self.efforts[plies - 1] = effort;
            }
            // Our own comments hold nothing more.
            let is_ours = effort.is_some() && text.ends_with(']') && text.contains("[%eval");
            if !is_only_eval && !is_ours {
                self.comments.push((plies, text.to_owned()));
            }
        }
        remarks
    }

    /// Release 1 wrote `[%eval]` for the position before the move, so its last move has one too.
    fn is_from_release_1(&self, remarks: &[(usize, Remark)], text: &str) -> bool {
        let roster = self.tags.iter().map(|tag| &tag.1[..]).take(3);
        remarks.last().is_some_and(|it| it.0 == self.game.moves().len() && it.1.is_analysis())
            && roster.eq(["?", "?", "????.??.??"])
            && self.tag("Round").is_some_and(|round| round.parse::<u64>().is_ok())
            && self.tag("Termination").is_some()
            && text.contains("{[%eval")
    }

    /// Takes a word of the main line, and says whether it was the result.
    fn apply_word(&mut self, word: &str) -> Result<bool> {
        if word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && word != "0000" {
            return Ok(false);
        }
        if let Some(result) = Outcome::parse(word.trim_end_matches(['.', ','])) {
            if result != self.result && ![result, self.result].contains(&Outcome::Unknown) {
                let cause = format!(
                    "the game ends in {word}, but its Result tag says {}",
                    self.result.text()
                );
                return Err(Diagnostic::new(cause, "correct one of them"));
            }
            self.result = if result == Outcome::Unknown { self.result } else { result };
            return Ok(true);
        }
        let numberless = if word.starts_with("0-0") {
            word
        } else {
            word.trim_start_matches(|c: char| c.is_ascii_digit())
        };
        let text = numberless.trim_start_matches(['.', '…']);
        if self.game.moves().len() >= MOST_PLIES {
            return Err(Diagnostic::new(
                format!("the game is over the limit of {MOST_PLIES} plies"),
                "shorten it",
            ));
        }
        if matches!(text, "--" | "Z0" | "@@@@") || word == "0000" {
            if !self.game.pass() {
                return Err(Diagnostic::new(
                    "a null move cannot answer a check",
                    "correct the move",
                ));
            }
        } else if text.contains(char::is_alphabetic) && !matches!(text, "e.p." | "ep" | "N")
            || text.starts_with('0')
        {
            self.game.play(self.game.position().parse_move(text)?);
        } else if text.chars().all(|c| "!?+-=/#~±∓∞⩲⩱Nep.,'\"".contains(c)) {
            return Ok(false);
        } else {
            return Err(Diagnostic::new(format!("`{word}` is not a move"), "put remarks in { }"));
        }
        Ok(false)
    }
}
