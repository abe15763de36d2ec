//! A board that does as it is told, and says what was wrong with that.

use std::fmt;

use cozy_chess::{
    BoardBuilder, get_between_rays, get_bishop_rays, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_pawn_quiets, get_rook_rays,
};

use super::geometry::castling_ends;
use super::written::{Written, readings};
use super::{BitBoard, Color, File, Move, Piece, Position, Rank, Square, piece_name, side_name};
use crate::input::{Diagnostic, Result};

/// Pieces on squares, whether or not chess could have put them there.
#[derive(Clone, Debug)]
pub struct LooseBoard(BoardBuilder);

/// A move that a [`LooseBoard`] has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obeyed {
    /// Castling is the king taking its rook.
    pub mv: Move,
    /// Why the move was illegal, if it was.
    pub fault: Option<Diagnostic>,
}

/// A move that was meant, and what is wrong with it. The lesser flaws come first.
struct Attempt {
    mv: Move,
    is_castling: bool,
    flaw: Option<(Flaw, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    BreaksRule,
    CannotReach,
}

impl From<&Position> for LooseBoard {
    fn from(position: &Position) -> Self {
        Self(BoardBuilder::from_board(position.board()))
    }
}

impl fmt::Display for LooseBoard {
    /// Writes the pieces as the first field of a FEN does.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |pieces: &[Option<(Piece, Color)>]| match pieces[0] {
            None => pieces.len().to_string(),
            Some((kind, Color::White)) => kind.to_string().to_uppercase(),
            Some((kind, Color::Black)) => kind.to_string(),
        };
        let rank = |pieces: &[Option<(Piece, Color)>]| {
            pieces.chunk_by(|a, b| a.or(*b).is_none()).map(run).collect::<String>()
        };
        f.write_str(&self.0.board.rchunks(8).map(rank).collect::<Vec<_>>().join("/"))
    }
}

impl LooseBoard {
    /// The piece on `square`.
    pub fn man_on(&self, square: Square) -> Option<(Color, Piece)> {
        self.0.square(square).map(|(kind, side)| (side, kind))
    }

    /// Who moves next.
    pub fn side_to_move(&self) -> Color {
        self.0.side_to_move
    }

    /// The board as a legal position, if need be with the other side to move.
    pub fn position(&self) -> Option<Position> {
        let turned =
            BoardBuilder { side_to_move: !self.0.side_to_move, en_passant: None, ..self.0.clone() };
        let build = |setup: &BoardBuilder| {
            let board = super::fen::check_pieces(setup).ok().and(setup.build().ok());
            board.filter(|board| board.checkers().len() <= 2)
        };
        build(&self.0)
            .or_else(|| build(&turned))
            .map(|board| Position::new(board, self.0.halfmove_clock.into()))
    }

    /// Makes the move `text`. Of several pieces that could be meant, the one with a clear path
    /// moves, and a side's only piece of a kind goes where it is told. It is an error if that
    /// leaves a doubt.
    pub fn obey(&mut self, text: &str) -> Result<Obeyed> {
        let attempts = readings(text).into_iter().map(|written| self.attempt(written));
        let badness = |attempt: &Result<Attempt, String>| {
            attempt.as_ref().map(|it| it.flaw.as_ref().map(|flaw| flaw.0)).map_err(drop)
        };
        let attempt = attempts.min_by_key(badness).ok_or_else(|| {
            Diagnostic::new(
                format!("`{text}` is not a move"),
                "write moves like Nf3, exd5, O-O or g1f3",
            )
        })?;
        let illegal = |reason: String| {
            Diagnostic::new(format!("`{text}` cannot be played: {reason}"), "correct the move")
        };
        let attempt = attempt.map_err(illegal)?;
        self.make(attempt.mv, attempt.is_castling);
        Ok(Obeyed { mv: attempt.mv, fault: attempt.flaw.map(|(_, reason)| illegal(reason)) })
    }

    fn squares(&self, holds: impl Fn(Color, Piece) -> bool) -> BitBoard {
        let is_wanted =
            |&square: &Square| self.man_on(square).is_some_and(|(side, kind)| holds(side, kind));
        Square::ALL.into_iter().filter(is_wanted).collect()
    }

    fn describe(&self, square: Square) -> String {
        format!(
            "{} on {square}",
            self.man_on(square).map_or("nothing", |(_, kind)| piece_name(kind))
        )
    }

