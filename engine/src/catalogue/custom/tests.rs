use proptest::prelude::*;

use super::*;
use crate::bench;
use crate::catalogue::{CATALOGUE_SLOTS, Entry, Term};
use crate::chess::{BitBoard, Position, Square};
use crate::eval::{Breakdown, Counts, Evaluator, Extractor};
use crate::input::{Result, Source};
use crate::set::Set;
use crate::testing::{positions, seeded};

fn parse(text: &str) -> Result<Set> {
    Set::parse(&Source::new("my.toml", text), &|_| unreachable!())
}

fn counting(squares: &str) -> Result<Set> {
    parse(&format!("[custom.mine]\nsquares = {}\nweight = 1", toml::Value::from(squares)))
}

fn restated_catalogue() -> [Set; 2] {
    let texts = [
        include_str!("../../../../examples/catalogue.toml"),
        include_str!("../../../../examples/catalogue-2.toml"),
    ];
    texts.map(|text| parse(text).unwrap())
}

/// For each slot of `term`, the slot of `restated` that should count the same.
fn restated_slots(term: &Term, restated: &[Term]) -> Option<Vec<usize>> {
    let named = |name: String| restated.iter().find(|it| it.name() == name);
    let name = format!("custom.{}", term.name().replace('.', "_"));
    let slot = |(at, cell): (usize, String)| match named(name.clone()) {
        Some(own) => {
            Some(own.first_slot + own.cells().iter().position(|it| *it == cell).unwrap_or(at))
        }
        None => Some(named(format!("{name}_{cell}"))?.first_slot),
    };
    (0..term.slots().len()).map(|at| (at, term.shape.label(at))).map(slot).collect()
}

#[test]
fn all_but_two_of_the_catalogue_can_be_restated_exactly() {
    let mut missing: Vec<Term> = Term::all().collect();
    for set in restated_catalogue() {
        let restated = assert_counts_alike(&set);
        missing.retain(|term| !restated.contains(term));
    }
    let missing: Vec<&str> = missing.iter().map(Term::name).collect();
    assert_eq!(missing, ["passer.unstoppable", "men.trouble"]);
}

/// Returns the catalogue's terms that `set` restates.
fn assert_counts_alike(set: &Set) -> Vec<Term> {
    let (restated, mut pairs) = (set.terms(), Vec::new());
    for term in Term::all() {
        let slots = restated_slots(&term, &restated).unwrap_or_default();
        pairs.extend(term.slots().zip(slots).map(|slots| (term.clone(), slots)));
    }
    for (term, (_, custom)) in &pairs {
        assert!(restated.iter().any(|it| it.slots().contains(custom) && it.effect == term.effect));
    }
    // Between them, these positions count in every slot of the catalogue.
    for position in bench::probe_positions() {
        let (Counts(mut counts), _) =
            Counts::of(Entry::all().collect(), &set.program, &(&position).into());
        for (term, (built_in, custom)) in &pairs {
            assert_eq!(
                std::mem::take(&mut counts[*custom]),
                counts[*built_in],
                "{} {position}",
                term.name()
            );
        }
        assert!(counts[CATALOGUE_SLOTS..].iter().all(|it| *it == [0, 0]), "{position}");
    }
    pairs.into_iter().map(|pair| pair.0).collect()
}

/// With weights that the search holds exactly, and that differ from cell to cell.
fn weighted(mut set: Set) -> Set {
    for term in set.terms() {
        set.set_option(term.name(), "{ opening = 0, ending = 0, cells = 'each' }").unwrap();
    }
    let values = (0..set.weights().len()).map(|at| (at * 7919 % 101) as f64 / 16.0 - 3.0);
    set.with_weights("", &values.collect::<Vec<_>>())
}

#[test]
fn native_code_and_the_interpreter_and_the_breakdown_agree_on_the_catalogue() {
    for set in restated_catalogue().map(weighted) {
        assert!(set.native().is_some());
        let (mut native, mut interpreted) = (Evaluator::new(&set), Evaluator::interpreting(&set));
        for (at, position) in bench::probe_positions().iter().enumerate() {
            let score = native.evaluate(position);
            assert_eq!(score, interpreted.evaluate(position), "{position}");
            if at % 50 == 0 {
                assert!(
                    (Breakdown::new(&set, position).total() - f64::from(score.raw())).abs() <= 0.51,
                    "{position}"
                );
            }
        }
    }
}

