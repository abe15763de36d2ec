//! Wider vector instructions for the fit's inner loops, chosen at run time.

/// Calls `work`, compiled for AVX2 if this machine has it. Rust never fuses or reorders operations
/// on floats, so the results are the same either way. `work` must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_simd<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the feature has just been found.
        return unsafe { with_avx2(work) };
    }
    work()
}
