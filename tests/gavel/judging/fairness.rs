//! Files that would stall the judge, right code that it could blame, and wrong code that could hide its cost.

use crate::{
    languages::add_up,
    support::{Scene, assert_has, assert_verdict, cases, verdicts},
};
use std::path::Path;

const SEVEN: &str = "[[case]]\ninput = ''\nexpected = '7'";

#[test]
#[ignore = "takes long"]
fn a_long_chain_of_names_and_a_file_past_the_parsers_limit_get_a_verdict() {
    needs!("python");
    let scene = add_up();
    let chain =
        String::from_iter((1..5000).map(|it| format!("a{it} = []\na{it}.append(a{})\n", it - 1)));
    scene.file(
        "chain.py",
        format!("a0 = []\n{chain}def addUp(a): return sum(a) + len(a4999) - 1"),
    );
    scene.file(
        "table.py",
        format!(
            "T = [{}]\ndef addUp(a): return sum(a) + T[0]",
            "0,".repeat(400_000)
        ),
    );
    scene.file(
        "deep.py",
        format!("x = {}\ndef addUp(a): return 0", "[".repeat(3_000_000)),
    );
    let results = scene.judge(&["p", "chain.py", "table.py", "deep.py"]);
    for (result, verdict) in results.iter().zip(["AC", "AC", "CE"]) {
        assert_verdict(result, verdict);
    }
    assert_has(&results[1]["notes"][0], &["as it is written"]);
}

#[test]
fn memory_and_time_that_no_process_is_charged_for_do_not_pass() {
    needs!("c");
    let scene = Scene::new();
    scene.problem("[limits]\ntime = '300ms'\nmemory = '32 MiB'", SEVEN);
    let fill = |fd: &str, flags: &str, size: &str, count: u32| {
        format!(
            "for (int i = 0; i < {count}; i++) {{ char *p = mmap(0, {size}, 3, {flags}, {fd}, 0); for (long at = 0; at < {size}; at += 1 << 20) {{ memset(p + at, 1, 1 << 20); madvise(p + at, 1 << 20, MADV_DONTNEED); }} }}"
        )
    };
    let children = "for (int i = 0; i < 600; i++) { if (!fork()) { while (clock() < 1000); _exit(0); } wait(0); }";
    for (name, work, verdict) in [
        ("one.c", fill("-1", "MAP_SHARED | MAP_ANONYMOUS", "64 << 20", 1), "RE"),
        ("many.c", fill("-1", "MAP_SHARED | MAP_ANONYMOUS", "1 << 20", 64), "MLE"),
        ("zero.c", fill("open(\"/dev/zero\", O_RDWR)", "MAP_SHARED", "64 << 20", 1), "RE"),
        ("few.c", fill("-1", "MAP_SHARED | MAP_ANONYMOUS", "1 << 20", 4), "AC"),
        ("pipes.c", "for (int c = 0; c < 4; c++) if (!fork()) { for (int i = 0, p[2]; i < 200; i++) { pipe(p); write(p[1], big, 4096); } pause(); }".to_owned(), "MLE"),
        ("ignored.c", format!("signal(SIGCHLD, SIG_IGN); {children}"), "TLE"),
        ("unwaited.c", format!("sigaction(SIGCHLD, &(struct sigaction) {{ .sa_flags = SA_NOCLDWAIT }}, 0); {children}"), "TLE"),
    ] {
        let headers = ["fcntl", "signal", "stdio", "string", "sys/mman", "sys/wait", "time", "unistd"].map(|it| format!("#include <{it}.h>\n")).concat();
        scene.file(name, format!("{headers}char big[4096];\nint main() {{ {work} usleep(300000); puts(\"7\"); }}"));
        assert_verdict(&scene.judge(&["p", name])[0], verdict);
    }
}

#[test]
fn at_landlock_a_copy_works_and_a_file_in_tmp_is_not_blamed() {
    needs!("python");
    let scene = Scene::new();
    scene.problem("", SEVEN).file(
        "copy.py",
        "import shutil\nopen('a', 'w').write('7')\nshutil.copy2('a', 'b')\nprint(open('b').read())",
    );
    scene.file(
        "tmp.py",
        format!(
            "open({:?}, 'w')\nprint(7)",
            Path::new("/tmp")
                .join(scene.path("").file_name().unwrap())
                .join("x")
        ),
    );
    let results = scene.judge(&["p", "copy.py", "tmp.py", "--sandbox", "landlock"]);
    assert_verdict(&results[0], "AC");
    assert_verdict(&results[1], "JE");
}

