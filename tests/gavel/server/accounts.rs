//! Passwords, tokens and rosters.

use super::harness::{Account, Reply, Server};
use reqwest::Method;
use serde_json::{Value, json};
use std::{fs, os::unix::fs::PermissionsExt};

fn ask_for_token(server: &Server, name: &str, password: &str, from: &str) -> Reply {
    let request = server.api(None).request(Method::POST, "/api/v1/token");
    let body = json!({ "name": name, "password": password });
    Reply::to(request.header("x-forwarded-for", from).json(&body))
}

fn sign_in(server: &Server, name: &str, password: &Value) -> Account {
    let password = password.as_str().unwrap().to_owned();
    let reply = ask_for_token(server, name, &password, "").expect(200);
    Account {
        name: name.to_owned(),
        token: reply["token"].as_str().unwrap().to_owned(),
        password,
    }
}

fn status_for(server: &Server, account: &Account) -> u16 {
    server.api(Some(account)).get("/api/v1/me").status
}

#[test]
fn the_first_teacher_is_shown_once_and_no_secret_is_kept() {
    let mut server = Server::with(&["--workers=0", "--url=https://judge.example.edu"]);
    assert_eq!(server.greeting["url"], "https://judge.example.edu");
    let admin = sign_in(&server, "admin", &server.greeting["teacher"]["password"]);
    let me = server.api(Some(&admin)).get("/api/v1/me");
    assert!(me.headers.contains_key("strict-transport-security"));
    assert_eq!(me.json["role"], "teacher");
    assert!(server.stop().success());

    let file = server.scene.path("data/gavel.db");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    let stored = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
    assert!(stored.contains("$argon2id$"));
    for text in [stored, server.log()] {
        assert!(!text.contains(&admin.password) && !text.contains(&admin.token));
    }
    let log = server.log();
    let events = Vec::from_iter(log.lines().map(|line| line.parse::<Value>().unwrap()));
    let is_logged = |event: &Value| event["path"] == "/api/v1/me" && event["status"] == 200;
    assert!(events.iter().any(is_logged), "{log}");

    server.restart();
    assert_eq!(server.greeting["teacher"], Value::Null);
    assert_eq!(status_for(&server, &admin), 200);
}

#[test]
fn a_new_token_a_reset_and_disabling_each_end_the_old_access() {
    let server = Server::with(&["--workers=0"]);
    let (first, teacher) = (
        server.add_user("ada", "student"),
        server.add_user("tom", "teacher"),
    );
    let api = server.api(Some(&teacher));
    let second = sign_in(&server, "ADA", &json!(first.password));
    assert_eq!(
        [&first, &second].map(|it| status_for(&server, it)),
        [401, 200]
    );

    let reset = api.post("/api/v1/users/ada/reset", json!({})).expect(200);
    assert_eq!(status_for(&server, &second), 401);
    ask_for_token(&server, "ada", &first.password, "").expect(401);
    let third = sign_in(&server, "ada", &reset["password"]);

    api.patch("/api/v1/users/ada", json!({ "disabled": true }))
        .expect(200);
    assert_eq!(status_for(&server, &third), 401);
    ask_for_token(&server, "ada", &third.password, "").expect(401);
    api.patch("/api/v1/users/ada", json!({ "disabled": false }))
        .expect(200);
    assert_eq!(status_for(&server, &third), 401);
    let third = sign_in(&server, "ada", &reset["password"]);

    let reset = server
        .scene
        .run(&["user", "reset", "ada", "--data=data", "--json"]);
    assert_eq!(status_for(&server, &third), 401);
    sign_in(&server, "ada", &reset.json()["password"]);
}

#[test]
fn an_account_that_version_1_disabled_does_not_get_its_token_back() {
    let mut server = Server::stopped(&["--workers=0"]);
    fs::create_dir(server.scene.path("data")).unwrap();
    let db = rusqlite::Connection::open(server.scene.path("data/gavel.db")).unwrap();
    db.execute_batch(include_str!("version-1.sql")).unwrap();
    let [admin, ada] = [("admin", false), ("ada", true)].map(|(name, is_disabled)| {
        let token = format!("gavel_{name}");
        let hash = *blake3::hash(token.as_bytes()).as_bytes();
        let sql = "UPDATE users SET token_hash = ?, disabled = ? WHERE name = ?";
        db.execute(sql, (hash, is_disabled, name)).unwrap();
        Account {
            name: name.to_owned(),
            password: String::new(),
            token,
        }
    });
    drop(db);
    server.restart();
    let enabling = json!({ "disabled": false });
    (server
        .api(Some(&admin))
        .patch("/api/v1/users/ada", enabling))
    .expect(200);
    assert_eq!(status_for(&server, &ada), 401);
}

