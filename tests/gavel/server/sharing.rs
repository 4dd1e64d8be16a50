//! Slow solutions keep nobody waiting.

use super::harness::{Account, RIGHT, Server, eventually};
use crate::support::Scene;

pub const SPINS: &str = "while True: pass";
pub const SLEEPS: &str = "import time\ntime.sleep(999)";

/// It takes an endless solution minutes. Its hidden cases come first in its files.
pub fn add_long_problem(scene: &Scene) {
    let cases = "[[case]]\ninput = '1 2'\nexpected = '3'\n".repeat(200);
    scene.file("problems/long/problem.toml", "[limits]\ntime = '1s'");
    scene.file("problems/long/tests/secret.toml", &cases);
    scene.file("problems/long/tests/visible.toml", cases);
}

pub fn assert_passes_endless_solutions(server: &Server) {
    let status = |account: &Account, id| {
        let path = format!("/api/v1/submissions/{id}");
        server.api(Some(account)).get(&path).expect(200)
    };
    let endless = [("ada", SPINS), ("bob", SLEEPS)].map(|(name, source)| {
        let account = server.add_user(name, "student");
        let id = server.submit_to(&account, "long", source);
        (account, id)
    });
    let newcomer = server.add_user("cyd", "student");
    for account in [&newcomer, &endless[0].0] {
        let id = server.submit_to(account, "sum", &format!("{RIGHT}# {}", account.name));
        assert_eq!(server.result(account, id)["verdict"], "AC");
    }
    for (account, id) in &endless {
        let has_begun = || Some(status(account, *id)).filter(|it| it["done"].as_u64() > Some(0));
        let running = eventually("a case of an endless solution", has_begun);
        assert!(running["verdicts"][0].is_null(), "{running}");
        assert_eq!(running["verdicts"][200], "TLE");
    }
}

#[test]
fn one_slot_gets_through_right_solutions_while_endless_ones_go_on() {
    needs!("python");
    let mut server = Server::stopped(&["--workers=1"]);
    add_long_problem(&server.scene);
    server.restart();
    assert_passes_endless_solutions(&server);
}

#[test]
fn in_a_long_queue_a_long_judging_resumes_after_its_samples() {
    needs!("python");
    let mut server = Server::stopped(&["--workers=0"]);
    let case = |input| format!("[[case]]\ninput = '{input}'\nexpected = '1'\n");
    let rest = String::from_iter((100..400).map(case));
    (server.scene)
        .file("problems/long/problem.toml", "")
        .file(
            "problems/long/tests/samples.toml",
            [998, 999].map(case).concat(),
        )
        .file("problems/long/tests/secret.toml", rest);
    server.restart();
    // Only the samples are slow, so that the rest merely seems long. One of the rest is wrong.
    let long = "import time\nn = int(input())\ntime.sleep(0.06 * (n > 900))\nprint(int(n != 399))";
    let teacher = server.add_user("tia", "teacher");
    // The comment keeps it out of the cache.
    let id = server.submit_to(
        &teacher,
        "long",
        &format!("{long} # {:?}", server.scene.path("")),
    );
    for number in 0..8 {
        let student = server.add_user(&format!("s{number}"), "student");
        server.submit_to(&student, "long", "def (");
    }
    server.flags = vec!["--workers=1".to_owned()];
    server.restart();
    let result = server.result(&teacher, id);
    let seen = |it: &serde_json::Value| (it["verdict"] == "AC", it["cached"] == true);
    let seen = Vec::from_iter(crate::support::cases(&result).iter().map(seen));
    assert_eq!(
        seen,
        [
            vec![(true, true); 2],
            vec![(true, false); 299],
            vec![(false, false)]
        ]
        .concat()
    );
}
