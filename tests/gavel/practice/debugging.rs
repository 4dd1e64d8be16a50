use super::{assert_holds, first_failure};
use crate::support::{Scene, assert_verdict, skip};

const FUNCTION: &str =
    "[function]\nname = 'last'\nreturns = 'int'\nparams = [{ name = 'a', type = 'int[]' }]";
const CASE: &str = "[[case]]\ninput.a = [1, 2, 3]\nexpected = 3";
const PAST_AN_ARRAY: &str =
    "int last(int* a, int aSize) {\n  int n = aSize;\n  return a[n] + 3;\n}\n";

#[track_caller]
fn assert_named(scene: &Scene, file: &str, level: &str, cause: &str) {
    let report = scene.judge(&["p", file, "--debug", "--sandbox", level]);
    assert_verdict(&report[0], "RE");
    assert_holds(
        first_failure(&report[0])["message"].as_str().unwrap(),
        cause,
    );
}

#[test]
#[ignore = "takes long"]
fn an_index_out_of_range_names_its_line_at_both_levels() {
    needs!("c", "cpp");
    let scene = Scene::new();
    let within_capacity = "int last(vector<int>& a) {\n  a.pop_back();\n\n  return a[2];\n}\n";
    scene
        .problem(FUNCTION, CASE)
        .file("my.c", PAST_AN_ARRAY)
        .file("my.cpp", within_capacity);
    for level in ["namespaces", "landlock"] {
        if scene.run(&["judge", "p", "my.c", "--sandbox", level]).code == Some(3) {
            skip(&format!("this machine has no {level}"));
            continue;
        }
        assert_named(&scene, "my.c", level, "my.c:3: an index is out of range");
        assert_named(
            &scene,
            "my.cpp",
            level,
            "my.cpp:4: an index is out of range",
        );
    }
}

#[test]
fn an_overflow_in_a_program_names_its_line() {
    needs!("c");
    let scene = Scene::new();
    let program =
        "int main() {\n  int n; scanf(\"%d\", &n);\n  printf(\"%d\", n * 1000000000);\n}\n";
    scene.problem(FUNCTION, CASE).file("my.c", program);
    assert_named(
        &scene,
        "my.c",
        "auto",
        "my.c:3: a number is too large for its type",
    );
}

#[test]
fn what_fits_the_memory_still_does_and_a_leak_is_no_fault() {
    needs!("c");
    let scene = Scene::new();
    let hungry = "int last(int* a, int n) {\n  for (int i = 0; i < 800000; i++) *(volatile char*)malloc(24) = 1;\n  return a[n - 1];\n}\n";
    scene
        .problem(
            &format!("limits = {{ memory = '32 MiB', time = '5s' }}\n{FUNCTION}"),
            CASE,
        )
        .file("my.c", hungry);
    assert_verdict(&scene.judge(&["p", "my.c"])[0], "AC");
    let debugged = &scene.judge(&["p", "my.c", "--debug"])[0];
    assert_verdict(debugged, "AC");
    assert_eq!(debugged["time_limit_ms"], 50_000.0);
}

#[test]
fn neither_the_reference_nor_a_later_plain_run_is_sanitized() {
    needs!("c");
    let scene = Scene::new();
    scene
        .problem(&format!("reference = 'sloppy.c'\n{FUNCTION}"), CASE)
        .file("p/sloppy.c", PAST_AN_ARRAY);
    assert_eq!(
        scene.run(&["judge", "p", "p/sloppy.c", "--debug"]).code,
        Some(1)
    );
    assert_eq!(scene.run(&["judge", "p", "p/sloppy.c"]).code, Some(0));
}
