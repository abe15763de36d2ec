//! Wider vector instructions for the fit's inner loops, chosen at run time.

/// Calls `work`, compiled for AVX-512 or AVX2 if this machine has it. Rust never fuses or reorders
/// operations on floats, so the results are the same either way. `work` must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_simd<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if std::arch::is_x86_feature_detected!("avx512f") {
            // SAFETY: the feature has just been found.
            return unsafe { with_avx512(work) };
        }
        if std::arch::is_x86_feature_detected!("avx2") {
            // SAFETY: likewise.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// Compiles an expression, and all that is inlined into it, as [`with_simd`] does.
macro_rules! vectorised {
    ($work:expr) => {
        $crate::math::simd::with_simd(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorised;
