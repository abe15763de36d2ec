//! What went into a move, in the comments of match runners: `+0.25/12 0.123s, n=4567, sd=18`.

use std::fmt::Write;

use counterweight::Score;

use super::score;
use crate::games::record::Effort;

/// `score` is for the mover.
pub(super) fn write(effort: Effort, score: Option<Score>) -> String {
    let Effort { depth, seldepth, nodes, milliseconds } = effort;
    let mut text = score.map(score::as_runner).unwrap_or_default();
    // Without its depth, a score would pass for another program's.
    if score.is_some() {
        let _ = write!(text, "/{} ", depth.unwrap_or_default());
    }
    milliseconds.inspect(|&it| _ = write!(text, "{:.3}s", f64::from(it) / 1e3));
    nodes.inspect(|it| _ = write!(text, ", n={it}"));
    seldepth.inspect(|it| _ = write!(text, ", sd={it}"));
    text.trim_matches([',', ' ']).replace(" ,", ",")
}

/// A time must be the first word, or follow a score and a depth.
pub(super) fn read(comment: &str) -> Option<Effort> {
    let mut words = comment.split_ascii_whitespace().map(|it| it.strip_suffix(',').unwrap_or(it));
    let first = words.next()?;
    let (depth, time) = match first.split_once('/') {
        Some((_, depth)) => (Some(depth.parse().ok()?), words.next()?),
        None => (None, first),
    };
    let seconds =
        time.strip_suffix('s')?.parse::<f64>().ok().filter(|it| (0.0..1e6).contains(it))?;
    let milliseconds = Some((seconds * 1e3 + 0.5) as i32);
    let mut effort =
        Effort { depth: depth.filter(|&it| it > 0), milliseconds, ..Effort::default() };
    for word in words {
        if let Some(nodes) = word.strip_prefix("n=") {
            effort.nodes = nodes.parse().ok();
        } else if let Some(seldepth) = word.strip_prefix("sd=") {
            effort.seldepth = seldepth.parse().ok();
        }
    }
    Some(effort)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_reads_back() {
        let effort = Effort {
            depth: Some(12),
            seldepth: Some(18),
            nodes: Some(4567),
            milliseconds: Some(123),
        };
        let text = write(effort, Some(Score::from_centipawns(25)));
        assert_eq!((&text[..], read(&text)), ("+0.25/12 0.123s, n=4567, sd=18", Some(effort)));
        let unscored = Effort { depth: None, ..effort };
        assert_eq!(read(&write(effort, None)), Some(unscored));
        assert!(
            ["book", "1/2 of the pawns", "25/12 340", "it hangs"]
                .iter()
                .all(|it| read(it).is_none())
        );
    }
}
