//! Scores from outside: each style gives the same fit, and one that is misread stops it with the cure.

use std::fmt::Write;

use serde_json::Value;

use crate::fits::with_games;
use crate::sandbox::{Game, Sandbox, number, our_engine};

const FIT: &str = "fit gnu1987 --only material --label blend --holdout 0 --prior 1";

/// White's scores around a move, and the sign that makes them the mover's.
#[derive(Clone, Copy)]
struct Scores {
    before: i32,
    after: Option<i32>,
    sign: i32,
}

type Style = fn(Scores) -> Option<String>;

fn pawns(centipawns: i32) -> String {
    format!("{:+.2}", f64::from(centipawns) / 100.0)
}

const RUNNER: Style = |it| Some(format!("{}/9 1.2s", pawns(it.sign * it.before)));

/// With no comment on a mate, or on the first move, which not every style can score.
fn write_pgn(sandbox: &Sandbox, games: &[Game], file: &str, style: Style) {
    let mut text = String::new();
    for Game { players: [white, black], fen, moves, scores, result, .. } in games {
        writeln!(text, "[White \"{white}\"]\n[Black \"{black}\"]\n[FEN \"{fen}\"]\n").unwrap();
        let score = |ply: usize| scores.get(ply).copied()?.filter(|it| it.abs() < 9000 && ply > 0);
        for (ply, mv) in moves.iter().enumerate() {
            let sign = if fen.contains(" w ") == (ply % 2 == 0) { 1 } else { -1 };
            let scores = Scores { before: score(ply).unwrap_or(0), after: score(ply + 1), sign };
            let uses_before = style(scores) != style(Scores { before: 12_345, ..scores });
            let comment = style(scores).filter(|_| !uses_before || score(ply).is_some());
            writeln!(text, "{mv} {}", comment.map(|it| format!("{{{it}}}")).unwrap_or_default())
                .unwrap();
        }
        writeln!(text, "{result}\n").unwrap();
    }
    sandbox.write(file, text);
}

fn weights(sandbox: &Sandbox, data: &str) -> Value {
    sandbox.json(&format!("{FIT} --data {data}"))["weights"].take()
}

#[test]
fn every_programs_comments_give_the_same_fit() {
    let sandbox = with_games("gnu1987", 100);
    let games = sandbox.games("games");
    write_pgn(&sandbox, &games, "clean.pgn", RUNNER);
    let clean = weights(&sandbox, "clean.pgn");
    let styles: [(&str, Style); 7] = [
        ("fastchess", |it| Some(format!("{}/9 0.1s, tl=9.5s, n=99", pawns(it.sign * it.before)))),
        ("openbench", |it| Some(format!("{} 9/14 120 5000", pawns(it.sign * it.before)))),
        ("c-chess-cli", |it| Some(format!("{}/9 12ms", it.sign * it.before))),
        ("arena", |it| {
            Some(format!("(e4 e5) {}/9 3", pawns(it.sign * it.before).replace('.', ",")))
        }),
        ("chessgui", |it| Some(format!("(e4) [%eval {},9] [%emt 00:00:01]", it.sign * it.before))),
        ("lichess", |it| Some(format!(" [%eval {}] [%clk 0:01:00] ", pawns(it.after?)))),
        ("tcec", |it| Some(format!("d=9, sd=20, mt=100, wv={}, R50=50,", pawns(it.before)))),
    ];
    for (name, style) in styles {
        write_pgn(&sandbox, &games, name, style);
        let fit = sandbox.json(&format!("{FIT} --data {name}"));
        assert!(fit["weights"] == clean && fit["unscored_comments"] == 0, "{name}: {fit}");
    }
    write_pgn(&sandbox, &games, "odd.pgn", |it| Some(format!("cp {}", it.before)));
    let (fit, warnings) = sandbox.json_and_warnings("fit gnu1987 --only material --data odd.pgn");
    assert!(number(&fit["unscored_comments"]) > 5000.0 && warnings.contains("{cp "), "{warnings}");
}

