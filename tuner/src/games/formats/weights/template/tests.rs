use proptest::prelude::*;

use super::*;

/// `weights` is like `a=1 b.opening=2`.
fn filled(source: &str, weights: &str) -> (String, Vec<(Obstacle, Vec<String>)>) {
    let weight = |word: &str| word.split_once('=').map(|it| (it.0.into(), it.1.parse().unwrap()));
    let weights = Weights(weights.split_whitespace().filter_map(weight).collect());
    let filled = weights.fill_in(source.as_bytes(), |name| name != "Fixed", false);
    (String::from_utf8(filled.source).unwrap(), filled.left_out.into_iter().collect())
}

#[test]
fn columns_and_comments_stay() {
    let source = "\
// const int Pair = S(1, 2);\r
const int Pair  = S(-11,-48), Fixed = 3;\r
const int Moves[KINDS][3] = {\r
    /* Knight (0-1) */ { S(-44,-139), S(  0, 7) },\r
    { S(  1,  2), S(  3,  4), }, // Rook = S(5, 6)\r
};\r
int f() { puts(\"Pair = S(1, 2);\"); return Pair == 3 ? Moves[0][1] : 0; }\r
";
    let weights = "Pair.opening=4.6 Pair.ending=-0.3 Fixed=9 Moves[0].opening.0=5 \
        Moves[0].ending.0=12 Moves[1].opening.1=-1234 Moves[1].ending.1=-100 Moves[1].opening.2=0 \
        Moves[1].ending.2=0";
    let expected = source
        .replace("S(-11,-48)", "S(  5,  0)")
        .replace("S(-44,-139)", "S(  5,  12)")
        .replace("S(  3,  4)", "S(-1234,-100)");
    assert_eq!(filled(source, weights), (expected, Vec::new()));
}

#[test]
fn the_habits_of_other_authors_are_followed() {
    let (pair, cell) = ("a.opening=10 a.ending=-2.25", "a.opening.1=10 a.ending.1=-2");
    for (source, weights, expected) in [
        ("Score a = make_score(1, 200);", pair, "Score a = make_score(10, -2);"),
        ("constexpr Score a{1.5f, 2.};", pair, "constexpr Score a{10.0f, -2.25};"),
        ("#define A S(1, 2)\n#define B 3", pair, "#define A S(10, -2)\n#define B 3"),
        ("int mg_a = 1;\nint eg_a = 2;", pair, "int mg_a = 10;\nint eg_a = -2;"),
        ("enum { AMg = +1, AEg = 2 };", pair, "enum { AMg = 10, AEg = -2 };"),
        (
            "const A: [S; 2] = [s!(1, 2), s!(3, 4)];",
            cell,
            "const A: [S; 2] = [s!(1, 2), s!(10, -2)];",
        ),
        ("array<P, 2> a = {{{1, 2}, {3, 4}}};", cell, "array<P, 2> a = {{{1, 2}, {10, -2}}};"),
        ("int[] a = new int[] {1, 2};", "a.1=7", "int[] a = new int[] {1, 7};"),
        ("Value RookPair = Value(1);", "rook.pair=7", "Value RookPair = Value(7);"),
        ("int a = 1; int A = 2;", "a=7", "int a = 7; int A = 2;"),
    ] {
        assert_eq!(filled(source, weights), (expected.to_owned(), Vec::new()));
    }
}

#[test]
fn what_has_no_sure_place_is_named_and_left_alone() {
    for (source, weights, obstacle, name) in [
        ("int b = 1;", "a=7", Obstacle::Undefined, "a"),
        ("#if X\nint a = 1;\n#else\nint a = 2;\n#endif", "a=7", Obstacle::DefinedTwice, "a"),
        ("int a = S(1, 2);", "a=7", Obstacle::OtherShape, "a"),
        ("int a = S(P_MG, P_EG);", "a.opening=1 a.ending=2", Obstacle::OtherShape, "a"),
        ("int a = 2 * 3;", "a=7", Obstacle::OtherShape, "a"),
        ("int a = 2\n  - 3;", "a=7", Obstacle::OtherShape, "a"),
        ("int a = b[3];", "a=7", Obstacle::OtherShape, "a"),
        ("int a = 0x10;", "a=7", Obstacle::OtherShape, "a"),
        ("int a[] = { [2] = 1, 2 };", "a.1=7", Obstacle::OtherShape, "a"),
        ("int a[4] = { 1, 2 };", "a.1=2 a.2=7", Obstacle::OtherShape, "a[2]"),
        ("int a[] = { 1, 2 };", "a.a1=7", Obstacle::Labels, "a"),
    ] {
        let expected = (source.to_owned(), vec![(obstacle, vec![name.to_owned()])]);
        assert_eq!(filled(source, weights), expected);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn only_numbers_change_in_garbled_source(source in r#"(a|b| = |[-+:;,#'"\\\n(){}\[\]]|S\(|1|2\.|/\*|//|é){0,40}"#) {
        let skeleton = |text: &str| text.replace(|c: char| c.is_ascii_digit() || " +-.".contains(c), "");
        let (filled, _) = filled(&source, "a=7 b.opening.0=1 b.ending.0=-2");
        prop_assert_eq!(skeleton(&filled), skeleton(&source));
    }
}
