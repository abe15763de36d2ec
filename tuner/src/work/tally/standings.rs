//! The ratings of all the players in a log, and who did what against whom.

use std::collections::BTreeMap;

use counterweight::input::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use super::Scoreboard;
use crate::math::stats::{Anchor, Estimate, HeadToHead, Rated, Ratings};

/// The time to rate players grows with the cube of their number.
const MOST_PLAYERS: usize = 2000;
const MOST_NAMES: usize = 10;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Standings {
    /// By group, the best first.
    pub(crate) players: Vec<Standing>,
    pub(crate) pairings: Vec<Encounter>,
    /// If there are three players or more, and all are in one group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lead: Option<Lead>,
    #[serde(skip)]
    pub(crate) is_anchored: bool,
}

/// Of the first player, over the one whom it leads least surely.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Lead {
    pub(crate) over: String,
    #[serde(flatten)]
    pub(crate) estimate: Estimate,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Standing {
    pub(crate) name: String,
    pub(crate) games: u64,
    pub(crate) points: f64,
    pub(crate) elo: Option<f64>,
    pub(crate) elo_low: Option<f64>,
    pub(crate) elo_high: Option<f64>,
    /// From 1. Ratings can be compared only within a group.
    pub(crate) group: Option<usize>,
}

/// How player A did against player B.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Encounter {
    pub(crate) player_a: String,
    pub(crate) player_b: String,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    pentanomial: [u64; 5],
}

/// Each anchor's rating, by the index of its name in `players`.
pub(crate) fn find_anchors(anchors: &[Anchor], players: &[String]) -> Result<BTreeMap<usize, f64>> {
    let find = |anchor: &Anchor| match players.iter().position(|name| *name == anchor.name) {
        Some(player) => Ok((player, anchor.elo)),
        None => Err(Diagnostic::unknown("player", &anchor.name, players)),
    };
    anchors.iter().map(find).collect()
}

impl Standings {
    /// Adds to `notes` what could not be rated.
    pub(super) fn new(
        board: &Scoreboard,
        anchors: &[Anchor],
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let names = &board.players;
        if names.len() > MOST_PLAYERS {
            notes.push(format!(
                "There are {} players, and at most {MOST_PLAYERS} can be rated.",
                names.len()
            ));
            return Ok(Self::default());
        }
        let meetings: Vec<HeadToHead> =
            board.pairings.iter().map(|(&players, pairing)| (players, pairing.results)).collect();
        let Ratings { players: rated, lead } =
            Ratings::new(names.len(), &meetings, &find_anchors(anchors, names)?);
        let standing = |(name, rated): (&String, Option<Rated>)| Standing {
            name: name.clone(),
            games: 0,
            points: 0.0,
            elo: rated.map(|it| it.elo),
            elo_low: rated.map(|it| it.low).filter(|it| it.is_finite()),
            elo_high: rated.map(|it| it.high).filter(|it| it.is_finite()),
            group: rated.map(|it| it.group + 1),
        };
        let mut standings = Self {
            players: names.iter().zip(rated).map(standing).collect(),
            pairings: Vec::new(),
            lead: lead
                .filter(|_| names.len() > 2)
                .map(|(rival, estimate)| Lead { over: names[rival].clone(), estimate }),
            is_anchored: !anchors.is_empty(),
        };
        for (&[a, b], pairing) in &board.pairings {
            let [losses, draws, wins] = pairing.games;
            for (player, won) in [(a, wins), (b, losses)] {
                standings.players[player].games += wins + draws + losses;
                standings.players[player].points += won as f64 + draws as f64 / 2.0;
            }
            let (player_a, player_b) = (names[a].clone(), names[b].clone());
            standings.pairings.push(Encounter {
                player_a,
                player_b,
                wins,
                draws,
                losses,
                pentanomial: pairing.results.pairs,
            });
        }
        let strength = |it: &Standing| it.elo.unwrap_or(it.points / it.games.max(1) as f64);
        let group = |it: &Standing| it.group.unwrap_or(usize::MAX);
        standings
            .players
            .sort_by(|a, b| group(a).cmp(&group(b)).then(strength(b).total_cmp(&strength(a))));
        if names.len() > 2 {
            standings.explain_gaps(notes);
        }
        Ok(standings)
    }

    fn explain_gaps(&self, notes: &mut Vec<String>) {
        let groups = self.players.iter().filter_map(|player| player.group).max().unwrap_or(0);
        if groups > 1 {
            notes.push(format!(
                "The players form {groups} groups that never met, or of which one took every point from \
                 another. Each is rated by itself, and ratings in different groups cannot be compared."
            ));
        }
        for player in self.players.iter().filter(|player| player.elo.is_none()).take(MOST_NAMES) {
            let reason = match player.points {
                _ if player.games == 0 => "has no result against another player",
                0.0 => "scored no points",
                points if points == player.games as f64 => "scored every point",
                _ => "won or lost every game against each opponent's group",
            };
            notes.push(format!("{} {reason}, and so has no finite rating. The others are rated without those games.", player.name));
        }
    }
}
