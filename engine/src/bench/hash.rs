//! A hash and a random stream that no platform, compiler or library version changes.

/// SplitMix64, with each word added into its state.
#[derive(Default)]
pub(super) struct Hash(u64);

impl Hash {
    pub(super) fn of(text: &str) -> Self {
        let mut hash = Self::default();
        hash.text(text);
        hash
    }

    pub(super) fn word(&mut self, word: u64) {
        let mut bits = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = bits ^ bits >> 31;
    }

    pub(super) fn number(&mut self, number: impl Into<i64>) {
        self.word(number.into() as u64);
    }

    pub(super) fn text(&mut self, text: &str) {
        self.word(text.len() as u64);
        text.bytes().for_each(|byte| self.number(byte));
    }

    /// The next random number below `limit`.
    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.word(0);
        (self.0 % limit as u64) as usize
    }

    /// The next random number of up to this many `bits`. Short ones are as likely as long ones.
    pub(super) fn of_any_size(&mut self, bits: usize) -> u64 {
        let bits = self.below(bits);
        self.below(2 << bits) as u64
    }

    /// 53 bits, so that a JSON number holds it exactly.
    pub(super) fn finish(self) -> u64 {
        self.0 >> 11
    }
}
