//! Classes, codecs and linked structures, in every language that has them.

use crate::support::{Scene, assert_has, assert_verdict, cases};

const LANGUAGES: [(&str, &str); 9] = [
    ("c", "c"),
    ("cpp", "cpp"),
    ("csharp", "cs"),
    ("go", "go"),
    ("java", "java"),
    ("javascript", "js"),
    ("python", "py"),
    ("rust", "rs"),
    ("typescript", "ts"),
];

/// A problem in `structures.toml` has its manifest, its cases, and a right solution under each extension.
fn scene_of(name: &str) -> (Scene, toml::Table) {
    let all: toml::Table = include_str!("structures.toml").parse().unwrap();
    let (scene, own) = (Scene::new(), all[name].as_table().unwrap().clone());
    scene.problem(
        &format!(
            "environment = 'leetcode'\nreference = '../a.py'\n{}",
            own["manifest"].as_str().unwrap()
        ),
        own["cases"].as_str().unwrap(),
    );
    scene.file("a.py", own["py"].as_str().unwrap());
    (scene, own)
}

fn check(name: &str) {
    needs!("python");
    let (scene, own) = scene_of(name);
    let mut files = Vec::new();
    for (_, extension) in LANGUAGES
        .into_iter()
        .filter(|(language, it)| own.contains_key(*it) && crate::support::has(language))
    {
        files.push(format!("a.{extension}"));
        scene.file(&files[files.len() - 1], own[extension].as_str().unwrap());
    }
    let arguments = Vec::from_iter(
        ["p", "wrong.py"]
            .into_iter()
            .chain(files.iter().map(String::as_str)),
    );
    let results = scene
        .file("wrong.py", own["wrong"].as_str().unwrap())
        .judge(&arguments);
    assert_verdict(&results[0], "WA");
    assert_has(
        &results[0].to_string().into(),
        &[own["says"].as_str().unwrap()],
    );
    results[1..].iter().for_each(|it| assert_verdict(it, "AC"));
    let agreed = scene.run(&[
        "stress",
        "p",
        &files[0],
        "--budget=300ms",
        "--seed=1",
        "--json",
    ]);
    assert_eq!(agreed.code, Some(0), "{agreed:?}");
    assert_eq!(
        scene.run(&["stress", "p", "wrong.py", "--seed=1"]).code,
        Some(1)
    );
}

#[test]
fn a_list_with_a_cycle() {
    check("cycle");
}

#[test]
fn a_list_with_random_pointers() {
    check("random");
}

#[test]
fn an_n_ary_tree() {
    check("nary");
}

#[test]
fn nodes_as_arguments() {
    check("nodes");
}

#[test]
fn the_first_items() {
    check("prefix");
}

#[test]
fn a_codec() {
    check("codec");
}

#[test]
#[ignore = "takes long"]
fn the_starter_of_a_class_builds_and_runs_in_every_language() {
    let scene = Scene::new();
    for (language, extension) in LANGUAGES.into_iter().filter(|it| crate::support::has(it.0)) {
        let file = format!("a.{extension}");
        assert_eq!(
            scene
                .run(&["start", "recent-files", "--lang", language, "-o", &file])
                .code,
            Some(0)
        );
        assert_verdict(
            &scene.judge(&["recent-files", &file, "--case", "samples"])[0],
            "WA",
        );
    }
}

#[test]
fn a_failure_of_a_class_shrinks_to_the_fewest_calls() {
    needs!("python");
    let scene = Scene::new();
    scene.file(
        "w.py",
        include_str!("../../../submissions/recent-files/wrong_answer/keeps_its_place.py"),
    );
    let found = scene
        .run(&["stress", "recent-files", "w.py", "--seed=3", "--json"])
        .json();
    let steps = found["case"]["input"]["steps"]
        .as_array()
        .unwrap_or_else(|| panic!("{found:#}"));
    // Two files are opened, the first again, and the list is asked for.
    assert_eq!(steps.len(), 5, "{found:#}");
    assert!(steps[0]["new"].is_array() && steps[1]["call"] == "open");
    let typed = r#"["RecentFiles","open","open","open","newest"] [[2],["a"],["b"],["a"],[1]]"#;
    let ran = scene.run(&["run", "recent-files", "w.py", "--input", typed]);
    assert_has(
        &ran.stdout.into(),
        &[
            "open(\"b\")",
            "Call 4, newest(1), gave [\"b\"] where [\"a\"] is expected",
        ],
    );
}

#[test]
fn a_program_answers_for_a_class_and_a_missing_method_is_named() {
    needs!("python");
    let scene = Scene::new();
    scene.problem("[class]\nname = 'Counter'\n[[class.methods]]\nname = 'add'\nreturns = 'void'\nparams = [{ name = 'n', type = 'int' }]\n[[class.methods]]\nname = 'half'\nreturns = 'double'",
"[[case]]\nsteps = [{ new = [] }, { call = 'add', args = [4] }, { call = 'half', expected = 2 }]");
    scene.file("program.py", "import json\nnames, given = json.loads(input()), json.loads(input())\nprint(json.dumps([None, None, given[1][0] // 2]))");
    scene.file("lacks.py", "class Counter:\n    def add(self, n): pass");
    let results = scene.judge(&["p", "program.py", "lacks.py"]);
    assert_verdict(&results[0], "AC");
    assert_has(&cases(&results[1])[0]["message"], &["half"]);
}
