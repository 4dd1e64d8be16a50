//! Which version of a problem is served while its folder is edited, broken, renamed or gone.

use super::{
    course::{column, gradebook, set},
    harness::{Account, RIGHT, Server, WRONG, add_problem, eventually},
    pages::visitor::{Visitor, assert_has, assert_lacks},
};
use serde_json::{Value, json};
use std::{fs, os::unix::fs::symlink};

const MANIFEST: &str = "problems/sum/problem.toml";
const REFERENCE: &str = "problems/sum/r.py";

pub fn add_reference(server: &Server, title: &str, source: &str) {
    let manifest =
        format!("format = 1\ntitle = '{title}'\nreference = 'r.py'\nlimits.time = '20s'");
    server
        .scene
        .file(MANIFEST, manifest)
        .file(REFERENCE, source);
}

fn started(server: &mut Server) -> [Account; 2] {
    server.restart();
    [("ada", "student"), ("tom", "teacher")].map(|(name, role)| server.add_user(name, role))
}

fn reload(server: &Server, teacher: &Account) -> Value {
    server
        .api(Some(teacher))
        .post("/api/v1/reload", json!({}))
        .expect(200)
}

#[track_caller]
pub fn when_in_state(server: &Server, teacher: &Account, name: &str, state: &str) -> Value {
    eventually(state, || {
        let all = server
            .api(Some(teacher))
            .get("/api/v1/problem-states")
            .expect(200);
        let mut all = all["items"].as_array().unwrap().iter();
        all.find(|it| it["name"] == name && it["state"] == state)
            .cloned()
    })
}

pub fn seen(server: &Server, account: &Account, field: &str) -> Value {
    column(
        &server.api(Some(account)).get("/api/v1/problems").json["items"],
        field,
    )
}

fn verdict(server: &Server, account: &Account, source: &str) -> Value {
    server.result(account, server.submit(account, source))["verdict"].take()
}

/// Whether the gradebook of `week` says that a problem has changed since its work was judged.
pub fn has_changed(server: &Server, teacher: &Account) -> bool {
    let grades = server
        .api(Some(teacher))
        .get("/api/v1/assignments/week/grades.csv");
    assert_eq!(grades.status, 200, "{}", grades.text);
    grades.text.contains("changed")
}

#[test]
fn nothing_of_the_folder_is_read_until_it_is_read_again() {
    needs!("python", "c");
    let mut server = Server::stopped(&[]);
    let checker = "import sys\nexit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split() else 43)";
    let large = format!("{}40 2\n", " ".repeat(1 << 20));
    let manifest = "format = 1\nreference = 'r.py'\ncompare.checker = 'c.py'\nlimits.time = '20s'";
    let files = [
        (REFERENCE, RIGHT),
        ("problems/sum/c.py", checker),
        ("problems/sum/large.txt", &large),
        ("problems/sum/starters/a.py", "# begin here"),
        ("problems/sum/a.svg", "<svg>first</svg>"),
        ("headers/plus.h", "#define PLUS(a, b) a + b\n"),
    ];
    files
        .iter()
        .for_each(|(path, text)| _ = server.scene.file(path, text));
    (server.scene.file(MANIFEST, manifest))
        .file("gavel.toml", "format = 1\ninclude = ['headers']")
        .file("problems/sum/statement.md", "![](a.svg)")
        .file(
            "problems/sum/tests/large.toml",
            "hidden = true\ncase = [{ input_file = 'large.txt' }]",
        );
    let [ada, _] = started(&mut server);
    files
        .iter()
        .for_each(|(path, _)| _ = server.scene.file(path, "print(0)"));

    assert_eq!(
        [RIGHT, WRONG].map(|it| verdict(&server, &ada, it)),
        ["AC", "WA"]
    );
    let source = "#include <stdio.h>\n#include \"plus.h\"\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", PLUS(a, b)); }";
    let api = server.api(Some(&ada));
    let body = json!({ "problem": "sum", "language": "c", "source": source });
    let id = api.post("/api/v1/submissions", body).expect(202)["id"].as_i64();
    assert_eq!(server.result(&ada, id.unwrap())["verdict"], "AC");
    assert_eq!(
        api.get("/api/v1/problems/sum/starters/python").json["source"],
        "# begin here"
    );
    let picture = Visitor::signed_in(&server, &ada).page("/problems/sum/files/a.svg");
    assert_eq!(picture, "<svg>first</svg>");
}

