//! Every kind of input, saved and packed in each way that people do, gives the result of the clean file.

use std::io::Write;

use serde_json::Value;

use crate::fits::with_games;
use crate::other_programs::zipped;
use crate::sandbox::Sandbox;

/// From a file's name and text to its bytes.
type Form = (&'static str, fn(&str, &str) -> Vec<u8>);

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().map(|line| change(line) + "\n").collect::<String>().into()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

const OF_ANY_TEXT: [Form; 15] = [
    ("CR LF", |_, text| text.replace('\n', "\r\n").into()),
    ("CR", |_, text| text.replace('\n', "\r").into()),
    ("no last newline", |_, text| text.trim_end().into()),
    ("byte order mark", |_, text| format!("\u{feff}{text}").into()),
    ("UTF-16 LE", |_, text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE", |_, text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |_, text| text.chars().map(|it| u8::try_from(it).unwrap()).collect()),
    ("blank lines around", |_, text| format!("\n\n{text}\n\n").into()),
    ("trailing spaces", |_, text| each_line(text, |line| format!("{line} \t"))),
    ("trailing NUL", |_, text| each_line(text, |line| format!("{line}\0"))),
    ("Ctrl-Z", |_, text| format!("{text}\x1a").into()),
    ("gzip", |_, text| gzipped(text.as_bytes())),
    ("zstd", |_, text| zstd::encode_all(text.as_bytes(), 1).unwrap()),
    ("zip", |name, text| zipped(&[(&format!("folder/{name}"), text.as_bytes())])),
    ("tar.gz", |name, text| {
        let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
        gzipped(&archive.into_inner().unwrap())
    }),
];

const OF_TYPED_TEXT: [Form; 4] = [
    ("indented", |_, text| each_line(text, |line| format!("  {line}"))),
    ("double spaced", |_, text| text.replace('\n', "\n\n").into()),
    ("no-break spaces", |_, text| text.replace(' ', "\u{a0}").into()),
    ("typographic dashes", |_, text| text.replace('-', "–").into()),
];

const OF_TABLES: [Form; 6] = [
    ("tabs", |_, text| text.replace(',', "\t").into()),
    ("decimal commas", |_, text| {
        text.replace(',', ";").replace(".5", ",5").replace(".0", ",0").into()
    }),
    ("quoted cells", |_, text| {
        each_line(text, |line| format!("\"{}\"", line.replace(',', "\",\"")))
    }),
    ("spaces after commas", |_, text| text.replace(',', ", ").into()),
    ("empty columns", |_, text| each_line(text, |line| format!("{line},,"))),
    ("empty rows", |_, text| format!("{text},,,\n,,,\n").into()),
];

/// `command` has `{}` for the file, and `key` is what of its result must not change.
fn check(sandbox: &Sandbox, name: &str, command: &str, key: &str, more: &[&[Form]]) {
    let text = sandbox.read(name);
    let result = |file: &str| -> Value {
        let (mut found, warnings) = sandbox.json_and_warnings(&command.replace("{}", file));
        assert!(!warnings.contains("skipped"), "{file}: {warnings}");
        found[key].take()
    };
    let clean = result(name);
    assert!(!clean.is_null(), "{command} has no {key}");
    for (form, save) in OF_ANY_TEXT.iter().chain(more.iter().copied().flatten()) {
        sandbox.write(&format!("{form}/{name}"), save(name, &text));
        assert_eq!(result(&format!("'{form}/{name}'")), clean, "{name}: {form}");
    }
}

#[test]
fn games_read_the_same_in_every_form() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.pgn",
        "[White \"Réti\"]\n[Black \"B\"]\n[Result \"0-1\"]\n\n\
         1. Nf3 {+0.20/9} d5 {-0.10/9} 2. g3 {-0.05/9} e5 3. Bg2 e4\n4. O-O exf3 0-1\n",
    );
    check(&sandbox, "a.pgn", "import {}", "digest", &[&OF_TYPED_TEXT]);
    sandbox.write("a.chx", "> Réti\n1 e4 e5\n2 Nf3 Nf6\n3 Bc4 Nxe4\n4 O-O 1-0\n");
    check(&sandbox, "a.chx", "import {}", "digest", &[&OF_TYPED_TEXT]);
}

#[test]
fn books_and_suites_read_the_same_in_every_form() {
    let (sandbox, play) = (Sandbox::new(), "selfplay pst --games 2 --nodes 10 --book {}");
    sandbox.write(
        "a.epd",
        "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"Réti\"; hmvc 7;\n\
         r3k3/8/8/8/8/8/5PPP/6K1 b q - am O-O-O; id \"2\";\n",
    );
    check(&sandbox, "a.epd", play, "digest", &[&OF_TYPED_TEXT]);
    check(&sandbox, "a.epd", "suite pst {} --depth 2", "results", &[&OF_TYPED_TEXT]);
    sandbox.write("a.bas", crate::formats::ROGERS);
    check(&sandbox, "a.bas", play, "digest", &[&OF_TYPED_TEXT]);
}

#[test]
fn training_data_reads_the_same_in_every_form() {
    let (sandbox, fit) = (with_games("gnu1987", 12), "--only material --holdout 0 --prior 1");
    for style in ["zurichess", "bullet", "c-chess-cli", "plain", "csv"] {
        sandbox.json(&format!("export games --to {style} --format {style}"));
        let more: &[&[Form]] = &[&OF_TYPED_TEXT, if style == "csv" { &OF_TABLES } else { &[] }];
        check(&sandbox, style, &format!("fit rogers {fit} --data {{}}"), "weights", more);
    }
    let row = |at: i32| {
        format!(
            "{} material.pawn:{} material.rook:{}\n",
            f64::from(at % 3) / 2.0,
            at % 3 - at % 2,
            at % 5 - 2
        )
    };
    sandbox.write("features", (0..300).map(row).collect::<String>());
    check(
        &sandbox,
        "features",
        &format!("fit {fit} --features {{}}"),
        "weights",
        &[&OF_TYPED_TEXT],
    );
}

#[test]
fn settings_read_the_same_in_every_form() {
    let (sandbox, spsa) =
        (Sandbox::new(), "spsa pst --games 16 --nodes 5 --verify-games 2 --parameters {}");
    sandbox.write("set.toml", "# Réti's\nextends = \"rogers\"\n\n[material]\nknight = 333\n");
    check(&sandbox, "set.toml", "eval {} --fen '4k3/8/8/8/8/8/8/N3K3 w - -'", "positions", &[]);
    sandbox.write(
        "play.toml",
        "# Réti's\n[[step]]\nkind = \"selfplay\"\nplayers = [\"pst\"]\ngames = 2\nnodes = 10\n",
    );
    check(&sandbox, "play.toml", "run {}", "steps", &[]);
    sandbox.write("lines.txt", "futility_margin,int,70,10,300,20.5,0.002\n");
    check(&sandbox, "lines.txt", spsa, "parameters", &[&OF_TYPED_TEXT, &OF_TABLES]);
    let json = "{\n\"futility_margin\": {\"value\": 70, \"min_value\": 9, \"max_value\": 99, \"step\": 9}\n}\n";
    sandbox.write("a.json", json);
    check(&sandbox, "a.json", spsa, "parameters", &[]);
}
