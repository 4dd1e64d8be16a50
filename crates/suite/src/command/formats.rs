//! Reads the reports that test commands write.

use crate::report::{Status, TestReport};
use gavel_model::ReportFormat;
use regex::Regex;
use std::{collections::HashMap, sync::LazyLock};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are constants")
}

/// The tests in the order in which they were reported.
pub fn read(format: ReportFormat, printed: &str) -> Vec<TestReport> {
    let tests = match format {
        ReportFormat::Junit => junit(printed),
        ReportFormat::Tap => tap(printed),
        ReportFormat::Unity => unity(printed),
        ReportFormat::GoTest => go_test(printed),
        ReportFormat::CargoTest => cargo_test(printed),
    };
    tests.into_iter().map(with_frames).collect()
}

pub fn without_colour(printed: &str) -> String {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| regex(r"\x1b\[[0-9;]*[A-Za-z]|\r"));
    COLOUR.replace_all(printed, "").into_owned()
}

/// `path` leads from the outermost suite to the test itself.
fn named(path: &[&str], status: Status) -> TestReport {
    let own = path.last().copied().unwrap_or_default();
    let names = vec![own.to_owned(), path.join(".")];
    TestReport {
        names,
        function: own.to_owned(),
        ..TestReport::failed(&path.join(" > "), status, "")
    }
}

fn with_frames(mut test: TestReport) -> TestReport {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| regex(r"([\w./+-]+\.\w+):(\d+)"));
    let places = PLACE.captures_iter(&test.message);
    let found = Vec::from_iter(places.filter_map(|it| {
        Some((
            it[1].trim_start_matches("./").to_owned(),
            it[2].parse().ok()?,
        ))
    }));
    test.frames.extend(found.into_iter().rev());
    test
}

fn junit(printed: &str) -> Vec<TestReport> {
    let start = printed.find("<testsuite").unwrap_or(0);
    let end = printed
        .rfind("</testsuite")
        .and_then(|at| Some(at + printed[at..].find('>')? + 1));
    let Ok(document) = roxmltree::Document::parse(
        printed
            .get(start..end.unwrap_or(printed.len()))
            .unwrap_or_default(),
    ) else {
        return Vec::new();
    };
    let case = |node: roxmltree::Node| {
        let child = |name: &str| node.children().find(|it| it.has_tag_name(name));
        let trouble = child("failure").or(child("error"));
        let message = trouble.and_then(|it| {
            it.text()
                .filter(|it| !it.trim().is_empty())
                .or(it.attribute("message"))
        });
        let message = message.unwrap_or_default().trim();
        let status = match trouble {
            Some(it) if it.has_tag_name("error") || message.contains("C++ exception") => {
                Status::Error
            }
            Some(_) => Status::Fail,
            None if child("skipped").is_some() || node.attribute("status") == Some("notrun") => {
                Status::Skip
            }
            None => Status::Pass,
        };
        let path = Vec::from_iter(
            ["classname", "name"]
                .iter()
                .filter_map(|it| node.attribute(*it)),
        );
        let mut test = named(&path, status);
        test.function = test
            .function
            .split(['/', '[', '('])
            .next()
            .unwrap_or_default()
            .to_owned();
        test.file = node.attribute("file").unwrap_or_default().to_owned();
        test.wall_seconds = node
            .attribute("time")
            .and_then(|it| it.parse().ok())
            .unwrap_or(0.0);
        test.output = child("system-out")
            .and_then(|it| it.text())
            .unwrap_or_default()
            .to_owned();
        TestReport {
            message: message.to_owned(),
            ..test
        }
    };
    document
        .descendants()
        .filter(|it| it.has_tag_name("testcase"))
        .map(case)
        .collect()
}

