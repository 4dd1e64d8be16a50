//! Problems, sources and results reach the other side whole.

use super::cluster::{Broker, Cluster, essence, judged_locally, until};
use crate::{
    kattis::finding::zip,
    server::{
        course::set,
        harness::{RIGHT, WRONG},
        versions::{add_reference, has_changed, seen, when_in_state},
    },
};
use rustix::process::Signal;
use serde_json::json;
use std::{fs, os::unix::fs::symlink};

#[track_caller]
fn assert_judged_alike(cluster: &Cluster, problem: &str, sources: &[(&str, &str)]) {
    let texts = Vec::from_iter(sources.iter().map(|(source, _)| *source));
    let local = judged_locally(&cluster.server.scene, problem, &texts);
    for ((source, verdict), local) in sources.iter().zip(local) {
        let judging = cluster.judging(cluster.submit_in("python", problem, source));
        assert_eq!(essence(&judging["result"]), local);
        assert_eq!(local["verdict"], *verdict);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_problem_is_fetched_once_and_again_when_it_has_changed() {
    needs_a_broker!();
    let broker = Broker::with("");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    let samples = "problems/sum/tests/samples.toml";
    let case = |expected| {
        let unseen = cluster.server.scene.path("");
        format!("[[case]]\ninput = '1 2'\nexpected = '{expected}' # {unseen:?}")
    };
    let (before, after) = (case(3), case(4));
    cluster.server.scene.file(samples, before);
    cluster.server.restart();
    // Until it is reloaded, it is judged as it was.
    cluster.server.scene.file(samples, after);
    for (name, fetches) in [("first", 1), ("restarted", 0)] {
        let mut worker = cluster.worker(name, &[]);
        let ids = [RIGHT, WRONG].map(|source| cluster.submit(source));
        assert_eq!(ids.map(|id| cluster.verdict(id)), ["AC", "WA"]);
        assert_eq!(worker.log().matches("fetched a problem").count(), fetches);
        worker.signal(Signal::TERM);
        worker.ending();
    }
    let worker = cluster.worker("last", &[]);
    for _ in 0..2 {
        cluster.post("reload", json!({}));
        assert_eq!(cluster.verdict(cluster.submit(RIGHT)), "WA");
    }
    assert_eq!(worker.log().matches("fetched a problem").count(), 1);
}

#[test]
#[ignore = "needs nats-server"]
fn bundled_problems_are_judged_as_they_are_locally() {
    needs_a_broker!();
    let broker = Broker::with("");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    fs::remove_dir_all(cluster.server.scene.path("problems")).unwrap();
    cluster.server.restart();
    let _worker = cluster.worker("a", &[]);
    let greedy = include_str!("../../../submissions/174-dungeon-game/wrong_answer/greedy.py");
    assert_judged_alike(&cluster, "174", &[(greedy, "WA")]);
    let halving = include_str!("../../../submissions/guess-the-number/accepted/halving.py");
    assert_judged_alike(&cluster, "guess-the-number", &[(halving, "AC")]);
    needs!("pytest");
    let overdraws =
        include_str!("../../../submissions/bank-account/wrong_answer/allows_overdraft.py");
    assert_judged_alike(&cluster, "bank-account", &[(overdraws, "WA")]);
}

#[test]
#[ignore = "needs nats-server"]
fn what_a_problem_names_outside_its_folder_goes_with_it() {
    needs_a_broker!();
    needs!("c");
    let broker = Broker::with("");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    let scene = &cluster.server.scene;
    let manifest =
        |reference: &str| format!("format = 1\ntitle = 'Far'\nreference = {reference:?}");
    let reference = "#include <stdio.h>\n#include \"plus.h\"\n\
                     int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", PLUS(a, b)); }";
    let cases = "[[case]]\ninput_file = '../data/a.txt'\n[[case]]\ninput_file = 'linked.txt'";
    scene
        .file("gavel.toml", "format = 1\ninclude = ['headers']")
        .file("headers/plus.h", "#define PLUS(a, b) a + b\n")
        .file("solutions/far.c", reference)
        .file("data/a.txt", "1 2\n")
        .file("data/b.txt", "30 4\n")
        .file("elsewhere/problem.toml", manifest("../solutions/far.c"))
        .file("elsewhere/tests/a.toml", cases);
    symlink("../data/b.txt", scene.path("elsewhere/linked.txt")).unwrap();
    symlink("../elsewhere", scene.path("problems/far")).unwrap();
    let absolute = manifest(scene.path("solutions/far.c").to_str().unwrap());
    scene.file("problems/fixed/problem.toml", absolute);
    scene.file("problems/fixed/tests/a.toml", "[[case]]\ninput = '1 1'");
    cluster.server.restart();

    let _worker = cluster.worker("a", &[]);
    assert_judged_alike(&cluster, "far", &[(RIGHT, "AC"), (WRONG, "WA")]);
    fs::remove_dir_all(cluster.server.scene.path("solutions")).unwrap();
    assert_eq!(
        cluster.verdict(cluster.submit_in("python", "fixed", RIGHT)),
        "AC"
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_verifies_a_problem_and_one_that_fails_there_costs_no_grade() {
    needs_a_broker!();
    let broker = Broker::with("");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    add_reference(&cluster.server, "Good", RIGHT);
    cluster.server.restart();
    let (ada, teacher) = (
        cluster.server.add_user("ada", "student"),
        cluster.teacher.clone(),
    );
    set(&cluster.server, &teacher, "problems = ['sum']").expect(200);
    when_in_state(&cluster.server, &teacher, "sum", "unverified");
    let mut worker = cluster.worker("a", &[]);
    when_in_state(&cluster.server, &teacher, "sum", "verified");
    assert_eq!(cluster.verdict(cluster.server.submit(&ada, RIGHT)), "AC");
    worker.signal(Signal::TERM);
    worker.ending();

    add_reference(&cluster.server, "Wrong", WRONG);
    cluster.server.restart();
    assert_eq!(seen(&cluster.server, &ada, "title"), json!(["Wrong"]));
    assert!(has_changed(&cluster.server, &teacher));
    let waiting = cluster.submit(RIGHT);
    let worker = cluster.worker("b", &["--jobs=2"]);
    assert_eq!(cluster.verdict(waiting), "AC");
    until("the change to be undone", || {
        !has_changed(&cluster.server, &teacher)
    });

    // The failure is known even before a worker has joined.
    drop(worker);
    cluster.server.restart();
    when_in_state(&cluster.server, &teacher, "sum", "failed");
    assert_eq!(seen(&cluster.server, &ada, "title"), json!(["Good"]));
}

#[test]
#[ignore = "needs nats-server"]
fn a_package_keeps_its_scripts_and_the_time_limit_that_the_server_derived() {
    needs_a_broker!();
    let broker = Broker::with("");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    let scene = &cluster.server.scene;
    // Every microsecond of a new measurement would show in this limit.
    let yaml = "problem_format_version: 2025-09\nname: P\nuuid: 1\n\
                limits: {time_resolution: 0.001, time_multipliers: {ac_to_time_limit: 200}}";
    let files = [
        ("problem.yaml", yaml),
        ("data/sample/1.in", "1 2\n"),
        ("data/sample/1.ans", "odd\n"),
        ("data/secret/1.in", "-> ../sample/1.in"),
        ("data/secret/1.ans", "odd\n"),
        (
            "output_validator/run",
            "#!/bin/sh\nread x; [ $x = 3 ] && exit 42; exit 43",
        ),
        ("submissions/accepted/a.py", RIGHT),
    ];
    zip(scene, "problems/add.zip", "add/", &files);
    let own_cache = scene.path("cache");
    cluster.server.restart();
    let mut command = cluster.worker_command("a", &[]);
    command.env("GAVEL_CACHE_DIR", own_cache);
    let _worker = cluster.launch("a", command);
    assert_judged_alike(&cluster, "add", &[(RIGHT, "AC"), (WRONG, "WA")]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_source_a_problem_and_a_result_may_be_larger_than_a_message() {
    needs_a_broker!();
    const LARGE: usize = 1_200_000;
    let broker = Broker::with("");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    let scene = &cluster.server.scene;
    let case = |number| {
        format!(
            "[[case]]\ninput = '{number}'\nexpected = '0'\nhint = '{}'\n",
            "h".repeat(LARGE / 4)
        )
    };
    let large = "[[case]]\ninput_file = 'large.txt'\nexpected = '1200000'\n";
    scene
        .file("problems/large/problem.toml", "format = 1\ntitle = 'Large'")
        .file("problems/large/large.txt", "x".repeat(LARGE))
        .file(
            "problems/large/tests/a.toml",
            large.to_owned() + (0..4).map(case).collect::<String>().as_str(),
        );
    cluster.server.restart();
    let _worker = cluster.worker("a", &[]);
    let source = format!("# {}\nprint(len(input()))\n", "x".repeat(LARGE));
    assert_judged_alike(&cluster, "large", &[(&source, "WA")]);
    let result = cluster.judging(1)["result"].take();
    assert_eq!(result["cases"][0]["verdict"], "AC");
    assert!(result.to_string().len() > LARGE);
}

#[test]
#[ignore = "takes long"]
fn a_problem_that_the_broker_has_no_room_for_is_je_with_the_cause() {
    needs_a_broker!();
    let broker = Broker::with("jetstream { max_file_store: 1MB }");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    crate::server::harness::add_problem(&cluster.server.scene, "large");
    let filler = "x".repeat(2 << 20);
    cluster
        .server
        .scene
        .file("problems/large/filler.txt", filler);
    cluster.server.restart();
    let _worker = cluster.worker("a", &[]);
    let result = cluster.judging(cluster.submit_in("python", "large", RIGHT))["result"].take();
    assert_eq!(result["verdict"], "JE");
    assert!(
        result["message"].to_string().contains("cannot be uploaded"),
        "{result}"
    );

    assert_eq!(cluster.verdict(cluster.submit(RIGHT)), "AC");

    let unseen = format!("{:?}", cluster.server.scene.path(""));
    cluster
        .server
        .scene
        .file("problems/large/filler.txt", unseen);
    cluster.post("rejudges", json!({ "verdict": "JE" }));
    assert_eq!(cluster.verdict(1), "AC");
}
