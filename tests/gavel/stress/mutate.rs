use super::{assert_refused, summing};
use serde_json::{Value, json};

const POSITIVE_SUM: &str = "def f(a):
    total = 0
    for number in a:
        if number > 0:
            total += number
    return total
";

fn survivors(report: &Value) -> Vec<String> {
    let survivors = report["survivors"].as_array().unwrap().iter();
    let line = |it: &Value| {
        format!(
            "{} {} {} {}",
            it["line"], it["from"], it["to"], it["case"]["input"]
        )
    };
    survivors.map(line).collect()
}

#[test]
fn missing_cases_are_found_and_saved_and_the_rest_is_equivalent() {
    needs!("python");
    let scene = summing();
    scene
        .file("p/reference.py", POSITIVE_SUM)
        .file("p/tests/cases.toml", "[[case]]\ninput = { a = [5] }");
    let first = scene.run(&["mutate", "p", "--json", "--save", "--budget", "100ms"]);
    assert_eq!(first.code, Some(1), "{first:#?}");
    assert_eq!(
        (&first.json()["mutants"], &first.json()["killed"]),
        (&json!(7), &json!(4))
    );
    let equivalent = [r#"4 ">" ">=" null"#, r#"4 "0" "-1" null"#];
    let missed = r#"4 "0" "1" {"a":[1]}"#;
    assert_eq!(
        survivors(&first.json()),
        [equivalent[0], missed, equivalent[1]]
    );

    let second = scene.run(&["mutate", "p", "--budget", "100ms"]);
    assert_eq!(second.code, Some(0), "{second:#?}");
    assert!(
        second.stdout.contains("caught 5 of 7 mutants"),
        "{second:#?}"
    );
    assert_eq!(second.stdout.matches("Probably equivalent").count(), 2);
}

#[test]
fn mutants_that_do_not_build_are_not_counted() {
    needs!("c");
    let scene = summing();
    let manifest = super::SUM.replace("reference.py", "reference.c");
    // Two pointers cannot be added.
    let source = "long long f(int *a, int n) { int *end = &a[n]; return (end - a) * n; }";
    scene
        .problem(&manifest, "[[case]]\ninput = { a = [1, 2, 3] }")
        .file("p/reference.c", source);
    let report = scene.run(&["mutate", "p", "--json"]).json();
    let counts = ["mutants", "killed", "not_built"].map(|field| report[field].as_u64());
    assert_eq!(counts, [Some(1); 3], "{report}");
}

#[test]
fn a_reference_that_is_wrong_or_has_nothing_to_change_is_refused() {
    needs!("python");
    let scene = summing();
    assert_refused(&scene, &["mutate", "p"], "gives no mutant");
    scene.file("p/reference.py", POSITIVE_SUM).file(
        "p/tests/cases.toml",
        "[[case]]\ninput = { a = [5] }\nexpected = 6",
    );
    assert_refused(&scene, &["mutate", "p"], "disagrees with `expected`");
}
