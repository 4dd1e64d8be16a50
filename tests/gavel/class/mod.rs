//! What a teacher reads and what students are given: the class report, feedback and handouts.

mod feedback;
mod handout;
mod hidden;
mod mistakes;
mod names;
mod printing;
mod report;
mod standings;

use crate::support::Scene;

const MARKUP: &str = r#""><img src=x onerror=alert(1)>&amp;"#;

/// A problem that asks for `add(a, b)`.
const ADD: &str = "[function]\nname = 'add'\nreturns = 'int'
[[function.params]]\nname = 'a'\ntype = 'int'\n[[function.params]]\nname = 'b'\ntype = 'int'\n";

fn sum(name: &str, a: i32, b: i32) -> String {
    let sum = a + b;
    format!("[[case]]\nname = '{name}'\ninput = {{ a = {a}, b = {b} }}\nexpected = {sum}\n")
}

fn read(scene: &Scene, name: &str) -> String {
    std::fs::read_to_string(scene.path(name)).unwrap()
}

/// What a page says, with one space for all markup and white space between two words.
fn text_of(scene: &Scene, name: &str) -> String {
    let page = read(scene, name);
    let main = page.split("main>").nth(1).unwrap();
    let text = Vec::from_iter(main.split(['<', '>']).step_by(2)).join(" ");
    let text = html_escape::decode_html_entities(&text);
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Grades the folder `class` into `results`.
#[track_caller]
fn grade(scene: &Scene, assignment: &str, flags: &[&str]) {
    let outcome = scene.run(&[&["grade", assignment, "class", "--out", "results"], flags].concat());
    assert_eq!(outcome.code, Some(0), "{outcome:#?}");
}
