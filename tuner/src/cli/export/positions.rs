//! Exporting labelled positions, from games or from other labelled positions.

use std::collections::HashMap;
use std::path::Path;

use counterweight::input::{Diagnostic, Line, Result};

use super::inputs::{Games, Input, warn_of_mismatches};
use crate::base::bad_lines::BadLines;
use crate::base::observer;
use crate::games::formats::labelled::{Entry, File, Style, Writer};
use crate::games::formats::omissions::{Omission, Omissions};
use crate::games::scores::{Agreement, Conventions, Ply, ScoreAudit};

/// Evidence enough of what a file's labels mean.
const ROWS_TO_AUDIT: usize = 100_000;

/// Gives the number of positions written, and what was left out. Only those of games are filtered, since
/// labelled positions have been chosen already.
pub(super) fn write(
    inputs: &[Input],
    named: Conventions,
    style: Style,
    wants_quiet: bool,
    write: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<(u64, Omissions)> {
    let files: Vec<_> = inputs.iter().map(|it| File::open(&it.path)).collect::<Result<_>>()?;
    let has_games = files.iter().any(|file| file.as_ref().is_none_or(|it| it.has_games));
    let mut writer = Writer::new(style, has_games, write)?;
    // The games of labelled positions are numbered among the whole games.
    let (mut games, mut ids) = (Games::of(inputs, named), 0);
    for (Input { path, .. }, file) in inputs.iter().zip(&files) {
        match file {
            Some(file) => ids += convert(path, file, named, games.count + ids, &mut writer)?,
            None => games.read(path, &mut |record| {
                writer.add_game(&record, u64::from(record.game) + ids, wants_quiet)
            })?,
        }
    }
    Ok((writer.positions, writer.omissions))
}

/// Numbers the games of `file` from the `first` number on, and says how many it has.
fn convert(
    path: &Path,
    file: &File<'_>,
    named: Conventions,
    first: u64,
    writer: &mut Writer<'_>,
) -> Result<u64> {
    let (name, mut parser) = (&path.display().to_string(), file.parser(named));
    let (mut bad_lines, mut scores, mut results) = <(BadLines, ScoreAudit, Agreement)>::default();
    let mut numbers = HashMap::new();
    for (at, row) in file.rows()?.enumerate() {
        let (number, row) = row?;
        let mut parsed = parser.parse(&row);
        let warning = parsed.as_mut().map(|it| it.as_mut().and_then(|it| it.warning.take()));
        bad_lines.note(warning.map_err(|fault| fault.clone()), |fault| {
            Line { file: name, number, text: &row.to_string() }.blame(fault)
        });
        bad_lines.check_so_far(name)?;
        let Ok(parsed) = parsed else { continue };
        let Some(labelled) = parsed else {
            writer.omissions.add(Omission::UnfinishedPosition, 1);
            continue;
        };
        let ((result, score), position) = (labelled.for_white(named), &labelled.position);
        if at < ROWS_TO_AUDIT {
            scores.observe_plies(&[Ply { position, score }], result);
            results.observe(position.side_to_move(), result - 0.5, position.material_lead() as f32);
        }
        let next = first + numbers.len() as u64;
        let game = labelled.game.map(|id| *numbers.entry(id).or_insert(next));
        writer.add(&Entry { position, result, score, mv: None, game })?;
    }
    bad_lines.finish(name)?.iter().for_each(observer::warn);
    warn_of_mismatches(&scores, path);
    if results.disagreement().is_some() {
        let cause = format!("the results in {name} favour the side with less material");
        let cure = "if they are for the side to move, give --results-for mover; if for White, --results-for white";
        observer::warn(&Diagnostic::new(cause, cure));
    }
    Ok(numbers.len() as u64)
}
