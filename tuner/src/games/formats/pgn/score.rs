//! Engine scores in comments. `docs/scores.md` lists the styles.

use counterweight::Score;
use counterweight::chess::{Color, Game};
use counterweight::input::plain_punctuation;

use crate::base::notation::with_either_mark;
use crate::games::scores::{self, Conventions, Timing, Unit, View};

/// A score as a comment has it.
#[derive(Clone, Copy)]
pub(super) struct Remark {
    value: Value,
    style: Style,
}

#[derive(Clone, Copy)]
enum Value {
    Number(f64),
    Mate { is_win: bool, distance: u16 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// `+0.25/12` of cutechess-cli, fastchess and XBoard, and `+0.25 12/18` of OpenBench.
    Runner,
    /// The same after a variation in brackets.
    Arena,
    /// `+0.25` and nothing else.
    Bare,
    /// `0.25`, which may as well be a time.
    Unsigned,
    /// `25/12`.
    CChessCli,
    /// `[%eval 25,12]`.
    ChessGui,
    /// `[%eval 0.25]`, as analysis has it.
    Eval,
    /// `wv=0.25`.
    Tcec,
}

pub(super) enum Comment {
    Score(Remark),
    /// A book move, or just the clocks.
    Routine,
    Unknown,
}

impl Style {
    fn conventions(self) -> (View, Unit, Timing) {
        match self {
            Self::Runner | Self::Arena | Self::Bare | Self::Unsigned => {
                (View::Mover, Unit::Pawns, Timing::Before)
            }
            Self::CChessCli | Self::ChessGui => (View::Mover, Unit::Centipawns, Timing::Before),
            Self::Eval => (View::White, Unit::Pawns, Timing::After),
            Self::Tcec => (View::White, Unit::Pawns, Timing::Before),
        }
    }
}

impl Remark {
    pub(super) fn is_analysis(&self) -> bool {
        self.style == Style::Eval
    }

    /// Whether it shows that its match runner counts mates in moves. In plies, a win is an odd number
    /// away.
    fn counts_in_moves(&self) -> bool {
        match (self.style, self.value) {
            (Style::Arena | Style::CChessCli, _) => true,
            (Style::Runner | Style::Bare, Value::Mate { is_win, distance }) => {
                is_win == distance.is_multiple_of(2)
            }
            _ => false,
        }
    }
}

/// The `comments` of a game of so many `plies`, some of which only the others can explain.
pub(super) fn read_all<'a>(comments: impl Iterator<Item = &'a str>, plies: usize) -> Vec<Comment> {
    let mut all: Vec<Comment> = comments.map(|it| read(&plain_punctuation(it))).collect();
    let is_negative = |it: &Remark| {
        it.style == Style::Bare && matches!(it.value, Value::Number(number) if number < 0.0)
    };
    if !remarks_in(&all).any(is_negative) {
        disbelieve(&mut all, &[Style::Unsigned]);
    }
    // A person may write `{1/2}` or `{+1.00}`, but only a program does so move after move.
    if remarks_in(&all).count() == 1 && plies > 2 {
        disbelieve(&mut all, &[Style::Bare, Style::CChessCli]);
    }
    all
}

fn remarks_in(comments: &[Comment]) -> impl Iterator<Item = &Remark> {
    comments.iter().filter_map(|comment| match comment {
        Comment::Score(remark) => Some(remark),
        Comment::Routine | Comment::Unknown => None,
    })
}

fn disbelieve(comments: &mut [Comment], styles: &[Style]) {
    for comment in comments {
        if matches!(comment, Comment::Score(it) if styles.contains(&it.style)) {
            *comment = Comment::Unknown;
        }
    }
}

fn read(comment: &str) -> Comment {
    if let Some(text) = after(comment, "[%eval") {
        return in_command(text.split(']').next().unwrap_or_default());
    }
    let (rest, style) = match comment.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        Some((_, rest)) => (rest, Style::Arena),
        None => (comment, Style::Runner),
    };
    let tcec = || {
        let text = after(comment, "wv=")
            .or_else(|| after(comment, "ev="))?
            .split([',', ' ', '\n'])
            .next()?;
        let is_book = text == "0.00" && after(comment, "d=").is_some_and(|it| it.starts_with("1,"));
        Some(if is_book { Comment::Routine } else { remark(value(text)?, Style::Tcec) })
    };
    of_runner(without_commands(rest), style).or_else(tcec).unwrap_or_else(|| {
        let text = without_commands(comment);
        let is_book =
            text.trim_start_matches('(').get(..4).is_some_and(|it| it.eq_ignore_ascii_case("book"));
        let first = text.split([',', ' ']).next().unwrap_or_default();
        let is_time = first.strip_suffix('s').is_some_and(|it| it.parse::<f32>().is_ok());
        let is_routine = (text.is_empty() || is_book || is_time) && !is_profile(comment);
        if is_routine { Comment::Routine } else { Comment::Unknown }
    })
}

/// ChessBase's list of all a game's scores, which we do not read.
pub(super) fn is_profile(comment: &str) -> bool {
    comment.contains("[%evp")
}

fn remark(value: Value, style: Style) -> Comment {
    Comment::Score(Remark { value, style })
}

