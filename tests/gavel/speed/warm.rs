use super::doubling;
use crate::support::{Outcome, Scene, assert_verdict, cases};
use serde_json::Value;
use std::{env, fs, process::Command};

/// With one worker, so that a single runtime meets all the cases. Also checks that a fresh
/// runtime for each case gives the same verdicts.
fn judged(files: &[(&str, &str)]) -> Vec<Value> {
    let scene = doubling(5);
    let mut arguments = vec!["p", "--jobs=1"];
    for (name, code) in files {
        scene.file(name, code);
        arguments.push(name);
    }
    let warm = scene.judge(&arguments);
    arguments.push("--fresh");
    for (warm, fresh) in warm.iter().zip(scene.judge(&arguments)) {
        assert_eq!(
            column(warm, "verdict"),
            column(&fresh, "verdict"),
            "{}",
            warm["id"]
        );
    }
    warm
}

fn column<'a>(submission: &'a Value, field: &str) -> Vec<&'a Value> {
    cases(submission).iter().map(|case| &case[field]).collect()
}

fn java(body: &str) -> String {
    format!("class Solution {{ static int calls; int twice(int n) throws Exception {{ {body} }} }}")
}

#[test]
fn nothing_of_a_python_case_reaches_the_next() {
    needs!("python");
    let is_first = "not (seen or hasattr(builtins, 'mark') or hasattr(math, 'mark') \
                    or 'MARK' in os.environ or os.listdir('.') or threading.active_count() > 1)";
    let leave_marks = "seen.append(1); builtins.mark = math.mark = 1; builtins.abs = None; \
                       os.environ['MARK'] = '1'; open('mark', 'w').close(); \
                       threading.Thread(target=time.sleep, args=[5], daemon=True).start()";
    let top = "import builtins, math, os, threading, time\nseen = []";
    let function = format!(
        "{top}\ndef twice(n):\n    answer = abs(2 * n) if {is_first} else 0\n    {leave_marks}\n    return answer\n"
    );
    let program =
        format!("{top}\nprint(abs(2 * int(input())) if {is_first} else 0)\n{leave_marks}\n");
    for submission in judged(&[("function.py", &function), ("program.py", &program)]) {
        assert_verdict(&submission, "AC");
        assert_eq!(column(&submission, "warm"), [true; 5]);
    }
}

#[test]
fn the_copies_that_wait_for_later_cases_cost_a_solution_nothing() {
    needs!("python");
    let threads = "import threading\ngo = threading.Event()\n\
        for _ in range(250): threading.Thread(target=go.wait).start()\ngo.set()\nprint(2 * int(input()))";
    let childless = "import os\ntry: os.wait()\nexcept ChildProcessError: print(2 * int(input()))";
    for submission in judged(&[("threads.py", threads), ("childless.py", childless)]) {
        assert_verdict(&submission, "AC");
        assert_eq!(column(&submission, "warm"), [true; 5]);
    }
}

#[test]
fn a_forked_python_program_ends_as_any_does() {
    needs!("python");
    let programs = [
        (
            "unflushed.py",
            "out = open(1, 'w')\nout.write(str(2 * int(input())))",
        ),
        (
            "at_exit.py",
            "import atexit\natexit.register(print, 2 * int(input()))",
        ),
        (
            "thread.py",
            "import threading\nthreading.Timer(0.01, print, [2 * int(input())]).start()",
        ),
        (
            "by_path.py",
            "print(2 * int(open('/dev/stdin').read()))\nraise SystemExit(0)",
        ),
    ];
    for submission in judged(&programs) {
        assert_verdict(&submission, "AC");
    }
}

#[test]
fn what_an_installed_package_does_at_exit_is_still_done() {
    needs!("python");
    let (scene, tools) = (doubling(2), Scene::new());
    let mut venv = Command::new("python3");
    venv.args(["-m", "venv", "--without-pip"]);
    assert!(venv.arg(tools.path("env")).status().unwrap().success());
    let library = fs::read_dir(tools.path("env/lib")).unwrap().next().unwrap();
    // Importing it registers the callback that empties its buffers.
    let hook = library.unwrap().path().join("site-packages/hook.pth");
    fs::write(hook, "import logging\n").unwrap();
    let program = "import sys\nassert 'logging' in sys.modules\n\
        from logging import StreamHandler, getLogger, handlers\n\
        getLogger().addHandler(handlers.MemoryHandler(9, target=StreamHandler(sys.stdout)))\n\
        getLogger().warning(2 * int(input()))\n";
    scene.file("a.py", program);
    let path = env::var("PATH").unwrap();
    let path = format!("{}:{path}", tools.path("env/bin").display());
    let mut gavel = scene.command(&["judge", "p", "a.py", "--json", "--no-cache"]);
    let submission = &Outcome::of(gavel.env("PATH", path)).submissions()[0];
    assert_verdict(submission, "AC");
    assert_eq!(column(submission, "warm"), [true; 2]);
}

#[test]
fn nothing_of_a_java_case_reaches_the_next() {
    needs!("java");
    let statics = java("return ++calls * 2 * n;");
    let settings = java(
        r#"boolean first = System.getProperty("mark") == null && Locale.getDefault() != Locale.KOREA;
           System.setProperty("mark", "1"); Locale.setDefault(Locale.KOREA); return first ? 2 * n : 0;"#,
    );
    let closes = r#"public class Main { public static void main(String[] a) throws Exception {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt());
        System.out.close(); System.in.close(); } }"#;
    for submission in judged(&[
        ("Statics.java", &statics),
        ("Settings.java", &settings),
        ("Closes.java", closes),
    ]) {
        assert_verdict(&submission, "AC");
        assert!(
            column(&submission, "warm")[1..].contains(&&Value::Bool(true)),
            "{submission}"
        );
    }
}

