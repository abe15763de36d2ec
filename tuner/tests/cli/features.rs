//! Another engine's evaluation: its scale, its curve, the check of its sums, and the way back.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::fits::weight;
use crate::sandbox::{Sandbox, number, printed_by};

const DECLARATIONS: &str = "\
curve safety -x * max(0, x) / 720; -max(0, x) / 20
weight Pawn 80 140
weight Space 60 -30
weight Moves[0][0] -40 -50
weight Moves[0][1] 10 20
weight Moves[1][1] 30 70
weight Check 110 900 in safety
weight Attacked 70 300 fixed in safety
";
const SOURCE: &str = "\
// In centipawns.
const int Pawn     = S( 80,140);
const int Attacked = S(  1,  1);
const int Moves[2][2] = {
    { S(-40,-50), S( 10, 20) }, // Knight
    { S(  5,  5), S( 30, 70) }
};
";
const TEMPO: i32 = 15;

/// A position as an engine with those weights sees it, in integers.
struct Position {
    result: u8,
    /// Out of 256, and out of 128.
    phase: i32,
    scale: i32,
    /// 1 if White is to move, and otherwise -1.
    mover: i32,
    features: String,
    eval: i32,
}

impl Position {
    fn random(random: &mut ChaCha8Rng) -> Self {
        let mut below = |span: u32| (random.next_u32() % span) as i32;
        let (pawns, quarters) = (below(7) - 3, below(17) - 8);
        let mut features = format!("Pawn:{pawns} Space:{}", f64::from(quarters) / 4.0);
        let (mut mg, mut eg) = (80 * pawns + 60 * quarters / 4, 140 * pawns - 30 * quarters / 4);
        for (cell, opening, ending) in
            [("[0][0]", -40, -50), ("[0][1]", 10, 20), ("[1][1]", 30, 70)]
        {
            let count = if below(3) == 0 { 2 * below(2) - 1 } else { 0 };
            features += &format!(" Moves{cell}:{count}");
            (mg, eg) = (mg + count * opening, eg + count * ending);
        }
        for (side, sign) in [("white", 1), ("black", -1)] {
            let checks = below(4);
            features += &format!(" Check@{side}:{checks} Attacked@{side}:1");
            mg -= sign * (70 + 110 * checks).pow(2) / 720;
            eg -= sign * (300 + 900 * checks) / 20;
        }
        let (phase, scale, mover) = (below(257), 32 + below(97), 2 * below(2) - 1);
        let eval = (mg * (256 - phase) + eg * phase * scale / 128) / 256 + mover * TEMPO;
        let chance = 1.0 / (1.0 + (-0.006 * f64::from(eval)).exp());
        let result = u8::from(f64::from(below(1 << 20)) < chance * f64::from(1 << 20));
        Self { result, phase, scale, mover, features, eval }
    }

    fn line(&self) -> String {
        let Self { result, features, eval, .. } = self;
        let [phase, scale] = [f64::from(self.phase) / 256.0, f64::from(self.scale) / 128.0];
        let offset = self.mover * TEMPO;
        format!("{result} phase={phase:.3} scale={scale:.3} offset={offset} eval={eval} {features}")
    }
}

/// A file of `count` positions, each of which has gone through `mistake`.
fn file(count: usize, mistake: impl Fn(&mut Position)) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let line = |game: usize| {
        let mut position = Position::random(&mut random);
        mistake(&mut position);
        format!("{} game={game}\n", position.line())
    };
    DECLARATIONS.to_owned() + &(0..count).map(line).collect::<String>()
}

fn with_fit(positions: usize, flags: &str) -> (Sandbox, serde_json::Value) {
    let sandbox = Sandbox::new();
    sandbox.write("rows.txt", file(positions, |_| {}));
    let fit = sandbox.json(&format!("fit --features rows.txt --out fit {flags}"));
    (sandbox, fit)
}

