//! Tokens, credentials files and TLS. Every key is made for the one test.

use super::cluster::{Broker, Cluster};
use crate::{
    server::{harness::RIGHT, pages::visitor::Visitor},
    support::{Outcome, Scene},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use nkeys::KeyPair;
use serde_json::{Value, json};
use std::process::Command;

/// Also that `secret` shows nowhere.
fn assert_judges(access: &[&str], secret: &str) -> Cluster {
    let mut cluster = Cluster::stopped(access, &[]);
    cluster.server.restart();
    let worker = cluster.worker("a", &[]);
    assert_eq!(cluster.verdict(cluster.submit(RIGHT)), "AC");
    assert!(
        ![worker.log(), cluster.server.log()]
            .concat()
            .contains(secret)
    );
    cluster
}

#[track_caller]
fn assert_refused(access: &[&str], words: &str) {
    let scene = Scene::new();
    for command in [
        &["worker"][..],
        &["serve", "--data=data", "--listen=127.0.0.1:0"],
    ] {
        let outcome = scene.run(&[command, access].concat());
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        assert!(outcome.stderr.contains(words), "{outcome:?}");
        assert!(!outcome.stderr.contains("sesame"), "{outcome:?}");
    }
}

fn file_flag(flag: &str, scene: &Scene, name: &str) -> String {
    format!("--queue-{flag}={}", scene.path(name).display())
}

#[test]
#[ignore = "needs nats-server"]
fn a_token_comes_from_the_address_a_file_or_the_environment() {
    needs_a_broker!();
    let mut broker = Broker::with("authorization { token: sesame }");
    let with = |token| format!("--queue=nats://{token}@{}", broker.address());
    assert_refused(&[&broker.flag()], "authorization violation");
    assert_refused(&[&with("not-sesame")], "authorization violation");
    let mut cluster = assert_judges(&[&with("sesame")], "sesame");

    broker.scene.file("token", "\u{feff}sesame\r\n");
    cluster.access = vec![broker.flag()];
    let _by_file = cluster.worker("file", &[&file_flag("token-file", &broker.scene, "token")]);
    let mut command = cluster.worker_command("variable", &[]);
    command.env("GAVEL_QUEUE_TOKEN", "sesame");
    let by_variable = cluster.launch("variable", command);
    cluster.wait_for_workers(&["a", "file", "variable"]);

    broker.kill();
    cluster.wait_for_reason(cluster.submit(RIGHT), "cannot reach its queue");
    by_variable.wait_for("waiting for the queue");
    let page = Visitor::signed_in(&cluster.server, &cluster.teacher).page("/teach/queue");
    assert!(page.contains(&broker.address()), "{page}");
    assert!(
        ![page, cluster.server.log(), by_variable.log()]
            .concat()
            .contains("sesame")
    );
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, mut claims: Value) -> String {
    claims["version"] = json!(2);
    let (iss, sub) = (issuer.public_key(), subject.public_key());
    let parts = [
        json!({ "typ": "JWT", "alg": "ed25519-nkey" }),
        json!({ "iss": iss, "sub": sub, "iat": 1, "nats": claims }),
    ];
    let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
    let signature = BASE64.encode(issuer.sign(signed.as_bytes()).unwrap());
    format!("{signed}.{signature}")
}

#[test]
#[ignore = "needs nats-server"]
fn a_credentials_file_lets_in_its_holder_alone() {
    needs_a_broker!();
    let operator = KeyPair::new_operator();
    let [system, account, stranger] = [(); 3].map(|()| KeyPair::new_account());
    let limits = json!({
        "subs": -1, "data": -1, "payload": -1, "conn": -1, "wildcards": true,
        "mem_storage": -1, "disk_storage": -1, "streams": -1, "consumer": -1,
    });
    let broker = Broker::with(&format!(
        "operator: {}\nsystem_account: {1}\nresolver: MEMORY\nresolver_preload: {{\n{1}: {2}\n{3}: {4}\n}}",
        jwt(&operator, &operator, json!({ "type": "operator" })),
        system.public_key(),
        jwt(&operator, &system, json!({ "type": "account" })),
        account.public_key(),
        jwt(
            &operator,
            &account,
            json!({ "type": "account", "limits": limits })
        ),
    ));
    let user = KeyPair::new_user();
    let seed = user.seed().unwrap();
    for (name, issuer) in [("own", &account), ("foreign", &stranger)] {
        let claims = json!({ "type": "user", "subs": -1, "data": -1, "payload": -1 });
        let jwt = jwt(issuer, &user, claims);
        let text = format!(
            "-----BEGIN NATS USER JWT-----\n{jwt}\n------END NATS USER JWT------\n\n\
             -----BEGIN USER NKEY SEED-----\n{seed}\n------END USER NKEY SEED------"
        );
        broker.scene.file(name, text);
    }
    broker.scene.file("other", "sesame");
    let creds = |name| file_flag("creds", &broker.scene, name);
    assert_refused(
        &[&broker.flag(), &creds("foreign")],
        "authorization violation",
    );
    assert_refused(
        &[&broker.flag(), &creds("other")],
        "is not a NATS credentials file",
    );
    assert_refused(&[&broker.flag(), &creds("missing")], "cannot read");
    assert_judges(&[&broker.flag(), &creds("own")], &seed);
}

#[test]
#[ignore = "needs nats-server"]
fn tls_proves_the_broker_and_its_clients() {
    needs_a_broker!();
    if which::which("openssl").is_err() {
        return crate::support::skip("openssl is not installed");
    }
    let mut broker = Broker::stopped();
    let leaf = format!(
        "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:{} -addext basicConstraints=CA:FALSE",
        broker.host
    );
    for (name, more) in [
        ("ca", ""),
        ("other", ""),
        ("broker", &leaf),
        ("client", &leaf),
    ] {
        let words = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {more}"
        );
        let mut openssl = Command::new("openssl");
        openssl.args(words.split_whitespace());
        let made = Outcome::of(openssl.current_dir(broker.scene.path("")));
        assert_eq!(made.code, Some(0), "{made:?}");
    }
    let config = "tls { cert_file: broker.pem, key_file: broker.key, ca_file: ca.pem, verify: true, timeout: 60 }
                  authorization { user: ada, password: sesame, timeout: 60 }";
    broker.scene.file("nats.conf", config);
    broker.restart();
    let queue = format!("--queue=tls://ada:sesame@{}", broker.address());
    let flag = |flag, name| file_flag(flag, &broker.scene, name);
    let (ca, cert, key) = (
        flag("ca", "ca.pem"),
        flag("cert", "client.pem"),
        flag("key", "client.key"),
    );
    assert_refused(
        &[&queue, &flag("ca", "other.pem"), &cert, &key],
        "--queue-ca",
    );
    assert_refused(&[&queue, &ca], "--queue-cert");
    assert_judges(&[&queue, &ca, &cert, &key], "sesame");

    let plain = Broker::with("");
    assert_refused(&[&plain.flag(), &ca], "--queue-ca");
}

#[test]
fn wrong_usage_is_refused() {
    assert_refused(
        &["--queue=http://sesame@127.0.0.1"],
        "write nats://HOST:PORT",
    );
    assert_refused(&["--queue-creds=a"], "--queue <URL>");
    assert_eq!(Scene::new().run(&["worker"]).code, Some(2));
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_does_not_start_without_a_sandbox_or_with_a_language_that_it_lacks() {
    needs_a_broker!();
    let broker = Broker::with("");
    let refusal = |flag: &str| {
        let mut worker = broker.scene.command(&["worker", &broker.flag(), flag]);
        let outcome = Outcome::of(
            worker
                .env("GAVEL_LANDLOCK_ABI", "1")
                .env("GAVEL_LANGUAGES", "rare.toml"),
        );
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        outcome.stderr
    };
    broker.scene.file(
        "rare.toml",
        "[rare]\nlike = 'python'\ntool = 'no-such-tool'",
    );
    assert!(refusal("--sandbox=landlock").contains("does not work here"));
    assert!(refusal("--languages=cobol").contains("there is no language"));
    assert!(refusal("--languages=rare").contains("no toolchain for rare"));
}
