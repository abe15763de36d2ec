//! `play` and `replay`, with what a person would type.

use crate::sandbox::Sandbox;

#[test]
fn a_person_moves_takes_back_asks_saves_and_loads() {
    let sandbox = Sandbox::new();
    let said = sandbox.typing(
        "play rogers --depth 2",
        "Ke2\nE2E4\nundo\nnf3\nhint\nwhy\ndraw\nsave my game.pgn\n",
    );
    for words in
        ["Illegal move", "own pawn on e2", "rogers plays 1... ", "Hint: ", "men.square", "declines"]
    {
        assert!(said.contains(words), "{words}: {said}");
    }
    assert!(sandbox.typing("play rogers --depth 1", "save my game.pgn\n").contains("exists"));
    let loaded = sandbox.typing("play rogers --depth 2 --json", "load my game.pgn\nresign\n");
    assert!(
        loaded.contains("\"moves\": \"g1f3 ") && loaded.contains("\"result\": \"0-1\""),
        "{loaded}"
    );
}

#[test]
fn a_lost_engine_takes_a_draw_or_resigns() {
    let (sandbox, play) =
        (Sandbox::new(), "play chessmate --depth 2 --fen '4k3/pppp4/8/8/8/8/8/QQ2K3 w - -'");
    assert!(sandbox.typing(play, "draw\n").contains("1/2-1/2 by agreement"));
    assert!(sandbox.typing(play, "Kf1\nKg1\nKh1\n").contains("1-0 by resignation"));
}

#[test]
fn replay_steps_both_ways_with_each_players_evaluation() {
    let sandbox = Sandbox::new();
    sandbox.json("match rogers chessmate --games 2 --depth 1 --out run");
    let said = sandbox.typing("replay run --game 1", "n\nn\np\ne\nq\nn\n");
    let plies: Vec<&str> =
        said.lines().filter_map(|line| line.strip_prefix("Ply ")?.split(' ').next()).collect();
    assert!(plies.len() == 5 && plies[..4] == ["0", "1", "2", "1"], "{said}");
    assert!(
        ["chessmate - rogers", "men.square", "pawn.unmoved", "scored"]
            .iter()
            .all(|word| said.contains(word)),
        "{said}"
    );
}
