//! Drop-column importance: the rise in held-out loss when some weights are held at 0 and the rest
//! are fitted again.

use serde::{Deserialize, Serialize};

use super::constraints::Regulariser;
use super::data::{Chunk, in_order, total_weight};
use super::evaluation::Evaluation;
use super::optimum::Optimum;
use super::penalty::{Kind, Penalty};
use super::solver::Solver;

/// Steps end when the next would gain less than this share of what the omission costs, or than the
/// mean loss of one position.
const PRECISION: f64 = 0.01;
const MOST_PASSES: usize = 40;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Omission {
    pub(crate) name: String,
    /// The rise in the held-out loss, and its standard error, clustered by game.
    pub(crate) loss_change: f64,
    pub(crate) stderr: f64,
}

/// `omitted` has a name and the indices of the weights for each.
pub(super) fn assess(
    optimum: &Optimum<'_>,
    regulariser: &Regulariser<'_>,
    held_out: &[Chunk],
    omitted: &[(String, Vec<usize>)],
) -> Vec<Omission> {
    if omitted.is_empty() {
        return Vec::new();
    }
    let whole = losses_by_game(&optimum.solver, held_out);
    let (least_loss, total) = (optimum.solver.unpenalised.loss, total_weight(held_out));
    let one_position = least_loss / total_weight(optimum.solver.objective.chunks);
    let assess = |(name, weights): &(String, Vec<usize>)| {
        let at_zero = |&weight: &usize| {
            let form = regulariser.parameters.form(&[(weight, 1.0)]).0;
            Penalty {
                form,
                target: 0.0,
                strength: regulariser.constraint_strength,
                kind: Kind::Equal,
            }
        };
        let penalties: Vec<Penalty> =
            optimum.penalties.iter().cloned().chain(weights.iter().map(at_zero)).collect();
        let mut solver = optimum.solver.with_more_passes(MOST_PASSES);
        solver.minimise(&penalties, |loss| one_position.max(PRECISION * (loss - least_loss)));

        let changes = || losses_by_game(&solver, held_out).into_iter().zip(&whole);
        let changes: Vec<(f64, f64)> =
            changes().map(|(game, before)| (game.0 - before.0, game.1)).collect();
        let loss_change = changes.iter().map(|game| game.0).sum::<f64>() / total;
        let sum_of_squares: f64 =
            changes.iter().map(|(change, weight)| (change - loss_change * weight).powi(2)).sum();
        Omission { name: name.clone(), loss_change, stderr: sum_of_squares.sqrt() / total }
    };
    omitted.iter().map(assess).collect()
}

/// Each game's summed loss where the solver stands, and its weight.
fn losses_by_game(solver: &Solver<'_>, chunks: &[Chunk]) -> Vec<(f64, f64)> {
    let objective = solver.objective;
    let evaluation =
        Evaluation::new(objective.model, &objective.parameters.weights_at(&solver.point));
    let scale = objective.parameters.scale_at(&solver.point);
    let of_chunk = |chunk: &Chunk| {
        let mut losses = chunk.positions().map(|(row, features)| {
            objective.loss.at(scale * evaluation.score(row, features), row.label).loss
        });
        let of_game = |length: usize| {
            (chunk.weight * losses.by_ref().take(length).sum::<f64>(), chunk.weight * length as f64)
        };
        chunk.game_lengths().into_iter().map(of_game).collect::<Vec<_>>()
    };
    let mut games = Vec::new();
    in_order(chunks, of_chunk, |part| games.extend(part));
    games
}
