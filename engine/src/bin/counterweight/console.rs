//! Standard input and output, a line at a time.

use std::io::{self, BufRead, Read};

/// Writes a line to the chess program. If that has gone, input is about to end as well.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        let line = format!($($format)*) + "\n";
        let _ = std::io::stdout().write_all(line.as_bytes());
    }};
}
pub(crate) use say;

/// Far more than the moves of the longest possible game.
const LONGEST_LINE: u64 = 1 << 20;

/// The lines that the chess program sends. Overlong ones are cut off.
pub(crate) fn lines() -> impl Iterator<Item = String> {
    std::iter::from_fn(|| {
        let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
        let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
        if length as u64 == LONGEST_LINE {
            input.skip_until(b'\n').ok()?;
        }
        let text = String::from_utf8_lossy(&bytes);
        (length > 0).then(|| text.trim_start_matches('\u{feff}').trim().to_owned())
    })
}
