//! What a condition can ask of a position.

use counterweight::chess::{Color, Piece, Position, Square};

use crate::games::record::Record;

/// As in a custom term with the usual `stage`.
const LAST_PHASE: f64 = 24.0;
/// The words for each third of the way.
pub(super) const PHASES: [&[&str]; 3] = [&["opening"], &["middlegame"], &["ending", "endgame"]];
/// In pawns, by [`Piece`].
const VALUES: [i8; 5] = [1, 3, 3, 5, 9];

pub(in crate::training) struct Subject<'a> {
    /// There is none for a labelled position.
    pub(in crate::training) game: Option<&'a Record>,
    pub(in crate::training) position: &'a Position,
    pub(in crate::training) ending_share: f64,
}

impl Subject<'_> {
    pub(super) fn third(&self) -> usize {
        crate::training::audit::third(self.ending_share as f32)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Fact {
    Ply,
    Move,
    Phase,
    Material,
    Balance,
    Imbalance,
    Pieces,
    Count(Piece),
}

pub(super) const FACTS: [(&str, Fact); 12] = [
    ("ply", Fact::Ply),
    ("move", Fact::Move),
    ("phase", Fact::Phase),
    ("material", Fact::Material),
    ("balance", Fact::Balance),
    ("imbalance", Fact::Imbalance),
    ("pieces", Fact::Pieces),
    ("pawns", Fact::Count(Piece::Pawn)),
    ("knights", Fact::Count(Piece::Knight)),
    ("bishops", Fact::Count(Piece::Bishop)),
    ("rooks", Fact::Count(Piece::Rook)),
    ("queens", Fact::Count(Piece::Queen)),
];

impl Fact {
    pub(super) fn named(name: &str) -> Option<Self> {
        FACTS.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
    }

    pub(super) fn of(self, &Subject { position, ending_share, .. }: &Subject<'_>) -> f64 {
        let both = || counts(position, |_| 1).map(f64::from);
        let number = f64::from(position.move_number());
        match self {
            Self::Ply => 2.0 * (number - 1.0) + f64::from(position.side_to_move() == Color::Black),
            Self::Move => number,
            Self::Phase => (LAST_PHASE * ending_share).round(),
            Self::Material => {
                both().iter().zip(VALUES).map(|(it, value)| it * f64::from(value)).sum()
            }
            Self::Balance => position.material_lead().into(),
            Self::Imbalance => position.material_lead().abs().into(),
            Self::Pieces => both()[1..].iter().sum(),
            Self::Count(kind) => both()[kind as usize],
        }
    }
}

/// White's pawns less Black's, and so on up to queens.
pub(super) fn material_balance(position: &Position) -> [i8; 5] {
    counts(position, |side| if side == Color::White { 1 } else { -1 })
}

fn counts(position: &Position, sign: impl Fn(Color) -> i8) -> [i8; 5] {
    let mut counts = [0; 5];
    for (side, kind) in Square::ALL.into_iter().filter_map(|square| position.man_on(square)) {
        counts.get_mut(kind as usize).into_iter().for_each(|count| *count += sign(side));
    }
    counts
}
