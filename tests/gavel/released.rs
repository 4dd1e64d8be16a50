//! What users stored with each release opens whole. The files in `tests/released` are never edited.

use crate::{
    server::harness::{Account, Server},
    support::{Scene, assert_verdict},
};
use rusqlite::Connection;
use serde_json::{Value, json};
use std::{fs, path::Path};

fn copy_release(scene: &Scene) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/b856a22");
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
            scene.file(name, fs::read(&path).unwrap());
        }
    }
}

/// `change` is SQL for the database, as the release could have run it.
fn served(change: &str) -> (Server, Account) {
    let mut server = Server::stopped(&[]);
    fs::remove_dir_all(server.scene.path("problems")).unwrap();
    copy_release(&server.scene);
    fs::rename(server.scene.path("course"), server.scene.path("data")).unwrap();
    let db = Connection::open(server.scene.path("data/gavel.db")).unwrap();
    db.execute_batch(change).unwrap();
    drop(db);
    server.restart();
    let teacher = server.add_user("newcomer", "teacher");
    (server, teacher)
}

#[test]
fn its_class_is_graded_again_with_no_grade_moved_and_its_baseline_still_compares() {
    needs!("python");
    let scene = Scene::new();
    copy_release(&scene);
    let graded = scene.run(&[
        "grade",
        "class/assignment.toml",
        "class/submissions",
        "--out=class/results",
        "--json",
    ]);
    assert_eq!(graded.json()["changes"], json!([]), "{graded:?}");

    let solutions = ["class/submissions/1.py", "class/submissions/3.py"];
    let compared = scene.run(
        &[
            &["judge", "add", "--json", "--baseline=baseline.json"],
            &solutions[..],
        ]
        .concat(),
    );
    let stored: Value =
        serde_json::from_slice(&fs::read(scene.path("baseline.json")).unwrap()).unwrap();
    for (at, now) in compared.submissions().iter().enumerate() {
        assert_verdict(now, stored["submissions"][at]["verdict"].as_str().unwrap());
    }
    assert_eq!(compared.json()["changes"], json!([]), "{compared:?}");
    assert_verdict(
        &scene.judge(&["largest", "problems/largest/reference.py"])[0],
        "AC",
    );
}

#[test]
fn its_database_gives_the_same_grades_also_after_a_rejudge() {
    needs!("python");
    let (server, teacher) = served("");
    let api = server.api(Some(&teacher));
    let expected: Value =
        serde_json::from_slice(&fs::read(server.scene.path("expected.json")).unwrap()).unwrap();
    let check_grades = || {
        for (name, finals) in expected["final"].as_object().unwrap() {
            let book = api
                .get(&format!("/api/v1/assignments/{name}/gradebook"))
                .expect(200);
            assert_eq!(book["outdated"], json!([]));
            assert!(
                book["assignment"]["file"]
                    .as_str()
                    .unwrap()
                    .starts_with("repairs = \"accept\"\n")
            );
            let rows = book["rows"].as_array().unwrap().iter();
            let rows = rows.map(|row| (row["user"].as_str().unwrap(), row["final"].clone()));
            assert_eq!(&Value::from_iter(rows), finals, "{name}");
        }
    };
    check_grades();
    for (id, wanted) in expected["submissions"].as_object().unwrap() {
        let path = format!("/api/v1/submissions/{id}");
        let judgings = api.get(&format!("{path}/judgings")).expect(200);
        let found = api.get(&path).expect(200);
        assert!(!found["source"].as_str().unwrap().is_empty());
        let count = judgings["items"].as_array().unwrap().len();
        assert_eq!(
            &json!({ "verdict": found["result"]["verdict"], "judgings": count }),
            wanted
        );
    }
    let rejudge = api
        .post("/api/v1/rejudges", json!({ "assignment": "week1" }))
        .expect(202);
    crate::server::course::when_rejudged(&server, &teacher, rejudge["id"].as_i64().unwrap());
    check_grades();
}

#[test]
fn a_stored_submitted_is_bound_to_the_submission_that_counted() {
    needs!("python");
    let excuse = "\
        UPDATE assignments SET file = file || 'submitted = 2026-12-28T12:00:00Z' WHERE name = 'week1'";
    let (server, teacher) = served(excuse);
    let cy = server
        .scene
        .run(&["user", "reset", "cy", "--data=data", "--json"])
        .json();
    let cy = Account {
        token: cy["token"].as_str().unwrap().to_owned(),
        ..teacher
    };
    let api = server.api(Some(&cy));
    let grade = || api.get("/api/v1/assignments/week1/grade").expect(200);
    assert_eq!(
        json!([grade()["final"], grade()["late_days"]]),
        json!([8.0, 0])
    );

    let source = fs::read_to_string(server.scene.path("class/submissions/1.py")).unwrap();
    let body =
        json!({ "problem": "add", "language": "python", "source": source, "assignment": "week1" });
    let reply = api.post("/api/v1/submissions", body).expect(202);
    assert!(reply["late_percent"].as_f64().unwrap() >= 20.0, "{reply}");
}
