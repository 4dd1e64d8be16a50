//! Habits that show in the code, or in what the runtime said.

use gavel_model::{
    CaseDetails,
    Verdict::{self, RuntimeError, WrongAnswer},
};
use regex::Regex;
use std::{collections::HashMap, sync::LazyLock};

struct Habit {
    /// Empty for any.
    languages: &'static [&'static str],
    verdict: Verdict,
    /// Patterns for the cause with the standard error, and for the code. An empty one fits anything.
    said: &'static str,
    code: &'static str,
    advice: &'static str,
}

const fn crash(
    languages: &'static [&'static str],
    said: &'static str,
    code: &'static str,
    advice: &'static str,
) -> Habit {
    Habit {
        languages,
        verdict: RuntimeError,
        said,
        code,
        advice,
    }
}

const fn wrong(
    languages: &'static [&'static str],
    code: &'static str,
    advice: &'static str,
) -> Habit {
    Habit {
        languages,
        verdict: WrongAnswer,
        said: "",
        code,
        advice,
    }
}

const C: &[&str] = &["c", "cpp"];
const JAVA: &[&str] = &["java"];
const NODE: &[&str] = &["javascript", "typescript"];
const PYTHON: &[&str] = &["python"];
const NEXT_LINE: &str = r"\.next(Int|Long|Double)\(\)\s*;([^;.]*;){0,3}\s*((\w+\s+)?\w+\s*=|for\s*\([^;:]*:)[^;]*\.nextLine\(\)";
const AFTER_NEXT_INT: &str = "nextLine() right after nextInt() gets only the empty rest of the number's line. Call nextLine() once more in between.";

