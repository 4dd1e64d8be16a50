//! The example class gives what docs/grading.md shows.

use super::*;

#[test]
fn the_teachers_page_is_true() {
    needs!("python", "rust");
    let scene = Scene::new();
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/class");
    std::os::unix::fs::symlink(example, scene.path("class")).unwrap();
    let page = include_str!("../../../docs/grading.md");
    let (_, exchange) = page.split_once("$ gavel ").unwrap();
    let (command, rest) = exchange.split_once('\n').unwrap();
    let command = command.replace(
        "assignment.toml submissions",
        "class/assignment.toml class/submissions",
    );
    let outcome = scene.run(&Vec::from_iter(command.split(' ')));
    let (shown, _) = rest.split_once("```").unwrap();
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    for line in shown.lines() {
        let printed = [&outcome.stdout, &outcome.stderr];
        assert!(
            printed.iter().any(|it| it.contains(line)),
            "{line}\n{outcome:#?}"
        );
    }
}
