//! The training target. With `z` the result, `q` the sigmoid of the search score and `m` the mix, a
//! blend is `m q + (1 - m) z`. The TD(λ) return is `y[t] = m q[t] + (1 - m) y[t + 1]`, with
//! `λ = 1 - m` and `y = z` after the last position.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Missing;
use super::data::{Chunk, Dataset, NO_SCORE, Row};
use super::loss::{ELO_SCALE, Loss, Scored, sigmoid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Label {
    /// The game's result
    Result,
    /// A mix of the result and the search's score
    Blend,
    /// Temporal difference: the scores that follow in the game, fading into its result
    Td,
    /// Temporal difference, and then the results for each term on which they disagree with it
    TdResult,
}

impl Label {
    /// The `asked` label if `data` can have it. The default is the `preferred` one of those that need
    /// scores in order of play, or else the result.
    pub(super) fn choose(
        asked: Option<Self>,
        preferred: Self,
        data: &Dataset,
    ) -> Result<Self, Missing> {
        let has_scores = |chunk: &Chunk| chunk.rows.iter().any(|row| row.score != NO_SCORE);
        let best = match () {
            () if data
                .chunks()
                .any(|chunk| chunk.has_games() && !chunk.is_shuffled && has_scores(chunk)) =>
            {
                preferred
            }
            () if data.chunks().any(has_scores) => Self::Blend,
            () => Self::Result,
        };
        match (asked, best) {
            (None, Self::Blend) => Ok(Self::Result),
            (Some(Self::Blend | Self::Td | Self::TdResult), Self::Result) => Err(Missing::Scores),
            (Some(Self::Td | Self::TdResult), Self::Blend) => Err(Missing::OrderedGames),
            _ => Ok(asked.unwrap_or(best)),
        }
    }

    /// Replaces the results in `data`. `mix` is the share of a position's own score in its label.
    pub(super) fn apply(self, mix: Option<f64>, data: &mut Dataset) {
        let mix = match self {
            Self::Result => return,
            Self::Blend => mix.unwrap_or(0.5),
            Self::Td | Self::TdResult => mix.unwrap_or(0.1),
        };
        // The scores get a scale of their own, so that the labels do not depend on the set.
        let scale = scale_of_scores(&data.training);
        let mixed = |row: &Row, rest: f32| match row.score {
            NO_SCORE => rest,
            score => {
                let predicted = sigmoid(scale * f64::from(score));
                (mix * predicted + (1.0 - mix) * f64::from(rest)) as f32
            }
        };
        for chunk in data.training.iter_mut().chain(&mut data.held_out) {
            let mut start = 0;
            for length in chunk.game_lengths() {
                let mut next = None;
                for row in chunk.rows[start..start + length].iter_mut().rev() {
                    row.label = mixed(row, next.unwrap_or(row.label));
                    next = (self != Self::Blend && !chunk.is_shuffled).then_some(row.label);
                }
                start += length;
            }
        }
    }
}

fn scale_of_scores(chunks: &[Chunk]) -> f64 {
    let score = |row: &Row| if row.score == NO_SCORE { 0.0 } else { row.score.into() };
    let scores: Vec<Vec<f32>> =
        chunks.iter().map(|it| it.rows.iter().map(score).collect()).collect();
    let scored = chunks.iter().zip(&scores).map(|(chunk, scores)| Scored { chunk, scores });
    Loss::Squared.best_scale(&scored.collect::<Vec<_>>(), ELO_SCALE).unwrap_or(ELO_SCALE)
}

impl Dataset {
    /// Replaces the results with the label that [`Label::choose`] chooses, and returns that.
    pub(crate) fn relabel(
        &mut self,
        asked: Option<Label>,
        preferred: Label,
        mix: Option<f64>,
    ) -> Result<Label, Missing> {
        Label::choose(asked, preferred, self).inspect(|label| label.apply(mix, self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::fit::Features;

    fn labels(label: Label) -> Vec<f32> {
        let mut chunk = Chunk::new(1.0);
        for (result, scores) in [(1.0, &[0, NO_SCORE, 0][..]), (0.0, &[0])] {
            for &score in scores {
                chunk.push(
                    Row { label: result, ending_share: 0.0, offset: 0.0, score, features: 0 },
                    Features::of(&[]),
                );
            }
            chunk.end_game();
        }
        let mut data = Dataset::default();
        data.extend([chunk, Chunk::new(1.0)]);
        label.apply(None, &mut data);
        data.training[0].rows.iter().map(|row| (row.label * 1e4).round() / 1e4).collect()
    }

    #[test]
    fn labels_run_backward_within_each_game() {
        assert_eq!(labels(Label::Result), [1.0, 1.0, 1.0, 0.0]);
        assert_eq!(labels(Label::Blend), [0.75, 1.0, 0.75, 0.25]);
        assert_eq!(labels(Label::Td), [0.905, 0.95, 0.95, 0.05]);
    }
}