/// A test that has subtests is only their heading, unless it fails by itself.
fn tap(printed: &str) -> Vec<TestReport> {
    static RESULT: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"^( *)(not )?ok\b *(\d*) *(?:- )?(.*?)(?: +# *(?i:(skip|todo)).*| +# time=.*)?$")
    });
    // Each test has its indentation and its path, from the innermost name outwards.
    let mut tests: Vec<(usize, Vec<String>, TestReport)> = Vec::new();
    let mut lines = printed.lines().peekable();
    while let Some(line) = lines.next() {
        let Some(parts) = RESULT.captures(line) else {
            continue;
        };
        let (depth, name) = (
            parts[1].len(),
            parts[4].replace("\\#", "#").replace("\\\\", "\\"),
        );
        let name = if name.is_empty() {
            parts[3].to_owned()
        } else {
            name
        };
        let mut notes = Vec::new();
        if lines.next_if(|it| it.trim() == "---").is_some() {
            let end = format!("{:depth$}  ...", "");
            notes.extend(lines.by_ref().take_while(|it| *it != end));
        }
        while let Some(comment) = lines.next_if(|it| {
            it.trim_start().starts_with("# ") && !it.contains("# Subtest") && notes.is_empty()
        }) {
            notes.push(comment);
        }
        let notes = notes.join("\n");
        let first_child = tests
            .iter()
            .rposition(|it| it.0 <= depth)
            .map_or(0, |at| at + 1);
        let has_children = first_child < tests.len();
        for child in &mut tests[first_child..] {
            child.0 = depth;
            child.1.push(name.clone());
        }
        let status = match (parts.get(5), parts.get(2)) {
            (Some(_), _) => Status::Skip,
            (None, None) => Status::Pass,
            _ if notes.contains("failureType:") && !notes.contains("ERR_ASSERTION") => {
                Status::Error
            }
            _ => Status::Fail,
        };
        let test = TestReport {
            frames: with_frames(TestReport::failed("", status, &notes)).frames,
            ..TestReport::failed("", status, tap_message(&notes))
        };
        if !has_children && !notes.contains("type: 'suite'") {
            tests.push((depth, vec![name], test));
        } else if status > Status::Skip
            && tests[first_child..]
                .iter()
                .all(|it| it.2.status <= Status::Skip)
        {
            tests[first_child..]
                .iter_mut()
                .for_each(|child| child.2 = test.clone());
        }
    }
    let finished = |(_, path, own): (usize, Vec<String>, TestReport)| {
        // Older versions of Node put each file's tests under its whole path.
        let path = Vec::from_iter(
            path.iter()
                .rev()
                .map(String::as_str)
                .filter(|it| !it.starts_with('/')),
        );
        TestReport {
            message: own.message,
            frames: own.frames,
            ..named(&path, own.status)
        }
    };
    tests.into_iter().map(finished).collect()
}

/// Node's `error`, or else all that was said of the test.
fn tap_message(notes: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = notes
        .lines()
        .skip_while(|line| !line.trim_start().starts_with("error:"));
    let Some(first) = lines.next() else {
        return Vec::from_iter(notes.lines().map(|it| it.trim().trim_start_matches("# ")))
            .join("\n");
    };
    match first.trim().trim_start_matches("error:").trim() {
        "|-" | "|" => Vec::from_iter(
            lines
                .take_while(|it| it.trim().is_empty() || indent(it) > indent(first))
                .map(str::trim),
        )
        .join("\n"),
        quoted => quoted
            .get(1..quoted.len().saturating_sub(1))
            .unwrap_or(quoted)
            .to_owned(),
    }
}

fn unity(printed: &str) -> Vec<TestReport> {
    static RESULT: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?m)([\w./+-]+):(\d+):(\w+|TEST\(\w+, *\w+\)):(PASS|FAIL|IGNORE)(?::+ *(.*))?$")
    });
    let mut end = 0;
    let test = |parts: regex::Captures| {
        let before = &printed
            [std::mem::replace(&mut end, parts.get_match().end())..parts.get_match().start()];
        let status = match &parts[4] {
            "PASS" => Status::Pass,
            "FAIL" => Status::Fail,
            _ => Status::Skip,
        };
        TestReport {
            frames: Vec::from_iter(
                parts[2]
                    .parse()
                    .map(|line| (parts[1].trim_start_matches("./").to_owned(), line)),
            ),
            message: parts.get(5).map_or("", |it| it.as_str()).to_owned(),
            output: before.trim().to_owned(),
            ..named(&[&parts[3]], status)
        }
    };
    RESULT.captures_iter(printed).map(test).collect()
}