#[test]
fn a_fresh_jvm_decides_after_a_thread_an_exit_or_a_failure() {
    needs!("java");
    let thread = java(
        r#"for (Thread t : Thread.getAllStackTraces().keySet()) if (t.getName().equals("left")) return 0;
           Thread left = new Thread(() -> { try { Thread.sleep(5000); } catch (Exception e) {} }, "left");
           left.setDaemon(true); left.start(); return 2 * n;"#,
    );
    let exits = java("if (n == 2) System.exit(0); return 2 * n;");
    // Right only where an earlier case has been, which no fresh JVM would allow.
    let remembers = java(
        r#"java.util.logging.Logger root = java.util.logging.Logger.getGlobal();
           boolean first = root.getLevel() == null; root.setLevel(java.util.logging.Level.OFF);
           return first ? 0 : 2 * n;"#,
    );
    let judged = judged(&[
        ("Thread.java", &thread),
        ("Exits.java", &exits),
        ("Remembers.java", &remembers),
    ]);
    assert_verdict(&judged[0], "AC");
    assert_eq!(column(&judged[0], "warm"), [false; 5]);
    assert_eq!(
        column(&judged[1], "verdict"),
        ["AC", "RE", "AC", "AC", "AC"]
    );
    assert_eq!(column(&judged[2], "verdict"), ["WA"; 5]);
}

#[test]
fn the_warm_compiler_keeps_nothing_of_an_earlier_submission() {
    needs!("java");
    // New each time, so that no cached build stands in for the compiler.
    let user = format!(
        "// {:?}\n{}",
        std::time::SystemTime::now(),
        java("return Helper.FACTOR * n;")
    );
    let with_factor =
        |factor| format!("{user}\nclass Helper {{ static final int FACTOR = {factor}; }}");
    let judged = judged(&[
        ("A.java", &with_factor(2)),
        ("B.java", &user),
        ("C.java", &with_factor(3)),
    ]);
    for (submission, verdict) in judged.iter().zip(["AC", "CE", "WA"]) {
        assert_verdict(submission, verdict);
    }
}

#[test]
#[ignore = "takes long"]
fn the_precompiled_header_changes_no_program() {
    needs!("cpp");
    let main = |answer: &str| {
        format!("int main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", (int)({answer})); }}")
    };
    let top = "#include <cstdio>\nusing namespace std;";
    let taken_names = format!(
        "{top}\nint y1 = 1, count = 1, left, map;\n{}",
        main("(y1 + count) * n")
    );
    // With <numeric> in sight, the call would go to std::lcm, which fits two ints better.
    let overload = format!(
        "{top}\nlong lcm(long a, long b) {{ return a * b; }}\n{}",
        main("lcm(2, n)")
    );
    let early_macro = format!(
        "#define NDEBUG\n#include <bits/stdc++.h>\n{}",
        main("assert(n < 0), 2 * n")
    );
    let function =
        "#include <vector>\nint count, y1;\nint twice(int n) { count = n; return count + n + y1; }";
    // What these use is not among the precompiled headers.
    let rare = "valarray<int>(1, 1).sum() * lround(beta(1, 1))";
    let rare_program = format!(
        "#include <bits/stdc++.h>\n{top}\n{}",
        main(&format!("{rare} * 2 * n"))
    );
    let rare_function =
        "int twice(int n) { atomic<int> two(2); return two * n * lround(beta(1, 1)); }";
    let files = [
        ("rare_program.cpp", &*rare_program),
        ("rare_function.cpp", rare_function),
        ("names.cpp", &*taken_names),
        ("overload.cpp", &overload),
        ("macro.cpp", &early_macro),
        ("function.cpp", function),
    ];
    for submission in judged(&files) {
        assert_verdict(&submission, "AC");
    }
}

#[test]
#[ignore = "takes long"]
fn headers_are_precompiled_only_once_that_pays_and_change_no_verdict() {
    needs!("cpp");
    let scene = Scene::new();
    scene.problem("", "[[case]]\ninput = ''\nexpected = '2'");
    let run = |arguments: &[&str]| {
        Outcome::of(
            scene
                .command(arguments)
                .env("GAVEL_CACHE_DIR", scene.path("cache")),
        )
    };
    let precompiled = || {
        let files = walkdir::WalkDir::new(scene.path("cache"))
            .into_iter()
            .flatten();
        files
            .filter(|it| it.path().extension().is_some_and(|it| it == "gch"))
            .count()
    };
    for (answer, verdict, count) in [
        ("std::max(1, 2)", "AC", 0),
        ("3", "WA", 0),
        ("std::min(2, 3)", "AC", 1),
    ] {
        scene.file("a.cpp", format!("#include <cstdio>\n#include <algorithm>\nint main() {{ printf(\"%d\", {answer}); }}"));
        assert_verdict(
            &run(&["judge", "p", "a.cpp", "--json"]).submissions()[0],
            verdict,
        );
        assert_eq!(precompiled(), count);
    }
    assert_eq!(run(&["cache", "prepare", "cpp"]).stdout, "Ready: cpp.\n");
    assert_eq!(precompiled(), 2);
    assert_eq!(run(&["cache", "prepare", "cobol"]).code, Some(2));
}

#[test]
fn the_short_prelude_names_every_feature_of_the_library() {
    needs!("cpp");
    let scene = Scene::new();
    scene.problem("", "[[case]]\ninput = ''\nexpected = '2'").file(
        "a.cpp",
        "#include <bits/stdc++.h>\nint main() {\n#ifdef __cpp_lib_filesystem\nputs(\"2\");\n#endif\n}",
    );
    assert_verdict(&scene.judge(&["p", "a.cpp"])[0], "AC");
}
