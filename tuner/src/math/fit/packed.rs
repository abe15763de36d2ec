//! Features in two bytes each, which is how a fit's data waits between passes.

use counterweight::eval::Feature;

use crate::math::simd::vectorised;

/// Each word has a column in its low bits, and a count in the rest.
#[derive(Clone, Debug)]
pub(super) struct Packed {
    words: Box<[i16]>,
    column_bits: u32,
    /// The counts that their words cannot hold, each after its place.
    large_counts: Box<[(u32, i16)]>,
}

impl Packed {
    /// There is none if it would save little.
    pub(super) fn of(features: &[Feature]) -> Option<Self> {
        let columns = features.iter().fold(0, |all, feature| all | feature.column);
        let column_bits = Some(u16::BITS - columns.leading_zeros()).filter(|&bits| bits <= 14)?;
        let word = |it: &Feature| it.count << column_bits | it.column.cast_signed();
        let words: Box<[i16]> = features.iter().map(word).collect();
        let large = (0..).zip(features).filter(|(_, it)| word(it) >> column_bits != it.count);
        let large_counts: Box<[_]> = large.map(|(at, feature)| (at, feature.count)).collect();
        (8 * large_counts.len() < words.len()).then_some(Self { words, column_bits, large_counts })
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn unpack(&self) -> Vec<Feature> {
        let bits = self.column_bits % u16::BITS;
        let feature = |&word: &i16| Feature {
            column: word.cast_unsigned() % (1 << bits),
            count: word >> bits,
        };
        let mut features: Vec<Feature> = vectorised!(self.words.iter().map(feature).collect());
        self.large_counts.iter().for_each(|&(at, count)| features[at as usize].count = count);
        features
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_come_back_whatever_their_counts() {
        for columns in [1, 2, 389, 16_384] {
            let feature = |at: u16| Feature {
                column: (columns - 1) / (at % 3 + 1),
                count: if at.is_multiple_of(50) {
                    -30_000 + at as i16
                } else {
                    [1, -1][usize::from(at % 2)]
                },
            };
            let features: Vec<Feature> = (0..500).map(feature).collect();
            assert_eq!(Packed::of(&features).unwrap().unpack(), features);
        }
        assert!(Packed::of(&[Feature { column: 30_000, count: 1 }]).is_none());
    }
}
