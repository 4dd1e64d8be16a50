use super::{browser, read, two_groups};
use crate::{
    judging::fixtures::{ADDS, assert_says, text_case},
    support::Scene,
};
use serde_json::json;

#[test]
fn the_page_shows_the_matrices_and_a_failure_on_any_screen() {
    let scene = two_groups();
    assert_eq!(scene.report(&["--html", "page.html"]).code, Some(0));
    let question = "({
        groups: texts('.by-groups td.cell'),
        cases: texts('.by-cases td').join(''),
        failure: texts('.failure .name, .failure dd'),
        deadLinks: all('a').filter(a => !page.getElementById(a.hash.slice(1))).length,
        fetched: all('[src], link, script, [href]:not([href^=\"#\"])').length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        red: +getComputedStyle(page.body).backgroundColor.match(/\\d+/)[0],
    })";
    let Some(screens) = browser::ask(&scene, question) else {
        return;
    };
    for screen in &screens {
        assert_eq!(screen["groups"], json!(["AC", "AC", "AC", "WA 1"]));
        assert_eq!(screen["cases"], "····W·");
        let failure = ["edges/zero", "0 5", "expected5got0", "Zero is a number."];
        assert_eq!(screen["failure"], json!(failure));
        for fault in ["deadLinks", "fetched", "overflow"] {
            assert_eq!(screen[fault], 0, "{fault}");
        }
    }
    let [light, dark] = screens.map(|screen| screen["red"].as_u64().unwrap());
    assert!(light > 200 && dark < 50, "{light} {dark}");
}

#[test]
fn the_chart_sets_each_case_against_the_reference_and_the_limit() {
    let scene = Scene::new();
    let cases = text_case("quick", "1 2", "3") + &*text_case("endless", "0 1", "1");
    let spins = "read a b; while [ $a = 0 ]; do :; done; echo $((a + b))";
    scene
        .problem("reference = 'adds'\n[limits]\ntime = '200ms'", &cases)
        .script("p/adds", ADDS)
        .script("spins", spins);
    assert_eq!(
        scene.report(&["spins", "--html", "page.html"]).code,
        Some(1)
    );
    let question = "({
        above: all('.column b, .column i').map(mark =>
            mark.getBoundingClientRect().top < all('.ceiling')[0].getBoundingClientRect().bottom),
        limit: texts('.ceiling'),
    })";
    for screen in browser::ask(&scene, question).into_iter().flatten() {
        assert_eq!(screen["above"], json!([false, false, true, false]));
        assert_eq!(screen["limit"], json!(["limit: 200 ms"]));
    }
}

#[test]
fn hostile_prints_and_names_stay_text() {
    const MARKUP: &str = r#""><img src=x onerror=alert(1)>&amp;"#;
    let print = format!("</pre></details><script>alert(1)</script><!--{MARKUP}");
    let scene = Scene::new();
    let case = text_case(MARKUP, &print, "3") + &*format!("hint = '{print}'\n");
    let name = format!("{MARKUP}{}", "w".repeat(150));
    scene
        .file(
            "p/problem.toml",
            format!("format = 1\ntitle = '</title>{MARKUP}'"),
        )
        .file(&format!("p/tests/{MARKUP}.toml"), case)
        .script(
            &name,
            &format!("echo '{MARKUP}'; cat >&2; printf '\\0\\033\\377' >&2"),
        )
        .script("other", "echo 3");
    scene.file("old.json", scene.report(&["other", "--json"]).stdout);
    let arguments = [
        &name,
        "other",
        "--html",
        "page.html",
        "--baseline",
        "old.json",
    ];
    assert_eq!(scene.report(&arguments).code, Some(1));
    let question = "({
        planted: all('img, script, [onerror]').length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        title: page.title,
        name: texts('.submission > summary .name')[0],
        stderr: texts('.stderr')[0],
        hint: texts('.hint')[0],
        got: texts('.diff .bad')[0],
        tip: all('.column')[0].title,
    })";
    for screen in browser::ask(&scene, question).into_iter().flatten() {
        assert_eq!([&screen["planted"], &screen["overflow"]], [0, 0]);
        assert_eq!(screen["title"], format!("</title>{MARKUP} · gavel"));
        assert_eq!([&screen["name"], &screen["hint"]], [&*name, &*print]);
        assert_eq!(screen["got"], format!("got{MARKUP}"));
        assert_eq!(screen["stderr"], format!("{print}\\x00\\x1b\u{fffd}"));
        assert_says(screen["tip"].as_str().unwrap(), &[MARKUP]);
    }
}

#[test]
fn explanations_and_compiler_messages_are_on_the_page() {
    needs!("c");
    let scene = Scene::new();
    scene
        .problem("explain = 'why'", &text_case("one", "1 2", "3"))
        .script("p/why", "echo 'one and two make three'")
        .script("wrong", "echo 4")
        .file("broken.c", "int main(void) { return no_such_name; }");
    scene.report(&["wrong", "broken.c", "--html", "page.html"]);
    let wanted = ["one and two make three", "no_such_name", "does not compile"];
    assert_says(&read(&scene, "page.html"), &wanted);
}
