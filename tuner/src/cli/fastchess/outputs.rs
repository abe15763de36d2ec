//! The files that a line asks for: `-pgnout`, `-epdout` and `-log`.

use std::fs::File;
use std::path::PathBuf;

use counterweight::input::Result;
use jiff::ZonedDateTime;

use super::commentary::ending;
use super::line::{Flag, Line};
use crate::arena::MatchRunner;
use crate::base::input::failed_to;
use crate::games::formats::pgn::{Layout, Notation};
use crate::games::record::Record;
use crate::run::Feed;
use crate::work::files;

/// What a move's comment could have, and we do not keep.
const UNKEPT: [&str; 5] = ["hashfull", "tbhits", "pv", "timeleft", "latency"];

pub(super) struct LogFile {
    pub(super) path: PathBuf,
    appends: bool,
    /// Beside warnings.
    pub(super) has_engines: bool,
}

impl LogFile {
    pub(super) fn open(self) -> Result<File> {
        files::check_no_run_owns(&self.path)?;
        // Always to append, since the engines' lines are added to it too.
        let file = File::options().create(true).append(true).open(&self.path);
        let emptied =
            |file: File| if self.appends { Ok(file) } else { file.set_len(0).map(|()| file) };
        file.and_then(emptied).map_err(failed_to("write", &self.path))
    }
}

pub(super) fn take_pgn(line: &mut Line, runner: MatchRunner) -> Result<Option<Feed>> {
    let mut tags = Vec::new();
    for (flag, tag) in [("-event", "Event"), ("-site", "Site")] {
        tags.extend(line.take_each(flag).pop().map(|it| (tag.to_owned(), it.words.join(" "))));
    }
    let Some(mut flag) = line.take("-pgnout") else { return Ok(None) };
    let (path, appends) = take_file(&mut flag, "pgn")?;
    // Only finished games are ever written.
    flag.take_word("fi");
    let layout = Layout {
        notation: flag
            .take_choice("notation", &[("san", Notation::San), ("uci", Notation::Uci)])?
            .unwrap_or_default(),
        is_minimal: flag.take_word("min") || flag.take("min")? == Some(true),
        is_as_runner: true,
        has_speed: flag.take("nps")? == Some(true),
        tags,
    };
    let has_nodes =
        flag.take("nodes")?.unwrap_or(runner == MatchRunner::Fastchess) || layout.has_speed;
    let has_seldepth = flag.take("seldepth")? == Some(true);
    UNKEPT.iter().for_each(|key| _ = flag.take_word(&format!("{key}=false")));
    flag.finish()?;
    let feed = Feed::new(&path, appends, move |record| {
        let mut record = record.clone();
        for effort in &mut record.efforts {
            effort.nodes.take_if(|_| !has_nodes);
            effort.seldepth.take_if(|_| !has_seldepth);
        }
        layout.write(&record, Some(&ending(&record)))
    })?;
    Ok(Some(feed))
}

/// The last position of each game.
pub(super) fn take_epd(line: &mut Line, runner: MatchRunner) -> Result<Option<Feed>> {
    let Some(mut flag) = line.take("-epdout") else { return Ok(None) };
    let (path, appends) = take_file(&mut flag, "epd")?;
    flag.finish()?;
    let write = move |record: &Record| {
        let fen = record.replay()?.position().to_string();
        Ok(match (runner, &fen.rsplitn(3, ' ').collect::<Vec<_>>()[..]) {
            (MatchRunner::Fastchess, [number, clock, rest]) => {
                format!("{rest} hmvc {clock}; fmvn {number};\n")
            }
            _ => format!("{fen}\n"),
        })
    };
    Feed::new(&path, appends, write).map(Some)
}

pub(super) fn take_log(line: &mut Line, notes: &mut Vec<String>) -> Result<Option<LogFile>> {
    let Some(mut flag) = line.take("-log") else { return Ok(None) };
    let levels = ["warn", "trace", "info", "err", "fatal"].map(|level| (level, level));
    if let Some(level) = flag.take_choice("level", &levels)?.filter(|&level| level != "warn") {
        notes.push(format!(
            "the log has our warnings, whatever level={level} would add or leave out"
        ));
    }
    flag.take_word("compress=false");
    // Each line is written at once, which suits either wish.
    flag.take::<bool>("realtime")?;
    let log = LogFile {
        path: flag.require("file")?,
        appends: flag.take("append")? != Some(false),
        has_engines: flag.take("engine")? == Some(true),
    };
    flag.finish().map(|()| Some(log))
}

/// With whether it is added to. cutechess-cli has the name alone.
fn take_file(flag: &mut Flag, extension: &str) -> Result<(PathBuf, bool)> {
    let is_bare = flag.words.first().is_some_and(|first| !first.contains('='));
    let named = if is_bare { Some(flag.words.remove(0)) } else { flag.take("file")? };
    let dated =
        || format!("fastchess_{}.{extension}", ZonedDateTime::now().strftime("%Y%m%d_%H%M%S"));
    Ok((named.unwrap_or_else(dated).into(), flag.take("append")? != Some(false)))
}
