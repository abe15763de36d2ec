//! Finding the result and the score in what follows a FEN.

use arrayvec::ArrayVec;

use crate::games::formats::epd;
use crate::games::record::Outcome;

pub(super) struct Tail<'a> {
    pub(super) result: &'a str,
    pub(super) score: Option<&'a str>,
    pub(super) form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Usual,
    /// Stash's `F6 1.0 -120`, and EPD's `ce -120;`.
    MoversScore,
    /// `F6,-120,0`, or with a spreadsheet's semicolons, where both are the mover's if the results are half points.
    Commas,
}

fn is_padding(c: char) -> bool {
    c.is_ascii_whitespace() || matches!(c, ';' | ',' | '|' | '"' | '\'')
}

impl<'a> Tail<'a> {
    pub(super) fn read(fen: &str, rest: &'a str) -> Option<Self> {
        let has_operations = rest.trim_start_matches(is_padding).starts_with(char::is_alphabetic);
        let of_operations = has_operations.then(|| Self::of_operations(rest)).flatten();
        of_operations.or_else(|| match rest.split_once('[') {
            Some((before, inside)) => Self::of_brackets(fen, before, inside),
            None => Self::of_fields(rest),
        })
    }

    fn usual(result: &'a str, score: Option<&'a str>) -> Option<Self> {
        Some(Self { result, score, form: Form::Usual })
    }

    /// Zurichess has the result in `c9`, and pgn-extract in `c1`.
    fn of_operations(operations: &'a str) -> Option<Self> {
        let is_outcome = |text: &&str| Outcome::parse(text).is_some();
        let mut comments =
            ["c1", "c2", "c0"].into_iter().filter_map(|it| epd::operand(operations, it));
        let result = epd::operand(operations, "c9").or_else(|| comments.find(is_outcome))?;
        let score = epd::operand(operations, "ce");
        Some(Self { result: result.trim_matches(is_padding), score, form: Form::MoversScore })
    }

    /// Bullet has the score before the result's brackets, and Ethereal after them.
    fn of_brackets(fen: &str, before: &'a str, inside: &'a str) -> Option<Self> {
        let (result, after) = inside.split_once(']')?;
        let is_score = |text: &&str| {
            text.trim_start_matches(['+', '-', '#', 'M', '.'])
                .starts_with(|c: char| c.is_ascii_digit())
                && !text.contains(char::is_whitespace)
        };
        // A bare number before the brackets may be a FEN's lone counter.
        let has_counters = || fen.split_ascii_whitespace().count() > 4;
        let before = Some(before)
            .filter(|it| !it.starts_with(|c: char| c.is_ascii_digit()) || has_counters());
        let score =
            before.into_iter().chain([after]).map(|it| it.trim_matches(is_padding)).find(is_score);
        Self::usual(result.trim(), score)
    }

    fn of_fields(rest: &'a str) -> Option<Self> {
        // Beside any other separator, a comma is a decimal one.
        let rest = rest.trim_start_matches(['"', '\'']).trim_start();
        let separator = rest.chars().next().filter(|&first| is_padding(first)).unwrap_or(' ');
        let mut fields = ArrayVec::<&str, 2>::new();
        for field in rest
            .split([separator, '\t'])
            .map(|field| field.trim_matches(is_padding))
            .filter(|field| !field.is_empty())
        {
            fields.try_push(field).ok()?;
        }
        match (separator, &fields[..]) {
            (_, &[result]) => Self::usual(result, None),
            (' ', &[result, score])
                if result.contains('.')
                    || Outcome::parse(result).is_some()
                    || score.parse::<i32>().is_ok() =>
            {
                Some(Self { result, score: Some(score), form: Form::MoversScore })
            }
            (',' | ';', &[score, result]) => {
                Some(Self { result, score: Some(score), form: Form::Commas })
            }
            (_, &[score, result]) => Self::usual(result, Some(score)),
            _ => None,
        }
    }
}
