//! Lists a suite's tests by running them on the reference, and gives each its id and points.

use crate::{
    Part, Request, Suites, details,
    report::{RunReport, Status, TestReport},
    teacher,
    teacher::visible_files,
};
use gavel_language::BuildError;
use gavel_model::{
    Diagnostic, Limits, ListedTest, SavedFile, Suite, SuiteRunner, TestList, TestRule, quoted,
};
use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    path::Path,
};

const MAX_TESTS: usize = 5000;

#[derive(Debug)]
pub enum ListError {
    /// The problem's author must correct it.
    Problem(String),
    Build(BuildError),
}

impl From<BuildError> for ListError {
    fn from(error: BuildError) -> ListError {
        ListError::Build(error)
    }
}

impl Suites {
    /// With the tests come the keys of those that skip themselves, and so are no cases.
    pub fn list(
        &self,
        suite: &Suite,
        reference: &[SavedFile],
        limits: Limits,
    ) -> Result<(TestList, Vec<String>), ListError> {
        let list = &TestList::default();
        let part = Part {
            suite,
            list,
            is_hidden: true,
            only: None,
            solution: reference,
            limits,
            is_fresh: false,
            stops_at_failure: true,
            before_run: &|| {},
        };
        let request = Request {
            part,
            teacher: teacher::all_files(suite, &self.languages),
            tests: None,
        };
        let report = self.report(&request)?;
        let mut failures = report.tests.iter().chain(&report.unreported);
        if let Some(failure) = failures.find(|it| it.status > Status::Skip) {
            return Err(ListError::Problem(details::of_reference(
                &request,
                &report,
                failure,
                &self.languages,
            )));
        }
        let (skipped, passed): (Vec<_>, Vec<_>) = report
            .tests
            .iter()
            .partition(|it| it.status == Status::Skip);
        if !(1..=MAX_TESTS).contains(&passed.len()) {
            let files = Vec::from_iter(
                request
                    .teacher
                    .iter()
                    .take(8)
                    .map(|it| it.path.display().to_string()),
            );
            let (count, files) = (gavel_model::counted(passed.len(), "test"), files.join(", "));
            return Err(ListError::Problem(format!(
                "{count} ran from {files}, and a suite has from 1 to {MAX_TESTS}"
            )));
        }
        // A command's report need not name files, so what runs without the hidden ones is visible.
        let mut visible = None;
        if matches!(suite.runner, SuiteRunner::Command { .. }) && !suite.hidden.is_empty() {
            let teacher = visible_files(suite, list, &self.languages);
            let alone = match self.report(&Request { teacher, ..request }) {
                Err(BuildError::Rejected { .. }) => RunReport::default(),
                other => other?,
            };
            visible = Some(HashSet::<String>::from_iter(
                alone.tests.into_iter().map(|it| it.key),
            ));
        }
        let is_hidden = |test: &TestReport| match &visible {
            Some(keys) => !keys.contains(&test.key),
            None => test.is_hidden || suite.hidden.iter().any(|file| file.path == *test.file),
        };
        let usual = if passed.iter().any(|it| it.weight.is_some()) {
            0.0
        } else {
            1.0
        };
        let listed = |(test, id): (&&TestReport, String)| ListedTest {
            key: test.key.clone(),
            file: test.file.clone(),
            function: test.function.clone(),
            full_name: test.names.last().cloned().unwrap_or_default(),
            id,
            points: test
                .weight
                .filter(|it| it.is_finite())
                .unwrap_or(usual)
                .max(0.0),
            hint: None,
            is_hidden: is_hidden(test),
            is_guarded: test.is_guarded,
        };
        let tests = passed.iter().zip(ids(&passed)).map(listed).collect();
        let skipped = skipped.iter().map(|it| it.key.clone()).collect();
        Ok((
            TestList {
                tests,
                types: report.types.clone(),
                has_main: crate::command::has_main(reference, &self.languages),
                cost: report.cost,
            },
            skipped,
        ))
    }
}

/// Each test goes by the shortest of its names that no other in its file has.
fn ids(tests: &[&TestReport]) -> Vec<String> {
    let files = HashSet::<&str>::from_iter(tests.iter().map(|test| &*test.file));
    let stem_of = |file: &str| {
        Path::new(file)
            .file_stem()
            .map_or("tests".into(), |it| it.to_string_lossy().into_owned())
    };
    let group_of = |file: &str| match files
        .iter()
        .any(|other| *other != file && stem_of(other) == stem_of(file))
    {
        true => file.replace('/', "."),
        false => stem_of(file),
    };
    let groups =
        HashMap::<&str, String>::from_iter(files.iter().map(|file| (*file, group_of(file))));
    let mut uses = HashMap::<_, usize>::new();
    for test in tests {
        for name in HashSet::<&String>::from_iter(&test.names) {
            *uses.entry((&test.file, name)).or_default() += 1;
        }
    }
    let mut taken = HashMap::<String, usize>::new();
    let id = |test: &&TestReport| {
        let name = test
            .names
            .iter()
            .find(|name| uses[&(&test.file, *name)] == 1)
            .or(test.names.last());
        let id = format!(
            "{}/{}",
            groups[&*test.file],
            gavel_model::readable(name.unwrap_or(&test.key))
        );
        match taken
            .entry(id.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => id,
            count => format!("{id}#{count}"),
        }
    };
    tests.iter().map(id).collect()
}

