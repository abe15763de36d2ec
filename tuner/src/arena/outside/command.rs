//! The commands that start outside engines. No shell ever sees them.

use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Uci,
    Xboard,
}

/// `uci:stockfish`, or `xboard:"my engines/gnuchess" --xboard`.
pub(crate) struct Command {
    pub(crate) protocol: Protocol,
    pub(crate) program: PathBuf,
    pub(crate) arguments: Vec<String>,
}

const PREFIXES: [(&str, Protocol); 2] = [("uci:", Protocol::Uci), ("xboard:", Protocol::Xboard)];

/// Windows takes either slash in a path, and a backslash there must not pass for an escape.
fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

pub(super) fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|it| ["py", "sh", "jar", "js"].iter().any(|known| it == *known))
}

impl Command {
    /// The command in a player's first part, if it is one.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (line, protocol) = PREFIXES
            .into_iter()
            .find_map(|(prefix, it)| Some((text.strip_prefix(prefix)?.trim(), it)))?;
        let line = &with_slashes(line);
        // A path needs no quotes, whatever spaces or backslashes it has.
        let words =
            shlex::split(line).filter(|words| !words.is_empty() && !Path::new(line).is_file());
        let mut words = words.unwrap_or(vec![line.to_owned()]);
        Some(Self { protocol, program: words.remove(0).into(), arguments: words })
    }

    /// This command with its program, and any argument that names a file, found from `folder`, so
    /// that it runs from anywhere.
    pub(crate) fn located(self, folder: &Path) -> Result<Self> {
        let absolute =
            |path: &Path| std::path::absolute(folder.join(path)).ok().filter(|path| path.is_file());
        let on_path =
            || which::which(&self.program).ok().filter(|_| self.program.components().count() == 1);
        let with_suffix =
            || absolute(&self.program.with_added_extension(std::env::consts::EXE_EXTENSION));
        let program = on_path()
            .or_else(|| absolute(&self.program))
            .or_else(with_suffix)
            .ok_or_else(|| {
                Diagnostic::new(
                    format!("there is no program {}", self.program.display()),
                    "give its path, or put it on the PATH",
                )
            })?;
        let located =
            |word: String| absolute(word.as_ref()).map_or(word, |path| path.display().to_string());
        Ok(Self {
            protocol: self.protocol,
            program,
            arguments: self.arguments.into_iter().map(located).collect(),
        })
    }

    pub(crate) fn text(&self) -> String {
        let words = std::iter::once(self.program.to_string_lossy().into_owned())
            .chain(self.arguments.clone());
        let words: Vec<String> = words.map(|word| with_slashes(&word)).collect();
        let words = words.iter().map(String::as_str);
        PREFIXES[self.protocol as usize].0.to_owned() + &shlex::try_join(words).unwrap_or_default()
    }

    /// The script that it runs, or else its program.
    pub(crate) fn file(&self) -> &Path {
        self.arguments.iter().map(Path::new).find(|path| is_script(path)).unwrap_or(&self.program)
    }

    /// The program's name, or the script's if the program is an interpreter.
    pub(crate) fn name(&self) -> String {
        self.file().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
