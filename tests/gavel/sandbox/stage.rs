//! Runs gavel on fixtures, as a chosen user and at a chosen level.

use crate::support::{GAVEL, Outcome, Scene, cases, has};
use serde_json::Value;
use std::{
    fs,
    os::unix::{fs::lchown, process::CommandExt},
    path::Path,
    process::Command,
};
use walkdir::WalkDir;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gavel/sandbox/fixtures");
/// Has no account, and is not the user that root's sandboxes become.
const ORDINARY_USER: u32 = 54321;

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub name: &'static str,
    landlock_abi: Option<&'static str>,
}

impl Level {
    pub const fn named(name: &'static str) -> Level {
        Level {
            name,
            landlock_abi: None,
        }
    }

    pub const fn landlock_held_to(abi: &'static str) -> Level {
        Level {
            name: "landlock",
            landlock_abi: Some(abi),
        }
    }
}

pub const UNCONFINED: Level = Level::named("none");
pub const CONFINED: [Level; 3] = [
    Level::named("namespaces"),
    Level::named("landlock"),
    Level::landlock_held_to("2"),
];

pub struct Stage {
    pub scene: Scene,
    /// Set where the tests run as root and gavel must not.
    other_user: Option<u32>,
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

impl Stage {
    pub fn of_this_user() -> Stage {
        let scene = Scene::new();
        scene
            .file("home/diary", "private")
            .file("tmp/other", "private");
        Stage {
            scene,
            other_user: None,
        }
    }

    pub fn of_root() -> Option<Stage> {
        if !is_root() {
            crate::support::skip("the tests do not run as root");
        }
        is_root().then(Stage::of_this_user)
    }

    pub fn of_ordinary_user() -> Stage {
        let mut stage = Stage::of_this_user();
        if is_root() {
            stage.other_user = Some(ORDINARY_USER);
            // Not `fs::copy`: a fork by another test would hold the file open, and so unrunnable.
            let copied = Command::new("cp")
                .arg(GAVEL)
                .arg(stage.path("gavel"))
                .status();
            assert!(copied.unwrap().success());
        }
        stage
    }

    pub fn path(&self, name: &str) -> String {
        self.scene.path(name).display().to_string()
    }

    pub fn cache(&self) -> String {
        match self.other_user {
            Some(_) => self.path("cache"),
            None => format!("{}/cache", env!("CARGO_TARGET_TMPDIR")),
        }
    }

    /// The confining levels that this machine has.
    pub fn levels(&self) -> Vec<Level> {
        let doctor = self
            .gavel(UNCONFINED, &["doctor", "--json"])
            .env("PATH", "")
            .output();
        let doctor = Outcome::from(doctor.unwrap()).json();
        let works = |level: &Level| {
            let mut findings = doctor["levels"].as_array().unwrap().iter();
            let found = findings.find(|found| found["name"] == level.name).unwrap();
            if found["available"] != true {
                crate::support::skip(found["message"].as_str().unwrap());
            }
            found["available"] == true
        };
        CONFINED.into_iter().filter(works).collect()
    }

    /// Copies a fixture into the scene, with the scene's path for `@SCENE@`.
    pub fn fixture(&self, name: &str) -> String {
        let text = fs::read_to_string(Path::new(FIXTURES).join(name)).unwrap();
        self.scene
            .file(name, text.replace("@SCENE@/", &self.path("")));
        name.to_owned()
    }

