//! What becomes of a solution's processes when it ends, or gavel is killed or suspended.

use super::stage::{Level, Stage, UNCONFINED};
use crate::support::{Outcome, assert_verdict};
use rustix::process::{Pid, Signal, kill_process};
use std::{
    fs,
    process::{Child, Stdio},
    sync::atomic::{AtomicU32, Ordering},
    thread::sleep,
    time::{Duration, Instant},
};

for_each_user!(
    no_process_outlives_its_case,
    no_process_outlives_a_killed_judge
);

fn unique_name() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    format!(
        "gv{}-{}",
        std::process::id(),
        COUNT.fetch_add(1, Ordering::Relaxed)
    )
}

fn process_named(name: &str) -> Option<Pid> {
    fs::read_dir("/proc").unwrap().flatten().find_map(|entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let found = fs::read_to_string(entry.path().join("comm")).ok()?;
        (found.trim_end() == name).then_some(pid)
    })
}

pub fn comes_true(seconds: u64, mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(seconds);
    while Instant::now() < deadline {
        if condition() {
            return true;
        }
        sleep(Duration::from_millis(10));
    }
    false
}

/// Gives gavel once the program has a process called `name`.
fn start(stage: &Stage, level: Level, program: &str, name: &str) -> Child {
    let mut gavel = stage.judging(level, &[stage.fixture(program)]);
    let gavel = gavel
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    assert!(
        comes_true(120, || process_named(name).is_some()),
        "it never ran at {level:?}"
    );
    gavel
}

fn no_process_outlives_its_case(stage: &Stage) {
    needs!("c");
    let left_at = |level| {
        let name = unique_name();
        stage.problem("time = '20s'", &[format!("{name} 0")], "");
        assert_verdict(
            &stage.judge(level, &[stage.fixture("lasting/daemon.c")])[0],
            "AC",
        );
        process_named(&name).inspect(|left| kill_process(*left, Signal::KILL).unwrap())
    };
    for level in stage.levels() {
        assert_eq!(left_at(level), None, "{level:?}");
    }
    assert_ne!(left_at(UNCONFINED), None);
}

fn no_process_outlives_a_killed_judge(stage: &Stage) {
    needs!("c");
    for level in stage.levels() {
        let name = unique_name();
        stage.problem("time = '60s'", &[format!("{name} 60")], "");
        let mut gavel = start(stage, level, "lasting/daemon.c", &name);
        gavel.kill().unwrap();
        gavel.wait().unwrap();
        assert!(
            comes_true(30, || process_named(&name).is_none()),
            "{level:?}"
        );
    }
}

#[test]
fn a_suspended_judge_costs_a_solution_nothing() {
    needs!("c");
    let (stage, name) = (Stage::of_this_user(), unique_name());
    stage.problem("time = '500ms'", &[&name], "ok");
    let gavel = start(&stage, Level::named("auto"), "lasting/prints_late.c", &name);
    kill_process(Pid::from_child(&gavel), Signal::STOP).unwrap();
    let has_ended = comes_true(30, || process_named(&name).is_none());
    kill_process(Pid::from_child(&gavel), Signal::CONT).unwrap();
    let outcome = Outcome::from(gavel.wait_with_output().unwrap());
    assert!(has_ended);
    assert_verdict(&outcome.submissions()[0], "AC");
}
