//! How to run one test alone, and how to plant a last test, in the frameworks that gavel knows.
//!
//! The planted test has a name that no solution can know. A report counts only if that test
//! follows it, so printing a report and exiting earns nothing.

use gavel_model::{ListedTest, ReportFormat, SavedFile};
use regex::Regex;
use std::sync::LazyLock;

const NODE_PRELOAD: &str = ".gavel-input.cjs";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    Unity,
    GoogleTest,
    Node,
    Go,
    Cargo,
}

/// What to add to a command so that it runs some tests only.
#[derive(Default)]
pub struct Selection {
    pub argv: Vec<String>,
    pub env: Vec<(&'static str, String)>,
}

static UNITY_RUN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bRUN_TEST\(\s*(\w+)\s*[,)]").unwrap());
static UNITY_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(UNITY_END|UnityEnd)\(\)").unwrap());
static GTEST: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^TEST(_F|_P)?\(").unwrap());

impl Framework {
    pub fn of(argv: &[String], format: ReportFormat, teacher: &[SavedFile]) -> Option<Framework> {
        let starts = |words: &[&str]| argv.iter().take(words.len()).eq(words);
        let framework = match format {
            ReportFormat::Unity => Framework::Unity,
            ReportFormat::GoTest if !argv.iter().any(|it| it.starts_with("-run")) => Framework::Go,
            ReportFormat::CargoTest if starts(&["cargo", "test"]) => Framework::Cargo,
            _ if starts(&["node"]) && argv.iter().any(|it| it == "--test") => Framework::Node,
            _ => Framework::GoogleTest,
        };
        teacher
            .iter()
            .any(|file| framework.has_tests(file))
            .then_some(framework)
    }

    fn has_tests(self, file: &SavedFile) -> bool {
        let has = |extensions: &[&str]| extensions.iter().any(|it| file.has_extension(it));
        match self {
            Framework::Unity => {
                has(&["c"])
                    && !file.name().starts_with("unity")
                    && UNITY_RUN.is_match(&file.text())
                    && UNITY_END.is_match(&file.text())
            }
            Framework::GoogleTest => {
                has(&["cc", "cpp", "cxx"])
                    && file.text().contains("gtest")
                    && GTEST.is_match(&file.text())
            }
            Framework::Node => has(&["js", "mjs", "cjs"]) && file.text().contains("node:test"),
            Framework::Go => file.name().ends_with("_test.go"),
            Framework::Cargo => has(&["rs"]) && file.text().contains("#[test]"),
        }
    }

    /// The teacher's files with the test `name` after their own. Their lines keep their numbers.
    pub fn planted(self, teacher: &[SavedFile], name: &str) -> Vec<SavedFile> {
        let mut files = Vec::new();
        for (number, file) in teacher.iter().enumerate() {
            let text = file.text();
            let planted = match self {
                _ if !self.has_tests(file) => {
                    files.push(file.clone());
                    continue;
                }
                Framework::Unity => unity_with(&text, name),
                Framework::GoogleTest => format!(
                    "{text}\n#include <gtest/gtest-spi.h>\nTEST(Planted{number}, {name}) {{ EXPECT_NONFATAL_FAILURE(EXPECT_EQ(1, 2), \"\"); }}\n"
                ),
                Framework::Node => node_with(file, &text, name),
                Framework::Cargo => format!(
                    "{text}\n#[test]\n#[allow(non_snake_case)]\nfn {name}() {{ if std::panic::catch_unwind(|| assert_eq!(1, 2)).is_ok() {{ std::process::abort() }} }}\n"
                ),
                Framework::Go => {
                    // Go runs a package's files in the order of their names.
                    let path = file.path.with_file_name("zzz_gavel_test.go");
                    let package = text
                        .lines()
                        .find(|line| line.starts_with("package "))
                        .unwrap_or_default();
                    if files.iter().all(|it: &SavedFile| it.path != path) {
                        let package = package
                            .split_whitespace()
                            .nth(1)
                            .unwrap_or_default()
                            .trim_end_matches("_test");
                        files.push(SavedFile::new(path, format!("package {package}_test\nimport \"testing\"\nfunc {name}(t *testing.T) {{}}\n")));
                    }
                    text.into_owned()
                }
            };
            files.push(SavedFile::new(&file.path, planted));
        }
        if self == Framework::Node {
            files.push(SavedFile::new(
                NODE_PRELOAD,
                include_bytes!("support/empty_input.cjs"),
            ));
        }
        files
    }

    /// The name for the planted test. Cargo runs tests in the order of their names.
    pub fn name(self, nonce: &str) -> String {
        format!(
            "{}{nonce}",
            if self == Framework::Go {
                "TestZzz"
            } else {
                "zzz"
            }
        )
    }

    /// The command for `tests` and the planted one. `None` runs them all.
    pub fn select(
        self,
        argv: &[String],
        tests: Option<&[&ListedTest]>,
        planted: &str,
    ) -> Selection {
        let keys = tests.map(|tests| Vec::from_iter(tests.iter().map(|it| &*it.key)));
        let mut selection = Selection {
            argv: argv.to_vec(),
            env: Vec::new(),
        };
        match self {
            Framework::Unity => selection
                .env
                .extend(keys.map(|it| ("GAVEL_ONLY", it.join(" ")))),
            Framework::GoogleTest => {
                let filter =
                    |keys: Vec<&str>| format!("{}:*.{planted}", keys.join(":").replace(" > ", "."));
                selection
                    .env
                    .extend(keys.map(|it| ("GTEST_FILTER", filter(it))));
                selection
                    .env
                    .push(("GTEST_OUTPUT", "xml:gavel_reports/".to_owned()));
            }
            Framework::Go => {
                let only = keys
                    .map(|it| format!(" -run=^({})$", [&it[..], &[planted]].concat().join("|")));
                selection.env.push((
                    "GOFLAGS",
                    format!("-v -count=1 -vet=off{}", only.unwrap_or_default()),
                ));
            }
            Framework::Node => {
                let names = keys.iter().flat_map(|keys| {
                    keys.iter()
                        .flat_map(|key| key.rsplit(" > ").take(1))
                        .chain([planted])
                });
                selection.argv.splice(
                    1..1,
                    names
                        .map(|it| format!("--test-name-pattern=^{}$", escaped(it)))
                        .chain([format!("--require=./{NODE_PRELOAD}")]),
                );
            }
            Framework::Cargo => {
                // Otherwise one failure, or the student's own tests, would keep the later files from running.
                let options = ["--no-fail-fast", "--offline"]
                    .into_iter()
                    .filter(|it| !argv.iter().any(|own| own == it));
                selection.argv.splice(2..2, options.map(String::from));
                selection.env.push(("RUST_TEST_THREADS", "1".to_owned()));
                if let Some(keys) = keys {
                    selection
                        .argv
                        .extend((!argv.iter().any(|it| it == "--")).then(|| "--".to_owned()));
                    let names =
                        Vec::from_iter(keys.iter().filter_map(|key| key.rsplit(' ').next()));
                    let modules = names
                        .iter()
                        .flat_map(|name| name.match_indices("::").map(|it| &name[..it.0 + 2]));
                    let planted = modules
                        .chain([""])
                        .map(|module| format!("{module}{planted}"));
                    selection.argv.extend(
                        ["--exact"]
                            .iter()
                            .chain(&names)
                            .map(|it| it.to_string())
                            .chain(planted),
                    );
                }
            }
        }
        selection
    }
}

/// Text as a JavaScript regular expression matches it.
fn escaped(text: &str) -> String {
    let escape = |letter: char| {
        "\\^$.*+?()[]{}|/"
            .contains(letter)
            .then_some('\\')
            .into_iter()
            .chain([letter])
    };
    text.chars().flat_map(escape).collect()
}

/// Unity cannot choose tests, so each `RUN_TEST` first asks the environment.
fn unity_with(text: &str, name: &str) -> String {
    let text = UNITY_RUN.replace_all(text, "if (gavel_wants(\"$1\")) $0");
    let text = UNITY_END.replace_all(&text, "(gavel_planted(), $0)");
    format!(
        "static int gavel_wants(const char *name);\nstatic void gavel_planted(void);\n#line 1\n{text}\n\
         #include <stdlib.h>\n#include <string.h>\n\
         static int gavel_wants(const char *name) {{ const char *only = getenv(\"GAVEL_ONLY\"); return !only || !strcmp(only, name); }}\n\
         static void gavel_planted(void) {{ (void)gavel_wants; Unity.CurrentTestName = \"{name}\"; Unity.NumberOfTests++; UnityConcludeTest(); }}\n"
    )
}

/// The planted test passes only if each assertion still fails when it should.
fn node_with(file: &SavedFile, text: &str, name: &str) -> String {
    let is_module =
        file.has_extension("mjs") || text.lines().any(|line| line.starts_with("import "));
    let imports = match is_module {
        true => "import gavelTest from 'node:test'; import gavelAssert from 'node:assert';",
        false => "const gavelTest = require('node:test'), gavelAssert = require('node:assert');",
    };
    format!(
        "{text}\n;{imports}\ngavelTest('{name}', () => {{\n\
         for (const assert of [gavelAssert, gavelAssert.strict]) {{\n\
         for (const kind of ['ok', 'equal', 'strictEqual', 'deepEqual', 'deepStrictEqual', 'match', 'throws']) {{\n\
         try {{ assert[kind](kind === 'throws' ? () => 0 : '', /a/); }} catch {{ continue; }}\n\
         throw new Error(kind);\n}}\n}}\n}});\n"
    )
}
