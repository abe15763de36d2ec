//! What many steps show together. Each comparison is another chance of a false claim.

use crate::base::words::plural;
use crate::math::stats::significance::LEVEL;
use crate::steps::Entry;
use crate::work::{Claim, Summary};

const MOST_CLAIMS: usize = 3;
const MOST_HEADLINES: usize = 4;

/// A step, and what tells it from the others.
pub(super) type Labelled<'a> = (&'a str, &'a Summary);

/// How directly a step answers its run's question: making games least, and playing for a result most.
fn directness(step: &Summary) -> u8 {
    let Ok(Entry { traits, .. }) = Entry::named(&step.kind) else { return 0 };
    let has_played = traits.plays_games || step.findings.verification().is_some();
    if traits.is_preparation { 0 } else { 1 + u8::from(has_played) }
}

/// For each of a run's `steps`, whether it is one of those that the others lead up to.
pub(super) fn answers(steps: &[Summary]) -> Vec<bool> {
    let most = steps.iter().map(directness).max();
    steps.iter().map(|step| Some(directness(step)) == most).collect()
}

/// One sentence or two on all the `answers` among this many `steps`. After it come the headlines of a
/// few answers, unless they would claim what does not stand among the rest.
pub(super) fn headlines(answers: &[Labelled<'_>], steps: usize) -> Vec<String> {
    if answers.len() < 2 {
        return answers.iter().map(|(_, only)| only.headline()).collect();
    }
    let claims: Vec<(usize, Claim)> = (0..answers.len())
        .flat_map(|at| answers[at].1.claims().into_iter().map(move |claim| (at, claim)))
        .collect();
    let verdicts = Claim::judge(claims.iter().map(|it| &it.1));
    let judged = || claims.iter().zip(&verdicts);
    let mut standing: Vec<_> = judged().filter(|it| *it.1).map(|it| it.0).collect();
    standing.sort_by(|a, b| a.1.p_value.total_cmp(&b.1.p_value));
    let clearest = standing.iter().take(MOST_CLAIMS);
    let clearest: Vec<String> =
        clearest.map(|(at, claim)| format!("in {}, {}", answers[*at].0, claim.text)).collect();
    let (steps, comparisons) =
        (plural(steps as u64, "step"), plural(claims.len() as u64, "comparison"));
    let made = format!("{steps} made {comparisons}. Allowing for that number,");
    let whole = match (claims.len(), standing.len()) {
        (0, _) => format!("{steps} made no comparison."),
        (_, 0) => format!("{made} none is significant."),
        (_, 1) => format!("{made} one is significant: {}.", clearest[0]),
        (_, all @ ..=MOST_CLAIMS) => {
            format!("{made} {all} are significant: {}.", clearest.join("; "))
        }
        (_, all) => {
            format!("{made} {all} are significant, such as these: {}.", clearest.join("; "))
        }
    };
    let overclaims =
        |at: usize| judged().any(|(it, stands)| it.0 == at && it.1.p_value < LEVEL && !stands);
    let own = (0..answers.len()).filter(|&at| answers.len() <= MOST_HEADLINES && !overclaims(at));
    let own = own.map(|at| format!("{}: {}", answers[at].0, answers[at].1.headline()));
    [whole].into_iter().chain(own).collect()
}
