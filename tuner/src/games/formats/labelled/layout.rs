//! Finding the result and the score on a line.

use arrayvec::ArrayVec;
use counterweight::Score;
use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Result, plain_punctuation};

use super::View::{Mover, White};
use super::header::{Cells, Header};
use super::{Labelled, identity};
use crate::games::formats::csv::Splitter;
use crate::games::record::Outcome;

/// What a file means by a result that is a bare number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// From 0 to 1.
    Points,
    /// 0, 1 and 2.
    HalfPoints,
    /// -1, 0 and 1.
    Signs,
}

impl Scale {
    /// The scale of a file with these `results`.
    pub(crate) fn of(results: &[String]) -> Self {
        let results: Vec<&str> =
            results.iter().map(|result| result.trim_end_matches(".0")).collect();
        let most_are = |allowed: [&str; 3]| {
            results.iter().filter(|it| allowed.contains(it)).count() * 10 > results.len() * 9
        };
        // One stray number must not change the meaning of all the others.
        let some_are =
            |mark: &str| results.iter().filter(|&&it| it == mark).count() * 50 > results.len();
        match () {
            () if some_are("-1") && most_are(["-1", "0", "1"]) => Self::Signs,
            () if some_are("2") && most_are(["0", "1", "2"]) => Self::HalfPoints,
            () => Self::Points,
        }
    }

    /// The points from 0 to 1 that `number` stands for, if it is a result on this scale.
    pub(super) fn points(self, number: f64) -> Option<f32> {
        let points = match self {
            Self::Points => number,
            _ if number.fract() != 0.0 => return None,
            Self::HalfPoints => number / 2.0,
            Self::Signs => (number + 1.0) / 2.0,
        };
        (0.0..=1.0).contains(&points).then_some(points as f32)
    }
}

/// What one line cannot tell of its file.
pub(crate) struct Layout {
    header: Option<Header>,
    scale: Scale,
}

/// What follows a FEN.
struct Tail<'a> {
    result: &'a str,
    score: Option<&'a str>,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Usual,
    /// `F6 1.0 -120`, where the score is the mover's.
    Stash,
    /// `F6,-120,0`, where both are the mover's if the results are half points.
    Commas,
}

impl Layout {
    /// From the first lines of a file.
    pub(crate) fn detect(lines: &[&str]) -> Result<Self> {
        let lines: Vec<_> = lines.iter().map(|line| plain_punctuation(line)).collect();
        let header =
            lines.iter().take(5).find_map(|line| Header::read(line).transpose()).transpose()?;
        let mut layout = Self { header, scale: Scale::Points };
        let mut parser = layout.parser();
        let (results, forms): (Vec<String>, Vec<Form>) = lines
            .iter()
            .filter_map(|line| {
                parser.split(line).ok().map(|(_, tail, _)| (tail.result.to_owned(), tail.form))
            })
            .unzip();
        // A short file from c-chess-cli may have no win in it.
        let is_short_c_chess = (1..20).contains(&results.len())
            && forms.iter().all(|&form| form == Form::Commas)
            && results.iter().all(|result| ["0", "1", "2"].contains(&&result[..]));
        layout.scale = if is_short_c_chess { Scale::HalfPoints } else { Scale::of(&results) };
        Ok(layout)
    }

    pub(crate) fn has_games(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header.game.is_some())
    }

    pub(crate) fn is_header(&self, line: &str) -> bool {
        self.header.as_ref().is_some_and(|header| header.line == plain_punctuation(line))
    }

    pub(crate) fn parser(&self) -> Parser<'_> {
        let csv = self.header.as_ref().map(|header| (header, header.splitter()));
        Parser { csv, scale: self.scale }
    }
}

/// Reads lines of one layout. It holds buffers, so make one for each batch and not for each line.
pub(crate) struct Parser<'a> {
    csv: Option<(&'a Header, Splitter)>,
    scale: Scale,
}

impl Parser<'_> {
    pub(crate) fn parse(&mut self, line: &str) -> Result<Labelled> {
        let (line, scale) = (plain_punctuation(line), self.scale);
        let (position, tail, game) = self.split(&line)?;
        let views = match tail.form {
            Form::Commas if scale == Scale::HalfPoints => [Mover, Mover],
            Form::Stash => [White, Mover],
            _ => [White, White],
        };
        let (result, score) = (result(tail.result, scale)?, tail.score.map(score).transpose()?);
        Ok(Labelled { position, result, score, game: game.map(identity), views })
    }

    /// The position, its labels and the id of its game.
    fn split<'a>(&'a mut self, line: &'a str) -> Result<(Position, Tail<'a>, Option<&'a str>)> {
        let Some((header, splitter)) = &mut self.csv else {
            return split_after_fen(line).map(|(position, tail)| (position, tail, None));
        };
        let Cells { fen, result, score, game } = header.cells(splitter, line)?;
        Ok((fen.parse()?, Tail { result, score, form: Form::Usual }, game))
    }
}