#[test]
fn an_evaluation_with_a_scale_and_a_curve_comes_back_from_nothing() {
    let (sandbox, fit) = with_fit(40_000, "--from-nothing --scale 0.006");
    assert!(fit["converged"] == true && fit["evals_checked"] == 40_000, "{fit}");
    for (name, truth, widest) in [
        ("Pawn.ending", 140.0, 5.0),
        ("Space.opening", 60.0, 5.0),
        ("Moves[1].ending.1", 70.0, 15.0),
        ("Check.opening", 110.0, 5.0),
        ("Check.ending", 900.0, 150.0),
    ] {
        let [value, stderr] = ["value", "stderr"].map(|key| number(&weight(&fit, name)[key]));
        assert!((value - truth).abs() < 3.0 * stderr && stderr < widest, "{name} {value} {stderr}");
    }
    assert_eq!(sandbox.json("reproduce fit --threads 1")["identical"], true);
    let (printed, _) = sandbox.run("fit --features rows.txt --share 0.1");
    assert!(printed.contains("the features add up to eval="), "{printed}");
}

#[test]
fn features_that_do_not_add_up_are_refused_with_the_likely_cause() {
    let sandbox = Sandbox::new();
    let good = file(300, |_| {});
    for (text, cause) in [
        (file(300, |it| it.eval *= it.mover), "side to move"),
        (file(300, |it| it.mover = 0), "about 15 points"),
        (file(300, |it| it.phase = 256 - it.phase), "reversed"),
        (file(300, |it| it.eval = it.eval * 100 / 208), "0.48 times"),
        (good.replace("[1][1] 30 70", "[1][1] 70 130"), "`Moves[1][1]`"),
        (good.replace("scale=", "game="), "scale="),
        (good.replace(DECLARATIONS, ""), "--from-nothing"),
    ] {
        sandbox.write("rows.txt", text);
        sandbox.refuses("fit --features rows.txt", &["rows.txt:", "add up to", cause]);
    }
    sandbox.write("rows.txt", good + "\n1 phase=0 eval=90 Pawn:1 game=300\n");
    sandbox.refuses("fit --features rows.txt", &["rows.txt:310", "80.0", "eval=90"]);
}

#[test]
fn faults_in_scales_and_curves_are_named() {
    let sandbox = Sandbox::new();
    for (line, words) in [
        ("1 phase=0 Check:1", "`Check@white:COUNT`"),
        ("1 phase=0 Pawn@white:1", "belongs to no curve"),
        ("1 phase=0 Pawn:inf", "no count"),
        ("1 phase=0 scale=64", "divide by"),
        ("1 scale=0.5", "no phase"),
        ("weight Check 110 900", "declared twice"),
        ("weight Pawn 80 140 in safety", "declared twice"),
        ("weight Storm 1 in danger", "`curve danger FORMULA`"),
        ("curve safety x", "declared twice"),
        ("curve danger x *", "ends too soon"),
    ] {
        sandbox.write("rows.txt", format!("{DECLARATIONS}{line}\n"));
        sandbox.refuses("fit --features rows.txt", &["rows.txt:9", words]);
    }
    sandbox.write("rows.txt", "curve danger x\n1 a:1\n");
    sandbox.refuses("fit --features rows.txt", &["rows.txt", "`in danger`"]);
}

#[test]
fn arrays_are_chosen_by_their_authors_names() {
    for (flags, count) in
        [("--only {Moves,Pawn}", 8), ("--only Moves[0]", 4), ("--only Moves --fix Moves[0][1]", 4)]
    {
        let (_, fit) = with_fit(300, flags);
        assert_eq!(fit["weights"].as_array().unwrap().len(), count, "{flags}");
    }
}

