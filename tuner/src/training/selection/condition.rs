//! How a choice of positions is written: `WhiteElo >= 2600`, or `White ~ Anand or ply > 20`.

use std::cmp::Ordering;
use std::{fmt, str::FromStr};

use counterweight::input::{Diagnostic, Result, plain_punctuation};

use super::facts::{Fact, PHASES, Subject};

/// Longer ones come before those that they begin with.
const SIGNS: [(&str, Test); 13] = [
    ("<=", Test::Order(Ordering::is_le)),
    (">=", Test::Order(Ordering::is_ge)),
    ("≤", Test::Order(Ordering::is_le)),
    ("≥", Test::Order(Ordering::is_ge)),
    ("==", Test::Equal(true)),
    ("!=", Test::Equal(false)),
    ("<>", Test::Equal(false)),
    ("≠", Test::Equal(false)),
    ("!~", Test::Contain(false)),
    ("=", Test::Equal(true)),
    ("<", Test::Order(Ordering::is_lt)),
    (">", Test::Order(Ordering::is_gt)),
    ("~", Test::Contain(true)),
];
const DATE_JOINTS: [char; 3] = ['.', '-', '/'];
const QUOTES: [char; 2] = ['"', '\''];

/// Comparisons joined by `and`, and those joined by `or`.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    text: String,
    alternatives: Vec<Vec<Comparison>>,
}

#[derive(Clone, Debug)]
struct Comparison {
    field: Field,
    test: Test,
    /// In lower case.
    value: String,
}

#[derive(Clone, Debug)]
enum Field {
    Fact(Fact, f64),
    /// The phase in thirds, against one of them.
    Third(usize),
    Tag(String),
}

#[derive(Clone, Copy, Debug)]
enum Test {
    Equal(bool),
    Order(fn(Ordering) -> bool),
    Contain(bool),
}

impl Condition {
    pub(super) fn tags(&self) -> impl Iterator<Item = &str> {
        self.alternatives.iter().flatten().filter_map(|it| match &it.field {
            Field::Tag(name) => Some(&name[..]),
            Field::Fact(..) | Field::Third(_) => None,
        })
    }

    pub(in crate::training) fn asks_phase(&self) -> bool {
        let mut fields = self.alternatives.iter().flatten().map(|it| &it.field);
        fields.any(|field| matches!(field, Field::Fact(Fact::Phase, _) | Field::Third(_)))
    }

    /// There is no answer if it hangs on a tag that the game lacks.
    pub(super) fn holds(&self, subject: &Subject<'_>) -> Option<bool> {
        // One answer decides, whatever is unknown beside it.
        let decide = |answers: &mut dyn Iterator<Item = Option<bool>>, decisive: bool| {
            let mut is_known = true;
            let is_decided =
                answers.inspect(|it| is_known &= it.is_some()).any(|it| it == Some(decisive));
            if is_decided { Some(decisive) } else { is_known.then_some(!decisive) }
        };
        let all = |of: &Vec<Comparison>| decide(&mut of.iter().map(|it| it.holds(subject)), false);
        decide(&mut self.alternatives.iter().map(all), true)
    }
}

