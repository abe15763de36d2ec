//! A program as machine code, from Cranelift. It multiplies each count by its slot's weight and sums
//! the products, as a sink would.

mod translate;

use std::sync::Mutex;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::fact::Derived;
use super::program::Program;
use crate::board::Board;
use crate::catalogue::{Effect, Facts, SLOT_COUNT};
use crate::chess::Color;

/// The sums of the weighted counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Totals<T> {
    /// White's less Black's.
    pub(crate) worth: T,
    pub(crate) danger: [T; 2],
    pub(crate) scale: [T; 2],
}

impl<T> Totals<T> {
    #[inline(always)]
    pub(crate) fn map<U>(self, change: impl Fn(T) -> U) -> Totals<U> {
        let Self { worth, danger, scale } = self;
        Totals { worth: change(worth), danger: danger.map(&change), scale: scale.map(&change) }
    }
}

const TOTALS: usize = size_of::<Totals<i64>>() / size_of::<i64>();

/// The place in [`Totals`] that a report goes to.
fn total_of(effect: Effect, side: Color) -> usize {
    match effect {
        Effect::Worth => 0,
        Effect::Danger => 1 + side as usize,
        Effect::Scale => 3 + side as usize,
    }
}

type Entry = extern "C" fn(&Facts, &Derived, &[i64; SLOT_COUNT], &mut Totals<i64>);

pub(crate) struct Native {
    entry: Entry,
    /// It owns the code, and is only touched again to free it.
    module: Mutex<Option<JITModule>>,
}

impl Native {
    /// There is none on a processor that Cranelift does not know, or where the system forbids new code.
    pub(crate) fn new(program: &Program) -> Option<Self> {
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if cfg!(test) { "true" } else { "false" }).ok()?;
        let processor =
            cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let mut module = JITModule::new(JITBuilder::with_isa(processor, default_libcall_names()));
        let mut context = module.make_context();
        translate::translate(program, &mut context.func, module.target_config());
        let function = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(function, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        let code = module.get_finalized_function(function);
        // SAFETY: `translate` gives the function this signature. It reads only facts and the weights
        // of each term's own slots, and writes only `Totals`. The code lives as long as `module`.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(code) };
        Some(Self { entry, module: Mutex::new(Some(module)) })
    }

    #[inline(always)]
    pub(crate) fn sum(
        &self,
        facts: &Facts,
        board: &Board,
        weights: &[i64; SLOT_COUNT],
    ) -> Totals<i64> {
        let mut totals = Totals::default();
        (self.entry)(facts, &Derived::of(&facts.armies(board)), weights, &mut totals);
        totals
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: `entry` is the only pointer into the code, and it goes with `self`.
            unsafe { module.free_memory() };
        }
    }
}
