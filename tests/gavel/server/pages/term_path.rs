//! A whole term in Chromium, from an empty folder to its export.

use super::{
    browser::Browser,
    visitor::{Visitor, assert_has, assert_lacks, location, solution, with_status},
};
use crate::server::harness::{Account, RIGHT, Server, WRONG};
use gavel_model::SavedFile;
use gavel_problem::archive::write_zip;
use std::fs;

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    write_zip(&Vec::from_iter(
        files.iter().map(|(name, text)| SavedFile::new(name, *text)),
    ))
    .unwrap()
}

fn problem_zip(manifest: &str) -> Vec<u8> {
    let cases = "case = [{ input = '1 2', expected = '3' }, { input = '5 0', expected = '5' }]";
    zip_of(&[
        ("p/problem.toml", manifest),
        ("p/statement.md", "Add."),
        ("p/right.py", RIGHT),
        ("p/wrong.py", WRONG),
        ("p/tests/all.toml", cases),
    ])
}

fn attach(browser: &Browser, server: &Server, field: &str, name: &str, bytes: Vec<u8>) {
    browser.attach(field, &server.scene.file(name, bytes).path(name));
}

#[test]
#[ignore = "takes long"]
fn a_term_runs_from_an_empty_folder_to_its_export_without_a_shell() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    fs::remove_dir_all(server.scene.path("problems")).unwrap();
    server.restart();
    let Some(browser) = Browser::start(&server) else {
        return;
    };
    let teacher = &server.greeting["teacher"];
    let sign_in = |name: &str, password: &str| {
        browser.open("/");
        if browser.text(".bar").contains("Sign out") {
            browser.click("Sign out");
        }
        browser.sign_in(name, password);
    };
    let as_teacher = || {
        sign_in(
            teacher["name"].as_str().unwrap(),
            teacher["password"].as_str().unwrap(),
        )
    };
    as_teacher();
    let [ada, tia] = sets_up(&browser, &server);

    let visitor = Visitor::signed_in(&server, &ada);
    visitor.settled(location(
        &visitor.post("/problems/adding", &solution("submit", WRONG)),
    ));
    browser.click("Load work from");
    let download = zip_of(&[("chenbo_2_71_a.py", WRONG), ("youngcy_3_72_a.py", RIGHT)]);
    attach(
        &browser,
        &server,
        "#load [name=upload]",
        "submissions.zip",
        download,
    );
    browser.click("Load the work");
    browser.shows("h1", "2 submissions loaded");
    crate::server::harness::eventually("the results", || {
        browser.open("/assignments/w1");
        (!browser.text("#gradebook").contains("Being judged")).then_some(())
    });

    sign_in("tia", &tia.password);
    marks(&browser);
    assert_lacks(
        &["/assignments/w1", "/submissions/1"]
            .map(|it| visitor.page(it))
            .concat(),
        &["Poor names", "Wrong sign"],
    );

    as_teacher();
    browser.click("Week 1");
    browser.click("Release the marks");
    browser.click("Extend or adjust for Cy");
    browser.fill("adjust", "-5");
    browser.click("Save");
    browser.shows("#gradebook", "Cy Young 3 95");

    sign_in("1", &ada.password);
    browser.click("Week 1");
    browser.shows("#grade", "57 of 100");
    browser.shows("main", "Poor names");
    browser.click("Ask for a regrade");
    browser.fill("question", "Which names?");
    browser.click("Send");
    browser.shows("#regrades .notice", "Which names?");
    browser.click("1 comment");
    browser.shows(".listing", "Wrong sign");

    as_teacher();
    browser.click("Regrades");
    browser.fill("answer", "Both of them.");
    browser.click("Send the answer");
    browser.shows("main", "answered");
    browser.click("Grades");
    browser.click("Weights");
    browser.fill("late_days", "2");
    browser.click("Save the rules");
    browser.shows("#term", "Days left");
    let export = browser.ask("return fetch('/teach/term.csv').then(it => it.text())");
    assert_has(
        export.as_str().unwrap(),
        &[
            "1,Ada King,57,,57,2",
            "2,Bo Chen,57,,57,2",
            "3,Cy Young,95,,95,2",
        ],
    );

    browser.become_a_dark_phone();
    let for_staff = ["", "/mark/1", "/rubric", "/history", "/students/1", "/edit"].map(|it| {
        if it.is_empty() {
            "/assignments/w1".to_owned()
        } else {
            format!("/teach/assignments/w1{it}")
        }
    });
    let look_at = |path: &str| {
        browser.open(path);
        assert_lacks(&browser.text("main"), &[" --", "gavel serve"]);
    };
    for_staff
        .iter()
        .map(String::as_str)
        .chain(["/grades", "/teach/regrades", "/teach/person/1"])
        .for_each(look_at);
    sign_in("1", &ada.password);
    [
        "/grades",
        "/problems/adding",
        "/submissions/1",
        "/assignments/w1",
    ]
    .into_iter()
    .for_each(look_at);
    browser.shows("#regrades", "Both of them.");
    browser.check();
}

