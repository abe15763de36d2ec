use super::{Color, Move, Position, Square};

/// Why the rules end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The side to move is mated.
    Checkmate {
        /// The side that gave mate.
        winner: Color,
    },
    /// The side to move has no move, and is not in check.
    Stalemate,
    /// The position has arisen for the third time.
    Repetition,
    /// Fifty moves have passed without a capture or a pawn move.
    FiftyMoves,
    /// Neither side has the material to mate.
    InsufficientMaterial,
}

impl Ending {
    /// Who won, if anyone.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate { winner } => Some(winner),
            _ => None,
        }
    }

    /// The ending in a word or two.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate { .. } => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "repetition",
            Self::FiftyMoves => "fifty moves",
            Self::InsufficientMaterial => "insufficient material",
        }
    }
}

/// A position and the moves that led to it.
#[derive(Clone, Debug)]
pub struct Game {
    /// The start, and the position after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    /// Stands among the moves for a null move, which annotated games sometimes have.
    pub const PASS: Move = Move { from: Square::A1, to: Square::A1, promotion: None };

    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        /// Room for most games, so that they are never copied as they grow.
        const PLIES: usize = 160;
        let mut positions = Vec::with_capacity(PLIES);
        positions.push(start);
        Self { positions, moves: Vec::with_capacity(PLIES) }
    }

    /// Where the game began.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// Where the game stands.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move, with the position in which it was played.
    pub fn plies(&self) -> impl DoubleEndedIterator<Item = (&Position, Move)> + ExactSizeIterator {
        self.positions.iter().zip(self.moves.iter().copied())
    }

    /// Plays `mv`, which must be legal.
    #[inline]
    pub fn play(&mut self, mv: Move) {
        debug_assert!(self.position().is_legal(mv));
        self.positions.push(self.position().after(mv));
        self.moves.push(mv);
    }

    /// Plays a null move, unless the side to move is in check, and says whether it did.
    pub fn pass(&mut self) -> bool {
        let Some(next) = self.position().after_null_move() else { return false };
        self.positions.push(Position::new(
            next.board().clone(),
            self.position().halfmove_clock().saturating_add(1),
        ));
        self.moves.push(Self::PASS);
        true
    }

    /// Takes back the last move, and returns it.
    pub fn take_back(&mut self) -> Option<Move> {
        self.moves.pop().inspect(|_| _ = self.positions.pop())
    }

    /// The positions that could still be repeated, oldest first and the present one last.
    pub(crate) fn repeatable(&self) -> &[Position] {
        let reversible = usize::from(self.position().halfmove_clock()).min(100);
        &self.positions[self.moves.len().saturating_sub(reversible)..]
    }

    /// How the game has ended, if it has. Draws that a player could claim count as claimed.
    pub fn ending(&self) -> Option<Ending> {
        let position = self.position();
        let key = position.key();
        let same_side_to_move = self.repeatable().iter().rev().step_by(2);
        if !position.has_legal_move() {
            let winner = !position.side_to_move();
            Some(if position.in_check() { Ending::Checkmate { winner } } else { Ending::Stalemate })
        } else if position.has_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if position.halfmove_clock() >= 100 {
            Some(Ending::FiftyMoves)
        } else if same_side_to_move.filter(|earlier| earlier.key() == key).count() >= 3 {
            Some(Ending::Repetition)
        } else {
            None
        }
    }
}
