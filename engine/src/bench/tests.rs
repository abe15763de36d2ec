//! Signatures are current, and the newest probe misses nothing in any registry.

use std::collections::BTreeSet;

use super::hash::Hash;
use super::probe::{Probe, with};
use super::signature::{built_in_sets, values};
use super::*;
use crate::catalogue::{Term, custom};
use crate::edition::Edition;
use crate::eval::Counts;
use crate::input::Source;
use crate::set::Setting;

const NEWEST: Edition = Edition::NEWEST;
const NONE: [&str; 0] = [];

fn hashed(add: impl FnOnce(&mut Hash)) -> u64 {
    let mut hash = Hash::default();
    add(&mut hash);
    hash.finish()
}

/// For each of the set's terms, whether each of its slots is ever counted.
fn fired<'a>(set: &Set, positions: impl Iterator<Item = &'a Position>) -> Vec<(Term, Vec<bool>)> {
    let mut fired: Vec<_> =
        set.terms().into_iter().map(|it| (it.clone(), vec![false; it.slots().len()])).collect();
    let entries = set.entries();
    for position in positions {
        let (Counts(counts), _) = Counts::of(entries, &set.program, &position.into());
        for (term, slots) in &mut fired {
            slots.iter_mut().zip(&counts[term.slots()]).for_each(|(it, n)| *it |= *n != [0, 0]);
        }
    }
    fired
}

#[test]
fn the_bench_takes_the_nodes_that_release_1_recorded() {
    assert_eq!(run(&Set::built_in("gnu1987@1").unwrap(), DEPTH).nodes, SIGNATURE);
}

#[test]
fn each_edition_behaves_as_recorded() {
    for edition in (1..=NEWEST.number()).map(|number| number.to_string().parse().unwrap()) {
        assert_eq!(
            signature(edition),
            recorded_signature(edition),
            "Edition {edition} behaves differently. A released edition's signature must never \
             change: make the change a new setting or term, which that edition has off. Only for an \
             edition that is still open, copy the left number to RECORDED in bench/signature.rs."
        );
    }
}

#[test]
fn the_newest_probe_names_every_term_setting_and_word() {
    let (probe, mut search) = (Probe::of(NEWEST), Set::default().search);
    let rules = probe.custom_rules().join(" ");
    let words: BTreeSet<&str> = rules.split([' ', '(', ')', ',', '\'']).collect();
    let terms = Term::all().map(|it| it.name().to_owned()).filter(|it| !probe.terms.contains(it));
    let settings = search.fields().into_iter().map(|it| it.name.to_owned());
    let missing: Vec<String> = terms
        .chain(settings.filter(|name| !probe.settings.contains_key(name)))
        .chain(custom::vocabulary().filter(|word| !words.contains(word.as_str())))
        .collect();
    assert_eq!(missing, NONE, "add these to data/probes/{NEWEST}.toml");
}

#[test]
fn a_setting_is_new_in_the_edition_whose_probe_first_names_it() {
    for edition in (1..=NEWEST.number()).map(|number| number.to_string().parse().unwrap()) {
        let probe = Probe::of(edition);
        for setting in Set::default().search.fields() {
            let is_there = setting.first_edition <= edition.number();
            assert_eq!(is_there, probe.settings.contains_key(setting.name), "{}", setting.name);
        }
    }
}

