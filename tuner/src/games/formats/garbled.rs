//! Every format, mistyped at random. What is not refused must be fit for use.

use std::io::Write;

use counterweight::Edition;
use counterweight::chess::Position;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tempfile::NamedTempFile;

use super::binary::tests::{bulletformat, viriformat};
use super::chx::Magazine;
use super::features::Schema;
use super::labelled::{File, Layout, PlainRecord};
use super::move_book::MoveBook;
use super::{check_whole, games, parameters, pgn, suite};
use crate::base::input;
use crate::games::playback::Playback;
use crate::games::scores::Conventions;
use crate::testing::{mutants, seeded};

const PGN: &str = r#"[Event "One"]
[White "A \"b\""]
[Result "1-0"]

1. e4 {+0.25/12 1s} e5 {[%eval #-3]} 2. Nf3 $1 (2. f4 exf4) Nc6 {wv=0.3,} 3. Bb5 -- 4. O-O {-M6/30} 1-0

[FEN "rk5r/8/8/8/3Pp3/8/1P6/RK5R b HAha d3 9 25"]
25... exd3 {[%eval -30,12]} 26. 0-0 {(Kg1) 15/7 3ms} ; so far
*
"#;
const CHX: &str = ">Title\n* White: Ann  Black: Bob\n1 e4 K so far\n1 K a6\n2 e5 d5\n3 ed e.p. cxd6\n4 Nf3 Nc6\n5 Bc4 Bg4\n6 O-O Resigns\n";
const ROGERS: &str =
    "10 DATA \"*rnbqkbnrpppppppp32PPPPPPPPRNBQKBNR*1\",\"C2C4\",\"60\",\"G1F3\"\nDATA\"END\"\n";
const LABELS: &[&str] = &[
    "4k3/8/8/8/8/6p1/2P5/4K3 b - - 3 40 [1.0] 120\n4k3/8/8/8/8/8/2P5/4K3 w - - c9 \"1/2-1/2\";",
    "4k3/8/8/8/8/6p1/2P5/4K3 b - - 3 40,-120,2\n4k3/8/8/8/8/8/2P5/4K3 w - - 0 1 | 31 | 0.5",
    "4k3/8/8/8/8/6p1/2P5/4K3 b - - hmvc 3; c0 A-B; c1 1-0; ce 1.034;\n4k3/8/8/8/8/8/2P5/4K3 w K e6 0 1 | 31 | [0.5]",
    "game;eval;fen;result\n7;120;\"4k3/8/8/8/8/6p1/2P5/4K3 b - - 3 40\";1,0",
    "fen 4k3/8/8/8/8/6p1/2P5/4K3 b - - 3 40;move g3g2;score -120;ply 79;result -1",
];
const FEATURES: &str = "format 1\nweight pawn 100\nweight moves[3] -20 30 fixed\ncurve king -x^2 / 720; table(max(0, x) / 8, 0, -3)\nweight check 9 in king\nweight many 2 times king\n1-0 phase=0.25 scale=0.5 game=17 score=85 offset=-12 eval=9 pawn:1 moves[3]:-2.5 pawn:3 check@white:2 many@white:1\n";
const SUITE: &str =
    "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; dm 1; id \"a; b\"; c8 \"10 4\"; c9 \"a1a8 a1a7\";\n";
const PARAMETERS: &str =
    "name, type\nmargin, int, 70, 10, 300, 20, 0.002\nrate;float;0,5;0;1;0,1;0,002\n";
const WEATHER_FACTORY: &str =
    r#"{"margin": {"value": 70, "min_value": 10, "max_value": 300, "step": 20}}"#;

fn saved(extension: &str, contents: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::with_suffix(extension).unwrap();
    file.write_all(contents.as_ref()).unwrap();
    file
}

/// The `sample` with a few bytes changed, lost or added, and perhaps without its end.
fn damaged(sample: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec((0..6, any::<Index>(), any::<u8>()), 1..4).prop_map(move |slips| {
        let mut bytes = sample.clone();
        for (kind, place, byte) in slips {
            let at = place.index(bytes.len().max(1));
            match kind {
                _ if bytes.is_empty() => {}
                0 => bytes.truncate(at),
                1 => _ = bytes.remove(at),
                2 => bytes.insert(at, byte),
                3 => bytes[at] = byte,
                _ => bytes[at] ^= 1 << (byte % 8),
            }
        }
        bytes
    })
}

fn has_only_legal_moves(book: &MoveBook) -> bool {
    let start = Position::start();
    book.moves(&start).into_iter().all(|(mv, weight)| start.is_legal(mv) && weight > 0)
}

proptest! {
    #![proptest_config(seeded(1500))]
    #[test]
    fn pgn_that_is_read_is_written_back(text in mutants(&[PGN])) {
        let read = |text: &str| pgn::games(input::lines(saved(".pgn", text).path()).unwrap()).map(|game| game.map(|it| it.to_record()));
        for record in read(&text).flatten() {
            let again = read(&pgn::write(&record).unwrap()).next().unwrap().unwrap();
            prop_assert_eq!((again.moves, again.result), (record.moves, record.result));
        }
    }

    #[test]
    fn a_magazine_game_replays_at_least_its_legal_moves(text in mutants(&[CHX])) {
        let file = saved(".chx", &text);
        if let Ok(magazine) = Magazine::read(input::lines(file.path()).unwrap()) {
            let legal = magazine.strictly().0.replay().unwrap().moves().len();
            prop_assert!(Playback::read(file.path(), None).unwrap().frames.len() > legal);
        }
    }

    #[test]
    fn rogers_book_gives_legal_moves(text in mutants(&[ROGERS])) {
        if let Ok((book, _)) = MoveBook::read(saved(".bas", text).path(), Edition::FIRST) {
            prop_assert!(has_only_legal_moves(&book));
        }
    }

    #[test]
    fn a_polyglot_book_gives_legal_moves(entries in prop::collection::vec(any::<[u8; 8]>(), 0..60), cut in 0..20_usize) {
        const START: u64 = 0x463b_9618_1691_fc9c;
        let bytes: Vec<u8> = entries.into_iter().flat_map(|rest| [START.to_be_bytes(), rest]).flatten().collect();
        if let Ok((book, _)) = MoveBook::read(saved(".bin", &bytes[..bytes.len().saturating_sub(cut)]).path(), Edition::FIRST) {
            prop_assert!(has_only_legal_moves(&book));
        }
    }

    #[test]
    fn a_label_is_a_share_of_a_point(text in mutants(LABELS)) {
        let lines: Vec<&str> = text.lines().collect();
        let (named, layout) = (Conventions::default(), Layout::detect(lines.iter().map(|&it| it.to_owned()).enumerate()));
        let by_layout = layout.iter().flat_map(|layout| lines.iter().filter_map(|line| layout.parser(named).parse(line).transpose()));
        for labelled in by_layout.chain([PlainRecord(&text).parse(named)]).flatten() {
            prop_assert!((0.0..=1.0).contains(&labelled.for_white(named).0));
        }
    }

    #[test]
    fn bulletformat_is_read_whole_or_not_at_all(bytes in damaged(bulletformat()), name in select(&[".bin", ".bullet"][..])) {
        let (saved, named) = (saved(name, &bytes), Conventions::default());
        if let (Ok(()), Ok(Some(file))) = (check_whole(saved.path()), File::open(saved.path())) {
            let rows: Vec<_> = file.rows().unwrap().map(|row| row.unwrap().1).collect();
            prop_assert_eq!(32 * rows.len(), bytes.len());
            for labelled in rows.iter().flat_map(|row| file.parser(named).parse(row)).flatten() {
                prop_assert!((0.0..=1.0).contains(&labelled.for_white(named).0));
            }
        }
    }

    #[test]
    fn viriformat_is_read_whole_or_not_at_all(bytes in damaged(viriformat()), name in select(&[".bin", ".vf"][..])) {
        let mut lengths = Vec::new();
        let read = games::Reader::default().read(saved(name, &bytes).path(), |record| {
            lengths.push(36 + 4 * record.replay().unwrap().moves().len());
            Ok(())
        });
        prop_assert!(read.is_err() || lengths.iter().sum::<usize>() == bytes.len());
    }

    #[test]
    fn features_are_declared_and_finite(text in mutants(&[FEATURES])) {
        if let Ok(schema) = Schema::read(&[saved(".txt", &text).path()]) {
            for row in text.lines().flat_map(|line| schema.parse(line)) {
                prop_assert!((0.0..=1.0).contains(&row.phase) && row.offset.is_finite());
                prop_assert_eq!(schema.adds_up(&row).is_some(), row.eval.is_some());
                prop_assert!(row.features.iter().all(|it| usize::from(it.column) < schema.columns.len()));
            }
        }
    }

    #[test]
    fn a_suite_has_legal_answers(text in mutants(&[SUITE])) {
        for problem in suite::read(saved(".epd", text).path()).into_iter().flat_map(|it| it.0) {
            prop_assert!(problem.best.iter().all(|&mv| problem.position.is_legal(mv)));
        }
    }

    #[test]
    fn parameters_start_in_their_range(text in mutants(&[PARAMETERS, WEATHER_FACTORY])) {
        for it in parameters::read(saved(".txt", text).path(), |_| Ok(())).into_iter().flat_map(|it| it.0) {
            prop_assert!((it.min..=it.max).contains(&it.start) && it.c_end >= 0.0);
        }
    }
}
