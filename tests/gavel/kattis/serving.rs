use super::finding::zip;
use crate::server::harness::{RIGHT, SECRET, Server, WRONG};

#[test]
fn a_server_judges_a_zipped_package_and_keeps_its_secret_data() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let files = [
        ("problem.yaml", "limits: {time_multiplier: 20}"),
        ("data/secret/1.in", &format!("{SECRET} 1\n")),
        ("data/secret/1.ans", "7654322\n"),
        ("submissions/accepted/a.py", RIGHT),
    ];
    zip(&server.scene, "problems/add.zip", "add/", &files);
    server.restart();
    let ada = server.add_user("ada", "student");
    for (source, verdict, score) in [(RIGHT, "AC", 1.0), (WRONG, "WA", 0.0)] {
        let result = server.result(&ada, server.submit_to(&ada, "add", source));
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&verdict.into(), &score.into())
        );
        assert!(!result.to_string().contains("765432"), "{result}");
    }
}
