//! Grading into the same folder again.

use super::*;
use std::process::Stdio;

/// The CPU and wall times of each case, which no second run would repeat.
fn timings(scene: &Scene, student: usize) -> Vec<String> {
    let results: Value = scene.text("out/results.json").parse().unwrap();
    let cases = results["problems"][0]["submissions"][student]["cases"]
        .as_array()
        .unwrap();
    let timing =
        |case: &Value| format!("{} {} {}", case["cpu_ms"], case["wall_ms"], case["cached"]);
    cases.iter().map(timing).collect()
}

fn changes(report: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{} {} {} {}", it["id"], it["before"], it["now"], it["why"]);
    let changes = report["changes"].as_array().unwrap().iter();
    changes
        .map(|change| line(change).replace('"', ""))
        .collect()
}

#[test]
fn a_change_of_policy_runs_nothing_even_without_a_cache_or_a_toolchain() {
    needs!("python");
    let scene = course("");
    let open = "scoring = 'all'\n[[case]]\nname = 'bad'\ninput.n = 1\nexpected = 99";
    scene.file("double/tests/open.toml", group(open, 2, 4));
    scene
        .file("class/ada.py", RIGHT)
        .file("class/bo.py", HALF)
        .graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["5", "0"]);
    let results = scene.text("out/results.json");

    scene.assign(&format!(
        "void = ['double/open/bad']\n{LATE_POLICY}students.bo.submitted = 2020-01-16T10:00:00\n\
         students.ada.submitted = 2020-01-15T10:00:00"
    ));
    let again = |flags: &[&str]| {
        let mut command = scene.command(
            &[
                &["grade", "a.toml", "class", "--out", "out", "--json"],
                flags,
            ]
            .concat(),
        );
        Outcome::of(
            command
                .env("GAVEL_CACHE_DIR", scene.path("empty"))
                .env("PATH", ""),
        )
        .json()
    };
    let moved = [
        "ada 5.0 10.0 the voided cases changed, WA -> AC",
        "bo 0.0 4.5 the voided cases changed; late days 0 -> 1",
    ];
    assert_eq!(changes(&again(&["--dry-run"])), moved);
    assert_eq!(scene.gradebook("final"), ["5", "0"]);
    let report = again(&[]);
    assert_eq!(
        (changes(&report), &report["judged"]),
        (moved.map(String::from).into(), &0.into())
    );
    assert_eq!(scene.text("out/results.json"), results);
    assert_eq!(changes(&again(&[])), [""; 0]);
}

#[test]
fn only_new_work_and_changed_cases_are_run() {
    needs!("python");
    let scene = course("");
    let by_reference = "points = 5\n[[case]]\nname = 'only'\ninput.n = 2";
    let manifest = format!(
        "reference = 'right.py'\n{}",
        scene.text("double/problem.toml")
    );
    scene
        .file("double/problem.toml", manifest)
        .file("double/right.py", RIGHT);
    scene.file("double/tests/open.toml", by_reference);
    scene
        .file("class/ada.py", RIGHT)
        .file("class/bo.py", "def double(")
        .graded(&["class"]);
    let first = timings(&scene, 0);

    scene.file("double/right.py", format!("# Tidied.\n{RIGHT}"));
    let report = scene.file("class/bo.py", HALF).graded(&["class"]);
    assert_eq!(changes(&report), ["bo 0.0 5.0 new work, CE -> WA"]);
    assert_eq!(
        (&report["judged"], timings(&scene, 0)),
        (&1.into(), first.clone())
    );

    scene.file(
        "double/tests/open.toml",
        by_reference.replace("5", "15").replace("only", "renamed"),
    );
    assert_eq!(scene.graded(&["class"])["judged"], 0);
    scene
        .file("double/tests/shut.toml", group("hidden = true", 0, 0))
        .graded(&["class"]);
    assert_eq!(scene.gradebook("verdict final"), ["AC 20", "AC 20"]);
    assert_eq!(timings(&scene, 0)[0], first[0]);
    assert_eq!(scene.graded(&["class", "--no-cache"])["judged"], 2);
}

#[test]
fn an_edited_gradebook_is_kept_and_nothing_of_the_teachers_is_removed() {
    needs!("python");
    let scene = course("");
    scene.file("class/ada.py", RIGHT).file("class/bo.py", RIGHT);
    scene.graded(&["class", "--dry-run"]);
    assert!(!scene.path("out").exists());
    scene.graded(&["class"]);
    scene
        .file("out/grades.csv", "by hand")
        .file("out/feedback/notes.txt", "mine");
    fs::remove_file(scene.path("class/bo.py")).unwrap();
    let outcome = scene.grade(&["class"]);
    assert!(
        outcome
            .stdout
            .contains("bo: 10 -> empty (no longer in the class)")
    );
    assert!(outcome.stderr.contains("kept as grades.edited-1.csv"));
    assert_eq!(scene.text("out/grades.edited-1.csv"), "by hand");
    assert_eq!(scene.text("out/feedback/notes.txt"), "mine");
    assert!(!scene.path("out/feedback/bo.html").exists());
    scene.assign("students.ada.adjust = -1").graded(&["class"]);
    assert!(!scene.path("out/grades.edited-2.csv").exists());
}

