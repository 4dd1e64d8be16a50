use super::*;
use crate::model::{GradedStudent, Standing};

const LATE: &str = "timezone = 'Europe/Berlin'\ndue = 2027-03-27T23:59:00\n\
    [late]\ngrace = '15m'\npercent_per_day = 10\nmax_days = 5\n";

fn attempt(score: f64, time: &str) -> Attempt {
    Attempt {
        problem: 0,
        source: String::new(),
        submitted: time.parse().ok(),
        marked_late: None,
        outcome: Outcome::Scored {
            verdict: Verdict::WrongAnswer,
            score,
            max: 10.0,
        },
    }
}

/// Of one problem that counts 100, and the student `007`.
fn class(policy: &str, attempts: Vec<Attempt>) -> Result<GradedClass, String> {
    let assignment = Assignment::parse("a.toml", format!("problems = ['p']\n{policy}").into())?;
    let problem = ClassProblem {
        max: 100.0,
        ..ClassProblem::default()
    };
    let student = Student {
        id: "007".to_owned(),
        email: Some("ada@example.edu".to_owned()),
        ..Student::default()
    };
    let entry = Entry {
        student,
        attempts,
        doubts: Vec::new(),
    };
    grade(&assignment, vec![problem], &[entry])
}

fn graded(policy: &str, attempts: Vec<Attempt>) -> GradedStudent {
    class(policy, attempts).unwrap().students.remove(0)
}

#[test]
fn days_follow_the_clock_into_summer_time_and_grace_moves_no_boundary() {
    for (time, days, points) in [
        ("2027-03-27T23:59:00+01", 0, 80.0),
        ("2027-03-28T00:14:00+01", 0, 80.0),
        ("2027-03-28T00:14:01+01", 1, 72.0),
        ("2027-03-28T23:59:00+02", 1, 72.0),
        ("2027-03-28T23:59:01+02", 2, 64.0),
        ("2027-04-01T23:59:00+02", 5, 40.0),
        ("2027-04-01T23:59:01+02", 6, 0.0),
        ("2028-03-27T23:59:00+02", 366, 0.0),
    ] {
        let student = graded(LATE, vec![attempt(8.0, time)]);
        assert_eq!(
            (student.late_days, student.final_score),
            (days, Some(points)),
            "{time}"
        );
    }
}

#[test]
fn the_day_on_which_summer_time_ends_has_25_hours() {
    let policy = LATE.replace("03-27", "10-30");
    let days = |time| graded(&policy, vec![attempt(8.0, time)]).late_days;
    assert_eq!(days("2027-10-31T23:59:00+01"), 1);
    assert_eq!(days("2027-10-31T23:59:01+01"), 2);
}

#[test]
fn overrides_extend_adjust_and_replace() {
    for (decision, points) in [
        ("[students.7]\ndue = 2027-03-29T12:00:00", 80.0),
        ("[students.'ADA@example.edu']\nadjust = 5", 69.0),
        ("[students.007]\nadjust = -500", 0.0),
        ("[students.007]\nsubmitted = 2027-03-28T12:00:00", 72.0),
        ("[students.007]\nscore = 12.5", 12.5),
    ] {
        let attempts = vec![attempt(8.0, "2027-03-29T10:00+02")];
        let student = graded(&format!("{LATE}{decision}"), attempts);
        assert_eq!(student.final_score, Some(points), "{decision}");
    }
}

#[test]
fn an_override_must_name_one_student_once() {
    let error = |policy| class(policy, Vec::new()).unwrap_err();
    assert!(error("[students.008]").starts_with("a.toml:2: no student has the id or email `008`"));
    assert!(error("[students.007]\n[students.'ada@example.edu']").contains("too"));
}

#[test]
fn the_best_attempt_is_the_best_after_lateness() {
    let attempts = || {
        vec![
            attempt(9.0, "2027-03-27T12:00Z"),
            attempt(10.0, "2027-03-29T12:00Z"),
        ]
    };
    assert_eq!(graded(LATE, attempts()).final_score, Some(80.0));
    let best = graded(&format!("attempt = 'best'\n{LATE}"), attempts());
    assert_eq!(
        (best.final_score, best.work[0].attempt),
        (Some(90.0), Some(0))
    );
}

#[test]
fn a_fault_of_ours_empties_the_grade_unless_it_cannot_matter() {
    let failed = Attempt {
        outcome: Outcome::JudgeFailed("no sandbox".to_owned()),
        ..attempt(0.0, "")
    };
    let with = |policy, score| graded(policy, vec![failed.clone(), attempt(score, "")]);
    let held = with("attempt = 'best'\nstudents.007.adjust = 5", 9.0);
    assert_eq!(held.standing, Standing::Judged(Verdict::JudgeError));
    assert_eq!((held.score, held.final_score), (None, None));
    assert_eq!(with("attempt = 'best'", 10.0).final_score, Some(100.0));
    assert_eq!(with("", 9.0).final_score, Some(90.0));
}

#[test]
fn disagreement_with_the_lms_is_flagged_and_costs_nothing() {
    for (time, mark, said) in [
        ("", true, "its time is not known"),
        ("2027-03-27T12:00Z", true, "Check `due`"),
        ("2027-03-28T12:00Z", false, "1 day late by its time"),
    ] {
        let marked = Attempt {
            marked_late: Some(mark),
            ..attempt(8.0, time)
        };
        let class = class(LATE, vec![marked]).unwrap();
        assert!(class.attention.last().unwrap().message.contains(said));
        assert!(class.students[0].final_score.is_some());
    }
}

#[test]
fn feedback_pages_have_safe_and_distinct_names() {
    let mut taken = HashSet::new();
    let names = ["ada", "Ada", "../x", "__x", "李", "王"].map(|id| file_name(id, &mut taken));
    assert_eq!(names[0], "ada.html");
    assert_eq!(
        HashSet::<_>::from_iter(names.iter().map(|it| it.to_lowercase())).len(),
        6
    );
    assert!(
        names
            .iter()
            .all(|name| !name.contains('/') && !name.starts_with('.'))
    );
}

#[test]
fn a_half_rounds_up() {
    assert_eq!(
        [1.005, 2.0 / 3.0, -0.001].map(|it| rounded(it).to_string()),
        ["1.01", "0.67", "0"]
    );
}
