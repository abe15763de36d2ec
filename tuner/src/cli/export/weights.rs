//! Exporting the weights of a set or a fit.

use std::path::Path;

use clap::Args;
use counterweight::Edition;
use counterweight::input::Result;

use super::target::Target;
use crate::games::formats::weights::{Language, Weights};
use crate::run::stored;

#[derive(Args)]
pub(super) struct WeightOptions {
    /// Round weights to integers
    #[arg(long)]
    round: bool,
}

impl WeightOptions {
    /// Gives the number of weights written.
    pub(super) fn write(
        &self,
        input: &Path,
        target: &Target,
        language: Language,
        edition: Edition,
    ) -> Result<u64> {
        let file = if input.is_dir() { stored::last_weights(input)? } else { input.to_owned() };
        stored::warn_if_edited(&file);
        let weights = Weights::load(&file.to_string_lossy(), edition)?;
        target.write_text(|write| {
            write(&weights.to_source(language, self.round)).map(|()| weights.0.len() as u64)
        })
    }
}
