//! A quick look at thousands of patterns, to find the few that are worth an exact one.
//!
//! A pattern's rough gain is the score test `g' H⁻¹ g` of its two weights, with nothing projected out.

use std::collections::{BTreeMap, BTreeSet};

use counterweight::Set;
use counterweight::eval::Extractor;
use rayon::prelude::*;

use super::pattern::{PART_DISCOUNT, Pattern};
use super::vocabulary::{QUALIFIERS, SUBJECTS, Words};
use crate::math::simd::with_simd;
use crate::math::stepwise::Regression;
use crate::training::Sampled;

/// The positions whose parts are in the cache at once, and those of one parallel task.
const BLOCK: usize = 128;
const TASK: usize = 64 * BLOCK;
const LANES: usize = 8;

/// How many of the best patterns get a third part, and how many are listed in the end.
const BEAM: Quota = Quota { all: 64, for_subject: 5, for_qualifier: 5 };
const SHORT_LIST: Quota = Quota { all: 72, for_subject: 8, for_qualifier: 8 };

/// Without a limit on each part, a list would be one idea in many spellings.
struct Quota {
    all: usize,
    for_subject: usize,
    for_qualifier: usize,
}

/// Over some positions, with `x` the count: `Σ x g` for each phase, and `Σ x² c` for each pair of them.
type Sums = [f64; 5];
/// For White and for Black, one part's squares in each position of a block.
type Boards = [[u64; BLOCK]; 2];

pub(super) struct Screen<'a> {
    positions: &'a [Sampled],
    /// Each subject and then each qualifier is a term of it. A condition has all squares or none.
    parts: Extractor,
    /// Every pattern that has been looked at.
    pub(super) seen: BTreeSet<Pattern>,
}

impl<'a> Screen<'a> {
    pub(super) fn new(positions: &'a [Sampled]) -> Self {
        let subjects = SUBJECTS.iter().map(|it| format!("squares = '{}'", it.squares));
        let qualifiers = QUALIFIERS.iter().map(|it| match it.words {
            Words::Condition(..) => format!("squares = 'all', when = '{}'", it.expression),
            _ => format!("squares = '{}'", it.expression),
        });
        let mut set = Set::default();
        for (number, keys) in subjects.chain(qualifiers).enumerate() {
            let added = set
                .set_option(&format!("custom.part{number}"), &format!("{{ {keys}, weight = 0 }}"));
            added.expect("the vocabulary is valid");
        }
        Self { positions, parts: Extractor::new(&set), seen: BTreeSet::new() }
    }

    /// The patterns that promise most against the residuals of `regression`, and their simpler forms, which
    /// an exact look may prefer.
    pub(super) fn short_list(&mut self, regression: &Regression) -> BTreeSet<Pattern> {
        let pairs = Pattern::subjects().flat_map(|it| it.children().collect::<Vec<_>>()).collect();
        let mut ranked = self.rank(pairs, regression);
        let triples = best(&ranked, &BEAM).into_iter().flat_map(Pattern::children).collect();
        let of_pairs: BTreeMap<Pattern, f64> =
            ranked.iter().map(|(gain, pair)| (pair.clone(), *gain)).collect();
        let discounted =
            self.rank(triples, regression).into_iter().map(|(gain, it)| (PART_DISCOUNT * gain, it));
        ranked.extend(
            discounted
                .filter(|(gain, triple)| triple.parents().all(|pair| of_pairs[&pair] < *gain)),
        );
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let listed = best(&ranked, &SHORT_LIST).into_iter();
        listed
            .flat_map(|it| it.parents().chain(it.without_a_negation()).chain([it.clone()]))
            .collect()
    }