#[test]
fn numbers_are_worked_out_as_the_manual_says() {
    let position: Position = "r3k3/8/8/3p4/8/2N5/P6P/R3K2R b Kq -".parse().unwrap();
    for (value, expected) in [
        ("1 + 2 * 3 - 4 - 5", [-2, -2]),
        ("10 - count(own.pawns) + 1", [9, 10]),
        ("-7 / count(own.rooks)", [-3, -7]),
        ("-7 % count(own.rooks)", [-1, 0]),
        ("5 / count(own.knights) + 5 % count(own.queens)", [10, 5]),
        ("abs(1 - count(own.men)) + min(2, 3) * max(-1, -4)", [3, 0]),
        ("10 * rank(own.pawns) + file(own.pawns)", [21, 44]),
        ("10 * rank(enemy.king) + file(enemy.king)", [85, 85]),
        ("rank(own.queens) + file(own.queens)", [0, 0]),
        ("distance(own.king, enemy.pawns)", [4, 6]),
        ("manhattan(own.king, enemy.pawns)", [5, 9]),
        ("100 * distance(own.king, none) + manhattan(none, all)", [815, 815]),
        ("count(between(own.king, own.rooks))", [5, 3]),
        ("if(own.can_castle, file(own.castling_rooks), 0)", [8, 1]),
        ("phase", [17, 17]),
    ] {
        let set = parse(&format!("custom.mine = {{ value = '{value}', weight = 1 }}")).unwrap();
        let term = Breakdown::new(&set, &position).terms.remove(0);
        assert_eq!([term.white, term.black], expected.map(f64::from), "{value}");
        assert_eq!(
            Evaluator::new(&set).evaluate(&position).raw(),
            expected[0] - expected[1],
            "{value}"
        );
    }
}

#[test]
fn the_phase_follows_the_sets_formula_and_newer_names_may_be_defined() {
    let white = |set: &Set| {
        Breakdown::new(set, &"4k3/8/8/8/8/8/8/3QK3 w - -".parse().unwrap()).terms[0].white
    };
    let mut set = parse("custom.mine = { value = 'phase', weight = 1 }").unwrap();
    assert_eq!(white(&set), 20.0);
    set.set_option("stage.steps", "6").unwrap();
    assert_eq!(white(&set), 5.0);
    set.set_option("define.phase", "'3'").unwrap();
    assert_eq!(white(&set), 3.0);
    let older = "define.here = 'centre'\ncustom.mine = { squares = 'here', weight = 1 }";
    assert_eq!(white(&parse(older).unwrap()), 4.0);
}

#[test]
fn the_largest_values_and_weights_saturate_and_do_not_wrap() {
    let set =
        parse("custom.mine = { when = 'own.queens', value = '16000', weight = 10000 }").unwrap();
    let score = |fen: &str| Evaluator::new(&set).evaluate(&fen.parse().unwrap()).raw();
    assert!(
        score("4k3/8/8/8/8/8/8/3QK3 w - -") > 10_000
            && score("3qk3/8/8/8/8/8/8/4K3 w - -") < -10_000
    );
}

fn tokens() -> impl Strategy<Value = String> {
    let words = "& | ^ - ~ + * / % here 0 rank( if( min( distance( ( ) , == < >= and or not 2 99999999999 e4 count( forward( around( queen_moves( any( é \u{0} \" . own.";
    let words = words.split(' ').map(String::from).chain(names::all().step_by(5));
    prop::collection::vec(prop::sample::select(words.collect::<Vec<_>>()), 0..12)
        .prop_map(|words| words.join(" "))
}

fn expressions() -> impl Strategy<Value = String> {
    let names: Vec<String> = names::all().filter(|name| counting(name).is_ok()).collect();
    let names = [names, vec!["here".to_owned(); 20]].concat();
    prop::sample::select(names).prop_recursive(4, 12, 2, |inner| {
        let functions = "~ forward backward west east beside ahead behind files ranks around same_colour knight_moves queen_moves mirror";
        prop_oneof![
            (prop::sample::select(functions.split(' ').collect::<Vec<_>>()), inner.clone()).prop_map(|(name, of)| format!("{name}({of})")),
            (inner.clone(), prop::sample::select(vec!["&", "|", "^", "-"]), inner).prop_map(|(left, by, right)| format!("{left} {by} {right}")),
        ]
    })
}

