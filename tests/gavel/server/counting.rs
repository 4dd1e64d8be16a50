//! Which submission counts, for which assignment, and what its author is told.

use super::{
    course::when_rejudged,
    harness::{Account, RIGHT, Reply, Server, WRONG},
    pages::visitor::{Visitor, location, solution},
};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub struct Course {
    pub server: Server,
    pub ada: Account,
    pub teacher: Account,
}

impl Course {
    pub fn on(server: Server) -> Course {
        Course {
            ada: server.add_user("ada", "student"),
            teacher: server.add_user("tom", "teacher"),
            server,
        }
    }

    pub fn put(&self, name: &str, body: Value) -> Reply {
        let api = self.server.api(Some(&self.teacher));
        api.put(&format!("/api/v1/assignments/{name}"), body)
    }

    /// Of the problem `sum`, whose full score is 4.
    #[track_caller]
    pub fn assign(&self, name: &str, terms: &str) {
        let file = format!("problems = ['sum']\n{terms}");
        self.put(name, json!({ "file": file })).expect(200);
    }

    pub fn get(&self, path: &str) -> Value {
        let api = self.server.api(Some(&self.ada));
        api.get(&format!("/api/v1/{path}")).expect(200)
    }

    pub fn grade(&self, name: &str) -> Value {
        self.get(&format!("assignments/{name}/grade"))["final"].take()
    }

    fn post(&self, route: &str, source: &str, mut body: Value) -> Reply {
        (body["problem"], body["language"]) = (json!("sum"), json!("python"));
        body["source"] = json!(source);
        let api = self.server.api(Some(&self.ada));
        api.post(&format!("/api/v1/{route}"), body)
    }

    /// The server's reply, and the submission or the try once it is done.
    #[track_caller]
    fn send(&self, route: &str, source: &str, body: Value) -> (Value, Value) {
        let reply = self.post(route, source, body).expect(202);
        let api = self.server.api(Some(&self.ada));
        let done = api.when_done(&format!("/api/v1/{route}/{}", reply["id"]));
        (reply, done)
    }

    #[track_caller]
    pub fn submit(&self, source: &str) -> Value {
        self.send("submissions", source, json!({})).1
    }
}

pub fn hours_ago(hours: i64) -> String {
    format!(
        "{:.0}",
        Timestamp::now() - SignedDuration::from_hours(hours)
    )
}

#[test]
fn nothing_after_the_deadline_lowers_the_grade_and_each_submission_is_told_so() {
    needs!("python");
    let course = Course::on(Server::start());
    course.assign("week", "due = 2999-01-01T00:00:00Z");
    let (reply, done) = course.send("submissions", RIGHT, json!({}));
    assert_eq!(
        (&reply["assignment"], &reply["counts"]),
        (&json!("week"), &json!(true))
    );
    assert_eq!(
        done["message"],
        "This submission counts for week. It earns 4 of 4 points."
    );

    for (late, percent, earns) in [
        ("grace = '2h', percent_per_day = 10", 0.0, 1.0),
        ("percent_per_day = 10", 10.0, 0.9),
        ("max_days = 0", 100.0, 0.0),
    ] {
        let (due, on_time) = (hours_ago(1), hours_ago(2));
        let terms =
            format!("due = {due}\nlate = {{ {late} }}\nstudents.ada.submitted.1 = {on_time}");
        course.assign("week", &terms);
        let (reply, done) = course.send("submissions", WRONG, json!({}));
        assert_eq!(
            json!([reply["counts"], reply["late_percent"]]),
            json!([false, percent])
        );
        assert_eq!(
            json!([done["counts"], done["earns"]]),
            json!([false, earns])
        );
        assert_eq!(course.grade("week"), 4.0);
    }

    let Course { server, ada, .. } = &course;
    let flags = ["--server", &server.url, "--token", &ada.token];
    let scene = server.scene.file("a.py", WRONG);
    let told = scene
        .run(&[&["submit", "sum", "a.py"][..], &flags].concat())
        .stderr;
    let told = Vec::from_iter(told.split_whitespace()).join(" ");
    assert!(
        told.contains("does not count for week") && told.contains("Submission 1 counts, with 4."),
        "{told}"
    );
    assert_eq!(course.grade("week"), 4.0);
}

