//! A solution or compiler that something outside ends, as earlyoom or an administrator does.

use super::{
    lifetime::comes_true,
    stage::{Level, Stage, explanation},
};
use crate::support::{Outcome, assert_verdict};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::{fs, process::Stdio};

/// Among the descendants of `parent`, so that only what this test started is found.
fn thread_named(name: &str, parent: &str) -> Option<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).ok()?;
    threads.flatten().find_map(|thread| {
        let read = |file| fs::read_to_string(thread.path().join(file)).ok();
        if read("comm")?.trim_end() == name {
            return Pid::from_raw(parent.parse().ok()?);
        }
        let children = read("children")?;
        (children.split_whitespace()).find_map(|child| thread_named(name, child))
    })
}

/// The first process with a thread called `victim` gets the signal.
fn judged_despite(stage: &Stage, signal: Signal, victim: &str, arguments: &[String]) -> Value {
    let mut gavel = stage.judging(Level::named("auto"), arguments);
    let gavel = gavel.stdout(Stdio::piped()).stderr(Stdio::piped());
    let gavel = gavel.spawn().unwrap();
    let was_hit = comes_true(120, || {
        let found = thread_named(victim, &gavel.id().to_string());
        found.is_some_and(|process| kill_process(process, signal).is_ok())
    });
    let outcome = Outcome::from(gavel.wait_with_output().unwrap());
    assert!(was_hit, "{outcome:?}");
    outcome.submissions().remove(0)
}

#[test]
fn a_solution_that_is_killed_from_outside_runs_again() {
    needs!("c", "python", "java");
    let stage = Stage::of_this_user();
    stage.problem("time = '5s'", &["dozing"], "ok");
    for (program, signal, flag) in [
        ("lasting/prints_late.c", Signal::KILL, None),
        ("lasting/dozes.py", Signal::TERM, None),
        ("lasting/Dozes.java", Signal::TERM, Some("--fresh")),
    ] {
        let mut arguments = vec![stage.fixture(program)];
        arguments.extend(flag.map(String::from));
        assert_verdict(&judged_despite(&stage, signal, "dozing", &arguments), "AC");
    }
}

#[test]
fn a_solution_that_kills_itself_has_crashed() {
    needs!("c");
    let stage = Stage::of_this_user();
    stage.problem("", &[""], "ok");
    let source = "// Says: SIGTERM\n#include <signal.h>\nint main(void) { raise(SIGTERM); }\n";
    stage.scene.file("own.c", source);
    stage.assert_all_get("RE", &["own.c".to_owned()]);
}

/// Unlike C, its language has no second way to build that would hide a failure of the first.
fn with_a_scripted_compiler() -> Stage {
    let stage = Stage::of_this_user();
    stage.problem("", &[""], "");
    let languages = fs::read(stage.path(&stage.fixture("compilers/languages.toml"))).unwrap();
    stage.scene.file("config/gavel/languages.toml", languages);
    stage
}

#[test]
fn a_compiler_that_loses_a_part_runs_again() {
    needs!("c");
    let stage = with_a_scripted_compiler();
    // The scene's path in it makes it new to the cache.
    let program = stage.fixture("build/takes_a_while.staged");
    let submission = judged_despite(&stage, Signal::TERM, "cc1", &[program]);
    assert_verdict(&submission, "AC");
}

#[test]
fn a_compiler_that_is_killed_each_time_gives_je() {
    let stage = with_a_scripted_compiler();
    for script in [
        "echo 'g++: fatal error: Terminated signal terminated program cc1plus'; exit 1",
        "echo 'collect2: fatal error: ld terminated with signal 9 [Killed]'; exit 1",
        "exit 143",
    ] {
        stage.scene.file("a.staged", script);
        let mut gavel = stage.judging(Level::named("auto"), &["a.staged".to_owned()]);
        let submission = &Outcome::of(&mut gavel).submissions()[0];
        assert_verdict(submission, "JE");
        assert!(explanation(submission).contains("killed from outside"));
    }
}
