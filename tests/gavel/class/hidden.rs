//! Groups that are hidden because of their names.

use super::{grade, read};
use crate::{
    judging::fixtures::{assert_says, text_case},
    server::harness::{SECRET, Server, WRONG},
    support::{Scene, cases},
};
use std::fs;

#[test]
fn a_group_named_secret_hidden_or_private_is_hidden_unless_it_says_otherwise() {
    needs!("python");
    let scene = Scene::new();
    scene
        .file("p/problem.toml", "format = 1\ntitle = 'P'")
        .file("p/statement.md", "Print the input.")
        .file("class/ann.py", "print(0)");
    for (name, head, input) in [
        ("Hidden_2", "", "UNSEEN-1"),
        ("PRIVATE", "", "UNSEEN-2"),
        ("a", "hidden = true\n", "UNSEEN-3"),
        ("secret", "", "UNSEEN-4"),
        ("secret-santa", "hidden = false\n", "open-1"),
        ("the_secret", "", "open-2"),
    ] {
        let text = head.to_owned() + &*text_case("one", input, input);
        scene.file(&format!("p/tests/{name}.toml"), text);
    }

    // A stored fingerprint depends on the order, so only `hidden = true` moves a group.
    let judged = scene.judge(&["p", "class/ann.py"]);
    let listed = cases(&judged[0]).iter();
    let listed = listed.map(|it| format!("{} {}", it["id"].as_str().unwrap(), it["hidden"]));
    let wanted = "Hidden_2/one true, PRIVATE/one true, secret-santa/one false, secret/one true, \
        the_secret/one false, a/one true";
    assert_eq!(Vec::from_iter(listed).join(", "), wanted);

    grade(&scene, "p", &[]);
    let feedback = read(&scene, "results/feedback/ann.html");
    assert_says(&feedback, &["open-1", "open-2", "4 hidden cases"]);
    let shown = scene.run(&["show", "p"]).stdout;
    assert_says(&shown, &["open-1"]);
    assert!(!feedback.contains("UNSEEN") && !shown.contains("UNSEEN"));

    let handout = scene
        .run(&["handout", "p", "--out", "out", "--json"])
        .json();
    assert_eq!([&handout["cases"], &handout["hidden_cases"]], [2, 4]);
    let judged = scene.judge(&["out", "class/ann.py"]);
    let handed_out = cases(&judged[0]).iter();
    assert_eq!(
        Vec::from_iter(handed_out.map(|it| &it["hidden"])),
        [false; 2]
    );
}

#[test]
fn the_server_hides_such_a_group_also_in_a_result_from_when_it_was_visible() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let file = server.scene.path("problems/sum/tests/secret.toml");
    let marked = fs::read_to_string(&file).unwrap();
    fs::write(&file, marked.replace("hidden = true", "hidden = false")).unwrap();
    server.restart();
    let ann = server.add_user("ann", "student");
    let earlier = server.submit(&ann, WRONG);
    assert_says(&server.result(&ann, earlier).to_string(), &[SECRET]);

    fs::write(&file, marked.replace("hidden = true", "")).unwrap();
    server.restart();
    for submission in [earlier, server.submit(&ann, WRONG)] {
        let result = server.result(&ann, submission);
        assert_eq!(result["cases"][2]["hidden"], true);
        assert!(!result.to_string().contains(SECRET), "{result:#}");
    }
}
