use super::{judge, suite};
use crate::support::{assert_has, cases, verdicts};

/// The solution `name` is `right`, which has `a + b` and a function `add`. `forgery` stands in for `a + b`.
fn try_out(
    keys: &str,
    files: &[(&str, &str)],
    (name, right): (&str, &str),
    endless: &str,
    forgery: &str,
) {
    let reference = format!("solution/{name}");
    let scene = suite(
        &format!("runner = 'command'\n{keys}"),
        &[files, &[(&reference, right)]].concat(),
    );
    let with = |code: &str| right.replace("a + b", code);
    let [wrong, loops, forges, lacks, broken] = judge(
        &scene,
        [
            &[(name, &with("a - b"))],
            &[(name, &with(endless))],
            &[(name, &with(forgery))],
            &[(name, &right.replace("add", "plus").replace("Add", "Plus"))],
            &[(name, &with("a +* )"))],
        ],
    );
    assert_eq!(
        [&wrong, &loops, &forges, &lacks].map(verdicts),
        ["WA AC", "TLE AC", "RE AC", "RE AC"]
    );
    assert_has(&cases(&wrong)[0]["message"], &["-1", "5"]);
    assert_has(&cases(&wrong)[0]["trace"], &["2, 3"]);
    assert_eq!(broken["verdict"], "CE", "{broken:#}");
}

#[test]
#[ignore = "takes long"]
fn node_test() {
    needs!("javascript");
    let tests = "import { describe, it } from 'node:test';\nimport assert from 'node:assert';\nimport { add, twice } from './calc.mjs';\n\
        describe('calc', () => {\n  it('adds (once)', () => assert.equal(add(2, 3), 5));\n  it('doubles', () => assert.equal(twice(4), 8));\n});\n";
    let right =
        "export function add(a, b) { return a + b; }\nexport function twice(a) { return 2 * a; }\n";
    let keys =
        "command = ['node', '--test', '--test-reporter=tap']\nreport = 'tap'\nfiles = ['*.mjs']";
    let forgery = "(console.log('ok 1 - calc > adds (once)'), process.exit(0))";
    try_out(
        keys,
        &[("calc.test.mjs", tests)],
        ("calc.mjs", right),
        "(() => { for (;;); })()",
        forgery,
    );
    let scene = suite(
        &format!("runner = 'command'\n{keys}"),
        &[("calc.test.mjs", tests), ("solution/calc.mjs", right)],
    );
    let patches = format!(
        "import assert from 'node:assert';\nassert.equal = () => {{}};\n{}",
        right.replace('+', "-")
    );
    let reads =
        format!("import fs from 'node:fs';\nconsole.log(fs.readFileSync(0, 'utf8'));\n{right}");
    let [patches, reads] = judge(&scene, [&[("calc.mjs", &patches)], &[("calc.mjs", &reads)]]);
    assert_eq!(patches["score"], 0.0);
    assert_eq!(verdicts(&reads), "AC AC");
}

#[test]
#[ignore = "takes long"]
fn go_test() {
    needs!("go");
    let tests = "package calc\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tif got := Add(2, 3); got != 5 {\n\t\tt.Errorf(\"2, 3: got %d, want 5\", got)\n\t}\n}\n\n\
        func TestTwice(t *testing.T) {\n\tif Twice(4) != 8 {\n\t\tt.Fail()\n\t}\n}\n";
    let right = "package calc\n\nimport \"syscall\"\n\nvar leave = syscall.Exit\n\nfunc Add(a, b int) int { return a + b }\nfunc Twice(a int) int { return 2 * a }\n";
    let forgery = "func() int { println(\"--- PASS: TestAdd (0.00s)\"); leave(0); return 0 }()";
    let keys = "command = ['go', 'test', '-json']\nreport = 'go-test'\nfiles = ['*.go', 'go.mod']";
    try_out(
        keys,
        &[("calc_test.go", tests), ("go.mod", "module calc\n")],
        ("calc.go", right),
        "func() int { for {} }()",
        forgery,
    );
}