/// The first that fits is given.
const HABITS: &[Habit] = &[
    crash(
        JAVA,
        "NoSuchElementException",
        r"(?s)new Scanner\(\s*System\.in.*new Scanner\(\s*System\.in",
        "It makes a second Scanner, and the first has already taken all of the input. Make one Scanner, and use it everywhere.",
    ),
    crash(
        JAVA,
        "NumberFormatException|StringIndexOutOfBounds|InputMismatch",
        NEXT_LINE,
        AFTER_NEXT_INT,
    ),
    crash(
        JAVA,
        "InputMismatchException",
        "",
        "The next word of the input is not of the type that was asked for. Read a large number with nextLong(), and a fraction with nextDouble().",
    ),
    crash(
        JAVA,
        r#"NumberFormatException: For input string: "\S+ "#,
        "",
        "The line holds several numbers. Split it at the spaces before you parse them.",
    ),
    crash(
        &[],
        "ConcurrentModificationException|changed size during iteration",
        "",
        "It changes a collection while a loop goes through it. Loop over a copy.",
    ),
    crash(
        C,
        "exited with code",
        r"\bvoid\s+main\s*\(",
        "`void main` ends with whatever exit code is lying about. Write `int main`, and end it with `return 0;`.",
    ),
    crash(
        C,
        "SIGSEGV",
        r#"(?s)\b(int|long|float|double)\s+\w+\s*[;,=][^*{}]*scanf\s*\(\s*"\s*%l*[duf][^"]*"\s*,\s*[A-Za-z_]\w*\s*[,)]"#,
        "scanf needs the address of a number: write `&n`, not `n`.",
    ),
    crash(
        &["cpp"],
        "SIGSEGV|SIGILL|SIGTRAP",
        "",
        "Besides a bad index or pointer, a function that can end without its `return` does this. `gavel judge --debug` names the line.",
    ),
    crash(
        C,
        "^it exited with code 1,",
        r"return\s+1\s*;\s*\}\s*$",
        "An exit code other than 0 says that the program failed. End main with `return 0;`.",
    ),
    crash(
        PYTHON,
        r"(invalid literal for int\(\).*|convert string to float:) '\S+ +\S",
        "",
        "The line holds several numbers. Read them with `map(int, input().split())`.",
    ),
    crash(
        PYTHON,
        r"invalid literal for int\(\).*'-?\d*\.\d+'",
        "",
        "int() does not read a fraction. Use float().",
    ),
    crash(
        PYTHON,
        "(too many|not enough) values to unpack",
        r"input\(\)\.split",
        "The line holds another number of values than there are names on the left. Check which values share a line.",
    ),
    crash(
        PYTHON,
        r"TypeError: (can only concatenate str|can't multiply sequence|not all arguments converted|'str' object cannot be interpreted|(unsupported operand|'.+' not supported).*'str')",
        "",
        "It mixes text and numbers. What input() gives is text: turn it into a number with int(), or a number into text with str().",
    ),
    crash(
        PYTHON,
        "'float' object cannot be interpreted|indices must be integers.*float",
        "",
        "`/` always gives a float. Divide with `//` for a whole number.",
    ),
    crash(
        PYTHON,
        "'(int|str|list|float)' object is not callable",
        r"(?m)^\s*(sum|max|min|len|list|str|input|int)\s*=[^=]",
        "A variable has the name of a built-in function, such as `sum` or `list`, and hides it. Rename the variable.",
    ),
    crash(
        PYTHON,
        "EOFError",
        r"(?s)def \w+\(\s*\w[^)]*\)[^\n]*\n\s+[^\n]*input\(",
        "A function gets its input as arguments. Use those, and not input().",
    ),
    crash(
        PYTHON,
        "UnboundLocalError",
        "",
        "A function that assigns to a name makes it its own. Give it a first value there, or declare it `global` or `nonlocal`.",
    ),
    crash(
        PYTHON,
        "'NoneType'",
        r"=\s*[\w.]+\.(sort|reverse|append)\(",
        "sort(), reverse() and append() change the list and give None. Call them on a line of their own.",
    ),
    crash(
        NODE,
        "(prompt|alert|document) is not defined",
        "",
        "That exists only in a browser. Read the input with `require(\"fs\").readFileSync(0, \"utf8\")`, and print with console.log.",
    ),
    crash(
        &[],
        "FileNotFoundError|FileNotFoundException|ENOENT",
        r#"(?i)["'](\w*input\w*|in)\.txt["']|\.in["']"#,
        "It opens a file for its input, and there is none. Read standard input.",
    ),
    wrong(
        C,
        r#"(?m)^\s*freopen\s*\([^;]*stdout"#,
        "freopen sends the output to a file. Remove it, or put it under `#ifndef ONLINE_JUDGE`.",
    ),
    wrong(JAVA, NEXT_LINE, AFTER_NEXT_INT),
    wrong(
        C,
        r"cin\s*>>[^;]*;([^;.]*;){0,3}\s*(std::)?getline\s*\(\s*(std::)?cin\s*,",
        "getline after `cin >>` gets only the empty rest of that line. Write `getline(cin >> ws, line)`.",
    ),
    wrong(
        &["c"],
        r#"[=!]=\s*"[^"\n]+""#,
        "`==` compares the addresses of two strings. Compare their text with `strcmp(a, b) == 0`.",
    ),
    wrong(
        NODE,
        r"<=\s*\w+\.length\s*;",
        "`i <= a.length` goes one past the end, where the value is undefined. Write `i < a.length`.",
    ),
    wrong(
        NODE,
        r"for\s*\(\s*(let|const|var)\s+\w+\s+in\s",
        "`for … in` gives the indices, as text. `for … of` gives the values.",
    ),
    wrong(
        JAVA,
        r#"[=!]=\s*"[^"\n]+""#,
        "`==` asks whether two strings are the same object. Compare their text with equals().",
    ),
    wrong(
        NODE,
        r"\.sort\(\s*\)",
        "sort() compares numbers as text, so 10 comes before 9. If these are numbers, write `sort((a, b) => a - b)`.",
    ),
    wrong(
        PYTHON,
        r"\[\s*\[[^\[\]\n]*\]\s*\*[^\[\]\n]+\]\s*\*",
        "`[[0] * n] * m` repeats one row, so a change shows in every row. Write `[[0] * n for _ in range(m)]`.",
    ),
];

