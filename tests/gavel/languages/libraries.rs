//! A library that LeetCode supplies either works here, or its absence is our fault.

use super::table::{add_up, all_it_says};
use crate::support::{Outcome, assert_verdict};

fn works_or_advises(file: &str, code: &str, advice: &str) {
    let scene = add_up();
    let mut command = scene
        .file(file, code)
        .command(&["judge", "--json", "--no-cache", "p", file]);
    // The user's own Python is the likeliest to have the library.
    command.env("PATH", std::env::var_os("PATH").unwrap());
    let report = &Outcome::of(&mut command).submissions()[0];
    let is_lacking = all_it_says(report).contains(advice);
    assert_verdict(report, if is_lacking { "JE" } else { "AC" });
}

#[test]
fn uthash() {
    needs!("c");
    let code = "struct seen { int key; UT_hash_handle hh; };
        int addUp(int* a, int n) { return n ? *a + addUp(a + 1, n - 1) : 0; }";
    works_or_advises("a.c", code, "apt install uthash-dev");
}

#[test]
fn sortedcontainers() {
    needs!("python");
    let code = "def addUp(nums): return sum(SortedList(nums))";
    let imported = format!("from sortedcontainers import SortedList\n{code}");
    for code in [code, &imported] {
        works_or_advises("a.py", code, "pip install sortedcontainers");
    }
}

#[test]
fn lodash_and_datastructures() {
    needs!("javascript");
    works_or_advises(
        "a.js",
        "var addUp = (a) => _.sum(a);",
        "npm install -g lodash",
    );
    let code = "import _, { sum } from 'lodash'; export const addUp = (a) => sum(_.clone(a));";
    works_or_advises("a.mjs", code, "npm install -g lodash");
    let code = "var addUp = (a) => new Queue(a).toArray().reduce((s, x) => s + x);";
    works_or_advises("a.js", code, "npm install -g @datastructures-js");
}
