//! Games and ratings, in words.

use super::{count, heading, item, notes, percent};
use crate::stats::{Estimate, Sprt, Verdict};
use crate::summary::{Duel, GamesSummary, Rating};

pub(super) fn describe(summary: &GamesSummary) -> String {
    let games = summary.games;
    let mut text = match &summary.duel {
        Some(duel) => describe_duel(duel, summary),
        None => heading(&format!("{} games", count(games))),
    };
    let [white, draws, black] =
        [summary.white_wins, summary.draws, summary.black_wins].map(|it| percent(it, games));
    text += &item("Colours", &format!("White won {white}, Black {black}, and {draws} were drawn"));
    let mut endings: Vec<_> = summary.terminations.iter().filter(|it| !it.0.is_empty()).collect();
    endings.sort_by_key(|&(_, &games)| std::cmp::Reverse(games));
    let endings: Vec<String> =
        endings.iter().take(12).map(|(name, games)| format!("{name} {}", count(**games))).collect();
    if !endings.is_empty() {
        text += &item("Ended by", &endings.join(", "));
    }
    text + &item("Digest", &summary.digest[..16]) + &notes(&summary.notes)
}

fn describe_duel(duel: &Duel, summary: &GamesSummary) -> String {
    let Duel { player_a, player_b, wins, losses, rating } = duel;
    let finding = match (rating.estimate.elo_low, rating.estimate.elo_high) {
        (Some(low), _) if low > 0.0 => format!("{player_a} is stronger"),
        (_, Some(high)) if high < 0.0 => format!("{player_b} is stronger"),
        _ => "these games do not tell them apart".to_owned(),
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
        (Some(low), None) => format!("above {low:+.1}"),
        (None, Some(high)) => format!("below {high:+.1}"),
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
        let ([h0, h1], bound) = (test.sprt.bounds, Sprt::DECISIVE);
        let verdict = match test.verdict {
            Verdict::H1 => "H1 accepted: passed",
            Verdict::H0 => "H0 accepted: failed",
            Verdict::Undecided => "undecided",
        };
        let model = test.sprt.model.name();
        text += &item(
            "LLR",
            &format!(
                "{:.2} ({:.2}, {bound:.2}) [{h0:.2}, {h1:.2}] {model}, {verdict}",
                test.llr, -bound
            ),
        );
    }
    text + &notes(note.as_slice())
}

/// As `+12.3 ± 4.5`.
pub(super) fn short_elo(estimate: &Estimate) -> String {
    match (estimate.elo, estimate.elo_low.zip(estimate.elo_high)) {
        (Some(elo), Some((low, high))) => format!("{elo:+.1} ± {:.1}", (high - low) / 2.0),
        (Some(elo), None) => format!("{elo:+.1} ± ?"),
        (None, _) => "?".to_owned(),
    }
}
