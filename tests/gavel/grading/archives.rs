//! Zips, of the class and of one student.

use super::*;

#[test]
fn a_bad_archive_costs_only_its_own_student_and_never_a_zero() {
    needs!("python");
    let scene = course("");
    let right = RIGHT.as_bytes();
    let nested = (0..4).fold(right.to_vec(), |inner, _| zip_of(&[("in.zip", &inner)]));
    let names: Vec<_> = (0..1001).map(|number| format!("{number}.txt")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    let class = zip_of(&[
        ("__MACOSX/hw/._good.zip", b"junk"),
        ("hw/.DS_Store", b"junk"),
        (
            "hw/bomb.zip",
            &zip_of(&[("a.py", right), ("zeros", &vec![0; 33 << 20])]),
        ),
        ("hw/cut.zip", &zip_of(&[("a.py", right)])[..40]),
        ("hw/deep.zip", &nested),
        (
            "hw/escapes.zip",
            &zip_of(&[("a.py", right), ("../../planted.py", right)]),
        ),
        (
            "hw/good.zip",
            &zip_of(&[("x/a.py", right), ("x/venv/python", b"-> /bin/sh")]),
        ),
        ("hw/linked/a.py", b"-> ../good.zip"),
        ("hw/many.zip", &zip_of(&many)),
    ]);
    scene.file("class.zip", class).graded(&["class.zip"]);
    assert_eq!(
        scene.gradebook("id final"),
        [
            "bomb -",
            "cut -",
            "deep -",
            "escapes -",
            "good 10",
            "linked -",
            "many -"
        ]
    );
    for (id, cause) in [
        ("bomb", "larger than 32 MiB"),
        ("cut", "damaged"),
        ("deep", "within 3 other zips"),
        ("escapes", "leads out"),
        ("linked", "is a link"),
        ("many", "1000 files"),
    ] {
        scene.assert_noted(id, cause);
    }
}

#[test]
fn a_refused_archive_is_noted_once_however_many_problems_there_are() {
    let scene = course("problems = ['double', 'negate']");
    let whole = zip_of(&[("a.py", RIGHT.as_bytes())]);
    scene.file("class/cut.zip", &whole[..40]).graded(&["class"]);
    let row = scene.gradebook("id final note").concat();
    assert!(row.starts_with("cut - "), "{row}");
    assert_eq!(row.matches("damaged").count(), 1, "{row}");
}

#[test]
fn a_link_in_a_folder_is_not_followed() {
    needs!("python");
    let scene = course("");
    scene.file("class/ada/a.py", RIGHT);
    std::os::unix::fs::symlink("ada", scene.path("class/bo")).unwrap();
    scene.graded(&["class"]);
    assert_eq!(scene.gradebook("id final"), ["ada 10", "bo -"]);
}