/// The text of `go test -v`, which `-json` has in pieces.
pub fn plain_go_output(printed: &str) -> String {
    let piece = |line: &str| match serde_json::from_str::<serde_json::Value>(line) {
        Ok(event) if event.get("Action").is_some() => {
            event["Output"].as_str().unwrap_or_default().to_owned()
        }
        _ => format!("{line}\n"),
    };
    printed.lines().map(piece).collect()
}

/// A subtest counts as part of the test that it is in.
fn go_test(printed: &str) -> Vec<TestReport> {
    static RESULT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"--- (PASS|FAIL|SKIP): ([^\s/]+) \(([\d.]+)s\)$"));
    static TURN: LazyLock<Regex> =
        LazyLock::new(|| regex(r"=== (?:RUN|CONT|NAME|PAUSE) +([^\s/]+)"));
    let (mut tests, mut said, mut current) = (
        Vec::<TestReport>::new(),
        HashMap::<String, String>::new(),
        String::new(),
    );
    for line in printed.lines() {
        if let Some(parts) = RESULT.captures(line) {
            let status = match &parts[1] {
                "PASS" => Status::Pass,
                "FAIL" => Status::Fail,
                _ => Status::Skip,
            };
            let message = said.remove(&parts[2]).unwrap_or_default();
            tests.push(TestReport {
                message,
                wall_seconds: parts[3].parse().unwrap_or(0.0),
                ..named(&[&parts[2]], status)
            });
        } else if let Some(parts) = TURN.captures(line) {
            current = parts[1].to_owned();
        } else if line.starts_with("panic: ")
            && let Some(last) = tests.last_mut().filter(|it| it.status == Status::Fail)
        {
            let stack = printed.split_once(line).unwrap_or_default().1;
            last.frames = with_frames(TestReport::failed("", Status::Error, stack)).frames;
            (last.status, last.message) = (
                Status::Error,
                line.split(" [recovered").next().unwrap_or(line).to_owned(),
            );
        } else if !line.trim_start().starts_with("--- ") {
            *said.entry(current.clone()).or_default() += &format!("{}\n", line.trim());
        }
    }
    tests
}

