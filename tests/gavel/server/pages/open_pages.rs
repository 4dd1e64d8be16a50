//! Pages that stay open in Chromium while things change around them.

use super::browser::Browser;
use crate::server::{
    counting::Course,
    harness::{RIGHT, Server, WRONG, eventually},
};
use jiff::Timestamp;

fn at_the_problem(course: &Course) -> Option<Browser> {
    let browser = Browser::start(&course.server)?;
    browser.open("/problems/sum");
    browser.sign_in("ada", &course.ada.password);
    browser.shows("h1", "Sum");
    Some(browser)
}

#[test]
#[ignore = "takes long"]
fn a_page_that_stays_open_across_the_deadline_says_so_and_the_grade_stays() {
    needs!("python");
    let course = Course::on(Server::start());
    let terms = |due: &str| format!("due = {due}\nlate.percent_per_day = 10");
    course.assign("week", &terms("2999-01-01T00:00:00Z"));
    let Some(browser) = at_the_problem(&course) else {
        return;
    };
    browser.paste(RIGHT);
    browser.ask(
        "const button = document.querySelector('[value=submit]'); button.click(); button.click()",
    );
    browser.shows("#outcome", "counts for week. It earns 4 of 4 points");

    let due = Timestamp::now();
    course.assign("week", &terms(&format!("{due:.0}")));
    eventually("the deadline", || {
        (Timestamp::now().as_second() > due.as_second()).then_some(())
    });
    browser.paste(WRONG);
    browser.click("Submit");
    browser.shows(
        "#outcome",
        "It would earn 0.9 of 4 points. Submission 1 counts, with 4.",
    );
    browser.shows(
        "#outcome .credit",
        "does not count for week. It is 1 day late",
    );
    browser.shows("#history", "#2");
    assert_eq!(course.grade("week"), 4.0);
    browser.check();
}

#[test]
fn a_link_to_a_draft_outlives_further_saves() {
    needs!("python");
    let course = Course::on(Server::with(&["--workers=0"]));
    let ada = super::visitor::Visitor::signed_in(&course.server, &course.ada);
    let save = |source: &str, continues: &str| {
        let form = [
            ("language", "python"),
            ("source", source),
            ("continues", continues),
        ];
        super::visitor::with_status(ada.post("/problems/sum/draft", &form), 200)
    };
    let id = save("first = 1", "");
    assert_eq!(save("first = 12", &id), id);
    // Once another page has saved the same text, the first may no longer replace it.
    save("first = 12", "");
    assert_ne!(save("first = 123", &id), id);
    let page = ada.page(&format!("/problems/sum?draft={id}"));
    assert!(page.contains("first = 12</textarea>"), "{page}");
}

#[test]
#[ignore = "takes long"]
fn no_draft_is_lost_and_none_hides_a_newer_submission() {
    needs!("python");
    let course = Course::on(Server::start());
    let Some(browser) = at_the_problem(&course) else {
        return;
    };
    let type_in = |text: &str| {
        browser.paste(text);
        browser.shows("#saved", "Draft saved");
    };
    type_in("first = 1");
    course.submit(WRONG);
    browser.reload();
    assert_eq!(browser.value("source"), WRONG);

    let first_tab = browser.open_in_a_new_tab("/problems/sum?from=1");
    type_in("other_tab = 2");
    browser.switch_to(first_tab);
    type_in("this_tab = 3");
    let file = course.server.scene.file("mine.py", "opened_file = 4");
    browser.fill("upload", file.path("mine.py").to_str().unwrap());
    eventually("the file", || {
        (browser.value("source") == "opened_file = 4").then_some(())
    });
    browser.click("Sign out");
    browser.shows("h1", "Sign in");
    assert_eq!(browser.ask("return localStorage.length"), 0);

    browser.open("/problems/sum");
    browser.sign_in("ada", &course.ada.password);
    assert_eq!(browser.value("source"), "opened_file = 4");
    let links = browser.ask(
        "return [...document.querySelectorAll('#drafts a')].map(it => it.pathname + it.search)",
    );
    let texts = Vec::from_iter(links.as_array().unwrap().iter().map(|link| {
        browser.open(link.as_str().unwrap());
        browser.value("source")
    }));
    for text in ["first = 1", "other_tab = 2", "this_tab = 3"] {
        assert!(texts.iter().any(|it| it == text), "{texts:?}");
    }

    // What is typed after the session has ended waits in the browser.
    let api = course.server.api(Some(&course.teacher));
    let reset = api
        .post("/api/v1/users/ada/reset", serde_json::json!({}))
        .expect(200);
    browser.paste("signed_out = 5");
    browser.shows("#saved", "Draft not saved");
    browser.reload();
    browser.sign_in("ada", reset["password"].as_str().unwrap());
    eventually("the draft", || {
        (browser.value("source") == "signed_out = 5").then_some(())
    });
}
