//! The figures in a report are the kernel's.

use super::stage::{Level, Stage, UNCONFINED};
use crate::support::assert_verdict;
use serde_json::Value;
use std::{fs, process::Stdio, thread::sleep, time::Duration};

for_each_user!(memory_and_time_are_the_programs_own);

/// A process starts as a copy of the sandbox's init, which a debug build makes several times larger.
/// In a release build it must stay well below the lowest memory limit.
const EMPTY_PROGRAM_MIB: f64 = if cfg!(debug_assertions) { 32.0 } else { 12.0 };

fn memory_and_time_are_the_programs_own(stage: &Stage) {
    needs!("c");
    // Every answer is wrong, so that the report shows what was printed.
    stage.problem("time = '20s'", &[""], "?");
    let programs = ["empty", "touches_100_mib", "tells_its_time"];
    let programs = programs.map(|name| stage.fixture(&format!("measured/{name}.c")));
    for level in stage.levels() {
        let submissions = stage.judge(level, &programs);
        let [empty, large, timed] = [0, 1, 2].map(|at| &submissions[at]["cases"][0]);
        let mib = |case: &Value| case["memory_kib"].as_f64().unwrap() / 1024.0;
        assert!(mib(empty) < EMPTY_PROGRAM_MIB, "{level:?}: {empty}");
        assert!((90.0..110.0).contains(&mib(large)), "{level:?}: {large}");
        let own: f64 = timed["stdout"].as_str().unwrap().parse().unwrap();
        let reported = timed["cpu_ms"].as_f64().unwrap();
        assert!((reported - own).abs() < own * 0.05, "{level:?}: {timed}");
    }
}

#[test]
fn a_time_near_the_limit_is_measured_again() {
    needs!("c");
    let stage = Stage::of_this_user();
    stage.problem("time = '1s'", &[""], "");
    let judged = stage.judge(UNCONFINED, &[stage.fixture("measured/slow_only_once.c")]);
    assert!(stage.scene.path("has-run").exists());
    assert_verdict(&judged[0], "AC");
}

#[test]
fn gavel_stays_small_under_a_flood() {
    needs!("c");
    let stage = Stage::of_this_user();
    stage.problem(
        "time = '20s'",
        &["1", "2", "3", "4", "5", "6", "7", "8"],
        "",
    );
    let mut floods = stage.fixtures("flood");
    floods.retain(|name| name.contains("floods_"));
    let mut gavel = stage.judging(Level::named("auto"), &floods);
    let report = fs::File::create(stage.path("report")).unwrap();
    let mut gavel = gavel
        .args(["--jobs", "2"])
        .stdout(report)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut peak_kib = 0;
    while gavel.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", gavel.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let peak = peak.and_then(|peak| peak.trim_end_matches("kB").trim().parse().ok());
        peak_kib = peak.unwrap_or(peak_kib);
        sleep(Duration::from_millis(2));
    }
    let report: Value = serde_json::from_slice(&fs::read(stage.path("report")).unwrap()).unwrap();
    for at in 0..floods.len() {
        assert_verdict(&report["submissions"][at], "OLE");
    }
    assert!(
        (1..100_000_000 / 1024).contains(&peak_kib),
        "{peak_kib} KiB"
    );
}
