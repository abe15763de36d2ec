//! Chooses the fast instructions at run time, so that a plain `cargo build` gets them.
//!
//! Hot code is generic over [`Cpu`] and marked `#[inline(always)]`. Whatever is inlined into
//! [`Cpu::run`] is compiled for that CPU. All copies compute the same results.

/// Proof that this machine has some set of instructions.
pub(crate) trait Cpu: Copy {
    /// Calls `work` from a function that is compiled for these instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// For the few loops that are written for AVX-512. The compiler's own use of it gains nothing.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx512(self) -> Option<Avx512> {
        None
    }
}

/// What every machine of the target has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Cpu for Baseline {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// x86-64 with AVX2 and the bit manipulation instructions: most machines since 2013.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    #[inline]
    pub(crate) fn detect() -> Option<Self> {
        use std::arch::is_x86_feature_detected as has;
        (has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt"))
            .then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: an `Avx2` comes only from `detect`, which found each of these features.
        unsafe { with_avx2(work) }
    }

    #[inline(always)]
    fn avx512(self) -> Option<Avx512> {
        use std::arch::is_x86_feature_detected as has;
        (has!("avx512f") && has!("avx512bw") && has!("avx512vbmi2")).then_some(Avx512(()))
    }
}

/// The same with AVX-512, and its instructions for bytes.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx512 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: an `Avx512` comes only from an `Avx2` that found the further features.
        unsafe { with_avx512(work) }
    }
}

/// Evaluates an expression with `$cpu` bound to the best [`Cpu`] of this machine.
macro_rules! on_best_cpu {
    (|$cpu:ident| $work:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($cpu) = $crate::cpu::Avx2::detect() {
                break 'chosen $work;
            }
            let $cpu = $crate::cpu::Baseline;
            break 'chosen $work;
        }
    };
}

/// Compiles an expression, and all that is inlined into it, for `$cpu`.
macro_rules! compiled_for {
    ($cpu:expr, $work:expr) => {
        $crate::cpu::Cpu::run(
            $cpu,
            #[inline(always)]
            || $work,
        )
    };
}

pub(crate) use {compiled_for, on_best_cpu};

/// Asks for `place` to be loaded into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(place.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

/// The name of the code path that this machine runs: `avx2` or `baseline`.
pub fn code_path() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if Avx2::detect().is_some() {
        return "avx2";
    }
    "baseline"
}
