//! Engine scores in comments.

use counterweight::Score;
use counterweight::chess::Color;

/// The score for White in a comment on a move by `mover`.
///
/// Match runners write `+0.25/12` and `-M6/30` for the mover, with mates in plies. `[%eval 0.25]`,
/// `[%eval #3]`, and TCEC's `wv=0.25` and `ev=0.25` are for White, with mates in moves.
pub(super) fn read(comment: &str, mover: Color) -> Option<i16> {
    let after = |key: &str| {
        let starts_word =
            |&(at, _): &(usize, &str)| !comment[..at].ends_with(char::is_alphanumeric);
        let value = &comment[comment.match_indices(key).find(starts_word)?.0 + key.len()..];
        value.trim_start().split([' ', ',', ']', '\n']).next()
    };
    let first_word = comment
        .rsplit(") ")
        .next()
        .filter(|_| comment.starts_with('('))
        .unwrap_or(comment)
        .split(' ')
        .next()?;
    let score = match first_word.split_once('/') {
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
    if !text.contains(['M', '#']) {
        let pawns: f64 = text.parse().ok().filter(|pawns: &f64| pawns.is_finite())?;
        return Some(Score::from_centipawns((pawns * 100.0).round() as i32));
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
