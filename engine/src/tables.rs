//! What the hash tables and histories have in common.

/// An array too large to be built on the stack.
pub(crate) fn filled<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().ok().expect("the length is the array's")
}
