use super::{ADD, read, sum};
use crate::{
    judging::fixtures::{ADDS, assert_says, text_case},
    support::{Outcome, Scene, assert_verdict, cases},
};
use serde_json::json;
use std::{collections::BTreeMap, fs};
use walkdir::WalkDir;

fn hand_out(scene: &Scene, flags: &[&str]) -> Outcome {
    scene.run(&[&["handout", "p", "--out", "out"], flags].concat())
}

fn contents(scene: &Scene) -> BTreeMap<String, String> {
    let root = scene.path("out");
    let entries = WalkDir::new(&root).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let named = |path: &std::path::Path| {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        (
            name,
            String::from_utf8_lossy(&fs::read(path).unwrap()).into(),
        )
    };
    files.map(|entry| named(entry.path())).collect()
}

#[track_caller]
fn assert_handed_out(scene: &Scene, flags: &[&str]) -> String {
    let outcome = hand_out(scene, flags);
    assert_eq!(outcome.code, Some(0), "{outcome:#?}");
    let everything = format!("{:#?}", contents(scene));
    assert!(!everything.contains("SECRET"), "{everything}");
    outcome.stdout
}

#[track_caller]
fn assert_refused(scene: &Scene, flags: &[&str], cause: &str) {
    hand_out(scene, flags).assert_refused(&[cause]);
}

fn verdicts(scene: &Scene, solutions: &[&str]) -> String {
    let judged = scene.judge(&[&["out"], solutions].concat());
    Vec::from_iter(judged.iter().map(|it| it["verdict"].as_str().unwrap())).join(" ")
}

#[test]
fn it_holds_no_secret_and_judges_generated_cases_by_the_same_answers() {
    let scene = Scene::new();
    let manifest = "# SECRET\nreference = 'ref'\nexplain = 'why'\nvalidator = 'valid'
        [limits]\ntime = '3s'\n[limits.python]\nmemory = '99 MiB'\n[compare]\nmode = 'lines'";
    let visible = "points = 6\nscoring = 'all'
        [[case]] # SECRET\nname = 'made'\ngenerate = { program = 'gen', seed = 4, count = 2 }
        hint = 'Add \"them\".'
        [[case]]\nname = 'crlf'\ninput = \"1 2\\n\\r\\n\"";
    let hidden = "hidden = true\n[[case]]\nname = 'SECRET'\ninput_file = 'data/SECRET.in'";
    scene
        .problem(manifest, visible)
        .script("p/ref", &format!("{ADDS} # SECRET"))
        .script("p/gen", "echo $1 10 # SECRET")
        .script("p/why", "echo SECRET")
        .script("p/valid", "true SECRET")
        .script("p/submissions/accepted/SECRET", ADDS)
        .file("p/tests/SECRET.toml", hidden)
        .file("p/data/SECRET.in", "8 8\nSECRET")
        .file("p/statement.md", "Add. ![](sum.png)")
        .file("p/sum.png", "picture")
        .file("p/SECRET.png", "picture")
        .file("p/starters/mine.py", "# Start here.")
        .script("right", ADDS)
        .script("wrong", "echo 14");
    assert_eq!(scene.run(&["check", "p", "--record"]).code, Some(0));
    assert_says(
        &assert_handed_out(&scene, &[]),
        &["3 visible cases", "1 hidden case"],
    );

    let files = contents(&scene);
    let names = ".gavel-handout.json README.md data/cases-1.ans data/cases-1.in data/cases-2.ans \
        data/cases-2.in data/cases-3.ans problem.toml starters/mine.py statement.md sum.png \
        tests/cases.toml";
    assert_eq!(Vec::from_iter(files.keys().cloned()).join(" "), names);
    assert_says(
        &files["README.md"],
        &["gavel judge . starters/mine.py", "4 10", "99 MiB"],
    );

    fs::remove_dir_all(scene.path("p")).unwrap();
    let judged = scene.judge(&["out", "right", "wrong"]);
    assert_eq!([&judged[0]["score"], &judged[1]["score"]], [6.0, 0.0]);
    let failing = &cases(&judged[1])[1];
    let facts = json!([failing["id"], failing["expected"], failing["hint"]]);
    assert_eq!(facts, json!(["cases/made#2", "15\n", "Add \"them\"."]));
}