impl Comparison {
    fn parse(text: &str) -> Result<Self> {
        let malformed = || {
            let cure = "write NAME, one of = != < <= > >= ~ !~, and a value, as in 'WhiteElo >= 2600'; \
                put a value that has `and` or `or` in quotes";
            Diagnostic::new(format!("`{text}` is not a comparison"), cure)
        };
        let is_sign = |c: char| "<>=!~≤≥≠".contains(c);
        let (name, rest) = text.split_at(text.find(is_sign).ok_or_else(malformed)?);
        let signed = |&(sign, test): &(&str, Test)| Some((test, rest.strip_prefix(sign)?.trim()));
        let (test, value) = SIGNS.iter().find_map(signed).ok_or_else(malformed)?;
        let unquoted = QUOTES.iter().find_map(|&it| value.strip_prefix(it)?.strip_suffix(it));
        let name = name.trim();
        if name.is_empty() || unquoted.is_none() && (value.is_empty() || value.contains(is_sign)) {
            return Err(malformed());
        }
        let value = unquoted.unwrap_or(value).to_lowercase();
        check_value(name, test, &value)
            .map_err(|cure| Diagnostic::new(format!("`{text}` cannot mean what it says"), cure))?;
        let third = PHASES.iter().position(|it| it.contains(&&value[..]));
        let field = match (Fact::named(name), number(&value), third, test) {
            (None, ..) => Field::Tag(name.to_owned()),
            (Some(fact), Some(number), _, Test::Equal(_) | Test::Order(_)) => {
                Field::Fact(fact, number)
            }
            (Some(Fact::Phase), _, Some(third), Test::Equal(_) | Test::Order(_)) => {
                Field::Third(third)
            }
            (Some(_), ..) => {
                let cure = "compare it with a number, by one of = != < <= > >=";
                return Err(Diagnostic::new(format!("in `{text}`, {name} is a number"), cure));
            }
        };
        Ok(Self { field, test, value })
    }

    fn holds(&self, subject: &Subject<'_>) -> Option<bool> {
        let order = match &self.field {
            Field::Fact(fact, wanted) => fact.of(subject).total_cmp(wanted),
            Field::Third(wanted) => subject.third().cmp(wanted),
            Field::Tag(name) => {
                let found = subject.game?.tag(name)?.trim().to_lowercase();
                if let Test::Contain(wanted) = self.test {
                    return Some(found.contains(&self.value) == wanted);
                }
                self.order_of(name, &found)?
            }
        };
        Some(match self.test {
            Test::Order(is_right) => is_right(order),
            Test::Equal(wanted) | Test::Contain(wanted) => order.is_eq() == wanted,
        })
    }

    /// A date is compared as far as the value goes, so that `Date = 1999` is the whole year.
    fn order_of(&self, name: &str, found: &str) -> Option<Ordering> {
        if name.to_lowercase().ends_with("date") {
            let mut known = found.split(DATE_JOINTS);
            for wanted in self.value.split(DATE_JOINTS) {
                let order = number(known.next()?)?.total_cmp(&number(wanted)?);
                if order.is_ne() {
                    return Some(order);
                }
            }
            return Some(Ordering::Equal);
        }
        match (number(found), number(&self.value), self.test) {
            (Some(found), Some(wanted), _) => Some(found.total_cmp(&wanted)),
            (Some(_), None, Test::Order(_)) | (None, Some(_), Test::Order(_)) => None,
            _ => Some(found.cmp(&self.value)),
        }
    }
}

/// Refuses, with its cure, a value that would be compared with something other than was meant.
fn check_value(name: &str, test: Test, value: &str) -> Result<(), &'static str> {
    let is_year = |it: &str| it.len() == 4 && number(it).is_some();
    match (&name.to_lowercase()[..], test) {
        (_, Test::Contain(_)) if value.contains('|') => {
            Err("~ takes plain text; join comparisons with `or` or `and`")
        }
        (_, Test::Contain(_)) => Ok(()),
        ("result", _) if !["1-0", "0-1", "1/2-1/2"].contains(&value) => {
            Err("a result is 1-0, 0-1 or 1/2-1/2")
        }
        ("phase", _) if number(value).is_some_and(|it| it > 0.0 && it < 1.0) => Err(
            "the phase runs from 0 in the opening to 24 in the ending; or write `phase = ending`",
        ),
        (name, _)
            if name.ends_with("date") && !value.split(DATE_JOINTS).next().is_some_and(is_year) =>
        {
            Err("write a date with its year first, as 2010 or 2010.01.31")
        }
        _ => Ok(()),
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite()).map(|it| it + 0.0)
}

