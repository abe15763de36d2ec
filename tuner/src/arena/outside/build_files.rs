//! Which files make up a running engine. Its command may name only a launcher or a wrapper script,
//! so the system is asked what really runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::command::is_script;
use super::system::with_descendants;

/// These only start or interpret an engine, and differ between machines that play the same games.
const LAUNCHERS: [&str; 17] = [
    "sh", "bash", "dash", "zsh", "busybox", "env", "nice", "nohup", "taskset", "stdbuf", "time",
    "timeout", "python", "pypy", "perl", "node", "java",
];
/// A wrapper's short-lived helpers are told from the engine by looking again after this long.
const SECOND_LOOK: Duration = Duration::from_millis(30);

pub(super) struct BuildFile {
    pub(super) path: PathBuf,
    /// The index of the word of the command that names it, if one does.
    pub(super) word: Option<usize>,
}

/// The programs and scripts of the process `id` and its descendants, which `words` started.
pub(super) fn find(words: &[PathBuf], id: u32) -> Vec<BuildFile> {
    let (mut running, folder) = look_at(id);
    if running.len() > 1 {
        std::thread::sleep(SECOND_LOOK);
        running = &running & &look_at(id).0;
    }
    let named = words.iter().enumerate().filter_map(|(index, word)| {
        let on_path = running.iter().find(|path| path.file_name() == Some(word.as_os_str()));
        let mut places = folder.iter().map(|it| it.join(word)).chain(on_path.cloned());
        let path =
            if word.is_absolute() { word.clone() } else { places.find(|it| it.is_file())? };
        is_code(&path).then_some(BuildFile { path, word: Some(index) })
    });
    let mut seen = BTreeSet::new();
    named
        .chain(running.iter().map(|path| BuildFile { path: path.clone(), word: None }))
        .filter(|file| !is_launcher(&file.path))
        .filter(|file| file.path.canonicalize().is_ok_and(|real| seen.insert(real)))
        .collect()
}

/// The code that the family of the process `id` is running, and that process's working folder.
fn look_at(id: u32) -> (BTreeSet<PathBuf>, Option<PathBuf>) {
    let wanted = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_exe(UpdateKind::Always)
        .with_cmd(UpdateKind::Always)
        .with_cwd(UpdateKind::Always);
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, wanted);
    let family = with_descendants(&system, id);
    let folder = family.first().and_then(|head| head.cwd()).map(Path::to_owned);
    (family.into_iter().flat_map(code_of).collect(), folder)
}

/// Its program, and any script among its arguments.
fn code_of(process: &Process) -> impl Iterator<Item = PathBuf> {
    let arguments = process.cmd().iter().skip(1);
    let scripts = arguments.filter_map(|word| Some(process.cwd()?.join(word)));
    process.exe().map(Path::to_owned).into_iter().chain(scripts.filter(|path| is_code(path)))
}

/// Other files may be logs, which change as the engine runs.
fn is_code(path: &Path) -> bool {
    path.is_file() && (is_script(path) || which::which(path).is_ok())
}

fn is_launcher(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_numeric() || c == '.');
    LAUNCHERS.contains(&name)
}
