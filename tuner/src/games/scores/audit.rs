//! The one audit that scores get, whether from PGN, labelled positions, Parquet or a live engine.

use std::collections::BTreeMap;

use counterweight::Score;
use counterweight::chess::{Color, Game, Position, side_name};

use super::meaning::Signs;
use super::timing::{Jumps, Shift};
use super::unit::Sizes;
use super::{Agreement, Disagreement};
use crate::games::record::Record;

/// The scores of any more players are only audited together with all the others.
const MOST_PLAYERS: usize = 2000;
const SAMPLE: u32 = 1000;

#[derive(Clone, Copy)]
pub(crate) struct Ply<'a> {
    pub(crate) position: &'a Position,
    /// For White.
    pub(crate) score: Option<Score>,
}

#[derive(Default)]
pub(crate) struct ScoreAudit {
    all: Evidence,
    by_player: BTreeMap<String, Evidence>,
    jumps: Jumps,
    sampled: u32,
}

#[derive(Clone, Copy, Default)]
struct Evidence {
    with_material: Agreement,
    with_results: Agreement,
    sizes: Sizes,
    signs: Signs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    View(Disagreement),
    Meaningless,
    TooSmall,
    TooLarge,
    Timing(Shift),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mismatch {
    pub(crate) aspect: Aspect,
    /// Unless it is about all the scores.
    pub(crate) player: Option<String>,
}

impl ScoreAudit {
    /// For a caller that would not otherwise replay its games. The first thousand with scores are
    /// evidence enough.
    pub(crate) fn sample_game(&mut self, record: &Record) {
        if self.sampled < SAMPLE && record.scores.iter().any(Option::is_some) {
            self.sampled += 1;
            record.replay().iter().for_each(|game| self.observe_game(record, game));
        }
    }

    pub(crate) fn observe_game(&mut self, record: &Record, game: &Game) {
        if record.scores.iter().all(Option::is_none) {
            return;
        }
        let ply = |(at, (position, _))| Ply { position, score: record.score(at) };
        let plies: Vec<Ply<'_>> = game.plies().enumerate().map(ply).collect();
        let halves = record.result.half_points().filter(|_| !record.is_forfeit()).unwrap_or(1);
        let by_side = self.observe(&plies, halves as f32 / 2.0);
        for (player, evidence) in [&record.white, &record.black].into_iter().zip(by_side) {
            self.add_player(player, &evidence);
        }
    }

