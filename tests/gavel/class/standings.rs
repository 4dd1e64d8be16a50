//! What the pages and `grades.csv` say of one student's grade.

use super::{grade, read, text_of};
use crate::{
    judging::fixtures::{assert_says, text_case},
    server::{
        harness::{RIGHT, Server},
        pages::visitor::{Visitor, assert_lacks},
    },
    support::Scene,
};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

const TERMS: &str = "format = 1
problems = [{ problem = 'p', points = 100 }]
roster = 'roster.csv'
timezone = 'UTC'
due = 2020-03-02T12:00:00
late = { percent_per_day = 10, max_days = 5 }
students.2 = { score = 95 }
students.4 = { due = 2999-01-01T12:00:00 }
";
const ROSTER: &str = "id,name,submitted
1,Ann Lee,2020-03-04T11:00:00Z
2,Bo Lund,2020-03-04T11:00:00Z
3,Robert Smith,
4,Di Moss,
5,Ed Arden,
";

#[test]
fn a_page_shows_only_what_went_into_the_grade() {
    needs!("python");
    let scene = Scene::new();
    scene
        .problem("", &text_case("one", "", "1"))
        .file("a.toml", TERMS)
        .file("roster.csv", ROSTER);
    for name in ["1", "2", "smithbob"] {
        scene.file(&format!("class/{name}.py"), "print(1)");
    }
    grade(&scene, "a.toml", &[]);
    let page = |id: u32| text_of(&scene, &format!("results/feedback/{id}.html"));

    let late = "Your grade 80 of 100 From the cases 100 2 days late −20";
    let rules = ["Your deadline: Mon 2 Mar 2020, 12:00 UTC", "10%"];
    assert_says(&page(1), &[late, "before the deadline counts"]);
    assert_says(&page(1), &rules);

    let waived = "Your grade 95 of 100 From the cases 100 Your teacher set this grade, and no late";
    assert_says(&page(2), &[waived]);
    assert_lacks(&page(2), &["−"]);

    assert_says(&page(3), &["Your grade not graded yet", "– of 100"]);
    assert_lacks(&page(3), &["nothing", "0 of 100"]);

    let extended = "Your extended deadline: Tue 1 Jan 2999, 12:00 UTC";
    assert_says(&page(4), &["none yet", "had not passed", extended]);
    assert_lacks(&page(4), &["0 of 100"]);

    assert_says(&page(5), &["Your grade 0 of 100", "nothing handed in"]);
    assert_says(&page(5), &rules);

    let rows = "Ann Lee 1 80 AC 100 2 −20 Bo Lund 2 set to 95 AC 100 2 Robert Smith 3 – SKIP – \
        Di Moss 4 – MISSING – Ed Arden 5 0 MISSING 0";
    let report = text_of(&scene, "results/index.html");
    assert_says(&report, &["Handed in 3 of 6", rows]);

    let csv = read(&scene, "results/grades.csv");
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_deserialize();
    let numbers = rows.take(5).map(|row| {
        let row: std::collections::HashMap<String, String> = row.unwrap();
        let columns = ["verdict", "score", "penalty", "adjust", "final"];
        columns.map(|column| &*row[column]).join(",")
    });
    let wanted = "AC,100,20,0,80 AC,100,0,0,95 SKIP,,0,0, MISSING,,0,0, MISSING,0,0,0,0";
    assert_eq!(Vec::from_iter(numbers).join(" "), wanted);
}

#[test]
fn feedback_accounts_for_every_case_that_it_does_not_show() {
    needs!("python");
    let scene = Scene::new();
    let cases = |count| String::from_iter((0..count).map(|n| text_case(&format!("n{n}"), "", "1")));
    scene
        .problem("", &cases(12))
        .file("p/tests/secret.toml", cases(2))
        .file("class/ann.py", "print(0)");
    grade(&scene, "p", &[]);
    let wanted = [
        "Of the 12 failing cases that you may see, 10 are shown above",
        "names the other 2",
        "2 hidden cases failed as well",
    ];
    assert_says(&text_of(&scene, "results/feedback/ann.html"), &wanted);
}

#[test]
fn the_servers_result_counts_the_cases_that_a_failure_skipped() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let cases = ["a", "b", "c"].map(|name| text_case(name, "1 1", "3"));
    let strict = format!("scoring = 'all'\n{}", cases.concat());
    server.scene.file("problems/sum/tests/strict.toml", strict);
    server.restart();
    let ann = server.add_user("ann", "student");
    let path = format!("/submissions/{}/result", server.submit(&ann, RIGHT));
    let page = Visitor::signed_in(&server, &ann).settled(&path);
    assert_says(&page, &["0 of 3 passed; 2 not run"]);
}

#[test]
fn the_server_shows_no_penalty_that_the_teacher_waived() {
    needs!("python");
    let server = Server::start();
    let teacher = server.add_user("tom", "teacher");
    let students = ["ann", "bo"].map(|name| server.add_user(name, "student"));
    let cy = server.add_user("cy", "student");
    let due = Timestamp::now() - SignedDuration::from_hours(30);
    let file = format!(
        "format = 1\nproblems = [{{ problem = 'sum', points = 100 }}]\ndue = {due:.0}\n\
         late = {{ percent_per_day = 10 }}\nstudents.bo = {{ score = 95 }}\n\
         students.cy.due = 2999-01-01T00:00:00Z"
    );
    let api = server.api(Some(&teacher));
    let body = json!({ "file": file, "scoreboard": true });
    api.put("/api/v1/assignments/week", body).expect(200);
    let before = Visitor::signed_in(&server, &cy).page("/assignments/week");
    assert_lacks(&before, &["being judged", "Earned by"]);
    let [late, waived] = students.map(|student| {
        server.result(&student, server.submit(&student, RIGHT));
        Visitor::signed_in(&server, &student).page("/assignments/week")
    });
    assert_says(&late, &["Late penalty", "−20"]);
    assert_says(&waived, &["Your teacher set this grade"]);
    assert_lacks(&waived, &["Late penalty"]);

    let board = api.get("/api/v1/assignments/week/scoreboard").expect(200);
    let totals = [&board["rows"][0]["total"], &board["rows"][1]["total"]];
    assert_eq!(totals, [100.0, 80.0]);
    let gradebook = Visitor::signed_in(&server, &teacher).page("/assignments/week");
    assert_eq!(gradebook.matches("set to").count(), 1);
    assert_lacks(&gradebook, &["not settled"]);
}
