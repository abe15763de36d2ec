//! Choosing weights, terms and settings by name.

use counterweight::input::{Diagnostic, Result};
use globset::GlobBuilder;

/// The indices of the `names` that `pattern` matches, of which there must be one at least. A name
/// also matches all those under it. `what` they are is for the error.
pub(crate) fn matching(pattern: &str, what: &str, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    let pattern = pattern.trim().trim_matches(['\'', '"']);
    let glob = GlobBuilder::new(pattern).case_insensitive(true).build().map_err(|error| {
        Diagnostic::new(
            error.to_string(),
            "write a name, with `*` for any text or `{a,b}` for a choice",
        )
    })?;
    let matcher = glob.compile_matcher();
    let matches = |name: &str| {
        matcher.is_match(name)
            || name.match_indices('.').any(|(dot, _)| matcher.is_match(&name[..dot]))
    };
    let chosen: Vec<usize> = (0..names.len()).filter(|&at| matches(names[at].as_ref())).collect();
    if chosen.is_empty() {
        let mut terms: Vec<&str> = names.iter().map(|name| term_of(name.as_ref())).collect();
        terms.dedup();
        return Err(Diagnostic::unknown(what, pattern, terms));
    }
    Ok(chosen)
}

/// The first two parts of a name.
fn term_of(name: &str) -> &str {
    name.match_indices('.').nth(1).map_or(name, |(dot, _)| &name[..dot])
}
