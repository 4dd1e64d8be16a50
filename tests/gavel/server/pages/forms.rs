//! The main paths without scripts, and what a refused form keeps.

use super::visitor::*;
use crate::server::harness::{Account, RIGHT, Server, WRONG, eventually};

const SUM: &str = "/problems/sum";

fn visitor(server: &Server, name: &str, role: &str) -> Visitor {
    Visitor::signed_in(server, &server.add_user(name, role))
}

#[test]
fn a_student_tries_and_submits_without_scripts() {
    needs!("python");
    let server = Server::start();
    let ann = visitor(&server, "ann", "student");
    assert_has(
        &ann.page(SUM),
        &["<mi>a</mi>", "1 2</pre>", "Your solution goes here"],
    );

    let try_out = |fields: Fields| {
        let page = with_status(ann.post(SUM, fields), 200);
        assert_has(&page, &["print(a - b)\n</textarea>"]);
        match page.contains("data-follow") {
            true => ann.settled(&between(&page, "data-follow=\"", "\"")),
            false => page,
        }
    };
    assert_has(
        &try_out(&solution("samples", WRONG)),
        &["Wrong answer", "Add them."],
    );
    let own = [&solution("input", WRONG)[..], &[("input", "50 8")]].concat();
    assert_has(&try_out(&own), &["It ran", ">42</pre>"]);
    assert_has(&ann.page("/submissions"), &["Nothing has been submitted"]);

    let typed = WRONG.replace('\n', "\r\n");
    let page = ann.settled(location(&ann.post(SUM, &solution("submit", &typed))));
    assert_has(&page, &["Wrong answer", "1 of 4 points"]);
    assert_eq!(ann.page("/submissions/1/source"), WRONG);

    let wide = format!("\u{feff}{RIGHT}");
    let wide = Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes));
    let fields = [
        ("action", "submit"),
        ("language", "rust"),
        ("source", WRONG),
    ];
    let page = ann.settled(location(&ann.upload(SUM, &fields, "mine.py", &wide)));
    assert_has(&page, &["4 of 4 points", "mine.py", "print(a + b)"]);
    assert_has(&ann.page("/"), &["1 of 1 solved"]);
    assert_has(&ann.page(SUM), &["print(a + b)\n</textarea>"]);
    let saved = ann.get("/submissions/2/source");
    assert_eq!(header_of(&saved, "content-length"), wide.len().to_string());
}

#[test]
fn a_refused_submission_says_why_and_keeps_the_source() {
    let server = Server::with(&["--workers=0", "--submit-rate=1"]);
    let ann = visitor(&server, "ann", "student");
    let submit = |source: &str| ann.post(SUM, &solution("submit", source));
    assert_has(&with_status(submit(" "), 422), &["The source is empty"]);
    let long = "x".repeat(2_100_000);
    assert_has(&with_status(submit(&long), 413), &["2 MiB", &long]);
    let huge = ann.upload(SUM, &[], "huge.py", &vec![b'x'; 8 << 20]);
    assert_has(&with_status(huge, 413), &["at most 8 MiB"]);
    assert_has(
        &ann.page(location(&submit(RIGHT))),
        &["Waiting", "http-equiv"],
    );
    assert_has(&with_status(submit(WRONG), 429), &["Try again in", WRONG]);
}

#[test]
fn a_list_is_paged_with_its_filter_kept() {
    let server = Server::with(&["--workers=0", "--submit-rate=100"]);
    let [ann, bob] = ["ann", "bob"].map(|name| server.add_user(name, "student"));
    for account in [&ann, &bob].into_iter().chain([&ann; 50]) {
        server.submit(account, RIGHT);
    }
    let teacher = visitor(&server, "tea", "teacher");
    let first = teacher.page("/submissions?user=ann&problem=&verdict=");
    assert_has(&first, &[">#52<", ">#3<"]);
    let older = between(&first, "rel=\"next\" href=\"", "\"").replace("&#38;", "&");
    let older = teacher.page(&older);
    assert_has(&older, &[">#1<"]);
    assert_lacks(&older, &[">#2<", ">#3<", "rel=\"next\""]);
    assert_has(
        &teacher.page("/teach/queue"),
        &["\"queued\">52<", "No worker"],
    );
}

#[test]
fn a_new_password_ends_other_sessions_and_a_new_token_works() {
    let server = Server::with(&["--workers=0"]);
    let account = server.add_user("ann", "student");
    let [mut here, there] = [(); 2].map(|()| Visitor::signed_in(&server, &account));
    let new = "a long new password";
    let change = |again| {
        let fields = [("old", &*account.password), ("new", new), ("again", again)];
        here.post("/account/password", &fields)
    };
    assert_has(&with_status(change("a slip"), 422), &["differ"]);
    let changed = change(new);
    here.take_session(&changed);
    assert_eq!(location(&there.get("/")), "/sign-in");
    assert_eq!(there.sign_in("ann", new).status, 303);

    let page = here.post("/account/token", &[]).text;
    let token = between(&page, "id=\"token\">", "<");
    assert_lacks(&here.page("/account"), &[&token]);
    let renewed = Account {
        token,
        ..account.clone()
    };
    let status = |account| server.api(Some(account)).get("/api/v1/submissions").status;
    assert_eq!([status(&renewed), status(&account)], [200, 401]);
}

