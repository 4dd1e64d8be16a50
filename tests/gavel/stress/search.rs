use super::{SUM, agreed, assert_refused, found, known, summing};
use crate::support::Scene;
use serde_json::json;

#[test]
#[ignore = "takes long"]
fn each_usual_mistake_in_the_dungeon_game_shrinks_to_a_few_rooms() {
    needs!("python", "rust");
    let scene = Scene::new();
    for (mistake, most_rooms) in [
        ("best_path_sum", 12),
        ("border_of_zeros", 12),
        ("forward_both", 30),
        ("forward_least_need", 16),
        ("forward_most_health", 16),
        ("greedy", 12),
        ("last_column_zero", 12),
        ("low_ceiling", 12),
        ("need_not_raised", 12),
        ("potions_ignored", 12),
        ("stops_at_last_row", 12),
        ("wrong_sign", 12),
    ] {
        let file = known(&format!("174-dungeon-game/wrong_answer/{mistake}.py"));
        let case = found(&scene, &["174", &file]);
        let rows = case["input"]["dungeon"].as_array().unwrap();
        let rooms = rows.len() * rows[0].as_array().unwrap().len();
        assert!(rooms <= most_rooms, "{mistake}: {case}");
        assert_eq!(case["verdict"], "WA");
        assert_ne!(case["expected"], case["actual"]);
        assert!(case["explanation"].as_str().unwrap().contains("best route"));
    }
}

#[test]
fn a_seed_gives_one_case_however_many_jobs_there_are() {
    needs!("python");
    let scene = summing();
    scene.file(
        "rare.py",
        "def f(a): return sum(a) + (len(a) > 5 and sum(a) % 97 == 41)",
    );
    let search = |jobs| {
        let flags = ["--json", "--seed", "7", "--budget", "2m", "--jobs", jobs];
        let report = scene.run(&[&["stress", "p", "rare.py"], &flags[..]].concat());
        let report = report.json();
        assert_eq!(
            (&report["seed"], &report["case"]["verdict"]),
            (&json!(7), &json!("WA"))
        );
        (report["tried"].clone(), report["case"]["input"].clone())
    };
    assert_eq!(search("1"), search("4"));
}

#[test]
fn a_right_solution_is_told_how_many_cases_agreed() {
    needs!("python");
    let outcome = summing().run(&["stress", "p", "p/reference.py", "--budget", "100ms"]);
    assert_eq!(outcome.code, Some(0), "{outcome:#?}");
    assert!(outcome.stdout.contains("cases agreed with the reference"));
    assert!(outcome.stdout.contains("--seed "));
}

#[test]
fn a_crash_shrinks_to_the_same_crash() {
    needs!("python");
    let scene = summing();
    let source =
        "def f(a):\n  if len(a) > 3 and max(a) > 7: raise KeyError(len(a))\n  return sum(a)";
    let case = found(scene.file("crash.py", source), &["p", "crash.py"]);
    assert_eq!(case["verdict"], "RE");
    let mut numbers: Vec<i64> = serde_json::from_value(case["input"]["a"].clone()).unwrap();
    numbers.sort();
    assert_eq!(numbers, [0, 0, 0, 8]);
    assert!(case["message"].as_str().unwrap().contains("KeyError: 4"));
}

#[test]
#[ignore = "takes long"]
fn an_endless_loop_shrinks_too() {
    needs!("python");
    let scene = summing();
    scene.problem(
        &format!("{SUM}\n[limits]\ntime = '500ms'"),
        "[[case]]\ninput = { a = [1] }",
    );
    scene.file(
        "loop.py",
        "def f(a):\n  while len(a) > 2: pass\n  return sum(a)",
    );
    let case = found(&scene, &["p", "loop.py"]);
    assert_eq!(
        (&case["verdict"], &case["input"]),
        (&json!("TLE"), &json!({ "a": [0, 0, 0] }))
    );
}

#[test]
#[ignore = "takes long"]
fn every_type_is_drawn_and_shrunk_within_its_constraints() {
    needs!("python");
    let scene = Scene::new();
    let nodes = "def n(t): return 1 + n(t.left) + n(t.right) if t else 0";
    for (param, example, is_wrong, smallest) in [
        ("'int', range = [5, 900]", "5", "x >= 77", json!(77)),
        (
            "'long', range = [-9223372036854775808, 9223372036854775807]",
            "0",
            "x < -2**40",
            json!(-(1_i64 << 40) - 1),
        ),
        ("'double', range = [-9.5, 9.5]", "0", "x > 0.5", json!(1.0)),
        ("'bool[]'", "[true]", "sum(x) > 1", json!([true, true])),
        ("'char', alphabet = 'xyz'", "'x'", "x == 'z'", json!("z")),
        (
            "'string', alphabet = 'abé'",
            "'a'",
            "'éb' in x",
            json!("éb"),
        ),
        (
            "'string[]', distinct = true, alphabet = 'ab'",
            "['a']",
            "'bab' in x",
            json!(["bab"]),
        ),
        (
            "'int[]', sorted = true, distinct = true, range = [0, 99]",
            "[0]",
            "len(x) > 2",
            json!([0, 1, 2]),
        ),
        (
            "'int[][]', size = [[2, 9], [1, 9]]",
            "[[0], [0]]",
            "len(x[0]) > 2",
            json!([[0, 0, 0], [0, 0, 0]]),
        ),
        (
            "'int[][]', jagged = true",
            "[[0]]",
            "len(x[0]) > len(x[-1])",
            json!([[0, 0], [0]]),
        ),
        (
            "'ListNode'",
            "[0]",
            "x and x.next and x.next.val > 3",
            json!([0, 4]),
        ),
        (
            "'TreeNode'",
            "[0]",
            "x and x.right and n(x.right.left)",
            json!([0, null, 0, 0]),
        ),
    ] {
        let manifest = format!(
            "reference = 'reference.py'\n[function]\nname = 'f'\nreturns = 'bool'\n\
             params = [{{ name = 'x', type = {param} }}]"
        );
        scene
            .problem(&manifest, &format!("[[case]]\ninput = {{ x = {example} }}"))
            .file("p/reference.py", "def f(x): return False")
            .file(
                "wrong.py",
                format!("{nodes}\ndef f(x): return bool({is_wrong})"),
            );
        assert_eq!(
            found(&scene, &["p", "wrong.py"])["input"]["x"],
            smallest,
            "{param}"
        );
    }
}

