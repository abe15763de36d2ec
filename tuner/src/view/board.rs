//! A position, and what a set makes of it.

use console::{Alignment, Style, measure_text_width, pad_str};
use counterweight::chess::{BitBoard, Color, File, LooseBoard, Rank, Square};
use counterweight::eval::{Breakdown, TermScore};

use super::{Table, terminal};

/// The board as `viewer` sees it, with brackets around the `marked` squares.
pub(crate) fn diagram(board: &LooseBoard, marked: BitBoard, viewer: Color) -> String {
    let files = File::ALL.map(|file| if viewer == Color::White { file } else { file.flip() });
    let cell = |square: Square| {
        let piece = board.man_on(square);
        let letter = match piece {
            Some((Color::White, kind)) => char::from(kind).to_ascii_uppercase(),
            Some((Color::Black, kind)) => char::from(kind),
            None => '.',
        };
        let ink = if piece.is_some_and(|(side, _)| side == Color::White) { 231 } else { 16 };
        let paper = if BitBoard::DARK_SQUARES.has(square) { 94 } else { 137 };
        let text = if marked.has(square) { format!("[{letter}]") } else { format!(" {letter} ") };
        Style::new().bold().color256(ink).on_color256(paper).apply_to(text).to_string()
    };
    let row = |rank: Rank| {
        format!("  {rank} {}\n", files.map(|file| cell(Square::new(file, rank))).concat())
    };
    let rows: String =
        Rank::ALL.into_iter().rev().map(|rank| row(rank.relative_to(viewer))).collect();
    rows + "    " + &files.map(|file| format!(" {file} ")).concat() + "\n"
}

/// Centipawns by term and side, without the terms that give nothing. Beyond `most_rows`, the least
/// are summed.
pub(crate) fn breakdown_table(title: &str, breakdown: &Breakdown, most_rows: usize) -> String {
    let mut table = Table::new(&[title, ">White", ">Black", ">Net"]);
    let mut add = |name: &str, terms: &[&TermScore]| {
        let (white, black) =
            terms.iter().fold((0.0, 0.0), |sums, term| (sums.0 + term.white, sums.1 + term.black));
        let net = ((white - black) * 10.0).round() / 10.0 + 0.0;
        table.add([
            name.to_owned(),
            format!("{white:.1}"),
            format!("{black:.1}"),
            format!("{net:+.1}"),
        ]);
    };
    let mut terms: Vec<&TermScore> =
        breakdown.terms.iter().filter(|term| term.white != 0.0 || term.black != 0.0).collect();
    let mut shown = terms.len();
    if shown > most_rows {
        terms.sort_by(|a, b| b.net().abs().total_cmp(&a.net().abs()));
        shown = most_rows.saturating_sub(1);
    }
    terms[..shown].iter().for_each(|term| add(&term.name, &[term]));
    if shown < terms.len() {
        add("the rest", &terms[shown..]);
    }
    add("total", &terms);
    table.text()
}

/// Two blocks of text next to each other, or one above the other in a narrow terminal.
pub(crate) fn side_by_side(left: &str, right: &str) -> String {
    let [width, other] =
        [left, right].map(|block| block.lines().map(measure_text_width).max().unwrap_or(0));
    if terminal::width().is_some_and(|room| room < width + other + 2) {
        return format!("{left}\n{right}");
    }
    let (mut left, mut right) = (left.lines(), right.lines());
    let line = || match (left.next(), right.next()) {
        (None, None) => None,
        (a, b) => {
            let line = format!(
                "{}  {}",
                pad_str(a.unwrap_or(""), width, Alignment::Left, None),
                b.unwrap_or("")
            );
            Some(line.trim_end().to_owned() + "\n")
        }
    };
    std::iter::from_fn(line).collect()
}