#[test]
fn a_version_that_fails_leaves_the_last_good_one_served_also_after_a_restart() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    add_reference(&server, "Good", RIGHT);
    let [ada, teacher] = started(&mut server);
    set(&server, &teacher, "problems = ['sum']").expect(200);
    assert_eq!(verdict(&server, &ada, RIGHT), "AC");
    when_in_state(&server, &teacher, "sum", "verified");

    add_reference(&server, "Wrong", WRONG);
    let reloaded = reload(&server, &teacher);
    let fault = reloaded["faults"][0].as_str().unwrap();
    assert!(
        fault.starts_with("sum/tests/samples.toml:2: the reference disagrees"),
        "{fault}"
    );
    assert_eq!(reloaded["problems"][0]["serves_earlier"], true);
    let page = Visitor::signed_in(&server, &teacher).page("/?reloaded=1");
    assert_has(
        &page,
        &[
            "and 1 failed",
            "last good version",
            "the reference disagrees",
        ],
    );
    assert_lacks(
        &Visitor::signed_in(&server, &ada).page("/"),
        &["reference", "Failed"],
    );
    let rejudge = server
        .api(Some(&teacher))
        .post("/api/v1/rejudges", json!({ "problem": "sum" }));
    rejudge.expect_refusal(422, "the reference disagrees");

    let crashing = "format = 1\ntitle = 'Crash'\ncompare.checker = 'c.py'\nreference = 'r.py'";
    let scene = &server.scene;
    scene
        .file(REFERENCE, RIGHT)
        .file("problems/sum/c.py", "1 / 0");
    for (manifest, cause) in [
        (crashing, "ZeroDivisionError"),
        ("format = ", "problem.toml"),
    ] {
        server.scene.file(MANIFEST, manifest);
        server.restart();
        assert_eq!(seen(&server, &ada, "title"), json!(["Good"]));
        let state = when_in_state(&server, &teacher, "sum", "failed");
        assert!(state["cause"].to_string().contains(cause), "{state}");
        assert!(!has_changed(&server, &teacher));
        assert_eq!(verdict(&server, &ada, RIGHT), "AC");
    }

    add_reference(&server, "Mended", &format!("{RIGHT}# mended"));
    assert_eq!(
        reload(&server, &teacher)["problems"][0]["state"],
        "verified"
    );
    assert_eq!(seen(&server, &ada, "title"), json!(["Mended"]));
    assert!(has_changed(&server, &teacher));
    eventually("the unused copies to go", || {
        reload(&server, &teacher);
        let copies = fs::read_dir(server.scene.path("data/problem-copies"));
        (copies.unwrap().count() == 1).then_some(())
    });
}

#[test]
fn without_a_worker_or_a_toolchain_a_problem_is_unverified_and_served() {
    needs!("python");
    let mut server = Server::stopped(&["--workers=0"]);
    add_reference(&server, "First", RIGHT);
    let [ada, teacher] = started(&mut server);
    add_reference(&server, "Second", RIGHT);
    let reloaded = reload(&server, &teacher);
    assert_eq!(reloaded["faults"], json!([]));
    assert_eq!(reloaded["problems"][0]["state"], "unverified");
    assert_eq!(seen(&server, &ada, "title"), json!(["Second"]));
    let page = Visitor::signed_in(&server, &teacher).page("/");
    assert_has(&page, &["Unverified", "No worker is taking jobs"]);

    (server
        .scene
        .file("config/gavel/languages.toml", "[go]\ntool = 'no-such-go'\n"))
    .file(MANIFEST, "format = 1\ntitle = 'Go'\nreference = 'r.go'")
    .file("problems/sum/r.go", "package main\nfunc main() {}");
    server.flags.clear();
    server.restart();
    let cause = when_in_state(&server, &teacher, "sum", "unverified")["cause"].to_string();
    assert!(cause.contains("need go, which no worker has"), "{cause}");
    assert_eq!(seen(&server, &ada, "title"), json!(["Go"]));
    assert_eq!(verdict(&server, &ada, RIGHT), "AC");

    // Work waits while an answer can come only from that reference.
    server
        .scene
        .file("problems/sum/tests/more.toml", "case = [{ input = '2 2' }]");
    reload(&server, &teacher);
    let path = format!("/api/v1/submissions/{}", server.submit(&ada, RIGHT));
    let reason = server.api(Some(&ada)).get(&path).json["reason"].to_string();
    assert!(reason.contains("go and python"), "{reason}");
}

