//! Games as rows for a spreadsheet.

use crate::games::record::Record;

pub(crate) const TITLES: &str = "game,pair,white,black,start_fen,moves,scores,result,termination\n";

pub(crate) fn row(record: &Record) -> String {
    let scores = serde_json::to_string(&record.scores).expect("numbers have a JSON form");
    let Record { game, pair, white, black, start_fen, moves, result, termination, .. } = record;
    let texts = [white, black, start_fen, moves, &scores, result.text(), termination].map(as_text);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record([game.to_string(), pair.to_string()].iter().chain(&texts))
        .expect("memory can be written to");
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to")).into_owned()
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula.
pub(crate) fn as_text(cell: &str) -> String {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}
