use super::*;

const GENERATED: &str = "[[case]]\ngenerate = { program = 'gen' }";

/// Any even number is right for a checker, and the reference prints 2.
fn stressed(checker: &str, solution: &str) -> crate::support::Outcome {
    let scene = Scene::new();
    scene
        .problem(
            "reference = 'reference'\ncompare.checker = 'judge'",
            GENERATED,
        )
        .file("p/judge", script(checker))
        .file("p/gen", script("echo $1"))
        .file("p/reference", script("echo 2"))
        .file("s", script(solution));
    scene.run(&["stress", "p", "s", "--budget=300ms", "--json"])
}

#[test]
fn stress_asks_the_checker() {
    let even = "read got; exit $((42 + got % 2))";
    let agreed = stressed(even, "echo 4");
    assert!(
        agreed.code == Some(0) && agreed.json()["case"].is_null(),
        "{agreed:?}"
    );
    assert_eq!(stressed(even, "echo 3").json()["case"]["verdict"], "WA");

    let share = stressed("cat > $3score_multiplier.txt; exit 42", "echo 0.5");
    assert_eq!(share.json()["case"]["credit"]["share"], 0.5);
    let points = stressed("cat > $3score.txt; exit 42", "echo 1");
    assert_eq!(points.code, Some(2));
    assert!(
        points.json()["error"]
            .as_str()
            .unwrap()
            .contains("gives points")
    );
}

#[test]
fn run_shows_a_dialogue_and_show_keeps_the_secret() {
    let interactor = "echo ask; read got; [ $got = $(cat $1) ] && exit 42; exit 43";
    let scene = scene(
        "interactor",
        "",
        interactor,
        "[[case]]\ninput = 'swordfish'",
    );
    scene.file("s", script("read line; echo trout"));
    let outcome = scene.run(&["run", "p", "s", "--input", "trout"]);
    assert!(
        outcome.stdout.contains("AC") && outcome.stdout.contains("> trout"),
        "{outcome:?}"
    );
    assert_eq!(
        scene.run(&["run", "p", "s", "--input", "pike"]).code,
        Some(1)
    );
    let shown = scene.run(&["show", "p"]).stdout;
    assert!(
        shown.contains("interactor") && !shown.contains("swordfish"),
        "{shown}"
    );
}

#[test]
fn an_interactive_starter_does_not_wait_for_the_end_of_its_input() {
    needs!("python");
    let scene = scene(
        "interactor",
        "",
        "echo ask; read got; exit 43",
        "[[case]]\ninput = ''",
    );
    scene.run(&["start", "p", "--lang=python"]);
    assert_eq!(verdicts(&scene.judge(&["p", "p.py"])), ["WA"]);
}
