use super::fixtures::{ADDS, ONE_SUM, assert_says, sums};
use crate::support::{Scene, assert_verdict};
use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt};

#[test]
fn an_unreadable_submission_gets_cause_and_remedy_and_the_rest_are_judged() {
    let scene = sums("");
    scene
        .file("notes.xyz", "hello")
        .file("a.exe", b"MZ\x90\0\0\0\0")
        .file("mac", b"\xcf\xfa\xed\xfe\0\0\0");
    scene.file("no-run-bit", fs::read("/bin/sh").unwrap());
    fs::File::create(scene.path("huge.py"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    let table = [
        ("missing.py", ["no such file", "check the path"]),
        ("notes.xyz", [".xyz", "Give it the extension"]),
        ("a.exe", ["Windows", "source"]),
        ("mac", ["macOS", "source"]),
        ("no-run-bit", ["executable", "chmod +x"]),
        ("huge.py", ["1 GiB", "limit"]),
    ];
    for (name, words) in table {
        let outcome = scene.report(&[name, "right", "--json"]);
        let report = outcome.submissions();
        assert_verdict(&report[0], "SKIP");
        assert!(report[0]["score"].is_null(), "{name}");
        assert_verdict(&report[1], "AC");
        assert_says(&outcome.stderr, &[name, words[0], words[1]]);
        assert_eq!(outcome.code, Some(2), "{name}");
    }
    let table = scene.report(&["missing.py", "right"]).stdout;
    assert_says(&table, &["1 of 1 accepted. 1 could not be judged."]);
}

#[test]
fn paths_may_hold_spaces_quotes_and_any_letter() {
    needs!("python");
    let (problem, script, source) = (
        "Übung 1/it's \"p\"",
        "my $work/-解 答",
        "my $work/Zoë's \"try\" (1).py",
    );
    let scene = Scene::new();
    scene
        .file(&format!("{problem}/problem.toml"), "")
        .file(&format!("{problem}/tests/é 1.toml"), ONE_SUM);
    scene.script(script, ADDS).file(source, "print(3)");
    let report = scene.judge(&[problem, script, source]);
    for (submission, id) in report.iter().zip([script, source]) {
        assert_verdict(submission, "AC");
        assert_eq!(submission["id"], id);
    }
}

#[test]
fn names_that_differ_only_in_broken_bytes_are_both_judged() {
    let scene = sums("");
    scene.script("wrong", "echo 4");
    let names = [b"caf\xe8", b"caf\xe9"].map(|name| OsStr::from_bytes(name));
    for (old, new) in ["right", "wrong"].into_iter().zip(names) {
        fs::rename(scene.path(old), scene.path("").join(new)).unwrap();
    }
    let report = crate::support::Outcome::of(scene.command(&["judge", "p", "--json"]).args(names))
        .submissions();
    assert_verdict(&report[0], "AC");
    assert_verdict(&report[1], "WA");
    assert_ne!(report[0]["id"], report[1]["id"]);
}