#[test]
fn a_double_click_stores_one_submission() {
    let server = Server::with(&["--workers=0"]);
    let ada = Visitor::signed_in(&server, &server.add_user("ada", "student"));
    let click =
        |source| location(&ada.post("/problems/sum", &solution("submit", source))).to_owned();
    let both = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| click(RIGHT)))
            .map(|it| it.join().unwrap())
    });
    assert_eq!(both, ["/submissions/1"; 2]);
    assert_eq!(
        [click(WRONG), click(RIGHT)],
        ["/submissions/2", "/submissions/3"]
    );
}

#[test]
fn a_request_names_the_assignment_where_several_have_the_problem() {
    let course = Course::on(Server::with(&["--workers=0"]));
    course.assign("homework", "");
    course.assign("exam", "");
    let post = |body| course.post("submissions", WRONG, body);
    post(json!({})).expect_refusal(422, "several assignments: homework, exam");
    let named = post(json!({ "assignment": "exam" })).expect(202);
    assert_eq!(named["assignment"], "exam");
}

#[test]
fn in_an_assignment_the_reference_answers_only_if_the_teacher_allows_it() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let manifest = "title = 'Sum'\nreference = 'r.py'\nlimits.time = '20s'";
    let scene = server.scene.file("problems/sum/problem.toml", manifest);
    scene.file("problems/sum/r.py", RIGHT);
    server.restart();
    let course = Course::on(server);
    let tried = || {
        course
            .send(
                "tries",
                WRONG,
                json!({ "input": "500 77", "practice": true }),
            )
            .1
    };
    assert!(tried().to_string().contains("577"));
    course.assign("week", "");
    let run = tried()["run"].take();
    assert_eq!(
        json!([run["verdict"], run["compared"], run["expected"]]),
        json!(["AC", false, null])
    );
    course.assign("week", "reference_answers = true");
    assert_eq!(tried()["run"]["verdict"], "WA");
}

#[test]
fn an_assignment_takes_only_its_languages() {
    let course = Course::on(Server::with(&["--workers=0"]));
    course.assign("week", "languages = ['c']");
    let refused = course.post("submissions", RIGHT, json!({}));
    refused.expect_refusal(422, "week takes no solution in python. Choose one of: c.");
    course
        .post("submissions", RIGHT, json!({ "practice": true }))
        .expect(202);
    let unknown = json!({ "file": "problems = ['sum']\nlanguages = ['cobol']" });
    course
        .put("week", unknown)
        .expect_refusal(422, "week.toml:2: there is no language");
}

#[test]
fn in_an_assignment_the_code_runs_as_written_until_the_teacher_accepts_repairs() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let function =
        "[function]\nname = 'total'\nreturns = 'int'\nparams = [{ name = 'n', type = 'int' }]";
    std::fs::remove_file(server.scene.path("problems/sum/tests/secret.toml")).unwrap();
    let scene = server.scene.file("problems/sum/problem.toml", function);
    scene.file(
        "problems/sum/tests/samples.toml",
        "case = [{ input.n = 4, expected = 24 }]",
    );
    server.restart();
    let course = Course::on(server);
    let lacks_import = "def total(n):\n    return math.factorial(n)\n";
    assert_eq!(course.submit(lacks_import)["result"]["verdict"], "AC");

    course.assign("week", "");
    when_rejudged(&course.server, &course.teacher, 1);
    let result = course.submit(lacks_import)["result"].take();
    assert!(
        result["verdict"] == "RE" && result.to_string().contains("import"),
        "{result}"
    );
    let tried = course.send("tries", lacks_import, json!({})).1;
    assert_eq!(tried["result"]["verdict"], "RE");
    assert_eq!(course.grade("week"), 0.0);

    course.assign("week", "repairs = 'accept'");
    when_rejudged(&course.server, &course.teacher, 2);
    assert_eq!(course.grade("week"), 1.0);
}

#[test]
fn a_file_that_is_not_utf_8_has_no_grade_until_its_encoding_is_named() {
    needs!("python");
    let course = Course::on(Server::start());
    course.assign("week", "");
    let ada = Visitor::signed_in(&course.server, &course.ada);
    let source = b"a, b = map(int, input().split())\nprint(a + b + ord('\xe4') - 228)\n";
    location(&ada.upload("/problems/sum", &[("action", "submit")], "a.py", source));
    let result = course.server.result(&course.ada, 1);
    assert!(
        result["message"]
            .as_str()
            .unwrap()
            .contains("line 2 of a.py is not UTF-8"),
        "{result}"
    );
    assert_eq!(course.grade("week"), Value::Null);

    course.assign("week", "encoding = 'windows-1252'");
    when_rejudged(&course.server, &course.teacher, 1);
    assert_eq!(course.grade("week"), 4.0);
}
