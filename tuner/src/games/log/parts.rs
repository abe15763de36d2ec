//! The games of one run. They land in small, complete part files, which become `games.parquet`
//! at the end. Whenever the process dies, every file that has a name is whole.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs;
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use super::{GAMES, PARTS, Stamp};
use crate::base::input::{entries, failed_to};
use crate::games::parquet::{self, Records};
use crate::games::record::{Detail, Effort, Record};

pub(crate) struct Log {
    folder: PathBuf,
    /// What its new files say of the experiment that they belong to.
    stamp: Option<String>,
}

impl Log {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), stamp: None }
    }

    pub(crate) fn stamped(folder: &Path, stamp: &Stamp) -> Self {
        Self { folder: folder.to_owned(), stamp: Some(stamp.to_string()) }
    }

    /// Saves `games` as one part, named after the first of them and their checksum.
    pub(crate) fn append(&self, mut games: Vec<Record>) -> Result<()> {
        games.sort_by_key(|record| record.game);
        let Some(first) = games.first() else { return Ok(()) };
        let path = self.folder.join(PARTS).join(format!(
            "{:010}-{}.parquet",
            first.game,
            checksum(&games)
        ));
        parquet::write_games(&path, self.stamp.as_deref(), |write| {
            games.into_iter().try_for_each(write)
        })
    }

    /// Every game so far, once each, in order.
    pub(crate) fn read(&self, detail: Detail) -> Result<Records> {
        Ok(Box::new(InOrder::new(self.numbered_files()?, detail)))
    }

    /// The games of the logs in `folders`, as if they were one.
    pub(crate) fn read_together(folders: &[PathBuf]) -> Result<Records> {
        let mut files = Vec::new();
        for log in folders.iter().map(|folder| Self::in_folder(folder)) {
            log.parts()?.iter().try_for_each(|(_, part)| check_part(part))?;
            files.extend(log.numbered_files()?);
        }
        Ok(Box::new(InOrder::new(files, Detail::Full)))
    }

    /// Refuses a log whose files are of different experiments.
    pub(super) fn check_one_stamp(&self) -> Result<()> {
        let stamped = |file: PathBuf| Some((Stamp::of(&file).ok()??, file));
        let mut files = self.files()?.into_iter().filter_map(stamped);
        let Some((stamp, first)) = files.next() else { return Ok(()) };
        files.find(|(other, _)| other.conflicts_with(&stamp)).map_or(Ok(()), |(_, other)| {
            let cause =
                format!("{} and {} are of different experiments", first.display(), other.display());
            Err(Diagnostic::new(cause, "move away the one that was copied in"))
        })
    }

    /// Renames each part that cannot be read, so that its games count as missing, and says so.
    pub(crate) fn set_aside_damaged_parts(&self) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for (_, path) in self.parts()? {
            if let Err(fault) = check_part(&path) {
                fs::rename(&path, path.with_extension("damaged"))
                    .map_err(failed_to("rename", &path))?;
                warnings.push(Diagnostic::new(fault.cause(), "its games will be played again"));
            }
        }
        Ok(warnings)
    }

    /// Takes out the games that are `unwanted`, so that they count as missing.
    pub(crate) fn forget(&self, unwanted: impl Fn(&Record) -> bool) -> Result<()> {
        // The folder of parts marks the log as unfinished.
        let folder = self.folder.join(PARTS);
        fs::create_dir_all(&folder).map_err(failed_to("write", &folder))?;
        parquet::write_games(&self.folder.join(GAMES), self.stamp.as_deref(), |write| {
            self.read(Detail::Full)?
                .filter(|it| !it.as_ref().is_ok_and(&unwanted))
                .try_for_each(|it| write(it?))
        })?;
        self.parts()?
            .iter()
            .try_for_each(|(_, part)| fs::remove_file(part).map_err(failed_to("remove", part)))
    }

    /// Gathers the games numbered below `end` into `games.parquet`.
    pub(crate) fn finish(&self, end: u32) -> Result<()> {
        let (whole, parts) = (self.folder.join(GAMES), self.parts()?);
        if !parts.is_empty() || !whole.exists() {
            let is_wanted =
                |record: &Result<Record>| record.as_ref().map_or(true, |it| it.game < end);
            parquet::write_games(&whole, self.stamp.as_deref(), |write| {
                self.read(Detail::Full)?.take_while(is_wanted).try_for_each(|it| write(it?))
            })?;
        }
        let folder = self.folder.join(PARTS);
        if folder.exists() {
            fs::remove_dir_all(&folder).map_err(failed_to("remove", &folder))?;
        }
        Ok(())
    }

    pub(crate) fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(self.numbered_files()?.into_iter().map(|(_, path)| path).collect())
    }

    /// Each file, with a number that none of its games is below.
    fn numbered_files(&self) -> Result<Vec<(u32, PathBuf)>> {
        let whole = Some((0, self.folder.join(GAMES))).filter(|(_, path)| path.exists());
        Ok(whole.into_iter().chain(self.parts()?).collect())
    }

    fn parts(&self) -> Result<Vec<(u32, PathBuf)>> {
        let folder = self.folder.join(PARTS);
        let paths = if folder.exists() { entries(&folder)? } else { Vec::new() };
        let first_game = |path: &Path| {
            path.file_name()?.to_str()?.strip_suffix(".parquet")?.split('-').next()?.parse().ok()
        };
        Ok(paths.into_iter().filter_map(|path| Some((first_game(&path)?, path))).collect())
    }
}