#[test]
fn a_run_that_is_killed_while_it_writes_leaves_whole_files_and_the_next_one_finishes() {
    needs!("python");
    let scene = course("");
    // Many pages make the writing last long enough to be hit.
    let rows = String::from_iter((0..500).map(|id| format!("s{id},Student {id}\n")));
    scene.file("roster.csv", format!("id,name\nada,Ada\n{rows}"));
    let assign = |points| {
        scene.assign(&format!(
            "roster = 'roster.csv'\nproblems = [{{ problem = 'double', points = {points} }}]"
        ))
    };
    assign(1).file("class/ada.py", RIGHT).graded(&["class"]);
    fs::create_dir(scene.path("tmp")).unwrap();
    let is_staged = |number: u32| scene.path(&format!("out/.gavel/stage/{number}")).exists();
    let is_staging = || is_staged(5) && !is_staged(400);
    let is_replacing = || !is_staged(5) && is_staged(400);
    let mut maxima = 2..;
    for is_writing in [&is_staging as &dyn Fn() -> bool, &is_replacing] {
        let was_hit = maxima.by_ref().take(50).any(|points| {
            let mut command = assign(points).command(&["grade", "a.toml", "class", "--out", "out"]);
            command
                .env("TMPDIR", scene.path("tmp"))
                .stdout(Stdio::null());
            let mut gavel = command.spawn().unwrap();
            while !is_writing() && gavel.try_wait().unwrap().is_none() {}
            gavel.kill().unwrap();
            gavel.wait().unwrap();
            is_writing()
        });
        assert!(was_hit, "no kill came during the writing");
        assert_eq!(scene.gradebook("id").len(), 501);
        assert_eq!(timings(&scene, 0).len(), 2);
        for page in fs::read_dir(scene.path("out/feedback")).unwrap() {
            let page = fs::read_to_string(page.unwrap().path()).unwrap();
            assert!(page.trim_end().ends_with("</html>"));
        }
        assign(100).graded(&["class"]);
        assert_eq!(scene.gradebook("final")[0], "100");
        assert!(!scene.path("out/grades.edited-1.csv").exists());
    }
}

#[test]
fn another_toolchain_judges_its_language_again_and_no_other() {
    needs!("python");
    let scene = course("");
    let install = |factor: u32| {
        let run = format!("['{{tool}}', '-c', 'read n; echo $(({factor} * n))']");
        let definition = format!("[rare]\nextensions = ['rare']\ntool = 'sh'\nrun = {run}");
        scene.file("config/gavel/languages.toml", definition)
    };
    scene.file("class/ada.rare", "x").file("class/bo.py", RIGHT);
    install(3).graded(&["class"]);
    let report = install(2).graded(&["class"]);
    let moved = ["ada 0.0 10.0 its toolchain changed, WA -> AC"];
    assert_eq!(changes(&report), moved);
    assert_eq!(report["judged"], 1);
}

#[test]
fn a_changed_header_or_explanation_leaves_no_stale_result() {
    needs!("c");
    let scene = course("problems = ['negate']");
    let manifest = scene.text("negate/problem.toml");
    let code = "#include \"by.h\"\nint negate(int n) { return BY * n; }";
    scene
        .file("gavel.toml", "include = ['shared']")
        .file("shared/by.h", "#define BY -1")
        .file("class/ada.c", code)
        .graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10"]);
    scene.file("shared/by.h", "#define BY 1").graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["0"]);

    let manifest = format!("explain = 'why'\n{manifest}");
    scene
        .file("negate/problem.toml", manifest)
        .script("negate/why", "echo mind the sign")
        .graded(&["class"]);
    assert!(
        scene
            .text("out/feedback/ada.html")
            .contains("mind the sign")
    );
}

#[test]
fn a_derived_time_limit_stays_until_what_it_comes_from_changes() {
    needs!("python");
    let scene = course("problems = ['kit']");
    let limit = |resolution: u32| {
        let manifest = format!(
            "problem_format_version: 2025-09\nname: Kit\n\
             uuid: 5b0d8a52-0000-4000-8000-000000000001\nlimits:\n  time_resolution: {resolution}\n"
        );
        scene.file("kit/problem.yaml", manifest).graded(&["class"]);
        let results: Value = scene.text("out/results.json").parse().unwrap();
        results["problems"][0]["submissions"][0]["time_limit_ms"].as_f64()
    };
    scene
        .file("kit/data/secret/1.in", "1\n")
        .file("kit/data/secret/1.ans", "1\n")
        .file("kit/submissions/accepted/a.py", "print(input())")
        .file("class/ada.py", "print(input())");
    assert_eq!([limit(20), limit(30)], [Some(20e3), Some(30e3)]);
}
