//! On paper, a page has every column, all that is folded and all that scrolls.

use super::{grade, read};
use crate::{
    judging::fixtures::{assert_says, text_case},
    reports::browser,
    server::{harness::Server, pages::visitor::Visitor},
    support::Scene,
};

const PROBLEMS: usize = 30;
const LONG_NAME: &str = "Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh-Cholmondeley";

fn problems() -> String {
    let names = Vec::from_iter((0..PROBLEMS).map(|number| format!("task{number}")));
    format!("format = 1\nproblems = {names:?}\n")
}

fn add_problems(scene: &Scene, folder: &str) {
    let long_line = format!("{}END-OF-LINE", "word ".repeat(80));
    let long_text = format!("{}END-OF-TEXT", "line\\n".repeat(60));
    let cases = text_case("short", "1", "1") + &*text_case("wide", &long_line, "2");
    let cases = format!("{cases}[[case]]\nname = 'tall'\ninput = \"{long_text}\"\nexpected = '3'");
    for number in 0..PROBLEMS {
        let manifest = format!("format = 1\ntitle = 'Exercise number {number}'");
        scene
            .file(&format!("{folder}task{number}/problem.toml"), manifest)
            .file(&format!("{folder}task{number}/tests/cases.toml"), &cases);
    }
}

#[test]
#[ignore = "takes long"]
fn the_class_report_feedback_and_a_judges_page_print_whole() {
    needs!("python");
    let scene = Scene::new();
    add_problems(&scene, "");
    let roster = String::from_iter((3..=40).map(|id| format!("{id},Student-{id}\n")));
    let terms = "roster = 'roster.csv'\nstudents.40 = { adjust = 7.25, note = 'LAST-COLUMN' }";
    scene
        .file(
            "roster.csv",
            format!("id,name\n1,{LONG_NAME}\n2,Bo\n{roster}"),
        )
        .file("a.toml", problems() + terms)
        .file("class/1/task0.py", "print('FOLDED-ANSWER')")
        .file("class/2/task0.py", "print('FOLDED-ANSWER')");
    grade(&scene, "a.toml", &[]);
    let Some(report) = browser::print(&scene, "results/index.html") else {
        return;
    };
    let wanted = ["Student-40", "+7.25", "LAST-COLUMN", "FOLDED-ANSWER"];
    assert_says(&report, &wanted);
    assert_eq!(report.matches(LONG_NAME).count(), 2, "{report}");

    let judged = ["task0", "class/1/task0.py", "class/2/task0.py"];
    scene.run(&[&["judge", "--html", "judged.html"], &judged[..]].concat());
    assert!(read(&scene, "judged.html").contains("<details"));
    for page in ["results/feedback/1.html", "judged.html"] {
        let paper = browser::print(&scene, page).unwrap();
        assert_says(&paper, &["END-OF-LINE", "END-OF-TEXT"]);
    }
}

#[test]
fn the_servers_gradebook_prints_whole() {
    let mut server = Server::stopped(&[]);
    add_problems(&server.scene, "problems/");
    server.restart();
    let teacher = server.add_user("tom", "teacher");
    server.add_user("ann", "student");
    let terms = problems() + "students.ann = { adjust = 7.25, note = 'LAST-COLUMN' }";
    let api = server.api(Some(&teacher));
    let body = serde_json::json!({ "file": terms });
    api.put("/api/v1/assignments/week", body).expect(200);

    // The saved page has its style sheet beside it, under the path that it names.
    let page = Visitor::signed_in(&server, &teacher)
        .get("/assignments/week")
        .text;
    let sheet = page.split('"').find(|it| it.ends_with("site.css")).unwrap();
    let saved = page.replace(sheet, "site.css");
    server
        .scene
        .file("site.css", api.get(sheet).text)
        .file("page.html", saved);
    if let Some(paper) = browser::print(&server.scene, "page.html") {
        let wanted = [
            "Exercisenumber29",
            "LAST-COLUMN",
            "ThegradebookexportofCanvas",
        ];
        assert_says(&paper, &wanted);
    }
}