#[test]
fn a_problem_that_appears_after_the_first_start_is_hidden() {
    let mut server = Server::stopped(&["--workers=0"]);
    let [ada, teacher] = started(&mut server);
    add_problem(&server.scene, "exam");
    server.restart();
    assert_eq!(seen(&server, &teacher, "name"), json!(["exam", "sum"]));
    assert_eq!(seen(&server, &ada, "name"), json!(["sum"]));

    fs::remove_dir_all(server.scene.path("problems/sum")).unwrap();
    reload(&server, &teacher);
    add_problem(&server.scene, "sum");
    reload(&server, &teacher);
    assert_eq!(seen(&server, &ada, "name"), json!([]));

    let mut server = Server::stopped(&["--workers=0", "--problems=later"]);
    fs::create_dir(server.scene.path("later")).unwrap();
    let [ada, _] = started(&mut server);
    fs::rename(
        server.scene.path("problems/sum"),
        server.scene.path("later/sum"),
    )
    .unwrap();
    server.restart();
    assert_eq!(server.greeting["problems"], 1);
    assert_eq!(seen(&server, &ada, "name"), json!([]));
}

#[test]
fn an_assigned_problem_outlasts_the_renaming_of_its_folder() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let [ada, teacher] = started(&mut server);
    set(&server, &teacher, "problems = ['sum']").expect(200);
    assert_eq!(verdict(&server, &ada, RIGHT), "AC");
    let rename = |server: &Server, from, to| {
        fs::rename(server.scene.path(from), server.scene.path(to)).unwrap()
    };

    rename(&server, "problems", "away");
    let refused = server.api(Some(&teacher)).post("/api/v1/reload", json!({}));
    refused.expect_refusal(409, "cannot be read");
    rename(&server, "away", "problems");
    rename(&server, "problems/sum", "problems/add");
    assert_eq!(
        column(&reload(&server, &teacher)["problems"], "state"),
        json!(["verified", "gone"])
    );
    server.restart();
    assert_eq!(column(&gradebook(&server, &teacher), "final"), json!([4.0]));
    assert!(!has_changed(&server, &teacher));
    assert_eq!(seen(&server, &ada, "name"), json!(["sum"]));
    assert_eq!(verdict(&server, &ada, WRONG), "WA");
    let page = Visitor::signed_in(&server, &teacher).page("/");
    assert_has(&page, &["Gone from the folder", "under the name sum"]);
}

#[test]
fn a_new_folder_leaves_the_bundled_problems_of_assignments_served() {
    let mut server = Server::stopped(&["--workers=0"]);
    fs::remove_dir_all(server.scene.path("problems")).unwrap();
    let [ada, teacher] = started(&mut server);
    set(&server, &teacher, "problems = ['174']").expect(200);
    let refused = server.api(Some(&teacher)).post("/api/v1/reload", json!({}));
    refused.expect_refusal(409, "no folder of problems");
    let page = Visitor::signed_in(&server, &teacher).page("/?reloaded=1");
    assert_lacks(&page, &["Read the folder again", "were read again"]);

    add_problem(&server.scene, "sum");
    // The second time is as after a backup was restored.
    for _ in 0..2 {
        server.restart();
        assert_eq!(
            seen(&server, &teacher, "name"),
            json!(["sum", "174-dungeon-game"])
        );
        assert_eq!(seen(&server, &ada, "name"), json!(["174-dungeon-game"]));
        server.kill();
        fs::remove_dir_all(server.scene.path("data/problem-copies")).unwrap();
    }
}

#[test]
fn a_fingerprint_that_was_stored_without_a_copy_still_holds() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    // The link makes the checker's folder differ from its copy, in which the header is a file.
    (server
        .scene
        .file(MANIFEST, "format = 1\ncompare.checker = 'checker'"))
    .file("problems/sum/checker/main.py", "exit(42)")
    .file("problems/sum/shared.h", "// shared");
    symlink(
        "../shared.h",
        server.scene.path("problems/sum/checker/shared.h"),
    )
    .unwrap();
    let [ada, teacher] = started(&mut server);
    set(&server, &teacher, "problems = ['sum']").expect(200);
    assert_eq!(verdict(&server, &ada, RIGHT), "AC");
    let stored = |server: &Server| {
        let db = rusqlite::Connection::open(server.scene.path("data/gavel.db")).unwrap();
        db.query_row("SELECT fingerprint FROM problems", [], |row| {
            row.get::<_, String>(0)
        })
        .unwrap()
    };
    assert_ne!(stored(&server), OF_THE_LAST_RELEASE);
    server.kill();
    let db = rusqlite::Connection::open(server.scene.path("data/gavel.db")).unwrap();
    let sql = "UPDATE problems SET fingerprint = ?, served_copy = NULL, verified_copy = NULL";
    db.execute(sql, [OF_THE_LAST_RELEASE]).unwrap();
    for _ in 0..2 {
        server.restart();
        assert!(!has_changed(&server, &teacher));
    }
}

/// What the release before copies stored for the problem of the test above.
const OF_THE_LAST_RELEASE: &str =
    "1b89ac2aaee54fcba3a687f1a9ac4868bc929c81693a00614ff391346cd4db37";
