//! Soft node limits: nodes that are spent as a clock's time is.

/// What is saved or overspent is evened out over about this many moves.
const MOVES_TO_SETTLE: i64 = 6;
/// No iteration starts after this percentage of a move's share, if the search is of usual stability.
const SOFT_PERCENT: u64 = 65;
/// A search breaks off at this many shares.
const MOST_SHARES: u64 = 5;

/// The nodes that a player has saved in this game, or owes. Without this account, a search whose
/// iterations grow faster would get more nodes from the same limit.
#[derive(Default)]
pub(super) struct NodeClock {
    balance: i64,
}

/// The nodes for one move.
#[derive(Clone, Copy)]
pub(super) struct NodeShare(u64);

impl NodeClock {
    pub(super) fn share(&self, average: u64) -> NodeShare {
        let share = average.saturating_add_signed(self.balance / MOVES_TO_SETTLE);
        NodeShare(share.clamp(average / 4, average.saturating_mul(2)))
    }

    pub(super) fn charge(&mut self, average: u64, spent: u64) {
        self.balance = self.balance.saturating_add_unsigned(average).saturating_sub_unsigned(spent);
    }
}

impl NodeShare {
    /// For a move that deserves this `percent` of the usual nodes.
    pub(super) fn soft_given(self, percent: u32) -> u64 {
        self.0.saturating_mul(SOFT_PERCENT * u64::from(percent)) / 10_000
    }

    pub(super) fn hard(self) -> u64 {
        self.0.saturating_mul(MOST_SHARES)
    }
}
