//! Workers, the broker and the server stop and die.

use super::cluster::{Broker, Cluster, essence, judged_locally, until};
use crate::server::harness::RIGHT;
use futures_util::TryStreamExt;
use rustix::process::Signal;
use serde_json::{Value, json};
use std::{fs, thread, time::Duration};

const QUICK: &str = "--ack-wait=2s";

#[test]
#[ignore = "takes long"]
fn with_200_in_flight_a_worker_the_broker_and_the_server_are_killed() {
    needs_a_broker!();
    let mut broker = Broker::with("");
    let mut cluster = Cluster::start(&broker, &[QUICK]);
    // Each has a result of its own, so that one that went to another submission would show.
    let source = |number| match number % 4 {
        0 => format!("{RIGHT}# {number}"),
        1 => format!("print({number})"),
        2 => format!("raise ValueError({number})"),
        _ => format!("print({number}"),
    };
    let sources = Vec::from_iter((0..11).map(source));
    let sources = Vec::from_iter(sources.iter().map(String::as_str));
    let local = judged_locally(&cluster.server.scene, "sum", &sources);
    let students = ["ada", "bob", "cyd"].map(|name| cluster.server.add_user(name, "student"));
    let submit = |at: usize| cluster.server.submit(&students[at % 3], sources[at % 11]);
    let ids = Vec::from_iter((0..200).map(submit));

    let flags = ["--jobs=2", "--no-cache"];
    let (first, _second) = (cluster.worker("a", &flags), cluster.worker("b", &flags));
    let wait_until_left = |cluster: &Cluster, most: u64| {
        until("judging", || {
            let queue = cluster.get("queue");
            assert_ne!(queue["queued"], 0, "it is over too soon");
            queue["queued"].as_u64().unwrap() <= most && queue["running"] != 0
        })
    };
    wait_until_left(&cluster, 180);
    drop(first);
    let _first = cluster.worker("a", &flags);
    wait_until_left(&cluster, 140);
    broker.restart();
    wait_until_left(&cluster, 100);
    cluster.server.restart();

    for (at, id) in ids.into_iter().enumerate() {
        let result = essence(&cluster.judging(id)["result"]);
        assert_eq!(result, local[at % 11], "{id}");
        assert_eq!(cluster.judgings(id).len(), 1);
    }
    let queue = cluster.get("queue");
    assert_eq!([&queue["queued"], &queue["running"]], [0, 0]);
}

#[test]
#[ignore = "takes long"]
fn a_long_job_stays_with_its_worker_until_that_dies() {
    needs_a_broker!();
    let broker = Broker::with("");
    let cluster = Cluster::start(&broker, &["--ack-wait=3s"]);
    let gate = cluster.gate("long");
    let (first, id) = (
        cluster.unconfined_worker("a", 1),
        cluster.submit(&gate.solution()),
    );
    gate.wait_for_starts(1);
    let _second = cluster.unconfined_worker("b", 1);
    cluster.wait_for_workers(&["a", "b"]);
    thread::sleep(Duration::from_millis(4500));
    assert_eq!(gate.starts(), 1);

    drop(first);
    gate.wait_for_starts(2);
    gate.open();
    let judging = cluster.judging(id);
    assert_eq!(judging["result"]["verdict"], "AC");
    assert_eq!(
        (&judging["worker"], &judging["tries"]),
        (&json!("b"), &json!(2))
    );
    cluster.wait_for_workers(&["b"]);
}

