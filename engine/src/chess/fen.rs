//! Forsyth-Edwards Notation. Reading it validates the position.

use std::{fmt, str::FromStr};

use cozy_chess::{BoardBuilder, BoardBuilderError, get_king_moves};

use super::{BitBoard, Color, File, Piece, Position, Rank, Square, side_name};
use crate::input::{Diagnostic, Result, plain_punctuation};

impl FromStr for Position {
    type Err = Diagnostic;

    /// Reads FEN, X-FEN or Shredder-FEN, with or without the two move counters, or an EPD record.
    fn from_str(fen: &str) -> Result<Self> {
        whole(&plain_punctuation(fen), &mut Err)
    }
}

/// Is told of a right that the position cannot have, and may refuse to do without it.
type OnStale<'a> = &'a mut dyn FnMut(Diagnostic) -> Result<()>;

impl Position {
    /// Reads the FEN at the start of `line`, and returns the rest of the line with it. If the FEN
    /// has no counters, the EPD operations `hmvc` and `fmvn` give them.
    pub fn parse_prefix(line: &str) -> Result<(Self, &str)> {
        prefix(line, &mut Err)
    }

    /// As [`parse_prefix`](Self::parse_prefix), but a castling right or an en passant square that
    /// the pieces rule out is dropped, and `warning` says so.
    pub fn parse_prefix_leniently<'a>(
        line: &'a str,
        warning: &mut Option<Diagnostic>,
    ) -> Result<(Self, &'a str)> {
        prefix(line, &mut noting_in(warning))
    }

    /// The same for a whole text.
    pub fn parse_leniently(fen: &str, warning: &mut Option<Diagnostic>) -> Result<Self> {
        whole(&plain_punctuation(fen), &mut noting_in(warning))
    }
}

fn noting_in(warning: &mut Option<Diagnostic>) -> impl FnMut(Diagnostic) -> Result<()> {
    |fault| {
        warning.get_or_insert(fault.advise("(it is dropped)"));
        Ok(())
    }
}

/// What quotes a FEN, or is left beside one that was copied from a list or a sentence.
fn is_stray(c: char) -> bool {
    c.is_whitespace() || "\"'`()[]{}<>.,;:*•".contains(c)
}

fn whole(fen: &str, on_stale: OnStale<'_>) -> Result<Position> {
    let (position, rest) = prefix(fen, on_stale)?;
    let has_operations = rest.starts_with(char::is_alphabetic) && rest.contains(';');
    if has_operations || rest.chars().all(is_stray) {
        return Ok(position);
    }
    let cure = "end it with the halfmove clock and the move number, such as `0 1`";
    Err(Diagnostic::new(format!("unexpected `{rest}` at the end of the FEN"), cure))
}

fn prefix<'a>(line: &'a str, on_stale: OnStale<'_>) -> Result<(Position, &'a str)> {
    let mut rest = line.trim_start_matches(|c: char| !c.is_ascii_alphanumeric() && is_stray(c));
    let fields = [(); 4].map(|()| take_field(&mut rest));
    if fields.contains(&"") {
        return Err(Diagnostic::new(
            format!("`{}` is not a whole FEN", line.trim()),
            "give the board, side to move, castling rights and en passant square, \
             such as `4k3/8/8/8/8/8/4P3/4K3 w - -`",
        ));
    }
    // The counters come as a pair: a lone number is something else, such as a result.
    let mut after_counters = rest;
    let counters = [(); 2].map(|()| take_field(&mut after_counters).parse::<u16>());
    let (clock, number) = match counters {
        [Ok(clock), Ok(number)] => {
            rest = after_counters;
            (clock, number)
        }
        _ => (epd_counter(rest, "hmvc")?.unwrap_or(0), epd_counter(rest, "fmvn")?.unwrap_or(1)),
    };
    Ok((build(fields, clock, number, on_stale)?, rest.trim()))
}

fn epd_counter(operations: &str, opcode: &str) -> Result<Option<u16>> {
    let unquoted = operations.split('"').step_by(2);
    let mut words = unquoted.flat_map(|it| it.split([' ', '\t', ';'])).filter(|it| !it.is_empty());
    if !words.any(|word| word.eq_ignore_ascii_case(opcode)) {
        return Ok(None);
    }
    let operand = words.next().and_then(|word| word.trim_matches(is_stray).parse().ok());
    operand.map(Some).ok_or_else(|| {
        Diagnostic::new(format!("`{opcode}` has no whole number"), format!("write `{opcode} 12;`"))
    })
}

fn take_field<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start();
    const ENDS: [bool; 256] = {
        let (mut ends, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            ends[byte as usize] = byte.is_ascii_whitespace()
                || matches!(byte, b';' | b',' | b'|' | b'[' | b'"' | b'\'' | b'`')
                || matches!(byte, b']' | b')' | b'}' | b'>' | b':');
            byte += 1;
        }
        ends
    };
    let is_end = |byte: u8| ENDS[usize::from(byte)];
    let (field, after) = text.split_at(text.bytes().position(is_end).unwrap_or(text.len()));
    *rest = after;
    field.strip_suffix('.').unwrap_or(field)
}

