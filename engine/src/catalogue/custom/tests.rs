use proptest::prelude::*;

use super::*;
use crate::chess::{BitBoard, Position};
use crate::eval::{Breakdown, Evaluator};
use crate::input::{Result, Source};
use crate::set::Set;
use crate::testing::{positions, seeded};

fn parse(text: &str) -> Result<Set> {
    Set::parse(&Source::new("my.toml", text), &|_| unreachable!())
}

fn counting(squares: &str) -> Result<Set> {
    parse(&format!("[custom.mine]\nsquares = {}\nweight = 1", toml::Value::from(squares)))
}

/// A built-in term with its weights, and the keys that say the same.
const RESTATED: [(&str, &str); 17] = [
    ("material.knight = 3", "squares = 'own.knights', weight = 3"),
    ("pawn.isolated = [1, 2, 3, 4, 5, 6, 7, 8]", "squares = 'own.isolated', by = 'file', weight = [1, 2, 3, 4, 5, 6, 7, 8]"),
    ("pawn.doubled = 5", "squares = 'own.doubled - own.isolated', weight = 5"),
    ("pawn.doubled_file = 5", "squares = 'files(own.doubled) & rank_1', weight = 5"),
    ("pawn.chained = 7", "squares = 'own.pawns & own.pawn_attacks & ~beside(own.pawns)', weight = 7"),
    ("pawn.defended = [1, 2, 4, 8, 16, 32]", "squares = 'own.pawns & own.pawn_attacks', by = 'rank', weight = [0, 1, 2, 4, 8, 16, 32, 0]"),
    ("pawn.backward_exposed = 2", "squares = 'own.backward - enemy.pawn_files', weight = 2"),
    ("pawn.centre_blocked = 9", "squares = 'forward(own.pawns & (d2 | e2)) & occupied', weight = 9"),
    ("pawn.near_king = 4", "squares = 'own.pawns & around(own.king, 2)', weight = 4"),
    ("knight.outpost = { opening = 3, ending = 40 }", "squares = 'own.knights - enemy.attack_span', opening = 3, ending = 40"),
    ("knight.square = { weight.c3 = 5, fixed = true }", "squares = 'own.knights', by = 'square', weight.c3 = 5"),
    ("bishop.pair = 30", "squares = 'own.king', when = 'own.bishops & light and own.bishops & dark', weight = 30"),
    ("bishop.own_pawns = -3", "squares = 'own.pawns & same_colour(own.bishops)', weight = -3"),
    ("rook.behind_passer = 6", "squares = 'own.rooks & (behind(own.passed) | ahead(enemy.passed))', weight = 6"),
    ("rook.open_file = 8", "squares = 'own.rooks & open_files', weight = 8"),
    ("men.tempo = 11", "squares = 'own.king', when = 'own.to_move', weight = 11"),
    (
        "king.safe_checks = [1, 3, 9, 27]",
        "by = 'count', weight = [0, 1, 3, 9, 27], squares = '''(knight_moves(own.king) & enemy.knight_attacks
           | bishop_moves(own.king) & (enemy.bishop_attacks | enemy.queen_attacks)
           | rook_moves(own.king) & (enemy.rook_attacks | enemy.queen_attacks))
           & (~own.attacks | enemy.double_attacks) - enemy.men'''",
    ),
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn built_in_terms_can_be_restated_exactly(positions in prop::collection::vec(positions(), 40)) {
        for (built_in, keys) in RESTATED {
            let sets = [built_in.to_owned(), format!("custom.mine = {{ {keys} }}")].map(|text| parse(&text).unwrap());
            let mut evaluators = sets.each_ref().map(Evaluator::new);
            for position in &positions {
                let [old, new] = sets.each_ref().map(|set| Breakdown::new(set, position).terms.remove(0));
                prop_assert_eq!((old.white, old.black), (new.white, new.black), "{} {}", built_in, position);
                prop_assert_eq!(evaluators[0].evaluate(position), evaluators[1].evaluate(position));
            }
        }
    }
}

fn tokens() -> impl Strategy<Value = String> {
    let words = "& | ^ - ~ + ( ) , == < >= and or not 2 99999999999 e4 count( forward( around( queen_moves( any( é \u{0} \" . own.";
    let words = words.split(' ').map(String::from).chain(names::all().step_by(5));
    prop::collection::vec(prop::sample::select(words.collect::<Vec<_>>()), 0..12)
        .prop_map(|words| words.join(" "))
}

fn expressions() -> impl Strategy<Value = String> {
    let names: Vec<String> = names::all().filter(|name| !name.ends_with("to_move")).collect();
    prop::sample::select(names).prop_recursive(4, 12, 2, |inner| {
        let functions = "~ forward backward west east beside ahead behind files ranks around same_colour knight_moves queen_moves";
        prop_oneof![
            (prop::sample::select(functions.split(' ').collect::<Vec<_>>()), inner.clone()).prop_map(|(name, of)| format!("{name}({of})")),
            (inner.clone(), prop::sample::select(vec!["&", "|", "^", "-"]), inner).prop_map(|(left, by, right)| format!("{left} {by} {right}")),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_is_a_term_or_a_placed_error(text in prop_oneof![tokens(), "\\PC{0,30}"]) {
        for set in [counting(&text), parse(&format!("[custom.mine]\nwhen = {}\nsquares = 'all'\nweight = 1", toml::Value::from(text.clone())))] {
            match set {
                Ok(set) => _ = Evaluator::new(&set).evaluate(&Position::start()),
                Err(fault) => prop_assert!(fault.line() == Some(2) && !fault.as_error().is_empty(), "{fault}"),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_term_is_the_same_for_both_sides_and_is_written_back(text in expressions(), position in positions()) {
        let set = counting(&text).unwrap();
        let [here, there] = [&position, &position.mirrored()].map(|it| Breakdown::new(&set, it).terms[0].squares.unwrap());
        prop_assert_eq!(here, [there[1].flip_ranks(), there[0].flip_ranks()]);
        prop_assert_eq!(parse(&set.to_toml(&[])).unwrap(), set);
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
fn errors_point_into_the_expression() {
    for (squares, column, words) in [
        ("own.pawns & own.knigths", 24, "did you mean `own.knights`?"),
        ("own.pawns & forwrd(all)", 24, "did you mean `forward`?"),
        ("knights", 12, "`own.knights` or `enemy.knights`"),
        ("own.pawns && all", 22, "write `&`"),
        ("all & (own.pawns", 18, "never closed"),
        ("all & count(all)", 18, "gives a number, and not squares"),
        ("all &", 17, "ends too soon"),
    ] {
        let shown = counting(squares).unwrap_err().as_error();
        assert!(shown.contains(&format!("my.toml:2:{column}")) && shown.contains(words), "{shown}");
    }
}

#[test]
fn the_limits_are_kept() {
    let chain = |length: usize| {
        (1..length).map(|n| format!("x{n} = 'x{0} | x{0}'\n", n - 1)).collect::<String>()
    };
    let shifts: Vec<String> = names::all()
        .filter(|it| it.starts_with("own.") && it != "own.to_move")
        .map(|it| format!("around({it}, 3)"))
        .collect();
    for (set, words) in [
        (counting(&"all | ".repeat(400)), "2000 characters"),
        (counting(&"(".repeat(1000)), "32 deep"),
        (counting(&"~".repeat(1000)), "32 deep"),
        (counting(&shifts.join("|")), "256 operations"),
        (parse(&format!("[define]\nx0 = 'all'\n{}", chain(60))), "32 deep"),
        (parse("define = { a = 'b', b = 'a' }"), "by itself"),
        (parse("define = { e4 = 'all' }"), "e4"),
        (
            parse(
                &(0..33)
                    .map(|n| format!("custom.t{n} = {{ squares = 'all', weight = 1 }}\n"))
                    .collect::<String>(),
            ),
            "32",
        ),
    ] {
        let fault = set.unwrap_err();
        assert!(fault.to_string().contains(words), "{fault}");
    }
    assert!(parse(&format!("[define]\nx0 = 'own.men'\n{}", chain(30))).is_ok());
    assert!(counting(&("all|".repeat(490) + "all")).is_ok());
}
