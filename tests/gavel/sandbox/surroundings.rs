//! What the machine withholds is never passed off as a solution's fault.

use super::stage::Stage;
use crate::support::{GAVEL, Outcome, Scene, assert_verdict};
use std::process::Command;

const CASE: &str = "[[case]]\ninput = ''\nexpected = '3'";

fn under_limit(scene: &Scene, limit: &str, arguments: &[&str]) -> Outcome {
    let mut shell = Command::new("/bin/sh");
    let script = format!("ulimit {limit} && exec \"$@\"");
    shell.args(["-c", &script, "sh", GAVEL]).args(arguments);
    shell.env("GAVEL_CACHE_DIR", scene.path("cache"));
    Outcome::of(shell.current_dir(scene.path("")))
}

#[test]
fn a_low_limit_on_gavel_itself_is_named() {
    let scene = Scene::new();
    scene.problem("", CASE).file("s", "#!/bin/sh\necho 3");
    for limit in ["-s 8192", "-v 8000000"] {
        let outcome = under_limit(&scene, limit, &["judge", "p", "s"]);
        assert_eq!(outcome.code, Some(0), "{outcome:?}");
        let named = format!("(ulimit {})", &limit[..2]);
        assert!(outcome.stderr.contains(&named), "{outcome:?}");
    }
    let soft = under_limit(&scene, "-S -s 8192", &["judge", "p", "s"]);
    assert!(!soft.stderr.contains("ulimit"), "{soft:?}");
}

#[test]
fn a_lock_between_processes_works_or_is_a_judge_error() {
    needs!("python");
    let stage = Stage::of_this_user();
    let locks = "import multiprocessing\nwith multiprocessing.Lock(): print(3)";
    stage.scene.problem("", CASE).file("s.py", locks);
    let claim = "raise OSError('_multiprocessing.SemLock')";
    stage.scene.file("t.py", claim);
    for level in stage.levels() {
        let results = stage
            .scene
            .judge(&["p", "s.py", "t.py", "--sandbox", level.name]);
        assert_verdict(
            &results[0],
            if level.name == "landlock" { "JE" } else { "AC" },
        );
        assert_verdict(&results[1], "RE");
    }
}

#[test]
fn nobody_is_graded_under_a_low_limit() {
    let scene = Scene::new();
    scene.problem("", CASE).file("class/ada.py", "print(3)");
    for limit in ["-s 8192", "-v 8000000"] {
        let outcome = under_limit(&scene, limit, &["grade", "p", "class", "--out", "out"]);
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        let named = format!("(ulimit {})", &limit[..2]);
        assert!(outcome.stderr.contains(&named), "{outcome:?}");
        assert!(!scene.path("out").exists());
    }
}
