//! These solutions spin until they have used a set CPU time, which a busy machine does not change.

use super::*;

fn spinner(scene: &Scene, name: &str, seconds: f64) {
    let spin = format!("import time\nwhile time.process_time() < {seconds}: pass\nprint(0)\n");
    scene.file(&format!("p/submissions/{name}.py"), spin);
}

fn scene(limits: &str) -> Scene {
    let scene = Scene::new();
    scene.problem(limits, "[[case]]\ninput = ''\nexpected = '0'");
    scene.file("p/submissions/accepted/quick", "#!/bin/sh\necho 0\n");
    scene
}

fn suggested(scene: &Scene, phrase: &str) -> u64 {
    let report = scene.run(&["check", "--json"]).json();
    let findings = &report["problems"][0]["findings"];
    assert_eq!(each(findings, "topic"), ["time_limit"], "{findings}");
    assert!(each(findings, "message")[0].contains(phrase), "{findings}");
    findings[0]["suggested_time_limit_ms"].as_u64().unwrap()
}

#[test]
fn a_tight_limit_gets_a_suggestion_that_ends_the_warning() {
    needs!("python");
    let scene = scene("[limits.python]\ntime = '400ms'");
    spinner(&scene, "accepted/slow", 0.25);
    suggested(&scene, "for python is under twice");
    let limit = suggested(&scene, "accepted/slow.py");
    scene.file(
        "p/problem.toml",
        format!("[limits.python]\ntime = '{limit}ms'"),
    );
    expect(scene.run(&["check", "--strict"]), 0, &[]);
}

#[test]
#[ignore = "takes long"]
fn a_too_slow_solution_must_be_far_from_the_limit() {
    needs!("python");
    let scene = scene("[limits]\ntime = '400ms'");
    spinner(&scene, "time_limit_exceeded/endless", 100.0);
    expect(scene.run(&["check", "--strict"]), 0, &[]);
    spinner(&scene, "time_limit_exceeded/near", 0.65);
    let limit = suggested(
        &scene,
        "fastest too-slow solution, time_limit_exceeded/near.py",
    );
    assert!(limit < 400, "{limit}");
}

#[test]
fn a_remembered_time_alone_raises_no_warning() {
    needs!("python");
    let scene = scene("[limits]\ntime = '1s'");
    // Without a sandbox it sees this file, which stands for a busy machine.
    let busy = Value::from(scene.file("busy", "").path("busy").to_str());
    let slow_once = format!(
        "import os, time\nwhile os.path.exists({busy}) and time.process_time() < 0.6: pass\nprint(0)\n"
    );
    scene.file("p/submissions/accepted/slow_once.py", slow_once);
    let flags = ["--sandbox", "none", "--fresh", "--json"];
    scene.run(&[&["judge", "p"][..], &flags].concat());
    std::fs::remove_file(scene.path("busy")).unwrap();
    let report = scene.run(&[&["check"][..], &flags].concat()).json();
    let remembered = &report["problems"][0]["submissions"][1]["cases"][0];
    assert!(
        remembered["cached"] == true && remembered["cpu_ms"].as_f64() > Some(500.0),
        "{remembered}"
    );
    assert_eq!(each(&report["problems"][0]["findings"], "message"), [""; 0]);
}
