//! Labelled positions: a FEN and White's result on each line.

use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Result, plain_punctuation};

use crate::record::Outcome;

/// The position, and White's points from 0 to 1.
pub(crate) fn parse(line: &str) -> Result<(Position, f32)> {
    let line = plain_punctuation(line);
    let (position, rest) = Position::parse_prefix(&line)?;
    let is_padding = |c: char| c.is_whitespace() || ";,|[]\"".contains(c);
    let label = rest.trim_matches(is_padding);
    let label = label.strip_prefix("c9").unwrap_or(label).trim_matches(is_padding);
    // Between brackets there is one number, so a comma in it is a decimal one.
    let number = if rest.contains('[') { label.replace(',', ".").parse() } else { label.parse() };
    let points = match Outcome::parse(label).and_then(Outcome::half_points) {
        Some(halves) => Some(halves as f32 / 2.0),
        None => number.ok().filter(|points| (0.0..=1.0).contains(points)),
    };
    let points = points.ok_or_else(|| {
        let cause = if rest.is_empty() {
            "the result is missing".into()
        } else {
            format!("`{rest}` is not a result")
        };
        Diagnostic::new(cause, "end the line with White's result: [1.0], [0.5] or [0.0]")
    })?;
    Ok((position, points))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_is_read_from_after_the_fen() {
        let fen = "4k3/8/8/8/8/6p1/2P5/4K3 w - -";
        for (ending, points) in [
            (" 0 1 [1.0]", 1.0),
            (" 0 1; [0.83]", 0.83),
            (" 0 1 [0,5]", 0.5),
            (" [1/2-1/2]", 0.5),
            (" c9 \"0-1\";", 0.0),
            (" 1–0", 1.0),
            (" 0 1 | 0.0", 0.0),
        ] {
            assert_eq!(parse(&format!("{fen}{ending}")).unwrap().1, points, "{ending}");
        }
        for ending in [" 0 1", " 0 1 [2]", " 0 1 [nan]", " 0 1 [*]", " 0 1 | 31.05 | 0.0"] {
            assert!(parse(&format!("{fen}{ending}")).is_err(), "{ending}");
        }
    }
}