/// Without a header, only the FEN's own grammar tells where it ends.
fn split_after_fen(line: &str) -> Result<(Position, Tail<'_>)> {
    let (position, rest) = Position::parse_prefix(line.trim_start().trim_start_matches('"'))?;
    let tail = tail(rest).ok_or_else(|| {
        let cause = if rest.is_empty() {
            "the result is missing".into()
        } else {
            format!("no result can be told from `{rest}`")
        };
        Diagnostic::new(cause, "end the line with White's result: [1.0], [0.5] or [0.0]")
    })?;
    Ok((position, tail))
}

fn tail(rest: &str) -> Option<Tail<'_>> {
    let is_padding = |c: char| c.is_ascii_whitespace() || matches!(c, ';' | ',' | '|' | '"');
    let usual = |result, score| Some(Tail { result, score, form: Form::Usual });
    if let Some((_, inside)) = rest.split_once('[') {
        let (result, after) = inside.split_once(']')?;
        return usual(
            result.trim(),
            Some(after.trim_matches(is_padding)).filter(|it| score(it).is_ok()),
        );
    }
    if let Some(result) = rest.split(';').find_map(|operation| {
        operation.trim().strip_prefix("c9").or(operation.trim().strip_prefix("C9"))
    }) {
        return usual(result.trim_matches(is_padding), None);
    }
    // Beside any other separator, a comma is a decimal one.
    let rest = rest.trim_start_matches('"').trim_start();
    let separator = rest.chars().next().filter(|&first| is_padding(first)).unwrap_or(' ');
    let mut fields = ArrayVec::<&str, 2>::new();
    for field in rest
        .split([separator, '\t'])
        .map(|field| field.trim_matches(is_padding))
        .filter(|field| !field.is_empty())
    {
        fields.try_push(field).ok()?;
    }
    match (separator, &fields[..]) {
        (_, &[result]) => usual(result, None),
        (' ', &[result, score])
            if result.contains('.')
                || Outcome::parse(result).is_some()
                || score.parse::<i32>().is_ok() =>
        {
            Some(Tail { result, score: Some(score), form: Form::Stash })
        }
        (',', &[score, result]) => Some(Tail { result, score: Some(score), form: Form::Commas }),
        (_, &[score, result]) => usual(result, Some(score)),
        _ => None,
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse()
        .or_else(|_| text.replace(',', ".").parse())
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// Points from 0 to 1.
pub(crate) fn result(text: &str, scale: Scale) -> Result<f32> {
    let points = match number(text) {
        Some(number) => scale.points(number),
        None => match &text.to_lowercase()[..] {
            "w" | "white" => Some(1.0),
            "d" | "draw" | "½" => Some(0.5),
            "b" | "black" => Some(0.0),
            _ => Outcome::parse(text)
                .and_then(Outcome::half_points)
                .map(|halves| halves as f32 / 2.0),
        },
    };
    let fault = || {
        Diagnostic::new(
            format!("`{text}` is not a result"),
            "write White's points from 0 to 1, or 1-0, 1/2-1/2 or 0-1",
        )
    };
    points.ok_or_else(fault)
}

/// Centipawns. Other programs have many ways to write a mate, and all are large or have a `#`.
pub(crate) fn score(text: &str) -> Result<Score> {
    if text.rsplit_once(',').is_some_and(|(_, after)| after.len() == 3) {
        return Err(Diagnostic::new(
            format!("the comma in `{text}` may mark thousands or decimals"),
            "write whole centipawns",
        ));
    }
    let mate = text.contains('#').then(|| if text.contains('-') { -1e9 } else { 1e9 });
    mate.or_else(|| number(text))
        .map(score_of_centipawns)
        .ok_or_else(|| Diagnostic::new(format!("`{text}` is not a score"), "write centipawns"))
}

pub(super) fn score_of_centipawns(centipawns: f64) -> Score {
    match centipawns {
        _ if centipawns.abs() < 30_000.0 => Score::from_centipawns(centipawns.round() as i32),
        _ if centipawns > 0.0 => -Score::mated_at(1),
        _ => Score::mated_at(2),
    }
}

/// One record of Stockfish's `.plain` format, with its lines joined.
pub(crate) struct PlainRecord<'a>(pub(crate) &'a str);

impl PlainRecord<'_> {
    pub(crate) const LAST_LINE: &'static str = "e";
    pub(crate) const JOINT: char = ';';

    pub(crate) fn begins(line: &str) -> bool {
        line.trim_start().strip_prefix("fen ").is_some_and(|fen| fen.contains('/'))
    }

    pub(crate) fn parse(&self) -> Result<Labelled> {
        let field = |key: &str| {
            let mut values = self
                .0
                .split(Self::JOINT)
                .filter_map(|line| line.trim().split_once(' '))
                .filter(|it| it.0 == key);
            let only = values.next().filter(|_| values.next().is_none()).map(|it| it.1.trim());
            only.ok_or_else(|| {
                Diagnostic::new(
                    format!("this record needs one `{key}`"),
                    "end each record with a line `e`",
                )
            })
        };
        let (position, result) = (field("fen")?.parse()?, result(field("result")?, Scale::Signs)?);
        Ok(Labelled {
            position,
            result,
            score: field("score").ok().map(score).transpose()?,
            game: None,
            views: [Mover; 2],
        })
    }
}