/// Gives a student's account and an assistant's, and ends on the gradebook.
fn sets_up(browser: &Browser, server: &Server) -> [Account; 2] {
    browser.click("Upload a problem");
    attach(
        browser,
        server,
        "[name=upload]",
        "adding.zip",
        problem_zip("title = 'Adding'\nreference = 'right.py'"),
    );
    browser.click("Check and add it");
    browser.click("Try it as a student");
    browser.paste(RIGHT);
    browser.click("Run the samples");
    browser.shows("#outcome", "passed");

    let handed_out = |name: &str| Account {
        name: name.to_owned(),
        password: browser.text(".password"),
        token: String::new(),
    };
    browser.click("People");
    browser.fill("roster", "id,name\n1,Ada King\n2,Bo Chen\n3,Cy Young");
    browser.click("Show what it will do");
    browser.shows("main", "New accounts 3");
    browser.click("Apply the roster");
    let ada = handed_out("1");
    browser.click("People");
    browser.fill("name", "tia");
    browser.choose("role", "ta");
    browser.click("Add the person");
    let tia = handed_out("tia");

    browser.click("Course");
    browser.click("New assignment");
    browser.choose("problem.0", "adding");
    for (name, value) in [
        ("title", "Week 1"),
        ("name", "w1"),
        ("points.0", "80"),
        ("component.0", "Style"),
        ("component_points.0", "20"),
        ("timezone", "Asia/Tokyo"),
    ] {
        browser.fill(name, value);
    }
    browser.set("due", "2999-01-15T23:59");
    browser.click("Save the assignment");
    browser.shows("#gradebook", "Grade / 100");
    browser.shows(".title", "23:59 JST");
    [ada, tia]
}

fn marks(browser: &Browser) {
    browser.click("Week 1");
    browser.click("Mark and comment");
    browser.shows("h1", "Ada King");
    browser.fill("item.0", "Poor names");
    browser.fill("deduction.0", "5");
    browser.click_on(".listing .line:nth-of-type(2)");
    browser.press("Wrong sign");
    browser.click_on("[name^=alike]");
    browser.press("j");
    browser.shows("h1", "Bo Chen");
    browser.shows(".comment", "Wrong sign");
    browser.press("1");
    browser.shows("output", "15");
    browser.press("j");
    browser.shows("h1", "Cy Young");
    browser.press("fj");
    browser.shows("#gradebook", "Bo Chen 2 55");
    browser.click("Rubric");
    browser.fill("deduction", "3");
    browser.click("Change");
    crate::server::harness::eventually("the change", || {
        (browser.value("version") == "2").then_some(())
    });
}

#[test]
fn a_faulty_upload_is_refused_with_its_cause_and_changes_nothing() {
    needs!("python");
    let server = Server::start();
    let teacher = Visitor::signed_in(&server, &server.add_user("tea", "teacher"));
    let upload = |zip: &[u8]| teacher.upload("/teach/problems", &[], "adding.zip", zip);
    with_status(
        upload(&problem_zip("title = 'Adding'\nreference = 'right.py'")),
        200,
    );
    let outside = server.scene.file("outside.py", RIGHT).path("outside.py");
    for (zip, cause) in [
        (b"no zip".to_vec(), "zip"),
        (zip_of(&[("notes.txt", "")]), "problem.toml"),
        (problem_zip("title = 'Other'\ntitel = 1"), "problem.toml:2"),
        (
            problem_zip("title = 'Other'\nreference = 'wrong.py'"),
            "reference",
        ),
        (
            problem_zip(&format!(
                "title = 'Other'\nreference = '{}'",
                outside.display()
            )),
            "outside",
        ),
    ] {
        assert_has(
            &crate::server::pages::visitor::between(
                &with_status(upload(&zip), 422),
                "id=\"trouble\"",
                "</p>",
            ),
            &[cause],
        );
        assert_has(&teacher.page("/problems/adding"), &["<h1>Adding"]);
    }

    teacher.assign("week", "sum", "manual = [{ name = 'Report', points = 5 }]");
    let load = |zip: &[u8]| teacher.upload("/teach/assignments/week/download", &[], "all.zip", zip);
    server.add_user("ada", "student");
    for zip in [b"no zip".to_vec(), zip_of(&[("stranger_9_1_a.py", RIGHT)])] {
        assert_has(&with_status(load(&zip), 422), &["Nothing was loaded"]);
    }
    assert_eq!(teacher.get("/submissions/1").status, 404);
    let zip = zip_of(&[
        ("ada/a.py", RIGHT),
        ("ada/report.pdf", "%PDF\0"),
        ("bo/report.pdf", "%PDF\0"),
    ]);
    server.add_user("bo", "student");
    assert_has(&with_status(load(&zip), 200), &["1 submission loaded"]);
    assert_has(
        &teacher.page("/teach/assignments/week/mark/ada"),
        &["/teach/documents/1", "report.pdf"],
    );
    assert_eq!(teacher.page("/teach/documents/1"), "%PDF\0");

    let row = "/teach/assignments/week/students/bo";
    assert_has(&teacher.page(row), &["Hold the grade"]);
    location(&teacher.post(row, &[("shown.hold", "it")]));
    assert_has(&with_status(load(&zip), 200), &["0 submissions loaded"]);
    assert_lacks(&teacher.page(row), &["Hold the grade"]);
}
