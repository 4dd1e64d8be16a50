use super::{folder_with, package};
use gavel_model::{Problem, Record};
use serde_json::json;

#[test]
fn solvers_get_only_what_the_statement_shows_and_the_attachments() {
    let statement = "\\includegraphics{map} \\includegraphics{plan.pdf} See key.png.";
    let names = [
        "map.png",
        "p.png",
        "key.png",
        "plan.pdf",
        "solution.pdf",
        "problem.en.pdf",
    ];
    let mut files = Vec::from(names.map(|name| (format!("problem_statement/{name}"), "")));
    files.push(("problem_statement/problem.tex".into(), statement));
    files.extend(
        ["problem.yaml", "attachments/tool.py", "data/secret/map.png"].map(|it| (it.into(), "")),
    );
    let folder = folder_with(&files);
    let wanted = ["map.png", "plan.pdf", "problem.en.pdf", "tool.py"];
    assert_eq!(package(&folder).attachments(), wanted);
}

/// Two subtasks of two cases: one of 30 points, and one of 70 that requires it.
fn subtasks() -> Problem {
    let mut files = vec![
        (
            "problem.yaml".to_owned(),
            "problem_format_version: 2025-09\ntype: scoring",
        ),
        ("data/secret/a/test_group.yaml".to_owned(), "max_score: 30"),
        (
            "data/secret/b/test_group.yaml".to_owned(),
            "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/a",
        ),
    ];
    for id in IDS {
        files.extend(["in", "ans"].map(|kind| (format!("data/{id}.{kind}"), "")));
    }
    package(folder_with(&files).path()).load().unwrap()
}

const IDS: [&str; 4] = ["secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"];

#[test]
fn a_stored_result_is_scored_again_with_its_void_cases_passed() {
    let problem = subtasks();
    for (verdict, cases, void, wanted) in [
        ("WA", "AC WA AC RE", "", Some(("WA", Some(0.0)))),
        ("WA", "AC WA AC RE", "secret/a/2", Some(("RE", Some(65.0)))),
        ("WA", "AC WA AC AC", "secret/a/2", Some(("AC", Some(100.0)))),
        ("WA", "AC WA SKIP SKIP", "secret/a/2", None),
        ("WA", "AC WA AC", "", None),
        (
            "CE",
            "SKIP SKIP SKIP SKIP",
            "secret/a/",
            Some(("CE", Some(30.0))),
        ),
        ("JE", "AC AC AC JE", "secret/b/2", Some(("AC", Some(100.0)))),
        ("JE", "AC AC JE SKIP", "secret/b/1", Some(("JE", None))),
        ("JE", "SKIP SKIP SKIP SKIP", "secret/", Some(("JE", None))),
    ] {
        let case = |(id, verdict)| json!({ "id": id, "verdict": verdict, "hidden": true, "cached": false, "warm": false });
        let record = json!({
            "id": "", "name": "", "verdict": verdict, "expected_verdict": "AC", "as_expected": false,
            "score": (verdict != "JE").then_some(0), "max_score": 100, "time_limit_ms": 1000,
            "notes": [], "groups": [], "cases": Vec::from_iter(IDS.iter().zip(cases.split(' ')).map(case)),
        });
        let record: Record = serde_json::from_value(record).unwrap();
        let again = problem.rescore(&record, |id| !void.is_empty() && id.starts_with(void));
        let again = again.map(|it| (it.verdict.code(), it.score));
        assert_eq!(again, wanted, "{cases}, with {void} void");
    }
}