/// The parts of `text` between its `joints`, outside any value in quotes.
fn split<'a>(text: &'a str, joints: [&str; 2]) -> Vec<&'a str> {
    let (mut parts, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, letter) in text.char_indices() {
        let begins = |it: &&str| {
            text[at..].get(..it.len()).is_some_and(|text| text.eq_ignore_ascii_case(it))
        };
        match quote {
            Some(open) if letter == open => quote = None,
            // An apostrophe inside a name opens nothing.
            None if QUOTES.contains(&letter) && !text[..at].ends_with(char::is_alphabetic) => {
                quote = Some(letter)
            }
            None if at >= start
                && let Some(joint) = joints.into_iter().find(begins) =>
            {
                parts.push(text[start..at].trim());
                start = at + joint.len();
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts
}

impl FromStr for Condition {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let plain = plain_punctuation(text);
        let plain = plain.trim();
        // Windows' shell passes single quotes on.
        let plain = plain.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(plain);
        let all = |text| split(text, [" and ", "&&"]).into_iter().map(Comparison::parse).collect();
        let alternatives = split(plain, [" or ", "||"]).into_iter().map(all);
        Ok(Self { text: text.to_owned(), alternatives: alternatives.collect::<Result<_>>()? })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

crate::base::serde_as_text!(Condition);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::record::{Outcome, Record};
    use crate::testing::{mutants, seeded};

    fn holds(text: &str) -> Result<Option<bool>> {
        let tags = [
            ("WhiteElo", "985"),
            ("Date", "1999.07.??"),
            ("ECO", "B33"),
            ("Site", "Rock and Roll"),
        ];
        let game = Record {
            white: "O'Kelly, Albéric".into(),
            result: Outcome::Draw,
            tags: tags.map(|(name, value)| (name.into(), value.into())).into(),
            ..Record::default()
        };
        let position = "4k3/pp6/8/8/8/8/P7/RN2K3 b - - 0 31".parse().unwrap();
        let subject = Subject { game: Some(&game), position: &position, ending_share: 0.875 };
        Ok(text.parse::<Condition>()?.holds(&subject))
    }

    #[test]
    fn numbers_dates_and_words_each_compare_in_their_own_way() {
        for text in [
            "whiteelo<2600",
            "Date = 1999 and Date > 1999-06 && Date ≤ 2000.01.01",
            "ECO >= B20 AND ECO < C00",
            "White ~ o'kelly and White !~ Anand and Site = “Rock and Roll”",
            "BlackElo > 1 or Result == 1/2-1/2",
            "'ply = 61 and move = 31 and material = 11 and balance = 7 and pieces = 2 and pawns = 3'",
            "phase = 21 and phase = ending and phase > middlegame",
        ] {
            assert_eq!(holds(text), Ok(Some(true)), "{text}");
        }
        for text in
            ["WhiteElo >= 2600", "Date > 1999", "BlackElo > 1 and ply < 9", "Result != 1/2-1/2"]
        {
            assert_eq!(holds(text), Ok(Some(false)), "{text}");
        }
        for text in
            ["BlackElo != 1", "Date < 1999.07.20", "WhiteElo > 26OO", "Round = 1 or ply < 9"]
        {
            assert_eq!(holds(text), Ok(None), "{text}");
        }
        for text in ["", "ply", "ply >", "> 3", "ply => 3", "ply > x", "ply ~ 3", "1 < ply < 9"]
            .into_iter()
            .chain(["Result != draw", "Date > 1/1/2010", "phase < 0.5", "Event ~ a|b"])
        {
            assert!(holds(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]
        #[test]
        fn a_mistyped_condition_is_read_or_refused_by_name(
            text in mutants(&["Date ≥ 1999.07 and Site = 'a or b' or ply < 20"])
        ) {
            prop_assert!(holds(&text).err().is_none_or(|fault| fault.cause().contains('`')));
        }
    }
}
