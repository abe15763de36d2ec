//! The rules by which a plan's games end early.

use std::path::Path;

use crate::arena::{Adjudication, TableFiles, Tablebases};
use crate::base::fault::{AtKey, Fault};
use crate::work::GameOptions;

pub(super) fn adjudication(games: &GameOptions) -> Result<Adjudication, Fault> {
    if games.max_moves == Some(0) {
        return Err(Fault::new("max_moves", "a game cannot end after 0 moves", "use 1 or more"));
    }
    Ok(Adjudication {
        tablebases: tablebases(games)?,
        resign: games.resign.unwrap_or_default(),
        is_resign_one_sided: games.resign_one_sided,
        draw: games.draw.unwrap_or_default(),
        max_moves: games.max_moves,
        runner: games.referee,
    })
}

fn tablebases(games: &GameOptions) -> Result<Option<Tablebases>, Fault> {
    let &GameOptions { syzygy_pieces, syzygy_ignore_50, syzygy_only, .. } = games;
    let Some(folders) = &games.syzygy else {
        if syzygy_pieces.is_some() || syzygy_ignore_50 || syzygy_only.is_some() {
            let cause = "there are settings for tablebases, but no tablebases";
            return Err(Fault::new("syzygy_pieces", cause, "name their folders with `syzygy`"));
        }
        return Ok(None);
    };
    let files = TableFiles::find(folders, Path::new("")).at_key("syzygy")?;
    let pieces = syzygy_pieces.unwrap_or(files.most_pieces());
    Tablebases::open(&files, pieces, syzygy_ignore_50, syzygy_only).map(Some).at_key("syzygy")
}