#[test]
#[cfg(unix)]
fn exported_pairs_compile_and_hold_the_fit() {
    let (sandbox, fit) = with_fit(2000, "");
    sandbox.json("export fit --to weights.h");
    sandbox.json("export fit --to weights.rs");
    let [opening, ending] = ["Moves[1].opening.1", "Moves[1].ending.1"]
        .map(|name| number(&weight(&fit, name)["value"]).round());
    let main = format!("int main(void) {{ return Moves[1][1] != S({opening}, {ending}); }}");
    sandbox.write("main.c", format!("#include \"weights.h\"\n{main}\n"));
    printed_by(
        &mut sandbox.shell(
            "cc main.c -o main && ./main && rustc --crate-type=lib --emit=metadata weights.rs",
        ),
    );
    assert!(sandbox.read("weights.rs").contains("pub const Attacked: S = S(70, 300);"));
}

#[test]
fn edition_1_keeps_an_array_for_each_phase() {
    let (sandbox, _) = with_fit(300, "--edition 1");
    sandbox.json("export fit --to weights.h");
    assert!(sandbox.read("weights.h").contains("static const double ATTACKED_ENDING = 300.0;"));
    sandbox.copy_from_release_1("runs/features", "old");
    sandbox.json("export old/weights.toml --to weights.h");
    assert!(sandbox.read("weights.h").contains("static const double PAWN = 43.91;"));
}

#[test]
fn a_template_gets_the_fitted_numbers_and_nothing_else() {
    let (sandbox, fit) = with_fit(2000, "--from-nothing");
    let pair = |table: &str, cell: &str| {
        let value = |phase| number(&weight(&fit, &format!("{table}.{phase}{cell}"))["value"]);
        format!("S({:3},{:3})", value("opening").round() + 0.0, value("ending").round() + 0.0)
    };
    let expected = SOURCE
        .replace("S( 80,140)", &pair("Pawn", ""))
        .replace("S(-40,-50)", &pair("Moves[0]", ".0"))
        .replace("S( 10, 20)", &pair("Moves[0]", ".1"))
        .replace("S( 30, 70)", &pair("Moves[1]", ".1"));
    let latin_1 = b"// Sj\xf6berg\r\n";
    sandbox.write("eval.cpp", [latin_1, SOURCE.as_bytes()].concat());
    let (written, warnings) =
        sandbox.json_and_warnings("export fit --to eval.cpp --template eval.cpp");
    let source = std::fs::read(sandbox.path("eval.cpp")).unwrap();
    assert_eq!(str::from_utf8(source.strip_prefix(latin_1).unwrap()), Ok(&expected[..]));
    assert!(written["weights"] == 8 && warnings.contains("Space, Check"), "{warnings}");
    sandbox.refuses("export fit --to new.c --template rows.txt", &["no weight could be placed"]);
    sandbox.refuses("export gnu1987 --to new.c --template eval.cpp", &["no fit of features"]);
}

#[test]
#[ignore = "needs pyarrow"]
fn a_parquet_table_gives_the_fit_of_its_text() {
    let (sandbox, text) = with_fit(2000, "");
    sandbox.write("weights.txt", DECLARATIONS);
    let script = "import pyarrow as pa, pyarrow.parquet as pq
def row(result, *words):
    counts = dict(word.split(':') for word in words if ':' in word)
    fields = dict(word.split('=') for word in words if '=' in word)
    return {'result': float(result), 'names': list(counts), 'counts': [float(it) for it in counts.values()],
            **{key: it if key == 'game' else float(it) for key, it in fields.items()}}
rows = [row(*line.split()) for line in open('rows.txt') if line[0].isdigit()]
pq.write_table(pa.Table.from_pylist(rows), 'rows.parquet')
rows[6]['eval'] += 50
pq.write_table(pa.Table.from_pylist(rows), 'wrong.parquet')";
    sandbox.write("convert.py", script);
    printed_by(&mut sandbox.shell("python3 convert.py"));
    let table = sandbox.json("fit --features weights.txt rows.parquet");
    assert!(table["weights"] == text["weights"] && table["evals_checked"] == 2000, "{table}");
    sandbox.refuses("fit --features weights.txt wrong.parquet", &["wrong.parquet:7", "add up to"]);
}

