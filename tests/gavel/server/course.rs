//! Assignments, grades and rejudging.

use super::harness::{Account, RIGHT, Reply, SECRET, Server, WRONG, add_problem, eventually};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub fn set(server: &Server, teacher: &Account, terms: &str) -> Reply {
    let body = json!({ "file": format!("format = 1\n{terms}"), "scoreboard": true });
    server
        .api(Some(teacher))
        .put("/api/v1/assignments/week", body)
}

pub fn column(rows: &Value, field: &str) -> Value {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[field].clone()).collect()
}

pub fn gradebook(server: &Server, teacher: &Account) -> Value {
    let book = server
        .api(Some(teacher))
        .get("/api/v1/assignments/week/gradebook");
    book.expect(200)["rows"].take()
}

pub fn when_rejudged(server: &Server, teacher: &Account, id: i64) -> Value {
    let look = || {
        server
            .api(Some(teacher))
            .get(&format!("/api/v1/rejudges/{id}"))
            .expect(200)
    };
    eventually("the rejudge", || {
        Some(look()).filter(|it| it["done"] == it["total"])
    })
}

#[test]
fn grades_follow_the_assignment_file() {
    needs!("python");
    let server = Server::start();
    let teacher = server.add_user("tom", "teacher");
    let [ada, bob, cy, _] = ["ada", "bob", "cy", "di"].map(|it| server.add_user(it, "student"));
    let work = [
        (&ada, RIGHT),
        (&ada, WRONG),
        (&bob, RIGHT),
        (&cy, RIGHT),
        (&teacher, RIGHT),
    ];
    for (account, source) in work {
        server.result(account, server.submit(account, source));
    }
    let due = Timestamp::now() - SignedDuration::from_hours(30);
    let terms = |attempt: &str| {
        format!(
            "problems = [{{ problem = '../elsewhere/sum', points = 100 }}]
             due = {due:.0}
             attempt = '{attempt}'
             late = {{ percent_per_day = 10, max_days = 5 }}
             students.bob = {{ due = 2999-01-01T00:00:00Z, note = 'was ill' }}
             students.cy = {{ adjust = 5 }}"
        )
    };
    set(&server, &teacher, &terms("latest")).expect(200);
    let rows = gradebook(&server, &teacher);
    assert_eq!(column(&rows, "user"), json!(["ada", "bob", "cy", "di"]));
    assert_eq!(column(&rows, "late_days"), json!([2, 0, 2, 0]));
    assert_eq!(column(&rows, "final"), json!([80.0, 100.0, 85.0, 0.0]));

    set(&server, &teacher, &terms("best")).expect(200);
    let csv = server
        .api(Some(&teacher))
        .get("/api/v1/assignments/week/grades.csv")
        .text;
    assert!(
        csv.contains("ada,ada,AC,100,100,2,0,80,") && csv.contains("di,di,MISSING"),
        "{csv}"
    );

    let seen = |account, path: &str| {
        server
            .api(Some(account))
            .get(&format!("/api/v1/assignments/week{path}"))
    };
    assert_eq!(seen(&ada, "/grade").json, gradebook(&server, &teacher)[0]);
    assert_eq!(seen(&bob, "").json["due"], "2999-01-01T00:00:00Z");
    for path in ["", "/grade", "/scoreboard"] {
        let text = seen(&ada, path).text;
        assert!(
            !text.contains("2999") && !text.contains("was ill"),
            "{text}"
        );
    }
    let board = &seen(&ada, "/scoreboard").json["rows"];
    assert_eq!(column(board, "total"), json!([100.0, 80.0, 80.0]));
    assert_eq!(column(board, "rank"), json!([1, 2, 2]));
    assert_eq!(column(board, "is_you"), json!([false, true, false]));
}

#[test]
fn a_problem_stays_secret_until_its_assignment_opens() {
    let mut server = Server::stopped(&["--workers=0"]);
    add_problem(&server.scene, "7-exam");
    server.restart();
    let (ada, teacher) = (
        server.add_user("ada", "student"),
        server.add_user("tom", "teacher"),
    );
    let api = server.api(Some(&teacher));
    let seen = || {
        column(
            &server.api(Some(&ada)).get("/api/v1/problems").json["items"],
            "name",
        )
    };
    let hide = |hidden| {
        api.patch("/api/v1/problems/7", json!({ "hidden": hidden }))
            .expect(200)
    };
    let opening = |time: &str| {
        let file = "format = 1\nproblems = ['7']\ntimezone = 'Europe/Berlin'";
        api.put(
            "/api/v1/assignments/week",
            json!({ "file": file, "opens": time }),
        )
    };

    hide(true);
    assert_eq!(seen(), json!(["sum"]));
    opening("2020-01-01T09:00").expect(200);
    assert_eq!(seen(), json!(["7-exam", "sum"]));
    hide(false);
    assert_eq!(
        opening("2999-01-01T09:00").json["opens"],
        "2999-01-01T08:00:00Z"
    );
    assert_eq!(seen(), json!(["sum"]));
    api.delete("/api/v1/assignments/week").expect(204);
    assert_eq!(seen(), json!(["sum"]));
    opening("soon").expect_refusal(422, "opening time");
}

