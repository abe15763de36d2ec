//! What a log of games adds up to.

mod course;
mod cross_table;
mod interim;
mod present;
mod scoreboard;
mod sentence;
mod standings;

use std::collections::{BTreeMap, BTreeSet};

use counterweight::input::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use course::Course;
pub(crate) use interim::Interim;
pub(crate) use scoreboard::{Pairing, Scoreboard};
use standings::Standings;
pub(super) use standings::find_anchors;

use crate::games::record::Outcome;
use crate::math::stats::{Anchor, Estimate, Results, Sprt, Verdict};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct GamesSummary {
    pub(crate) games: u64,
    pub(crate) white_wins: u64,
    pub(crate) draws: u64,
    pub(crate) black_wins: u64,
    /// Present when there are two players.
    #[serde(flatten)]
    pub(crate) duel: Option<Duel>,
    #[serde(flatten)]
    pub(crate) standings: Option<Standings>,
    /// What limited the players' searches, if we know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) limits: Option<String>,
    /// The players' threads and hash tables, in a sequential test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) resources: Option<String>,
    /// If player A kept one side: which, and at what odds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) odds: Option<String>,
    /// The games of a file that could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) skipped: Option<u64>,
    /// In imported PGN, those that hold no score that we know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unscored_comments: Option<u64>,
    pub(crate) plies: u64,
    pub(crate) forfeits: u64,
    pub(crate) terminations: BTreeMap<String, u64>,
    pub(crate) distinct_games: u64,
    pub(crate) digest: String,
    pub(crate) notes: Vec<String>,
    /// Of games that are still being played. That of any others is read from their log.
    #[serde(skip)]
    course: Option<Course>,
}

/// How player A did against player B.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Duel {
    pub(crate) player_a: String,
    pub(crate) player_b: String,
    pub(crate) wins: u64,
    pub(crate) losses: u64,
    #[serde(flatten)]
    pub(crate) rating: Rating,
}

/// What can be said from the counts alone.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Rating {
    pub(crate) pentanomial: [u64; 5],
    #[serde(flatten)]
    pub(crate) estimate: Estimate,
    #[serde(flatten)]
    pub(crate) test: Option<Test>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Test {
    #[serde(flatten)]
    pub(crate) sprt: Sprt,
    pub(crate) llr: f64,
    pub(crate) verdict: Verdict,
}

impl Rating {
    pub(crate) fn new(results: Results, sprt: Option<Sprt>) -> Self {
        let test = sprt.map(|sprt| {
            let llr = sprt.llr(results.pairs);
            Test { sprt, llr, verdict: sprt.verdict(llr) }
        });
        Self { pentanomial: results.pairs, estimate: results.estimate(), test }
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        self.test.as_ref().map(|test| test.verdict)
    }
}

/// How the first player did in one of a study's matches.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Played {
    pub(crate) games: u64,
    #[serde(flatten)]
    pub(crate) estimate: Estimate,
    #[serde(skip)]
    pub(crate) limits: Option<String>,
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
}

impl Played {
    pub(crate) fn of(summary: GamesSummary) -> Self {
        let estimate = summary.duel.map(|duel| duel.rating.estimate).unwrap_or_default();
        Self { games: summary.games, estimate, limits: summary.limits, notes: summary.notes }
    }

    /// The notes of several matches, each once.
    pub(crate) fn shared_notes<'a>(matches: impl Iterator<Item = &'a Self>) -> Vec<String> {
        let notes: BTreeSet<&String> = matches.flat_map(|played| &played.notes).collect();
        notes.into_iter().cloned().collect()
    }
}

impl GamesSummary {
    pub(crate) fn new(
        mut board: Scoreboard,
        sprt: Option<Sprt>,
        anchors: &[Anchor],
    ) -> Result<Self> {
        board.end_log();
        let mut summary = Self::unrated(&mut board);
        if sprt.is_some() && board.players.len() != 2 {
            let cause = format!(
                "a test is between two players, and these games have {}",
                board.players.len()
            );
            return Err(Diagnostic::new(cause, "leave out --sprt"));
        }
        let singles: u64 = board.duel().results.singles.iter().sum();
        if sprt.is_some() && singles > 0 {
            if board.duel().results.pairs == [0; 5] {
                return Err(Diagnostic::new(
                    "a test needs pairs of games, and these form none",
                    "leave out --sprt",
                ));
            }
            summary
                .notes
                .push(format!("Games that have no pair, and so are not in the test: {singles}."));
        }
        summary.duel = <&[String; 2]>::try_from(&board.players[..]).ok().map(|[a, b]| Duel {
            player_a: a.clone(),
            player_b: b.clone(),
            wins: board.duel().games[2],
            losses: board.duel().games[0],
            rating: Rating::new(board.duel().results, sprt),
        });
        match &Vec::from_iter(&board.odds)[..] {
            [] => {}
            [((white, odds), games)] if **games == summary.games && *white == board.players[0] => {
                summary.odds = Some(odds.clone());
            }
            _ => summary.notes.push(format!(
                "Games that were played at odds, which these ratings mistake for strength: {}.",
                board.odds.values().sum::<u64>()
            )),
        }
        summary.standings = Some(Standings::new(&board, anchors, &mut summary.notes)?);
        for (colour, wins) in [("White", summary.white_wins), ("Black", summary.black_wins)] {
            if wins == summary.games && wins > 1 {
                summary.notes.push(format!(
                    "{colour} won every game, so the results say little about the players."
                ));
            }
        }
        Ok(summary)
    }

    /// Games from files may be anyone's, so they are rated only when that is asked for.
    pub(crate) fn of_imports(mut board: Scoreboard, skipped: u64) -> Self {
        Self { skipped: Some(skipped), ..Self::unrated(&mut board) }
    }

    fn unrated(board: &mut Scoreboard) -> Self {
        board.fingerprints.sort_unstable();
        board.fingerprints.dedup();
        let counted = [
            (board.repeats, "repeat earlier ones move for move, and do not count toward ratings"),
            (board.outcomes(Outcome::Unknown), "have no result, and do not count toward ratings"),
            (board.unnamed, "have an unknown player, and are left out"),
            (
                board.forfeits - board.drawn_forfeits,
                "were lost by forfeit and not by play, and count as lost",
            ),
            (
                board.drawn_forfeits,
                "ended in a forfeit that the other side could not win, and count as drawn",
            ),
        ];
        let notes = counted
            .into_iter()
            .filter(|it| it.0 > 0)
            .map(|(count, text)| format!("Games that {text}: {count}."));
        Self {
            games: board.games(),
            white_wins: board.outcomes(Outcome::WhiteWins),
            draws: board.outcomes(Outcome::Draw),
            black_wins: board.outcomes(Outcome::BlackWins),
            duel: None,
            standings: None,
            limits: None,
            resources: None,
            course: None,
            odds: None,
            skipped: None,
            unscored_comments: None,
            plies: board.plies,
            forfeits: board.forfeits,
            distinct_games: board.fingerprints.len() as u64,
            digest: board.digest.finalize().to_string(),
            notes: notes.collect(),
            terminations: board.terminations.clone(),
        }
    }
}