/// Rows in which a pawn is worth 100, and `more` gives further features with their worth.
fn rows(count: usize, mut more: impl FnMut(usize, &mut ChaCha8Rng) -> (String, f64)) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let row = |number| {
        let pawns = f64::from(random.next_u32() % 5) - 2.0;
        let (features, worth) = more(number, &mut random);
        let chance = 1.0 / (1.0 + (-0.005 * (100.0 * pawns + worth)).exp());
        let wins = f64::from(random.next_u32()) < chance * f64::from(u32::MAX);
        format!("{} material.pawn:{pawns} {features}\n", u8::from(wins))
    };
    (0..count).map(row).collect()
}

#[test]
fn weights_may_be_of_any_size() {
    let sandbox = Sandbox::new();
    let rows = rows(5000, |_, random| {
        let [small, large] = [(); 2].map(|()| f64::from(random.next_u32() % 61) - 30.0);
        (format!("small:{} large:{}", small / 1e4, large * 1e3), 3.0 * small + 4.0 * large)
    });
    sandbox.write(
        "rows.txt",
        format!("weight material.pawn 100\nweight small 0\nweight large 0\n{rows}"),
    );
    let fit = sandbox.json("fit --features rows.txt --prior 0");
    for (name, truth) in [("small", 30_000.0), ("large", 0.004)] {
        assert!((number(&weight(&fit, name)["value"]) / truth - 1.0).abs() < 0.4, "{fit}");
    }
}

/// A fit without a prior, in which every `step`th row from the `first` has `count` of one of 100
/// worthless features.
fn fit_of_rare_features(first: usize, step: usize, count: i32) -> Vec<serde_json::Value> {
    let sandbox = Sandbox::new();
    let rows = rows(320_000, |number, random| {
        let (name, sign) = (random.next_u32() % 100, [1, -1][random.next_u32() as usize % 2]);
        let is_shown = number >= first && number % step == 0;
        (if is_shown { format!("rare{name}x:{}", sign * count) } else { String::new() }, 0.0)
    });
    let rare: String = (0..100).map(|it| format!("weight rare{it}x 0\n")).collect();
    sandbox.write("rows.txt", format!("weight material.pawn 100\n{rare}{rows}"));
    let fit = sandbox.json("fit --features rows.txt --prior 0 --holdout 0");
    (0..100).map(|it| weight(&fit, &format!("rare{it}x")).clone()).collect()
}

#[test]
fn without_a_prior_a_weight_that_is_rare_or_comes_late_in_much_data_does_not_run_off() {
    for first in [0, 50_000] {
        for weight in fit_of_rare_features(first, 80, 1) {
            assert!(number(&weight["value"]).abs() < 400.0, "{weight}");
        }
    }
}

#[test]
fn large_counts_of_a_rare_feature_divide_its_error() {
    let [ones, forties] = [1, 40].map(|count| fit_of_rare_features(0, 40, count));
    for (one, forty) in ones.iter().zip(&forties) {
        let ratio = number(&one["stderr"]) / number(&forty["stderr"]);
        assert!((30.0..50.0).contains(&ratio), "{one} {forty}");
    }
}

#[test]
fn comments_name_no_weights_and_json_keeps_the_indices() {
    let sandbox = Sandbox::new();
    let rows =
        rows(500, |number, _| (format!("moves[{}]:1 # source: phase=early", number % 2 * 3), 0.0));
    sandbox.write("rows.txt", rows);
    sandbox.json("fit --features rows.txt --out run");
    sandbox.json("export run --to weights.json");
    let arrays: serde_json::Value = serde_json::from_str(&sandbox.read("weights.json")).unwrap();
    assert!(
        arrays["moves"].as_array().unwrap().len() == 4 && arrays["source"].is_null(),
        "{arrays}"
    );
    sandbox.refuses("fit --features rows.txt --mirror moves", &["no cells that mirror"]);
}