    fn attempt(&self, written: Written) -> Result<Attempt, String> {
        let side = self.side_to_move();
        let (mover, from, to, promotion) = match written {
            Written::Castle { is_short } => return self.castle(is_short),
            Written::Step { mover, from, to, promotion } => (mover, from, to, promotion),
        };
        let pieces = from
            & self.squares(|owner, kind| owner == side && mover.is_none_or(|mover| mover == kind));
        let step =
            |(from, to): (Square, Square)| self.step(Move { from, to, promotion }, mover.is_none());
        let mut attempts: Vec<Attempt> =
            pieces.iter().flat_map(|from| to.iter().map(move |to| (from, to))).map(step).collect();
        let flaw = |attempt: &Attempt| attempt.flaw.as_ref().map(|flaw| flaw.0);
        let least =
            attempts.iter().map(flaw).min().ok_or_else(|| match (mover, from.next_square()) {
                (None, Some(from)) => format!("{} has nothing on {from}", side_name(side)),
                _ => format!(
                    "{} has no {} to move there",
                    side_name(side),
                    mover.map_or("piece", piece_name)
                ),
            })?;
        attempts.retain(|attempt| flaw(attempt) == least);
        match &attempts[..] {
            [_] => Ok(attempts.remove(0)),
            _ if least == Some(Flaw::CannotReach) => {
                let mut reasons: Vec<String> =
                    attempts.into_iter().filter_map(|it| Some(it.flaw?.1)).collect();
                reasons.dedup();
                Err(reasons.join(", and "))
            }
            several => {
                let origins: Vec<String> =
                    several.iter().map(|attempt| attempt.mv.from.to_string()).collect();
                Err(format!(
                    "it could mean the {} on {}",
                    mover.map_or("piece", piece_name),
                    origins.join(" or ")
                ))
            }
        }
    }

    fn step(&self, mut mv: Move, is_coordinates: bool) -> Attempt {
        let side = self.side_to_move();
        let mover = self.man_on(mv.from).map_or(Piece::Pawn, |(_, kind)| kind);
        let promotes = mover == Piece::Pawn && mv.to.rank() == Rank::Eighth.relative_to(side);
        let asked = std::mem::replace(&mut mv.promotion, promotes.then_some(Piece::Queen));
        let obstacle = self.obstacle(mv, mover);
        if is_coordinates
            && mover == Piece::King
            && obstacle.is_some()
            && asked.is_none()
            && mv.from.rank() == mv.to.rank()
        {
            let is_meant =
                |it: &Attempt| it.mv.to == mv.to || castling_ends(it.mv.from, it.mv.to)[0] == mv.to;
            if let Some(castling) =
                [true, false].into_iter().filter_map(|it| self.castle(it).ok()).find(is_meant)
            {
                return castling;
            }
        }
        let flaw = match (obstacle, asked) {
            (Some(reason), _) => Some((Flaw::CannotReach, reason)),
            (None, Some(kind)) if !promotes || matches!(kind, Piece::Pawn | Piece::King) => Some((
                Flaw::BreaksRule,
                format!("this move cannot promote to a {}", piece_name(kind)),
            )),
            (None, _) => {
                mv.promotion = asked.or(mv.promotion);
                self.check_after(mv, false)
            }
        };
        Attempt { mv, is_castling: false, flaw }
    }

    /// Why the `mover` cannot get there, if it cannot.
    fn obstacle(&self, Move { from, to, .. }: Move, mover: Piece) -> Option<String> {
        let (side, occupied) = (self.side_to_move(), self.squares(|_, _| true));
        let is_pawn_capture = mover == Piece::Pawn && get_pawn_attacks(from, side).has(to);
        let is_pawn_push =
            mover == Piece::Pawn && get_pawn_quiets(from, side, BitBoard::EMPTY).has(to);
        let path =
            get_between_rays(from, to) | if is_pawn_push { to.bitboard() } else { BitBoard::EMPTY };
        Some(match self.man_on(to) {
            _ if !is_pawn_push && !reach(mover, side, from).has(to) => {
                format!("the {} does not move that way", self.describe(from))
            }
            Some((owner, _)) if owner == side => {
                format!("{}'s own {} is there", side_name(side), self.describe(to))
            }
            None if is_pawn_capture && self.0.en_passant != Some(to) => {
                format!("the {} has nothing to take there", self.describe(from))
            }
            _ => format!(
                "the {} is in the way of the {}",
                self.describe((path & occupied).next_square()?),
                self.describe(from)
            ),
        })
    }

