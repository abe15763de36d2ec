//! An empty folder to run commands in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;

pub(crate) struct Sandbox(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub(crate) struct Game {
    pub(crate) players: [String; 2],
    pub(crate) fen: String,
    pub(crate) moves: Vec<String>,
    pub(crate) scores: Vec<Option<i32>>,
    pub(crate) result: String,
    pub(crate) termination: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Copies a folder to `name`.
    pub(crate) fn copy(&self, folder: &Path, name: &str) {
        for file in files_under(folder) {
            self.write(&format!("{name}/{file}"), std::fs::read(folder.join(&file)).unwrap());
        }
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split into words as a shell would.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tuner"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    /// Runs one of the Python scripts beside these tests, and returns what it prints.
    pub(crate) fn python(&self, script: &str, arguments: &[&str]) -> String {
        let mut python = Command::new("python3");
        python.arg(in_project(&format!("tuner/tests/cli/{script}"))).args(arguments);
        printed_by(python.current_dir(self.path("")))
    }

    /// A shell that finds both our programs.
    pub(crate) fn shell(&self, script: &str) -> Command {
        let ours = Path::new(env!("CARGO_BIN_EXE_tuner")).parent().unwrap().to_owned();
        let usual = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&usual)));
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).env("PATH", path.unwrap()).current_dir(self.path(""));
        shell
    }

    /// Starts a command, whose warnings go to the file `stderr`.
    pub(crate) fn spawn(&self, line: &str) -> Child {
        let warnings = std::fs::File::create(self.path("stderr")).unwrap();
        self.command(line).stdout(Stdio::null()).stderr(warnings).spawn().unwrap()
    }

    /// What a command prints when it is given this `input`.
    pub(crate) fn typing(&self, line: &str, input: &str) -> String {
        let mut child = self
            .command(line)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// What a command that succeeds prints, and its warnings.
    pub(crate) fn run(&self, line: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{line}: {stderr}");
        (stdout, stderr)
    }

    pub(crate) fn json_and_warnings(&self, line: &str) -> (Value, String) {
        let (stdout, stderr) = self.run(&format!("{line} --json"));
        (serde_json::from_str(&stdout).unwrap(), stderr)
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        self.json_and_warnings(line).0
    }

    /// What `reproduce` says of a run in which it finds a difference.
    #[track_caller]
    pub(crate) fn differences(&self, arguments: &str) -> Value {
        let output = self.command(&format!("reproduce {arguments} --json")).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}: {output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Replaces the first `old` in a file, which must have one.
    #[track_caller]
    pub(crate) fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Copies what release 1 stored under `fixture` to `name`.
    pub(crate) fn copy_from_release_1(&self, fixture: &str, name: &str) {
        self.copy(&in_project(&format!("tuner/tests/stored/format-1/{fixture}")), name);
    }

    /// The games of a run or a file.
    pub(crate) fn games(&self, input: &str) -> Vec<Game> {
        self.json(&format!("export {input} --to games-read.csv"));
        let mut table = csv::Reader::from_path(self.path("games-read.csv")).unwrap();
        let game = |row: csv::StringRecord| Game {
            players: [row[2].into(), row[3].into()],
            fen: row[4].into(),
            moves: row[5].split_whitespace().map(String::from).collect(),
            scores: serde_json::from_str(&row[6]).unwrap(),
            result: row[7].into(),
            termination: row[8].into(),
        };
        table.records().map(|row| game(row.unwrap())).collect()
    }

    /// Checks that two runs have the same files, but for the times of their games and the hashes that
    /// pass those on. Summaries have the games' digest.
    #[track_caller]
    pub(crate) fn assert_same_runs(&self, [a, b]: [&str; 2]) {
        let files = files_under(&self.path(a));
        assert_eq!(files, files_under(&self.path(b)));
        let timed = ["games.parquet", "checksums.txt", "run.json"];
        for file in files.iter().filter(|file| !timed.iter().any(|name| file.ends_with(name))) {
            let [a, b] = [a, b].map(|run| {
                let text = self.read(&format!("{run}/{file}"));
                text.lines().filter(|line| !line.contains("games.parquet\" = ")).collect::<String>()
            });
            assert!(a == b, "{file}");
        }
    }

    /// Checks that a command fails cleanly, with each of `words` in its message.
    #[track_caller]
    pub(crate) fn refuses(&self, line: &str, words: &[&str]) {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{line}: {message}");
        assert!(words.iter().all(|word| message.contains(word)), "{line}: {message}");
    }
}

/// The path of each, from `folder`.
pub(crate) fn files_under(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path()).iter().map(|file| format!("{name}/{file}")));
        } else {
            files.push(name);
        }
    }
    files.sort();
    files
}

/// The output of a command that must succeed.
#[track_caller]
pub(crate) fn printed_by(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// Does what Ctrl-C does.
pub(crate) fn interrupt(child: &Child) {
    signal("INT", child.id());
}

pub(crate) fn signal(name: &str, process: u32) {
    Command::new("sh").args(["-c", &format!("kill -s {name} {process}")]).status().unwrap();
}

/// Our own engine as an outside player, in this `protocol`.
pub(crate) fn our_engine(protocol: &str, set: &str) -> String {
    let program = Path::new(env!("CARGO_BIN_EXE_tuner")).with_file_name("counterweight");
    format!("{protocol}:\"{}\" {set}", program.display())
}

#[track_caller]
pub(crate) fn wait_until(has_happened: impl Fn() -> bool) {
    let looks = (0..12_000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    assert!(looks.into_iter().any(|_| has_happened()), "it never happened");
}

pub(crate) fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// The path of a public test file. Tests that need one are ignored by default.
pub(crate) fn reference(name: &str) -> String {
    let folder = std::env::var("COUNTERWEIGHT_TEST_DATA")
        .expect("COUNTERWEIGHT_TEST_DATA names the test data");
    std::fs::canonicalize(format!("{folder}/{name}")).unwrap().display().to_string()
}

/// The rows of a tab-separated reference file, by the titles in its first line.
pub(crate) fn reference_table(name: &str) -> Vec<std::collections::HashMap<String, String>> {
    let text = std::fs::read_to_string(reference(name)).unwrap();
    let mut lines = text
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split('\t').map(String::from));
    let titles = lines.next().unwrap();
    lines.map(|cells| titles.clone().zip(cells).collect()).collect()
}
