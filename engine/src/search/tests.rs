use proptest::prelude::*;

use super::picker::{OrderingHints, Picker};
use super::*;
use crate::board::{Board, BoardMove};
use crate::chess::{BitBoard, Position};
use crate::cpu::Baseline;
use crate::testing::{games, positions, seeded};

fn gnu1987() -> Set {
    Set::built_in("gnu1987").unwrap()
}

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(fen.parse().unwrap());
    moves.split_whitespace().for_each(|mv| game.play(game.position().parse_uci(mv).unwrap()));
    game
}

fn to_depth(game: &Game, depth: u32) -> Finding {
    Searcher::new(&gnu1987()).search(game, &Limits::default().with_depth(depth))
}

fn timeless(found: Finding) -> Finding {
    Finding { elapsed: Duration::ZERO, ..found }
}

fn hints_for(board: &Board, killer: BoardMove) -> OrderingHints {
    let context = history::Context { last: [BoardMove::NONE; 2], pawns: BitBoard::EMPTY };
    let threats = threats::Threats::against_mover(board);
    OrderingHints { context, threats, ranks_by_threats: true, killer }
}

/// Every move to a fixed depth, with no cleverness at all.
fn minimax(evaluator: &mut Evaluator, position: &Position, depth: u32, ply: usize) -> Score {
    if !position.has_legal_move() {
        return tree::without_moves(&position.into(), ply);
    }
    if ply > 0 && (position.has_insufficient_material() || position.halfmove_clock() >= 100) {
        return Score::ZERO;
    }
    if depth == 0 {
        return evaluator.evaluate(position).relative_to(position.side_to_move());
    }
    let moves = position.legal_moves().into_iter();
    moves.map(|mv| -minimax(evaluator, &position.after(mv), depth - 1, ply + 1)).max().unwrap()
}

#[test]
fn mates_have_their_distance_for_both_sides() {
    let ladder = "7k/8/8/8/8/8/R7/1R2K3 w - -";
    assert_eq!(to_depth(&game(ladder, ""), 8).score.mate_in(), Some(2));
    assert_eq!(to_depth(&game(ladder, "a2a7"), 8).score.mate_in(), Some(-1));
    let mated = to_depth(&game(ladder, "a2a7 h8g8 b1b8"), 8);
    assert_eq!((mated.best_move(), mated.score.mate_in()), (None, Some(0)));
}

#[test]
fn a_lost_side_takes_the_third_repetition() {
    let shuffled = game("1q2k3/8/8/8/8/8/r7/4K1N1 b - -", "b8a8 g1f3 a8b8 f3g1 b8a8 g1f3 a8b8");
    let found = to_depth(&shuffled, 6);
    assert_eq!((found.line[0].to_string().as_str(), found.score), ("f3g1", Score::ZERO));
}

#[test]
fn mate_outranks_the_fifty_move_rule() {
    assert_eq!(
        to_depth(&game("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", ""), 4).score.mate_in(),
        Some(1)
    );
    assert_eq!(to_depth(&game("8/8/4k3/8/8/8/8/R3K3 w - - 99 80", ""), 4).score, Score::ZERO);
}

#[test]
fn a_board_full_of_queens_still_gets_a_move() {
    let crowded = game("6qk/5qqq/qqqqqq2/qqqq4/4QQQQ/2QQQQQQ/QQQ5/KQ6 w - -", "");
    let found = Searcher::new(&gnu1987()).search(&crowded, &Limits::default().with_nodes(1000));
    assert!(found.best_move().is_some() && found.nodes < 20_000_000, "{found:?}");
}

