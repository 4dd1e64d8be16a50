//! Many cases in one process.

use super::{agreed, found, summing};
use serde_json::json;

/// Each is wrong on the third call in a process, and where the second number is over 6.
const LEAKING: [(&str, &str, &str); 7] = [
    (
        "c",
        "leak.c",
        "int calls; long long f(int *a, int n) { long long s = 0; for (int i = 0; i < n; i++) s += a[i]; return s + (++calls == 3) + (n > 1 && a[1] > 6); }",
    ),
    (
        "cpp",
        "leak.cpp",
        "int calls; long long f(vector<int> &a) { return accumulate(a.begin(), a.end(), 0) + (++calls == 3) + (a.size() > 1 && a[1] > 6); }",
    ),
    (
        "go",
        "leak.go",
        "var calls int\nfunc f(a []int) (s int64) { for _, x := range a { s += int64(x) }; calls++; if calls == 3 || len(a) > 1 && a[1] > 6 { s++ }; return }",
    ),
    (
        "java",
        "Leak.java",
        "class Solution { static int calls; long f(int[] a) { return Arrays.stream(a).sum() + (++calls == 3 || a.length > 1 && a[1] > 6 ? 1 : 0); } }",
    ),
    (
        "javascript",
        "leak.js",
        "let calls = 0; function f(a) { return a.reduce((s, x) => s + x) + (++calls == 3) + (a[1] > 6); }",
    ),
    (
        "python",
        "leak.py",
        "import sys\ndef f(a):\n  sys.calls = getattr(sys, 'calls', 0) + 1\n  return sum(a) + (sys.calls == 3) + (a[1:] >= [7])",
    ),
    (
        "rust",
        "leak.rs",
        "static mut CALLS: i32 = 0; fn f(a: Vec<i32>) -> i64 { let leak = unsafe { CALLS += 1; CALLS == 3 }; a.iter().sum::<i32>() as i64 + (leak || a.get(1) > Some(&6)) as i64 }",
    ),
];

#[test]
#[ignore = "takes long"]
fn state_left_by_another_case_is_never_reported() {
    needs!("python");
    let scene = summing();
    for (language, name, source) in LEAKING {
        // Their runtimes start too slowly to be given each case alone here.
        let source = match language {
            "java" | "javascript" => source.replace("== 3", "== 0"),
            _ => source.to_owned(),
        };
        if crate::support::has(language) {
            let case = found(scene.file(name, source), &["p", name]);
            assert_eq!(case["input"], json!({ "a": [0, 7] }), "{language}");
        }
    }
}

#[test]
fn state_in_the_reference_does_not_blame_a_right_solution() {
    needs!("python");
    let scene = summing();
    let leaking = "import sys\ndef f(a):\n  sys.total = getattr(sys, 'total', 0) + sum(a)\n  return sys.total";
    scene
        .file("p/reference.py", leaking)
        .file("function.py", "def f(a): return sum(a)")
        .file(
            "program.py",
            "input()\nprint(sum(map(int, input().split())))",
        );
    assert!(agreed(&scene, &["p", "function.py"]) > 0);
    assert!(agreed(&scene, &["p", "program.py"]) > 0);
}

#[test]
fn a_batch_that_dies_of_its_length_is_no_failure() {
    needs!("python");
    let scene = summing();
    let source = "import sys\ndef f(a):\n  sys.calls = getattr(sys, 'calls', 0) + 1\n  assert sys.calls < 9\n  return sum(a)";
    assert!(agreed(scene.file("tired.py", source), &["p", "tired.py"]) > 9);
}
