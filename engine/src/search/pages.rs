//! Zeroed memory for a large table that is read at random.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// Only whole huge pages are given.
const HUGE_PAGE: usize = 2 << 20;

/// A slice that the system zeroes on first use, in huge pages where it has them: with small ones,
/// nearly every probe of a large table also misses the address cache.
pub(super) struct Pages<T> {
    memory: MmapMut,
    items: usize,
    kind: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    /// As many items as fit, and at least one.
    pub(super) fn of_bytes(bytes: u64) -> Self {
        let items = (bytes as usize / size_of::<T>()).max(1);
        let bytes = items * size_of::<T>();
        let mapped = if bytes >= HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes };
        let memory =
            MmapMut::map_anon(mapped).unwrap_or_else(|_| handle_alloc_error(Layout::new::<T>()));
        // Only advice: the table works without.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        assert_eq!(bytemuck::cast_slice::<u8, T>(&memory[..bytes]).len(), items);
        Self { memory, items, kind: PhantomData }
    }

    /// The item that a `hash` falls on.
    #[inline(always)]
    pub(super) fn at(&self, hash: u32) -> &T {
        &self[self.index_of(hash)]
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, hash: u32) -> &mut T {
        let index = self.index_of(hash);
        &mut self[index]
    }

    #[inline(always)]
    fn index_of(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.items as u64) >> 32) as usize
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `of_bytes` checked this same cast, which would be slow to check at every probe.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.items) }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the borrow is unique.
        unsafe { std::slice::from_raw_parts_mut(self.memory.as_mut_ptr().cast(), self.items) }
    }
}
