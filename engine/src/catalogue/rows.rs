//! The registry: one row for each term that a set can choose, with its shape, the facts that it
//! reads, and what it counts.
//!
//! Rows in one pair of braces take one test when all are off or all are on, so terms that sets
//! choose together stand together.

use super::Shape::{Counts, Files, Kinds, LateRanks, PawnRanks, Pieces, Ranks, Single, Squares};
use super::entry::{Entry, Row, TermSet, catalogue};
use super::facts::{Facts, Needs};
use super::parts::{AnyDanger, Part};
use super::sink::{Relay, Sink};
use super::terms;
use crate::board::Board;

catalogue! {
    {
        material.pawn:   Single, ONLY_MATERIAL, "Each pawn";
        material.knight: Single, ONLY_MATERIAL, "Each knight";
        material.bishop: Single, ONLY_MATERIAL, "Each bishop";
        material.rook:   Single, ONLY_MATERIAL, "Each rook";
        material.queen:  Single, ONLY_MATERIAL, "Each queen";
    }
    {
        pawn.square:            Squares,   ONLY_PAWNS,          "Each pawn, by square";
        pawn.isolated:          Files,     ONLY_PAWNS,          "Each pawn with no own pawn on a neighbouring file, by file";
        pawn.doubled:           Single,    ONLY_PAWNS,          "Each pawn that shares its file with an own pawn and is not isolated";
        pawn.doubled_file:      Single,    ONLY_PAWNS,          "Each file with two or more own pawns";
        pawn.isolated_single:   Single,    ONLY_PAWNS,          "Each file with exactly one own pawn, which is isolated";
        pawn.isolated_doubled:  Single,    ONLY_PAWNS,          "Each file with two or more own pawns, which are isolated";
        pawn.side_by_side:      Single,    ONLY_PAWNS,          "Each pawn with an own pawn beside it on its rank";
        pawn.chained:           Single,    ONLY_PAWNS,          "Each pawn that an own pawn defends, unless it has one beside it";
        pawn.covering:          Single,    ONLY_PAWNS,          "Each own pawn that a pawn defends, per defender";
        pawn.defended:          PawnRanks, ONLY_PAWNS,          "Each pawn that an own pawn defends, by rank";
        pawn.unmoved:           Single,    ONLY_PAWNS,          "Each pawn on rank 2";
        pawn.blocked:           Single,    PLACEMENT,           "Each pawn whose next square is occupied";
        pawn.centre_control:    Single,    ONLY_PAWNS,          "Each attack by a pawn on d4, e4, d5 or e5";
        pawn.backward:          Single,    ONLY_PAWNS,          "Each pawn with no own pawn attacking its square or the one in front";
        pawn.backward_attacked: Single,    STRUCTURE | ATTACKS, "Each attack by an enemy piece or pawn on a backward pawn";
        pawn.backward_exposed:  Single,    ONLY_PAWNS,          "Each backward pawn on a file without enemy pawns";
        pawn.centre_unmoved:    Single,    ONLY_PAWNS,          "Each d- or e-pawn on rank 2";
        pawn.centre_blocked:    Single,    PLACEMENT,           "Each d- or e-pawn on rank 2 whose next square is occupied";
        pawn.near_king:         Single,    PLACEMENT,           "Each pawn within distance 2 of its own king";
        pawn.passed_hindered:   PawnRanks, STRUCTURE | ATTACKS, "Each passed pawn whose path the enemy occupies or attacks, or whose promotion its king can reach in time, by rank";
        pawn.passed_free:       PawnRanks, STRUCTURE | ATTACKS, "Each passed pawn that is not hindered, by rank";
    }
    {
        pawn.square_by_king:   Squares,   KINGS_AND_PAWNS, "Each pawn, by square on a board flipped so that its king is on files e to h";
        pawn.phalanx:          PawnRanks, ONLY_PAWNS,      "Each pawn with an own pawn beside it, by rank";
        pawn.isolated_exposed: Single,    ONLY_PAWNS,      "Each isolated pawn on a file without enemy pawns";
        pawn.stuck:            Single,    ONLY_PAWNS,      "Each pawn behind its neighbours, with an enemy pawn on or attacking the square in front";
        pawn.rammed:           PawnRanks, ONLY_PAWNS,      "Each pawn with an enemy pawn in front of it, by rank";
        pawn.candidate:        PawnRanks, ONLY_PAWNS,      "Each pawn that is not passed, has no pawn ahead on its file, and has as many helpers as sentries, by rank";
    }
    {
        pawn.linked_unopposed:     PawnRanks,    ONLY_PAWNS,      "Each pawn with no enemy pawn ahead on its file that an own pawn defends or stands beside, by rank";
        pawn.lever:                PawnRanks,    ONLY_PAWNS,      "Each pawn that an own pawn defends and that attacks an enemy pawn, by rank";
        pawn.holes:                Single,       ONLY_PAWNS,      "Each square from c3 to f4 that no own pawn can attack by advancing";
        pawn.square_by_enemy_king: Squares,      KINGS_AND_PAWNS, "Each pawn, by square on a board flipped so that the enemy king is on files e to h";
        pawn.from_king:            Squares,      KINGS_AND_PAWNS, "Each pawn, by its offset from its king, which stands on a4";
        pawn.from_enemy_king:      Squares,      KINGS_AND_PAWNS, "Each pawn, by its offset from the enemy king, which stands on a6";
        pawn.safe_pushes:          Single,       ATTACKS,         "Each pawn whose next square is empty, and is defended or not attacked";
        pawn.loose:                Single,       ATTACKS,         "Each pawn that nothing defends";
    }
    {
        passer.rank:        PawnRanks,    ONLY_PAWNS,          "Each passed pawn, by rank";
        passer.file:        Files,        ONLY_PAWNS,          "Each passed pawn, by file";
        passer.linked:      PawnRanks,    ONLY_PAWNS,          "Each passed pawn that an own pawn defends or stands beside, by rank";
        passer.own_king:    Counts(0, 7), KINGS_AND_PAWNS,     "Each passed pawn past rank 3, counted (rank - 3) times, by its king's distance from its stop square";
        passer.enemy_king:  Counts(0, 7), KINGS_AND_PAWNS,     "Each passed pawn past rank 3, counted (rank - 3) times, by the enemy king's distance from its stop square";
        passer.blocked:     LateRanks,    STRUCTURE,           "Each passed pawn past rank 3 whose next square is occupied, by rank";
        passer.clear_path:  LateRanks,    STRUCTURE | ATTACKS, "Each passed pawn past rank 3 whose whole path is empty and not attacked, by rank";
        passer.escorted:    LateRanks,    STRUCTURE | ATTACKS, "Each passed pawn past rank 3 whose next square is empty and defended, by rank";
        passer.unstoppable: Single,       STRUCTURE,           "A passed pawn that the enemy, who has no pieces, cannot catch";
    }
    {
        passer.square:          Squares,      ONLY_PAWNS,          "Each passed pawn, by square";
        passer.side_by_side:    PawnRanks,    ONLY_PAWNS,          "Each passed pawn with another on a neighbouring file, by rank";
        passer.spread:          Counts(0, 7), ONLY_PAWNS,          "The passed pawns, if any, by how many files apart the outer two are";
        passer.from_king:       Squares,      KINGS_AND_PAWNS,     "Each passed pawn past rank 3, by its offset from its king, which stands on a4";
        passer.from_enemy_king: Squares,      KINGS_AND_PAWNS,     "Each passed pawn past rank 3, by its offset from the enemy king, which stands on a6";
        passer.chased_by_rook:  LateRanks,    STRUCTURE | ATTACKS, "Each passed pawn past rank 3 that has an enemy rook behind it, and that a rook attacks, by rank";
    }
    {
        knight.square: Squares, PLACEMENT, "Each knight, by square";
    }
    {
        knight.near_enemies:  Single, PLACEMENT, "Each enemy piece or pawn within distance 2 of a knight, per knight";
        knight.king_distance: Single, PLACEMENT, "The distance from each knight to each of the two kings";
        knight.outpost:       Single, STRUCTURE, "Each knight with no enemy pawn on a higher rank of a neighbouring file";
        knight.central:       Single, PLACEMENT, "Each knight on the sixteen squares from c3 to f6";
        knight.moves:         Single, ATTACKS,   "Each square that a knight attacks and its own side does not occupy, per knight";
    }
    {
        knight.safe_moves:    Counts(0, 8), ATTACKS,             "Safe mobility: each knight, by the squares that it attacks in the mobility area";
        knight.post:          Single,       STRUCTURE | ATTACKS, "Each knight on an outpost";
        knight.post_in_reach: Single,       STRUCTURE | ATTACKS, "Each empty outpost that a knight attacks";
    }
    {
        knight.with:                 Kinds(2),     ONLY_MATERIAL, "Each own pawn or knight, by kind, per knight";
        knight.against:              Single,       ONLY_MATERIAL, "Each enemy pawn, per knight";
        knight.square_by_enemy_king: Squares,      PLACEMENT,     "Each knight, by square on a board flipped so that the enemy king is on files e to h";
        knight.enemy_king_steps:     Counts(1, 7), PLACEMENT,     "Each knight, by its distance from the enemy king";
        knight.behind_pawn:          Single,       PLACEMENT,     "Each knight with a pawn of either colour directly in front of it";
        knight.pawn_span:            Counts(0, 7), STRUCTURE,     "Each knight, by how many files apart the outer two pawns are";
        knight.free_moves:           Counts(0, 8), ATTACKS,       "Each knight, by the squares that it can go to where no pawn attacks it, and it is defended or not attacked";
    }
    {
        bishop.square: Squares, PLACEMENT, "Each bishop, by square";
    }
    {
        bishop.bonus:         Single,        ONLY_MATERIAL, "Each bishop, on top of its material value";
        bishop.mobility:      Counts(0, 24), XRAYS,         "Each bishop, by its mobility: 2 for each empty square that it attacks, and 1 for each that it would attack but for one piece or king";
        bishop.xray:          Single,        XRAYS,         "Each x-ray by a bishop on an enemy rook, queen, king or undefended minor piece";
        bishop.king_pressure: Single,        ATTACKS,       "Each square next to the enemy king that a bishop attacks, per bishop";
        bishop.blocking:      Single,        PLACEMENT,     "Each bishop directly in front of an own d- or e-pawn on rank 2";
        bishop.moves:         Single,        ATTACKS,       "Each square that a bishop attacks and its own side does not occupy, per bishop";
    }
    {
        bishop.safe_moves:   Counts(0, 13), ATTACKS,             "Safe mobility: each bishop, by the squares that it attacks in the mobility area";
        bishop.post:         Single,        STRUCTURE | ATTACKS, "Each bishop on an outpost";
        bishop.pair:         Single,        ONLY_MATERIAL,       "Bishops on both colours";
        bishop.own_pawns:    Single,        PLACEMENT,           "Each own pawn on the colour of a bishop";
        bishop.rammed_pawns: Single,        PLACEMENT,           "Each own pawn on the colour of a bishop, with an enemy pawn in front of it";
        bishop.enemy_pawns:  Single,        PLACEMENT,           "Each enemy pawn on the colour of a bishop";
        bishop.centre:       Single,        ATTACKS,             "Each of d4, e4, d5 and e5 that a bishop attacks";
    }
    {
        bishop.with:                 Kinds(3),      ONLY_MATERIAL,       "Each own pawn, knight or bishop, by kind, per bishop";
        bishop.against:              Kinds(2),      ONLY_MATERIAL,       "Each enemy pawn or knight, by kind, per bishop";
        bishop.square_by_enemy_king: Squares,       PLACEMENT,           "Each bishop, by square on a board flipped so that the enemy king is on files e to h";
        bishop.behind_pawn:          Single,        PLACEMENT,           "Each bishop with a pawn of either colour directly in front of it";
        bishop.moves_past_pieces:    Counts(0, 13), PLACEMENT,           "Each bishop, by the moves that it would have if only pawns were on the board";
        bishop.pawns_in_line:        Single,        PLACEMENT,           "Each enemy pawn on a diagonal of a bishop, per bishop";
        bishop.post_in_reach:        Single,        STRUCTURE | ATTACKS, "Each empty outpost that a bishop attacks";
    }
    {
        rook.square:      Squares, PLACEMENT, "Each rook, by square";
        rook.no_own_pawn: Single,  STRUCTURE, "Each rook on a file without own pawns";
    }
    {
        rook.mobility:      Counts(0, 24), XRAYS,     "Each rook, by its mobility: 2 for each empty square that it attacks, and 1 for each that it would attack but for one piece or king";
        rook.xray:          Single,        XRAYS,     "Each x-ray by a rook on an enemy rook, queen, king or undefended minor piece";
        rook.no_enemy_pawn: Single,        STRUCTURE, "Each rook on a file without enemy pawns";
        rook.king_distance: Single,        PLACEMENT, "The Manhattan distance from each rook to the enemy king, after the opening";
        rook.behind_passer: Single,        STRUCTURE, "Each rook behind a passed pawn of either colour";
        rook.moves:         Single,        ATTACKS,   "Each square that a rook attacks and its own side does not occupy, per rook";
    }
    {
        rook.safe_moves: Counts(0, 14), ATTACKS,       "Safe mobility: each rook, by the squares that it attacks in the mobility area";
        rook.open_file:  Single,        STRUCTURE,     "Each rook on a file without pawns";
        rook.pawns_gone: Single,        ONLY_MATERIAL, "Eight less the number of own pawns, per rook";
    }
    {
        rook.against:              Kinds(3),      ONLY_MATERIAL, "Each enemy pawn, knight or bishop, by kind, per rook";
        rook.square_by_enemy_king: Squares,       PLACEMENT,     "Each rook, by square on a board flipped so that the enemy king is on files e to h";
        rook.moves_past_pieces:    Counts(0, 14), PLACEMENT,     "Each rook, by the moves that it would have if only pawns were on the board";
        rook.closed_file:          Single,        PLACEMENT,     "Each rook behind an own pawn whose next square is occupied";
        rook.shut_in:              Single,        PLACEMENT,     "Each rook on rank 1 or 2 between its king and the nearer edge, if that king is on rank 1 and cannot castle";
    }
    {
        queen.square: Squares, PLACEMENT, "Each queen, by square";
    }
    {
        queen.king_distance: Single, PLACEMENT, "The Manhattan distance from each queen to the enemy king, after the opening";
        queen.moves:         Single, ATTACKS,   "Each square that a queen attacks and its own side does not occupy, per queen";
    }
    {
        queen.safe_moves: Counts(0, 27), ATTACKS,   "Safe mobility: each queen, by the squares that it attacks in the mobility area";
        queen.screened:   Single,        PLACEMENT, "Each enemy bishop or rook that would attack a queen but for one piece or pawn";
    }
    {
        queen.against:              Kinds(4), ONLY_MATERIAL, "Each enemy pawn, knight, bishop or rook, by kind, per queen";
        queen.square_by_enemy_king: Squares,  PLACEMENT,     "Each queen, by square on a board flipped so that the enemy king is on files e to h";
    }
    {
        king.square: Squares, PLACEMENT, "The king, by square";
    }
    {
        king.no_own_pawn:   Single,       STRUCTURE, "Each of the king's two files without own pawns";
        king.no_enemy_pawn: Single,       STRUCTURE, "Each of the king's two files without enemy pawns";
        king.no_pawn_near:  Single,       PLACEMENT, "No pawn of either colour next to the king";
        king.safe_checks:   Counts(1, 4), ATTACKS,   "The king, by the number of squares from which it can be checked safely";
        king.castled:       Single,       PLACEMENT, "No castling right, and the king on rank 1 or 2 of file a, b, c, g or h";
        king.uncastled:     Single,       PLACEMENT, "No castling right, and the king anywhere else";
    }
    {
        king.shelter:       Squares,      KINGS_AND_PAWNS, "On each of the three files at the king: the nearest own pawn not behind it, by square; rank 1 for none";
        king.shelter_ahead: Counts(0, 4), KINGS_AND_PAWNS, "The king, by the distance to the nearest own pawn ahead on its file; 0 for none";
        king.storm:         Squares,      KINGS_AND_PAWNS, "On each of the three files at the king: the nearest enemy pawn not behind it, by square; rank 1 for none";
        king.storm_rammed:  PawnRanks,    KINGS_AND_PAWNS, "Each pawn of `king.storm` that an own pawn blocks, by rank";
        king.pawn_distance: Counts(1, 4), KINGS_AND_PAWNS, "The king, by the distance to the nearest pawn of either colour";
        king.may_castle:    Single,       PLACEMENT,       "A castling right";
    }
    {
        king.square_by_enemy_king: Squares,      KINGS_AND_PAWNS, "The king, by square on a board flipped so that the enemy king is on files e to h";
        king.target_distance:      Counts(1, 7), KINGS_AND_PAWNS, "The king, by its distance from the nearest enemy pawn that no pawn defends; 7 for none";
        king.pawnless_flank:       Single,       KINGS_AND_PAWNS, "No pawn of either colour on the three files at the king";
        king.safe_moves:           Counts(0, 8), ATTACKS,         "The king, by the squares next to it that its side does not occupy and the enemy does not attack";
        king.flank_attacks:        Single,       ATTACKS,         "Each square that the enemy attacks on the three files at the king, within its first five ranks";
    }
    {
        men.square:   Squares, PLACEMENT,     "Each piece, pawn and king, by square";
        men.exchange: Single,  ONLY_MATERIAL, "For the side ahead in material (at 1, 3, 3, 5 and 9): seven less the number of enemy pieces";
        men.trouble:  Single,  THREATENED,    "More than one case of a hanging, pinned or trapped piece or pawn";
    }
    {
        men.tempo:     Single, PLACEMENT,           "The side to move";
        men.space:     Single, STRUCTURE | ATTACKS, "Each safe square behind the pawns on files c to f and ranks 2 to 4, per own piece from the fourth to the seventh";
        men.pinned:    Single, PLACEMENT,           "Each piece that is pinned to its king";
        men.contested: Single, ATTACKS,             "Each square that both sides attack and the enemy does not strongly protect";
    }
    {
        men.discoverers:   Single, PLACEMENT, "Each piece that alone stands between the enemy king and an own bishop, rook or queen";
        men.loose:         Pieces, ATTACKS,   "Each piece that nothing defends, by kind";
        men.entry_squares: Single, ATTACKS,   "Each square in the enemy's half that is attacked and not defended";
        men.far_control:   Single, ATTACKS,   "Each square in the enemy's half that is attacked twice, and defended at most once and by no pawn";
    }
    {
        threat.by_pawn:      Kinds(5), ATTACKS, "Each enemy piece or pawn that a pawn attacks, by kind";
        threat.by_knight:    Kinds(5), ATTACKS, "Each enemy piece or pawn that a knight attacks, unless it is a strongly protected pawn, by kind";
        threat.by_bishop:    Kinds(5), ATTACKS, "Each enemy piece or pawn that a bishop attacks, unless it is a strongly protected pawn, by kind";
        threat.by_rook:      Kinds(5), ATTACKS, "Each enemy piece or pawn that a rook attacks, unless it is a strongly protected pawn or minor piece, by kind";
        threat.by_king:      Single,   ATTACKS, "Each undefended enemy piece or pawn that the king attacks";
        threat.hanging_pawn: Single,   ATTACKS, "Each undefended enemy pawn that is attacked";
        threat.pawn_push:    Single,   ATTACKS, "Each enemy piece that a pawn could attack with one safe move";
    }
    {
        threat.by_queen:        Kinds(5), ATTACKS, "Each enemy piece or pawn that a queen attacks, unless it is strongly protected, by kind";
        threat.knight_on_queen: Single,   ATTACKS, "Each square from which a knight could attack a queen, unless it is strongly protected";
        threat.slider_on_queen: Single,   ATTACKS, "Each defended square from which a bishop or rook could attack a queen, unless it is strongly protected";
    }
    {
        danger.base:          Single, KING_ATTACK, "Each side that has the material to attack a king: a queen, or three pieces";
        danger.attacks:       Pieces, KING_ATTACK, "Each square of the enemy king's zone that a kind of piece attacks";
        danger.safe_checks:   Pieces, KING_ATTACK, "Each safe square from which a kind of piece could give check";
        danger.other_checks:  Single, KING_ATTACK, "Each other square from which a knight, bishop or rook could give check";
        danger.weak_squares:  Single, KING_ATTACK, "Each square of the enemy king's zone that is attacked, and defended by king or queen alone if at all";
        danger.no_queen:      Single, KING_ATTACK, "No queen to attack with";
        danger.flank_defence: Single, KING_ATTACK, "Each square that the enemy attacks on the files of its king's zone, within its first five ranks";
        danger.shield:        Single, KING_ATTACK, "Each enemy pawn in the enemy king's zone";
    }
    {
        danger.flank_attacks:  Single, KING_ATTACK, "Each attacked square on the files of the enemy king's zone, within its first five ranks";
        danger.screens:        Single, KING_ATTACK, "Each piece or pawn that alone stands between the enemy king and an own bishop, rook or queen";
        danger.open_lines:     Single, KING_ATTACK, "Each square off its first rank that the enemy king would attack as a queen, if only pawns were in its way";
        danger.near_defenders: Single, KING_ATTACK, "Each enemy piece within distance 2 of its king";
        danger.check_in_hand:  Single, KING_ATTACK, "The side to move, if it has a safe square to give check from";
        danger.contact_checks: Single, KING_ATTACK, "Each square next to the enemy king that a queen can go to with support, and that only the king defends";
    }
    {
        danger.king_square: Squares, KINGS_AND_PAWNS, "The enemy king, by square";
        danger.shelter:     Squares, KINGS_AND_PAWNS, "Each pawn of the enemy's `king.shelter`, by square; rank 8 for none";
        danger.storm:       Squares, KINGS_AND_PAWNS, "Each pawn of the enemy's `king.storm`, by square; rank 8 for none";
    }
    {
        scale.few_pawns:        Counts(0, 3), ONLY_MATERIAL, "At most three own pawns, by their number";
        scale.small_lead:       Single,       ONLY_MATERIAL, "No own pawn, and pieces worth at most a minor piece more than the enemy's";
        scale.no_mate:          Single,       ONLY_MATERIAL, "No own pawn, and at most one minor piece or two knights";
        scale.opposite_bishops: Single,       ONLY_MATERIAL, "One bishop each, on opposite colours, and no other pieces";
        scale.one_flank:        Single,       PLACEMENT,     "All pawns on one half of the board";
        scale.pawn_ending:      Single,       ONLY_MATERIAL, "No pieces on either side";
        scale.rook_ending:      Single,       ONLY_MATERIAL, "One rook each and no other pieces, and at most one pawn more";
    }
    {
        scale.pawns:                Counts(0, 8), ONLY_MATERIAL,   "The own pawns, by their number";
        scale.pawnless_lead:        Counts(0, 7), ONLY_MATERIAL,   "No own pawn, by the lead in pieces at 3, 3, 5 and 9";
        scale.last_pawn_lead:       Counts(0, 4), ONLY_MATERIAL,   "One own pawn against a piece or more, by the lead in pieces";
        scale.pieces_behind:        Single,       ONLY_MATERIAL,   "Pieces worth less than the enemy's";
        scale.pawn_lead:            Counts(0, 3), ONLY_MATERIAL,   "Pieces worth the same as the enemy's, by the lead in pawns";
        scale.opposite_with_pieces: Counts(1, 4), ONLY_MATERIAL,   "One bishop each, on opposite colours, by the number of own pieces";
        scale.passers:              Counts(0, 3), KINGS_AND_PAWNS, "The own passed pawns, by their number";
        scale.rammed:               Counts(0, 5), KINGS_AND_PAWNS, "The own pawns with an enemy pawn in front of them, by their number";
        scale.pawn_span:            Counts(0, 7), KINGS_AND_PAWNS, "The own pawns, by how many files apart the outer two are";
        scale.king_rank:            Ranks,        KINGS_AND_PAWNS, "The own king, by rank";
        scale.king_in_front:        Counts(1, 3), KINGS_AND_PAWNS, "The enemy king ahead of every own pawn, on its file or the next, by their number";
        scale.rook_pawns:           Single,       KINGS_AND_PAWNS, "Own pawns only on files a and h";
        scale.wrong_corner:         Single,       PLACEMENT,       "Pawns only on file a or h, no piece but bishops that miss their corner, and the enemy king on or next to it";
    }
}
