//! The log of games.

use std::io::{BufWriter, Write};
use std::path::Path;

use counterweight::chess::Variant;
use counterweight::input::{Diagnostic, Result};
use polars_arrow::array::{ArrayRef, BooleanArray, ListArray, Utf8ViewArray};
use polars_arrow::types::NativeType;
use polars_error::{PolarsError, PolarsResult, polars_err};
use polars_parquet::read::FileMetadata;
use serde::Serializer;

use super::Opened;
use super::frame::{Frame, Writer, as_numbers, as_texts, of_lists, of_numbers, of_texts, typed};
use crate::base::atomic;
use crate::base::input::{check_format, failed_to};
use crate::games::record::{Detail, Effort, Outcome, Record};

const FORMAT_KEY: &str = "counterweight.format";
const FORMAT: u32 = 1;
const STAMP_KEY: &str = "counterweight.experiment";

/// The games in memory at once, whether reading or writing.
const GAMES_PER_GROUP: usize = 1024;

const REQUIRED: [&str; 9] =
    ["game", "pair", "white", "black", "start_fen", "moves", "scores", "result", "termination"];
const CHESS960: &str = "chess960";
/// A JSON object of text, or null if there are none.
const TAGS: &str = "tags";
/// Lists with an item for each move, as `scores` is.
const EFFORTS: [&str; 4] = ["depths", "seldepths", "nodes", "times_ms"];
const STARTED: &str = "started";
const TIME_CONTROLS: [&str; 2] = ["white_tc", "black_tc"];

/// Games, read a few at a time.
pub(crate) type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// Makes a log of the games that `fill` gives to the function that it gets. The `stamp` names the
/// experiment that they belong to.
pub(crate) fn write_games<T>(
    path: &Path,
    stamp: Option<&str>,
    fill: impl FnOnce(&mut dyn FnMut(Record) -> Result<()>) -> Result<T>,
) -> Result<T> {
    let failed = |error| match error {
        PolarsError::IO { error, .. } => Diagnostic::io("write", path.display(), &error),
        other => {
            let cause = format!("cannot write {}: {other}", path.display());
            Diagnostic::new(cause, "free some space and run this again")
        }
    };
    atomic::create(path, |file| {
        let mut file = BufWriter::new(file);
        let mut writer = Writer::new(&mut file, &to_frame(&[])).map_err(failed)?;
        let mut flush = |group: &mut Vec<Record>| writer.write(to_frame(&std::mem::take(group)));
        let mut group = Vec::new();
        let filled = fill(&mut |record| {
            group.push(record);
            if group.len() == GAMES_PER_GROUP { flush(&mut group).map_err(failed) } else { Ok(()) }
        })?;
        flush(&mut group).map_err(failed)?;
        let format = FORMAT.to_string();
        let notes = [Some((FORMAT_KEY, &format[..])), stamp.map(|stamp| (STAMP_KEY, stamp))];
        writer.finish(&notes.into_iter().flatten().collect::<Vec<_>>()).map_err(failed)?;
        file.flush().map(|()| filled).map_err(failed_to("write", path))
    })
}

fn to_frame(games: &[Record]) -> Frame {
    let text = |field: fn(&Record) -> &str| of_texts(games.iter().map(field).map(Some));
    let number =
        |field: fn(&Record) -> u32| of_numbers(games.iter().map(|it| Some(i64::from(field(it)))));
    let optional = |field: fn(&Record) -> Option<String>| of_texts(games.iter().map(field));
    let [depths, seldepths, nodes, times] = EFFORTS;
    let chess960 = games.iter().map(|it| Some(it.variant == Variant::Chess960));
    let columns = [
        ("game", number(|record| record.game)),
        ("pair", number(|record| record.pair)),
        ("white", text(|record| &record.white)),
        ("black", text(|record| &record.black)),
        ("start_fen", text(|record| &record.start_fen)),
        ("moves", text(|record| &record.moves)),
        ("scores", lists(games, |it| &it.scores, |&score| score)),
        ("result", text(|record| record.result.text())),
        ("termination", text(|record| &record.termination)),
        (CHESS960, chess960.collect::<BooleanArray>().boxed()),
        (TAGS, optional(tags_as_json)),
        (depths, lists(games, |it| &it.efforts, |it| it.depth)),
        (seldepths, lists(games, |it| &it.efforts, |it| it.seldepth)),
        (nodes, lists(games, |it| &it.efforts, |it| it.nodes)),
        (times, lists(games, |it| &it.efforts, |it| it.milliseconds)),
        (STARTED, optional(|record| record.started.map(|time| time.to_string()))),
        (TIME_CONTROLS[0], optional(|record| record.time_controls[0].clone())),
        (TIME_CONTROLS[1], optional(|record| record.time_controls[1].clone())),
    ];
    Frame { rows: games.len(), columns: columns.map(|(name, array)| (name.into(), array)).into() }
}

/// A column with a list for each game: the `number` of each of its `items`.
fn lists<T: NativeType, I>(
    games: &[Record],
    items: fn(&Record) -> &[I],
    number: impl Fn(&I) -> Option<T>,
) -> ArrayRef {
    let numbers = of_numbers(games.iter().flat_map(items).map(number));
    of_lists(games.iter().map(|it| items(it).len()), numbers)
}

fn tags_as_json(record: &Record) -> Option<String> {
    record.tags.first()?;
    let mut json = Vec::new();
    let entries = record.tags.iter().map(|(name, value)| (name, value));
    serde_json::Serializer::new(&mut json).collect_map(entries).expect("memory can be written to");
    String::from_utf8(json).ok()
}

