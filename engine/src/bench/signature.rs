//! One number for all of an edition's behaviour.

use std::collections::BTreeMap;

use super::hash::Hash;
use super::probe::Probe;
use super::{evaluations, playouts, searches};
use crate::catalogue::PhaseFormula;
use crate::edition::{EDITIONS, Edition};
use crate::search::is_quiet;
use crate::set::{Set, built_in};
use crate::settings::Field;

/// Only the last may change, and only until its edition is released.
const RECORDED: [u64; EDITIONS] = [2_780_673_386_926_038, 2_559_659_618_764_793];

/// A built-in set's weights are hashed whole, so its scores need only one position in this many.
const BUILT_IN_STRIDE: usize = 31;

/// What [`signature`] must give for `edition`. It costs nothing, and a test keeps the two equal.
pub const fn recorded_signature(edition: Edition) -> u64 {
    RECORDED[edition.index()]
}

/// A hash of how this build behaves in `edition`: every term's counts, searches that every setting
/// affects, time allocation, and the edition's defaults and built-in sets.
///
/// It is the same on every platform, is below 2^53, and takes a fraction of a second. Editions that
/// behave alike have the same signature.
pub fn signature(edition: Edition) -> u64 {
    let (probe, sets, mut hash) = (Probe::of(edition), built_in_sets(edition), Hash::default());
    let positions = playouts::of(&probe);
    evaluations::hash(&mut hash, edition, &probe, &positions);
    searches::hash(&mut hash, &probe, &sets);
    positions.iter().for_each(|position| hash.number(is_quiet(position)));
    values(&mut hash, &probe, &Set::empty(edition));
    for (name, set) in &sets {
        hash.text(name);
        values(&mut hash, &probe, set);
        evaluations::scores(&mut hash, set, positions.iter().step_by(BUILT_IN_STRIDE));
    }
    hash.finish()
}

pub(super) fn built_in_sets(edition: Edition) -> BTreeMap<&'static str, Set> {
    let load = |name| Set::built_in(&format!("{name}@{edition}")).expect("a built-in set is valid");
    built_in::names(edition).map(|name| (name, load(name))).collect()
}

/// All that `set` holds, except descriptions and the settings of later editions.
pub(super) fn values(hash: &mut Hash, probe: &Probe, set: &Set) {
    hash.word(set.centipawns_per_point().to_bits());
    hash.number(set.has_mating_routine);
    let PhaseFormula { knight, bishop, rook, queen, opening, ending, steps } = set.phase;
    for number in [knight, bishop, rook, queen, opening, ending, steps] {
        hash.number(number);
    }
    // In the set's own order, on which a fit's result depends.
    for weight in set.weights() {
        hash.text(&weight.name);
        hash.word(weight.value.to_bits());
        hash.number(weight.is_fixed);
    }
    let mut search = set.search.clone();
    let mut settings = search.fields();
    settings.retain(|setting| probe.settings.contains_key(setting.name));
    settings.sort_by_key(|setting| setting.name);
    for setting in settings {
        match setting.field {
            Field::Switch(switch) => hash.number(*switch),
            Field::Number(number, _) => hash.number(*number),
            Field::Clock(policy) => hash.number(*policy as u8),
        }
    }
}
