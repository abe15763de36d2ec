//! Stockfish's `.plain` format.

use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Result};

use super::{Labelled, Scale, value};
use crate::games::scores::{Conventions, View};

/// One record, with its lines joined.
pub(crate) struct PlainRecord<'a>(pub(crate) &'a str);

impl PlainRecord<'_> {
    pub(crate) const LAST_LINE: &'static str = "e";
    pub(crate) const JOINT: char = ';';

    pub(super) fn begins(line: &str) -> bool {
        line.trim_start().strip_prefix("fen ").is_some_and(|fen| fen.contains('/'))
    }

    pub(crate) fn parse(&self, named: Conventions) -> Result<Labelled> {
        let field = |key: &str| {
            let mut values = self
                .0
                .split(Self::JOINT)
                .filter_map(|line| line.trim().split_once(char::is_whitespace))
                .filter(|it| it.0 == key);
            let only = values.next().filter(|_| values.next().is_none()).map(|it| it.1.trim());
            only.ok_or_else(|| {
                Diagnostic::new(
                    format!("this record needs one `{key}`"),
                    "end each record with a line `e`",
                )
            })
        };
        let mut warning = None;
        Ok(Labelled {
            position: Position::parse_leniently(field("fen")?, &mut warning)?,
            result: value::result(field("result")?, Scale::Signs)?,
            score: field("score").ok().map(|it| value::score(named, it)).transpose()?,
            game: None,
            views: [View::Mover; 2],
            warning,
        })
    }
}
