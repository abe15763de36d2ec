//! Input past each limit of the manual.

use crate::sandbox::Sandbox;

#[test]
fn what_is_too_large_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("line.epd", "8/".repeat(1 << 20));
    sandbox.write("loop.toml", "extends = \"loop.toml\"");
    sandbox.write("nest.toml", format!("material.pawn = {}", "[".repeat(100_000)));
    sandbox.write(
        "term.toml",
        format!("custom.deep = {{ weight = 1, squares = \"{}all\" }}", "(".repeat(900)),
    );
    sandbox.write("steps.toml", "[[step]]\nkind = \"match\"\n".repeat(1001));
    sandbox.write("wide.txt", (0..30_001).map(|it| format!("1 w{it}x:1\n")).collect::<String>());
    for (line, words) in [
        ("eval pst --positions line.epd", ["line.epd:1", "1 MiB"]),
        ("eval loop.toml", ["loop.toml:1", "32"]),
        ("eval nest.toml", ["nest.toml:1", "recurs"]),
        ("eval term.toml", ["term.toml:1", "32"]),
        ("run steps.toml", ["steps.toml:2001", "1000 steps"]),
        ("fit --features wide.txt", ["30000", "`offset`"]),
        ("selfplay pst,option.hash=5000 --games 1 --nodes 1", ["hash_mb", "4096"]),
        ("perft --depth 1 --threads 1025", ["--threads", "1024"]),
    ] {
        sandbox.refuses(line, &words);
    }
}

#[test]
fn a_game_without_end_is_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "long.pgn",
        format!("[Event \"a\"]\n{}\n[Event \"b\"]\n1. e4 *", "Nf3 Nf6 Ng1 Ng8\n".repeat(5001)),
    );
    let (imported, warnings) = sandbox.json_and_warnings("import long.pgn");
    assert!(imported["games"] == 1 && warnings.contains("20000 plies"), "{warnings}");
}

#[test]
#[cfg(target_os = "linux")]
fn hash_tables_beyond_a_cap_on_memory_are_refused() {
    let line =
        "ulimit -v 3000000; tuner selfplay pst,option.hash=4096 --games 2 --tc 1+0 --threads 2";
    let sandbox = Sandbox::new();
    let output = sandbox.shell(line).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains("hash_mb"), "{message}");
}

#[test]
#[cfg(target_os = "linux")]
fn files_that_would_outgrow_a_cap_on_memory_are_refused_unread() {
    let sandbox = Sandbox::new();
    sandbox.write("wide.toml", format!("a = [\n{}]", "[1],[2],[3]\n,".repeat(1_000_000)));
    std::fs::File::create(sandbox.path("huge.bin")).unwrap().set_len(1 << 30 | 16).unwrap();
    for (line, words) in [
        ("eval wide.toml", "wide.toml may need"),
        ("selfplay pst --games 2 --nodes 1 --book huge.bin --threads 1", "limit of 1 GiB"),
    ] {
        let output = sandbox.shell(&format!("ulimit -v 1000000; tuner {line}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(words), "{message}");
    }
}
