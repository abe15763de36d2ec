//! Sets and protocol commands, mistyped at random.

mod fuzzing;

use std::io::Write;
use std::process::{Command, Stdio};

use counterweight::Set;
use counterweight::chess::{Game, Position};
use counterweight::input::{Diagnostic, Result, Source};
use counterweight::search::{Limits, Searcher};
use fuzzing::{mutants, seeded};
use proptest::prelude::*;

const SET: &str = r#"points_per_pawn = 128
material = { pawn = 100, knight = { opening = 320, ending = 340.5, fixed = true } }
pawn.isolated = [-12, -14, -16, -20]
knight.square = { d5 = 45, cells = "each" }
danger.base = 30
stage = { queen = 4, opening = 24, ending = 2, steps = 24 }
search = { futility_margin = 70, null_move = 0, late_move_percent = 100 }
custom.near = { squares = "own.pawns & around(own.king, 2)", by = "count", weight = [0, 5, 9] }
"#;

const UCI: &str = "setoption name Hash value 1
setoption name UCI_Chess960 value true
position fen rk5r/8/8/8/3Pp3/8/1P6/RK5R b HAha d3 9 25 moves e4d3 b1h1
go wtime 100 btime 100 winc 1 binc 1 movestogo 3 searchmoves d3d2
position startpos moves e2e4
go depth 2 nodes 50 mate 1 movetime 3
";

/// It has no `go`, after which a slip in a limit could make the test wait.
const XBOARD: &str = "protover 2
memory 1
level 40 0:01 0.5
st 1
sd 2
nps 1000
time 10
setboard rk5r/8/8/8/3Pp3/8/1P6/RK5R b HAha d3 9 25
usermove e4d3
O-O
remove
hint
analyze
undo
";

fn parse(text: &str) -> Result<Set> {
    Set::parse(&Source::new("my.toml", text), &|_| Err(Diagnostic::new("no files", "use none")))
}

/// All that the engine says, if it ends well.
fn answer(script: &str) -> Option<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_counterweight"));
    let mut engine =
        command.arg("rogers").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    engine.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = engine.wait_with_output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

proptest! {
    #![proptest_config(seeded(1500))]
    #[test]
    fn a_set_is_refused_by_line_or_plays_and_reads_back(text in mutants(&[SET])) {
        match parse(&text) {
            Ok(set) => {
                prop_assert_eq!(parse(&set.to_toml(&[])), Ok(set.clone()));
                let limits = Limits::default().with_nodes(100);
                let found = Searcher::for_limits(&set, &limits).search(&Game::new(Position::start()), &limits);
                prop_assert!(found.best_move().is_some());
            }
            Err(fault) => prop_assert!(fault.line().is_some(), "{}", fault),
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]
    #[test]
    fn uci_goes_on_after_anything(text in mutants(&[UCI])) {
        let end = "stop\nposition fen 7k/R7/1R6/8/8/8/8/4K3 w - -\ngo depth 2";
        let said = answer(&format!("uci\n{text}\n{end}\n"));
        prop_assert!(said.as_ref().is_some_and(|it| it.ends_with("bestmove b6b8\n")), "{:?}", said);
    }

    #[test]
    fn xboard_goes_on_after_anything(text in mutants(&[XBOARD])) {
        let said = answer(&format!("xboard\nforce\n{text}\nexit\ngo\nforce\nping 7\n"));
        prop_assert!(said.as_ref().is_some_and(|it| it.ends_with("pong 7\n")), "{:?}", said);
    }
}
