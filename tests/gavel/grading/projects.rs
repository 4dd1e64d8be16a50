//! Whole project folders and old encodings, through both `judge` and `grade`.

use super::*;
use crate::support::has;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Project {
    needs: String,
    outcome: Option<String>,
    held: Option<String>,
    files: BTreeMap<String, String>,
}

/// The problem `p`, of 10 points, with one case for each pair.
fn exercise(cases: &[(&str, &str)]) -> Scene {
    let case = |(input, expected): &(&str, &str)| {
        format!("[[case]]\ninput = '{input}'\nexpected = '{expected}'\n")
    };
    let cases: String = cases.iter().map(case).collect();
    let scene = Scene::new();
    scene
        .problem("", &format!("points = 10\n{cases}"))
        .assign("problems = ['p']");
    scene
}

fn squares() -> Scene {
    exercise(&[("3", "9"), ("5", "25")])
}

#[test]
fn judge_and_grade_agree_on_project_folders() {
    let mut projects: BTreeMap<String, Project> =
        toml::from_str(include_str!("projects.toml")).unwrap();
    projects.retain(|_, project| has(&project.needs));
    let scene = squares();
    for (name, project) in &projects {
        for (path, text) in &project.files {
            scene.file(&format!("class/{name}/{path}"), text);
        }
    }
    let folders = Vec::from_iter(projects.keys().map(|name| format!("class/{name}")));
    let arguments = ["p"].into_iter().chain(folders.iter().map(String::as_str));
    let reports = scene.judge(&Vec::from_iter(arguments));
    scene.graded(&["class"]);
    let rows = scene.gradebook("id verdict final note");
    let mut faults = Vec::new();
    for ((name, project), folder) in projects.iter().zip(&folders) {
        let outcome = project.outcome.as_deref().unwrap_or("AC");
        let report = reports.iter().find(|it| it["id"] == *folder).unwrap();
        if report["verdict"] != outcome {
            faults.push(format!("judge {name}: {report}"));
        }
        let start = match (&project.held, outcome) {
            (Some(_), _) => format!("{name} SKIP - "),
            (None, "AC") => format!("{name} AC 10 "),
            (None, _) => format!("{name} {outcome} 0 "),
        };
        let words = project.held.as_deref().unwrap_or_default();
        if !rows
            .iter()
            .any(|it| it.starts_with(&start) && it.contains(words))
        {
            let row = rows.iter().find(|it| it.starts_with(name));
            faults.push(format!("grade: {row:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_zip_is_read_by_the_same_rules_as_a_folder() {
    needs!("python");
    let scene = squares();
    let (right, wrong) = (
        &b"print(int(input()) ** int(open('p.txt').read()))"[..],
        &b"print(input())"[..],
    );
    let many: Vec<_> = (0..1100).map(|it| format!("hw/dist/{it}.map")).collect();
    let mut files = vec![
        ("hw/out/square.py", right),
        ("hw/out/p.txt", b"2"),
        ("hw/mine/pyvenv.cfg", b""),
        ("hw/mine/bin/python", b"-> /usr/bin/python3"),
        ("hw/mine/lib/tool.py", wrong),
    ];
    scene.file("class/ada.zip", zip_of(&files));
    (files[0].0, files[1].0) = ("hw/square.py", "hw/p.txt");
    files.extend(many.iter().map(|name| (name.as_str(), &b"\0"[..])));
    scene
        .file("class/bo.zip", zip_of(&files))
        .graded(&["class"]);
    assert_eq!(scene.gradebook("id final"), ["ada 10", "bo 10"]);
}

#[test]
fn what_the_code_cannot_open_does_not_have_it_judged_again() {
    needs!("python");
    let scene = squares();
    scene.file("class/ada/a.py", "print(int(input()) ** 2)");
    assert_eq!(scene.graded(&["class"])["judged"], 1);
    scene.file("class/ada/README.md", "It squares.");
    assert_eq!(scene.graded(&["class"])["judged"], 0);
}

#[test]
fn source_that_is_not_utf_8_is_held_until_its_encoding_is_named() {
    needs!("python", "c");
    let scene = exercise(&[("4", "Größe 4")]);
    let c = b"#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\nprintf(\"Gr\xf6\xdfe %d\", n); }";
    scene
        .file("class/c.c", c)
        .file("class/comment.py", b"# Gr\xf6\xdfe\nprint(input())")
        .file(
            "class/declared.py",
            b"# coding: latin-1\nprint('Gr\xf6\xdfe', input())",
        )
        .file("class/hash.py", b"print('#Gr\xf6\xdfe'[1:], input())")
        .file("class/mac.py", b"print('Gr\x9a\xa7e', input())")
        .file(
            "class/name.py",
            b"gr\xf6\xdfe = input()\nprint('Gr\\xf6\\xdfe', gr\xf6\xdfe)",
        )
        .file(
            "class/unused.py",
            b"a = '\xf6'\nprint('Gr\\xf6\\xdfe', input())",
        )
        .file("class/utf8.py", "print('Größe', input())");
    let reports = scene.judge(&["p", "class/c.c", "class/name.py", "class/comment.py"]);
    let notes = Vec::from_iter(reports.iter().map(|it| it["notes"].to_string()));
    assert!(notes[0].contains("line 3 is not UTF-8"), "{notes:?}");
    assert!(notes[1].contains("line 1 is not UTF-8"), "{notes:?}");
    assert_eq!(notes[2], "[]");

    scene.graded(&["class"]);
    assert_eq!(
        scene.gradebook("id final").join(", "),
        "c -, comment 0, declared 10, hash -, mac -, name -, unused 10, utf8 10"
    );
    scene.assert_noted("c", "line 3 of c.c is not UTF-8");
    scene.assert_noted("c", "`encoding`");

    scene
        .assign("problems = ['p']\nencoding = 'windows-1252'\nstudents.mac.encoding = 'macintosh'");
    scene.graded(&["class"]);
    assert_eq!(
        scene.gradebook("id final").join(", "),
        "c 10, comment 0, declared 10, hash 10, mac 10, name 10, unused 10, utf8 10"
    );
}

#[test]
fn naming_an_encoding_lowers_no_grade() {
    needs!("c");
    let scene = squares();
    let start = "#include <stdio.h>\n#include <string.h>\n\
                 int main() { int n; scanf(\"%d\", &n); printf(\"%d\", n * n * (int) strlen(\"";
    let code = |letter: &[u8]| [start.as_bytes(), letter, b"\")); }"].concat();
    scene
        .file("class/latin/a.c", code(b"\xe9"))
        .file("class/utf8/a.c", code("é".as_bytes()))
        .graded(&["class"]);
    assert_eq!(scene.gradebook("id final"), ["latin 10", "utf8 0"]);
    scene.assign("problems = ['p']\nencoding = 'windows-1252'");
    for judged in [1, 0] {
        assert_eq!(scene.graded(&["class"])["judged"], judged);
        assert_eq!(scene.gradebook("id final"), ["latin 10", "utf8 0"]);
    }
}

#[test]
fn what_the_named_encoding_cannot_settle_stays_held() {
    needs!("python");
    let scene = exercise(&[("4", "结果 4")]);
    scene
        .file(
            "class/data/a.py",
            "print(open('label.txt').read(), input())",
        )
        .file("class/data/label.txt", b"\xbd\xe1\xb9\xfb")
        .file("class/gbk.py", b"print('\xbd\xe1\xb9\xfb', input())")
        .file("class/latin.py", b"print('caf\xe9', input())")
        .assign("problems = ['p']\nencoding = 'gbk'")
        .graded(&["class"]);
    assert_eq!(scene.gradebook("id final"), ["data -", "gbk 10", "latin -"]);
    scene.assert_noted("data", "the data file label.txt is not UTF-8");
}

#[test]
fn a_package_s_own_main_file_brings_along_what_it_needs() {
    needs!("python");
    let scene = Scene::new();
    scene
        .file("p/problem.yaml", "name: P")
        .file("p/.timelimit", "2")
        .file("p/data/secret/1.in", "3\n")
        .file("p/data/secret/1.ans", "9\n")
        .file(
            "p/include/python3/main.py",
            "import work\nprint(work.sq(int(input())))",
        )
        .file("class/ada/work.py", "def sq(n): return n * n")
        .file("class/ada/main.py", "print(input())")
        .assign("problems = ['p']")
        .graded(&["class"]);
    assert_eq!(scene.gradebook("id verdict"), ["ada AC"]);
}
