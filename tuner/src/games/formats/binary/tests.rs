//! Our readers and writers against those of the formats' own crates.

use std::io::Write;

use bulletformat::{BulletFormat, ChessBoard};
use counterweight::Score;
use counterweight::chess::{Color, Game, Position};
use tempfile::NamedTempFile;
use viriformat::chess::board::Board;
use viriformat::dataformat::{Game as PackedGame, WDL};

use super::*;
use crate::base::random::Stream;
use crate::games::formats::check_whole;
use crate::games::formats::omissions::Omissions;
use crate::games::record::{Outcome, Record};
use crate::games::scores::Conventions;

const LINES: [&str; 3] = [
    "r3k2r/8/8/8/8/6p1/2P5/R3K2R b KQkq - 3 40 | 120 | 1.0",
    "4k3/8/8/8/8/8/2P5/4K3 w - - 0 1 | -32767 | 0.5",
    "rnbqkbnr/pppppppp/8/8/P7/8/1PPPPPPP/RNBQKBNR w KQkq - 0 1 | 7 | 0.0",
];
/// With en passant, promotion and castling, also of an inner rook and of a king that stays put.
const GAMES: [(&str, &str); 3] = [
    ("r3k2r/1P6/8/8/3Pp3/8/8/R3K2R b HAha d3 0 25", "e4d3 e1a1 e8h8 b7a8n"),
    ("1r4kr/8/8/8/8/8/8/RR2K3 w Bhb - 7 9", "e1b1 g8h8"),
    ("k7/8/8/8/8/8/8/K6R w - - 0 1", "h1h8"),
];

pub(in crate::games::formats) fn bulletformat() -> Vec<u8> {
    ChessBoard::as_bytes_slice(&LINES.map(|line| line.parse().unwrap())).to_vec()
}

pub(in crate::games::formats) fn viriformat() -> Vec<u8> {
    let mut bytes = Vec::new();
    for (fen, moves) in GAMES {
        let mut board = Board::new();
        board.set_from_fen(fen, true).unwrap();
        let initial_position = board.to_marlinformat(0, 2, 0);
        let mut game = PackedGame { initial_position, moves: Vec::new() };
        for (text, score) in moves.split(' ').zip([15, -20, 31_995, -32_767]) {
            let mv = board.parse_uci(text).unwrap();
            game.add_move(mv, score);
            assert!(board.make_move_simple(mv));
        }
        game.serialise_into(&mut bytes).unwrap();
    }
    bytes
}

