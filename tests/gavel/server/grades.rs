//! The gradebook beside `gavel grade`, and when it must not be trusted.

use super::{
    course::{column, gradebook, set, when_rejudged},
    harness::{RIGHT, Server, WRONG, add_problem},
};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

#[test]
fn the_gradebook_is_the_file_that_gavel_grade_writes() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    add_problem(&server.scene, "extra");
    (server.scene).file("problems/extra/problem.toml", "title = 'Extra'");
    server.restart();
    let teacher = server.add_user("tom", "teacher");
    let api = server.api(Some(&teacher));
    let (mut roster, mut times) = ("id,name,submitted\n".to_owned(), Vec::new());
    for (name, work) in [
        ("ada", Some(("sum", RIGHT))),
        ("bob", Some(("sum", WRONG))),
        ("cy", Some(("sum", "("))),
        ("di", Some(("extra", RIGHT))),
        ("ed", None),
    ] {
        let (student, mut time) = (server.add_user(name, "student"), String::new());
        if let Some((problem, source)) = work {
            let id = server.submit_to(&student, problem, source);
            let done = api.when_done(&format!("/api/v1/submissions/{id}"));
            let submitted: Timestamp = done["submitted"].as_str().unwrap().parse().unwrap();
            time = format!("{submitted:.0}");
            times.push(submitted);
            (server.scene).file(&format!("class/{name}/{problem}.py"), source);
        }
        roster += &format!("{name},{name},{time}\n");
    }
    // Ada's work comes in the very second of her deadline, and Bob's in the third day after his.
    let (due, earlier) = (times[0], times[1] - SignedDuration::from_hours(50));
    let terms = format!(
        "problems = [{{ problem = 'sum', points = 70 }}, {{ problem = 'extra', points = 33.3 }}]
         roster = 'roster.csv'
         timezone = 'America/New_York'
         due = {earlier:.0}
         void = ['sum/secret/large']
         late = {{ percent_per_day = 12.5 }}
         students.ada = {{ due = {due:.0} }}
         students.bob = {{ adjust = 1.5, note = 'Agreed' }}
         students.cy = {{ submitted = {earlier:.0} }}"
    );
    set(&server, &teacher, &terms).expect(200);
    let scene = server.scene.file("roster.csv", roster);
    scene.file("week.toml", format!("format = 1\n{terms}"));
    let graded = scene.run(&["grade", "week.toml", "class", "--out=out"]);
    assert_eq!(graded.code, Some(0), "{graded:?}");

    let written = std::fs::read_to_string(scene.path("out/grades.csv")).unwrap();
    let served = api.get("/api/v1/assignments/week/grades.csv").text;
    assert!(
        served
            .lines()
            .eq(written.trim_start_matches('\u{feff}').lines()),
        "{served}{written}"
    );
    let finals = column(&gradebook(&server, &teacher), "final");
    assert_eq!(finals.as_array().unwrap()[..3], [70.0, 23.37, 17.5]);
}

#[test]
fn work_that_was_judged_by_an_earlier_version_of_its_problem_is_flagged() {
    needs!("python");
    let mut server = Server::start();
    let (ada, teacher) = (
        server.add_user("ada", "student"),
        server.add_user("tom", "teacher"),
    );
    let outdated = |server: &Server| {
        let api = server.api(Some(&teacher));
        let csv = api.get("/api/v1/assignments/week/grades.csv").text;
        let book = api.get("/api/v1/assignments/week/gradebook").expect(200);
        let is_flagged = book["outdated"] == json!(["sum"]);
        assert_eq!(csv.contains("sum has changed"), is_flagged, "{csv}");
        is_flagged
    };
    set(&server, &teacher, "problems = ['sum']").expect(200);
    server.result(&ada, server.submit(&ada, WRONG));
    server.scene.file("problems/sum/statement.md", "Reworded.");
    server.restart();
    assert!(!outdated(&server));

    let file = "problems/sum/tests/secret.toml";
    let cases = "hidden = true\ncase = [{ input = '1 0', expected = '1' }]";
    server.scene.file(file, cases);
    let reload = server.api(Some(&teacher)).post("/api/v1/reload", json!({}));
    reload.expect(200);
    assert!(outdated(&server));
    server.result(&ada, server.submit(&ada, WRONG));
    assert!(!outdated(&server), "only the latest counts");
    set(&server, &teacher, "problems = ['sum']\nattempt = 'best'").expect(200);
    assert!(outdated(&server));

    let rejudge = json!({ "assignment": "week" });
    (server.api(Some(&teacher)).post("/api/v1/rejudges", rejudge)).expect(202);
    when_rejudged(&server, &teacher, 1);
    assert!(!outdated(&server));
    server.scene.file(file, format!("points = 9\n{cases}"));
    server.restart();
    assert!(outdated(&server));
}

#[test]
fn an_override_holds_for_one_student_though_another_id_looks_like_it() {
    let server = Server::with(&["--workers=0"]);
    let teacher = server.add_user("tom", "teacher");
    let [seven, bond, nine] = ["7", "007", "009"].map(|name| server.add_user(name, "student"));
    let terms = "problems = ['sum']
        students.7 = { due = 2999-01-01T00:00:00Z, adjust = 2, note = 'was ill' }
        students.9 = { adjust = 1 }";
    set(&server, &teacher, terms).expect(200);
    let own = |account| {
        let get = |path| server.api(Some(account)).get(path).expect(200);
        let grade = get("/api/v1/assignments/week/grade");
        let has_due = get("/api/v1/assignments/week")["due"].is_string();
        json!([grade["final"], grade["note"], has_due])
    };
    assert_eq!(own(&seven), json!([null, "was ill", true]));
    assert_eq!(own(&bond), json!([0.0, "", false]));
    assert_eq!(own(&nine), json!([1.0, "", false]));

    let api = server.api(Some(&teacher));
    (api.patch("/api/v1/users/7", json!({ "disabled": true }))).expect(200);
    let rows = gradebook(&server, &teacher);
    assert_eq!(column(&rows, "final"), json!([0.0, 1.0]));
}
