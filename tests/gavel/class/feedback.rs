use super::{ADD, MARKUP, grade, read, sum};
use crate::{judging::fixtures::assert_says, reports::browser, support::Scene};
use serde_json::json;

/// Each passes the visible case, and gives the hidden input away by one channel.
const ECHOES: [(&str, &str); 6] = [
    ("print", "print(a, b); return 0"),
    (
        "stderr",
        "import sys; print(a, b, file=sys.stderr); return 0",
    ),
    ("exception", "raise ValueError(f'{a} {b}')"),
    ("exit", "import os; os._exit(b)"),
    ("answer", "return a"),
    ("type", "return f'{a} {b}'"),
];
const SECRETS: [&str; 5] = ["7654321", "173", "7654494", "tell-tale", "a secret hint"];

#[test]
fn nothing_of_a_hidden_case_gets_in_until_it_is_revealed() {
    needs!("python");
    let scene = Scene::new();
    let hidden = sum("tell-tale", 7654321, 173) + "hint = 'a secret hint'";
    scene
        .problem(&format!("explain = 'why'\n{ADD}"), &sum("one", 1, 2))
        .script("p/why", "cat")
        .file("p/tests/more.toml", format!("hidden = true\n{hidden}"));
    for (name, echo) in ECHOES {
        let code = format!("def add(a, b):\n    if a < 10:\n        return a + b\n    {echo}\n");
        scene.file(&format!("class/{name}.py"), code);
    }
    // A time may hold any digits.
    let without_times = |name: &str| {
        let page = read(&scene, &format!("results/feedback/{name}.html"));
        let parts = page.split("<td class=\"number\">");
        String::from_iter(parts.map(|part| part.split_once(" ms<").map_or(part, |it| it.1)))
    };

    grade(&scene, "p", &[]);
    for (name, _) in ECHOES {
        let page = without_times(name);
        assert_says(&page, &["1 hidden case", "cases/one"]);
        for secret in SECRETS {
            assert!(!page.contains(secret), "{name} tells {secret}:\n{page}");
        }
    }

    grade(&scene, "p", &["--reveal"]);
    assert_says(&without_times("answer"), &SECRETS);
    assert_says(&without_times("exit"), &["code 173"]);
    for name in ["print", "stderr", "exception", "type"] {
        assert_says(&without_times(name), &["7654321 173"]);
    }
}

#[test]
fn a_student_sees_the_smallest_failure_and_hostile_text_stays_text() {
    needs!("python");
    let scene = Scene::new();
    let print = format!("</pre></details><script>alert(1)</script><!--{MARKUP}");
    let cases = "points = 4
        [[case]]\nname = 'long'\ninput = '1 2 3 4'\nexpected = '10'
        [[case]]\nname = 'short'\ninput = '1 2'\nexpected = '3'\nhint = 'Add them.'
        [[case]]\nname = 'none'\ninput = ''\nexpected = '0'";
    let code = format!(
        "import sys\nprint('''{print} ''', file=sys.stderr)\n\
         print('''{MARKUP}''' if sys.stdin.read() else 0)\n"
    );
    let name = MARKUP.replace('"', "\"\"");
    scene
        .problem("explain = 'why'", cases)
        .script("p/why", "echo 'one and two make three'")
        .file("class/7.py", code)
        .file("roster.csv", format!("id,name\n7,\"{name}\"\n"))
        .file(
            "a.toml",
            format!(
                "format = 1\nproblems = [{{ problem = 'p', points = 30 }}]\nroster = 'roster.csv'\n\
                 [students.7]\nadjust = 2\nnote = '{print}'"
            ),
        );
    grade(&scene, "a.toml", &[]);
    scene.file("page.html", read(&scene, "results/feedback/7.html"));
    let question = "({
        planted: all('img, script, link, [onerror], [style]').length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        head: texts('.student, .figures dd, .note, .groups span'),
        cases: texts('.failure .name'),
        smallest: [...all('.failure')[0].querySelectorAll('dd')].map(dd => dd.textContent),
    })";
    for screen in browser::ask(&scene, question).into_iter().flatten() {
        assert_eq!([&screen["planted"], &screen["overflow"]], [0, 0]);
        let head = [MARKUP, "12 of 30", "10", "+2", &print, "1.33 / 4"];
        assert_eq!(screen["head"], json!(head));
        assert_eq!(screen["cases"], json!(["cases/short", "cases/long"]));
        let diff = format!("expected3got{MARKUP}");
        let smallest = ["1 2", &diff, &print, "Add them.", "one and two make three"];
        assert_eq!(screen["smallest"], json!(smallest));
    }
}
