use super::*;
use std::fs;

/// Ada's program prints `trout`.
fn grade(scene: &Scene, assignment: &str) -> Outcome {
    scene
        .file("a.toml", format!("problems = ['p']\n{assignment}"))
        .file("class/ada.py", "print('trout')")
        .run(&["grade", "a.toml", "class", "--out", "out"])
}

fn written(scene: &Scene, name: &str) -> String {
    fs::read_to_string(scene.path(&format!("out/{name}"))).unwrap()
}

#[test]
fn a_student_sees_the_dialogue_of_a_sample_and_none_of_the_interactors_files() {
    needs!("python");
    let cases = [("sample/1", "swordfish"), ("secret/1", "swordfish")];
    let scene = package("validation: custom interactive", &cases);
    scene.script("p/output_validators/v/run", "read x; cat $1 >&2; exit 43");
    assert_eq!(grade(&scene, "").code, Some(0));
    let feedback = written(&scene, "feedback/ada.html");
    assert!(feedback.contains("; trout") && !feedback.contains("swordfish"));
}

#[test]
fn a_change_to_a_validators_header_is_graded_again() {
    needs!("python", "c");
    let scene = two_cases("validation: custom");
    let source = "#include \"code.h\"\nint main(void) { return CODE; }";
    scene.file("p/output_validators/v.c", source);
    for (code, verdict) in [(43, ",WA,"), (42, ",AC,")] {
        scene.file("p/output_validators/code.h", format!("#define CODE {code}"));
        assert_eq!(grade(&scene, "").code, Some(0));
        assert!(written(&scene, "grades.csv").contains(verdict));
    }
}

#[test]
fn a_case_whose_points_only_the_validator_knows_cannot_be_void() {
    let scene = two_cases("type: scoring\nvalidation: custom score");
    scene
        .file("p/data/testdata.yaml", "range: 0 50\ngrader_flags: min")
        .script("p/output_validators/v/run", "echo 9 > score.txt; exit 42");
    let outcome = grade(&scene, "void = ['p/secret/1']");
    assert_says(&outcome, 2, "has no points to give everyone");
}