fn numbers() -> impl Strategy<Value = String> {
    let pick = |words: &'static str| prop::sample::select(words.split(' ').collect::<Vec<_>>());
    let leaves = prop_oneof![
        (0..20).prop_map(|number| format!("{number}")),
        (pick("count rank file"), expressions()).prop_map(|(name, of)| format!("{name}({of})")),
        (pick("distance manhattan"), expressions(), pick("here own.king enemy.pawns"))
            .prop_map(|(name, from, to)| format!("{name}({from}, {to})")),
    ];
    leaves.prop_recursive(3, 6, 2, move |inner| {
        prop_oneof![
            (pick("- abs"), inner.clone()).prop_map(|(name, of)| format!("{name}({of})")),
            (inner.clone(), pick("+ - * / %"), inner.clone())
                .prop_map(|(left, by, right)| format!("({left} {by} {right})")),
            (pick("min max"), inner.clone(), inner.clone())
                .prop_map(|(name, left, right)| format!("{name}({left}, {right})")),
            (inner.clone(), pick("< <= == !="), inner)
                .prop_map(|(left, by, right)| format!("if({left} {by} {right}, {right}, 1)")),
        ]
    })
}

/// The keys of a term that goes through squares.
fn rules() -> impl Strategy<Value = String> {
    let cell = prop_oneof![
        prop::sample::select(vec!["nothing", "rank", "file", "square"])
            .prop_map(|by| format!("by = '{by}'")),
        numbers().prop_map(|index| format!("index = '{index}'")),
    ];
    let each =
        prop::sample::select(vec!["own.pawns", "enemy.pieces", "own.king", "centre", "none"]);
    let group = prop::sample::select(vec!["none", "danger", "scale"]);
    (each, expressions(), numbers(), cell, group).prop_map(|(each, when, value, cell, group)| {
        format!("each = '{each}', when = '{when}', value = '{value}', {cell}, group = '{group}', weight = 0")
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_is_a_term_or_a_placed_error(text in prop_oneof![tokens(), "\\PC{0,30}"], key in prop::sample::select(Key::ALL.to_vec())) {
        let other = if key == Key::Each { "squares" } else { "each" };
        match parse(&format!("[custom.mine]\n{} = {}\n{other} = 'all'\nweight = 1", key.name(), toml::Value::from(text))) {
            Ok(set) => _ = Evaluator::new(&set).evaluate(&Position::start()),
            Err(fault) => prop_assert!(fault.line() == Some(2) && !fault.as_error().is_empty(), "{fault}"),
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_squares_are_the_same_for_both_sides(text in expressions(), position in positions()) {
        let set = counting(&text.replace("here", "e2")).unwrap();
        let mut extractor = Extractor::new(&set);
        let [here, there] = [&position, &position.mirrored()].map(|it| {
            extractor.extract(it);
            extractor.squares().next().unwrap()
        });
        prop_assert_eq!(here, [there[1].flip_ranks(), there[0].flip_ranks()]);
        prop_assert_eq!(Some(here), Breakdown::new(&set, &position).terms[0].squares);
    }

    #[test]
    fn any_terms_score_the_same_on_every_path_and_are_written_back(
        rules in prop::collection::vec(rules(), 1..4),
        positions in prop::collection::vec(positions(), 4),
    ) {
        let terms = rules.iter().enumerate().map(|(n, keys)| format!("custom.t{n} = {{ {keys} }}\n"));
        let set = match parse(&format!("material.pawn = 0\n{}", terms.collect::<String>())) {
            Ok(set) => weighted(set),
            Err(fault) if fault.to_string().contains("could count up to") => return Ok(()),
            Err(fault) => panic!("{fault}"),
        };
        prop_assert_eq!(&parse(&set.to_toml(&[])).unwrap(), &set);
        let (mut native, mut interpreted) = (Evaluator::new(&set), Evaluator::interpreting(&set));
        for position in &positions {
            let score = native.evaluate(position);
            prop_assert_eq!(score, interpreted.evaluate(position));
            let (Counts(counts), _) = Counts::of(set.entries(), &set.program, &position.into());
            let (Counts(mirrored), _) = Counts::of(set.entries(), &set.program, &(&position.mirrored()).into());
            prop_assert!(counts.iter().zip(mirrored).all(|(own, other)| *own == [other[1], other[0]]));
            for (slots, spread) in set.program.spreads() {
                prop_assert!(counts[slots].iter().all(|[white, black]| white.abs_diff(*black) <= spread));
            }
        }
    }
}

#[test]
fn definitions_and_conditions_are_inherited_and_replaced() {
    let mut set = parse(
        "define = { far = 'rank_6 | rank_7', runners = 'OWN.passed & far' }
         custom.runner = { squares = 'runners', when = 'not enemy.queens and count(own.pawns) + 1 <= 3', weight = 50 }",
    )
    .unwrap();
    let squares = |set: &Set, fen: &str| {
        Breakdown::new(set, &fen.parse().unwrap()).terms[0].squares.unwrap().map(BitBoard::len)
    };
    assert_eq!(squares(&set, "4k3/P7/1P6/8/8/7p/8/4K3 w - -"), [2, 1]);
    assert_eq!(squares(&set, "4k3/P7/1P6/8/8/7p/P7/3QK3 w - -"), [0, 0]);
    set.set_option("define.far", "rank_7").unwrap();
    set.set_option("custom.runner", "20").unwrap();
    assert_eq!(
        (squares(&set, "4k3/P7/1P6/8/8/7p/8/4K3 w - -"), set.weights()[0].value),
        ([1, 0], 20.0)
    );
    set.set_option("custom.runner", "off").unwrap();
    assert!(set.terms().is_empty());
}

#[test]
fn an_empty_key_takes_back_what_was_inherited() {
    let mut set = parse("custom.mine = { each = 'own.rooks', index = 'rank(here)', group = 'scale', weight = [1, 2] }").unwrap();
    set.set_option("custom.mine", "{ index = '', group = '', weight = 2 }").unwrap();
    assert_eq!(set, parse("custom.mine = { each = 'own.rooks', weight = 2 }").unwrap());
}

#[test]
fn errors_point_into_the_expression() {
    for (squares, column, words) in [
        ("own.pawns & own.knigths", 24, "did you mean `own.knights`?"),
        ("own.pawns & forwrd(all)", 24, "did you mean `forward`?"),
        ("knights", 12, "`own.knights` or `enemy.knights`"),
        ("own.pawns && all", 22, "write `&`"),
        ("all & (own.pawns", 18, "never closed"),
        ("all & count(all)", 18, "gives a number, and not squares"),
        ("all &", 17, "ends too soon"),
        ("knight_moves(here)", 25, "`here` has no square yet"),
        ("all & between(all)", 18, "give it two sets of squares"),
    ] {
        let shown = counting(squares).unwrap_err().as_error();
        assert!(shown.contains(&format!("my.toml:2:{column}")) && shown.contains(words), "{shown}");
    }
}

#[test]
fn keys_that_do_not_go_together_are_refused() {
    for (keys, words) in [
        ("description = 'none'", "does not say what it counts"),
        ("each = 'own.pawns', by = 'rank', index = '1'", "both `by` and `index`"),
        ("value = '1', by = 'file'", "no squares to go by"),
        ("each = 'own.pawns', by = 'count'", "no squares to count"),
        ("value = 'own.pawns'", "count(…) gives their number"),
        ("value = '1.5'", "belongs in the weight"),
        ("when = '3 < phase < 7'", "two comparisons"),
        ("value = 'phase ^ 2'", "for a power"),
        ("squares = 'own.knights + own.bishops'", "write `|`"),
        ("value = 'rank'", "write rank(…)"),
        ("each = 'here'", "`here` has no square yet"),
        ("value = 1, group = 'threat'", "danger"),
    ] {
        let shown =
            parse(&format!("custom.mine = {{ {keys}, weight = 1 }}")).unwrap_err().as_error();
        assert!(shown.contains(words), "{shown}");
    }
}

#[test]
fn the_limits_are_kept() {
    let chain = |length: usize| {
        (1..length).map(|n| format!("x{n} = 'x{0} | x{0}'\n", n - 1)).collect::<String>()
    };
    let terms = |count: usize, keys: &dyn Fn(usize) -> String| {
        parse(
            &(0..count)
                .map(|n| format!("custom.t{n} = {{ {}, weight = 1 }}\n", keys(n)))
                .collect::<String>(),
        )
    };
    let ring =
        |n: usize| format!("squares = 'around(around(own.men - {}, 7), 7)'", Square::index(n % 64));
    for (set, words) in [
        (counting(&"all | ".repeat(400)), "2000 characters"),
        (counting(&"(".repeat(1000)), "32 deep"),
        (counting(&"~".repeat(1000)), "32 deep"),
        (terms(64, &ring), "16384 operations"),
        (terms(1, &|_| "each = 'all', value = '300'".into()), "could count up to 19200"),
        (terms(1, &|_| format!("value = '{}1'", "100000 * ".repeat(4))), "could overflow"),
        (parse(&format!("[define]\nx0 = 'all'\n{}", chain(60))), "32 deep"),
        (parse("define = { a = 'b', b = 'a' }"), "by itself"),
        (parse("define = { e4 = 'all' }"), "e4"),
        (terms(129, &|_| "squares = 'all'".into()), "128"),
    ] {
        let fault = set.unwrap_err();
        assert!(fault.to_string().contains(words), "{fault}");
    }
    assert!(parse(&format!("[define]\nx0 = 'own.men'\n{}", chain(30))).is_ok());
    assert!(
        terms(128, &|n| ring(n).replace('7', "1").replace("around(around", "around(west")).is_ok()
    );
    assert!(counting(&("all|".repeat(490) + "all")).is_ok());
}
