use crate::support::{Scene, assert_has, assert_verdict};

fn check(language: &str, extension: &str, [right, crashing, broken]: [&str; 3]) {
    needs!(language);
    let scene = Scene::new();
    scene.problem(
        "[limits]\ntime = '5s'",
        "[[case]]\ninput = '20 22'\nexpected = '42'",
    );
    let names = ["right", "crashing", "broken"].map(|it| format!("{it}.{extension}"));
    names
        .iter()
        .zip([right, crashing, broken])
        .for_each(|(name, code)| _ = scene.file(name, code));
    let results = scene.judge(&["p", &names[0], &names[1], &names[2], "--lang", language]);
    results
        .iter()
        .zip(["AC", "RE", "CE"])
        .for_each(|(result, verdict)| assert_verdict(result, verdict));
    assert_has(&results[2]["message"], &[&names[2]]);
}

#[test]
fn csharp() {
    check(
        "csharp",
        "cs",
        [
            "class P { static int Deep(int n) => n == 0 ? 0 : 1 + Deep(n - 1); static int Main() { Console.WriteLine(Console.ReadLine().Split().Sum(int.Parse)); return Deep(200000) - 200000; } }",
            "var none = new int[0];\nConsole.WriteLine(none[1]);",
            "class P { static void Main() { int x = ; } }",
        ],
    );
}

#[test]
fn haskell() {
    check(
        "haskell",
        "hs",
        [
            "main = interact (show . sum . map read . words)",
            "main = print (head ([] :: [Int]))",
            "main = print (1 + True)",
        ],
    );
}

#[test]
#[ignore = "takes long"]
fn kotlin() {
    check(
        "kotlin",
        "kt",
        [
            "fun main() { println(readln().split(' ').sumOf { it.toInt() }) }",
            "fun main() { error(1) }",
            "fun main() { val }",
        ],
    );
}

#[test]
fn pypy() {
    check(
        "pypy",
        "py",
        [
            "import __pypy__\nprint(sum(map(int, input().split())))",
            "print([][0])",
            "print(",
        ],
    );
}

#[test]
fn ruby() {
    check(
        "ruby",
        "rb",
        [
            "require 'set'\nputs gets.split.map(&:to_i).to_set.sum",
            "raise 'no'",
            "def (",
        ],
    );
}
