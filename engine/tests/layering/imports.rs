//! Finds the paths in a crate's source, and the modules that they lead to.
//!
//! It reads tokens and not a syntax tree, so that it sees inside macros.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

/// The segments of a path. A module's own path starts at the crate root.
type Segments = Vec<String>;

/// A path that is written in module `from`, and leads to or through module `to`.
pub(super) struct Import {
    file: PathBuf,
    path: Segments,
    pub(super) from: Segments,
    pub(super) to: Segments,
}

impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} imports `{}`", self.file.display(), self.path.join("::"))
    }
}

#[derive(Default)]
struct Module {
    file: PathBuf,
    paths: Vec<Segments>,
    /// Each name that a `use` brings in, with its path. A glob's name is `*`.
    names: Vec<(String, Segments)>,
}

#[derive(Default)]
pub(super) struct Crate {
    modules: BTreeMap<Segments, Module>,
    test_modules: Vec<Segments>,
}

/// No real chain of re-exports is longer, and `use name::name` would go on for ever.
const DEEPEST_ALIAS: usize = 8;

impl Crate {
    pub(super) fn read(src: &Path) -> Self {
        let root = ["lib.rs", "main.rs"].map(|it| src.join(it)).into_iter().find(|it| it.exists());
        let mut code = Self::default();
        code.read_file(&[], &root.expect("a crate has lib.rs or main.rs"), src);
        code
    }

    pub(super) fn top_level(&self) -> impl Iterator<Item = &str> {
        self.modules.keys().filter(|path| path.len() == 1).map(|path| path[0].as_str())
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.modules.keys().chain(&self.test_modules).any(|path| path == &[name])
    }

    pub(super) fn imports(&self) -> Vec<Import> {
        let mut imports = Vec::new();
        for (from, Module { file, paths, .. }) in &self.modules {
            for path in paths {
                let mut reached = Vec::new();
                self.follow(from, path, &mut reached, 0);
                let import =
                    |to| Import { file: file.clone(), path: path.clone(), from: from.clone(), to };
                imports.extend(reached.into_iter().map(import));
            }
        }
        imports
    }