/// Each run spins for the next of these times, so that it seems to meet a load that comes and goes.
fn spins(scene: &Scene, milliseconds: &str) -> (String, u64) {
    let log = scene.file("runs", "").path("runs");
    scene.file("a.py", format!("import os, time\nn = os.path.getsize({log:?})\nopen({log:?}, 'a').write('.')\nwhile time.process_time() < [{milliseconds}, 0][n] / 1000: pass\nprint(7)"));
    let result = scene
        .judge(&["p", "a.py", "--sandbox", "none", "--fresh", "--jobs", "1"])
        .remove(0);
    (verdicts(&result), log.metadata().unwrap().len())
}

#[test]
fn a_time_out_is_confirmed_unless_it_is_far_off_or_one_of_many() {
    needs!("python");
    let scene = Scene::new();
    scene.problem("[limits]\ntime = '300ms'", SEVEN);
    assert_eq!(spins(&scene, "400, 400"), ("AC".to_owned(), 3));
    assert_eq!(spins(&scene, "9000"), ("TLE".to_owned(), 1));
    scene.problem(
        "[limits]\ntime = '300ms'",
        &String::from_iter((0..4).map(|it| format!("[[case]]\ninput = '{it}'\nexpected = '7'\n"))),
    );
    // A slowed machine adds up to two runs of the first case.
    let (seen, runs) = spins(&scene, &format!("400{}", ",9000".repeat(9)));
    assert_eq!(seen, "TLE TLE TLE TLE");
    assert!((4 + 3..=6 + 3).contains(&runs), "{runs}");
}

#[test]
fn an_integer_that_javascript_would_round_is_not_held_against_it() {
    needs!("javascript");
    let scene = Scene::new();
    scene.problem(
        "[function]\nname = 'f'\nreturns = 'long'\nparams = [{ name = 'n', type = 'long' }]",
        "[[case]]\ninput = { n = 9007199254740993 }\nexpected = 1",
    );
    let result = scene
        .file("a.js", "const f = (n) => n % 2;")
        .judge(&["p", "a.js"])
        .remove(0);
    assert_verdict(&result, "JE");
    assert_has(&result["message"], &["2^53"]);
}

#[test]
fn many_points_that_differ_within_the_tolerance_are_paired_up() {
    needs!("python");
    let scene = Scene::new();
    scene.problem(
        "[compare]\nmode = 'unordered'\ntolerance = 1e-3\n[limits]\ntime = '5s'",
        "[[case]]\ninput = ''\nexpected_file = 'points'",
    );
    scene.file(
        "p/points",
        String::from_iter(
            (0..40_000).map(|it| format!("{:.9} {it}\n", 1.0 + f64::from(it) * 1e-9)),
        ),
    );
    scene.file(
        "a.py",
        "for i in range(40000): print('%.9f' % (1 - i * 1e-9), i)",
    );
    assert_verdict(&scene.judge(&["p", "a.py"])[0], "AC");
}

#[test]
fn a_strict_comparison_is_named_with_the_place_and_a_crash_gets_no_hint() {
    let scene = Scene::new();
    scene.problem(
        "[compare]\nmode = 'exact'",
        "[[case]]\ninput = ''\nexpected = \"ab\\n\"\nhint = 'think'",
    );
    let results = scene
        .script("space", "echo 'ab '")
        .script("crash", "exit 3")
        .judge(&["p", "space", "crash"]);
    let [space, crash] = [0, 1].map(|at| &cases(&results[at])[0]);
    assert_has(&space["advice"], &["`exact`"]);
    assert_has(&space["diff"], &["line 1, column 3", "?  ^"]);
    assert_eq!(
        (space["hint"].as_str(), crash["hint"].as_str()),
        (Some("think"), None)
    );
    assert!(scene.run(&["show", "p"]).stdout.contains("`exact`"));
}

#[test]
fn an_empty_file_of_cases_loads_but_fails_check_and_stops_grade() {
    let scene = Scene::new();
    scene
        .problem("", SEVEN)
        .file("p/tests/secret.toml", "\n")
        .script("p/submissions/accepted/a", "echo 7")
        .file("class/ann.py", "print(7)");
    assert_eq!(scene.run(&["judge", "p"]).code, Some(0));
    for command in [
        &["check", "p"][..],
        &["grade", "p", "class", "--out", "out"],
    ] {
        let outcome = scene.run(command);
        assert!(
            outcome.code == Some(2) && format!("{outcome:?}").contains("secret.toml"),
            "{outcome:#?}"
        );
    }
    assert!(!scene.path("out").exists());
}
