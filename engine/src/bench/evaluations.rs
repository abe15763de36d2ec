//! The evaluation's part in a signature: what each term counts, and the scores that result.

use super::hash::Hash;
use super::probe::{Probe, with};
use crate::catalogue::PhaseFormula;
use crate::chess::Position;
use crate::edition::Edition;
use crate::eval::{Counts, Evaluator};
use crate::set::Set;

/// The weights of a probe's custom terms depend on this, so it cannot change.
const CUSTOM_TERMS_PER_SET: usize = 24;
/// Simple checks, such as those of custom terms, use one position in this many.
pub(super) const STRIDE: usize = 17;

pub(super) fn hash(hash: &mut Hash, edition: Edition, probe: &Probe, positions: &[Position]) {
    let catalogue = catalogue_set(edition, probe);
    counts(hash, &catalogue, positions.iter());
    // Small weights stay on the danger and scale curves, and the largest reach their limits.
    scores(hash, &with_random_weights(&catalogue, 20), positions.iter());
    scores(hash, &with_random_weights(&catalogue, 600), positions.iter().step_by(STRIDE));
    let mut other = with_random_weights(&catalogue, 150);
    other.has_mating_routine = true;
    other.phase = PhaseFormula {
        knight: 3,
        bishop: 4,
        rook: 7,
        queen: 13,
        opening: 70,
        ending: 9,
        steps: 17,
    };
    scores(hash, &other, positions.iter());

    for set in custom_sets(edition, probe) {
        counts(hash, &set, positions.iter().step_by(STRIDE));
        scores(hash, &with_random_weights(&set, 20), positions.iter().step_by(STRIDE));
    }
}

/// The probe's built-in terms, tapered and with a weight for each cell.
pub(super) fn catalogue_set(edition: Edition, probe: &Probe) -> Set {
    let keys = "{ opening = 0, ending = 0, cells = 'each' }";
    probe.terms.iter().fold(Set::empty(edition), |set, term| with(set, term, keys))
}

/// The probe's custom terms, in order.
pub(super) fn custom_sets(edition: Edition, probe: &Probe) -> Vec<Set> {
    let set_of = |rules: &[String]| {
        rules.iter().enumerate().fold(Set::empty(edition), |set, (n, keys)| {
            with(set, &format!("custom.term{n}"), &format!("{{ {keys} }}"))
        })
    };
    probe.custom_rules().chunks(CUSTOM_TERMS_PER_SET).map(set_of).collect()
}

/// A weight depends on its name alone, and lies within `largest` centipawns of 0.
fn with_random_weights(set: &Set, largest: usize) -> Set {
    let hundredths = |name| Hash::of(name).below(200 * largest) as f64;
    let weights = set.weights();
    let values = weights.iter().map(|it| hundredths(&it.name) / 100.0 - largest as f64);
    set.with_weights("", &values.collect::<Vec<_>>())
}

/// Terms go by name, so that the order of the catalogue does not matter.
fn counts<'a>(hash: &mut Hash, set: &Set, positions: impl Iterator<Item = &'a Position>) {
    let (mut terms, entries) = (set.terms(), set.entries());
    terms.sort_by(|a, b| a.name().cmp(b.name()));
    let slots: Vec<usize> = terms.iter().flat_map(|term| term.slots()).collect();
    for position in positions {
        let (Counts(counts), _) = Counts::of(entries, &set.program, &position.into());
        for (place, &slot) in (0_u64..).zip(&slots) {
            let [white, black] = counts[slot].map(|it| u64::from(it.cast_unsigned()));
            if white | black != 0 {
                hash.word(place << 40 | white << 20 | black);
            }
        }
    }
}

pub(super) fn scores<'a>(
    hash: &mut Hash,
    set: &Set,
    positions: impl Iterator<Item = &'a Position>,
) {
    let mut evaluator = Evaluator::new(set);
    positions.for_each(|position| hash.number(evaluator.evaluate(position).raw()));
}
