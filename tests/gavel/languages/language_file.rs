//! A user's own file adds languages and changes the built-in ones.

use super::table::{add_up, all_it_says};
use crate::support::{Outcome, assert_verdict};

const USUAL_PLACE: &str = "config/gavel/languages.toml";

#[test]
fn it_adds_a_language_for_programs() {
    let scene = add_up();
    let shell = "[shell]\nextensions = ['sh']\ntool = 'sh'\n\
                 compile = [['{tool}', '-n', '{main}']]\nrun = ['{tool}', '{build}/{main}']";
    scene
        .file(USUAL_PLACE, shell)
        .file("right.sh", "read n; read a b; echo $((a + ${b:-0}))")
        .file("broken.sh", "if then");
    let reports = scene.judge(&["p", "right.sh", "broken.sh"]);
    assert_verdict(&reports[0], "AC");
    assert_eq!(reports[0]["language"], "shell");
    assert_verdict(&reports[1], "CE");
}

#[test]
fn it_changes_flags_and_an_earlier_build_is_not_reused() {
    needs!("c");
    let scene = add_up();
    scene
        .file("mine.toml", "c.flags = ['-DSECOND(a,n)=(n>1?a[1]:0)']")
        .file(
            "a.c",
            "int addUp(int* a, int n) { return a[0] + SECOND(a, n); }",
        );
    let mut command = scene.command(&["judge", "p", "a.c", "--json"]);
    let changed = Outcome::of(command.env("GAVEL_LANGUAGES", "mine.toml"));
    assert_verdict(&changed.submissions()[0], "AC");
    assert_verdict(&scene.judge(&["p", "a.c"])[0], "CE");
}

#[test]
fn a_mistake_in_it_is_named() {
    let scene = add_up();
    scene.file("a.py", "print(7)");
    for (text, cause) in [
        ("[python]\nflag = []", "`flag`"),
        ("[lua]\ntool = 'lua'", "`run`"),
        ("[pypy]\nlike = 'pithon'", "`like`"),
        ("[python", "line 1"),
    ] {
        let outcome = scene.file(USUAL_PLACE, text).run(&["judge", "p", "a.py"]);
        assert_eq!(outcome.code, Some(2));
        let names_both = outcome.stderr.contains(cause) && outcome.stderr.contains(USUAL_PLACE);
        assert!(names_both, "{outcome:?}");
    }
}

#[test]
fn an_old_toolchain_is_named_by_doctor_and_beside_a_compile_error() {
    needs!("python");
    let scene = add_up();
    scene
        .file(USUAL_PLACE, "python.oldest = '99.1'")
        .file("a.py", "def addUp(nums):\n    return sum(nums\n");
    let report = &scene.judge(&["p", "a.py"])[0];
    assert_verdict(report, "CE");
    assert!(all_it_says(report).contains("Python 99.1 or later"));
    assert!(scene.run(&["doctor"]).stdout.contains("99.1"));
}

#[test]
fn a_missing_toolchain_is_our_fault() {
    let scene = add_up();
    scene
        .file(USUAL_PLACE, "python.tool = 'no-such-python'")
        .file("a.py", "def addUp(nums): return sum(nums)");
    let report = &scene.judge(&["p", "a.py"])[0];
    assert_verdict(report, "JE");
    assert!(report["score"].is_null());
    assert!(all_it_says(report).contains("apt install python3"));
}

#[test]
#[ignore = "takes long"]
fn its_time_factor_holds_in_run_as_in_judge() {
    let scene = crate::support::Scene::new();
    let shell = "[shell]\nextensions = ['sh']\ntool = 'sh'\nrun = ['{tool}', '{build}/{main}']";
    scene.problem(
        "limits.time = '100ms'",
        "case = [{ input = '1', expected = '1' }]",
    );
    // The limit on waiting is 1.2 s, and 9 s with the factor.
    scene.file("slow.sh", "sleep 1.5; echo 1");
    for (factor, code) in [(1, 1), (40, 0)] {
        scene.file(USUAL_PLACE, format!("{shell}\ntime_factor = {factor}"));
        for command in [
            &["judge", "p", "slow.sh"][..],
            &["run", "p", "slow.sh", "--input", "1"],
        ] {
            let outcome = scene.run(command);
            assert_eq!(outcome.code, Some(code), "{outcome:?}");
        }
    }
}
