//! What a file means by a result that is a bare number.

use crate::base::notation::with_either_mark;

/// The results from which the scale is told, unless they leave it open.
const SAMPLE: usize = 2000;
/// More of one number than this are no slips.
const MOST_STRAYS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// From 0 to 1.
    Points,
    /// 0, 1 and 2.
    HalfPoints,
    /// -1, 0 and 1.
    Signs,
}

impl Scale {
    /// The scale of a file with these `results`. They are read on for as long as they are only 0 and
    /// 1, which every scale has, and there is none if they never tell.
    pub(crate) fn of(results: impl Iterator<Item = String>) -> Option<Self> {
        let (mut counts, mut others) = ([0; 4], 0);
        for (read, result) in (1..).zip(results) {
            let number = with_either_mark(&result);
            match [-1.0, 0.0, 1.0, 2.0].iter().position(|&it| number == Some(it)) {
                Some(at) => counts[at] += 1,
                None => others += 1,
            }
            if read >= SAMPLE && counts[0].max(counts[3]).max(others) > MOST_STRAYS {
                break;
            }
        }
        let [minus_ones, .., twos] = counts;
        let all = counts.iter().sum::<usize>() + others;
        // One stray number must not change the meaning of all the others.
        let prevails = |marks: usize, rivals: usize| {
            (marks > MOST_STRAYS || marks * 50 > all) && marks > rivals && rivals * 10 < all
        };
        match () {
            () if prevails(minus_ones, twos + others) => Some(Self::Signs),
            () if prevails(twos, minus_ones + others) => Some(Self::HalfPoints),
            () => (others > 0).then_some(Self::Points),
        }
    }

    /// The points from 0 to 1 that `number` stands for, if it is a result on this scale.
    pub(super) fn points(self, number: f64) -> Option<f32> {
        let points = match self {
            Self::Points => number,
            _ if number.fract() != 0.0 => return None,
            Self::HalfPoints => number / 2.0,
            Self::Signs => (number + 1.0) / 2.0,
        };
        (0.0..=1.0).contains(&points).then_some(points as f32)
    }
}
