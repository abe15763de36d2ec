//! From positions to a regression's rows, and from terms to its regressors.

use counterweight::Set;
use counterweight::eval::{Extractor, Role, Sums};
use rayon::prelude::*;

use super::{Baseline, Idea};
use crate::math::fit::best_scale;
use crate::math::stepwise::{Entry, Observation, Regressor};
use crate::training::Sampled;

/// Positions in one parallel task.
const CHUNK: usize = 8192;
/// Ideas that are counted together, which one set has room for.
const BATCH: usize = 100;

/// The evaluation that is to be improved, at one position.
#[derive(Clone, Copy)]
struct Point {
    /// In centipawns for White.
    score: f64,
    /// By each of its sums.
    slopes: Sums,
    ending_share: f64,
}

/// The positions to search on and those held out, as one evaluation sees them.
pub(super) struct Rows<'a> {
    pub(super) splits: &'a [Vec<Sampled>; 2],
    points: [Vec<Point>; 2],
    /// The sigmoid's, for centipawns.
    pub(super) scale: f64,
}

impl<'a> Rows<'a> {
    pub(super) fn new(splits: &'a [Vec<Sampled>; 2], set: &Set, baseline: Baseline) -> Self {
        let (extractor, weights) = (Extractor::new(set), set.weights());
        let centipawns = |weight: usize| weights[weight].value * set.centipawns_per_point();
        let columns: Vec<[f64; 2]> =
            extractor.columns().iter().map(|it| it.map(centipawns)).collect();
        let roles = extractor.roles();
        let point = |extractor: &mut Extractor, sampled: &Sampled| {
            let (features, mut sums) = (extractor.extract(&sampled.position), Sums::default());
            let ending_share = features.ending_share;
            match baseline {
                Baseline::Scores => sums[Role::Worth] = sampled.score.unwrap_or_default().into(),
                Baseline::Set => features.counts.iter().for_each(|it| {
                    let (column, count) = (usize::from(it.column), f64::from(it.count));
                    let [opening, ending] = columns[column];
                    sums[roles[column]] += count * (opening + (ending - opening) * ending_share);
                }),
            }
            let (score, slopes) = sums.score_and_slopes();
            Point { score, slopes, ending_share }
        };
        let points: [Vec<Point>; 2] = splits
            .each_ref()
            .map(|split| split.par_iter().map_init(|| extractor.clone(), point).collect());
        let scale =
            best_scale(points[0].iter().zip(&splits[0]).map(|(point, it)| (point.score, it.label)));
        Self { splits, points, scale }
    }

    pub(super) fn observations(&self, split: usize) -> Vec<Observation> {
        let observation = |(sampled, point): (&Sampled, &Point)| Observation {
            label: sampled.label,
            ending_share: point.ending_share as f32,
            weight: sampled.weight,
            game: sampled.game,
            offset: self.scale * point.score,
        };
        self.splits[split].iter().zip(&self.points[split]).map(observation).collect()
    }

    /// Those that are no terms: a percent of another engine's score, and a centipawn for being White. A set's
    /// own score is left out, since it could stand in for any of its terms, and make that seem idle.
    pub(super) fn nuisances(
        &self,
        split: usize,
        baseline: Baseline,
    ) -> impl Iterator<Item = Regressor> {
        let untapered = |value: fn(&Point) -> f64| {
            let entry = |(row, point)| Entry::new(row, 0, (self.scale * value(point)) as f32);
            Regressor {
                columns: vec![[0, 0]],
                entries: self.points[split].iter().enumerate().map(entry).collect(),
            }
        };
        let score = (baseline == Baseline::Scores).then(|| untapered(|point| point.score / 100.0));
        score.into_iter().chain([untapered(|_| 1.0)])
    }

    /// What each of `ideas` counts.
    pub(super) fn count_ideas(&self, split: usize, ideas: &[&Idea]) -> Vec<Regressor> {
        let of_batch = |ideas: &[&Idea]| {
            let mut set = Set::default();
            let add = |idea: &&Idea| {
                let idea = idea.named_apart_from(&set);
                idea.add_to(&mut set).expect("an idea is valid");
                idea.name
            };
            let names: Vec<String> = ideas.iter().map(add).collect();
            let mut counted = self.count_terms(split, &set);
            let take = |name: &String| {
                let at = counted.iter().position(|it| it.0 == *name).expect("it was added");
                counted.swap_remove(at).1
            };
            names.iter().map(take).collect::<Vec<_>>()
        };
        ideas.chunks(BATCH).flat_map(of_batch).collect()
    }

    /// What each term of `set` counts, with its name.
    pub(super) fn count_terms(&self, split: usize, set: &Set) -> Vec<(String, Regressor)> {
        let (extractor, weights) = (Extractor::new(set), set.weights());
        let mut terms: Vec<_> =
            set.terms().iter().map(|it| (it.name().to_owned(), Regressor::default())).collect();
        // For each of the extractor's columns: its term, and its column there.
        let place = |column: &[usize; 2]| {
            let name = &weights[column[0]].term;
            let term = terms.iter().position(|it| it.0 == *name).expect("a weight has a term");
            let first = weights.iter().position(|it| it.term == *name).unwrap_or_default();
            terms[term].1.columns.push(column.map(|weight| weight - first));
            (term, terms[term].1.columns.len() - 1)
        };
        let places: Vec<(usize, usize)> = extractor.columns().iter().map(place).collect();
        let of_chunk = |(number, chunk): (usize, &[Sampled])| {
            let (mut own, mut by_term) = (extractor.clone(), vec![Vec::new(); terms.len()]);
            for (row, sampled) in (number * CHUNK..).zip(chunk) {
                for feature in &own.extract(&sampled.position).counts {
                    let column = usize::from(feature.column);
                    let slope = self.points[split][row].slopes[extractor.roles()[column]];
                    let ((term, column), value) =
                        (places[column], self.scale * slope * f64::from(feature.count));
                    if value != 0.0 {
                        by_term[term].push(Entry::new(row, column, value as f32));
                    }
                }
            }
            by_term
        };
        let mut chunks: Vec<_> =
            self.splits[split].par_chunks(CHUNK).enumerate().map(of_chunk).collect();
        for (at, (_, regressor)) in terms.iter_mut().enumerate() {
            regressor.entries = chunks
                .iter_mut()
                .map(|it| std::mem::take(&mut it[at]))
                .collect::<Vec<_>>()
                .concat();
        }
        terms
    }
}
