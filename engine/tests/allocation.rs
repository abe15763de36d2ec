//! The search allocates nothing per node.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use counterweight::Set;
use counterweight::chess::{Game, Position};
use counterweight::search::{Limits, Searcher};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of `dealloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_long_search_allocates_only_for_its_result() {
    let mut searcher = Searcher::new(&Set::built_in("gnu1987").unwrap());
    let (game, limits) = (Game::new(Position::start()), Limits::default().with_nodes(300_000));
    let before = ALLOCATIONS.get();
    searcher.new_game();
    assert_eq!(searcher.search(&game, &limits).nodes, 300_000);
    assert!(ALLOCATIONS.get() - before <= 4);
}
