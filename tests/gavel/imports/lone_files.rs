use super::assert_says;
use crate::support::{Scene, assert_verdict, verdicts};

const DOUBLES: &str = "print(2 * int(input()))";

#[test]
fn the_cases_beside_a_file_are_found_in_each_usual_layout() {
    needs!("python");
    for [input, answer] in [
        ["in1.txt", "out1.txt"],
        ["in1.txt", "ans1.txt"],
        ["1.in", "1.out"],
        ["1.in", "1.ans"],
        ["test/sample-1.in", "test/sample-1.out"],
        ["input.txt", "output.txt"],
        ["a1.in", "a1.out"],
        ["a/01.in", "a/01.out"],
    ] {
        let scene = Scene::new();
        // Those of another solution must not be taken.
        scene
            .file("w/b1.in", "1")
            .file("w/b1.out", "9")
            .file("w/a.py", DOUBLES);
        scene
            .file(&format!("w/{input}"), "21\r\n")
            .file(&format!("w/{answer}"), "\u{feff}42\r\n");
        assert_eq!(verdicts(&scene.judge(&["w/a.py"])[0]), "AC", "{input}");
    }
}

#[test]
fn every_pair_counts_wherever_it_lies_and_an_input_alone_is_named() {
    needs!("python");
    let scene = Scene::new();
    scene.file("a.py", DOUBLES).file("3.in", "1");
    for (name, answer) in [("a1", "2"), ("1", "2"), ("tests/1", "3")] {
        scene
            .file(&format!("{name}.in"), "1")
            .file(&format!("{name}.out"), answer);
    }
    assert_eq!(verdicts(&scene.judge(&["a.py"])[0]), "AC AC WA");
    assert_says(&scene.run(&["judge", "a.py"]), 1, &["3.in has no answer"]);
}

#[test]
fn an_answer_file_beats_the_last_output_and_cph_beats_both() {
    needs!("python");
    let scene = Scene::new();
    scene
        .file("a.py", DOUBLES)
        .file("1.in", "2")
        .file("1.out", "4")
        .file("1.ans", "5");
    assert_verdict(&scene.judge(&["a.py"])[0], "WA");
    scene.file(".cph/.a.py_0f3a.prob", r#"{"name":"Local: a","url":"/w/a.py","tests":[{"id":1,"input":"3","output":"6"}],"interactive":false,"memoryLimit":1024,"timeLimit":3000,"local":true}"#);
    assert_verdict(&scene.judge(&["a.py"])[0], "AC");
    assert_says(&scene.run(&["import", ".cph"]), 0, &["problems/local-a"]);
}

#[test]
fn a_file_is_judged_on_the_problem_that_its_name_gives() {
    needs!("python");
    let scene = Scene::new();
    assert_says(
        &scene.run(&["start", "120", "--lang", "python"]),
        0,
        &["120-triangle.py"],
    );
    assert_says(&scene.run(&["start", "139"]), 0, &["139-word-break.py"]);
    assert_says(
        &scene.run(&["judge", "120-triangle.py", "--case", "samples"]),
        1,
        &["Triangle: 120-triangle.py"],
    );
    assert_says(
        &scene.file("x.py", DOUBLES).run(&["judge", "x.py"]),
        2,
        &["no cases lie beside it"],
    );
}

#[test]
fn a_folder_of_leetgo_is_judged_and_imported() {
    needs!("python");
    let scene = Scene::new();
    scene.file("9001.crates/question.md", "# [9001. Crates][link] (Easy)\n\nAdd them.\n\n**Constraints:**\n\n- `1 <= nums.length <= 10⁴`\n- `0 <= nums[i] <= 9`\n");
    scene.file(
        "9001.crates/testcases.txt",
        "input:\n[1,2]\noutput:\n3\n\ninput:\n[7]\noutput:\n\n",
    );
    scene.file("9001.crates/solution.py", "from leetgo_py import *\n\n# @lc code=begin\n\nclass Solution:\n    def total(self, nums: List[int]) -> int:\n        return sum(nums)\n\n# @lc code=end\n\nif __name__ == \"__main__\":\n    nums: List[int] = deserialize(\"List[int]\", read_line())\n");
    assert_eq!(
        verdicts(&scene.judge(&["9001.crates/solution.py"])[0]),
        "AC"
    );
    assert_says(
        &scene.run(&["import", "9001.crates"]),
        0,
        &["problems/9001-crates"],
    );
    assert!(
        std::fs::read_to_string(scene.path("problems/9001-crates/problem.toml"))
            .unwrap()
            .contains("size = [[1, 10000]]")
    );
}

#[test]
#[ignore = "takes long"]
fn three_files_are_enough_for_a_stress_test_and_debug_names_the_line() {
    needs!("python", "c");
    let scene = Scene::new();
    scene.file("b.py", DOUBLES).file(
        "g.py",
        "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(1, 9))",
    );
    scene.file("a.c", "#include <stdio.h>\nint twice[9] = {0, 2, 4, 6, 8, 10, 12, 14, 16};\nint main() { int n; scanf(\"%d\", &n);\nprintf(\"%d\", twice[n]); }");
    let stress = [
        "stress", "a.c", "--brute", "b.py", "--gen", "g.py", "--seed=1",
    ];
    assert_says(&scene.run(&stress), 1, &["WA", "input 9", "expected 18"]);
    assert_says(
        &scene.run(&[&stress[..], &["--debug"]].concat()),
        1,
        &["RE", "a.c:4"],
    );
    scene.file("1.in", "1").file("1.out", "2");
    assert_says(
        &scene.run(&["run", "a.c", "--input", "9", "--debug"]),
        1,
        &["a.c:4"],
    );
}
