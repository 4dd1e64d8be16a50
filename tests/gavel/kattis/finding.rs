use super::*;
use crate::support::{assert_verdict, cases};
use serde_json::json;
use std::{fs::File, io::Write};
use zip::{ZipWriter, write::SimpleFileOptions};

const FILES: [(&str, &str); 6] = [
    ("problem.yaml", "name: Zipped"),
    (".timelimit", "2"),
    ("data/secret/1.in", "x\n"),
    ("data/secret/1.ans", "-> 1.in"),
    ("data/secret/._1.in", "left by macOS"),
    ("submissions/accepted/cat", "#!/bin/sh\ncat\n"),
];

pub fn zip(scene: &Scene, name: &str, prefix: &str, files: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(File::create(scene.file(name, "").path(name)).unwrap());
    let options = SimpleFileOptions::default();
    for (name, text) in files {
        let name = format!("{prefix}{name}");
        match text.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(name, target, options).unwrap(),
            None => {
                zip.start_file(name, options).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap();
}

#[test]
fn a_zip_holds_the_folder_or_its_contents_and_leaves_nothing_behind() {
    let scene = Scene::new();
    zip(&scene, "problems/flat.zip", "", &FILES);
    zip(&scene, "problems/deep.kpp", "other/", &FILES);
    std::fs::create_dir(scene.path("tmp")).unwrap();
    for name in ["problems/flat.zip", "deep"] {
        let mut judge = scene.command(&["judge", name, "--json"]);
        let outcome = Outcome::of(judge.env("TMPDIR", scene.path("tmp")));
        assert_eq!(verdicts(&outcome.submissions()[0]), "AC");
    }
    assert_eq!(scene.path("tmp").read_dir().unwrap().count(), 0);
    assert_says(&scene.run(&["list"]), 0, "deep 1 Zipped flat 1 Zipped");
    assert_says(&scene.run(&["check"]), 0, "Passed: 2 problems, 2 solutions");
}

#[test]
fn a_bad_zip_is_refused_with_its_cause() {
    let scene = Scene::new();
    for (entry, cause) in [
        (("../escaped", ""), "its name leads out of the zip"),
        (
            ("data/secret/2.in", "-> ../../.."),
            "links to nothing in the package",
        ),
    ] {
        zip(&scene, "p.zip", "", &[&FILES[..], &[entry]].concat());
        assert_says(&scene.run(&["judge", "p.zip"]), 2, cause);
    }
    zip(&scene, "p.zip", "", &FILES[1..]);
    assert_says(&scene.run(&["judge", "p.zip"]), 2, "it has no problem.yaml");
    scene.file("p.zip", "text");
    assert_says(&scene.run(&["judge", "p.zip"]), 2, "it is not a zip file");
}

#[test]
fn cases_are_in_order_of_name_and_only_samples_are_visible() {
    let ids = [
        "sample/1",
        "secret/1",
        "secret/1-b",
        "secret/10/x",
        "secret/2",
    ];
    let scene = package("", &ids.map(|id| (id, "x")));
    scene
        .file("p/data/secret/-old.in", "")
        .file("p/data/secret/1.desc", "");
    let result = judged(&scene, ECHOES);
    let found = cases(&result)
        .iter()
        .map(|it| json!([it["id"], it["hidden"]]));
    let wanted = ids.map(|id| json!([id, id != "sample/1"]));
    assert_eq!(Vec::from_iter(found), wanted);
}

#[test]
fn a_package_saved_on_windows_is_the_same() {
    let scene = two_cases("\u{feff}validator_flags: space_change_sensitive\r\n");
    scene
        .file("p/.timelimit", "\u{feff}2\r\n")
        .file("p/data/secret/1.ans", "\u{feff}two\r\n");
    assert_verdict(&judged(&scene, ECHOES), "AC");
    assert_verdict(&judged(&scene, "read x; printf $x"), "WA");
}

#[test]
fn show_gives_the_statement_and_no_secret() {
    let scene = two_cases("");
    scene
        .file("p/problem_statement/problem.sv.tex", "\\problemname{Eko}")
        .file(
            "p/problem_statement/problem.en.tex",
            "\\problemname{Echo}\n% unseen\n\\section*{Input}\nUp to $n_1 \\le 9$ \\emph{words}.",
        );
    let shown = scene.run(&["show", "p"]);
    assert_says(
        &shown,
        0,
        "Echo Input Up to n_1 ≤ 9 words. Limits for each case 2 s",
    );
    assert!(shown.stdout.contains("one") && !shown.stdout.contains("two"));
    scene.file("p/data/sample/1.out", "shown");
    assert_says(&scene.run(&["show", "p"]), 0, "input one expected shown");
}

#[test]
fn domjudges_file_is_enough_to_make_a_package() {
    let scene = two_cases("");
    for name in ["p/problem.yaml", "p/.timelimit"] {
        std::fs::remove_file(scene.path(name)).unwrap();
    }
    let ini = "; made by hand\nname = 'Old'\ntimelimit=\"1.5\"\npoints = 7\ncolor = #ff0000\n";
    let result = judged(scene.file("p/domjudge-problem.ini", ini), ECHOES);
    assert_eq!([&result["time_limit_ms"], &result["score"]], [1500.0, 7.0]);
    assert_eq!(scene.run(&["show", "p", "--json"]).json()["title"], "Old");
}
