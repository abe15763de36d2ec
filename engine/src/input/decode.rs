//! Turning bytes into text. `encoding_rs` does all the decoding, and two rules choose the encoding.
//!
//! A detector such as chardetng cannot replace them. It finds no UTF-16 without a byte order mark,
//! gives a whole file one encoding, and takes short Windows-1252 files for other code pages.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// `bytes` without a byte order mark, and with UTF-16 turned into UTF-8.
pub(super) fn stream(mut bytes: impl Read) -> io::Result<impl Read> {
    let mut head = Vec::new();
    bytes.by_ref().take(4).read_to_end(&mut head)?;
    // No other text has zero bytes, so these mean UTF-16 even without a byte order mark.
    let unmarked_utf16 = match head[..] {
        [1..=255, 0, 1..=255, 0] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255] => Some(UTF_16BE),
        _ => None,
    };
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(unmarked_utf16)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(head).chain(bytes)))
}

/// One line of a [`stream`], as UTF-8 or else as Windows-1252. Each line is judged alone, since
/// files are often joined from parts that were saved in different ways.
pub(super) fn line(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8
        .decode_without_bom_handling_and_without_replacement(bytes)
        .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}
