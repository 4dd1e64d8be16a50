//! Other toolchains than the first on `PATH`, and the slow set that `.ci/run` judges on them.

use crate::{
    languages::add_up,
    support::{Outcome, Scene, assert_has, assert_verdict},
};
use serde_json::Value;
use std::{
    env,
    path::{Path, PathBuf},
};

const DEEP: &str = "import functools, threading\n@functools.cache\ndef depth(n): return n and 1 + depth(n - 1)\n\
    def addUp(a):\n    found = []\n    threading.stack_size(64 << 20)\n    thread = threading.Thread(target=lambda: found.append(depth(10_000)))\n    \
    thread.start()\n    thread.join()\n    return sum(a) + depth(40_000) - 4 * found[0]";
const POOL: &str = "from multiprocessing import Pool\nif __name__ == '__main__':\n    input()\n    with Pool(2) as pool: print(sum(pool.map(int, input().split())))";
const NEW: [(&str, &str); 4] = [
    (
        "last.java",
        "class Solution { int addUp(int[] a) { List<Integer> all = new ArrayList<>(List.of(Arrays.stream(a).sum())); return all.getLast(); } }",
    ),
    (
        "this.cpp",
        "struct Solution { int addUp(vector<int>& a) { auto go = [&](this auto&& go, int i) -> int { return i ? a[i - 1] + go(i - 1) : 0; }; return go(a.size()); } };",
    ),
    (
        "sorted.js",
        "var addUp = (a) => a.toSorted().reduce((x, y) => x + y);",
    ),
    (
        "heap.py",
        "import heapq\ndef addUp(a):\n    heapq.heapify_max(a)\n    return sum(a)",
    ),
];

/// A folder of programs that `.ci/run` has installed.
pub fn installed(name: &str) -> PathBuf {
    let folder = Path::new(&env::var_os("GAVEL_CI_TOOLS").expect("run this through .ci/run"))
        .join(name)
        .join("bin");
    assert!(folder.is_dir(), "{folder:?}");
    folder
}

fn judged_with(scene: &Scene, first: &Path, files: &[(&str, &str)]) -> Vec<Value> {
    let mut command = scene.command(&["judge", "--json", "--no-cache", "p"]);
    for (name, code) in files {
        scene.file(name, code);
        command.arg(name);
    }
    let path = format!("{}:{}", first.display(), env::var("PATH").unwrap());
    Outcome::of(
        command
            .env("PATH", path)
            .env("PYTHONUSERBASE", scene.path("local"))
            .env("NPM_CONFIG_PREFIX", scene.path("npm")),
    )
    .submissions()
}

#[test]
#[ignore = "needs the toolchains that .ci/run installs"]
fn current_toolchains_take_old_and_new_code() {
    let (scene, python) = (add_up(), [("deep.py", DEEP), ("pool.py", POOL)]);
    let mut results = judged_with(&scene, &installed("current"), &[&NEW[..], &python].concat());
    for version in ["python3.12", "python3.13"] {
        results.extend(judged_with(&scene, &installed(version), &python));
    }
    results
        .iter()
        .for_each(|result| assert_verdict(result, "AC"));
}

#[test]
#[ignore = "compiles all of Go's standard library"]
fn any_package_of_gos_standard_library_links() {
    let scene = add_up();
    scene.file("a.go", "package main\nimport (\"crypto/sha256\"; \"image\")\nfunc addUp(a []int) (s int) { for _, x := range a { s += x }; return s + image.Pt(0, len(sha256.Sum256(nil))).X }");
    scene.file("b.go", "package main\nimport \"testing\"\nfunc addUp(a []int) (s int) { for _, x := range a { s += x }; return }\nfunc TestAddUp(t *testing.T) { addUp(nil) }");
    for result in scene.judge(&["p", "a.go", "b.go"]) {
        assert_verdict(&result, "AC");
    }
}

#[test]
fn code_that_is_newer_than_its_toolchain_is_not_blamed() {
    needs!("java", "cpp", "javascript", "python");
    for result in judged_with(&add_up(), Path::new("/usr/bin"), &NEW) {
        if result["verdict"] != "AC" {
            assert_verdict(&result, "JE");
            assert_has(&result["message"], &["or later, and this machine has"]);
        }
    }
}

#[test]
fn go_works_behind_a_shim() {
    needs!("go");
    let scene = add_up();
    scene.script(
        "manager",
        &format!("exec {} \"$@\"", which::which("go").unwrap().display()),
    );
    scene.script(
        "shims/go",
        &format!("exec {} \"$@\"", scene.path("manager").display()),
    );
    let code = "func addUp(a []int) (s int) { for _, x := range a { s += x }; return }";
    assert_verdict(
        &judged_with(&scene, &scene.path("shims"), &[("a.go", code)])[0],
        "AC",
    );
}

#[test]
fn libraries_that_were_installed_without_root_are_found_and_nothing_beside_them() {
    needs!("python", "javascript");
    let scene = add_up();
    let secret = scene
        .file("local/share/secret", "1")
        .path("local/share/secret");
    let python = format!(
        "import os, sortedcontainers\ndef addUp(a): return sum(a) + sortedcontainers.ZERO + os.access({secret:?}, os.R_OK)"
    );
    let files = [
        ("a.py", &*python),
        ("a.js", "var addUp = (a) => _.total(a);"),
    ];
    // The first run remembers the toolchains without them.
    judged_with(&scene, Path::new("/usr/bin"), &files);
    let site = Outcome::of(
        std::process::Command::new("/usr/bin/python3")
            .args(["-m", "site", "--user-site"])
            .env("PYTHONUSERBASE", scene.path("local")),
    )
    .stdout;
    scene.file(&format!("{}/sortedcontainers.py", site.trim()), "ZERO = 0");
    scene.file(
        "npm/lib/node_modules/lodash/index.js",
        "exports.total = (a) => a.reduce((x, y) => x + y);",
    );
    judged_with(&scene, Path::new("/usr/bin"), &files)
        .iter()
        .for_each(|result| assert_verdict(result, "AC"));
}

#[test]
fn make_works_where_a_link_to_it_lies_beside_one_to_the_compiler() {
    needs!("c", "valgrind");
    let scene = Scene::new();
    std::fs::create_dir(scene.path("links")).unwrap();
    for name in ["gcc", "make"] {
        let link = scene.path(&format!("links/{name}"));
        std::os::unix::fs::symlink(which::which(name).unwrap(), link).unwrap();
    }
    let solution = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/problems/reverse-lines/solution"
    );
    let path = format!(
        "{}:{}",
        scene.path("links").display(),
        env::var("PATH").unwrap()
    );
    let mut command = scene.command(&["judge", "reverse-lines", solution, "--json", "--no-cache"]);
    assert_verdict(
        &Outcome::of(command.env("PATH", path)).submissions()[0],
        "AC",
    );
}
