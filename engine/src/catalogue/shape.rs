use crate::chess::{File, Piece, Square, piece_name};

/// What a term's slots stand for. Squares and ranks are as the owner sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Single,
    Files,
    Ranks,
    /// Ranks 2 to 7.
    PawnRanks,
    /// Ranks 4 to 7.
    LateRanks,
    Squares,
    /// The counts from the first number to the second, which also stands for all higher ones.
    Counts(usize, usize),
    /// This many kinds, from the pawn up.
    Kinds(usize),
    /// Knight to queen.
    Pieces,
}

/// How the weights that a set gives are spread over a term's slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// One weight for all slots.
    Uniform,
    /// Weights for files a to d, shared with files h to e.
    Mirrored,
    /// A weight for each slot.
    Full,
}

impl Shape {
    pub(crate) const fn slots(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Files | Self::Ranks => 8,
            Self::PawnRanks => 6,
            Self::Squares => 64,
            Self::Counts(least, most) => most - least + 1,
            Self::Kinds(kinds) => kinds,
            Self::Pieces | Self::LateRanks => 4,
        }
    }

    /// The layout that has this many weights.
    pub(crate) fn layout(self, weights: usize) -> Option<Layout> {
        match self {
            _ if weights == 1 => Some(Layout::Uniform),
            _ if weights == self.slots() => Some(Layout::Full),
            Self::Files | Self::Squares if weights * 2 == self.slots() => Some(Layout::Mirrored),
            _ => None,
        }
    }

    /// What `slot` is called in a weight's name.
    pub(crate) fn label(self, slot: usize) -> String {
        match self {
            Self::Single => String::new(),
            Self::Files => File::index(slot).to_string(),
            Self::Ranks => format!("rank{}", slot + 1),
            Self::PawnRanks => format!("rank{}", slot + 2),
            Self::LateRanks => format!("rank{}", slot + 4),
            Self::Squares => Square::index(slot).to_string(),
            Self::Counts(least, _) => (least + slot).to_string(),
            Self::Kinds(_) => piece_name(Piece::index(slot)).to_owned(),
            Self::Pieces => piece_name(Piece::index(slot + 1)).to_owned(),
        }
    }

    /// What to write in a set for a term of this shape.
    pub(crate) fn describe(self) -> String {
        match self {
            Self::Single => "one number".to_owned(),
            Self::Files => "8 numbers for files a to h, or 4 to mirror".to_owned(),
            Self::Ranks => "8 numbers for ranks 1 to 8".to_owned(),
            Self::PawnRanks => "6 numbers for ranks 2 to 7".to_owned(),
            Self::LateRanks => "4 numbers for ranks 4 to 7".to_owned(),
            Self::Squares => "8 rows of 8 numbers, or of 4 to mirror".to_owned(),
            Self::Kinds(kinds) => {
                let others: Vec<String> = (0..kinds - 1).map(|slot| self.label(slot)).collect();
                format!("{kinds} numbers for {} and {}", others.join(", "), self.label(kinds - 1))
            }
            Self::Pieces => "4 numbers for knight, bishop, rook and queen".to_owned(),
            Self::Counts(least, most) => {
                format!("{} numbers for counts {least} to {most}", self.slots())
            }
        }
    }
}

impl Layout {
    /// The index of the weight that `slot` uses.
    pub(crate) fn weight_of(self, slot: usize) -> usize {
        match self {
            Self::Uniform => 0,
            Self::Mirrored => slot / 8 * 4 + (slot % 8).min(7 - slot % 8),
            Self::Full => slot,
        }
    }

    /// The first slot that uses the weight with this index.
    pub(crate) fn slot_of(self, weight: usize) -> usize {
        if self == Self::Mirrored { weight / 4 * 8 + weight % 4 } else { weight }
    }
}
