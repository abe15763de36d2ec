//! Standard algebraic notation: written strictly, and read as people write it.

use super::written::{Written, readings};
use super::{BitBoard, LooseBoard, Move, Piece, Position, Rank, Square};
use crate::input::{Diagnostic, Result};

/// What a reading comes to in a position.
enum Matches {
    None,
    One(Move),
    Several,
}

impl Position {
    /// The legal move `mv`, as PGN writes it.
    pub fn san(&self, mv: Move) -> String {
        let mut text = String::with_capacity(8);
        if self.is_castling(mv) {
            text += if mv.to.file() > mv.from.file() { "O-O" } else { "O-O-O" };
        } else {
            let mover = self.kind_on(mv.from);
            if mover != Piece::Pawn {
                text.push(char::from(mover).to_ascii_uppercase());
                self.tell_apart(mover, mv, &mut text);
            } else if self.is_capture(mv) {
                text.push(mv.from.file().into());
            }
            text.extend(self.is_capture(mv).then_some('x'));
            text.extend([char::from(mv.to.file()), mv.to.rank().into()]);
            text.extend(
                mv.promotion.iter().flat_map(|&kind| ['=', char::from(kind).to_ascii_uppercase()]),
            );
        }
        let next = self.after(mv);
        text.extend(next.in_check().then(|| if next.has_legal_move() { '+' } else { '#' }));
        text
    }

    /// Each move of a legal `line` that starts here.
    pub fn san_line(&self, line: &[Move]) -> Vec<String> {
        let step = |position: &mut Self, &mv: &Move| {
            Some(std::mem::replace(position, position.after(mv)).san(mv))
        };
        line.iter().scan(self.clone(), step).collect()
    }

    fn tell_apart(&self, mover: Piece, mv: Move, text: &mut String) {
        let alike = self.board().colored_pieces(self.side_to_move(), mover) - mv.from.bitboard();
        let rivals: BitBoard =
            alike.iter().filter(|&from| self.is_legal(Move { from, ..mv })).collect();
        let [shares_file, shares_rank] = [mv.from.file().bitboard(), mv.from.rank().bitboard()]
            .map(|line| !rivals.is_disjoint(line));
        text.extend(
            (!rivals.is_empty() && (!shares_file || shares_rank))
                .then_some(char::from(mv.from.file())),
        );
        text.extend(shares_file.then_some(char::from(mv.from.rank())));
    }

    /// Reads a legal move in SAN or coordinates, in any letter case that leaves no doubt. Captures
    /// need no mark, `ab` is a pawn's capture, and a pawn promotes to a queen unless told
    /// otherwise. The error says why a move is illegal.
    pub fn parse_move(&self, text: &str) -> Result<Move> {
        for written in readings(text) {
            match self.matches(written) {
                Matches::None => {}
                Matches::One(mv) => return Ok(mv),
                Matches::Several => break,
            }
        }
        let fault = LooseBoard::from(self).obey(text)?.fault;
        Err(fault.unwrap_or_else(|| {
            Diagnostic::new(format!("`{text}` is illegal"), "play another move")
        }))
    }

    fn matches(&self, written: Written) -> Matches {
        let (board, side) = (self.board(), self.side_to_move());
        let (mover, from, to, promotion) = match written {
            Written::Step { mover, from, to, promotion } => (mover, from, to, promotion),
            Written::Castle { is_short } => {
                let (rights, from) = (board.castle_rights(side), board.king(side));
                let rook = if is_short { rights.short } else { rights.long };
                let castling = rook.map(|file| Move {
                    from,
                    to: Square::new(file, from.rank()),
                    promotion: None,
                });
                return castling
                    .filter(|&mv| self.is_legal(mv))
                    .map_or(Matches::None, Matches::One);
            }
        };
        let mut found = Matches::None;
        for from in
            from & mover.map_or(board.colors(side), |mover| board.colored_pieces(side, mover))
        {
            for to in to {
                let promotes = self.kind_on(from) == Piece::Pawn
                    && to.rank() == Rank::Eighth.relative_to(side);
                let mv =
                    Move { from, to, promotion: promotion.or(promotes.then_some(Piece::Queen)) };
                let legal = match mover {
                    None => self.legal_reading(mv),
                    Some(_) => Some(mv).filter(|&mv| self.is_legal(mv) && !self.is_castling(mv)),
                };
                found = match (found, legal) {
                    (found, None) => found,
                    (Matches::None, Some(mv)) => Matches::One(mv),
                    _ => Matches::Several,
                };
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{positions, seeded};

    const BUSY: &str = "r3k2r/1P6/8/2pP4/1n6/N1p3N1/1P6/R1B1K2R w KQkq c6";

    #[test]
    fn moves_are_read_as_people_write_them() {
        let position: Position = BUSY.parse().unwrap();
        for (san, typed) in [
            ("O-O", "0-0 o-o e1g1 E1H1"),
            ("dxc6", "dc dxc6e.p. dc6+ D5C6 d5-c6"),
            ("bxa8=Q+", "ba bxa8 b7a8q ba8(Q)"),
            ("b8=N", "b8N b8=n B7B8N"),
            ("bxc3", "bc3 bc b2xc3"),
            ("Be3", "be3 BE3 Bc1e3 ♗e3!?"),
            ("Nb5", "nb5 Nxb5+ Nab5 N3b5"),
        ] {
            for text in typed.split(' ') {
                assert_eq!(
                    position.parse_move(text).map(|mv| position.san(mv)),
                    Ok(san.into()),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn an_illegal_move_is_explained() {
        for (fen, text, reason) in [
            (BUSY, "hello", "not a move"),
            (BUSY, "Qd4", "has no queen"),
            (BUSY, "Bc2", "bishop on c1 does not move that way"),
            (BUSY, "Ra5", "the way"),
            (BUSY, "Bb2", "own pawn"),
            (BUSY, "0-0-0", "between"),
            (BUSY, "e4e5", "nothing on e4"),
            (BUSY, "b3=Q", "promote"),
            ("4k3/8/8/8/8/8/4K3/R6R w - -", "Rd1", "a1 or h1"),
            ("4k3/8/8/8/8/8/4K3/R6R w - -", "O-O", "right to castle"),
            ("4kr2/8/8/8/8/8/8/4K2R w K -", "O-O", "attacked"),
            ("4k3/4r3/8/8/8/8/4N3/4K3 w - -", "Nc3", "king in check from the rook on e7"),
        ] {
            let fault = fen.parse::<Position>().unwrap().parse_move(text).unwrap_err();
            assert!(fault.cause().contains(reason), "{text}: {fault}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn every_move_reads_back_and_the_loose_board_finds_no_fault(position in positions()) {
            for mv in position.legal_moves() {
                let san = position.san(mv);
                prop_assert_eq!(position.parse_move(&san), Ok(mv));
                let mut loose = LooseBoard::from(&position);
                prop_assert_eq!(loose.obey(&san).unwrap().fault, None, "{} {}", position, san);
                prop_assert_eq!(loose.position().unwrap().key(), position.after(mv).key());
            }
        }

        #[test]
        fn any_text_is_a_legal_move_or_a_fault(position in positions(), text in "[a-hKQRBNOx=1-8é-]{0,7}") {
            let is_sound = LooseBoard::from(&position).obey(&text).is_ok_and(|it| it.fault.is_none());
            let parsed = position.parse_move(&text);
            prop_assert_eq!(is_sound, parsed.is_ok(), "{} {}", position, text);
            prop_assert!(parsed.is_err() || position.is_legal(parsed.unwrap()));
        }
    }
}
