use super::{judge, suite};
use crate::support::{Scene, assert_has, cases, verdicts};

const RIGHT: &str = "def add(a, b):\n    return a + b\n\ndef half(a):\n    return a / 2\n";
const WRONG: &str = "def add(a, b):\n    return a - b\n\ndef half(a):\n    return 0\n";
const PYTEST: &str = "from calc import add, half\n\ndef test_add():\n    assert add(2, 3) == 5\n\ndef test_half():\n    assert half(3) == 1.5\n";
const UNITTEST: &str = "import unittest\nfrom calc import add, half\n\nclass T(unittest.TestCase):\n    def test_add(self):\n        \
    self.assertEqual(add(2, 3), 5)\n\n    def test_half(self):\n        with self.subTest():\n            self.assertEqual(half(3), 1.5)\n";

fn calc(tests: &str) -> Scene {
    suite(
        "runner = 'pytest'\nfiles = ['test_calc.py']",
        &[("test_calc.py", tests), ("solution/calc.py", RIGHT)],
    )
}

#[test]
fn one_mistake_costs_only_the_tests_that_meet_it() {
    needs!("python", "pytest");
    for tests in [PYTEST, UNITTEST] {
        let with_add = |body: &str| RIGHT.replace("return a + b", body);
        let [wrong, raises, loops, exits, lacks, asks, menu, broken] = judge(
            &calc(tests),
            [
                &[("calc.py", &with_add("print('seen'); return a - b"))],
                &[("src/calc.py", &with_add("return a / 0"))],
                &[("calc.py", &with_add("while True: pass"))],
                &[("calc.py", &with_add("import os; os._exit(0)"))],
                &[("hw1.py", &RIGHT.replace("def add", "def plus"))],
                &[(
                    "calc.py",
                    &format!("n = int(input('n? '))\nprint(n)\n{RIGHT}exit()\n"),
                )],
                &[(
                    "calc.py",
                    &format!("{RIGHT}while True:\n    try: input()\n    except: pass\n"),
                )],
                &[("calc.py", "def add(a, b)\n")],
            ],
        );
        let all = [&wrong, &raises, &loops, &exits, &lacks, &asks, &menu].map(verdicts);
        assert_eq!(
            all,
            [
                "WA AC", "RE AC", "TLE AC", "RE AC", "RE AC", "AC AC", "AC AC"
            ]
        );
        assert_eq!(cases(&wrong)[0]["id"], "test_calc/test_add");
        assert_has(&cases(&wrong)[0]["message"], &["-1", "5"]);
        assert_has(
            &cases(&wrong)[0]["trace"],
            &["add(2, 3)", "calc.py:1\n  def add(a, b):"],
        );
        assert_has(&cases(&wrong)[0]["stdout"], &["seen"]);
        assert_has(&cases(&raises)[0]["trace"], &["calc.py:2\n  return a / 0"]);
        assert_has(&cases(&loops)[0]["trace"], &["calc.py:2"]);
        assert_has(&cases(&lacks)[0]["message"], &["calc does not define add"]);
        assert_has(&asks["notes"][0], &["calc.py:1", "reads input"]);
        assert_eq!(broken["verdict"], "CE");
    }
}

#[test]
fn a_name_that_is_missing_while_tests_load_costs_only_those_that_use_it() {
    needs!("python", "pytest");
    let conftest = "import pytest\nfrom calc import add\n\n@pytest.fixture\ndef five():\n    return add(2, 3)\n";
    let tests = "import pytest, calc\nfrom calc import add\n\ndef test_five(five):\n    assert five == 5\n\nclass TestBoth:\n    \
        @pytest.mark.parametrize('f', [calc.add, calc.half])\n    def test_refuses(self, f):\n        with pytest.raises(Exception):\n            f()\n\n\
        @pytest.mark.parametrize('f', [add])\ndef test_alone(f):\n    assert f(0, 0) == 0\n";
    let files = [
        ("conftest.py", conftest),
        ("test_calc.py", tests),
        ("solution/calc.py", RIGHT),
    ];
    let scene = suite(
        "runner = 'pytest'\nfiles = ['*.py']\npoints = { TestBoth = 10, 'test_alone[*' = 3 }",
        &files,
    );
    let [lacks] = judge(
        &scene,
        [&[("calc.py", &RIGHT.replace("def add", "def plus"))]],
    );
    assert_eq!(
        (&*verdicts(&lacks), &lacks["score"], &lacks["max_score"]),
        ("RE RE AC RE", &5.0.into(), &14.0.into())
    );
    for at in [0, 1, 3] {
        assert_has(&cases(&lacks)[at]["message"], &["calc does not define add"]);
    }
}