fn tags_from_json(json: &str) -> PolarsResult<Vec<(String, String)>> {
    let tags: serde_json::Map<String, serde_json::Value> = serde_json::from_str(json)
        .map_err(|error| polars_err!(ComputeError: "a game's tags are no JSON object: {error}"))?;
    let text =
        |value| if let serde_json::Value::String(text) = value { text } else { value.to_string() };
    Ok(tags.into_iter().map(|(name, value)| (name, text(value))).collect())
}

pub(crate) fn read_games(path: &Path, detail: Detail) -> Result<Records> {
    let file = Opened::at(path)?;
    let format = value_of(FORMAT_KEY, &file.metadata).and_then(|format| format.parse().ok());
    format.map_or(Ok(()), |format| check_format(path, format, FORMAT))?;
    let mut columns = Vec::new();
    for name in REQUIRED {
        columns
            .push(file.require(&[name], &format!("a log of games has {}", REQUIRED.join(", ")))?);
    }
    columns.extend(file.find(&[CHESS960])?);
    // Someone may have given such a name to a column of their own.
    let mut optional = vec![TAGS];
    if detail == Detail::Full {
        optional.extend([STARTED].into_iter().chain(TIME_CONTROLS).chain(EFFORTS));
    }
    columns.extend(optional.into_iter().filter_map(|name| file.find(&[name]).ok()?));
    Ok(Box::new(file.rows(columns, from_frame)))
}

/// The stamp of the experiment that a log belongs to. Release 1 and `export` write none.
pub(crate) fn stamp_of(path: &Path) -> Result<Option<String>> {
    Ok(value_of(STAMP_KEY, &Opened::at(path)?.metadata).map(String::from))
}

fn value_of<'a>(key: &str, metadata: &'a FileMetadata) -> Option<&'a str> {
    metadata.key_value_metadata.iter().flatten().find(|entry| entry.key == key)?.value.as_deref()
}

type Field<T> = fn(&mut Record) -> &mut T;

fn from_frame(frame: &Frame) -> PolarsResult<Vec<Record>> {
    let mut records = vec![Record::default(); frame.rows];
    let numbers: [(_, Field<u32>); 2] =
        [("game", |record| &mut record.game), ("pair", |record| &mut record.pair)];
    for (name, field) in numbers {
        for (record, number) in records.iter_mut().zip(as_numbers(frame.column(name)?)?) {
            *field(record) =
                number.ok_or_else(|| polars_err!(ComputeError: "a game has no `{name}`"))?;
        }
    }
    let texts: [(_, Field<String>); 5] = [
        ("white", |record| &mut record.white),
        ("black", |record| &mut record.black),
        ("start_fen", |record| &mut record.start_fen),
        ("moves", |record| &mut record.moves),
        ("termination", |record| &mut record.termination),
    ];
    for (name, field) in texts {
        for (record, text) in records.iter_mut().zip(as_texts(frame.column(name)?)?.iter()) {
            text.unwrap_or_default().clone_into(field(record));
        }
    }
    for (record, text) in records.iter_mut().zip(as_texts(frame.column("result")?)?.iter()) {
        let text = text.unwrap_or("*");
        record.result = Outcome::parse(text)
            .ok_or_else(|| polars_err!(ComputeError: "`{text}` is no result"))?;
    }
    if let Ok(flags) = frame.column(CHESS960) {
        for (record, flag) in records.iter_mut().zip(typed::<BooleanArray>(flags)?) {
            record.variant = if flag == Some(true) { Variant::Chess960 } else { Variant::Standard };
        }
    }

    let cells =
        |name: &str| frame.column(name).and_then(typed::<Utf8ViewArray>).into_iter().flatten();
    for (record, json) in records.iter_mut().zip(cells(TAGS)) {
        record.tags =
            json.filter(|it| it.starts_with('{')).map_or(Ok(Vec::new()), tags_from_json)?;
    }
    for (record, text) in records.iter_mut().zip(cells(STARTED)) {
        record.started = text.and_then(|text| text.parse().ok());
    }
    for (side, name) in TIME_CONTROLS.into_iter().enumerate() {
        for (record, text) in records.iter_mut().zip(cells(name)) {
            record.time_controls[side] = text.map(String::from);
        }
    }

    read_lists(frame, "scores", &mut records, |it, scores| it.scores = scores.into())?;
    let [depths, seldepths, nodes, times] = EFFORTS;
    read_efforts(frame, depths, &mut records, |it| &mut it.depth);
    read_efforts(frame, seldepths, &mut records, |it| &mut it.seldepth);
    read_efforts(frame, nodes, &mut records, |it| &mut it.nodes);
    read_efforts(frame, times, &mut records, |it| &mut it.milliseconds);
    Ok(records)
}

/// Through the flat values, since an array for each game would be many times slower.
fn read_lists<T: NativeType>(
    frame: &Frame,
    name: &str,
    records: &mut [Record],
    keep: impl Fn(&mut Record, &[Option<T>]),
) -> PolarsResult<()> {
    let lists = typed::<ListArray<i64>>(frame.column(name)?)?;
    let flat: Vec<Option<T>> = as_numbers(&**lists.values())?.into_iter().collect();
    for (record, range) in records.iter_mut().zip(lists.offsets().windows(2)) {
        keep(record, &flat[range[0] as usize..range[1] as usize]);
    }
    Ok(())
}

/// If the `frame` has such a column.
fn read_efforts<T: NativeType>(
    frame: &Frame,
    name: &str,
    records: &mut [Record],
    field: impl Fn(&mut Effort) -> &mut Option<T>,
) {
    _ = read_lists::<T>(frame, name, records, |Record { efforts, .. }, numbers| {
        efforts.resize(efforts.len().max(numbers.len()), Effort::default());
        efforts.iter_mut().zip(numbers).for_each(|(effort, &number)| *field(effort) = number);
    });
}
