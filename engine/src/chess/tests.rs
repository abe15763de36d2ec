use proptest::prelude::*;

use super::*;
use crate::testing::{mutants, positions, seeded};

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn ending(fen: &str, moves: &str) -> Option<Ending> {
    let mut game = Game::new(position(fen));
    for mv in moves.split_whitespace() {
        assert_eq!(game.ending(), None, "before {mv}");
        game.play(game.position().parse_uci(mv).unwrap());
    }
    game.ending()
}

#[test]
fn perft_has_the_known_counts() {
    assert_eq!([0, 1, 4].map(|depth| perft(&Position::start(), depth)), [1, 20, 197_281]);
}

#[test]
fn fens_are_read_as_people_write_them() {
    for (typed, clean) in [
        ("4k3/8/8/8/8/8/8/4K2R w K -", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("  4k3/8/8/8/8/8/8/4K2R \tW\u{a0}H – 3  0 ", "4k3/8/8/8/8/8/8/4K2R w K - 3 1"),
        ("4k3/8/8/8/8/8/8/4K2R b - - 137 200", "4k3/8/8/8/8/8/8/4K2R b - - 137 200"),
        ("rk5r/8/8/8/8/8/8/RK2R2R w EAkq - 0 1", "rk5r/8/8/8/8/8/8/RK2R2R w EQkq - 0 1"),
        (
            "4k3/8/8/8/8/8/8/4K2R w - - id \"hmvc 1\"; hmvc 96; fmvn 70;",
            "4k3/8/8/8/8/8/8/4K2R w - - 96 70",
        ),
        ("(`4k3/8/8/8/8/8/8/4K2R w - - 96 70`).", "4k3/8/8/8/8/8/8/4K2R w - - 96 70"),
        ("* '4k3/8/8/8/8/8/8/4K2R w - - 96 70.", "4k3/8/8/8/8/8/8/4K2R w - - 96 70"),
        ("4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"),
    ] {
        assert_eq!(position(typed).to_string(), clean);
    }
}

#[test]
fn a_right_that_the_pieces_rule_out_can_be_dropped() {
    for (fen, reason) in
        [("4k3/8/8/8/8/8/8/4K2R w KQ -", "`Q`"), ("4k3/8/8/8/8/8/8/4K2R w K e6", "e6")]
    {
        let mut warning = None;
        let mended = Position::parse_leniently(fen, &mut warning).unwrap();
        assert_eq!(mended.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
        assert!(warning.unwrap().cause().contains(reason));
    }
}

#[test]
fn impossible_fens_are_refused_with_their_reason() {
    for (fen, reason) in [
        ("", "not a whole FEN"),
        ("8/8/8/8/8/8/Kk6 w - -", "7 of 8 ranks"),
        ("8/8/8/8/8/8/8/Kk6 w - -", "next to each other"),
        ("8/8/8/8/8/8/8/K7 w - -", "Black has 0 kings"),
        ("k7/8/8/8/8/8/8/K8 w - -", "has 9 squares"),
        ("k7/8/8/8/8/8/8/K6X w - -", "`X` on rank 1"),
        ("k6P/8/8/8/8/8/8/K7 w - -", "pawn stands on h8"),
        ("k7/8/8/8/8/P7/PPPPPPPP/K7 w - -", "White has 9 pawns"),
        ("k7/8/8/8/8/8/8/K7 x - -", "no side to move"),
        ("k7/8/8/8/8/8/8/K7 w K -", "castling right `K`"),
        ("k7/8/8/8/8/8/8/K7 w - e6", "en passant"),
        ("k6R/8/8/8/8/8/8/K7 w - -", "Black is in check"),
        ("k6R/2N5/1N6/8/8/8/8/K7 b - -", "more than two"),
        ("k7/8/8/8/8/8/8/K7 w - - x 1", "unexpected `x 1`"),
    ] {
        let fault = fen.parse::<Position>().unwrap_err();
        assert!(fault.cause().contains(reason), "{fen}: {fault}");
    }
}

#[test]
fn en_passant_is_legal_from_a_four_field_fen() {
    let fen = "rnbqkbnr/ppp2ppp/8/3Pp3/8/8/PPPP1PPP/RNBQKBNR w KQkq e6";
    assert!(position(fen).parse_uci("d5e6").is_ok());
}

#[test]
fn castling_is_read_both_ways_and_written_by_variant() {
    let standard = position("4k3/8/8/8/8/8/8/R3K2R w KQ -");
    let castling = standard.parse_uci("e1g1").unwrap();
    assert_eq!(standard.parse_uci("e1h1"), Ok(castling));
    assert_eq!(standard.uci(castling, Variant::Standard).to_string(), "e1g1");
    assert_eq!(standard.uci(castling, Variant::Chess960).to_string(), "e1h1");

    let shuffled = position("4k3/8/8/8/8/8/8/5K1R w K -");
    assert_eq!((standard.variant(), shuffled.variant()), (Variant::Standard, Variant::Chess960));
    assert!(!shuffled.is_castling(shuffled.parse_uci("f1g1").unwrap()));
    assert!(shuffled.is_castling(shuffled.parse_uci("f1h1").unwrap()));
}

#[test]
fn every_ending_is_known() {
    let mate = Some(Ending::Checkmate { winner: Color::White });
    assert_eq!(ending("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a8"), mate);
    assert_eq!(ending("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a7"), Some(Ending::FiftyMoves));
    assert_eq!(ending("7k/8/6K1/8/8/8/8/5Q2 w - -", "f1f7"), Some(Ending::Stalemate));
    assert_eq!(ending("7k/8/8/8/8/8/8/KB1B4 w - -", ""), Some(Ending::InsufficientMaterial));
    assert_eq!(ending("7k/8/8/8/8/8/8/KN6 w - -", ""), Some(Ending::InsufficientMaterial));
    assert_eq!(ending("7k/8/8/8/8/8/8/KBB5 w - -", ""), None);
    assert_eq!(ending("6nk/8/8/8/8/8/8/KN6 w - -", ""), None);
}

#[test]
fn only_a_legal_en_passant_capture_makes_a_position_different() {
    let shuffle = "e6h6 g7h7 h6e6 h7g7 e6h6 g7h7 h6e6 h7g7";
    let pinned = "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1";
    assert_eq!(ending(pinned, &format!("h7h5 {shuffle}")), Some(Ending::Repetition));
    let free = pinned.replace("R5K1", "R4K2");
    assert_eq!(ending(&free, &format!("h7h5 {shuffle}")), None);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn fens_and_moves_read_back(position in positions()) {
        let again: Position = position.to_string().parse().unwrap();
        prop_assert_eq!((again.key(), again.to_string()), (position.key(), position.to_string()));
        for mv in position.legal_moves() {
            for variant in [Variant::Standard, Variant::Chess960] {
                prop_assert_eq!(position.parse_uci(&position.uci(mv, variant).to_string()), Ok(mv));
            }
        }
    }

    #[test]
    fn a_damaged_fen_is_refused_or_playable(
        position in positions(),
        at: prop::sample::Index,
        damage in "[pnbrqkPNBRQK0-9a-h/ é-]{0,2}",
    ) {
        let mut fen = position.to_string();
        let at = at.index(fen.len());
        fen.replace_range(at..=at, &damage);
        if let Ok(accepted) = fen.parse::<Position>() {
            prop_assert_eq!(perft(&accepted, 3), perft(&accepted.mirrored(), 3));
        }
    }
}

const FENS: &[&str] = &[
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "rk5r/8/8/8/3Pp3/8/1P6/RK5R b HAha d3 99 250",
    "8/P5k1/8/8/8/8/1q6/4K2R w K -",
];
const MOVES: &[&str] =
    &["O-O-O+", "0-0", "Nxf7!?", "dxe6", "ed e.p.", "a8=Q#", "E1G1", "Qf3-f5", "a7a8n", "N5d3"];

proptest! {
    #![proptest_config(seeded(4000))]
    #[test]
    fn a_mistyped_fen_is_refused_or_can_be_played_from(text in mutants(FENS)) {
        if let Ok(read) = text.parse::<Position>() {
            prop_assert_eq!(read.to_string().parse::<Position>().map(|it| it.key()), Ok(read.key()));
            prop_assert_eq!(perft(&read, 2), read.legal_moves().iter().map(|&mv| read.after(mv).legal_moves().len() as u64).sum::<u64>());
        }
    }

    #[test]
    fn a_mistyped_move_is_refused_or_legal(text in mutants(MOVES), fen in prop::sample::select(FENS)) {
        let start = position(fen);
        for mv in [start.parse_move(&text), start.parse_uci(&text)].into_iter().flatten() {
            prop_assert!(start.is_legal(mv));
        }
        if let Ok(Obeyed { mv, fault: None, .. }) = LooseBoard::from(&start).obey(&text) {
            prop_assert!(start.parse_move(&mv.to_string()).is_ok());
        }
    }
}