#[test]
fn a_bundled_problem_is_judged_with_the_command_in_its_readme() {
    needs!("python");
    let scene = Scene::new();
    let made = scene
        .run(&["handout", "226", "--out", "out", "--json"])
        .json();
    assert!(made["hidden_cases"].as_u64().unwrap() > 0, "{made}");
    let guide = read(&scene, "out/README.md");
    assert_says(&guide, &["`root` (`TreeNode`): one line of JSON"]);
    let command = guide.lines().find_map(|it| it.strip_prefix("    gavel "));
    let words = Vec::from_iter(command.unwrap().split(' ').chain(["--json"]));
    let judged = Outcome::of(scene.command(&words).current_dir(scene.path("out"))).submissions();
    assert_verdict(&judged[0], "WA");
    assert_eq!(made["cases"], cases(&judged[0]).len());
}

#[test]
fn it_replaces_only_an_earlier_handout_that_nobody_changed() {
    let scene = Scene::new();
    scene
        .problem(ADD, &sum("one", 1, 2))
        .file("p/tests/more.toml", sum("SECRET", 3, 4))
        .file("out/notes.txt", "mine");
    assert_refused(&scene, &[], "notes.txt, which gavel handout did not write");
    assert_eq!(Vec::from_iter(contents(&scene).into_values()), ["mine"]);

    fs::remove_file(scene.path("out/notes.txt")).unwrap();
    assert_eq!(hand_out(&scene, &[]).code, Some(0));
    assert!(contents(&scene).contains_key("tests/more.toml"));
    let hidden = format!("hidden = true\n{}", sum("SECRET", 3, 4));
    scene
        .file("p/tests/more.toml", hidden)
        .file("out/.DS_Store", "");
    assert_handed_out(&scene, &[]);

    scene.file("out/starters/p.py", "my work");
    let before = contents(&scene);
    assert_refused(&scene, &[], "starters/p.py, which was changed");
    assert_eq!(contents(&scene), before);
    let onto_itself = scene.run(&["handout", "p", "--out", "p"]);
    assert_eq!(onto_itself.code, Some(2));
}

#[test]
fn one_that_would_judge_nothing_or_differently_is_refused() {
    let scene = Scene::new();
    scene.problem(ADD, &format!("hidden = true\n{}", sum("one", 1, 2)));
    assert_refused(&scene, &[], "all of p's cases are hidden");

    let case = |answer: &str| format!("[[case]]\ninput = {{ a = 1, b = 2 }}\nexpected = {answer}");
    let rows = ADD.replace("returns = 'int'", "returns = 'int[][]'");
    let hidden = format!("hidden = true\n{}", case("[[1], []]"));
    scene
        .problem(&rows, &case("[[1]]"))
        .file("p/tests/more.toml", hidden);
    assert_refused(&scene, &[], "programs read JSON only because a hidden case");
    assert!(!scene.path("out").exists());
}

/// Accepts any two numbers that add up to the input.
const CHECKS_SUM: &str = "read n < $1; read a b; [ $((a + b)) = $n ] && exit 42; exit 43";

#[test]
fn a_checker_is_handed_out_only_if_the_teacher_says_so() {
    let scene = Scene::new();
    scene
        .problem(
            "reference = 'ref'\n[compare]\nchecker = 'tools/sum'",
            "[[case]]\ninput = \"5\\n\"",
        )
        .script("p/tools/sum", CHECKS_SUM)
        .script("p/tools/SECRET", "true")
        .script("p/ref", "read n; echo 0 $n # SECRET")
        .script("another", "echo 2 3")
        .script("wrong", "echo 2 2");
    assert_refused(&scene, &[], "cannot be judged without its checker");
    assert!(!scene.path("out").exists());

    let said = assert_handed_out(&scene, &["--checker", "include"]);
    assert_says(&said, &["students can read its checker"]);
    assert_eq!(verdicts(&scene, &["another", "wrong"]), "AC WA");

    assert_handed_out(&scene, &["--checker", "omit"]);
    let files = contents(&scene);
    assert_eq!(files["examples/1.ans"], "0 5\n");
    assert!(!format!("{files:?}").contains("exit 42"));
    assert_eq!(scene.run(&["judge", "out", "another"]).code, Some(2));
}

