//! What some games show, in a sentence.

use super::standings::Lead;
use super::{Duel, GamesSummary, Played, Standings};
use crate::base::words::{capitalised, percent, plural};
use crate::math::stats::{Estimate, Verdict};
use crate::view::{Section, short_elo};
use crate::work::Claim;

impl GamesSummary {
    /// Of a match between what a step made and what it started from.
    pub(crate) fn against_the_start(&self) -> Option<String> {
        Some(of_duel(["The result", "the start"], self.duel.as_ref()?, self))
    }
}

impl Played {
    /// For when the match of this `name` has just ended.
    pub(crate) fn announcement(&self, name: &str) -> Section {
        let (elo, games) = (short_elo(&self.estimate), plural(self.games, "game"));
        Section::saying(format!("{name}: {elo} Elo in {games}"))
    }
}

pub(super) fn of_games(summary: &GamesSummary) -> String {
    if let Some((duel, odds)) = summary.duel.as_ref().zip(summary.odds.as_ref()) {
        let score = percent(2 * duel.wins + summary.draws, 2 * summary.games);
        return format!(
            "{}: {score} of the points in {}.",
            capitalised(&at_odds(duel, odds)),
            effort(summary)
        );
    }
    if let Some(duel) = &summary.duel {
        return of_duel([&duel.player_a, &duel.player_b], duel, summary);
    }
    summary.standings.as_ref().and_then(|it| of_standings(it, summary)).unwrap_or_else(|| {
        let [white, black, drawn] = [summary.white_wins, summary.black_wins, summary.draws]
            .map(|games| percent(games, summary.games));
        format!("Of {}, White won {white}, Black {black}, and {drawn} were drawn.", effort(summary))
    })
}

/// The odds are part of the lead, so it says nothing of who is the stronger.
fn at_odds(Duel { player_a, player_b, rating, .. }: &Duel, odds: &str) -> String {
    format!("as {odds}, {player_a} scores {} Elo against {player_b}", short_elo(&rating.estimate))
}

fn effort(summary: &GamesSummary) -> String {
    let limits = summary.limits.as_ref().map(|limits| format!(" at {limits}"));
    plural(summary.games, "game") + &limits.unwrap_or_default()
}

fn of_duel([a, b]: [&str; 2], duel: &Duel, summary: &GamesSummary) -> String {
    let (estimate, effort) = (&duel.rating.estimate, effort(summary));
    let Estimate { elo, elo_low, elo_high, .. } = *estimate;
    let interval = |sign: f64| match elo_low.zip(elo_high).map(|it| (sign * it.0, sign * it.1)) {
        Some((x, y)) if x * y > 0.0 => {
            format!(" (95% interval {:.0} to {:.0})", x.min(y), x.max(y))
        }
        Some((x, y)) => format!(" (95% interval {:+.0} to {:+.0})", x.min(y), x.max(y)),
        None => String::new(),
    };
    let comparison = match (estimate.sign(), elo) {
        (Some(is_ahead), _) => {
            let claim = Claim::of_lead([a, b], estimate).text;
            format!("{claim}{}, in {effort}", interval(if is_ahead { 1.0 } else { -1.0 }))
        }
        (None, Some(elo)) => {
            format!(
                "{a} does not differ significantly from {b} in {effort}: {elo:+.0} Elo{}",
                interval(1.0)
            )
        }
        (None, None) => format!("{a} does not differ significantly from {b} in {effort}"),
    };
    let verdict = match duel.rating.verdict() {
        Some(Verdict::H1) => ", and passes the test",
        Some(Verdict::H0) => ", and fails the test",
        Some(Verdict::Undecided) => ", and the test is undecided",
        None => "",
    };
    format!("{comparison}{verdict}.")
}

fn of_standings(standings: &Standings, summary: &GamesSummary) -> Option<String> {
    let [first, _, ..] = &standings.players[..] else { return None };
    let (first, effort) = (&first.name, effort(summary));
    let players = plural(standings.players.len() as u64, "player");
    let Some(Lead { over, estimate }) = &standings.lead else {
        let is_whole = standings.players.iter().all(|player| player.group == Some(1));
        let gap = if is_whole { "" } else { ", which do not put all on one scale" };
        return Some(format!("{players} played {effort}{gap}."));
    };
    let lead = short_elo(estimate);
    Some(match estimate.sign() {
        Some(true) => {
            format!(
                "{first} is the strongest of {players} after {effort}: it leads {over} by {lead} Elo."
            )
        }
        _ => format!(
            "None of {players} is significantly the strongest after {effort}: {first} leads {over} by \
             {lead} Elo."
        ),
    })
}

/// A match's, or that a tournament has a strongest player.
pub(super) fn claim(summary: &GamesSummary) -> Option<Claim> {
    if let Some(duel @ Duel { player_a, player_b, rating, .. }) = &summary.duel {
        let Claim { p_value, text } = Claim::of_lead([player_a, player_b], &rating.estimate);
        let text = summary.odds.as_ref().map_or(text, |odds| at_odds(duel, odds));
        return Some(Claim { p_value, text });
    }
    let Standings { players, lead, .. } = summary.standings.as_ref()?;
    let text = format!("{} is the strongest of {} players", players.first()?.name, players.len());
    Some(Claim { p_value: lead.as_ref()?.estimate.p_value(), text })
}
