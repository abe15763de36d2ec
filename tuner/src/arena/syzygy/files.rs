//! Which tables some folders hold, and whether they are whole.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use crate::base::input::{entries, failed_to};
use crate::base::words;

const FEWEST_PIECES: u8 = 3;
const MOST_PIECES: u8 = 7;
/// In the order of a table's name.
const LETTERS: &str = "QRBNP";
/// The extension of each kind of table, and the bytes that it begins with.
const WDL: (&str, [u8; 4]) = ("rtbw", [0x71, 0xe8, 0x23, 0x5d]);
const DTZ: (&str, [u8; 4]) = ("rtbz", [0xd7, 0x66, 0x0c, 0xa5]);
const MOST_NAMED: usize = 3;

pub(crate) struct TableFiles {
    /// Absolute, and separated by colons.
    pub(crate) folders: String,
    /// Of the WDL tables, such as `KRvKP`.
    names: BTreeSet<String>,
}

impl TableFiles {
    /// `folders` are separated by colons or semicolons, and start from `base`.
    pub(crate) fn find(folders: &str, base: &Path) -> Result<Self> {
        let (mut found, mut names) = (Vec::new(), BTreeSet::new());
        for folder in folders.split([':', ';']).filter(|folder| !folder.is_empty()) {
            let folder = base.join(folder);
            for file in entries(&folder)? {
                let has_extension =
                    |it: &(&str, _)| file.extension().is_some_and(|own| own == it.0);
                let name = file.file_stem().unwrap_or_default().to_string_lossy();
                let kind = [WDL, DTZ].into_iter().find(has_extension);
                if let Some(kind) = kind.filter(|_| is_table_name(&name)) {
                    check_whole(&file, kind.1)?;
                    names.extend((kind == WDL).then(|| name.into_owned()));
                }
            }
            let folder = std::path::absolute(&folder).map_err(failed_to("find", &folder))?;
            found.push(folder.display().to_string());
        }
        if names.is_empty() {
            let cause = format!("there is no Syzygy table in `{folders}`");
            return Err(Diagnostic::new(cause, "name the folders that hold the .rtbw files"));
        }
        Ok(Self { folders: found.join(":"), names })
    }

    /// In the largest table, with the kings.
    pub(crate) fn most_pieces(&self) -> u8 {
        self.names.iter().map(|name| name.len() as u8 - 1).max().unwrap_or_default()
    }

    pub(super) fn check_complete(&self, most_pieces: u8) -> Result<()> {
        if !(FEWEST_PIECES..=MOST_PIECES).contains(&most_pieces) {
            let cause = format!("there are no tablebases of {most_pieces} pieces");
            return Err(Diagnostic::new(cause, format!("use {FEWEST_PIECES} to {MOST_PIECES}")));
        }
        for pieces in FEWEST_PIECES..=most_pieces {
            let missing = tables_of(pieces).into_iter().filter(|name| !self.names.contains(name));
            let missing: Vec<String> = missing.map(|name| format!("{name}.{}", WDL.0)).collect();
            if !missing.is_empty() {
                let missing = words::list(&missing, MOST_NAMED);
                let cause = format!("the tablebases in {} lack {missing}", self.folders);
                let fewer = (pieces > FEWEST_PIECES)
                    .then(|| format!(", or give --syzygy-pieces {}", pieces - 1));
                let cure =
                    format!("add every table of {pieces} pieces{}", fewer.unwrap_or_default());
                return Err(Diagnostic::new(cause, cure));
            }
        }
        Ok(())
    }
}

fn is_table_name(name: &str) -> bool {
    let is_army = |army: &str| {
        army.strip_prefix('K').is_some_and(|it| it.chars().all(|it| LETTERS.contains(it)))
    };
    name.len() <= usize::from(MOST_PIECES) + 1
        && name.split_once('v').is_some_and(|(first, second)| is_army(first) && is_army(second))
}

/// A table is a number of 64-byte blocks, and then a checksum of 16.
fn check_whole(path: &Path, magic: [u8; 4]) -> Result<()> {
    let (failed, mut head) = (failed_to("read", path), [0; 4]);
    let mut file = File::open(path).map_err(&failed)?;
    if file.metadata().map_err(&failed)?.len() % 64 == 16 {
        file.read_exact(&mut head).map_err(&failed)?;
    }
    if head != magic {
        let cause = format!("{} is cut short, or is no Syzygy table", path.display());
        return Err(Diagnostic::new(cause, "download it again"));
    }
    Ok(())
}

/// A name has the larger army first, or else the stronger.
fn tables_of(pieces: u8) -> Vec<String> {
    let (others, mut names) = (usize::from(pieces) - 2, Vec::new());
    for size in others.div_ceil(2)..=others {
        let (firsts, seconds) = (armies(size, LETTERS), armies(others - size, LETTERS));
        for (rank, first) in firsts.iter().enumerate() {
            let weaker = if 2 * size == others { &seconds[rank..] } else { &seconds };
            names.extend(weaker.iter().map(|second| format!("K{first}vK{second}")));
        }
    }
    names
}

/// Each choice of so many of these `letters`, the strongest first.
fn armies(size: usize, letters: &str) -> Vec<String> {
    if size == 0 {
        return vec![String::new()];
    }
    let led_by = |(at, leader): (usize, char)| {
        armies(size - 1, &letters[at..]).into_iter().map(move |rest| format!("{leader}{rest}"))
    };
    letters.char_indices().flat_map(led_by).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_those_of_the_published_sets() {
        assert_eq!([3, 4, 5, 6, 7].map(|pieces| tables_of(pieces).len()), [5, 30, 110, 365, 1001]);
        for name in ["KRvKP", "KPPvKQ", "KQPvKRB", "KRNvKBB", "KPPPvKQQ"] {
            assert!(tables_of(name.len() as u8 - 1).contains(&name.to_owned()), "{name}");
        }
    }
}
