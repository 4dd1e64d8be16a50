use super::*;
use crate::server::harness::{RIGHT, WRONG};

const COLUMN: &str = "/teach/lms/columns/1";

impl Course {
    fn hand_in(&self, user: &str, source: &str) {
        let (mut agent, page) = self.click(&format!("user={user}&role=student"));
        let form = format!(
            "action=\"/problems/sum\" {}",
            between(&page.text, "/sign-out", "<button")
        );
        assert_eq!(agent.submit(&form, &solution("submit", source)).status, 200);
    }

    fn decide(&self, user: &str, change: Value) {
        self.server
            .api(Some(&self.account))
            .put(&format!("/api/v1/assignments/week/students/{user}"), change)
            .expect(200);
    }

    fn release(&self) {
        location(
            &self
                .teacher
                .post("/teach/assignments/week/release", &[("on", "1")]),
        );
    }

    /// Waits until the LMS has this grade, and gives the whole score.
    #[track_caller]
    fn arrives(&self, user: &str, grade: Option<f64>) -> Value {
        let look = || {
            Some(self.control(json!({}))["scores"][user].take())
                .filter(|it| it.is_object() && it["scoreGiven"].as_f64() == grade)
        };
        eventually(&format!("{grade:?} for {user}"), look)
    }
}

#[test]
#[ignore = "needs Open edX's platform code"]
fn released_grades_go_back_once_and_an_empty_one_is_never_a_zero() {
    needs!("python");
    let course = Course::connected();
    let members = json!([
        ["ina", "staff"],
        ["ada", "student"],
        ["bo", "student"],
        ["cy", "student"],
        ["di", "student"]
    ]);
    course.control(json!({ "members": members }));
    let due = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(3);
    let file = format!(
        "problems = ['sum']\ndue = {due:.0}\nlate.percent_per_day = 50\nmanual = [{{ name = 'Style', points = 6 }}]"
    );
    course
        .server
        .api(Some(&course.account))
        .put("/api/v1/assignments/week", json!({ "file": file }))
        .expect(200);
    course.hand_in("ada", RIGHT);
    course.hand_in("bo", WRONG);
    location(
        &course
            .teacher
            .post("/teach/lms/courses/1", &[("action", "roster")]),
    );
    course.decide(
        "ada",
        json!({ "marks": { "Style": { "points": 5, "comment": "Tidy" } } }),
    );
    course.decide("di", json!({ "due": "2999-01-01T00:00:00Z" }));
    course.shows(COLUMN, "Not released");
    assert_eq!(course.control(json!({}))["posts"], 0);

    course.release();
    let score = course.arrives("ada", Some(4.5));
    assert_has(
        score["comment"].as_str().unwrap(),
        &["4.5 of 10", "1 day late: -4.5", "Style: Tidy"],
    );
    assert_eq!(
        score["submission"]["submittedAt"]
            .as_str()
            .unwrap()
            .parse::<jiff::Timestamp>()
            .unwrap()
            .as_second(),
        due.as_second()
    );
    assert_eq!(
        score["https://canvas.instructure.com/lti/submission"]["new_submission"],
        false
    );
    course.arrives("cy", Some(0.0));
    course.shows(COLUMN, "Sent: 2");
    course.shows(COLUMN, "Style is not marked");
    assert_eq!(course.control(json!({}))["posts"], 2);

    // An extension takes the zero back.
    course.decide("cy", json!({ "due": "2999-01-01T00:00:00Z" }));
    course.arrives("cy", None);

    course.control(json!({ "scores": { "ada": { "scoreGiven": 9, "scoreMaximum": 10 } } }));
    course.decide("ada", json!({ "adjust": 1 }));
    course.shows(COLUMN, "The LMS has 9 of 10, which gavel did not send");
    course.arrives("ada", Some(9.0));
    location(&course.teacher.post(COLUMN, &[("overwrite", "ada")]));
    course.arrives("ada", Some(5.5));

    course.control(json!({ "scores": { "ada": {} } }));
    location(&course.teacher.post(COLUMN, &[("resend", "sent")]));
    course.arrives("ada", Some(5.5));

    // The zero for missing work goes once late work waits for its marks.
    course.control(json!({ "members": [["ada", "student"], ["ed", "student"]] }));
    location(
        &course
            .teacher
            .post("/teach/lms/courses/1", &[("action", "roster")]),
    );
    course.decide("ed", json!({ "note": "Ill" }));
    course.arrives("ed", Some(0.0));
    course.hand_in("ed", RIGHT);
    course.arrives("ed", None);
}

#[test]
#[ignore = "needs Open edX's platform code"]
fn the_queue_outlasts_a_restart_an_outage_and_a_limit_and_shows_no_token() {
    needs!("python");
    let mut course = Course::connected();
    course.control(json!({ "members": [["ada", "student"], ["bo", "student"]], "unknown": "bo", "refusals": vec![[503, 0]; 1000] }));
    course.hand_in("ada", RIGHT);
    course.hand_in("bo", RIGHT);
    course.release();
    course.shows(COLUMN, "answered 503");
    let outage = course.teacher.page(COLUMN);

    course.server.kill();
    course.control(json!({ "refusals": [[429, 3]] }));
    course.server.flags = vec![format!(
        "--listen={}",
        course.server.url.trim_start_matches("http://")
    )];
    course.server.restart();
    course.arrives("ada", Some(4.0));
    course.shows(COLUMN, "422 Unprocessable Entity: User not found in course");
    let state = course.control(json!({ "unknown": null }));
    assert_eq!(state["was_early"], false);
    location(&course.teacher.post(COLUMN, &[]));
    course.arrives("bo", Some(4.0));

    for token in state["tokens"].as_array().unwrap() {
        assert_lacks(
            &format!("{outage}{}", course.server.log()),
            &[token.as_str().unwrap(), "eyJ"],
        );
    }
}

#[test]
#[ignore = "needs Open edX's platform code"]
fn no_grade_goes_to_an_unregistered_address_or_for_somebody_who_may_have_two_accounts() {
    needs!("python");
    let course = Course::connected();
    course.control(json!({ "members": [["ada", "student"]] }));
    let old = course.server.add_user("1001", "student");
    course
        .server
        .api(Some(&course.account))
        .patch(
            "/api/v1/users/1001",
            json!({ "full_name": "Ada", "email": "ada@example.edu" }),
        )
        .expect(200);
    course.server.submit(&old, RIGHT);
    course.hand_in("ada", WRONG);
    course.server.submit(&old, &format!("{RIGHT}# again"));
    course.release();
    course.shows(COLUMN, "The account 1001 may be theirs too");
    course.shows("/teach/lms", "value=\"ada 1001\" checked");
    location(
        &course
            .teacher
            .post("/teach/lms/merge", &[("merge.1", "ada 1001")]),
    );
    course.arrives("ada", Some(4.0));
    assert_eq!(course.control(json!({}))["posts"], 1);

    let bystander = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    course.click(&format!(
        "user=ada&role=student&item=http://{}/item",
        bystander.local_addr().unwrap()
    ));
    course.shows("/teach/lms/columns/2", "is not a registered address");
    bystander.set_nonblocking(true).unwrap();
    assert!(bystander.accept().is_err());
}
