//! What a step found, in a sentence.

use super::run::{Step, answer_among};
use crate::stats::{Estimate, Verdict};
use crate::summary::{
    Ablated, Ablation, Duel, Findings, FitSummary, GamesSummary, PieceValue, Standings, Summary,
    Sweep,
};
use crate::ui::{self, percent, plural};

const MOST_SENTENCES: usize = 4;
const MOST_NAMES: usize = 3;
const FEW_WEIGHTS: usize = 20;

/// The sentences that a report leads with.
pub(super) fn of_steps(steps: &[&Step]) -> Vec<String> {
    let answers: Vec<&&Step> = steps.iter().filter(|step| step.is_answer).collect();
    if let [only] = answers[..] {
        return vec![of(&only.summary)];
    }
    let last = &answers[answers.len().saturating_sub(MOST_SENTENCES)..];
    last.iter().map(|step| format!("{}: {}", step.label, of(&step.summary))).collect()
}

pub(crate) fn of(summary: &Summary) -> String {
    let own = match &summary.findings {
        Findings::Games(games) => of_games(games),
        Findings::Fit(fit) => of_fit(fit),
        Findings::Improvement(found) => {
            let rounds = plural(found.rounds.len() as u64, "challenger");
            format!("Starting from {}, {} of {rounds} passed.", found.set, found.kept())
        }
        Findings::Tuned(tuned) => {
            let parameters = plural(tuned.parameters.len() as u64, "parameter");
            format!(
                "SPSA tuned {parameters} of {} in {}.",
                tuned.player,
                plural(tuned.games, "game")
            )
        }
        Findings::Ablation(ablation) => of_ablation(ablation),
        Findings::Sweep(sweep) => of_sweep(sweep),
        Findings::Steps { steps } => answer_among(steps).map(of).unwrap_or_default(),
    };
    match summary.verify().and_then(Summary::games) {
        Some(games @ GamesSummary { duel: Some(duel), .. }) => {
            format!("{own} {}", of_duel(["The result", "the start"], duel, games))
        }
        _ => own,
    }
}

fn of_games(summary: &GamesSummary) -> String {
    if let Some(duel) = &summary.duel {
        return of_duel([&duel.player_a, &duel.player_b], duel, summary);
    }
    summary.standings.as_ref().and_then(|it| of_standings(it, summary)).unwrap_or_else(|| {
        let [white, black, drawn] = [summary.white_wins, summary.black_wins, summary.draws]
            .map(|games| percent(games, summary.games));
        format!("Of {}, White won {white}, Black {black}, and {drawn} were drawn.", effort(summary))
    })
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
        (Some(is_ahead), elo) => {
            let (word, sign) = if is_ahead { ("stronger", 1.0) } else { ("weaker", -1.0) };
            let size = estimate.central().unwrap_or_default().abs();
            let bound = if elo.is_none() { "at least " } else { "" };
            format!("{a} is {bound}{size:.0} Elo {word} than {b}{}, in {effort}", interval(sign))
        }
        (None, Some(elo)) => {
            format!("{a} cannot be told from {b} in {effort}: {elo:+.0} Elo{}", interval(1.0))
        }
        (None, None) => format!("{a} cannot be told from {b} in {effort}"),
    };
    let verdict = match duel.rating.test.as_ref().map(|test| test.verdict) {
        Some(Verdict::H1) => ", and passes the test",
        Some(Verdict::H0) => ", and fails the test",
        Some(Verdict::Undecided) => ", and the test is undecided",
        None => "",
    };
    format!("{comparison}{verdict}.")
}

fn of_standings(standings: &Standings, summary: &GamesSummary) -> Option<String> {
    let [first, second, ..] = &standings.players[..] else { return None };
    let players = plural(standings.players.len() as u64, "player");
    let is_whole = standings.players.iter().all(|player| player.group == Some(1));
    Some(match first.elo.zip(second.elo).filter(|_| is_whole) {
        Some((best, next)) => format!(
            "{} leads {players} after {}, {:.0} Elo ahead of {}.",
            first.name,
            effort(summary),
            best - next,
            second.name
        ),
        None => format!("{players} played {}, which do not put all on one scale.", effort(summary)),
    })
}

fn of_fit(summary: &FitSummary) -> String {
    let fit = &summary.fit;
    let (which, (before, after)) = match fit.holdout_before.zip(fit.holdout_after) {
        Some(losses) => ("held-out loss", losses),
        None => ("loss", (fit.loss_before, fit.loss_after)),
    };
    let in_pawns =
        |it: &PieceValue<'_>| format!("a {} is {:.2} ± {:.2}", it.piece, it.pawns, it.margin);
    // Among many weights, or tapered, they are not what was asked.
    let values = match &summary.piece_values()[..] {
        values @ [_, ..]
            if fit.weights.len() <= FEW_WEIGHTS && values.iter().all(|it| it.phase.is_none()) =>
        {
            format!("In pawns, {}. ", values.iter().map(in_pawns).collect::<Vec<_>>().join(", "))
        }
        _ => String::new(),
    };
    format!(
        "{values}Fitting {} of {} to {} {} the {which} by {:.1}%.",
        plural(fit.weights.len() as u64, "weight"),
        summary.set,
        plural(summary.audit.positions, "position"),
        if after <= before { "lowers" } else { "raises" },
        100.0 * (after / before - 1.0).abs()
    )
}

fn of_ablation(ablation: &Ablation) -> String {
    let Ablation { set, ablations, limits, .. } = ablation;
    let Some(best) = ablations.first() else { return format!("No term of {set} was tried.") };
    if limits.is_none() {
        return format!(
            "Of what was tried, {} matters most to the predictions of {set}.",
            best.name
        );
    }
    let with_sign = |sign: bool| -> Vec<&Ablated> {
        ablations.iter().filter(|it| it.played.estimate.sign() == Some(sign)).collect()
    };
    let (helping, mut hurting) = (with_sign(true), with_sign(false));
    hurting.reverse();
    let list = |terms: &[&Ablated], verb: &str| {
        let described = |it: &&Ablated| {
            format!("{} ({:+.0} Elo)", it.name, it.played.estimate.central().unwrap_or_default())
        };
        let names = terms.iter().take(MOST_NAMES).map(described).collect::<Vec<_>>().join(", ");
        match terms.len() {
            0 => format!("none surely {verb}s"),
            1 => format!("{names} {verb}s"),
            2..=MOST_NAMES => format!("{names} {verb}"),
            all => format!("{all} {verb}, most of all {names}"),
        }
    };
    let (helping, hurting) = (list(&helping, "help"), list(&hurting, "hurt"));
    format!("Of {} tried in {set}, {helping}; {hurting}.", plural(ablations.len() as u64, "part"))
}

fn of_sweep(sweep: &Sweep) -> String {
    let what = if sweep.scale { "scale" } else { "value" };
    format!("The best {what} for {} in {} is {}.", sweep.vary, sweep.player, ui::best_value(sweep))
}