#[test]
fn soft_nodes_are_spent_unevenly_and_come_to_their_average() {
    let limits = Limits { soft_nodes: Some(2000), ..Limits::default() };
    let mut searcher = Searcher::for_limits(&gnu1987(), &limits);
    let mut spending = || {
        let mut game = Game::new(Position::start());
        searcher.new_game();
        let spend = |_| {
            let found = searcher.search(&game, &limits);
            game.play(found.best_move().unwrap());
            found.nodes
        };
        (0..60).map(spend).collect::<Vec<u64>>()
    };
    let spent = spending();
    assert!((1800..2200).contains(&(spent.iter().sum::<u64>() / 60)), "{spent:?}");
    assert!(spent.iter().any(|&it| it < 1500) && spent.iter().any(|&it| it > 3000), "{spent:?}");
    assert_eq!(spending(), spent);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_picker_hands_out_each_legal_move_once(position in positions(), other in positions()) {
        let (mut legal, history) = (position.legal_moves(), history::History::new(&gnu1987().search));
        legal.sort_by_key(ToString::to_string);
        let board = Board::from(&position);
        let board_move = |position: &Position, mv: Option<&Move>| mv.map_or(BoardMove::NONE, |&mv| BoardMove::of(&Board::from(position), mv));
        let hints = [BoardMove::NONE, board_move(&position, legal.last()), board_move(&position, legal.first()), board_move(&other, other.legal_moves().last())];
        for (hash_move, killer) in hints.into_iter().flat_map(|first| hints.map(|second| (first, second))) {
            let killer = if killer.is_noisy() { BoardMove::NONE } else { killer };
            let hints = hints_for(&board, killer);
            let mut picker = Picker::of_all(BoardMove::unpack(&board, hash_move.packed()), &hints);
            let mut picked: Vec<Move> = std::iter::from_fn(|| picker.next(Baseline, &board, &history)).map(BoardMove::into_move).collect();
            picked.sort_by_key(ToString::to_string);
            prop_assert_eq!(&picked, &legal);
        }
    }

    #[test]
    fn skipping_quiet_moves_at_any_point_leaves_the_safe_checks(position in positions()) {
        let (board, history) = (Board::from(&position), history::History::new(&gnu1987().search));
        let (hints, checks) = (hints_for(&board, BoardMove::NONE), threats::Checks::of(&board));
        let left_after = |taken: usize, skips: bool| {
            let mut picker = Picker::of_all(BoardMove::NONE, &hints);
            (0..taken).for_each(|_| _ = picker.next(Baseline, &board, &history));
            if skips {
                picker.skip_quiets_but_checks(&board);
            }
            let mut left: Vec<_> = std::iter::from_fn(|| picker.next(Baseline, &board, &history)).collect();
            left.sort_by_key(|mv| mv.packed());
            left
        };
        for taken in 1..=position.legal_moves().len() {
            let (found, mut expected) = (left_after(taken, true), left_after(taken, false));
            expected.retain(|&mv| mv.is_noisy() || checks.is_safe_check(&board, mv));
            prop_assert!(found == expected, "after {} moves", taken);
            prop_assert!(found.iter().all(|mv| mv.is_noisy() || position.after(mv.into_move()).in_check()));
        }
    }

    #[test]
    fn the_plain_search_is_minimax(position in positions()) {
        let mut set = gnu1987();
        (set.search.plain, set.search.quiescence) = (true, false);
        let found = Searcher::new(&set).search(&Game::new(position.clone()), &Limits::default().with_depth(3));
        prop_assert_eq!(found.score, minimax(&mut Evaluator::new(&set), &position, 3, 0));
    }

    #[test]
    fn a_new_game_forgets_all_and_every_cpu_agrees(earlier in games(), game in games()) {
        let limits = Limits::default().with_nodes(3000);
        let mut used = Searcher::for_limits(&gnu1987(), &limits);
        used.search(&earlier, &limits);
        used.search(&game, &limits);
        used.new_game();
        let mut fresh = Searcher::for_limits(&gnu1987(), &limits);
        let stop = AtomicBool::new(false);
        let root = Board::from(game.position()).keyed();
        fresh.prepare(&game, &root);
        let budget = budget::Budget::new(&limits, game.position(), &fresh, &stop);
        let expected = tree::Tree::new(Baseline, &mut fresh, budget).iterative_deepening(&root, &mut |_| {});
        prop_assert_eq!(timeless(used.search(&game, &limits)), timeless(expected));
    }

    #[test]
    fn the_line_is_legal_and_the_node_limit_holds(game in games(), nodes in 1..5000_u64) {
        let limits = Limits::default().with_nodes(nodes);
        let found = Searcher::for_limits(&gnu1987(), &limits).search(&game, &limits);
        prop_assert!(found.nodes <= nodes || found.depth == 1);
        prop_assert!(!found.line.is_empty());
        let mut position = game.position().clone();
        for mv in found.line {
            prop_assert!(position.is_legal(mv));
            position = position.after(mv);
        }
    }
}

#[test]
fn a_check_in_quiescence_search_gets_its_best_answer() {
    let game = Game::new(
        "r1b1k2r/pppp1ppp/2n2n2/2q1p3/2B1P3/3P1N2/PPP2PPP/R1BQK2R b KQkq -".parse().unwrap(),
    );
    let set = Set::built_in("rival").unwrap();
    let found = Searcher::new(&set).search(&game, &Limits::default().with_depth(1));
    assert!(found.score.raw().abs() < 100, "{found:?}");
}
