//! Checks which modules of a crate import which. It needs `proc-macro2` as a dev-dependency.
//!
//! Any path counts as an import, in a `use`, an expression or a macro. Code under `#[cfg(test)]`
//! may import anything.

mod imports;

use std::collections::BTreeMap;
use std::path::Path;

use imports::{Crate, Import};

/// Fails unless each top-level module under `src` is in one of `layers`, lowest first, and imports
/// only from lower ones.
pub(crate) fn check(src: &Path, layers: &[&[&str]]) {
    let code = Crate::read(src);
    let layer_of = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    let mut faults = Vec::new();
    for module in code.top_level().filter(|module| layer_of(module).is_none()) {
        faults.push(format!("`{module}` is in no layer"));
    }
    for module in layers.concat().into_iter().filter(|module| !code.declares(module)) {
        faults.push(format!("`{module}` is in a layer, but is not a module"));
    }
    for import in code.imports() {
        let Some(from) = import.from.first() else { continue };
        let fault = match import.to.first() {
            None => "the crate root, which is above every layer".to_owned(),
            Some(to) if to == from => continue,
            Some(to) => match layer_of(from).zip(layer_of(to)) {
                Some((own, other)) if other > own => format!("`{to}`, which is in a later layer"),
                Some((own, other)) if other == own => format!("`{to}`, which is in the same layer"),
                _ => continue,
            },
        };
        faults.push(format!("{import} from {fault}"));
    }
    faults.dedup();
    assert!(faults.is_empty(), "the layers are broken:\n{}", faults.join("\n"));
}

/// Fails if the subfolders directly inside `folder` import each other in a cycle.
pub(crate) fn check_siblings(folder: &Path) {
    let is_root = |path: &&Path| path.join("lib.rs").exists() || path.join("main.rs").exists();
    let src = folder.ancestors().find(is_root).expect("the folder is inside a crate");
    assert!(folder.is_dir(), "{} is not a folder", folder.display());
    let parent: Vec<String> =
        folder.strip_prefix(src).unwrap().iter().map(|it| it.to_string_lossy().into()).collect();
    let subfolder = |module: &[String]| {
        module.strip_prefix(&parent[..])?.first().filter(|it| folder.join(it).is_dir()).cloned()
    };
    let mut edges: BTreeMap<(String, String), Import> = BTreeMap::new();
    for import in Crate::read(src).imports() {
        if let Some((from, to)) = subfolder(&import.from).zip(subfolder(&import.to))
            && from != to
        {
            edges.entry((from, to)).or_insert(import);
        }
    }
    // Without the edges that nothing leads to or from, only cycles and their links are left.
    loop {
        let ends: Vec<_> = edges.keys().cloned().collect();
        edges.retain(|(from, to), _| {
            ends.iter().any(|it| it.1 == *from) && ends.iter().any(|it| it.0 == *to)
        });
        if edges.len() == ends.len() {
            break;
        }
    }
    let cycle: Vec<_> = edges.iter().map(|((_, to), it)| format!("{it} from `{to}`")).collect();
    assert!(cycle.is_empty(), "these imports form a cycle:\n{}", cycle.join("\n"));
}
