//! Zeroed memory for a large table that is read at random.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// A slice that the system zeroes on first use, in huge pages where it has them: with small ones,
/// nearly every probe of a large table also misses the address cache.
pub(super) struct Pages<T> {
    memory: MmapMut,
    items: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub(super) fn zeroed(items: usize) -> Self {
        let memory = MmapMut::map_anon(items * size_of::<T>())
            .unwrap_or_else(|_| handle_alloc_error(Layout::new::<T>()));
        // Only advice: the table works without.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Self { memory, items: PhantomData }
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}
