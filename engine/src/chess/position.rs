use cozy_chess::{Board, get_pawn_attacks};

use super::{Color, Move, Piece, Placement, Rank, Square};

/// A legal position. Parse one from FEN; `Display` writes FEN.
///
/// Castling is the king taking its own rook, whatever the notation.
#[derive(Clone, Debug)]
pub struct Position {
    board: Board,
    /// The board's own clock stops at 100.
    halfmove_clock: u16,
}

impl Position {
    pub(super) fn new(board: Board, halfmove_clock: u16) -> Self {
        Self { board, halfmove_clock }
    }

    /// The start of standard chess.
    pub fn start() -> Self {
        Self::new(Board::startpos(), 0)
    }

    /// The Chess960 start with this number, modulo 960. Number 518 is the standard one.
    pub fn chess960_start(number: u32) -> Self {
        Self::new(Board::chess960_startpos(number % 960), 0)
    }

    #[inline(always)]
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// Who moves next.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.board.side_to_move()
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        !self.board.checkers().is_empty()
    }

    /// The plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// Whether either side has yet to lose a right to castle.
    pub fn has_castling_rights(&self) -> bool {
        let rights = Color::ALL.map(|side| self.board.castle_rights(side));
        rights.iter().any(|it| it.short.or(it.long).is_some())
    }

    /// The number of the coming move, from 1.
    pub fn move_number(&self) -> u16 {
        self.board.fullmove_number()
    }

    /// The piece or pawn on `square`.
    pub fn man_on(&self, square: Square) -> Option<(Color, Piece)> {
        self.board.color_on(square).map(|side| (side, self.kind_on(square)))
    }

    /// The kind of piece on `square`, found without a branch. An empty square reads as a pawn.
    #[inline(always)]
    pub(crate) fn kind_on(&self, square: Square) -> Piece {
        self.board.kind_on(square)
    }

    /// A hash that is equal for positions that count as a repetition.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        if self.board.en_passant().is_some() && self.en_passant().is_none() {
            self.board.hash_without_ep()
        } else {
            self.board.hash()
        }
    }

    /// The square that a pawn has just passed over, whether or not it can be taken there.
    #[inline]
    pub fn skipped_square(&self) -> Option<Square> {
        Some(Square::new(self.board.en_passant()?, Rank::Sixth.relative_to(self.side_to_move())))
    }

    /// The en passant square, if a pawn can legally capture there.
    #[inline]
    pub(crate) fn en_passant(&self) -> Option<Square> {
        let (side, to) = (self.side_to_move(), self.skipped_square()?);
        let capturers = get_pawn_attacks(to, !side) & self.board.colored_pieces(side, Piece::Pawn);
        capturers.iter().any(|from| self.is_legal(Move { from, to, promotion: None })).then_some(to)
    }

    /// Every legal move, in a fixed order.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.board.generate_moves(|of_one_piece| {
            moves.extend(of_one_piece);
            false
        });
        moves
    }

    /// Whether the side to move can move at all.
    pub fn has_legal_move(&self) -> bool {
        self.board.generate_moves(|_| true)
    }

    /// Whether `mv` can be played here.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        self.board.is_legal(mv)
    }

    /// Whether the legal move `mv` castles.
    #[inline(always)]
    pub fn is_castling(&self, mv: Move) -> bool {
        self.board.colors(self.side_to_move()).has(mv.to)
    }

    /// Whether the legal move `mv` captures.
    #[inline(always)]
    pub(crate) fn is_capture(&self, mv: Move) -> bool {
        self.board.colors(!self.side_to_move()).has(mv.to)
            | (self.board.pieces(Piece::Pawn).has(mv.from) & (mv.from.file() != mv.to.file()))
    }

    /// The position after `mv`, which must be legal.
    #[inline(always)]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.board.play_unchecked(mv);
        let is_reversible = next.board.halfmove_clock() != 0;
        next.halfmove_clock = if is_reversible { self.halfmove_clock.saturating_add(1) } else { 0 };
        next
    }

    /// The position after a null move, unless in check. No repetition reaches across one.
    #[inline(always)]
    pub(crate) fn after_null_move(&self) -> Option<Self> {
        self.board.null_move().map(|board| Self::new(board, 0))
    }

    /// Whether neither side has the material to mate: one knight at most, or bishops of one colour.
    #[inline(always)]
    pub(crate) fn has_insufficient_material(&self) -> bool {
        self.board.has_insufficient_material()
    }

    /// White's material less Black's, in pawns, with pieces at 3, 3, 5 and 9.
    #[inline(always)]
    pub fn material_lead(&self) -> i32 {
        self.board.material_lead()
    }

    /// Whether `side` has nothing but its king.
    #[inline(always)]
    pub fn has_bare_king(&self, side: Color) -> bool {
        self.board.has_bare_king(side)
    }

    /// The same position with the colours swapped and the board upside down.
    #[cfg(test)]
    pub(crate) fn mirrored(&self) -> Self {
        let mut mirror = cozy_chess::BoardBuilder::from_board(&self.board);
        mirror.board =
            Square::ALL.map(|at| self.man_on(at.flip_rank()).map(|(side, kind)| (kind, !side)));
        mirror.side_to_move = !mirror.side_to_move;
        mirror.castle_rights.reverse();
        mirror.en_passant = mirror.en_passant.map(Square::flip_rank);
        Self::new(mirror.build().expect("a legal position mirrors to one"), self.halfmove_clock)
    }
}