fn saved(extension: &str, bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::with_suffix(extension).unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn games_in(bytes: &[u8]) -> Result<Vec<Record>> {
    viri::games(saved(".vf", bytes).path())?.collect()
}

fn random_game(number: u32) -> (Game, Record) {
    let start = Position::chess960_start(if number.is_multiple_of(4) { 518 } else { number * 7 });
    let (mut game, mut stream) = (Game::new(start), Stream::new(1, "games", number.into()));
    while game.ending().is_none() && game.moves().len() < 200 {
        let moves = game.position().legal_moves();
        let castling = moves.iter().copied().find(|&mv| game.position().is_castling(mv));
        game.play(castling.or(stream.choose(&moves)).unwrap());
    }
    let scores = game.moves().iter().map(|_| Some(stream.below(2000) as i16 - 1000)).collect();
    let result = [Outcome::BlackWins, Outcome::Draw, Outcome::WhiteWins][number as usize % 3];
    let record = Record { scores, result, ..Record::of(&game, game.start().variant()) };
    (game, record)
}

#[test]
fn bulletformat_is_read_as_the_side_to_move_sees_it() {
    let file = saved(".bin", &bulletformat());
    let read = |row: Result<bullet::Row>| {
        let labelled = row.unwrap().labelled(Color::White, Conventions::default()).unwrap();
        let (result, score) = labelled.for_white(Conventions::default());
        format!("{} {} {result}", labelled.position, score.unwrap())
    };
    assert_eq!(
        bullet::rows(file.path()).unwrap().take(2).map(read).collect::<Vec<_>>(),
        [
            "r3k2r/2p5/6P1/8/8/8/8/R3K2R w - - 0 1 -1.20 0",
            "4k3/8/8/8/8/8/2P5/4K3 w - - 0 1 #-1 0.5"
        ]
    );
}

#[test]
fn a_position_gets_the_same_colours_whoever_is_to_move() {
    let lines =
        ['w', 'b'].map(|side| format!("4k3/3p4/8/8/8/8/P1P5/4K3 {side} - - 0 1 | 50 | 1.0"));
    let file = saved(".bin", ChessBoard::as_bytes_slice(&lines.map(|it| it.parse().unwrap())));
    for (row, side) in bullet::rows(file.path()).unwrap().map(Result::unwrap).zip(['b', 'w']) {
        let labelled = row.labelled(row.lasting_colour(), Conventions::default()).unwrap();
        assert_eq!(
            labelled.position.to_string(),
            format!("4k3/p1p5/8/8/8/8/3P4/4K3 {side} - - 0 1")
        );
        assert_eq!(labelled.for_white(Conventions::default()), (0.0, Some(Score::from_raw(-50))));
    }
}

#[test]
fn our_bulletformat_is_what_the_crate_makes_of_the_same_text() {
    for (game, _) in (0..12).map(random_game) {
        for (ply, (position, _)) in game.plies().enumerate() {
            let (score, result) = (ply as i16 - 70, (ply % 3) as f32 / 2.0);
            let theirs = format!("{position} | {score} | {result:.1}").parse().unwrap();
            let ours = bullet::write(position, Score::from_raw(score), result);
            assert_eq!(ours, ChessBoard::as_bytes_slice(&[theirs]), "{position}");
        }
    }
}

#[test]
fn the_crates_viriformat_is_read_and_written_back() {
    let (bytes, mut omissions) = (viriformat(), Omissions::default());
    let games = games_in(&bytes).unwrap();
    let moves: Vec<&str> = games.iter().map(|it| &it.moves[..]).collect();
    assert_eq!(moves, ["e4d3 e1c1 e8g8 b7a8n", "e1b1 g8h8", "h1h8"]);
    assert_eq!(games[0].scores, [15, -20, 31_995, -31_998].map(Some));
    assert_eq!(games[1].start_fen, "1r4kr/8/8/8/8/8/8/RR2K3 w Bkq - 7 9");
    let again = games[1..].iter().flat_map(|it| viri::write(it, &mut omissions).unwrap().unwrap());
    assert_eq!(again.collect::<Vec<_>>(), bytes[36 + 4 * 4..]);
}

#[test]
fn the_crate_plays_through_our_viriformat() {
    for (number, (game, record)) in (0..150).map(random_game).enumerate() {
        let bytes = viri::write(&record, &mut Omissions::default()).unwrap().unwrap();
        let theirs = PackedGame::deserialise_from(&mut &bytes[..], Vec::new()).unwrap();
        assert_eq!(theirs.outcome(), [WDL::Loss, WDL::Draw, WDL::Win][number % 3]);
        assert_eq!(theirs.len(), game.moves().len());
        let mut board = theirs.initial_position();
        for (ply, ((position, _), &(mv, score))) in game.plies().zip(&theirs.moves).enumerate() {
            let seen = board.to_string().parse::<Position>().unwrap();
            assert_eq!((seen.key(), Some(score.get())), (position.key(), record.scores[ply]));
            assert!(board.legal_moves().contains(&mv), "{mv:?} in {position}");
            board.make_move_simple(mv);
        }
        let ours = games_in(&bytes).unwrap().remove(0);
        let facts = |it: Record| (it.start_fen, it.moves, it.scores, it.result, it.variant);
        assert_eq!(facts(ours), facts(record));
    }
}

#[test]
fn a_game_begins_at_its_first_score_and_later_gaps_stay_gaps() {
    let ((game, mut record), mut omissions) = (random_game(0), Omissions::default());
    [0, 1, 5].into_iter().for_each(|ply| record.scores[ply] = None);
    let bytes = viri::write(&record, &mut omissions).unwrap().unwrap();
    let again = games_in(&bytes).unwrap().remove(0);
    assert_eq!(again.start_fen, game.plies().nth(2).unwrap().0.to_string());
    assert_eq!(again.scores, record.scores[2..]);
    assert_eq!(omissions.describe().unwrap(), "2 opening moves with no score");
    let skips = i32::from(i16::from_le_bytes([bytes[46], bytes[47]])).unsigned_abs();
    assert!(skips >= viriformat::dataformat::Filter::default().max_eval);
}

#[test]
fn a_file_is_known_by_its_content_and_is_refused_wherever_it_is_cut() {
    for (bytes, format, ends) in [
        (bulletformat(), Format::Bulletformat, [32, 64, 96]),
        (viriformat(), Format::Viriformat, [52, 96, 136]),
    ] {
        for (length, name) in (0..=bytes.len()).zip([".bin", ".vf", ".bullet"].iter().cycle()) {
            let file = saved(name, &bytes[..length]);
            assert_eq!(check_whole(file.path()).is_ok(), ends.contains(&length), "{length}");
            assert!(length < 32 || Format::of(file.path()) == Ok(format), "{length}");
        }
    }
    // This header is also a sound record of bulletformat.
    assert_eq!(Format::of(saved(".data", &viriformat()[96..]).path()), Ok(Format::Viriformat));
}

#[test]
fn counters_may_be_left_at_zero() {
    let mut bytes = viriformat();
    bytes[25..28].fill(0);
    assert!(games_in(&bytes).unwrap()[0].start_fen.ends_with(" 0 1"));
}
