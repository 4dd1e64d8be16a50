//! Who gets which job, and what students and teachers are told.

use super::cluster::{Broker, Cluster, until};
use crate::server::{
    harness::{RIGHT, WRONG},
    pages::visitor::{Visitor, assert_has, assert_lacks},
    sharing,
};
use async_nats::jetstream::stream;
use serde_json::json;

const IN_C: &str =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";

#[test]
fn a_worker_takes_only_what_it_has_toolchains_for() {
    needs_a_broker!();
    needs!("c");
    let broker = Broker::with("");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    let scene = &cluster.server.scene;
    scene.file(
        "problems/checked/problem.toml",
        "format = 1\ntitle = 'C'\n[compare]\nchecker = 'yes.c'",
    );
    scene.file("problems/checked/yes.c", "int main() { return 42; }");
    scene.file(
        "problems/checked/tests/a.toml",
        "[[case]]\ninput = '1 2'\nexpected = '3'",
    );
    cluster.server.restart();
    let in_c = cluster.submit_in("c", "sum", IN_C);
    let checked = cluster.submit_in("python", "checked", WRONG);
    cluster.wait_for_reason(in_c, "No worker is running");

    let _snake = cluster.worker("<snake>", &["--languages=py", "--jobs=3"]);
    let judging = cluster.judging(cluster.submit(RIGHT));
    assert_eq!(judging["worker"], "<snake>");
    let queue = cluster.get("queue");
    assert_eq!(
        queue["workers"][0]["toolchains"],
        json!({ "python": judging["toolchain"] })
    );
    assert!(judging["toolchain"].as_str().unwrap().contains("3."));
    assert_eq!([&queue["queued"], &queue["workers"][0]["slots"]], [2, 3]);
    cluster.wait_for_reason(in_c, "No worker has a toolchain for c.");
    cluster.wait_for_reason(checked, "No worker has toolchains for c and python");
    let page = Visitor::signed_in(&cluster.server, &cluster.teacher).page("/teach/queue");
    assert_has(
        &page,
        &["snake", "1 held up. No worker has a toolchain for c."],
    );
    assert_lacks(&page, &["<snake>"]);

    let _both = cluster.worker("both", &["--languages=c,python"]);
    for judging in [in_c, checked].map(|id| cluster.judging(id)) {
        assert_eq!(
            [&judging["worker"], &judging["result"]["verdict"]],
            ["both", "AC"]
        );
    }
}

#[test]
fn no_student_gets_a_whole_worker() {
    needs_a_broker!();
    let broker = Broker::with("");
    let cluster = Cluster::start(&broker, &[]);
    let [ada, bob, cyd] =
        ["ada", "bob", "cyd"].map(|name| cluster.server.add_user(name, "student"));
    let gates = ["ada", "bob"].map(|name| cluster.gate(name));
    let flood = [(); 4].map(|()| cluster.server.submit(&ada, &gates[0].solution()));
    let _worker = cluster.unconfined_worker("a", 2);
    // One for the student's share, and one more since the first is slow.
    gates[0].wait_for_starts(2);
    cluster.server.submit(&bob, &gates[1].solution());
    gates[1].wait_for_starts(1);
    let last = cluster.server.submit(&cyd, RIGHT);
    assert_eq!((cluster.verdict(last), gates[0].starts()), (json!("AC"), 2));
    assert_eq!(cluster.get("queue")["queued"], 2);
    gates.iter().for_each(|gate| gate.open());
    assert_eq!(flood.map(|id| cluster.verdict(id)), ["AC"; 4]);
}

#[test]
fn tries_go_through_the_queue() {
    needs_a_broker!();
    let broker = Broker::with("");
    let cluster = Cluster::start(&broker, &[]);
    let _worker = cluster.worker("a", &[]);
    let tried = |input: Option<&str>| {
        let body =
            json!({ "problem": "sum", "language": "python", "source": WRONG, "input": input });
        let path = format!("/api/v1/tries/{}", cluster.post("tries", body)["id"]);
        cluster.server.api(Some(&cluster.teacher)).when_done(&path)
    };
    assert!(tried(Some("9000 1"))["run"].to_string().contains("8999"));
    let samples = tried(None)["result"].take();
    assert_eq!(samples["verdict"], "WA");
    assert_eq!(samples["cases"].as_array().unwrap().len(), 2);
}

#[test]
fn servers_share_a_broker_only_under_different_names() {
    needs_a_broker!();
    let broker = Broker::with("");
    let first = Cluster::start(&broker, &[]);
    let _worker = first.worker("a", &[]);
    first.wait_for_workers(&["a"]);
    let second = Cluster::start(&broker, &["--workers=1"]);
    let outage = || second.get("queue")["outage"].to_string();
    until("the clash", || {
        outage().contains("another server is using it")
    });
    assert_eq!(second.judging(second.submit(RIGHT))["worker"], "local");

    let mut third = Cluster::stopped(&[&format!("{}/other", broker.flag())], &[]);
    third.server.restart();
    let _worker = third.worker("b", &[]);
    assert_eq!(third.judging(third.submit(RIGHT))["worker"], "b");
    assert_eq!(first.judging(first.submit(RIGHT))["worker"], "a");
}

#[test]
fn another_version_gets_no_jobs_and_both_sides_say_so() {
    needs_a_broker!();
    let broker = Broker::with("");
    let bucket = "gavel_main_workers";
    broker.visit(async |jetstream| {
        let of_an_older_server = stream::Config {
            name: format!("KV_{bucket}"),
            subjects: vec![format!("$KV.{bucket}.>")],
            description: Some("0.0.1".to_owned()),
            max_messages_per_subject: 1,
            ..Default::default()
        };
        jetstream.create_stream(of_an_older_server).await.unwrap();
    });
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    cluster.server.command();
    let worker = cluster.worker("new", &[]);
    worker.wait_for("the server runs gavel 0.0.1, and this is");
    cluster.server.restart();
    assert_eq!(cluster.verdict(cluster.submit(RIGHT)), "AC");

    broker.visit(async |jetstream| {
        let card =
            json!({ "name": "old", "version": "0.0.1", "slots": 1, "toolchains": { "go": "1" } });
        let roll = jetstream.get_key_value(bucket).await.unwrap();
        roll.put("old", card.to_string().into()).await.unwrap();
    });
    worker.signal(rustix::process::Signal::INT);
    cluster.wait_for_workers(&["old"]);
    let id = cluster.submit_in("go", "sum", "package main");
    cluster.wait_for_reason(id, "It runs gavel 0.0.1, and the server runs");
}

#[test]
#[ignore = "takes long"]
fn a_worker_gets_through_right_solutions_while_endless_ones_go_on() {
    needs_a_broker!();
    let broker = Broker::with("");
    let mut cluster = Cluster::stopped(&[&broker.flag()], &[]);
    sharing::add_long_problem(&cluster.server.scene);
    cluster.server.restart();
    let _worker = cluster.worker("a", &["--jobs=1", "--languages=python"]);
    sharing::assert_passes_endless_solutions(&cluster.server);
}