/// What follows `key`, where that begins a word.
fn after<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    let mut starts = memchr::memchr_iter(key.as_bytes()[0], comment.as_bytes());
    let start = starts.find(|&at| {
        comment[at..].starts_with(key)
            && (key.starts_with('[') || !comment[..at].ends_with(char::is_alphanumeric))
    })?;
    Some(comment[start + key.len()..].trim_start())
}

/// Without those, such as `[%clk 0:01:00]`, that it begins with.
fn without_commands(mut text: &str) -> &str {
    while let Some((_, rest)) =
        text.trim_start().strip_prefix("[%").and_then(|it| it.split_once(']'))
    {
        text = rest;
    }
    text.trim_start()
}

/// What `[%eval …]` holds.
pub(super) fn in_command(text: &str) -> Comment {
    let (score, depth) =
        text.split_once(',').map_or((text, None), |(score, depth)| (score, Some(depth.trim())));
    let score = score.split_ascii_whitespace().next().unwrap_or_default();
    match (depth.and_then(|_| score.parse::<i32>().ok()), value(score)) {
        (Some(0), _) if matches!(depth, Some("0" | "1")) => Comment::Routine,
        (Some(_), Some(value)) => remark(value, Style::ChessGui),
        (None, Some(value)) => remark(value, Style::Eval),
        (_, None) => Comment::Unknown,
    }
}

fn of_runner(text: &str, style: Style) -> Option<Comment> {
    let mut words = text.split_ascii_whitespace();
    let (first, second) = (words.next()?, words.next());
    let begins_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let (score, style) = match first.split_once('/') {
        Some((score, depth)) if score.parse::<i32>().is_ok() => {
            let is_alone = second
                .is_none_or(|time| time.trim_end_matches("ms").parse::<u32>().is_ok())
                && words.next().is_none();
            (score, (is_alone && depth.parse::<u16>().is_ok()).then_some(Style::CChessCli)?)
        }
        Some((score, depth)) => (score, begins_with_digit(depth).then_some(style)?),
        None => {
            let score = first.trim_end_matches(',');
            let has_form =
                score.contains('M') || score.rsplit_once('.').is_some_and(|it| it.1.len() == 2);
            let style = match second {
                _ if !has_form => None,
                Some(depths) if begins_with_digit(depths) && depths.contains('/') => Some(style),
                Some(_) if !first.ends_with(',') => None,
                _ if score.starts_with(['+', '-']) || score == "0.00" => Some(Style::Bare),
                _ => Some(Style::Unsigned),
            };
            (score, style?)
        }
    };
    Some(remark(value(score)?, style))
}

fn value(text: &str) -> Option<Value> {
    if text.bytes().any(|it| it == b'M' || it == b'#') {
        let distance = text.trim_start_matches(['+', '-', 'M', '#']).parse().ok()?;
        return Some(Value::Mate { is_win: !text.contains('-'), distance });
    }
    with_either_mark(text).filter(|it| it.is_finite()).map(Value::Number)
}

/// White's score in the position before each move of `game`, from `remarks` and the plies that they
/// follow. `named` overrules their styles.
pub(super) fn place(
    remarks: &[(usize, Remark)],
    game: &Game,
    named: Conventions,
) -> Vec<Option<i16>> {
    let mut scores = vec![None; game.moves().len()];
    let runner_counts_moves = remarks.iter().any(|(_, remark)| remark.counts_in_moves());
    for &(plies, Remark { value, style }) in remarks {
        let (view, unit, timing) = style.conventions();
        let to_move = |ply: usize| {
            let first = game.start().side_to_move();
            if ply.is_multiple_of(2) { first } else { !first }
        };
        let ply = match named.timing.unwrap_or(timing) {
            Timing::Before => plies.wrapping_sub(1),
            Timing::After => plies,
        };
        let Some(slot @ None) = scores.get_mut(ply) else { continue };
        let side = match named.scores.unwrap_or(view) {
            View::White => Color::White,
            View::Mover => !to_move(plies),
        };
        let score = match value {
            Value::Number(number) if style == Style::ChessGui && named.unit.is_none() => {
                scores::counted_down(number as i64)
            }
            Value::Number(number) => scores::from_centipawns(named.centipawns(number, unit)),
            Value::Mate { is_win, distance } => {
                let (distance, moves_first) =
                    (usize::from(distance), is_win == (side == to_move(ply)));
                let is_in_moves = runner_counts_moves || matches!(style, Style::Eval | Style::Tcec);
                let plies = if is_in_moves {
                    (2 * distance).saturating_sub(moves_first.into())
                } else {
                    distance
                };
                if is_win { -Score::mated_at(plies) } else { Score::mated_at(plies) }
            }
        };
        *slot = Some(score.relative_to(side).raw());
    }
    scores
}

/// As `[%eval …]` holds it.
pub(super) fn write(score: Score) -> String {
    match score.mate_in() {
        Some(moves) => format!("#{moves}"),
        None => format!("{:.2}", f64::from(score.raw()) / 100.0),
    }
}

/// As match runners write it, with a mate in plies.
pub(super) fn as_runner(score: Score) -> String {
    match score.mate_in() {
        Some(moves @ 1..) => format!("+M{}", 2 * moves - 1),
        Some(moves) => format!("-M{}", -2 * moves),
        None if score.raw() == 0 => "0.00".into(),
        None => format!("{:+.2}", f64::from(score.raw()) / 100.0),
    }
}