    /// Copies those of a folder's programs that this user has a toolchain for.
    pub fn fixtures(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(Path::new(FIXTURES).join(folder)).unwrap();
        let names =
            entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display()));
        names
            .filter(|name| self.can_build(name))
            .map(|name| self.fixture(&name))
            .collect()
    }

    pub fn can_build(&self, name: &str) -> bool {
        // Root's other toolchains may lie in its home folder.
        let own = |language| self.other_user.is_none() && has(language);
        match name.rsplit('.').next().unwrap() {
            "py" => has("python"),
            "rs" => own("rust"),
            "js" => own("javascript"),
            "ts" => own("typescript"),
            "go" => own("go"),
            language @ ("c" | "cpp" | "java") => has(language),
            _ => true,
        }
    }

    /// The problem `p`, with a case for each input.
    pub fn problem(&self, limits: &str, inputs: &[impl AsRef<str>], expected: &str) {
        let case = |(number, input): (usize, &str)| {
            format!("[[case]]\nname = '{number}'\ninput = '{input}'\nexpected = '{expected}'\n")
        };
        let cases: String = inputs
            .iter()
            .map(AsRef::as_ref)
            .enumerate()
            .map(case)
            .collect();
        self.scene.problem(&format!("[limits]\n{limits}"), &cases);
    }

    /// Gives the scene to the user, so that only the sandbox stands in a solution's way.
    pub fn as_the_user(&self, mut command: Command) -> Command {
        if let Some(user) = self.other_user {
            for entry in WalkDir::new(self.path("")) {
                lchown(entry.unwrap().path(), Some(user), Some(user)).unwrap();
            }
            command.uid(user).gid(user);
            command
                .env("PATH", "/usr/bin:/bin")
                .env("HOME", self.path("home"));
        }
        command
    }

    pub fn gavel(&self, level: Level, arguments: &[&str]) -> Command {
        self.gavel_within(&[], level, arguments)
    }

    /// `wrapper` is a command that ends by running its further arguments.
    pub fn gavel_within(&self, wrapper: &[&str], level: Level, arguments: &[&str]) -> Command {
        let gavel = self
            .other_user
            .map_or(GAVEL.to_owned(), |_| self.path("gavel"));
        let words = [wrapper, &[&gavel], arguments, &["--sandbox", level.name]].concat();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.path(""));
        for (name, value) in self.scene.command(&[]).get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
            .env("GAVEL_CACHE_DIR", self.cache())
            .env("TMPDIR", self.path("tmp"));
        command.envs(level.landlock_abi.map(|abi| ("GAVEL_LANDLOCK_ABI", abi)));
        self.as_the_user(command)
    }

    pub fn judging(&self, level: Level, programs: &[String]) -> Command {
        let mut command = self.gavel(level, JUDGE);
        command.args(programs);
        command
    }

    pub fn judge(&self, level: Level, programs: &[String]) -> Vec<Value> {
        let outcome = Outcome::of(&mut self.judging(level, programs));
        let submissions = outcome.submissions();
        assert_eq!(outcome.json()["sandbox"], level.name);
        assert_eq!(submissions.len(), programs.len());
        submissions
    }

    /// What a program's first line gives after `Says:`, with ` | ` between alternatives.
    fn reasons(&self, program: &str) -> Vec<String> {
        let path = self.scene.path(program);
        let file = if path.is_dir() {
            path.join("main.c")
        } else {
            path
        };
        let source = fs::read_to_string(file).unwrap();
        let line = source.lines().next().unwrap().split_once("Says: ");
        let (_, reasons) = line.unwrap_or_else(|| panic!("{program} has no `Says:` line"));
        reasons.split(" | ").map(String::from).collect()
    }

    /// At every level, each program gets `verdict`, for a reason that its `Says:` line gives.
    pub fn assert_all_get(&self, verdict: &str, programs: &[String]) {
        let mut wrong = Vec::new();
        for level in self.levels() {
            for submission in self.judge(level, programs) {
                let id = submission["id"].as_str().unwrap();
                let told = explanation(&submission);
                let has_reason = match verdict {
                    "AC" => told.is_empty(),
                    _ => self.reasons(id).iter().any(|reason| told.contains(reason)),
                };
                if submission["verdict"] != verdict || !has_reason {
                    wrong.push(format!(
                        "{id} at {level:?}: {} {told:.600}",
                        submission["verdict"]
                    ));
                }
            }
        }
        assert!(wrong.is_empty(), "not {verdict}:\n{}", wrong.join("\n"));
    }
}

pub const JUDGE: &[&str] = &["judge", "p", "--json", "--no-cache"];

pub fn explanation(submission: &Value) -> String {
    let failing = cases(submission)
        .iter()
        .find(|case| case["verdict"] != "AC");
    let of_case = failing
        .into_iter()
        .flat_map(|case| [&case["message"], &case["stderr"]]);
    let parts = [&submission["message"]].into_iter().chain(of_case);
    parts
        .filter_map(Value::as_str)
        .collect::<Vec<_>>()
        .join("\n")
}
