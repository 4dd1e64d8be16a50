use super::{assert_holds, assert_refused, read, succeeds};
use crate::support::Scene;

#[test]
fn a_new_problem_passes_check() {
    needs!("python");
    let scene = Scene::new();
    succeeds(&scene, &["new", "1-sum"]);
    succeeds(&scene, &["new", "Plain Sum", "--text"]);
    for name in ["1", "plain-sum"] {
        let checked = succeeds(&scene, &["check", name]);
        assert!(!(checked.stdout + &*checked.stderr).contains("warning"));
    }
}

#[test]
fn a_solution_becomes_the_reference_of_a_problem_that_passes_check() {
    needs!("cpp", "python");
    let scene = Scene::new();
    let function = "class Solution {\n  int at(vector<int>& a, int i) { return a[i]; }\npublic:\n  \
        long long pick(vector<int>& a, int k) { return at(a, k); }\n};";
    scene
        .file("pick.cpp", function)
        .file("echo.py", "def f(x: int): return x\nprint(f(input()))");
    for (name, file) in [("pick", "pick.cpp"), ("echo", "echo.py")] {
        succeeds(&scene, &["new", name, "--from", file]);
        succeeds(&scene, &["check", name]);
    }
    assert_eq!(read(&scene, "problems/pick/reference.cpp"), function);
    assert!(!read(&scene, "problems/echo/problem.toml").contains("[function]"));
}

fn signature_in(scene: &Scene, file: &str) -> String {
    succeeds(scene, &["new", file, "--from", file]);
    let folder = file.to_lowercase().replace('.', "-");
    let shown = succeeds(scene, &["show", &folder, "--json"]).json();
    shown["function"].as_str().unwrap().to_owned()
}

#[test]
fn the_signature_is_read_in_every_language() {
    let scene = Scene::new();
    for (file, source, wanted) in [
        (
            "a.c",
            "char** f(char** w, int wSize, char** g, int gSize, int* gColSize, char* s, int* returnSize) {}",
            "f(w: string[], g: char[][], s: string) -> string[]",
        ),
        (
            "b.c",
            "static long long f(const int a[], int n, int k) {}",
            "f(a: int[], k: int) -> long",
        ),
        (
            "a.cpp",
            "struct Solution { TreeNode *f(const std::vector<std::string> &w, ListNode* l) {} };",
            "f(w: string[], l: ListNode) -> TreeNode",
        ),
        (
            "a.java",
            "class Solution { public static List<List<Integer>> f(final int g[][], boolean b) {} }",
            "f(g: int[][], b: bool) -> list<list<int>>",
        ),
        (
            "a.py",
            "class Solution:\n  def f(self, t: 'TreeNode | None', x: list[float]) -> None: pass",
            "f(t: TreeNode, x: double[]) changes t",
        ),
        (
            "b.py",
            "def f(a):\n  \"\"\"\n  :type a: List[int]\n  :rtype: bool\n  \"\"\"",
            "f(a: int[]) -> bool",
        ),
        (
            "a.rs",
            "impl Solution { pub fn fill_up(a: &[i64], mut the_rest: &mut Vec<char>) {} }",
            "fillUp(a: long[], theRest: char[]) changes theRest",
        ),
        (
            "a.js",
            "/**\n * @param {character[][]} g\n * @return {number}\n */\nvar f = function(g) {};",
            "f(g: char[][]) -> int",
        ),
        (
            "a.ts",
            "const f = (l: Array<ListNode | null>): ListNode | null => { return null; };",
            "f(l: ListNode[]) -> ListNode",
        ),
        (
            "a.go",
            "package main\nfunc f(a, b []int, t *TreeNode) (ans int64) { return }",
            "f(a: int[], b: int[], t: TreeNode) -> long",
        ),
    ] {
        assert_eq!(
            signature_in(scene.file(file, source), file),
            wanted,
            "{source}"
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_and_leaves_nothing() {
    let scene = Scene::new();
    for (file, source, cause) in [
        (
            "a.py",
            "def f(a): pass",
            "the type of `a` in f is not written",
        ),
        (
            "a.cpp",
            "int f(map<int, int> m) {}",
            "`m` has the type `map<int, int>`",
        ),
        (
            "a.c",
            "int f(int a) {}\nint g(int a) {}",
            "any of f, g; choose one with --function",
        ),
        ("a.xyz", "?", "no language has the extension .xyz"),
        ("a.rs", "", "it is empty"),
    ] {
        assert_refused(
            scene.file(file, source),
            &["new", "x", "--from", file],
            cause,
        );
    }
    assert_refused(&scene, &["new", "../x"], "not a path");
    assert_refused(&scene, &["new", ".."], "no letter or digit");
    assert!(!scene.path("problems").exists());
    succeeds(&scene, &["new", "x", "--from", "a.c", "--function", "g"]);
    assert_refused(&scene, &["new", "x"], "already there");
    assert_holds(&read(&scene, "problems/x/problem.toml"), "name = \"g\"");
}
