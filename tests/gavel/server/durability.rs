//! What was acknowledged survives a crash, a full disk, a backup and an upgrade.

use super::harness::{Account, RIGHT, Server, WRONG, client, eventually};
use crate::support::skip;
use rusqlite::Connection;
use serde_json::{Value, json};
use std::{
    fs,
    process::Command,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

const STALLING: &str = "import time\ntime.sleep(999)\n";

fn judgings(server: &Server, teacher: &Account, id: i64) -> Vec<Value> {
    let path = format!("/api/v1/submissions/{id}/judgings");
    serde_json::from_value(server.api(Some(teacher)).get(&path).expect(200)["items"].take())
        .unwrap()
}

fn wait_until_running(server: &Server, teacher: &Account) {
    let is_running = || server.api(Some(teacher)).get("/api/v1/queue").json["running"] != 0;
    eventually("judging", || is_running().then_some(()));
}

#[test]
fn after_sigkill_each_acknowledged_submission_has_one_result() {
    needs!("python");
    let mut server = Server::with(&["--workers=2", "--submit-rate=1000"]);
    let teacher = server.add_user("tom", "teacher");
    let students = ["ada", "bob"].map(|name| server.add_user(name, "student"));
    let mut acknowledged = Vec::new();
    for _ in 0..3 {
        let (url, sent) = (
            format!("{}/api/v1/submissions", server.url),
            AtomicUsize::new(0),
        );
        let submit = |student: &Account, (source, verdict): (&str, &'static str)| {
            let source = format!("{source}# {}", sent.fetch_add(1, Ordering::Relaxed));
            let body = json!({ "problem": "sum", "language": "python", "source": source });
            let request = client().post(&url).bearer_auth(&student.token);
            let reply: Value = request.json(&body).send().ok()?.json().ok()?;
            Some((reply["id"].as_i64().unwrap(), verdict))
        };
        thread::scope(|scope| {
            let senders = students.each_ref().map(|student| {
                let work = [(RIGHT, "AC"), (WRONG, "WA"), (RIGHT, "AC")].into_iter();
                scope.spawn(|| Vec::from_iter(work.map_while(|it| submit(student, it))))
            });
            let is_midway = || {
                let queue = server.api(Some(&teacher)).get("/api/v1/queue").json;
                let sent = sent.load(Ordering::Relaxed);
                sent >= 3 && queue["running"] != 0 || senders.iter().all(|it| it.is_finished())
            };
            eventually("judging", || is_midway().then_some(()));
            server.kill();
            acknowledged.extend(senders.into_iter().flat_map(|it| it.join().unwrap()));
        });
        server.restart();
    }
    assert!(acknowledged.len() >= 3);
    for (id, verdict) in acknowledged {
        assert_eq!(server.result(&teacher, id)["verdict"], verdict);
        assert_eq!(judgings(&server, &teacher, id).len(), 1);
    }
}

#[test]
fn a_job_that_the_server_keeps_dying_on_ends_as_je_but_a_clean_stop_is_free() {
    needs!("python");
    let mut server = Server::with(&["--workers=1"]);
    let teacher = server.add_user("tom", "teacher");
    let id = server.submit(&teacher, STALLING);
    wait_until_running(&server, &teacher);
    assert!(server.stop().success());
    for tries in 1..=5 {
        server.restart();
        wait_until_running(&server, &teacher);
        assert_eq!(judgings(&server, &teacher, id)[0]["tries"], tries);
    }
    server.restart();
    let result = server.result(&teacher, id);
    assert_eq!(
        (&result["verdict"], &result["score"]),
        (&json!("JE"), &Value::Null)
    );
    let cause = judgings(&server, &teacher, id)[0]["result"]["message"].to_string();
    assert!(cause.contains("died 5 times"), "{cause}");
}

#[test]
fn a_full_disk_acknowledges_nothing_and_the_server_recovers() {
    needs!("python");
    let mut server = Server::stopped(&["--sandbox=none", "--submit-rate=1000"]);
    let teacher = server.add_user("tom", "teacher");
    let on_a_small_disk = |program: &Command| {
        let script = "cp data/gavel.db . && mount -t tmpfs -o size=2m disk data &&
                      cp gavel.db data && exec \"$@\"";
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", script, "sh"]);
        command.arg(program.get_program()).args(program.get_args());
        command.envs(
            program
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        command.current_dir(server.scene.path(""));
        command
    };
    let probe = on_a_small_disk(&Command::new("true")).output();
    if !probe.is_ok_and(|output| output.status.success()) {
        return skip("a small disk cannot be mounted without user namespaces");
    }
    server.launch(on_a_small_disk(&server.command()));
    let filler = format!("/proc/{}/cwd/data/filler", server.pid());
    let api = server.api(Some(&teacher));

    // It waits for a file, so that its result comes while the disk is full.
    let signal = server.scene.path("go");
    let patient =
        format!("import os, time\nwhile not os.path.exists({signal:?}): time.sleep(0.01)\n");
    let before = server.submit(&teacher, &(patient + RIGHT));
    wait_until_running(&server, &teacher);
    fs::write(&filler, vec![0; 2 << 20]).unwrap_err();
    let body = json!({ "problem": "sum", "language": "python", "source": RIGHT });
    api.post("/api/v1/submissions", body)
        .expect_refusal(507, "disk is full");
    server.scene.file("go", "");
    let failures = || server.log().matches("the database failed").count();
    eventually("a result that cannot be stored", || {
        (failures() > 1).then_some(())
    });
    let listed = api.get("/api/v1/submissions").expect(200);
    assert_eq!(listed["items"].as_array().unwrap().len(), 1);
    assert_eq!(listed["items"][0]["status"], "running");

    fs::remove_file(filler).unwrap();
    for id in [before, server.submit(&teacher, RIGHT)] {
        assert_eq!(server.result(&teacher, id)["verdict"], "AC");
    }
}

#[test]
fn a_backup_of_a_live_database_can_be_served() {
    let server = Server::with(&["--workers=0"]);
    let ada = server.add_user("ada", "student");
    server.submit(&ada, RIGHT);
    let backup =
        |data: &str, out: &str| server.scene.run(&["backup", "--data", data, "--out", out]);
    assert_eq!(backup("data", "copy.db").code, Some(0));
    for (data, out, reason) in [
        ("data", "copy.db", "already there"),
        ("data", "nowhere/copy.db", "no backup was written"),
        ("problems", "other.db", "not a data folder"),
    ] {
        let refused = backup(data, out);
        assert!(
            refused.code == Some(2) && refused.stderr.contains(reason),
            "{refused:?}"
        );
    }

    let mut restored = Server::stopped(&["--workers=0"]);
    let copy = fs::read(server.scene.path("copy.db")).unwrap();
    restored.scene.file("data/gavel.db", copy);
    restored.restart();
    let submission = restored.api(Some(&ada)).get("/api/v1/submissions/1");
    assert_eq!(submission.expect(200)["source"], RIGHT);
}

#[test]
fn a_folder_in_use_a_newer_database_and_a_damaged_one_are_refused() {
    let mut server = Server::with(&["--workers=0"]);
    let expect_refusal = |server: &Server, reason: &str| {
        let refused = crate::support::Outcome::of(&mut server.command());
        assert!(
            refused.code == Some(2) && refused.stderr.contains(reason),
            "{refused:?}"
        );
    };
    expect_refusal(&server, "another gavel is serving it");
    server.stop();

    let file = server.scene.path("data/gavel.db");
    let db = Connection::open(&file).unwrap();
    db.pragma_update(None, "user_version", 999).unwrap();
    drop(db);
    let before = fs::read(&file).unwrap();
    expect_refusal(&server, "from a newer gavel");
    assert!(fs::read(&file).unwrap() == before);

    fs::write(&file, "text ".repeat(999)).unwrap();
    expect_refusal(&server, "not a database");
}

/// The dump is never edited: every later release must serve it.
#[test]
fn a_database_of_version_1_is_served() {
    let mut server = Server::stopped(&["--workers=0"]);
    fs::create_dir(server.scene.path("data")).unwrap();
    let db = Connection::open(server.scene.path("data/gavel.db")).unwrap();
    db.execute_batch(include_str!("version-1.sql")).unwrap();
    drop(db);
    server.restart();

    let body = json!({ "name": "admin", "password": "vrkw-wf5e-bwy3-aebp" });
    let token = server.api(None).post("/api/v1/token", body).expect(200);
    let admin = Account {
        name: String::new(),
        password: String::new(),
        token: token["token"].as_str().unwrap().to_owned(),
    };
    let api = server.api(Some(&admin));
    assert_eq!(server.result(&admin, 1)["cases"][0]["hint"], "Add them.");
    assert_eq!(judgings(&server, &admin, 1).len(), 2);
    assert_eq!(
        api.get("/api/v1/assignments/week/gradebook").json["rows"][0]["final"],
        1.0
    );
    assert_eq!(server.submit(&admin, RIGHT), 2);
}
