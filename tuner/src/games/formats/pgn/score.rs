//! Engine scores in comments.

use counterweight::Score;
use counterweight::chess::Color;

/// The score for White in a comment on a move by `mover`.
///
/// Match runners write `+0.25/12` and `-M6/30` for the mover, with mates in plies. `[%eval 0.25]`,
/// `[%eval #3]`, and TCEC's `wv=0.25` and `ev=0.25` are for White, with mates in moves.
pub(super) fn read(comment: &str, mover: Color) -> Option<i16> {
    let after = |key: &str| {
        let is_key = |&at: &usize| {
            comment.as_bytes()[at..].starts_with(key.as_bytes())
                && !comment[..at].ends_with(char::is_alphanumeric)
        };
        let value = comment[(0..comment.len()).find(is_key)? + key.len()..].trim_start();
        value.get(
            ..value
                .bytes()
                .position(|byte| matches!(byte, b' ' | b',' | b']' | b'\n'))
                .unwrap_or(value.len()),
        )
    };
    // Some runners put the expected reply first, in brackets.
    let rest =
        comment.strip_prefix('(').and_then(|rest| rest.split_once(')')).map_or(comment, |it| it.1);
    let first_word = rest.split_ascii_whitespace().next()?;
    let score = match Some(first_word)
        .filter(|word| !word.starts_with('['))
        .and_then(|word| word.split_once('/'))
    {
        Some((value, depth))
            if value.contains(['.', 'M']) && depth.starts_with(|c: char| c.is_ascii_digit()) =>
        {
            number(value, |plies, _| plies)?.relative_to(mover)
        }
        _ => {
            let plies = |moves: usize, white_mates: bool| {
                (2 * moves).saturating_sub(usize::from(white_mates == (mover == Color::White)))
            };
            number(after("[%eval").or_else(|| after("wv=")).or_else(|| after("ev="))?, plies)?
        }
    };
    Some(score.raw())
}

/// Pawns, or a mate whose number and sign `plies` makes into plies.
fn number(text: &str, plies: impl Fn(usize, bool) -> usize) -> Option<Score> {
    if let Ok(pawns) = text.parse::<f64>() {
        return pawns
            .is_finite()
            .then(|| Score::from_centipawns((pawns * 100.0 + 0.5_f64.copysign(pawns)) as i32));
    }
    let is_win = !text.contains('-');
    let mated = Score::mated_at(plies(
        text.trim_start_matches(['+', '-', 'M', '#']).parse::<u16>().ok()?.into(),
        is_win,
    ));
    Some(if is_win { -mated } else { mated })
}

pub(super) fn write(score: Score) -> String {
    match score.mate_in() {
        Some(moves) => format!("{{[%eval #{moves}]}}"),
        None => format!("{{[%eval {:.2}]}}", f64::from(score.raw()) / 100.0),
    }
}