#[test]
fn guessing_is_limited_and_only_a_trusted_proxy_names_the_address() {
    for (flags, from_elsewhere) in [(&[][..], 429), (&["--trust-proxy"], 200)] {
        let server = Server::with(&[&["--workers=0"], flags].concat());
        let [ada, bob] = ["ada", "bob"].map(|name| server.add_user(name, "student"));
        for guess in 0..10 {
            let claimed = format!("198.51.100.{guess}, 192.0.2.1");
            ask_for_token(&server, "ada", "wrong", &claimed).expect(401);
        }
        let right = |who: &Account, from| ask_for_token(&server, &who.name, &who.password, from);
        right(&ada, "192.0.2.1").expect_refusal(429, "too many wrong passwords");
        right(&ada, "192.0.2.2").expect(from_elsewhere);
        right(&bob, "192.0.2.1").expect(200);
    }
}

#[test]
fn hashing_passwords_leaves_no_memory_behind() {
    let server = Server::with(&["--workers=0"]);
    let teacher = server.add_user("tom", "teacher");
    let resident_mib = || {
        let status = fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
        let mut words = status.split_whitespace().skip_while(|it| *it != "VmRSS:");
        words.nth(1).unwrap().parse::<u64>().unwrap() >> 10
    };
    let before = resident_mib();
    let rows = String::from_iter((0..20).map(|id| format!("{id},Ada\n")));
    let request = server
        .api(Some(&teacher))
        .request(Method::POST, "/api/v1/roster");
    let roster = Reply::to(request.body(format!("id,name\n{rows}"))).expect(200);
    for added in roster["added"].as_array().unwrap() {
        sign_in(
            &server,
            added["user"]["name"].as_str().unwrap(),
            &added["password"],
        );
    }
    let after = resident_mib();
    assert!(after < before + 19, "from {before} to {after} MiB");
}

#[test]
fn a_roster_adds_those_who_are_new_or_on_a_fault_nobody() {
    let server = Server::with(&["--workers=0"]);
    let teacher = server.add_user("tom", "teacher");
    let api = server.api(Some(&teacher));
    let enrol =
        |roster: &'static str| Reply::to(api.request(Method::POST, "/api/v1/roster").body(roster));

    enrol("id,name\n1,Ada\n../2,Bob\n").expect_refusal(422, "../2");
    enrol("nonsense").expect_refusal(422, "header");
    api.get("/api/v1/users/1").expect(404);

    let first = enrol("\u{feff}id,name,email\r\n1,\"Ñ, Ada\",a@example.edu\r\n").expect(200);
    assert_eq!(first["added"][0]["user"]["full_name"], "Ñ, Ada");
    let second = enrol("id,name\n1,Other\n2,Bob\nTOM,Tom\n").expect(200);
    assert_eq!(second["added"][0]["user"]["name"], "2");
    assert_eq!(second["existing"][1]["role"], "teacher");
    assert_eq!(second["skipped"][0]["name"], "Other");
    sign_in(&server, "1", &first["added"][0]["password"]);

    // As in the worksheet of another assignment in Moodle.
    let renumbered = enrol("id,name,email\n9,\"Ñ, Ada\",A@example.edu\n").expect(200);
    assert_eq!(renumbered["existing"][0]["name"], "1");

    let resetting = api.request(Method::POST, "/api/v1/roster?reset=true");
    let again = Reply::to(resetting.body("id,name\n1,Ada\ntom,Tom\n")).expect(200);
    sign_in(&server, "1", &again["reset"][0]["password"]);
    assert_eq!(again["existing"][0]["name"], "tom");

    let page = api.get("/api/v1/users?limit=1").json;
    assert_eq!(page["items"][0]["name"], "2");
    let next = api.get(&format!("/api/v1/users?before={}", page["next"]));
    assert_eq!(next.json["items"][0]["name"], "1");
}