#[test]
fn every_slot_of_every_term_is_counted() {
    let is_impossible = |term: &str, cell: &str| match term {
        // No pawn stands on rank 1 or 8. In `king.shelter` and `king.storm`, rank 1 means no pawn.
        "pawn.square" | "pawn.square_by_king" => cell.ends_with(['1', '8']),
        "pawn.square_by_enemy_king" | "passer.square" => cell.ends_with(['1', '8']),
        "king.shelter" | "king.storm" => cell.ends_with('8'),
        "danger.shelter" | "danger.storm" => cell.ends_with('1'),
        // The king itself stands there.
        "pawn.from_king" | "passer.from_king" => cell == "a4",
        "pawn.from_enemy_king" => cell == "a6",
        // And an advanced passer is at most four ranks below it.
        "passer.from_enemy_king" => cell == "a6" || cell.ends_with('1'),
        // A defender or blocker would stand on rank 1 or 8, and a pawn on rank 7 is always passed.
        "pawn.defended" | "king.storm_rammed" => cell == "rank2",
        "pawn.lever" => cell == "rank2" || cell == "rank7",
        "pawn.rammed" | "pawn.candidate" => cell == "rank7",
        _ => false,
    };
    let probe = Probe::of(NEWEST);
    let set = evaluations::catalogue_set(NEWEST, &probe);
    let mut wrong = Vec::new();
    for (term, slots) in fired(&set, playouts::of(&probe).iter()) {
        for (slot, has_fired) in slots.into_iter().enumerate() {
            let cell = term.shape.label(slot);
            if has_fired == is_impossible(term.name(), &cell) {
                wrong.push(format!("{} {cell}", term.name()));
            }
        }
    }
    assert_eq!(wrong, NONE, "add `starts` that have these to data/probes/{NEWEST}.toml");
}

#[test]
fn every_custom_term_is_counted() {
    let probe = Probe::of(NEWEST);
    let (positions, sets) = (playouts::of(&probe), evaluations::custom_sets(NEWEST, &probe));
    let sample = || positions.iter().step_by(evaluations::STRIDE);
    let rules =
        probe.custom_rules().into_iter().zip(sets.iter().flat_map(|set| fired(set, sample())));
    let silent: Vec<_> =
        rules.filter(|(_, (_, slots))| !slots.contains(&true)).map(|it| it.0).collect();
    assert_eq!(silent, NONE);
}

/// A switch is flipped, and a number moves by a twentieth.
#[test]
fn a_small_change_to_any_setting_changes_the_probes_games() {
    let (probe, sets) = (Probe::of(NEWEST), built_in_sets(NEWEST));
    let played = |sets: &_| hashed(|hash| searches::games(hash, &probe, sets));
    let nudged =
        Set::default().settings().into_iter().map(|Setting { name, value, range, .. }| {
            let value = match range {
                // The games are too short to fill a table of any but the least size.
                Some(range) if name == "search.hash_mb" => *range.start(),
                Some(range) => {
                    value + (value / 20).max(1) * if value < *range.end() { 1 } else { -1 }
                }
                None => 1 - value,
            };
            (name, value.to_string())
        });
    let (usual, mut idle) = (played(&sets), Vec::new());
    for (name, value) in nudged.chain([("search.clock".into(), "chessmate".into())]) {
        let changed = sets.iter().map(|(&key, set)| (key, with(set.clone(), &name, &value)));
        if played(&changed.collect()) == usual {
            idle.push(name);
        }
    }
    assert_eq!(idle, NONE, "add `games` that these affect to data/probes/{NEWEST}.toml");
}

#[test]
fn a_sets_values_are_hashed_and_its_description_is_not() {
    let (probe, set) = (Probe::of(NEWEST), Set::built_in("rival").unwrap());
    let hash_of = |line: &str| {
        let source = Source::new("my.toml", &format!("extends = 'rival'\n{line}"));
        hashed(|hash| values(hash, &probe, &Set::parse(&source, &|_| unreachable!()).unwrap()))
    };
    let usual = hashed(|hash| values(hash, &probe, &set));
    assert_eq!(hash_of("description = 'Another'"), usual);
    for line in [
        "material.pawn = 100.001",
        "material.pawn.fixed = true",
        "men.tempo = 0",
        "points_per_pawn = 101",
        "mating_routine = true",
        "stage.steps = 23",
        "search.hash_mb = 17",
        "search.clock = 'chessmate'",
    ] {
        assert_ne!(hash_of(line), usual, "{line}");
    }
}
