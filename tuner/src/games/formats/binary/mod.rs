//! Training data in binary formats. They have no magic number and no agreed extension, so they are told
//! apart by their first records. Their crates trust what they read, so each record is checked first.

pub(crate) mod bullet;
mod packed;
mod stream;
pub(crate) mod viri;

use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use super::{Format, polyglot};
use crate::base::input;
use crate::base::words::plural;

/// What a file that begins with `head` is, if it is training data.
pub(super) fn recognise(path: &Path, head: &[u8]) -> Result<Option<Format>> {
    let refuse = |format: &str, cure: &str| {
        Err(Diagnostic::new(format!("{} is {format}, which is not read", path.display()), cure))
    };
    // The size of a chunk follows the mark, and is at most 100 MB.
    if let [b'B', b'I', b'N', b'P', _, _, _, 0..=6, ..] = head {
        return refuse("Stockfish's binpack", "turn it into .plain, with `convert` of its tools");
    }
    let records = || head.as_chunks().0.iter();
    let bullet = records().take_while(|it| bullet::unpack(it).is_ok()).count();
    let viri = records().take_while(|it| viri::header(it).is_ok()).count();
    // One record can pass for both, but a game's header is followed by moves.
    Ok(match (bullet, viri) {
        (0, 0) => None,
        (2.., _) | (1, 0) => Some(Format::Bulletformat),
        (1, _) if head.len() == packed::SIZE => Some(Format::Bulletformat),
        (_, 2..) => return refuse("marlinformat", "turn it into bulletformat, with bullet-utils"),
        _ => Some(Format::Viriformat),
    })
}

/// Text has next to no control characters but its spacing, unless a byte order mark says UTF-16.
pub(super) fn is_binary(head: &[u8]) -> bool {
    let controls = head.iter().filter(|byte| matches!(byte, 1..=8 | 14..=25)).count();
    let is_zeros = head.iter().all(|&byte| byte == 0) && !head.is_empty();
    (32 * controls > head.len() || is_zeros) && !matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Why a binary file that was not recognised is of no use as data.
pub(super) fn refusal(path: &Path) -> Diagnostic {
    const CHECK: &str = "check that it is the right file, and that it is whole";
    let (cause, cure) = match input::head(path) {
        Err(fault) => return fault,
        Ok(head) if head.is_empty() => ("is empty".into(), CHECK),
        Ok(head) if head.len() < packed::SIZE => (
            format!("ends after {}, within its first record", plural(head.len() as u64, "byte")),
            CHECK,
        ),
        Ok(head) if polyglot::begins(&head) => (
            "is a Polyglot book, which holds no games or results".into(),
            "it serves as a --book, with the extension .bin",
        ),
        Ok(_) => {
            ("is not text, and has no record of bulletformat or viriformat at byte 0".into(), CHECK)
        }
    };
    Diagnostic::new(format!("{} {cause}", path.display()), cure)
}

#[cfg(test)]
pub(super) mod tests;
