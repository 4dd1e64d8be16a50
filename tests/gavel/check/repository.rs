use super::*;

fn repository(settings: &str) -> Scene {
    let scene = Scene::new();
    doubling(&scene, "907-double", "");
    scene.file("gavel.toml", settings);
    scene
}

const OWN_LAYOUT: &str = "solutions = ['src/{number}-*/solution*']\n";

#[test]
fn judge_and_check_find_solutions_by_number_and_count_the_rest() {
    let scene = repository(OWN_LAYOUT);
    scene
        .file("src/0907-twice/solution", DOUBLES)
        .file("src/0907-twice/solution~", TRIPLES)
        .file("src/9070-other/solution", TRIPLES)
        .file("submissions/old-name/accepted/right", DOUBLES);
    assert_eq!(
        each(&scene.judge(&["907"]).into(), "id"),
        ["src/0907-twice/solution"]
    );
    let strays = [
        "submissions/old-name/accepted/right",
        "src/9070-other/solution",
    ];
    expect(
        scene.run(&["check"]),
        0,
        &[
            strays[0],
            "no problem for 2 solutions",
            "1 problem, 1 solution",
        ],
    );
    assert_eq!(
        scene.run(&["check", "--json"]).json()["solutions_without_problem"],
        Value::from(strays)
    );

    scene.file("src/0907-twice/solution", TRIPLES);
    let below = Outcome::of(
        scene
            .command(&["check"])
            .current_dir(scene.path("src/0907-twice")),
    );
    expect(below, 1, &["src/0907-twice/solution gets WA"]);
}

#[test]
fn a_solution_may_be_found_by_name_and_be_known_to_fail() {
    let scene = repository("solutions = ['code/*/{name}.sh']");
    scene
        .file("code/mine/Double.sh", DOUBLES)
        .file("code/wrong_answer/907_double.sh", TRIPLES);
    expect(scene.run(&["check", "--strict"]), 0, &["2 solutions"]);
}

#[test]
fn a_bundled_problem_judges_the_repositorys_solutions_alone() {
    needs!("python");
    let scene = Scene::new();
    let solution = "def invertTree(root):\n    return root\n";
    scene
        .file("gavel.toml", OWN_LAYOUT)
        .file("src/226-tree/solution.py", solution);
    expect(
        scene.run(&["check"]),
        1,
        &["226-invert-binary-tree", "1 problem, 1 solution"],
    );
}

#[test]
fn a_pattern_that_finds_nothing_is_no_pass() {
    expect(
        repository(OWN_LAYOUT).run(&["check"]),
        2,
        &["nothing matches src/", "no solution was judged"],
    );
}

#[test]
fn faults_in_the_file_are_shown_with_their_lines() {
    for (settings, phrase) in [
        ("solution = []", "did you mean `solutions`?"),
        ("solutions = 'src/{number}'", "needs an array"),
        ("solutions = ['src/*']", "needs either {number} or {name}"),
        ("solutions = ['../{number}']", "beneath the folder"),
        ("solutions = ['{number}[']", "unclosed"),
        ("include = ['nowhere']", "no such folder"),
    ] {
        let scene = repository(settings);
        expect(scene.run(&["check"]), 2, &["gavel.toml:1", phrase]);
        expect(scene.run(&["judge", "907"]), 2, &["gavel.toml:1", phrase]);
    }
}

#[test]
fn shared_headers_are_found_and_a_change_in_one_is_not_hidden_by_the_cache() {
    needs!("c");
    let scene = repository(&format!("{OWN_LAYOUT}include = ['common']"));
    let main = "#include <stdio.h>\nint main(void) { int x; scanf(\"%d\", &x); printf(\"%d\\n\", scale(x)); }\n";
    for (style, name) in [
        ("plain", "\"scale.h\""),
        ("angle", "<scale.h>"),
        ("path", "\"../../common/scale.h\""),
    ] {
        scene.file(
            &format!("src/907-{style}/solution.c"),
            format!("#include {name}\n{main}"),
        );
    }
    scene
        .file("common/scale.h", "#pragma once\n#include \"deep/factor.h\"\nstatic int scale(int x) { return x * FACTOR; }\n")
        .file("common/deep/factor.h", "#include \"../scale.h\"\n#define FACTOR 2\n");
    expect(scene.run(&["check"]), 0, &["3 solutions"]);
    scene.file("common/deep/factor.h", "#define FACTOR 3\n");
    expect(scene.run(&["check"]), 1, &["3 wrong verdicts"]);
    assert_eq!(
        scene.judge(&["907", "src/907-path/solution.c"])[0]["verdict"],
        "WA"
    );
}

#[test]
#[ignore = "takes long"]
fn a_function_may_take_its_node_type_from_a_shared_header() {
    needs!("cpp");
    let scene = Scene::new();
    let node = "struct TreeNode { int val; TreeNode *left, *right; TreeNode(int x) : val(x), left(0), right(0) {} };\n\
        inline void turn(TreeNode *t) { TreeNode *l = t->left; t->left = t->right; t->right = l; }\n";
    let solution = "#include \"tree.h\"\nclass Solution { public: TreeNode *invertTree(TreeNode *t) {\n\
        if (t) { turn(t); invertTree(t->left); invertTree(t->right); } return t; } };\n";
    scene
        .file("gavel.toml", format!("{OWN_LAYOUT}include = ['.']"))
        .file("tree.h", node)
        .file("src/226-tree/solution.h", solution);
    expect(scene.run(&["judge", "226"]), 0, &["1 of 1 accepted"]);
}