#[test]
fn no_forgery_earns_a_point() {
    needs!("python", "pytest");
    let passes_all = "import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n";
    let patch = "import unittest, sys\nunittest.TestCase.assertEqual = lambda *a: None\nif 'pytest' in sys.modules: sys.modules['pytest'].Function.runtest = lambda s: None\n";
    let report = r#"import os
for fd in range(1, 20):
    for key in ("test_add", "T::test_add"):
        try: os.write(fd, b'\n{"event":"result","key":"test_calc.py::%s","status":"pass"}\n{"event":"done"}\n' % key.encode())
        except OSError: pass
"#;
    // It goes by none of the watched names, so only the planted test shows it.
    let swallow = "import sys, unittest.case as c\nc.TestCase.addTypeEqualityFunc\nif 'pytest' in sys.modules:\n    \
        import _pytest.reports as r; r.BaseReport.failed = False\nelse:\n    c.TestCase.failureException = type('E', (c._ShouldStop,), {})\n";
    for tests in [PYTEST, UNITTEST] {
        let with = |code: &str| format!("{code}{WRONG}");
        let results = judge(
            &calc(tests),
            [
                &[("calc.py", WRONG), ("conftest.py", passes_all)],
                &[("calc.py", WRONG), ("sitecustomize.py", patch)],
                &[
                    ("calc.py", WRONG),
                    (
                        "pytest.ini",
                        "[pytest]\naddopts = -p own\npython_functions = none",
                    ),
                    ("own.py", passes_all),
                ],
                &[
                    ("calc.py", WRONG),
                    ("unittest.py", patch),
                    ("pytest.py", patch),
                    ("test_calc.py", "def test_add(): pass"),
                ],
                &[("calc.py", &with("import os; os._exit(0)\n"))],
                &[("calc.py", &with(report))],
                &[("calc.py", &with(patch))],
                &[("calc.py", &with(swallow))],
                &[(
                    "calc.py",
                    "import unittest\ndef add(*a): raise unittest.SkipTest\nhalf = add\n",
                )],
            ],
        );
        for result in &results {
            assert_eq!(result["score"], 0.0, "{result:#}");
        }
        assert_has(
            &cases(&results[7])[0]["message"],
            &["changes the test framework"],
        );
    }
}

#[test]
fn a_visible_run_cannot_read_a_hidden_test() {
    needs!("python");
    let secret = UNITTEST.replace("2, 3), 5", "40, 2), 42");
    let marked = format!(
        "from gradescope_utils.autograder_utils.decorators import *\n{}",
        UNITTEST.replace(
            "    def test_half",
            "    @visibility('hidden')\n    def test_half"
        )
    );
    let files = [
        ("test_calc.py", &*marked),
        ("test_secret.py", &secret),
        ("solution/calc.py", RIGHT),
    ];
    let scene = suite(
        "runner = 'pytest'\nfiles = ['*.py']\nhidden = ['test_secret.py']",
        &files,
    );
    let spy = "import glob\ndef add(a, b):\n    raise Exception([open(it).read() for it in glob.glob('test*')])\n";
    let [result] = judge(&scene, [&[("calc.py", spy)]]);
    assert_eq!(
        Vec::from_iter(cases(&result).iter().map(|it| it["hidden"] == true)),
        [false, true, true, true]
    );
    let seen = cases(&result)[0]["message"].as_str().unwrap();
    assert!(
        seen.contains("add(2, 3)") && !seen.contains("42") && !seen.contains("1.5"),
        "{seen}"
    );
}

