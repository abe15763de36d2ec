//! The one rule of every reader of lines: a bad line is named, counted and skipped, and many bad lines
//! stop the command.

use counterweight::input::{Diagnostic, Result};

use super::words::{count, plural};

/// This many are named, and are never too many.
const A_FEW: u64 = 5;
/// Beyond a few, one line in this many may be bad: of a whole file, and of its beginning.
const TOLERANCE: u64 = 50;
const TOLERANCE_SO_FAR: u64 = 4;
const FEWEST_SO_FAR: u64 = 1000;

/// Some of a file's lines. Those of later lines can be added.
#[derive(Clone, Default)]
pub(crate) struct BadLines {
    lines: u64,
    bad: Instances,
    /// Those that were kept, with a warning.
    mended: Instances,
}

#[derive(Clone, Default)]
struct Instances {
    count: u64,
    first_few: Vec<Diagnostic>,
}

impl Instances {
    fn note(&mut self, fault: impl FnOnce() -> Diagnostic) {
        self.count += 1;
        self.first_few.extend((self.count <= A_FEW).then(fault));
    }

    fn add(&mut self, later: Self) {
        self.count += later.count;
        self.first_few.extend(later.first_few);
        self.first_few.truncate(A_FEW as usize);
    }
}

impl BadLines {
    /// Takes in how one line was read: it may have a warning. `place` says where a fault is.
    pub(crate) fn note(
        &mut self,
        outcome: Result<Option<Diagnostic>>,
        place: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        self.lines += 1;
        match outcome {
            Ok(None) => {}
            Ok(Some(warning)) => self.mended.note(|| place(warning)),
            Err(fault) => self.bad.note(|| place(fault)),
        }
    }

    pub(crate) fn add(&mut self, later: Self) {
        self.lines += later.lines;
        self.bad.add(later.bad);
        self.mended.add(later.mended);
    }

    pub(crate) fn skipped(&self) -> u64 {
        self.bad.count
    }

    /// Refuses a `file` that is plainly not what it should be, without reading it all.
    pub(crate) fn check_so_far(&self, file: &str) -> Result<()> {
        let is_many = self.lines >= FEWEST_SO_FAR && self.bad.count * TOLERANCE_SO_FAR > self.lines;
        if is_many { Err(self.refusal(file, "the first ")) } else { Ok(()) }
    }

    /// The warnings about the whole `file`, unless too many of its lines are bad.
    pub(crate) fn finish(self, file: &str) -> Result<Vec<Diagnostic>> {
        let (bad, mended) = (self.bad.count, self.mended.count);
        if bad > 0 && bad == self.lines || bad > A_FEW && bad * TOLERANCE > self.lines {
            return Err(self.refusal(file, "the "));
        }
        let named = self.bad.first_few.into_iter().map(|it| it.advise("(this line is skipped)"));
        let total = |number: u64, what: &str, cure: &str| {
            let cause =
                format!("{file}: {what} {} of {}", count(number), plural(self.lines, "line"));
            Diagnostic::new(cause, cure)
        };
        let totals = [
            (bad > 0).then(|| total(bad, "skipped", "correct them, if they matter")),
            (mended > A_FEW).then(|| total(mended, "mended", "the first few are shown above")),
        ];
        Ok(named.chain(self.mended.first_few).chain(totals.into_iter().flatten()).collect())
    }

    fn refusal(&self, file: &str, which: &str) -> Diagnostic {
        let first = self.bad.first_few[0].clone();
        if self.lines == 1 {
            return first;
        }
        let [bad, lines] = [self.bad.count, self.lines].map(count);
        first.within(format!("{bad} of {which}{lines} lines of {file} are bad, as this is"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warnings(bad: u64, lines: u64) -> Result<Vec<Diagnostic>> {
        let mut tally = BadLines::default();
        for line in 0..lines {
            tally.note(if line < bad { Err(Diagnostic::new("", "")) } else { Ok(None) }, |it| it);
        }
        tally.finish("a")
    }

    #[test]
    fn a_few_are_skipped_and_many_stop() {
        for (bad, lines, expected) in [(0, 0, 0), (0, 9, 0), (1, 2, 2), (5, 6, 6), (20, 1000, 6)] {
            assert_eq!(warnings(bad, lines).unwrap().len(), expected);
        }
        for (bad, lines) in [(1, 1), (6, 100), (21, 1000)] {
            assert!(warnings(bad, lines).is_err());
        }
    }
}
