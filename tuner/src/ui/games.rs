//! Games and ratings, in words.

use super::{count, heading, item, notes, percent};
use crate::record::FORFEIT;
use crate::stats::{Estimate, Sprt, Verdict};
use crate::summary::{Duel, GamesSummary, Rating, Test};

pub(super) fn describe(summary: &GamesSummary) -> String {
    let games = summary.games;
    let mut text = match &summary.duel {
        Some(duel) => describe_duel(duel, summary),
        None => {
            heading(&format!("{}; plies: {}", super::plural(games, "game"), count(summary.plies)))
        }
    };
    if let Some(standings) =
        summary.standings.as_ref().filter(|it| it.players.len() > 2 || it.is_anchored)
    {
        text += &format!("\n{}\n", super::standings_table(standings).text());
    }
    if let Some(skipped) = summary.skipped.filter(|&skipped| skipped > 0) {
        text += &item("Skipped", &format!("{} that could not be read", count(skipped)));
    }
    let [white, draws, black] =
        [summary.white_wins, summary.draws, summary.black_wins].map(|it| percent(it, games));
    text += &item("Colours", &format!("White won {white}, Black {black}, and {draws} were drawn"));
    for (label, is_forfeit) in [("Ended by", false), ("Forfeits", true)] {
        let mut endings: Vec<_> = summary
            .terminations
            .iter()
            .filter(|it| !it.0.is_empty() && it.0.starts_with(FORFEIT) == is_forfeit)
            .collect();
        endings.sort_by_key(|&(_, &games)| std::cmp::Reverse(games));
        let describe = |&(name, &games): &(&String, &u64)| {
            format!("{} {}", name.trim_start_matches(FORFEIT), count(games))
        };
        if !endings.is_empty() {
            text +=
                &item(label, &endings.iter().take(12).map(describe).collect::<Vec<_>>().join(", "));
        }
    }
    text + &item("Digest", &summary.digest[..16])
        + &notes(&summary.notes)
        + &closing_block(summary).unwrap_or_default()
}

/// A sequential test in the form that engine authors paste into their commits.
fn closing_block(summary: &GamesSummary) -> Option<String> {
    let Duel { wins, losses, rating, .. } = summary.duel.as_ref()?;
    let test = rating.test.as_ref()?;
    let lines = [
        format!("Elo   | {} (95%)", short_elo(&rating.estimate).replace('±', "+-")),
        format!(
            "SPRT  | {} bounds{}",
            test.sprt.model.name(),
            summary.limits.as_ref().map(|it| format!(", {it}")).unwrap_or_default()
        ),
        format!("LLR   | {}", llr(test)),
        format!("Games | N: {} W: {wins} L: {losses} D: {}", summary.games, summary.draws),
        format!("Penta | {:?}", rating.pentanomial),
    ];
    Some(format!("\n{}\n", lines.join("\n")))
}

fn llr(test: &Test) -> String {
    let ([h0, h1], bound) = (test.sprt.bounds, Sprt::DECISIVE);
    format!("{:.2} ({:.2}, {bound:.2}) [{h0:.2}, {h1:.2}]", test.llr, -bound)
}

fn describe_duel(duel: &Duel, summary: &GamesSummary) -> String {
    let Duel { player_a, player_b, wins, losses, rating } = duel;
    let finding = match rating.estimate.sign() {
        Some(is_ahead) => format!("{} is stronger", if is_ahead { player_a } else { player_b }),
        None => "these games do not tell them apart".to_owned(),
    };
    let [games, wins, draws, losses] = [summary.games, *wins, summary.draws, *losses].map(count);
    heading(&format!("{player_a} against {player_b}: {finding}"))
        + &item("Games", &format!("{games}: {wins} won, {draws} drawn, {losses} lost"))
        + &describe_rating(rating)
}

pub(crate) fn describe_rating(rating: &Rating) -> String {
    let Estimate { elo, elo_low, elo_high, nelo, los, note } = &rating.estimate;
    let interval = match (elo_low, elo_high) {
        (Some(low), Some(high)) => format!("95% interval {low:+.1} to {high:+.1}"),
        (Some(low), None) => format!("with 95% confidence above {low:+.1}"),
        (None, Some(high)) => format!("with 95% confidence below {high:+.1}"),
        (None, None) => "no interval".to_owned(),
    };
    let mut text =
        item("Elo", &elo.map_or(interval.clone(), |elo| format!("{elo:+.1} ({interval})")));
    if let Some((nelo, los)) = nelo.zip(*los) {
        text += &item("nElo", &format!("{nelo:+.1}"));
        text += &item("LOS", &format!("{:.1}%", 100.0 * los));
    }
    text += &item("Pentanomial", &format!("{:?}", rating.pentanomial));
    if let Some(test) = &rating.test {
        let verdict = match test.verdict {
            Verdict::H1 => "H1 accepted: passed",
            Verdict::H0 => "H0 accepted: failed",
            Verdict::Undecided => "undecided",
        };
        text += &item("LLR", &format!("{}: {verdict}", llr(test)));
    }
    text + &notes(note.as_slice())
}

/// As `+12.3 ± 4.5`.
pub(crate) fn short_elo(estimate: &Estimate) -> String {
    match (estimate.elo, estimate.elo_low.zip(estimate.elo_high)) {
        (Some(elo), Some((low, high))) => format!("{elo:+.1} ± {:.1}", (high - low) / 2.0),
        (Some(elo), None) => format!("{elo:+.1} ± ?"),
        (None, _) => "?".to_owned(),
    }
}
