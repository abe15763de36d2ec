//! The parts that terms are made of, each with its expression, its words and its part of a name.
//!
//! With each part comes its mirror image, so a term never needs to be stated from the other side.

/// What a term counts.
pub(super) struct Subject {
    pub(super) kind: Kind,
    pub(super) squares: &'static str,
    pub(super) slug: &'static str,
    /// With its article.
    pub(super) noun: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Our pawns or pieces.
    Ours,
    /// The enemy's, which count only where we attack them.
    Theirs,
    /// The squares that this attacks, such as "our knights attack".
    Attacked(&'static str),
}

/// What narrows a subject down, as it stands or negated.
pub(super) struct Qualifier {
    pub(super) expression: &'static str,
    pub(super) slug: &'static str,
    pub(super) words: Words,
}

#[derive(Clone, Copy)]
pub(super) enum Words {
    /// Such as "on an open file".
    Place(&'static str),
    /// What follows "that", as it stands and negated.
    Clause(&'static str, &'static str),
    /// The same, for our attacks. `#` stands for "attack" or "defend".
    OurAttack(&'static str, &'static str),
    TheirAttack(&'static str, &'static str),
    /// What follows "when".
    Condition(&'static str, &'static str),
}

use Kind::{Attacked, Ours, Theirs};
use Words::{Clause, Condition, OurAttack, Place, TheirAttack};

const fn subject(
    kind: Kind,
    squares: &'static str,
    slug: &'static str,
    noun: &'static str,
) -> Subject {
    Subject { kind, squares, slug, noun }
}

const fn qualifier(expression: &'static str, slug: &'static str, words: Words) -> Qualifier {
    Qualifier { expression, slug, words }
}

#[rustfmt::skip]
pub(super) const SUBJECTS: &[Subject] = &[
    subject(Ours, "own.pawns",    "pawn",     "each pawn"),
    subject(Ours, "own.passed",   "passer",   "each passed pawn"),
    subject(Ours, "own.isolated", "isolani",  "each isolated pawn"),
    subject(Ours, "own.doubled",  "doubled",  "each doubled pawn"),
    subject(Ours, "own.backward", "backward", "each backward pawn"),
    subject(Ours, "own.knights",  "knight",   "each knight"),
    subject(Ours, "own.bishops",  "bishop",   "each bishop"),
    subject(Ours, "own.rooks",    "rook",     "each rook"),
    subject(Ours, "own.queens",   "queen",    "each queen"),
    subject(Ours, "own.king",     "king",     "a king"),
    subject(Ours, "own.minors",   "minor",    "each minor piece"),
    subject(Ours, "own.majors",   "major",    "each rook or queen"),
    subject(Ours, "own.pieces",   "piece",    "each piece"),

    subject(Theirs, "enemy.pawns",    "enemy_pawn",     "each enemy pawn"),
    subject(Theirs, "enemy.passed",   "enemy_passer",   "each enemy passed pawn"),
    subject(Theirs, "enemy.isolated", "enemy_isolani",  "each isolated enemy pawn"),
    subject(Theirs, "enemy.doubled",  "enemy_doubled",  "each doubled enemy pawn"),
    subject(Theirs, "enemy.backward", "enemy_backward", "each backward enemy pawn"),
    subject(Theirs, "enemy.knights",  "enemy_knight",   "each enemy knight"),
    subject(Theirs, "enemy.bishops",  "enemy_bishop",   "each enemy bishop"),
    subject(Theirs, "enemy.rooks",    "enemy_rook",     "each enemy rook"),
    subject(Theirs, "enemy.queens",   "enemy_queen",    "each enemy queen"),
    subject(Theirs, "enemy.minors",   "enemy_minor",    "each enemy minor piece"),
    subject(Theirs, "enemy.majors",   "enemy_major",    "each enemy rook or queen"),
    subject(Theirs, "enemy.pieces",   "enemy_piece",    "each enemy piece"),
    subject(Theirs, "enemy.men",      "enemy",          "each enemy piece or pawn"),

    subject(Attacked("we attack"),          "own.attacks",        "control",        "each square"),
    subject(Attacked("we attack twice"),    "own.double_attacks", "double_control", "each square"),
    subject(Attacked("our pawns attack"),   "own.pawn_attacks",   "pawn_control",   "each square"),
    subject(Attacked("our knights attack"), "own.knight_attacks", "knight_control", "each square"),
    subject(Attacked("our bishops attack"), "own.bishop_attacks", "bishop_control", "each square"),
    subject(Attacked("our rooks attack"),   "own.rook_attacks",   "rook_control",   "each square"),
    subject(Attacked("our queen attacks"),  "own.queen_attacks",  "queen_control",  "each square"),
    subject(Attacked("our king attacks"),   "own.king_attacks",   "king_control",   "each square"),
];

#[rustfmt::skip]
pub(super) const QUALIFIERS: &[Qualifier] = &[
    qualifier("own.attacks",          "#ed",           OurAttack("we #", "we do not #")),
    qualifier("own.double_attacks",   "#ed_twice",     OurAttack("we # twice", "we do not # twice")),
    qualifier("own.pawn_attacks",     "#ed_by_pawn",   OurAttack("one of our pawns #s", "none of our pawns #s")),
    qualifier("own.knight_attacks",   "#ed_by_knight", OurAttack("one of our knights #s", "none of our knights #s")),
    qualifier("own.bishop_attacks",   "#ed_by_bishop", OurAttack("one of our bishops #s", "none of our bishops #s")),
    qualifier("own.rook_attacks",     "#ed_by_rook",   OurAttack("one of our rooks #s", "none of our rooks #s")),
    qualifier("own.queen_attacks",    "#ed_by_queen",  OurAttack("our queen #s", "our queen does not #")),
    qualifier("own.king_attacks",     "#ed_by_king",   OurAttack("our king #s", "our king does not #")),
    qualifier("enemy.attacks",        "#ed",           TheirAttack("the enemy #s", "the enemy does not #")),
    qualifier("enemy.double_attacks", "#ed_twice",     TheirAttack("the enemy #s twice", "the enemy does not # twice")),
    qualifier("enemy.pawn_attacks",   "#ed_by_pawn",   TheirAttack("an enemy pawn #s", "no enemy pawn #s")),
    qualifier("enemy.knight_attacks", "#ed_by_knight", TheirAttack("an enemy knight #s", "no enemy knight #s")),
    qualifier("enemy.bishop_attacks", "#ed_by_bishop", TheirAttack("an enemy bishop #s", "no enemy bishop #s")),
    qualifier("enemy.rook_attacks",   "#ed_by_rook",   TheirAttack("an enemy rook #s", "no enemy rook #s")),
    qualifier("enemy.queen_attacks",  "#ed_by_queen",  TheirAttack("the enemy queen #s", "the enemy queen does not #")),
    qualifier("enemy.king_attacks",   "#ed_by_king",   TheirAttack("the enemy king #s", "the enemy king does not #")),

    qualifier("rank_1",               "on_rank_1",     Place("on our first rank")),
    qualifier("rank_2",               "on_rank_2",     Place("on our second rank")),
    qualifier("rank_3",               "on_rank_3",     Place("on our third rank")),
    qualifier("rank_4",               "on_rank_4",     Place("on our fourth rank")),
    qualifier("rank_5",               "on_rank_5",     Place("on our fifth rank")),
    qualifier("rank_6",               "on_rank_6",     Place("on our sixth rank")),
    qualifier("rank_7",               "on_rank_7",     Place("on our seventh rank")),
    qualifier("rank_8",               "on_rank_8",     Place("on our eighth rank")),
    qualifier("(rank_2 | rank_3)",    "on_rank_2_3",   Place("on our second or third rank")),
    qualifier("(rank_6 | rank_7)",    "on_rank_6_7",   Place("on our sixth or seventh rank")),
    qualifier("own.half",             "at_home",       Place("in our half")),
    qualifier("enemy.half",           "advanced",      Place("in the enemy's half")),
    qualifier("centre",               "central",       Place("in the centre")),
    qualifier("wide_centre",          "near_centre",   Place("in the wide centre")),
    qualifier("edge",                 "on_edge",       Place("on the edge")),
    qualifier("(file_a | file_h)",    "on_rook_file",  Place("on the a- or h-file")),
    qualifier("(file_d | file_e)",    "on_centre_file", Place("on the d- or e-file")),
    qualifier("kingside",             "kingside",      Place("on the kingside")),
    qualifier("queenside",            "queenside",     Place("on the queenside")),

    qualifier("own.king_zone",        "by_own_king",     Place("in our king's zone")),
    qualifier("enemy.king_zone",      "by_enemy_king",   Place("in the enemy king's zone")),
    qualifier("own.wide_king_zone",   "near_own_king",   Place("near our king")),
    qualifier("enemy.wide_king_zone", "near_enemy_king", Place("near the enemy king")),
    qualifier("files(own.king_zone)",   "on_own_flank",   Place("on our king's flank")),
    qualifier("files(enemy.king_zone)", "on_enemy_flank", Place("on the enemy king's flank")),
    qualifier("rook_moves(own.king)",     "on_own_king_line",     Place("on an open line to our king")),
    qualifier("rook_moves(enemy.king)",   "on_king_line",         Place("on an open line to the enemy king")),
    qualifier("bishop_moves(own.king)",   "on_own_king_diagonal", Place("on an open diagonal to our king")),
    qualifier("bishop_moves(enemy.king)", "on_king_diagonal",     Place("on an open diagonal to the enemy king")),
    qualifier("knight_moves(own.king)",   "leap_from_own_king",   Place("a knight's move from our king")),
    qualifier("knight_moves(enemy.king)", "leap_from_king",       Place("a knight's move from the enemy king")),

    qualifier("open_files",           "on_open_file",       Place("on an open file")),
    qualifier("own.pawn_files",       "on_own_pawn_file",   Clause("has one of our pawns on its file", "has none of our pawns on its file")),
    qualifier("enemy.pawn_files",     "on_enemy_pawn_file", Clause("has an enemy pawn on its file", "has no enemy pawn on its file")),
    qualifier("own.attack_span",      "in_own_pawn_reach",  Clause("one of our pawns could attack by advancing", "none of our pawns can ever attack")),
    qualifier("enemy.attack_span",    "in_pawn_reach",      Clause("an enemy pawn could attack by advancing", "no enemy pawn can ever attack")),
    qualifier("own.front_span",       "before_pawns",       Place("ahead of one of our pawns")),
    qualifier("own.rear_span",        "behind_pawns",       Place("behind one of our pawns")),
    qualifier("enemy.front_span",     "in_enemy_pawn_path", Place("in the path of an enemy pawn")),
    qualifier("enemy.rear_span",      "behind_enemy_pawns", Place("behind an enemy pawn")),
    qualifier("beside(own.pawns)",    "beside_pawn",        Place("beside one of our pawns")),
    qualifier("backward(own.pawns)",  "shielded",           Place("just behind one of our pawns")),
    qualifier("forward(own.pawns)",   "blocking_own_pawn",  Place("just in front of one of our pawns")),
    qualifier("backward(enemy.pawns)", "blocking_pawn",     Place("just in front of an enemy pawn")),
    qualifier("ahead(own.passed)",    "before_passer",       Place("in the path of our passed pawn")),
    qualifier("behind(own.passed)",   "behind_passer",       Place("behind our passed pawn")),
    qualifier("behind(enemy.passed)", "in_passers_path",     Place("in the path of an enemy passed pawn")),
    qualifier("ahead(enemy.passed)",  "behind_enemy_passer", Place("behind an enemy passed pawn")),

    qualifier("empty",                  "empty",          Clause("is empty", "is occupied")),
    qualifier("backward(occupied)",     "blocked",        Clause("has something just in front of it", "has an empty square in front of it")),
    qualifier("behind(occupied)",       "path_blocked",   Clause("has something ahead on its file", "has nothing ahead on its file")),
    qualifier("backward(own.attacks)",  "escorted",       Clause("has a square in front that we attack", "has a square in front that we do not attack")),
    qualifier("backward(enemy.attacks)", "stop_attacked", Clause("has a square in front that the enemy attacks", "has a square in front that the enemy does not attack")),
    qualifier("behind(enemy.attacks)",  "path_attacked",  Clause("has a square ahead that the enemy attacks", "has no square ahead that the enemy attacks")),
    qualifier("same_colour(own.bishops)",   "on_bishop_colour",       Place("on our bishop's colour")),
    qualifier("same_colour(enemy.bishops)", "on_enemy_bishop_colour", Place("on an enemy bishop's colour")),

    qualifier("own.to_move",            "to_move",       Condition("it is our move", "it is the enemy's move")),
    qualifier("own.can_castle",         "may_castle",    Condition("we may still castle", "we can no longer castle")),
    qualifier("count(own.bishops) > 1", "two_bishops",   Condition("we have two bishops", "we lack the bishop pair")),
    qualifier("own.rooks",              "with_rook",     Condition("we have a rook", "we have no rook")),
    qualifier("own.queens",             "with_queen",    Condition("we have a queen", "we have no queen")),
    qualifier("own.pieces",             "with_pieces",   Condition("we have a piece", "we have no piece")),
    qualifier("enemy.rooks",            "facing_rook",   Condition("the enemy has a rook", "the enemy has no rook")),
    qualifier("enemy.queens",           "facing_queen",  Condition("the enemy has a queen", "the enemy has no queen")),
    qualifier("enemy.pieces",           "facing_pieces", Condition("the enemy has a piece", "the enemy has no piece")),
];

/// What each of our pawns or pieces can count for, other than 1.
pub(super) struct Measure {
    /// `#` stands for the subject's slug.
    pub(super) value: &'static str,
    pub(super) slug: &'static str,
    /// What follows "times".
    pub(super) words: &'static str,
    /// The slugs of the subjects that it suits.
    pub(super) subjects: &'static [&'static str],
}

const fn measure(
    value: &'static str,
    slug: &'static str,
    words: &'static str,
    subjects: &'static [&'static str],
) -> Measure {
    Measure { value, slug, words, subjects }
}

