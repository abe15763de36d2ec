//! The registry: one row for each term that a set can choose, with its shape, the facts that it
//! reads, and what it counts.
//!
//! Rows in one pair of braces take one test when all are off or all are on, so terms that sets
//! choose together stand together.

use super::Shape::{Counts, Files, LateRanks, PawnRanks, Pieces, Single, Squares, Victims};
use super::entry::{Entry, Row, TermSet, catalogue};
use super::facts::{Facts, Needs};
use super::parts::{Danger, Part};
use super::sink::{Relay, Sink};
use super::terms;
use crate::board::Board;

catalogue! {
    {
        material.pawn:   Single, MEN, "Each pawn";
        material.knight: Single, MEN, "Each knight";
        material.bishop: Single, MEN, "Each bishop";
        material.rook:   Single, MEN, "Each rook";
        material.queen:  Single, MEN, "Each queen";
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
        pawn.blocked:           Single,    MEN,                 "Each pawn with any man in front of it";
        pawn.centre_control:    Single,    ONLY_PAWNS,          "Each attack by a pawn on d4, e4, d5 or e5";
        pawn.backward:          Single,    ONLY_PAWNS,          "Each pawn with no own pawn attacking its square or the one in front";
        pawn.backward_attacked: Single,    STRUCTURE | ATTACKS, "Each attack by an enemy man on a backward pawn";
        pawn.backward_exposed:  Single,    ONLY_PAWNS,          "Each backward pawn on a file without enemy pawns";
        pawn.centre_unmoved:    Single,    ONLY_PAWNS,          "Each d- or e-pawn on rank 2";
        pawn.centre_blocked:    Single,    MEN,                 "Each d- or e-pawn on rank 2 with any man in front of it";
        pawn.near_king:         Single,    MEN,                 "Each pawn within two steps of its own king";
        pawn.passed_hindered:   PawnRanks, STRUCTURE | ATTACKS, "Each passed pawn whose path the enemy holds, attacks or reaches by king, by rank";
        pawn.passed_free:       PawnRanks, STRUCTURE | ATTACKS, "Each passed pawn that is not hindered, by rank";
    }
    {
        pawn.square_by_king:   Squares,   KINGS_AND_PAWNS, "Each pawn, by square on a board flipped so that its king is on files e to h";
        pawn.phalanx:          PawnRanks, ONLY_PAWNS,      "Each pawn with an own pawn beside it, by rank";
        pawn.isolated_exposed: Single,    ONLY_PAWNS,      "Each isolated pawn on a file without enemy pawns";
        pawn.stuck:            Single,    ONLY_PAWNS,      "Each pawn behind its neighbours, with an enemy pawn on or attacking the square in front";
        pawn.rammed:           PawnRanks, ONLY_PAWNS,      "Each pawn with an enemy pawn in front of it, by rank";
        pawn.candidate:        PawnRanks, ONLY_PAWNS,      "Each pawn on a file without enemy pawns that has as many helpers as guards against it, by rank";
    }
    {
        passer.rank:        PawnRanks,    ONLY_PAWNS,          "Each passed pawn, by rank";
        passer.file:        Files,        ONLY_PAWNS,          "Each passed pawn, by file";
        passer.linked:      PawnRanks,    ONLY_PAWNS,          "Each passed pawn that an own pawn defends or stands beside, by rank";
        passer.own_king:    Counts(0, 7), KINGS_AND_PAWNS,     "Each rank past the third of a passed pawn, by the steps from its king to the square in front";
        passer.enemy_king:  Counts(0, 7), KINGS_AND_PAWNS,     "Each rank past the third of a passed pawn, by the steps from the enemy king to the square in front";
        passer.blocked:     LateRanks,    STRUCTURE,           "Each passed pawn past rank 3 with any man in front of it, by rank";
        passer.clear_path:  LateRanks,    STRUCTURE | ATTACKS, "Each passed pawn past rank 3 whose whole path is empty and not attacked, by rank";
        passer.escorted:    LateRanks,    STRUCTURE | ATTACKS, "Each passed pawn past rank 3 whose next square is empty and defended, by rank";
        passer.unstoppable: Single,       STRUCTURE,           "A passed pawn that the enemy, who has no pieces, cannot catch";
    }
    {
        knight.square:        Squares, MEN,       "Each knight, by square";
    }
    {
        knight.near_enemies:  Single,  MEN,       "Each enemy man within two steps of a knight, per knight";
        knight.king_distance: Single,  MEN,       "Each step from a knight to each of the two kings";
        knight.outpost:       Single,  STRUCTURE, "Each knight with no enemy pawn on a higher rank of a neighbouring file";
        knight.central:       Single,  MEN,       "Each knight on the sixteen squares from c3 to f6";
        knight.moves:         Single,  ATTACKS,   "Each square that a knight attacks and no own man stands on, per knight";
    }
    {
        knight.safe_moves:        Counts(0, 8), ATTACKS,             "Each knight, by the useful squares that it attacks";
        knight.post:              Single,       STRUCTURE | ATTACKS, "Each knight on a post";
        knight.post_in_reach:     Single,       STRUCTURE | ATTACKS, "Each empty post that a knight attacks";
    }
    {
        bishop.square:        Squares,       MEN,     "Each bishop, by square";
    }
    {
        bishop.bonus:         Single,        MEN,     "Each bishop, on top of its material value";
        bishop.mobility:      Counts(0, 24), XRAYS,   "Each bishop, by twice the empty squares it attacks plus those it sees through one man who is no pawn";
        bishop.xray:          Single,        XRAYS,   "Each x-ray by a bishop on an enemy rook, queen, king or undefended minor piece";
        bishop.king_pressure: Single,        ATTACKS, "Each square next to the enemy king that a bishop attacks, per bishop";
        bishop.blocking:      Single,        MEN,     "Each bishop directly in front of an own d- or e-pawn on rank 2";
        bishop.moves:         Single,        ATTACKS, "Each square that a bishop attacks and no own man stands on, per bishop";
    }
    {
        bishop.safe_moves:        Counts(0, 13), ATTACKS,             "Each bishop, by the useful squares that it attacks";
        bishop.post:              Single,        STRUCTURE | ATTACKS, "Each bishop on a post";
        bishop.pair:              Single,        MEN,                 "Bishops on both colours";
        bishop.own_pawns:         Single,        MEN,                 "Each own pawn on the colour of a bishop";
        bishop.rammed_pawns:      Single,        MEN,                 "Each own pawn on the colour of a bishop, with an enemy pawn in front of it";
        bishop.enemy_pawns:       Single,        MEN,                 "Each enemy pawn on the colour of a bishop";
        bishop.centre:            Single,        ATTACKS,             "Each of d4, e4, d5 and e5 that a bishop attacks";
    }
    {
        rook.square:        Squares,       MEN,       "Each rook, by square";
        rook.no_own_pawn:   Single,        STRUCTURE, "Each rook on a file without own pawns";
    }
    {
        rook.mobility:      Counts(0, 24), XRAYS,     "Each rook, by twice the empty squares it attacks plus those it sees through one man who is no pawn";
        rook.xray:          Single,        XRAYS,     "Each x-ray by a rook on an enemy rook, queen, king or undefended minor piece";
        rook.no_enemy_pawn: Single,        STRUCTURE, "Each rook on a file without enemy pawns";
        rook.king_distance: Single,        MEN,       "Each file and rank from a rook to the enemy king, after the opening";
        rook.behind_passer: Single,        STRUCTURE, "Each rook behind a passed pawn of either colour";
        rook.moves:         Single,        ATTACKS,   "Each square that a rook attacks and no own man stands on, per rook";
    }
    {
        rook.safe_moves:  Counts(0, 14), ATTACKS,   "Each rook, by the useful squares that it attacks";
        rook.open_file:   Single,        STRUCTURE, "Each rook on a file without pawns";
        rook.pawns_gone:  Single,        MEN,       "Each own pawn that is gone, per rook";
    }
    {
        queen.square:        Squares, MEN,     "Each queen, by square";
    }
    {
        queen.king_distance: Single,  MEN,     "Each file and rank from a queen to the enemy king, after the opening";
        queen.moves:         Single,  ATTACKS, "Each square that a queen attacks and no own man stands on, per queen";
    }
    {
        queen.safe_moves:   Counts(0, 27), ATTACKS, "Each queen, by the useful squares that it attacks";
        queen.screened:     Single,        MEN,     "Each enemy bishop or rook that would attack a queen but for one man";
    }
    {
        king.square:        Squares,      MEN,       "The king, by square";
    }
    {
        king.no_own_pawn:   Single,       STRUCTURE, "Each of the king's two files without own pawns";
        king.no_enemy_pawn: Single,       STRUCTURE, "Each of the king's two files without enemy pawns";
        king.no_pawn_near:  Single,       MEN,       "No pawn of either colour next to the king";
        king.safe_checks:   Counts(1, 4), ATTACKS,   "The king, by the number of squares from which it can be checked safely";
        king.castled:       Single,       MEN,       "No castling right, and the king on rank 1 or 2 of file a, b, c, g or h";
        king.uncastled:     Single,       MEN,       "No castling right, and the king anywhere else";
    }
    {
        king.shelter:       Squares,      KINGS_AND_PAWNS, "On each of the three files at the king: the nearest own pawn not behind it, by square; rank 1 for none";
        king.shelter_ahead: Counts(0, 4), KINGS_AND_PAWNS, "The king, by the steps to the nearest own pawn ahead on its file; 0 for none";
        king.storm:         Squares,      KINGS_AND_PAWNS, "On each of the three files at the king: the nearest enemy pawn not behind it, by square; rank 1 for none";
        king.storm_rammed:  PawnRanks,    KINGS_AND_PAWNS, "Each such enemy pawn that an own pawn has stopped, by rank";
        king.pawn_distance: Counts(1, 4), KINGS_AND_PAWNS, "The king, by the steps to the nearest pawn of either colour";
        king.may_castle:    Single,       MEN,             "A castling right";
    }
    {
        men.square:   Squares, MEN,     "Each man, king and pawns included, by square";
        men.exchange: Single,  MEN,     "For the side that leads at 1, 3, 3, 5 and 9: each piece that the enemy lacks of seven";
        men.trouble:  Single,  TROUBLE, "More than one case of a hung, pinned or trapped man";
    }
    {
        men.tempo:     Single, MEN,     "The side to move";
        men.space:     Single, STRUCTURE | ATTACKS, "Each safe square behind the pawns on files c to f, per own piece past the third";
        men.pinned:    Single, MEN,     "Each man other than a pawn that is pinned to its king";
        men.contested: Single, ATTACKS, "Each square that both sides attack and the enemy does not hold firmly";
    }
    {
        threat.by_pawn:         Victims, ATTACKS, "Each enemy man that a pawn attacks, by kind";
        threat.by_knight:       Victims, ATTACKS, "Each enemy man that a knight attacks, unless it is a pawn held firmly, by kind";
        threat.by_bishop:       Victims, ATTACKS, "Each enemy man that a bishop attacks, unless it is a pawn held firmly, by kind";
        threat.by_rook:         Victims, ATTACKS, "Each enemy man that a rook attacks, unless it is a pawn or minor piece held firmly, by kind";
        threat.by_king:         Single,  ATTACKS, "Each undefended enemy man that the king attacks";
        threat.hanging_pawn:    Single,  ATTACKS, "Each undefended enemy pawn that is attacked";
        threat.pawn_push:       Single,  ATTACKS, "Each enemy piece that a pawn could attack with one safe move";
    }
    {
        danger.base:          Single, SIEGE, "Each side that has the force for an attack: a queen, or three pieces";
        danger.attacks:       Pieces, SIEGE, "Each square of the enemy king's zone that a kind of piece attacks";
        danger.safe_checks:   Pieces, SIEGE, "Each safe square from which a kind of piece could give check";
        danger.other_checks:  Single, SIEGE, "Each other square from which a knight, bishop or rook could give check";
        danger.weak_squares:  Single, SIEGE, "Each square of the zone that is attacked, and defended by king or queen alone if at all";
        danger.no_queen:      Single, SIEGE, "No queen to attack with";
        danger.flank_defence: Single, SIEGE, "Each square on the zone's files and the enemy's first five ranks that the enemy attacks";
        danger.shield:        Single, SIEGE, "Each enemy pawn in the zone";
    }
    {
        scale.few_pawns:                 Counts(0, 3), MEN,       "At most three own pawns, by their number";
        scale.small_lead:                Single,       MEN,       "No own pawn, and pieces worth at most a minor piece more than the enemy's";
        scale.no_mate:                   Single,       MEN,       "No own pawn, and only one minor piece or two knights";
        scale.opposite_bishops:          Single,       MEN,       "One bishop each, on opposite colours, and no other pieces";
        scale.one_flank:                 Single,       MEN,       "All pawns on one half of the board";
        scale.pawn_ending:               Single,       MEN,       "No pieces on either side";
        scale.rook_ending:               Single,       MEN,       "One rook each and no other pieces, and at most one pawn more";
    }
}
