//! Adjudication by tablebases.

use crate::sandbox::{Sandbox, reference};

const MATCH: &str = "match pst rogers --games 2 --nodes 20";

/// The five tables of three pieces, as far as their first bytes and their length go.
fn with_empty_tables() -> Sandbox {
    let sandbox = Sandbox::new();
    let table = [&[0x71, 0xe8, 0x23, 0x5d][..], &[0; 76]].concat();
    "QRBNP".chars().for_each(|piece| sandbox.write(&format!("tb/K{piece}vK.rtbw"), &table));
    sandbox
}

#[test]
fn a_missing_or_damaged_table_is_named_before_any_game() {
    let sandbox = with_empty_tables();
    sandbox.refuses(&format!("{MATCH} --syzygy nowhere"), &["nowhere"]);
    sandbox.refuses(&format!("{MATCH} --syzygy ."), &["no Syzygy table"]);
    sandbox.refuses(
        &format!("{MATCH} --syzygy tb --syzygy-pieces 4"),
        &["KQvKQ.rtbw", "--syzygy-pieces 3"],
    );
    sandbox.refuses(&format!("{MATCH} --syzygy tb --syzygy-pieces 9"), &["3 to 7"]);
    std::fs::remove_file(sandbox.path("tb/KRvK.rtbw")).unwrap();
    sandbox.refuses(&format!("{MATCH} --syzygy tb"), &["lack KRvK.rtbw"]);
    sandbox.write("tb/KRvK.rtbw", [0x71, 0xe8, 0x23, 0x5d, 0]);
    sandbox.refuses(&format!("{MATCH} --syzygy tb"), &["KRvK.rtbw is cut short"]);
    assert!(!sandbox.path("results").exists());
}

#[test]
#[ignore = "needs the public test data, and python-chess"]
fn every_verdict_is_that_of_python_chess() {
    let (sandbox, tables) = (Sandbox::new(), reference("corpus/syzygy"));
    sandbox.write("book.epd", sandbox.python("probe_syzygy.py", &[&tables]));
    let line = format!("selfplay pst --games 3000 --nodes 9 --book book.epd --syzygy {tables}");
    let played = sandbox.json(&format!("{line} --out run"));
    let games = sandbox.games("run");
    assert!(games.len() > 1500 && played["terminations"]["tablebase"] == games.len(), "{played}");
    let book = sandbox.read("book.epd");
    for game in games {
        let placement = game.fen.split(' ').take(4).collect::<Vec<_>>().join(" ");
        assert!(book.contains(&format!("{placement} c9 \"{}\";", game.result)), "{game:?}");
    }
    let wins = sandbox.json(&format!("{line} --syzygy-only wins --max-moves 1 --resign off"));
    assert!(wins["white_wins"].as_u64() >= played["white_wins"].as_u64());
    assert!(wins["terminations"]["move cap"].as_u64() > Some(100), "{wins}");
}

#[test]
#[ignore = "needs the public test data"]
fn a_run_goes_on_with_its_tables_in_another_folder() {
    let (sandbox, tables) = (Sandbox::new(), reference("corpus/syzygy"));
    sandbox.copy(tables.as_ref(), "moved");
    let line = "selfplay gnu1987 --nodes 100 --resign off --draw off";
    sandbox.run(&format!("{line} --games 20 --syzygy {tables} --out run"));
    let resumed = sandbox.json(&format!("{line} --games 60 --syzygy moved --out run"));
    let whole = sandbox.json(&format!("{line} --games 60 --syzygy {tables}"));
    assert!(
        resumed["digest"] == whole["digest"]
            && whole["terminations"]["tablebase"].as_u64() > Some(0)
    );
    assert_eq!(sandbox.json("reproduce run")["exact"], true);
    sandbox.refuses(
        &format!("{line} --games 60 --syzygy moved --syzygy-pieces 3 --out run"),
        &["syzygy_pieces"],
    );
}
