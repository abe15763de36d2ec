use super::Position;

/// The number of legal move sequences of exactly `depth` plies: the usual check of the rules.
pub fn perft(position: &Position, depth: u8) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut leaves = 0;
    position.board().generate_moves(|moves| {
        leaves += match depth {
            1 => moves.len() as u64,
            _ => moves.into_iter().map(|mv| perft(&position.after(mv), depth - 1)).sum(),
        };
        false
    });
    leaves
}