/// Parquet has no checksum of its own, so a flipped bit could pass for another move.
fn checksum(games: &[Record]) -> String {
    let mut digest = blake3::Hasher::new();
    for record in games {
        let Record { pair, white, black, variant, .. } = record;
        digest.update(format!("{pair}\n{white}\n{black}\n{}\n", *variant as u8).as_bytes());
        record.add_to_digest(&mut digest);
        record
            .tags
            .iter()
            .for_each(|it| _ = digest.update(format!("{}\n{}\n", it.0, it.1).as_bytes()));
        for Effort { depth, seldepth, nodes, milliseconds } in &record.efforts {
            let numbers = [
                depth.map(i64::from),
                seldepth.map(i64::from),
                *nodes,
                milliseconds.map(i64::from),
            ];
            digest.update(numbers.map(|it| it.unwrap_or(-1).to_le_bytes()).as_flattened());
        }
    }
    digest.finalize().to_hex()[..8].to_owned()
}

pub(super) fn check_part(path: &Path) -> Result<()> {
    let games: Vec<Record> = parquet::read_games(path, Detail::Full)?.collect::<Result<_>>()?;
    if path.to_string_lossy().ends_with(&format!("-{}.parquet", checksum(&games))) {
        return Ok(());
    }
    let cause = format!("{} is damaged: its games are not those that were saved", path.display());
    Err(Diagnostic::new(cause, "run its command again, which plays them again"))
}

/// Merges files that are each in order. A file is opened only when its turn may have come, so few
/// are in memory at once.
struct InOrder {
    files: Vec<Cursor>,
    /// For each file with games left: the least number that can come next from it, and its index.
    turns: BinaryHeap<Reverse<(u32, usize)>>,
    last: Option<u32>,
    detail: Detail,
}

enum Cursor {
    Unopened(PathBuf),
    At(Box<Record>, Records),
    Done,
}

impl InOrder {
    fn new(files: Vec<(u32, PathBuf)>, detail: Detail) -> Self {
        let turns =
            files.iter().enumerate().map(|(index, &(first, _))| Reverse((first, index))).collect();
        let files = files.into_iter().map(|(_, path)| Cursor::Unopened(path)).collect();
        Self { files, turns, last: None, detail }
    }

    fn advance(&mut self) -> Result<Option<Record>> {
        while let Some(Reverse((_, index))) = self.turns.pop() {
            let (due, mut rest) = match std::mem::replace(&mut self.files[index], Cursor::Done) {
                Cursor::Unopened(path) => (None, parquet::read_games(&path, self.detail)?),
                Cursor::At(record, rest) => (Some(*record), rest),
                Cursor::Done => continue,
            };
            if let Some(next) = rest.next().transpose()? {
                self.turns.push(Reverse((next.game, index)));
                self.files[index] = Cursor::At(Box::new(next), rest);
            }
            // A game is in two files if a run died between gathering its parts and removing them.
            if let Some(record) = due
                && self.last.replace(record.game) != Some(record.game)
            {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}

impl Iterator for InOrder {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        self.advance().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(numbers: &[u32]) -> Vec<Record> {
        let record = |&game| Record { game, scores: vec![Some(-3), None], ..Record::default() };
        numbers.iter().map(record).collect()
    }

    fn all(log: &Log) -> Vec<Record> {
        log.read(Detail::Full).unwrap().collect::<Result<_>>().unwrap()
    }

    #[test]
    fn parts_merge_in_order_and_each_game_comes_once() {
        let folder = tempfile::tempdir().unwrap();
        let log = Log::in_folder(folder.path());
        log.append(part(&[3, 0, 5])).unwrap();
        log.append(part(&[2, 1])).unwrap();
        log.finish(5).unwrap();
        assert_eq!(all(&log), part(&[0, 1, 2, 3]));
        log.append(part(&[3, 4])).unwrap();
        assert_eq!(all(&log), part(&[0, 1, 2, 3, 4]));
    }

    #[test]
    fn a_timeless_reading_leaves_out_timing_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let log = Log::in_folder(folder.path());
        let game = Record {
            efforts: vec![Effort { nodes: Some(50), ..Effort::default() }; 2],
            started: Some(jiff::Timestamp::UNIX_EPOCH),
            time_controls: [Some("8+0.08".into()), None],
            tags: vec![("Event".into(), "a test".into())],
            ..part(&[0]).remove(0)
        };
        log.append(vec![game.clone()]).unwrap();
        assert_eq!(log.read(Detail::Timeless).unwrap().next().unwrap().unwrap(), game.timeless());
        assert_eq!(all(&log), [game]);
    }

    #[test]
    fn a_damaged_part_is_named_and_its_games_count_as_missing() {
        let folder = tempfile::tempdir().unwrap();
        let log = Log::in_folder(folder.path());
        log.append(part(&[0, 1])).unwrap();
        log.append(part(&[2, 3])).unwrap();
        log.append(part(&[4, 5])).unwrap();
        let parts = log.parts().unwrap();
        fs::write(&parts[0].1, &fs::read(&parts[0].1).unwrap()[..100]).unwrap();
        // Sound Parquet, but of other games.
        fs::copy(&parts[1].1, &parts[2].1).unwrap();
        let warnings = log.set_aside_damaged_parts().unwrap();
        assert!(
            warnings[0].cause().contains("0000000000-")
                && warnings[1].cause().contains("0000000004-")
        );
        assert_eq!(all(&log), part(&[2, 3]));
    }
}
