//! One run plays one build of an outside engine.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::Sandbox;

/// Puts a build in `file`, as a linker would. Each search adds its `name` to the file `played`, and
/// the first then runs `meanwhile`.
fn build(sandbox: &Sandbox, file: &str, name: &str, meanwhile: &str) {
    let home = sandbox.path("").display().to_string();
    let searching = format!(
        "    go)\n        echo {name} >>{home}/played\n        (cd {home} && mkdir once 2>/dev/null && {meanwhile})\n"
    );
    let script = include_str!("mock_engine.sh").replace("    go)\n", &searching);
    // Through another process: a file that this one has open may be inherited, and then cannot be run.
    sandbox.write("draft", script);
    std::fs::set_permissions(sandbox.path("draft"), std::fs::Permissions::from_mode(0o755))
        .unwrap();
    assert!(
        sandbox
            .shell(&format!("mkdir -p wd; rm -f {file}; cp draft {file}"))
            .status()
            .unwrap()
            .success()
    );
}

fn builds_that_played(sandbox: &Sandbox) -> Vec<String> {
    let mut names: Vec<String> = sandbox.read("played").lines().map(String::from).collect();
    names.dedup();
    names
}

/// With a build that another replaces during its first search.
fn with_rebuild(how: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    build(&sandbox, "next", "new", "true");
    build(&sandbox, "wd/eng", "old", how);
    sandbox.write("wrapper.sh", "cd wd && exec ./eng\n");
    sandbox
}

const SPSA: &str = "--tune 'Skill, int, 5, 0, 9, 2, 0.1' --book-plies 0 --depth 1 --games 8 --pairs 1 --verify-games 2 --threads 1 --out run";

#[test]
fn a_run_goes_on_with_its_first_build() {
    for (command, how) in [
        ("wd/eng", "mv next wd/eng"),
        ("sh wd/eng", "rm wd/eng"),
        #[cfg(target_os = "linux")]
        ("env -C wd ./eng", "mv next wd/eng"),
    ] {
        let sandbox = with_rebuild(how);
        let (found, warnings) = sandbox.json_and_warnings(&format!("spsa 'uci:{command}' {SPSA}"));
        assert!(found["forfeits"] == 0 && found["verify"]["forfeits"] == 0, "{found}");
        assert_eq!(builds_that_played(&sandbox), ["old"], "{command}");
        assert_eq!(warnings.matches("has changed during the run").count(), 1, "{warnings}");
    }
}

#[test]
fn a_run_stops_if_its_first_build_is_out_of_reach_and_forfeits_nothing() {
    let sandbox = with_rebuild("mv wd/eng saved && mv next wd/eng");
    let line = format!("spsa 'uci:sh wrapper.sh' {SPSA}");
    sandbox.refuses(&line, &["eng has changed during the run"]);
    sandbox.refuses(&line, &["another build"]);
    std::fs::rename(sandbox.path("saved"), sandbox.path("wd/eng")).unwrap();
    assert_eq!(sandbox.json(&line)["forfeits"], 0);
    assert_eq!(builds_that_played(&sandbox), ["old"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_is_not_resumed_or_pooled_with_another_build() {
    for command in ["wd/eng", "env -C wd ./eng", "sh wrapper.sh"] {
        let sandbox = with_rebuild("true");
        let line =
            format!("match 'uci:{command},name=dev' 'uci:next' --book-plies 0 --depth 1 --games 2");
        sandbox.json(&format!("{line} --out first"));
        sandbox.json(&format!("{line} --out first"));
        build(&sandbox, "wd/eng", "newer", "true");
        sandbox.refuses(&format!("{line} --out first"), &["another build"]);
        sandbox.refuses("run first --allow-programs", &["another build"]);
        let again = sandbox.json("reproduce first --allow-programs");
        assert!(again["notes"].to_string().contains("not the build that it was"), "{again}");
        sandbox.json(&format!("{line} --out second"));
        assert!(sandbox.run("elo first second").1.contains("`dev` has another build"), "{command}");
    }
}

/// Takes from a folder of games what release 1 did not write: builds, checksums and the log's stamp.
fn as_release_1_left_it(sandbox: &Sandbox, run: &str) {
    let file = format!("{run}/experiment.toml");
    let mut experiment: toml::Table = sandbox.read(&file).parse().unwrap();
    experiment.retain(|key, _| !["builds", "edition"].contains(&key));
    experiment["signature"] = 2_840_347.into();
    sandbox.write(&file, experiment.to_string());
    std::fs::remove_file(sandbox.path(&format!("{run}/checksums.txt"))).unwrap();
    sandbox.json(&format!("export {run} --to bare.parquet"));
    std::fs::rename(sandbox.path("bare.parquet"), sandbox.path(&format!("{run}/games.parquet")))
        .unwrap();
}

#[test]
fn shards_whose_builds_are_unknown_merge_in_any_order_and_go_on_with_a_warning() {
    let sandbox = with_rebuild("true");
    let opening = |rights| format!("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w {rights} -\n");
    sandbox.write("book.epd", ["K", "Q", "KQ"].map(opening).concat());
    let line = "match uci:wd/eng uci:next --book book.epd --depth 1 --edition 1";
    for (run, shard) in [("old-1", 1), ("old-2", 2), ("new-2", 2)] {
        sandbox.json(&format!("{line} --games 4 --shard {shard}/2 --out {run}"));
    }
    ["old-1", "old-2"].into_iter().for_each(|run| as_release_1_left_it(&sandbox, run));
    for (run, shards) in ["old-1 old-2", "old-1 new-2", "new-2 old-1"].into_iter().enumerate() {
        assert!(sandbox.run(&format!("merge {shards} --out {run}")).1.contains("release 1"));
        let (found, warnings) = sandbox.json_and_warnings(&format!("{line} --games 6 --out {run}"));
        assert_eq!(found["games"], 6);
        assert_eq!(warnings.contains("cannot be fully checked"), run == 0, "{warnings}");
    }
}