#[test]
#[ignore = "needs nats-server"]
fn sigterm_finishes_the_jobs_in_hand_and_sigint_gives_them_back() {
    needs_a_broker!();
    let broker = Broker::with("");
    let cluster = Cluster::start(&broker, &["--ack-wait=1h"]);
    let gates = ["first", "second"].map(|name| cluster.gate(name));
    let first = cluster.submit(&gates[0].solution());
    let mut worker = cluster.unconfined_worker("a", 1);
    gates[0].wait_for_starts(1);
    worker.signal(Signal::TERM);
    until("it to stop", || {
        cluster.get("queue")["workers"][0]["excuse"].is_string()
    });
    let ids = [first, cluster.submit(&gates[1].solution())];
    cluster.wait_for_reason(ids[1], "It is stopping");
    gates[0].open();
    assert!(worker.ending().success());
    assert_eq!(cluster.verdict(ids[0]), "AC");
    cluster.wait_for_reason(ids[1], "No worker is running");
    assert_eq!((gates[0].starts(), gates[1].starts()), (1, 0));

    let mut worker = cluster.unconfined_worker("b", 1);
    gates[1].wait_for_starts(1);
    worker.signal(Signal::INT);
    assert!(worker.ending().success());
    gates[1].open();
    let _worker = cluster.unconfined_worker("c", 1);
    let judging = cluster.judging(ids[1]);
    assert_eq!(
        (&judging["worker"], &judging["tries"]),
        (&json!("c"), &json!(1))
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_sigterm_that_also_hits_the_sandbox_costs_no_result() {
    needs_a_broker!();
    let broker = Broker::with("");
    let cluster = Cluster::start(&broker, &[]);
    let gate = cluster.gate("hit");
    let is_hit = "    if open('starts').read() == '.': os.kill(os.getppid(), 15)\n";
    let id = cluster.submit(&(gate.solution() + is_hit));
    let worker = cluster.worker("a", &["--sandbox=none", "--fresh"]);
    gate.wait_for_starts(1);
    worker.signal(Signal::TERM);
    until("it to stop", || {
        cluster.get("queue")["workers"][0]["excuse"].is_string()
    });
    gate.open();
    assert_eq!((cluster.verdict(id), gate.starts()), (json!("AC"), 2));
}

#[test]
#[ignore = "takes long"]
fn a_job_that_keeps_killing_workers_ends_as_je_and_takes_no_other_with_it() {
    needs_a_broker!();
    let broker = Broker::with("");
    let cluster = Cluster::start(&broker, &[QUICK]);
    let gate = cluster.gate("poison");
    let poison = cluster.submit(&gate.solution());
    let innocent = cluster.submit(&format!("import time\ntime.sleep(0.2)\n{RIGHT}"));
    for tries in 1..=5 {
        let _killed = cluster.unconfined_worker("a", 3);
        gate.wait_for_starts(tries);
    }
    let _worker = cluster.unconfined_worker("a", 3);
    let judging = cluster.judging(poison);
    let result = &judging["result"];
    assert_eq!(
        (&result["verdict"], &result["score"]),
        (&json!("JE"), &Value::Null)
    );
    assert!(
        result["message"].to_string().contains("after 5 tries"),
        "{result}"
    );
    assert_eq!((gate.starts(), &judging["tries"]), (5, &json!(5)));
    assert_eq!(cluster.verdict(innocent), "AC");
}

#[test]
#[ignore = "takes long"]
fn a_late_or_repeated_result_overwrites_no_rejudge() {
    needs_a_broker!();
    let broker = Broker::with("");
    let cluster = Cluster::start(&broker, &[QUICK]);
    let gate = cluster.gate("late");
    let id = cluster.submit(&gate.solution());
    let mut frozen = cluster.unconfined_worker("frozen", 1);
    gate.wait_for_starts(1);
    frozen.signal(Signal::STOP);
    let _slow = cluster.unconfined_worker("slow", 1);
    gate.wait_for_starts(2);

    // The rejudge has no case in which the solution waits.
    let changed = "[[case]]\ninput = '2 2'\nexpected = '5'";
    (cluster.server.scene).file("problems/sum/tests/samples.toml", changed);
    let _quick = cluster.unconfined_worker("quick", 1);
    cluster.post("rejudges", json!({ "submission": id }));
    assert_eq!(cluster.verdict(id), "WA");

    gate.open();
    until("the late result", || {
        cluster.judgings(id)[1]["worker"] == "slow"
    });
    let judgings = cluster.judgings(id);
    assert_eq!(judgings[1]["result"]["verdict"], "AC");
    frozen.signal(Signal::CONT);
    frozen.wait_for("\"judged\"");
    frozen.signal(Signal::TERM);
    assert!(frozen.ending().success());
    assert_eq!(
        (cluster.verdict(id), cluster.judgings(id)),
        (json!("WA"), judgings)
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_result_meant_for_another_database_is_not_taken() {
    needs_a_broker!();
    let broker = Broker::with("");
    let mut earlier = Cluster::start(&broker, &[]);
    let gate = earlier.gate("earlier");
    let id = earlier.submit(&gate.solution());
    let _worker = earlier.unconfined_worker("a", 1);
    gate.wait_for_starts(1);
    earlier.server.kill();

    let later = Cluster::start(&broker, &[]);
    assert_eq!(later.submit("print(0)"), id);
    later.wait_for_workers(&["a"]);
    gate.open();
    assert_eq!(later.verdict(id), "WA");
}

#[test]
#[ignore = "needs nats-server"]
fn submissions_wait_for_a_broker_that_is_down_or_has_lost_its_storage() {
    needs_a_broker!();
    let mut broker = Broker::with("");
    broker.kill();
    let cluster = Cluster::start(&broker, &["--ack-wait=1h"]);
    let gate = cluster.gate("held");
    let held = cluster.submit(&gate.solution());
    cluster.wait_for_reason(held, "cannot reach its queue");
    assert!(
        cluster.get("queue")["outage"]
            .to_string()
            .contains(&broker.address())
    );
    let _worker = cluster.unconfined_worker("a", 1);
    broker.restart();
    gate.wait_for_starts(1);

    broker.kill();
    let waiting = cluster.submit(RIGHT);
    cluster.wait_for_reason(waiting, "cannot reach its queue");
    gate.open();
    fs::remove_dir_all(broker.scene.path("storage")).unwrap();
    broker.restart();
    assert_eq!(
        [cluster.verdict(held), cluster.verdict(waiting)],
        ["AC", "AC"]
    );
    assert_eq!(cluster.get("queue")["outage"], Value::Null);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_vanishes_from_the_broker_is_handed_out_again() {
    needs_a_broker!();
    let broker = Broker::with("");
    let cluster = Cluster::start(&broker, &["--ack-wait=1h"]);
    let dead = cluster.worker("dead", &[]);
    cluster.wait_for_workers(&["dead"]);
    drop(dead);
    let id = cluster.submit(RIGHT);
    let purge = async |jetstream: async_nats::jetstream::Context| {
        let names: Vec<_> = jetstream.stream_names().try_collect().await.unwrap();
        let jobs = names.iter().find(|name| name.contains("_jobs_")).unwrap();
        let jobs = jetstream.get_stream(jobs).await.unwrap();
        jobs.purge().await.unwrap().purged == 1
    };
    until("the job to be stored", || broker.visit(purge));
    let _worker = cluster.worker("a", &[]);
    assert_eq!(cluster.verdict(id), "AC");
}