    /// Positions that follow each other in a game with this `result` for White.
    pub(crate) fn observe_plies(&mut self, plies: &[Ply<'_>], result: f32) {
        self.observe(plies, result);
    }

    fn observe(&mut self, plies: &[Ply<'_>], result: f32) -> [Evidence; 2] {
        let leads: Vec<i32> = plies.iter().map(|ply| ply.position.material_lead()).collect();
        for (plies, &leads) in plies.array_windows().zip(leads.array_windows()) {
            self.jumps.observe(plies, leads);
        }
        // A game's positions are correlated, so each lead counts once, and its result once.
        let (mut by_side, mut counted, mut last) = ([Evidence::default(); 2], [0_u64; 2], [0.0; 2]);
        for (at, (&Ply { position, score }, &lead)) in plies.iter().zip(&leads).enumerate() {
            let (Some(score), side) = (score, position.side_to_move()) else { continue };
            last[side as usize] = score.raw().into();
            let around = &leads[at.saturating_sub(1)..leads.len().min(at + 2)];
            let (counted, bit) = (&mut counted[side as usize], 1 << (lead.clamp(-31, 31) + 31));
            if lead != 0 && around.iter().all(|&it| it == lead) && *counted & bit == 0 {
                *counted |= bit;
                by_side[side as usize].with_material.observe(side, score.raw().into(), lead as f32);
                by_side[side as usize].sizes.observe(position, lead, score);
                by_side[side as usize].signs.observe(lead, score);
            }
        }
        for (side, evidence) in Color::ALL.into_iter().zip(&mut by_side) {
            evidence.with_results.observe(side, last[side as usize], result - 0.5);
            self.all.add(evidence);
        }
        by_side
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.all.add(&other.all);
        self.jumps.add(&other.jumps);
        other.by_player.iter().for_each(|(player, evidence)| self.add_player(player, evidence));
    }

    fn add_player(&mut self, player: &str, evidence: &Evidence) {
        if let Some(known) = self.by_player.get_mut(player) {
            known.add(evidence);
        } else if self.by_player.len() < MOST_PLAYERS {
            self.by_player.insert(player.to_owned(), *evidence);
        }
    }

    /// What is wrong with all the scores, or else with those of single players.
    pub(crate) fn mismatches(&self) -> Vec<Mismatch> {
        let of_all = self.all.aspects().map(|aspect| Mismatch { aspect, player: None });
        let of_players =
            self.of_players().filter(|it| !self.all.aspects().any(|all| all == it.aspect));
        self.or_timing(of_all.chain(of_players).collect())
    }

    /// What is wrong with the scores of the players that are `wanted`.
    pub(crate) fn mismatches_of(&self, wanted: impl Fn(&str) -> bool) -> Vec<Mismatch> {
        self.or_timing(
            self.of_players().filter(|it| it.player.as_deref().is_some_and(&wanted)).collect(),
        )
    }

    fn of_players(&self) -> impl Iterator<Item = Mismatch> {
        self.by_player.iter().flat_map(|(player, evidence)| {
            evidence.aspects().map(|aspect| Mismatch { aspect, player: Some(player.clone()) })
        })
    }

    /// Timing can be judged only from scores that are otherwise sound.
    fn or_timing(&self, mut found: Vec<Mismatch>) -> Vec<Mismatch> {
        let aspect = self.jumps.shift().filter(|_| found.is_empty()).map(Aspect::Timing);
        found.extend(aspect.map(|aspect| Mismatch { aspect, player: None }));
        found
    }

    /// Those whose scores have the wrong sign, with either colour.
    pub(crate) fn turned_players(&self) -> impl Iterator<Item = &str> {
        let players = self.by_player.keys().map(String::as_str);
        players.filter(|player| Color::ALL.into_iter().any(|side| self.is_turned(player, side)))
    }

    pub(crate) fn correct_signs(&self, record: &mut Record) {
        let mut is_turned = [(&record.white, Color::White), (&record.black, Color::Black)]
            .map(|(player, side)| self.is_turned(player, side));
        if record.start_fen.contains(" b ") {
            is_turned.reverse();
        }
        let scores = record.scores.iter_mut().zip(is_turned.into_iter().cycle());
        scores.filter(|it| it.1).for_each(|(score, _)| *score = score.map(i16::saturating_neg));
    }

    /// Whether the scores that `player` gave as this `side` have the wrong sign. One with few games is
    /// taken to be like the rest.
    fn is_turned(&self, player: &str, side: Color) -> bool {
        let is_turned = |evidence: &Evidence| {
            evidence.disagreement().is_some_and(|it| it != Disagreement::With(!side))
        };
        let own = self.by_player.get(player).copied().unwrap_or_default();
        is_turned(&own) || is_turned(&self.all) && own.with_material.z_score(side) < 3.0
    }
}

impl Evidence {
    fn add(&mut self, other: &Self) {
        self.with_material.add(&other.with_material);
        self.with_results.add(&other.with_results);
        self.sizes.add(&other.sizes);
        self.signs.add(&other.signs);
    }

    /// The results decide only where the material does not.
    fn disagreement(&self) -> Option<Disagreement> {
        let is_open = Color::ALL.into_iter().any(|side| self.with_material.z_score(side) < 1.0);
        self.with_material.disagreement().or(self.with_results.disagreement().filter(|_| is_open))
    }

    fn aspects(&self) -> impl Iterator<Item = Aspect> + use<> {
        let aspects = [
            self.disagreement()
                .map(Aspect::View)
                .or(self.signs.say_nothing().then_some(Aspect::Meaningless)),
            self.sizes.are_too_small().then_some(Aspect::TooSmall),
            self.sizes.are_too_large().then_some(Aspect::TooLarge),
        ];
        aspects.into_iter().flatten()
    }
}

impl Mismatch {
    /// `place` is where the scores are, as in "in a.pgn".
    pub(crate) fn cause(&self, place: &str) -> String {
        let fault = match self.aspect {
            Aspect::View(Disagreement::With(side)) => format!(
                "are read from the wrong point of view: with {} to move, they favour the side that is behind",
                side_name(side)
            ),
            Aspect::View(Disagreement::Always) => {
                "favour the side that is behind, whoever is to move".into()
            }
            Aspect::Meaningless => "say nothing of who is ahead".into(),
            Aspect::TooSmall => "are far too small for centipawns".into(),
            Aspect::TooLarge => "are far too large: a pawn is worth many pawns".into(),
            Aspect::Timing(Shift::Early) => {
                "come a ply early: each is that of the next position".into()
            }
            Aspect::Timing(Shift::Late) => {
                "come a ply late: each is that of the position before".into()
            }
            Aspect::Timing(Shift::EitherWay) => {
                "come a ply early or late: each side's move seems to improve its position".into()
            }
        };
        let whose = self.player.as_ref().map(|player| format!("of {player} ")).unwrap_or_default();
        format!("the scores {whose}{place} {fault}")
    }

    /// What to tell a command that reads the scores.
    pub(crate) fn cure(&self) -> &'static str {
        match self.aspect {
            Aspect::TooSmall | Aspect::TooLarge if self.player.is_some() => {
                "write all players' scores in one unit"
            }
            Aspect::View(Disagreement::With(Color::Black)) => {
                "if they were written for White, give --scores-for white; if for the side to move, \
                 --scores-for mover"
            }
            Aspect::View(_) => {
                "for games, give --scores-for mover; for positions, write them for White"
            }
            Aspect::Meaningless => "check that they are evaluations",
            Aspect::TooSmall => "if they are pawns, give --scores-in pawns",
            Aspect::TooLarge => {
                "if PGN comments have centipawns, read that PGN with --scores-in centipawns"
            }
            Aspect::Timing(Shift::Early) => {
                "for games, give --scores-at after; if a one-ply search made them, --scores-at before"
            }
            Aspect::Timing(Shift::Late) => "for PGN, give --scores-at before",
            Aspect::Timing(Shift::EitherWay) => {
                "if each is that of the search that chose its move, give --scores-at before; if of \
                 the position that the move led to, --scores-at after"
            }
        }
    }
}
