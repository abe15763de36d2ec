//! Sets as users write them.

use std::path::Path;

use counterweight::Set;
use counterweight::eval::Evaluator;
use counterweight::input::{Diagnostic, Result, Source};

fn load(files: &[(&str, &str)]) -> Result<Set> {
    Set::load(files[0].0, Path::new(""), &|path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        let (name, text) =
            found.ok_or_else(|| Diagnostic::new("no such file", "check the path"))?;
        Ok(Source::new(name, text))
    })
}

fn parse(text: &str) -> Result<Set> {
    load(&[("my.toml", text)])
}

fn weight(set: &Set, name: &str) -> Option<f64> {
    set.weights().iter().find(|weight| weight.name == name).map(|weight| weight.value)
}

fn score(set: &Set, fen: &str) -> i16 {
    Evaluator::new(set).evaluate(&fen.parse().unwrap()).raw()
}

#[test]
fn a_set_changes_only_what_it_names() {
    let set = parse(
        "extends = 'gnu1987'
         [material]
         knight = { opening = 320, ending = 340.5 }
         rook.ending = 550
         queen.fixed = true
         [pawn]
         doubled = 'off'
         isolated.h = -3
         square.ending.d7 = 99",
    )
    .unwrap();
    for (name, value) in [
        ("material.pawn", Some(100.0)),
        ("material.knight.ending", Some(340.5)),
        ("material.rook.opening", Some(520.0)),
        ("material.rook.ending", Some(550.0)),
        ("pawn.doubled", None),
        ("pawn.isolated.a", Some(-12.0)),
        ("pawn.isolated.h", Some(-3.0)),
        ("pawn.isolated.b", Some(-14.0)),
        ("pawn.square.ending.d7", Some(99.0)),
        ("pawn.square.opening.d7", Some(24.0)),
    ] {
        assert_eq!(weight(&set, name), value, "{name}");
    }
    let fixed: Vec<_> = set.weights().into_iter().filter(|weight| weight.is_fixed).collect();
    assert_eq!((fixed.len(), fixed[0].name.as_str()), (1, "material.queen"));
}

#[test]
fn a_weights_name_is_its_path() {
    for name in Set::built_in_names() {
        let base = Set::built_in(name).unwrap();
        let weights = base.weights();
        let lines =
            weights.iter().enumerate().map(|(n, weight)| format!("{} = {n}\n", weight.name));
        let set = parse(&format!("extends = '{name}'\n{}", lines.collect::<String>())).unwrap();
        let values: Vec<f64> = set.weights().iter().map(|weight| weight.value).collect();
        assert_eq!(values, (0..weights.len()).map(|n| n as f64).collect::<Vec<_>>());
    }
    assert_eq!(Set::built_in("pst").unwrap().weights().len(), 778);
}

#[test]
fn a_board_is_typed_as_white_sees_it() {
    let zeros = "[0,0,0,0,0,0,0,0],".repeat(7);
    let set = parse(&format!("knight.square = [[0,50,0,0,0,0,0,0], {zeros}]")).unwrap();
    assert_eq!(score(&set, "1N5k/p7/8/8/8/8/8/K7 w - -"), 50);
    assert_eq!(score(&set, "7k/p7/8/8/8/8/8/Kn6 w - -"), -50);
}

#[test]
fn scores_are_centipawns_in_any_unit() {
    let fen = "4k3/p7/8/8/8/8/PP6/4K3 w - -";
    assert_eq!(score(&parse("points_per_pawn = 256\nmaterial.pawn = 256").unwrap(), fen), 100);
    assert_eq!(score(&parse("extends = 'pst'\npoints_per_pawn = 1").unwrap(), fen), 100);
}

#[test]
fn a_written_set_reads_back_the_same() {
    for name in Set::built_in_names() {
        let mut set = Set::built_in(name).unwrap();
        set.set_option("material.pawn.fixed", "true").unwrap();
        set.set_option("null_move", "false").unwrap();
        let values: Vec<f64> =
            set.weights().iter().map(|weight| weight.value + 1.0 / 3.0).collect();
        let set = set.with_weights("a \"quoted\"\nline", &values);
        assert_eq!(parse(&set.to_toml(&[])), Ok(set.clone()));
        let keys = ["sets", "my set.toml"];
        let nested = Source::new("run.toml", &set.to_toml(&keys));
        assert_eq!(Set::parse_each(&nested, keys[0], &|_| unreachable!()).unwrap()[keys[1]], set);
    }
}

#[test]
fn extends_is_relative_to_the_file_and_cannot_circle() {
    let set = load(&[("a/b.toml", "extends = 'c.toml'"), ("a/c.toml", "material.pawn = 7")]);
    assert_eq!(weight(&set.unwrap(), "material.pawn"), Some(7.0));
    let circle = load(&[("a.toml", "extends = 'b.toml'"), ("b.toml", "extends = 'a.toml'")]);
    assert!(circle.unwrap_err().cause().contains("circle"));
}