#[test]
fn misread_comments_stop_a_fit_and_the_named_flag_cures_it() {
    let sandbox = Sandbox::new();
    sandbox.json("match gnu1987@1,nodes=1000 rogers@1,depth=1 --games 200 --out games");
    let games = sandbox.games("games");
    write_pgn(&sandbox, &games, "clean.pgn", RUNNER);
    let clean = weights(&sandbox, "clean.pgn");
    let faults: [(Style, &str, &str); 6] = [
        (|it| Some(format!("{}/9", pawns(it.before))), "point of view", "--scores-for white"),
        (
            |it| Some(format!("[%eval {}]", pawns(it.sign * it.after?))),
            "favour the side that is behind",
            "--scores-for mover",
        ),
        (
            |it| Some(format!("[%eval {}]", pawns(-it.sign * it.after?))),
            "point of view",
            "--scores-for mover",
        ),
        (
            |it| Some(format!("{}.00/9", it.sign * it.before)),
            "far too large",
            "--scores-in centipawns",
        ),
        (|it| Some(format!("[%eval {}]", pawns(it.before))), "a ply", "--scores-at before"),
        (|it| Some(format!("wv={}", pawns(it.after?))), "a ply", "--scores-at after"),
    ];
    for (style, cause, flag) in faults {
        write_pgn(&sandbox, &games, "odd.pgn", style);
        sandbox.refuses(&format!("{FIT} --data odd.pgn"), &["odd.pgn", cause, flag]);
        assert_eq!(weights(&sandbox, &format!("odd.pgn {flag}")), clean, "{flag}");
        let (_, warnings) =
            sandbox.run("fit gnu1987 --only material --data odd.pgn --label result");
        assert!(warnings.contains(cause), "{warnings}");
        assert!(sandbox.json("import odd.pgn")["notes"].to_string().contains(cause));
        assert!(sandbox.run("export odd.pgn --to odd.txt --format bullet").1.contains(cause));
        for cured in [format!("import odd.pgn {flag}"), format!("export odd.pgn --to a.pgn {flag}")]
        {
            assert!(!sandbox.run(&cured).1.contains(cause), "{cured}");
        }
        for kept in ["import odd.pgn".to_owned(), format!("{FIT} --data odd.pgn")] {
            let run = sandbox.json(&format!("{kept} {flag}"))["folder"].to_string();
            assert_eq!(sandbox.json(&format!("reproduce {run}"))["identical"], true);
        }
    }
}

#[test]
fn misread_scores_of_labelled_positions_stop_a_fit_too() {
    let sandbox = with_games("gnu1987", 100);
    sandbox.json("export games --to clean.txt --format bullet");
    let (clean, text) = (weights(&sandbox, "clean.txt"), sandbox.read("clean.txt"));
    let rewrite = |change: &dyn Fn(i32, i32) -> String| {
        let line = |line: &str| {
            let [fen, score, result] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!() };
            let sign = if fen.contains(" w ") { 1 } else { -1 };
            format!("{fen} | {} | [{result}]\n", change(score.parse().unwrap(), sign))
        };
        sandbox.write("odd.txt", text.lines().map(line).collect::<String>());
    };
    rewrite(&|score, _| score.to_string());
    assert_eq!(weights(&sandbox, "odd.txt"), clean);
    rewrite(&|score, sign| (score * sign).to_string());
    sandbox.refuses(&format!("{FIT} --data odd.txt"), &["point of view", "--scores-for mover"]);
    assert_eq!(weights(&sandbox, "odd.txt,scores=mover"), clean);
    rewrite(&|_, _| "0".into());
    sandbox.refuses(&format!("{FIT} --data odd.txt"), &["say nothing", "--label result"]);
    sandbox.json("fit gnu1987 --only material --data odd.txt");
    rewrite(&|score, _| pawns(score));
    sandbox.refuses(&format!("{FIT} --data odd.txt"), &["too small", "--scores-in pawns"]);
    assert_eq!(weights(&sandbox, "odd.txt,unit=pawns"), clean);
}

#[test]
fn an_engine_with_the_wrong_point_of_view_is_named_in_a_match_and_cured_in_a_fit() {
    let (sandbox, engine) = (Sandbox::new(), our_engine("uci", "gnu1987"));
    let play = |suffix: &str, run: &str| {
        sandbox.json_and_warnings(&format!(
            "match '{engine},name=it{suffix}' pst --games 100 --nodes 100 --resign off --draw off --out {run}"
        ))
    };
    assert!(!play("", "sound").1.contains("the scores"));
    // Turning a sound engine's scores round gives those of one that reports for White.
    let (played, warnings) = play(",scores=white", "turned");
    assert!(warnings.contains("scores of it") && warnings.contains("point of view"), "{warnings}");
    assert!(played["notes"].to_string().contains("point of view"), "{played}");
    sandbox.refuses(&format!("{FIT} --data turned"), &["point of view", "--scores-for white"]);
    assert_eq!(weights(&sandbox, "turned --scores-for white"), weights(&sandbox, "sound"));
}

#[test]
fn eval_is_written_in_the_position_that_it_scores() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "1. d4 {+0.10/9} e5 {-0.20/9} 2. Bh6 {+0.30/9} gxh6 {+4.00/9} *");
    let (text, _) = sandbox.run("export a.pgn --to -");
    assert!(text.contains("[StartEval \"0.10\"]\n\n1. d4 {[%eval 0.20]}"), "{text}");
    assert!(text.replace('\n', " ").contains("Bh6 {[%eval -4.00]} 2... gxh6 *"), "{text}");
    sandbox.write("b.pgn", text);
    assert_eq!(sandbox.games("b.pgn")[0].scores, [10, 20, 30, -400].map(Some));
}
