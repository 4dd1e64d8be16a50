//! A second roster, and forms that issue passwords being sent twice.

use super::{
    course::column,
    harness::{Reply, Server},
    pages::visitor::{Fields, Visitor, assert_has, assert_lacks, between, with_status},
};
use reqwest::Method;
use serde_json::json;
use std::{fs, thread};

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n\
    \"Quill, Ada\",501,0071,aquill,A\n\"Chen, Bo\",502,0072,bchen,A\n";
const PLAIN: &str = "id,name\n0071,Ada Quill\n0072,Bo Chen\n";
const WITHOUT_ZEROS: &str = "id,name\n71,Ada Quill\n72,Bo Chen\n";

fn signs_in(server: &Server, name: &str, password: &str) -> bool {
    Visitor::guest(server).sign_in(name, password).status == 303
}

fn form_id(visitor: &Visitor, path: &str) -> String {
    between(&visitor.page(path), r#"name="form_id" value=""#, "\"")
}

#[test]
fn a_second_roster_adds_no_second_account_and_resets_no_stranger() {
    for [first, second, third] in [
        [CANVAS, PLAIN, WITHOUT_ZEROS],
        [PLAIN, WITHOUT_ZEROS, CANVAS],
    ] {
        let server = Server::with(&["--workers=0"]);
        let teacher = server.add_user("tom", "teacher");
        let enrol = |query: &str, roster: &str| {
            let path = format!("/api/v1/roster{query}");
            let request = server.api(Some(&teacher)).request(Method::POST, &path);
            Reply::to(request.body(roster.to_owned())).expect(200)
        };
        let added = enrol("", first)["added"].take();
        let accounts = column(&added, "user");
        for roster in [second, third] {
            let again = enrol("", roster);
            assert_eq!(
                (&again["added"], &again["existing"]),
                (&json!([]), &accounts)
            );
        }

        let (ada, password) = (&accounts[0]["name"], &added[0]["password"]);
        let (ada, password) = (ada.as_str().unwrap(), password.as_str().unwrap());
        let stranger = enrol(
            "?reset=true",
            &format!("id,name\n{ada},Cy Vane\n72,Bo Chen\n"),
        );
        assert_eq!(column(&stranger["reset"], "user"), json!([accounts[1]]));
        assert_eq!(column(&stranger["skipped"], "name"), json!(["Cy Vane"]));
        assert!(signs_in(&server, ada, password));
    }
}

#[test]
fn a_form_that_is_sent_again_shows_the_same_passwords_and_replaces_none() {
    let mut server = Server::with(&["--workers=0"]);
    let account = server.add_user("tom", "teacher");
    let teacher = Visitor::signed_in(&server, &account);
    let password = |page: &str| between(page, r#"class="password">"#, "<");
    let id = form_id(&teacher, "/teach/people");
    let roster = [
        ("form_id", &*id),
        ("roster", "id,name\n1,Ada Quill"),
        ("reset", "1"),
    ];
    let reset = [("form_id", &*id), ("user", "bo")];
    let forms: [(_, Fields, _); 3] = [
        ("/teach/people/roster", &roster, "1"),
        ("/teach/people", &[("form_id", &id), ("name", "bo")], "bo"),
        ("/teach/people/reset", &reset, "bo"),
    ];
    let passwords = forms.map(|(path, fields, name)| {
        let send = || password(&with_status(teacher.post(path, fields), 200));
        let clicks = thread::scope(|scope| {
            [(); 2]
                .map(|()| scope.spawn(send))
                .map(|it| it.join().unwrap())
        });
        let reloaded = send();
        assert_eq!(clicks, [&*reloaded; 2]);
        assert!(signs_in(&server, name, &reloaded));
        reloaded
    });

    // A new page asks for a new password, and the old page no longer shows its own.
    let fresh = [
        ("form_id", &*form_id(&teacher, "/teach/people")),
        ("user", "bo"),
    ];
    let newest = password(&teacher.post("/teach/people/reset", &fresh).text);
    assert!(signs_in(&server, "bo", &newest) && !signs_in(&server, "bo", &passwords[2]));
    let old_page = teacher.post("/teach/people/reset", &reset).text;
    assert_has(&old_page, &["1 password that can no longer be used"]);
    assert_lacks(&old_page, &[&passwords[2]]);

    let own = [("form_id", &*form_id(&teacher, "/account"))];
    let token = || {
        between(
            &teacher.post("/account/token", &own).text,
            r#"id="token">"#,
            "<",
        )
    };
    assert_eq!(token(), token());

    server.restart();
    let mut resumed = Visitor::guest(&server);
    (resumed.cookie, resumed.csrf) = (teacher.cookie, teacher.csrf);
    let page = with_status(resumed.post("/teach/people/roster", &roster), 409);
    assert_has(&page, &["was sent before"]);
    assert!(signs_in(&server, "1", &passwords[0]));
    for file in ["data/gavel.db", "data/gavel.db-wal", "server.log"] {
        let stored = fs::read(server.scene.path(file)).unwrap();
        assert!(
            !String::from_utf8_lossy(&stored).contains(&passwords[0]),
            "{file}"
        );
    }
    assert_eq!(resumed.post("/sign-out", &[]).status, 303);
}
