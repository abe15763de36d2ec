//! The layout of a text file of labelled positions, and reading its lines by that.

use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Result, plain_punctuation};

use super::header::{self, Cells, Header};
use super::tail::{Form, Tail};
use super::{Labelled, Scale, identity, value};
use crate::base::input::says_nothing;
use crate::base::notation::Notation;
use crate::games::formats::csv::Splitter;
use crate::games::formats::epd;
use crate::games::scores::Conventions;
use crate::games::scores::View::{Mover, White};

/// The lines from which a file's layout is told.
const LINES_TO_DETECT: usize = 2000;
/// Those that may come before a header.
const MOST_TITLE_LINES: usize = 10;

/// What one line cannot tell of its file.
pub(crate) struct Layout {
    header: Option<Header>,
    scale: Scale,
    /// Of the scores.
    notation: Notation,
    /// Whether blank lines stand between games, as pgn-extract writes them.
    pub(super) has_paragraphs: bool,
    /// Whether it is Stockfish's format, in which a record has several lines.
    pub(super) is_plain: bool,
}

impl Layout {
    /// From a file's numbered `lines`, of which it reads as many as it needs.
    pub(crate) fn detect(lines: impl Iterator<Item = (usize, String)>) -> Result<Self> {
        let mut lines = lines.map(|(number, line)| (number, plain_punctuation(&line).into_owned()));
        let first: Vec<_> = lines.by_ref().take(LINES_TO_DETECT).collect();
        let top = || first.iter().take(MOST_TITLE_LINES).map(|line| &line.1);
        let layout = Self {
            header: top().find_map(|line| Header::read(line).transpose()).transpose()?,
            scale: Scale::Points,
            notation: Notation::default(),
            has_paragraphs: has_paragraphs(&first),
            is_plain: top().any(|line| super::PlainRecord::begins(line)),
        };
        let mut parser = layout.parser(Conventions::default());
        let mut labels = |(_, line): (usize, String)| {
            let tail = parser.split(&line).ok()?.tail;
            Some((tail.result.to_owned(), tail.score.map(String::from), tail.form))
        };
        let sample: Vec<_> = first.into_iter().filter_map(&mut labels).collect();
        let results: Vec<&str> = sample.iter().map(|it| &it.0[..]).collect();
        let scores: Vec<&str> = sample.iter().filter_map(|it| it.1.as_deref()).collect();
        let later = lines.take_while(|_| !sample.is_empty()).filter_map(labels).map(|it| it.0);
        let mut has_two = false;
        let all = results.iter().map(|&it| it.to_owned()).chain(later);
        let scale = Scale::of(all.inspect(|it| has_two |= it == "2"));
        // A file from c-chess-cli may have few wins in it, and a short one none.
        let is_c_chess = sample.iter().all(|it| it.2 == Form::Commas && !it.0.contains('.'))
            && (has_two || sample.len() < 20);
        let scale = scale.unwrap_or(if is_c_chess { Scale::HalfPoints } else { Scale::Points });
        Ok(Self { scale, notation: Notation::of(&scores, &results), ..layout })
    }

    /// About a column that is not read, but may be meant to be.
    pub(crate) fn warning(&self) -> Option<Diagnostic> {
        header::overlooked(&self.header.as_ref()?.titles)
    }

    pub(crate) fn has_games(&self) -> bool {
        self.has_paragraphs || self.header.as_ref().is_some_and(|header| header.game.is_some())
    }

    /// Whether `line` is neither blank, nor a comment, nor the header. Other titles are an error,
    /// since the rows below them would be misread.
    pub(super) fn is_row(&self, line: &str) -> Result<bool> {
        let Some(header) = &self.header else { return Ok(!says_nothing(line)) };
        if says_nothing(line) {
            let is_mate =
                |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
            return Ok(header.score == Some(0)
                && line.strip_prefix('#').is_some_and(is_mate)
                && line.contains('/'));
        }
        if header.line == plain_punctuation(line) {
            return Ok(false);
        }
        match (!line.contains('/')).then(|| Header::read(line)) {
            Some(Ok(Some(other))) if other.titles != header.titles => Err(Diagnostic::new(
                "these titles differ from the first",
                "give the files separately",
            )),
            _ => Ok(true),
        }
    }

    pub(crate) fn parser(&self, named: Conventions) -> Parser<'_> {
        let csv = self.header.as_ref().map(|header| (header, header.splitter()));
        Parser { csv, layout: self, named }
    }
}

/// Each paragraph must name one game in `c0`. Those names cannot serve as ids, since all the games of
/// a match may have the same.
fn has_paragraphs(lines: &[(usize, String)]) -> bool {
    let game =
        |line: &str| epd::operand(Position::parse_prefix(line).ok()?.1, "c0").map(String::from);
    let paragraphs = || lines.chunk_by(|a, b| a.0 + 1 == b.0);
    let is_one_game = |lines: &[(usize, String)]| {
        let mut games = lines.iter().filter_map(|line| game(&line.1));
        games.next().is_some_and(|first| games.all(|it| it == first))
    };
    (2..=lines.len() / 4).contains(&paragraphs().count()) && paragraphs().all(is_one_game)
}

/// Reads lines of one layout. It holds buffers, so make one for each batch and not for each line.
pub(crate) struct Parser<'a> {
    csv: Option<(&'a Header, Splitter)>,
    layout: &'a Layout,
    named: Conventions,
}

struct Split<'a> {
    position: Position,
    warning: Option<Diagnostic>,
    tail: Tail<'a>,
    game: Option<&'a str>,
}

impl Parser<'_> {
    /// There is none for a position of a game that EPD says was not finished.
    pub(crate) fn parse(&mut self, line: &str) -> Result<Option<Labelled>> {
        let (line, &Layout { scale, notation, .. }, named) =
            (plain_punctuation(line), self.layout, self.named);
        let Split { position, warning, tail, game } = self.split(&line)?;
        let views = match tail.form {
            Form::Commas if scale == Scale::HalfPoints => [Mover, Mover],
            Form::MoversScore if tail.result == "*" => return Ok(None),
            Form::MoversScore => [White, Mover],
            _ => [White, White],
        };
        let result = value::result(tail.result, scale)?;
        let score = tail.score.map(|it| value::score_in(notation, named, it)).transpose()?;
        Ok(Some(Labelled { position, result, score, game: game.map(identity), views, warning }))
    }

    fn split<'a>(&'a mut self, line: &'a str) -> Result<Split<'a>> {
        let Some((header, splitter)) = &mut self.csv else { return split_after_fen(line) };
        let (Cells { fen, result, score, game }, mut warning) =
            (header.cells(splitter, line)?, None);
        let position = Position::parse_leniently(fen, &mut warning)?;
        Ok(Split { position, warning, tail: Tail { result, score, form: Form::Usual }, game })
    }
}

/// Without a header, only the FEN's own grammar tells where it ends.
fn split_after_fen(line: &str) -> Result<Split<'_>> {
    let mut warning = None;
    let (position, rest) = Position::parse_prefix_leniently(line, &mut warning)?;
    let fen = line.trim_end().strip_suffix(rest).unwrap_or_default();
    let tail = Tail::read(fen, rest).ok_or_else(|| {
        let cause = if rest.is_empty() {
            "the result is missing".into()
        } else {
            format!("no result can be told from `{rest}`")
        };
        Diagnostic::new(cause, "end the line with White's result: [1.0], [0.5] or [0.0]")
    })?;
    Ok(Split { position, warning, tail, game: None })
}
