//! What must hold for every term in the catalogue. A new term is covered by adding its row.

use proptest::prelude::*;

use super::tapered::UNITS_PER_CENTIPAWN;
use super::*;
use crate::catalogue::{Entry, TermSet, custom};
use crate::chess::Position;
use crate::cpu::Baseline;
use crate::set::{LARGEST_WEIGHT, Set};
use crate::testing::{games, positions, seeded};

/// The whole catalogue, or a built-in choice from it, under weights that the search holds exactly.
fn sets() -> impl Strategy<Value = Set> {
    let mut built_in: Vec<Set> =
        Set::built_in_names().map(|name| Set::built_in(name).unwrap()).collect();
    let mut custom = built_in[0].clone();
    let keys = "{ squares = 'own.attacks & enemy.king_zone', by = 'count', opening = [0, 0, 0], ending = 0 }";
    custom.set_option("custom.pressure", keys).unwrap();
    for group in ["none", "danger", "scale"] {
        let keys = "each = 'own.pieces', value = '3 - distance(here, enemy.king)', by = 'file', weight = 0";
        custom
            .set_option(&format!("custom.{group}"), &format!("{{ {keys}, group = '{group}' }}"))
            .unwrap();
    }
    built_in.push(custom);
    prop_oneof![Just(Set::whole_catalogue()), prop::sample::select(built_in)].prop_flat_map(|set| {
        let unit = 1.0 / set.centipawns_per_point() / UNITS_PER_CENTIPAWN as f64;
        let weight = (-20_000..20_000).prop_map(move |units| f64::from(units) * unit);
        prop::collection::vec(weight, set.weights().len())
            .prop_map(move |weights| set.with_weights("", &weights))
            .no_shrink()
    })
}

fn counts_of(terms: TermSet, position: &Position) -> Vec<[i32; 2]> {
    Counts::of(terms, &custom::Program::default(), &position.into()).0.0
}

fn score_from_features(set: &Set, position: &Position) -> f64 {
    let (weights, mut extractor) = (set.weights(), Extractor::new(set));
    let Features { ending_share, counts } = extractor.extract(position).clone();
    let mut sums = Sums::default();
    for Feature { column, count } in counts {
        let [opening, ending] = extractor.columns()[usize::from(column)];
        let weight =
            weights[opening].value * (1.0 - ending_share) + weights[ending].value * ending_share;
        sums[extractor.roles()[usize::from(column)]] +=
            weight * f64::from(count) * set.centipawns_per_point();
    }
    sums.score_and_slopes().0
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_sinks_agree(set in sets(), position in positions()) {
        let explained = Breakdown::new(&set, &position).total();
        let searched = f64::from(Evaluator::new(&set).evaluate(&position).raw());
        prop_assert!((explained - searched).abs() <= 0.51, "{explained} {searched}");
        prop_assume!(Extractor::new(&set).explains(&position));
        prop_assert!((explained - score_from_features(&set, &position)).abs() < 1e-6);
    }

    #[test]
    fn mirroring_negates(set in sets(), position in positions()) {
        let mut evaluator = Evaluator::new(&set);
        prop_assert_eq!(evaluator.evaluate(&position), -evaluator.evaluate(&position.mirrored()));
    }

    #[test]
    fn a_term_alone_reports_what_it_does_among_others(position in positions()) {
        let together = counts_of(Entry::all().collect(), &position);
        for term in Entry::all() {
            let alone = counts_of([term].into_iter().collect(), &position);
            let own_slots = term.term().slots();
            for (slot, counts) in alone.into_iter().enumerate() {
                let expected = if own_slots.contains(&slot) { together[slot] } else { [0, 0] };
                prop_assert_eq!(counts, expected, "{}", term.name());
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn cached_equals_uncached_on_every_cpu(set in sets(), game in games()) {
        let (mut warm, mut extractor) = (Evaluator::new(&set), Extractor::new(&set));
        for (position, _) in game.plies() {
            let cold = Evaluator::new(&set).evaluate_on(Baseline, &position.into());
            prop_assert_eq!(warm.evaluate(position), cold);
            prop_assert_eq!(extractor.extract(position).clone(), Extractor::new(&set).extract(position).clone());
        }
    }
}

#[test]
fn the_largest_weights_do_not_overflow_on_the_most_crowded_boards() {
    let room = f64::from(i32::MAX) / (LARGEST_WEIGHT * UNITS_PER_CENTIPAWN as f64);
    for fen in [
        "nnnnnnnk/nnnnnnnn/8/8/8/8/NNNNNNNN/KNNNNNNN w - -",
        "7k/nnnnnnn1/nnnnnnnn/NNNNNN2/NNNNNNNN/N7/8/K7 w - -",
        "6qk/5qqq/qqqqqq2/qqqq4/4QQQQ/2QQQQQQ/QQQ5/KQ6 w - -",
    ] {
        let counts = counts_of(Entry::all().collect(), &fen.parse::<Position>().unwrap());
        let reported: i32 = counts.iter().flatten().sum();
        assert!(f64::from(reported) < room, "{fen}: {reported}");
    }
}

#[test]
fn the_mating_routine_scores_material_the_lone_king_and_the_distance() {
    let set = Set::built_in("gnu1987").unwrap();
    for (pieces, expected) in [
        ("8/8/8/3k4/8/8/8/R3K3", 520 + 500 - 72 - 2 * 4),
        ("K7/8/2k5/8/8/8/8/1q6", -(980 + 500 - 2 * 2)),
        ("7k/8/8/8/8/8/8/K1B3N1", 660 + 500 - 2 * 7),
        ("7k/8/8/8/8/8/8/K2B2N1", 660 + 500 - 2 * 7 - 7 * 40),
        ("7k/8/8/8/8/8/8/K2N2N1", 0),
        ("7k/8/8/8/8/8/8/KB1B4", 0),
    ] {
        let position = format!("{pieces} w - -").parse().unwrap();
        assert_eq!(Evaluator::new(&set).evaluate(&position).raw(), expected, "{pieces}");
        assert_eq!(Breakdown::new(&set, &position).total(), f64::from(expected), "{pieces}");
    }
}
