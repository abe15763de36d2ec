//! CSV with a header row.

use counterweight::input::{Diagnostic, Result};

use crate::games::formats::csv::{Splitter, trimmed};

pub(super) const FEN_TITLES: &[&str] = &["fen", "epd", "position"];
pub(super) const RESULT_TITLES: &[&str] = &["result", "outcome", "wdl", "game_result", "label"];
pub(super) const SCORE_TITLES: &[&str] = &["score", "eval", "evaluation", "cp"];
pub(super) const GAME_TITLES: &[&str] = &["game", "game_id", "gameid"];

/// A warning if scores or game ids seem to be among these `titles`, but not under one that we read.
pub(super) fn overlooked(titles: &[String]) -> Option<Diagnostic> {
    let kinds = [
        (SCORE_TITLES, &["score", "eval", "centipawn", "_cp", "cp_"][..]),
        (GAME_TITLES, &["game_n", "game_i", "gamen", "_game", "games"]),
    ];
    kinds.into_iter().find_map(|(known, hints)| {
        let is_missing = !titles.iter().any(|title| known.contains(&&title.to_lowercase()[..]));
        let is_like = |title: &&String| hints.iter().any(|it| title.to_lowercase().contains(it));
        let title = titles.iter().find(is_like).filter(|_| is_missing)?;
        let cure = format!("to have it read, call it `{}`", known[0]);
        Some(Diagnostic::new(format!("the column `{title}` is not read"), cure))
    })
}

/// Which cell holds what.
pub(super) struct Header {
    pub(super) line: String,
    separator: u8,
    fen: usize,
    result: usize,
    pub(super) score: Option<usize>,
    pub(super) game: Option<usize>,
    pub(super) titles: Vec<String>,
}

/// The cells that matter.
pub(super) struct Cells<'a> {
    pub(super) fen: &'a str,
    pub(super) result: &'a str,
    pub(super) score: Option<&'a str>,
    pub(super) game: Option<&'a str>,
}

/// As R, pandas, SQL and spreadsheets write it.
pub(super) fn is_missing(cell: &str) -> bool {
    ["", "NA", "N/A", "#N/A", "NaN", "None", "null"].iter().any(|it| cell.eq_ignore_ascii_case(it))
}

impl Header {
    /// There is none unless `line` has a title for the FEN, beside others.
    pub(super) fn read(line: &str) -> Result<Option<Self>> {
        let Some(separator) =
            b"\t;|,".iter().copied().find(|it| line.trim().as_bytes().contains(it))
        else {
            return Ok(None);
        };
        let titles: Vec<String> = Splitter::new(separator)
            .split(line)
            .iter()
            .map(|title| trimmed(title).to_lowercase().replace(' ', "_"))
            .collect();
        let find = |known: &[&str]| {
            known.iter().find_map(|known| titles.iter().position(|title| title == known))
        };
        let Some(fen) = find(FEN_TITLES) else { return Ok(None) };
        let no_result = || {
            Diagnostic::new(
                format!("none of the titles `{line}` is the result's"),
                "call that column `result`",
            )
        };
        let (result, score, game) =
            (find(RESULT_TITLES).ok_or_else(no_result)?, find(SCORE_TITLES), find(GAME_TITLES));
        Ok(Some(Self { line: line.to_owned(), separator, fen, result, score, game, titles }))
    }

    pub(super) fn splitter(&self) -> Splitter {
        Splitter::new(self.separator)
    }

    pub(super) fn cells<'a>(&self, splitter: &'a mut Splitter, line: &str) -> Result<Cells<'a>> {
        let (cells, width) = (splitter.split(line), self.titles.len());
        if cells.len() < width || cells.iter().skip(width).any(|cell| !trimmed(cell).is_empty()) {
            let cause = format!("this line has {} cells, under {} titles", cells.len(), width);
            return Err(Diagnostic::new(
                cause,
                "put quotes around a cell that holds the separator",
            ));
        }
        let optional =
            |at: Option<usize>| at.map(|at| trimmed(&cells[at])).filter(|cell| !is_missing(cell));
        Ok(Cells {
            fen: trimmed(&cells[self.fen]),
            result: trimmed(&cells[self.result]),
            score: optional(self.score),
            game: optional(self.game),
        })
    }
}
