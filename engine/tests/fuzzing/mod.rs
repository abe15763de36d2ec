//! Seeded inputs for the tests of both crates. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a
//! longer or another search.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1987), failure_persistence: None, ..Config::default() }
}

const SPLINTERS: &[&str] = &[
    " ", "\n", "\r", "\t", "\"", "'", "\\", "/", "-", "+", "=", "#", "*", ".", ",", ";", ":", "|",
    "[", "]", "{", "}", "(", ")", "0", "1", "8", "9", "K", "k", "P", "q", "x", "h", "é", "İ", "½",
    "–", "“", "\u{a0}", "\u{feff}", "♞",
];
const NUMBERS: &[&str] = &[
    "",
    "0",
    "-1",
    "255",
    "256",
    "32767",
    "-32768",
    "65535",
    "2147483647",
    "-2147483648",
    "4294967295",
    "9223372036854775807",
    "-9223372036854775808",
    "99999999999999999999",
    "1e308",
    "nan",
    "inf",
    "0.5",
];

/// One of `samples` after a few slips, which gets much further into a parser than noise does.
pub(crate) fn mutants(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    let slip = (0..7, any::<[Index; 2]>(), 1..10_usize, select(SPLINTERS), select(NUMBERS));
    (select(samples), prop::collection::vec(slip, 1..4)).prop_map(|(sample, slips)| {
        let mut text: Vec<char> = sample.chars().collect();
        for (kind, places, length, splinter, number) in slips {
            let [at, from] = places.map(|place| place.index(text.len() + 1));
            let span = |start: usize, length: usize| start..(start + length).min(text.len());
            let (gone, new): (_, Vec<char>) = match kind {
                0 => (span(at, length), Vec::new()),
                1 => (at..at, text[span(from, 4 * length)].to_vec()),
                2 => (at..at, splinter.chars().collect()),
                3 => (span(at, 1), splinter.chars().collect()),
                4 => (span(at, 1), text[span(from, 1)].to_vec()),
                5 => (span(at, 100 * length), Vec::new()),
                _ => {
                    let start =
                        at + text[at..].iter().take_while(|it| !it.is_ascii_digit()).count();
                    let digits = text[start..].iter().take_while(|it| it.is_ascii_digit()).count();
                    (span(start, digits), number.chars().collect())
                }
            };
            text.splice(gone, new);
        }
        text.into_iter().collect()
    })
}