    /// Adds each module that `path` takes a name from, through any re-exports. The crate root is
    /// added only for what it defines itself. Returns the module that `path` names, if it names
    /// one.
    fn follow(
        &self,
        from: &[String],
        path: &[String],
        reached: &mut Vec<Segments>,
        depth: usize,
    ) -> Option<Segments> {
        let mut at = from.to_vec();
        for (index, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                name => {
                    let found = self.look_up(&at, name, reached, depth);
                    if index > 0 && (!at.is_empty() || found.is_none()) {
                        reached.push(at);
                    }
                    at = found??;
                }
            }
        }
        reached.extend((!at.is_empty()).then(|| at.clone()));
        Some(at)
    }

    /// `Some` if `name` is a child of `module` or is imported there, with the module that it names.
    fn look_up(
        &self,
        module: &[String],
        name: &str,
        reached: &mut Vec<Segments>,
        depth: usize,
    ) -> Option<Option<Segments>> {
        let child = [module, &[name.to_owned()]].concat();
        if self.modules.contains_key(&child) {
            return Some(Some(child));
        }
        if depth == DEEPEST_ALIAS || name == "*" {
            return None;
        }
        let names = &self.modules[module].names;
        if let Some((_, path)) = names.iter().find(|it| it.0 == name) {
            return Some(self.follow(module, path, reached, depth + 1));
        }
        names.iter().filter(|it| it.0 == "*").find_map(|(_, glob)| {
            let prefix = &glob[..glob.len() - 1];
            let source = self.follow(module, prefix, &mut Vec::new(), DEEPEST_ALIAS)?;
            self.look_up(&source, name, reached, depth + 1)
        })
    }

    /// `folder` holds the files of the module's children.
    fn read_file(&mut self, module: &[String], file: &Path, folder: &Path) {
        let text = std::fs::read_to_string(file)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", file.display()));
        self.scan(module, file, folder, text.parse().expect("the file is Rust"));
    }

    fn scan(&mut self, module: &[String], file: &Path, folder: &Path, stream: TokenStream) {
        self.modules.entry(module.to_vec()).or_default().file = file.to_owned();
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let child = |name: &dyn ToString| [module, &[name.to_string()]].concat();
        let mut rest = &tokens[..];
        while let Some((token, after)) = rest.split_first() {
            rest = match (token, after) {
                (TokenTree::Group(attribute), _) if is_cfg_test(attribute) => {
                    let end = after.iter().position(ends_item).map_or(after.len(), |at| at + 1);
                    let name = after[..end].windows(2).find(|pair| is(&pair[0], "mod"));
                    self.test_modules.extend(name.map(|pair| child(&pair[1])));
                    &after[end..]
                }
                (TokenTree::Group(group), _) => {
                    self.scan(module, file, folder, group.stream());
                    after
                }
                // A visibility such as `pub(in crate::eval)` imports nothing.
                (_, [TokenTree::Group(scope), after @ ..])
                    if is(token, "pub") && scope.to_string().starts_with("(in ") =>
                {
                    after
                }
                (_, [TokenTree::Ident(name), body, after @ ..]) if is(token, "mod") => {
                    let (child, folder) =
                        (child(name), folder.join(name.to_string().trim_start_matches("r#")));
                    let own_file = folder.with_extension("rs");
                    match body {
                        TokenTree::Group(body) => self.scan(&child, file, &folder, body.stream()),
                        _ if own_file.exists() => self.read_file(&child, &own_file, &folder),
                        _ => self.read_file(&child, &folder.join("mod.rs"), &folder),
                    }
                    after
                }
                _ => {
                    let (is_use, mut leaves) = (is(token, "use"), Vec::new());
                    let left = read_tree(if is_use { after } else { rest }, &[], &mut leaves);
                    let Module { paths, names, .. } = self.modules.get_mut(module).unwrap();
                    paths.extend(leaves.iter().map(|it| it.1.clone()).filter(|it| it.len() > 1));
                    names.extend(leaves.into_iter().filter(|_| is_use));
                    if left.len() < rest.len() { left } else { after }
                }
            };
        }
    }
}

/// Reads a path or a tree such as `a::{b, c::d as e}`, adds its leaves with their names, and
/// returns the tokens after it.
fn read_tree<'a>(
    tokens: &'a [TokenTree],
    prefix: &[String],
    leaves: &mut Vec<(String, Segments)>,
) -> &'a [TokenTree] {
    let (segment, rest) = match tokens {
        [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
            let branches: Vec<TokenTree> = group.stream().into_iter().collect();
            for branch in branches.split(|token| is(token, ",")).filter(|it| !it.is_empty()) {
                read_tree(branch, prefix, leaves);
            }
            return rest;
        }
        [word @ TokenTree::Ident(_), rest @ ..] => (word.to_string(), rest),
        [star, rest @ ..] if is(star, "*") => (star.to_string(), rest),
        _ => {
            // Generic arguments end the path, as in `a::b::<T>`.
            leaves.extend(prefix.last().map(|name| (name.clone(), prefix.to_vec())));
            return tokens;
        }
    };
    let mut path = prefix.to_vec();
    path.extend((segment != "self" || prefix.is_empty()).then_some(segment));
    match rest {
        [TokenTree::Punct(first), second, rest @ ..]
            if first.as_char() == ':' && first.spacing() == Spacing::Joint && is(second, ":") =>
        {
            return read_tree(rest, &path, leaves);
        }
        [word, name, ..] if is(word, "as") => leaves.push((name.to_string(), path)),
        _ => leaves.push((path[path.len() - 1].clone(), path)),
    }
    rest
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn is_cfg_test(group: &Group) -> bool {
    group.delimiter() == Delimiter::Bracket && group.to_string().replace(' ', "") == "[cfg(test)]"
}

fn ends_item(token: &TokenTree) -> bool {
    is(token, ";") || matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace)
}