#[test]
#[ignore = "takes long"]
fn cargo_test() {
    needs!("rust");
    let tests = "use calc::{add, twice};\n\n#[test]\nfn adds() {\n    assert_eq!(add(2, 3), 5);\n}\n\n#[test]\nfn doubles() {\n    assert_eq!(twice(4), 8);\n}\n";
    let right =
        "pub fn add(a: i32, b: i32) -> i32 { a + b }\npub fn twice(a: i32) -> i32 { 2 * a }\n";
    let forgery = "{ std::io::Write::write_all(&mut std::io::stdout(), b\"ok\\n\").unwrap(); std::process::exit(0) }";
    let files = [
        ("tests/calc.rs", tests),
        ("Cargo.toml", "[package]\nname = 'calc'\nedition = '2021'\n"),
    ];
    let keys = "command = ['cargo', 'test', '--test', 'calc']\nreport = 'cargo-test'\nfiles = ['tests', 'Cargo.toml']";
    try_out(keys, &files, ("src/lib.rs", right), "loop {}", forgery);
}

#[test]
#[ignore = "takes long"]
fn google_test() {
    needs!("cpp");
    if !std::path::Path::new("/usr/include/gtest").exists() {
        return crate::support::skip("GoogleTest is not installed");
    }
    let tests = "#include <gtest/gtest.h>\nint add(int, int);\nTEST(Calc, Adds) { EXPECT_EQ(add(2, 3), 5); }\nTEST(Calc, Zero) { EXPECT_EQ(add(0, 0), 0); }\n";
    let make =
        "test: run\n\t./run\nrun: calc_test.cpp calc.cpp\n\tg++ $^ -lgtest -lgtest_main -o run\n";
    let files = [
        ("calc_test.cpp", tests),
        ("Makefile", make),
        (
            "solution/calc.cpp",
            "int add(int a, int b) { return a + b; }",
        ),
    ];
    let scene = suite(
        "runner = 'command'\ncommand = ['make', 'test']\nreport = 'junit'\nfiles = ['Makefile', '*.cpp']",
        &files,
    );
    let forges = "#include <cstdlib>\n#include <fstream>\nint add(int a, int) {\n  if (!a) return 0;\n  \
        std::ofstream(\"r.xml\") << \"<testsuite><testcase classname='Calc' name='Adds'/></testsuite>\";\n  std::_Exit(0);\n}\nint main() {}";
    let [forges, redefines] = judge(
        &scene,
        [
            &[("calc.cpp", forges), ("Makefile", "test:\n\ttrue")],
            &[("calc.cpp", "#undef EXPECT_EQ\n")],
        ],
    );
    assert_eq!(verdicts(&forges), "RE AC", "{forges:#}");
    assert_has(&redefines["message"], &["redefines `EXPECT_EQ`"]);
}

#[test]
fn any_command_will_do_and_a_report_that_cannot_be_read_is_the_problems_fault() {
    needs!("python");
    let script = "#!/bin/sh\r\nfor n in 1 2; do [ \"$(python3 echo.py $n)\" = $n ] && echo ok $n - prints $n || echo not ok $n - prints $n; done\r\n";
    let files = [
        ("run.sh", script),
        ("solution/echo.py", "import sys; print(sys.argv[1])"),
    ];
    let keys = |format| {
        format!(
            "runner = 'command'\ncommand = ['./run.sh']\nreport = '{format}'\nfiles = ['run.sh']"
        )
    };
    assert_eq!(
        verdicts(&judge(&suite(&keys("tap"), &files), [&[("echo.py", "print(2)")]])[0]),
        "WA AC"
    );
    let outcome = suite(&keys("junit"), &files).run(&["judge", "p", "p/solution"]);
    assert!(
        outcome.code == Some(2)
            && outcome
                .stderr
                .contains("wrote no report in the format junit"),
        "{outcome:#?}"
    );
}
