//! What users wrote stays text on every page.

use super::visitor::*;
use crate::server::harness::{Account, Server};

const MARKUP: &str = "\"'></textarea></pre></title><xss onload=x>";

#[test]
fn names_sources_and_outputs_stay_text() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let file = |name: &str, text: String| server.scene.file(&format!("problems/a#b?/{name}"), text);
    file(
        "problem.toml",
        format!("format = 1\ntitle = '''{MARKUP}'''"),
    );
    file("statement.md", format!("{MARKUP}\n\n`{MARKUP}`"));
    let keys = ["name", "input", "expected", "hint"].map(|key| format!("{key} = '''{MARKUP}'''\n"));
    let case = keys.concat().replacen("</textarea></pre></title>", "", 1);
    file("tests/samples.toml", format!("[[case]]\n{case}"));
    server.restart();
    let problem = "/problems/a%23b%3F";
    let teacher = Visitor::signed_in(&server, &server.add_user("tea", "teacher"));

    let full_name = format!("={MARKUP}");
    let slips = teacher.post(
        "/teach/people",
        &[("name", "eve"), ("full_name", &full_name)],
    );
    assert_has(&slips.text, &["%27%3D%22"]);
    let eve = Account {
        name: "eve".to_owned(),
        password: between(&slips.text, "class=\"password\">", "<"),
        token: String::new(),
    };
    let eve = Visitor::signed_in(&server, &eve);
    let file = format!("format = 1\nproblems = ['a#b?']\n[students.eve]\nnote = '''{MARKUP}'''");
    let fields = [
        ("name", "week"),
        ("title", MARKUP),
        ("file", &file),
        ("scoreboard", "1"),
    ];
    with_status(teacher.post("/teach/assignments", &fields), 303);

    let loud = format!("import sys\ntext = '''{MARKUP}!\\x1b'''\nprint(text)\nsys.exit(text)");
    let mut pages = vec![
        slips.text,
        Visitor::guest(&server).sign_in(MARKUP, "x").text,
    ];
    for source in [MARKUP, &loud] {
        let submitted = eve.upload(
            problem,
            &solution("submit", ""),
            "<xss>.py",
            source.as_bytes(),
        );
        let path = location(&submitted);
        pages.extend([eve.settled(path), teacher.page(path)]);
    }
    for action in ["samples", "input"] {
        let fields = [
            &solution(action, &loud)[..],
            &[("input", MARKUP), ("live", "1")],
        ]
        .concat();
        pages.push(eve.settled(location(&eve.post(problem, &fields))));
    }
    let shared = [
        "/",
        problem,
        "/submissions",
        "/assignments/week",
        "/assignments/week/scoreboard",
    ];
    pages.extend(
        shared
            .iter()
            .flat_map(|path| [eve.page(path), teacher.page(path)]),
    );
    let teachers = [
        "/teach/people",
        "/teach/assignments/week/edit",
        "/teach/assignments/week/report",
    ];
    pages.extend(teachers.map(|path| teacher.page(path)));
    pages.push(teacher.get("/submissions?user=%22%3E%3Cxss%3E").text);
    pages.push(teacher.get("/submissions?verdict=%3Cxss%3E").text);
    for page in &pages {
        assert_has(page, &["xss"]);
        assert_lacks(page, &["<xss", "\x1b"]);
    }
    assert_has(&eve.page("/"), &[&format!("href=\"{problem}\"")]);
    let source = eve.get("/submissions/1/source");
    assert!(header_of(&source, "content-type").starts_with("text/plain"));
    assert!(header_of(&source, "content-disposition").starts_with("attachment"));
}
