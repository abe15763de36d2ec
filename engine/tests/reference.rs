//! Right answers that were worked out elsewhere. `COUNTERWEIGHT_TEST_DATA` names their folder.

use std::path::Path;

use counterweight::Set;
use counterweight::chess::{Position, perft};
use counterweight::eval::{Breakdown, Evaluator};

fn read(file: &str) -> String {
    let folder = std::env::var("COUNTERWEIGHT_TEST_DATA").expect("COUNTERWEIGHT_TEST_DATA is set");
    std::fs::read_to_string(Path::new(&folder).join(file)).unwrap()
}

/// Each position of a table, with its figures by column name.
fn table(file: &str) -> Vec<(Position, Vec<(String, f64)>)> {
    let text = read(file);
    let mut rows = text.lines().map(|line| line.split('\t'));
    let names: Vec<&str> = rows.next().unwrap().skip(1).collect();
    let rows = rows.map(|mut cells| {
        let position = cells.next().unwrap().parse().unwrap();
        let figures =
            names.iter().zip(cells).map(|(&name, cell)| (name.into(), cell.parse().unwrap()));
        (position, figures.collect())
    });
    rows.collect()
}

#[test]
#[ignore = "needs the reference data"]
fn the_historical_sets_score_within_a_centipawn() {
    let rows = table("expected/heuristics.tsv");
    assert_eq!(rows.len(), 600);
    for (column, (name, _)) in rows[0].1.iter().enumerate() {
        let mut evaluator = Evaluator::new(&Set::built_in(name).unwrap());
        for (position, figures) in &rows {
            let (score, expected) =
                (f64::from(evaluator.evaluate(position).raw()), figures[column].1);
            assert!(
                (score - expected).abs() <= 0.51,
                "{name}, {position}: {score}, not {expected}"
            );
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn gnu1987_agrees_term_by_term() {
    let terms_of_column = "material=material. P1=pawn.isolated P2=pawn.doubled P3=pawn.backward \
        P4=pawn.backward_attacked P5=pawn.backward_exposed P6=pawn.square P7=pawn.centre_unmoved \
        P8=pawn.centre_blocked P9=pawn.near_king P10=pawn.passed_ N1=knight.square \
        N2=knight.near_enemies N3=knight.king_distance N4=knight.outpost B1=bishop.bonus \
        B2=bishop.mobility B3=bishop.xray B4=bishop.square B5=bishop.king_pressure R1=rook.mobility \
        R2=rook.xray R3=rook.no_own_pawn R4=rook.no_enemy_pawn R5=rook.king_distance \
        Q1=queen.king_distance K1=king.square K2=king.no_own_pawn K3=king.no_enemy_pawn \
        K4=king.no_pawn_near K5=king.safe_checks K6=king.castled K7=king.uncastled S1=men.trouble";
    let set = Set::built_in("gnu1987").unwrap();
    let rows = table("expected/gnu1987-terms.tsv");
    assert_eq!(rows.len(), 600);
    for (position, figures) in rows {
        let breakdown = Breakdown::new(&set, &position);
        assert_eq!((breakdown.ending_share * 10.0).round(), figures[0].1, "{position}");
        for (pair, (column, expected)) in terms_of_column.split(' ').zip(&figures[1..]) {
            let name = pair.strip_prefix(&format!("{column}=")).unwrap();
            let is_prefix = name.ends_with(['.', '_']);
            let terms = breakdown.terms.iter();
            let terms =
                terms.filter(|term| term.name == name || is_prefix && term.name.starts_with(name));
            let score: f64 = terms.map(|term| term.net()).sum();
            assert!((score - expected).abs() < 0.01, "{name}, {position}: {score}, not {expected}");
        }
    }
}

/// The deepest counts would take half an hour.
const MOST_LEAVES: u64 = 5_000_000;

fn check_perft(position: &Position, depth: &str, leaves: &str) {
    let leaves = leaves.trim().parse().unwrap();
    if leaves <= MOST_LEAVES {
        assert_eq!(perft(position, depth.parse().unwrap()), leaves, "{position} to depth {depth}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn perft_matches_in_standard_chess_and_chess960() {
    let lines = read("corpus/perft/ethereal-standard.epd")
        + "\n"
        + &read("corpus/perft/ethereal-chess960.epd");
    assert_eq!(lines.lines().count(), 128 + 960);
    for line in lines.lines() {
        let (position, counts) = Position::parse_prefix(line).unwrap();
        for (depth, leaves) in counts.split(";D").filter_map(|count| count.split_once(' ')) {
            check_perft(&position, depth, leaves);
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn perft_matches_in_the_tricky_positions_that_can_arise() {
    let (mut position, mut refused) = (None, Vec::new());
    let mut id = String::new();
    for line in read("corpus/perft/tricky.perft").lines() {
        match line.split_once(' ') {
            Some(("id", name)) => id = name.to_owned(),
            Some(("epd", fen)) => {
                position = fen.parse().inspect_err(|_| refused.push(id.clone())).ok()
            }
            Some(("perft", count)) if let Some(position) = &position => {
                let (depth, leaves) = count.split_once(' ').unwrap();
                check_perft(position, depth, leaves);
            }
            _ => {}
        }
    }
    assert_eq!(
        refused,
        ["align-ep", "align-ep-pinned", "ep-unrelated-check", "max-legals-too-much-material"]
    );
}
