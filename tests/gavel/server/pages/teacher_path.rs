//! A teacher's whole path in Chromium.

use super::{
    browser::Browser,
    visitor::{Visitor, location, solution},
};
use crate::server::harness::{Account, Server, WRONG};

const ASSIGNMENT: &str = "format = 1\nproblems = [{ problem = 'sum', points = 40 }]";
/// With which the wrong solution passes both samples.
const OTHER_SAMPLES: &str = "[[case]]\nname = 'small'\ninput = '1 0'\nexpected = '1'\n\
    [[case]]\nname = 'zero'\ninput = '5 0'\nexpected = '5'";

#[test]
#[ignore = "takes long"]
fn a_teacher_enrols_assigns_rejudges_and_grades() {
    needs!("python");
    let server = Server::start();
    let Some(browser) = Browser::start(&server) else {
        return;
    };
    browser.open("/");
    browser.sign_in("tea", &server.add_user("tea", "teacher").password);

    browser.click("People");
    let roster = server
        .scene
        .file("roster.csv", "id,name\n1001,Zoë Lee\n1002,Bo Chen\n");
    browser.fill("upload", roster.path("roster.csv").to_str().unwrap());
    browser.click("Show what it will do");
    browser.click("Apply the roster");
    browser.shows("h1", "2 passwords to hand out");
    let first = browser.text(".password");
    let file = browser.ask("return decodeURIComponent(document.querySelector('[download]').href)");
    assert!(file.to_string().contains(&format!("1001,Zoë Lee,,{first}")));
    browser.click("People");
    browser.click("Reset password of 1001");
    browser.agree();
    browser.shows("h1", "1 password to hand out");
    let zoe = Account {
        name: "1001".to_owned(),
        password: browser.text(".password"),
        token: String::new(),
    };
    assert_eq!(Visitor::guest(&server).sign_in("1001", &first).status, 401);

    browser.click("Course");
    browser.click("New assignment");
    browser.click("Use a file instead");
    browser.shows("main", "Assignment file");
    browser.fill("title", "Week 1");
    browser.fill("name", "week");
    browser.click("Save");
    browser.shows("[role=alert]", "problem");
    browser.fill("file", ASSIGNMENT);
    browser.click("Save");
    browser.shows("main", "0 of 2 have handed something in");
    browser.click("Show it to students");
    browser.shows("main", "Hide it from students");

    let zoe = Visitor::signed_in(&server, &zoe);
    zoe.settled(location(
        &zoe.post("/problems/sum", &solution("submit", WRONG)),
    ));
    assert!(
        zoe.page("/assignments/week/scoreboard")
            .contains("<b>10</b>")
    );
    server
        .scene
        .file("problems/sum/tests/samples.toml", OTHER_SAMPLES);
    browser.click("Course");
    browser.click("Read the folder again");
    browser.shows("main", "The problems were read again");
    browser.click("Submissions");
    browser.choose("verdict", "WA");
    browser.click("Filter");
    browser.click("Rejudge all that match");
    browser.agree();
    browser.shows("#live", "Wrong answer 1 / 4 Wrong answer 2 / 4 Changed");
    browser.shows("#moved", "Zoë Lee Week 1 10 20");
    browser.click("#1");
    browser.shows("main", "2 judgings");

    browser.become_a_dark_phone();
    for (path, wanted) in [
        ("/", "Week 1"),
        ("/account", "API token"),
        ("/teach/people", "Bo Chen"),
        ("/teach/rejudges", "1 / 1"),
        ("/teach/queue", "python"),
        ("/teach/assignments/week/edit", "Delete"),
        ("/assignments/week/scoreboard", "1 Zoë Lee 20"),
        ("/assignments/week", "Zoë Lee 20 WA"),
    ] {
        browser.open(path);
        browser.shows("main", wanted);
    }
    browser.click("Class report");
    browser.shows("body", "Bo Chen");
    browser.open("/");
}
