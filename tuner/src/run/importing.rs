//! A step that reads games from files into a log.

use counterweight::input::{Diagnostic, Result};

use crate::experiment::{Experiment, Importing};
use crate::formats::games::Reader;
use crate::record::Record;
use crate::store::{self, Folder};
use crate::summary::{GamesSummary, Scoreboard};
use crate::ui::Progress;

pub(super) fn import(
    experiment: &Experiment,
    importing: &Importing,
    folder: &Folder,
) -> Result<GamesSummary> {
    let imported = store::write_games(&folder.path().join(store::GAMES), |write| {
        read(experiment, importing, write)
    });
    // An import that failed must not keep the folder from the next try.
    imported.inspect_err(|_| _ = folder.remove(store::EXPERIMENT))
}

pub(super) fn read(
    experiment: &Experiment,
    importing: &Importing,
    visit: &mut dyn FnMut(Record) -> Result<()>,
) -> Result<GamesSummary> {
    let (mut reader, mut board) = (Reader::default(), Scoreboard::default());
    let progress = Progress::spinner("importing");
    for key in &importing.files {
        reader.read(&experiment.inputs[key].path, |record| {
            board.add(&record);
            if record.game % 1000 == 0 {
                progress.say(format!("importing: {} games", record.game));
            }
            visit(record)
        })?;
    }
    if board.games() == 0 {
        return Err(Diagnostic::new("no game could be read", "give PGN or .chx files"));
    }
    Ok(GamesSummary::of_imports(board, reader.skipped))
}