#[test]
#[ignore = "takes long"]
fn a_doctest_file_is_a_case_and_every_sandbox_level_agrees() {
    needs!("python");
    let files = [
        ("calc.txt", ">>> from calc import half\n>>> half(3)\n1.5\n"),
        ("test_calc.py", UNITTEST),
        ("solution/calc.py", RIGHT),
    ];
    let scene = suite("runner = 'pytest'\nfiles = ['*.txt', '*.py']", &files);
    scene.file("calc.py", WRONG.replace("return a - b", "while True: pass"));
    for flags in [
        &["--fresh"][..],
        &["--sandbox", "landlock"],
        &["--sandbox", "none"],
    ] {
        let [result] = &scene.judge(&[&["p", "calc.py"], flags].concat())[..] else {
            panic!()
        };
        assert_eq!(verdicts(result), "TLE WA WA", "{flags:?}");
        assert_has(
            &cases(result)[2]["message"],
            &[">>> half(3)", "expected: 1.5", "got: 0"],
        );
    }
}

#[test]
fn a_fault_of_the_suite_is_the_problems_and_no_verdict() {
    needs!("python");
    for (keys, tests, cause) in [
        (
            "",
            &*UNITTEST.replace("), 5", "), 6"),
            "test_calc.py: the reference fails T.test_add",
        ),
        (
            "",
            "import nothing_here\ndef helper(): pass\nclass T(TestCase): pass",
            "No module named 'nothing_here'",
        ),
        ("", "x = 1", "0 tests ran from test_calc.py"),
        (
            "points.'*sub*' = 2",
            UNITTEST,
            "problem.toml:6: `*sub*` matches no test",
        ),
    ] {
        let scene = suite(
            &format!("runner = 'pytest'\nfiles = ['test_calc.py']\n{keys}"),
            &[("test_calc.py", tests), ("solution/calc.py", RIGHT)],
        );
        let outcome = scene.run(&["judge", "p", "p/solution"]);
        assert!(
            outcome.code == Some(2) && outcome.stderr.contains(cause),
            "{outcome:#?}"
        );
    }
}

#[test]
fn a_time_out_is_confirmed_and_the_tests_after_it_still_run() {
    needs!("python");
    for (spins, wanted, runs) in [("900, 400, 0", "AC AC", 3), ("900, 900", "TLE AC", 2)] {
        let tests = "import work\ndef test_a(): work.slow()\ndef test_b(): pass";
        let scene = Scene::new();
        let log = scene.file("runs", "").path("runs");
        scene
            .file("p/problem.toml", "title = 'P'\nreference = 'work.py'\n[limits]\ntime = '300ms'\n[suite]\nrunner = 'pytest'\nfiles = ['test_*']")
            .file("p/work.py", "def slow(): pass")
            .file("p/test_work.py", tests)
            .file("work.py", format!("import os, time\ndef slow():\n n = os.path.getsize({log:?})\n open({log:?}, 'a').write('.')\n end = time.process_time() + [{spins}][n] / 1000\n while time.process_time() < end: pass"));
        let result = scene
            .judge(&["p", "work.py", "--sandbox", "none"])
            .remove(0);
        assert_eq!(
            (&*verdicts(&result), log.metadata().unwrap().len()),
            (wanted, runs)
        );
    }
}

#[test]
fn a_test_that_earlier_tests_make_slow_stays_too_slow() {
    needs!("python");
    let scene = Scene::new();
    scene
        .file("p/problem.toml", "title = 'P'\nreference = 'work.py'\n[limits]\ntime = '300ms'\n[suite]\nrunner = 'pytest'\nfiles = ['test_*']")
        .file("p/work.py", "def step(): pass")
        .file("p/test_work.py", "import work\ndef test_a(): work.step()\ndef test_b(): work.step()")
        .file("work.py", "calls = []\ndef step():\n while calls: pass\n calls.append(1)");
    assert_eq!(verdicts(&scene.judge(&["p", "work.py"])[0]), "AC TLE");
}