#[test]
fn an_interactor_goes_with_it_and_its_cases_go_only_with_that() {
    let scene = Scene::new();
    let doubles = "read n < $1; echo $n; read got; [ $got = $((n * 2)) ] && exit 42; exit 43";
    scene
        .problem(
            "[compare]\ninteractor = 'talk'",
            "[[case]]\ninput = \"21\\n\"",
        )
        .script("p/talk", doubles)
        .script("p/submissions/accepted/SECRET", "read n; echo $((n + n))")
        .script("right", "read n; echo $((2 * n))")
        .script("wrong", "read n; echo $n");
    assert_refused(&scene, &[], "without its interactor");
    assert_handed_out(&scene, &["--checker", "include"]);
    assert_eq!(verdicts(&scene, &["right", "wrong"]), "AC WA");
    assert_handed_out(&scene, &["--checker", "omit"]);
    assert!(contents(&scene).keys().all(|name| !name.ends_with(".in")));

    scene.script("p/submissions/accepted/SECRET", "read n; echo 0");
    assert_refused(&scene, &["--checker", "include"], "would give WA to SECRET");
    scene.file(
        "p/tests/cases.toml",
        "hidden = true\n[[case]]\ninput = 'SECRET'",
    );
    assert_handed_out(&scene, &["--checker", "omit"]);
}

#[test]
fn a_checker_takes_its_own_headers_along_and_no_others() {
    needs!("c");
    let scene = Scene::new();
    let checker = "#include \"codes.h\"\nint main(void) { return ACCEPTED; }";
    scene
        .problem(
            "[compare]\nchecker = 'tools/any.c'",
            &text_case("one", "1", "1"),
        )
        .file("p/tools/any.c", checker)
        .file("p/codes.h", "#define ACCEPTED 42")
        .file("p/solve.h", "// SECRET")
        .script("another", "echo 2");
    let said = assert_handed_out(&scene, &["--checker", "include"]);
    assert_says(&said, &["could not be tried"]);
    assert_eq!(verdicts(&scene, &["another"]), "AC");
}

#[test]
fn a_package_stays_a_package_with_its_own_rules_and_time_limit() {
    needs!("python");
    let scene = Scene::new();
    let yaml = "# SECRET\nname: Halve\nvalidator_flags: float_tolerance 0.1\n";
    scene
        .file("p/problem.yaml", yaml)
        .file(
            "p/problem_statement/problem.en.tex",
            "\\problemname{Halve}\nHalve $n$.\n% SECRET\n",
        )
        .file("p/problem_statement/solution.en.tex", "SECRET")
        .file("p/data/sample/1.in", "3\n")
        .file("p/data/sample/1.ans", "Half 1.5\n")
        .file("p/data/sample/1.desc", "SECRET")
        .file("p/data/secret/SECRET.in", "4\n")
        .file("p/data/secret/SECRET.ans", "Half 2\n")
        .file(
            "p/submissions/accepted/SECRET.py",
            "print('Half', int(input()) / 2)",
        )
        .script("close", "echo hALF 1.55")
        .script("far", "echo Half 2");
    assert_handed_out(&scene, &[]);
    assert_says(
        &read(&scene, "out/statement/problem.en.md"),
        &["Halve $n$."],
    );
    assert_eq!(verdicts(&scene, &["close", "far"]), "AC WA");
    let limit = |problem| scene.judge(&[problem, "close"])[0]["time_limit_ms"].clone();
    assert_eq!(limit("out"), limit("p"));

    scene
        .file("p/problem.yaml", "name: Split\nvalidation: custom\n")
        .script("p/output_validators/sum/run", CHECKS_SUM)
        .file("p/submissions/accepted/SECRET.py", "print(0, input())")
        .script("another", "echo 1 2")
        .script("far", "echo 2 2");
    assert_refused(&scene, &[], "without its checker");
    assert_handed_out(&scene, &["--checker", "include"]);
    assert_eq!(verdicts(&scene, &["another", "far"]), "AC WA");
}