#[test]
fn a_set_may_extend_an_earlier_one_of_its_file_but_a_built_in_one_comes_first() {
    let text =
        "[sets]\nz.material.pawn = 7\npst.material.pawn = 8\na.extends = 'z'\nb.extends = 'pst'";
    let each =
        |text: &str| Set::parse_each(&Source::new("e.toml", text), "sets", &|_| unreachable!());
    let sets = each(text).unwrap();
    assert_eq!(weight(&sets["a"], "material.pawn"), Some(7.0));
    assert_eq!(sets["b"].weights(), Set::built_in("pst").unwrap().weights());
    assert!(each("[sets]\na.extends = 'z'\nz.material.pawn = 7").is_err());
}

#[test]
fn typographic_punctuation_is_understood() {
    let set = parse("extends\u{a0}= “gnu1987”\npawn.doubled = −15").unwrap();
    assert_eq!(weight(&set, "pawn.doubled"), Some(-15.0));
}

#[test]
fn faults_have_a_place_and_a_cure() {
    for (line, message) in [
        ("materail.pawn = 1", "did you mean `material`?"),
        ("material.knigt = 1", "did you mean `material.knight`?"),
        ("material.knight = { openning = 1, ending = 2 }", "did you mean `opening`?"),
        ("material.knight = { opening = 1 }", "both `opening` and `ending`"),
        ("material.knight = [1, 2]", "give it one number"),
        ("material.knight = '300'", "without quotes"),
        ("material.knight = nan", "not finite"),
        ("material.knight = -inf", "not finite"),
        ("material.knight = 1e9", "overflow"),
        ("material.knight = 99999999999999999999999", "overflow"),
        ("material.knight = 3,5", "decimals as 1.5"),
        ("material = 3", "not a table"),
        ("pawn.isolated = [1, 2, 3]", "8 numbers for files a to h"),
        ("pawn.isolated = []", "has a list of 0"),
        ("pawn.square = [[1, 2, 3, 4]]", "8 rows of 8"),
        ("pawn.square.e9 = 1", "unknown key `e9`"),
        ("search.nul_move = true", "did you mean `null_move`?"),
        ("search.null_move = 2", "true or false"),
        ("search.hash_mb = 0", "use 1 to 4096"),
        ("stage = { nights = 1 }", "`knight`?"),
        ("points_per_pawn = 0", "0.001 to"),
        ("extends = 'gnu1978'", "did you mean `gnu1987`?"),
        ("extends = 'missing.toml'", "no such file"),
        ("format = 99", "newer"),
    ] {
        let fault = parse(&format!("# My set\n{line}\n")).unwrap_err().to_string();
        assert!(fault.starts_with("my.toml:2: ") && fault.contains(message), "{line}: {fault}");
    }
}

#[test]
fn cells_gives_a_table_weights_of_its_own() {
    let count = |text: &str| parse(text).map(|set| set.weights().len());
    assert_eq!(count("knight.square = { weight = 3, cells = 'mirrored' }"), Ok(32));
    assert_eq!(count("knight.safe_moves = { opening = 1, ending = 0, cells = 'each' }"), Ok(18));
    let spread = parse("extends = 'rogers'\nmen.square.cells = 'each'").unwrap();
    assert_eq!(
        [weight(&spread, "men.square.b1"), weight(&spread, "men.square.g1")],
        [Some(1.0); 2]
    );
    assert!(count("knight.safe_moves = { weight = 1, cells = 'mirrored' }").is_err());
}

#[test]
fn no_spelling_of_a_term_drops_a_weight_in_silence() {
    let [first, second] = ["a = -50, weight = -10", "weight = -10, a = -50"]
        .map(|keys| parse(&format!("pawn.isolated = {{ {keys} }}")).unwrap().weights());
    assert_eq!(first, second);
    let base = ("base.toml", "pawn.isolated = { opening = -1, ending = -9 }
        custom.near = { each = 'own.knights', index = 'distance(here, enemy.king)', weight = [1, 2, 3, 4], fixed = true }");
    let heir = |text: &str| load(&[("my.toml", &format!("extends = 'base.toml'\n{text}")), base]);
    assert!(heir("pawn.isolated.weight.a = -5").unwrap_err().cause().contains("is tapered"));
    assert!(heir("custom.naer = 'off'").unwrap_err().cause().contains("naer"));
    let shorter = heir("custom.near.weight = [1, 2]").unwrap().weights();
    assert_eq!(shorter.iter().filter(|it| it.is_fixed).count(), 2);
}

#[test]
fn a_weight_at_the_limit_survives_a_change_of_unit() {
    let base = ("base.toml", "material.queen = 10000");
    let set = load(&[("my.toml", "extends = 'base.toml'\npoints_per_pawn = 7"), base]).unwrap();
    assert_eq!(weight(&parse(&set.to_toml(&[])).unwrap(), "material.queen"), Some(700.0));
}

#[test]
fn curly_quotes_in_a_string_are_not_blamed_for_a_later_fault() {
    let fault = parse("description = \"the “bold” set\"\nmaterial.pawn = 1,5").unwrap_err();
    assert!(fault.to_string().contains("my.toml:2"), "{fault}");
}