#[test]
fn an_assignment_is_checked_kept_and_exported() {
    needs!("python");
    let server = Server::start();
    let teacher = visitor(&server, "tea", "teacher");
    let ann = server.add_user("1001", "student");
    let add = |file| teacher.post("/teach/assignments", &[("name", "week"), ("file", file)]);
    let faulty = with_status(add("format = 1\nproblems = ['sum']\ndeu = 3"), 422);
    assert_has(&faulty, &["role=\"alert\"", "deu = 3</textarea>"]);
    teacher.assign("week", "sum", "");
    assert_has(&with_status(add("format = 1"), 409), &["already"]);

    let edit = "/teach/assignments/week/edit";
    let file = b"format = 1\nproblems = ['sum']\ntimezone = 'Asia/Tokyo'";
    let fields = [("title", "Week 1"), ("opens", "2020-01-02T09:30")];
    assert_eq!(teacher.upload(edit, &fields, "week.toml", file).status, 303);
    assert_has(&teacher.page(edit), &["2020-01-02T09:30", "Asia/Tokyo"]);
    assert_has(
        &teacher.page("/assignments/week"),
        &["2 Jan 2020, 09:30 JST"],
    );

    server.result(&ann, server.submit(&ann, WRONG));
    let grades = teacher.page("/teach/assignments/week/grades.csv");
    assert_has(&grades, &["WA,1,4,"]);
    let canvas = b"Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77)\n\
        Points Possible,,,,,4\n\"Lee, Ann\",5,1001,ann,A,\n";
    let filled = teacher.upload("/teach/assignments/week/lms", &[], "canvas.csv", canvas);
    assert_has(&with_status(filled, 200), &["5,1001,ann,A,1"]);
}

#[test]
fn a_student_reads_their_note_and_a_teacher_can_mend_what_no_longer_grades() {
    let server = Server::with(&["--workers=0"]);
    let [ann, teacher] =
        [("ann", "student"), ("tea", "teacher")].map(|(name, role)| visitor(&server, name, role));
    let terms = "void = ['sum/secret/large']\nstudents.ann.note = 'Well done'";
    teacher.assign("week", "sum", terms);
    let page = "/assignments/week";
    assert_has(&ann.page(page), &["Well done", "1 void case as passed"]);

    std::fs::remove_file(server.scene.path("problems/sum/tests/secret.toml")).unwrap();
    teacher.post("/teach/problems/reload", &[]);
    let form = with_status(teacher.get(page), 409);
    assert_has(&form, &["has no case", "/teach/assignments/week/edit"]);
    assert_lacks(&with_status(ann.get(page), 409), &["secret/large"]);
}

#[test]
fn verdicts_show_while_later_cases_still_run_and_lateness_is_told() {
    needs!("python");
    let server = Server::with(&["--workers=1"]);
    let late = "due = 2020-01-01T00:00:00\n[late]\nmax_days = 0";
    visitor(&server, "tea", "teacher").assign("week", "sum", late);
    let ann = visitor(&server, "ann", "student");
    assert_has(&ann.page(SUM), &["has passed", "Late work scores 0"]);

    let stalling = format!("{WRONG}import time\nif a + b > 9: time.sleep(40)");
    let submitted = ann.post(SUM, &solution("submit", &stalling));
    let path = format!("{}/result", location(&submitted));
    let look = || Some(ann.page(&path)).filter(|page| page.contains("<i class=\"good\""));
    let page = eventually("the samples' verdicts", look);
    assert_has(&page, &["Running", "<i></i>", "data-follow"]);
}

#[test]
fn only_a_teacher_reads_what_a_checker_tells_the_jury() {
    needs!("python");
    let mut server = Server::stopped(&[]);
    let manifest = "format = 1\ntitle = 'Sum'\n[compare]\nchecker = 'checker.py'";
    let checker = "import sys\nif sys.stdin.read() == open(sys.argv[2]).read(): sys.exit(42)\n\
        open(sys.argv[3] + '/judgemessage.txt', 'w').write('for the jury')\nsys.exit(43)";
    server.scene.file("problems/sum/problem.toml", manifest);
    server.scene.file("problems/sum/checker.py", checker);
    server.restart();
    let ann = visitor(&server, "ann", "student");
    let page = ann.settled(location(&ann.post(SUM, &solution("submit", WRONG))));
    assert_has(&page, &["Wrong answer"]);
    assert_lacks(&page, &["for the jury"]);
    let page = visitor(&server, "tea", "teacher").page("/submissions/1");
    assert_has(&page, &["samples/small: for the jury"]);
}
