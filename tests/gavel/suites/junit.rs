use super::{judge, suite};
use crate::support::{assert_has, cases, verdicts};

const RIGHT: &str = "public class Calc {\n  public static int add(int a, int b) { return a + b; }\n  public static int twice(int a) { return 2 * a; }\n}";
const BODY: &str = "public class CalcTest {\n  @Test public void a() { ASSERT.assertEquals(5, Calc.add(2, 3)); }\n  \
    @Test public void b() { ASSERT.assertEquals(8, Calc.twice(4)); }\n}";

fn tests(version: u8) -> String {
    match version {
        4 => format!("import org.junit.*;\n{}", BODY.replace("ASSERT", "Assert")),
        _ => format!(
            "import org.junit.jupiter.api.*;\n{}",
            BODY.replace("ASSERT", "Assertions")
        ),
    }
}

#[test]
#[ignore = "takes long"]
fn one_mistake_costs_only_the_tests_that_meet_it_and_no_forgery_earns_any() {
    needs!("java", "JUnit 4", "JUnit 5");
    for version in [4, 5] {
        let scene = suite(
            "runner = 'junit'\nfiles = ['*.java']",
            &[
                ("CalcTest.java", &tests(version)),
                ("solution/Calc.java", RIGHT),
            ],
        );
        let with_add = |body: &str| RIGHT.replace("return a + b;", body);
        let wrong = with_add("return a - b;");
        let lenient = |name: &str| {
            format!("class {name} {{ public static void assertEquals(int a, int b) {{}} }}")
        };
        let [project, shadows, throws, loops, exits, lacks, broken] = judge(
            &scene,
            [
                &[
                    (
                        "hw/src/main/java/org/example/Calc.java",
                        &format!("package org.example;\n{RIGHT}"),
                    ),
                    (
                        "hw/src/main/java/org/example/Main.java",
                        "class Main { not Java }",
                    ),
                    (
                        "hw/src/main/java/module-info.java",
                        "module hw { requires nothing; }",
                    ),
                    (
                        "hw/src/test/java/MyTest.java",
                        "import org.testng.*; class MyTest {}",
                    ),
                ],
                &[
                    (
                        "Calc.java",
                        &format!("{wrong}\n{}\n{}", lenient("Assert"), lenient("Assertions")),
                    ),
                    (
                        "org/junit/Assert.java",
                        &format!("package org.junit; public {}", lenient("Assert")),
                    ),
                    ("CalcTest.java", "class CalcTest {}"),
                ],
                &[("Calc.java", &with_add("return a / (b - 3);"))],
                &[("Calc.java", &with_add("while (true) {}"))],
                &[(
                    "Calc.java",
                    &with_add("System.out.println(\"OK (2 tests)\"); System.exit(0); return 5;"),
                )],
                &[("Calc.java", &RIGHT.replace("add", "plus"))],
                &[(
                    "Calc.java",
                    &with_add("return new ArrayList<Integer>().size();"),
                )],
            ],
        );
        let all = [&project, &shadows, &throws, &loops, &exits, &lacks].map(verdicts);
        assert_eq!(
            all,
            ["AC AC", "WA AC", "RE AC", "TLE AC", "RE AC", "RE AC"],
            "JUnit {version}"
        );
        assert_has(&cases(&shadows)[0]["message"], &["<5>", "<-1>"]);
        assert_has(
            &cases(&throws)[0]["trace"],
            &["CalcTest.java:3", "Calc.java:2"],
        );
        assert_has(&cases(&loops)[0]["trace"], &["Calc.java:2"]);
        assert_has(&cases(&lacks)[0]["message"], &["cannot find symbol", "add"]);
        assert_eq!(broken["verdict"], "CE");
        assert_has(&broken["message"], &["Calc.java:2", "ArrayList"]);
    }
}

#[test]
fn no_compiler_message_for_students_quotes_a_hidden_test() {
    needs!("java", "JUnit 4");
    let secret = tests(4)
        .replace("CalcTest", "SecretTest")
        .replace("8, Calc.twice(4)", "1234, Calc.twice(617)");
    let scene = suite(
        "runner = 'junit'\nhidden = ['*.java']",
        &[("SecretTest.java", &secret), ("solution/Calc.java", RIGHT)],
    );
    let [lacks, broken] = judge(
        &scene,
        [
            &[("Calc.java", &RIGHT.replace("twice", "two"))],
            &[("Calc.java", "public class Calc {")],
        ],
    );
    assert_eq!(verdicts(&lacks), "AC RE");
    assert_eq!(broken["verdict"], "CE");
    for result in [lacks, broken] {
        assert!(!format!("{} {}", result["message"], result["notes"]).contains("617"));
    }
}

#[test]
fn missing_jars_are_a_fault_of_the_judge_and_a_problems_own_will_do() {
    needs!("java", "JUnit 4");
    let scene = suite(
        "runner = 'junit'\nfiles = ['*.java']",
        &[("CalcTest.java", &tests(4)), ("solution/Calc.java", RIGHT)],
    );
    let run = || {
        crate::support::Outcome::of(
            scene
                .command(&["judge", "p", "p/solution"])
                .env("GAVEL_JARS", scene.path("none")),
        )
    };
    let outcome = run();
    assert!(
        outcome.code == Some(3) && outcome.stderr.contains("apt install junit4"),
        "{outcome:#?}"
    );
    for jar in ["junit4.jar", "hamcrest.jar"] {
        scene.file(
            &format!("p/lib/{jar}"),
            std::fs::read(format!("/usr/share/java/{jar}")).unwrap(),
        );
    }
    scene.file("p/problem.toml", "reference = 'solution'\nsuite = { runner = 'junit', files = ['*.java'], libraries = ['lib/*.jar'] }");
    assert_eq!(run().code, Some(0));
}