    fn castle(&self, is_short: bool) -> Result<Attempt, String> {
        let side = self.side_to_move();
        let rights = self.0.castle_rights(side);
        let right = if is_short { rights.short } else { rights.long };
        let lost = format!("{} has lost the right to castle on that side", side_name(side));
        let home = Rank::First.relative_to(side);
        let rook = Square::new(right.unwrap_or(if is_short { File::H } else { File::A }), home);
        let king = (self.squares(|owner, kind| (owner, kind) == (side, Piece::King))
            & home.bitboard())
        .next_square();
        let is_in_place = |king: &Square| {
            self.man_on(rook) == Some((side, Piece::Rook)) && (rook > *king) == is_short
        };
        let mv = Move {
            from: king.filter(is_in_place).ok_or_else(|| lost.clone())?,
            to: rook,
            promotion: None,
        };
        let [king_to, rook_to] = castling_ends(mv.from, mv.to);
        let way =
            |from: Square, to: Square| get_between_rays(from, to) | from.bitboard() | to.bitboard();
        let others = self.squares(|_, _| true) - mv.from.bitboard() - rook.bitboard();
        let broken = |reason: String| Some((Flaw::BreaksRule, reason));
        let flaw = if right.is_none() {
            broken(lost)
        } else if let Some(piece) =
            ((way(mv.from, king_to) | way(rook, rook_to)) & others).next_square()
        {
            broken(format!("the {} stands between king and rook", self.describe(piece)))
        } else if let Some(square) =
            way(mv.from, king_to).iter().find(|&it| self.attacker(it, !side).is_some())
        {
            broken(format!(
                "a king may not castle from, over or onto an attacked square, as {square} is"
            ))
        } else {
            self.check_after(mv, true)
        };
        Ok(Attempt { mv, is_castling: true, flaw })
    }

    fn check_after(&self, mv: Move, is_castling: bool) -> Option<(Flaw, String)> {
        let (side, mut next) = (self.side_to_move(), self.clone());
        next.make(mv, is_castling);
        let king =
            next.squares(|owner, kind| (owner, kind) == (side, Piece::King)).next_square()?;
        let checker = next.describe(next.attacker(king, !side)?);
        Some((Flaw::BreaksRule, format!("it leaves the king in check from the {checker}")))
    }

    fn attacker(&self, square: Square, by: Color) -> Option<Square> {
        let occupied = self.squares(|_, _| true);
        self.squares(|owner, _| owner == by).iter().find(|&from| {
            self.man_on(from).is_some_and(|(_, kind)| reach(kind, by, from).has(square))
                && get_between_rays(from, square).is_disjoint(occupied)
        })
    }

    fn make(&mut self, mv: Move, is_castling: bool) {
        let (side, setup) = (self.side_to_move(), &mut self.0);
        let mover = setup.square_mut(mv.from).take().map_or(Piece::Pawn, |(kind, _)| kind);
        let victim = setup.square_mut(mv.to).take().filter(|_| !is_castling);
        if is_castling {
            for (square, kind) in
                castling_ends(mv.from, mv.to).into_iter().zip([Piece::King, Piece::Rook])
            {
                *setup.square_mut(square) = Some((kind, side));
            }
        } else {
            *setup.square_mut(mv.to) = Some((mv.promotion.unwrap_or(mover), side));
        }
        let is_pawn = mover == Piece::Pawn;
        if is_pawn && setup.en_passant == Some(mv.to) {
            *setup.square_mut(Square::new(mv.to.file(), Rank::Fifth.relative_to(side))) = None;
        }
        let is_leap = is_pawn
            && [mv.from, mv.to].map(|it| it.rank().relative_to(side))
                == [Rank::Second, Rank::Fourth];
        setup.en_passant =
            is_leap.then(|| Square::new(mv.to.file(), Rank::Third.relative_to(side)));
        for owner in Color::ALL {
            let is_king_moved = owner == side && mover == Piece::King;
            let is_kept = |&file: &File| {
                !is_king_moved
                    && ![mv.from, mv.to]
                        .contains(&Square::new(file, Rank::First.relative_to(owner)))
            };
            let rights = setup.castle_rights_mut(owner);
            (rights.short, rights.long) =
                (rights.short.filter(is_kept), rights.long.filter(is_kept));
        }
        setup.halfmove_clock =
            if is_pawn || victim.is_some() { 0 } else { (setup.halfmove_clock + 1).min(100) };
        setup.fullmove_number =
            setup.fullmove_number.saturating_add(u16::from(side == Color::Black));
        setup.side_to_move = !side;
    }
}

/// What a piece attacks on an empty board.
fn reach(kind: Piece, side: Color, from: Square) -> BitBoard {
    match kind {
        Piece::Pawn => get_pawn_attacks(from, side),
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_rays(from),
        Piece::Rook => get_rook_rays(from),
        Piece::Queen => get_bishop_rays(from) | get_rook_rays(from),
        Piece::King => get_king_moves(from),
    }
}
