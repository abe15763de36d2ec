//! Any file of labelled positions, as rows that are read in order and can be parsed in parallel.

use std::fmt;
use std::path::Path;

use counterweight::chess::Color;
use counterweight::input::{Lines, Result, plain_punctuation};

use super::{Labelled, Layout, PlainRecord, Scale, identity, layout, table};
use crate::base::input::{self, Numbered, numbered};
use crate::base::observer;
use crate::games::formats::Format;
use crate::games::formats::binary::bullet;
use crate::games::scores::Conventions;

/// The rows of a table that tell whether it has game ids.
const ROWS_TO_DETECT: usize = 2000;

pub(crate) struct File<'a> {
    path: &'a Path,
    kind: Kind,
    /// Whether it says which positions share a game.
    pub(crate) has_games: bool,
}

enum Kind {
    Text(Layout),
    Table(Scale),
    Bulletformat,
}

pub(crate) enum Row {
    /// With the number of breaks in the text before it.
    Line(String, usize),
    Plain(String),
    Table(table::Row, Scale),
    Bullet(bullet::Row),
}

impl<'a> File<'a> {
    /// There is none if `path` holds anything else.
    pub(crate) fn open(path: &'a Path) -> Result<Option<Self>> {
        let (kind, has_games, warning) = match Format::of(path)? {
            Format::Positions => {
                let lines = input::lines_that_count(path)?.map_while(Result::ok);
                let layout = Layout::detect(lines).map_err(|it| it.within(path.display()))?;
                let (has_games, warning) = (layout.has_games(), layout.warning());
                let has_games = has_games && !layout.is_plain;
                (Kind::Text(layout), has_games, warning)
            }
            Format::Log if path.is_file() && table::has_positions(path)? => {
                let first: Vec<_> =
                    table::rows(path)?.take(ROWS_TO_DETECT).collect::<Result<_>>()?;
                let has_games = first.iter().any(table::Row::has_game);
                (Kind::Table(table::scale_of(path)?), has_games, table::warning(path)?)
            }
            Format::Bulletformat => (Kind::Bulletformat, false, None),
            _ => return Ok(None),
        };
        warning.map(|it| it.within(path.display())).inspect(observer::warn);
        Ok(Some(Self { path, kind, has_games }))
    }

    pub(crate) fn rows(&self) -> Result<Box<dyn Iterator<Item = Result<Numbered<Row>>> + '_>> {
        Ok(match &self.kind {
            Kind::Text(layout) if layout.is_plain => {
                Box::new(plain_records(input::lines_that_count(self.path)?))
            }
            Kind::Text(layout) => Box::new(text_rows(input::lines(self.path)?, layout)),
            &Kind::Table(scale) => Box::new(numbered(
                table::rows(self.path)?.map(move |row| Ok(Row::Table(row?, scale))),
            )),
            Kind::Bulletformat => {
                Box::new(numbered(bullet::rows(self.path)?.map(|row| row.map(Row::Bullet))))
            }
        })
    }

    /// Whether it says who was White.
    pub(crate) fn has_colours(&self) -> bool {
        !matches!(self.kind, Kind::Bulletformat)
    }

    /// If the file has no colours, the side to move is White.
    pub(crate) fn parser(&self, named: Conventions) -> Parser<'_> {
        let layout = if let Kind::Text(layout) = &self.kind { Some(layout) } else { None };
        Parser {
            lines: layout.map(|layout| (layout, layout.parser(named))),
            named,
            mover: |_| Color::White,
        }
    }
}

/// It holds buffers, so make one for each batch and not for each row.
pub(crate) struct Parser<'a> {
    lines: Option<(&'a Layout, layout::Parser<'a>)>,
    named: Conventions,
    mover: fn(&bullet::Row) -> Color,
}

impl Parser<'_> {
    /// One that makes up missing colours [as a fit needs them](bullet::Row::lasting_colour).
    pub(crate) fn with_lasting_colours(self) -> Self {
        Self { mover: bullet::Row::lasting_colour, ..self }
    }

    /// There is none for a position of a game that was not finished.
    pub(crate) fn parse(&mut self, row: &Row) -> Result<Option<Labelled>> {
        match row {
            Row::Line(text, paragraph) => {
                let (layout, parser) = self.lines.as_mut().expect("only text has lines");
                if !layout.has_paragraphs {
                    return parser.parse(text);
                }
                let game = Some(identity(&paragraph.to_string()));
                Ok(parser.parse(text)?.map(|it| Labelled { game, ..it }))
            }
            Row::Plain(text) => PlainRecord(&plain_punctuation(text)).parse(self.named).map(Some),
            Row::Table(row, scale) => row.labelled(*scale, self.named).map(Some),
            Row::Bullet(row) => row.labelled((self.mover)(row), self.named).map(Some),
        }
    }
}

/// As a message quotes it.
impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(text, _) | Self::Plain(text) => f.write_str(text),
            Self::Table(row, _) => row.fmt(f),
            Self::Bullet(row) => row.fmt(f),
        }
    }
}

fn text_rows<'a>(
    mut lines: Lines<'a>,
    layout: &'a Layout,
) -> impl Iterator<Item = Result<Numbered<Row>>> {
    let (mut paragraph, mut last) = (0, 0);
    let mut next = move || {
        while let Some(line) = lines.next_line()? {
            if layout.is_row(line.text).map_err(|fault| line.blame(fault))? {
                paragraph +=
                    usize::from(std::mem::replace(&mut last, line.number) + 1 != line.number);
                return Ok(Some((line.number, Row::Line(line.text.into(), paragraph))));
            }
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

/// Joins the lines of each record.
fn plain_records(
    mut lines: impl Iterator<Item = Result<Numbered>>,
) -> impl Iterator<Item = Result<Numbered<Row>>> {
    const MOST_LINES: usize = 16;
    std::iter::from_fn(move || {
        let first = lines.next()?;
        let mut rest = lines.by_ref().take(MOST_LINES).take_while(|line| {
            !line.as_ref().is_ok_and(|it| it.1.trim() == PlainRecord::LAST_LINE)
        });
        Some(first.and_then(|(number, first)| {
            let join = |text, line: Result<Numbered>| {
                line.map(|line| format!("{text}{}{}", PlainRecord::JOINT, line.1))
            };
            Ok((number, Row::Plain(rest.try_fold(first, join)?)))
        }))
    })
}
