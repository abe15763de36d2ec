//! State that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere must not keep an engine from being ended.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
