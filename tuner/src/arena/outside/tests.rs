//! Engines whose every line may be garbled.

use counterweight::chess::{Game, Position};
use proptest::prelude::*;

use super::*;
use crate::arena::entrant::{Backend, Entrant};
use crate::arena::limit::Limit;
use crate::testing::{mutants, seeded};

const UCI: &str = "option name Hash type spin default 16 min 1 max 64
option name Style type combo default Solid var Solid var Risky
uciok
readyok
readyok
info depth 3 multipv 1 score cp 25 nodes 900 pv e2e4
info depth 4 score mate 3 nodes 1000
bestmove e2e4 ponder e7e5
";

const XBOARD: &str = r#"feature ping=1 setboard=1 nps=1 memory=1 myname="Mock 1" option="Depth -spin 3 1 9"
feature option="Style -combo *Solid /// Risky" done=1
pong 1
3 25 10 900 e4
4. 100003 12 1000 e4 e5
move e2e4
"#;

/// The move of an engine that says `script` whatever it is asked.
fn first_move(protocol: Protocol, script: &str) -> Result<String> {
    let recite = r#"printf %s "$0"; exec cat >/dev/null"#;
    let arguments = ["-c", recite, script].map(String::from).into();
    let command = Command { protocol, program: "sh".into(), arguments };
    let options = [("Hash", "8"), ("Style", "risky")].map(|it| (it.0.into(), it.1.into())).into();
    let program =
        Engines::default().program(command, &PlayerSpec { options, ..PlayerSpec::default() }, None);
    let limit = Limit::default().or_nodes(1000);
    let entrant = Entrant {
        name: "mock".into(),
        backend: Backend::Program(program),
        limit,
        book: None,
        time_margin: None,
        runner: None,
        health: Arc::default(),
    };
    let mut player = entrant.start_player(Variant::Standard, &Arc::default())?;
    let choice = entrant.analyse(&mut *player, &Game::new(Position::start()))?;
    entrant.observe(&choice);
    Ok(choice.mv.to_string())
}

#[test]
fn the_scripts_are_sound() {
    assert_eq!(first_move(Protocol::Uci, UCI).unwrap(), "e2e4");
    assert_eq!(first_move(Protocol::Xboard, XBOARD).unwrap(), "e2e4");
}

proptest! {
    #![proptest_config(seeded(200))]
    #[test]
    fn a_garbled_engine_forfeits_or_moves_legally(uci in mutants(&[UCI]), xboard in mutants(&[XBOARD])) {
        for mv in [first_move(Protocol::Uci, &uci), first_move(Protocol::Xboard, &xboard)].into_iter().flatten() {
            prop_assert!(Position::start().parse_uci(&mv).is_ok());
        }
    }
}
