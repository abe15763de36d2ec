//! Labelled positions in a Parquet table.

use std::fmt;
use std::path::{Path, PathBuf};

use counterweight::Score;
use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Result};

use super::header::{self, FEN_TITLES, GAME_TITLES, RESULT_TITLES, SCORE_TITLES};
use super::{Labelled, Scale, identity, value};
use crate::games::parquet::{self, Value};
use crate::games::scores::{Conventions, View};

pub(crate) struct Row {
    fen: Value,
    result: Value,
    score: Value,
    game: Value,
}

/// Whether `path` is a table of positions, and not a log of games.
pub(crate) fn has_positions(path: &Path) -> Result<bool> {
    parquet::has_column(path, FEN_TITLES)
}

pub(crate) fn rows(path: &Path) -> Result<impl Iterator<Item = Result<Row>> + use<>> {
    let rows =
        parquet::read_cells(path, [FEN_TITLES, RESULT_TITLES, SCORE_TITLES, GAME_TITLES], 2)?;
    Ok(rows.map(|row| row.map(|[fen, result, score, game]| Row { fen, result, score, game })))
}

/// About a column that is not read, but may be meant to be.
pub(crate) fn warning(path: &Path) -> Result<Option<Diagnostic>> {
    Ok(header::overlooked(&parquet::titles(path)?))
}

/// Refuses a table in `parts` that has a column that we read only in the names of their folders.
pub(crate) fn check_partitions(parts: &[PathBuf]) -> Result<()> {
    for folder in parts.iter().take(1).flat_map(|part| part.ancestors()) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let key = name.split_once('=').unwrap_or_default().0;
        let known =
            [RESULT_TITLES, SCORE_TITLES, GAME_TITLES].into_iter().find(|it| it.contains(&key));
        if let Some(titles) = known
            && !parquet::has_column(&parts[0], titles)?
        {
            let cause =
                format!("the column `{key}` is only in folder names, such as {}", folder.display());
            return Err(Diagnostic::new(cause, "write the table with other partitions, or none"));
        }
    }
    Ok(())
}

/// By the rule for text files.
pub(crate) fn scale_of(path: &Path) -> Result<Scale> {
    let cells = parquet::read_cells(path, [RESULT_TITLES], 1)?.map_while(Result::ok);
    let results = cells.filter(|[cell]| !cell.is_null()).map(|[cell]| cell.to_string());
    Ok(Scale::of(results).unwrap_or(Scale::Points))
}

/// Points from 0 to 1, from a number or from text such as `1-0`.
pub(crate) fn result(cell: &Value, scale: Scale) -> Result<f32> {
    let points = cell.number().and_then(|number| scale.points(number));
    points.map_or_else(|| super::result(&cell.text(), scale), Ok)
}

/// From centipawns, or from text such as `#3`.
pub(crate) fn score(named: Conventions, cell: &Value) -> Result<Score> {
    let number = cell.number().filter(|number| number.is_finite());
    number.map_or_else(|| value::score(named, &cell.text()), |it| Ok(value::score_of(named, it)))
}

impl Row {
    pub(crate) fn has_game(&self) -> bool {
        !self.game.is_null()
    }

    pub(crate) fn labelled(&self, scale: Scale, named: Conventions) -> Result<Labelled> {
        let mut warning = None;
        let position = Position::parse_leniently(&self.fen.text(), &mut warning)?;
        let result = result(&self.result, scale)?;
        // pandas writes a missing number as NaN.
        let has_score = match self.score.number() {
            Some(number) => !number.is_nan(),
            None => !header::is_missing(&self.score.text()),
        };
        let score = has_score.then(|| score(named, &self.score)).transpose()?;
        // An id is hashed as a line of text would hold it, so both forms hold out the same games.
        let game =
            self.game.text().split('\t').next().filter(|id| !header::is_missing(id)).map(identity);
        Ok(Labelled { position, result, score, game, views: [View::White; 2], warning })
    }
}

/// As a message quotes it.
impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\t{}\t{}\t{}", self.fen, self.result, self.score, self.game)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::parquet::Value::{Bool, Double, Float, Integer, Null, Text};

    fn read(result: Value, score: Value, game: Value) -> Result<(f32, Option<i16>, Option<u64>)> {
        let fen = Text("4k3/8/8/8/8/8/2P5/4K3 w - - 0 1".into());
        let labelled =
            Row { fen, result, score, game }.labelled(Scale::Points, Conventions::default())?;
        Ok((labelled.result, labelled.score.map(Score::raw), labelled.game))
    }

    #[test]
    fn cells_of_every_type_are_labels() {
        let id = |text| Some(identity(text));
        assert_eq!(read(Integer(1), Double(12.5), Integer(7)), Ok((1.0, Some(13), id("7"))));
        assert_eq!(read(Float(0.3), Double(f64::NAN), Double(7.0)), Ok((0.3, None, id("7.0"))));
        assert_eq!(read(Text("0-1".into()), Text("-5".into()), Null), Ok((0.0, Some(-5), None)));
        assert_eq!(read(Double(0.5), Null, Text(String::new())), Ok((0.5, None, None)));
    }

    #[test]
    fn a_bad_cell_is_quoted() {
        for (result, score, cause) in [
            (Double(3.0), Null, "`3.0` is not a result"),
            (Bool(true), Null, "`true` is not a result"),
            (Integer(1), Float(f32::INFINITY), "`inf` is not a score"),
        ] {
            assert_eq!(read(result, score, Null).unwrap_err().cause(), cause);
        }
    }
}
