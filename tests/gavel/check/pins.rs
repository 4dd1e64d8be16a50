use super::*;
use std::fs;

const PINS: &str = "problems/p/answers.toml";

fn recorded() -> Scene {
    let scene = sound("");
    expect(scene.run(&["check", "--record"]), 0, &["pinned 1 answer"]);
    scene
}

#[test]
fn a_change_in_the_reference_is_caught_until_it_is_recorded() {
    let scene = recorded();
    expect(scene.run(&["check", "--strict"]), 0, &[]);
    fs::remove_dir_all(scene.path("submissions")).unwrap();
    scene
        .file("problems/p/reference", TRIPLES)
        .file("mine", TRIPLES);
    for arguments in [&["check"][..], &["judge", "p", "mine"]] {
        expect(
            scene.run(arguments),
            2,
            &["answers.toml:6", "pinned answer on a/two", "--record"],
        );
    }
    expect(
        scene.run(&["check", "--record"]),
        0,
        &["the answer to a/two has changed"],
    );
    expect(scene.run(&["judge", "p", "mine"]), 0, &[]);
}

#[test]
fn a_pin_for_another_input_is_noticed_and_never_used() {
    let scene = recorded();
    scene.file("problems/p/tests/a.toml", CASES.replace("'2'", "'5'"));
    expect(
        scene.run(&["check"]),
        2,
        &["the input of a/two has changed"],
    );
    expect(scene.run(&["judge", "p"]), 0, &["the pin is not used"]);
    scene
        .file("problems/p/problem.toml", "reference = 'reference.rs'")
        .file("problems/p/reference.rs", "fn main() {}");
    expect(
        without("rust", &scene, &["judge", "p"]),
        3,
        &["the pin is not used"],
    );
}

#[test]
fn a_case_without_a_pin_and_a_pin_without_a_case_are_warned_of() {
    let scene = recorded();
    scene.file("problems/p/tests/a.toml", CASES.replace("two", "renamed"));
    expect(
        scene.run(&["check", "--strict"]),
        1,
        &["a/renamed has no answer", "a/two is gone"],
    );
}

#[test]
fn recording_mends_a_damaged_file_and_a_failing_reference_leaves_it_alone() {
    let scene = recorded();
    let whole = fs::read(scene.path(PINS)).unwrap();
    scene.file(PINS, "<<<<<<< HEAD\n");
    expect(scene.run(&["check"]), 2, &["answers.toml:1", "--record"]);
    expect(scene.run(&["check", "--record"]), 0, &[]);
    scene.file("problems/p/reference", "#!/bin/sh\nexit 1\n");
    expect(scene.run(&["check", "--record"]), 2, &[]);
    assert_eq!(fs::read(scene.path(PINS)).unwrap(), whole);
}

#[test]
fn any_answer_comes_back_as_it_was() {
    let exact = "[compare]\nmode = 'exact'".to_owned();
    let typed = |ty| {
        format!(
            "[function]\nname = 'f'\nreturns = '{ty}'\nparams = [{{ name = 'x', type = 'bool' }}]"
        )
    };
    for (manifest, printed) in [
        (exact.clone(), r#"a\r\n\177\033"\047\\ é"#),
        (exact, r"\377\000"),
        (typed("string"), r#""[\\"\047\\n""#),
        (typed("string[]"), r#"["it\047s",""]"#),
        (typed("TreeNode"), "[1,null,2]"),
        (typed("double"), "1e300"),
    ] {
        let scene = Scene::new();
        let input = if manifest.contains("function") {
            "{ x = true }"
        } else {
            "''"
        };
        scene
            .problem(
                &format!("reference = 'r'\n{manifest}"),
                &format!("[[case]]\nname = '\"é\\'\ninput = {input}"),
            )
            .file("p/r", format!("#!/bin/sh\nprintf '{printed}'\n"));
        expect(scene.run(&["check", "--record"]), 0, &["pinned 1 answer"]);
        expect(scene.run(&["check"]), 0, &[]);
    }
}

#[test]
#[ignore = "takes long"]
fn no_bundled_problem_needs_rustc_to_judge() {
    needs!("python");
    let scene = Scene::new();
    scene.file("guess.py", "print('?')\n");
    let listing = scene.run(&["list", "--json"]).json();
    let others = [
        "average-mark",
        "bank-account",
        "recent-files",
        "reverse-lines",
        "shopping-cart",
        "spare-network",
        "word-count",
    ];
    let mut in_rust = each(&listing["problems"], "name");
    in_rust.retain(|name| !others.contains(name));
    for name in in_rust {
        let outcome = without("rust", &scene, &["judge", name, "guess.py", "--json"]);
        let result = &outcome.submissions()[0];

        assert_eq!(result["verdict"], "WA", "{name}: {}", result["message"]);
        assert!(result["cases"][0]["reference_cpu_ms"].is_null());
        assert!(!outcome.stderr.contains("rustc"), "{name}: {outcome:#?}");
    }
    expect(
        without("rust", &scene, &["stress", "174", "guess.py"]),
        3,
        &["--brute"],
    );
    expect(
        without("rust", &scene, &["judge", "174", "guess.py"]),
        1,
        &["Rooms, [best route]"],
    );
    let right = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/submissions/174-dungeon-game/accepted/separate_cases.py"
    );
    expect(without("rust", &scene, &["judge", "174", right]), 0, &[]);
}

#[test]
fn pins_do_not_stand_in_for_a_generator() {
    let scene = recorded();
    scene
        .file("problems/p/gen.rs", "fn main() {}")
        .file(
            "problems/p/tests/b.toml",
            "[[case]]\ngenerate = { program = 'gen.rs' }",
        )
        .file("mine", DOUBLES);
    expect(
        without("rust", &scene, &["judge", "p", "mine"]),
        3,
        &["the generator could not be built"],
    );
    expect(
        without("rust", &scene, &["check"]),
        2,
        &["skipped:", "no solution was judged"],
    );
}