    /// With their rough gains, the best first.
    fn rank(
        &mut self,
        patterns: BTreeSet<Pattern>,
        regression: &Regression,
    ) -> Vec<(f64, Pattern)> {
        let patterns = Vec::from_iter(patterns);
        let tasks = (0..self.positions.len()).into_par_iter().step_by(TASK);
        let by_task: Vec<Vec<Sums>> =
            tasks.map(|first| self.sums(first, &patterns, regression)).collect();
        let gain = |at: usize| {
            rough_gain(std::array::from_fn(|sum| by_task.iter().map(|it| it[at][sum]).sum()))
        };
        self.seen.extend(patterns.iter().cloned());
        let mut ranked: Vec<_> =
            patterns.into_iter().enumerate().map(|(at, it)| (gain(at), it)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked
    }

    /// Over the task that begins at the position `first`.
    fn sums(&self, first: usize, patterns: &[Pattern], regression: &Regression) -> Vec<Sums> {
        let (mut extractor, mut totals) =
            (self.parts.clone(), vec![Sums::default(); patterns.len()]);
        let mut boards = vec![[[0; BLOCK]; 2]; SUBJECTS.len() + QUALIFIERS.len()];
        let end = self.positions.len().min(first + TASK);
        for start in (first..end).step_by(BLOCK) {
            // Past the last position the factors are 0, so stale boards count for nothing.
            let mut factors = [[0.0; BLOCK]; 5];
            for (at, row) in (start..end.min(start + BLOCK)).enumerate() {
                extractor.extract(&self.positions[row].position);
                for (boards, [white, black]) in boards.iter_mut().zip(extractor.squares()) {
                    (boards[0][at], boards[1][at]) = (white.0, black.0);
                }
                let ([opening, ending], [first, mixed, _, second]) =
                    (regression.derivatives()[row], regression.curvatures()[row]);
                for (factors, factor) in
                    factors.iter_mut().zip([opening as f32, ending as f32, first, mixed, second])
                {
                    factors[at] = factor;
                }
            }
            with_simd(
                #[inline(always)]
                || {
                    for (total, pattern) in totals.iter_mut().zip(patterns) {
                        add_block(total, &counts(pattern, &boards), &factors);
                    }
                },
            );
        }
        totals
    }
}

/// White's less Black's.
#[inline(always)]
fn counts(pattern: &Pattern, boards: &[Boards]) -> [f32; BLOCK] {
    let subject = &boards[pattern.subject];
    // A missing qualifier is the subject again.
    let [(first, first_flip), (second, second_flip)] =
        [0, 1].map(|at| match pattern.literals.get(at) {
            Some(it) => {
                (&boards[SUBJECTS.len() + it.qualifier], u64::from(it.is_negated).wrapping_neg())
            }
            None => (subject, 0),
        });
    let mut counts = [0.0; BLOCK];
    for (at, lead) in counts.iter_mut().enumerate() {
        let count = |side: usize| {
            (subject[side][at] & (first[side][at] ^ first_flip) & (second[side][at] ^ second_flip))
                .count_ones()
                .cast_signed()
        };
        *lead = (count(0) - count(1)) as f32;
    }
    counts
}

#[inline(always)]
fn add_block(total: &mut Sums, counts: &[f32; BLOCK], factors: &[[f32; BLOCK]; 5]) {
    for (sum, (total, factors)) in total.iter_mut().zip(factors).enumerate() {
        let mut lanes = [0.0; LANES];
        for (counts, factors) in
            counts.as_chunks::<LANES>().0.iter().zip(factors.as_chunks::<LANES>().0)
        {
            for lane in 0..LANES {
                lanes[lane] += factors[lane]
                    * if sum < 2 { counts[lane] } else { counts[lane] * counts[lane] };
            }
        }
        *total += f64::from(lanes.iter().sum::<f32>());
    }
}

fn rough_gain([opening, ending, first, mixed, second]: Sums) -> f64 {
    // This keeps a pattern that is seen in one phase alone, or hardly at all, from dividing by 0.
    let ridge = 1e-3 * (first + second) + 1e-9;
    let (first, second) = (first + ridge, second + ridge);
    (second * opening * opening - 2.0 * mixed * opening * ending + first * ending * ending)
        / (first * second - mixed * mixed)
}

fn best<'a>(ranked: &'a [(f64, Pattern)], quota: &Quota) -> Vec<&'a Pattern> {
    let (mut by_subject, mut by_qualifier) = (BTreeMap::new(), BTreeMap::new());
    let mut last_gain = f64::NAN;
    let has_room = |(gain, pattern): &&(f64, Pattern)| {
        let qualifiers = || pattern.literals.iter().map(|it| it.qualifier);
        let is_full = by_subject.get(&pattern.subject) >= Some(&quota.for_subject)
            || qualifiers().any(|it| by_qualifier.get(&it) >= Some(&quota.for_qualifier));
        // One that gains just what the last did is another spelling of it.
        if is_full || std::mem::replace(&mut last_gain, *gain) == *gain {
            return false;
        }
        *by_subject.entry(pattern.subject).or_insert(0) += 1;
        qualifiers().for_each(|it| *by_qualifier.entry(it).or_insert(0) += 1);
        true
    };
    ranked.iter().filter(has_room).take(quota.all).map(|it| &it.1).collect()
}