/// Compiled at the first failure, and only for a habit whose language and verdict fit.
static PATTERNS: LazyLock<Vec<std::sync::OnceLock<[Regex; 2]>>> =
    LazyLock::new(|| HABITS.iter().map(|_| Default::default()).collect());

pub fn habit(
    verdict: Verdict,
    details: &CaseDetails,
    language: &str,
    code: &str,
) -> Option<&'static str> {
    let said = format!(
        "{}\n{}",
        details.reason.as_deref().unwrap_or_default(),
        details.stderr
    );
    let (habit, _) = HABITS.iter().zip(&*PATTERNS).find(|(habit, patterns)| {
        habit.verdict == verdict
            && (habit.languages.is_empty() || habit.languages.contains(&language))
            && {
                let [of_said, of_code] = patterns
                    .get_or_init(|| [habit.said, habit.code].map(|it| Regex::new(it).unwrap()));
                of_said.is_match(&said) && of_code.is_match(code)
            }
    })?;
    Some(habit.advice)
}

/// In C++, the optimiser takes it that the end of such a function is never reached, so it may fail in any way.
/// `entry` is the problem's function.
pub fn missing_return(code: &str, entry: Option<&str>) -> Option<String> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        let ty = r"int|long|ll|bool|char|float|double|string|vector<[\w<> ]+>";
        Regex::new(&format!(
            r"(?m)^[\w :]*?\b(?:{ty}) +(\w+) *\([^;(){{}}]*\)\s*\{{"
        ))
        .unwrap()
    });
    let mut uses = HashMap::<_, u32>::new();
    for word in code.split(|it: char| !it.is_alphanumeric() && it != '_') {
        *uses.entry(word).or_default() += 1;
    }
    let is_called = |name: &str| entry == Some(name) || uses.get(name) > Some(&1);
    let mut rest = code;
    while let Some(head) = HEAD.captures(rest) {
        let (after, mut depth) = (&rest[head.get_match().end()..], 1);
        let (body, later) = after.split_once(|letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            depth == 0
        })?;
        // A brace in a literal may have ended the body too soon.
        let may_end_well = ["return", "throw", "exit"]
            .iter()
            .any(|it| body.contains(it))
            || body.ends_with(['\'', '"']);
        if &head[1] != "main" && !may_end_well && is_called(&head[1]) {
            return Some(format!(
                "`{}` promises a value and has no `return`, which in C++ can crash or loop for ever. Add the `return`, or make the function `void`.",
                &head[1]
            ));
        }
        rest = later;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_function_that_can_never_give_its_value_lacks_a_return() {
        for (code, lacks) in [
            (
                "int f(int n) { if (n) { return 1; } }\nlong long g() {\n}",
                true,
            ),
            (
                "class S {\npublic: vector<int> g(vector<int>& a) { a.clear(); } };",
                true,
            ),
            ("int main() { }\nvoid g() { }\nint h() { throw 1; }", false),
            (
                "bool g(char c) { if (c == '}') return 1; return 0; }",
                false,
            ),
            ("int todo() { }\nint main() { }", false),
            ("// int g() { }\nint g() {", false),
        ] {
            assert_eq!(
                missing_return(code, Some("g")).is_some_and(|it| it.starts_with("`g`")),
                lacks,
                "{code}"
            );
            assert_eq!(missing_return(code, Some("g")).is_some(), lacks, "{code}");
        }
    }

    #[test]
    fn every_pattern_is_valid() {
        for pattern in HABITS.iter().flat_map(|it| [it.said, it.code]) {
            assert!(Regex::new(pattern).is_ok(), "{pattern}");
        }
    }
}
