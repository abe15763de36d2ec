//! Training data in and out as bulletformat and viriformat.

use serde_json::Value;

use crate::fits::{weight, with_games};
use crate::other_programs::zipped;
use crate::sandbox::{Sandbox, number};

const FIT: &str = "fit rogers --only material --holdout 0 --prior 1";

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    std::fs::read(sandbox.path(name)).unwrap()
}

fn values(fit: &Value) -> Vec<f64> {
    fit["weights"].as_array().unwrap().iter().map(|weight| number(&weight["value"])).collect()
}

#[test]
fn viriformat_gives_the_fit_and_the_games_of_its_run() {
    let sandbox = with_games("gnu1987", 30);
    sandbox.json("selfplay gnu1987 --chess960 --games 6 --nodes 100 --resign off --out frc");
    let of_runs = values(&sandbox.json(&format!("{FIT} --data games frc")));
    for to in ["a.vf", "a.viri.zst", "a.binpack --format viriformat"] {
        assert_eq!(sandbox.json(&format!("export games frc --to {to}"))["games"], 36);
        let file = to.split(' ').next().unwrap();
        assert_eq!(values(&sandbox.json(&format!("{FIT} --data {file}"))), of_runs);
    }
    sandbox.json("import a.binpack --out imported");
    let played =
        |input: &str| sandbox.games(input).into_iter().map(|it| (it.fen, it.scores, it.result));
    assert!(played("imported").eq(played("games frc")));
    sandbox.json("export imported --to again.vf");
    assert!(bytes(&sandbox, "again.vf") == bytes(&sandbox, "a.vf"));
    assert_eq!(sandbox.json("reproduce imported")["identical"], true);
    assert_eq!(sandbox.json("replay a.vf --game 31")["plies"], sandbox.games("frc")[0].moves.len());
    sandbox.json("selfplay pst --games 2 --nodes 10 --book a.vf --book-plies 4");
}

#[test]
fn bulletformat_gives_the_fit_of_its_text_and_converts_both_ways() {
    let sandbox = with_games("gnu1987", 30);
    let count = sandbox.json("export games --to a.txt --format bullet")["positions"].clone();
    sandbox.json("export games --to a.data --format bulletformat");
    let data = bytes(&sandbox, "a.data");
    assert_eq!(count, data.len() / 32);
    sandbox.json("export a.data --to back.txt --format bullet");
    for text in ["a.txt", "back.txt"] {
        assert_eq!(sandbox.json(&format!("export {text} --to b.bullet"))["positions"], count);
        assert!(bytes(&sandbox, "b.bullet") == data, "{text}");
    }
    sandbox.json("export games --to a.bulletformat.xz");
    let [of_text, of_data] =
        ["a.txt", "a.bulletformat.xz"].map(|it| sandbox.json(&format!("{FIT} --data {it}")));
    assert_eq!(of_text["positions"], of_data["positions"]);
    for (a, b) in values(&of_text).into_iter().zip(values(&of_data)) {
        assert!((a - b).abs() < 1.0, "{a} {b}");
    }
    sandbox.refuses("import a.data", &["a.data", "bulletformat", "fit --data"]);
}

#[test]
fn bulletformat_gets_the_intervals_of_its_games() {
    let sandbox = with_games("gnu1987", 400);
    sandbox.json("export games --to a.bullet");
    let fit = "fit gnu1987 --only material --label result --prior 0 --holdout 0 --data";
    let [of_games, of_data] = ["games", "a.bullet"].map(|data| {
        number(&weight(&sandbox.json(&format!("{fit} {data}")), "material.knight")["stderr"])
    });
    assert!((0.6..1.6).contains(&(of_data / of_games)), "{of_data} against {of_games}");
    sandbox.refuses(&format!("{fit} a.bullet --white-advantage"), &["who was White"]);
    sandbox.json("export a.bullet --to a.txt");
    assert!(sandbox.run(&format!("{fit} a.txt")).1.contains("too narrow"));
}

#[test]
fn the_members_of_an_archive_are_joined_byte_for_byte() {
    let sandbox = Sandbox::new();
    // Its bitboard begins with the bytes of a byte order mark.
    sandbox.write("a.txt", "rnbqkbnr/pppppppp/8/8/P7/8/1PPPPPPP/RNBQKBNR w - - 0 1 | 7 | 1.0\n");
    sandbox.json("export a.txt --to a.bullet");
    let data = bytes(&sandbox, "a.bullet");
    assert_eq!(data[..2], [0xff, 0xfe]);
    sandbox.write("both.zip", zipped(&[("1.data", &data), ("2.data", &data)]));
    let text = sandbox.run("export both.zip --to - --format bullet").0;
    assert_eq!(text, sandbox.read("a.txt").repeat(2));
}