fn build(
    [pieces, side, castling, en_passant]: [&str; 4],
    clock: u16,
    number: u16,
    on_stale: OnStale<'_>,
) -> Result<Position> {
    let mut setup = BoardBuilder::empty();
    place_pieces(&mut setup, pieces)?;
    setup.side_to_move = match side {
        "w" | "W" => Color::White,
        "b" | "B" => Color::Black,
        _ => return Err(Diagnostic::new(format!("`{side}` is no side to move"), "write w or b")),
    };
    // The builder refuses impossible pieces too, but does not say why.
    finish(&mut setup, [castling, en_passant], clock, number, on_stale)
        .map_err(|fault| check_pieces(&setup).err().unwrap_or(fault))
}

fn finish(
    setup: &mut BoardBuilder,
    [castling, en_passant]: [&str; 2],
    clock: u16,
    number: u16,
    on_stale: OnStale<'_>,
) -> Result<Position> {
    for right in castling.chars().filter(|_| castling != "-") {
        grant_castling(setup, right, on_stale)?;
    }
    let bad_en_passant = || {
        let cure = "give the square that a pawn has just passed over, or `-`";
        Diagnostic::new(format!("the en passant square `{en_passant}` is impossible"), cure)
    };
    if en_passant != "-" {
        let square = en_passant.to_ascii_lowercase().parse().map_err(|_| bad_en_passant())?;
        setup.en_passant = Some(square);
    }
    setup.halfmove_clock = clock.min(100) as u8;
    setup.fullmove_number = number.max(1);

    let mut built = setup.build();
    if matches!(built, Err(BoardBuilderError::InvalidEnPassant)) {
        on_stale(bad_en_passant())?;
        setup.en_passant = None;
        built = setup.build();
    }
    let board = built.map_err(|_| {
        Diagnostic::new(
            format!("{} is in check but is not to move", side_name(!setup.side_to_move)),
            "change the side to move, or take the check away",
        )
    })?;
    check_apart(Color::ALL.map(|side| board.king(side)))?;
    if board.checkers().len() > 2 {
        return Err(Diagnostic::new(
            "more than two pieces give check",
            "no move does that: move one",
        ));
    }
    Ok(Position::new(board, clock))
}

/// What each byte of a rank stands for: a piece or none, and its width, which is 0 for any other
/// byte. A table, like the branchless loop below, because a fit reads millions of positions.
const MEANINGS: [(Option<(Piece, Color)>, u16); 256] = {
    let (mut meanings, mut index) = ([(None, 0); 256], 0);
    while index < 8 {
        meanings[b'1' as usize + index] = (None, index as u16 + 1);
        if index < Piece::NUM {
            meanings[b"PNBRQK"[index] as usize] = (Some((Piece::ALL[index], Color::White)), 1);
            meanings[b"pnbrqk"[index] as usize] = (Some((Piece::ALL[index], Color::Black)), 1);
        }
        index += 1;
    }
    meanings
};

fn place_pieces(setup: &mut BoardBuilder, pieces: &str) -> Result<()> {
    let (mut filled, mut slashes, mut is_sound) = (0, 0, true);
    for byte in pieces.bytes() {
        let (piece, width) = MEANINGS[usize::from(byte)];
        setup.board[(filled % 64) ^ 56] = piece;
        filled += usize::from(width);
        slashes += usize::from(byte == b'/');
        is_sound &= (width > 0) | (byte == b'/') & (filled == 8 * slashes);
    }
    if is_sound && filled == 64 && slashes == 7 { Ok(()) } else { Err(fault_in_board(pieces)) }
}

#[cold]
fn fault_in_board(pieces: &str) -> Diagnostic {
    let ranks = pieces.split('/').count();
    let width = |letter: char| u8::try_from(letter).map_or(0, |it| MEANINGS[usize::from(it)].1);
    let in_row = |(row, rank): (&str, Rank)| {
        if let Some(letter) = row.chars().find(|&letter| width(letter) == 0) {
            let cure = "use PNBRQK for White, pnbrqk for Black and 1 to 8 for empty squares";
            return Some(Diagnostic::new(
                format!("`{letter}` on rank {rank} is not a piece"),
                cure,
            ));
        }
        let squares: usize = row.chars().map(width).map(usize::from).sum();
        let cause = format!("rank {rank}, `{row}`, has {squares} squares");
        (squares != 8).then(|| Diagnostic::new(cause, "make its letters and numbers add up to 8"))
    };
    let rows = pieces.split('/').zip(Rank::ALL.into_iter().rev());
    rows.filter(|_| ranks == 8).find_map(in_row).unwrap_or_else(|| {
        let cure = "a FEN starts with eight ranks, from the eighth down, with `/` between them";
        Diagnostic::new(format!("the board `{pieces}` has {ranks} of 8 ranks"), cure)
    })
}