/// The tests with the suite's points and hints. The error is a glob that matches none.
pub fn with_rules(suite: &Suite, mut list: TestList) -> Result<TestList, Diagnostic> {
    for (points, places) in matches(&suite.points, &list.tests)? {
        places
            .iter()
            .for_each(|at| list.tests[*at].points = points / places.len() as f64);
    }
    for (hint, places) in matches(&suite.hints, &list.tests)? {
        places
            .iter()
            .for_each(|at| list.tests[*at].hint = Some(hint.clone()));
    }
    Ok(list)
}

/// Each rule's value with the places of its tests. A test goes by the longest glob that matches it.
fn matches<'r, T>(
    rules: &'r [TestRule<T>],
    tests: &[ListedTest],
) -> Result<Vec<(&'r T, Vec<usize>)>, Diagnostic> {
    let mut rules = Vec::from_iter(rules);
    rules.sort_by_key(|rule| Reverse(rule.glob.len()));
    let mut taken = HashSet::new();
    let with_tests = |rule: &'r TestRule<T>| {
        // Brackets are part of many names, as in `test_parse[2]`, and so stand for themselves.
        let escaped = String::from_iter(rule.glob.chars().map(|it| {
            if "[]".contains(it) {
                format!("[{it}]")
            } else {
                it.into()
            }
        }));
        let glob = globset::Glob::new(&escaped)
            .ok()
            .map(|glob| glob.compile_matcher());
        let fits =
            |text: &str| text == rule.glob || glob.as_ref().is_some_and(|it| it.is_match(text));
        let is_match = |test: &ListedTest| {
            let (group, name) = test.id.split_once('/').unwrap_or_default();
            let class = test
                .full_name
                .split_once('.')
                .map(|it| it.0)
                .filter(|it| *it != group && !it.contains('['));
            // `*bank*` means the tests of that name, and not all in `test_bank.py`.
            fits(name)
                || fits(&test.function)
                || class.is_some_and(|it| fits(it) || fits(&test.full_name))
                || group == rule.glob
                || rule.glob.contains('/') && fits(&test.id)
        };
        let places = Vec::from_iter(
            (0..tests.len()).filter(|at| is_match(&tests[*at]) && taken.insert(*at)),
        );
        if places.is_empty() {
            let some = Vec::from_iter(tests.iter().take(6).map(|test| &*test.id)).join(", ");
            let but = if tests.iter().any(is_match) {
                " that no longer glob has"
            } else {
                ""
            };
            let fault = format!(
                "{} matches no test{but}. Among the tests are: {some}",
                quoted(&rule.glob)
            );
            return Err(Diagnostic::new(fault).at(&rule.origin));
        }
        Ok((&rule.value, places))
    };
    rules.into_iter().map(with_tests).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(id: &str) -> ListedTest {
        let (key, file, function) = Default::default();
        ListedTest {
            key,
            file,
            function,
            id: id.into(),
            points: 1.0,
            hint: None,
            is_hidden: false,
            full_name: String::new(),
            is_guarded: false,
        }
    }

    #[test]
    fn a_test_goes_by_the_longest_glob_and_an_idle_glob_is_a_fault() {
        let tests = [
            "test_bank/test_open",
            "test_bank/test_overdraft[1]",
            "test_fees/test_overdraft",
        ]
        .map(listed);
        let rule = |glob: &str| TestRule {
            glob: glob.into(),
            value: (),
            origin: "p:3".into(),
        };
        let rules = ["*", "test_overdraft[1]"].map(rule);
        let places = Vec::from_iter(matches(&rules, &tests).unwrap().into_iter().map(|it| it.1));
        assert_eq!(places, [vec![1], vec![0, 2]]);
        let fault = matches(&[rule("*bank*")], &tests).unwrap_err().to_string();
        assert!(
            fault.starts_with("p:3: `*bank*` matches no test."),
            "{fault}"
        );
    }

    #[test]
    fn ids_are_short_and_unique() {
        let report = |(file, class): (&str, &str)| TestReport {
            file: file.into(),
            names: vec!["t".into(), format!("{class}.t")],
            ..TestReport::default()
        };
        let tests = [
            ("a/x.py", "A"),
            ("b/x.py", "A"),
            ("y.py", "A"),
            ("y.py", "B"),
            ("y.py", "B"),
        ]
        .map(report);
        assert_eq!(
            ids(&tests.each_ref()),
            ["a.x.py/t", "b.x.py/t", "y/A.t", "y/B.t", "y/B.t#2"]
        );
    }
}