/// Subjects, by their slugs.
pub(super) const MATERIAL: &[&str] =
    &["pawn", "knight", "bishop", "rook", "queen", "minor", "major", "piece"];
const PIECES: &[&str] = &["knight", "bishop", "rook", "queen"];
const ALL_BUT_KING: &[&str] =
    &["pawn", "passer", "isolani", "knight", "bishop", "rook", "queen", "piece"];
const ALL: &[&str] = &["pawn", "passer", "knight", "bishop", "rook", "queen", "king", "minor"];

#[rustfmt::skip]
pub(super) const MEASURES: &[Measure] = &[
    measure("7 - distance(here, enemy.king)", "tropism",      "its nearness to the enemy king", ALL_BUT_KING),
    measure("7 - distance(here, own.king)",   "near_king",    "its nearness to our king", ALL_BUT_KING),
    measure("distance(here, enemy.king)",     "outrunning",   "its distance from the enemy king", &["passer"]),
    measure("6 - manhattan(here, centre)",    "centrality",   "its nearness to the centre", ALL),
    measure("rank(here) - 1",                 "advance",      "how far it has advanced", ALL),
    measure("(rank(here) - 2) * (rank(here) - 2)", "promotion", "the square of how far it has advanced", &["pawn", "passer"]),
    measure("(rank(here) - 2) * (distance(forward(here), enemy.king) - distance(forward(here), own.king))",
        "king_race", "its advance, times how much nearer our king is than the enemy's to the square in front", &["passer"]),
    measure("count(#_moves(here) - own.men)", "mobility",     "the squares that it can move to", PIECES),
    measure("count(#_moves(here) - own.men - enemy.pawn_attacks)",
        "safe_mobility", "the squares that it can move to and no enemy pawn attacks", PIECES),
    measure("count(queen_moves(here) - own.men)", "exposure", "the squares that a queen could move to from there", &["king"]),
    measure("7 - distance(here, own.pawns)",   "near_pawns",       "its nearness to our nearest pawn", &["king", "knight"]),
    measure("7 - distance(here, enemy.pawns)", "near_enemy_pawns", "its nearness to the nearest enemy pawn", &["king", "knight"]),
    measure("count(own.pawns) - 5",            "by_pawns",         "the number of our pawns less five", PIECES),
    measure("count(enemy.pawns) - 5",          "by_enemy_pawns",   "the number of enemy pawns less five", PIECES),
];

/// When a lead is harder or easier to win with: a condition, a name, and what follows "when".
#[rustfmt::skip]
pub(super) const SCALES: &[[&str; 3]] = &[
    ["not own.pawns",                  "without_pawns",  "we have no pawn"],
    ["not own.pawns | own.majors",     "only_minors",    "we have only minor pieces"],
    ["count(own.pawns) == 1",          "with_one_pawn",  "we have one pawn"],
    ["not own.passed",                 "without_passer", "we have no passed pawn"],
    ["not enemy.pieces",               "facing_no_piece", "the enemy has no piece"],
    ["not own.queens | enemy.queens",  "without_queens", "the queens are gone"],
];