fn owner(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

/// Checks that a game could have these pieces, and returns the kings' squares.
pub(super) fn check_pieces(setup: &BoardBuilder) -> Result<[Square; 2]> {
    let mut pieces = [[BitBoard::EMPTY; Piece::NUM]; Color::NUM];
    for (square, (kind, side)) in
        Square::ALL.into_iter().filter_map(|it| Some((it, setup.square(it)?)))
    {
        pieces[side as usize][kind as usize] |= square.bitboard();
    }
    let edges = Rank::First.bitboard() | Rank::Eighth.bitboard();
    if let Some(square) = ((pieces[0][0] | pieces[1][0]) & edges).next_square() {
        return Err(Diagnostic::new(
            format!("a pawn stands on {square}"),
            "keep pawns on ranks 2 to 7",
        ));
    }
    for (side, [pawns, knights, bishops, rooks, queens, kings]) in
        Color::ALL.into_iter().zip(pieces)
    {
        let all = pawns | knights | bishops | rooks | queens | kings;
        let (count, what, cure) = match [kings, pawns, all].map(BitBoard::len) {
            [kings @ (0 | 2..), ..] => (kings, "kings", "give each side one king"),
            [_, pawns @ (9..), _] => (pawns, "pawns", "give a side eight pawns at most"),
            [.., pieces @ (17..)] => (pieces, "pieces and pawns", "give a side sixteen at most"),
            _ => continue,
        };
        return Err(Diagnostic::new(format!("{} has {count} {what}", side_name(side)), cure));
    }
    let kings = pieces.map(|[.., kings]| kings.next_square().expect("each side has one king"));
    check_apart(kings).map(|()| kings)
}

fn check_apart(kings: [Square; 2]) -> Result<()> {
    if get_king_moves(kings[0]).has(kings[1]) {
        return Err(Diagnostic::new("the kings stand next to each other", "move them apart"));
    }
    Ok(())
}

/// `K` and `Q` mean the outermost rook on that wing, and a file letter the rook on that file.
fn grant_castling(setup: &mut BoardBuilder, right: char, on_stale: OnStale<'_>) -> Result<()> {
    let side = owner(right);
    let home = Rank::First.relative_to(side);
    let holds = |file, kind| setup.square(Square::new(file, home)) == Some((kind, side));
    let king = File::ALL.into_iter().find(|&file| holds(file, Piece::King));
    let mut rooks = File::ALL.into_iter().filter(|&file| holds(file, Piece::Rook));
    let rook = match right.to_ascii_lowercase() {
        'k' => rooks.rfind(|&file| Some(file) > king),
        'q' => rooks.find(|&file| Some(file) < king),
        letter @ 'a'..='h' => rooks.find(|&file| char::from(file) == letter),
        _ => {
            let cure = "use letters from KQkq, the rooks' files, or `-` for none";
            return Err(Diagnostic::new(format!("`{right}` is no castling right"), cure));
        }
    };
    let Some((rook, king)) = rook.zip(king) else {
        let cause = format!("the castling right `{right}` needs its king and rook on rank {home}");
        return on_stale(Diagnostic::new(cause, "remove that letter, or write `-` for no rights"));
    };
    let rights = setup.castle_rights_mut(side);
    let wing = if rook > king { &mut rights.short } else { &mut rights.long };
    if wing.replace(rook).is_some_and(|earlier| earlier != rook) {
        let cause = format!("{} has two castling rights on one wing", side_name(side));
        return Err(Diagnostic::new(cause, "keep one of them"));
    }
    Ok(())
}

impl fmt::Display for Position {
    /// Writes X-FEN, with an en passant square only where the capture is legal.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cozy = self.board().to_string();
        let pieces = cozy.split(' ').next().unwrap_or_default();
        let castling: String = Color::ALL.into_iter().flat_map(|side| rights(self, side)).collect();
        write!(
            f,
            "{pieces} {} {} {} {} {}",
            self.side_to_move(),
            if castling.is_empty() { "-" } else { &castling },
            self.en_passant().map_or("-".to_owned(), |square| square.to_string()),
            self.halfmove_clock(),
            self.move_number(),
        )
    }
}

fn rights(position: &Position, side: Color) -> impl Iterator<Item = char> {
    let board = position.board();
    let rooks = board.colored_pieces(side, Piece::Rook) & Rank::First.relative_to(side).bitboard();
    let rights = board.castle_rights(side);
    [(rights.short, rooks.iter().last(), 'k'), (rights.long, rooks.next_square(), 'q')]
        .into_iter()
        .filter_map(|(rook, outermost, wing)| {
            rook.map(|file| if outermost.map(Square::file) == rook { wing } else { file.into() })
        })
        .map(move |letter| if side == Color::White { letter.to_ascii_uppercase() } else { letter })
}