#[test]
fn a_problem_that_is_added_to_a_course_starts_hidden() {
    let mut server = Server::with(&["--workers=0"]);
    let (ada, teacher) = (
        server.add_user("ada", "student"),
        server.add_user("tom", "teacher"),
    );
    let seen = |server: &Server, account| {
        let listed = server.api(Some(account)).get("/api/v1/problems");
        column(&listed.json["items"], "name")
    };
    add_problem(&server.scene, "exam");
    set(&server, &teacher, "problems = ['exam']").expect_refusal(422, "Read the folder again");
    server.submit(&ada, RIGHT);
    // A rejudge reads the folder too.
    let rejudge = json!({ "submission": 1 });
    (server.api(Some(&teacher)).post("/api/v1/rejudges", rejudge)).expect(202);
    assert_eq!(seen(&server, &teacher), json!(["exam", "sum"]));
    assert_eq!(seen(&server, &ada), json!(["sum"]));

    set(&server, &teacher, "problems = ['exam']").expect(200);
    add_problem(&server.scene, "resit");
    server.restart();
    assert_eq!(seen(&server, &ada), json!(["exam", "sum"]));
}

#[test]
fn a_faulty_assignment_is_refused_with_its_line_and_waiting_work_is_no_zero() {
    let server = Server::with(&["--workers=0"]);
    let (ada, teacher) = (
        server.add_user("ada", "student"),
        server.add_user("tom", "teacher"),
    );
    for (terms, reason) in [
        (
            "problems = ['product']",
            "week.toml:2: the server has no problem",
        ),
        ("problems = ['sum']\ndeu = 1", "week.toml:3"),
        (
            "problems = ['sum']\nvoid = ['sum/secret/larg']",
            "did you mean",
        ),
        ("problems = ['sum']\nstudents.adda.adjust = 1", "no student"),
        ("problems = ['sum']\nstudents.ada.file = 'a.py'", "`file`"),
    ] {
        set(&server, &teacher, terms).expect_refusal(422, reason);
    }
    set(&server, &teacher, "problems = ['sum']").expect(200);
    server.submit(&ada, RIGHT);
    assert_eq!(
        column(&gradebook(&server, &teacher), "final"),
        json!([null])
    );
}

#[test]
fn voiding_a_case_runs_those_that_its_failure_had_skipped() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let cases = "hidden = true\nscoring = 'all'\npoints = 8
        case = [{ name = 'typo', input = '7654321 1', expected = '0' }, { input = '2 2', expected = '4' }]";
    server.scene.file("problems/sum/tests/secret.toml", cases);
    server.restart();
    let [ada, bob] = ["ada", "bob"].map(|name| server.add_user(name, "student"));
    let teacher = server.add_user("tom", "teacher");
    let result = server.result(&ada, server.submit(&ada, RIGHT));
    assert_eq!(
        column(&result["cases"], "verdict"),
        json!(["AC", "AC", "WA", "SKIP"])
    );

    set(
        &server,
        &teacher,
        "problems = ['sum']\nvoid = ['sum/secret/typo']",
    )
    .expect(200);
    when_rejudged(&server, &teacher, 1);
    server.restart();
    server.result(&bob, server.submit(&bob, RIGHT));
    assert_eq!(
        column(&gradebook(&server, &teacher), "final"),
        json!([10.0, 10.0])
    );
    let own = server.api(Some(&ada)).get("/api/v1/assignments/week").text;
    assert!(!own.contains("typo") && !own.contains(SECRET), "{own}");
}

#[test]
fn a_rejudge_uses_the_mended_problem_and_no_cached_result() {
    needs!("python");
    let server = Server::start();
    let (ada, teacher) = (
        server.add_user("ada", "student"),
        server.add_user("tom", "teacher"),
    );
    let api = server.api(Some(&teacher));
    let ids = [RIGHT, WRONG].map(|source| server.submit(&ada, source));
    assert_eq!(
        ids.map(|id| server.result(&ada, id)["score"].take()),
        [4.0, 1.0]
    );
    let rejudge = |selection| api.post("/api/v1/rejudges", selection);

    let file = "problems/sum/tests/secret.toml";
    server.scene.file(file, "hidden = maybe");
    rejudge(json!({ "problem": "sum" })).expect_refusal(422, "secret.toml");
    server
        .api(Some(&ada))
        .get("/api/v1/problems/sum")
        .expect(200);

    let cases = "hidden = true
        case = [{ input = '1 0', expected = '1' }, { input = '2 0', expected = '2' }]";
    server.scene.file(file, cases);
    rejudge(json!({ "verdict": "TLE" })).expect_refusal(422, "No submission");
    rejudge(json!({ "problem": "sum", "user": "ada" })).expect(202);
    let done = when_rejudged(&server, &teacher, 1);
    assert_eq!((&done["total"], &done["changed"]), (&json!(2), &json!(1)));
    let change = &done["changes"][0];
    let scores = [&change["before"]["score"], &change["after"]["score"]];
    assert_eq!(
        (&change["submission"], scores),
        (&json!(2), [&json!(1.0), &json!(3.0)])
    );

    let result = server.result(&ada, ids[1]);
    assert_eq!(result["score"], 3.0);
    assert_eq!(result["cases"][0]["cached"], false);
    let judgings = &api.get("/api/v1/submissions/2/judgings").json["items"];
    assert_eq!(column(judgings, "rejudge"), json!([1, null]));
    assert_eq!(judgings[1]["result"]["score"], 1.0);
    assert_eq!(api.get("/api/v1/rejudges").json["items"][0]["changed"], 1);
}