#[test]
#[ignore = "takes long"]
fn inputs_that_the_reference_fails_on_are_dropped() {
    needs!("python");
    let scene = summing();
    scene
        .file(
            "p/reference.py",
            "def f(a):\n  assert a[0] != 0\n  return sum(a)",
        )
        .file("other.py", "def f(a): return sum(a) if a[0] else 999")
        .file("wrong.py", "def f(a): return sum(a) + (len(a) > 1)");
    assert!(agreed(&scene, &["p", "other.py"]) > 0);
    let case = found(&scene, &["p", "wrong.py"]);
    assert_eq!(case["input"]["a"][0].as_i64().unwrap().abs(), 1);
    scene.file("p/reference.py", "def f(a): raise ValueError");
    let search = ["stress", "p", "other.py", "--budget", "1ms"];
    assert_refused(&scene, &search, "nothing was compared");
}

#[test]
fn a_validator_keeps_a_triangle_a_triangle() {
    needs!("python", "c");
    let scene = Scene::new();
    let manifest = "reference = 'r.py'\nvalidator = 'v.c'\n[function]\nname = 'f'\nreturns = 'bool'\n\
        params = [{ name = 'triangle', type = 'int[][]', size = [[1, 4], [1, 4]], jagged = true }]";
    // Row n of the JSON has n - 1 commas.
    let validator = "#include <stdio.h>\nint main() { int depth = 0, row = 0, commas = 0; \
        for (int c; (c = getchar()) > 0;) { depth += c == '['; commas += c == ',' && depth == 2; \
        if (c == ']' && depth-- == 2) { if (commas != row++) return 1; commas = 0; } } }";
    scene
        .problem(manifest, "[[case]]\ninput = { triangle = [[1]] }")
        .file("p/v.c", validator)
        .file("p/r.py", "def f(t): return False")
        .file("rows.py", "def f(t): return len(t) > 2");
    let case = found(&scene, &["p", "rows.py"]);
    let rows = case["input"]["triangle"].as_array().unwrap().iter();
    let lengths: Vec<_> = rows.map(|row| row.as_array().unwrap().len()).collect();
    assert_eq!(lengths, [1, 2, 3]);
}

#[test]
fn plain_text_keeps_the_smallest_failure_from_the_generator() {
    needs!("c");
    let scene = Scene::new();
    let counting = |extra| {
        format!(
            "#include <stdio.h>\nint main() {{ int n = 0; while (getchar() == 'x') n++; \
             printf(\"%d\", n + {extra}); }}"
        )
    };
    let generator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) { \
        for (int n = atoi(v[2]) % atoi(v[1]); n > 0; n--) putchar('x'); }";
    scene
        .problem(
            "reference = 'r.c'",
            "[[case]]\ngenerate = { program = 'g.c', args = ['60'], seed = 50 }",
        )
        .file("p/g.c", generator)
        .file("p/r.c", counting("0"))
        .file("wrong.c", counting("(n > 4)"));
    let case = found(&scene, &["p", "wrong.c"]);
    assert_eq!(
        (&case["input"], &case["actual"]),
        (&json!("xxxxx"), &json!("6"))
    );
}

#[test]
fn what_cannot_be_stressed_is_refused_with_the_cause() {
    needs!("python");
    let scene = summing();
    scene.file("broken.py", "def f(a): return (");
    assert_refused(
        &scene,
        &["stress", "p", "broken.py"],
        "broken.py does not compile",
    );
    assert_refused(&scene, &["stress", "p", "gone.py"], "no such file");
    assert_refused(
        &scene,
        &["stress", "p", "gone.py", "--budget", "10"],
        "with its unit",
    );
    let case = "[[case]]\ninput = ''\nexpected = ''";
    scene
        .problem("reference = 'reference.py'", case)
        .file("p/reference.py", "print()");
    assert_refused(
        &scene,
        &["stress", "p", "p/reference.py"],
        "no new input can be made",
    );
    scene.problem("", case);
    assert_refused(
        &scene,
        &["stress", "p", "p/reference.py"],
        "has no `reference`",
    );
}

#[test]
fn a_reference_that_hangs_on_many_inputs_is_not_waited_for_on_each() {
    needs!("python");
    let scene = summing();
    scene
        .problem(
            &format!("{}\n[limits]\ntime = '200ms'", super::SUM),
            "[[case]]\ninput = { a = [1] }",
        )
        .file(
            "p/reference.py",
            "def f(a):\n    while a[0] < -50: pass\n    return sum(a)",
        )
        .file("right.py", "def f(a): return sum(a)");
    let outcome = scene.run(&[
        "stress", "p", "right.py", "--json", "--seed", "1", "--budget", "1ms", "--jobs", "1",
    ]);
    let report = outcome.json();
    // Three in four inputs are valid, but the round ends at the second time-out.
    assert!(
        report["dropped"].as_u64() > report["tried"].as_u64(),
        "{outcome:#?}"
    );
    assert!(
        report["case"].is_null() && report["tried"].as_u64() > Some(0),
        "{outcome:#?}"
    );
}
