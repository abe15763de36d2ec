//! The names that the language knows. Most are written in the language itself.

use super::fact::Fact;
use crate::catalogue::PhaseFormula;
use crate::chess::geometry::{CENTRE, QUEENSIDE, WIDE_CENTRE};
use crate::chess::{BitBoard, File, Rank, Square};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Fact(Fact),
    Fixed(BitBoard),
    Text(&'static str),
    Here,
    Phase,
}

use Meaning::{Fixed, Text};

/// What may follow `own.` or `enemy.`, as it is for `own`.
const OF_A_SIDE: &[(&str, Meaning)] = &[
    ("men", Meaning::Fact(Fact::Occupied)),
    ("pawns", Meaning::Fact(Fact::Pawns)),
    ("knights", Meaning::Fact(Fact::Knights)),
    ("bishops", Meaning::Fact(Fact::Bishops)),
    ("rooks", Meaning::Fact(Fact::Rooks)),
    ("queens", Meaning::Fact(Fact::Queens)),
    ("king", Meaning::Fact(Fact::King)),
    ("minors", Text("own.knights | own.bishops")),
    ("majors", Text("own.rooks | own.queens")),
    ("pieces", Text("own.men - own.pawns - own.king")),
    ("attacks", Meaning::Fact(Fact::Attacks)),
    ("double_attacks", Meaning::Fact(Fact::DoubleAttacks)),
    ("pawn_attacks", Text("beside(forward(own.pawns))")),
    ("knight_attacks", Meaning::Fact(Fact::KnightAttacks)),
    ("bishop_attacks", Meaning::Fact(Fact::BishopAttacks)),
    ("rook_attacks", Meaning::Fact(Fact::RookAttacks)),
    ("queen_attacks", Meaning::Fact(Fact::QueenAttacks)),
    ("king_attacks", Text("around(own.king)")),
    ("king_zone", Meaning::Fact(Fact::KingZone)),
    ("wide_king_zone", Text("own.king_zone | around(own.king_zone)")),
    ("passed", Meaning::Fact(Fact::Passed)),
    ("backward", Meaning::Fact(Fact::Backward)),
    ("isolated", Text("own.pawns - beside(own.pawn_files)")),
    ("doubled", Text("own.pawns & (own.front_span | own.rear_span)")),
    ("pawn_files", Text("files(own.pawns)")),
    ("front_span", Text("ahead(own.pawns)")),
    ("rear_span", Text("behind(own.pawns)")),
    ("attack_span", Text("beside(own.front_span)")),
    ("castling_rooks", Meaning::Fact(Fact::CastlingRooks)),
    ("can_castle", Text("any(own.castling_rooks)")),
    ("to_move", Meaning::Fact(Fact::Turn)),
];

const OF_THE_BOARD: &[(&str, Meaning)] = &[
    ("all", Fixed(BitBoard::FULL)),
    ("occupied", Text("own.men | enemy.men")),
    ("empty", Text("~occupied")),
    ("open_files", Text("~files(own.pawns | enemy.pawns)")),
    ("light", Fixed(BitBoard::LIGHT_SQUARES)),
    ("dark", Fixed(BitBoard::DARK_SQUARES)),
    ("centre", Fixed(CENTRE)),
    ("center", Fixed(CENTRE)),
    ("wide_centre", Fixed(WIDE_CENTRE)),
    ("wide_center", Fixed(WIDE_CENTRE)),
    ("edge", Fixed(BitBoard::EDGES)),
    ("queenside", Fixed(QUEENSIDE)),
    ("kingside", Text("~queenside")),
    ("own.half", Fixed(BitBoard(u32::MAX as u64))),
    ("enemy.half", Text("~own.half")),
];

/// Release 1 lacked these, so a set may have definitions of the same names, which then win.
const NEWER: &[(&str, Meaning)] =
    &[("here", Meaning::Here), ("phase", Meaning::Phase), ("none", Fixed(BitBoard::EMPTY))];

/// What [`PhaseFormula::phase`] works out.
pub(super) fn phase_text(formula: PhaseFormula) -> String {
    let PhaseFormula { knight, bishop, rook, queen, opening, ending, steps } = formula;
    let worths = [("knights", knight), ("bishops", bishop), ("rooks", rook), ("queens", queen)];
    let total = worths.map(|(kind, worth)| format!("{worth} * count(own.{kind} | enemy.{kind})"));
    let (total, range) = (total.join(" + "), opening - ending);
    format!("min(max({opening} - ({total}), 0), {range}) * {steps} / {range}")
}

/// What `name`, in lower case, means for `own`, and whether it is asked of the enemy.
pub(super) fn look_up(name: &str) -> Option<(Meaning, bool)> {
    let find =
        |table: &[(&str, Meaning)], name: &str| table.iter().find(|it| it.0 == name).map(|it| it.1);
    let line = |kind: &str| name.strip_prefix(kind).map(|rest| rest.trim_start_matches('_'));
    let fixed = (name.parse().ok().map(Square::bitboard))
        .or_else(|| line("file")?.parse().ok().map(File::bitboard))
        .or_else(|| line("rank")?.parse().ok().map(Rank::bitboard));
    if let Some(meaning) = fixed.map(Fixed).or(find(OF_THE_BOARD, name)).or(find(NEWER, name)) {
        return Some((meaning, false));
    }
    let (side, rest) = name.split_once('.').filter(|it| ["own", "enemy"].contains(&it.0))?;
    Some((find(OF_A_SIDE, rest)?, side == "enemy"))
}

/// Every name but those of single squares.
pub(super) fn all() -> impl Iterator<Item = String> {
    let of_sides = ["own", "enemy"]
        .into_iter()
        .flat_map(|side| OF_A_SIDE.iter().map(move |it| format!("{side}.{}", it.0)));
    let lines = File::ALL
        .map(|it| format!("file_{it}"))
        .into_iter()
        .chain(Rank::ALL.map(|it| format!("rank_{it}")));
    of_sides.chain(OF_THE_BOARD.iter().chain(NEWER).map(|it| it.0.to_owned())).chain(lines)
}

/// Whether a definition cannot have this name, because the language has.
pub(crate) fn is_reserved(name: &str) -> bool {
    let is_newer = NEWER.iter().any(|it| it.0 == name);
    look_up(name).is_some() && !is_newer || ["own", "enemy", "and", "or", "not"].contains(&name)
}