#[test]
fn a_damaged_file_is_refused_before_any_game() {
    let sandbox = with_games("gnu1987", 4);
    for name in ["a.bullet", "a.vf", "a.vf.gz"] {
        sandbox.json(&format!("export games --to {name}"));
    }
    let [bullet, viri, packed] = ["a.bullet", "a.vf", "a.vf.gz"].map(|it| bytes(&sandbox, it));
    let noise: Vec<u8> = (0..50_u8).flat_map(|it| *blake3::hash(&[it]).as_bytes()).collect();
    let book: Vec<u8> =
        (1..9_u128).flat_map(|key| (key << 120 | 796 << 48).to_be_bytes()).collect();
    let log = bytes(&sandbox, "games/games.parquet");
    for (name, contents, words) in [
        ("cut.bin", &bullet[..100], &["record 4, at byte 96", "truncated", "first 96 bytes"][..]),
        ("cut.binpack", &viri[..viri.len() - 4], &["viriformat game 4", "truncated"]),
        ("cut.vf.gz", &packed[..packed.len() - 9], &["at byte"]),
        ("cut.data", &bullet[..20], &["after 20 bytes"]),
        ("cut.parquet", &log[..log.len() / 2], &[]),
        ("tail.data", &[&bullet[..64], &noise].concat(), &["record 3, at byte 64"]),
        ("tail.vf", &[&viri[..], &noise].concat(), &["game 5"]),
        ("empty.vf", &[], &["empty"]),
        ("empty.bin", &[], &["empty"]),
        ("noise.bullet", &noise, &["record 1, at byte 0"]),
        ("noise.bin", &noise, &["bulletformat or viriformat"]),
        ("zeros.data", &[0; 64], &["bulletformat or viriformat"]),
        ("book.bin", &book, &["Polyglot", "--book"]),
        ("sf.binpack", &[b"BINP\x40\x06\0\0", &noise[..]].concat(), &["Stockfish", ".plain"]),
        ("marlin.bin", &viri[..32].repeat(3), &["marlinformat"]),
    ] {
        sandbox.write(name, contents);
        for command in ["improve rogers --games 20 --nodes 20 --data", "export --to out.txt"] {
            sandbox.refuses(&format!("{command} {name}"), &[words, &[name]].concat());
        }
    }
    assert!(!sandbox.path("results").exists() && !sandbox.path("out.txt").exists());

    sandbox.write("illegal.vf", [&viri[..36], &viri[32..]].concat());
    sandbox.refuses("import illegal.vf", &["game 1, at byte 0", "illegal", "ply 2"]);
}

#[test]
fn a_truncated_book_is_refused_unless_edition_1_played_from_it() {
    const E4_AT_THE_START: u128 = 0x463b_9618_1691_fc9c << 64 | 796 << 48 | 1 << 32;
    let sandbox = Sandbox::new();
    sandbox.write("cut.bin", &E4_AT_THE_START.to_be_bytes().repeat(2)[..25]);
    let play = "match --games 2 --nodes 20 rogers";
    for rest in ["pst --book cut.bin", "pst,book=cut.bin --book-plies 0"] {
        sandbox.refuses(&format!("{play} {rest}"), &["cut.bin", "truncated", "entry 2"]);
    }
    assert!(!sandbox.path("results").exists());
    assert_eq!(sandbox.json(&format!("{play} pst --book cut.bin --edition 1"))["games"], 2);
}

#[test]
fn what_is_no_training_data_is_left_out_and_counted() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.pgn",
        "1. e4 {book} e5 {book} 2. Nf3 {+0.30/9} Nc6 3. Bb5 {+0.20/9} 1-0\n\n\
         1. d4 {+0.10/9} *\n\n1. c4 c5 0-1\n\n1. b3 {+0.10/9} {Black loses on time} 1-0\n",
    );
    let (wrote, warning) = sandbox.json_and_warnings("export a.pgn --to a.vf");
    let reasons = "1 game with no result, 1 game that ended in a forfeit, 1 game with no scores";
    assert!(wrote["games"] == 1 && warning.contains(reasons), "{warning}");
    assert_eq!(sandbox.games("a.vf")[0].scores, [Some(30), None, Some(20)]);
    let (wrote, warning) = sandbox.json_and_warnings("export a.pgn --to a.bullet");
    assert!(wrote["positions"] == 2 && warning.contains("5 positions with no score"), "{warning}");

    sandbox.write("soft.txt", "4k3/8/8/8/8/8/2P5/4K3 w - - 0 1 | 31 | 0.83\n");
    sandbox.refuses("export soft.txt --to b.bullet", &["not 0, 0.5 or 1"]);
    assert!(sandbox.run("export soft.txt --to - --format ethereal").0.ends_with("[0.83]\n"));
}
