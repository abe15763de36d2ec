//! Counting nodes, and deciding when a search is over.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::clock::TimeLimits;
use super::node_clock::NodeShare;
use super::{Finding, Limits, Searcher};
use crate::chess::Position;

/// Nodes between two looks at the clock and the stop flag: a fraction of a millisecond.
const NODES_PER_CHECK: u64 = 1024;

/// The search ran into a limit, and is unwinding.
pub(super) struct Spent;

pub(super) struct Budget<'a> {
    pub(super) nodes: u64,
    pub(super) limits: &'a Limits,
    next_check: u64,
    node_share: Option<NodeShare>,
    time_limits: Option<TimeLimits>,
    started: Instant,
    stop: &'a AtomicBool,
}

impl<'a> Budget<'a> {
    /// A budget that cannot run out until [`allows_more`](Self::allows_more) has been asked.
    pub(super) fn new(
        limits: &'a Limits,
        position: &Position,
        searcher: &Searcher,
        stop: &'a AtomicBool,
    ) -> Self {
        Self {
            nodes: 0,
            limits,
            next_check: u64::MAX,
            node_share: limits.soft_nodes.map(|average| searcher.node_clock.share(average)),
            time_limits: TimeLimits::of(limits, position, &searcher.settings),
            started: Instant::now(),
            stop,
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Pays for one move.
    #[inline(always)]
    pub(super) fn spend_node(&mut self) -> Result<(), Spent> {
        if self.nodes >= self.next_check {
            self.check()?;
        }
        self.nodes += 1;
        Ok(())
    }

    #[cold]
    fn check(&mut self) -> Result<(), Spent> {
        let by_share = self.node_share.map_or(u64::MAX, NodeShare::hard);
        let most_nodes = self.limits.nodes.unwrap_or(u64::MAX).min(by_share);
        self.next_check = most_nodes.min(self.nodes + NODES_PER_CHECK);
        let is_spent = self.nodes >= most_nodes
            || self.stop.load(Ordering::Relaxed)
            || self.time_limits.is_some_and(|time_limits| self.elapsed() >= time_limits.hard);
        if is_spent { Err(Spent) } else { Ok(()) }
    }

    /// Whether to begin another depth after `found`, if the move deserves this `percent` of the usual time.
    pub(super) fn allows_more(&mut self, found: &Finding, percent: u32) -> bool {
        let mate = found.score.mate_in().and_then(|moves| u32::try_from(moves).ok());
        let is_mate_enough = mate.zip(self.limits.mate_in).is_some_and(|(has, asked)| has <= asked);
        self.check().is_ok()
            && !is_mate_enough
            && self.limits.depth.is_none_or(|depth| found.depth < depth)
            && self.node_share.is_none_or(|share| self.nodes < share.soft_given(percent))
            && self
                .time_limits
                .is_none_or(|time_limits| self.elapsed() < time_limits.soft_given(percent))
    }
}
