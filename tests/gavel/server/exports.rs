//! The server's files for a spreadsheet and for an LMS.

use super::{
    course::set,
    harness::{Account, Reply, Server, WRONG},
};
use calamine::{Data, Reader, Xlsx};
use reqwest::Method;

/// Canvas's column is called `Sums (7)`, and has `grade` for Ada.
fn export(server: &Server, teacher: &Account, query: &str, grade: &str) -> Reply {
    let sheet = format!(
        "Student,ID,SIS User ID,SIS Login ID,Section,Sums (7)\nPoints Possible,,,,,4\n\
         Ada,1,,ada,A,{grade}\nEve,2,,eve,A,\n\"Student, Test\",9,,abc,A,\n"
    );
    let (api, path) = (server.api(Some(teacher)), "/api/v1/assignments/week/export");
    Reply::to(
        api.request(Method::POST, &format!("{path}{query}"))
            .body(sheet),
    )
}

#[test]
fn missing_work_is_exported_as_zero_only_after_a_deadline() {
    let server = Server::with(&["--workers=0"]);
    server.add_user("ada", "student");
    let teacher = server.add_user("tom", "teacher");
    let exported = |terms: &str| {
        set(&server, &teacher, &format!("problems = ['sum']\n{terms}")).expect(200);
        export(&server, &teacher, "?column=7", "").expect(200)
    };
    let has_zero = |reply: &serde_json::Value| reply["csv"].to_string().contains("ada,A,0");
    let endless = exported("");
    assert!(!has_zero(&endless) && endless["warnings"].to_string().contains("`due`"));
    assert!(has_zero(&exported("due = 2001-01-01T00:00:00Z")));
}

#[test]
fn the_server_replaces_only_the_grades_that_it_exported_for_this_assignment() {
    needs!("python");
    let mut server = Server::start();
    let (ada, teacher) = (
        server.add_user("ada", "student"),
        server.add_user("tom", "teacher"),
    );
    set(&server, &teacher, "problems = ['sum']").expect(200);
    server.result(&ada, server.submit(&ada, WRONG));
    export(&server, &teacher, "", "").expect_refusal(422, "`Sums (7)`");
    let rows = |server: &Server, grade: &str| {
        let reply = export(server, &teacher, "?column=7", grade).expect(200);
        let warnings = reply["warnings"].to_string();
        assert!(warnings.contains("its own late policy") && !warnings.contains("Test"));
        Vec::from_iter(reply["csv"].as_str().unwrap().lines().skip(2)).join(" ")
    };
    assert_eq!(rows(&server, ""), "Ada,1,,ada,A,1");

    server.restart();
    let adjusted = "problems = ['sum']\nstudents.ada.adjust = 1";
    set(&server, &teacher, adjusted).expect(200);
    assert_eq!(rows(&server, "3.00"), "");
    assert_eq!(rows(&server, "1.00"), "Ada,1,,ada,A,2");

    let api = server.api(Some(&teacher));
    let request = api.request(Method::GET, "/api/v1/assignments/week/grades.xlsx");
    let bytes = request.send().unwrap().bytes().unwrap();
    let mut workbook = Xlsx::new(std::io::Cursor::new(bytes)).unwrap();
    let sheet = workbook.worksheet_range("Grades").unwrap();
    assert_eq!(sheet[(1, 0)], Data::String("ada".to_owned()));
    assert_eq!(sheet[(1, 7)], Data::Float(2.0));

    assert_eq!(api.delete("/api/v1/assignments/week").status, 204);
    set(
        &server,
        &teacher,
        "problems = ['sum']\nstudents.ada.score = 4",
    )
    .expect(200);
    assert_eq!(rows(&server, "2.00"), "");
}
