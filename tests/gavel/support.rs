use serde_json::Value;
use std::{
    ffi::OsString,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::LazyLock,
};
use tempfile::TempDir;

pub const GAVEL: &str = env!("CARGO_BIN_EXE_gavel");

/// Puts the system's Python first. The tests start one thousands of times, and one from a version
/// manager is often built without optimisation and has packages that run at each start.
pub static PATH: LazyLock<OsString> = LazyLock::new(|| {
    const PYTHON: &str = "/usr/bin/python3";
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bin");
    let script = folder.join("python3");
    let mut check = Command::new(PYTHON);
    let is_usable = check
        .args(["-c", "import sys; assert sys.version_info >= (3, 11)"])
        .output();
    let is_usable = is_usable.is_ok_and(|it| it.status.success());
    if is_usable && !script.exists() {
        fs::create_dir_all(&folder).unwrap();
        // A shell writes it, since a file that one of our threads has open for writing cannot be run.
        let write = format!(
            r#"printf '#!/bin/sh\nexec {PYTHON} "$@"\n' >"$0.$$"; chmod +x "$0.$$"; mv "$0.$$" "$0""#
        );
        assert!(
            Command::new("sh")
                .args(["-c", &write])
                .arg(&script)
                .status()
                .unwrap()
                .success()
        );
    }
    let rest = std::env::var_os("PATH").unwrap();
    let first = is_usable.then_some(folder).into_iter();
    std::env::join_paths(first.chain(std::env::split_paths(&rest))).unwrap()
});

/// Ends the test, saying so, unless gavel finds these languages and tools. Under `CI=true` it fails instead.
macro_rules! needs {
    ($($language:expr),+) => {
        if !($(crate::support::has($language))&&+) {
            return;
        }
    };
}

pub fn has(language: &str) -> bool {
    static DOCTOR: LazyLock<Value> =
        LazyLock::new(|| Scene::new().run(&["doctor", "--json"]).json());
    let all = ["languages", "tools"]
        .iter()
        .flat_map(|kind| DOCTOR[kind].as_array().unwrap());
    let found = all
        .into_iter()
        .find(|found| found["name"] == language)
        .unwrap();
    let is_usable = found["advice"].is_null();
    if !is_usable {
        skip(found["advice"].as_str().unwrap());
    }
    is_usable
}

/// Says that a test was skipped, or under `CI=true` fails it.
pub fn skip(why: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{why}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Not `eprintln!`, which the test runner would swallow.
    let _ = writeln!(std::io::stderr(), "skipped {test}: {why}");
}

/// A folder to run gavel in. All scenes share one cache, for the sake of its precompiled headers.
pub struct Scene(TempDir);

impl Scene {
    pub fn new() -> Scene {
        Scene(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> &Scene {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// The problem `p`, with one group, `cases`.
    pub fn problem(&self, manifest: &str, cases: &str) -> &Scene {
        self.file(
            "p/problem.toml",
            format!("format = 1\ntitle = 'P'\n{manifest}"),
        );
        self.file("p/tests/cases.toml", cases)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(GAVEL);
        command.args(arguments).current_dir(self.0.path());
        command.env(
            "GAVEL_CACHE_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command.env("PATH", &*PATH);
        command.env("XDG_CONFIG_HOME", self.path("config"));
        for setting in [
            "GAVEL_LANGUAGES",
            "GAVEL_CACHE_LIMIT",
            "GAVEL_LANDLOCK_ABI",
            "NO_COLOR",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(setting);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// `gavel judge --json --no-cache`, and the submissions of its report.
    pub fn judge(&self, arguments: &[&str]) -> Vec<Value> {
        self.run(&[&["judge", "--json", "--no-cache"], arguments].concat())
            .submissions()
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {self:#?}"))
    }

    #[track_caller]
    pub fn submissions(&self) -> Vec<Value> {
        let submissions = self.json()["submissions"].as_array().cloned();
        submissions.unwrap_or_else(|| panic!("no report: {}", self.stderr))
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Outcome {
        Outcome {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub fn cases(submission: &Value) -> &[Value] {
    submission["cases"].as_array().unwrap()
}

#[track_caller]
pub fn assert_verdict(submission: &Value, verdict: &str) {
    let failing = cases(submission)
        .iter()
        .find(|case| case["verdict"] != "AC");
    let (id, message) = (
        &submission["id"],
        submission["message"].as_str().unwrap_or_default(),
    );
    assert_eq!(
        submission["verdict"], verdict,
        "{id}: {message}\n{failing:#?}"
    );
}

/// The verdict of each case, with spaces between them.
pub fn verdicts(submission: &Value) -> String {
    let each = cases(submission)
        .iter()
        .map(|case| case["verdict"].as_str().unwrap());
    Vec::from_iter(each).join(" ")
}

#[track_caller]
pub fn assert_has(text: &Value, parts: &[&str]) {
    let text = text
        .as_str()
        .unwrap_or_else(|| panic!("no text, but {text}"));
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