/// A test's key starts with its target, such as `tests/bank.rs`.
fn cargo_test(printed: &str) -> Vec<TestReport> {
    static RESULT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b"));
    static TARGET: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)^ +(?:Running (?:unittests )?(\S+) \(.*|Doc-tests .*)$"));
    let files = TARGET
        .captures_iter(printed)
        .map(|it| it.get(1).map_or("", |it| it.as_str()));
    let mut tests = Vec::new();
    for (file, text) in [""].into_iter().chain(files).zip(TARGET.split(printed)) {
        for parts in text.lines().filter_map(|line| RESULT.captures(line)) {
            let name = &parts[1];
            let said = text
                .split_once(&format!("---- {name} stdout ----\n"))
                .unwrap_or_default()
                .1;
            let said = said
                .split("\n---- ")
                .next()
                .and_then(|it| it.split("\nfailures:").next())
                .unwrap_or_default();
            let (output, panic) = said.split_at(said.find("thread '").unwrap_or(0));
            let lines = panic
                .lines()
                .filter(|line| !line.starts_with("note: run with"));
            let message = Vec::from_iter(
                lines.map(|it| it.split_once(" panicked at ").map_or(it, |it| it.1)),
            )
            .join("\n");
            let status = match &parts[2] {
                "ok" => Status::Pass,
                "ignored" => Status::Skip,
                _ if message.starts_with(file) || message.contains("did not panic") => Status::Fail,
                _ => Status::Error,
            };
            let own = named(&Vec::from_iter(name.split("::")), status);
            tests.push(TestReport {
                key: format!("{file} {name}"),
                file: file.to_owned(),
                message,
                output: output.to_owned(),
                ..own
            });
        }
    }
    tests
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(format: ReportFormat, printed: &str) -> Vec<String> {
        read(format, printed)
            .iter()
            .map(|it| format!("{} {:?} {}", it.key, it.status, it.message.trim()))
            .collect()
    }

    #[test]
    fn tap_has_nested_skipped_and_unnamed_tests() {
        let printed = "    ok 1 - a\n    not ok 2 - b \\# 1\n    # got 2\nnot ok 1 - s\nok 2 - c # SKIP later\nok 3\n";
        assert_eq!(
            seen(ReportFormat::Tap, printed),
            ["s > a Pass ", "s > b # 1 Fail got 2", "c Skip ", "3 Pass "]
        );
    }

    #[test]
    fn tap_takes_no_result_from_within_a_message() {
        let printed = "not ok 1 - a\n  ---\n  error: |-\n    ok 2 - b\n  ...\n";
        assert_eq!(seen(ReportFormat::Tap, printed), ["a Fail ok 2 - b"]);
    }

    #[test]
    fn xml_is_found_among_other_output_and_broken_xml_reports_nothing() {
        let xml = "make: go\n<testsuite><testcase classname='S' name='a'><error message='x'/></testcase></testsuite>\ndone";
        assert_eq!(seen(ReportFormat::Junit, xml), ["S > a Error x"]);
        assert!(seen(ReportFormat::Junit, "<testsuite><testcase name='a'/>").is_empty());
    }

    #[test]
    fn no_splice_of_two_reports_makes_a_reader_panic() {
        let reports = [
            (
                ReportFormat::Junit,
                "<testsuite><testcase classname='é' name='a'><failure>a.c:1</failure></testcase></testsuite>",
            ),
            (
                ReportFormat::Tap,
                "# Subtest: é\n    not ok 1 - b \\# SKIP\n  ---\n  error: |-\n    é\n  ...\nok 1 - é\n1..1\n",
            ),
            (
                ReportFormat::Unity,
                "é.c:99999999999999999999:test_é:FAIL: Expected 1\nt.c:2:b:IGNORE\n",
            ),
            (
                ReportFormat::GoTest,
                "=== RUN   TestÉ/x\n  a.go:3: é\n--- FAIL: TestÉ (0.0s)\n{\"Output\":\"panic: \\n\"}\n",
            ),
            (
                ReportFormat::CargoTest,
                "  Running tests/é.rs (t)\ntest a::é ... FAILED\n---- a::é stdout ----\né\nfailures:\n",
            ),
        ];
        for (format, report) in reports {
            assert!(!read(format, report).is_empty(), "{report}");
            let cuts = Vec::from_iter(report.char_indices().map(|it| it.0));
            for (end, start) in cuts
                .iter()
                .flat_map(|end| cuts.iter().map(move |it| (*end, *it)))
            {
                let spliced = without_colour(&[&report[..end], &report[start..]].concat());
                let tests =
                    read(format, &spliced).len() + read(format, &plain_go_output(&spliced)).len();
                assert!(tests <= 12, "{spliced}");
            }
        }
    }

    #[test]
    fn a_go_subtest_belongs_to_its_test() {
        let printed = "=== RUN   TestA\n=== RUN   TestA/x\n  a_test.go:3: got 2\n--- FAIL: TestA (0.00s)\n    --- PASS: TestA/y (0.00s)\n";
        assert_eq!(
            seen(ReportFormat::GoTest, printed),
            ["TestA Fail a_test.go:3: got 2"]
        );
    }
}
